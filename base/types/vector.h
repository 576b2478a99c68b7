/* vector.h: a vector is one column of a batch of rows, and a cell is one row of a vector. There is no other form of a
 * value: a literal is a constant vector.
 *
 * A vector is flat, or constant (every row reads cell 0); the accessors hide which. NULLs are marked beside the data,
 * and the data of a NULL cell, like the fields of a NULL struct, is undefined. Strings are borrowed, and children may
 * be shared between vectors, so only the code that creates a vector writes to it. Children are always flat. */
#pragma once

#include "base/types/type.h"

/* The rows that a source aims to put in a batch. Nothing may assume that a batch is this small. */
enum { BATCH_ROWS = 1024 };

/* The items of one array or map: rows [start, start + count) of the children. */
typedef struct {
    uint32_t start, count;
} Range;

typedef struct Vector Vector;
struct Vector {
    const Type *type;
    size_t mask; /* a row's cell is at row & mask: all ones when flat, 0 when constant */
    union {
        void *data;
        int64_t *ints;
        Int128 *int128s;
        double *doubles;
        Str *strs;
        Range *ranges;
    };
    uint8_t *nulls;    /* a byte for each cell, 1 for NULL; always present */
    bool has_nulls;    /* false promises that no cell is NULL */
    size_t capacity;   /* cells allocated */
    Vector **children; /* as in the type */
    size_t item_count; /* array and map: the children's rows in use */
};

/* Rows in columns. All `count` rows are live: an operator that drops rows gathers the rest. */
typedef struct {
    size_t count;
    size_t column_count;
    Vector **columns;
} Batch;

typedef LIST(Batch) BatchList;

/* Some rows of a batch, in rising order. */
typedef struct {
    const uint32_t *rows;
    size_t count;
} Selection;

