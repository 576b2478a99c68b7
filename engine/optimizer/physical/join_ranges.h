/* join_ranges.h: finds the inequalities by which a range join can look its rows up. A condition may be one, as in
 * a.x <= b.high, or only imply one:
 *
 *     a.x <= b.high OR b.high IS NULL        an open end: the same inequality, in an order where NULL is the greatest
 *     abs(a.t - b.t) < 60                    a band: a.t is between b.t - 60 and b.t + 60 */
#pragma once

#include "engine/optimizer/passes.h"

typedef struct {
    const Expr *inequality; /* with the left input's operand first */
    const Expr *condition;  /* the one that it comes from */
    InequalityUse use;
} JoinRange;

typedef struct {
    JoinRange at[2];
    size_t count;
} JoinRanges;

/* The one or two that are likely to leave the fewest pairs, or none. `sides` has the columns of the two inputs. */
JoinRanges join_ranges_choose(const Optimizer *optimizer, ExprList conditions, const ColumnSet sides[2]);
