/* common_subexpressions.c: common subexpression elimination. In SELECT split(s, ',')[0], split(s, ',')[1], the split
 * becomes a column of a new project below, and is computed once. */
#include "engine/optimizer/cost/cardinality.h"
#include "engine/optimizer/rewrite/conditions.h"

typedef struct {
    size_t count;
    bool certain;       /* one use is computed for every row, so computing it early adds no work and no failure */
    const Expr *column; /* of the new project, once it has one */
} ExprUses;

typedef struct {
    Optimizer *optimizer;
    ExprList seen;
    ExprLookup lookup;
    LIST(ExprUses) uses; /* of each of `seen` */
    Plan *below;
    ColumnSet passed; /* the input's columns that `below` hands on */
    size_t shared_count;
    bool only_costly; /* share only work on strings */
} Repeats;

static ExprUses *uses_of(Repeats *repeats, const Expr *expr) {
    Arena *arena = repeats->optimizer->arena;
    size_t index = expr_look_up(arena, &repeats->lookup, repeats->seen, expr);
    if (index != STR_NOT_FOUND) return &repeats->uses.at[index];
    LIST_PUSH(arena, &repeats->seen, expr);
    LIST_PUSH(arena, &repeats->uses, (ExprUses){0});
    return &repeats->uses.at[repeats->uses.count - 1];
}

static void count_uses(Repeats *repeats, const Expr *expr, bool certain) {
    if (expr->args.count == 0) return;
    ExprUses *uses = uses_of(repeats, expr);
    if (expr->kind != EXPR_CALL || !expr->function->aggregate) uses->count++;
    if (uses->count > 1 && uses->certain) return;
    uses->certain |= certain;
    for (size_t i = 0; i < expr->args.count; i++)
        count_uses(repeats, expr->args.at[i], certain && (i == 0 || expr->kind == EXPR_CALL));
}

static bool works_on_string(const Expr *expr, void *unused) {
    (void)unused;
    return expr->kind == EXPR_CALL && expr->args.count && expr->args.at[0]->type->phys == PHYS_STR &&
           !condition_is_cheap(expr);
}

static const Expr *column_for_repeat(const Expr *expr, void *context) {
    Repeats *repeats = context;
    Arena *arena = repeats->optimizer->arena;
    if (expr->kind == EXPR_COLUMN && !column_set_has(repeats->passed, expr->column)) {
        column_set_add(arena, &repeats->passed, expr->column);
        plan_pass_on(arena, repeats->below, (PlanColumn){.id = expr->column, .type = expr->type});
    }
    if (expr->args.count == 0) return NULL;

    ExprUses *uses = uses_of(repeats, expr);
    if (uses->count < 2 || !uses->certain || expr_is_volatile(expr)) return NULL;
    if (repeats->only_costly && !expr_any(expr, works_on_string, NULL)) return NULL;
    if (!uses->column) uses->column = build_output(repeats->optimizer->context, repeats->below, (Str){0}, expr);
    repeats->shared_count++;
    return uses->column;
}

/* Rewrites the expressions over a new project above the input, and returns that; or NULL if they repeat nothing. Those
 * after the first `certain_count` are computed for only some of the input's rows. */
static Plan *compute_repeats(Optimizer *optimizer, Plan *input, ExprList *exprs, size_t certain_count,
                             bool only_costly) {
    Arena *arena = optimizer->arena;
    Repeats repeats = {optimizer, .below = plan_create(arena, PLAN_PROJECT, input), .only_costly = only_costly};
    for (size_t i = 0; i < exprs->count; i++) count_uses(&repeats, exprs->at[i], i < certain_count);

    ExprList shortened = {0};
    for (size_t i = 0; i < exprs->count; i++)
        LIST_PUSH(arena, &shortened, expr_rewrite(arena, exprs->at[i], column_for_repeat, &repeats));
    if (repeats.shared_count == 0) return NULL;
    *exprs = shortened;
    return repeats.below;
}

/* A scan converts columns only for the rows that pass its conditions, so a condition is taken out of it again only if
 * the node above would repeat costly work, such as get_json_object. */
static void share_with_scan(Optimizer *optimizer, Plan *plan) {
    Plan *scan = plan->inputs.at[0];
    size_t cheap = 0;
    while (cheap < scan->exprs.count && condition_is_cheap(scan->exprs.at[cheap])) cheap++;
    ExprList lifted = expr_slice(scan->exprs, cheap, scan->exprs.count), exprs = lifted;
    if (lifted.count == 0) return;
    expr_append(optimizer->arena, &exprs, plan->exprs);
    Plan *below = compute_repeats(optimizer, scan, &exprs, 1, true);
    if (!below) return;

    scan->exprs.count = cheap;
    scan->estimated_rows /= selectivity(optimizer, lifted);
    plan->inputs.at[0] = build_filter(optimizer->context, below, expr_take(optimizer->arena, &exprs, lifted.count));
    plan->exprs = exprs;
}

static Error *share_in_node(Plan **slot, void *optimizer) {
    Plan *plan = *slot;
    if (plan->kind != PLAN_PROJECT && plan->kind != PLAN_AGGREGATE) return NULL;
    if (plan->inputs.at[0]->kind == PLAN_SCAN) share_with_scan(optimizer, plan);
    /* What is repeated may have repeats inside it. */
    for (Plan *below; (below = compute_repeats(optimizer, plan->inputs.at[0], &plan->exprs, SIZE_MAX, false));
         plan = below)
        plan->inputs.at[0] = below;
    return NULL;
}

Error *share_subexpressions(Optimizer *optimizer, Plan **slot) {
    return plan_rewrite(slot, share_in_node, optimizer);
}
