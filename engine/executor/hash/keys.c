#include "engine/executor/hash/keys.h"

#include "base/hash.h"

Batch keys_select(Arena *scratch, const Batch *batch, const size_t *columns, size_t count) {
    Batch keys = batch_create(scratch, count, batch->count);
    for (size_t i = 0; i < count; i++) keys.columns[i] = batch->columns[columns[i]];
    return keys;
}

/* Most string keys are short, and of lengths that vary from row to row, so the processor would often mispredict a
 * branch on the length. These are loaded as two whole words, and the bytes past their end are masked away. As in a C
 * library's strlen, loading those is safe if they are on the same page of memory, but the sanitizers have to be told
 * so. */

enum { SHORT_STRING = 16, SMALLEST_PAGE_BYTES = 4096 };

typedef uint64_t KeyWords __attribute__((vector_size(SHORT_STRING))); /* two words that are worked on together */

static ALWAYS_INLINE bool can_load_whole(Str string) {
    return string.len - 1 < SHORT_STRING &&
           (uintptr_t)string.ptr % SMALLEST_PAGE_BYTES <= SMALLEST_PAGE_BYTES - SHORT_STRING;
}

__attribute__((no_sanitize("address", "thread"))) static inline KeyWords load_words(const char *bytes, size_t count) {
    static const uint64_t ones_then_zeros[4] = {UINT64_MAX, UINT64_MAX};
    KeyWords words, mask;
    memcpy(&words, bytes, sizeof words);
    memcpy(&mask, (const char *)ones_then_zeros + SHORT_STRING - count, sizeof mask);
    return words & mask;
}

/* Hashing. Each column becomes one word a row, which is mixed into the row's hash by multiplication. */

#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15) /* of 2^64: the multiplier of Fibonacci hashing */