#define FOR_EACH_ROW(row, selection)                                                                                   \
    for (size_t row##_k = 0, row##_n = (selection).count, row = 0;                                                     \
         row##_k < row##_n && (row = (selection).rows[row##_k], true); row##_k++)

/* Whether it is rows 0 to count - 1, so that a loop need not read the list. */
static inline bool selection_is_all(Selection selection) {
    return selection.count == 0 || selection.rows[selection.count - 1] == selection.count - 1;
}

/* Eight bytes that are each 0 or 1, such as NULL flags, as eight bits. The product has them all in its top byte. */
static inline uint64_t flags_to_bits(const uint8_t *flags) {
    return word_at(flags) * UINT64_C(0x0102040810204080) >> 56;
}

Selection selection_all(Arena *arena, size_t count);
/* The rows of the selection in which the vector is not NULL. */
Selection selection_not_null(Arena *arena, Selection selection, const Vector *vector);

/* Making vectors. */

/* Flat, with no NULLs and undefined data; arrays and maps start empty. */
Vector *vector_create(Arena *arena, const Type *type, size_t capacity);
/* Constant: fill cell 0. */
Vector *vector_create_constant(Arena *arena, const Type *type);
Vector *vector_constant_null(Arena *arena, const Type *type);
Vector *vector_constant_int(Arena *arena, const Type *type, int64_t value);
Vector *vector_constant_str(Arena *arena, const Type *type, Str value);
/* A constant that shares one cell of another vector. */
Vector *vector_constant_of(Arena *arena, const Vector *vector, size_t row);
/* The same cells, seen as another type that has the same form in memory (Phys). */
Vector *vector_retype(Arena *arena, const Vector *vector, const Type *type);
/* Grows a flat vector of this arena, keeping its cells. Pointers to the data go stale; those to vectors do not. */
void vector_reserve(Arena *arena, Vector *vector, size_t capacity);
/* Gives an array or map cell `count` more items and returns the children's row of the first; the caller fills them.
 * Finish one cell before starting another. The children may grow, so read their data pointers afterwards. */
size_t vector_add_items(Arena *arena, Vector *list, size_t row, size_t count);

/* The rows named, in that order (repeats allowed). Shares strings and items; a constant stays constant. */
Vector *vector_gather(Arena *arena, const Vector *vector, const uint32_t *rows, size_t count);
/* Rows [start, start + count), sharing the data. */
Vector *vector_slice(Arena *arena, const Vector *vector, size_t start, size_t count);
/* The vector itself if flat, else `count` copies of its cell. */
Vector *vector_flatten(Arena *arena, const Vector *vector, size_t count);
/* A copy of the first `count` rows that shares nothing but the type, and so outlives the original. */
Vector *vector_clone(Arena *arena, const Vector *vector, size_t count);
/* Gives rows [start, start + count) of a vector of strings their own copies, all in one allocation. */
void vector_clone_strings(Arena *arena, Vector *vector, size_t start, size_t count);

/* A batch whose columns are still to be set. */
Batch batch_create(Arena *arena, size_t column_count, size_t count);
Batch batch_gather(Arena *arena, const Batch *batch, const uint32_t *rows, size_t count);
Batch batch_slice(Arena *arena, const Batch *batch, size_t start, size_t count);
Batch batch_clone(Arena *arena, const Batch *batch);

/* Cells. */

/* The bytes of one cell in a vector, without its NULL flag, its string's bytes or its children. */
size_t phys_cell_size(Phys phys);

static inline bool vector_is_constant(const Vector *vector) {
    return vector->mask == 0;
}

static inline bool cell_is_null(const Vector *vector, size_t row) {
    return vector->nulls[row & vector->mask];
}

static inline int64_t cell_int(const Vector *vector, size_t row) {
    return vector->ints[row & vector->mask];
}

static inline Int128 cell_int128(const Vector *vector, size_t row) {
    return vector->int128s[row & vector->mask];
}

static inline double cell_double(const Vector *vector, size_t row) {
    return vector->doubles[row & vector->mask];
}

static inline Str cell_str(const Vector *vector, size_t row) {
    return vector->strs[row & vector->mask];
}

static inline Range cell_range(const Vector *vector, size_t row) {
    return vector->ranges[row & vector->mask];
}

/* A struct's fields are at this row of its children. */
static inline size_t cell_index(const Vector *vector, size_t row) {
    return row & vector->mask;
}

/* The rows of the children that an array, map or struct cell covers. */
static inline Range cell_child_rows(const Vector *vector, size_t row) {
    return vector->type->phys == PHYS_LIST ? cell_range(vector, row) : (Range){(uint32_t)cell_index(vector, row), 1};
}

/* The unscaled value of a decimal of either width, or an integer. */
static inline Int128 cell_decimal(const Vector *vector, size_t row) {
    return vector->type->phys == PHYS_INT ? cell_int(vector, row) : cell_int128(vector, row);
}

static inline void cell_set_decimal(Vector *vector, size_t row, Int128 unscaled) {
    if (vector->type->phys == PHYS_INT)
        vector->ints[row] = (int64_t)unscaled;
    else
        vector->int128s[row] = unscaled;
}

static inline void cell_set_null(Vector *vector, size_t row) {
    vector->nulls[row] = 1;
    vector->has_nulls = true;
}

/* Copies a cell, NULL or not, into a flat vector of the same type. Strings are shared; items are added in `arena`,
 * which must be the one that holds `to`. */
void cell_copy(Arena *arena, Vector *to, size_t to_row, const Vector *from, size_t from_row);
/* As cell_copy, but strings are copied too. */
void cell_clone(Arena *arena, Vector *to, size_t to_row, const Vector *from, size_t from_row);

/* As cell_copy, but the entries of maps, at any depth, go in key order; so cells that compare equal become alike. */
void cell_copy_canonical(Arena *arena, Vector *to, size_t to_row, const Vector *from, size_t from_row);

/* Hive's order of doubles: -0.0 equals 0.0, and NaN equals itself and follows everything else. */
static inline int double_compare(double a, double b) {
    if (a < b) return -1;
    if (a > b) return 1;
    return (a != a) - (b != b);
}

/* Orders two cells of the same type: negative, 0 or positive. NULL equals NULL and precedes all else, at any depth.
 * Maps with the same entries are equal in any order. */
int cell_compare(const Vector *a, size_t a_row, const Vector *b, size_t b_row);
/* A hash for tables in memory (not Hive's bucket hash): cells that compare equal hash alike. */
uint64_t cell_hash(const Vector *vector, size_t row);
