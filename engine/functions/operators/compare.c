#include "engine/functions/operators/compare.h"

#include "base/types/decimal.h"
#include "engine/functions/builtins.h"
#include "engine/functions/cast.h"
#include "engine/functions/nested/value_set.h"
#include "engine/functions/operators/exact_text.h"
#include "engine/functions/resolve.h"
#include "engine/functions/strict.h"

/* Bringing the operands to one type. */

static Vector *cast_constant(Arena *arena, const Vector *value, const Type *type) {
    return cast_vector(arena, value, 1, (Selection){0}, type);
}

/* The constant as a value of the other side's type, or NULL if that would change the answer. With this, `int_column =
 * '5'` converts one value instead of every row, and shows the optimiser a bare column. */
static const Expr *adapt_constant(Arena *arena, const Expr *constant, const Expr *other) {
    const Type *type = other->type;
    const Type *common = coerce_common(arena, COMMON_FOR_COMPARISON, constant->type, type);
    if (constant->kind != EXPR_CONSTANT || !common) return NULL;
    bool keeps_order = type_is_text(type) ? type_is_text(common) : type_is_numeric(type) || type->kind == TYPE_DATE;
    if (!keeps_order) return NULL;

    /* Hive reads a constant as the column's own type, so '0.1' and 0.1D equal that float, and 'a ' that char. */
    if (type->kind == TYPE_FLOAT && (type_is_text(constant->type) || other->kind == EXPR_COLUMN)) common = type;
    if (type_is_text(constant->type) && type->kind == TYPE_CHAR) common = type_with_length(arena, TYPE_CHAR, INT32_MAX);

    const Vector *adapted = cast_constant(arena, constant->value, type);
    const Vector *before = cast_constant(arena, constant->value, common);
    if (cell_is_null(before, 0) != expr_is_null(constant)) return NULL;
    return cell_compare(before, 0, cast_constant(arena, adapted, common), 0) ? NULL : expr_constant(arena, adapted);
}

/* Rescales a decimal whose whole part may not fit. What does not fit becomes 10^38, which compares as it should with
 * every value that does. */
static Error *clamp_decimal(Call *call) {
    const Type *type = call->expr->type;
    FOR_EACH_ROW (row, call->rows) {
        Int128 value = cell_decimal(call->args[0], row), *out = &call->out->int128s[row];
        if (!decimal_rescale(value, call->args[0]->type->scale, type->precision, type->scale, out))
            *out = value < 0 ? -DECIMAL_POWERS[type->precision] : DECIMAL_POWERS[type->precision];
    }
    return NULL;
}

static Error *bind_clamp_decimal(Binding *binding) {
    binding->call->type =
        type_decimal(binding->arena, DECIMAL_MAX_PRECISION, (int)binding_constant(binding, 1)->ints[0]);
    return NULL;
}

static Error *cast_operand(Binding *binding, size_t arg, const Type *common) {
    Arena *arena = binding->arena;
    const Expr **slot = &binding->call->args.at[arg];
    const Type *own = coerce_as_decimal(arena, (*slot)->type);
    if (common->kind != TYPE_DECIMAL || own->precision - own->scale <= common->precision - common->scale)
        return binding_cast(binding, arg, common);
    ExprList args = EXPR_LIST(arena, *slot, expr_int(arena, TYPE_INT, common->scale));
    return resolve_builtin(binding->context, (*slot)->span, "clamp_decimal", args, slot);
}

/* Where text meets bigints or decimals, replaces it as exact_text.h describes. */
static void read_text_exactly(Arena *arena, Expr *call) {
    const Type *number = type_of(TYPE_VOID);
    for (size_t i = 0; i < call->args.count && number; i++)
        if (!type_is_text(call->args.at[i]->type))
            number = coerce_common(arena, COMMON_FOR_COMPARISON, number, call->args.at[i]->type);
    if (!number || !exact_text_applies(number)) return;

    FunctionId id = call->function->id;
    bool is_ordering = id >= FN_LESS && id <= FN_GREATER_EQUAL,
         right_rounds_up = id == FN_LESS || id == FN_GREATER_EQUAL;
    for (size_t i = 0; i < call->args.count; i++) {
        ExactTextRounding rounding = (i == 1) == right_rounds_up ? EXACT_TEXT_CEILING : EXACT_TEXT_FLOOR;
        if (type_is_text(call->args.at[i]->type))
            call->args.at[i] =
                exact_text_expr(arena, call->args.at[i], number, is_ordering ? rounding : EXACT_TEXT_EQUAL);
    }
}

