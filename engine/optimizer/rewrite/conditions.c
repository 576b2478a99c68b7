#include "engine/optimizer/rewrite/conditions.h"

#include "engine/functions/resolve.h"
#include "engine/optimizer/passes.h"

/* Only this many parts of an OR's first branch are looked for in the others, which keeps the search linear. */
enum { COMMON_PARTS_TRIED = 16 };

static bool all_demand(const ExprList *branches, size_t count, const Expr *part) {
    for (size_t i = 0; i < count; i++)
        if (expr_index(branches[i], part) == STR_NOT_FOUND) return false;
    return true;
}

/* (a AND b) OR (a AND c) is a AND (b OR c). It matters most when `a` is the key of a join. */
static void split_or(Arena *arena, const Expr *condition, ExprList *parts) {
    size_t count = condition->args.count;
    ExprList *branches = ARENA_ARRAY(arena, ExprList, count), common = {0}, rests = {0};
    for (size_t i = 0; i < count; i++) expr_conjuncts(arena, condition->args.at[i], &branches[i]);
    for (size_t i = 0; i < MIN_OF(branches[0].count, COMMON_PARTS_TRIED); i++) {
        const Expr *part = branches[0].at[i];
        if (!condition_is_cheap(part) || !all_demand(branches, count, part)) continue;
        LIST_PUSH(arena, &common, part);
        LIST_PUSH(arena, parts, part);
    }
    for (size_t i = 0; i < count && common.count; i++) {
        ExprList rest = {0};
        for (size_t k = 0; k < branches[i].count; k++)
            if (expr_index(common, branches[i].at[k]) == STR_NOT_FOUND) LIST_PUSH(arena, &rest, branches[i].at[k]);
        if (rest.count == 0) return;
        LIST_PUSH(arena, &rests, expr_all(arena, rest));
    }
    LIST_PUSH(arena, parts, common.count ? expr_or(arena, rests) : condition);
}

static bool always_holds(const Expr *condition) {
    return expr_is_true(condition) || (expr_calls(condition, FN_NOT_DISTINCT) && !expr_is_volatile(condition) &&
                                       expr_equal(condition->args.at[0], condition->args.at[1]));
}

void condition_split(Arena *arena, const Expr *condition, ExprList *parts) {
    if (condition->kind == EXPR_AND)
        for (size_t i = 0; i < condition->args.count; i++) condition_split(arena, condition->args.at[i], parts);
    else if (condition->kind == EXPR_OR)
        split_or(arena, condition, parts);
    else if (!always_holds(condition))
        LIST_PUSH(arena, parts, condition);
}

ExprList conditions_split(Arena *arena, ExprList conditions) {
    ExprList parts = {0};
    for (size_t i = 0; i < conditions.count; i++) condition_split(arena, conditions.at[i], &parts);
    return parts;
}

const Expr *condition_implied(Arena *arena, const Expr *condition, ColumnSet columns) {
    if (condition->kind != EXPR_AND && condition->kind != EXPR_OR)
        return expr_reads_only(condition, columns) && condition_is_cheap(condition) ? condition : NULL;
    ExprList parts = {0};
    for (size_t i = 0; i < condition->args.count; i++) {
        const Expr *part = condition_implied(arena, condition->args.at[i], columns);
        if (part)
            LIST_PUSH(arena, &parts, part);
        else if (condition->kind == EXPR_OR)
            return NULL;
    }
    if (parts.count == 0) return NULL;
    return condition->kind == EXPR_OR ? expr_or(arena, parts) : expr_all(arena, parts);
}

