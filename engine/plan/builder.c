#include "engine/plan/builder.h"

#include "engine/functions/resolve.h"

#include <assert.h>

PlanColumn build_column(Context *context, Str name, const Type *type) {
    return (PlanColumn){context_new_column(context), type, name};
}

const Expr *build_output(Context *context, Plan *plan, Str name, const Expr *expr) {
    PlanColumn column = build_column(context, name, expr->type);
    LIST_PUSH(context->arena, &plan->columns, column);
    LIST_PUSH(context->arena, &plan->exprs, expr);
    return plan_column_expr(context->arena, column);
}

/* The column that the expression merely is, or NULL. */
static const PlanColumn *plain_column(PlanColumnList columns, const Expr *expr) {
    for (size_t i = 0; expr->kind == EXPR_COLUMN && i < columns.count; i++)
        if (columns.at[i].id == expr->column) return &columns.at[i];
    return NULL;
}

static Str name_among(PlanColumnList columns, const Expr *expr) {
    const PlanColumn *column = plain_column(columns, expr);
    return column ? column->name : STR("key");
}

Str build_name(Arena *arena, const Plan *input, const Expr *expr) {
    return name_among(plan_output(arena, input), expr);
}

Plan *build_project(Context *context, Plan *input, ExprList *exprs, StrList names) {
    Arena *arena = context->arena;
    Plan *project = plan_create(arena, PLAN_PROJECT, input);
    PlanColumnList columns = plan_output(arena, input);
    ExprList outputs = {0};
    for (size_t i = 0; i < exprs->count; i++) {
        const Expr *expr = exprs->at[i];
        const PlanColumn *column = plain_column(columns, expr);
        if (!column)
            expr = build_output(context, project, i < names.count ? names.at[i] : STR("key"), expr);
        else if (!plain_column(project->columns, expr))
            plan_pass_on(arena, project, *column);
        LIST_PUSH(arena, &outputs, expr);
    }
    *exprs = outputs;
    return project;
}

Plan *build_identity(Arena *arena, Plan *input) {
    Plan *project = plan_create(arena, PLAN_PROJECT, input);
    PlanColumnList columns = plan_output(arena, input);
    for (size_t i = 0; i < columns.count; i++) plan_pass_on(arena, project, columns.at[i]);
    return project;
}

const Expr *build_extend(Context *context, Plan **plan, Str name, const Expr *expr) {
    *plan = build_identity(context->arena, *plan);
    return build_output(context, *plan, name, expr);
}

static void add_conditions(Arena *arena, Plan *plan, ExprList conditions) {
    for (size_t i = 0; i < conditions.count; i++)
        if (!expr_is_true(conditions.at[i])) expr_conjuncts(arena, conditions.at[i], &plan->exprs);
}

Plan *build_filter(Context *context, Plan *input, ExprList conditions) {
    Plan *filter = plan_create(context->arena, PLAN_FILTER, input);
    add_conditions(context->arena, filter, conditions);
    return filter->exprs.count ? filter : input;
}

Plan *build_join(Context *context, JoinKind kind, Plan *left, Plan *right, ExprList conditions) {
    Plan *join = plan_create(context->arena, PLAN_JOIN, left);
    LIST_PUSH(context->arena, &join->inputs, right);
    join->join.kind = kind;
    add_conditions(context->arena, join, conditions);
    return join;
}

Plan *build_limit(Context *context, Plan *input, uint64_t offset, uint64_t count) {
    Plan *limit = plan_create(context->arena, PLAN_LIMIT, input);
    limit->limit.offset = offset;
    limit->limit.count = count;
    return limit;
}

Plan *build_groups(Context *context, Plan *input, ExprList *keys) {
    Plan *aggregate = plan_create(context->arena, PLAN_AGGREGATE, input);
    PlanColumnList columns = plan_output(context->arena, input);
    ExprList outputs = {0};
    for (size_t i = 0; i < keys->count; i++)
        LIST_PUSH(context->arena, &outputs,
                  build_output(context, aggregate, name_among(columns, keys->at[i]), keys->at[i]));
    aggregate->aggregate.key_count = keys->count;
    *keys = outputs;
    return aggregate;
}

Plan *build_generate(Context *context, Plan *input, Str name, const Expr *call) {
    Plan *plan = plan_create(context->arena, PLAN_GENERATE, input);
    const Type *row = call->type->children[0];
    LIST_PUSH(context->arena, &plan->exprs, call);
    for (size_t i = 0; i < row->child_count; i++)
        LIST_PUSH(context->arena, &plan->columns, build_column(context, name, row->children[i]));
    return plan;
}

