/* top_n.c: sorts no more than can be seen. A subquery's ORDER BY or SORT BY does count for whatever notices the order
 * of its rows, such as collect_list or a TRANSFORM script, since Hive's users rely on that. */
#include "engine/optimizer/passes.h"
#include "engine/optimizer/rewrite/conditions.h"

/* Floating-point sums depend on the order in their last digits. */
static bool ignores_order(const Plan *aggregate) {
    for (size_t i = aggregate->aggregate.key_count; i < aggregate->exprs.count; i++) {
        const Expr *call = aggregate->exprs.at[i];
        bool exact_sum = expr_calls(call, FN_SUM) && call->type->phys != PHYS_DOUBLE;
        if (!exact_sum && !expr_calls(call, FN_COUNT) && !expr_calls(call, FN_MIN) && !expr_calls(call, FN_MAX))
            return false;
    }
    return true;
}

/* How many of the input's leading rows are wanted, in order, if `wanted` of the node's own are. 0 means all of them, in
 * any order. */
static uint64_t wanted_of_input(const Plan *plan, uint64_t wanted) {
    if (expr_list_is_volatile(plan->exprs)) return PLAN_NO_LIMIT;
    switch (plan->kind) {
    case PLAN_LIMIT:
        if (plan->limit.count == 0 || plan->limit.count > PLAN_NO_LIMIT - plan->limit.offset) return PLAN_NO_LIMIT;
        return plan->limit.offset + plan->limit.count;
    case PLAN_PROJECT:
    case PLAN_UNION: return wanted;
    case PLAN_WINDOW:
    case PLAN_MATERIALIZE:
    case PLAN_TRANSFORM: return PLAN_NO_LIMIT;
    case PLAN_AGGREGATE:
        if (!ignores_order(plan)) return PLAN_NO_LIMIT;
        if (plan->aggregate.key_count == 0) return 0;
        break;
    default: break;
    }
    return wanted ? PLAN_NO_LIMIT : 0;
}

/* The highest value that a condition lets the column have, or 0 if it does not say. */
static int64_t highest_allowed(Arena *arena, const Expr *condition, ColumnId column) {
    RangeTest range = condition_as_range(condition);
    if (range.operand && range.operand->column == column && range.is_upper)
        return MAX_OF(cell_int(range.limit, 0), 1) - !range.is_inclusive;

    ExprList values = {0};
    int64_t highest = 0;
    condition_values(arena, condition, column, &values);
    for (size_t i = 0; i < values.count; i++)
        if (!expr_is_null(values.at[i])) highest = MAX_OF(highest, cell_int(values.at[i]->value, 0));
    return highest;
}

/* WHERE rank <= 3 over a window is a top N of each partition. */
static void limit_ranks(Arena *arena, const Plan *filter, Plan *window) {
    ExprList calls = plan_calls(window);
    for (size_t i = 0; i < calls.count; i++)
        if (calls.at[i]->function->window != WINDOW_ROW_NUMBER && calls.at[i]->function->window != WINDOW_RANK) return;
    for (size_t i = 0; i < calls.count; i++)
        for (size_t k = 0; k < filter->exprs.count && !window->window.rank_limit; k++)
            window->window.rank_limit = (uint64_t)highest_allowed(arena, filter->exprs.at[k], window->columns.at[i].id);
}

static Plan *trim(Arena *arena, Plan *plan, uint64_t wanted) {
    if (plan->kind == PLAN_SORT) {
        if (wanted == 0) return trim(arena, plan->inputs.at[0], 0);
        plan->sort.limit = MIN_OF(plan->sort.limit, wanted);
    }
    if (plan->kind == PLAN_FILTER && plan->inputs.at[0]->kind == PLAN_WINDOW)
        limit_ranks(arena, plan, plan->inputs.at[0]);
    if (plan->inputs.count) wanted = wanted_of_input(plan, wanted);
    for (size_t i = 0; i < plan->inputs.count; i++) {
        bool only_searched = plan->kind == PLAN_JOIN && i == 1 &&
                             (plan->join.kind == JOIN_SINGLE || !join_outputs_right(plan->join.kind));
        plan->inputs.at[i] = trim(arena, plan->inputs.at[i], only_searched ? 0 : wanted);
    }
    return plan;
}

Error *trim_sorts(Optimizer *optimizer, Plan **slot) {
    *slot = trim(optimizer->arena, *slot, PLAN_NO_LIMIT);
    return NULL;
}
