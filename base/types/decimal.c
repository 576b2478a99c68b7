#include "base/types/decimal.h"

#include "base/types/type.h"

#include <math.h>

#define FOUR_POWERS(first) (first), (first)*10, (first)*100, (first)*1000
#define SIXTEEN_POWERS(first)                                                                                          \
    FOUR_POWERS(first), FOUR_POWERS((first) * (Int128)1e4), FOUR_POWERS((first) * (Int128)1e8),                        \
        FOUR_POWERS((first) * (Int128)1e12)
#define E32 ((Int128)1e16 * (Int128)1e16)

const Int128 DECIMAL_POWERS[39] = {SIXTEEN_POWERS((Int128)1),
                                   SIXTEEN_POWERS((Int128)1e16),
                                   FOUR_POWERS(E32),
                                   E32 * 10000,
                                   E32 * 100000,
                                   E32 * 1000000};

enum { WORD_DIGITS = 19 }; /* that any 64-bit word can hold */

static UInt128 magnitude_of(Int128 value) {
    return value < 0 ? 0 - (UInt128)value : (UInt128)value;
}

int decimal_digit_count(Int128 unscaled) {
    UInt128 magnitude = magnitude_of(unscaled);
    if (magnitude <= UINT64_MAX) return digits_count((uint64_t)magnitude);
    return WORD_DIGITS + digits_count((uint64_t)(magnitude / POWERS_OF_TEN[WORD_DIGITS]));
}

bool decimal_rescale(Int128 unscaled, int from_scale, int precision, int to_scale, Int128 *out) {
    int64_t shift = (int64_t)to_scale - from_scale;
    if (unscaled == 0 || shift < -DECIMAL_MAX_PRECISION) {
        *out = 0;
        return true;
    }

    if (shift >= 0) {
        if (shift > precision || !decimal_fits(unscaled, precision - (int)shift)) return false;
        *out = unscaled * DECIMAL_POWERS[shift];
        return true;
    }

    UInt128 unit = (UInt128)DECIMAL_POWERS[-shift];
    Int128 rounded = (Int128)((magnitude_of(unscaled) + unit / 2) / unit);
    *out = unscaled < 0 ? -rounded : rounded;
    return decimal_fits(rounded, precision);
}

/* The usual case: at most 18 digits, with a point or none. */
static bool parse_plain(Str text, int64_t *unscaled, int *scale) {
    bool negative = text_take_sign(&text);
    size_t point = text.len;
    int64_t value = 0;
    if (text.len == 0 || text.len > DECIMAL_MAX_INT_PRECISION) return false;

    for (size_t i = 0; i < text.len; i++) {
        if (LIKELY(char_is_digit(text.ptr[i])))
            value = value * 10 + (text.ptr[i] - '0');
        else if (text.ptr[i] == '.' && point == text.len && text.len > 1)
            point = i;
        else
            return false;
    }

    *unscaled = negative ? -value : value;
    *scale = point < text.len ? (int)(text.len - point - 1) : 0;
    return true;
}

bool decimal_parse(Str text, int precision, int scale, Int128 *out) {
    int64_t plain;
    int plain_scale;
    if (parse_plain(text, &plain, &plain_scale)) return decimal_rescale(plain, plain_scale, precision, scale, out);

    Numeral numeral;
    text = str_trim(text);
    if (!numeral_take(&text, &numeral) || text.len) return false;
    int64_t written = (int64_t)(numeral.whole.len + numeral.fraction.len);
    int64_t kept = (int64_t)numeral.whole.len + numeral.exponent + scale;
    Int128 value = 0;
    for (int64_t i = 0; i < MIN_OF(kept, written); i++) {
        if (value >= DECIMAL_POWERS[DECIMAL_MAX_PRECISION - 1]) return false;
        value = value * 10 + numeral_digit(&numeral, (size_t)i);
    }
    if (kept >= 0 && kept < written) value += numeral_digit(&numeral, (size_t)kept) >= 5;
    return decimal_rescale(numeral.negative ? -value : value, 0, precision, (int)MAX_OF(kept - written, 0), out);
}

static char *print_int128_digits(char *out, UInt128 value, int width) {
    if (value <= UINT64_MAX) return digits_print(out, (uint64_t)value, width);
    out = digits_print(out, (uint64_t)(value / POWERS_OF_TEN[WORD_DIGITS]), width - WORD_DIGITS);
    return digits_print(out, (uint64_t)(value % POWERS_OF_TEN[WORD_DIGITS]), WORD_DIGITS);
}

char *decimal_print(char *out, Int128 unscaled, int scale) {
    if (scale < 8 && magnitude_of(unscaled) < POWERS_OF_TEN[8])
        return digits_print_split(out, unscaled < 0, digits_split((uint32_t)magnitude_of(unscaled)), scale);

    *out = '-';
    char *end = print_int128_digits(out + (unscaled < 0), magnitude_of(unscaled), scale + 1);
    if (scale == 0) return end;
    char carried = '.';
    for (char *at = end - scale; at < end; at++) {
        char digit = *at;
        *at = carried;
        carried = digit;
    }
    *end = carried;
    return end + 1;
}

Int128 decimal_strip_zeros(Int128 unscaled, int *scale) {
    for (; *scale > 0 && unscaled % 10 == 0; --*scale) unscaled /= 10;
    return unscaled;
}

double decimal_to_double(Int128 unscaled, int scale) {
    double value = 0;
    if (magnitude_of(unscaled) <= UINT64_MAX) {
        value = scientific_to_double((Scientific){(uint64_t)magnitude_of(unscaled), -scale});
        return unscaled < 0 ? -value : value;
    }
    char text[PRINT_BYTES];
    double_parse((Str){text, (size_t)(decimal_print(text, unscaled, scale) - text)}, &value);
    return value;
}

bool decimal_from_double(double value, int precision, int scale, Int128 *out) {
    if (!isfinite(value)) return false;
    Scientific number = double_shortest(value);
    return decimal_rescale(value < 0 ? -(Int128)number.digits : (Int128)number.digits, -number.exponent, precision,
                           scale, out);
}
