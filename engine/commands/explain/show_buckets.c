/* show_buckets.c: the three forms of SHOW BUCKETS: as the files are, as they would be, and for one value. */
#include "base/limits.h"
#include "base/types/convert.h"
#include "engine/commands/explain/drawing.h"
#include "engine/commands/explain/explain.h"
#include "engine/commands/explain/verify_buckets.h"
#include "engine/executor/execute.h"
#include "engine/functions/evaluate.h"
#include "engine/functions/resolve.h"
#include "engine/optimizer/physical/bucket_pruning.h"
#include "storage/catalog/data_files.h"
#include "storage/metadata/bucket_hash.h"
#include "storage/metadata/partition.h"

enum { BAR_COLUMNS = 24 };

typedef struct {
    Str file;
    uint64_t rows;
    const char *size; /* NULL in a preview */
    const char *remark;
} Bar;

typedef LIST(Bar) BarList;

static Error *require_buckets(const Table *table) {
    if (table->storage.bucketing.count) return NULL;
    return error_hint(error_new(ERROR_SEMANTIC, "table %.*s is not bucketed", STR_ARG(table->name)),
                      "to see how it would be: SHOW BUCKETS %.*s BY (column) INTO 4", STR_ARG(table->name));
}

/* Charts. */

static void draw_title(Buffer *out, Str subject, const char *verb, const StorageDescriptor *storage) {
    Arena *arena = out->arena;
    const Bucketing *bucketing = &storage->bucketing;
    Str keys = bucket_column_names(arena, storage);
    draw_wrapped(out, STR(""), STR("  "),
                 str_format(arena, "%.*s %s %s by %s", STR_ARG(subject), verb,
                            count_of(arena, bucketing->count, "bucket"),
                            bucket_formula(arena, bucketing->version, keys, bucketing->count).ptr));
}

static void draw_bars(Buffer *out, BarList bars) {
    size_t name_width = strlen("000000_0");
    uint64_t most = 1;
    for (size_t i = 0; i < bars.count; i++) {
        size_t width = drawn_width(bars.at[i].file);
        name_width = MAX_OF(name_width, width);
        most = MAX_OF(most, bars.at[i].rows);
    }
    int rows_width = (int)strlen(count_text(out->arena, MAX_OF(most, 1000))) + 2;
    draw_padded(out, STR("file"), name_width);
    buffer_format(out, "%*s%s\n", rows_width, "rows", bars.count && bars.at[0].size ? "     bytes" : "");

    for (const Bar *bar = bars.at; bar < LIST_END(bars); bar++) {
        Buffer line = {.arena = out->arena};
        draw_padded(&line, bar->file, name_width);
        buffer_format(&line, "%*s", rows_width, count_text(out->arena, bar->rows));
        if (bar->size) buffer_format(&line, "%10s", bar->size);
        if (bar->rows) buffer_add(&line, STR("  "));
        uint64_t blocks = (bar->rows * BAR_COLUMNS + most / 2) / most;
        for (uint64_t k = 0; k < blocks; k++) buffer_add(&line, STR("█"));
        if (bar->rows && blocks == 0) buffer_add(&line, STR("▏"));
        if (bar->remark) buffer_format(&line, "  %s", bar->remark);
        draw_wrapped(out, STR(""), STR("  "), buffer_str(&line));
    }
}

/* A job is as slow as its fullest bucket, so that is the measure of skew. */
static void draw_skew(Buffer *out, const uint64_t *rows, size_t bucket_count) {
    uint64_t total = 0, most = 0, empty = 0;
    for (size_t i = 0; i < bucket_count; i++) {
        total += rows[i];
        most = MAX_OF(most, rows[i]);
        empty += rows[i] == 0;
    }
    buffer_format(out, "%s", count_of(out->arena, total, "row"));
    if (total)
        buffer_format(out, "; skew %.1f (fullest / average)", (double)most * (double)bucket_count / (double)total);
    if (total && empty) buffer_format(out, "; %s", count_of(out->arena, empty, "empty bucket"));
    buffer_add_char(out, '\n');
}

/* The files as they are. */

static const char *remark_on(Arena *arena, const DataFile *file, const BucketCheck *check) {
    if (check->rows == 0) return NULL;
    if (check->named == BUCKET_UNKNOWN) return "not named as a bucket";
    if (check->misplaced) return str_format(arena, "%s in the wrong file", count_text(arena, check->misplaced)).ptr;
    if (check->unsorted) return "out of order";
    return file->bucket == BUCKET_UNKNOWN ? "right, but needs ANALYZE" : NULL;
}