const Expr *condition_negated(Context *context, const Expr *condition) {
    static const char *const opposite[] = {[FN_EQUAL] = "<>",     [FN_NOT_EQUAL] = "=", [FN_LESS] = ">=",
                                           [FN_LESS_EQUAL] = ">", [FN_GREATER] = "<=",  [FN_GREATER_EQUAL] = "<"};
    ExprList args = condition->args, negated = {0};
    FunctionId id = expr_function_id(condition);
    if (id == FN_NOT) return args.at[0];
    if (id == FN_IS_NULL || id == FN_IS_NOT_NULL)
        return build_call(context, id == FN_IS_NULL ? "isnotnull" : "isnull", args);
    /* One that can fail is left under its NOT, or it might become a join's key and be tried on every row. */
    if (id < COUNT_OF(opposite) && opposite[id] && type_equal(args.at[0]->type, args.at[1]->type) &&
        !expr_can_fail(condition))
        return build_call(context, opposite[id], args);
    if (condition->kind != EXPR_AND && condition->kind != EXPR_OR) return BUILD_CALL(context, "not", condition);

    for (size_t i = 0; i < args.count; i++) LIST_PUSH(context->arena, &negated, condition_negated(context, args.at[i]));
    return expr_special(context->arena, condition->kind == EXPR_AND ? EXPR_OR : EXPR_AND, condition->type, negated);
}

bool condition_never_holds(const Expr *condition) {
    if (condition->kind == EXPR_CONSTANT) return !expr_is_true(condition);
    if (condition->kind != EXPR_AND && condition->kind != EXPR_OR) return false;
    size_t never = 0;
    for (size_t i = 0; i < condition->args.count; i++) never += condition_never_holds(condition->args.at[i]);
    return condition->kind == EXPR_AND ? never > 0 : never == condition->args.count;
}

typedef struct {
    Arena *arena;
    ColumnSet columns;
} NullColumns;

static const Expr *null_for_column(const Expr *expr, void *context) {
    const NullColumns *nulls = context;
    bool chosen = expr->kind == EXPR_COLUMN && column_set_has(nulls->columns, expr->column);
    return chosen ? expr_null(nulls->arena, expr->type) : NULL;
}

bool condition_rejects_nulls(Arena *arena, const Expr *condition, ColumnSet columns) {
    const Expr *with_nulls = expr_rewrite(arena, condition, null_for_column, &(NullColumns){arena, columns});
    return with_nulls != condition && condition_never_holds(resolve_fold(arena, with_nulls));
}

bool operand_is_null_with(Context *context, const Expr *operand, ColumnSet columns) {
    return condition_rejects_nulls(context->arena, BUILD_CALL(context, "isnotnull", operand), columns);
}

bool is_less(const Expr *expr) {
    return expr_calls(expr, FN_LESS) || expr_calls(expr, FN_LESS_EQUAL);
}

bool is_inequality(const Expr *expr) {
    return is_less(expr) || expr_calls(expr, FN_GREATER) || expr_calls(expr, FN_GREATER_EQUAL);
}

static bool does_more_than_compare(const Expr *expr, void *unused) {
    static const FunctionId cheap[] = {FN_NOT_EQUAL, FN_IN, FN_NOT, FN_IS_NULL, FN_IS_NOT_NULL, FN_CAST, FN_BUCKET_OF};
    (void)unused;
    if (expr->kind != EXPR_CALL || is_equality(expr) || is_inequality(expr)) return false;
    for (size_t i = 0; i < COUNT_OF(cheap); i++)
        if (expr_calls(expr, cheap[i])) return false;
    return true;
}

bool condition_is_cheap(const Expr *condition) {
    return !expr_any(condition, does_more_than_compare, NULL) && !expr_can_fail(condition);
}

bool is_equality(const Expr *expr) {
    return expr_calls(expr, FN_EQUAL) || expr_calls(expr, FN_NOT_DISTINCT);
}

bool is_operand_of(const Expr *operand, ColumnSet side) {
    return expr_reads_only(operand, side) && !expr_reads_only(operand, (ColumnSet){0});
}

const Expr *condition_as_key(Arena *arena, const Expr *condition, ColumnSet left, ColumnSet right) {
    if (!is_equality(condition)) return NULL;
    const Expr *a = condition->args.at[0], *b = condition->args.at[1];
    if (!type_equal(a->type, b->type)) return NULL;
    if (is_operand_of(a, left) && is_operand_of(b, right)) return condition;
    if (is_operand_of(b, left) && is_operand_of(a, right))
        return expr_with_args(arena, condition, EXPR_LIST(arena, b, a));
    return NULL;
}

