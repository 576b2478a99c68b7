/* older_hive.h: the casts of Hive 2 and 3, where they differ from Hive 4's.
 *
 *                                   Hive 2        Hive 3        Hive 4
 *     '2020-02-30' to date          2020-03-01    2020-03-01    NULL
 *     decimal 1.50 to text          1.5           1.5           1.50
 *     ' 1 ' to an integer           NULL          1             1
 *     'false' to boolean            true          false         false
 *     '2020-01-02T03:04' to a time  NULL          is read       is read
 */
#pragma once

#include "engine/functions/function.h"
#include "engine/plan/query.h"

/* The row that does this cast in that version, or NULL if it is the usual one. Hive 2 reads a date in a function's
 * argument more loosely than in a CAST or a comparison. */
const Function *older_hive_cast(int version, const Type *from, const Type *to, bool is_argument);

/* Hive 2 runs a SELECT that only scans, filters and projects without a job. It then prints a constant decimal without
 * its trailing zeros: 1.0 / 4 is 0.25, and not 0.250000. This gives such columns of a bound query a smaller scale. */
void older_hive_shorten_constants(Context *context, BoundQuery *query);
