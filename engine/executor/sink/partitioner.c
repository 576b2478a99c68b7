#include "engine/executor/sink/partitioner.h"

#include "base/hash_index.h"
#include "base/interrupt.h"
#include "base/out_of_memory.h"
#include "engine/executor/aggregate/group_table.h"
#include "storage/catalog/data_files.h"
#include "storage/metadata/bucket_hash.h"
#include "storage/metadata/partition.h"

/* The values of the dynamic partition columns that one worker has met. This spares it the mutex, and turning the values
 * into text. */
typedef struct {
    GroupTable values;
    LIST(uint32_t) first_files; /* by group: the number of its folder's first file */
} KnownFolders;

struct Partitioner {
    const Context *context;
    Transaction *transaction;
    const Insert *insert;
    const char *extension;
    FileSink *sink;
    Bucketing bucketing;
    bool buckets_verified; /* each file is sure to read back as its bucket's rows */
    size_t files_per_folder;
    size_t first_dynamic, dynamic_count; /* columns of the query */
    KnownFolders **known;                /* by worker */

    Mutex mutex; /* guards what follows, and the transaction */
    Arena *arena;
    StrSet folders; /* by partition name, since different values (NULL and '') can have the same */
    size_t folder_count;
};

static Error *check_limit(const Partitioner *partitioner, size_t count, const char *what, const char *setting) {
    int64_t limit = settings_int(partitioner->context->settings, setting);
    if ((int64_t)count <= limit) return NULL;
    Error *error = error_new(ERROR_LIMIT, "the insert would write more than %lld %s", (long long)limit, what);
    return error_hint(error, "partition by columns with fewer distinct values, or raise %s", setting);
}

static Error *start_write(const Partitioner *partitioner, StrList values, PartitionWrite **out) {
    const Insert *insert = partitioner->insert;
    if (insert->table)
        return transaction_write_partition(partitioner->transaction, insert->table, values, insert->overwrite, out);
    Str location;
    TRY(warehouse_locate(partitioner->context->warehouse, partitioner->arena, insert->directory, insert->local,
                         &location));
    return transaction_write_folder(partitioner->transaction, location, out);
}

static Error *add_folder(Partitioner *partitioner, StrList values) {
    size_t count = partitioner->folder_count + 1;
    if (partitioner->dynamic_count)
        TRY(check_limit(partitioner, count, "partitions", "hive.exec.max.dynamic.partitions"));
    TRY(check_limit(partitioner, count * partitioner->files_per_folder, "files", "hive.exec.max.created.files"));

    PartitionWrite *write;
    TRY(start_write(partitioner, values, &write));
    for (size_t i = 0; i < partitioner->files_per_folder; i++) {
        Str name = bucket_file_name(partitioner->arena, i, partitioner->extension);
        int bucket = partitioner->buckets_verified ? (int)i : BUCKET_UNKNOWN;
        file_sink_add_file(partitioner->sink, partition_write_new_file(write, name, bucket));
    }
    partitioner->folder_count = count;
    return NULL;
}

/* The caller holds the mutex. */
static Error *find_or_add_folder(Partitioner *partitioner, StrList values, Str name, uint32_t *first_file) {
    TRY(interrupt_check());
    size_t folder = str_set_find(&partitioner->folders, name);
    if (folder == STR_NOT_FOUND) {
        TRY(add_folder(partitioner, values));
        folder = str_set_add(partitioner->arena, &partitioner->folders, str_copy(partitioner->arena, name));
    }
    *first_file = (uint32_t)(folder * partitioner->files_per_folder);
    return NULL;
}

static Error *find_shared_folder(Partitioner *partitioner, Arena *scratch, Vector *const *columns, size_t row,
                                 uint32_t *first_file) {
    const Insert *insert = partitioner->insert;
    StrList values = {0};
    for (size_t i = 0; i < insert->static_values.count; i++) LIST_PUSH(scratch, &values, insert->static_values.at[i]);
    for (size_t i = 0; i < partitioner->dynamic_count; i++) {
        LIST_PUSH(scratch, &values, partition_value_of(scratch, columns[i], row));
        TRY(context_refuse_unset(partitioner->context, values.at[values.count - 1], (Span){0}));
    }
    Str name = partition_name(scratch, insert->table->partition_columns, values);

    mutex_lock(&partitioner->mutex);
    Error *error = find_or_add_folder(partitioner, values, name, first_file);
    mutex_unlock(&partitioner->mutex);
    return error;
}

/* Doubles are told apart by their bits, since -0.0 and 0.0 name two folders. */
static const Type *key_type(const Type *type) {
    return type->phys == PHYS_DOUBLE ? type_of(TYPE_BIGINT) : type;
}

/* Adds to each row's file number that of its folder's first file. */
static Error *route_to_folders(Partitioner *partitioner, Worker *worker, const Batch *batch, uint32_t *files) {
    Vector *const *columns = batch->columns + partitioner->first_dynamic;
    KnownFolders *known = partitioner->known[worker->index];
    Batch keys = batch_create(worker->scratch, partitioner->dynamic_count, 1); /* one row serves for constants */
    for (size_t i = 0; i < keys.column_count; i++) {
        keys.columns[i] = vector_retype(worker->scratch, columns[i], key_type(columns[i]->type));
        if (!vector_is_constant(columns[i])) keys.count = batch->count;
    }
    const uint32_t *groups = group_table_find(&known->values, worker->scratch, &keys, NULL, true);

    while (known->first_files.count < known->values.keys.count) LIST_PUSH(worker->arena, &known->first_files, NO_ROW);
    for (size_t row = 0; row < batch->count; row++) {
        uint32_t *first_file = &known->first_files.at[groups[keys.count > 1 ? row : 0]];
        if (UNLIKELY(*first_file == NO_ROW))
            TRY(find_shared_folder(partitioner, worker->scratch, columns, row, first_file));
        files[row] += *first_file;
    }
    return NULL;
}

