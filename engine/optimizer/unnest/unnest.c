#include "engine/optimizer/unnest/unnest.h"

#include "base/limits.h"
#include "engine/optimizer/unnest/unnest_internal.h"

Error *unnest_copy(const Unnester *unnester, const Plan *plan, ExprList *exprs, Plan **out) {
    return build_copy(unnester->context, plan, exprs, unnester->nodes_left, out);
}

Error *unnest_copy_outer(const Unnester *unnester, ExprList *exprs, Plan **out) {
    build_materialize(unnester->context, unnester->outer, ARENA_NEW(unnester->arena, MaterializedRows *));
    return unnest_copy(unnester, unnester->outer, exprs, out);
}

Error *unnest_match(const Unnester *unnester, ExprList left, ExprList right, ExprList *conditions) {
    for (size_t i = 0; i < MIN_OF(left.count, right.count); i++) {
        const Expr *same = NULL;
        TRY(resolve_builtin(unnester->context, (Span){0}, "<=>", EXPR_LIST(unnester->arena, left.at[i], right.at[i]),
                            &same));
        LIST_PUSH(unnester->arena, conditions, same);
    }
    return NULL;
}

void unnest_add_join(Unnester *unnester, JoinKind kind, RightSide side) {
    unnester->result = build_join(unnester->context, kind, unnester->result, side.plan, side.conditions);
}

/* Pulling the top of a subquery up into the join. */

/* Putting a projection's expressions in place of its columns can double their size, projection after projection. */
static bool is_too_large(ExprList exprs) {
    size_t budget = LIMIT_COLUMNS;
    for (size_t i = 0; i < exprs.count; i++)
        if (expr_exceeds(exprs.at[i], &budget)) return true;
    return false;
}

static bool pull_up_projection(const Unnester *unnester, RightSide *side) {
    Arena *arena = unnester->arena;
    Substitution columns = build_definitions(arena, side->plan);
    ExprList conditions = substitute_all(arena, &columns, side->conditions);
    ExprList values = substitute_all(arena, &columns, side->values);
    if (is_too_large(conditions) || is_too_large(values)) return false;
    /* quantified.c needs the values of a tuple apart from any outer row. */
    if (values.count > 1 && expr_any_reads(values, unnester->outer_columns)) return false;

    side->conditions = conditions;
    side->values = values;
    return true;
}

/* Takes nodes off the top for as long as outer columns are read and the join can do their work. */
static void pull_up(const Unnester *unnester, RightSide *side) {
    for (const Plan *plan = side->plan; plan_reads(plan, unnester->outer_columns); plan = side->plan) {
        /* Duplicates matter only to a subquery that must give a single row. */
        bool is_needless_distinct = plan->kind == PLAN_AGGREGATE && unnester->join->kind != JOIN_SINGLE &&
                                    plan->exprs.count && plan->aggregate.key_count == plan->exprs.count;
        if (expr_list_is_volatile(plan->exprs)) return;
        if (plan->kind == PLAN_FILTER) {
            expr_append(unnester->arena, &side->conditions, plan->exprs);
        } else if (plan->kind == PLAN_PROJECT || is_needless_distinct) {
            if (!pull_up_projection(unnester, side)) return;
        } else if (plan->kind != PLAN_SORT) {
            return;
        }
        side->plan = plan->inputs.at[0];
    }
}

Error *unnest_side(const Unnester *unnester, RightSide *side) {
    pull_up(unnester, side);
    ExprList all = side->conditions, own = {0};
    side->conditions = (ExprList){0};
    for (size_t i = 0; i < all.count; i++) {
        ExprList *part = expr_find_column(all.at[i], unnester->outer_columns) ? &side->conditions : &own;
        LIST_PUSH(unnester->arena, part, all.at[i]);
    }

    TRY(decorrelate(unnester, &side->plan, false, &side->conditions));
    side->plan = build_filter(unnester->context, side->plan, own);
    return NULL;
}

/* A subquery as a value. */

/* SELECT count(*) ... has exactly one row for each outer row, which its HAVING may then drop. */
static Error *unnest_total(Unnester *unnester, RightSide side, const Expr **out) {
    RightSide groups = {.plan = side.plan};
    TRY(decorrelate(unnester, &groups.plan, true, &groups.conditions));
    unnest_add_join(unnester, JOIN_LEFT, groups);

    *out = side.values.at[0];
    if (side.conditions.count)
        *out = build_if(unnester->context, expr_all(unnester->arena, side.conditions), *out,
                        expr_null(unnester->arena, (*out)->type));
    return build_empty_groups(unnester->context, &unnester->result, groups.plan);
}

static Error *unnest_scalar(Unnester *unnester, RightSide side, const Expr **out) {
    Context *context = unnester->context;
    Arena *arena = unnester->arena;
    pull_up(unnester, &side);
    if (side.plan->kind == PLAN_AGGREGATE && side.plan->aggregate.key_count == 0)
        return unnest_total(unnester, side, out);
    TRY(unnest_side(unnester, &side));

    /* With no match the join makes the side's columns NULL, but an expression over them need not be. */
    *out = side.values.at[0];
    if ((*out)->kind != EXPR_COLUMN || !column_set_has(plan_output_set(arena, side.plan), (*out)->column)) {
        const Expr *found = build_extend(context, &side.plan, STR("found"), expr_int(arena, TYPE_BOOLEAN, true));
        *out = build_if(context, found, *out, expr_null(arena, (*out)->type));
    }
    unnest_add_join(unnester, JOIN_SINGLE, side);
    return NULL;
}

