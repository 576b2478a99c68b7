/* sort_key.h: normalised keys (Graefe, "Implementing Sorting in Database Systems", 2006): the ORDER BY values of a row
 * become one string of bytes whose plain order is the order wanted, so that sorting never looks at a type. Equal values
 * have equal bytes, and no key is the beginning of another. */
#pragma once

#include "engine/executor/memory/packed_row.h"
#include "engine/plan/plan.h"

#include <limits.h>

typedef struct {
    const SortOrder *orders; /* one for each key */
    size_t prefix_count;     /* the leading keys that PackedRow.prefix_size measures */
} SortSpec;

/* Packs rows with their sort keys, in `arena`. The list of them is in scratch. */
MUST_USE Error *sort_key_pack(Arena *arena, Arena *scratch, SortSpec spec, const Batch *keys, const Batch *payload,
                              PackedRow ***out);
/* For a sort within one thread: the row numbers of a batch of keys, in their order. The list is in scratch. */
MUST_USE Error *sort_key_order(Arena *scratch, const SortOrder *orders, const Batch *keys, const uint32_t **out);

/* One word for each row, in scratch, such that a row with a smaller word sorts before one with a larger. Equal words
 * say nothing, but different numbers and short strings seldom have them. */
uint64_t *sort_key_summaries(Arena *scratch, const Vector *column, size_t count, SortOrder order);

#define SIGN_BIT (UINT64_C(1) << 63)

/* From the bits of a double, a word that sorts as the double does. */
static inline uint64_t sort_bits_of_double(uint64_t bits) {
    return bits & SIGN_BIT ? ~bits : bits | SIGN_BIT;
}

/* The 8 bytes of a key from `depth` on, the first one highest, with zeros past its end. */
static inline uint64_t sort_key_word(const PackedRow *row, size_t depth) {
    if (depth >= row->key_size) return 0;
    size_t past_end = sizeof(uint64_t) - MIN_OF(row->key_size - depth, sizeof(uint64_t));
    return __builtin_bswap64(word_at(row->bytes + depth)) & UINT64_MAX << CHAR_BIT * past_end;
}

/* How many bytes two keys have in common at their start. It may count on past the end of equal keys. */
static inline size_t sort_keys_common_size(const PackedRow *a, const PackedRow *b) {
    for (size_t at = 0;; at += 2 * sizeof(uint64_t)) {
        uint64_t low = word_at(a->bytes + at) ^ word_at(b->bytes + at);
        uint64_t high = word_at(a->bytes + at + sizeof low) ^ word_at(b->bytes + at + sizeof low);
        size_t low_size = low ? (size_t)__builtin_ctzll(low) / CHAR_BIT : sizeof low;
        size_t high_size = high ? (size_t)__builtin_ctzll(high) / CHAR_BIT : sizeof high;
        if ((low | high) || at + 2 * sizeof low >= b->key_size) return at + low_size + (high_size & -(size_t)!low);
    }
}
