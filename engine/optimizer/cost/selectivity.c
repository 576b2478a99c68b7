/* selectivity.c: the share of the rows that a condition keeps. */
#include "engine/optimizer/cost/cardinality.h"
#include "engine/optimizer/rewrite/conditions.h"

#include <math.h>

/* Where the statistics say nothing. */
static const double UNKNOWN_EQUALITY = 0.05, UNKNOWN_RANGE = 1.0 / 3, UNKNOWN_CONDITION = 0.2, LEAST_SHARE = 1e-9;

static double of_values(const ColumnEstimate *column, size_t value_count) {
    double each = column->values.distinct > 0 ? 1 / column->values.distinct : UNKNOWN_EQUALITY;
    return fmin(each * (double)value_count, 1) * (1 - column->values.null_fraction);
}

static double of_equality(const Optimizer *optimizer, const Expr *equality) {
    const Expr *left = equality->args.at[0], *right = equality->args.at[1];
    ColumnEstimate a = estimate_values(optimizer, left), b = estimate_values(optimizer, right);
    if (expr_equal(left, right)) return 1 - a.values.null_fraction;
    if (left->kind == EXPR_CONSTANT) return of_values(&b, 1);
    if (right->kind == EXPR_CONSTANT) return of_values(&a, 1);
    return (1 - a.values.null_fraction) * (1 - b.values.null_fraction) / fmax(fmax(a.domain, b.domain), 1);
}

/* The share of the operand's values, NULLs aside, that pass the test. False if the statistics do not tell. */
static bool share_in_range(const Optimizer *optimizer, RangeTest range, double *share) {
    if (!range.operand) return false;
    ColumnStatistics values = estimate_values(optimizer, range.operand).values;
    double limit;
    if (!values.has_range || !statistics_number(range.limit, 0, &limit)) return false;

    double step = range.operand->type->phys == PHYS_DOUBLE ? LEAST_SHARE : 1;
    double inside = (range.is_upper ? limit - values.low : values.high - limit) + (range.is_inclusive ? step : 0);
    *share = fmax(0, fmin(1, inside / (values.high - values.low + step)));
    return true;
}

static double of_condition(const Optimizer *optimizer, const Expr *condition) {
    ExprList args = condition->args;
    if (condition->kind == EXPR_CONSTANT) return expr_is_true(condition);
    if (condition->kind == EXPR_AND) return selectivity(optimizer, args);
    if (condition->kind == EXPR_OR) {
        double dropped = 1;
        for (size_t i = 0; i < args.count; i++) dropped *= 1 - of_condition(optimizer, args.at[i]);
        return 1 - dropped;
    }

    switch (expr_function_id(condition)) {
    case FN_EQUAL:
    case FN_NOT_DISTINCT: return of_equality(optimizer, condition);
    case FN_NOT_EQUAL: return fmax(1 - of_equality(optimizer, condition), UNKNOWN_RANGE);
    case FN_NOT: return fmax(1 - of_condition(optimizer, args.at[0]), UNKNOWN_EQUALITY);
    case FN_IS_NULL: return fmax(estimate_values(optimizer, args.at[0]).values.null_fraction, UNKNOWN_EQUALITY);
    case FN_IS_NOT_NULL: return 1 - estimate_values(optimizer, args.at[0]).values.null_fraction;
    case FN_IN: {
        ColumnEstimate column = estimate_values(optimizer, args.at[0]);
        return of_values(&column, args.count - 1);
    }
    default: return is_inequality(condition) ? UNKNOWN_RANGE : UNKNOWN_CONDITION;
    }
}

double selectivity(const Optimizer *optimizer, ExprList conditions) {
    double share = 1;
    for (size_t i = 0; i < conditions.count; i++) {
        RangeTest range = condition_as_range(conditions.at[i]);
        double inside, inside_next;
        if (!share_in_range(optimizer, range, &inside)) {
            share *= of_condition(optimizer, conditions.at[i]);
            continue;
        }

        /* The two ends of one range are not independent: no value is beyond both. */
        RangeTest next = i + 1 < conditions.count ? condition_as_range(conditions.at[i + 1]) : (RangeTest){0};
        if (share_in_range(optimizer, next, &inside_next) && next.is_upper != range.is_upper &&
            expr_equal(next.operand, range.operand)) {
            inside += inside_next - 1;
            i++;
        }
        /* A sample can miss the ends of a range, so some rows are always expected. */
        ColumnEstimate column = estimate_values(optimizer, range.operand);
        share *= fmax(inside, 1 / fmax(column.domain, 1)) * (1 - column.values.null_fraction);
    }
    return fmax(share, LEAST_SHARE);
}
