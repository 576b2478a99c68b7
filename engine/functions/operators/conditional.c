/* conditional.c: AND, OR, CASE and COALESCE, which the evaluator runs itself, and the functions that choose a value. */
#include "base/limits.h"
#include "engine/functions/builtins.h"
#include "engine/functions/fold.h"
#include "engine/functions/resolve.h"

static bool is_condition(ExprKind kind, size_t arg, size_t count) {
    return kind == EXPR_CASE ? arg % 2 == 0 && arg + 1 < count : kind != EXPR_COALESCE;
}

static Error *result_type(Arena *arena, Span span, ExprKind kind, ExprList args, const Type **out) {
    *out = type_of(kind == EXPR_AND || kind == EXPR_OR ? TYPE_BOOLEAN : TYPE_VOID);
    for (size_t i = 0; i < args.count; i++) {
        const Type *type = args.at[i]->type;
        Span place = args.at[i]->span.end ? args.at[i]->span : span;
        if (is_condition(kind, i, args.count)) {
            if (kind != EXPR_CASE || type->kind <= TYPE_BOOLEAN) continue;
            return error_at(ERROR_SEMANTIC, place, "a condition must be boolean, not %s", type_name(arena, type).ptr);
        }
        const Type *common = coerce_common(arena, COMMON_FOR_VALUE, *out, type);
        if (!common)
            return error_hint(error_at(ERROR_SEMANTIC, place, "the alternatives have no common type: %s and %s",
                                       type_name(arena, *out).ptr, type_name(arena, type).ptr),
                              "CAST one of them");
        *out = common;
    }
    return NULL;
}

static Error *cast_alternative(Context *context, Span span, const Type *type, const Expr **expr) {
    if (type_is_nested((*expr)->type) && !type_equal((*expr)->type, type) &&
        settings_hive_version(context->settings) == 2)
        TRY(context_unlike_hive(context, HIVE_REFUSES, span, "Hive 2 needs nested alternatives to have the same type"));
    return resolve_cast(context, span, *expr, type, expr);
}

Error *resolve_special(Context *context, Span span, ExprKind kind, ExprList args, const Expr **out) {
    Arena *arena = context->arena;
    args = expr_list(arena, args.at, args.count);
    if (kind == EXPR_CASE && args.count % 2 == 0) LIST_PUSH(arena, &args, expr_null(arena, type_of(TYPE_VOID)));
    const Type *type = NULL;
    TRY(result_type(arena, span, kind, args, &type));
    for (size_t i = 0; i < args.count; i++) {
        if (is_condition(kind, i, args.count))
            TRY(error_place(resolve_condition(context, args.at[i], &args.at[i]), span));
        else
            TRY(cast_alternative(context, span, type, &args.at[i]));
    }

    Expr *special = ARENA_NEW(arena, Expr);
    *special = (Expr){.kind = kind, .type = type, .args = args, .span = span};
    *out = fold_top(arena, special);
    return NULL;
}

Error *resolve_check_repeats(const Expr *operand, size_t copies) {
    size_t budget = LIMIT_EXPANDED_NODES / copies + 1; /* a bare column always passes */
    if (!expr_exceeds(operand, &budget)) return NULL;
    return error_hint(
        error_at(ERROR_LIMIT, operand->span, "this operand is repeated into more than %d terms", LIMIT_EXPANDED_NODES),
        "compute it in a subquery");
}

Error *resolve_simple_case(Context *context, Span span, const Expr *operand, ExprList args, const Expr **out) {
    TRY(resolve_check_repeats(operand, args.count / 2 + 1));
    args = expr_list(context->arena, args.at, args.count);
    for (size_t i = 0; i + 1 < args.count; i += 2)
        TRY(resolve_builtin(context, span, "=", EXPR_LIST(context->arena, operand, args.at[i]), &args.at[i]));
    return resolve_special(context, span, EXPR_CASE, args, out);
}

static Error *bind_special(Binding *binding) {
    ExprKind kind = binding->call->function->mode;
    return resolve_special(binding->context, binding->call->span, kind, binding->call->args, &binding->replacement);
}