/* The pass. */

static bool is_dependent(const Plan *plan) {
    return plan->kind == PLAN_JOIN && plan->join.dependent;
}

/* The column that a dependent join adds to its left input's, or NULL. */
static const PlanColumn *result_of(const Plan *join) {
    if (join->join.kind == JOIN_SINGLE) return &join->inputs.at[1]->columns.at[0];
    return join->join.kind == JOIN_MARK ? &join->columns.at[0] : NULL;
}

/* Of FROM a, b, the table that has all the outer columns that the subquery reads, if there is one. */
static Plan **narrow_cross_join(Arena *arena, Plan **slot, const Plan *subquery) {
    Plan *plan = *slot;
    if (plan->kind != PLAN_JOIN || plan->join.kind != JOIN_INNER || plan->exprs.count) return slot;
    for (size_t side = 0; side < 2; side++) {
        ColumnSet other = plan_output_set(arena, plan->inputs.at[!side]);
        if (!expr_any_reads(subquery->exprs, other) && !plan_reads(subquery->inputs.at[1], other))
            return narrow_cross_join(arena, &plan->inputs.at[side], subquery);
    }
    return slot;
}

/* The domain may hold values that no left row has. So it is made below the earlier subqueries of the same clause,
 * which would otherwise be copied with it, doubling the plan each time, and below a cross join. */
static Plan **find_outer(Arena *arena, Plan *join) {
    Plan **slot = &join->inputs.at[0];
    for (;;) {
        Plan *earlier = (*slot)->kind == PLAN_FILTER ? (*slot)->inputs.at[0] : *slot;
        if (!is_dependent(earlier)) return narrow_cross_join(arena, slot, join);
        ColumnSet result = {0};
        if (result_of(earlier)) column_set_add(arena, &result, result_of(earlier)->id);
        if (expr_any_reads(join->exprs, result) || plan_reads(join->inputs.at[1], result)) return slot;
        slot = &earlier->inputs.at[0];
    }
}

static Error *unnest_join(Unnester *unnester, Plan **slot) {
    Arena *arena = unnester->arena;
    Plan *join = *slot, *left = join->inputs.at[0];
    const PlanColumn *column = result_of(join);
    RightSide side = {.plan = join->inputs.at[1], .values = join->exprs};
    unnester->join = &join->join;
    unnester->operands = expr_take(arena, &side.values, join->exprs.count / 2);
    unnester->outer_columns = plan_output_set(arena, left);
    unnester->result = left;

    const Expr *value = NULL;
    if (join->join.kind != JOIN_SINGLE) {
        bool three_valued = column ? column_set_has(unnester->three_valued, column->id) : join->join.kind == JOIN_ANTI;
        TRY(unnest_quantified(unnester, side, three_valued, &value));
    } else if (plan_reads(side.plan, unnester->outer_columns)) {
        side.values = EXPR_LIST(arena, plan_column_expr(arena, *column));
        TRY(unnest_scalar(unnester, side, &value));
    } else {
        join->join.dependent = false;
        return NULL;
    }

    /* The nodes above go on reading the columns that the dependent join gave. */
    *slot = unnester->result;
    if (!column) return NULL;
    *slot = build_identity(arena, left);
    (*slot)->inputs.at[0] = unnester->result;
    LIST_PUSH(arena, &(*slot)->columns, *column);
    LIST_PUSH(arena, &(*slot)->exprs, value);
    return NULL;
}

/* Inner subqueries come first. To them, the columns of queries farther out are like constants. */
static Error *unnest_tree(Unnester *unnester, Plan **slot) {
    Plan *plan = *slot;
    Plan **outer = is_dependent(plan) ? find_outer(unnester->arena, plan) : NULL;
    for (size_t i = 0; i < plan->inputs.count; i++) TRY(unnest_tree(unnester, &plan->inputs.at[i]));
    if (!outer) return NULL;
    unnester->outer = *outer;
    return unnest_join(unnester, slot);
}

/* To a condition, NULL and FALSE are alike, also below AND and OR. */
static void find_three_valued_in(Unnester *unnester, const Expr *condition) {
    if (condition->kind == EXPR_AND || condition->kind == EXPR_OR)
        for (size_t i = 0; i < condition->args.count; i++) find_three_valued_in(unnester, condition->args.at[i]);
    else if (condition->kind != EXPR_COLUMN)
        expr_columns(unnester->arena, condition, &unnester->three_valued);
}

static Error *find_three_valued(Plan **slot, void *context) {
    Unnester *unnester = context;
    const Plan *plan = *slot;
    for (size_t i = 0; i < plan->exprs.count; i++) {
        const Expr *expr = plan->exprs.at[i];
        if (plan->kind == PLAN_FILTER || (plan->kind == PLAN_JOIN && !is_dependent(plan)))
            find_three_valued_in(unnester, expr);
        else if (expr->kind != EXPR_COLUMN || expr->column != plan_column_made_by(plan, i))
            expr_columns(unnester->arena, expr, &unnester->three_valued);
    }
    return NULL;
}

Error *unnest_subqueries(Optimizer *optimizer, Plan **slot) {
    size_t nodes_left = LIMIT_EXPANDED_NODES;
    Unnester unnester = {optimizer->context, optimizer->arena, &nodes_left,
                         .three_valued = plan_output_set(optimizer->arena, *slot)};
    TRY(plan_rewrite(slot, find_three_valued, &unnester));
    return unnest_tree(&unnester, slot);
}