Error *binding_unify_compared(Binding *binding) {
    Arena *arena = binding->arena;
    ExprList args = binding->call->args;
    for (size_t i = 1; i < args.count; i++)
        TRY(strict_check_cast(binding->context, args.at[0]->type, args.at[i]->type));
    read_text_exactly(arena, binding->call);

    const Expr *target = args.at[args.at[0]->kind == EXPR_CONSTANT];
    const Type *common = type_of(TYPE_VOID);
    for (size_t i = 0; i < args.count; i++) {
        const Expr *adapted = target->kind == EXPR_CONSTANT ? NULL : adapt_constant(arena, args.at[i], target);
        if (adapted) args.at[i] = adapted;
        const Type *wider = coerce_common(arena, COMMON_FOR_COMPARISON, common, args.at[i]->type);
        if (!wider)
            return error_at(ERROR_SEMANTIC, binding->call->span, "cannot compare %s with %s",
                            type_name(arena, common).ptr, type_name(arena, args.at[i]->type).ptr);
        common = wider;
    }
    for (size_t i = 0; i < args.count; i++) TRY(cast_operand(binding, i, common));
    return NULL;
}

static Error *bind_comparison(Binding *binding) {
    if (binding->as_written) TRY(strict_check_comparison(binding->context, binding->call));
    return binding_unify_compared(binding);
}

/* The six comparisons are two loops, with the operands swapped or the answer negated. */

enum { SWAPPED = 1, NEGATED = 2 };

static ALWAYS_INLINE bool cell_less(Phys phys, const Vector *a, const Vector *b, size_t row) {
    switch (phys) {
    case PHYS_INT: return cell_int(a, row) < cell_int(b, row);
    case PHYS_INT128: return cell_int128(a, row) < cell_int128(b, row);
    case PHYS_DOUBLE: {
        double x = cell_double(a, row), y = cell_double(b, row);
        return !(x >= y) & (x == x); /* NaN is the greatest */
    }
    case PHYS_STR: return text_compare(cell_str(a, row), cell_str(b, row)) < 0;
    default: return cell_compare(a, row, b, row) < 0;
    }
}

typedef struct {
    bool ordering, swapped, negated;
} ComparisonMode;

static ALWAYS_INLINE void compare_rows(Phys phys, const Call *call, ComparisonMode how, uint32_t *rows, size_t *out) {
    const Vector a = *call->args[how.swapped], b = *call->args[!how.swapped];
    const Selection chosen = call->rows;
    size_t count = 0;
    FOR_EACH_ROW (row, chosen) {
        rows[count] = (uint32_t)row;
        count += (how.ordering ? cell_less(phys, &a, &b, row) : cells_equal(phys, &a, row, &b, row)) != how.negated;
    }
    *out = count;
}

/* The commonest condition compares a column of integers, dates or short decimals with a constant. Each of the six is
 * then a test for a range, or for its outside, which takes one subtraction and one comparison. */
static size_t select_range(const Call *call, ComparisonMode how, uint32_t *restrict rows) {
    const int64_t *values = call->args[0]->ints, constant = cell_int(call->args[1], 0);
    /* a < c is outside [c, max], and c < a is outside [min, c]. */
    uint64_t low = (uint64_t)(how.ordering && how.swapped ? INT64_MIN : constant);
    uint64_t width = (uint64_t)(how.ordering && !how.swapped ? INT64_MAX : constant) - low;
    const bool wants_outside = how.ordering != how.negated;

    const Selection chosen = call->rows;
    size_t count = 0;
    FOR_EACH_ROW (row, chosen) {
        rows[count] = (uint32_t)row;
        count += ((uint64_t)values[row] - low > width) == wants_outside;
    }
    return count;
}

