/* round.c: round, bround, floor, ceil, and trunc for numbers. */
#include "base/types/decimal.h"
#include "engine/functions/builtins.h"
#include "engine/functions/math/narrowing.h"

#include <math.h>

/* The value without its last `digits` digits. */
static Int128 drop_digits(Int128 value, int digits, Rounding how) {
    if (digits > DECIMAL_MAX_PRECISION) return 0;
    Int128 unit = DECIMAL_POWERS[digits], kept = int128_divide(value, unit), dropped = value - kept * unit;
    if (how == ROUND_FLOOR) return kept - (dropped < 0);
    if (how == ROUND_CEILING) return kept + (dropped > 0);
    Int128 size = dropped < 0 ? -dropped : dropped;
    bool away = size > unit - size || (size == unit - size && (how == ROUND_HALF_UP || kept % 2));
    return kept + (away ? (value < 0 ? -1 : 1) : 0);
}

/* Hive rounds the digits that a double prints as, so round(2.675D, 2) is 2.68 although that double is a little less. */
static double round_double(double value, int places, Rounding how) {
    if (!isfinite(value)) return value;
    int64_t unscaled = 0;
    if (double_round_quickly(value, places, &unscaled))
        return (double)unscaled / (double)(int64_t)DECIMAL_POWERS[places];
    Scientific number = double_shortest(value);
    if (number.exponent >= -places) return value + 0.0;
    number = (Scientific){(uint64_t)drop_digits(number.digits, -places - number.exponent, how), -places};
    return copysign(scientific_to_double(number), value) + 0.0;
}

static void round_exact(Vector *out, size_t row, const Vector *in, int places, Rounding how) {
    const Type *type = out->type;
    int scale = MIN_OF(in->type->scale, places);
    Int128 value = drop_digits(cell_decimal(in, row), in->type->scale - scale, how);
    bool is_decimal = type->kind == TYPE_DECIMAL;
    if (!decimal_rescale(value, scale, is_decimal ? type->precision : DECIMAL_MAX_PRECISION, type->scale, &value))
        cell_set_null(out, row);
    cell_set_decimal(out, row, is_decimal ? value : integer_wrap((uint64_t)value, integer_spare_bits(type)));
}

static int places_at(const Vector *places, size_t row) {
    enum { BEYOND_ANY_DOUBLE = 400 };
    return (int)MAX_OF(MIN_OF(cell_int(places, row), BEYOND_ANY_DOUBLE), -BEYOND_ANY_DOUBLE);
}

static Error *round_rows(Call *call) {
    const Rounding how = call_mode(call);
    const Vector *in = call->args[0];
    FOR_EACH_ROW (row, call->rows) {
        int places = call->arg_count > 1 ? places_at(call->args[1], row) : 0;
        if (in->type->phys != PHYS_DOUBLE) {
            round_exact(call->out, row, in, places, how);
        } else if (how >= ROUND_FLOOR) {
            call->out->ints[row] = double_to_bigint((how == ROUND_FLOOR ? floor : ceil)(cell_double(in, row)));
        } else {
            double rounded = round_double(cell_double(in, row), places, how);
            call->out->doubles[row] = in->type->kind == TYPE_FLOAT ? (float)rounded : rounded;
        }
    }
    return NULL;
}

/* A decimal gets the scale asked for, if that is known, and a digit for the carry. */
static Error *bind_round(Binding *binding) {
    const Type *type = binding_type(binding, 0);
    if (type->kind != TYPE_DECIMAL) return NULL;
    const Vector *constant = binding_constant(binding, 1);
    bool varies = binding->call->args.count > 1 && !constant;
    int places = constant ? places_at(constant, 0) : varies ? type->scale : 0;
    int whole = type->precision - type->scale + (varies || places < type->scale);
    int scale = MIN_OF(MAX_OF(places, 0), DECIMAL_MAX_PRECISION);
    binding->call->type = type_decimal(binding->arena, MAX_OF(MIN_OF(whole + scale, DECIMAL_MAX_PRECISION), 1), scale);
    return NULL;
}

static Error *bind_whole(Binding *binding) {
    const Type *type = binding_type(binding, 0);
    if (type->kind != TYPE_DECIMAL) return NULL;
    binding->call->type =
        type_decimal(binding->arena, MIN_OF(type->precision - type->scale + 1, DECIMAL_MAX_PRECISION), 0);
    return NULL;
}

