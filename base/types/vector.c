#include "base/types/vector.h"

size_t phys_cell_size(Phys phys) {
    static const size_t sizes[] = {
        [PHYS_INT] = sizeof(int64_t), [PHYS_INT128] = sizeof(Int128), [PHYS_DOUBLE] = sizeof(double),
        [PHYS_STR] = sizeof(Str),     [PHYS_LIST] = sizeof(Range),    [PHYS_STRUCT] = 0,
    };
    return sizes[phys];
}

VECTORIZED Selection selection_all(Arena *arena, size_t count) {
    uint32_t *rows = arena_alloc(arena, count * sizeof *rows);
    for (uint32_t row = 0; row < (uint32_t)count; row++) rows[row] = row;
    return (Selection){rows, count};
}

/* Writes four entries, of which the first are `first` plus the position of each set bit, and returns how many. */
static ALWAYS_INLINE size_t list_four(uint32_t *out, uint32_t first, uint64_t bits) {
    static const uint32_t positions[16][4] = {{0},    {0},       {1},       {0, 1},      {2},    {0, 2},
                                              {1, 2}, {0, 1, 2}, {3},       {0, 3},      {1, 3}, {0, 1, 3},
                                              {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    for (size_t i = 0; i < 4; i++) out[i] = first + positions[bits][i];
    return (size_t)__builtin_popcountll(bits);
}

VECTORIZED Selection selection_not_null(Arena *arena, Selection selection, const Vector *vector) {
    if (!vector->has_nulls || selection.count == 0) return selection;
    if (vector_is_constant(vector)) return (Selection){selection.rows, cell_is_null(vector, 0) ? 0 : selection.count};

    uint32_t *restrict rows = arena_alloc(arena, selection.count * sizeof *rows);
    const uint8_t *nulls = vector->nulls;
    size_t count = 0, next = 0;
    for (bool is_all = selection_is_all(selection); is_all && next + 8 <= selection.count; next += 8) {
        uint64_t present = flags_to_bits(nulls + next) ^ UINT8_MAX;
        count += list_four(rows + count, (uint32_t)next, present % 16);
        count += list_four(rows + count, (uint32_t)next + 4, present / 16);
    }
    for (; next < selection.count; next++) {
        rows[count] = selection.rows[next];
        count += !nulls[selection.rows[next]];
    }
    return (Selection){rows, count};
}

/* A flat vector whose children are still to be set. */
static Vector *create_top(Arena *arena, const Type *type, size_t capacity) {
    Vector *vector = arena_alloc(arena, sizeof(Vector));
    *vector = (Vector){.type = type, .mask = SIZE_MAX, .capacity = capacity};
    vector->data = arena_alloc(arena, capacity * phys_cell_size(type->phys));
    vector->nulls = arena_zalloc(arena, capacity);
    if (type->child_count) vector->children = ARENA_ARRAY(arena, Vector *, type->child_count);
    return vector;
}

Vector *vector_create(Arena *arena, const Type *type, size_t capacity) {
    Vector *vector = create_top(arena, type, capacity);
    if (type->phys == PHYS_LIST) memset(vector->ranges, 0, capacity * sizeof(Range));
    for (size_t i = 0; i < type->child_count; i++)
        vector->children[i] = vector_create(arena, type->children[i], type->phys == PHYS_STRUCT ? capacity : 0);
    return vector;
}

Vector *vector_create_constant(Arena *arena, const Type *type) {
    Vector *vector = vector_create(arena, type, 1);
    vector->mask = 0;
    return vector;
}

static void set_null_throughout(Vector *vector) {
    memset(vector->data, 0, phys_cell_size(vector->type->phys));
    cell_set_null(vector, 0);
    if (vector->type->phys != PHYS_STRUCT) return;
    for (size_t i = 0; i < vector->type->child_count; i++) set_null_throughout(vector->children[i]);
}

Vector *vector_constant_null(Arena *arena, const Type *type) {
    Vector *vector = vector_create_constant(arena, type);
    set_null_throughout(vector);
    return vector;
}

Vector *vector_constant_int(Arena *arena, const Type *type, int64_t value) {
    Vector *vector = vector_create_constant(arena, type);
    cell_set_decimal(vector, 0, value);
    return vector;
}

Vector *vector_constant_str(Arena *arena, const Type *type, Str value) {
    Vector *vector = vector_create_constant(arena, type);
    vector->strs[0] = value;
    return vector;
}

Vector *vector_constant_of(Arena *arena, const Vector *vector, size_t row) {
    Vector *constant = vector_slice(arena, vector, row, 1);
    constant->mask = 0;
    constant->has_nulls = constant->nulls[0];
    return constant;
}

Vector *vector_retype(Arena *arena, const Vector *vector, const Type *type) {
    Vector *view = arena_copy(arena, vector, sizeof(Vector));
    view->type = type;
    return view;
}

void vector_reserve(Arena *arena, Vector *vector, size_t capacity) {
    size_t old = vector->capacity, size = phys_cell_size(vector->type->phys);
    if (capacity <= old) return;
    capacity = MAX_OF(MAX_OF(capacity, 2 * old), 16);
    vector->data = arena_grow(arena, vector->data, old * size, capacity * size);
    vector->nulls = arena_grow(arena, vector->nulls, old, capacity);
    vector->capacity = capacity;
    memset(vector->nulls + old, 0, capacity - old);
    if (vector->type->phys == PHYS_LIST) memset(vector->ranges + old, 0, (capacity - old) * size);
    if (vector->type->phys != PHYS_STRUCT) return;
    for (size_t i = 0; i < vector->type->child_count; i++) vector_reserve(arena, vector->children[i], capacity);
}

size_t vector_add_items(Arena *arena, Vector *list, size_t row, size_t count) {
    size_t first = list->item_count;
    if (list->ranges[row].count == 0) list->ranges[row].start = (uint32_t)first;
    list->ranges[row].count += (uint32_t)count;
    list->item_count += count;
    if (list->item_count > list->children[0]->capacity)
        for (size_t i = 0; i < list->type->child_count; i++) vector_reserve(arena, list->children[i], list->item_count);
    return first;
}

static ALWAYS_INLINE void gather_cells(char *restrict to, const char *restrict from, size_t size, const uint32_t *rows,
                                       size_t count) {
    for (size_t k = 0; k < count; k++) memcpy(to + k * size, from + rows[k] * size, size);
}

static Vector *gather_flat(Arena *arena, const Vector *from, const uint32_t *rows, size_t count) {
    Vector *to = create_top(arena, from->type, count);
    size_t size = phys_cell_size(from->type->phys);
    if (size == 8) gather_cells(to->data, from->data, 8, rows, count);
    if (size == 16) gather_cells(to->data, from->data, 16, rows, count);
    if (from->has_nulls) gather_cells((char *)to->nulls, (const char *)from->nulls, 1, rows, count);
    to->has_nulls = from->has_nulls;
    to->item_count = from->item_count;
    for (size_t i = 0; i < from->type->child_count; i++)
        to->children[i] = size ? from->children[i] : gather_flat(arena, from->children[i], rows, count);
    return to;
}

Vector *vector_gather(Arena *arena, const Vector *vector, const uint32_t *rows, size_t count) {
    return vector_is_constant(vector) ? (Vector *)vector : gather_flat(arena, vector, rows, count);
}

Vector *vector_slice(Arena *arena, const Vector *vector, size_t start, size_t count) {
    Vector *slice = arena_copy(arena, vector, sizeof(Vector));
    if (vector_is_constant(vector)) return slice;
    slice->data = (char *)vector->data + start * phys_cell_size(vector->type->phys);
    slice->nulls += start;
    slice->capacity = count;
    if (vector->type->phys != PHYS_STRUCT) return slice;
    slice->children = ARENA_ARRAY(arena, Vector *, vector->type->child_count);
    for (size_t i = 0; i < vector->type->child_count; i++)
        slice->children[i] = vector_slice(arena, vector->children[i], start, count);
    return slice;
}

Vector *vector_flatten(Arena *arena, const Vector *vector, size_t count) {
    if (!vector_is_constant(vector)) return (Vector *)vector;
    return gather_flat(arena, vector, ARENA_ARRAY(arena, uint32_t, count), count);
}

void vector_clone_strings(Arena *arena, Vector *vector, size_t start, size_t count) {
    Str *strings = vector->strs + start;
    const uint8_t *nulls = vector->nulls + start;
    size_t total = 0;
    for (size_t row = 0; row < count; row++) total += strings[row].len &= (size_t)nulls[row] - 1;

    char *next = arena_alloc(arena, total);
    for (size_t row = 0; row < count; row++) {
        Str string = strings[row];
        strings[row].ptr = next;
        next = str_put(next, string);
    }
}

Vector *vector_clone(Arena *arena, const Vector *vector, size_t count) {
    if (vector_is_constant(vector)) count = 1;
    Vector *clone = vector_create(arena, vector->type, count);
    if (type_is_nested(vector->type)) {
        for (size_t row = 0; row < count; row++) cell_clone(arena, clone, row, vector, row);
    } else {
        memcpy(clone->data, vector->data, count * phys_cell_size(vector->type->phys));
        memcpy(clone->nulls, vector->nulls, count);
        clone->has_nulls = vector->has_nulls;
        if (vector->type->phys == PHYS_STR) vector_clone_strings(arena, clone, 0, count);
    }
    clone->mask = vector->mask;
    return clone;
}

Batch batch_create(Arena *arena, size_t column_count, size_t count) {
    return (Batch){count, column_count, ARENA_ARRAY(arena, Vector *, column_count)};
}

Batch batch_gather(Arena *arena, const Batch *batch, const uint32_t *rows, size_t count) {
    Batch out = batch_create(arena, batch->column_count, count);
    for (size_t i = 0; i < batch->column_count; i++)
        if (batch->columns[i]) out.columns[i] = vector_gather(arena, batch->columns[i], rows, count);
    return out;
}

Batch batch_slice(Arena *arena, const Batch *batch, size_t start, size_t count) {
    Batch out = batch_create(arena, batch->column_count, count);
    for (size_t i = 0; i < batch->column_count; i++)
        if (batch->columns[i]) out.columns[i] = vector_slice(arena, batch->columns[i], start, count);
    return out;
}

Batch batch_clone(Arena *arena, const Batch *batch) {
    Batch out = batch_create(arena, batch->column_count, batch->count);
    for (size_t i = 0; i < batch->column_count; i++)
        if (batch->columns[i]) out.columns[i] = vector_clone(arena, batch->columns[i], batch->count);
    return out;
}
