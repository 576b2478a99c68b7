#include "storage/catalog/catalog.h"

#include "base/limits.h"
#include "storage/catalog/data_files.h"
#include "storage/catalog/fingerprint.h"
#include "storage/catalog/metastore_objects.h"
#include "storage/catalog/staging.h"

/* Schemas that are kept outside the metastore. */

Error *catalog_read_schema_file(Warehouse *warehouse, Arena *arena, FileLayout *layout) {
    Str url = format_schema_url(layout->format, layout->properties), location;
    if (url.len == 0) return NULL;
    Error *error = warehouse_locate(warehouse, arena, url, false, &location);
    if (!error)
        error = fs_read_file(arena, warehouse_path(warehouse, arena, location).ptr, LIMIT_STATEMENT_BYTES,
                             &layout->schema_file);
    return error_prefix(error, "the schema at %.*s", STR_ARG(url));
}

Error *catalog_schema_columns(Warehouse *warehouse, Arena *arena, const Table *table, const StorageDescriptor *storage,
                              ColumnList *out) {
    *out = (ColumnList){0};
    if (!storage->format || !storage->format->serde->schema_columns) return NULL;
    FileLayout layout = {.format = storage->format,
                         .columns = storage->columns,
                         .properties = table_format_properties(arena, table, storage)};
    TRY(catalog_read_schema_file(warehouse, arena, &layout));
    return storage->format->serde->schema_columns(arena, &layout, out);
}

Error *catalog_follow_schema(Warehouse *warehouse, Arena *arena, const Table *table, StorageDescriptor *storage) {
    ColumnList columns;
    TRY(catalog_schema_columns(warehouse, arena, table, storage, &columns));
    if (columns.count > 0) storage_set_columns(arena, storage, columns, (Str){0}, (Str){0});
    return NULL;
}

/* Databases and tables. */

Error *catalog_find_database(Warehouse *warehouse, Arena *arena, Str name, Database **out) {
    TRY(warehouse_prepare(warehouse));
    TRY(metastore_read_database(warehouse->store, arena, str_lower(arena, name), out));
    /* The default database follows hive.metastore.warehouse.dir. */
    return *out && !(*out)->location.ptr ? warehouse_default_folder(warehouse, arena, &(*out)->location) : NULL;
}

Error *catalog_get_database(Warehouse *warehouse, Arena *arena, Str name, Database **out) {
    TRY(catalog_find_database(warehouse, arena, name, out));
    if (*out) return NULL;
    StrList names;
    TRY(catalog_database_names(warehouse, arena, &names));
    return error_suggest(error_new(ERROR_SEMANTIC, "database %.*s does not exist", STR_ARG(name)), name, names);
}

Error *catalog_find_table_among(Warehouse *warehouse, Arena *arena, bool temporary, Str database, Str name,
                                Table **out) {
    TRY(warehouse_prepare(warehouse));
    Metastore *store = temporary ? warehouse->temporary_store : warehouse->store;
    *out = NULL;
    if (!store) return NULL;
    TRY(metastore_begin_read(store));
    TRY(metastore_end_read(
        store, metastore_read_table(store, arena, str_lower(arena, database), str_lower(arena, name), out)));
    if (!*out) return NULL;
    (*out)->temporary = temporary;

    /* As in Hive, a table follows its schema file when that is replaced. If the file cannot be read, the table keeps
     * the columns that it last had, so that it can still be altered or dropped; a scan reports the fault. */
    error_free(catalog_follow_schema(warehouse, arena, *out, &(*out)->storage));
    return NULL;
}

Error *catalog_find_table(Warehouse *warehouse, Arena *arena, Str database, Str name, Table **out) {
    TRY(catalog_find_table_among(warehouse, arena, true, database, name, out));
    return *out ? NULL : catalog_find_table_among(warehouse, arena, false, database, name, out);
}