static Error *bind_trunc_number(Binding *binding) {
    const Type *type = binding->call->type;
    const Vector *digits = binding_constant(binding, 1);
    if (type->kind != TYPE_DECIMAL || (binding->call->args.count > 1 && !digits)) return NULL;
    int scale = digits ? (int)MIN_OF(MAX_OF(cell_int(digits, 0), 0), type->scale) : 0;
    binding->call->type = type_decimal(binding->arena, MAX_OF(type->precision - type->scale + scale, 1), scale);
    return NULL;
}

static Int128 zero_last_digits(Int128 value, int64_t count) {
    return count <= 0 ? value : count > DECIMAL_MAX_PRECISION ? 0 : value - value % DECIMAL_POWERS[count];
}

/* A floating-point number is cut as it prints, so that 0.29 does not become 0.28. */
static double trunc_floating(double value, bool is_float, int64_t digits) {
    if (!isfinite(value) || value == 0) return value;
    Scientific number = is_float ? float_shortest((float)value) : double_shortest(value);
    number.digits = (uint64_t)zero_last_digits(number.digits, -digits - number.exponent);
    value = number.digits ? copysign(scientific_to_double(number), value) : 0;
    return is_float ? (float)value : value;
}

static Error *trunc_number(Call *call) {
    const Vector *in = call->args[0];
    FOR_EACH_ROW (row, call->rows) {
        int64_t digits = call->arg_count == 1 || cell_is_null(call->args[1], row) ? 0 : cell_int(call->args[1], row);
        digits = MAX_OF(MIN_OF(digits, INT32_MAX), INT32_MIN); /* so that arithmetic on it cannot overflow */
        if (cell_is_null(in, row))
            cell_set_null(call->out, row);
        else if (in->type->phys == PHYS_DOUBLE)
            call->out->doubles[row] = trunc_floating(cell_double(in, row), in->type->kind == TYPE_FLOAT, digits);
        else
            cell_set_decimal(call->out, row,
                             zero_last_digits(cell_decimal(in, row), in->type->scale - digits) /
                                 DECIMAL_POWERS[in->type->scale - call->out->type->scale]);
    }
    return NULL;
}

static const Function ROWS[] = {
    {"round", "(numeric x, [bigint places]) -> numeric", .bind = bind_round, .kernel = round_rows,
     .mode = ROUND_HALF_UP,
     .help = "Rounds to a number of decimal places, which may be negative. A half goes away from zero.",
     .example = {"round(2.345, 2)", "2.35"}},
    {"round", "(double x, [bigint places]) -> double", .kernel = round_rows, .mode = ROUND_HALF_UP},
    {"bround", "(numeric x, [bigint places]) -> numeric", .bind = bind_round, .kernel = round_rows,
     .mode = ROUND_HALF_EVEN, .help = "As round, but a half goes to the even neighbour.",
     .example = {"bround(2.345, 2)", "2.34"}},
    {"bround", "(double x, [bigint places]) -> double", .kernel = round_rows, .mode = ROUND_HALF_EVEN},
    {"floor", "(numeric x) -> bigint", .bind = bind_whole, .kernel = round_rows, .mode = ROUND_FLOOR,
     .help = "The greatest whole number that is at most x. A decimal stays a decimal.",
     .example = {"floor(-1.5)", "-2"}},
    {"floor", "(double x) -> bigint", .kernel = round_rows, .mode = ROUND_FLOOR},
    {"ceil", "(numeric x) -> bigint", .aliases = "ceiling", .bind = bind_whole, .kernel = round_rows,
     .mode = ROUND_CEILING, .help = "The least whole number that is at least x. A decimal stays a decimal.",
     .example = {"ceil(-1.5)", "-1"}},
    {"ceil", "(double x) -> bigint", .kernel = round_rows, .mode = ROUND_CEILING},
};

/* Its help is with the trunc of dates, which the registry lists first. */
static const Function TRUNC_ROWS[] = {
    {"trunc", "(numeric x, [bigint digits]) -> numeric", .flags = FUNCTION_TAKES_NULLS, .bind = bind_trunc_number,
     .kernel = trunc_number},
};

const FunctionGroup truncation_functions = FUNCTION_GROUP("Mathematics", TRUNC_ROWS);
const FunctionGroup rounding_functions = FUNCTION_GROUP("Mathematics", ROWS);
