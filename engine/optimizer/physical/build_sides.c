/* build_sides.c: chooses the input that each join holds, and the runtime filters (executor/scan/runtime_filter.h) that
 * its keys become. A filter follows its column down the probe side, through every node for which dropping a row early
 * changes nothing but rows that the join would drop.
 *
 * The two choices depend on each other, so they are made together, from the root down: a filter from above may leave
 * so little of a large table that a lower join had better hold that. */
#include "engine/optimizer/cost/cardinality.h"
#include "engine/optimizer/physical/bucket_pruning.h"
#include "engine/optimizer/rewrite/conditions.h"

/* Runtime filters. */

typedef struct {
    Optimizer *optimizer;
    size_t number;
    double build_rows;
    double share_kept; /* of the probe side's rows */
} FilterPlanner;

/* The column that a key is, also where it is widened: the filter then holds the same numbers, or the same text. */
static const Expr *key_column(const Expr *key) {
    if (expr_calls(key, FN_CAST) && type_is_integer(key->type) && type_is_integer(key->args.at[0]->type) &&
        key->type->kind > key->args.at[0]->type->kind)
        key = key->args.at[0];
    return operand_column(key);
}

static bool add_to_scan(FilterPlanner *planner, Plan *plan, size_t column) {
    Arena *arena = planner->optimizer->arena;
    Scan *scan = &plan->scan;
    ScanColumn source = scan->sources.at[column];
    for (size_t i = 0; i < scan->filtered.count; i++)
        if (scan->filtered.at[i].filter == planner->number && scan->filtered.at[i].column == column) return false;
    /* A filter costs about as much for each key as it can save for each row. */
    double least_rows = MAX_OF(planner->build_rows, 2 * planner->optimizer->batch_rows);
    if (size_sample_is_set(scan->sample) ||
        (plan->estimated_rows < least_rows && scan->statistics.rows < 4 * least_rows))
        return false;

    IndexList bucket_columns = scan->table->storage.bucketing.columns;
    bool picks_buckets = scan->table->storage.bucketing.count && bucket_columns.count == 1 &&
                         source.kind == SCAN_DATA && bucket_columns.at[0] == source.index &&
                         scan_bucket_obstacle(arena, scan).len == 0 &&
                         settings_bool(planner->optimizer->context->settings, "hive.tez.bucket.pruning");
    LIST_PUSH(arena, &scan->filtered, (FilteredColumn){planner->number, column, picks_buckets});
    return true;
}

static bool push_filter(FilterPlanner *planner, Plan *plan, const Expr *key);

/* The rows of the other input that match on this column have the same value, so the filter holds for them too. */
static bool push_into_join(FilterPlanner *planner, Plan *join, const Expr *column) {
    size_t side = !column_set_has(plan_output_set(planner->optimizer->arena, join->inputs.at[0]), column->column);
    bool used = push_filter(planner, join->inputs.at[side], column);
    ExprList keys = plan_keys(join);
    for (size_t i = 0; i < keys.count; i++) {
        const Expr *key = keys.at[i], *own = key_column(key->args.at[side]);
        if (own && own->column == column->column)
            used |= push_filter(planner, join->inputs.at[!side], key->args.at[!side]);
    }
    return used;
}

static bool push_below(FilterPlanner *planner, Plan *plan, const Expr *column) {
    size_t made = 0;
    while (made < plan->columns.count && plan->columns.at[made].id != column->column) made++;
    bool is_made = made < plan->columns.count, passes = !is_made, used = false;

    switch (plan->kind) {
    case PLAN_SCAN: return is_made && add_to_scan(planner, plan, made);
    case PLAN_JOIN: return !is_made && push_into_join(planner, plan, column);
    case PLAN_UNION:
    case PLAN_PROJECT:
    case PLAN_AGGREGATE:
    case PLAN_EXPAND:
        if (!is_made || (plan->kind == PLAN_EXPAND && !plan_same_in_all_sets(plan, made))) return false;
        for (size_t i = 0; i < plan->inputs.count; i++)
            used |= push_filter(planner, plan->inputs.at[i], plan->exprs.at[i * plan->columns.count + made]);
        return used;
    case PLAN_WINDOW: passes = expr_index(plan_keys(plan), column) != STR_NOT_FOUND; break;
    case PLAN_SORT: passes = plan->sort.limit == PLAN_NO_LIMIT; break;
    case PLAN_FILTER:
    case PLAN_GENERATE:
    case PLAN_BUCKETWISE: break;
    default: return false;
    }
    return passes && push_filter(planner, plan->inputs.at[0], column);
}

/* Returns whether any scan took the filter. */
static bool push_filter(FilterPlanner *planner, Plan *plan, const Expr *key) {
    const Expr *column = key_column(key);
    if (!column || expr_list_is_volatile(plan->exprs) || !push_below(planner, plan, column)) return false;
    plan->estimated_rows *= planner->share_kept;
    return true;
}

static bool drops_rows(const Plan *plan) {
    for (size_t i = 0; i < plan->inputs.count; i++)
        if (drops_rows(plan->inputs.at[i])) return true;
    return plan->kind == PLAN_FILTER || plan->kind == PLAN_LIMIT || (plan->kind == PLAN_SCAN && plan->exprs.count) ||
           (plan->kind == PLAN_SCAN && plan->scan.filtered.count) ||
           (plan->kind == PLAN_JOIN && plan->join.kind == JOIN_ANTI);
}

