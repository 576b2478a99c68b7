#include "engine/optimizer/physical/join_alternatives.h"

#include "engine/functions/resolve.h"
#include "engine/optimizer/cost/cardinality.h"
#include "engine/optimizer/rewrite/conditions.h"

#include <math.h>

/* Each branch takes an index of its own, and each pair is checked against the branches before. */
enum { MOST_BRANCHES = 64 };

/* The values that a CASE or a COALESCE may take, and in `guards` something that holds where it takes each. */
static ExprList choices_of(Context *context, const Expr *expr, ExprList *guards) {
    Arena *arena = context->arena;
    ExprList args = expr->args, values = {0};
    for (size_t i = 0; i < args.count && expr->kind == EXPR_COALESCE; i++) {
        LIST_PUSH(arena, guards, i ? BUILD_CALL(context, "isnull", args.at[0]) : expr_int(arena, TYPE_BOOLEAN, true));
        LIST_PUSH(arena, &values, args.at[i]);
    }
    for (size_t i = 0; i < args.count && expr->kind == EXPR_CASE; i += 2) {
        bool is_else = i + 1 == args.count;
        LIST_PUSH(arena, guards, is_else ? expr_int(arena, TYPE_BOOLEAN, true) : args.at[i]);
        LIST_PUSH(arena, &values, args.at[i + !is_else]);
    }
    return values;
}

/* Conditions of which one must hold for this one to; none if it is of no such form. */
static ExprList branches_of(Context *context, const Expr *condition) {
    Arena *arena = context->arena;
    if (condition->kind == EXPR_OR) return condition->args;
    bool compares = is_equality(condition);
    size_t side =
        compares && (condition->args.at[1]->kind == EXPR_CASE || condition->args.at[1]->kind == EXPR_COALESCE);

    ExprList guards = {0}, values = choices_of(context, compares ? condition->args.at[side] : condition, &guards);
    ExprList branches = {0};
    for (size_t i = 0; i < values.count; i++) {
        const Expr *test = values.at[i];
        if (compares)
            test = resolve_fold(arena,
                                expr_with_args(arena, condition, EXPR_LIST(arena, test, condition->args.at[!side])));
        if (!condition_never_holds(test))
            LIST_PUSH(arena, &branches, expr_all(arena, EXPR_LIST(arena, test, guards.at[i])));
    }
    return branches;
}

/* A test of one input alone is a key too: test = true, by which the rows that pass match every row of the other. */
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
    if (branches.count > MOST_BRANCHES) return keys;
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

ExprList join_alternatives_choose(const Optimizer *optimizer, ExprList conditions, const ColumnSet sides[2],
                                  double share) {
    ExprList best = {0};
    for (size_t i = 0; i < conditions.count; i++) {
        if (expr_is_volatile(conditions.at[i])) continue;
        double own_share = 0;
        ExprList keys =
            keys_of_branches(optimizer, branches_of(optimizer->context, conditions.at[i]), sides, &own_share);
        if (keys.count == 0 || own_share >= share) continue;
        share = own_share;
        best = keys;
    }
    return best;
}
