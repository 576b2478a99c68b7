/* folders.c: the rules for deleting, emptying and moving the folders of tables, so that no one else's files go. */
#include "storage/transaction/transaction_internal.h"

#include "storage/catalog/data_files.h"

/* Who uses a folder. */

/* Everything below a folder sorts from "folder/" up to "folder0", so these are ranges of the indexes. */
#define AT_OR_BELOW "(location = ?1 OR location > ?2 AND location < ?3)"

Error *folder_find_user(Transaction *transaction, Str location, bool or_at, const Table *except, Str *out) {
    static const char query[] =
        "SELECT location FROM databases WHERE " AT_OR_BELOW " UNION ALL SELECT location FROM tables WHERE " AT_OR_BELOW
        " AND +id != 0 + ?4"
        " UNION ALL SELECT location FROM partitions WHERE " AT_OR_BELOW " AND +table_id != 0 + ?4 LIMIT 1";
    Arena *arena = transaction->arena;
    Warehouse *warehouse = transaction->warehouse;
    Str low = path_join(arena, location, STR("")), high = str_format(arena, "%.*s0", (int)low.len - 1, low.ptr);

    TRY(warehouse_default_folder(warehouse, arena, out));
    if (path_within(*out, location) && (or_at || out->len > location.len)) return NULL;

    *out = (Str){0};
    Metastore *stores[] = {warehouse->store, warehouse->temporary_store};
    for (size_t i = 0; i < COUNT_OF(stores) && stores[i] && !out->ptr; i++) {
        Rows rows;
        int64_t own = except && warehouse_store_of(warehouse, except) == stores[i] ? except->id : 0;
        TRY(metastore_select(stores[i], arena, &rows, query, or_at ? location : (Str){0}, low, high,
                             metastore_number(arena, own)));
        if (rows.count > 0) *out = rows.at[0][0];
    }
    return NULL;
}

Error *catalog_is_shared(Transaction *transaction, const Table *table, Str location, bool *out) {
    Str user;
    TRY(folder_find_user(transaction, location, true, table, &user));
    *out = user.ptr;
    return NULL;
}

/* Why a folder may not be deleted or moved, or NULL if it may. */
static Error *find_obstacle(Transaction *transaction, Str location, const Table *except, const char **out) {
    Arena *arena = transaction->arena;
    bool inside;
    Str user;
    TRY(warehouse_holds(transaction->warehouse, arena, warehouse_path(transaction->warehouse, arena, location),
                        &inside));
    TRY(folder_find_user(transaction, location, true, except, &user));
    *out = !inside    ? "it is outside the root"
           : user.ptr ? str_format(arena, "another table, partition or database uses %s", user.ptr).ptr
                      : NULL;
    return NULL;
}

/* The one function that deletes folders. Its table or partition has already left the catalog. */
Error *folder_remove(Transaction *transaction, Str location) {
    Arena *arena = transaction->arena;
    const char *obstacle;
    TRY(find_obstacle(transaction, location, NULL, &obstacle));
    if (!obstacle)
        return staging_plan_removal(transaction->staging, warehouse_path(transaction->warehouse, arena, location));
    warehouse_notice(transaction->warehouse, true,
                     str_format(arena, "the files in %s were kept: %s", location.ptr, obstacle));
    return NULL;
}

Error *folder_check_managed(Transaction *transaction, Str location, const Table *table) {
    Arena *arena = transaction->arena;
    const char *what = table ? "managed table" : "database";
    const char *hint = table ? "use CREATE EXTERNAL TABLE for files that hivelet does not own"
                             : "leave out LOCATION, or name a new folder";
    bool inside;
    Str user, default_folder;
    TRY(warehouse_holds(transaction->warehouse, arena, warehouse_path(transaction->warehouse, arena, location),
                        &inside));
    if (!inside)
        return error_hint(
            error_new(ERROR_SEMANTIC, "a %s must be in a folder under the root, and %s is not", what, location.ptr),
            "%s", hint);

    TRY(folder_find_user(transaction, location, false, table, &user));
    TRY(warehouse_default_folder(transaction->warehouse, arena, &default_folder));
    if (str_equal(location, default_folder)) user = location;
    if (!user.ptr) return NULL;
    return error_hint(error_new(ERROR_SEMANTIC, "a %s may not be in %s: another table or database uses %s", what,
                                location.ptr, user.ptr),
                      "%s", hint);
}

