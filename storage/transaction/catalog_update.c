#include "storage/transaction/transaction_internal.h"

#include "storage/catalog/fingerprint.h"

bool storages_alike(Arena *arena, const StorageDescriptor *a, const StorageDescriptor *b) {
    StorageDescriptor left = *a, right = *b;
    left.columns = right.columns = (ColumnList){0};
    left.skew = right.skew;
    if (a->bucketing.count == 0 && b->bucketing.count == 0) left.bucketing = right.bucketing;
    return storage_digest(arena, &left) == storage_digest(arena, &right);
}

bool property_affects_values(Str key) {
    static const char *const prefixes[] = {"serialization.",  "timestamp.formats", "separatorChar", "quoteChar",
                                           "escapeChar",      "input.regex",       "mapping.",      "avro.schema.",
                                           "parquet.column.", "orc.force."};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (str_starts_with(key, str_from(prefixes[i]))) return true;
    return str_ends_with(key, STR(".delim"));
}

static int64_t digest_of_reading(Arena *arena, const Table *table, const StorageDescriptor *storage) {
    PropertyList properties = table_format_properties(arena, table, storage);
    StorageDescriptor holder = {0};
    for (size_t i = 0; i < properties.count; i++)
        if (property_affects_values(properties.at[i].key) || str_starts_with(properties.at[i].key, STR("skip.")))
            LIST_PUSH(arena, &holder.serde_properties, properties.at[i]);
    return storage_digest(arena, &holder);
}

bool tables_read_alike(Arena *arena, const Table *a, const Table *b, const StorageDescriptor *storage) {
    return digest_of_reading(arena, a, storage) == digest_of_reading(arena, b, storage);
}

static Error *make_folder(Transaction *transaction, Str location) {
    if (!location.ptr) return NULL; /* a view's */
    return staging_plan_folder(transaction->staging,
                               warehouse_path(transaction->warehouse, transaction->arena, location));
}

/* Databases. */

Error *catalog_put_database(Transaction *transaction, const Database *database) {
    TRY(transaction_prepare(transaction));
    Database *old, changed = *database;
    TRY(catalog_find_database(transaction->warehouse, transaction->arena, database->name, &old));
    if (!old || !str_equal(old->location, database->location)) {
        TRY(folder_check_managed(transaction, database->location, NULL));
        TRY(make_folder(transaction, database->location));
    } else {
        TRY(metastore_read_database(transaction->warehouse->store, transaction->arena, database->name, &old));
        changed.location = old->location; /* the default database's stays unset */
    }
    return metastore_write_database(transaction->warehouse->store, transaction->arena, &changed);
}

Error *catalog_drop_database(Transaction *transaction, const Database *database) {
    TRY(transaction_prepare(transaction));
    TRY(metastore_delete_database(transaction->warehouse->store, database->name));
    /* The folder goes only if that leaves it empty: it may hold the files of external tables. */
    Str user;
    TRY(folder_find_user(transaction, database->location, true, NULL, &user));
    if (!user.ptr)
        LIST_PUSH(transaction->arena, &transaction->emptied,
                  (EmptiedFolder){database->location, path_parent(transaction->arena, database->location)});
    return NULL;
}

/* Tables. */

/* Also gives the table's row as it is now, unless it is new or being renamed. */
static Error *check_name(Transaction *transaction, const Table *table, Table **old) {
    Database *database;
    TRY(transaction_prepare(transaction));
    TRY(catalog_get_database(transaction->warehouse, transaction->arena, table->database, &database));
    TRY(metastore_read_table(warehouse_store_of(transaction->warehouse, table), transaction->arena, table->database,
                             table->name, old));
    if (!*old || (*old)->id == table->id) return NULL;
    /* If it was not there when the statement looked, IF NOT EXISTS deserves another try. */
    if (table->id == 0) warehouse_ask_retry(transaction->warehouse);
    return error_new(ERROR_SEMANTIC, "table %s already exists", table_full_name(transaction->arena, table).ptr);
}

Error *catalog_check_name(Transaction *transaction, const Table *table) {
    Table *old;
    return check_name(transaction, table, &old);
}

Error *catalog_put_table(Transaction *transaction, Table *table) {
    Arena *arena = transaction->arena;
    Metastore *store = warehouse_store_of(transaction->warehouse, table);
    Table *old;
    TRY(check_name(transaction, table, &old));
    bool relocated = table->id == 0 || (old && !str_equal(old->location, table->location));
    if (relocated && table->kind != TABLE_EXTERNAL && table->kind != TABLE_VIEW)
        TRY(folder_check_managed(transaction, table->location, table));
    if (relocated) TRY(make_folder(transaction, table->location));

    if (table->id != 0) LIST_PUSH(arena, &transaction->altered, table);
    if (old && (relocated ||
                storage_fingerprint(arena, old, &old->storage) != storage_fingerprint(arena, table, &table->storage)))
        TRY(metastore_run(store, "DELETE FROM column_statistics WHERE table_id = ?",
                          metastore_number(arena, table->id)));
    TRY(metastore_write_table(store, arena, table));
    if (table->partition_columns.count > 0 || table->kind == TABLE_VIEW) return NULL;

    Partition partition = {.location = table->location, .storage = &table->storage};
    return metastore_write_partition(store, arena, table, &partition, &transaction->last_storage);
}