Error *catalog_get_table(Warehouse *warehouse, Arena *arena, Str database, Str name, Table **out) {
    TRY(catalog_find_table(warehouse, arena, database, name, out));
    if (*out) return NULL;
    Database *parent;
    StrList names;
    TRY(catalog_get_database(warehouse, arena, database, &parent));
    TRY(catalog_table_names(warehouse, arena, database, &names));
    return error_suggest(
        error_new(ERROR_SEMANTIC, "table %.*s not found in database %.*s", STR_ARG(name), STR_ARG(database)), name,
        names);
}

/* The first fields of two sorted lists of rows, in order and without repeats. */
static StrList merge_names(Arena *arena, Rows a, Rows b) {
    StrList names = {0};
    for (size_t i = 0, k = 0; i < a.count || k < b.count;) {
        int order = i == a.count ? 1 : k == b.count ? -1 : str_compare(a.at[i][0], b.at[k][0]);
        LIST_PUSH(arena, &names, order <= 0 ? a.at[i][0] : b.at[k][0]);
        i += order <= 0;
        k += order >= 0;
    }
    return names;
}

Error *catalog_database_names(Warehouse *warehouse, Arena *arena, StrList *out) {
    Rows rows;
    TRY(warehouse_prepare(warehouse));
    TRY(metastore_select(warehouse->store, arena, &rows, "SELECT name FROM databases ORDER BY name"));
    *out = merge_names(arena, rows, (Rows){0});
    return NULL;
}

Error *catalog_table_names(Warehouse *warehouse, Arena *arena, Str database, StrList *out) {
    static const char query[] = "SELECT name FROM tables WHERE database = ? ORDER BY name";
    Rows permanent, temporary = {0};
    database = str_lower(arena, database);
    TRY(warehouse_prepare(warehouse));
    TRY(metastore_select(warehouse->store, arena, &permanent, query, database));
    if (warehouse->temporary_store)
        TRY(metastore_select(warehouse->temporary_store, arena, &temporary, query, database));
    *out = merge_names(arena, permanent, temporary);
    return NULL;
}

Error *catalog_tables(Warehouse *warehouse, Arena *arena, Str database, TableList *out) {
    StrList names;
    *out = (TableList){0};
    TRY(catalog_table_names(warehouse, arena, database, &names));
    for (size_t i = 0; i < names.count; i++) {
        for (int temporary = 1; temporary >= 0; temporary--) {
            Table *table;
            TRY(catalog_find_table_among(warehouse, arena, temporary, database, names.at[i], &table));
            if (table) LIST_PUSH(arena, out, table);
        }
    }
    return NULL;
}

/* Partitions. */

static Error *lock_folder(Warehouse *warehouse, Arena *arena, Str location) {
    StrList names = {0};
    TRY(warehouse_canonical(warehouse, arena, location, &location));
    /* A statement that is already reading does not wait behind a commit, which may be waiting for it. */
    if (!warehouse->reading) {
        TRY(locks_take_one(&warehouse->locks, LOCK_PENDING, location, false));
        locks_release(&warehouse->locks, LOCK_PENDING, location);
    }
    warehouse->reading = true;
    locks_add_folder(arena, &names, location, false);
    for (size_t i = 0; i < names.count; i++) TRY(locks_take_one(&warehouse->locks, LOCK_FILES, names.at[i], false));
    return staging_recover(warehouse, arena);
}

/* Other tables can change the folders of partitions that lie outside their table's. */
static Error *lock_outside_partitions(Warehouse *warehouse, Arena *arena, const Table *table,
                                      PartitionList partitions) {
    StrList folders = {0};
    for (size_t i = 0; i < partitions.count; i++)
        if (!path_within(partitions.at[i].location, table->location))
            locks_cover(arena, &folders, partitions.at[i].location);
    for (size_t i = 0; i < folders.count; i++) TRY(lock_folder(warehouse, arena, folders.at[i]));
    return NULL;
}

/* Which partitions to read, and how much of them. */
typedef struct {
    const StrList *values;        /* the one that has these; if NULL, */
    const PartitionRange *ranges; /* those within these; if NULL too, all */
    bool without_manifests;
} PartitionRequest;

