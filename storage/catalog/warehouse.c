/* warehouse.c: opening a root, and what a Warehouse keeps for one statement. */
#include "base/os/sandbox.h"
#include "storage/catalog/staging.h"
#include "storage/metadata/partition.h"

#define USUAL_FOLDER "/user/hive/warehouse"

enum { LEAST_RESERVE_BYTES = 256 << 10 };

static const StatementOptions default_options = {.lock_seconds = 60};

/* Opening and closing. */

static Error *find_root(Warehouse *warehouse, const char *root) {
    Str given = str_from(root ? root : "");
    if (!root) TRY(fs_make_temporary_folder(warehouse->arena, NULL, &given));
    TRY(fs_canonical(warehouse->arena, given, &warehouse->root));
    warehouse->metastore_path = path_join(warehouse->arena, warehouse->root, STR("metastore.db"));
    warehouse->reserve_path = path_join(warehouse->arena, warehouse->root, STR("reserve"));
    return fs_canonical(warehouse->arena, path_join(warehouse->arena, warehouse->root, STR("dfs")), &warehouse->dfs);
}

Error *warehouse_open(const char *root, Warehouse **out) {
    Arena *arena = arena_create();
    Warehouse *warehouse = ARENA_NEW(arena, Warehouse);
    *warehouse = (Warehouse){.arena = arena, .throwaway = !root, .options = default_options};
    warehouse->locks = (Locks){.file.descriptor = -1, .options = &warehouse->options};
    Error *error = find_root(warehouse, root);
    if (error) arena_destroy(arena);
    *out = error ? NULL : warehouse;
    return error;
}

Error *warehouse_prepare(Warehouse *warehouse) {
    if (warehouse->store) return NULL;
    Arena *arena = warehouse->arena;
    FsEntry file;
    TRY(fs_stat(warehouse->metastore_path.ptr, &file));
    if (file.kind == FS_MISSING) TRY(fs_make_folders(warehouse_path(warehouse, arena, STR(USUAL_FOLDER)).ptr));
    lock_file_close(&warehouse->locks.file);
    TRY(lock_file_open(&warehouse->locks.file, path_join(arena, warehouse->root, STR("locks")).ptr));
    return metastore_open(arena, warehouse->throwaway ? NULL : file.path.ptr, warehouse->locks.file.refusal,
                          &warehouse->store);
}

void warehouse_close(Warehouse *warehouse) {
    if (!warehouse) return;
    if (warehouse->session_staging) staging_discard(warehouse->session_staging);
    lock_file_close(&warehouse->locks.file);
    arena_destroy(warehouse->arena);
}

Str warehouse_root(const Warehouse *warehouse) {
    return warehouse->root;
}

Error *warehouse_restrict(Warehouse *warehouse, uint64_t disk_limit) {
    TRY(warehouse_prepare(warehouse));
    sandbox_enter(warehouse->root, disk_limit);
    return NULL;
}

/* Statements. */

void warehouse_begin_statement(Warehouse *warehouse, const StatementOptions *options) {
    warehouse->options = *options;
    warehouse->should_retry = false;
}

void warehouse_stop_reading(Warehouse *warehouse) {
    if (warehouse->reading) locks_release_all(&warehouse->locks, LOCK_FILES);
    warehouse->reading = false;
}

void warehouse_end_statement(Warehouse *warehouse) {
    metastore_rollback(warehouse->store); /* in case a read was cut short */
    warehouse_stop_reading(warehouse);
    warehouse->options = default_options;
}

bool warehouse_should_retry(const Warehouse *warehouse) {
    return warehouse->should_retry;
}

void warehouse_ask_retry(Warehouse *warehouse) {
    warehouse->should_retry = true;
}

Str warehouse_null_partition(const Warehouse *warehouse) {
    Str name = warehouse->options.null_partition;
    return name.len == 0 || str_is(name, DEFAULT_PARTITION_NAME) ? (Str){0} : name;
}

Error *warehouse_check_version(Warehouse *warehouse, Arena *arena, const Table *table) {
    Rows rows;
    TRY(metastore_select(warehouse_store_of(warehouse, table), arena, &rows, "SELECT version FROM tables WHERE id = ?",
                         metastore_number(arena, table->id)));
    if (rows.count && metastore_integer(rows.at[0][0]) == table->version) return NULL;
    warehouse_ask_retry(warehouse);
    return error_new(ERROR_SEMANTIC, "another session altered or dropped %s", table_full_name(arena, table).ptr);
}

void warehouse_notice(const Warehouse *warehouse, bool warning, Str text) {
    if (warehouse->options.notice) warehouse->options.notice(warehouse->options.context, warning, text);
}

Error *warehouse_unlike_hive(const Warehouse *warehouse, Str text) {
    return warehouse->options.unlike_hive ? warehouse->options.unlike_hive(warehouse->options.context, text) : NULL;
}

/* Files of the root's own. */

void warehouse_free_reserve(Warehouse *warehouse) {
    if (!warehouse->reserve_freed && !warehouse->throwaway) fs_reserve(warehouse->reserve_path.ptr, 0);
    warehouse->reserve_freed = true;
}

/* Neither journal is much larger than the rows that it deletes from the metastore. */
void warehouse_fill_reserve(Warehouse *warehouse) {
    FsEntry metastore, reserve;
    error_free(fs_stat(warehouse->metastore_path.ptr, &metastore));
    error_free(fs_stat(warehouse->reserve_path.ptr, &reserve));
    uint64_t wanted = MAX_OF(2 * metastore.size, LEAST_RESERVE_BYTES);
    if (reserve.size < wanted && !warehouse->throwaway) fs_reserve(warehouse->reserve_path.ptr, wanted);
    warehouse->reserve_freed = false;
}

Error *warehouse_sync(const Warehouse *warehouse, StrList paths) {
    return warehouse->throwaway ? NULL : fs_sync(paths);
}

Error *warehouse_default_folder(Warehouse *warehouse, Arena *arena, Str *location) {
    Str typed = warehouse->options.default_folder;
    return warehouse_locate(warehouse, arena, typed.len ? typed : STR(USUAL_FOLDER), false, location);
}

Error *warehouse_temporary_folder(Warehouse *warehouse, Arena *arena, Str *location) {
    TRY(warehouse_prepare(warehouse));
    if (!warehouse->session_staging) TRY(staging_create(warehouse, warehouse->arena, &warehouse->session_staging));
    Str path;
    TRY(staging_remote_folder(warehouse->session_staging, warehouse_path(warehouse, arena, STR("/tmp/hive")), &path));
    *location = warehouse_location(warehouse, arena, path);
    return NULL;
}

Error *warehouse_open_spill(const Warehouse *warehouse, Arena *arena, File **out) {
    Error *error = fs_make_folders(warehouse->root.ptr);
    if (!error) error = fs_open_unnamed(arena, warehouse->root.ptr, out);
    error_free(error);
    return error ? fs_open_unnamed(arena, NULL, out) : NULL;
}
