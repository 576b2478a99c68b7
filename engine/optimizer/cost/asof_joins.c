/* asof_joins.c: an *as-of join* gives each row the latest row of another table up to its own time, as for an exchange
 * rate. Hive has no syntax for it, so people join on an inequality and keep the first pair:
 *
 *     SELECT ..., row_number() OVER (PARTITION BY a.id ORDER BY b.day DESC) AS n
 *     FROM sales a JOIN rates b ON b.day <= a.day       ... WHERE n = 1
 *
 * Only the last day that matches can come first, so the join need not output the others. All the rows of that day are
 * kept, and the query's own window chooses among them as before. */
#include "engine/optimizer/cost/inequality_join.h"
#include "engine/optimizer/rewrite/conditions.h"

/* Whether the operand never falls as the column rises. */
static bool rises_with(const Expr *operand, const Expr *column) {
    if (expr_calls(operand, FN_CAST) && operand->type->kind == TYPE_TIMESTAMP &&
        operand->args.at[0]->type->kind == TYPE_DATE)
        operand = operand->args.at[0];
    return expr_equal(operand, column);
}

/* Of the rows of one day, all but one have that same day as their next. A second window gives them all the furthest of
 * their nexts, which is the next different day, or NULL after the last. */
static void keep_last_peers(Optimizer *optimizer, const InequalityJoin *match) {
    Context *context = optimizer->context;
    Arena *arena = optimizer->arena;
    const Expr *next = inequality_join_add_next(context, match, inequality_join_add_window(arena, match));

    Plan *peers = inequality_join_add_window(arena, match);
    peers->window.partition_count++; /* the day now partitions, and the next orders in its place */
    LIST_PUSH(arena, &peers->exprs, next);
    next = build_window_call(context, peers, STR("next"), BUILD_CALL(context, "last_value", next),
                             (Frame){.start = INT64_MIN, .end = INT64_MAX});
    inequality_join_keep_last(optimizer, match, next);
}

/* Looks for the join in *plan and below. `order` is the window's first ORDER BY key. `read` holds the columns by which
 * rows are partitioned, joined or dropped above *plan. None may be of b: the pairs that share their other row must all
 * be kept or all be dropped, and be ranked together. */
static void find_join(Optimizer *optimizer, Plan *plan, const Expr *order, bool descending, ColumnSet read) {
    Arena *arena = optimizer->arena;
    if (expr_list_is_volatile(plan->exprs)) return;
    if (plan->kind == PLAN_PROJECT) {
        Substitution definitions = build_definitions(arena, plan);
        order = substitute_inline(arena, &definitions, order);
        for (size_t i = 0; i < plan->columns.count; i++)
            if (column_set_has(read, plan->columns.at[i].id)) expr_columns(arena, plan->exprs.at[i], &read);
        if (order) find_join(optimizer, plan->inputs.at[0], order, descending, read);
        return;
    }
    if (plan->kind != PLAN_FILTER && (plan->kind != PLAN_JOIN || plan->join.kind == JOIN_SINGLE)) return;

    size_t side =
        plan->kind == PLAN_FILTER || expr_reads_only(order, plan_output_set(arena, plan->inputs.at[0])) ? 0 : 1;
    Plan *input = plan->inputs.at[side];
    InequalityJoin match;
    if (inequality_join_recognize(optimizer, plan, side, &match) &&
        !expr_any_reads(plan_output_exprs(arena, input), read) && rises_with(match.inequality->args.at[0], order) &&
        descending == is_less(match.inequality)) {
        keep_last_peers(optimizer, &match);
    } else if (expr_reads_only(order, plan_output_set(arena, input))) {
        expr_list_columns(arena, plan->exprs, &read);
        find_join(optimizer, input, order, descending, read);
    }
}

static Error *visit_window(Plan **slot, void *state) {
    Optimizer *optimizer = state;
    Plan *window = *slot;
    if (window->kind != PLAN_WINDOW || window->window.rank_limit != 1 || window->window.orders.count == 0 ||
        expr_list_is_volatile(window->exprs))
        return NULL;
    ExprList keys = plan_keys(window);
    ColumnSet read = {0};
    expr_list_columns(optimizer->arena, keys, &read);
    find_join(optimizer, window->inputs.at[0], window->exprs.at[keys.count], window->window.orders.at[0].descending,
              read);
    return NULL;
}

Error *narrow_asof_joins(Optimizer *optimizer, Plan **slot) {
    return plan_rewrite(slot, visit_window, optimizer);
}
