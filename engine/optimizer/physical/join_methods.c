/* join_methods.c: chooses how each join finds its pairs (JoinMethod). */
#include "engine/optimizer/cost/cardinality.h"
#include "engine/optimizer/rewrite/conditions.h"

/* Moves the equalities between the inputs to the join's expressions. One that can fail would be computed for rows that
 * the others drop, so it is taken only if there is no other. */
static void take_keys(Arena *arena, Plan *join, ExprList *conditions, const ColumnSet sides[2]) {
    for (int may_fail = 0; may_fail < 2 && join->exprs.count == 0; may_fail++) {
        ExprList rest = {0};
        for (size_t i = 0; i < conditions->count; i++) {
            const Expr *key = condition_as_key(arena, conditions->at[i], sides[0], sides[1]);
            if (key && !may_fail && expr_can_fail(key)) key = NULL;
            LIST_PUSH(arena, key ? &join->exprs : &rest, key ? key : conditions->at[i]);
        }
        *conditions = rest;
    }
}

static const Expr *as_inequality(Context *context, const Expr *condition, const ColumnSet sides[2]) {
    if (!is_inequality(condition) || expr_is_volatile(condition) || expr_can_fail(condition)) return NULL;
    const Expr *a = condition->args.at[0], *b = condition->args.at[1];
    if (!type_equal(a->type, b->type) || type_is_nested(a->type)) return NULL;
    if (is_operand_of(a, sides[0]) && is_operand_of(b, sides[1])) return condition;
    if (!is_operand_of(b, sides[0]) || !is_operand_of(a, sides[1])) return NULL;
    static const char *const mirrored[] = {
        [FN_LESS] = ">", [FN_LESS_EQUAL] = ">=", [FN_GREATER] = "<", [FN_GREATER_EQUAL] = "<="};
    return BUILD_CALL(context, mirrored[expr_function_id(condition)], b, a);
}

/* Beside keys, inequalities are worth an ordered index only if a key has many rows. */
static bool keys_are_enough(const Optimizer *optimizer, const Plan *join) {
    enum { FEW_PAIRS_PER_ROW = 16 };
    double left = join->inputs.at[0]->estimated_rows, right = join->inputs.at[1]->estimated_rows;
    if (join->exprs.count == 0) return MIN_OF(left, right) <= 1;
    JoinInputs inputs = join_inputs(optimizer->arena, join->inputs.at[0], join->inputs.at[1]);
    return estimate_join(optimizer, JOIN_INNER, inputs, join->exprs) <= FEW_PAIRS_PER_ROW * (left + right);
}

static void take_inequalities(Optimizer *optimizer, Plan *join, ExprList *conditions, const ColumnSet sides[2]) {
    ExprList rest = {0};
    for (size_t i = 0; i < conditions->count; i++) {
        const Expr *taken =
            join->join.inequality_count < 2 ? as_inequality(optimizer->context, conditions->at[i], sides) : NULL;
        LIST_PUSH(optimizer->arena, taken ? &join->exprs : &rest, taken ? taken : conditions->at[i]);
        join->join.inequality_count += taken != NULL;
    }
    *conditions = rest;
    if (join->join.inequality_count) join->join.method = JOIN_BY_RANGE;
}

/* An OR gives a key for each branch, if every branch has one. It stays among the conditions. */
static void take_alternative_keys(Optimizer *optimizer, Plan *join, ExprList conditions, const ColumnSet sides[2]) {
    Arena *arena = optimizer->arena;
    for (size_t i = 0; i < conditions.count && join->exprs.count == 0; i++) {
        const Expr *any = conditions.at[i];
        if (any->kind != EXPR_OR || expr_is_volatile(any)) continue;
        ExprList keys = {0};
        for (size_t branch = 0; branch < any->args.count && keys.count == branch; branch++) {
            ExprList parts = {0};
            condition_split(arena, any->args.at[branch], &parts);
            const Expr *best = NULL;
            for (size_t k = 0; k < parts.count; k++) {
                const Expr *key = condition_as_key(arena, parts.at[k], sides[0], sides[1]);
                if (!key || expr_can_fail(key)) continue;
                if (!best || condition_selectivity(optimizer, key) < condition_selectivity(optimizer, best)) best = key;
            }
            if (best) LIST_PUSH(arena, &keys, best);
        }
        if (keys.count < any->args.count) continue;
        join->exprs = keys;
        join->join.key_count = keys.count;
        join->join.method = JOIN_BY_ANY_KEY;
    }
}

/* A key may be volatile: ON nvl(a.k, rand()) = b.k is how Hive's users spread a skewed NULL. */
static Error *choose_method(Plan **slot, void *context) {
    Optimizer *optimizer = context;
    Arena *arena = optimizer->arena;
    Plan *join = *slot;
    if (join->kind != PLAN_JOIN) return NULL;
    ColumnSet sides[2] = {plan_output_set(arena, join->inputs.at[0]), plan_output_set(arena, join->inputs.at[1])};
    ExprList residual = conditions_split(arena, join->exprs);

    join->exprs = (ExprList){0};
    take_keys(arena, join, &residual, sides);
    join->join.key_count = join->exprs.count;
    if (optimizer->enabled && !keys_are_enough(optimizer, join)) {
        take_alternative_keys(optimizer, join, residual, sides);
        if (join->join.method == JOIN_BY_HASH) take_inequalities(optimizer, join, &residual, sides);
    }
    expr_append(arena, &join->exprs, residual);
    join->join.build = 1;
    return NULL;
}

Error *choose_join_methods(Optimizer *optimizer, Plan **slot) {
    return plan_rewrite(slot, choose_method, optimizer);
}