static Error *read_partitions(Metastore *store, Arena *arena, const Table *table, PartitionRequest request,
                              PartitionList *out) {
    TRY(request.values ? metastore_read_partition(store, arena, table, *request.values, out)
                       : metastore_read_partitions(store, arena, table, request.ranges, out));
    for (size_t i = 0; i < out->count && !request.without_manifests; i++) {
        Partition *partition = &out->at[i];
        bool as_last = i > 0 && partition->storage == partition[-1].storage;
        partition->fingerprint =
            as_last ? partition[-1].fingerprint : storage_fingerprint(arena, table, partition->storage);
        TRY(metastore_read_manifest(store, arena, partition));
    }
    return NULL;
}

static Error *lock_partitions(Warehouse *warehouse, Arena *arena, const Table *table, PartitionRequest request,
                              PartitionList *out) {
    *out = (PartitionList){0};
    if (table->id == 0) return NULL;
    bool locking = !warehouse->committing && table->kind != TABLE_VIEW;
    if (locking) TRY(lock_folder(warehouse, arena, table->location));

    Metastore *store = warehouse_store_of(warehouse, table);
    TRY(metastore_begin_read(store));
    Error *error = locking ? warehouse_check_version(warehouse, arena, table) : NULL;
    TRY(metastore_end_read(store, error ? error : read_partitions(store, arena, table, request, out)));
    return locking ? lock_outside_partitions(warehouse, arena, table, *out) : NULL;
}

Error *catalog_partitions(Warehouse *warehouse, Arena *arena, const Table *table, PartitionList *out) {
    return lock_partitions(warehouse, arena, table, (PartitionRequest){0}, out);
}

Error *catalog_partitions_within(Warehouse *warehouse, Arena *arena, const Table *table, const PartitionRange *ranges,
                                 PartitionList *out) {
    return lock_partitions(warehouse, arena, table, (PartitionRequest){.ranges = ranges}, out);
}

Error *catalog_partition_definitions(Warehouse *warehouse, Arena *arena, const Table *table,
                                     const PartitionRange *ranges, PartitionList *out) {
    PartitionRequest request = {.ranges = ranges, .without_manifests = true};
    return lock_partitions(warehouse, arena, table, request, out);
}

Error *catalog_find_partition(Warehouse *warehouse, Arena *arena, const Table *table, StrList values, Partition **out) {
    PartitionList found;
    TRY(lock_partitions(warehouse, arena, table, (PartitionRequest){.values = &values}, &found));
    *out = found.count ? found.at : NULL;
    return NULL;
}

Error *catalog_files(Warehouse *warehouse, Arena *arena, const Table *table, const Partition *partition,
                     DataFileList *out) {
    *out = (DataFileList){0};
    if (table->kind == TABLE_VIEW) return NULL;
    TRY(data_files_list(arena, warehouse_path(warehouse, arena, partition->location), partition, out));
    for (size_t i = 0; i < out->count && table->skips_as_told; i++) out->at[i].facts = (FileFacts){0};
    return NULL;
}

Error *catalog_column_statistics(Warehouse *warehouse, Arena *arena, const Table *table, StrList values,
                                 AnalyzedColumnList *out) {
    *out = (AnalyzedColumnList){0};
    return table->id ? metastore_read_statistics(warehouse_store_of(warehouse, table), arena, table, values, out)
                     : NULL;
}

/* Views and functions. */

Error *catalog_find_view_sources(Warehouse *warehouse, Arena *arena, Table *view) {
    TRY(metastore_begin_read(warehouse->store));
    return metastore_end_read(warehouse->store, metastore_find_view_sources(warehouse->store, arena, view));
}

Error *catalog_find_function(Warehouse *warehouse, Arena *arena, Str database, Str name, PermanentFunction **out) {
    TRY(warehouse_prepare(warehouse));
    return metastore_read_function(warehouse->store, arena, str_lower(arena, database), str_lower(arena, name), out);
}

Error *catalog_function_names(Warehouse *warehouse, Arena *arena, StrList *out) {
    Rows rows;
    TRY(warehouse_prepare(warehouse));
    TRY(metastore_select(warehouse->store, arena, &rows, "SELECT database || '.' || name FROM functions ORDER BY 1"));
    *out = merge_names(arena, rows, (Rows){0});
    return NULL;
}
