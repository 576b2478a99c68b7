/* common_subplans.c: runs once what a query asks for twice, as it does by naming a WITH query or a view twice.
 *
 * The binder makes a subplan for each use, and conditions have been pushed into each by now. Those that are still
 * equal, apart from their columns' ids, become copies of one PLAN_MATERIALIZE. Aggregates and windows hold their rows
 * anyway, so they are always worth sharing. A run of joins is worth it only if it leaves few of the rows that it reads,
 * which is not known until the physical planner has estimates: it then takes the others apart again. */
#include "base/hash.h"
#include "engine/optimizer/passes.h"

/* Whether two subplans are equal. */

/* A temporary table may have the name of another, and FROM t('key'='value') reads a table in another way. */
static bool tables_equal(const Table *a, const Table *b) {
    PropertyList x = a->properties, y = b->properties;
    for (size_t i = 0; i < x.count && x.count == y.count; i++)
        if (!str_equal(x.at[i].key, y.at[i].key) || !str_equal(x.at[i].value, y.at[i].value)) return false;
    return x.count == y.count && a->id == b->id && a->temporary == b->temporary && a->skips_as_told == b->skips_as_told;
}

static bool scans_equal(const Scan *a, const Scan *b) {
    for (size_t i = 0; i < a->sources.count; i++)
        if (a->sources.at[i].kind != b->sources.at[i].kind || a->sources.at[i].index != b->sources.at[i].index)
            return false;
    return !a->files.at && !b->files.at && tables_equal(a->table, b->table) && a->sample.bytes == b->sample.bytes &&
           a->sample.fraction == b->sample.fraction;
}

static bool windows_equal(const Plan *a, const Plan *b) {
    for (size_t i = 0; i < a->window.frames.count; i++)
        if (!frame_equal(a->window.frames.at[i], b->window.frames.at[i])) return false;
    return a->window.rank_limit == b->window.rank_limit && sort_orders_equal(a->window.orders, b->window.orders);
}

/* For nodes of one kind, with as many columns and expressions. */
static bool details_equal(const Plan *a, const Plan *b) {
    switch (a->kind) {
    case PLAN_SCAN: return scans_equal(&a->scan, &b->scan);
    case PLAN_VALUES: return a->values.row_count == b->values.row_count;
    case PLAN_EXPAND: return a->expand.set_count == b->expand.set_count;
    case PLAN_AGGREGATE: return a->aggregate.key_count == b->aggregate.key_count;
    case PLAN_JOIN: return a->join.kind == b->join.kind;
    case PLAN_SORT: return a->sort.limit == b->sort.limit && sort_orders_equal(a->sort.orders, b->sort.orders);
    case PLAN_LIMIT: return a->limit.offset == b->limit.offset && a->limit.count == b->limit.count;
    case PLAN_WINDOW: return windows_equal(a, b);
    case PLAN_GENERATE: return a->generate.outer == b->generate.outer;
    case PLAN_MATERIALIZE: return a->materialize.rows == b->materialize.rows;
    case PLAN_FILTER:
    case PLAN_PROJECT:
    case PLAN_UNION: return true;
    default: return false;
    }
}

/* `twins` collects, for each column of `b`, the column in the same place in `a`. */
static bool plans_equal(Arena *arena, const Plan *a, const Plan *b, Substitution *twins) {
    if (a->kind != b->kind || a->inputs.count != b->inputs.count || a->exprs.count != b->exprs.count ||
        a->columns.count != b->columns.count || !details_equal(a, b) || expr_list_is_volatile(a->exprs))
        return false;
    for (size_t i = 0; i < a->inputs.count; i++)
        if (!plans_equal(arena, a->inputs.at[i], b->inputs.at[i], twins)) return false;

    for (size_t i = 0; i < a->columns.count; i++) {
        if (!type_equal(a->columns.at[i].type, b->columns.at[i].type)) return false;
        substitution_add(arena, twins, plan_column_expr(arena, b->columns.at[i]),
                         plan_column_expr(arena, a->columns.at[i]));
    }
    return expr_list_equal(a->exprs, substitute_all(arena, twins, b->exprs));
}

/* Finding the equal ones. */

/* A set of equal subplans. */
typedef struct {
    const Plan *first;
    size_t uses;
    MaterializedRows **rows;
    size_t number;
} Subplan;

/* A node of the tree, in the order of a walk that visits parents first. */
typedef struct {
    Plan **slot;
    size_t subplan; /* STR_NOT_FOUND unless it could be shared */
    size_t end;     /* the first node that is not below it */
} Occurrence;

typedef struct {
    Arena *arena;
    LIST(Subplan) subplans;
    HashIndex index; /* of `subplans`, by shape */
    LIST(Occurrence) nodes;
} SubplanFinder;

/* A hash of all but the columns' ids. */
static uint64_t expr_shape(uint64_t shape, const Expr *expr) {
    shape = hash_word(shape, expr->kind == EXPR_CONSTANT ? cell_hash(expr->value, 0) : (uintptr_t)expr->function);
    for (size_t i = 0; i < expr->args.count; i++) shape = expr_shape(shape, expr->args.at[i]);
    return shape;
}

