/* capture.h: the output of another process, caught in a file of fs_open_unnamed. */
#pragma once

#include "base/os/fs.h"

#include <unistd.h>

/* All that has been written to the file, in the arena. */
MUST_USE static inline Error *capture_read(Arena *arena, const File *file, Str *out) {
    off_t size = lseek(file->descriptor, 0, SEEK_END);
    if (size < 0) return error_system("cannot read %s", file->path);
    char *bytes = arena_alloc(arena, (size_t)size);
    *out = (Str){bytes, (size_t)size};
    return fs_read_exactly(file, 0, bytes, out->len);
}
