#include "engine/plan/plan.h"

Plan *plan_create(Arena *arena, PlanKind kind, Plan *input) {
    Plan *plan = ARENA_NEW(arena, Plan);
    plan->kind = kind;
    if (input) LIST_PUSH(arena, &plan->inputs, input);
    if (kind == PLAN_SORT) plan->sort.limit = PLAN_NO_LIMIT;
    return plan;
}

#define UNSHARE(arena, list)                                                                                           \
    ((list)->capacity = (list)->count, (list)->at = arena_copy((arena), (list)->at, (list)->count * sizeof *(list)->at))

void plan_unshare_lists(Arena *arena, Plan *plan) {
    UNSHARE(arena, &plan->inputs);
    UNSHARE(arena, &plan->exprs);
    UNSHARE(arena, &plan->columns);
    if (plan->kind == PLAN_SCAN) UNSHARE(arena, &plan->scan.sources);
    if (plan->kind == PLAN_SORT) UNSHARE(arena, &plan->sort.orders);
    if (plan->kind == PLAN_WINDOW) UNSHARE(arena, &plan->window.frames);
}

/* How many of the inputs pass their columns on. */
static size_t inputs_shown(const Plan *plan) {
    switch (plan->kind) {
    case PLAN_SCAN:
    case PLAN_VALUES:
    case PLAN_PROJECT:
    case PLAN_EXPAND:
    case PLAN_AGGREGATE:
    case PLAN_UNION:
    case PLAN_MATERIALIZE:
    case PLAN_TRANSFORM: return 0;
    case PLAN_JOIN: return join_outputs_right(plan->join.kind) ? 2 : 1;
    case PLAN_FILTER:
    case PLAN_SORT:
    case PLAN_LIMIT:
    case PLAN_WINDOW:
    case PLAN_GENERATE:
    case PLAN_BUCKETWISE:
    case PLAN_RUNTIME_FILTER: break;
    }
    return 1;
}

static void add_output(Arena *arena, const Plan *plan, PlanColumnList *out) {
    for (size_t i = 0; i < inputs_shown(plan); i++) add_output(arena, plan->inputs.at[i], out);
    for (size_t i = 0; i < plan->columns.count; i++) LIST_PUSH(arena, out, plan->columns.at[i]);
}

PlanColumnList plan_output(Arena *arena, const Plan *plan) {
    PlanColumnList out = {0};
    add_output(arena, plan, &out);
    return out;
}

static void add_output_ids(Arena *arena, const Plan *plan, ColumnSet *out) {
    for (size_t i = 0; i < inputs_shown(plan); i++) add_output_ids(arena, plan->inputs.at[i], out);
    for (size_t i = 0; i < plan->columns.count; i++) column_set_add(arena, out, plan->columns.at[i].id);
}

ColumnSet plan_output_set(Arena *arena, const Plan *plan) {
    ColumnSet out = {0};
    add_output_ids(arena, plan, &out);
    return out;
}

const Expr *plan_column_expr(Arena *arena, PlanColumn column) {
    return expr_column(arena, column.id, column.type);
}

ExprList plan_output_exprs(Arena *arena, const Plan *plan) {
    PlanColumnList columns = plan_output(arena, plan);
    ExprList out = {0};
    for (size_t i = 0; i < columns.count; i++) LIST_PUSH(arena, &out, plan_column_expr(arena, columns.at[i]));
    return out;
}

void plan_pass_on(Arena *arena, Plan *plan, PlanColumn column) {
    LIST_PUSH(arena, &plan->columns, column);
    LIST_PUSH(arena, &plan->exprs, plan_column_expr(arena, column));
}

ExprList plan_keys(const Plan *plan) {
    if (plan->kind == PLAN_WINDOW) return expr_slice(plan->exprs, 0, plan->window.partition_count);
    if (plan->kind == PLAN_JOIN && plan->join.method == JOIN_BY_ANY_KEY)
        return expr_slice(plan->exprs, 1, plan->join.keys_per_set);
    return expr_slice(plan->exprs, 0, plan->kind == PLAN_JOIN ? plan->join.key_count : plan->aggregate.key_count);
}

ExprList plan_calls(const Plan *plan) {
    size_t first = plan->kind == PLAN_WINDOW ? plan->exprs.count - plan->columns.count : plan->aggregate.key_count;
    return expr_slice(plan->exprs, first, plan->exprs.count);
}

bool plan_reads(const Plan *plan, ColumnSet columns) {
    for (size_t i = 0; i < plan->inputs.count; i++)
        if (plan_reads(plan->inputs.at[i], columns)) return true;
    return expr_any_reads(plan->exprs, columns);
}

bool plan_only_scans(const Plan *plan) {
    if (expr_list_is_volatile(plan->exprs)) return false;
    if (plan->kind == PLAN_PROJECT || plan->kind == PLAN_FILTER) return plan_only_scans(plan->inputs.at[0]);
    return plan->kind == PLAN_SCAN;
}

Error *plan_rewrite(Plan **slot, Error *(*visit)(Plan **slot, void *context), void *context) {
    for (size_t i = 0; i < (*slot)->inputs.count; i++) TRY(plan_rewrite(&(*slot)->inputs.at[i], visit, context));
    return visit(slot, context);
}

bool plan_same_in_all_sets(const Plan *expand, size_t column) {
    for (size_t i = column; i < expand->exprs.count; i += expand->columns.count)
        if (!expr_equal(expand->exprs.at[i], expand->exprs.at[column])) return false;
    return true;
}

ColumnId plan_column_made_by(const Plan *plan, size_t expr) {
    PlanKind kind = plan->kind;
    bool are_outputs = kind == PLAN_PROJECT || kind == PLAN_EXPAND || kind == PLAN_AGGREGATE || kind == PLAN_UNION ||
                       kind == PLAN_MATERIALIZE;
    return are_outputs ? plan->columns.at[expr % plan->columns.count].id : 0;
}

ExprList plan_outputs_read_by(Arena *arena, const Plan *plan, ExprList exprs) {
    ColumnSet read = {0};
    expr_list_columns(arena, exprs, &read);
    PlanColumnList columns = plan_output(arena, plan);
    ExprList out = {0};
    for (size_t i = 0; i < columns.count; i++)
        if (column_set_has(read, columns.at[i].id)) LIST_PUSH(arena, &out, plan_column_expr(arena, columns.at[i]));
    return out;
}
