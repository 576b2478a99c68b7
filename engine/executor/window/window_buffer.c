#include "engine/executor/window/window_buffer.h"

#include "base/interrupt.h"

enum { PREFETCH_AHEAD = 32 };

/* What is remembered of a chunk once a cursor has been there. */
typedef struct {
    size_t end;
    Boundary first_boundary;
} SeenChunk;

struct WindowBuffer {
    Arena *arena;
    const Sorter *sorter;
    TypeList types;
    size_t first_range, range_count;
    LIST(SeenChunk) seen;
    PackedRow *last_seen; /* the key of the last row of those */
    size_t last_seen_capacity;
    LIST(WindowChunk *) chunks; /* those with no cursor are spare */
};

WindowBuffer *window_buffer_create(Arena *arena, const Sorter *sorter, TypeList types, size_t first_range,
                                   size_t range_count) {
    WindowBuffer *buffer = ARENA_NEW(arena, WindowBuffer);
    *buffer = (WindowBuffer){.arena = arena,
                             .sorter = sorter,
                             .types = types,
                             .first_range = first_range,
                             .range_count = range_count - first_range};
    return buffer;
}

size_t window_buffer_chunk_start(const WindowBuffer *buffer, size_t nth) {
    return nth == 0 ? 0 : nth <= buffer->seen.count ? buffer->seen.at[nth - 1].end : SIZE_MAX;
}

static inline Boundary boundary_between(const PackedRow *before, const PackedRow *row) {
    if (!before) return BOUNDARY_PARTITION;
    size_t common = sort_keys_common_size(before, row);
    return (Boundary)((common < row->key_size) + (common < row->prefix_size));
}

static void remember(WindowBuffer *buffer, size_t first, PackedRow *const *rows, size_t count) {
    LIST_PUSH(buffer->arena, &buffer->seen, (SeenChunk){first + count, boundary_between(buffer->last_seen, rows[0])});
    size_t size = sizeof(PackedRow) + rows[count - 1]->key_size;
    if (size > buffer->last_seen_capacity) {
        buffer->last_seen_capacity = 2 * size;
        buffer->last_seen = arena_alloc(buffer->arena, 2 * size + PACKED_ROW_PADDING);
    }
    memcpy(buffer->last_seen, rows[count - 1], size);
}

static Error *load(WindowBuffer *buffer, size_t nth, WindowChunk *chunk) {
    TRY(interrupt_check());
    arena_rewind(chunk->arena, (ArenaMark){0});
    chunk->rows.count = 0;
    chunk->first = window_buffer_chunk_start(buffer, nth);

    PackedRow **rows;
    size_t count;
    TRY(sorter_merge_range(buffer->sorter, buffer->first_range + nth, chunk->arena, &rows, &count));
    if (nth == buffer->seen.count) remember(buffer, chunk->first, rows, count);
    chunk->rows = packed_rows_read(chunk->arena, buffer->types, rows, count);
    chunk->all = selection_all(chunk->arena, count);

    chunk->boundaries = arena_alloc(chunk->arena, count);
    chunk->boundaries[0] = (uint8_t)buffer->seen.at[nth].first_boundary;
    for (size_t k = 1; k < count; k++) {
        __builtin_prefetch(rows[MIN_OF(k + PREFETCH_AHEAD, count - 1)]);
        chunk->boundaries[k] = (uint8_t)boundary_between(rows[k - 1], rows[k]);
    }
    return NULL;
}

static Error *chunk_of(WindowBuffer *buffer, size_t nth, WindowChunk **out) {
    WindowChunk *spare = NULL;
    for (size_t i = 0; i < buffer->chunks.count; i++) {
        *out = buffer->chunks.at[i];
        if ((*out)->rows.count && (*out)->first == window_buffer_chunk_start(buffer, nth)) return NULL;
        if ((*out)->cursor_count == 0 && (!spare || (*out)->first < spare->first)) spare = *out;
    }

    if (!spare) {
        spare = ARENA_NEW(buffer->arena, WindowChunk);
        spare->arena = arena_create_child(buffer->arena);
        LIST_PUSH(buffer->arena, &buffer->chunks, spare);
    }
    *out = spare;
    return load(buffer, nth, spare);
}

Error *window_cursor_move(WindowCursor *cursor, size_t row) {
    WindowBuffer *buffer = cursor->buffer;
    if (cursor->chunk) cursor->chunk->cursor_count--;
    cursor->chunk = NULL;

    size_t nth = 0;
    for (size_t high = buffer->seen.count; nth < high;) {
        size_t middle = nth + (high - nth) / 2;
        if (buffer->seen.at[middle].end <= row)
            nth = middle + 1;
        else
            high = middle;
    }

    for (WindowChunk *chunk; nth < buffer->range_count; nth++) {
        TRY(chunk_of(buffer, nth, &chunk));
        if (row >= chunk->first + chunk->rows.count) continue;
        cursor->chunk = chunk;
        chunk->cursor_count++;
        break;
    }
    return NULL;
}

Error *window_cursor_find(WindowCursor *cursor, size_t row, Boundary boundary, size_t nth, size_t *out) {
    *out = SIZE_MAX;
    for (row++; row < window_buffer_chunk_start(cursor->buffer, nth);) {
        TRY(window_cursor_seek(cursor, row));
        const WindowChunk *chunk = cursor->chunk;
        size_t end = chunk ? chunk->first + chunk->rows.count : row;
        while (row < end && chunk->boundaries[row - chunk->first] < boundary) row++;
        if (chunk && row == end) continue;
        *out = row;
        break;
    }
    return NULL;
}