const Expr *condition_as_inequality(Context *context, const Expr *condition, ColumnSet left, ColumnSet right) {
    if (!is_inequality(condition) || expr_is_volatile(condition) || expr_can_fail(condition)) return NULL;
    const Expr *a = condition->args.at[0], *b = condition->args.at[1];
    if (!type_equal(a->type, b->type) || type_is_nested(a->type)) return NULL;
    if (is_operand_of(a, left) && is_operand_of(b, right)) return condition;
    if (!is_operand_of(b, left) || !is_operand_of(a, right)) return NULL;
    static const char *const mirrored[] = {
        [FN_LESS] = ">", [FN_LESS_EQUAL] = ">=", [FN_GREATER] = "<", [FN_GREATER_EQUAL] = "<="};
    return BUILD_CALL(context, mirrored[expr_function_id(condition)], b, a);
}

const Expr *condition_as_null_test(const Expr *condition) {
    if (!expr_calls(condition, FN_IS_NULL)) return NULL;
    return condition->args.at[0]->kind == EXPR_COLUMN ? condition->args.at[0] : NULL;
}

RangeTest condition_as_range(const Expr *condition) {
    if (!is_inequality(condition)) return (RangeTest){0};
    bool mirrored = condition->args.at[0]->kind == EXPR_CONSTANT;
    const Expr *limit = condition->args.at[!mirrored];
    if (limit->kind != EXPR_CONSTANT || expr_is_null(limit)) return (RangeTest){0};

    FunctionId id = expr_function_id(condition);
    return (RangeTest){condition->args.at[mirrored], limit->value, .is_upper = is_less(condition) != mirrored,
                       .is_inclusive = id == FN_LESS_EQUAL || id == FN_GREATER_EQUAL};
}

const Expr *operand_column(const Expr *operand) {
    if (expr_calls(operand, FN_CAST) && operand->type->kind == TYPE_STRING && type_is_text(operand->args.at[0]->type))
        operand = operand->args.at[0];
    return operand->kind == EXPR_COLUMN ? operand : NULL;
}

bool equal_means_same(const Type *type) {
    return type->phys != PHYS_DOUBLE && !type_is_nested(type);
}

bool equal_means_same_for_all(ExprList exprs) {
    for (size_t i = 0; i < exprs.count; i++)
        if (!equal_means_same(exprs.at[i]->type)) return false;
    return true;
}

static bool operand_is(const Expr *operand, ColumnId column) {
    const Expr *found = operand_column(operand);
    return found && found->column == column;
}

static bool add_constants(Arena *arena, ExprList exprs, ExprList *values) {
    for (size_t i = 0; i < exprs.count; i++)
        if (exprs.at[i]->kind != EXPR_CONSTANT) return false;
    expr_append(arena, values, exprs);
    return true;
}

static bool add_values(Arena *arena, const Expr *condition, ColumnId column, ExprList *values) {
    ExprList args = condition->args;
    if (condition->kind == EXPR_AND) {
        for (size_t i = 0; i < args.count; i++)
            if (condition_values(arena, args.at[i], column, values)) return true;
        return false;
    }
    if (condition->kind == EXPR_OR) {
        for (size_t i = 0; i < args.count; i++)
            if (!condition_values(arena, args.at[i], column, values)) return false;
        return true;
    }
    if (expr_calls(condition, FN_IS_NULL) && operand_is(args.at[0], column)) {
        LIST_PUSH(arena, values, expr_null(arena, args.at[0]->type));
        return true;
    }
    if (!is_equality(condition) && !expr_calls(condition, FN_IN)) return false;
    if (operand_is(args.at[0], column)) return add_constants(arena, expr_slice(args, 1, args.count), values);
    return is_equality(condition) && operand_is(args.at[1], column) &&
           add_constants(arena, expr_slice(args, 0, 1), values);
}

bool condition_values(Arena *arena, const Expr *condition, ColumnId column, ExprList *values) {
    size_t before = values->count;
    if (add_values(arena, condition, column, values)) return true;
    values->count = before;
    return false;
}
