#include "engine/executor/hash/dense_keys.h"

/* The sum of two codes must fit 32 bits. */
enum { MOST_CODES = 1 << 30, HEADROOM_DIVISOR = 4 };

static void widen_to_column(const Vector *column, size_t count, int64_t *low, int64_t *high) {
    const Vector keys = *column;
    int64_t least = *low, greatest = *high;
    for (size_t row = 0; row < count; row++) {
        if (keys.has_nulls && cell_is_null(&keys, row)) continue;
        least = MIN_OF(least, cell_int(&keys, row));
        greatest = MAX_OF(greatest, cell_int(&keys, row));
    }
    *low = least;
    *high = greatest;
}

bool dense_keys_create(Arena *arena, const Batch *batches, size_t batch_count, bool headroom, size_t most,
                       DenseKeys *out) {
    size_t column_count = batches[0].column_count;
    for (size_t i = 0; i < column_count; i++)
        if (batches[0].columns[i]->type->phys != PHYS_INT) return false;

    KeyRange *ranges = ARENA_ARRAY(arena, KeyRange, column_count);
    uint64_t size = 1;
    most = MIN_OF(most, (size_t)MOST_CODES);
    for (size_t i = 0; i < column_count; i++) {
        int64_t low = INT64_MAX, high = INT64_MIN;
        for (size_t k = 0; k < batch_count; k++) widen_to_column(batches[k].columns[i], batches[k].count, &low, &high);
        if (low > high) continue; /* all are NULL */

        uint64_t distance = (uint64_t)high - (uint64_t)low, extra = headroom ? distance / HEADROOM_DIVISOR : 0;
        if (distance > most) return false;
        ranges[i] = (KeyRange){(int64_t)((uint64_t)low - extra), distance + 1 + 2 * extra};
        size *= ranges[i].value_count + 1;
        if (size > most) return false;
    }
    *out = (DenseKeys){ranges, (uint32_t)size};
    return true;
}

/* What one column adds to a code. Masks take the place of branches, which keys that are often outside or NULL would
 * make costly. */
static ALWAYS_INLINE uint32_t code_term(KeyRange range, int64_t key, uint32_t is_null, uint32_t weight,
                                        uint32_t outside) {
    uint64_t offset = (uint64_t)key - (uint64_t)range.low;
    uint32_t is_outside = -(uint32_t)(offset >= range.value_count);
    return ((((uint32_t)offset + 1) * weight & ~is_outside) | (outside & is_outside)) & (is_null - 1);
}

VECTORIZED uint32_t *dense_keys_encode(const DenseKeys *dense, Arena *scratch, const Batch *keys) {
    size_t count = keys->count;
    uint32_t *restrict codes = ARENA_ARRAY(scratch, uint32_t, count), weight = 1, outside = dense->size;
    for (size_t i = 0; i < keys->column_count; i++) {
        const Vector column = *keys->columns[i];
        KeyRange range = dense->ranges[i];
        if (vector_is_constant(&column)) {
            uint32_t term = code_term(range, *column.ints, *column.nulls, weight, outside);
            for (size_t row = 0; row < count; row++) codes[row] = MIN_OF(codes[row] + term, outside);
        } else {
            for (size_t row = 0; row < count; row++) {
                uint32_t term = code_term(range, column.ints[row], column.nulls[row], weight, outside);
                codes[row] = MIN_OF(codes[row] + term, outside);
            }
        }
        weight *= (uint32_t)range.value_count + 1;
    }
    return codes;
}
