/* arithmetic.c: the operators on numbers. Integers wrap around in their own type, and dividing by zero gives NULL. */
#include "engine/functions/builtins.h"
#include "engine/functions/math/narrowing.h"
#include "engine/functions/operators/decimal_arithmetic.h"

#include <math.h>

static Error *bind_operator(Binding *binding) {
    Arithmetic op = binding->call->function->mode;
    TypeKind kind = MAX_OF(binding_type(binding, 0)->kind, binding_type(binding, 1)->kind);
    if (kind == TYPE_DECIMAL) {
        binding->call->type = decimal_result_type(binding->arena, op, binding->call);
        return NULL;
    }
    binding->call->type = type_of(op == ARITHMETIC_DIVIDE ? TYPE_DOUBLE : kind);
    TRY(binding_cast(binding, 0, binding->call->type));
    return binding_cast(binding, 1, binding->call->type);
}

static ALWAYS_INLINE uint64_t operate_integers(Arithmetic op, int64_t a, int64_t b, int spare_bits) {
    switch (op) {
    case ARITHMETIC_ADD: return (uint64_t)a + (uint64_t)b;
    case ARITHMETIC_SUBTRACT: return (uint64_t)a - (uint64_t)b;
    case ARITHMETIC_MULTIPLY: return (uint64_t)a * (uint64_t)b;
    default: break;
    }
    if (b == -1) return 0; /* the least bigint % -1 would trap */
    if (op == ARITHMETIC_MOD) return (uint64_t)(a % b);
    /* Java adds in at least 32 bits. */
    return (uint64_t)(integer_wrap((uint64_t)(a % b) + (uint64_t)b, MIN_OF(spare_bits, 32)) % b);
}

/* A float operation done in doubles and then rounded gives the float result exactly. */
static ALWAYS_INLINE double operate_doubles(Arithmetic op, double a, double b, bool is_float) {
    switch (op) {
    case ARITHMETIC_ADD: return a + b;
    case ARITHMETIC_SUBTRACT: return a - b;
    case ARITHMETIC_MULTIPLY: return a * b;
    case ARITHMETIC_DIVIDE: return a / b;
    case ARITHMETIC_MOD: return fmod(a, b);
    default: return fmod(is_float ? (float)(fmod(a, b) + b) : fmod(a, b) + b, b);
    }
}

static ALWAYS_INLINE Error *operate_rows(Call *call, Arithmetic op) {
    const Vector a = *call->args[0], b = *call->args[1];
    Vector *out = call->out;
    if (out->type->kind == TYPE_DECIMAL) {
        decimal_operate(call, op);
    } else if (out->type->phys == PHYS_INT) {
        int spare_bits = integer_spare_bits(out->type);
        FOR_EACH_ROW (row, call->rows) {
            if (op >= ARITHMETIC_DIVIDE && cell_int(&b, row) == 0)
                cell_set_null(out, row);
            else
                out->ints[row] =
                    integer_wrap(operate_integers(op, cell_int(&a, row), cell_int(&b, row), spare_bits), spare_bits);
        }
    } else {
        bool is_float = out->type->kind == TYPE_FLOAT;
        FOR_EACH_ROW (row, call->rows) {
            if (op >= ARITHMETIC_DIVIDE && cell_double(&b, row) == 0) cell_set_null(out, row);
            out->doubles[row] = operate_doubles(op, cell_double(&a, row), cell_double(&b, row), is_float);
        }
        if (is_float)
            FOR_EACH_ROW (row, call->rows) out->doubles[row] = (float)out->doubles[row];
    }
    return NULL;
}

/* With a constant operator, the compiler makes a loop for each. */
static Error *operate(Call *call) {
    switch (call_mode(call)) {
    case ARITHMETIC_ADD: return operate_rows(call, ARITHMETIC_ADD);
    case ARITHMETIC_SUBTRACT: return operate_rows(call, ARITHMETIC_SUBTRACT);
    case ARITHMETIC_MULTIPLY: return operate_rows(call, ARITHMETIC_MULTIPLY);
    case ARITHMETIC_DIVIDE: return operate_rows(call, ARITHMETIC_DIVIDE);
    case ARITHMETIC_MOD: return operate_rows(call, ARITHMETIC_MOD);
    default: return operate_rows(call, ARITHMETIC_PMOD);
    }
}

