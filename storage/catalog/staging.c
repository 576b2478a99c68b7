#include "storage/catalog/staging.h"

#include "base/os/sandbox.h"
#include "base/os/system.h"
#include "base/parallel.h"
#include "storage/catalog/netstring.h"

#include <inttypes.h>

enum { NAME_DIGITS = 16, REMOVALS_PER_THREAD = 16, MOST_REMOVING_THREADS = 4 };

struct Staging {
    Warehouse *warehouse;
    Arena *arena;
    Str name, folder;
    bool made;       /* the folder exists: a statement that only makes folders never needs it */
    uint64_t device; /* the folder's */
    StrList remotes; /* the folders that hold a remote staging folder */
    size_t path_count;
    MoveList moves;
    size_t rename_count;
    StrList removed; /* where the moves put what they take away */
    bool in_doubt;   /* moves may have been made, and it is not known that they stay */
};

static Str file_in(const Staging *staging, const char *name) {
    return path_join(staging->arena, staging->folder, str_from(name));
}

static Str remote_in(const Staging *staging, Str folder) {
    return str_format(staging->arena, "%.*s/" HIDDEN_FOLDER_PREFIX "%.*s", STR_ARG(folder), STR_ARG(staging->name));
}

static Staging staging_named(Warehouse *warehouse, Arena *arena, Str name) {
    Str folder = str_format(arena, "%s/staging/%.*s", warehouse->root.ptr, STR_ARG(name));
    return (Staging){.warehouse = warehouse, .arena = arena, .name = name, .folder = folder};
}

/* Paths inside the root are stored relative to it, so that it can be moved even after a crash. */
static void add_path(const Staging *staging, Buffer *list, Str path) {
    Str root = staging->warehouse->root;
    bool inside = path.len > root.len && path_within(path, root);
    netstring_add(list, inside ? str_slice(path, root.len + 1, path.len) : path);
}

static bool take_path(const Staging *staging, Str *list, Str *path) {
    if (!netstring_take(list, path)) return false;
    if (str_starts_with(*path, STR("/")))
        *path = str_copy(staging->arena, *path);
    else if (path->ptr)
        *path = path_join(staging->arena, staging->warehouse->root, *path);
    return true;
}

/* Folders. */

Error *staging_create(Warehouse *warehouse, Arena *arena, Staging **out) {
    Str name = str_format(arena, "%0*" PRIx64, NAME_DIGITS, system_random());
    TRY(locks_take_one(&warehouse->locks, LOCK_STAGING, name, true));
    *out = ARENA_NEW(arena, Staging);
    **out = staging_named(warehouse, arena, name);
    return NULL;
}

static Error *make_own_folder(Staging *staging) {
    if (staging->made) return NULL;
    FsEntry entry;
    TRY(fs_make_folders(staging->folder.ptr));
    staging->made = true;
    TRY(fs_stat(staging->folder.ptr, &entry));
    staging->device = entry.device;
    return NULL;
}

Error *staging_remote_folder(Staging *staging, Str folder, Str *out) {
    *out = remote_in(staging, folder);
    for (size_t i = 0; i < staging->remotes.count; i++)
        if (str_equal(staging->remotes.at[i], folder)) return NULL;
    TRY(sandbox_check_path(folder.ptr));
    Buffer list = {.arena = staging->arena};
    add_path(staging, &list, folder);
    TRY(make_own_folder(staging));
    TRY(fs_append_file(file_in(staging, "remotes").ptr, buffer_str(&list)));
    LIST_PUSH(staging->arena, &staging->remotes, str_copy(staging->arena, folder));
    return fs_make_folders(out->ptr);
}

