#include "engine/optimizer/cost/inequality_join.h"

#include "engine/optimizer/cost/cardinality.h"
#include "engine/optimizer/rewrite/conditions.h"

bool inequality_join_recognize(const Optimizer *optimizer, Plan *plan, size_t side, InequalityJoin *out) {
    Arena *arena = optimizer->arena;
    if (plan->kind != PLAN_JOIN || !join_outputs_right(plan->join.kind) || plan->join.kind == JOIN_SINGLE ||
        join_keeps_unmatched(plan->join.kind, side) || expr_list_is_volatile(plan->exprs))
        return false;

    *out = (InequalityJoin){plan, side, .columns = plan_output_set(arena, plan->inputs.at[side])};
    ColumnSet others = plan_output_set(arena, plan->inputs.at[!side]);
    for (size_t i = 0; i < plan->exprs.count; i++) {
        const Expr *key = condition_as_key(arena, plan->exprs.at[i], out->columns, others);
        if (key && !expr_can_fail(key)) {
            LIST_PUSH(arena, &out->keys, key);
            continue;
        }
        if (out->inequality) return false;
        out->inequality = condition_as_inequality(optimizer->context, plan->exprs.at[i], out->columns, others);
        if (!out->inequality) return false;
    }
    return out->inequality && !keys_leave_few_pairs(optimizer, plan);
}

Plan *inequality_join_add_window(Arena *arena, const InequalityJoin *match) {
    Plan **input = &match->join->inputs.at[match->side];
    Plan *window = *input = plan_create(arena, PLAN_WINDOW, *input);
    for (size_t i = 0; i < match->keys.count; i++) LIST_PUSH(arena, &window->exprs, match->keys.at[i]->args.at[0]);
    window->window.partition_count = match->keys.count;

    LIST_PUSH(arena, &window->exprs, match->inequality->args.at[0]);
    LIST_PUSH(arena, &window->window.orders,
              (SortOrder){.descending = !is_less(match->inequality), .nulls_first = false});
    return window;
}

const Expr *inequality_join_add_next(Context *context, const InequalityJoin *match, Plan *window) {
    return build_window_call(context, window, STR("next"), BUILD_CALL(context, "lead", match->inequality->args.at[0]),
                             (Frame){.start = INT64_MIN, .end = INT64_MAX});
}

void inequality_join_keep_last(Optimizer *optimizer, const InequalityJoin *match, const Expr *next) {
    Context *context = optimizer->context;
    Arena *arena = optimizer->arena;
    Plan *join = match->join;
    const Expr *inequality = match->inequality;
    const Expr *next_matches = expr_with_args(arena, inequality, EXPR_LIST(arena, next, inequality->args.at[1]));
    ExprList is_last = EXPR_LIST(arena, condition_negated(context, next_matches), BUILD_CALL(context, "isnull", next));
    LIST_PUSH(arena, &join->exprs, expr_or(arena, is_last));

    estimate_plan(optimizer, join->inputs.at[match->side]);
    join->estimated_rows = join->inputs.at[!match->side]->estimated_rows;
}
