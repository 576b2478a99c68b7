/* running_aggregation.c: answers an aggregate over a join on an inequality without making all its pairs. That is how
 * running totals, ranks and "the latest price up to this day" are written without window functions:
 *
 *     SELECT a.day, sum(b.amount) FROM days a JOIN sales b ON b.day <= a.day GROUP BY a.day
 *
 * The rows of b that match a row of a are the first so many in the order of b.day. So a window gives each row of b its
 * running partial result and the next row's day, and the join is left to find only the last row that matches:
 *
 *     b.day   amount   running   next
 *     1       10       10        3
 *     3       20       30        7           day 5 matches this row alone, as 3 <= 5 and 7 > 5
 *     7       40       70        NULL */
#include "engine/functions/aggregate/two_phase.h"
#include "engine/optimizer/cost/cardinality.h"
#include "engine/optimizer/rewrite/conditions.h"

/* Whether the call passes over the row of NULLs that stands in for a missing match, as count(*) does not. */
static bool skips_missing_match(Context *context, const Expr *call, ColumnSet columns) {
    if (call->args.count == 0 || (call->function->flags & FUNCTION_TAKES_NULLS)) return false;
    return operand_is_null_with(context, call->args.at[0], columns);
}

/* Whether the calls read only that input of the join, and the keys only the other. */
static bool aggregates_only(Context *context, const Plan *final, const Plan *join, size_t side) {
    ColumnSet columns = plan_output_set(context->arena, join->inputs.at[side]);
    if (join_keeps_unmatched(join->join.kind, side) || expr_any_reads(plan_keys(final), columns)) return false;
    ExprList calls = plan_calls(final);
    for (size_t i = 0; i < calls.count; i++) {
        if (!expr_reads_only(calls.at[i], columns) || expr_can_fail(calls.at[i])) return false;
        if (join->join.kind != JOIN_INNER && !skips_missing_match(context, calls.at[i], columns)) return false;
    }
    return true;
}

/* If the join has one inequality and otherwise only keys, returns that and lists these, with that input's operands
 * first. Otherwise NULL. */
static const Expr *split_conditions(Context *context, const Plan *join, size_t side, ExprList *keys) {
    Arena *arena = context->arena;
    ColumnSet own = plan_output_set(arena, join->inputs.at[side]),
              other = plan_output_set(arena, join->inputs.at[!side]);
    const Expr *inequality = NULL;
    for (size_t i = 0; i < join->exprs.count; i++) {
        const Expr *key = condition_as_key(arena, join->exprs.at[i], own, other);
        if (key && !expr_can_fail(key))
            LIST_PUSH(arena, keys, key);
        else if (inequality || !(inequality = condition_as_inequality(context, join->exprs.at[i], own, other)))
            return NULL;
    }
    return inequality;
}

static bool aggregate_side(Optimizer *optimizer, Plan *final, Plan *join, size_t side) {
    Context *context = optimizer->context;
    Arena *arena = optimizer->arena;
    ExprList keys = {0};
    const Expr *inequality = split_conditions(context, join, side, &keys);
    if (!inequality || !aggregates_only(context, final, join, side) || keys_leave_few_pairs(optimizer, join))
        return false;

    Plan *window = join->inputs.at[side] = plan_create(arena, PLAN_WINDOW, join->inputs.at[side]);
    for (size_t i = 0; i < keys.count; i++) LIST_PUSH(arena, &window->exprs, keys.at[i]->args.at[0]);
    window->window.partition_count = keys.count;
    LIST_PUSH(arena, &window->exprs, inequality->args.at[0]);
    LIST_PUSH(arena, &window->window.orders, (SortOrder){.descending = !is_less(inequality), .nulls_first = false});

    for (size_t i = final->aggregate.key_count; i < final->exprs.count; i++) {
        const Expr *running =
            build_window_call(context, window, STR("running"), aggregate_partial(arena, final->exprs.at[i]),
                              (Frame){.start = INT64_MIN, .end = 0});
        final->exprs.at[i] = aggregate_final(arena, final->exprs.at[i], running);
    }

    const Expr *next =
        build_window_call(context, window, STR("next"), BUILD_CALL(context, "lead", inequality->args.at[0]),
                          (Frame){.start = INT64_MIN, .end = INT64_MAX});
    const Expr *next_matches = expr_with_args(arena, inequality, EXPR_LIST(arena, next, inequality->args.at[1]));
    ExprList is_last = EXPR_LIST(arena, condition_negated(context, next_matches), BUILD_CALL(context, "isnull", next));
    LIST_PUSH(arena, &join->exprs, expr_special(arena, EXPR_OR, type_of(TYPE_BOOLEAN), is_last));

    estimate_node(optimizer, window);
    join->estimated_rows = join->inputs.at[!side]->estimated_rows;
    estimate_node(optimizer, final);
    return true;
}

bool aggregate_by_running_window(Optimizer *optimizer, Plan *final) {
    Plan *join = final->inputs.at[0];
    if (join->kind != PLAN_JOIN || !join_outputs_right(join->join.kind) || join->join.kind == JOIN_SINGLE ||
        expr_list_is_volatile(join->exprs))
        return false;
    return aggregate_side(optimizer, final, join, 1) || aggregate_side(optimizer, final, join, 0);
}
