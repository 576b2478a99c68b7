#include "engine/commands/explain/expr_text.h"

#include "base/text/utf8.h"
#include "base/types/convert.h"
#include "engine/commands/explain/drawing.h"
#include "engine/functions/function.h"

/* The characters kept of an expression, and of one that serves as a name. */
enum { EXPR_CHARACTERS = 200, NAME_CHARACTERS = 40 };

typedef struct {
    FunctionId id;
    const char *before, *after;
} OperatorSyntax;

/* Around one operand, or between two. */
static const OperatorSyntax operators[] = {
    {FN_EQUAL, "", " = "},          {FN_NOT_EQUAL, "", " <> "},
    {FN_LESS, "", " < "},           {FN_LESS_EQUAL, "", " <= "},
    {FN_GREATER, "", " > "},        {FN_GREATER_EQUAL, "", " >= "},
    {FN_NOT_DISTINCT, "", " <=> "}, {FN_ADD, "", " + "},
    {FN_SUBTRACT, "", " - "},       {FN_MULTIPLY, "", " * "},
    {FN_DIVIDE, "", " / "},         {FN_MOD, "", " % "},
    {FN_BIT_AND, "", " & "},        {FN_BIT_OR, "", " | "},
    {FN_BIT_XOR, "", " ^ "},        {FN_DIV, "", " DIV "},
    {FN_LIKE, "", " LIKE "},        {FN_RLIKE, "", " RLIKE "},
    {FN_NOT, "NOT ", ""},           {FN_NEGATE, "-", ""},
    {FN_IS_NULL, "", " IS NULL"},   {FN_IS_NOT_NULL, "", " IS NOT NULL"},
};

static const OperatorSyntax *operator_of(const Expr *expr) {
    for (size_t i = 0; i < COUNT_OF(operators) && expr->args.count <= 2; i++)
        if (expr_calls(expr, operators[i].id)) return &operators[i];
    return NULL;
}

static Str shortened(Arena *arena, Str text, size_t characters) {
    Str start = utf8_prefix(text, characters);
    return start.len == text.len ? text : str_format(arena, "%.*s...", STR_ARG(start));
}

static Str operand_text(Naming naming, const Expr *expr) {
    Str text = expr_text(naming, expr);
    bool loose = expr->kind == EXPR_AND || expr->kind == EXPR_OR || operator_of(expr);
    return loose ? str_format(naming.arena, "(%.*s)", STR_ARG(text)) : text;
}

Str exprs_text(Naming naming, ExprList exprs, const char *separator) {
    Buffer out = {.arena = naming.arena};
    bool logical = separator[0] == ' ' && exprs.count > 1;
    for (size_t i = 0; i < exprs.count; i++) {
        if (i) buffer_add(&out, str_from(separator));
        if (out.len > EXPR_CHARACTERS) {
            buffer_format(&out, "... (%zu more)", exprs.count - i);
            break;
        }
        bool nested = logical && (exprs.at[i]->kind == EXPR_AND || exprs.at[i]->kind == EXPR_OR);
        buffer_add(&out, nested ? operand_text(naming, exprs.at[i]) : expr_text(naming, exprs.at[i]));
    }
    return buffer_str(&out);
}

static Str constant_text(Arena *arena, const Expr *expr) {
    Str text = shortened(arena, cell_text(arena, expr->value, 0), NAME_CHARACTERS);
    bool quoted = expr->type->kind >= TYPE_STRING && !type_is_nested(expr->type) && !expr_is_null(expr);
    return quoted ? str_format(arena, "'%.*s'", STR_ARG(text)) : text;
}

static Str case_text(Naming naming, ExprList args) {
    Buffer out = {.arena = naming.arena};
    buffer_add(&out, STR("CASE"));
    for (size_t i = 0; i < args.count && out.len <= EXPR_CHARACTERS; i++) {
        buffer_add(&out, i + 1 == args.count ? STR(" ELSE ") : i % 2 ? STR(" THEN ") : STR(" WHEN "));
        buffer_add(&out, expr_text(naming, args.at[i]));
    }
    buffer_add(&out, STR(" END"));
    return buffer_str(&out);
}

