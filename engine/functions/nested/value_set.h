/* value_set.h: a set of values of one type, for IN and for arrays. Its size is fixed when it is made. Strings are
 * borrowed. Once filled, any thread may ask it. */
#pragma once

#include "base/hash.h"
#include "base/text/find.h"
#include "base/types/vector.h"

typedef struct {
    Vector *slots;
    bool *used;
    size_t mask;
} ValueSet;

/* Equality of two cells whose physical form is a constant, as in PHYS_SWITCH. Neither is NULL, unless that is
 * PHYS_LIST, which suits values of any type. */
static ALWAYS_INLINE bool cells_equal(Phys phys, const Vector *a, size_t a_row, const Vector *b, size_t b_row) {
    switch (phys) {
    case PHYS_INT: return cell_int(a, a_row) == cell_int(b, b_row);
    case PHYS_INT128: return cell_int128(a, a_row) == cell_int128(b, b_row);
    case PHYS_DOUBLE: return double_compare(cell_double(a, a_row), cell_double(b, b_row)) == 0;
    case PHYS_STR: return text_equal(cell_str(a, a_row), cell_str(b, b_row));
    default: return cell_compare(a, a_row, b, b_row) == 0;
    }
}

/* There are at least `sparseness` slots for each value; 2 is the least. */
static inline ValueSet value_set_create(Arena *arena, const Type *type, size_t count, size_t sparseness) {
    size_t size = 2;
    while (size < count * sparseness) size *= 2;
    return (ValueSet){vector_create(arena, type, size), ARENA_ARRAY(arena, bool, size), size - 1};
}

/* The slot that holds the value, or the free one where it would go. Use one `phys` throughout a set's life. */
static ALWAYS_INLINE size_t value_set_find(Phys phys, const ValueSet *set, const Vector *vector, size_t row) {
    uint64_t hash = phys == PHYS_INT   ? hash_word(0, (uint64_t)cell_int(vector, row))
                    : phys == PHYS_STR ? hash_bytes(cell_str(vector, row))
                                       : cell_hash(vector, row);
    size_t slot = hash >> 32 & set->mask;
    while (set->used[slot] && !cells_equal(phys, set->slots, slot, vector, row)) slot = (slot + 1) & set->mask;
    return slot;
}

static ALWAYS_INLINE bool value_set_has(Phys phys, const ValueSet *set, const Vector *vector, size_t row) {
    return set->used[value_set_find(phys, set, vector, row)];
}

/* Whether the value is new. */
static inline bool value_set_add(Phys phys, Arena *arena, ValueSet *set, const Vector *vector, size_t row) {
    size_t slot = value_set_find(phys, set, vector, row);
    if (set->used[slot]) return false;
    cell_copy(arena, set->slots, slot, vector, row);
    return set->used[slot] = true;
}
