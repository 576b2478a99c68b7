/* eager_aggregation.c: groups rows before they are joined or expanded, where that leaves far fewer of them (Yan and
 * Larson, "Eager Aggregation and Lazy Aggregation", 1995).
 *
 *     Group by name, city: sum(price)              Group by name, city: sum(part)
 *     `- Join on customer = id                     `- Join on customer = id
 *        |- Scan sales                     ==>        |- Group by customer: sum(price) AS part
 *        `- Scan customers                            |  `- Scan sales
 *                                                     `- Scan customers
 *
 * The partial aggregate groups by every column that the nodes above it read, so they treat a group as they would have
 * treated each of its rows. An Expand gains in the same way, since it then copies groups and not rows. That is left
 * to physical/grouping_sets.c where it can do better, as it can for ROLLUP and CUBE. */
#include "engine/functions/aggregate/two_phase.h"
#include "engine/optimizer/cost/cardinality.h"
#include "engine/optimizer/rewrite/conditions.h"

#include <math.h>

enum {
    /* Less input than this many batches is grouped too soon for it to matter. */
    LEAST_BATCHES = 8,
    /* A table of more groups than this is slowed by cache misses. */
    CACHED_GROUPS = 50000,
};

/* The estimates must promise at least this saving. */
static const double WORTHWHILE_SAVING = 0.25;

/* For each row, in units of one row that probes a join's hash table. */
static double grouping_cost(ExprList keys, double groups) {
    double cost = 1;
    for (size_t i = 0; i < keys.count; i++) cost += keys.at[i]->type->phys == PHYS_STR ? 2 : 0.5;
    return groups > CACHED_GROUPS ? 2 * cost : cost;
}

/* The calls as they would be below the Expand; false if an argument is not the same in every set. */
static bool calls_below_expand(Arena *arena, const Plan *expand, ExprList *calls) {
    Substitution same = build_definitions(arena, expand);
    for (size_t i = 0; i < calls->count; i++) {
        calls->at[i] = substitute_inline(arena, &same, calls->at[i]);
        if (!calls->at[i]) return false;
    }
    return true;
}

/* sum(CASE WHEN day = 'Sunday' THEN price END) is how rows are turned into columns. Where the condition is of another
 * table than the value, it can wait: the partial call is sum(price), and the CASE chooses among partial results.
 * Returns the CASE that the call was freed from, or NULL. */
static const Expr *take_condition(const Optimizer *optimizer, const Expr **call) {
    const Expr *choice = (*call)->args.count == 1 ? (*call)->args.at[0] : NULL;
    if (!choice || choice->kind != EXPR_CASE || choice->args.count != 3 || expr_can_fail(choice)) return NULL;
    const Expr *value = choice->args.at[1], *otherwise = choice->args.at[2];
    const Plan *source = estimate_values(optimizer, value).source;
    if (!source || source == estimate_values(optimizer, choice->args.at[0]).source) return NULL;

    const Expr *plain = expr_with_args(optimizer->arena, *call, EXPR_LIST(optimizer->arena, value));
    double number;
    bool adds_zero = expr_calls(plain, FN_SUM) && expr_calls(aggregate_partial(optimizer->arena, plain), FN_SUM) &&
                     statistics_number(otherwise->value, 0, &number) && number == 0;
    if (!adds_zero && (!expr_is_null(otherwise) || ((*call)->function->flags & FUNCTION_TAKES_NULLS))) return NULL;
    *call = plain;
    return choice;
}

static const Expr *under_condition(Context *context, const Expr *choice, const Expr *partial) {
    Arena *arena = context->arena;
    Vector *otherwise = vector_create_constant(arena, partial->type);
    if (expr_is_null(choice->args.at[2]))
        cell_set_null(otherwise, 0);
    else if (partial->type->phys == PHYS_DOUBLE)
        otherwise->doubles[0] = 0;
    else
        cell_set_decimal(otherwise, 0, 0);
    return build_if(context, choice->args.at[0], partial, expr_constant(arena, otherwise));
}