Error *staging_folder_for(Staging *staging, Str target, Str *out) {
    TRY(make_own_folder(staging));
    FsEntry nearest;
    TRY(fs_stat(target.ptr, &nearest));
    while (nearest.kind != FS_FOLDER && nearest.path.len > 1)
        TRY(fs_stat(path_parent(staging->arena, nearest.path).ptr, &nearest));
    /* Outside the root an equal device is not enough: a rename cannot cross a bind mount either. */
    *out = staging->folder;
    if (path_within(nearest.path, staging->warehouse->root) && nearest.device == staging->device) return NULL;
    for (size_t i = 0; i < staging->remotes.count; i++) {
        FsEntry above;
        if (!path_within(nearest.path, staging->remotes.at[i])) continue;
        TRY(fs_stat(staging->remotes.at[i].ptr, &above));
        if (above.device == nearest.device) return staging_remote_folder(staging, above.path, out);
    }
    return staging_remote_folder(staging, nearest.path, out);
}

Str staging_new_path(Staging *staging, Str folder) {
    return str_format(staging->arena, "%s/%zu", folder.ptr, staging->path_count++);
}

/* Planning. */

Error *staging_plan_folder(Staging *staging, Str path) {
    FsEntry entry;
    TRY(fs_stat(path.ptr, &entry));
    if (entry.kind == FS_FOLDER) return NULL;
    if (entry.kind != FS_MISSING) return error_new(ERROR_SEMANTIC, "%s is a file, where a folder is needed", path.ptr);
    TRY(staging_plan_folder(staging, path_parent(staging->arena, path)));
    LIST_PUSH(staging->arena, &staging->moves, (Move){.to = path});
    return NULL;
}

void staging_plan_move(Staging *staging, Str from, Str to) {
    LIST_PUSH(staging->arena, &staging->moves, (Move){from, to});
    staging->rename_count++;
}

Error *staging_plan_removal(Staging *staging, Str path) {
    Str folder;
    TRY(staging_folder_for(staging, path_parent(staging->arena, path), &folder));
    Str staged = staging_new_path(staging, folder);
    LIST_PUSH(staging->arena, &staging->removed, staged);
    staging_plan_move(staging, path, staged);
    return NULL;
}

/* Applying. */

static bool is_staged(const Staging *staging, Str path) {
    return str_ends_with(path_parent(staging->arena, path), staging->name);
}

/* The journal is on disk before the first move. */
static Error *write_journal(Staging *staging) {
    Arena *arena = staging->arena;
    Buffer list = {.arena = arena};
    StrList written = {0};
    for (size_t i = 0; i < staging->moves.count; i++) {
        Move move = staging->moves.at[i];
        add_path(staging, &list, move.from);
        add_path(staging, &list, move.to);
    }
    TRY(make_own_folder(staging));
    TRY(fs_append_file(file_in(staging, "journal").ptr, buffer_str(&list)));
    LIST_PUSH(arena, &written, file_in(staging, "journal"));
    LIST_PUSH(arena, &written, file_in(staging, "remotes"));
    LIST_PUSH(arena, &written, staging->folder);
    LIST_PUSH(arena, &written, path_parent(arena, staging->folder));
    for (size_t i = 0; i < staging->remotes.count; i++)
        LIST_PUSH(arena, &written, remote_in(staging, staging->remotes.at[i]));
    return warehouse_sync(staging->warehouse, written);
}

/* Staging folders need no sync: whichever way the commit goes, all that stays in them is removed. */
static Error *sync_moved(const Staging *staging) {
    if (staging->warehouse->throwaway) return NULL;
    StrList folders = {0};
    for (size_t i = 0; i < 2 * staging->moves.count; i++) {
        Move move = staging->moves.at[i % staging->moves.count];
        Str path = i < staging->moves.count ? move.from : move.to, folder = path_parent(staging->arena, path);
        if (!path.ptr || is_staged(staging, path)) continue;
        if (folders.count == 0 || !str_equal(folders.at[folders.count - 1], folder))
            LIST_PUSH(staging->arena, &folders, folder);
    }
    return fs_sync(folders);
}

/* A folder that cannot be renamed is moved piece by piece to this path beside its target, which can be. So the path
 * exists exactly while such a move is half made. */
