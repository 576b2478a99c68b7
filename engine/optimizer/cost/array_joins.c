/* array_joins.c: gives a key to a join ON array_contains(a.tags, b.tag), which would otherwise try every pair. Each row
 * of a is repeated for each of its distinct items, as by LATERAL VIEW explode, and the join is then ON item = b.tag. */
#include "engine/optimizer/cost/cardinality.h"
#include "engine/optimizer/rewrite/conditions.h"

/* A row that is output on its own, without a match or by a semi join, would be output once for each item. */
static bool can_repeat_rows(JoinKind kind, size_t side) {
    return !join_keeps_unmatched(kind, side) && (side == 1 || join_outputs_right(kind));
}

static const Expr *explode_input(Context *context, Plan **input, const Expr *array) {
    const Expr *call = BUILD_CALL(context, "explode", BUILD_CALL(context, "array_distinct", array));
    *input = build_generate(context, *input, STR("item"), call);
    return plan_column_expr(context->arena, (*input)->columns.at[0]);
}

/* `read_above` has the columns that the nodes above the join read. */
static bool explode_array(const Optimizer *optimizer, Plan *join, ColumnSet read_above) {
    Context *context = optimizer->context;
    Arena *arena = optimizer->arena;
    ColumnSet sides[2] = {plan_output_set(arena, join->inputs.at[0]), plan_output_set(arena, join->inputs.at[1])};
    for (size_t i = 0; i < join->exprs.count; i++) {
        const Expr *condition = join->exprs.at[i];
        if (!expr_calls(condition, FN_ARRAY_CONTAINS) || expr_can_fail(condition)) continue;
        if (keys_leave_few_pairs(optimizer, join)) return false;
        const Expr *array = condition->args.at[0], *value = condition->args.at[1];
        size_t side = is_operand_of(array, sides[0]) ? 0 : 1;
        if (!is_operand_of(array, sides[side]) || !is_operand_of(value, sides[!side]) ||
            !equal_means_same(value->type) || !can_repeat_rows(join->join.kind, side))
            continue;

        join->exprs.at[i] = BUILD_CALL(context, "=", explode_input(context, &join->inputs.at[side], array), value);
        ColumnSet read = column_set_copy(arena, read_above);
        expr_list_columns(arena, join->exprs, &read);
        join->inputs.at[side]->generate.repeats_array = expr_find_column(array, read) != NULL;
        return true;
    }
    return false;
}

/* Says whether it changed the plan. `read` gathers the columns that the nodes so far read. */
static bool explode_arrays_below(const Optimizer *optimizer, Plan *plan, ColumnSet *read) {
    bool changed =
        plan->kind == PLAN_JOIN && !expr_list_is_volatile(plan->exprs) && explode_array(optimizer, plan, *read);
    expr_list_columns(optimizer->arena, plan->exprs, read);
    for (size_t i = 0; i < plan->inputs.count; i++)
        changed |= explode_arrays_below(optimizer, plan->inputs.at[i], read);
    return changed;
}

Error *explode_joined_arrays(Optimizer *optimizer, Plan **slot) {
    ColumnSet read = {0};
    expr_list_columns(optimizer->arena, optimizer->result, &read);
    if (explode_arrays_below(optimizer, *slot, &read)) estimate_plan(optimizer, *slot);
    return NULL;
}
