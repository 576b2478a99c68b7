/* fs_content.c: the calls of fs.h that read and write what files hold. */
#include "base/os/fs.h"

#include "base/buffer.h"
#include "base/interrupt.h"
#include "base/os/sandbox.h"
#include "base/os/system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <unistd.h>

enum { CHUNK_BYTES = 512 << 10 /* small enough for malloc to reuse */, EARLY_WRITE_BYTES = 64 << 10 };

/* Open files. */

static void release_file(void *file) {
    error_free(fs_close(file));
}

static File *adopt(Arena *arena, int descriptor, const char *path) {
    File *file = ARENA_NEW(arena, File);
    *file = (File){descriptor, str_copy(arena, str_from(path)).ptr};
    arena_defer(arena, release_file, file);
    return file;
}

Error *fs_open(Arena *arena, const char *path, FsMode mode, File **out) {
    TRY(mode == FS_READ ? sandbox_check_path(path) : sandbox_check_new_path(path));
    int descriptor = open(path, (mode == FS_READ ? O_RDONLY : O_WRONLY | O_CREAT | O_EXCL) | O_CLOEXEC, 0666);
    Error *error = descriptor < 0 ? error_system("cannot %s %s", mode == FS_READ ? "open" : "create", path) : NULL;
    *out = adopt(arena, descriptor, path);
    return error;
}

Error *fs_open_unnamed(Arena *arena, const char *folder, File **out) {
    if (!folder) folder = system_temporary_folder();
    char *path = (char *)str_format(arena, "%s/.spill-XXXXXX", folder).ptr;
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0) return error_system("cannot create a temporary file in %s", folder);
    *out = adopt(arena, descriptor, path);
    return unlink(path) ? error_system("cannot remove %s", path) : NULL;
}

Str fs_reopening_path(Arena *arena, const File *file) {
    return str_format(arena, "/proc/self/fd/%d", file->descriptor);
}

Error *fs_close(File *file) {
    int descriptor = file->descriptor;
    file->descriptor = -1;
    return descriptor >= 0 && close(descriptor) ? error_system("cannot write %s", file->path) : NULL;
}

/* Reads `size` bytes, or fewer only where the file ends. */
static Error *read_at(const File *file, uint64_t offset, void *bytes, size_t size, size_t *got) {
    for (*got = 0; *got < size;) {
        ssize_t count = pread(file->descriptor, (char *)bytes + *got, size - *got, (off_t)(offset + *got));
        if (count == 0) break;
        if (count < 0 && errno != EINTR) return error_system("cannot read %s", file->path);
        if (count > 0) *got += (size_t)count;
    }
    return NULL;
}

Error *fs_read_exactly(const File *file, uint64_t offset, void *bytes, size_t size) {
    size_t got;
    TRY(read_at(file, offset, bytes, size, &got));
    return got == size ? NULL : error_new(ERROR_DATA, "%s ends too soon", file->path);
}

/* A negative offset is the file's own position. */
static Error *write_all(const File *file, int64_t offset, Str bytes) {
    for (size_t done = 0; done < bytes.len;) {
        ssize_t count = offset < 0 ? write(file->descriptor, bytes.ptr + done, bytes.len - done)
                                   : pwrite(file->descriptor, bytes.ptr + done, bytes.len - done, offset + (off_t)done);
        if (count < 0 && errno != EINTR) return error_system("cannot write %s", file->path);
        if (count > 0) done += (size_t)count;
    }
    return NULL;
}

Error *fs_write(const File *file, Str bytes) {
    TRY(sandbox_charge(bytes.len));
    return write_all(file, -1, bytes);
}

Error *fs_write_at(const File *file, uint64_t offset, Str bytes) {
    TRY(sandbox_charge(bytes.len));
    return write_all(file, (int64_t)offset, bytes);
}

/* Whole files. */

static Error *check_size(const File *file, uint64_t size, size_t limit) {
    return size > limit ? error_new(ERROR_LIMIT, "%s is larger than %zu bytes", file->path, limit) : NULL;
}

static Error *read_all(const File *file, size_t limit, Buffer *out) {
    FsEntry entry;
    TRY(fs_stat(file->path, &entry));
    TRY(check_size(file, entry.size, limit));
    for (ssize_t count = 1; count != 0;) {
        TRY(interrupt_check());
        char *room = buffer_reserve(out, BUFSIZ);
        count = read(file->descriptor, room, out->capacity - out->len - 1);
        if (count < 0 && errno != EINTR) return error_system("cannot read %s", file->path);
        if (count > 0) out->len += (size_t)count;
        TRY(check_size(file, out->len, limit)); /* a pipe has no size beforehand */
    }
    out->ptr[out->len] = '\0';
    return NULL;
}

Error *fs_read_file(Arena *arena, const char *path, size_t limit, Str *out) {
    File *file;
    Buffer bytes = {.arena = arena};
    TRY(fs_open(arena, path, FS_READ, &file));
    Error *error = read_all(file, limit, &bytes);
    release_file(file);
    *out = buffer_str(&bytes);
    return error;
}

static Error *write_pieces(const File *file, StrList pieces) {
    size_t total = 0;
    for (size_t i = 0; i < pieces.count; i++) total += pieces.at[i].len;
    TRY(sandbox_charge(total));

    for (size_t next = 0; next < pieces.count;) {
        struct iovec vectors[IOV_MAX];
        size_t count = MIN_OF(pieces.count - next, (size_t)IOV_MAX);
        for (size_t i = 0; i < count; i++)
            vectors[i] = (struct iovec){(void *)pieces.at[next + i].ptr, pieces.at[next + i].len};
        ssize_t written = writev(file->descriptor, vectors, (int)count);
        if (written < 0 && errno != EINTR) return error_system("cannot write %s", file->path);
        for (size_t done = (size_t)MAX_OF(written, 0); count > 0; count--) { /* finishes a short write */
            Str piece = pieces.at[next++];
            size_t skipped = MIN_OF(done, piece.len);
            TRY(write_all(file, -1, str_slice(piece, skipped, piece.len)));
            done -= skipped;
        }
    }
    if (total >= EARLY_WRITE_BYTES) sync_file_range(file->descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
    return NULL;
}

Error *fs_append_pieces(const char *path, StrList pieces) {
    TRY(sandbox_check_new_path(path));
    File file = {open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666), path};
    if (file.descriptor < 0) return error_system("cannot create %s", path);
    Error *error = write_pieces(&file, pieces);
    if (error) release_file(&file);
    return error ? error : fs_close(&file);
}

Error *fs_append_file(const char *path, Str bytes) {
    return fs_append_pieces(path, (StrList){&bytes, 1, 1});
}

static Error *copy_bytes(Arena *arena, const char *from, const char *to) {
    File *source, *target;
    TRY(fs_open(arena, from, FS_READ, &source));
    TRY(fs_open(arena, to, FS_CREATE, &target));
    char *chunk = arena_alloc(arena, CHUNK_BYTES);
    for (size_t offset = 0, got = CHUNK_BYTES; got == CHUNK_BYTES; offset += got) {
        TRY(interrupt_check());
        TRY(read_at(source, offset, chunk, CHUNK_BYTES, &got));
        TRY(fs_write(target, (Str){chunk, got}));
        if (got >= EARLY_WRITE_BYTES)
            sync_file_range(target->descriptor, (off_t)offset, (off_t)got, SYNC_FILE_RANGE_WRITE);
    }
    return fs_close(target);
}

Error *fs_copy_file(const char *from, const char *to) {
    Arena *arena = arena_create();
    Error *error = copy_bytes(arena, from, to);
    arena_destroy(arena);
    return error;
}
