/* join_methods.c: chooses how each join finds its pairs (JoinMethod). */
#include "engine/optimizer/cost/cardinality.h"
#include "engine/optimizer/physical/join_alternatives.h"
#include "engine/optimizer/physical/join_ranges.h"
#include "engine/optimizer/rewrite/conditions.h"

/* The share of the pairs that no inequality, one and two are taken to leave. */
static const double RANGE_SHARES[] = {1, 1.0 / 3, 0.01};

/* Those of the conditions that can be tried on every row of one input, without the others. */
static ExprList conditions_on_input(Arena *arena, ExprList conditions, ColumnSet columns) {
    ExprList own = {0};
    for (size_t i = 0; i < conditions.count; i++) {
        const Expr *condition = conditions.at[i];
        bool is_unprotected = own.count < i && expr_can_fail(condition);
        if (expr_reads_only(condition, columns) && !expr_is_volatile(condition) && !is_unprotected)
            LIST_PUSH(arena, &own, condition);
    }
    return own;
}

/* Keys are computed before any other condition is tried. So an operand that can fail is made NULL for the rows that the
 * earlier conditions on its own input drop, as in ON a.n <> 0 AND 100 DIV a.n = b.share. */
static const Expr *guard_key(Context *context, const Expr *key, ExprList earlier, const ColumnSet sides[2]) {
    Arena *arena = context->arena;
    ExprList operands = expr_list(arena, key->args.at, 2);
    for (size_t side = 0; side < 2; side++) {
        const Expr *operand = operands.at[side];
        ExprList guards = conditions_on_input(arena, earlier, sides[side]);
        if (guards.count && expr_can_fail(operand))
            operands.at[side] = build_if(context, expr_all(arena, guards), operand, expr_null(arena, operand->type));
    }
    return expr_with_args(arena, key, operands);
}

/* Moves the equalities between the inputs to the join's expressions. One that can fail would be computed for rows that
 * the others drop, so it is taken only if there is no other. */
static void take_keys(Context *context, Plan *join, ExprList *conditions, const ColumnSet sides[2]) {
    Arena *arena = context->arena;
    for (int may_fail = 0; may_fail < 2 && join->exprs.count == 0; may_fail++) {
        ExprList rest = {0};
        for (size_t i = 0; i < conditions->count; i++) {
            const Expr *key = condition_as_key(arena, conditions->at[i], sides[0], sides[1]);
            if (key && expr_can_fail(key))
                key = may_fail ? guard_key(context, key, expr_slice(*conditions, 0, i), sides) : NULL;
            LIST_PUSH(arena, key ? &join->exprs : &rest, key ? key : conditions->at[i]);
        }
        *conditions = rest;
    }
}

static void take_ranges(Arena *arena, Plan *join, JoinRanges ranges, ExprList *conditions) {
    ExprList taken = {0}, rest = {0};
    for (size_t i = 0; i < ranges.count; i++) {
        LIST_PUSH(arena, &join->exprs, ranges.at[i].inequality);
        join->join.inequalities[join->join.inequality_count++] = ranges.at[i].use;
        if (!ranges.at[i].use.implied) LIST_PUSH(arena, &taken, ranges.at[i].condition);
    }
    for (size_t i = 0; i < conditions->count; i++)
        if (expr_index(taken, conditions->at[i]) == STR_NOT_FOUND) LIST_PUSH(arena, &rest, conditions->at[i]);
    *conditions = rest;
}

static void take_alternatives(Arena *arena, Plan *join, ExprList alternatives) {
    ExprList shared = join->exprs;
    join->exprs = (ExprList){0};
    for (size_t i = 0; i < alternatives.count; i++) {
        LIST_PUSH(arena, &join->exprs, alternatives.at[i]);
        expr_append(arena, &join->exprs, shared);
    }
    join->join.method = JOIN_BY_ANY_KEY;
    join->join.key_count = join->exprs.count;
    join->join.keys_per_set = 1 + shared.count;
}

/* Where the keys seem to be enough, the inequalities are only kept ready, in case the keys turn out to be skewed. */
static void use_other_conditions(Optimizer *optimizer, Plan *join, ExprList *conditions, const ColumnSet sides[2]) {
    double smaller_input = MIN_OF(join->inputs.at[0]->estimated_rows, join->inputs.at[1]->estimated_rows);
    if (join->join.key_count == 0 && smaller_input <= 1) return;

    JoinRanges ranges = join_ranges_choose(optimizer, *conditions, sides);
    if (join->join.key_count && keys_leave_few_pairs(optimizer, join)) {
        for (size_t i = 0; i < ranges.count; i++) ranges.at[i].use.implied = true;
        take_ranges(optimizer->arena, join, ranges, conditions);
        return;
    }

    ExprList alternatives = join_alternatives_choose(optimizer, *conditions, sides, RANGE_SHARES[ranges.count]);
    if (alternatives.count) {
        take_alternatives(optimizer->arena, join, alternatives);
    } else if (ranges.count) {
        join->join.method = JOIN_BY_RANGE;
        take_ranges(optimizer->arena, join, ranges, conditions);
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
    take_keys(optimizer->context, join, &residual, sides);
    join->join.key_count = join->exprs.count;
    if (optimizer->enabled && residual.count) use_other_conditions(optimizer, join, &residual, sides);
    expr_append(arena, &join->exprs, residual);
    join->join.build = 1;
    return NULL;
}

Error *choose_join_methods(Optimizer *optimizer, Plan **slot) {
    return plan_rewrite(slot, choose_method, optimizer);
}
