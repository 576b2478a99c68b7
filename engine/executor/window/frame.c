#include "engine/executor/window/frame.h"

#include "base/types/datetime.h"
#include "base/types/decimal.h"

/* Whether keys of this type have distances. For the others, as in Hive, any amount reaches just the peers. */
static bool has_distance(const Type *type) {
    return type_is_numeric(type) || type_is_time(type);
}

/* Compares a key with another plus an amount. */
static int compare_shifted(const Vector *a, size_t a_row, const Vector *b, size_t b_row, int64_t amount) {
    const Type *type = a->type;
    if (type->phys == PHYS_DOUBLE) {
        double x = cell_double(a, a_row), y = cell_double(b, b_row);
        return double_compare(x, y) == 0 ? double_compare(0, (double)amount)
               : x != x || y != y        ? double_compare(x, y)
                                         : double_compare(x - y, (double)amount);
    }

    Int128 x = cell_decimal(a, a_row), limit;
    Int128 unit = type->kind == TYPE_TIMESTAMP ? timestamp_make(1, 0) : DECIMAL_POWERS[type->scale];
    if (__builtin_mul_overflow(unit, amount, &limit) || __builtin_add_overflow(limit, cell_decimal(b, b_row), &limit))
        return amount < 0 ? 1 : -1;
    return (x > limit) - (x < limit);
}

/* Moves one end of the frame past the rows whose keys fall short of the current row's plus the amount, or that reach it
 * exactly if this is the frame's end. */
static Error *follow_range(const FrameCursor *frame_cursor, FrameEnd *frame_end, const WindowBounds *bounds, size_t k,
                           int64_t amount) {
    const Vector *keys = bounds->chunk->rows.columns[frame_cursor->key];
    size_t row = bounds->first + k, cell = row - bounds->chunk->first;
    int direction = frame_cursor->descending ? -1 : 1, least_to_stop = frame_end == &frame_cursor->end;

    for (frame_end->row = MAX_OF(frame_end->row, bounds->partitions[k].start);
         frame_end->row < bounds->partitions[k].end; frame_end->row++) {
        TRY(window_cursor_seek(&frame_end->cursor, frame_end->row));
        const Vector *others = frame_end->cursor.chunk->rows.columns[frame_cursor->key];
        size_t other = frame_end->row - frame_end->cursor.chunk->first;
        /* NULLs are out of every range, on the side where they sort. */
        int order = cell_is_null(others, other)
                        ? (frame_end->row < row ? -1 : 1)
                        : direction * compare_shifted(others, other, keys, cell, direction * amount);
        if (order >= least_to_stop) break;
    }
    return NULL;
}

static Error *find_range_bounds(FrameCursor *frame_cursor, const WindowBounds *bounds, bool is_end,
                                WindowRows *frames) {
    int64_t offset = is_end ? frame_cursor->frame.end : frame_cursor->frame.start;
    FrameEnd *frame_end = is_end ? &frame_cursor->end : &frame_cursor->start;
    const Vector *keys = frame_offset_is_distance(offset) ? bounds->chunk->rows.columns[frame_cursor->key] : NULL;
    const WindowRows *reach = frame_offset_is_unbounded(offset) ? bounds->partitions : bounds->peers;

    for (size_t k = 0; k < bounds->count; k++) {
        size_t found = is_end ? reach[k].end : reach[k].start;
        if (keys && has_distance(keys->type) && !cell_is_null(keys, bounds->first + k - bounds->chunk->first)) {
            TRY(follow_range(frame_cursor, frame_end, bounds, k, offset));
            found = frame_end->row;
        }
        frames[k] = is_end ? (WindowRows){frames[k].start, MAX_OF(found, frames[k].start)} : (WindowRows){found, found};
    }
    return NULL;
}

/* How far a bound of ROWS is from the current row. No partition is as long as FARTHEST_ROWS. */
static int64_t row_distance(int64_t offset, bool is_end) {
    const int64_t FARTHEST_ROWS = INT64_MAX / 4;
    return MIN_OF(MAX_OF(offset, -FARTHEST_ROWS), FARTHEST_ROWS) + is_end;
}

Error *frame_cursor_next(FrameCursor *frame_cursor, Arena *scratch, const WindowBounds *bounds, WindowRows **out) {
    WindowRows *frames = *out = arena_alloc(scratch, bounds->count * sizeof(WindowRows));
    if (frame_cursor->frame.range) {
        TRY(find_range_bounds(frame_cursor, bounds, false, frames));
        return find_range_bounds(frame_cursor, bounds, true, frames);
    }

    int64_t to_start = row_distance(frame_cursor->frame.start, false),
            to_end = row_distance(frame_cursor->frame.end, true);
    for (size_t k = 0; k < bounds->count; k++) {
        int64_t row = (int64_t)(bounds->first + k), last = (int64_t)bounds->partitions[k].end;
        int64_t start = MIN_OF(MAX_OF(row + to_start, (int64_t)bounds->partitions[k].start), last);
        frames[k] = (WindowRows){(size_t)start, (size_t)MIN_OF(MAX_OF(row + to_end, start), last)};
    }
    return NULL;
}
