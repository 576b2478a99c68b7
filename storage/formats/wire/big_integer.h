/* big_integer.h: an integer as Java's BigInteger stores it: two's complement, with the highest byte first. So 300 is
 * 01 2C, and -1 is FF. Parquet, Avro and the LazyBinary SerDes keep the digits of a decimal so. */
#pragma once

#include "storage/formats/wire/bytes.h"

/* False if it has more than 128 bits. The bytes need BYTES_SLACK. */
static ALWAYS_INLINE bool big_integer_parse(Str bytes, Int128 *out) {
    if (LIKELY(bytes.len - 1 < sizeof(int64_t))) {
        *out = (int64_t)load_big(bytes.ptr) >> (64 - 8 * bytes.len);
        return true;
    }
    uint8_t sign = bytes.len && *bytes.ptr & 0x80 ? UINT8_MAX : 0;
    UInt128 value = sign ? ~(UInt128)0 : 0;
    bool fits = true;
    for (size_t i = 0; i < bytes.len; i++) {
        fits &= (uint8_t)(value >> 120) == sign;
        value = value << 8 | (uint8_t)bytes.ptr[i];
    }
    *out = (Int128)value;
    return fits && (*out < 0) == (sign != 0);
}

/* The fewest bytes that hold it. */
static inline size_t big_integer_size(Int128 value) {
    UInt128 magnitude = (UInt128)(value < 0 ? ~value : value);
    int bits = magnitude >> 64 ? 64 + bit_width((uint64_t)(magnitude >> 64)) : bit_width((uint64_t)magnitude);
    return (size_t)bits / 8 + 1;
}

/* The size is at least big_integer_size. */
static inline void big_integer_put(Buffer *out, Int128 value, size_t size) {
    if (size > sizeof value) buffer_repeat(out, (char)(value >> 127), size - sizeof value);
    if (size > sizeof(uint64_t)) put_big(out, (uint64_t)(value >> 64), MIN_OF(size, sizeof value) - sizeof(uint64_t));
    put_big(out, (uint64_t)value, MIN_OF(size, sizeof(uint64_t)));
}
