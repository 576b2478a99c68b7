/* join_alternatives.h: finds keys of which at least one must be equal for two rows to match, for JOIN_BY_ANY_KEY.
 *
 *     a.x = b.x OR a.y = b.y          a.x = b.x, and a.y = b.y
 *     a.x = b.x OR b.x IS NULL        a.x = b.x, and true = (b.x IS NULL), by which such a row of b matches all of a
 *     a.x = coalesce(b.x, a.x)        the same two */
#pragma once

#include "engine/optimizer/passes.h"

/* The keys of the condition whose keys leave the fewest pairs; none unless those are under this share of all pairs. The
 * condition itself must still be tested. `sides` has the columns of the two inputs. */
ExprList join_alternatives_choose(const Optimizer *optimizer, ExprList conditions, const ColumnSet sides[2],
                                  double share);
