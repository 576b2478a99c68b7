/* window.c: the operator for functions with OVER. It sorts the rows by partition and order, and then reads them once
 * through a window buffer. A task has the partitions that begin in its merge ranges, and reads on past those to finish
 * the last, just as a split of a text file has the lines that begin in it. */
#include "engine/executor/operators.h"
#include "engine/executor/projection.h"
#include "engine/executor/window/rank_filter.h"
#include "engine/executor/window/window_function.h"

typedef struct {
    Sink sink;
    const ExecContext *exec;
    Sink *output;
    size_t column_count;
    Payload payload;
    Projection *keys, *payloads;
    LIST(WindowColumn) columns;
    RankFilter *rank_filter; /* may be NULL */
    Sorter *sorter;
    MergeRanges ranges;
    bool has_one_partition;
} Window;

/* Tasks. */

typedef struct {
    const Window *window;
    WindowColumn *columns;
    WindowCursor current, partition_cursor, peer_cursor;
    size_t row;
    WindowRows partition, peers; /* the latest found */
} WindowScan;

/* How many of the chunk's rows from scan->row on go in the next batch. A partition that starts on the very first row of
 * the next task is still this one's, since that task cannot see the row before to tell. */
static size_t next_batch_size(const WindowScan *scan, const WindowChunk *chunk) {
    size_t next_task = window_buffer_chunk_start(scan->current.buffer, scan->window->ranges.per_task);
    size_t count = MIN_OF(scan->window->exec->batch_rows, chunk->first + chunk->rows.count - scan->row);
    return scan->row < next_task ? count : scan->row == next_task ? 1 : MIN_OF(count, scan->partition.end - scan->row);
}

/* Finds the partition or the peers of each row: their starts in a pass forwards, and their ends in one backwards,
 * neither of which branches. `latest` is the range of the row before, and becomes that of the last. */
static Error *find_ranges(const WindowBounds *bounds, Boundary boundary, WindowCursor *cursor, WindowRows *latest,
                          WindowRows *ranges) {
    const uint8_t *boundaries = bounds->chunk->boundaries + (bounds->first - bounds->chunk->first);
    size_t first = bounds->first, count = bounds->count, start = latest->start;
    for (size_t k = 0; k < count; k++)
        ranges[k].start = start = MAX_OF(start, (first + k) * (boundaries[k] >= boundary));
    latest->start = start;

    if (first + count > latest->end)
        TRY(window_cursor_find(cursor, first + count - 1, boundary, SIZE_MAX, &latest->end));
    for (size_t k = count, end = latest->end; k-- > 0;) {
        ranges[k].end = end;
        end = MIN_OF(end, (first + k) | ((size_t)(boundaries[k] >= boundary) - 1));
    }
    return NULL;
}

static Error *next_bounds(WindowScan *scan, Arena *scratch, WindowBounds *out) {
    TRY(window_cursor_seek(&scan->current, scan->row));
    const WindowChunk *chunk = scan->current.chunk;
    size_t count = chunk ? next_batch_size(scan, chunk) : 0;
    WindowRows *partitions = arena_alloc(scratch, 2 * count * sizeof *partitions), *peers = partitions + count;
    *out = (WindowBounds){.first = scan->row, .count = count, .chunk = chunk, .partitions = partitions, .peers = peers};
    if (count == 0) return NULL;

    scan->row += count;
    TRY(find_ranges(out, BOUNDARY_PARTITION, &scan->partition_cursor, &scan->partition, partitions));
    return find_ranges(out, BOUNDARY_PEERS, &scan->peer_cursor, &scan->peers, peers);
}

static Error *emit_rows(WindowScan *scan, Worker *worker) {
    const Window *window = scan->window;
    Arena *scratch = worker->scratch;
    for (ArenaMark mark = arena_mark(scratch); !sink_is_full(window->output); arena_rewind(scratch, mark)) {
        WindowBounds bounds;
        TRY(next_bounds(scan, scratch, &bounds));
        if (bounds.count == 0) break;

        Batch out = batch_create(scratch, window->column_count, bounds.count);
        Batch payload = batch_slice(scratch, &bounds.chunk->rows, bounds.first - bounds.chunk->first, bounds.count);
        payload_restore(&window->payload, &payload, out.columns);
        for (size_t i = 0; i < window->columns.count; i++)
            TRY(window_column_next(&scan->columns[i], scratch, &bounds, &out.columns[scan->columns[i].position]));
        TRY(sink_push(window->output, worker, &out));
    }
    return NULL;
}