static Str halfway_path(const Staging *staging, size_t move) {
    Str parent = path_parent(staging->arena, staging->moves.at[move].to);
    return str_format(staging->arena, "%s-%zu", remote_in(staging, parent).ptr, move);
}

static Error *make_move(const Staging *staging, size_t index) {
    Move move = staging->moves.at[index];
    if (!move.from.ptr) return fs_make_folders(move.to.ptr);
    FsEntry entry;
    bool removal = is_staged(staging, move.to);
    TRY(fs_stat(removal ? move.from.ptr : move.to.ptr, &entry));
    if (removal && entry.kind == FS_MISSING) return NULL;
    if (!removal && entry.kind != FS_MISSING) return error_new(ERROR_SEMANTIC, "%s already exists", move.to.ptr);

    bool renamed;
    TRY(fs_try_rename(move.from.ptr, move.to.ptr, &renamed));
    if (renamed) return NULL;
    Str halfway = halfway_path(staging, index);
    TRY(fs_merge_folder(staging->arena, move.from.ptr, halfway.ptr));
    return fs_rename(halfway.ptr, move.to.ptr);
}

/* A record is needed for as long as its staging folder is there. */
static Error *record_commit(const Staging *staging) {
    Metastore *store = staging->warehouse->store;
    Rows rows;
    TRY(metastore_select(store, staging->arena, &rows, "SELECT staging FROM commits"));
    for (size_t i = 0; i < rows.count; i++) {
        FsEntry entry;
        TRY(fs_stat(staging_named(staging->warehouse, staging->arena, rows.at[i][0]).folder.ptr, &entry));
        if (entry.kind == FS_MISSING) TRY(metastore_run(store, "DELETE FROM commits WHERE staging = ?", rows.at[i][0]));
    }
    return metastore_run(store, "INSERT INTO commits VALUES(?)", staging->name);
}

Error *staging_apply(Staging *staging) {
    if (staging->moves.count == 0) return NULL;
    TRY(record_commit(staging));
    if (staging->rename_count > 0) TRY(write_journal(staging)); /* else a crash leaves only empty folders */
    staging->in_doubt = true;
    for (size_t i = 0; i < staging->moves.count; i++) TRY(make_move(staging, i));
    return sync_moved(staging);
}

/* Undoing. */

/* Whether a move was made shows in the files, since its target was free and nothing reuses its source until later
 * moves, which have been undone by now. */
static Error *undo_move(const Staging *staging, size_t index) {
    Arena *arena = staging->arena;
    Move move = staging->moves.at[index];
    if (!move.from.ptr) {
        fs_prune(move.to.ptr);
        return NULL;
    }
    FsEntry halfway, from, to;
    TRY(fs_stat(halfway_path(staging, index).ptr, &halfway));
    if (halfway.kind == FS_FOLDER) return fs_merge_folder(arena, halfway.path.ptr, move.from.ptr);

    TRY(fs_stat(move.from.ptr, &from));
    TRY(fs_stat(move.to.ptr, &to));
    if (from.kind != FS_MISSING || to.kind == FS_MISSING) return NULL;
    TRY(fs_make_folders(path_parent(arena, move.from).ptr)); /* it may have been removed since a crash */
    return fs_rename(move.to.ptr, move.from.ptr);
}

Error *staging_undo_unless_committed(Staging *staging) {
    if (!staging->in_doubt) return NULL;
    Warehouse *warehouse = staging->warehouse;
    Rows record;
    TRY(metastore_select(warehouse->store, staging->arena, &record, "SELECT 1 FROM commits WHERE staging = ?",
                         staging->name));
    if (record.count == 0) {
        for (size_t i = staging->moves.count; i-- > 0;) TRY(undo_move(staging, i));
        TRY(sync_moved(staging));
        /* The journal goes first: without the staged files beside it, it would read as if they had been moved in. */
        TRY(fs_remove(file_in(staging, "journal").ptr));
        TRY(warehouse_sync(warehouse, (StrList){&staging->folder, 1, 1}));
    }
    staging->in_doubt = false;
    return NULL;
}