/* Two words as one, by a folded multiply as in wyhash. */
static ALWAYS_INLINE uint64_t fold(uint64_t a, uint64_t b) {
    UInt128 product = (UInt128)(a ^ UINT64_C(0xa0761d6478bd642f)) * (b ^ UINT64_C(0xe7037ed1a0b428db));
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

static ALWAYS_INLINE uint64_t short_string_word(const char *bytes, size_t count) {
    KeyWords words = load_words(bytes, count);
    return fold(words[0], words[1] + count);
}

static __attribute__((noinline)) uint64_t other_string_word(Str string) {
    if (string.len > SHORT_STRING) return hash_bytes(string);
    char copy[SHORT_STRING] = {0};
    str_put(copy, string);
    return short_string_word(copy, string.len);
}

static ALWAYS_INLINE void compute_words(Phys phys, Vector keys, Selection rows, uint64_t *restrict words) {
    if (phys == PHYS_STR)
        FOR_EACH_ROW (row, rows) __builtin_prefetch(keys.strs[row].ptr);
    FOR_EACH_ROW (row, rows) {
        if (phys == PHYS_INT128)
            words[row] = fold((uint64_t)keys.int128s[row], (uint64_t)(keys.int128s[row] >> 64));
        else if (phys != PHYS_STR)
            words[row] = cell_hash(&keys, row);
        else if (LIKELY(can_load_whole(keys.strs[row])))
            words[row] = short_string_word(keys.strs[row].ptr, keys.strs[row].len);
        else
            words[row] = other_string_word(keys.strs[row]);
    }
}

/* An integer is its own word. The word of a NULL is undefined. */
static ALWAYS_INLINE const uint64_t *column_words(Arena *scratch, const Vector *column, size_t count) {
    if (column->type->phys == PHYS_INT) return column->data;
    uint64_t *words = arena_alloc(scratch, count * sizeof *words);
    Selection rows = selection_not_null(scratch, selection_all(scratch, count), column);
    PHYS_SWITCH(column->type->phys, compute_words, *column, rows, words);
    return words;
}

static ALWAYS_INLINE uint64_t mix(uint64_t hash, uint64_t word, uint64_t is_null) {
    const uint64_t null_word = UINT64_C(0x8ebc6af09c88c6e3);
    hash = (hash ^ ((word & (is_null - 1)) | (null_word & (0 - is_null)))) * GOLDEN_RATIO;
    return hash ^ hash >> 32;
}

VECTORIZED uint32_t *keys_hash(Arena *scratch, const Batch *keys) {
    size_t count = keys->count;
    uint32_t *restrict hashes = arena_alloc(scratch, count * sizeof *hashes);
    ArenaMark mark = arena_mark(scratch);
    uint64_t *restrict wide = ARENA_ARRAY(scratch, uint64_t, count);
    for (size_t i = 0; i < keys->column_count; i++) {
        const Vector *column = keys->columns[i];
        const uint64_t *words = column_words(scratch, column, vector_is_constant(column) ? 1 : count);
        const uint8_t *nulls = column->nulls;
        if (vector_is_constant(column))
            for (size_t row = 0; row < count; row++) wide[row] = mix(wide[row], *words, *nulls);
        else if (column->has_nulls)
            for (size_t row = 0; row < count; row++) wide[row] = mix(wide[row], words[row], nulls[row]);
        else
            for (size_t row = 0; row < count; row++) wide[row] = mix(wide[row], words[row], false);
    }

    for (size_t row = 0; row < count; row++) hashes[row] = (uint32_t)(wide[row] * GOLDEN_RATIO >> 32);
    arena_rewind(scratch, mark);
    return hashes;
}

/* Comparing. */

enum { CACHED_ROWS = 1 << 12 };

/* Neither cell is NULL. */
static ALWAYS_INLINE bool cells_equal(Phys phys, const Vector *a, size_t a_row, const Vector *b, size_t b_row) {
    if (phys == PHYS_INT) return cell_int(a, a_row) == cell_int(b, b_row);
    if (phys == PHYS_INT128) return cell_int128(a, a_row) == cell_int128(b, b_row);
    if (phys != PHYS_STR) return cell_compare(a, a_row, b, b_row) == 0;
    return str_equal(cell_str(a, a_row), cell_str(b, b_row));
}

bool keys_equal(const Batch *a, size_t a_row, const Batch *b, size_t b_row) {
    for (size_t i = 0; i < a->column_count; i++) {
        const Vector *x = a->columns[i], *y = b->columns[i];
        bool x_null = x->has_nulls && cell_is_null(x, a_row), y_null = y->has_nulls && cell_is_null(y, b_row);
        if (x_null || y_null ? x_null != y_null : !cells_equal(x->type->phys, x, a_row, y, b_row)) return false;
    }
    return true;
}

static bool strings_all_equal(Vector a, Selection rows, Vector b, const uint32_t *b_rows) {
    /* Strings that are not in the cache are fetched first, in a loop so short that the waits for many rows overlap. */
    if (b.capacity > CACHED_ROWS)
        FOR_EACH_ROW (row, rows) __builtin_prefetch(b.strs[b_rows[row]].ptr);

    KeyWords difference = {0};
    FOR_EACH_ROW (row, rows) {
        Str x = cell_str(&a, row), y = b.strs[b_rows[row]];
        if (LIKELY(x.len == y.len && can_load_whole(x) && can_load_whole((Str){y.ptr, x.len})))
            difference |= load_words(x.ptr, x.len) ^ load_words(y.ptr, x.len);
        else if (!str_equal(x, y))
            return false;
    }
    return (difference[0] | difference[1]) == 0;
}

static ALWAYS_INLINE void compare_column(Phys phys, Vector a, Selection rows, Vector b, const uint32_t *b_rows,
                                         bool *out) {
    b.mask = SIZE_MAX; /* it is so already, and now the compiler knows */
    bool equal = true;
    if (phys == PHYS_STR)
        equal = strings_all_equal(a, rows, b, b_rows);
    else
        FOR_EACH_ROW (row, rows) equal &= cells_equal(phys, &a, row, &b, b_rows[row]);
    *out = equal;
}

bool keys_all_equal(Arena *scratch, const Batch *a, Selection rows, const Batch *b, const uint32_t *b_rows) {
    bool equal = true;
    for (size_t i = 0; i < a->column_count && equal; i++) {
        const Vector x = *a->columns[i], y = *b->columns[i];
        if (x.has_nulls || y.has_nulls)
            FOR_EACH_ROW (row, rows) equal &= cell_is_null(&x, row) == y.nulls[b_rows[row]];
        if (equal)
            PHYS_SWITCH(x.type->phys, compare_column, x, selection_not_null(scratch, rows, &x), y, b_rows, &equal);
    }
    return equal;
}