static Str call_text(Naming naming, const Expr *call) {
    Arena *arena = naming.arena;
    ExprList args = call->args;
    const OperatorSyntax *form = operator_of(call);
    if (form) {
        Str left = operand_text(naming, args.at[0]);
        Str right = args.count == 2 ? operand_text(naming, args.at[1]) : (Str){0};
        return str_format(arena, "%s%.*s%s%.*s", form->before, STR_ARG(left), form->after, STR_ARG(right));
    }
    if (expr_calls(call, FN_BUCKET_OF))
        return bucket_formula(arena, (int)cell_int(args.at[0]->value, 0),
                              exprs_text(naming, expr_slice(args, 2, args.count), ", "),
                              (size_t)cell_int(args.at[1]->value, 0));
    if (args.count == 0) return str_format(arena, "%s(%s)", call->function->name, call->function->aggregate ? "*" : "");

    Str first = expr_text(naming, args.at[0]), rest = exprs_text(naming, expr_slice(args, 1, args.count), ", ");
    if (expr_calls(call, FN_IN)) return str_format(arena, "%.*s IN (%.*s)", STR_ARG(first), STR_ARG(rest));
    if (expr_calls(call, FN_INDEX)) return str_format(arena, "%.*s[%.*s]", STR_ARG(first), STR_ARG(rest));
    if (expr_calls(call, FN_FIELD) && args.count == 2) {
        Str field = cell_text(arena, args.at[1]->value, 0);
        return str_format(arena, "%.*s.%.*s", STR_ARG(first), STR_ARG(field));
    }
    if (expr_calls(call, FN_CAST)) {
        Str type = type_name(arena, call->type);
        return str_format(arena, "cast(%.*s AS %.*s)", STR_ARG(first), STR_ARG(type));
    }
    return str_format(arena, "%s(%s%.*s%s%.*s)", call->function->name, call->distinct ? "DISTINCT " : "",
                      STR_ARG(first), args.count > 1 ? ", " : "", STR_ARG(rest));
}

static Str whole_text(Naming naming, const Expr *expr) {
    ExprList args = expr->args;
    switch (expr->kind) {
    case EXPR_CONSTANT: return constant_text(naming.arena, expr);
    case EXPR_COLUMN: return naming.names[expr->column];
    case EXPR_CALL: return call_text(naming, expr);
    case EXPR_AND: return exprs_text(naming, args, " AND ");
    case EXPR_OR: return exprs_text(naming, args, " OR ");
    case EXPR_CASE: return case_text(naming, args);
    case EXPR_COALESCE: break;
    }
    Str list = exprs_text(naming, args, ", ");
    return str_format(naming.arena, "coalesce(%.*s)", STR_ARG(list));
}

Str expr_text(Naming naming, const Expr *expr) {
    return shortened(naming.arena, whole_text(naming, expr), 2 * EXPR_CHARACTERS);
}

static size_t count_scans(const Plan *plan) {
    size_t count = plan->kind == PLAN_SCAN;
    for (size_t i = 0; i < plan->inputs.count; i++) count += count_scans(plan->inputs.at[i]);
    return count;
}

/* The expression that gives a node's column its value, or NULL if there is no one such. */
static const Expr *column_value(const Plan *plan, size_t column) {
    if (plan->kind == PLAN_WINDOW) return plan_calls(plan).at[column];
    if (plan->kind == PLAN_PROJECT || plan->kind == PLAN_AGGREGATE || plan->kind == PLAN_UNION ||
        plan->kind == PLAN_MATERIALIZE)
        return plan->exprs.at[column];
    const Expr *only = NULL;
    for (size_t i = column; plan->kind == PLAN_EXPAND && i < plan->exprs.count; i += plan->columns.count) {
        if (plan->exprs.at[i]->kind != EXPR_COLUMN) continue;
        if (only && only->column != plan->exprs.at[i]->column) return NULL;
        only = plan->exprs.at[i];
    }
    return only;
}

static void name_columns(Naming naming, const Plan *plan, bool qualify) {
    for (size_t i = 0; i < plan->inputs.count; i++) name_columns(naming, plan->inputs.at[i], qualify);
    for (size_t i = 0; i < plan->columns.count; i++) {
        Str name = plan->columns.at[i].name;
        const Expr *value = column_value(plan, i);
        bool made_up = plan->kind == PLAN_AGGREGATE || plan->kind == PLAN_WINDOW || name.len == 0 ||
                       str_starts_with(name, STR("_c")) || str_is(name, "key");
        if (plan->kind == PLAN_SCAN && qualify) {
            Str table = plan->scan.alias.len ? plan->scan.alias : plan->scan.table->name;
            name = str_format(naming.arena, "%.*s.%.*s", STR_ARG(table), STR_ARG(name));
        } else if (value && value->kind == EXPR_COLUMN && (made_up || plan->kind != PLAN_UNION)) {
            name = naming.names[value->column];
        } else if (value && made_up) {
            name = shortened(naming.arena, operand_text(naming, value), NAME_CHARACTERS);
        } else if (name.len == 0) {
            name = str_format(naming.arena, "_c%zu", i);
        }
        naming.names[plan->columns.at[i].id] = name;
    }
}

Naming naming_create(const Context *context, const Plan *plan) {
    Naming naming = {context->arena, ARENA_ARRAY(context->arena, Str, (size_t)context->last_column + 1)};
    name_columns(naming, plan, count_scans(plan) > 1);
    return naming;
}
