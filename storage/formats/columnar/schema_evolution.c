#include "storage/formats/columnar/schema_evolution.h"

#include "base/types/datetime.h"
#include "base/types/decimal.h"
#include "storage/formats/columnar/decode.h"

#include <math.h>

bool evolution_allows(const Type *stored, const Type *declared) {
    if (type_is_nested(declared)) return false;
    if (stored->kind == declared->kind || type_is_text(stored) || type_is_text(declared)) return true;
    if (stored->kind == TYPE_BINARY || declared->kind == TYPE_BINARY) return false;
    if (stored->kind == TYPE_DATE || declared->kind == TYPE_DATE) return type_is_time(stored) && type_is_time(declared);
    return true;
}

bool evolution_keeps_order(const Type *stored, const Type *declared) {
    if (type_is_integer(stored)) return type_is_integer(declared);
    if (stored->kind == TYPE_DECIMAL) return declared->kind == TYPE_DECIMAL && stored->scale == declared->scale;
    if (stored->kind == TYPE_STRING && declared->kind == TYPE_VARCHAR) return true;
    return stored->kind == declared->kind && stored->kind != TYPE_VARCHAR && stored->kind != TYPE_CHAR;
}

/* Numbers. */

/* The same cells with NULL marks of their own, which the caller may add to. */
static Vector *with_own_nulls(Arena *arena, const Vector *vector, size_t count) {
    Vector *view = vector_retype(arena, vector, vector->type);
    view->nulls = arena_copy(arena, vector->nulls, count);
    return view;
}

/* The largest value of an integer or a decimal type, unscaled. */
static Int128 largest_value(const Type *type) {
    if (type->kind == TYPE_DECIMAL) return DECIMAL_POWERS[type->precision] - 1;
    return INT64_MAX >> (64 - (8 << (type->kind - TYPE_TINYINT)));
}

static bool fits(Int128 value, const Type *type) {
    return value <= largest_value(type) && value >= -largest_value(type) - type_is_integer(type);
}

/* Usually all fit. A value outside makes one of its distances from the ends negative, and signs are checked many at a
 * time. */
static VECTORIZED bool all_fit(const int64_t *values, size_t count, const Type *type) {
    uint64_t highest = (uint64_t)largest_value(type), lowest = -highest - type_is_integer(type), signs = 0;
    for (size_t row = 0; row < count; row++)
        signs |= ((uint64_t)values[row] - lowest) | (highest - (uint64_t)values[row]);
    return signs >> 63 == 0;
}

static const Vector *null_outside(Arena *arena, const Vector *numbers, size_t count, const Type *type) {
    if (numbers->type->phys == PHYS_INT && all_fit(numbers->ints, count, type)) return numbers;
    Vector *checked = with_own_nulls(arena, numbers, count);
    for (size_t row = 0; row < count; row++)
        if (!fits(cell_decimal(numbers, row), type)) cell_set_null(checked, row);
    return checked;
}

static const Vector *null_with_fraction(Arena *arena, const Vector *decimals, size_t count) {
    Vector *checked = with_own_nulls(arena, decimals, count);
    for (size_t row = 0; row < count; row++)
        if (cell_decimal(decimals, row) % DECIMAL_POWERS[decimals->type->scale]) cell_set_null(checked, row);
    return checked;
}

static const Vector *decimals_as_text(Arena *arena, const Vector *decimals, size_t count) {
    Vector *texts = vector_create(arena, type_of(TYPE_STRING), count);
    for (size_t row = 0; row < count; row++) {
        if (decimals->nulls[row]) {
            cell_set_null(texts, row);
            continue;
        }
        char digits[PRINT_BYTES];
        int scale = decimals->type->scale;
        Int128 unscaled = decimal_strip_zeros(cell_decimal(decimals, row), &scale);
        texts->strs[row] = str_copy(arena, (Str){digits, (size_t)(decimal_print(digits, unscaled, scale) - digits)});
    }
    return texts;
}

