#include "storage/transaction/transaction_internal.h"

#include "base/interrupt.h"
#include "base/out_of_memory.h"

/* The steps after a commit or a rollback run inside out_of_memory_catch. The outcome is decided by then, so running out
 * of memory must neither report a failure nor keep the locks. Recovery removes a staging folder that is left. */

/* Dropping the last partition of day=1/hour=2 leaves no day=1 behind. */
static Error *prune_emptied(void *committed) {
    const Transaction *transaction = committed;
    Arena *arena = transaction->arena;
    for (size_t i = 0; i < transaction->emptied.count; i++) {
        EmptiedFolder emptied = transaction->emptied.at[i];
        Str above = emptied.location;
        while (above.len > emptied.limit.len && path_within(above, emptied.limit) &&
               fs_prune(warehouse_path(transaction->warehouse, arena, above).ptr))
            above = path_parent(arena, above);
    }
    return NULL;
}

static Error *undo_moves(void *staging) {
    return staging_undo_unless_committed(staging);
}

static Error *discard(void *staging) {
    staging_discard(staging);
    return NULL;
}

static Error *fill_reserve(void *warehouse) {
    warehouse_fill_reserve(warehouse);
    return NULL;
}

/* Rolls back whatever is not committed, and releases the locks. */
static void roll_back_and_unlock(void *resource) {
    Transaction *transaction = resource;
    Warehouse *warehouse = transaction->warehouse;
    if (transaction->state == TRANSACTION_ENDED) return;
    bool wrote = transaction->state == TRANSACTION_PREPARED || warehouse->reserve_freed;
    transaction->state = TRANSACTION_ENDED;

    metastore_rollback(warehouse->store);
    metastore_rollback(warehouse->temporary_store);
    Staging *staging = transaction->staging;
    Error *undo_error = staging ? out_of_memory_catch(undo_moves, staging) : NULL;
    /* Moves that could not be undone must look abandoned by the time that anyone can read their tables. */
    if (undo_error) error_free(out_of_memory_catch(discard, staging));

    warehouse->committing = false;
    for (LockKind kind = LOCK_WRITER; kind <= LOCK_COMMIT; kind++) locks_release_all(&warehouse->locks, kind);
    warehouse->reading = false;
    /* This is slow if much was removed, so nobody waits for it. */
    if (staging && !undo_error) error_free(out_of_memory_catch(discard, staging));
    warehouse->staging = NULL;
    error_free(undo_error);
    if (wrote) error_free(out_of_memory_catch(fill_reserve, warehouse));
}

static Error *check_targets(const Transaction *transaction) {
    for (size_t i = 0; i < transaction->targets.count; i++)
        if (transaction->targets.at[i]->id != 0)
            TRY(warehouse_check_version(transaction->warehouse, transaction->arena, transaction->targets.at[i]));
    return NULL;
}

Error *transaction_begin(Warehouse *warehouse, Arena *arena, TableList targets, Transaction **out) {
    TRY(warehouse_prepare(warehouse));
    arena = arena_create_child(arena);
    Transaction *transaction = *out = ARENA_NEW(arena, Transaction);
    *transaction = (Transaction){.warehouse = warehouse, .arena = arena};
    arena_defer(arena, roll_back_and_unlock, transaction);
    for (size_t i = 0; i < targets.count; i++) {
        const Table *table = targets.at[i];
        Str name = table_full_name(arena, table);
        if (table->kind != TABLE_VIEW) TRY(warehouse_canonical(warehouse, arena, table->location, &name));
        LIST_PUSH(arena, &transaction->target_folders, name);
        LIST_PUSH(arena, &transaction->targets, table);
        if (table->temporary && !warehouse->temporary_store)
            TRY(metastore_open(warehouse->arena, NULL, false, &warehouse->temporary_store));
    }

    warehouse_stop_reading(warehouse); /* the writer that we may wait for will in turn wait for readers */
    TRY(locks_take(&warehouse->locks, LOCK_WRITER, transaction->target_folders, true));
    TRY(staging_create(warehouse, arena, &transaction->staging));
    warehouse->staging = transaction->staging;
    TRY(staging_recover(warehouse, arena));
    return check_targets(transaction);
}

