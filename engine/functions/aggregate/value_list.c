/* A number is packed as its 8 or 16 bytes, and a string as a Length and its bytes. A nested value is a Length, then its
 * parts, each behind a byte that is 1 for NULL; the parts of an array or a map follow their count. */
#include "engine/functions/aggregate/value_list.h"

#include <assert.h>

typedef uint32_t Length;

enum { FIRST_ROOM = 64, MOST_SPARE = 64 << 10, SEARCHED_VALUES = 8 };

static size_t room_for(size_t size) {
    size_t room = FIRST_ROOM;
    while (room < size) room *= 2;
    return room;
}

void value_list_grow(Arena *arena, ValueList *list, size_t more) {
    list->bytes = arena_grow(arena, list->bytes, list->size ? room_for(list->size) : 0, room_for(list->size + more));
}

/* Writes at out + at, unless `out` is NULL, and returns where that ends. */
static ALWAYS_INLINE size_t put(char *out, size_t at, const void *bytes, size_t size) {
    if (out) str_put(out + at, (Str){bytes, size});
    return at + size;
}

static size_t pack_parts(char *out, size_t at, const Vector *vector, size_t row);

/* Packs a value at out + at and returns where it ends. With a NULL `out` it only measures. */
static ALWAYS_INLINE size_t pack(char *out, size_t at, const Vector *vector, size_t row) {
    size_t cell = cell_index(vector, row);
    switch (vector->type->phys) {
    case PHYS_INT:
    case PHYS_DOUBLE: return put(out, at, &vector->ints[cell], sizeof(int64_t));
    case PHYS_INT128: return put(out, at, &vector->int128s[cell], sizeof(Int128));
    case PHYS_STR: {
        Str text = vector->strs[cell];
        return put(out, put(out, at, &(Length){(Length)text.len}, sizeof(Length)), text.ptr, text.len);
    }
    default: {
        size_t end = pack_parts(out, at + sizeof(Length), vector, row);
        put(out, at, &(Length){(Length)(end - at - sizeof(Length))}, sizeof(Length));
        return end;
    }
    }
}

static size_t pack_parts(char *out, size_t at, const Vector *vector, size_t row) {
    Range parts = {(uint32_t)cell_index(vector, row), 1};
    if (vector->type->phys == PHYS_LIST) {
        parts = cell_range(vector, row);
        at = put(out, at, &parts.count, sizeof(Length));
    }

    for (size_t i = 0; i < vector->type->child_count; i++) {
        for (size_t k = parts.start; k < parts.start + parts.count; k++) {
            bool is_null = cell_is_null(vector->children[i], k);
            at = put(out, at, &is_null, 1);
            if (!is_null) at = pack(out, at, vector->children[i], k);
        }
    }
    return at;
}

static Length length_at(const char *packed) {
    Length length;
    memcpy(&length, packed, sizeof length);
    return length;
}

static size_t packed_size(const Type *type, const char *packed) {
    if (type->phys == PHYS_INT || type->phys == PHYS_DOUBLE) return sizeof(int64_t);
    return type->phys == PHYS_INT128 ? sizeof(Int128) : sizeof(Length) + length_at(packed);
}

static void unpack_parts(Arena *arena, const char *packed, Vector *vector, size_t row);

/* Returns the end of the value. Strings point into it. */
static ALWAYS_INLINE const char *unpack(Arena *arena, const char *packed, Vector *vector, size_t row) {
    switch (vector->type->phys) {
    case PHYS_INT:
    case PHYS_DOUBLE: memcpy(&vector->ints[row], packed, sizeof(int64_t)); break;
    case PHYS_INT128: memcpy(&vector->int128s[row], packed, sizeof(Int128)); break;
    case PHYS_STR: vector->strs[row] = (Str){packed + sizeof(Length), length_at(packed)}; break;
    default: unpack_parts(arena, packed + sizeof(Length), vector, row);
    }
    return packed + packed_size(vector->type, packed);
}

static void unpack_parts(Arena *arena, const char *packed, Vector *vector, size_t row) {
    size_t first = row, count = 1;
    if (vector->type->phys == PHYS_LIST) {
        count = length_at(packed);
        packed += sizeof(Length);
        first = vector_add_items(arena, vector, row, count);
    }

    for (size_t i = 0; i < vector->type->child_count; i++) {
        for (size_t k = first; k < first + count; k++) {
            if (*packed++)
                cell_set_null(vector->children[i], k);
            else
                packed = unpack(arena, packed, vector->children[i], k);
        }
    }
}

