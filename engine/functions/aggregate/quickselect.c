/* Hoare's quickselect (FIND, 1961): partition around a random pivot as quicksort does, but go on only with the side
 * that holds the wanted rank. For rank 3:
 *
 *     7 1 9 4 2   pivot 4 ->   1 2 | 9 4 7   pivot 7 ->   1 2 4 | 9 7   pivot 9 ->   1 2 4 | 7 | 9
 */
#include "engine/functions/aggregate/quickselect.h"

#include "base/hash.h"

#include <math.h>

/* Moves to the front the values that are below the pivot, or with `or_equal` not above it, and counts them. This is
 * Lomuto's partition. It swaps every value, so there is no branch for the processor to guess. */
static ALWAYS_INLINE size_t partition(double *values, size_t count, double pivot, bool or_equal) {
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        values[i] = values[front];
        values[front] = value;
        front += or_equal ? value <= pivot : value < pivot;
    }
    return front;
}

double order_statistic(double *values, size_t count, size_t rank) {
    for (uint64_t random = count; count > 1;) {
        random = hash_word(random, rank);
        double pivot = values[random % count];
        bool is_nan = isnan(pivot); /* which follows everything else */
        size_t below = is_nan ? partition(values, count, INFINITY, true) : partition(values, count, pivot, false);
        if (rank < below) {
            count = below;
            continue;
        }
        if (is_nan) return pivot;

        /* Equal values are set apart only when nothing else would make progress. */
        size_t passed = below ? below : partition(values, count, pivot, true);
        if (rank < passed) return pivot;
        values += passed;
        count -= passed;
        rank -= passed;
    }
    return values[0];
}
