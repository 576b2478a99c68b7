/* runtime_filter.h: sideways information passing. A join reads its build side first, so by the time that it starts its
 * probe side it knows which keys can match. A runtime filter tells that to the scans there.
 *
 *     Join on sales.day = days.id
 *     |- Scan sales                  drops rows whose day is not in the filter, before it decodes their other columns
 *     `- Make runtime filter         {2451911, ..., 2451941}
 *        `- Scan days WHERE month = '2001-01'
 *
 * A filter has the range of the keys, by which whole partitions and blocks are skipped, and a set for testing rows.
 * Integers that lie close together go in a bitmap, which is exact. Other keys go in a blocked Bloom filter (Putze,
 * Sanders and Singler, 2007), which lets a few other values through; the join then drops those.
 *
 * A finished filter never changes, and lasts as long as the ExecContext's arena. */
#pragma once

#include "engine/executor/operator.h"

typedef struct RuntimeFilter RuntimeFilter;
struct RuntimeFilter {
    size_t number;
    const RuntimeFilter *older;
    bool is_empty;            /* no row can match */
    const Vector *low, *high; /* constants; NULL if the keys are floating or nested */
    const Vector *few_keys;   /* the keys, if they are few integers, dates or narrow decimals; else NULL */
    size_t few_key_count;
    enum { RUNTIME_FILTER_RANGE, RUNTIME_FILTER_BITMAP, RUNTIME_FILTER_BLOOM } set;
    uint64_t *words;
    uint64_t size; /* of words */
};

/* NULL if the filter would keep every row. */
const RuntimeFilter *runtime_filter_find(const ExecContext *exec, size_t number);
/* The rows among the first `count` that may match. NULLs never do. */
Selection runtime_filter_select(const RuntimeFilter *filter, Arena *scratch, const Vector *values, size_t count);
