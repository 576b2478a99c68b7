#include "storage/formats/serde/lazy_binary.h"

#include "base/types/convert.h"
#include "base/types/datetime.h"
#include "base/types/decimal.h"
#include "storage/formats/serde/writable.h"
#include "storage/formats/wire/big_integer.h"

const SerDe SERDE_LAZY_BINARY = {.class_name = "org.apache.hadoop.hive.serde2.lazybinary.LazyBinarySerDe"};
const SerDe SERDE_LAZY_BINARY_COLUMNAR = {.class_name =
                                              "org.apache.hadoop.hive.serde2.columnar.LazyBinaryColumnarSerDe"};

/* A timestamp starts with the low 31 bits of its seconds, under a bit that says whether a vint follows. That holds the
 * nine digits of the nanoseconds in reverse, so that .5 is small; it is complemented if one more holds the seconds'
 * high bits. */
enum { LOW_SECOND_BITS = 31, NANOSECOND_DIGITS = 9 };

static int64_t reverse_digits(int64_t nanos) {
    int64_t reversed = 0;
    for (int i = 0; i < NANOSECOND_DIGITS; i++, nanos /= 10) reversed = reversed * 10 + nanos % 10;
    return reversed;
}

/* Decoding. */

static Int128 decode_timestamp(ByteReader *input) {
    int64_t first = writable_int(input), seconds = first & INT32_MAX, reversed = first < 0 ? writable_vint(input) : 0;
    if (reversed < 0) {
        reversed = ~reversed;
        seconds += (int16_t)writable_vint(input) * (INT64_C(1) << LOW_SECOND_BITS);
    }
    return timestamp_make(seconds, reverse_digits(reversed));
}

static void decode_decimal(ByteReader *input, Vector *vector, size_t row) {
    int scale = (int16_t)writable_vint(input);
    Int128 unscaled;
    if (big_integer_parse(writable_text(input), &unscaled) && decimal_fits(unscaled, DECIMAL_MAX_PRECISION) &&
        decimal_rescale(unscaled, scale, vector->type->precision, vector->type->scale, &unscaled))
        cell_set_decimal(vector, row, unscaled);
    else
        cell_set_null(vector, row);
}

static void decode_member(ByteReader *input, Arena *arena, Vector *vector, size_t row, bool is_present);

/* A struct that ends early was written before its last fields were added. */
static void decode_fields(ByteReader *input, Arena *arena, Vector *const *fields, size_t count, size_t row) {
    uint8_t present = 0;
    for (size_t i = 0; i < count; i++) {
        if (i % 8 == 0) present = bytes_more(input) ? bytes_byte(input) : 0;
        decode_member(input, arena, fields[i], row, present >> i % 8 & 1);
    }
    input->at = input->end;
}

static void decode_items(ByteReader *input, Arena *arena, Vector *vector, size_t row) {
    size_t width = vector->type->child_count, count = (uint32_t)writable_vint(input);
    Str present = bytes_take(input, (count * width + 7) / 8);
    if (input->sticky->error) count = 0;

    size_t first = vector_add_items(arena, vector, row, count);
    for (size_t i = 0; i < count * width; i++)
        decode_member(input, arena, vector->children[i % width], first + i / width, present.ptr[i / 8] >> i % 8 & 1);
}

/* Takes all of the input if the value is a string or nested. */
static void decode_value(ByteReader *input, Arena *arena, Vector *vector, size_t row) {
    uint64_t bits;
    switch (vector->type->kind) {
    case TYPE_BOOLEAN: vector->ints[row] = bytes_byte(input) != 0; break;
    case TYPE_TINYINT: vector->ints[row] = (bytes_byte(input) ^ 0x80) - 0x80; break;
    case TYPE_SMALLINT: vector->ints[row] = (int16_t)bytes_big(input, sizeof(int16_t)); break;
    case TYPE_INT:
    case TYPE_DATE: vector->ints[row] = (int32_t)writable_vint(input); break;
    case TYPE_BIGINT: vector->ints[row] = writable_vint(input); break;
    case TYPE_FLOAT:
        bits = bytes_big(input, sizeof(float));
        vector->doubles[row] = load_float((const char *)&bits);
        break;
    case TYPE_DOUBLE:
        bits = bytes_big(input, sizeof(double));
        memcpy(&vector->doubles[row], &bits, sizeof bits);
        break;
    case TYPE_DECIMAL: decode_decimal(input, vector, row); break;
    case TYPE_TIMESTAMP: vector->int128s[row] = decode_timestamp(input); break;
    case TYPE_STRING:
    case TYPE_BINARY: vector->strs[row] = bytes_take(input, bytes_left(input)); break;
    case TYPE_VARCHAR:
    case TYPE_CHAR: vector->strs[row] = text_fit(vector->type, bytes_take(input, bytes_left(input))); break;
    case TYPE_ARRAY:
    case TYPE_MAP: decode_items(input, arena, vector, row); break;
    case TYPE_STRUCT: decode_fields(input, arena, vector->children, vector->type->child_count, row); break;
    default: cell_set_null(vector, row); break;
    }
}

