#include "engine/executor/window/moving_aggregate.h"

#include "base/interrupt.h"
#include "engine/executor/aggregate/aggregate_call.h"
#include "engine/executor/aggregate/group_table.h"
#include "engine/executor/projection.h"
#include "engine/executor/window/sorted_values.h"
#include "engine/functions/aggregate/two_phase.h"

#include <math.h>

/* Each row becomes a *code*: for a percentile, its value as bits that sort as the values do; for DISTINCT, one more
 * than the number of its distinct value. A row with a NULL argument has this code, and is left out. */
enum { NULL_CODE = 0 };

struct MovingAggregate {
    AggregateCall call; /* its state_arena holds all that follows `frame`, and is cleared by restart */
    const size_t *arg_slots;
    TypeList arg_types;
    size_t state_size;
    WindowCursor cursor;
    WindowRows frame; /* the rows that have been added and not removed */

    uint64_t *codes; /* of rows `coded`, with room for `capacity` rows */
    WindowRows coded;
    size_t capacity;

    SortedValues sorted;
    GroupTable values; /* the state of each distinct value is that of the call over one row with it */
    size_t *row_counts;
    size_t present; /* the values that have rows; this is all that count(DISTINCT) needs, so it has no tree */
    char *tree;     /* node 1 is the root, and the leaves follow the `capacity` inner nodes */
};

bool moving_aggregate_suits(const Expr *call, Frame frame) {
    bool start_moves = !frame_offset_is_unbounded(frame.start), end_moves = !frame_offset_is_unbounded(frame.end);
    if (call->distinct) return start_moves && aggregate_is_self_contained(call);
    return call->function->aggregate->finish_sorted && (start_moves || end_moves);
}

MovingAggregate *moving_aggregate_create(Arena *arena, WindowBuffer *buffer, const Expr *call,
                                         const size_t *arg_slots) {
    MovingAggregate *moving = ARENA_NEW(arena, MovingAggregate);
    *moving = (MovingAggregate){.call = {.expr = call, .state_arena = arena_create_child(arena)},
                                .arg_slots = arg_slots,
                                .state_size = aggregate_state_size(call),
                                .cursor = {.buffer = buffer}};
    for (size_t i = 0; i < call->args.count; i++) LIST_PUSH(arena, &moving->arg_types, call->args.at[i]->type);
    return moving;
}

/* Coding rows. */

static uint64_t code_of_double(double value) {
    return sort_bits_of_double(word_at(&(double){isnan(value) ? NAN : value}));
}

static double value_at_rank(void *sorted, size_t rank) {
    uint64_t code = sorted_values_at(sorted, rank);
    double value;
    memcpy(&value, &(uint64_t){code & SIGN_BIT ? code ^ SIGN_BIT : ~code}, sizeof value);
    return value;
}

static Error *code_distinct_values(MovingAggregate *moving, const Batch *args, uint64_t *codes) {
    Arena *scratch = moving->call.scratch;
    size_t known = moving->values.keys.count;
    const uint32_t *groups = group_table_find(&moving->values, scratch, args, NULL, true);
    Selection rows = selection_all(scratch, args->count);
    for (size_t i = 0; i < args->column_count; i++) rows = selection_not_null(scratch, rows, args->columns[i]);
    FOR_EACH_ROW (row, rows) codes[row] = groups[row] + 1;

    Batch fresh = batch_slice(scratch, &moving->values.keys, known, moving->values.keys.count - known);
    char **states = arena_alloc(scratch, fresh.count * sizeof *states);
    for (size_t k = 0; k < fresh.count; k++) states[k] = group_states(&moving->values, known + k);
    return aggregate_update(&moving->call, fresh.columns, selection_all(scratch, fresh.count), states, 0);
}

static Error *code_rows_up_to(MovingAggregate *moving, size_t end) {
    Arena *scratch = moving->call.scratch;
    const Expr *expr = moving->call.expr;
    for (ArenaMark mark = arena_mark(scratch); moving->coded.end < end; arena_rewind(scratch, mark)) {
        TRY(interrupt_check());
        TRY(window_cursor_seek(&moving->cursor, moving->coded.end));
        const WindowChunk *chunk = moving->cursor.chunk;
        size_t first = moving->coded.end - chunk->first;
        Batch all = {chunk->rows.count, expr->args.count,
                     payload_arguments(scratch, expr, moving->arg_slots, &chunk->rows)};
        Batch args = batch_slice(scratch, &all, first, MIN_OF(end - moving->coded.end, all.count - first));

        uint64_t *codes = moving->codes + (moving->coded.end - moving->coded.start);
        moving->coded.end += args.count;
        if (expr->distinct) TRY(code_distinct_values(moving, &args, codes));
        for (size_t row = 0; !expr->distinct && row < args.count; row++)
            if (!cell_is_null(args.columns[0], row)) codes[row] = code_of_double(cell_double(args.columns[0], row));
    }
    return NULL;
}

