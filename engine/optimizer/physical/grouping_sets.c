/* grouping_sets.c: finds the GROUP BYs over an Expand whose sets can be made of one another's groups, so that each row
 * is grouped once and not once for each set. executor/aggregate/hash_aggregate.c shows how. */
#include "engine/functions/aggregate/two_phase.h"
#include "engine/optimizer/passes.h"

/* Less input than this many batches is left to one GROUP BY, whose small results come in key order. */
enum { LEAST_BATCHES = 2 };

static const Expr *value_in_set(const Plan *expand, size_t set, size_t column) {
    return expand->exprs.at[set * expand->columns.count + column];
}

/* Whether every set has, in each column, either a constant or what this set has. */
static bool is_finest(const Plan *expand, size_t set) {
    for (size_t other = 0; other < expand->expand.set_count; other++)
        for (size_t column = 0; column < expand->columns.count; column++) {
            const Expr *value = value_in_set(expand, other, column);
            if (value->kind != EXPR_CONSTANT && !expr_equal(value, value_in_set(expand, set, column))) return false;
        }
    return true;
}

/* Whether the column has a different constant in each set, as GROUPING__ID does, so that no group spans two. */
static bool tells_sets_apart(const Plan *expand, size_t column) {
    for (size_t set = 0; set < expand->expand.set_count; set++) {
        const Expr *value = value_in_set(expand, set, column);
        if (value->kind != EXPR_CONSTANT) return false;
        for (size_t other = 0; other < set; other++)
            if (cell_compare(value->value, 0, value_in_set(expand, other, column)->value, 0) == 0) return false;
    }
    return true;
}

bool grouping_sets_cascade(const Optimizer *optimizer, const Plan *plan) {
    const Plan *expand = plan->kind == PLAN_AGGREGATE ? plan->inputs.at[0] : NULL;
    if (!expand || expand->kind != PLAN_EXPAND) return false;
    if (expr_list_is_volatile(plan->exprs) || expr_list_is_volatile(expand->exprs)) return false;
    if (expand->inputs.at[0]->estimated_rows < LEAST_BATCHES * optimizer->batch_rows) return false;

    ColumnSet keys = {0}, same = {0};
    for (size_t i = 0; i < plan->aggregate.key_count; i++) {
        if (plan->exprs.at[i]->kind != EXPR_COLUMN) return false;
        column_set_add(optimizer->arena, &keys, plan->exprs.at[i]->column);
    }

    bool has_finest = false, has_id = false;
    for (size_t i = 0; i < expand->columns.count; i++) {
        ColumnId column = expand->columns.at[i].id;
        if (plan_same_in_all_sets(expand, i)) column_set_add(optimizer->arena, &same, column);
        has_id = has_id || (column_set_has(keys, column) && tells_sets_apart(expand, i));
    }
    for (size_t set = 0; set < expand->expand.set_count && !has_finest; set++) has_finest = is_finest(expand, set);

    for (size_t i = plan->aggregate.key_count; i < plan->exprs.count; i++)
        if (!aggregate_is_self_contained(plan->exprs.at[i]) || !expr_reads_only(plan->exprs.at[i], same)) return false;
    return has_finest && has_id;
}

static Error *cascade(Plan **slot, void *context) {
    const Optimizer *optimizer = context;
    Plan *plan = *slot;
    if (!grouping_sets_cascade(optimizer, plan)) return NULL;
    plan->aggregate.cascades = true;
    PLAN_NOTE(optimizer->arena, plan->inputs.at[0],
              "makes only the finest copy; its groups are rolled up into the others");
    return NULL;
}

Error *cascade_grouping_sets(Optimizer *optimizer, Plan **slot) {
    return plan_rewrite(slot, cascade, optimizer);
}
