#include "engine/optimizer/physical/bucket_pruning.h"

#include "engine/optimizer/rewrite/conditions.h"
#include "storage/metadata/bucket_hash.h"

/* With several bucket columns, each with a list of values, at most this many combinations are hashed. */
enum { LOOKUP_KEYS = 100000 };

/* Whether the file is known to hold one bucket, of the table's bucket columns under the table's hash. The number of
 * buckets is its partition's. */
static bool file_follows_table(const Table *table, const TableFile *file) {
    const StorageDescriptor *own = file->partition->storage, *wanted = &table->storage;
    IndexList columns = wanted->bucketing.columns;
    if (file->file.bucket == BUCKET_UNKNOWN || own->bucketing.count == 0 ||
        own->bucketing.version != wanted->bucketing.version || own->bucketing.columns.count != columns.count)
        return false;
    for (size_t i = 0; i < columns.count; i++) {
        if (own->bucketing.columns.at[i] != columns.at[i]) return false;
        const Column *a = &own->columns.at[columns.at[i]], *b = &wanted->columns.at[columns.at[i]];
        if (!str_equal(a->name, b->name) || !type_equal(a->type, b->type)) return false;
    }
    return true;
}

Str scan_bucket_obstacle(Arena *arena, const Scan *scan) {
    Str name = scan->table->name;
    for (size_t i = 0; i < scan->files.count; i++) {
        const TableFile *file = &scan->files.at[i];
        if (file_follows_table(scan->table, file)) continue;
        if (file->file.bucket == BUCKET_UNKNOWN && file->partition->storage->bucketing.count)
            return str_format(arena, "%.*s has unchecked files: ANALYZE TABLE would check them", STR_ARG(name));
        return str_format(arena, "%.*s has partitions from before its bucketing changed", STR_ARG(name));
    }
    return (Str){0};
}

const PlanColumn *scan_data_column(const Plan *scan, size_t position) {
    for (size_t i = 0; i < scan->columns.count; i++)
        if (scan->scan.sources.at[i].kind == SCAN_DATA && scan->scan.sources.at[i].index == position)
            return &scan->columns.at[i];
    return NULL;
}

Str bucket_column_names(Arena *arena, const StorageDescriptor *storage) {
    StrList names = {0};
    IndexList columns = storage->bucketing.columns;
    for (size_t i = 0; i < columns.count; i++) LIST_PUSH(arena, &names, storage->columns.at[columns.at[i]].name);
    return str_join(arena, names, ", ");
}

/* Samples: BUCKET x OUT OF y is the condition bucket_of(version, y, keys...) = x - 1. */

typedef struct {
    const Expr *call;
    size_t modulus, remainder;
} Sample;

static bool condition_as_sample(const Expr *condition, Sample *out) {
    if (!expr_calls(condition, FN_EQUAL)) return false;
    const Expr *call = condition->args.at[0], *remainder = condition->args.at[1];
    if (!expr_calls(call, FN_BUCKET_OF) || remainder->kind != EXPR_CONSTANT) return false;
    *out = (Sample){call, (size_t)cell_int(call->args.at[1]->value, 0), (size_t)cell_int(remainder->value, 0)};
    return true;
}

static bool samples_bucket_columns(const Plan *scan, Sample sample) {
    const Bucketing *bucketing = &scan->scan.table->storage.bucketing;
    ExprList args = sample.call->args;
    if (cell_int(args.at[0]->value, 0) != bucketing->version || args.count - 2 != bucketing->columns.count)
        return false;
    for (size_t i = 0; i < bucketing->columns.count; i++) {
        const PlanColumn *column = scan_data_column(scan, bucketing->columns.at[i]);
        if (!column || args.at[i + 2]->column != column->id) return false;
    }
    return true;
}

static bool one_divides_other(size_t a, size_t b) {
    return a % b == 0 || b % a == 0;
}

/* If d divides n, a hash's remainder by n tells its remainder by d. That is all there is to sampling by files. */
static bool sample_needs(Sample sample, size_t bucket, size_t bucket_count) {
    size_t smaller = MIN_OF(sample.modulus, bucket_count);
    return !one_divides_other(sample.modulus, bucket_count) || bucket % smaller == sample.remainder % smaller;
}

