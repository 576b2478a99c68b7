/* operator_run.c: picks the operator for each node of a plan, and holds what all operators share. */
#include "base/interrupt.h"
#include "engine/executor/instrument.h"
#include "engine/executor/operators.h"
#include "engine/executor/query_state.h"

Error *sink_push(Sink *sink, Worker *worker, const Batch *batch) {
    TRY(interrupt_check());
    return batch->count ? sink->push(sink, worker, batch) : NULL;
}

bool sink_is_full(const Sink *sink) {
    while (sink && !atomic_load_explicit(&sink->full, memory_order_relaxed)) sink = sink->next;
    return sink != NULL;
}

bool sink_sees_order(const Sink *sink) {
    while (sink && !sink->sees_order) sink = sink->next;
    return sink != NULL;
}

ColumnSet operator_needs(Arena *arena, const Plan *plan, const Sink *sink) {
    ColumnSet needed = column_set_copy(arena, sink->needed);
    expr_list_columns(arena, plan->exprs, &needed);
    return needed;
}

IndexList operator_positions(Arena *arena, PlanColumnList columns, ColumnSet set) {
    IndexList positions = {0};
    for (size_t i = 0; i < columns.count; i++)
        if (column_set_has(set, columns.at[i].id)) LIST_PUSH(arena, &positions, i);
    return positions;
}

static Operator *operator_of(const Plan *plan) {
    switch (plan->kind) {
    case PLAN_SCAN: return scan_run;
    case PLAN_VALUES: return values_run;
    case PLAN_FILTER: return filter_run;
    case PLAN_PROJECT: return project_run;
    case PLAN_EXPAND: return expand_run;
    case PLAN_AGGREGATE: return hash_aggregate_run;
    case PLAN_JOIN: return plan->join.method == JOIN_BY_MERGE ? merge_join_run : hash_join_run;
    case PLAN_SORT: return sort_run;
    case PLAN_LIMIT: return limit_run;
    case PLAN_UNION: return union_run;
    case PLAN_WINDOW: return window_run;
    case PLAN_GENERATE: return generate_run;
    case PLAN_TRANSFORM: return transform_run;
    case PLAN_MATERIALIZE: return materialize_run;
    case PLAN_RUNTIME_FILTER: return runtime_filter_run;
    case PLAN_BUCKETWISE: break;
    }
    return bucketwise_run;
}

static void warn_of_bad_values(const ExecContext *exec) {
    BadValues *bad = &exec->query->bad_values;
    size_t count = atomic_exchange(&bad->count, 0);
    if (count == 0) return;
    context_notice(exec->context, NOTICE_WARNING,
                   str_format(exec->arena, "%zu %s not parse and %s read as NULL; the first: %s", count,
                              count == 1 ? "value did" : "values did", count == 1 ? "was" : "were", bad->first));
}

Error *operator_run(ExecContext *exec, const Plan *plan, Sink *sink) {
    const Plan *parent = exec->node;
    if (!parent) exec->query->bytes_to_read += query_input_bytes(plan);

    ArenaMark mark = arena_mark(exec->operator_stack);
    Arena *arena = arena_create_child(exec->operator_stack);
    exec->node = plan;
    Error *error = operator_of(plan)(exec, arena, plan, instrument_sink(arena, plan, parent, sink));
    exec->node = parent;
    arena_rewind(exec->operator_stack, mark);

    if (!parent && !error) warn_of_bad_values(exec);
    return error;
}
