/* radix_sort.c: a most-significant-digit radix sort (Knuth, "The Art of Computer Programming", volume 3, 5.2.5).
 *
 * A counting sort distributes the entries by one *digit* of their prefixes: up to 10 bits, from the highest in which
 * any two differ. Then the entries of each digit are sorted in the same way, or by insertion if they are few. Where
 * prefixes are all equal, the next word of the keys takes their place.
 *
 *     cab  bad  cat  ace     by the first letter:  ace | bad | cab cat     then cab and cat by the third */
#include "engine/executor/sort/radix_sort.h"

#include <stdlib.h>

enum { WORD = sizeof(uint64_t), FEW_ENTRIES = 24, MOST_RADIX_BITS = 10, MOST_RADIX_DEPTH = 256 };

static void sort_from(SortEntry *entries, SortEntry *spare, size_t count, size_t depth);

static int compare_whole_keys(const void *a, const void *b) {
    const SortEntry *x = a, *y = b;
    int order = sort_entry_compare(sort_entry(x->row), sort_entry(y->row));
    return order ? order : (x->prefix > y->prefix) - (x->prefix < y->prefix);
}

/* Entries whose keys agree up to depth + WORD. */
static void sort_ties(SortEntry *entries, SortEntry *spare, size_t count, size_t depth) {
    uint64_t prefix = entries[0].prefix;
    if (entries[0].row->key_size <= depth + WORD) return;

    if (depth < MOST_RADIX_DEPTH) {
        for (size_t k = 0; k < count; k++) entries[k].prefix = sort_key_word(entries[k].row, depth + WORD);
        sort_from(entries, spare, count, depth + WORD);
    } else { /* keys that agree this far would take the recursion too deep */
        for (size_t k = 0; k < count; k++) entries[k].prefix = k;
        qsort(entries, count, sizeof *entries, compare_whole_keys);
    }
    for (size_t k = 0; k < count; k++) entries[k].prefix = prefix;
}

static void insertion_sort(SortEntry *entries, SortEntry *spare, size_t count, size_t depth) {
    for (size_t k = 1; k < count; k++) {
        SortEntry entry = entries[k];
        size_t at = k;
        for (; at > 0 && entries[at - 1].prefix > entry.prefix; at--) entries[at] = entries[at - 1];
        entries[at] = entry;
        if (at > 0 && entries[at - 1].prefix == entry.prefix) __builtin_prefetch(entry.row); /* for sort_ties */
    }

    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && entries[end].prefix == entries[first].prefix;) end++;
        if (end - first > 1) sort_ties(entries + first, spare, end - first, depth);
    }
}

/* Orders the entries by the bits of their prefixes from `shift` up. */
static __attribute__((noinline)) void distribute(SortEntry *entries, SortEntry *spare, size_t count, int shift,
                                                 int bits) {
    size_t next[1 << MOST_RADIX_BITS], mask = ((size_t)1 << bits) - 1;
    memset(next, 0, (mask + 1) * sizeof *next);
    for (size_t k = 0; k < count; k++) next[entries[k].prefix >> shift & mask]++;
    for (size_t digit = 0, start = 0; digit <= mask; digit++) {
        size_t size = next[digit];
        next[digit] = start;
        start += size;
    }

    for (size_t k = 0; k < count; k++) spare[next[entries[k].prefix >> shift & mask]++] = entries[k];
    memcpy(entries, spare, count * sizeof *entries);
}

static void sort_from(SortEntry *entries, SortEntry *spare, size_t count, size_t depth) {
    if (count <= FEW_ENTRIES) {
        insertion_sort(entries, spare, count, depth);
        return;
    }

    uint64_t differing = 0;
    for (size_t k = 1; k < count; k++) differing |= entries[k].prefix ^ entries[0].prefix;
    if (!differing) {
        sort_ties(entries, spare, count, depth);
        return;
    }

    int bits = MIN_OF(64 - __builtin_clzll(count), MOST_RADIX_BITS);
    int shift = MAX_OF(64 - __builtin_clzll(differing) - bits, 0);
    distribute(entries, spare, count, shift, bits);

    /* Neighbouring digits with few entries are finished together, which costs less than a call for each. */
    size_t unsorted = 0;
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && (entries[end].prefix ^ entries[first].prefix) >> shift == 0;) end++;
        if (end - first <= FEW_ENTRIES) continue;
        insertion_sort(entries + unsorted, spare, first - unsorted, depth);
        sort_from(entries + first, spare, end - first, depth);
        unsorted = end;
    }
    insertion_sort(entries + unsorted, spare, count - unsorted, depth);
}

void radix_sort(Arena *scratch, SortEntry *entries, size_t count) {
    ArenaMark mark = arena_mark(scratch);
    sort_from(entries, arena_alloc(scratch, count * sizeof *entries), count, 0);
    arena_rewind(scratch, mark);
}
