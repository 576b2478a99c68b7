#include "storage/formats/columnar/shred.h"

#include "base/hash.h"

enum { LARGEST_DICTIONARY = 1 << 16, LARGEST_DICTIONARY_BYTES = 1 << 20, SAMPLE_ROWS = 4096 };

static bool is_storable(const Type *type) {
    for (size_t i = 0; i < type->child_count; i++)
        if (!is_storable(type->children[i])) return false;
    if (type->kind == TYPE_STRUCT) return type->child_count > 0;
    return type->kind != TYPE_VOID && type->kind != TYPE_INTERVAL_YEAR_MONTH && type->kind != TYPE_INTERVAL_DAY_TIME;
}

Error *shred_check_columns(Arena *arena, ColumnList columns, const char *format) {
    for (size_t i = 0; i < columns.count; i++)
        if (!is_storable(columns.at[i].type))
            return error_hint(error_new(ERROR_SEMANTIC, "%s cannot hold column %.*s, of type %.*s", format,
                                        STR_ARG(columns.at[i].name), STR_ARG(type_name(arena, columns.at[i].type))),
                              "CAST it to another type");
    return NULL;
}

size_t shred_row_count(BatchList batches) {
    size_t count = 0;
    for (size_t i = 0; i < batches.count; i++) count += batches.at[i].count;
    return count;
}

static size_t scalar_size(Phys phys) {
    return phys == PHYS_INT128 || phys == PHYS_STR ? 16 : 8;
}

Cells shred_column(Arena *arena, BatchList batches, size_t column, const Type *type) {
    Vector *whole = vector_create(arena, type, shred_row_count(batches));
    size_t at = 0, size = scalar_size(type->phys);
    for (size_t i = 0; i < batches.count; i++) {
        size_t count = batches.at[i].count;
        const Vector *part = vector_flatten(arena, batches.at[i].columns[column], count);
        if (type_is_nested(type)) {
            for (size_t row = 0; row < count; row++) cell_copy(arena, whole, at + row, part, row);
        } else {
            memcpy((char *)whole->data + at * size, part->data, count * size);
            memcpy(whole->nulls + at, part->nulls, count);
            whole->has_nulls |= part->has_nulls;
        }
        at += count;
    }
    return (Cells){whole, at};
}

Cells shred_without_nulls(Arena *arena, Cells cells) {
    if (!cells.vector->has_nulls) return cells;
    Selection present = selection_not_null(arena, selection_all(arena, cells.count), cells.vector);
    return (Cells){vector_gather(arena, cells.vector, present.rows, present.count), present.count};
}

Cells shred_child(Arena *arena, Cells parents, size_t child) {
    if (parents.vector->type->phys == PHYS_STRUCT) return (Cells){parents.vector->children[child], parents.count};

    const Range *ranges = parents.vector->ranges;
    size_t count = 0;
    for (size_t row = 0; row < parents.count; row++) count += ranges[row].count;
    uint32_t *items = arena_alloc(arena, count * sizeof *items), *next = items;
    for (size_t row = 0; row < parents.count; row++)
        for (uint32_t i = 0; i < ranges[row].count; i++) *next++ = ranges[row].start + i;
    return (Cells){vector_gather(arena, parents.vector->children[child], items, count), count};
}

/* Values are told apart by their bytes, so that -0.0 is not stored as 0.0. */
static ALWAYS_INLINE Str value_bytes(Phys phys, const Vector *vector, size_t row) {
    if (phys == PHYS_STR) return vector->strs[row];
    return (Str){(const char *)vector->data + row * scalar_size(phys), scalar_size(phys)};
}

/* An open-addressed hash table. */
typedef struct {
    uint32_t *slots; /* an entry's index plus one, or 0 */
    size_t mask;
    uint32_t *first_rows; /* of each entry */
    size_t count, most, bytes;
    uint32_t *indexes;
} DictionaryBuilder;

/* Stops early, with count above most, if there are too many. */
static ALWAYS_INLINE void find_distinct(Phys phys, Cells values, DictionaryBuilder *found) {
    for (size_t row = 0; row < values.count && found->count <= found->most; row++) {
        Str value = value_bytes(phys, values.vector, row);
        size_t i =
            (value.len == sizeof(uint64_t) ? hash_word(0, word_at(value.ptr)) >> 32 : hash_bytes(value)) & found->mask;
        while (found->slots[i] &&
               !str_equal(value, value_bytes(phys, values.vector, found->first_rows[found->slots[i] - 1])))
            i = (i + 1) & found->mask;
        if (!found->slots[i]) {
            found->first_rows[found->count++] = (uint32_t)row;
            found->slots[i] = (uint32_t)found->count;
            found->bytes += value.len;
            if (found->bytes > LARGEST_DICTIONARY_BYTES) found->most = 0;
        }
        found->indexes[row] = found->slots[i] - 1;
    }
}

/* It has no indexes if there are more than `most` distinct values. */
static Dictionary build_dictionary(Arena *arena, Cells values, size_t most) {
    DictionaryBuilder found = {.most = most, .mask = 1};
    while (found.mask < 2 * found.most) found.mask = 2 * found.mask + 1;
    found.slots = ARENA_ARRAY(arena, uint32_t, found.mask + 1);
    found.first_rows = arena_alloc(arena, (found.most + 1) * sizeof(uint32_t));
    found.indexes = arena_alloc(arena, values.count * sizeof(uint32_t));

    PHYS_SWITCH(values.vector->type->phys, find_distinct, values, &found);
    if (found.count > found.most) return (Dictionary){0};
    return (Dictionary){{vector_gather(arena, values.vector, found.first_rows, found.count), found.count},
                        found.indexes};
}

/* By the birthday paradox, n random draws from d distinct values repeat about n * n / 2d times, or more if some values
 * are commoner than others. So a sample with far fewer repeats shows that there are more than `most` values, long
 * before the dictionary would be full. */
static bool sample_has_too_many(Arena *arena, Cells values, size_t most) {
    uint32_t rows[SAMPLE_ROWS];
    for (size_t i = 0; i < SAMPLE_ROWS; i++) rows[i] = (uint32_t)((hash_word(0, i) >> 32) * values.count >> 32);
    Cells sample = {vector_gather(arena, values.vector, rows, SAMPLE_ROWS), SAMPLE_ROWS};
    size_t expected_repeats = (size_t)SAMPLE_ROWS * SAMPLE_ROWS / (2 * most);
    return !build_dictionary(arena, sample, SAMPLE_ROWS - expected_repeats * 3 / 4).indexes;
}

Dictionary shred_dictionary(Arena *arena, Cells values) {
    size_t most = MIN_OF(values.count / 2, (size_t)LARGEST_DICTIONARY);
    if (most == 0 || (values.count > 8 * (size_t)SAMPLE_ROWS && sample_has_too_many(arena, values, most)))
        return (Dictionary){0};
    return build_dictionary(arena, values, most);
}