static size_t subplan_of(SubplanFinder *finder, const Plan *plan, uint64_t shape) {
    HashProbe probe = hash_index_probe(&finder->index, shape);
    for (size_t i; finder->subplans.count && hash_index_next(&probe, &i);) {
        ArenaMark mark = arena_mark(finder->arena);
        bool equal = plans_equal(finder->arena, finder->subplans.at[i].first, plan, &(Substitution){0});
        arena_rewind(finder->arena, mark);
        if (equal) return i;
    }
    hash_index_add(finder->arena, &finder->index, shape, finder->subplans.count);
    LIST_PUSH(finder->arena, &finder->subplans, (Subplan){.first = plan});
    return finder->subplans.count - 1;
}

/* Returns the node's shape. */
static uint64_t find_subplans(SubplanFinder *finder, Plan **slot, bool is_joined) {
    const Plan *plan = *slot;
    size_t at = finder->nodes.count;
    LIST_PUSH(finder->arena, &finder->nodes, (Occurrence){.slot = slot, .subplan = STR_NOT_FOUND});

    uint64_t shape = plan->kind == PLAN_SCAN ? hash_bytes(plan->scan.table->name) : plan->kind;
    for (size_t i = 0; i < plan->exprs.count; i++) shape = expr_shape(shape, plan->exprs.at[i]);
    for (size_t i = 0; i < plan->inputs.count; i++)
        shape = hash_word(shape, find_subplans(finder, &plan->inputs.at[i], plan->kind == PLAN_JOIN));

    finder->nodes.at[at].end = finder->nodes.count;
    if (plan->kind == PLAN_AGGREGATE || plan->kind == PLAN_WINDOW || (plan->kind == PLAN_JOIN && !is_joined)) {
        size_t subplan = finder->nodes.at[at].subplan = subplan_of(finder, plan, shape);
        finder->subplans.at[subplan].uses++;
    }
    return shape;
}

/* Puts a PLAN_MATERIALIZE over the node. Its columns get new ids, which a project turns back into the old ones: column
 * pruning could not otherwise tell a column that is read above from one that is only read below. */
static void materialize(Context *context, Plan **slot, const Subplan *subplan) {
    Plan *copy = build_identity(context->arena, *slot);
    copy->kind = PLAN_MATERIALIZE;
    copy->materialize.rows = subplan->rows;
    copy->materialize.of_joins = (*slot)->kind == PLAN_JOIN;
    copy->materialize.number = subplan->number;

    Plan *project = *slot = build_identity(context->arena, copy);
    for (size_t i = 0; i < copy->columns.count; i++) {
        copy->columns.at[i].id = context_new_column(context);
        project->exprs.at[i] = plan_column_expr(context->arena, copy->columns.at[i]);
    }
}

Error *share_subplans(Optimizer *optimizer, Plan **slot) {
    SubplanFinder finder = {.arena = optimizer->arena};
    find_subplans(&finder, slot, false);

    /* Only one use of a shared subplan runs, so what lies inside the others is not a use. Inner subplans come first in
     * the list, which is therefore taken from its end. */
    bool *discounted = ARENA_ARRAY(finder.arena, bool, finder.nodes.count);
    for (size_t i = finder.subplans.count; i-- > 0;) {
        Subplan *subplan = &finder.subplans.at[i];
        if (subplan->uses < 2) continue;
        subplan->rows = ARENA_NEW(finder.arena, MaterializedRows *);
        subplan->number = ++optimizer->shared_count;

        size_t copies = 0;
        for (size_t at = 0; at < finder.nodes.count; at++) {
            if (finder.nodes.at[at].subplan != i) continue;
            materialize(optimizer->context, finder.nodes.at[at].slot, subplan);
            if (discounted[at] || copies++ == 0) continue;
            for (size_t below = at + 1; below < finder.nodes.at[at].end; below++) {
                size_t inner = finder.nodes.at[below].subplan;
                if (inner != STR_NOT_FOUND && !discounted[below]) finder.subplans.at[inner].uses--;
                discounted[below] = true;
            }
        }
    }
    return NULL;
}

static double rows_read(const Plan *plan) {
    double rows = plan->kind == PLAN_SCAN ? plan->scan.statistics.rows : 0;
    for (size_t i = 0; i < plan->inputs.count; i++) rows += rows_read(plan->inputs.at[i]);
    return rows;
}

static Error *inline_if_large(Plan **slot, void *inlined) {
    static const double FEW_ROWS = 0.05;
    Plan *copy = *slot;
    if (copy->kind != PLAN_MATERIALIZE || !copy->materialize.of_joins) return NULL;
    if (copy->estimated_rows <= FEW_ROWS * rows_read(copy)) return NULL;
    copy->kind = PLAN_PROJECT;
    *(bool *)inlined = true;
    return NULL;
}

Error *inline_large_subplans(Optimizer *optimizer, Plan **slot) {
    bool inlined = false;
    TRY(plan_rewrite(slot, inline_if_large, &inlined));
    if (!inlined) return NULL;
    TRY(prune_columns(optimizer, slot));
    return merge_projects(optimizer, slot);
}
