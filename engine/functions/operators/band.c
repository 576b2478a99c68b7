/* band.c: the bounds by which a range join answers a condition on a difference, such as abs(a.t - b.t) < 60.
 *
 * x - y <= d is not the same as x <= y + d, since integers wrap around and doubles round. But it always implies
 * band_low(x, 0) <= band_high(y, d), because these two move the sum outwards by more than any rounding. They are also
 * given an interval in which no difference can wrap around or be NaN. Outside it they give an infinity, so that the
 * value is tried with every other. */
#include "base/types/convert.h"
#include "engine/functions/builtins.h"

#include <math.h>

static const double ROUNDING = 1e-15;

/* The mode is the direction in which to move. */
static Error *band_edge(Call *call) {
    const Vector *in = call->args[0];
    const double direction = call_mode(call), offset = cell_double(call->args[1], 0);
    const double low = cell_double(call->args[2], 0), high = cell_double(call->args[3], 0);
    FOR_EACH_ROW (row, call->rows) {
        double value = cell_to_double(in, row);
        call->out->doubles[row] = value > low && value < high
                                      ? value + offset + direction * ROUNDING * (fabs(value) + fabs(offset))
                                      : direction * INFINITY;
    }
    return NULL;
}

#define VALUE_AND_OFFSET "(primitive x, const double offset, const double low, const double high) -> double"

static const Function ROWS[] = {
    {"band_low", VALUE_AND_OFFSET, .flags = FUNCTION_HIDDEN, .kernel = band_edge, .mode = -1},
    {"band_high", VALUE_AND_OFFSET, .flags = FUNCTION_HIDDEN, .kernel = band_edge, .mode = 1},
};

const FunctionGroup band_functions = FUNCTION_GROUP("Comparisons", ROWS);