Error *catalog_check_unclaimed(Transaction *transaction, const Table *table, Str location, bool own_only) {
    static const char query[] =
        "SELECT database, name FROM tables WHERE location = ?1 AND ?2 IS NULL UNION ALL"
        " SELECT database, t.name FROM partitions p JOIN tables t ON t.id = table_id WHERE p.location = ?1"
        " AND p.location != t.location || '/' || p.name AND t.id = coalesce(0 + ?2, t.id) LIMIT 1";
    Arena *arena = transaction->arena;
    Rows rows;
    DataFileList files = {0};
    TRY(metastore_select(warehouse_store_of(transaction->warehouse, table), arena, &rows, query, location,
                         own_only ? metastore_number(arena, table->id) : (Str){0}));
    if (rows.count > 0)
        TRY(data_files_list(arena, warehouse_path(transaction->warehouse, arena, location), NULL, &files));
    if (files.count == 0) return NULL;
    return error_hint(error_new(ERROR_SEMANTIC, "the folder %s already holds files of %s.%s", location.ptr,
                                rows.at[0][0].ptr, rows.at[0][1].ptr),
                      "give the new table or partition a LOCATION: another folder, or this one to share the files");
}

/* Emptying. */

static Error *check_replaceable(Transaction *transaction, const FsEntry *entry, bool any_file, Manifest manifest) {
    Str location = warehouse_location(transaction->warehouse, transaction->arena, entry->path), user = {0};
    bool ours = file_name_is_output(entry->name) || manifest_describe(manifest, 0, entry->name, entry).ours;
    if (!any_file && !(entry->kind == FS_FILE && ours))
        return error_hint(error_new(ERROR_SEMANTIC,
                                    "refusing to overwrite a folder that holds %s, which is not query output",
                                    location.ptr),
                          "choose an empty folder, or remove the file yourself");
    if (entry->kind == FS_FOLDER) TRY(folder_find_user(transaction, location, true, NULL, &user));
    if (!user.ptr) return NULL;
    return error_new(ERROR_SEMANTIC,
                     "refusing to empty a folder that holds %s, which another table, partition or database uses",
                     user.ptr);
}

/* Hadoop keeps the checksums of NAME in .NAME.crc, and fails on a file that does not match them. */
static bool is_stale_checksum(Str name, bool any_file) {
    if (name.len <= strlen("..crc") || name.ptr[0] != '.' || !str_ends_with(name, STR(".crc"))) return false;
    return any_file || file_name_is_output(str_slice(name, 1, name.len - strlen(".crc")));
}

Error *folder_list_replaced(Transaction *transaction, Str location, bool any_file, Manifest manifest,
                            FsEntryList *out) {
    Arena *arena = transaction->arena;
    FsEntryList entries;
    TRY(fs_list(arena, warehouse_path(transaction->warehouse, arena, location).ptr, &entries));
    *out = (FsEntryList){0};
    for (size_t i = 0; i < entries.count; i++) {
        const FsEntry *entry = &entries.at[i];
        bool hidden = path_is_hidden(entry->name);
        if (!hidden) TRY(check_replaceable(transaction, entry, any_file, manifest));
        if (!hidden || is_stale_checksum(entry->name, any_file)) LIST_PUSH(arena, out, *entry);
    }
    return NULL;
}

/* Moving. */

static Error *prepare_destination(Transaction *transaction, Str to) {
    Arena *arena = transaction->arena;
    Str path = warehouse_path(transaction->warehouse, arena, to), user;
    FsEntryList entries;
    TRY(fs_list(arena, path.ptr, &entries));
    TRY(folder_find_user(transaction, to, true, NULL, &user));
    if (entries.count > 0 || user.ptr) return error_new(ERROR_SEMANTIC, "the folder %s is already in use", to.ptr);
    TRY(staging_plan_folder(transaction->staging, path_parent(arena, path)));
    return staging_plan_removal(transaction->staging, path);
}

Error *catalog_move_folder(Transaction *transaction, const Table *table, Str from, Str to, bool *moved) {
    TRY(transaction_prepare(transaction));
    Warehouse *warehouse = transaction->warehouse;
    Arena *arena = transaction->arena;
    const char *obstacle;
    bool inside;
    TRY(find_obstacle(transaction, from, table, &obstacle));
    TRY(warehouse_holds(warehouse, arena, warehouse_path(warehouse, arena, to), &inside));
    *moved = !obstacle && inside && !path_within(to, from);
    if (!*moved) return NULL;

    FsEntry source;
    TRY(fs_stat(warehouse_path(warehouse, arena, from).ptr, &source));
    TRY(prepare_destination(transaction, to));
    if (source.kind != FS_MISSING)
        staging_plan_move(transaction->staging, source.path, warehouse_path(warehouse, arena, to));
    LIST_PUSH(arena, &transaction->emptied, (EmptiedFolder){path_parent(arena, from), table->location});
    return metastore_run(
        warehouse_store_of(warehouse, table),
        "UPDATE partitions SET location = ?4 || substr(CAST(location AS BLOB), length(CAST(?1 AS BLOB)) + 1)"
        " WHERE " AT_OR_BELOW,
        from, str_format(arena, "%s/", from.ptr), str_format(arena, "%s0", from.ptr), to);
}
