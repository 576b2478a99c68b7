/* Calls with OVER. Those that partition and order their rows alike share one plan node, and so one sort. */
#include "engine/binder/binder_internal.h"

#include "base/limits.h"

struct WindowCall {
    const Expr *call;
    ExprList keys; /* of the partitions, then one for each of orders */
    SortOrderList orders;
    Frame frame;
    PlanColumn result;
};

static const AstWindow *find_window(AstWindowList named, Str name) {
    for (size_t i = 0; i < named.count; i++)
        if (str_equal(named.at[i]->name.text, name)) return named.at[i];
    return NULL;
}

/* Fills what a window leaves out from the named windows that it builds on. */
static Error *complete_window(const Scope *scope, AstWindow *window) {
    AstWindowList named = scope->query->windows;
    AstName base = window->base;
    for (size_t steps = 0; base.text.len; steps++) {
        const AstWindow *found = find_window(named, base.text);
        if (!found) return SEMANTIC_ERROR(base.span, "unknown window %.*s", STR_ARG(base.text));
        if (steps == named.count)
            return SEMANTIC_ERROR(base.span, "window %.*s is defined in terms of itself", STR_ARG(base.text));
        if (!window->partition_by.count) window->partition_by = found->partition_by;
        if (!window->order_by.count) window->order_by = found->order_by;
        if (window->frame.kind == AST_FRAME_NONE) window->frame = found->frame;
        base = found->base;
    }
    return NULL;
}

static Error *check_range_offset(const WindowCall *window, Span span, int64_t *offset) {
    if (!frame_offset_is_distance(*offset)) return NULL;
    if (window->orders.count != 1) return SEMANTIC_ERROR(span, "RANGE with a distance needs exactly one ORDER BY key");
    const Type *key = window->keys.at[window->keys.count - 1]->type;
    if (type_is_nested(key))
        return SEMANTIC_ERROR(span, "RANGE cannot measure a distance in a key of type %s", type_kind_name(key->kind));
    /* To Hive, strings that differ at all are too far apart. */
    if (!type_is_numeric(key) && key->kind != TYPE_DATE && key->kind != TYPE_TIMESTAMP) *offset = 0;
    return NULL;
}

static Error *bind_frame(AstFrame ast, WindowCall *window) {
    if (ast.kind == AST_FRAME_NONE)
        ast = window->orders.count ? (AstFrame){AST_FRAME_RANGE, .start = INT64_MIN, .end = 0}
                                   : (AstFrame){AST_FRAME_ROWS, .start = INT64_MIN, .end = INT64_MAX};
    if (ast.start > ast.end || ast.start == INT64_MAX || ast.end == INT64_MIN)
        return SEMANTIC_ERROR(ast.span, "the window frame ends before it starts");

    Frame *frame = &window->frame;
    *frame = (Frame){ast.kind == AST_FRAME_RANGE, ast.start, ast.end, frame->ignore_nulls};
    if (!frame->range) return NULL;
    TRY(check_range_offset(window, ast.span, &frame->start));
    return check_range_offset(window, ast.span, &frame->end);
}

static Error *bind_window(Scope *scope, AstWindow ast, WindowCall *window) {
    Arena *arena = scope->binder->arena;
    TRY(complete_window(scope, &ast));
    TRY(expression_bind_list(scope, ast.partition_by, &window->keys));
    for (size_t i = 0; i < ast.order_by.count; i++) {
        const Expr *key = NULL;
        TRY(expression_bind(scope, ast.order_by.at[i].expr, &key));
        LIST_PUSH(arena, &window->keys, key);
        LIST_PUSH(arena, &window->orders, bind_sort_order(scope->binder->context, &ast.order_by.at[i]));
    }
    return bind_frame(ast.frame, window);
}

static bool same_window(const WindowCall *a, const WindowCall *b) {
    return expr_list_equal(a->keys, b->keys) && sort_orders_equal(a->orders, b->orders);
}

static bool same_call(const WindowCall *a, const WindowCall *b) {
    return expr_equal(a->call, b->call) && same_window(a, b) && frame_equal(a->frame, b->frame);
}

typedef struct {
    Scope *scope;
    WindowCall window;
} WindowUse;

