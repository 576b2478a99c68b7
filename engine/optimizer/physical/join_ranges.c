#include "engine/optimizer/physical/join_ranges.h"

#include "base/types/convert.h"
#include "engine/functions/math/narrowing.h"
#include "engine/optimizer/cost/cardinality.h"
#include "engine/optimizer/rewrite/conditions.h"

#include <math.h>

/* Every two of the candidates are compared, so only this many are gathered. */
enum { MOST_CANDIDATES = 16 };

typedef struct {
    const Optimizer *optimizer;
    const ColumnSet *sides;
    JoinRange candidates[MOST_CANDIDATES];
    size_t count;
} RangeFinder;

static void add_candidate(RangeFinder *finder, const Expr *test, const Expr *condition, InequalityUse use) {
    const Expr *inequality =
        condition_as_inequality(finder->optimizer->context, test, finder->sides[0], finder->sides[1]);
    if (inequality && finder->count < MOST_CANDIDATES)
        finder->candidates[finder->count++] = (JoinRange){inequality, condition, use};
}

/* Open ends. */

static void find_open_end(RangeFinder *finder, const Expr *condition) {
    if (condition->kind != EXPR_OR || condition->args.count != 2) return;
    size_t null_test = expr_calls(condition->args.at[1], FN_IS_NULL) ? 1 : 0;
    const Expr *is_null = condition->args.at[null_test], *test = condition->args.at[!null_test];
    if (!condition_as_null_test(is_null) || !is_inequality(test)) return;

    ColumnSet column = {0};
    expr_columns(finder->optimizer->arena, is_null, &column);
    for (size_t operand = 0; operand < 2; operand++) {
        if (!operand_is_null_with(finder->optimizer->context, test->args.at[operand], column)) continue;
        /* In x < high OR high IS NULL, a NULL high counts as greater than any x. */
        size_t greater_operand = is_less(test) ? 1 : 0;
        int null_order = operand == greater_operand ? 1 : -1;
        add_candidate(finder, test, condition, (InequalityUse){.implied = true, .null_order = null_order});
        return;
    }
}

/* Bands. */

typedef struct {
    double low, high;
} Interval;

static bool constant_number(const Expr *expr, double *out) {
    if (expr->kind != EXPR_CONSTANT || expr_is_null(expr) || !type_is_numeric(expr->type)) return false;
    *out = cell_to_double(expr->value, 0);
    return isfinite(*out);
}

/* What the exact result may have been, before it was rounded to this type. */
static Interval before_rounding(Interval rounded, const Type *type) {
    static const double FLOAT_ROUNDING = 1e-6;
    double unit = type->kind == TYPE_DECIMAL ? pow(10, -type->scale) : FLOAT_ROUNDING;
    return (Interval){rounded.low - unit - FLOAT_ROUNDING * fabs(rounded.low),
                      rounded.high + unit + FLOAT_ROUNDING * fabs(rounded.high)};
}

static bool is_widening_cast(const Expr *expr) {
    return expr_calls(expr, FN_CAST) && expr->type->kind >= expr->args.at[0]->type->kind;
}

/* Works inwards from an expression whose value is in the interval, to a difference. Returns that, with its own
 * interval; or NULL. */
static const Expr *find_difference(const Expr *expr, Interval *interval) {
    for (; type_is_numeric(expr->type); expr = expr->args.at[0]) {
        *interval = before_rounding(*interval, expr->type);
        double divisor;
        if (expr_calls(expr, FN_SUBTRACT) || expr_calls(expr, FN_DATEDIFF)) return expr;
        if (expr_calls(expr, FN_ABS))
            interval->low = -interval->high;
        else if (expr_calls(expr, FN_DIVIDE) && constant_number(expr->args.at[1], &divisor) && divisor > 0)
            *interval = (Interval){interval->low * divisor, interval->high * divisor};
        else if (!is_widening_cast(expr))
            break;
    }
    return NULL;
}

static const Expr *double_constant(Arena *arena, double value) {
    Vector *constant = vector_create_constant(arena, type_of(TYPE_DOUBLE));
    constant->doubles[0] = value;
    return expr_constant(arena, constant);
}

/* An interval whose values subtract safely. Two integers that are as far apart as the greatest of their type may not:
 * their difference wraps around, or is the least integer, whose abs is negative. Any narrower interval will do. It is
 * put around the operand's values if they are known to fit. Otherwise it starts a little below zero, which suits ids
 * and seconds since 1970. */
