/* Hive joins two bins after each value, which costs a pass over all the bins. For a few values we replay that, to give
 * Hive's very bins. More are joined in bulk, for an estimate as good in a small part of the time. */
#include "engine/functions/aggregate/histogram.h"

#include "base/types/vector.h"
#include "engine/functions/aggregate/quickselect.h"
#include "engine/functions/math/java_random.h"

#include <math.h>

enum { REPLAYED_VALUES = 4096, HIVE_TIE_SEED = 31183 };

static Bin join(Bin a, Bin b) {
    double weight = a.weight + b.weight;
    return (Bin){a.center * (a.weight / weight) + b.center / weight * b.weight, weight};
}

static double gap_after(const Bin *bin) {
    return bin[1].center - bin[0].center;
}

static void join_closest(BinList *bins, JavaRandom *random) {
    Bin *closest = bins->at, *last = &bins->at[bins->count - 1];
    int ties = 1;
    for (Bin *bin = closest + 1; bin < last; bin++) {
        if (gap_after(bin) < gap_after(closest)) {
            closest = bin;
            ties = 1;
        } else if (gap_after(bin) == gap_after(closest) && java_random_double(random) <= 1.0 / ++ties) {
            closest = bin;
        }
    }

    closest[0] = join(closest[0], closest[1]);
    memmove(closest + 1, closest + 2, (size_t)(last - closest - 1) * sizeof(Bin));
    bins->count--;
}

static BinList replay(Arena *arena, BinList values, size_t limit) {
    BinList bins = {.at = ARENA_ARRAY(arena, Bin, values.count)};
    JavaRandom random = java_random_seeded(HIVE_TIE_SEED);
    for (const Bin *value = values.at; value < LIST_END(values); value++) {
        size_t place = 0;
        while (place < bins.count && bins.at[place].center < value->center) place++;
        if (place < bins.count && bins.at[place].center == value->center) {
            bins.at[place].weight += value->weight;
            continue;
        }
        memmove(&bins.at[place + 1], &bins.at[place], (bins.count - place) * sizeof(Bin));
        bins.at[place] = *value;
        if (++bins.count > limit) join_closest(&bins, &random);
    }
    return bins;
}

/* Merge sort, with no branch on the values. `spare` has room for half of the bins. */
static void sort_bins(Bin *bins, size_t count, Bin *spare) {
    if (count < 2) return;
    size_t half = count / 2;
    sort_bins(bins, half, spare);
    sort_bins(bins + half, count - half, spare);
    if (bins[half - 1].center <= bins[half].center) return; /* as are those that the last compression left */

    const Bin *left = memcpy(spare, bins, half * sizeof *bins), *right = bins + half;
    Bin *to = bins;
    while (left < spare + half && right < bins + count) {
        size_t takes_right = !(right->center >= left->center) & !isnan(right->center); /* NaN is the greatest */
        *to++ = *(const Bin *[]){left, right}[takes_right];
        left += !takes_right;
        right += takes_right;
    }
    memcpy(to, left, (size_t)(spare + half - left) * sizeof *bins);
}

/* Joins equal bins, and up to `most` pairs of neighbours that are no further apart than `gap`. */
static void join_within(BinList *bins, double gap, size_t most) {
    size_t kept = 0;
    for (size_t i = 0; i < bins->count; i++) {
        Bin bin = bins->at[i];
        while (i + 1 < bins->count && bins->at[i + 1].center == bin.center) bin.weight += bins->at[++i].weight;
        if (most && i + 1 < bins->count && double_compare(gap_after(&bins->at[i]), gap) <= 0) {
            bin = join(bin, bins->at[++i]);
            most--;
        }
        bins->at[kept++] = bin;
    }
    bins->count = kept;
}

static void compress(Arena *scratch, BinList *bins, size_t limit) {
    ArenaMark mark = arena_mark(scratch);
    sort_bins(bins->at, bins->count, arena_alloc(scratch, bins->count / 2 * sizeof(Bin)));
    join_within(bins, 0, 0);

    double *gaps = arena_alloc(scratch, bins->count * sizeof(double));
    while (bins->count > limit) {
        size_t pairs = (bins->count - limit + 1) / 2; /* half of those too many, since each join changes the gaps */
        for (size_t i = 0; i + 1 < bins->count; i++) gaps[i] = gap_after(&bins->at[i]);
        join_within(bins, order_statistic(gaps, bins->count - 1, pairs - 1), pairs);
    }
    arena_rewind(scratch, mark);
}

void histogram_add(Arena *arena, Arena *scratch, Histogram *histogram, size_t limit, Bin bin) {
    if (histogram->bins.count >= MAX_OF(3 * limit, (size_t)REPLAYED_VALUES)) {
        compress(scratch, &histogram->bins, limit);
        histogram->compressed = true;
    }
    LIST_PUSH(arena, &histogram->bins, bin);
}

BinList histogram_bins(Arena *scratch, const Histogram *histogram, size_t limit) {
    BinList bins = histogram->bins;
    if (!histogram->compressed && bins.count > limit && bins.count <= REPLAYED_VALUES)
        return replay(scratch, bins, limit);
    bins.at = arena_copy(scratch, bins.at, bins.count * sizeof(Bin));
    compress(scratch, &bins, limit);
    return bins;
}

double histogram_quantile(BinList bins, double fraction) {
    double total = 0, below = 0;
    for (size_t i = 0; i < bins.count; i++) total += bins.at[i].weight;
    const Bin *bin = bins.at;
    for (; bin < &bins.at[bins.count - 1] && (below + bin->weight) / total < fraction; bin++) below += bin->weight;
    if (bin == bins.at) return bin->center;
    return bin[-1].center + (fraction * total - below) * gap_after(bin - 1) / bin->weight;
}
