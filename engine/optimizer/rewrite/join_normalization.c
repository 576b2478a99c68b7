/* join_normalization.c: rewrites joins in the forms that the later passes can work with. */
#include "engine/optimizer/passes.h"
#include "engine/optimizer/rewrite/conditions.h"

/* Whether the condition is `a IS NULL AND b IS NULL`, for the operands of an equality in either order. */
static bool tests_both_null(const Expr *condition, const Expr *equality) {
    if (condition->kind != EXPR_AND || condition->args.count != 2) return false;
    const Expr *first = condition->args.at[0], *second = condition->args.at[1];
    if (!expr_calls(first, FN_IS_NULL) || !expr_calls(second, FN_IS_NULL)) return false;
    for (size_t side = 0; side < 2; side++)
        if (expr_equal(first->args.at[0], equality->args.at[side]) &&
            expr_equal(second->args.at[0], equality->args.at[!side]))
            return true;
    return false;
}

/* `a = b OR (a IS NULL AND b IS NULL)` keeps the same rows as `a <=> b`, which can be the key of a hash join. */
static const Expr *with_null_safe_equality(Context *context, const Expr *condition) {
    if (condition->kind != EXPR_OR || condition->args.count != 2 || expr_is_volatile(condition)) return condition;
    for (size_t side = 0; side < 2; side++) {
        const Expr *equality = condition->args.at[side];
        if (!expr_calls(equality, FN_EQUAL)) continue;

        /* IS NULL is written on the columns, and not on the casts that widen them for the comparison. */
        ExprList operands = expr_list(context->arena, equality->args.at, 2);
        for (size_t i = 0; i < 2; i++) {
            const Expr *operand = operands.at[i], *cast = expr_calls(operand, FN_CAST) ? operand->args.at[0] : NULL;
            if (cast && ((type_is_integer(cast->type) && type_is_integer(operand->type)) ||
                         (type_is_text(cast->type) && type_is_text(operand->type))))
                operands.at[i] = cast;
        }
        if (tests_both_null(condition->args.at[!side], expr_with_args(context->arena, equality, operands)))
            return build_call(context, "<=>", equality->args);
    }
    return condition;
}

/* NOT (a.last < b.first OR a.first > b.last) is how people say that ranges overlap. */
static const Expr *move_not_inwards(const Expr *expr, void *context) {
    if (!expr_calls(expr, FN_NOT) || expr_is_volatile(expr)) return NULL;
    return condition_negated(context, expr->args.at[0]);
}

static bool has_one_row(const Plan *plan) {
    if (plan->kind == PLAN_PROJECT) return has_one_row(plan->inputs.at[0]);
    if (plan->kind == PLAN_VALUES) return plan->values.row_count == 1;
    return plan->kind == PLAN_AGGREGATE && plan->aggregate.key_count == 0;
}

/* A scalar subquery that reads nothing of the outer query is a table of exactly one row. Joined as such, it can go
 * wherever its value drops rows soonest. As in Hive, a second row is then an error even if the outer query has none. */
static void join_scalar_as_table(Context *context, Plan *join) {
    Plan **subquery = &join->inputs.at[1];
    if (!has_one_row(*subquery)) {
        if (has_one_row(join->inputs.at[0])) return;
        *subquery = build_join(context, JOIN_SINGLE, build_one_row(context), *subquery, (ExprList){0});
    }
    join->join.kind = JOIN_INNER;
}

static Error *normalize(Plan **slot, void *state) {
    const Optimizer *optimizer = state;
    Context *context = optimizer->context;
    Plan *plan = *slot;
    if (plan->kind != PLAN_JOIN && plan->kind != PLAN_FILTER) return NULL;
    plan_unshare_lists(context->arena, plan);
    for (size_t i = 0; i < plan->exprs.count; i++) {
        const Expr *condition = plan->exprs.at[i];
        if (optimizer->enabled) condition = expr_rewrite(context->arena, condition, move_not_inwards, context);
        plan->exprs.at[i] = with_null_safe_equality(context, condition);
    }
    if (plan->kind == PLAN_JOIN && plan->join.kind == JOIN_SINGLE && plan->exprs.count == 0)
        join_scalar_as_table(context, plan);
    return NULL;
}

/* Moves an equality into the lowest inner join that has all its columns, and says whether there was one. This much of
 * push_filters is always needed, or FROM a, b WHERE a.k = b.k would pair every row with every other. */
static bool sink_equality(Arena *arena, Plan *plan, const Expr *equality) {
    if (plan->kind == PLAN_FILTER) return sink_equality(arena, plan->inputs.at[0], equality);
    if (plan->kind != PLAN_JOIN) return false;
    for (size_t side = 0; side < 2; side++)
        if (expr_reads_only(equality, plan_output_set(arena, plan->inputs.at[side])))
            return !join_keeps_unmatched(plan->join.kind, !side) &&
                   sink_equality(arena, plan->inputs.at[side], equality);
    if (plan->join.kind != JOIN_INNER) return false;
    LIST_PUSH(arena, &plan->exprs, equality);
    return true;
}

static Error *sink_equalities(Plan **slot, void *context) {
    Arena *arena = ((Context *)context)->arena;
    Plan *filter = *slot;
    if (filter->kind != PLAN_FILTER) return NULL;
    ExprList parts = conditions_split(arena, filter->exprs), rest = {0};
    for (size_t i = 0; i < parts.count; i++) {
        const Expr *part = parts.at[i];
        if (!is_equality(part) || expr_is_volatile(part) || !sink_equality(arena, filter->inputs.at[0], part))
            LIST_PUSH(arena, &rest, part);
    }
    *slot = build_filter(context, filter->inputs.at[0], rest);
    return NULL;
}

Error *normalize_joins(Optimizer *optimizer, Plan **slot) {
    TRY(plan_rewrite(slot, normalize, optimizer));
    return optimizer->enabled ? NULL : plan_rewrite(slot, sink_equalities, optimizer->context);
}
