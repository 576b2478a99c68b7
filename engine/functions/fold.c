#include "engine/functions/fold.h"

#include "engine/functions/evaluate.h"
#include "engine/functions/resolve.h"

static const Expr *constant_for(Arena *arena, const Expr *expr, const Vector *value) {
    Expr *constant = (Expr *)expr_constant(arena, value);
    constant->span = expr->span;
    return constant;
}

/* A node that differs from `expr` in its arguments, or `expr` if it does not. */
static const Expr *with_args(Arena *arena, const Expr *expr, ExprList args) {
    bool same = args.count == expr->args.count;
    for (size_t i = 0; i < args.count && same; i++) same = args.at[i] == expr->args.at[i];
    if (same) return expr;
    Expr *copy = arena_copy(arena, expr, sizeof *expr);
    copy->args = args;
    return copy;
}

static void destroy_scratch(void *scratch) {
    arena_destroy(*(Arena **)scratch);
    *(Arena **)scratch = NULL;
}

/* Passing a limit can take a second, so the error is kept in a call that only repeats it. */
static Error *repeat_error(Call *call) {
    const Error *kept = call->expr->prepared;
    Error *error = error_at(kept->code, kept->span, "%s", kept->message);
    return kept->hint ? error_hint(error, "%s", kept->hint) : error;
}

static const Function PAST_LIMIT = {"past_limit", "() -> any", .flags = FUNCTION_CAN_FAIL, .kernel = repeat_error};

static void free_error(void *error) {
    error_free(error);
}

/* What stands for a call that failed. The error must wait, since the call may be in a branch that no row takes. */
static const Expr *failing_call(Arena *arena, const Expr *call, Error *error) {
    if (error->code != ERROR_LIMIT) {
        error_free(error);
        return call;
    }
    arena_defer(arena, free_error, error);
    Expr *failing = function_call_create(arena, call->span, &PAST_LIMIT, call->type, (ExprList){0});
    failing->prepared = error;
    return failing;
}

static const Expr *fold_call(Arena *arena, const Expr *call) {
    enum { LONG_STRING = 1 << 20 };
    const Function *function = call->function;
    if (function->aggregate || function->window || (function->flags & FUNCTION_TABLE) || function == &PAST_LIMIT)
        return call;
    bool constant = !(function->flags & FUNCTION_VOLATILE);
    for (size_t i = 0; i < call->args.count; i++) {
        if (expr_is_null(call->args.at[i]) && !(function->flags & FUNCTION_TAKES_NULLS))
            return constant_for(arena, call, vector_constant_null(arena, call->type));
        constant = constant && call->args.at[i]->kind == EXPR_CONSTANT;
    }
    if (!constant) return call;

    /* A kernel's working memory can be far larger than its answer, so it is freed at once. The deferred call frees it
     * if memory runs out first. */
    Arena **scratch = ARENA_NEW(arena, Arena *);
    arena_defer(arena, destroy_scratch, scratch);
    *scratch = arena_create();
    Vector *value = NULL;
    Error *error = evaluate_constant(*scratch, call, &value);
    if (!error && value->type->phys == PHYS_STR && !cell_is_null(value, 0) && value->strs[0].len > LONG_STRING)
        return constant_for(arena, call, value); /* a copy would double the memory */

    const Expr *folded =
        error ? failing_call(arena, call, error) : constant_for(arena, call, vector_clone(arena, value, 1));
    destroy_scratch(scratch);
    return folded;
}

static const Expr *fold_logic(Arena *arena, const Expr *expr) {
    bool decisive = expr->kind == EXPR_OR, all_null = true;
    ExprList kept = {0};
    for (size_t i = 0; i < expr->args.count; i++) {
        const Expr *arg = expr->args.at[i];
        if (arg->kind == EXPR_CONSTANT && !expr_is_null(arg)) {
            if (expr_is_true(arg) == decisive) return arg;
            continue;
        }
        all_null = all_null && expr_is_null(arg);
        if (arg->kind == expr->kind)
            for (size_t k = 0; k < arg->args.count; k++) LIST_PUSH(arena, &kept, arg->args.at[k]);
        else
            LIST_PUSH(arena, &kept, arg);
    }

    if (kept.count == 0) return expr_int(arena, TYPE_BOOLEAN, !decisive);
    return kept.count == 1 || all_null ? kept.at[0] : with_args(arena, expr, kept);
}

static const Expr *fold_case(Arena *arena, const Expr *expr) {
    ExprList kept = {0};
    size_t last = expr->args.count - 1;
    for (size_t i = 0; i < last; i += 2) {
        const Expr *condition = expr->args.at[i];
        if (expr_is_true(condition)) last = i + 1;
        if (condition->kind == EXPR_CONSTANT) continue;
        LIST_PUSH(arena, &kept, condition);
        LIST_PUSH(arena, &kept, expr->args.at[i + 1]);
    }
    LIST_PUSH(arena, &kept, expr->args.at[last]);
    return kept.count == 1 ? kept.at[0] : with_args(arena, expr, kept);
}

static const Expr *fold_coalesce(Arena *arena, const Expr *expr) {
    ExprList kept = {0};
    for (size_t i = 0; i < expr->args.count; i++) {
        if (expr_is_null(expr->args.at[i])) continue;
        LIST_PUSH(arena, &kept, expr->args.at[i]);
        if (expr->args.at[i]->kind == EXPR_CONSTANT) break;
    }
    if (kept.count == 0) return expr->args.at[0];
    return kept.count == 1 ? kept.at[0] : with_args(arena, expr, kept);
}

const Expr *fold_top(Arena *arena, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_CONSTANT:
    case EXPR_COLUMN: break;
    case EXPR_CALL: return fold_call(arena, expr);
    case EXPR_AND:
    case EXPR_OR: return fold_logic(arena, expr);
    case EXPR_CASE: return fold_case(arena, expr);
    case EXPR_COALESCE: return fold_coalesce(arena, expr);
    }
    return expr;
}

const Expr *resolve_fold(Arena *arena, const Expr *expr) {
    ExprList args = expr->args;
    for (size_t i = 0; i < args.count; i++) {
        const Expr *folded = resolve_fold(arena, args.at[i]);
        if (folded == args.at[i]) continue;
        if (args.at == expr->args.at) args = expr_list(arena, args.at, args.count);
        args.at[i] = folded;
    }
    return fold_top(arena, with_args(arena, expr, args));
}
