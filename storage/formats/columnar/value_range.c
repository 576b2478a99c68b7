#include "storage/formats/columnar/value_range.h"

#include "storage/formats/wire/bytes.h"

static ALWAYS_INLINE bool is_less(Phys phys, const Vector *vector, size_t a, size_t b) {
    if (phys == PHYS_INT128) return vector->int128s[a] < vector->int128s[b];
    if (phys == PHYS_DOUBLE) return double_compare(vector->doubles[a], vector->doubles[b]) < 0;

    /* The first eight bytes usually decide, and take no call. */
    Str left = vector->strs[a], right = vector->strs[b];
    if (MIN_OF(left.len, right.len) >= sizeof(uint64_t) && word_at(left.ptr) != word_at(right.ptr))
        return load_big(left.ptr) < load_big(right.ptr);
    return str_compare(left, right) < 0;
}

/* Looks only at the rows that `used` marks, if it is given; ends[] starts with one of those. */
static ALWAYS_INLINE void find_ends(Phys phys, const Vector *values, const bool *used, size_t start, size_t end,
                                    size_t ends[2]) {
    size_t lowest = ends[0], highest = ends[1];
    for (size_t row = start; row < end; row++) {
        if (used && !used[row]) continue;
        if (UNLIKELY(is_less(phys, values, row, lowest))) lowest = row;
        if (UNLIKELY(is_less(phys, values, highest, row))) highest = row;
    }
    ends[0] = lowest;
    ends[1] = highest;
}

static bool is_continuation(char byte) {
    return (byte & 0xc0) == 0x80;
}

/* A copy that is cut between characters. An upper bound also has its last byte raised, where that leaves good UTF-8. */
static Str string_bound(Arena *arena, Str value, bool is_upper) {
    for (size_t length = LONGEST_RANGE_STRING; length > 0 && length < value.len; length--) {
        uint8_t last = (uint8_t)value.ptr[length - 1];
        if (is_continuation(value.ptr[length]) || (is_upper && (last == 0x7f || last >= 0xbf))) continue;
        char *bound = arena_copy(arena, value.ptr, length);
        bound[length - 1] = (char)(last + is_upper);
        return (Str){bound, length};
    }
    return str_copy(arena, value);
}

static const Vector *range_of_cells(Arena *arena, const Vector *low, size_t low_row, const Vector *high,
                                    size_t high_row) {
    Vector *range = vector_create(arena, low->type, 2);
    cell_copy(arena, range, 0, low, low_row);
    cell_copy(arena, range, 1, high, high_row);
    for (size_t row = 0; row < 2 && low->type->phys == PHYS_STR; row++)
        range->strs[row] = string_bound(arena, range->strs[row], row == 1);
    if (low->type->phys == PHYS_DOUBLE) { /* some readers tell the two zeros apart */
        if (range->doubles[0] == 0) range->doubles[0] = -0.0;
        range->doubles[1] += 0.0;
    }
    return range;
}

static VECTORIZED const Vector *integer_range(Arena *arena, const Vector *values, size_t start, size_t end) {
    int64_t lowest = INT64_MAX, highest = INT64_MIN;
    for (size_t row = start; row < end; row++) {
        lowest = MIN_OF(lowest, values->ints[row]);
        highest = MAX_OF(highest, values->ints[row]);
    }
    Vector *range = vector_create(arena, values->type, 2);
    range->ints[0] = lowest;
    range->ints[1] = highest;
    return range;
}

const Vector *value_range(Arena *arena, const Vector *values, const Dictionary *dictionary, size_t start, size_t end) {
    if (start == end) return NULL;
    if (values->type->phys == PHYS_INT) return integer_range(arena, values, start, end);

    size_t ends[2] = {start, start};
    ArenaMark mark = arena_mark(arena);
    bool *used = NULL;
    if (dictionary->indexes && values->type->phys == PHYS_STR) { /* so that each string is compared only once */
        used = ARENA_ARRAY(arena, bool, dictionary->entries.count);
        for (size_t row = start; row < end; row++) used[dictionary->indexes[row]] = true;
        ends[0] = ends[1] = dictionary->indexes[start];
        values = dictionary->entries.vector;
        start = 0;
        end = dictionary->entries.count;
    }
    PHYS_SWITCH(values->type->phys, find_ends, values, used, start, end, ends);
    arena_rewind(arena, mark);
    return range_of_cells(arena, values, ends[0], values, ends[1]);
}

const Vector *value_range_union(Arena *arena, const Vector *a, const Vector *b) {
    if (!a && !b) return NULL;
    const Vector *low = !a || (b && cell_compare(b, 0, a, 0) < 0) ? b : a;
    const Vector *high = !a || (b && cell_compare(b, 1, a, 1) > 0) ? b : a;
    return range_of_cells(arena, low, 0, high, 1);
}
