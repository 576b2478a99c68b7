/* frame.h: where each row of a window stands, and which rows its *frame* holds. All are row numbers in a window buffer.
 * None ever falls from one row to the next, which is what lets window functions run in linear time.
 *
 *     ORDER BY value         10   20   20   30   50      for the row marked ^:
 *     partition             [                      ]
 *     peers                      [ ^     ]
 *     ROWS 1 PRECEDING      [      ^]
 *     RANGE 10 PRECEDING    [      ^     ] */
#pragma once

#include "engine/executor/window/window_buffer.h"

/* Rows [start, end). */
typedef struct {
    size_t start, end;
} WindowRows;

/* The partitions and peers of some consecutive rows, all in one chunk. */
typedef struct {
    size_t first, count;
    const WindowChunk *chunk;
    const WindowRows *partitions, *peers; /* by row */
} WindowBounds;

/* Follows one end of a frame. */
typedef struct {
    WindowCursor cursor;
    size_t row;
} FrameEnd;

typedef struct {
    Frame frame;
    size_t key; /* RANGE with an amount: the first order key's slot in the payload */
    bool descending;
    FrameEnd start, end;
} FrameCursor;

/* The frame of each row, in scratch. An empty one has start equal to end. */
MUST_USE Error *frame_cursor_next(FrameCursor *frame_cursor, Arena *scratch, const WindowBounds *bounds,
                                  WindowRows **out);

static inline bool frame_has_range_amount(Frame frame) {
    return frame.range && (frame_offset_is_distance(frame.start) || frame_offset_is_distance(frame.end));
}
