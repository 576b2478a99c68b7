/* unmatched_rows.c: finds the rows that no later row follows without making the pairs of all the others:
 *
 *     SELECT a.* FROM orders a LEFT JOIN orders b ON a.shop = b.shop AND a.day < b.day WHERE b.id IS NULL
 *
 * This is meant as an anti join, but is not quite one: it also keeps the pairs in which b.id really is NULL. So a mark
 * join, which stops at the first match, says whether a row has any. The outer join then needs only the rows of b with
 * a NULL id, of which there are usually none.
 *
 *     Filter b.id IS NULL                  Filter NOT matched OR b.day IS NOT NULL
 *     `- Left join                         `- Left join
 *        |- Scan a               ==>          |- Mark join AS matched
 *        `- Scan b                            |  |- Scan a
 *                                             |  `- Scan b
 *                                             `- Scan b where id IS NULL */
#include "base/limits.h"
#include "engine/optimizer/cost/cardinality.h"
#include "engine/optimizer/cost/inequality_join.h"
#include "engine/optimizer/rewrite/conditions.h"

static const Expr *find_null_test(ExprList conditions, ColumnSet columns) {
    for (size_t i = 0; i < conditions.count; i++) {
        const Expr *column = condition_as_null_test(conditions.at[i]);
        if (column && column_set_has(columns, column->column)) return conditions.at[i];
    }
    return NULL;
}

static Error *mark_matched_rows(Optimizer *optimizer, const InequalityJoin *match, const Expr **mark) {
    Arena *arena = optimizer->arena;
    Plan **inputs = match->join->inputs.at, *copy;
    ExprList conditions = match->join->exprs;
    TRY(build_copy(optimizer->context, inputs[match->side], &conditions, &(size_t){LIMIT_EXPANDED_NODES}, &copy));

    Plan *join = inputs[!match->side] =
        build_join(optimizer->context, JOIN_MARK, inputs[!match->side], copy, conditions);
    LIST_PUSH(arena, &join->columns, build_column(optimizer->context, STR("matched"), type_of(TYPE_BOOLEAN)));
    *mark = plan_column_expr(arena, join->columns.at[0]);
    return NULL;
}

static Error *split_join(Plan **slot, void *state) {
    Optimizer *optimizer = state;
    Context *context = optimizer->context;
    Arena *arena = optimizer->arena;
    Plan *filter = *slot, *join = filter->kind == PLAN_FILTER ? filter->inputs.at[0] : NULL;
    InequalityJoin match;
    if (!join || join->kind != PLAN_JOIN || join->join.kind == JOIN_INNER ||
        !inequality_join_recognize(optimizer, join, join->join.kind == JOIN_LEFT ? 1 : 0, &match))
        return NULL;

    Plan **searched = &join->inputs.at[match.side];
    const Expr *test = find_null_test(filter->exprs, match.columns), *operand = match.inequality->args.at[0], *mark;
    if (!test || !plan_only_scans(*searched) || !operand_is_null_with(context, operand, match.columns)) return NULL;

    TRY(mark_matched_rows(optimizer, &match, &mark));
    *searched = build_filter(context, *searched, EXPR_LIST(arena, test));
    TRY(push_filters(optimizer, searched));

    /* The inequality's operand is NULL where the outer join finds no match, and never in a pair. */
    ExprList kept = EXPR_LIST(arena, BUILD_CALL(context, "not", mark), BUILD_CALL(context, "isnotnull", operand));
    filter->inputs.at[0] = build_filter(context, join, EXPR_LIST(arena, expr_or(arena, kept)));
    estimate_plan(optimizer, filter);
    return NULL;
}

Error *mark_unmatched_rows(Optimizer *optimizer, Plan **slot) {
    return plan_rewrite(slot, split_join, optimizer);
}