static Error *task(void *state, Worker *worker, size_t index) {
    const Window *window = state;
    Arena *arena = arena_create_child(worker->scratch);
    size_t own_chunks = window->ranges.per_task;
    WindowCursor cursor = {.buffer = window_buffer_create(arena, window->sorter, window->payload.types,
                                                          index * own_chunks, window->ranges.count)};
    WindowScan scan = {.window = window,
                       .columns = arena_copy(arena, window->columns.at, window->columns.count * sizeof(WindowColumn)),
                       .current = cursor,
                       .partition_cursor = cursor,
                       .peer_cursor = cursor};
    for (size_t i = 0; i < window->columns.count; i++) window_column_start(&scan.columns[i], arena, cursor.buffer);

    if (index > 0) TRY(window_cursor_find(&scan.partition_cursor, 0, BOUNDARY_PARTITION, own_chunks, &scan.row));
    if (scan.row == SIZE_MAX) { /* the partition from before fills these chunks; the next may still be ours */
        scan.row = window_buffer_chunk_start(cursor.buffer, own_chunks);
        TRY(window_cursor_seek(&scan.current, scan.row));
        if (!scan.current.chunk || scan.current.chunk->boundaries[0] != BOUNDARY_PARTITION) return NULL;
    }
    scan.peers.end = scan.row;
    /* Where the end is known, no cursor need merge all the rows ahead of the others to find it. */
    scan.partition.end = window->has_one_partition ? window->ranges.row_count : scan.row;
    return emit_rows(&scan, worker);
}

/* Setting up. */

static Error *push(Sink *sink, Worker *worker, const Batch *batch) {
    Window *window = (Window *)sink;
    Batch keys, payload;
    TRY(projection_apply(window->keys, worker, batch, &keys));
    TRY(projection_apply(window->payloads, worker, batch, &payload));
    if (window->rank_filter) return rank_filter_add(window->rank_filter, worker, keys, payload);
    return sorter_add(window->sorter, worker, keys, payload);
}

static void add_column(Window *window, Arena *arena, const Plan *plan, size_t index) {
    size_t first_order = plan->window.partition_count;
    const Expr *expr = plan->exprs.at[first_order + plan->window.orders.count + index];
    WindowColumn column = {.expr = expr,
                           .position = window->column_count - plan->columns.count + index,
                           .arg_slots = payload_add_arguments(arena, &window->payload, expr),
                           .frame_cursor = {.frame = plan->window.frames.at[index]}};
    if (frame_has_range_amount(column.frame_cursor.frame)) {
        bool ordered = plan->window.orders.count > 0;
        column.frame_cursor.descending = ordered && plan->window.orders.at[0].descending;
        column.frame_cursor.key = payload_add(
            arena, &window->payload, ordered ? plan->exprs.at[first_order] : expr_null(arena, type_of(TYPE_VOID)));
    }
    LIST_PUSH(arena, &window->columns, column);
}

Error *window_run(ExecContext *exec, Arena *arena, const Plan *plan, Sink *sink) {
    PlanColumnList input = plan_output(arena, plan->inputs.at[0]);
    SortOrderList orders = {0};
    for (size_t i = 0; i < plan->window.partition_count; i++)
        LIST_PUSH(arena, &orders, (SortOrder){.nulls_first = true});
    for (size_t i = 0; i < plan->window.orders.count; i++) LIST_PUSH(arena, &orders, plan->window.orders.at[i]);
    SortSpec spec = {orders.at, plan->window.partition_count};

    Window window = {.sink = {.push = push, .needed = operator_needs(arena, plan, sink), .sees_order = true},
                     .exec = exec,
                     .output = sink,
                     .column_count = input.count + plan->columns.count,
                     .payload = payload_create(arena, input, sink->needed),
                     .keys = projection_create(exec, arena, plan->exprs.at, orders.count, input),
                     .sorter = sorter_create(exec, arena, plan, spec, PLAN_NO_LIMIT),
                     .has_one_partition = plan->window.partition_count == 0};
    window.rank_filter = rank_filter_create(exec, arena, plan, window.sorter);
    for (size_t i = 0; i < plan->columns.count; i++)
        if (column_set_has(sink->needed, plan->columns.at[i].id)) add_column(&window, arena, plan, i);
    window.payloads = payload_projection(exec, arena, &window.payload, input);

    TRY(operator_run(exec, plan->inputs.at[0], &window.sink));
    if (window.rank_filter) TRY(rank_filter_finish(window.rank_filter));
    TRY(sorter_finish(window.sorter, &window.ranges));
    if (window.has_one_partition) merge_ranges_use_one_task(&window.ranges);
    return exec_run_tasks(exec, window.ranges.task_count, sink, task, &window);
}
