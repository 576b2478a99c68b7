/* filter_pushdown.c: predicate pushdown. Conditions are carried down the plan, so that rows are dropped before work is
 * spent on them, and so that scans can tell which partitions, buckets and blocks to leave closed.
 *
 * Two kinds of condition are held back. A volatile one, such as rand() < 0.1, stays where it was written. One that can
 * fail, such as x DIV y > 1, never passes a join or another condition, since it would then see rows that the query
 * drops. */
#include "engine/optimizer/passes.h"
#include "engine/optimizer/rewrite/conditions.h"

/* Conditions copied from one side of a join key to the other. More add little, and comparing them is quadratic. */
enum { INFERRED_PER_KEY = 8 };

static Plan *push(Context *context, Plan *plan, ExprList conditions);

/* Through nodes other than joins. */

/* The columns on which it makes no difference whether rows are dropped before the node or after, in terms of the
 * input. */
static Substitution columns_that_pass(Arena *arena, const Plan *plan, size_t input) {
    Substitution passing = {0};
    if (plan->kind == PLAN_SORT || plan->kind == PLAN_GENERATE) {
        passing.from = passing.to = plan_output_exprs(arena, plan->inputs.at[0]);
    } else if (plan->kind == PLAN_WINDOW) {
        for (size_t i = 0; i < plan->window.partition_count; i++) {
            const Expr *key = plan->exprs.at[i];
            if (key->kind == EXPR_COLUMN && equal_means_same(key->type)) substitution_add(arena, &passing, key, key);
        }
    } else {
        size_t count = plan->kind == PLAN_AGGREGATE ? plan->aggregate.key_count : plan->columns.count;
        for (size_t i = 0; i < count; i++) {
            const Expr *value = plan->exprs.at[input * count + i];
            if (expr_is_volatile(value) || (plan->kind == PLAN_EXPAND && !plan_same_in_all_sets(plan, i))) continue;
            if (plan->kind == PLAN_AGGREGATE && !equal_means_same(value->type)) continue;
            substitution_add(arena, &passing, plan_column_expr(arena, plan->columns.at[i]), value);
        }
    }
    return passing;
}

static bool lets_conditions_pass(const Plan *plan) {
    /* Without keys, an empty input still gives one row. */
    if (plan->kind == PLAN_AGGREGATE) return plan->aggregate.key_count > 0;
    return plan->kind == PLAN_PROJECT || plan->kind == PLAN_EXPAND || plan->kind == PLAN_UNION ||
           plan->kind == PLAN_SORT || plan->kind == PLAN_WINDOW || plan->kind == PLAN_GENERATE;
}

static Plan *push_through(Context *context, Plan *plan, ExprList conditions) {
    Arena *arena = context->arena;
    bool passes = conditions.count && lets_conditions_pass(plan);
    bool *stays = ARENA_ARRAY(arena, bool, conditions.count);
    for (size_t input = 0; input < plan->inputs.count; input++) {
        ExprList below = {0};
        Substitution passing = passes ? columns_that_pass(arena, plan, input) : (Substitution){0};
        bool rows_dropped = plan->kind == PLAN_GENERATE; /* between the input and the condition */
        for (size_t i = 0; i < conditions.count && passes; i++) {
            const Expr *inlined = substitute_inline(arena, &passing, conditions.at[i]);
            if (inlined && !(rows_dropped && expr_can_fail(inlined)))
                condition_split(arena, inlined, &below);
            else
                stays[i] = rows_dropped = true;
        }
        plan->inputs.at[input] = push(context, plan->inputs.at[input], below);
    }

    ExprList above = {0};
    for (size_t i = 0; i < conditions.count; i++)
        if (stays[i] || !passes) LIST_PUSH(arena, &above, conditions.at[i]);
    return build_filter(context, plan, above);
}

/* Transitive predicates, across join keys: from a.k = b.k and a.k < 5 follows b.k < 5. */

typedef struct {
    Arena *arena;
    const Expr *subject; /* the column to state them of */
    ExprList found;
} InferredPredicates;

static void infer_from(InferredPredicates *inferred, ExprList conditions, ColumnId column) {
    Substitution restated = {0};
    substitution_add(inferred->arena, &restated, expr_column(inferred->arena, column, inferred->subject->type),
                     inferred->subject);
    ExprList parts = conditions_split(inferred->arena, conditions);
    for (size_t i = 0; i < parts.count && inferred->found.count < INFERRED_PER_KEY; i++) {
        const Expr *predicate =
            condition_is_cheap(parts.at[i]) ? substitute_inline(inferred->arena, &restated, parts.at[i]) : NULL;
        if (predicate) LIST_PUSH(inferred->arena, &inferred->found, predicate);
    }
}

