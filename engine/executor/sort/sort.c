/* sort.c: ORDER BY, with or without a LIMIT. The sorter's merge ranges become tasks, so rows leave in order while all
 * workers merge and unpack them. */
#include "engine/executor/operators.h"
#include "engine/executor/projection.h"
#include "engine/executor/sort/sorter.h"

typedef struct {
    Sink sink;
    Sink *output;
    size_t column_count, batch_rows;
    Payload payload;
    Projection *keys, *payloads;
    Sorter *sorter;
    MergeRanges ranges;
} Sort;

static Error *push(Sink *sink, Worker *worker, const Batch *batch) {
    Sort *sort = (Sort *)sink;
    Batch keys, payload;
    TRY(projection_apply(sort->keys, worker, batch, &keys));
    TRY(projection_apply(sort->payloads, worker, batch, &payload));
    return sorter_add(sort->sorter, worker, keys, payload);
}

static Error *emit_range(const Sort *sort, Worker *worker, size_t index) {
    PackedRow **rows;
    size_t count;
    TRY(sorter_merge_range(sort->sorter, index, worker->scratch, &rows, &count));

    ArenaMark mark = arena_mark(worker->scratch);
    for (size_t first = 0; first < count && !sink_is_full(sort->output); first += sort->batch_rows) {
        Batch out = batch_create(worker->scratch, sort->column_count, MIN_OF(sort->batch_rows, count - first));
        Batch slots = packed_rows_read(worker->scratch, sort->payload.types, rows + first, out.count);
        payload_restore(&sort->payload, &slots, out.columns);
        TRY(sink_push(sort->output, worker, &out));
        arena_rewind(worker->scratch, mark);
    }
    return NULL;
}

static Error *emit_task(void *state, Worker *worker, size_t index) {
    const Sort *sort = state;
    size_t first = index * sort->ranges.per_task, end = MIN_OF(first + sort->ranges.per_task, sort->ranges.count);
    ArenaMark mark = arena_mark(worker->scratch);
    for (size_t i = first; i < end && !sink_is_full(sort->output); i++) {
        TRY(emit_range(sort, worker, i));
        arena_rewind(worker->scratch, mark);
    }
    return NULL;
}

Error *sort_run(ExecContext *exec, Arena *arena, const Plan *plan, Sink *sink) {
    if (plan->sort.limit == 0) return NULL;
    PlanColumnList columns = plan_output(arena, plan);
    SortSpec spec = {.orders = plan->sort.orders.at};
    Sort sort = {.sink = {.push = push, .needed = operator_needs(arena, plan, sink)},
                 .output = sink,
                 .column_count = columns.count,
                 .batch_rows = exec->batch_rows,
                 .payload = payload_create(arena, columns, sink->needed),
                 .keys = projection_create(exec, arena, plan->exprs.at, plan->exprs.count, columns),
                 .sorter = sorter_create(exec, arena, plan, spec, plan->sort.limit)};
    sort.payloads = payload_projection(exec, arena, &sort.payload, columns);

    TRY(operator_run(exec, plan->inputs.at[0], &sort.sink));
    TRY(sorter_finish(sort.sorter, &sort.ranges));

    /* Workers would each take some of the ranges, and a sink that merges its workers' rows would lose the order. */
    if (sink_sees_order(sink)) merge_ranges_use_one_task(&sort.ranges);
    return exec_run_tasks(exec, sort.ranges.task_count, sink, emit_task, &sort);
}