Error *catalog_drop_table(Transaction *transaction, const Table *table) {
    warehouse_free_reserve(transaction->warehouse);
    TRY(transaction_prepare(transaction));
    Arena *arena = transaction->arena;
    Metastore *store = warehouse_store_of(transaction->warehouse, table);
    Str id = metastore_number(arena, table->id);
    Rows locations;
    TRY(metastore_select(store, arena, &locations, "SELECT DISTINCT location FROM partitions WHERE table_id = ?", id));
    TRY(metastore_delete_table(store, arena, table));
    if (!table_owns_files(table)) return NULL;
    for (size_t i = 0; i < locations.count; i++)
        if (!path_within(locations.at[i][0], table->location)) TRY(folder_remove(transaction, locations.at[i][0]));
    return folder_remove(transaction, table->location);
}

Error *catalog_drop_temporary_tables(Warehouse *warehouse, Arena *arena) {
    if (!warehouse->temporary_store) return NULL;
    Rows rows;
    TRY(metastore_select(warehouse->temporary_store, arena, &rows,
                         "SELECT database, name FROM tables WHERE NOT instr(location, '/" HIDDEN_FOLDER_PREFIX "')"));
    for (size_t i = 0; i < rows.count; i++) {
        Table *table;
        Transaction *transaction;
        TRY(catalog_find_table_among(warehouse, arena, true, rows.at[i][0], rows.at[i][1], &table));
        if (!table_owns_files(table)) continue;
        TRY(transaction_begin(warehouse, arena, (TableList){(const Table **)&table, 1, 1}, &transaction));
        TRY(catalog_drop_table(transaction, table));
        TRY(transaction_commit(transaction));
    }
    return NULL;
}

/* Partitions. */

Error *catalog_put_partition(Transaction *transaction, const Table *table, Partition *partition) {
    TRY(transaction_prepare(transaction));
    if (!partition->location.ptr && table->kind != TABLE_VIEW) {
        partition->location = table_partition_location(transaction->arena, table, partition->values);
        TRY(catalog_check_unclaimed(transaction, table, partition->location, true));
    }
    if (partition->id == 0) TRY(make_folder(transaction, partition->location));
    Metastore *store = warehouse_store_of(transaction->warehouse, table);
    if (partition->id != 0)
        TRY(metastore_outdate_statistics(store, transaction->arena, partition)); /* it may leave a table */
    TRY(metastore_write_partition(store, transaction->arena, table, partition, &transaction->last_storage));
    return metastore_outdate_statistics(store, transaction->arena, partition);
}

Error *catalog_set_storage(Transaction *transaction, const Table *table, const Partition *partition) {
    TRY(transaction_prepare(transaction));
    Metastore *store = warehouse_store_of(transaction->warehouse, table);
    TRY(metastore_outdate_statistics(store, transaction->arena, partition));
    return metastore_set_storage(store, transaction->arena, table, partition, &transaction->last_storage);
}

Error *catalog_forget_partition(Transaction *transaction, const Table *table, const Partition *partition) {
    TRY(transaction_prepare(transaction));
    Metastore *store = warehouse_store_of(transaction->warehouse, table);
    TRY(metastore_outdate_statistics(store, transaction->arena, partition));
    return metastore_delete_partition(store, transaction->arena, partition);
}

Error *catalog_drop_partition(Transaction *transaction, const Table *table, const Partition *partition) {
    warehouse_free_reserve(transaction->warehouse);
    TRY(catalog_forget_partition(transaction, table, partition));
    if (!table_owns_files(table)) return NULL;
    if (!location_is_local(partition->location))
        LIST_PUSH(transaction->arena, &transaction->emptied,
                  (EmptiedFolder){path_parent(transaction->arena, partition->location), table->location});
    return folder_remove(transaction, partition->location);
}

/* Statistics and functions. */

Error *catalog_put_statistics(Transaction *transaction, const Table *table, StrList values,
                              AnalyzedColumnList columns) {
    TRY(transaction_prepare(transaction));
    Metastore *store = warehouse_store_of(transaction->warehouse, table);
    for (size_t i = 0; i < columns.count; i++)
        TRY(metastore_write_statistics(store, transaction->arena, table, values, &columns.at[i]));
    return NULL;
}

Error *catalog_put_function(Transaction *transaction, const PermanentFunction *function) {
    Database *database;
    TRY(transaction_prepare(transaction));
    TRY(catalog_get_database(transaction->warehouse, transaction->arena, function->database, &database));
    return metastore_write_function(transaction->warehouse->store, transaction->arena, function);
}

Error *catalog_drop_function(Transaction *transaction, const PermanentFunction *function) {
    TRY(transaction_prepare(transaction));
    return metastore_delete_function(transaction->warehouse->store, transaction->arena, function);
}