/* Finds conditions that hold for the column in every row of the plan. */
static void infer(InferredPredicates *inferred, const Plan *plan, ColumnId column) {
    if (plan->kind == PLAN_FILTER || plan->kind == PLAN_SCAN) infer_from(inferred, plan->exprs, column);
    if (plan->kind == PLAN_FILTER || plan->kind == PLAN_SORT || plan->kind == PLAN_LIMIT || plan->kind == PLAN_WINDOW) {
        infer(inferred, plan->inputs.at[0], column);
    } else if (plan->kind == PLAN_PROJECT || plan->kind == PLAN_AGGREGATE) {
        for (size_t i = 0; i < plan->columns.count; i++) {
            if (plan->columns.at[i].id != column) continue;
            if (plan->exprs.at[i]->kind == EXPR_COLUMN) infer(inferred, plan->inputs.at[0], plan->exprs.at[i]->column);
            break;
        }
    } else if (plan->kind == PLAN_JOIN) {
        for (size_t side = 0; side < 2; side++)
            if (!join_keeps_unmatched(plan->join.kind, !side)) infer(inferred, plan->inputs.at[side], column);
    }
}

/* What rows of one input must satisfy to match any row of the other, and are not yet known to. */
static ExprList derive_for(Arena *arena, const Plan *join, const ColumnSet columns[2], size_t side) {
    ExprList derived = {0};
    if (join_keeps_unmatched(join->join.kind, side)) return derived;
    for (size_t i = 0; i < join->exprs.count; i++) {
        const Expr *key = condition_as_key(arena, join->exprs.at[i], columns[side], columns[!side]);
        if (!key) continue;
        const Expr *own = key->args.at[0], *other = key->args.at[1];
        if (own->kind != EXPR_COLUMN || other->kind != EXPR_COLUMN || !equal_means_same(own->type)) continue;
        InferredPredicates theirs = {arena, own, {0}}, ours = {arena, own, {0}};
        infer(&theirs, join->inputs.at[!side], other->column);
        if (theirs.found.count) infer(&ours, join->inputs.at[side], own->column);
        for (size_t k = 0; k < theirs.found.count; k++) {
            if (expr_index(ours.found, theirs.found.at[k]) != STR_NOT_FOUND) continue;
            LIST_PUSH(arena, &ours.found, theirs.found.at[k]);
            LIST_PUSH(arena, &derived, theirs.found.at[k]);
        }
    }
    return derived;
}

/* Through joins. */

/* An outer join need not keep unmatched rows if a condition above drops them for their NULLs. */
static JoinKind narrowest_kind(Arena *arena, JoinKind kind, const ColumnSet columns[2], ExprList above) {
    if (kind != JOIN_LEFT && kind != JOIN_RIGHT && kind != JOIN_FULL) return kind;
    bool keeps[2];
    for (size_t side = 0; side < 2; side++) {
        keeps[side] = join_keeps_unmatched(kind, side);
        for (size_t i = 0; i < above.count && keeps[side]; i++)
            keeps[side] = !condition_rejects_nulls(arena, above.at[i], columns[!side]);
    }
    if (keeps[0]) return keeps[1] ? JOIN_FULL : JOIN_LEFT;
    return keeps[1] ? JOIN_RIGHT : JOIN_INNER;
}

/* Whether the condition would be the key of a join, at or below this one, that was written as FROM a, b. */
static bool keys_cross_join(Arena *arena, const Plan *plan, const Expr *condition) {
    if (plan->kind != PLAN_JOIN || plan->join.kind != JOIN_INNER || plan->exprs.count) return false;
    ColumnSet left = plan_output_set(arena, plan->inputs.at[0]), right = plan_output_set(arena, plan->inputs.at[1]);
    return condition_as_key(arena, condition, left, right) || keys_cross_join(arena, plan->inputs.at[0], condition);
}

/* Hands each condition to an open input that has its columns, and returns the others. What those imply for one input
 * alone goes there as well. */
static ExprList hand_to_inputs(Arena *arena, const Plan *join, ExprList conditions, const ColumnSet columns[2],
                               const bool open[2], ExprList below[2]) {
    ExprList rest = {0};
    for (size_t i = 0; i < conditions.count; i++) {
        const Expr *condition = conditions.at[i];
        size_t side = open[0] && expr_reads_only(condition, columns[0]) ? 0 : 1;
        if (open[side] && expr_reads_only(condition, columns[side]) && !expr_is_volatile(condition) &&
            (!expr_can_fail(condition) || keys_cross_join(arena, join->inputs.at[side], condition))) {
            LIST_PUSH(arena, &below[side], condition);
            continue;
        }

        LIST_PUSH(arena, &rest, condition);
        for (side = 0; side < 2 && condition->kind == EXPR_OR; side++) {
            const Expr *implied = open[side] ? condition_implied(arena, condition, columns[side]) : NULL;
            if (implied) LIST_PUSH(arena, &below[side], implied);
        }
    }
    return rest;
}