static Error *divide_whole(Call *call) {
    FOR_EACH_ROW (row, call->rows) {
        int64_t a = cell_int(call->args[0], row), b = cell_int(call->args[1], row);
        if (b == 0)
            return error_hint(error_new(ERROR_DATA, "division by zero in DIV"), "a DIV nullif(b, 0) gives NULL");
        call->out->ints[row] = b == -1 ? (int64_t)(0 - (uint64_t)a) : a / b;
    }
    return NULL;
}

/* Negates every value, or only those below zero. */
static Error *flip_signs(Call *call) {
    const bool all = expr_calls(call->expr, FN_NEGATE);
    const Vector *in = call->args[0];
    Vector *out = call->out;
    FOR_EACH_ROW (row, call->rows) {
        if (out->type->phys == PHYS_DOUBLE) {
            out->doubles[row] = all ? -cell_double(in, row) : fabs(cell_double(in, row));
            continue;
        }
        Int128 value = cell_decimal(in, row);
        if (all || value < 0) value = -value;
        if (type_is_integer(out->type)) value = integer_wrap((uint64_t)value, integer_spare_bits(out->type));
        cell_set_decimal(out, row, value);
    }
    return NULL;
}

/* Bits. */

static Error *bind_bitwise(Binding *binding) {
    return binding_unify(binding, COMMON_FOR_VALUE, 0, 1, &binding->call->type);
}

/* The mode is the operator's character. */
static Error *bitwise(Call *call) {
    const Vector left = *call->args[0], right = *call->args[call->arg_count - 1];
    const int op = call_mode(call);
    FOR_EACH_ROW (row, call->rows) {
        int64_t a = cell_int(&left, row), b = cell_int(&right, row);
        call->out->ints[row] = op == '&' ? a & b : op == '|' ? a | b : op == '^' ? a ^ b : ~a;
    }
    return NULL;
}

typedef enum { SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED } Shift;

/* As in Java, the distance is taken modulo the width. */
static Error *shift(Call *call) {
    const Shift how = call_mode(call);
    int spare_bits = integer_spare_bits(call->out->type);
    FOR_EACH_ROW (row, call->rows) {
        int64_t value = cell_int(call->args[0], row), distance = cell_int(call->args[1], row) & (63 - spare_bits);
        uint64_t bits = (uint64_t)value & UINT64_MAX >> spare_bits;
        bits = how == SHIFT_LEFT ? bits << distance : bits >> distance;
        call->out->ints[row] = how == SHIFT_RIGHT ? value >> distance : integer_wrap(bits, spare_bits);
    }
    return NULL;
}

#define NUMBERS "(numeric a, numeric b) -> numeric"
#define DOUBLES "(double a, double b) -> double" /* for strings */
#define INTEGERS "(integer a, integer b) -> integer"