static void route_to_buckets(const Bucketing *bucketing, Arena *scratch, const Batch *batch, uint32_t *files) {
    Vector **keys = ARENA_ARRAY(scratch, Vector *, bucketing->columns.count);
    for (size_t i = 0; i < bucketing->columns.count; i++) keys[i] = batch->columns[bucketing->columns.at[i]];
    int32_t *hashes = arena_alloc(scratch, batch->count * sizeof *hashes);
    bucket_hash(bucketing->version, keys, bucketing->columns.count, selection_all(scratch, batch->count), hashes);

    uint32_t count = (uint32_t)bucketing->count;
    for (size_t row = 0; row < batch->count; row++) files[row] = bucket_of_hash(hashes[row], count);
}

Error *partitioner_route(Partitioner *partitioner, Worker *worker, const Batch *batch, uint32_t *files) {
    if (partitioner->bucketing.count) {
        route_to_buckets(&partitioner->bucketing, worker->scratch, batch, files);
    } else if (partitioner->insert->query.reducer_count) {
        const Vector *reducers = batch->columns[batch->column_count - 1];
        for (size_t row = 0; row < batch->count; row++) files[row] = (uint32_t)cell_int(reducers, row);
    } else {
        memset(files, 0, batch->count * sizeof *files);
    }
    return partitioner->dynamic_count ? route_to_folders(partitioner, worker, batch, files) : NULL;
}

static bool empty_hashes_as_null(Arena *arena, int version, const Type *type) {
    Vector *keys = vector_create(arena, type, 2);
    keys->strs[0] = keys->strs[1] = STR("");
    cell_set_null(keys, 1);
    int32_t hashes[2];
    bucket_hash(version, &keys, 1, selection_all(arena, 2), hashes);
    return hashes[0] == hashes[1];
}

/* As in Hive, a row goes where the key that was inserted belongs, which need not be where the key that is read back
 * does. Without hivelet.insert.check, any format but ORC and Parquet may change a value that it cannot spell.
 * OpenCSVSerde writes NULL as '', and so does a table whose NULL marker is ''. */
static bool keys_keep_their_buckets(const Context *context, Arena *arena, const Table *table) {
    const StorageDescriptor *storage = &table->storage;
    const Format *format = storage->format;
    if (!format->container->skips_rows && !settings_bool(context->settings, "hivelet.insert.check")) return false;

    Str marker = property_get(table_format_properties(arena, table, storage), "serialization.null.format");
    bool empty_marker = format->serde->text && marker.ptr && marker.len == 0;
    if (!empty_marker && !format->serde->strings_only) return true;

    for (size_t i = 0; i < storage->bucketing.columns.count; i++) {
        const Type *type = storage->columns.at[storage->bucketing.columns.at[i]].type;
        if (type->phys == PHYS_STR && !empty_hashes_as_null(arena, storage->bucketing.version, type)) return false;
    }
    return true;
}

Error *partitioner_create(ExecContext *exec, Transaction *transaction, const Insert *insert, const char *extension,
                          FileSink *sink, Partitioner **out) {
    Partitioner *partitioner = *out = ARENA_NEW(exec->arena, Partitioner);
    *partitioner = (Partitioner){.context = exec->context,
                                 .transaction = transaction,
                                 .insert = insert,
                                 .extension = extension,
                                 .sink = sink,
                                 .known = ARENA_ARRAY(exec->arena, KnownFolders *, exec->worker_count),
                                 .arena = arena_create_child(exec->arena)};
    if (insert->table) {
        partitioner->bucketing = insert->table->storage.bucketing;
        partitioner->buckets_verified =
            partitioner->bucketing.count && keys_keep_their_buckets(exec->context, exec->arena, insert->table);
        partitioner->first_dynamic = insert->table->storage.columns.count + insert->static_values.count;
        partitioner->dynamic_count = insert->table->partition_columns.count - insert->static_values.count;
    }
    size_t buckets = partitioner->bucketing.count;
    partitioner->files_per_folder = buckets ? buckets : MAX_OF(insert->query.reducer_count, 1);
    if (partitioner->dynamic_count == 0) return add_folder(partitioner, insert->static_values);

    ColumnList columns = insert->table->partition_columns;
    TypeList types = {0};
    for (size_t i = insert->static_values.count; i < columns.count; i++)
        LIST_PUSH(exec->arena, &types, key_type(columns.at[i].type));
    for (size_t i = 0; i < exec->worker_count; i++) {
        Arena *arena = arena_create_child(exec->arena);
        partitioner->known[i] = ARENA_NEW(arena, KnownFolders);
        partitioner->known[i]->values = group_table_create(arena, types, 0, 0);
    }
    return NULL;
}

size_t partitioner_folder_count(const Partitioner *partitioner) {
    return partitioner->folder_count;
}
