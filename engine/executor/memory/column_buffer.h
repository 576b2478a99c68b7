/* column_buffer.h: vectors that grow as rows are appended, for operators that hold rows as columns. */
#pragma once

#include "engine/executor/memory/packed_row.h"

/* A batch with no rows, to append to. */
Batch column_buffer_create(Arena *arena, TypeList types, size_t capacity);
/* Appends the rows of a batch, with copies of their strings and items. `arena` is the buffer's. */
void column_buffer_append(Arena *arena, Batch *buffer, const Batch *batch);
/* Copies `count` cells to a flat vector of `arena` that has room for them from row `at` on. Strings are shared. */
void column_buffer_copy(Arena *arena, Vector *to, size_t at, const Vector *from, size_t count);
