/* join_methods.c: chooses how each join finds its pairs (JoinMethod). */
#include "engine/optimizer/cost/cardinality.h"
#include "engine/optimizer/physical/join_ranges.h"
#include "engine/optimizer/rewrite/conditions.h"

#include <math.h>

/* The share of the pairs that no inequality, one and two are taken to leave. */
static const double RANGE_SHARES[] = {1, 1.0 / 3, 0.01};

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

static void take_ranges(Arena *arena, Plan *join, JoinRanges ranges, ExprList *conditions) {
    ExprList taken = {0}, rest = {0};
    for (size_t i = 0; i < ranges.count; i++) {
        LIST_PUSH(arena, &join->exprs, ranges.at[i].inequality);
        join->join.inequalities[join->join.inequality_count++] = ranges.at[i].use;
        join->join.method = JOIN_BY_RANGE;
        if (!ranges.at[i].use.implied) LIST_PUSH(arena, &taken, ranges.at[i].condition);
    }
    for (size_t i = 0; i < conditions->count; i++)
        if (expr_index(taken, conditions->at[i]) == STR_NOT_FOUND) LIST_PUSH(arena, &rest, conditions->at[i]);
    *conditions = rest;
}

/* The conditions of which one must hold for this one to: the operands of an OR, or the results of a CASE. */
static ExprList branches_of(Arena *arena, const Expr *condition) {
    ExprList args = condition->args, branches = {0};
    if (condition->kind != EXPR_OR && condition->kind != EXPR_CASE) return branches;
    for (size_t i = 0; i < args.count; i++) {
        bool is_branch = condition->kind == EXPR_OR || i % 2 == 1 || i + 1 == args.count;
        if (is_branch && !condition_never_holds(args.at[i])) LIST_PUSH(arena, &branches, args.at[i]);
    }
    return branches;
}

/* A test of one input alone is a key too. In a.x = b.x OR b.x IS NULL, the rows of b that pass it match all of a. */
static const Expr *as_any_key(const Optimizer *optimizer, const Expr *part, const ColumnSet sides[2]) {
    Arena *arena = optimizer->arena;
    if (expr_can_fail(part)) return NULL;
    if (is_operand_of(part, sides[0]) || is_operand_of(part, sides[1])) {
        const Expr *yes = expr_int(arena, TYPE_BOOLEAN, true);
        bool on_left = is_operand_of(part, sides[0]);
        return BUILD_CALL(optimizer->context, "=", on_left ? part : yes, on_left ? yes : part);
    }
    return condition_as_key(arena, part, sides[0], sides[1]);
}

/* The most selective key of each branch, and the share of the pairs that they leave; none if a branch has no key. */
static ExprList keys_of_branches(const Optimizer *optimizer, ExprList branches, const ColumnSet sides[2],
                                 double *share) {
    ExprList keys = {0};
    for (size_t i = 0; i < branches.count; i++) {
        ExprList parts = {0};
        condition_split(optimizer->arena, branches.at[i], &parts);
        const Expr *best = NULL;
        double least = INFINITY;
        for (size_t k = 0; k < parts.count; k++) {
            const Expr *key = as_any_key(optimizer, parts.at[k], sides);
            if (!key || condition_selectivity(optimizer, parts.at[k]) >= least) continue;
            least = condition_selectivity(optimizer, parts.at[k]);
            best = key;
        }
        if (!best) return (ExprList){0};
        LIST_PUSH(optimizer->arena, &keys, best);
        *share += least;
    }
    return keys;
}

/* Takes the keys of the condition whose branches leave the fewest pairs, if that is less than this share. The condition
 * stays among the others. */
static void take_alternative_keys(Optimizer *optimizer, Plan *join, ExprList conditions, const ColumnSet sides[2],
                                  double most) {
    for (size_t i = 0; i < conditions.count; i++) {
        if (expr_is_volatile(conditions.at[i])) continue;
        double share = 0;
        ExprList keys = keys_of_branches(optimizer, branches_of(optimizer->arena, conditions.at[i]), sides, &share);
        if (keys.count == 0 || share >= most) continue;
        most = share;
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
    if (optimizer->enabled && !keys_leave_few_pairs(optimizer, join, join->exprs)) {
        JoinRanges ranges = join_ranges_choose(optimizer->context, residual, sides);
        if (join->join.key_count == 0)
            take_alternative_keys(optimizer, join, residual, sides, RANGE_SHARES[ranges.count]);
        if (join->join.method == JOIN_BY_HASH) take_ranges(arena, join, ranges, &residual);
    }
    expr_append(arena, &join->exprs, residual);
    join->join.build = 1;
    return NULL;
}

Error *choose_join_methods(Optimizer *optimizer, Plan **slot) {
    return plan_rewrite(slot, choose_method, optimizer);
}
