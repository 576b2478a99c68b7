/* What the fuzzers of file formats share: a file that holds the input, and a table to read it as. */
#pragma once

#include "storage/formats/format.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool condition) {
    if (!condition) abort();
}

static inline void close_descriptor(void *descriptor) {
    close(*(int *)descriptor);
}

/* A file in memory, which lasts as long as the arena. */
static inline DataFile input_file(Arena *arena, Str bytes) {
    int *descriptor = ARENA_NEW(arena, int);
    *descriptor = memfd_create("input", 0);
    require(*descriptor >= 0 && write(*descriptor, bytes.ptr, bytes.len) == (ssize_t)bytes.len);
    arena_defer(arena, close_descriptor, descriptor);
    return (DataFile){.path = str_format(arena, "/proc/self/fd/%d", *descriptor), .size = bytes.len};
}

/* Wants all of the columns, which are such as "a:int,b:string". The properties are such as "a=1 b=2". The caller sets
 * the format. */
static inline ReadSpec input_spec(Arena *arena, const char *columns, const char *properties, size_t batch_rows) {
    const Type *row;
    require(!type_parse(arena, str_format(arena, "struct<%s>", columns), &row));
    ReadSpec spec = {.wanted = memset(arena_alloc(arena, row->child_count), true, row->child_count),
                     .batch_rows = batch_rows};
    for (size_t i = 0; i < row->child_count; i++)
        LIST_PUSH(arena, &spec.layout.columns, (Column){.name = row->names[i], .type = row->children[i]});
    for (Str rest = str_from(properties), value, key; str_split(&rest, ' ', &value);)
        if (value.len && str_split(&value, '=', &key)) property_set(arena, &spec.layout.properties, key, value);
    return spec;
}