static Error *remove_one(void *paths, const Task *task) {
    return fs_remove(((const Str *)paths)[task->index].ptr);
}

static Error *remove_folders(const Staging *staging) {
    TRY(fs_remove(file_in(staging, "journal").ptr));

    /* Removing a large file is mostly a wait for the kernel and the disk, so several at once take less time. */
    size_t threads = MIN_OF(staging->removed.count / REMOVALS_PER_THREAD, (size_t)MOST_REMOVING_THREADS);
    if (threads > 1) error_free(parallel_for(threads, staging->removed.count, remove_one, staging->removed.at));

    for (size_t i = 0; i < staging->remotes.count; i++) TRY(fs_remove(remote_in(staging, staging->remotes.at[i]).ptr));
    return fs_remove(staging->folder.ptr);
}

void staging_discard(Staging *staging) {
    /* What cannot be removed now is left for staging_recover. */
    if (staging->made && !staging->in_doubt) error_free(remove_folders(staging));
    locks_release(&staging->warehouse->locks, LOCK_STAGING, staging->name);
}

/* Recovering. */

static Error *read_if_present(const Staging *staging, const char *name, Str *out) {
    FsEntry entry;
    *out = (Str){0};
    TRY(fs_stat(file_in(staging, name).ptr, &entry));
    return entry.kind == FS_FILE ? fs_read_file(staging->arena, entry.path.ptr, SIZE_MAX, out) : NULL;
}

static Error *recover_one(Staging *staging) {
    Str remotes, journal;
    TRY(read_if_present(staging, "remotes", &remotes));
    TRY(read_if_present(staging, "journal", &journal));
    for (Str folder; take_path(staging, &remotes, &folder);) LIST_PUSH(staging->arena, &staging->remotes, folder);
    for (Move move; take_path(staging, &journal, &move.from) && take_path(staging, &journal, &move.to) && move.to.ptr;)
        LIST_PUSH(staging->arena, &staging->moves, move);
    staging->in_doubt = staging->moves.count > 0;
    TRY(error_prefix(staging_undo_unless_committed(staging), "cannot undo a statement that was cut short"));
    error_free(remove_folders(staging));
    return NULL;
}

/* A root may be a folder that already had a staging/ of the user's own. */
static bool is_staging_folder(const FsEntry *entry) {
    return entry->kind == FS_FOLDER && entry->name.len == NAME_DIGITS &&
           strspn(entry->name.ptr, "0123456789abcdef") == NAME_DIGITS;
}

static Error *find_abandoned(Warehouse *warehouse, Arena *arena, StrList *names) {
    FsEntryList entries;
    TRY(fs_list(arena, path_join(arena, warehouse->root, STR("staging")).ptr, &entries));
    for (size_t i = 0; i < entries.count; i++) {
        if (!is_staging_folder(&entries.at[i])) continue;
        Str name = entries.at[i].name;
        bool live = (warehouse->staging && str_equal(name, warehouse->staging->name)) ||
                    (warehouse->session_staging && str_equal(name, warehouse->session_staging->name));
        if (!live) TRY(locks_test(&warehouse->locks, LOCK_STAGING, name, &live));
        if (!live) LIST_PUSH(arena, names, name);
    }
    return NULL;
}

Error *staging_recover(Warehouse *warehouse, Arena *arena) {
    StrList names = {0};
    TRY(find_abandoned(warehouse, arena, &names));
    if (names.count == 0) return NULL;
    /* In a read-only root, this goes as far as the first move that needs undoing. */
    bool lock = !warehouse->committing && !warehouse->locks.file.refusal;
    if (lock) TRY(locks_take_one(&warehouse->locks, LOCK_COMMIT, COMMIT_LOCK_NAME, true));
    Error *error = NULL;
    for (size_t i = 0; !error && i < names.count; i++) {
        Staging staging = staging_named(warehouse, arena, names.at[i]);
        error = recover_one(&staging);
    }
    if (lock) locks_release_all(&warehouse->locks, LOCK_COMMIT);
    return error;
}