static void decode_member(ByteReader *input, Arena *arena, Vector *vector, size_t row, bool is_present) {
    if (!is_present)
        cell_set_null(vector, row);
    else if (type_is_nested(vector->type))
        lazy_binary_decode(bytes_take(input, (uint64_t)writable_int(input)), input->sticky, arena, vector, row);
    else if (vector->type->phys == PHYS_STR)
        lazy_binary_decode(writable_text(input), input->sticky, arena, vector, row);
    else
        decode_value(input, arena, vector, row);
}

void lazy_binary_decode(Str bytes, StickyError *sticky, Arena *arena, Vector *vector, size_t row) {
    ByteReader input = byte_reader(bytes, sticky);
    decode_value(&input, arena, vector, row);
    if (UNLIKELY(bytes_left(&input))) sticky_damaged(sticky, "a value is not of its column's type");
}

void lazy_binary_decode_row(Str bytes, StickyError *sticky, Arena *arena, const Batch *batch, size_t row) {
    ByteReader input = byte_reader(bytes, sticky);
    decode_fields(&input, arena, batch->columns, batch->column_count, row);
}

/* Encoding. */

static void encode_timestamp(Buffer *out, Int128 timestamp) {
    int64_t seconds = timestamp_seconds(timestamp), reversed = reverse_digits(timestamp_nanos(timestamp));
    bool is_wide = seconds < 0 || seconds > INT32_MAX;
    writable_put_int(out, (seconds & INT32_MAX) | (is_wide || reversed ? INT32_MIN : 0));
    if (is_wide || reversed) writable_put_vint(out, is_wide ? ~reversed : reversed);
    if (is_wide) writable_put_vint(out, seconds >> LOW_SECOND_BITS);
}

static void encode_decimal(Buffer *out, Int128 unscaled, int scale) {
    unscaled = decimal_strip_zeros(unscaled, &scale);
    writable_put_vint(out, scale);
    writable_put_vint(out, (int64_t)big_integer_size(unscaled));
    big_integer_put(out, unscaled, big_integer_size(unscaled));
}

static void encode_member(Buffer *out, const Vector *vector, size_t row) {
    if (cell_is_null(vector, row)) return;
    const Type *type = vector->type;
    size_t start = out->len;
    if (type->phys == PHYS_STR)
        writable_put_vint(out, (int64_t)(cell_str(vector, row).len + text_padding(type, cell_str(vector, row))));
    if (type_is_nested(type)) writable_put_int(out, 0);

    lazy_binary_encode(out, vector, row);
    if (!type_is_nested(type)) return;
    uint32_t size = __builtin_bswap32((uint32_t)(out->len - start - sizeof size));
    memcpy(out->ptr + start, &size, sizeof size);
}

static void encode_fields(Buffer *out, Vector *const *fields, size_t count, size_t row) {
    for (size_t i = 0, bits_at = 0; i < count; i++) {
        if (i % 8 == 0) {
            bits_at = out->len;
            buffer_add_char(out, 0);
        }
        ((uint8_t *)out->ptr)[bits_at] |= !cell_is_null(fields[i], row) << i % 8;
        encode_member(out, fields[i], row);
    }
}

static void encode_items(Buffer *out, const Vector *vector, Range items) {
    size_t width = vector->type->child_count, count = items.count * width;
    writable_put_vint(out, items.count);
    size_t bits_at = out->len;
    buffer_repeat(out, 0, (count + 7) / 8);
    for (size_t i = 0; i < count; i++) {
        const Vector *child = vector->children[i % width];
        ((uint8_t *)out->ptr)[bits_at + i / 8] |= !cell_is_null(child, items.start + i / width) << i % 8;
        encode_member(out, child, items.start + i / width);
    }
}

void lazy_binary_encode(Buffer *out, const Vector *vector, size_t row) {
    const Type *type = vector->type;
    uint64_t bits = 0;
    switch (type->kind) {
    case TYPE_BOOLEAN:
    case TYPE_TINYINT: buffer_add_char(out, (char)cell_int(vector, row)); break;
    case TYPE_SMALLINT: put_big(out, (uint64_t)cell_int(vector, row), sizeof(int16_t)); break;
    case TYPE_INT:
    case TYPE_BIGINT:
    case TYPE_DATE: writable_put_vint(out, cell_int(vector, row)); break;
    case TYPE_FLOAT:
        memcpy(&bits, &(float){(float)cell_double(vector, row)}, sizeof(float));
        put_big(out, bits, sizeof(float));
        break;
    case TYPE_DOUBLE: put_big(out, word_at(&(double){cell_double(vector, row)}), sizeof(double)); break;
    case TYPE_DECIMAL: encode_decimal(out, cell_decimal(vector, row), type->scale); break;
    case TYPE_TIMESTAMP: encode_timestamp(out, cell_int128(vector, row)); break;
    case TYPE_ARRAY:
    case TYPE_MAP: encode_items(out, vector, cell_range(vector, row)); break;
    case TYPE_STRUCT: encode_fields(out, vector->children, type->child_count, cell_index(vector, row)); break;
    default: cell_print(out, vector, row); break;
    }
}

void lazy_binary_encode_row(Buffer *out, const Batch *batch, size_t row) {
    encode_fields(out, batch->columns, batch->column_count, row);
}
