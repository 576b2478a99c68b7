/* A cell's key begins with a byte that is 0 or 255 for NULL, as it goes first or last, and otherwise lies between.
 *   an integer   that byte tells the sign and how many bytes follow, so small numbers make short keys
 *   a timestamp  its seconds and its nanoseconds, as two integers
 *   a double     its bits, with the sign flipped, and the rest too if it is negative
 *   a string     its bytes, with 0 and 1 escaped by a 1, and then a 0
 *   a list       a 1 before each item, and then a 0
 * A descending key is the complement of the ascending one. So (5, "ab") is 82 00 05, 80 61 62 00 in hexadecimal. */
#include "engine/executor/sort/sort_key.h"

#include "base/hash.h"
#include "base/types/datetime.h"
#include "engine/executor/sort/radix_sort.h"

enum { PRESENT = 0x80 };
/* Rows are cut from allocations of about this size, which an arena serves from its own blocks. */
enum { ALLOCATION_BYTES = 32 << 10 };

/* Every function here writes at `at` if `write`, and returns the size either way. It may write six bytes more. */

static ALWAYS_INLINE size_t put_byte(bool write, char *at, unsigned byte) {
    if (write) *at = (char)byte;
    return 1;
}

static ALWAYS_INLINE size_t put_word(bool write, char *at, uint64_t word) {
    if (write) memcpy(at, &(uint64_t){__builtin_bswap64(word)}, sizeof word);
    return sizeof word;
}

static ALWAYS_INLINE size_t put_integer(bool write, char *at, int64_t value) {
    uint64_t magnitude = (uint64_t)(value < 0 ? ~value : value);
    /* Lengths go in steps of two, so that a column mostly has one, and the next key starts at one place. */
    size_t bits = 64 - (size_t)__builtin_clzll(magnitude | 1), length = (bits + 15) / 16 * 2;
    put_byte(write, at, (unsigned)(value < 0 ? PRESENT - length : PRESENT + length));
    put_word(write, at + 1, (uint64_t)value << (64 - 8 * length));
    return 1 + length;
}

/* Whether any byte is 0 or 1. Subtracting 2 from each byte of a word sets the top bit of those. */
static ALWAYS_INLINE bool needs_escapes(Str s) {
    size_t i = 0;
    uint64_t low = 0;
    for (; i + 8 <= s.len; i += 8) {
        uint64_t word = word_at(s.ptr + i);
        low |= (word - UINT64_C(0x0202020202020202)) & ~word & UINT64_C(0x8080808080808080);
    }
    for (; i < s.len; i++) low |= (unsigned char)s.ptr[i] <= 1;
    return low != 0;
}

static ALWAYS_INLINE size_t put_string(bool write, char *at, Str s) {
    size_t size = 0;
    if (LIKELY(!needs_escapes(s))) {
        if (write) str_put(at, s);
        size = s.len;
    } else {
        for (size_t i = 0; i < s.len; i++) {
            unsigned byte = (unsigned char)s.ptr[i];
            if (byte <= 1) size += put_byte(write, at + size, 1);
            size += put_byte(write, at + size, byte <= 1 ? byte + 1 : byte);
        }
    }
    return size + put_byte(write, at + size, 0);
}

static size_t put_nested(bool write, char *at, const Vector *vector, size_t row);

static ALWAYS_INLINE size_t put_value(Phys phys, bool write, char *at, const Vector *vector, size_t row) {
    if (phys == PHYS_INT) return put_integer(write, at, cell_int(vector, row));
    if (phys == PHYS_INT128) {
        Int128 value = cell_int128(vector, row);
        size_t size = put_integer(write, at, timestamp_seconds(value));
        return size + (vector->type->kind == TYPE_DECIMAL ? put_word(write, at + size, (uint64_t)value)
                                                          : put_integer(write, at + size, timestamp_nanos(value)));
    }

    put_byte(write, at, PRESENT);
    if (phys == PHYS_STR) return 1 + put_string(write, at + 1, cell_str(vector, row));
    if (phys != PHYS_DOUBLE) return 1 + put_nested(write, at + 1, vector, row);
    return 1 + put_word(write, at + 1, sort_bits_of_double(double_canonical_bits(cell_double(vector, row))));
}

static size_t put_nested(bool write, char *at, const Vector *vector, size_t row) {
    bool is_list = vector->type->phys == PHYS_LIST;
    Range rows = cell_child_rows(vector, row);
    size_t size = 0;
    for (size_t k = rows.start; k < rows.start + rows.count; k++) {
        if (is_list) size += put_byte(write, at + size, 1);
        for (size_t i = 0; i < vector->type->child_count; i++) {
            const Vector *child = vector->children[i];
            size += cell_is_null(child, k) ? put_byte(write, at + size, 0)
                                           : put_value(child->type->phys, write, at + size, child, k);
        }
    }
    return is_list ? size + put_byte(write, at + size, 0) : size;
}

static ALWAYS_INLINE void measure_column(Phys phys, const Vector *column, size_t count, size_t *sizes) {
    const Vector vector = *column;
    for (size_t row = 0; row < count; row++)
        sizes[row] += cell_is_null(&vector, row) ? 1 : put_value(phys, false, (char *)sizes, &vector, row);
}

static ALWAYS_INLINE void write_column(Phys phys, const Vector *column, size_t count, SortOrder order, char **cursors) {
    const Vector vector = *column;
    for (size_t row = 0; row < count; row++) {
        char *at = cursors[row];
        if (cell_is_null(&vector, row)) {
            cursors[row] += put_byte(true, at, order.nulls_first ? 0 : UINT8_MAX);
            continue;
        }
        size_t size = put_value(phys, true, at, &vector, row);
        for (size_t i = 0; order.descending && i < size; i++) at[i] = (char)~at[i];
        cursors[row] = at + size;
    }
}

