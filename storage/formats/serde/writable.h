/* writable.h: numbers and strings as Hadoop's Writable classes store them. SequenceFile, RCFile and the LazyBinary
 * SerDes are made of these. */
#pragma once

#include "storage/formats/wire/bytes.h"

/* Four bytes, the highest first. */
static inline int64_t writable_int(ByteReader *input) {
    return (int32_t)bytes_big(input, sizeof(int32_t));
}

static inline void writable_put_int(Buffer *out, int64_t value) {
    put_big(out, (uint64_t)value, sizeof(int32_t));
}

/* A "vint" from -112 to 127 is one byte. Any other starts with -112 - n, or if it is negative with -120 - n and is
 * complemented; then come its n bytes, the highest first. So 300 is 8E 01 2C. */
enum { VINT_POSITIVE = -112, VINT_NEGATIVE = -120 };

static inline int64_t writable_vint(ByteReader *input) {
    int first = bytes_byte(input);
    if (first > INT8_MAX) first -= UINT8_MAX + 1;
    if (first >= VINT_POSITIVE) return first;
    if (first >= VINT_NEGATIVE) return (int64_t)bytes_big(input, (size_t)(VINT_POSITIVE - first));
    return (int64_t)~bytes_big(input, (size_t)(VINT_NEGATIVE - first));
}

static inline void writable_put_vint(Buffer *out, int64_t value) {
    if (value >= VINT_POSITIVE && value <= INT8_MAX) {
        buffer_add_char(out, (char)value);
        return;
    }
    uint64_t magnitude = (uint64_t)(value < 0 ? ~value : value);
    int size = (bit_width(magnitude) + 7) / 8;
    buffer_add_char(out, (char)((value < 0 ? VINT_NEGATIVE : VINT_POSITIVE) - size));
    put_big(out, magnitude, (size_t)size);
}

/* A Text is its length as a vint, and its bytes. */
static inline Str writable_text(ByteReader *input) {
    return bytes_take(input, (uint64_t)writable_vint(input));
}

static inline void writable_put_text(Buffer *out, Str text) {
    writable_put_vint(out, (int64_t)text.len);
    buffer_add(out, text);
}
