/* optimize.h: turns a bound plan into one that can be executed, and cheaply. It runs two lists of passes.
 *
 * The *logical* passes (unnest/ and rewrite/) are rules that are always an improvement. They look only at the plan.
 * The *physical planner* (physical/, with the estimates of cost/) then opens the tables and looks at their sizes. It
 * alone chooses files, the order and the methods of joins, build sides, runtime filters, and what runs by buckets. */
#pragma once

#include "engine/context/context.h"
#include "engine/plan/plan.h"

/* Rewrites the plan in place; *plan may become another node, which outputs the same columns in the same order. Call it
 * once for a plan, whose nodes must each have one parent. It takes the readers' locks on the tables that it opens; a
 * scan whose `files` are already set is left as it is. With hivelet.optimize=false it does only what execution needs.
 * Answers are the same either way. */
MUST_USE Error *optimize_plan(Context *context, Plan **plan);
/* The same plan, in which every scan, join and aggregate has the estimated rows that it was chosen by. */
MUST_USE Error *optimize_plan_to_explain(Context *context, Plan **plan);
