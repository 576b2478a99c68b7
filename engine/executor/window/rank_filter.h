/* rank_filter.h: drops, before they are sorted, most of the rows whose rank in their partition will be above a limit.
 * It serves WHERE row_number() OVER (...) <= 3, as Hive's TopNKey operator does.
 *
 * For each partition a worker keeps a heap of the `limit` best values of the first order key that it has seen. A row
 * whose value is worse than all of those has at least `limit` rows before it, and so cannot be wanted.
 *
 * When the latest event of each user is wanted from a log, every row is the best so far. Where better rows keep coming
 * like that, those that pass are held for a while, and tested again before they go to the sorter. */
#pragma once

#include "engine/executor/sort/sorter.h"

typedef struct RankFilter RankFilter;

/* NULL if the window node has no rank limit that a filter could use. */
RankFilter *rank_filter_create(ExecContext *exec, Arena *arena, const Plan *plan, Sorter *sorter);
/* As sorter_add. The keys are the partition keys and then the order keys. */
MUST_USE Error *rank_filter_add(RankFilter *filter, Worker *worker, Batch keys, Batch payload);
/* Gives the sorter the rows that are still held. */
MUST_USE Error *rank_filter_finish(RankFilter *filter);