static Error *wait_for_readers(const Transaction *transaction) {
    Arena *arena = transaction->arena;
    StrList targets = transaction->target_folders, others = transaction->other_folders, folders = {0}, names = {0};
    for (size_t i = 0; i < targets.count; i++) LIST_PUSH(arena, &folders, targets.at[i]);
    for (size_t i = 0; i < others.count; i++) {
        Str folder;
        TRY(warehouse_canonical(transaction->warehouse, arena, others.at[i], &folder));
        LIST_PUSH(arena, &folders, folder);
    }
    for (size_t i = 0; i < folders.count; i++) locks_add_folder(arena, &names, folders.at[i], true);
    TRY(locks_take(&transaction->warehouse->locks, LOCK_PENDING, folders, true));
    return locks_take(&transaction->warehouse->locks, LOCK_FILES, names, true);
}

Error *transaction_prepare(Transaction *transaction) {
    if (transaction->state == TRANSACTION_PREPARED) return NULL;
    Warehouse *warehouse = transaction->warehouse;
    warehouse_stop_reading(warehouse);
    TRY(wait_for_readers(transaction));
    TRY(locks_take_one(&warehouse->locks, LOCK_COMMIT, COMMIT_LOCK_NAME, true));
    warehouse->committing = true;
    TRY(staging_recover(warehouse, transaction->arena));
    TRY(metastore_run(warehouse->store, "BEGIN IMMEDIATE"));
    if (warehouse->temporary_store) TRY(metastore_run(warehouse->temporary_store, "BEGIN"));
    transaction->state = TRANSACTION_PREPARED;
    return NULL;
}

static bool has_work(const Transaction *transaction) {
    for (size_t i = 0; i < transaction->targets.count; i++)
        if (transaction->targets.at[i]->id == 0) return true;
    return transaction->state == TRANSACTION_PREPARED || transaction->writes.count > 0 ||
           transaction->other_folders.count > 0;
}

Str transaction_require_unchanged(Transaction *transaction, const DataFile *file) {
    DataFile copy = *file;
    copy.path = str_copy(transaction->arena, file->path);
    LIST_PUSH(transaction->arena, &transaction->consumed, copy);
    return copy.path;
}

static Error *check_consumed(const Transaction *transaction) {
    for (size_t i = 0; i < transaction->consumed.count; i++) {
        const DataFile *file = &transaction->consumed.at[i];
        FsEntry now;
        TRY(fs_stat(file->path.ptr, &now));
        if (now.kind == FS_FILE && now.size == file->size && now.modified == file->modified) continue;
        warehouse_ask_retry(transaction->warehouse);
        return error_new(ERROR_SEMANTIC, "%s was changed or removed while the statement read it", file->path.ptr);
    }
    return NULL;
}

static Error *plan_files_by_path(Transaction *transaction) {
    for (size_t i = 0; i < transaction->removed.count; i++)
        TRY(staging_plan_removal(transaction->staging, transaction->removed.at[i]));
    for (size_t i = 0; i < transaction->moved.count; i++) {
        Move move = transaction->moved.at[i];
        TRY(staging_plan_folder(transaction->staging, path_parent(transaction->arena, move.to)));
        staging_plan_move(transaction->staging, move.from, move.to);
    }
    return NULL;
}

static Error *commit(Transaction *transaction) {
    Warehouse *warehouse = transaction->warehouse;
    if (!has_work(transaction)) return NULL;
    partition_writes_stamp(transaction);
    TRY(warehouse_sync(warehouse, transaction->staged)); /* the slow part, before anyone waits */

    TRY(transaction_prepare(transaction));
    TRY(check_consumed(transaction));
    for (size_t i = 0; i < transaction->targets.count; i++)
        if (transaction->targets.at[i]->id == 0)
            TRY(catalog_put_table(transaction, (Table *)transaction->targets.at[i]));
    TRY(plan_files_by_path(transaction));
    TRY(partition_writes_plan(transaction));
    for (size_t i = 0; i < transaction->altered.count; i++) {
        const Table *table = transaction->altered.at[i];
        TRY(metastore_delete_unused_storages(warehouse_store_of(warehouse, table), transaction->arena, table->id));
    }

    TRY(interrupt_check());
    TRY(staging_apply(transaction->staging));
    TRY(metastore_run(warehouse->store, "COMMIT"));
    if (warehouse->temporary_store) TRY(metastore_run(warehouse->temporary_store, "COMMIT"));
    error_free(out_of_memory_catch(prune_emptied, transaction));
    return NULL;
}