/* Whether the partial aggregate could go down into this input of a node. */
static bool partial_fits_below(Arena *arena, const Plan *plan, size_t side, ExprList calls) {
    if (expr_list_is_volatile(plan->exprs)) return false;
    if (plan->kind != PLAN_JOIN) return plan->kind == PLAN_FILTER;

    /* Rows of NULLs that stand in for a missing match would not be counted, nor a scalar subquery's second row. */
    if (join_keeps_unmatched(plan->join.kind, !side) || (side == 1 && !join_outputs_right(plan->join.kind)))
        return false;
    ColumnSet columns = plan_output_set(arena, plan->inputs.at[side]);
    for (size_t i = 0; i < calls.count; i++)
        if (!expr_reads_only(calls.at[i], columns) || expr_can_fail(calls.at[i])) return false;
    return true;
}

/* What a node spends for each row that it outputs. A many-to-many join tries every pair that its keys leave, however
 * few of them pass its other conditions. */
static double cost_per_row(const Optimizer *optimizer, const Plan *plan) {
    if (plan->kind != PLAN_JOIN || !join_outputs_right(plan->join.kind)) return 1;
    double input_rows = plan->inputs.at[0]->estimated_rows + plan->inputs.at[1]->estimated_rows;
    return fmax(1, (estimate_candidates(optimizer, plan) - input_rows) / fmax(plan->estimated_rows, 1));
}

/* The search for the place where the partial aggregate saves most. */
typedef struct {
    Optimizer *optimizer;
    ExprList calls;
    double top_rows; /* that the final aggregate would get without it */
    Plan **place;    /* the best so far, or NULL */
    ExprList keys;   /* there */
    double saving;
} Placement;

/* Tries *slot and the inputs below it. `read` holds what the nodes above *slot read apart from the calls, and
 * `cost_above` is what they spend on each of the top rows. */
static void find_place(Placement *search, Plan **slot, ExprList read, double cost_above) {
    Optimizer *optimizer = search->optimizer;
    Plan *plan = *slot;
    /* Runtime filters drop early the rows that the joins above would drop. A join that repeats rows costs more. */
    double rows = fmin(plan->estimated_rows, search->top_rows);
    ExprList keys = plan_outputs_read_by(optimizer->arena, plan, read);
    double groups = estimate_groups(optimizer, keys, rows);
    double cost_without = cost_above * search->top_rows;
    double cost_with = rows * grouping_cost(keys, groups) + cost_without * groups / rows;
    double saving = 1 - cost_with / cost_without;
    if (rows >= LEAST_BATCHES * optimizer->batch_rows && equal_means_same_for_all(keys) && saving > search->saving) {
        search->saving = saving;
        search->place = slot;
        search->keys = keys;
    }

    read = expr_list(optimizer->arena, read.at, read.count);
    expr_append(optimizer->arena, &read, plan->exprs);
    for (size_t side = 0; side < plan->inputs.count; side++)
        if (partial_fits_below(optimizer->arena, plan, side, search->calls))
            find_place(search, &plan->inputs.at[side], read, cost_above + cost_per_row(optimizer, plan));
}

/* Makes the Expand hand on the partial results, in place of the columns that only the calls read. */
static void expand_partials(Arena *arena, Plan *expand, ColumnSet keys, PlanColumnList partials) {
    Plan old = *expand;
    expand->exprs = (ExprList){0};
    expand->columns = (PlanColumnList){0};
    for (size_t set = 0; set < old.expand.set_count; set++) {
        for (size_t i = 0; i < old.columns.count; i++) {
            if (!column_set_has(keys, old.columns.at[i].id)) continue;
            LIST_PUSH(arena, &expand->exprs, old.exprs.at[set * old.columns.count + i]);
            if (set == 0) LIST_PUSH(arena, &expand->columns, old.columns.at[i]);
        }
        for (size_t i = 0; i < partials.count; i++) {
            LIST_PUSH(arena, &expand->exprs, plan_column_expr(arena, partials.at[i]));
            if (set == 0) LIST_PUSH(arena, &expand->columns, partials.at[i]);
        }
    }
}