static const Function ROWS[] = {
    {"+", NUMBERS, .id = FN_ADD, .bind = bind_operator, .kernel = operate, .mode = ARITHMETIC_ADD,
     .help = "The sum. An interval, or a number of days, can be added to a date.", .example = {"1 + 2.5", "3.5"}},
    {"+", DOUBLES, .id = FN_ADD, .kernel = operate, .mode = ARITHMETIC_ADD},
    {"-", NUMBERS, .id = FN_SUBTRACT, .bind = bind_operator, .kernel = operate, .mode = ARITHMETIC_SUBTRACT,
     .help = "The difference. That of two dates or timestamps is an interval.", .example = {"'5' - 2", "3.0"}},
    {"-", DOUBLES, .id = FN_SUBTRACT, .kernel = operate, .mode = ARITHMETIC_SUBTRACT},
    {"*", NUMBERS, .id = FN_MULTIPLY, .bind = bind_operator, .kernel = operate, .mode = ARITHMETIC_MULTIPLY,
     .help = "The product.", .example = {"1.5 * 1.5", "2.25"}},
    {"*", DOUBLES, .id = FN_MULTIPLY, .kernel = operate, .mode = ARITHMETIC_MULTIPLY},
    {"/", NUMBERS, .id = FN_DIVIDE, .bind = bind_operator, .kernel = operate, .mode = ARITHMETIC_DIVIDE,
     .help = "The quotient: a double, unless one side is a decimal and the other exact. NULL if b is 0.",
     .example = {"7 / 2", "3.5"}},
    {"/", DOUBLES, .id = FN_DIVIDE, .kernel = operate, .mode = ARITHMETIC_DIVIDE},
    {"div", "(bigint a, bigint b) -> bigint", .id = FN_DIV, .flags = FUNCTION_LATER_ARGS_CAN_FAIL,
     .kernel = divide_whole, .help = "The quotient without its fraction. An error if b is 0.",
     .example = {"7 DIV 2", "3"}},
    {"%", NUMBERS, .aliases = "mod", .id = FN_MOD, .bind = bind_operator, .kernel = operate, .mode = ARITHMETIC_MOD,
     .help = "The remainder, with the sign of a. NULL if b is 0.", .example = {"-7 % 3", "-1"}},
    {"%", DOUBLES, .id = FN_MOD, .kernel = operate, .mode = ARITHMETIC_MOD},
    {"pmod", NUMBERS, .bind = bind_operator, .kernel = operate, .mode = ARITHMETIC_PMOD,
     .help = "The remainder, with the sign of b. NULL if b is 0.", .example = {"pmod(-7, 3)", "2"}},
    {"pmod", DOUBLES, .kernel = operate, .mode = ARITHMETIC_PMOD},
    {"negative", "(numeric x) -> numeric", .id = FN_NEGATE, .kernel = flip_signs, .help = "-x.",
     .example = {"negative(3)", "-3"}},
    {"negative", "(double x) -> double", .id = FN_NEGATE, .kernel = flip_signs},
    {"positive", "(numeric x) -> numeric", .bind = binding_pass_through, .help = "+x, which is x.",
     .example = {"positive(-3)", "-3"}},
    {"positive", "(text x) -> text", .bind = binding_pass_through},
    {"abs", "(int x) -> int", .id = FN_ABS, .kernel = flip_signs, .help = "x without its sign.",
     .example = {"abs(-1.5)", "1.5"}},
    {"abs", "(bigint x) -> bigint", .id = FN_ABS, .kernel = flip_signs},
    {"abs", "(decimal x) -> decimal", .id = FN_ABS, .kernel = flip_signs},
    {"abs", "(double x) -> double", .id = FN_ABS, .kernel = flip_signs},
    {"&", INTEGERS, .id = FN_BIT_AND, .bind = bind_bitwise, .kernel = bitwise, .mode = '&',
     .help = "The bits that are set in both.", .example = {"6 & 3", "2"}},
    {"|", INTEGERS, .id = FN_BIT_OR, .bind = bind_bitwise, .kernel = bitwise, .mode = '|',
     .help = "The bits that are set in either.", .example = {"6 | 3", "7"}},
    {"^", INTEGERS, .id = FN_BIT_XOR, .bind = bind_bitwise, .kernel = bitwise, .mode = '^',
     .help = "The bits that are set in just one.", .example = {"6 ^ 3", "5"}},
    {"~", "(integer x) -> integer", .kernel = bitwise, .mode = '~', .help = "x with every bit flipped.",
     .example = {"~0", "-1"}},
    {"shiftleft", "(int x, int n) -> int", .kernel = shift, .mode = SHIFT_LEFT, .help = "Moves the bits of x up by n.",
     .example = {"shiftleft(3, 2)", "12"}},
    {"shiftleft", "(bigint x, int n) -> bigint", .kernel = shift, .mode = SHIFT_LEFT},
    {"shiftright", "(int x, int n) -> int", .kernel = shift, .mode = SHIFT_RIGHT,
     .help = "Moves the bits of x down by n, keeping the sign.", .example = {"shiftright(-8, 1)", "-4"}},
    {"shiftright", "(bigint x, int n) -> bigint", .kernel = shift, .mode = SHIFT_RIGHT},
    {"shiftrightunsigned", "(int x, int n) -> int", .kernel = shift, .mode = SHIFT_RIGHT_UNSIGNED,
     .help = "Moves the bits of x down by n, bringing in zeros.", .example = {"shiftrightunsigned(-1, 28)", "15"}},
    {"shiftrightunsigned", "(bigint x, int n) -> bigint", .kernel = shift, .mode = SHIFT_RIGHT_UNSIGNED},
};

const FunctionGroup arithmetic_functions = FUNCTION_GROUP("Arithmetic", ROWS);
