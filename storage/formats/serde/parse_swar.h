/* parse_swar.h: parses fields of the usual shapes by SWAR, "SIMD within a register": a 64-bit word is treated as eight
 * bytes that one instruction works on at once (see Lemire, "Number Parsing at a Gigabyte per Second", 2021). There is
 * no branch on how many digits a field has, which the processor could not predict. For the field 1234 in "1234,56,":
 *
 *     load 8 bytes, XOR with '0'     1  2  3  4  ?  5  6  ?     anything but a digit is now above 9
 *     shift the surplus out          0  0  0  0  1  2  3  4
 *     join neighbours                0     0     12    34       each step is one multiplication
 *                                    0           1234
 *                                    1234
 *
 * Fields are not empty, and may be read past their end. Each parser gives the same value as cell_parse, or returns
 * false to leave the field to it. */
#pragma once

#include "base/types/number.h"

/* Eight characters as the digits that they would be. */
static ALWAYS_INLINE uint64_t swar_digits(const char *at) {
    return word_at(at) ^ WORD_OF('0');
}

/* The top bit of each byte that is above 9, since 0x76 + 10 is 0x80. Bits after the first may be false ones. */
static ALWAYS_INLINE uint64_t swar_non_digits(uint64_t digits) {
    return ((digits + WORD_OF(0x76)) | digits) & WORD_OF(0x80);
}

/* The number that eight digits spell: they are joined in pairs, then fours, then all. */
static ALWAYS_INLINE uint64_t swar_join(uint64_t digits) {
    uint64_t pairs = (digits * (10 << 8 | 1) >> 8) & UINT64_C(0x00ff00ff00ff00ff);
    uint64_t fours = (pairs * (100 << 16 | 1) >> 16) & UINT64_C(0x0000ffff0000ffff);
    return fours * (UINT64_C(10000) << 32 | 1) >> 32;
}

/* Keeps the first 1 to 8 digits, with zeros before them. */
static ALWAYS_INLINE uint64_t swar_keep(uint64_t digits, size_t count) {
    return digits << (64 - 8 * count);
}

/* 1 to 18 digits. */
static ALWAYS_INLINE bool swar_unsigned(Str field, uint64_t *out) {
    if (UNLIKELY(field.len - 1 >= 18)) return false;
    size_t at = (field.len - 1) % 8 + 1;
    uint64_t digits = swar_keep(swar_digits(field.ptr), at), non_digits = swar_non_digits(digits),
             value = swar_join(digits);
    for (; at < field.len; at += 8) {
        digits = swar_digits(field.ptr + at);
        non_digits |= swar_non_digits(digits);
        value = value * 100000000 + swar_join(digits);
    }
    *out = value;
    return !non_digits;
}

static ALWAYS_INLINE bool swar_take_minus(Str *field) {
    bool minus = *field->ptr == '-';
    *field = (Str){field->ptr + minus, field->len - minus};
    return minus;
}

/* Digits with at most one point among them, as a number of up to 19 digits and how many follow the point. */
static ALWAYS_INLINE bool swar_fraction(Str field, uint64_t *number, size_t *places) {
    if (LIKELY(field.len - 1 < 8)) {
        uint64_t digits = swar_keep(swar_digits(field.ptr), field.len), non_digits = swar_non_digits(digits);
        *places = 0;
        if (non_digits) { /* close the gap that the point leaves */
            size_t point = (size_t)__builtin_ctzll(non_digits) - 7;
            if ((uint8_t)(digits >> point) != ('.' ^ '0') || field.len == 1) return false;
            uint64_t before = (UINT64_C(1) << point) - 1;
            digits = (digits & before) << 8 | (digits & ~before << 8);
            *places = 7 - point / 8;
        }
        *number = swar_join(digits);
        return !swar_non_digits(digits);
    }

    uint64_t first = swar_non_digits(swar_digits(field.ptr)), second = swar_non_digits(swar_digits(field.ptr + 8));
    size_t point = (size_t)(first ? __builtin_ctzll(first) : 64 + __builtin_ctzll(second | UINT64_C(1) << 63)) / 8;
    *places = 0;
    if (point >= field.len || field.ptr[point] != '.') return swar_unsigned(field, number);

    uint64_t whole, part;
    *places = field.len - point - 1;
    if (field.len > 20 || !swar_unsigned((Str){field.ptr, point}, &whole) ||
        !swar_unsigned((Str){field.ptr + point + 1, *places}, &part))
        return false;
    *number = whole * POWERS_OF_TEN[*places] + part;
    return true;
}