/* A whole table of keys drops nothing from a table that refers to it. */
static bool may_drop_rows(const Optimizer *optimizer, const Plan *build, const Expr *probe_key) {
    return drops_rows(build) || build->estimated_rows < 0.8 * estimate_values(optimizer, probe_key).domain;
}

static void plan_filters_of_join(Optimizer *optimizer, Plan *join) {
    size_t build = join->join.build, probe = !build;
    if (join_keeps_unmatched(join->join.kind, probe) || join->join.method == JOIN_BY_MERGE) return;

    Plan *held = join->inputs.at[build], *maker = plan_create(optimizer->arena, PLAN_RUNTIME_FILTER, held);
    maker->runtime_filter.first = optimizer->runtime_filter_count + 1;
    maker->estimated_rows = held->estimated_rows;
    double probe_rows = MAX_OF(join->inputs.at[probe]->estimated_rows, 1);
    ExprList keys = plan_keys(join);
    double share_kept =
        estimate_join(optimizer, JOIN_SEMI, join_inputs(optimizer->arena, join->inputs.at[probe], held), keys) /
        probe_rows;

    /* The filters on <=> come after those on =, and hold only if the build side turns out to have no NULL. */
    for (int null_safe = 0; null_safe < 2; null_safe++) {
        for (size_t i = 0; i < keys.count; i++) {
            const Expr *key = keys.at[i];
            if (expr_calls(key, FN_NOT_DISTINCT) != null_safe || expr_is_volatile(key) ||
                type_is_nested(key->args.at[0]->type) || !may_drop_rows(optimizer, held, key->args.at[probe]))
                continue;
            FilterPlanner planner = {optimizer, optimizer->runtime_filter_count + 1, held->estimated_rows,
                                     maker->exprs.count ? 1 : share_kept};
            if (!push_filter(&planner, join->inputs.at[probe], key->args.at[probe])) continue;
            LIST_PUSH(optimizer->arena, &maker->exprs, key->args.at[build]);
            maker->runtime_filter.null_safe_count += (size_t)null_safe;
            optimizer->runtime_filter_count++;
        }
    }
    if (maker->exprs.count) join->inputs.at[build] = maker;
}

/* Build sides. */

/* The rows that go into a GROUP BY at the top of the plan, which a runtime filter on its keys would spare. */
static double rows_grouped(const Plan *plan) {
    if (plan->kind == PLAN_PROJECT || plan->kind == PLAN_FILTER) return rows_grouped(plan->inputs.at[0]);
    return plan->kind == PLAN_AGGREGATE ? plan->inputs.at[0]->estimated_rows : 0;
}

/* Whether the join's key is an item of an array that the plan repeats beside it. */
static bool repeats_array_of_key(const Plan *plan, ColumnSet read_by_join) {
    for (size_t i = 0; i < plan->inputs.count; i++)
        if (repeats_array_of_key(plan->inputs.at[i], read_by_join)) return true;
    return plan->kind == PLAN_GENERATE && plan->generate.repeats_array &&
           column_set_has(read_by_join, plan->columns.at[0].id);
}

static double cost_of_holding(const Optimizer *optimizer, const Plan *join, size_t side) {
    const Plan *held = join->inputs.at[side], *other = join->inputs.at[!side];
    double cost = build_cost(held->estimated_rows, estimate_width(optimizer->arena, held));

    /* To hold such rows is to copy an array of n items n times, and n is not known. */
    enum { REPEATED_ARRAY_COST = 1000 };
    ColumnSet read = {0};
    expr_list_columns(optimizer->arena, join->exprs, &read);
    if (repeats_array_of_key(held, read)) cost *= REPEATED_ARRAY_COST;
    if (join->join.key_count == 0 || join_keeps_unmatched(join->join.kind, side) || rows_grouped(held) == 0)
        return cost;

    /* Holding a GROUP BY forgoes the runtime filter that the other input could have given it. */
    double matched = estimate_join(optimizer, JOIN_SEMI, join_inputs(optimizer->arena, held, other), join->exprs);
    return cost + rows_grouped(held) * (1 - matched / MAX_OF(held->estimated_rows, 1));
}

/* Holding the right input keeps the left one's order, which is what people expect; so a near tie goes to it. */
static size_t build_side(const Optimizer *optimizer, const Plan *join) {
    static const double CLEARLY_CHEAPER = 1.5;
    if (join->join.kind == JOIN_SINGLE || join->join.kind == JOIN_MARK) return 1;
    if (join->join.method == JOIN_BY_RANGE && !join_outputs_right(join->join.kind)) return 1;
    return CLEARLY_CHEAPER * cost_of_holding(optimizer, join, 0) < cost_of_holding(optimizer, join, 1) ? 0 : 1;
}

Error *choose_build_sides(Optimizer *optimizer, Plan **slot) {
    Plan *plan = *slot;
    if (plan->kind == PLAN_JOIN) {
        plan->join.build = build_side(optimizer, plan);
        plan_filters_of_join(optimizer, plan);
    }
    for (size_t i = 0; i < plan->inputs.count; i++) TRY(choose_build_sides(optimizer, &plan->inputs.at[i]));
    return NULL;
}
