/* inequality_join.h: what the rewrites of a join on one inequality have in common.
 *
 * Such a join, as in ON b.day <= a.day, outputs about half of all pairs. But the rows of b that match a row of a are
 * the first so many in the order of b.day. If a window gives each row of b the day that comes next, the join can be
 * left to find only the last row that matches:
 *
 *     b.day   next
 *     1       3
 *     3       7           day 5 matches this row alone, as 3 <= 5 and 7 > 5
 *     7       NULL */
#pragma once

#include "engine/optimizer/passes.h"

typedef struct {
    Plan *join;
    size_t side; /* the input that is b */
    ColumnSet columns;
    /* The join's conditions, with b's operands first. */
    ExprList keys;
    const Expr *inequality;
} InequalityJoin;

/* Whether the node joins on one inequality and otherwise only on keys, is expected to try many pairs, and outputs a row
 * of that input only as part of a pair. */
bool inequality_join_recognize(const Optimizer *optimizer, Plan *plan, size_t side, InequalityJoin *out);
/* Puts a window over b that has the matching rows of each key first. It has no calls yet. */
Plan *inequality_join_add_window(Arena *arena, const InequalityJoin *match);
/* Adds to that window the next row's operand of the inequality. */
const Expr *inequality_join_add_next(Context *context, const InequalityJoin *match, Plan *window);
/* Leaves only the pairs in which `next` would not have matched too. */
void inequality_join_keep_last(Optimizer *optimizer, const InequalityJoin *match, const Expr *next);