static const Vector *booleans_as_text(Arena *arena, const Vector *booleans, size_t count, Str no, Str yes) {
    Vector *texts = vector_create(arena, type_of(TYPE_STRING), count);
    for (size_t row = 0; row < count; row++) {
        texts->strs[row] = booleans->ints[row] ? yes : no;
        if (booleans->nulls[row]) cell_set_null(texts, row);
    }
    return texts;
}

/* A timestamp gives its seconds. */
static const Vector *as_bigints(Arena *arena, const Vector *stored, size_t count) {
    Vector *integers = vector_create(arena, type_of(TYPE_BIGINT), count);
    for (size_t row = 0; row < count; row++) {
        double value = stored->type->kind == TYPE_TIMESTAMP ? (double)timestamp_seconds(stored->int128s[row])
                                                            : stored->doubles[row];
        bool is_null = stored->nulls[row] || !(value >= -0x1p63 && value < 0x1p63);
        integers->ints[row] = is_null ? 0 : (int64_t)value;
        if (is_null) cell_set_null(integers, row);
    }
    return integers;
}

static const Vector *evolve_scalars(Arena *arena, const Vector *stored, size_t count, const Type *declared) {
    if (stored->type->kind == TYPE_DECIMAL) {
        stored = null_outside(arena, stored, count, stored->type); /* nothing makes a file keep to its precision */
        if (type_is_integer(declared)) return null_with_fraction(arena, stored, count);
        return type_is_text(declared) ? decimals_as_text(arena, stored, count) : stored;
    }
    if (stored->type->kind == TYPE_BOOLEAN && type_is_text(declared))
        return booleans_as_text(arena, stored, count, STR("false"), STR("true"));
    if (!type_is_integer(declared)) return stored;

    if (stored->type->phys == PHYS_DOUBLE || stored->type->kind == TYPE_TIMESTAMP)
        stored = as_bigints(arena, stored, count);
    if (!type_is_integer(stored->type) || stored->type->kind == declared->kind) return stored;
    if (stored->type->kind > declared->kind) stored = null_outside(arena, stored, count, declared);
    return vector_retype(arena, stored, declared);
}

/* To the nearest millisecond. */
static const Vector *seconds_as_timestamps(Arena *arena, const Vector *seconds, size_t count) {
    const double farthest = 0x1p50;
    Vector *times = vector_create(arena, type_of(TYPE_TIMESTAMP), count);
    for (size_t row = 0; row < count; row++) {
        double value = seconds->type->phys == PHYS_INT ? (double)seconds->ints[row] : seconds->doubles[row];
        if (seconds->nulls[row] || !(fabs(value) < farthest))
            cell_set_null(times, row);
        else
            times->int128s[row] =
                timestamp_normalize((int64_t)value, llround(fmod(value, 1) * 1000) * NANOS_PER_MILLISECOND);
    }
    return times;
}

static const Vector *without_fractions(Arena *arena, const Vector *decimals, size_t count) {
    Vector *whole = vector_clone(arena, decimals, count);
    for (size_t row = 0; row < count; row++) {
        Int128 unscaled = whole->nulls[row] ? 0 : cell_decimal(whole, row);
        cell_set_decimal(whole, row, unscaled - unscaled % DECIMAL_POWERS[whole->type->scale]);
    }
    return whole;
}

const Vector *evolve_as_orc(Arena *arena, const Vector *stored, size_t count, const Type *declared) {
    TypeKind kind = stored->type->kind;
    if (kind == TYPE_DECIMAL) return type_is_integer(declared) ? without_fractions(arena, stored, count) : stored;
    if (kind > TYPE_DOUBLE) return stored;
    if (kind == TYPE_BOOLEAN && type_is_text(declared))
        return booleans_as_text(arena, stored, count, STR("FALSE"), STR("TRUE"));
    if (declared->kind == TYPE_TIMESTAMP) return seconds_as_timestamps(arena, stored, count);
    if (declared->kind == TYPE_BOOLEAN && stored->type->phys == PHYS_DOUBLE) return as_bigints(arena, stored, count);
    return kind == TYPE_FLOAT && type_is_text(declared) ? vector_retype(arena, stored, type_of(TYPE_DOUBLE)) : stored;
}

