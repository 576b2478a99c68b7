#include "engine/optimizer/optimize.h"

#include "engine/optimizer/passes.h"
#include "engine/optimizer/unnest/unnest.h"

typedef struct {
    const char *name;
    Error *(*run)(Optimizer *optimizer, Plan **slot);
    bool required; /* it runs even with hivelet.optimize=false */
} Pass;

/* Constants need no pass: expressions are folded as they are built, and again by every substitution. */
static const Pass LOGICAL_PASSES[] = {
    {.name = "unnesting subqueries", .run = unnest_subqueries, .required = true},
    {.name = "splitting DISTINCT", .run = split_distinct_aggregates, .required = true},
    {.name = "normalising joins", .run = normalize_joins, .required = true},
    {.name = "pushing filters", .run = push_filters},
    {.name = "limiting and removing sorts", .run = trim_sorts},
    {.name = "sharing subplans", .run = share_subplans},
    {.name = "pruning columns", .run = prune_columns},
    {.name = "merging projects", .run = merge_projects},
};

static const Pass PHYSICAL_PASSES[] = {
    {.name = "listing files", .run = list_files, .required = true},
    {.name = "estimating rows", .run = estimate_rows, .required = true},
    {.name = "inlining subplans", .run = inline_large_subplans},
    {.name = "exploding joined arrays", .run = explode_joined_arrays},
    {.name = "marking unmatched rows", .run = mark_unmatched_rows},
    {.name = "ordering joins", .run = order_joins},
    {.name = "narrowing as-of joins", .run = narrow_asof_joins},
    {.name = "grouping before joins", .run = aggregate_before_joins},
    {.name = "joining windows to totals", .run = join_windows_to_totals},
    {.name = "choosing join methods", .run = choose_join_methods, .required = true},
    {.name = "running by buckets", .run = run_by_buckets},
    {.name = "choosing build sides", .run = choose_build_sides},
    {.name = "sharing subexpressions", .run = share_subexpressions},
    {.name = "rolling up grouping sets", .run = cascade_grouping_sets},
};

#ifdef NDEBUG
enum { VERIFY_PLANS = false };
#else
enum { VERIFY_PLANS = true };
#endif

static Error *run_passes(Optimizer *optimizer, const Pass *passes, size_t count, Plan **plan) {
    for (const Pass *pass = passes; pass < passes + count; pass++) {
        if (!pass->required && !optimizer->enabled) continue;
        TRY(pass->run(optimizer, plan));
        if (VERIFY_PLANS)
            TRY(error_prefix(verify_plan(optimizer->arena, *plan), "internal error after %s", pass->name));
    }
    return NULL;
}

static Error *optimize(Context *context, Plan **plan, bool explaining) {
    Arena *arena = context->arena;
    Optimizer optimizer = {context,
                           arena,
                           .enabled = settings_bool(context->settings, "hivelet.optimize"),
                           .batch_rows = (double)settings_int(context->settings, "hivelet.batch.rows"),
                           .explaining = explaining,
                           .result = plan_output_exprs(arena, *plan)};
    PlanColumnList columns = plan_output(arena, *plan);

    TRY(run_passes(&optimizer, LOGICAL_PASSES, COUNT_OF(LOGICAL_PASSES), plan));
    TRY(run_passes(&optimizer, PHYSICAL_PASSES, COUNT_OF(PHYSICAL_PASSES), plan));

    if (!expr_list_equal(plan_output_exprs(arena, *plan), optimizer.result)) {
        *plan = plan_create(arena, PLAN_PROJECT, *plan);
        (*plan)->columns = columns;
        (*plan)->exprs = optimizer.result;
    }
    return NULL;
}

Error *optimize_plan(Context *context, Plan **plan) {
    return optimize(context, plan, false);
}

Error *optimize_plan_to_explain(Context *context, Plan **plan) {
    return optimize(context, plan, true);
}