static Error *bind_case(Binding *binding) {
    ExprList args = binding->call->args, branches = {args.at + 1, args.count - 1, 0};
    return resolve_simple_case(binding->context, binding->call->span, args.at[0], branches, &binding->replacement);
}

static Error *bind_nullif(Binding *binding) {
    Arena *arena = binding->arena;
    const Expr *a = binding->call->args.at[0], *b = binding->call->args.at[1];
    if (!coerce_common(arena, COMMON_FOR_UNION, a->type, b->type))
        return binding_mismatch(binding, 1, type_name(arena, a->type).ptr);
    return binding_replace(binding, "case", EXPR_LIST(arena, a, b, expr_null(arena, a->type), a));
}

/* Unlike the alternatives of CASE, text and a number meet as numbers: greatest('10', 9) is 10.0. */
static Error *bind_extreme(Binding *binding) {
    bool has_text = false, has_number = false, has_time = false;
    for (size_t i = 0; i < binding->call->args.count; i++) {
        has_text |= type_is_text(binding_type(binding, i));
        has_number |= type_is_numeric(binding_type(binding, i));
        has_time |= type_is_time(binding_type(binding, i));
    }
    for (size_t i = 0; has_text && has_number && !has_time && i < binding->call->args.count; i++)
        TRY(binding_cast(binding, i, type_of(TYPE_DOUBLE)));
    return binding_unify(binding, COMMON_FOR_VALUE, 0, 1, &binding->call->type);
}

/* The mode is the sign of comparing a better value with the best so far. */
static Error *extreme(Call *call) {
    FOR_EACH_ROW (row, call->rows) {
        const Vector *best = call->args[0];
        for (size_t i = 1; i < call->arg_count; i++)
            if (cell_compare(call->args[i], row, best, row) * call_mode(call) > 0) best = call->args[i];
        cell_copy(call->scratch, call->out, row, best, row);
    }
    return NULL;
}

static const Function ROWS[] = {
    {"and", "(any a, any b...) -> boolean", .bind = bind_special, .mode = EXPR_AND,
     .help = "False if an operand is false, else NULL if one is NULL, else true.",
     .example = {"NULL AND false", "false"}},
    {"or", "(any a, any b...) -> boolean", .bind = bind_special, .mode = EXPR_OR,
     .help = "True if an operand is true, else NULL if one is NULL, else false.", .example = {"NULL OR true", "true"}},
    {"if", "(boolean test, any yes, any no) -> any", .bind = bind_special, .mode = EXPR_CASE,
     .help = "yes if the test is true; no if it is false or NULL.", .example = {"if(1 > 2, 'a', 'b')", "b"}},
    {"when", "(boolean test, any result, [any more...]) -> any", .bind = bind_special, .mode = EXPR_CASE,
     .help = "The result after the first test that is true, else that after ELSE, else NULL.",
     .example = {"CASE WHEN 1 > 2 THEN 'a' WHEN 2 > 1 THEN 'b' END", "b"}},
    {"case", "(any x, any value, any result, [any more...]) -> any", .bind = bind_case,
     .help = "The result after the first value that equals x, else that after ELSE, else NULL.",
     .example = {"CASE 3 WHEN 1 THEN 'a' ELSE 'z' END", "z"}},
    {"coalesce", "(T x...) -> T", .aliases = "nvl", .bind = bind_special, .mode = EXPR_COALESCE,
     .help = "The first argument that is not NULL.", .example = {"coalesce(NULL, 2, 3)", "2"}},
    {"nullif", "(any a, any b) -> any", .bind = bind_nullif, .help = "NULL if a equals b, else a.",
     .example = {"nullif(0, 0)", "NULL"}},
    {"greatest", "(primitive a, primitive b...) -> primitive", .bind = bind_extreme, .kernel = extreme, .mode = 1,
     .help = "The largest argument; NULL if any is NULL.", .example = {"greatest(1, 7, 3)", "7"}},
    {"least", "(primitive a, primitive b...) -> primitive", .bind = bind_extreme, .kernel = extreme, .mode = -1,
     .help = "The smallest argument; NULL if any is NULL.", .example = {"least('b', 'a')", "a"}},
};

const FunctionGroup conditional_functions = FUNCTION_GROUP("Conditions", ROWS);