static bool has_map(const Type *type) {
    bool found = type->kind == TYPE_MAP;
    for (size_t i = 0; i < type->child_count && !found; i++) found = has_map(type->children[i]);
    return found;
}

/* Maps are equal whatever the order of their entries, so those are put in key order. */
static Vector *with_sorted_maps(Arena *scratch, Vector *column, size_t count) {
    if (!has_map(column->type)) return column;
    Vector *canonical = vector_create(scratch, column->type, count);
    for (size_t row = 0; row < count; row++) cell_copy_canonical(scratch, canonical, row, column, row);
    return canonical;
}

static PackedRow **allocate_rows(Arena *arena, Arena *scratch, const size_t *sizes, size_t count) {
    PackedRow **rows = arena_alloc(scratch, count * sizeof(PackedRow *));
    for (size_t first = 0, end; first < count; first = end) {
        size_t bytes = 0;
        for (end = first; end < count && bytes < ALLOCATION_BYTES; end++) bytes += sizes[end];
        char *next = arena_alloc(arena, bytes + PACKED_ROW_PADDING);
        for (size_t k = first; k < end; next += sizes[k++]) rows[k] = (PackedRow *)next;
    }
    return rows;
}

VECTORIZED Error *sort_key_pack(Arena *arena, Arena *scratch, SortSpec spec, const Batch *keys, const Batch *payload,
                                PackedRow ***out) {
    size_t count = keys->count, *sizes, *key_sizes = ARENA_ARRAY(scratch, size_t, count);
    uint32_t *prefix_sizes = ARENA_ARRAY(scratch, uint32_t, count);
    Vector **columns = ARENA_ARRAY(scratch, Vector *, keys->column_count);
    for (size_t i = 0; i < keys->column_count; i++) {
        columns[i] = with_sorted_maps(scratch, keys->columns[i], count);
        PHYS_SWITCH(columns[i]->type->phys, measure_column, columns[i], count, key_sizes);
        for (size_t k = 0; i + 1 == spec.prefix_count && k < count; k++) prefix_sizes[k] = (uint32_t)key_sizes[k];
    }
    TRY(packed_rows_measure(scratch, key_sizes, payload, &sizes));
    PackedRow **rows = *out = allocate_rows(arena, scratch, sizes, count);

    /* The keys go first, since writing one may run on into its payload, or into the next row's header. */
    char **cursors = arena_alloc(scratch, count * sizeof *cursors);
    for (size_t k = 0; k < count; k++) cursors[k] = rows[k]->bytes;
    for (size_t i = 0; i < keys->column_count; i++)
        PHYS_SWITCH(columns[i]->type->phys, write_column, columns[i], count, spec.orders[i], cursors);
    for (size_t k = 0; k < count; k++)
        *rows[k] = (PackedRow){(uint32_t)sizes[k], (uint32_t)key_sizes[k], .prefix_size = prefix_sizes[k]};
    packed_rows_write(scratch, payload, rows);
    return NULL;
}

Error *sort_key_order(Arena *scratch, const SortOrder *orders, const Batch *keys, const uint32_t **out) {
    size_t count = keys->count;
    uint32_t *order = arena_alloc(scratch, count * sizeof *order);
    ArenaMark mark = arena_mark(scratch);
    PackedRow **rows;
    TRY(sort_key_pack(scratch, scratch, (SortSpec){.orders = orders}, keys, &(Batch){.count = count}, &rows));

    SortEntry *entries = arena_alloc(scratch, count * sizeof *entries);
    for (uint32_t k = 0; k < count; k++) {
        rows[k]->number = k;
        entries[k] = sort_entry(rows[k]);
    }
    radix_sort(scratch, entries, count);
    for (size_t k = 0; k < count; k++) order[k] = entries[k].row->number;

    arena_rewind(scratch, mark);
    *out = order;
    return NULL;
}

static ALWAYS_INLINE uint64_t summary_of(Phys phys, const Vector *column, size_t row) {
    if (phys == PHYS_INT) return (uint64_t)cell_int(column, row) ^ SIGN_BIT;
    if (phys == PHYS_DOUBLE) return sort_bits_of_double(double_canonical_bits(cell_double(column, row)));
    if (phys == PHYS_INT128) {
        Int128 value = cell_int128(column, row);
        if (column->type->kind != TYPE_DECIMAL) value = timestamp_seconds(value);
        return (uint64_t)MIN_OF(MAX_OF(value, INT64_MIN), INT64_MAX) ^ SIGN_BIT;
    }

    char front[sizeof(uint64_t)] = {0};
    if (phys == PHYS_STR)
        str_put(front, (Str){cell_str(column, row).ptr, MIN_OF(cell_str(column, row).len, sizeof front)});
    return __builtin_bswap64(word_at(front));
}

static ALWAYS_INLINE void summarize(Phys phys, Vector column, size_t count, SortOrder order, uint64_t *words) {
    uint64_t null_word = order.nulls_first ? 0 : UINT64_MAX, flip = order.descending ? UINT64_MAX : 0;
    for (size_t row = 0; row < count; row++)
        words[row] = cell_is_null(&column, row) ? null_word : summary_of(phys, &column, row) ^ flip;
}

uint64_t *sort_key_summaries(Arena *scratch, const Vector *column, size_t count, SortOrder order) {
    uint64_t *words = arena_alloc(scratch, count * sizeof *words);
    PHYS_SWITCH(column->type->phys, summarize, *column, count, order, words);
    return words;
}
