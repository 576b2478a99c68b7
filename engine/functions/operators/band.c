/* band.c: the bounds by which a range join answers a condition on a difference, such as abs(a.t - b.t) < 60.
 *
 * x - y <= d is not the same as x <= y + d, since integers wrap around and doubles round. But it always implies
 * band_low(x, 0) <= band_high(y, d), because these two move the sum outwards by more than any rounding. Where a
 * difference could wrap around or be NaN, they give an infinity, so that the value is tried with every other. */
#include "base/types/convert.h"
#include "engine/functions/builtins.h"
#include "engine/functions/math/narrowing.h"

#include <math.h>

static const double ROUNDING = 1e-15;

/* Two integers that are as far apart as the greatest of their type can have a small difference: it wraps around, or is
 * the least integer, whose abs is negative. So only the values in a slightly narrower span pass. Any span would do, and
 * it is put around the value that the planner takes to be typical. The highest is from a little below zero, which suits
 * ids and seconds since 1970. */
static bool subtracts_safely(const Type *type, double value, double typical) {
    static const double HALF_SPAN = 0.495, HIGHEST_MIDDLE = 0.475;
    if (type->kind != TYPE_DATE && !type_is_integer(type)) return isfinite(value);
    double greatest = type->kind == TYPE_DATE ? INT32_MAX : (double)(INT64_MAX >> integer_spare_bits(type));
    return fabs(value - MIN_OF(typical, HIGHEST_MIDDLE * greatest)) < HALF_SPAN * greatest;
}

/* The mode is the direction in which to move. */
static Error *band_edge(Call *call) {
    const Vector *in = call->args[0];
    const double direction = call_mode(call), offset = cell_double(call->args[1], 0),
                 typical = cell_double(call->args[2], 0);
    FOR_EACH_ROW (row, call->rows) {
        double value = cell_to_double(in, row);
        call->out->doubles[row] = subtracts_safely(in->type, value, typical)
                                      ? value + offset + direction * ROUNDING * (fabs(value) + fabs(offset))
                                      : direction * INFINITY;
    }
    return NULL;
}

#define VALUE_AND_OFFSET "(primitive x, const double offset, const double typical) -> double"

static const Function ROWS[] = {
    {"band_low", VALUE_AND_OFFSET, .flags = FUNCTION_HIDDEN, .kernel = band_edge, .mode = -1},
    {"band_high", VALUE_AND_OFFSET, .flags = FUNCTION_HIDDEN, .kernel = band_edge, .mode = 1},
};

const FunctionGroup band_functions = FUNCTION_GROUP("Comparisons", ROWS);