Error *transaction_commit(Transaction *transaction) {
    Error *error = commit(transaction);
    roll_back_and_unlock(transaction);
    return error;
}

/* Files by their paths. */

/* The path may lie in a table, whose readers the commit must then wait for. */
static Str lock_path(Transaction *transaction, Str path) {
    Arena *arena = transaction->arena;
    locks_cover(arena, &transaction->other_folders, warehouse_location(transaction->warehouse, arena, path));
    return str_copy(arena, path);
}

Error *transaction_remove_file(Transaction *transaction, Str path, const DataFile *as_read) {
    bool inside;
    warehouse_free_reserve(transaction->warehouse);
    TRY(warehouse_holds(transaction->warehouse, transaction->arena, path, &inside));
    if (!inside) return NULL;
    if (as_read) transaction_require_unchanged(transaction, as_read);
    LIST_PUSH(transaction->arena, &transaction->removed, lock_path(transaction, path));
    return NULL;
}

void transaction_move_file(Transaction *transaction, Str from, Str to) {
    LIST_PUSH(transaction->arena, &transaction->moved,
              (Move){lock_path(transaction, from), lock_path(transaction, to)});
}

static Error *copy_tree(Transaction *transaction, const FsEntry *source, Str to) {
    Arena *arena = transaction->arena;
    LIST_PUSH(arena, &transaction->staged, to);
    if (source->kind == FS_FILE) return fs_copy_file(source->path.ptr, to.ptr);
    if (source->kind != FS_FOLDER) return error_new(ERROR_DATA, "%s is neither a file nor a folder", source->path.ptr);
    FsEntryList entries;
    TRY(fs_list(arena, source->path.ptr, &entries));
    TRY(fs_make_folders(to.ptr));
    for (size_t i = 0; i < entries.count; i++) {
        const FsEntry *entry = &entries.at[i];
        /* The copy itself is being made in a staging folder, which may lie inside the source. */
        if (!str_starts_with(entry->name, STR(HIDDEN_FOLDER_PREFIX)) && !path_within(to, entry->path))
            TRY(copy_tree(transaction, entry, path_join(arena, to, entry->name)));
    }
    return NULL;
}

Error *transaction_copy_file(Transaction *transaction, const FsEntry *source, Str to) {
    Str staged;
    TRY(staging_folder_for(transaction->staging, path_parent(transaction->arena, to), &staged));
    staged = staging_new_path(transaction->staging, staged);
    LIST_PUSH(transaction->arena, &transaction->moved, (Move){staged, lock_path(transaction, to)});
    return copy_tree(transaction, source, staged);
}

Error *transaction_scratch_path(Transaction *transaction, Str *out) {
    TRY(staging_folder_for(transaction->staging, transaction->warehouse->root, out));
    *out = staging_new_path(transaction->staging, *out);
    return NULL;
}

/* Verified files. */

Error *transaction_set_verified(Transaction *transaction, const Table *table, const Partition *partition,
                                DataFileList files) {
    Arena *arena = transaction->arena;
    Metastore *store = warehouse_store_of(transaction->warehouse, table);
    Str folder = warehouse_path(transaction->warehouse, arena, partition->location);
    TRY(transaction_prepare(transaction));
    TRY(metastore_delete_files(store, arena, partition, (Str){0}));

    for (size_t i = 0; i < files.count; i++) {
        const DataFile *file = &files.at[i];
        FsEntry now;
        TRY(fs_stat(file->path.ptr, &now));
        ManifestEntry entry = {.name = str_slice(file->path, folder.len + 1, file->path.len),
                               .size = file->size,
                               .modified = file->modified,
                               .bucket = file->bucket,
                               .fingerprint = partition->fingerprint,
                               .ours = file->ours,
                               .facts = file->facts};
        /* Only a file that hivelet wrote into a bucket is known to have a time of its own. */
        const ManifestEntry *old = manifest_find(partition->manifest, entry.name);
        bool own_time = old && file->ours && old->bucket != BUCKET_UNKNOWN && !old->inode;
        if (old && file->ours) entry.checksum = old->checksum;
        if (!own_time && file->bucket != BUCKET_UNKNOWN) entry.inode = now.inode, entry.changed = now.changed;
        TRY(metastore_write_file(store, arena, partition, &entry));
    }
    return NULL;
}