/* Whether the sample can be served by some of the files. Says why not. */
static bool sample_prunes(Optimizer *optimizer, Plan *scan, Sample sample) {
    Arena *arena = optimizer->arena;
    const Table *table = scan->scan.table;
    size_t count = table->storage.bucketing.count;
    if (!samples_bucket_columns(scan, sample)) {
        Str columns = bucket_column_names(arena, &table->storage);
        PLAN_NOTE(arena, scan, "no file is skipped: the sample is not on (%.*s)", STR_ARG(columns));
        return false;
    }
    if (!one_divides_other(sample.modulus, count)) {
        PLAN_NOTE(arena, scan, "no file is skipped: neither of %zu and %zu divides the other", sample.modulus, count);
        context_notice(optimizer->context, NOTICE_LESSON,
                       str_format(arena, "%zu is neither a factor nor a multiple of %zu buckets: all are read",
                                  sample.modulus, count));
    }
    return true;
}

/* Lookups: each bucket column is compared with a few constants. */

typedef struct {
    const int32_t *hashes; /* of the keys that can match; NULL if the scan is no lookup */
    size_t hash_count;
    bool *needed; /* for each bucket, if there are bucket_count */
    size_t bucket_count;
} Lookup;

static Lookup find_lookup(Arena *arena, const Plan *scan) {
    const Bucketing *bucketing = &scan->scan.table->storage.bucketing;
    size_t key_count = bucketing->columns.count, combinations = 1;
    const Expr *condition = expr_all(arena, scan->exprs);
    ExprList *values = ARENA_ARRAY(arena, ExprList, key_count);
    for (size_t i = 0; i < key_count; i++) {
        const PlanColumn *column = scan_data_column(scan, bucketing->columns.at[i]);
        if (!column || !equal_means_same(column->type) || !condition_values(arena, condition, column->id, &values[i]))
            return (Lookup){0};
        combinations *= values[i].count;
        if (combinations > LOOKUP_KEYS) return (Lookup){0};
    }

    Vector **keys = ARENA_ARRAY(arena, Vector *, key_count);
    for (size_t i = 0, stride = 1; i < key_count; stride *= values[i++].count) {
        /* Of the column's own type: a varchar is compared as a string, but hashed otherwise. */
        keys[i] = vector_create(arena, scan_data_column(scan, bucketing->columns.at[i])->type, combinations);
        for (size_t row = 0; row < combinations; row++)
            cell_copy(arena, keys[i], row, values[i].at[row / stride % values[i].count]->value, 0);
    }
    int32_t *hashes = ARENA_ARRAY(arena, int32_t, combinations);
    bucket_hash(bucketing->version, keys, key_count, selection_all(arena, combinations), hashes);
    return (Lookup){.hashes = hashes, .hash_count = combinations};
}

static bool lookup_needs(Arena *arena, Lookup *lookup, size_t bucket, size_t bucket_count) {
    if (!lookup->needed || lookup->bucket_count != bucket_count) {
        lookup->bucket_count = bucket_count;
        lookup->needed = ARENA_ARRAY(arena, bool, bucket_count);
        for (size_t i = 0; i < lookup->hash_count; i++)
            lookup->needed[bucket_of_hash(lookup->hashes[i], (uint32_t)bucket_count)] = true;
    }
    return lookup->needed[bucket];
}

void prune_buckets(Optimizer *optimizer, Plan *scan) {
    Arena *arena = optimizer->arena;
    LIST(Sample) samples = {0};
    for (size_t i = 0; i < scan->exprs.count; i++) {
        Sample sample;
        if (condition_as_sample(scan->exprs.at[i], &sample) && sample_prunes(optimizer, scan, sample))
            LIST_PUSH(arena, &samples, sample);
    }

    Lookup lookup = find_lookup(arena, scan);
    if (lookup.hashes && !settings_bool(optimizer->context->settings, "hive.tez.bucket.pruning")) {
        PLAN_NOTE(arena, scan, "no lookup by bucket: hive.tez.bucket.pruning is false");
        lookup.hashes = NULL;
    }
    if (!lookup.hashes && samples.count == 0) return;
    Str obstacle = scan_bucket_obstacle(arena, &scan->scan);
    if (obstacle.len) LIST_PUSH(arena, &scan->notes, obstacle);

    TableFileList *files = &scan->scan.files;
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++) {
        TableFile file = files->at[i];
        bool needed = true;
        if (file_follows_table(scan->scan.table, &file)) {
            size_t bucket = (size_t)file.file.bucket, count = file.partition->storage->bucketing.count;
            needed = !lookup.hashes || lookup_needs(arena, &lookup, bucket, count);
            for (size_t k = 0; k < samples.count; k++) needed &= sample_needs(samples.at[k], bucket, count);
        }
        if (needed) files->at[kept++] = file;
    }
    files->count = kept;
}
