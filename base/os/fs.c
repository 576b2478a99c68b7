/* fs.c: the calls of fs.h that look at and change names and folders. */
#include "base/os/fs.h"

#include "base/buffer.h"
#include "base/os/sandbox.h"
#include "base/os/system.h"
#include "base/parallel.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    REMOVE_DESCRIPTORS = 16,
    ENTRIES_PER_TASK = 512, /* of a folder, which are looked at on several threads */
    /* Past this many files, one sync of the whole file system is cheaper than one of each. */
    MOST_SYNCED_ALONE = 64,
};

/* Looking. */

static bool is_missing(void) {
    return errno == ENOENT || errno == ENOTDIR;
}

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * CLOCK_SECOND + (uint64_t)time.tv_nsec);
}

/* `name` is the path as seen from the open folder, which spares the kernel a walk from the top. */
static Error *stat_at(int folder, const char *name, Str path, FsEntry *out) {
    struct stat status, target;
    *out = (FsEntry){.name = path_name(path), .path = path};
    if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW))
        return is_missing() ? NULL : error_system("cannot look at %s", path.ptr);
    if (S_ISLNK(status.st_mode) && fstatat(folder, name, &target, 0) == 0) status = target;
    out->kind = S_ISREG(status.st_mode) ? FS_FILE : S_ISDIR(status.st_mode) ? FS_FOLDER : FS_OTHER;
    out->size = out->kind == FS_FILE ? (uint64_t)status.st_size : 0;
    out->device = status.st_dev;
    out->inode = (int64_t)status.st_ino;
    out->modified = nanoseconds(status.st_mtim);
    out->changed = nanoseconds(status.st_ctim);
    out->permissions = status.st_mode & 0777;
    return NULL;
}

Error *fs_stat(const char *path, FsEntry *out) {
    return stat_at(AT_FDCWD, path, str_from(path), out);
}

static int compare_paths(const void *a, const void *b) {
    return str_compare(((const FsEntry *)a)->path, ((const FsEntry *)b)->path);
}

static int compare_names(const void *a, const void *b) {
    return str_compare(((const FsEntry *)a)->name, ((const FsEntry *)b)->name);
}

typedef struct {
    int folder;
    FsEntryList entries;
} Listing;

static Error *stat_entries(void *context, const Task *task) {
    const Listing *listing = context;
    size_t first = task->index * ENTRIES_PER_TASK, end = MIN_OF(first + ENTRIES_PER_TASK, listing->entries.count);
    for (FsEntry *entry = listing->entries.at + first; entry < listing->entries.at + end; entry++)
        TRY(stat_at(listing->folder, entry->name.ptr, entry->path, entry));
    return NULL;
}

static Error *read_folder(Arena *arena, DIR *stream, const char *folder, FsEntryList *out) {
    FsEntryList named = {0};
    errno = 0;
    for (const struct dirent *found; (found = readdir(stream)); errno = 0) {
        Str name = str_from(found->d_name);
        if (str_is(name, ".") || str_is(name, "..")) continue;
        Str path = path_join(arena, str_from(folder), name);
        LIST_PUSH(arena, &named, (FsEntry){.name = path_name(path), .path = path});
    }
    if (errno) return error_system("cannot list %s", folder);
    if (named.count > 1) qsort(named.at, named.count, sizeof *named.at, compare_names);

    Listing listing = {dirfd(stream), named};
    size_t tasks = (named.count + ENTRIES_PER_TASK - 1) / ENTRIES_PER_TASK;
    TRY(parallel_for(tasks > 1 ? system_cores() : 1, tasks, stat_entries, &listing));
    *out = (FsEntryList){named.at, 0, named.capacity};
    for (size_t i = 0; i < named.count; i++)
        if (named.at[i].kind != FS_MISSING) out->at[out->count++] = named.at[i];
    return NULL;
}

Error *fs_list(Arena *arena, const char *folder, FsEntryList *out) {
    *out = (FsEntryList){0};
    TRY(sandbox_check_path(folder));
    DIR *stream = opendir(folder);
    if (!stream) return errno == ENOENT ? NULL : error_system("cannot list %s", folder);
    Error *error = read_folder(arena, stream, folder, out);
    closedir(stream);
    return error;
}

Error *fs_glob(Arena *arena, Str folder, Str pattern, FsEntryList *out) {
    Buffer whole = {.arena = arena};
    for (size_t i = 0; i < folder.len; i++) {
        if (strchr("*?[]{}\\", folder.ptr[i])) buffer_add_char(&whole, '\\');
        buffer_add_char(&whole, folder.ptr[i]);
    }
    buffer_add(&whole, pattern);
    buffer_add_char(&whole, '\0');

    *out = (FsEntryList){0};
    glob_t matches = {0};
    Error *error = NULL;
    int status = glob(whole.ptr, GLOB_BRACE | GLOB_NOSORT, NULL, &matches);
    if (status && status != GLOB_NOMATCH) error = error_system("cannot list %s", whole.ptr);
    for (size_t i = 0; !error && i < matches.gl_pathc; i++) {
        FsEntry entry;
        Str path = str_copy(arena, str_from(matches.gl_pathv[i]));
        if (str_is(path_name(path), ".") || str_is(path_name(path), "..")) continue; /* which .* matches */
        error = fs_stat(path.ptr, &entry);
        if (entry.kind != FS_MISSING) LIST_PUSH(arena, out, entry);
    }
    globfree(&matches);
    if (out->count > 1) qsort(out->at, out->count, sizeof *out->at, compare_paths);
    return error;
}