static Interval safe_interval(const Optimizer *optimizer, const Expr *operand) {
    static const double SAFE_SHARE = 0.99, SHARE_BELOW_ZERO = 0.02;
    const Type *type = operand->type;
    if (type->kind != TYPE_DATE && !type_is_integer(type)) return (Interval){-INFINITY, INFINITY};
    double greatest = type->kind == TYPE_DATE ? INT32_MAX : (double)(INT64_MAX >> integer_spare_bits(type));

    ColumnStatistics values = estimate_values(optimizer, operand).values;
    double width = SAFE_SHARE * greatest, spare = width - (values.high - values.low);
    double low = values.has_range && spare > 0 ? values.low - spare / 2 : -SHARE_BELOW_ZERO * greatest;
    return (Interval){low, low + width};
}

static const Expr *band_edge(Context *context, const char *name, const Expr *value, double offset, Interval safe) {
    Arena *arena = context->arena;
    return BUILD_CALL(context, name, value, double_constant(arena, offset), double_constant(arena, safe.low),
                      double_constant(arena, safe.high));
}

/* Adds what follows from x - y <= limit. A float difference can overflow to infinity, so the limit must not be huge. */
static void add_band(RangeFinder *finder, const Expr *condition, const Expr *x, const Expr *y, double limit) {
    static const double GREATEST_LIMIT = 1e30;
    if (!(fabs(limit) < GREATEST_LIMIT)) return;
    Context *context = finder->optimizer->context;
    Interval safe = safe_interval(finder->optimizer, x);
    const Expr *test = BUILD_CALL(context, "<=", band_edge(context, "band_low", x, 0, safe),
                                  band_edge(context, "band_high", y, limit, safe));
    add_candidate(finder, test, condition, (InequalityUse){.implied = true});
}

static void find_band(RangeFinder *finder, const Expr *condition) {
    bool is_equal = expr_calls(condition, FN_EQUAL);
    if (!is_equal && !is_inequality(condition)) return;
    bool mirrored = condition->args.at[0]->kind == EXPR_CONSTANT;
    double limit;
    if (!constant_number(condition->args.at[!mirrored], &limit)) return;

    Interval interval = {limit, limit};
    if (!is_equal)
        interval = is_less(condition) != mirrored ? (Interval){-INFINITY, limit} : (Interval){limit, INFINITY};
    const Expr *difference = find_difference(condition->args.at[mirrored], &interval);
    if (!difference) return;
    add_band(finder, condition, difference->args.at[0], difference->args.at[1], interval.high);
    add_band(finder, condition, difference->args.at[1], difference->args.at[0], -interval.low);
}

/* Choosing. */

/* Two inequalities leave few pairs if they point opposite ways. They leave fewest if they are the ends of one range,
 * over many values. */
static double pair_merit(const Optimizer *optimizer, const Expr *a, const Expr *b) {
    enum { SAME_WAY, OPPOSITE_WAYS, ONE_RANGE };
    if (is_less(a) == is_less(b)) return SAME_WAY;
    ColumnSet columns = {0};
    expr_columns(optimizer->arena, a, &columns);
    const Expr *shared = expr_find_column(b, columns);
    return shared ? ONE_RANGE + estimate_values(optimizer, shared).domain : OPPOSITE_WAYS;
}

JoinRanges join_ranges_choose(const Optimizer *optimizer, ExprList conditions, const ColumnSet sides[2]) {
    RangeFinder finder = {.optimizer = optimizer, .sides = sides};
    for (size_t i = 0; i < conditions.count; i++) {
        add_candidate(&finder, conditions.at[i], conditions.at[i], (InequalityUse){0});
        find_open_end(&finder, conditions.at[i]);
        find_band(&finder, conditions.at[i]);
    }

    const JoinRange *candidates = finder.candidates;
    JoinRanges best = {{candidates[0]}, MIN_OF(finder.count, (size_t)1)};
    double best_merit = -1;
    for (size_t i = 0; i < finder.count; i++)
        for (size_t k = i + 1; k < finder.count; k++) {
            double merit = pair_merit(optimizer, candidates[i].inequality, candidates[k].inequality);
            if (merit <= best_merit) continue;
            best_merit = merit;
            best = (JoinRanges){{candidates[i], candidates[k]}, 2};
        }
    return best;
}
