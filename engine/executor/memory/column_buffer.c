#include "engine/executor/memory/column_buffer.h"

Batch column_buffer_create(Arena *arena, TypeList types, size_t capacity) {
    Batch buffer = batch_create(arena, types.count, 0);
    for (size_t i = 0; i < types.count; i++) buffer.columns[i] = vector_create(arena, types.at[i], capacity);
    return buffer;
}

void column_buffer_copy(Arena *arena, Vector *to, size_t at, const Vector *from, size_t count) {
    if (type_is_nested(to->type) || vector_is_constant(from)) {
        for (size_t row = 0; row < count; row++) cell_copy(arena, to, at + row, from, row);
        return;
    }

    size_t size = phys_cell_size(to->type->phys);
    memcpy((char *)to->data + at * size, from->data, count * size);
    memcpy(to->nulls + at, from->nulls, count);
    to->has_nulls |= from->has_nulls;
}

void column_buffer_append(Arena *arena, Batch *buffer, const Batch *batch) {
    size_t at = buffer->count;
    buffer->count += batch->count;
    for (size_t i = 0; i < buffer->column_count; i++) {
        Vector *to = buffer->columns[i];
        vector_reserve(arena, to, buffer->count);
        if (type_is_nested(to->type))
            for (size_t row = 0; row < batch->count; row++) cell_clone(arena, to, at + row, batch->columns[i], row);
        else
            column_buffer_copy(arena, to, at, batch->columns[i], batch->count);
        if (to->type->phys == PHYS_STR) vector_clone_strings(arena, to, at, batch->count);
    }
}