Error *fs_canonical(Arena *arena, Str path, Str *out) {
    const char *terminated = str_terminated(arena, path);
    char *resolved = realpath(path.len ? terminated : ".", NULL);
    if (resolved) {
        *out = str_copy(arena, str_from(resolved));
        free(resolved);
        return NULL;
    }
    if (!is_missing() || path.len == 0) return error_system("cannot look at %s", terminated);
    Str parent = {0};
    TRY(fs_canonical(arena, path_parent(arena, path), &parent));
    if (!path_normalize(arena, path_join(arena, parent, path_name(path)), out)) *out = STR("/");
    return NULL;
}

/* Changing. */

static bool make_folder(const char *path) {
    struct stat status;
    if (mkdir(path, 0777) == 0) return true;
    if (errno != EEXIST || stat(path, &status)) return false;
    errno = ENOTDIR;
    return S_ISDIR(status.st_mode);
}

Error *fs_make_folders(const char *path) {
    TRY(sandbox_check_new_path(path));
    if (make_folder(path)) return NULL;
    if (errno == ENOENT && strchr(path, '/')) {
        Arena *arena = arena_create();
        Error *error = fs_make_folders(path_parent(arena, str_from(path)).ptr);
        arena_destroy(arena);
        if (error || make_folder(path)) return error;
    }
    return error_system("cannot make the folder %s", path);
}

static void release_folder(void *path) {
    error_free(fs_remove(path));
}

Error *fs_make_temporary_folder(Arena *arena, const char *parent, Str *out) {
    *out = str_format(arena, "%s/hivelet-XXXXXX", parent ? parent : system_temporary_folder());
    TRY(sandbox_check_new_path(out->ptr));
    if (!mkdtemp((char *)out->ptr)) return error_system("cannot make the folder %s", out->ptr);
    arena_defer(arena, release_folder, (char *)out->ptr);
    return NULL;
}

/* With `renamed` NULL, any refusal is an error. */
Error *fs_try_rename(const char *from, const char *to, bool *renamed) {
    TRY(sandbox_check_path(from));
    TRY(sandbox_check_path(to));
    bool done = rename(from, to) == 0;
    if (renamed) *renamed = done;
    struct stat status;
    if (done || (renamed && errno == EXDEV && lstat(from, &status) == 0 && S_ISDIR(status.st_mode))) return NULL;
    return error_system("cannot move %s to %s", from, to);
}

Error *fs_rename(const char *from, const char *to) {
    return fs_try_rename(from, to, NULL);
}

Error *fs_merge_folder(Arena *arena, const char *from, const char *to) {
    FsEntryList entries;
    TRY(fs_make_folders(to));
    TRY(fs_list(arena, from, &entries));
    for (size_t i = 0; i < entries.count; i++) {
        FsEntry target;
        bool renamed = false;
        TRY(fs_stat(path_join(arena, str_from(to), entries.at[i].name).ptr, &target));
        if (target.kind != FS_FOLDER) TRY(fs_try_rename(entries.at[i].path.ptr, target.path.ptr, &renamed));
        if (!renamed) TRY(fs_merge_folder(arena, entries.at[i].path.ptr, target.path.ptr));
    }
    TRY(fs_sync((StrList){(Str[]){str_from(to)}, 1, 1}));
    return rmdir(from) ? error_system("cannot remove %s", from) : NULL;
}

void fs_set_modified(const char *path, int64_t time) {
    struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, {time / CLOCK_SECOND, time % CLOCK_SECOND}};
    utimensat(AT_FDCWD, path, times, 0);
}

void fs_reserve(const char *path, uint64_t size) {
    int descriptor = open(path, O_WRONLY | O_CLOEXEC | (size ? O_CREAT : O_TRUNC), 0666);
    if (descriptor < 0) return;
    if (size) posix_fallocate(descriptor, 0, (off_t)size);
    close(descriptor);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position) {
    (void)status, (void)position;
    return (kind == FTW_DP || kind == FTW_DNR ? rmdir(path) : unlink(path)) && errno != ENOENT;
}

Error *fs_remove(const char *path) {
    TRY(sandbox_check_path(path));
    bool failed = nftw(path, remove_entry, REMOVE_DESCRIPTORS, FTW_DEPTH | FTW_PHYS) && !is_missing();
    return failed ? error_system("cannot remove %s", path) : NULL;
}

bool fs_prune(const char *path) {
    return rmdir(path) == 0;
}

static Error *sync_path(const char *path, int (*sync_call)(int)) {
    File file = {open(path, O_RDONLY | O_CLOEXEC), path};
    /* EINVAL means that the file system has no sync for this kind of file, as shared folders have none for folders. */
    bool failed = file.descriptor < 0 || (sync_call(file.descriptor) && errno != EINVAL);
    Error *error = failed ? error_system("cannot sync %s", path) : NULL;
    error_free(fs_close(&file));
    return error;
}

Error *fs_sync(StrList paths) {
    uint64_t synced_device = 0;
    for (size_t i = 0; i < paths.count; i++) {
        FsEntry entry;
        TRY(fs_stat(paths.at[i].ptr, &entry));
        if (entry.kind == FS_MISSING || (synced_device && entry.device == synced_device)) continue;
        bool whole = paths.count > MOST_SYNCED_ALONE;
        TRY(sync_path(entry.path.ptr, whole ? syncfs : fsync));
        if (whole) synced_device = entry.device;
    }
    return NULL;
}
