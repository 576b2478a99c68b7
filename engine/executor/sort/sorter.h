/* sorter.h: a parallel external merge sort (Knuth, "The Art of Computer Programming", volume 3, 5.4): sorts any number
 * of rows with all workers, in bounded memory.
 *
 * Each worker collects rows in its *sort buffer*, and sorts them into a *run* when the memory limit is reached or the
 * input ends. Runs go to disk only in the first case. A run is cut into blocks, whose first keys stay in memory. Every
 * nth of those keys, in order, is a *splitter*, as in a sample sort. The rows from one splitter to the next are a
 * *merge range*, which any worker can merge from its piece of each run, so no step is serial.
 *
 *     run 0:   [1 4] [6 9] [12 15]         first keys: 1 2 5 6 10 12; every third is a splitter: 1 and 6
 *     run 1:   [2 3] [5 8] [10 11]         range 0 merges 1 4 with 2 3 5; range 1, 6 9 12 15 with 8 10 11
 *
 * Equal keys from one worker keep their order. */
#pragma once

#include "engine/executor/operator.h"
#include "engine/executor/sort/sort_key.h"

typedef struct Sorter Sorter;

/* Merge ranges are small enough to stay in cache, so a task takes several. */
typedef struct {
    size_t count, per_task, task_count;
    size_t row_count; /* in all of them */
} MergeRanges;

static inline void merge_ranges_use_one_task(MergeRanges *ranges) {
    ranges->per_task = ranges->count;
    ranges->task_count = 1;
}

/* No more than the first `limit` rows will be wanted, and later ones may be dropped. */
Sorter *sorter_create(ExecContext *exec, Arena *arena, const Plan *plan, SortSpec spec, uint64_t limit);
MUST_USE Error *sorter_add(Sorter *sorter, Worker *worker, Batch keys, Batch payload);
/* Ends the adding. */
MUST_USE Error *sorter_finish(Sorter *sorter, MergeRanges *out);
/* The rows of one merge range, in order, valid as long as the arena and the sorter. Any thread may ask, at any time. */
MUST_USE Error *sorter_merge_range(const Sorter *sorter, size_t index, Arena *arena, PackedRow ***rows, size_t *count);