/* The column that stands for a call over the window. */
static const Expr *register_call(const Expr *call, void *context) {
    WindowUse *use = context;
    Scope *scope = use->scope;
    Arena *arena = scope->binder->arena;
    if (call->kind != EXPR_CALL || (!call->function->aggregate && !call->function->window)) return NULL;
    WindowCall *window = arena_copy(arena, &use->window, sizeof *window);
    window->call = call;
    for (size_t i = 0; i < scope->windows.count; i++)
        if (same_call(scope->windows.at[i], window)) return plan_column_expr(arena, scope->windows.at[i]->result);
    window->result = build_column(scope->binder->context, str_from(call->function->name), call->type);
    LIST_PUSH(arena, &scope->windows, window);
    return plan_column_expr(arena, window->result);
}

Error *window_bind_call(Scope *scope, const AstExpr *ast, const Expr **out) {
    Clause clause = scope->clause;
    const AstWindow *enclosing = scope->open_window;
    /* In the arguments of another call, lead and lag may borrow its window. */
    bool nested = enclosing && !ast->window && (str_is(ast->text, "lead") || str_is(ast->text, "lag"));
    if (!nested && !ast->window)
        return error_hint(SEMANTIC_ERROR(ast->span, "%.*s needs an OVER clause", STR_ARG(ast->text)),
                          "add OVER (PARTITION BY ... ORDER BY ...)");
    if (!nested && !(clause.allows & ALLOW_WINDOWS))
        return error_hint(SEMANTIC_ERROR(ast->span, "a window function cannot be used in %s", clause.name),
                          "compute it in a subquery, or filter on it with QUALIFY");

    WindowUse use = {scope, {.frame.ignore_nulls = ast->ignore_nulls}};
    scope->clause = (Clause){"another window function", (clause.allows & (ALLOW_SUBQUERIES | ALLOW_AGGREGATES)) |
                                                            ALLOW_ALIASES | REPLACE_UNGROUPED};
    scope->open_window = NULL;
    TRY(bind_window(scope, nested ? *enclosing : *ast->window, &use.window));
    scope->open_window = ast->window;
    TRY(aggregate_resolve(scope, ast, out));
    scope->open_window = enclosing;
    scope->clause = clause;
    *out = expr_rewrite(scope->binder->arena, *out, register_call, &use);
    /* Each may add a level to the plan. */
    if (scope->windows.count <= LIMIT_NESTING) return NULL;
    return error_at(ERROR_LIMIT, ast->span, "a SELECT may have at most %d window functions", LIMIT_NESTING);
}

/* Adds the node for one call and all the later ones that can share it, and takes them off the scope's list. One that
 * reads the result of another, which is always an earlier one, waits for a later node. */
static Error *apply_window(Scope *scope, size_t first) {
    Arena *arena = scope->binder->arena;
    const WindowCall *model = scope->windows.at[first];
    ColumnSet pending = window_results(scope);
    IndexList taken = {0};

    Plan *plan = plan_create(arena, PLAN_WINDOW, NULL);
    plan->window.partition_count = model->keys.count - model->orders.count;
    plan->window.orders = model->orders;
    expr_append(arena, &plan->exprs, model->keys);
    for (size_t i = first; i < scope->windows.count; i++) {
        const WindowCall *window = scope->windows.at[i];
        if (!window || !same_window(model, window) || expr_find_column(window->call, pending)) continue;
        LIST_PUSH(arena, &plan->exprs, window->call);
        LIST_PUSH(arena, &plan->columns, window->result);
        LIST_PUSH(arena, &plan->window.frames, window->frame);
        LIST_PUSH(arena, &taken, i);
    }

    TRY(scope_lower(scope, &plan->exprs));
    for (size_t i = 0; i < taken.count; i++) scope->windows.at[taken.at[i]] = NULL;
    LIST_PUSH(arena, &plan->inputs, scope->plan);
    scope->plan = plan;
    return NULL;
}

Error *window_check_names(AstWindowList named) {
    if (named.count > LIMIT_NESTING)
        return error_at(ERROR_LIMIT, named.at[0]->name.span, "WINDOW may name at most %d windows", LIMIT_NESTING);
    for (size_t i = 0; i < named.count; i++) {
        AstName name = named.at[i]->name;
        if (find_window(named, name.text) != named.at[i])
            return SEMANTIC_ERROR(name.span, "two windows are called %.*s", STR_ARG(name.text));
    }
    return NULL;
}

Error *window_apply(Scope *scope) {
    for (size_t i = 0; i < scope->windows.count; i++)
        if (scope->windows.at[i]) TRY(apply_window(scope, i));
    return NULL;
}

ColumnSet window_results(const Scope *scope) {
    ColumnSet results = {0};
    for (size_t i = 0; i < scope->windows.count; i++)
        if (scope->windows.at[i]) column_set_add(scope->binder->arena, &results, scope->windows.at[i]->result.id);
    return results;
}
