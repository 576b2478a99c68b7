/* running_aggregation.c: answers an aggregate over a join on an inequality without making all its pairs. That is how
 * running totals and ranks are written without window functions:
 *
 *     SELECT a.day, sum(b.amount) FROM days a JOIN sales b ON b.day <= a.day GROUP BY a.day
 *
 * A window gives each row of b its running partial result. The last row that matches then stands for all that do. */
#include "engine/functions/aggregate/two_phase.h"
#include "engine/optimizer/cost/cardinality.h"
#include "engine/optimizer/cost/inequality_join.h"
#include "engine/optimizer/rewrite/conditions.h"

/* Whether the call passes over the row of NULLs that stands in for a missing match, as count(*) does not. */
static bool skips_missing_match(Context *context, const Expr *call, ColumnSet columns) {
    if (call->args.count == 0 || (call->function->flags & FUNCTION_TAKES_NULLS)) return false;
    return operand_is_null_with(context, call->args.at[0], columns);
}

/* Whether the calls read only b, and the GROUP BY only a. */
static bool aggregates_only(Context *context, const Plan *final, const InequalityJoin *match) {
    if (expr_any_reads(plan_keys(final), match->columns)) return false;
    ExprList calls = plan_calls(final);
    for (size_t i = 0; i < calls.count; i++) {
        if (!expr_reads_only(calls.at[i], match->columns) || expr_can_fail(calls.at[i])) return false;
        if (match->join->join.kind != JOIN_INNER && !skips_missing_match(context, calls.at[i], match->columns))
            return false;
    }
    return true;
}

/* Many sales a day are better summed for each day first, since grouping a row costs far less than sorting it. */
static void group_tied_rows(Optimizer *optimizer, Plan *final, const InequalityJoin *match) {
    enum { LEAST_ROWS_PER_GROUP = 4 };
    Arena *arena = optimizer->arena;
    Plan **input = &match->join->inputs.at[match->side];
    ExprList keys = plan_outputs_read_by(arena, *input, match->join->exprs);
    double rows = (*input)->estimated_rows;
    if (!equal_means_same_for_all(keys) || rows < LEAST_ROWS_PER_GROUP * estimate_groups(optimizer, keys, rows)) return;

    *input = build_groups_of_columns(arena, *input, keys);
    for (const Expr **call = final->exprs.at + final->aggregate.key_count; call < LIST_END(final->exprs); call++)
        *call = aggregate_final(arena, *call,
                                build_output(optimizer->context, *input, (Str){0}, aggregate_partial(arena, *call)));
}

static bool aggregate_side(Optimizer *optimizer, Plan *final, size_t side) {
    Context *context = optimizer->context;
    Arena *arena = optimizer->arena;
    InequalityJoin match;
    if (!inequality_join_recognize(optimizer, final->inputs.at[0], side, &match) ||
        !aggregates_only(context, final, &match))
        return false;

    group_tied_rows(optimizer, final, &match);
    Plan *window = inequality_join_add_window(arena, &match);
    for (size_t i = final->aggregate.key_count; i < final->exprs.count; i++) {
        const Expr *running =
            build_window_call(context, window, STR("running"), aggregate_partial(arena, final->exprs.at[i]),
                              (Frame){.start = INT64_MIN, .end = 0});
        final->exprs.at[i] = aggregate_final(arena, final->exprs.at[i], running);
    }
    inequality_join_keep_last(optimizer, &match, inequality_join_add_next(context, &match, window));
    estimate_node(optimizer, final);
    return true;
}

bool aggregate_by_running_window(Optimizer *optimizer, Plan *final) {
    return aggregate_side(optimizer, final, 1) || aggregate_side(optimizer, final, 0);
}
