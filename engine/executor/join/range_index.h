/* range_index.h: finds the build rows that meet one or two inequalities with a probe row, in logarithmic time for each,
 * as for ON ip BETWEEN r.low AND r.high. It is the augmented interval tree of Cormen et al., "Introduction to
 * Algorithms", kept in arrays.
 *
 * The rows of each key are sorted so that those that meet the first inequality come last, and a binary search finds
 * where they start. For the second, a segment tree holds the value that is likeliest to meet it in each span of rows,
 * so a span where even that one fails is skipped whole. With ip = 25, low <= ip leaves positions 1 to 3, and high >= ip
 * takes 1 and skips 2 and 3 together:
 *
 *     position   0    1    2    3
 *     low        30   20   10   1
 *     high       39   29   19   9
 *     greatest     39        19
 *                       39 */
#pragma once

#include "engine/executor/join/join_spec.h"

typedef struct RangeIndex RangeIndex;

/* A row of the probe side, and the positions [start, end) in an index of the build rows that it has yet to try. */
typedef struct {
    uint32_t row, start, end;
} Candidates;

/* `rows` lists `count` rows of `build`, key by key, and is sorted further in place. first_rows has their keys. */
MUST_USE Error *range_index_create(Arena *arena, Arena *scratch, const JoinSpec *spec, const Batch *build,
                                   const uint32_t *first_rows, uint32_t *rows, size_t count, RangeIndex **out);

/* These two move `start` on: the first, to the candidates that meet the first inequality; the second, to the next of
 * those that meets the second too, or else to `end`. The probe rows must be join_matchable_rows. */
void range_index_narrow(const RangeIndex *index, Arena *scratch, const Batch *probe, Candidates *list, size_t count);
void range_index_seek(const RangeIndex *index, const Batch *probe, Candidates *candidates);
