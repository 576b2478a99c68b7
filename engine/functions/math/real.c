/* real.c: functions of real numbers, and random ones. An argument outside a function's domain gives NULL. */
#include "engine/functions/builtins.h"
#include "engine/functions/math/java_random.h"
#include "engine/functions/math/narrowing.h"

#include <math.h>
#include <unistd.h>

/* These three are computed as Java does, since the last digit shows. */

static double java_log2(double x) {
    return log(x) / M_LN2;
}

static double degrees(double x) {
    return x * 180 / M_PI;
}

static double radians(double x) {
    return x / 180 * M_PI;
}

/* The C library's cbrt can miss an exact root by one in the last place. */
static double cube_root(double x) {
    return (double)cbrtl(x);
}

/* As in Hive, NaN counts as negative. */
static double signum(double x) {
    return x > 0 ? 1 : x == 0 ? 0 : -1;
}

#define POSITIVE 0x1p-1074 /* the least positive double */

/* They differ only in data, so one kernel serves them all. */
typedef struct {
    double (*f)(double);
    double low, high; /* the domain */
} RealFunction;

/* Outside its domain, the asin or acos of Hive 2 is NaN. A `prepared` says so. */
static Error *bind_arc(Binding *binding) {
    if (settings_hive_version(binding->context->settings) == 2) binding->call->prepared = binding->call;
    return NULL;
}

static Error *real(Call *call) {
    const RealFunction *function = call->expr->function->variant;
    FOR_EACH_ROW (row, call->rows) {
        double x = cell_double(call->args[0], row);
        if ((x < function->low || x > function->high) && !call->expr->prepared)
            cell_set_null(call->out, row);
        else
            call->out->doubles[row] = function->f(x);
    }
    return NULL;
}

static Error *decimal_sign(Call *call) {
    FOR_EACH_ROW (row, call->rows) {
        Int128 x = cell_decimal(call->args[0], row);
        call->out->ints[row] = (x > 0) - (x < 0);
    }
    return NULL;
}

static Error *logarithm(Call *call) {
    FOR_EACH_ROW (row, call->rows) {
        double base = cell_double(call->args[0], row), x = cell_double(call->args[1], row);
        if (base <= 1 || x <= 0) cell_set_null(call->out, row);
        call->out->doubles[row] = log(x) / log(base);
    }
    return NULL;
}

/* C says that 1 to any power is 1; Java does not. */
static Error *power(Call *call) {
    FOR_EACH_ROW (row, call->rows) {
        double x = cell_double(call->args[0], row), y = cell_double(call->args[1], row);
        call->out->doubles[row] = isnan(y) || (fabs(x) == 1 && isinf(y)) ? NAN : pow(x, y);
    }
    return NULL;
}

static Error *named_constant(Call *call) {
    FOR_EACH_ROW (row, call->rows) call->out->doubles[row] = *(const double *)call->expr->function->variant;
    return NULL;
}

static Error *factorial(Call *call) {
    enum { LARGEST = 20 }; /* that fits a bigint */
    FOR_EACH_ROW (row, call->rows) {
        int64_t n = cell_int(call->args[0], row), product = 1;
        if (n < 0 || n > LARGEST) cell_set_null(call->out, row);
        for (int64_t k = MIN_OF(n, LARGEST); k > 1; k--) product *= k;
        call->out->ints[row] = product;
    }
    return NULL;
}

/* Exact numbers of one type are used unscaled, so that a value on a boundary falls on the right side of it. */
static long double position_of(const Vector *vector, size_t row) {
    return vector->type->phys == PHYS_DOUBLE ? cell_double(vector, row) : (long double)cell_decimal(vector, row);
}

static Error *width_bucket(Call *call) {
    FOR_EACH_ROW (row, call->rows) {
        long double from = position_of(call->args[1], row), width = position_of(call->args[2], row) - from;
        long double offset = position_of(call->args[0], row) - from;
        int64_t count = cell_int(call->args[3], row);
        if (count <= 0) return error_new(ERROR_DATA, "width_bucket needs at least 1 bucket");
        if (width == 0) return error_new(ERROR_DATA, "width_bucket needs bounds that differ");
        bool floating = call->args[0]->type->phys == PHYS_DOUBLE;
        double scaled =
            floating ? (double)offset * (double)count / (double)width : (double)floorl(offset * count / width);
        call->out->ints[row] = scaled < 0 ? 0 : MIN_OF(double_to_bigint(scaled), count) + 1;
    }
    return NULL;
}

static Error *bind_width_bucket(Binding *binding) {
    const Type *common = binding_type(binding, 0);
    for (size_t i = 1; i < 3; i++)
        common = coerce_common(binding->arena, COMMON_FOR_VALUE, common, binding_type(binding, i));
    for (size_t i = 0; i < 3; i++) TRY(binding_cast(binding, i, common));
    return NULL;
}

static Error *bind_random(Binding *binding) {
    if (binding->call->args.count) binding->context->one_thread = true;
    return NULL;
}

