/* project_merging.c: removes the projects that only rename columns, and those that can be part of the node above. */
#include "engine/optimizer/passes.h"

typedef struct {
    Arena *arena;
    Substitution values; /* of the lower project's columns */
    ColumnSet seen;
} ColumnUses;

static bool repeats_work(const Expr *expr, void *context) {
    ColumnUses *uses = context;
    if (expr->kind != EXPR_COLUMN || substitution_get(uses->arena, &uses->values, expr)->args.count == 0) return false;
    if (column_set_has(uses->seen, expr->column)) return true;
    column_set_add(uses->arena, &uses->seen, expr->column);
    return false;
}

/* Computes the project below a node in the node itself, unless that would compute something twice. */
static void absorb_input(Arena *arena, Plan *upper) {
    const Plan *lower = upper->inputs.at[0];
    if (lower->kind != PLAN_PROJECT || expr_list_is_volatile(lower->exprs)) return;
    ColumnUses uses = {arena, .values = build_definitions(arena, lower)};

    ExprList merged = {0};
    for (size_t i = 0; i < upper->exprs.count; i++) {
        const Expr *inlined = substitute_inline(arena, &uses.values, upper->exprs.at[i]);
        if (!inlined || expr_any(upper->exprs.at[i], repeats_work, &uses)) return;
        LIST_PUSH(arena, &merged, inlined);
    }
    upper->exprs = merged;
    upper->inputs.at[0] = lower->inputs.at[0];
}

static bool only_renames(const Plan *project) {
    for (size_t i = 0; i < project->exprs.count; i++)
        if (project->exprs.at[i]->kind != EXPR_COLUMN) return false;
    return true;
}

typedef struct {
    Arena *arena;
    Substitution renamed; /* the columns of projects that are gone, as the columns that they copied */
} ProjectMerger;

static Error *merge(Plan **slot, void *context) {
    ProjectMerger *merger = context;
    Arena *arena = merger->arena;
    Plan *plan = *slot;
    plan->exprs = substitute_all(arena, &merger->renamed, plan->exprs);

    /* A node that stays may output a column under an id that was renamed below it; above, the id is good again. */
    bool goes = plan->kind == PLAN_PROJECT && only_renames(plan);
    for (size_t i = 0; i < plan->columns.count; i++)
        substitution_set(arena, &merger->renamed, plan_column_expr(arena, plan->columns.at[i]),
                         goes ? plan->exprs.at[i] : NULL);
    if (goes)
        *slot = plan->inputs.at[0];
    else if (plan->kind == PLAN_PROJECT)
        absorb_input(arena, plan);
    return NULL;
}

Error *merge_projects(Optimizer *optimizer, Plan **slot) {
    ProjectMerger merger = {.arena = optimizer->arena};
    TRY(plan_rewrite(slot, merge, &merger));
    optimizer->result = substitute_all(merger.arena, &merger.renamed, optimizer->result);
    return NULL;
}