static bool suits_a_range(const Call *call) {
    return call->args[0]->type->phys == PHYS_INT && !vector_is_constant(call->args[0]) &&
           vector_is_constant(call->args[1]);
}

static size_t select_equality(const Call *call, uint32_t *rows) {
    const bool negated = call_mode(call) & NEGATED;
    if (suits_a_range(call)) return select_range(call, (ComparisonMode){.negated = negated}, rows);
    size_t count = 0;
    PHYS_SWITCH(call->args[0]->type->phys, compare_rows, call, (ComparisonMode){.negated = negated}, rows, &count);
    return count;
}

static size_t select_order(const Call *call, uint32_t *rows) {
    const bool swapped = call_mode(call) & SWAPPED, negated = call_mode(call) & NEGATED;
    if (suits_a_range(call)) return select_range(call, (ComparisonMode){true, swapped, negated}, rows);
    size_t count = 0;
    PHYS_SWITCH(call->args[0]->type->phys, compare_rows, call, ((ComparisonMode){true, swapped, negated}), rows,
                &count);
    return count;
}

static size_t not_distinct(const Call *call, uint32_t *rows) {
    if (!call->args[0]->has_nulls && !call->args[1]->has_nulls) return select_equality(call, rows);
    size_t count = 0;
    compare_rows(PHYS_LIST, call, (ComparisonMode){0}, rows, &count);
    return count;
}

#define ANY_PAIR "(any a, any b) -> boolean"
#define PRIMITIVE_PAIR "(primitive a, primitive b) -> boolean"

static const Function ROWS[] = {
    {"=", ANY_PAIR, .aliases = "==", .id = FN_EQUAL, .bind = bind_comparison, .select = select_equality,
     .help = "Whether a equals b. A string is compared with a number as a number.", .example = {"'1.0' = 1", "true"}},
    {"<>", ANY_PAIR, .aliases = "!=", .id = FN_NOT_EQUAL, .bind = bind_comparison, .select = select_equality,
     .mode = NEGATED, .help = "Whether a differs from b.", .example = {"1 <> 2", "true"}},
    {"<=>", ANY_PAIR, .aliases = "is_not_distinct_from", .id = FN_NOT_DISTINCT, .flags = FUNCTION_TAKES_NULLS,
     .bind = bind_comparison, .select = not_distinct,
     .help = "As =, but NULL equals NULL and nothing else. Also written IS NOT DISTINCT FROM.",
     .example = {"NULL <=> NULL", "true"}},
    {"<", PRIMITIVE_PAIR, .id = FN_LESS, .bind = bind_comparison, .select = select_order,
     .help = "Whether a is less than b. Strings are ordered by their bytes.", .example = {"'Z' < 'a'", "true"}},
    {"<=", PRIMITIVE_PAIR, .id = FN_LESS_EQUAL, .bind = bind_comparison, .select = select_order,
     .mode = SWAPPED | NEGATED, .help = "Whether a is at most b.", .example = {"2 <= 2", "true"}},
    {">", PRIMITIVE_PAIR, .id = FN_GREATER, .bind = bind_comparison, .select = select_order, .mode = SWAPPED,
     .help = "Whether a is greater than b.", .example = {"'10' > '9'", "false"}},
    {">=", PRIMITIVE_PAIR, .id = FN_GREATER_EQUAL, .bind = bind_comparison, .select = select_order, .mode = NEGATED,
     .help = "Whether a is at least b.", .example = {"'10' >= 9", "true"}},
    {"clamp_decimal", "(numeric x, const int scale) -> decimal", .flags = FUNCTION_HIDDEN, .bind = bind_clamp_decimal,
     .kernel = clamp_decimal},
};

const FunctionGroup comparison_functions = FUNCTION_GROUP("Comparisons", ROWS);