static Error *aggregate_eagerly(Plan **slot, void *context) {
    Optimizer *optimizer = context;
    Arena *arena = optimizer->arena;
    Plan *final = *slot;
    if (final->kind != PLAN_AGGREGATE || expr_list_is_volatile(final->exprs)) return NULL;
    ExprList calls = expr_list(arena, final->exprs.at, final->exprs.count);
    ExprList read = expr_take(arena, &calls, final->aggregate.key_count);
    for (size_t i = 0; i < calls.count; i++)
        if (!aggregate_partial(arena, calls.at[i]) || expr_calls(calls.at[i], FN_ANY_VALUE)) return NULL;
    if (aggregate_by_running_window(optimizer, final)) return NULL;

    Plan **top = &final->inputs.at[0], *expand = (*top)->kind == PLAN_EXPAND ? *top : NULL;
    bool copies_rows = expand && !grouping_sets_cascade(optimizer, final);
    double cost_above = grouping_cost(read, final->estimated_rows);
    ColumnSet key_columns = {0};
    if (expand) {
        if (expr_list_is_volatile(expand->exprs) || !calls_below_expand(arena, expand, &calls)) return NULL;
        expr_list_columns(arena, read, &key_columns);
        read = (ExprList){0};
        for (size_t i = 0; i < expand->exprs.count; i++)
            if (column_set_has(key_columns, plan_column_made_by(expand, i)))
                LIST_PUSH(arena, &read, expand->exprs.at[i]);
        if (copies_rows) cost_above *= (double)expand->expand.set_count;
        top = &expand->inputs.at[0];
    }
    const Expr **choices = ARENA_ARRAY(arena, const Expr *, calls.count);
    for (size_t i = 0; i < calls.count && !expand; i++)
        if ((choices[i] = take_condition(optimizer, &calls.at[i]))) LIST_PUSH(arena, &read, choices[i]->args.at[0]);

    Placement search = {optimizer, calls, (*top)->estimated_rows, .saving = WORTHWHILE_SAVING};
    find_place(&search, top, read, cost_above);
    Plan **place = search.place;
    ExprList keys = search.keys;
    if (!place || (place == top && !copies_rows)) return NULL;

    /* An aggregate with no key would output a row even for an empty input, so it gets a constant one. */
    if (keys.count == 0)
        LIST_PUSH(arena, &keys,
                  build_extend(optimizer->context, place, STR("all"), expr_int(arena, TYPE_BOOLEAN, true)));

    /* The keys keep their ids, so the joins above need no change. */
    Plan *partial = *place = build_groups_of_columns(arena, *place, keys);
    Substitution parts = {0};
    for (size_t i = 0; i < calls.count; i++) {
        const Expr *part = substitution_get(arena, &parts, calls.at[i]);
        if (!part) part = build_output(optimizer->context, partial, (Str){0}, aggregate_partial(arena, calls.at[i]));
        substitution_add(arena, &parts, calls.at[i], part);
        if (choices[i]) part = under_condition(optimizer->context, choices[i], part);
        final->exprs.at[final->aggregate.key_count + i] = aggregate_final(arena, calls.at[i], part);
    }
    if (expand)
        expand_partials(arena, expand, key_columns,
                        (PlanColumnList){partial->columns.at + keys.count, partial->columns.count - keys.count, 0});
    estimate_plan(optimizer, final);
    return NULL;
}

Error *aggregate_before_joins(Optimizer *optimizer, Plan **slot) {
    return plan_rewrite(slot, aggregate_eagerly, optimizer);
}