static Error *draw_partition(Context *context, const Table *table, const Partition *partition, Buffer *out) {
    Arena *arena = context->arena;
    Str subject =
        partition->values.count ? partition_name(arena, table->partition_columns, partition->values) : table->name;
    size_t bucket_count = partition->storage->bucketing.count;
    if (bucket_count == 0) {
        draw_wrapped(out, STR(""), STR("  "), str_format(arena, "%.*s is not bucketed", STR_ARG(subject)));
        return NULL;
    }
    DataFileList files;
    BucketCheck *checks;
    TRY(catalog_files(context->warehouse, arena, table, partition, &files));
    TRY(verify_buckets(context, table, partition, files, &checks));

    BarList bars = {0};
    uint64_t *rows = ARENA_ARRAY(arena, uint64_t, bucket_count), unnamed = 0;
    for (size_t i = 0; i < files.count; i++) {
        const DataFile *file = &files.at[i];
        LIST_PUSH(arena, &bars,
                  (Bar){path_name(file->path), checks[i].rows, size_text(arena, file->size),
                        remark_on(arena, file, &checks[i])});
        *(checks[i].named == BUCKET_UNKNOWN ? &unnamed : &rows[checks[i].named]) += checks[i].rows;
    }

    draw_title(out, subject, "has", partition->storage);
    draw_bars(out, bars);
    draw_skew(out, rows, bucket_count);
    if (unnamed) buffer_format(out, "and %s in other files\n", count_of(arena, unnamed, "row"));
    return NULL;
}

Error *show_buckets(Context *context, const Table *table, PartitionList partitions) {
    TRY(require_buckets(table));
    Buffer out = {.arena = context->arena};
    if (partitions.count == 0) {
        draw_title(&out, table->name, "has no partitions; each gets", &table->storage);
        return drawing_print(context, &out);
    }
    for (size_t i = 0; i < partitions.count; i++, out.len = 0) {
        if (i) buffer_add_char(&out, '\n');
        TRY(draw_partition(context, table, &partitions.at[i], &out));
        TRY(drawing_print(context, &out));
    }
    return NULL;
}

/* The files as they would be. */

static Error *find_positions(Arena *arena, const Table *table, StrList names, IndexList *out) {
    ColumnList columns = table->storage.columns;
    for (size_t i = 0; i < names.count; i++) {
        size_t position = column_index(columns, names.at[i]);
        LIST_PUSH(arena, out, position);
        if (position != STR_NOT_FOUND) continue;
        if (column_index(table->partition_columns, names.at[i]) != STR_NOT_FOUND)
            return error_new(ERROR_SEMANTIC, "%.*s is a partition column: it names folders, so it cannot choose files",
                             STR_ARG(names.at[i]));
        StrList known = {0};
        for (size_t k = 0; k < columns.count; k++) LIST_PUSH(arena, &known, columns.at[k].name);
        return error_suggest(
            error_new(ERROR_SEMANTIC, "table %.*s has no column %.*s", STR_ARG(table->name), STR_ARG(names.at[i])),
            names.at[i], known);
    }
    return NULL;
}

/* SELECT bucket, count(*) ... GROUP BY bucket */
static Error *plan_counting(Context *context, const Table *table, const Bucketing *bucketing, Plan **out) {
    Arena *arena = context->arena;
    Plan *scan = plan_create(arena, PLAN_SCAN, NULL);
    scan->scan.table = table;
    ExprList args = EXPR_LIST(arena, expr_int(arena, TYPE_INT, bucketing->version),
                              expr_int(arena, TYPE_INT, (int64_t)bucketing->count));
    for (size_t i = 0; i < bucketing->columns.count; i++) {
        size_t position = bucketing->columns.at[i];
        LIST_PUSH(arena, &scan->scan.sources, (ScanColumn){SCAN_DATA, position});
        LIST_PUSH(arena, &scan->columns, build_column(context, (Str){0}, table->storage.columns.at[position].type));
    }
    expr_append(arena, &args, plan_output_exprs(arena, scan));

    const Expr *bucket;
    TRY(resolve_builtin(context, (Span){0}, "bucket_of", args, &bucket));
    ExprList keys = EXPR_LIST(arena, bucket);
    *out = build_groups(context, scan, &keys);
    build_output(context, *out, STR("rows"), build_call(context, "count", (ExprList){0}));
    return NULL;
}

static Error *count_rows(Context *context, const Table *table, PartitionList partitions, const Bucketing *bucketing,
                         uint64_t *rows) {
    Plan *plan;
    TRY(plan_counting(context, table, bucketing, &plan));
    TableAccess access = context_table_access(context);
    TRY(table_snapshot(&access, context->arena, table, partitions, &plan->inputs.at[0]->scan.files));
    BatchList batches = {0};
    TRY(execute_collect(context, plan, &batches));
    for (const Batch *batch = batches.at; batch < LIST_END(batches); batch++)
        for (size_t row = 0; row < batch->count; row++)
            rows[cell_int(batch->columns[0], row)] = (uint64_t)cell_int(batch->columns[1], row);
    return NULL;
}

