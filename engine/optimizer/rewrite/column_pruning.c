/* column_pruning.c: drops the columns that nobody reads. Ids are unique in the statement, so one set serves the whole
 * walk from the root down: when it reaches a node, the set holds all that is read above. */
#include "engine/optimizer/passes.h"

/* Keeps the first `fixed` columns and those that are used. Each has one expression in every row of `exprs`. */
static void keep_used(Plan *plan, size_t fixed, ColumnSet used) {
    size_t width = plan->columns.count, expr_count = 0, column_count = 0;
    for (size_t i = 0; width && i < plan->exprs.count; i++)
        if (i % width < fixed || column_set_has(used, plan->columns.at[i % width].id))
            plan->exprs.at[expr_count++] = plan->exprs.at[i];
    for (size_t i = 0; i < width; i++)
        if (i < fixed || column_set_has(used, plan->columns.at[i].id))
            plan->columns.at[column_count++] = plan->columns.at[i];
    plan->exprs.count = expr_count;
    plan->columns.count = column_count;
}

static void keep_used_in_scan(Plan *plan, ColumnSet used) {
    size_t kept = 0;
    for (size_t i = 0; i < plan->columns.count; i++) {
        if (!column_set_has(used, plan->columns.at[i].id)) continue;
        plan->columns.at[kept] = plan->columns.at[i];
        if (plan->scan.statistics.columns) plan->scan.statistics.columns[kept] = plan->scan.statistics.columns[i];
        plan->scan.sources.at[kept++] = plan->scan.sources.at[i];
    }
    plan->columns.count = plan->scan.sources.count = kept;
}

static void keep_used_in_window(Plan *plan, ColumnSet used) {
    size_t first_call = plan->exprs.count - plan->columns.count, kept = 0;
    for (size_t i = 0; i < plan->columns.count; i++) {
        if (!column_set_has(used, plan->columns.at[i].id)) continue;
        plan->columns.at[kept] = plan->columns.at[i];
        plan->window.frames.at[kept] = plan->window.frames.at[i];
        plan->exprs.at[first_call + kept++] = plan->exprs.at[first_call + i];
    }
    plan->columns.count = plan->window.frames.count = kept;
    plan->exprs.count = first_call + kept;
}

typedef struct {
    Optimizer *optimizer;
    ColumnSet used;
    PlanList *copies; /* of each shared subplan */
} Pruner;

/* The copies of a shared subplan must keep the same columns, so one goes only if no copy's is used. Returns whether
 * any went. */
static bool keep_used_in_copies(Arena *arena, PlanList copies, ColumnSet used) {
    size_t width = copies.at[0]->columns.count;
    ColumnSet kept = {0};
    for (size_t i = 0; i < width; i++) {
        bool is_used = false;
        for (size_t k = 0; k < copies.count; k++) is_used |= column_set_has(used, copies.at[k]->columns.at[i].id);
        for (size_t k = 0; k < copies.count && is_used; k++)
            column_set_add(arena, &kept, copies.at[k]->columns.at[i].id);
    }
    for (size_t k = 0; k < copies.count; k++) keep_used(copies.at[k], 0, kept);
    return copies.at[0]->columns.count < width;
}

static Plan *prune(Pruner *pruner, Plan *plan) {
    Arena *arena = pruner->optimizer->arena;
    plan_unshare_lists(arena, plan);
    if (plan->kind == PLAN_PROJECT || plan->kind == PLAN_EXPAND || plan->kind == PLAN_UNION ||
        plan->kind == PLAN_VALUES) {
        keep_used(plan, 0, pruner->used);
    } else if (plan->kind == PLAN_AGGREGATE) {
        keep_used(plan, plan->aggregate.key_count, pruner->used);
        if (plan->columns.count == 0) *plan = (Plan){.kind = PLAN_VALUES, .values.row_count = 1};
    } else if (plan->kind == PLAN_WINDOW) {
        keep_used_in_window(plan, pruner->used);
        if (plan->columns.count == 0) return prune(pruner, plan->inputs.at[0]);
    } else if (plan->kind == PLAN_MATERIALIZE && plan->materialize.number) {
        LIST_PUSH(arena, &pruner->copies[plan->materialize.number - 1], plan);
    }

    expr_list_columns(arena, plan->exprs, &pruner->used);
    if (plan->kind == PLAN_SCAN) keep_used_in_scan(plan, pruner->used);
    for (size_t i = 0; i < plan->inputs.count; i++) plan->inputs.at[i] = prune(pruner, plan->inputs.at[i]);
    return plan;
}

Error *prune_columns(Optimizer *optimizer, Plan **slot) {
    Arena *arena = optimizer->arena;
    for (bool again = true; again;) {
        Pruner pruner = {optimizer, .copies = ARENA_ARRAY(arena, PlanList, optimizer->shared_count)};
        expr_list_columns(arena, optimizer->result, &pruner.used);
        *slot = prune(&pruner, *slot);

        again = false;
        for (size_t i = 0; i < optimizer->shared_count; i++)
            if (pruner.copies[i].count) again |= keep_used_in_copies(arena, pruner.copies[i], pruner.used);
    }
    return NULL;
}
