#include "storage/formats/parquet/plain.h"

#include "base/types/datetime.h"
#include "base/types/decimal.h"
#include "storage/formats/wire/big_integer.h"

#include <math.h>

enum { LENGTH_BYTES = 4 };

/* Reading. The position of a NULL row may be that of the value after the last, which lies in the input's slack. */

static inline int64_t load_int32(const char *bytes) {
    int32_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static inline int64_t load_integer(const LeafType *leaf, const char *bytes) {
    return leaf->size == sizeof(int32_t) ? load_int32(bytes) : (int64_t)word_at(bytes);
}

/* IEEE 754's half precision: a sign, 5 bits of exponent, and 10 of fraction. */
static double load_float16(const char *bytes) {
    enum { FRACTION_BITS = 10, LARGEST_EXPONENT = 31, BIAS = 15 };
    int bits = (uint16_t)word_at(bytes), exponent = bits >> FRACTION_BITS & LARGEST_EXPONENT;
    int fraction = bits & ((1 << FRACTION_BITS) - 1), leading_one = exponent ? 1 << FRACTION_BITS : 0;
    double size = ldexp(leading_one + fraction, MAX_OF(exponent, 1) - BIAS - FRACTION_BITS);
    if (exponent == LARGEST_EXPONENT) size = fraction ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

static inline Int128 load_timestamp(const LeafType *leaf, const char *bytes) {
    if (leaf->physical != PHYSICAL_INT96) return timestamp_of_ticks(load_integer(leaf, bytes), leaf->ticks_per_second);
    int64_t date = load_int32(bytes + sizeof(int64_t)) - JULIAN_DAY_OF_1970;
    return timestamp_normalize(date * SECONDS_PER_DAY, (int64_t)word_at(bytes));
}

static Str load_time_of_day(Arena *arena, const LeafType *leaf, const char *bytes) {
    Int128 time = load_timestamp(leaf, bytes);
    char text[PRINT_BYTES];
    char *end = timestamp_print(
        text, timestamp_make(floor_remainder(timestamp_seconds(time), SECONDS_PER_DAY), timestamp_nanos(time)));
    const char *start = text + strlen("1970-01-01 ");
    return str_copy(arena, (Str){start, (size_t)(end - start)});
}

static Str load_uuid(Arena *arena, const char *bytes) {
    unsigned long long high = load_big(bytes), low = load_big(bytes + sizeof high);
    return str_format(arena, "%08llx-%04llx-%04llx-%04llx-%012llx", high >> 32, high >> 16 & 0xffff, high & 0xffff,
                      low >> 48, low & 0xffffffffffff);
}

/* Bytes are a string or a decimal. One that does not fit is left out of range, and so ends up NULL. */
static ALWAYS_INLINE void set_bytes(Phys phys, Vector *out, size_t row, Str bytes) {
    Int128 value;
    if (phys == PHYS_STR)
        out->strs[row] = bytes;
    else if (!big_integer_parse(bytes, &value) || (phys == PHYS_INT && value != (int64_t)value))
        cell_set_decimal(out, row, DECIMAL_POWERS[out->type->precision]);
    else if (phys == PHYS_INT)
        out->ints[row] = (int64_t)value;
    else
        out->int128s[row] = value;
}

static ALWAYS_INLINE void read_fixed_arrays(Phys phys, const char *bytes, size_t size, Positions positions, Vector *out,
                                            size_t at) {
    for (size_t k = 0; k < positions.count; k++) {
        size_t i = position_at(positions, k);
        set_bytes(phys, out, at + k, (Str){bytes + i * size, i < positions.stored ? size : 0});
    }
}

/* Only its length tells where a byte array ends, so all are visited. */
static void read_byte_arrays(Arena *arena, ByteReader *input, Positions positions, Vector *out, size_t at) {
    bool in_place = !positions.at && out->type->phys == PHYS_STR;
    ArenaMark mark = arena_mark(arena);
    Str *arrays = in_place ? out->strs + at : arena_alloc(arena, (positions.stored + 1) * sizeof(Str));
    const char *next = (const char *)input->at;
    size_t left = bytes_left(input), i = 0;
    for (; i < positions.stored; i++) {
        size_t length = (uint32_t)load_int32(next);
        if (UNLIKELY(__builtin_sub_overflow(left, LENGTH_BYTES + length, &left))) break;
        arrays[i] = (Str){next + LENGTH_BYTES, length};
        next += LENGTH_BYTES + length;
    }
    bytes_take(input, i == positions.stored ? bytes_left(input) - left : UINT64_MAX);
    if (in_place || input->sticky->error) return;

    arrays[positions.stored] = STR("");
    if (out->type->phys == PHYS_STR)
        decode_pick(out, at, arrays, positions);
    else
        for (size_t k = 0; k < positions.count; k++)
            set_bytes(out->type->phys, out, at + k, arrays[position_at(positions, k)]);
    arena_rewind(arena, mark);
}

static void read_booleans(PlainReader *values, Positions positions, int64_t *out) {
    ByteReader input = values->input;
    const char *bytes = bytes_take(&input, (values->bit + positions.stored + 7) / 8).ptr;
    for (size_t k = 0; k < positions.count && !input.sticky->error; k++) {
        size_t bit = values->bit + position_at(positions, k);
        out[k] = bytes[bit / 8] >> bit % 8 & 1;
    }
    values->bit += positions.stored;
}

static VECTORIZED void read_int32s(const char *restrict bytes, Positions positions, int64_t *restrict out) {
    if (!positions.at)
        for (size_t k = 0; k < positions.count; k++) out[k] = load_int32(bytes + k * sizeof(int32_t));
    else
#pragma GCC unroll 4
        for (size_t k = 0; k < positions.count; k++) out[k] = load_int32(bytes + positions.at[k] * sizeof(int32_t));
}

static void read_annotated(Arena *arena, const LeafType *leaf, const char *bytes, Vector *out, size_t row) {
    switch (leaf->annotation) {
    case ANNOTATION_NONE: cell_set_decimal(out, row, load_integer(leaf, bytes)); break;
    case ANNOTATION_UNSIGNED: cell_set_decimal(out, row, word_at(bytes) & UINT64_MAX >> (64 - 8 * leaf->size)); break;
    case ANNOTATION_FLOAT16: out->doubles[row] = load_float16(bytes); break;
    case ANNOTATION_UUID: out->strs[row] = load_uuid(arena, bytes); break;
    case ANNOTATION_TIME: out->strs[row] = load_time_of_day(arena, leaf, bytes); break;
    }
}

static void read_fixed(Arena *arena, const LeafType *leaf, const char *bytes, Positions positions, Vector *out,
                       size_t at) {
    size_t size = leaf->size;
    bool is_bare = leaf->annotation == ANNOTATION_NONE;
    if (out->type->kind == TYPE_TIMESTAMP)
        for (size_t k = 0; k < positions.count; k++)
            out->int128s[at + k] = load_timestamp(leaf, bytes + position_at(positions, k) * size);
    else if (is_bare && leaf->physical == PHYSICAL_FIXED_LEN_BYTE_ARRAY)
        PHYS_SWITCH(out->type->phys, read_fixed_arrays, bytes, size, positions, out, at);
    else if (!is_bare || out->type->phys == PHYS_INT128)
        for (size_t k = 0; k < positions.count; k++)
            read_annotated(arena, leaf, bytes + position_at(positions, k) * size, out, at + k);
    else if (leaf->physical == PHYSICAL_INT32)
        read_int32s(bytes, positions, out->ints + at);
    else if (leaf->physical == PHYSICAL_FLOAT)
        for (size_t k = 0; k < positions.count; k++)
            out->doubles[at + k] = load_float(bytes + position_at(positions, k) * size);
    else
        decode_pick(out, at, bytes, positions);
    rebase_from_file(out, at, positions.count, leaf->rebase);
}

void plain_read(Arena *arena, const LeafType *leaf, PlainReader *values, Positions positions, Vector *out, size_t at) {
    if (leaf->physical == PHYSICAL_BOOLEAN) {
        read_booleans(values, positions, out->ints + at);
    } else if (leaf->physical == PHYSICAL_BYTE_ARRAY) {
        read_byte_arrays(arena, &values->input, positions, out, at);
    } else {
        const char *bytes = bytes_take(&values->input, positions.stored * leaf->size).ptr;
        if (!values->input.sticky->error) read_fixed(arena, leaf, bytes, positions, out, at);
    }
}

Vector *plain_read_bound(Arena *arena, const LeafType *leaf, Str bytes) {
    Vector *bound = vector_create_constant(arena, leaf->type);
    StickyError never = {0};
    if (leaf->physical == PHYSICAL_BYTE_ARRAY)
        set_bytes(leaf->type->phys, bound, 0, bytes);
    else if (bytes.len == MAX_OF(leaf->size, 1))
        plain_read(arena, leaf, &(PlainReader){byte_reader(bytes, &never), 0}, positions_all(1), bound, 0);
    else
        return NULL;
    return bound;
}

/* Writing. */

static ALWAYS_INLINE void write_value(const LeafType *leaf, Buffer *out, const Vector *values, size_t row) {
    switch (leaf->physical) {
    case PHYSICAL_BOOLEAN: /* one alone, as in statistics */ put_little(out, (uint64_t)values->ints[row], 1); break;
    case PHYSICAL_INT32:
    case PHYSICAL_INT64:
    case PHYSICAL_DOUBLE: put_little(out, word_at(values->ints + row), leaf->size); break;
    case PHYSICAL_FLOAT: buffer_add_bytes(out, &(float){(float)values->doubles[row]}, sizeof(float)); break;
    case PHYSICAL_BYTE_ARRAY: buffer_add(out, values->strs[row]); break;
    case PHYSICAL_INT96: {
        Int128 time = values->int128s[row];
        int64_t second = floor_remainder(timestamp_seconds(time), SECONDS_PER_DAY);
        put_little(out, (uint64_t)(second * NANOS_PER_SECOND + timestamp_nanos(time)), sizeof(int64_t));
        put_little(out, (uint64_t)(timestamp_date(time) + JULIAN_DAY_OF_1970), sizeof(int32_t));
        break;
    }
    case PHYSICAL_FIXED_LEN_BYTE_ARRAY: big_integer_put(out, cell_decimal(values, row), leaf->size); break;
    }
}

void plain_write(const LeafType *leaf, Buffer *out, const Vector *values, size_t start, size_t end) {
    for (size_t row = start; row < end; row++) {
        size_t bit = (row - start) % 8;
        if (leaf->physical == PHYSICAL_BYTE_ARRAY) put_little(out, values->strs[row].len, LENGTH_BYTES);
        if (leaf->physical == PHYSICAL_BOOLEAN && bit > 0)
            out->ptr[out->len - 1] = (char)(out->ptr[out->len - 1] | values->ints[row] << bit);
        else
            write_value(leaf, out, values, row);
    }
}

void plain_write_bound(const LeafType *leaf, Buffer *out, const Vector *values, size_t row) {
    write_value(leaf, out, values, row);
}