/* Following the frame. */

/* Starts afresh at the first of the rows, with room for twice as many. So memory follows the width of the frame, not
 * the size of the partition, and the cost of adding the frame's rows again is spread over as many new ones. */
static void restart(MovingAggregate *moving, WindowRows rows) {
    Arena *arena = moving->call.state_arena;
    arena_rewind(arena, (ArenaMark){0});
    moving->frame = moving->coded = (WindowRows){rows.start, rows.start};
    moving->capacity = 2 * (rows.end - rows.start) + 2;
    moving->codes = ARENA_ARRAY(arena, uint64_t, moving->capacity);
    moving->sorted = (SortedValues){.arena = arena};
    if (!moving->call.expr->distinct) return;

    moving->values = group_table_create(arena, moving->arg_types, moving->state_size, 0);
    moving->row_counts = ARENA_ARRAY(arena, size_t, moving->capacity);
    moving->present = 0;
    if (!expr_calls(moving->call.expr, FN_COUNT))
        moving->tree = arena_zalloc(arena, 2 * moving->capacity * moving->state_size);
}

static Error *set_leaf(MovingAggregate *moving, size_t value, bool present) {
    size_t size = moving->state_size, node = moving->capacity + value;
    memset(moving->tree + node * size, 0, size);
    if (present) memcpy(moving->tree + node * size, group_states(&moving->values, value), size);

    while (node /= 2) {
        char *state = moving->tree + node * size, *left = moving->tree + 2 * node * size;
        memcpy(state, left, size);
        TRY(moving->call.expr->function->aggregate->merge(&moving->call, state, left + size));
    }
    return NULL;
}

static ALWAYS_INLINE Error *move_row(MovingAggregate *moving, size_t row, bool enters) {
    uint64_t code = moving->codes[row - moving->coded.start];
    if (code == NULL_CODE) return NULL;
    if (!moving->call.expr->distinct) {
        (enters ? sorted_values_add : sorted_values_remove)(&moving->sorted, code);
        return NULL;
    }

    size_t *rows = &moving->row_counts[code - 1];
    bool changes = enters ? (*rows)++ == 0 : --*rows == 0;
    moving->present = enters ? moving->present + changes : moving->present - changes;
    return moving->tree && changes ? set_leaf(moving, code - 1, enters) : NULL;
}

static Error *move_to(MovingAggregate *moving, WindowRows frame) {
    for (size_t row = moving->frame.start; row < MIN_OF(frame.start, moving->frame.end); row++)
        TRY(move_row(moving, row, false));
    for (size_t row = MAX_OF(frame.start, moving->frame.end); row < frame.end; row++) TRY(move_row(moving, row, true));
    moving->frame = frame;
    return NULL;
}

static Error *finish(MovingAggregate *moving, Vector *out, size_t row) {
    const AggregateCall *call = &moving->call;
    const Aggregate *aggregate = call->expr->function->aggregate;
    if (!call->expr->distinct)
        return aggregate->finish_sorted(call, moving->sorted.count, value_at_rank, &moving->sorted, out, row);
    if (moving->tree) return aggregate->finish(call, moving->tree + moving->state_size, out, row);
    out->ints[row] = (int64_t)moving->present;
    return NULL;
}

Error *moving_aggregate_next(MovingAggregate *moving, Arena *scratch, const WindowRows *frames, size_t count,
                             Vector **out) {
    WindowRows rows = {frames[0].start, frames[count - 1].end};
    moving->call.scratch = scratch;
    if (rows.end >= moving->coded.start + moving->capacity) restart(moving, rows);
    TRY(code_rows_up_to(moving, rows.end));

    *out = vector_create(scratch, moving->call.expr->type, count);
    for (size_t k = 0; k < count; k++) {
        TRY(move_to(moving, frames[k]));
        TRY(finish(moving, *out, k));
    }
    return NULL;
}
