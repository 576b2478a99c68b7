/* verify.c: checks the rules of plan.h that a pass could break unnoticed. */
#include "engine/optimizer/passes.h"

static bool has_right_counts(const Plan *plan) {
    size_t exprs = plan->exprs.count, columns = plan->columns.count;
    switch (plan->kind) {
    case PLAN_SCAN: return plan->scan.sources.count == columns;
    case PLAN_VALUES: return exprs == columns * plan->values.row_count;
    case PLAN_PROJECT:
    case PLAN_MATERIALIZE: return exprs == columns;
    case PLAN_EXPAND: return exprs == columns * plan->expand.set_count;
    case PLAN_AGGREGATE: return exprs == columns && plan->aggregate.key_count <= columns;
    case PLAN_UNION: return exprs == columns * plan->inputs.count;
    case PLAN_JOIN: return plan->join.key_count <= exprs && columns == (plan->join.kind == JOIN_MARK);
    case PLAN_SORT: return exprs == plan->sort.orders.count;
    case PLAN_WINDOW:
        return columns == plan->window.frames.count &&
               exprs == plan->window.partition_count + plan->window.orders.count + columns;
    case PLAN_GENERATE: return exprs == 1;
    case PLAN_FILTER:
    case PLAN_LIMIT:
    case PLAN_TRANSFORM:
    case PLAN_BUCKETWISE:
    case PLAN_RUNTIME_FILTER: break;
    }
    return true;
}

/* What the node's expressions may read. A scan's read its own columns. */
static ColumnSet readable_columns(Arena *arena, const Plan *plan) {
    if (plan->kind == PLAN_SCAN) return plan_output_set(arena, plan);
    ColumnSet readable = {0};
    for (size_t i = 0; i < plan->inputs.count; i++) {
        PlanColumnList output = plan_output(arena, plan->inputs.at[i]);
        for (size_t k = 0; k < output.count; k++) column_set_add(arena, &readable, output.at[k].id);
    }
    return readable;
}

static const char *fault_in_node(Arena *arena, const Plan *plan) {
    if (!has_right_counts(plan)) return "has the wrong number of expressions";
    ColumnSet readable = readable_columns(arena, plan);
    for (size_t i = 0; i < plan->exprs.count; i++) {
        const Expr *expr = plan->exprs.at[i];
        if (!expr_reads_only(expr, readable)) return "reads a column that it is not given";
        if ((plan->kind == PLAN_VALUES || plan_column_made_by(plan, i)) &&
            !type_equal(expr->type, plan->columns.at[i % plan->columns.count].type))
            return "gives a column a value of another type";
    }
    if (plan->kind != PLAN_JOIN) return NULL;
    ColumnSet left = plan_output_set(arena, plan->inputs.at[0]);
    PlanColumnList right = plan_output(arena, plan->inputs.at[1]);
    for (size_t i = 0; i < right.count; i++)
        if (column_set_has(left, right.at[i].id)) return "gets one column from both its inputs";
    return NULL;
}

Error *verify_plan(Arena *arena, const Plan *plan) {
    for (size_t i = 0; i < plan->inputs.count; i++) TRY(verify_plan(arena, plan->inputs.at[i]));
    ArenaMark mark = arena_mark(arena);
    const char *fault = fault_in_node(arena, plan);
    arena_rewind(arena, mark);
    return fault ? error_new(ERROR_SYSTEM, "a plan node of kind %d %s", (int)plan->kind, fault) : NULL;
}