static Error *random_double(Call *call) {
    if (!*call->state) {
        int64_t seed = 0;
        if (call->arg_count == 0 && getentropy(&seed, sizeof seed) != 0) return error_system("cannot seed rand");
        if (call->arg_count && !cell_is_null(call->args[0], call->rows.rows[0]))
            seed = cell_int(call->args[0], call->rows.rows[0]);
        JavaRandom random = java_random_seeded(seed);
        *call->state = arena_copy(call->worker_arena, &random, sizeof random);
    }
    FOR_EACH_ROW (row, call->rows) call->out->doubles[row] = java_random_double(*call->state);
    return NULL;
}

#define REAL_ON(f, low, high) "(double x) -> double", .kernel = real, .variant = (&(RealFunction){f, low, high})
#define REAL(f) REAL_ON(f, -INFINITY, INFINITY)

static const Function ROWS[] = {
    {"sign", REAL(signum), .help = "-1, 0 or 1, as x is negative, zero or positive.", .example = {"sign(-7)", "-1.0"}},
    {"sign", "(decimal x) -> int", .kernel = decimal_sign},
    {"sqrt", REAL_ON(sqrt, 0, INFINITY), .help = "The square root; NULL if x is negative.",
     .example = {"sqrt(6.25)", "2.5"}},
    {"cbrt", REAL(cube_root), .help = "The cube root.", .example = {"cbrt(-8)", "-2.0"}},
    {"pow", "(double x, double y) -> double", .aliases = "power", .kernel = power, .help = "x to the power y.",
     .example = {"pow(2, 10)", "1024.0"}},
    {"exp", REAL(exp), .help = "e to the power x.", .example = {"exp(0)", "1.0"}},
    {"ln", REAL_ON(log, POSITIVE, INFINITY), .help = "The natural logarithm; NULL unless x is positive.",
     .example = {"ln(e())", "1.0"}},
    {"log", REAL_ON(log, POSITIVE, INFINITY),
     .help = "The logarithm to a base above 1, or to e; NULL unless x is positive.", .example = {"log(3, 81)", "4.0"}},
    {"log", "(double base, double x) -> double", .kernel = logarithm},
    {"log2", REAL_ON(java_log2, POSITIVE, INFINITY), .help = "The logarithm to base 2.",
     .example = {"log2(64)", "6.0"}},
    {"log10", REAL_ON(log10, POSITIVE, INFINITY), .help = "The logarithm to base 10.",
     .example = {"log10(1000)", "3.0"}},
    {"sin", REAL(sin), .help = "The sine of x radians.", .example = {"sin(pi() / 2)", "1.0"}},
    {"cos", REAL(cos), .help = "The cosine of x radians.", .example = {"cos(pi())", "-1.0"}},
    {"tan", REAL(tan), .help = "The tangent of x radians.", .example = {"tan(0)", "0.0"}},
    {"asin", REAL_ON(asin, -1, 1), .bind = bind_arc, .help = "The angle whose sine is x; NULL outside -1 to 1.",
     .example = {"asin(2)", "NULL"}},
    {"acos", REAL_ON(acos, -1, 1), .bind = bind_arc, .help = "The angle whose cosine is x; NULL outside -1 to 1.",
     .example = {"acos(1)", "0.0"}},
    {"atan", REAL(atan), .help = "The angle whose tangent is x.", .example = {"degrees(atan(1))", "45.0"}},
    {"sinh", REAL(sinh), .help = "The hyperbolic sine.", .example = {"sinh(0)", "0.0"}},
    {"cosh", REAL(cosh), .help = "The hyperbolic cosine.", .example = {"cosh(0)", "1.0"}},
    {"tanh", REAL(tanh), .help = "The hyperbolic tangent.", .example = {"tanh(100)", "1.0"}},
    {"degrees", REAL(degrees), .help = "x radians in degrees.", .example = {"degrees(pi())", "180.0"}},
    {"radians", REAL(radians), .help = "x degrees in radians.", .example = {"radians(180)", "3.141592653589793"}},
    {"pi", "() -> double", .kernel = named_constant, .variant = &(double){M_PI},
     .help = "A circle's circumference over its diameter.", .example = {"pi()", "3.141592653589793"}},
    {"e", "() -> double", .kernel = named_constant, .variant = &(double){M_E},
     .help = "The base of natural logarithms.", .example = {"e()", "2.718281828459045"}},
    {"factorial", "(int n) -> bigint", .kernel = factorial, .help = "1 * 2 * ... * n; NULL unless n is from 0 to 20.",
     .example = {"factorial(5)", "120"}},
    {"width_bucket", "(numeric x, numeric start, numeric end, int n) -> int", .flags = FUNCTION_CAN_FAIL,
     .bind = bind_width_bucket, .kernel = width_bucket,
     .help = "Which of n equal steps from start to end holds x, from 1; 0 before start, and n + 1 from end on.",
     .example = {"width_bucket(42, 0, 100, 10)", "5"}},
    {"rand", "([bigint seed]) -> double", .flags = FUNCTION_VOLATILE | FUNCTION_TAKES_NULLS, .bind = bind_random,
     .kernel = random_double,
     .help = "A random number from 0 up to 1. A seed gives Hive's sequence, and runs the statement on one thread.",
     .example = {"rand(42)", "0.7275636800328681"}},
};

const FunctionGroup real_functions = FUNCTION_GROUP("Mathematics", ROWS);