void value_list_unpack(Arena *arena, const ValueList *list, size_t count, Vector *array, size_t row) {
    size_t first = vector_add_items(arena, array, row, count);
    const char *packed = list->bytes;
    for (size_t k = first; k < first + count; k++) packed = unpack(arena, packed, array->children[0], k);
}

/* Chains. */

typedef struct ValueSegment {
    struct ValueSegment *earlier;
    size_t start; /* the bytes of all the earlier segments */
    char bytes[];
} ValueSegment;

static size_t chain_size(const ValueChain *chain) {
    return chain->last ? chain->last->start + (size_t)(chain->next - chain->last->bytes) : 0;
}

static void add_segment(Arena *arena, ValueChain *chain, size_t room) {
    ValueSegment *segment = arena_alloc(arena, sizeof *segment + room);
    *segment = (ValueSegment){chain->last, chain_size(chain)};
    *chain = (ValueChain){segment, segment->bytes, segment->bytes + room, chain->count};
}

static void chain_copy(char *to, const ValueChain *chain) {
    size_t end = chain_size(chain);
    for (const ValueSegment *segment = chain->last; segment; segment = segment->earlier) {
        memcpy(to + segment->start, segment->bytes, end - segment->start);
        end = segment->start;
    }
}

void value_chain_add(Arena *arena, ValueChain *chain, const Vector *vector, size_t row) {
    size_t size = pack(NULL, 0, vector, row);
    if (size > (size_t)(chain->end - chain->next)) /* room for a few such values, and for half as many as it has */
        add_segment(arena, chain, size + MIN_OF(3 * size + chain->count / 2 * size, (size_t)MOST_SPARE));
    chain->next += pack(chain->next, 0, vector, row);
    chain->count++;
}

void value_chain_add_all(Arena *arena, ValueChain *chain, const ValueChain *other) {
    size_t size = chain_size(other);
    if (size == 0) return;
    if (size > (size_t)(chain->end - chain->next)) add_segment(arena, chain, size);
    chain_copy(chain->next, other);
    chain->next += size;
    chain->count += other->count;
}

ValueList value_chain_join(Arena *arena, const ValueChain *chain) {
    ValueList list = {arena_alloc(arena, chain_size(chain)), chain_size(chain)};
    chain_copy(list.bytes, chain);
    return list;
}

/* Sets. */

/* No packed value is the start of another, so the size of the one in the list need not be known. */
static bool is_at(const ValueList *list, size_t at, Str packed) {
    return packed.len <= list->size - at && memcmp(list->bytes + at, packed.ptr, packed.len) == 0;
}

static Str packed_at(const ValueList *list, size_t at, const Type *type) {
    return (Str){list->bytes + at, packed_size(type, list->bytes + at)};
}

static void add_packed(Arena *arena, DistinctValues *set, Str packed, const Type *type) {
    assert(packed.ptr);
    size_t indexed = set->index.count ? set->list.size : 0;
    if (indexed) {
        HashProbe probe = hash_index_probe(&set->index, hash_bytes(packed));
        for (size_t at; hash_index_next(&probe, &at);)
            if (is_at(&set->list, at, packed)) return;
    }
    for (size_t at = indexed; at < set->list.size; at += packed_size(type, set->list.bytes + at))
        if (is_at(&set->list, at, packed)) return;

    memcpy(value_list_extend(arena, &set->list, packed.len), packed.ptr, packed.len);
    if (++set->count < SEARCHED_VALUES) return;
    for (size_t at = indexed; at < set->list.size; at += packed_size(type, set->list.bytes + at))
        hash_index_add(arena, &set->index, hash_bytes(packed_at(&set->list, at, type)), at);
}

void distinct_values_add(Arena *arena, Arena *scratch, DistinctValues *set, const Vector *vector, size_t row) {
    char small[FIRST_ROOM];
    size_t size = pack(NULL, 0, vector, row);
    char *packed = size <= sizeof small ? small : arena_alloc(scratch, size);
    pack(packed, 0, vector, row);
    add_packed(arena, set, (Str){packed, size}, vector->type);
}

void distinct_values_add_all(Arena *arena, DistinctValues *set, const DistinctValues *other, const Type *type) {
    for (size_t at = 0; at < other->list.size; at += packed_size(type, other->list.bytes + at))
        add_packed(arena, set, packed_at(&other->list, at, type), type);
}