const Expr *build_window_call(Context *context, Plan *window, Str name, const Expr *call, Frame frame) {
    LIST_PUSH(context->arena, &window->window.frames, frame);
    return build_output(context, window, name, call);
}

Plan *build_groups_of_columns(Arena *arena, Plan *input, ExprList columns) {
    Plan *aggregate = plan_create(arena, PLAN_AGGREGATE, input);
    aggregate->aggregate.key_count = columns.count;
    for (size_t i = 0; i < columns.count; i++)
        plan_pass_on(arena, aggregate, (PlanColumn){.id = columns.at[i]->column, .type = columns.at[i]->type});
    return aggregate;
}

Substitution build_definitions(Arena *arena, const Plan *plan) {
    Substitution definitions = {0};
    for (size_t i = 0; i < plan->columns.count; i++)
        if (plan->kind != PLAN_EXPAND || plan_same_in_all_sets(plan, i))
            substitution_add(arena, &definitions, plan_column_expr(arena, plan->columns.at[i]), plan->exprs.at[i]);
    return definitions;
}

Plan *build_one_row(Context *context) {
    Plan *values = plan_create(context->arena, PLAN_VALUES, NULL);
    values->values.row_count = 1;
    return values;
}

const Expr *build_call(Context *context, const char *name, ExprList args) {
    const Expr *call = NULL;
    Error *error = resolve_builtin(context, (Span){0}, name, args, &call);
    assert(!error);
    error_free(error);
    return call;
}

const Expr *build_if(Context *context, const Expr *condition, const Expr *result, const Expr *otherwise) {
    return expr_special(context->arena, EXPR_CASE, result->type,
                        EXPR_LIST(context->arena, condition, result, otherwise));
}

static Error *result_for_no_rows(Arena *arena, const Expr *call, const Expr **out) {
    const Aggregate *aggregate = call->function->aggregate;
    AggregateCall use = {.expr = call, .state_arena = arena, .scratch = arena};
    Vector *result = vector_create(arena, call->type, 1);
    TRY(aggregate->finish(&use, arena_zalloc(arena, aggregate->state_size), result, 0));
    *out = expr_constant(arena, result);
    return NULL;
}

/* A function that has an answer for no rows never answers NULL, so a NULL can only have come from the join. */
Error *build_empty_groups(Context *context, Plan **plan, Plan *aggregate) {
    Arena *arena = context->arena;
    Plan *project = NULL;
    for (size_t i = aggregate->aggregate.key_count; i < aggregate->exprs.count; i++) {
        const Expr *empty = NULL;
        TRY(result_for_no_rows(arena, aggregate->exprs.at[i], &empty));
        if (expr_is_null(empty)) continue;
        if (!project) *plan = project = build_identity(arena, *plan);
        PlanColumn *column = &aggregate->columns.at[i];
        const Expr **slot = &project->exprs.at[expr_index(project->exprs, plan_column_expr(arena, *column))];
        column->id = context_new_column(context);
        *slot =
            expr_special(arena, EXPR_COALESCE, column->type, EXPR_LIST(arena, plan_column_expr(arena, *column), empty));
    }
    return NULL;
}

/* Beyond rand(), the order in which rows arrive decides what a limit keeps, how a window breaks ties, the order of
 * collected items and the last digits of a floating sum. */
static bool may_vary(const Plan *plan) {
    if (plan->kind == PLAN_MATERIALIZE) return false;
    if (plan->kind == PLAN_LIMIT || plan->kind == PLAN_WINDOW || plan->kind == PLAN_TRANSFORM) return true;
    for (size_t i = 0; i < plan->exprs.count; i++) {
        const Expr *expr = plan->exprs.at[i];
        bool is_aggregate = plan->kind == PLAN_AGGREGATE && i >= plan->aggregate.key_count;
        if (is_aggregate && (expr->type->phys == PHYS_DOUBLE || type_is_nested(expr->type))) return true;
        if (expr_is_volatile(expr)) return true;
    }
    for (size_t i = 0; i < plan->inputs.count; i++)
        if (may_vary(plan->inputs.at[i])) return true;
    return false;
}

void build_materialize(Context *context, Plan *plan, MaterializedRows **rows) {
    if (!may_vary(plan)) return;
    *plan = *build_identity(context->arena, arena_copy(context->arena, plan, sizeof *plan));
    plan->kind = PLAN_MATERIALIZE;
    plan->materialize.rows = rows;
}
