/* value_list.h: values of one type, packed end to end in the order they came: how an aggregate's state holds many
 * values. A zeroed list is empty and takes no memory. It grows in an arena, always the same one, and shares nothing
 * with its input. Values of a fixed size are packed as a plain C array, so a list of doubles can be read as one. */
#pragma once

#include "base/hash_index.h"
#include "base/types/vector.h"

typedef struct {
    char *bytes;
    size_t size;
} ValueList;

void value_list_grow(Arena *arena, ValueList *list, size_t more);

/* Makes the list longer by `more` bytes (at least 1), and returns their address. */
static inline char *value_list_extend(Arena *arena, ValueList *list, size_t more) {
    /* The room is not stored: it is at least the next power of two. So only a new highest bit can overflow it. */
    size_t last = list->size - 1;
    if (list->size == 0 || ((last + more) ^ last) > last) value_list_grow(arena, list, more);
    list->size += more;
    return list->bytes + list->size - more;
}

/* Makes its `count` values the items of an array cell, in the arena that holds the array. Strings point into the list.
 */
void value_list_unpack(Arena *arena, const ValueList *list, size_t count, Vector *array, size_t row);

/* A list that is only added to, and so can be kept in linked segments. Growing then copies nothing, and leaves no old
 * copy behind in the arena. A zeroed chain is empty. */
typedef struct {
    struct ValueSegment *last;
    char *next, *end; /* the free part of the last segment */
    size_t count;
} ValueChain;

/* Adds a cell that is not NULL. */
void value_chain_add(Arena *arena, ValueChain *chain, const Vector *vector, size_t row);
void value_chain_add_all(Arena *arena, ValueChain *chain, const ValueChain *other);
/* A copy in one piece. */
ValueList value_chain_join(Arena *arena, const ValueChain *chain);

/* A list that holds no value twice. */
typedef struct {
    ValueList list;
    HashIndex index; /* of the values' offsets; empty while a search of the list is quicker */
    size_t count;
} DistinctValues;

void distinct_values_add(Arena *arena, Arena *scratch, DistinctValues *set, const Vector *vector, size_t row);
void distinct_values_add_all(Arena *arena, DistinctValues *set, const DistinctValues *other, const Type *type);