/* LEFT JOIN b ON a.k = b.k WHERE b.k IS NULL is how Hive's users write an anti join. */
static bool tests_for_no_match(Arena *arena, const Plan *join, ColumnSet right, ExprList above) {
    for (size_t i = 0; i < above.count && join->join.kind == JOIN_LEFT; i++) {
        const Expr *column = condition_as_null_test(above.at[i]);
        if (!column || !column_set_has(right, column->column)) continue;
        ColumnSet tested = {0};
        column_set_add(arena, &tested, column->column);
        if (condition_rejects_nulls(arena, expr_all(arena, join->exprs), tested)) return true;
    }
    return false;
}

static Plan *as_anti_join(Arena *arena, Plan *join, ColumnSet right) {
    Plan *project = build_identity(arena, join);
    for (size_t i = 0; i < project->columns.count; i++)
        if (column_set_has(right, project->columns.at[i].id))
            project->exprs.at[i] = expr_null(arena, project->columns.at[i].type);
    join->join.kind = JOIN_ANTI;
    return project;
}

static Plan *push_into_join(Context *context, Plan *join, ExprList above) {
    Arena *arena = context->arena;
    Plan **inputs = join->inputs.at;
    ColumnSet columns[2] = {plan_output_set(arena, inputs[0]), plan_output_set(arena, inputs[1])};
    JoinKind kind = join->join.kind = narrowest_kind(arena, join->join.kind, columns, above);
    if (tests_for_no_match(arena, join, columns[1], above))
        return push(context, as_anti_join(arena, join, columns[1]), above);
    bool keeps[2] = {join_keeps_unmatched(kind, 0), join_keeps_unmatched(kind, 1)};

    /* ON may drop rows early unless they are kept without a match; WHERE, unless they may be replaced by NULLs. */
    ExprList below[2] = {0};
    join->exprs = hand_to_inputs(arena, join, conditions_split(arena, join->exprs), columns,
                                 (bool[]){!keeps[0], !keeps[1]}, below);
    above = hand_to_inputs(arena, join, above, columns, (bool[]){!keeps[1], kind == JOIN_INNER || kind == JOIN_RIGHT},
                           below);
    if (kind == JOIN_INNER) {
        expr_append(arena, &join->exprs, above);
        above.count = 0;
    }

    for (size_t side = 0; side < 2; side++) inputs[side] = build_filter(context, inputs[side], below[side]);
    for (size_t side = 0; side < 2; side++)
        inputs[side] = push(context, inputs[side], derive_for(arena, join, columns, side));
    return build_filter(context, join, above);
}

/* The walk. */

static Plan *push_into_filter(Context *context, const Plan *filter, ExprList conditions) {
    Arena *arena = context->arena;
    ExprList all = conditions_split(arena, filter->exprs), moving = {0}, staying = {0};
    expr_append(arena, &all, conditions);
    for (size_t i = 0; i < all.count; i++) {
        bool stays = expr_is_volatile(all.at[i]) || (staying.count && expr_can_fail(all.at[i]));
        LIST_PUSH(arena, stays ? &staying : &moving, all.at[i]);
    }
    return build_filter(context, push(context, filter->inputs.at[0], moving), staying);
}

/* Comparisons go first. The others keep their order, since one may guard the next: b * b > 0 AND a DIV b > 1. */
static Plan *push_into_scan(Arena *arena, Plan *scan, ExprList conditions) {
    for (size_t i = 0; i < conditions.count; i++)
        if (condition_is_cheap(conditions.at[i])) LIST_PUSH(arena, &scan->exprs, conditions.at[i]);
    for (size_t i = 0; i < conditions.count; i++)
        if (!condition_is_cheap(conditions.at[i])) LIST_PUSH(arena, &scan->exprs, conditions.at[i]);
    return scan;
}

/* A plan for the rows of `plan` that satisfy the conditions, which are split and not volatile. */
static Plan *push(Context *context, Plan *plan, ExprList conditions) {
    Arena *arena = context->arena;
    for (size_t i = 0; i < conditions.count; i++) {
        if (!condition_never_holds(conditions.at[i])) continue;
        Plan *nothing = plan_create(arena, PLAN_VALUES, NULL);
        nothing->columns = plan_output(arena, plan);
        return nothing;
    }
    if (plan->kind == PLAN_FILTER) return push_into_filter(context, plan, conditions);
    if (plan->kind == PLAN_SCAN) return push_into_scan(arena, plan, conditions);
    if (plan->kind == PLAN_JOIN) return push_into_join(context, plan, conditions);
    return push_through(context, plan, conditions);
}

Error *push_filters(Optimizer *optimizer, Plan **slot) {
    *slot = push(optimizer->context, *slot, (ExprList){0});
    return NULL;
}