Error *show_buckets_preview(Context *context, const Table *table, PartitionList partitions, StrList columns,
                            int64_t count) {
    Arena *arena = context->arena;
    if (count < 1 || count > LIMIT_BUCKETS)
        return error_new(ERROR_LIMIT, "the number of buckets must be from 1 to %d", LIMIT_BUCKETS);
    StorageDescriptor storage = table->storage;
    storage.bucketing = (Bucketing){.count = (size_t)count, .version = storage.bucketing.version};
    TRY(find_positions(arena, table, columns, &storage.bucketing.columns));
    uint64_t *rows = ARENA_ARRAY(arena, uint64_t, (size_t)count);
    TRY(count_rows(context, table, partitions, &storage.bucketing, rows));

    BarList bars = {0};
    for (size_t i = 0; i < (size_t)count; i++)
        LIST_PUSH(arena, &bars, (Bar){.file = bucket_file_name(arena, i, ""), .rows = rows[i]});
    Buffer out = {.arena = arena};
    draw_title(&out, table->name, "would have", &storage);
    draw_bars(&out, bars);
    draw_skew(&out, rows, (size_t)count);
    return drawing_print(context, &out);
}

/* The way of one value. */

static Error *key_of(Context *context, const Column *column, const Expr *value, Vector **out) {
    Arena *arena = context->arena;
    const Expr *cast;
    Vector *given;
    TRY(evaluate_constant(arena, value, &given));
    TRY(resolve_cast(context, value->span, value, column->type, &cast));
    TRY(evaluate_constant(arena, cast, out));
    if (!cell_is_null(*out, 0) || cell_is_null(given, 0)) return NULL;
    Str text = cell_text(arena, given, 0), type = type_name(arena, column->type);
    return error_at(ERROR_SEMANTIC, value->span, "column %.*s is of type %.*s, which cannot hold '%.*s'",
                    STR_ARG(column->name), STR_ARG(type), STR_ARG(text));
}

static void draw_stage(Buffer *out, const char *stage, Str value) {
    draw_wrapped(out, str_format(out->arena, "%-15s", stage), STR("               "), value);
}

Error *show_buckets_for(Context *context, const Table *table, PartitionList partitions, ExprList values) {
    Arena *arena = context->arena;
    TRY(require_buckets(table));
    const Partition *only = partitions.count == 1 && partitions.at[0].storage->bucketing.count ? partitions.at : NULL;
    const StorageDescriptor *storage = only ? only->storage : &table->storage;
    const Bucketing *bucketing = &storage->bucketing;
    if (values.count != bucketing->columns.count)
        return error_new(ERROR_SEMANTIC, "FOR needs one value for each bucket column (%s), not %zu",
                         bucket_column_names(arena, storage).ptr, values.count);

    Buffer out = {.arena = arena};
    Vector **keys = ARENA_ARRAY(arena, Vector *, values.count);
    for (size_t i = 0; i < values.count; i++) {
        const Column *column = &storage->columns.at[bucketing->columns.at[i]];
        TRY(key_of(context, column, values.at[i], &keys[i]));
        Str text = cell_text(arena, keys[i], 0), type = type_name(arena, column->type);
        draw_stage(&out, "value",
                   str_format(arena, "%.*s (%.*s %.*s)", STR_ARG(text), STR_ARG(column->name), STR_ARG(type)));
    }

    int32_t hash;
    bucket_hash(bucketing->version, keys, values.count, selection_all(arena, 1), &hash);
    size_t bucket = bucket_of_hash(hash, (uint32_t)bucketing->count);
    Str file = bucket_file_name(arena, bucket, "");
    draw_stage(&out, "hash", str_format(arena, "%d (version %d)", hash, bucketing->version));
    draw_stage(&out, "& 2147483647", str_format(arena, "%d", hash & INT32_MAX));
    draw_stage(&out, str_format(arena, "%% %zu", bucketing->count).ptr, str_format(arena, "%zu", bucket));
    draw_stage(&out, "file",
               only ? path_join(arena, only->location, file) : str_format(arena, "%s, in each partition", file.ptr));
    draw_stage(&out, "sample", str_format(arena, "TABLESAMPLE (BUCKET %zu OUT OF %zu)", bucket + 1, bucketing->count));
    return drawing_print(context, &out);
}
