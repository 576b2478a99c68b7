/* Hive's strict checks, which refuse a query that may be far more costly than was meant. All are off by default. They
 * look at the plan as it was written, so they do not depend on the optimiser. */
#include "engine/binder/binder_internal.h"

#include "engine/functions/strict.h"

typedef struct {
    Arena *arena;
    bool check_products, check_partitions;
    ColumnSet tested; /* the columns that a condition above the node depends on */
} StrictChecks;

static const char ORDER_CHECK[] = "hive.strict.checks.orderby.no.limit",
                  PRODUCT_CHECK[] = "hive.strict.checks.cartesian.product",
                  PARTITION_CHECK[] = "hive.strict.checks.no.partition.filter";

static Error *refused_by(Error *error, const char *check) {
    return error_hint(error, "to allow it, SET hive.mapred.mode=nonstrict, or leave that unset and SET %s=false",
                      check);
}

/* Whether a condition ties one of the plan's columns to a column from elsewhere. */
static bool is_joined(Arena *arena, const Plan *plan, ExprList conditions) {
    ColumnSet own = plan_output_set(arena, plan);
    for (size_t i = 0; i < conditions.count; i++)
        if (expr_find_column(conditions.at[i], own) && !expr_reads_only(conditions.at[i], own)) return true;
    return false;
}

static Error *check_scan(const StrictChecks *checks, const Plan *plan) {
    const Table *table = plan->scan.table;
    if (table->partition_columns.count == 0) return NULL;
    for (size_t i = 0; i < plan->columns.count; i++)
        if (plan->scan.sources.at[i].kind == SCAN_PARTITION && column_set_has(checks->tested, plan->columns.at[i].id))
            return NULL;
    return refused_by(
        error_new(ERROR_SEMANTIC, "in strict mode, %.*s needs a condition on a partition column", STR_ARG(table->name)),
        PARTITION_CHECK);
}

/* `conditions` are those of the filters and joins above. */
static Error *check_plan(StrictChecks *checks, const Plan *plan, ExprList conditions) {
    Arena *arena = checks->arena;
    bool has_conditions = plan->kind == PLAN_FILTER || plan->kind == PLAN_JOIN;
    if (has_conditions) expr_append(arena, &conditions, plan->exprs);
    for (size_t i = 0; i < plan->exprs.count; i++)
        if (has_conditions || column_set_has(checks->tested, plan_column_made_by(plan, i)))
            expr_columns(arena, plan->exprs.at[i], &checks->tested);

    if (checks->check_partitions && plan->kind == PLAN_SCAN) return check_scan(checks, plan);
    bool is_product =
        checks->check_products && plan->kind == PLAN_JOIN && plan->join.kind == JOIN_INNER &&
        !(is_joined(arena, plan->inputs.at[0], conditions) && is_joined(arena, plan->inputs.at[1], conditions));
    if (is_product)
        return refused_by(error_new(ERROR_SEMANTIC, "in strict mode, a join needs a condition between its sides"),
                          PRODUCT_CHECK);
    for (size_t i = 0; i < plan->inputs.count; i++) TRY(check_plan(checks, plan->inputs.at[i], conditions));
    return NULL;
}

Error *strict_checks_apply(const Context *context, const AstQuery *query, const Plan *plan) {
    const Settings *settings = context->settings;
    if (query->order_by.count && !query->limit.present && strict_is_on(settings, ORDER_CHECK))
        return refused_by(SEMANTIC_ERROR(query->order_by.at[0].expr->span, "in strict mode, ORDER BY needs a LIMIT"),
                          ORDER_CHECK);
    StrictChecks checks = {
        context->arena, strict_is_on(settings, PRODUCT_CHECK), strict_is_on(settings, PARTITION_CHECK), {0}};
    if (!checks.check_products && !checks.check_partitions) return NULL;
    return error_place(check_plan(&checks, plan, (ExprList){0}), query->span);
}