Vector *evolve_bound(Arena *arena, const Vector *stored, const Type *declared) {
    if (declared->phys == PHYS_DOUBLE && isnan(cell_double(stored, 0))) return NULL;
    if (declared->kind != TYPE_DECIMAL && !type_is_integer(declared))
        return vector_retype(arena, vector_clone(arena, stored, 1), declared);
    if (!fits(cell_decimal(stored, 0), declared)) return NULL;
    Vector *bound = vector_create_constant(arena, declared);
    cell_set_decimal(bound, 0, cell_decimal(stored, 0));
    return bound;
}

/* Maps. */

/* A repeated key keeps its first place and takes its last value, as in Java's LinkedHashMap. One open-addressed table
 * serves all the maps: a slot holds an entry's number plus one, and those of earlier maps count as empty. */
static void merge_repeated_keys(Arena *arena, Vector *maps, size_t count) {
    size_t longest = 0, most = 0, total = 0, mask = 1;
    for (size_t row = 0; row < count; row++) {
        longest = MAX_OF(longest, maps->ranges[row].count);
        most += maps->ranges[row].count;
    }
    if (longest < 2) return;
    while (mask < 4 * longest) mask = 2 * mask + 1;

    const Vector *keys = maps->children[0];
    uint32_t *slots = ARENA_ARRAY(arena, uint32_t, mask + 1);
    uint32_t *items[2] = {ARENA_ARRAY(arena, uint32_t, most), ARENA_ARRAY(arena, uint32_t, most)}; /* keys, values */
    Range *ranges = ARENA_ARRAY(arena, Range, count);
    bool repeats = false;
    for (size_t row = 0; row < count; row++) {
        Range from = maps->ranges[row];
        size_t start = total;
        for (uint32_t item = from.start; item < from.start + from.count; item++) {
            size_t i = cell_hash(keys, item) & mask;
            while (slots[i] > start && cell_compare(keys, item, keys, items[0][slots[i] - 1])) i = (i + 1) & mask;
            repeats |= slots[i] > start;
            if (slots[i] <= start) {
                items[0][total] = item;
                slots[i] = (uint32_t)++total;
            }
            items[1][slots[i] - 1] = item;
        }
        ranges[row] = (Range){(uint32_t)start, (uint32_t)(total - start)};
    }
    if (!repeats) return;

    maps->ranges = ranges;
    maps->item_count = total;
    for (size_t i = 0; i < COUNT_OF(items); i++)
        maps->children[i] = vector_gather(arena, maps->children[i], items[i], total);
}

/* The result has a type and a list of children of its own, since the reader decodes its next batch by the stored type.
 */
static const Vector *evolve_nested(Arena *arena, const Vector *stored, size_t count, const Type *declared) {
    if (stored->type == declared) return stored; /* a field that the file lacks */
    const Vector *shape = nested_create(arena, declared, 0);
    Vector *nested = vector_retype(arena, stored, shape->type);
    nested->children = shape->children;

    size_t child_rows = declared->phys == PHYS_LIST ? stored->item_count : count;
    for (size_t i = 0; i < declared->child_count; i++)
        nested_set_child(nested, i, evolve(arena, stored->children[i], child_rows, declared->children[i]));
    if (declared->kind == TYPE_MAP) merge_repeated_keys(arena, nested, count);
    return nested;
}

Vector *evolve(Arena *arena, const Vector *stored, size_t count, const Type *declared) {
    const Vector *values = type_is_nested(declared) ? evolve_nested(arena, stored, count, declared)
                                                    : evolve_scalars(arena, stored, count, declared);
    /* Operators may keep a vector's type for longer than a stored type lives. */
    return values->type != declared && type_equal(values->type, declared) ? vector_retype(arena, values, declared)
                                                                          : (Vector *)values;
}
