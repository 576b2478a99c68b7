/* two_phase.h: splits an aggregate into a partial one and a final one (Hive's modes PARTIAL1 and FINAL), so that rows
 * can be grouped before a join, or groups be rolled up into larger ones:
 *
 *     avg(x)   is   final_avg(partial_avg(x))          count(x)   is   final_count(count(x))
 *
 * A partial result may be given to the final call any number of times, and a NULL stands for no rows. A final call
 * can be split again, so the merge of a self-contained state must not depend on its call's arguments. */
#pragma once

#include "engine/functions/function.h"

/* Whether the call's state holds no pointers, so that its bytes can be copied or spilled. */
bool aggregate_is_self_contained(const Expr *call);
/* An aggregate call over the same arguments; NULL if the call is DISTINCT or keeps all its values. */
const Expr *aggregate_partial(Arena *arena, const Expr *call);
/* An aggregate call over partial results that has the type and the value of the whole call. */
const Expr *aggregate_final(Arena *arena, const Expr *call, const Expr *partials);
