/* number.h: integers and floating-point numbers to and from text, by Java's rules.
 * Here and in the other headers of this folder, X_parse returns false for text that is not an X, and X_print writes at
 * most PRINT_BYTES at `out`, with no NUL, and returns the end of the text. */
#pragma once

#include "base/str.h"

enum { PRINT_BYTES = 64 };

extern const uint64_t POWERS_OF_TEN[20];

/* A sign, digits, and a fraction that is cut off: "+007" is 7 and "1.9" is 1. No spaces, exponent or overflow. */
bool integer_parse(Str text, int64_t *out);
char *integer_print(char *out, int64_t value);
int digits_count(uint64_t value); /* 1 for zero */
/* With leading zeros to make at least `width` digits. It may write seven bytes past them. */
char *digits_print(char *out, uint64_t value, int width);

/* As Double.parseDouble, correctly rounded: spaces around, "1e2", "1d", "0x1p3", "NaN" and "Infinity" are accepted. */
bool double_parse(Str text, double *out);
/* The same, rounded once, to the nearest float. */
bool float_parse(Str text, double *out);
/* As Double.toString: just enough digits to read back exactly; "100.0" from 0.001 to below 1e7, else "1.0E7". */
char *double_print(char *out, double value);
char *float_print(char *out, float value);

/* The number digits * 10^exponent. */
typedef struct {
    uint64_t digits;
    int exponent;
} Scientific;

/* The digits that are printed for the magnitude of a finite value, without trailing zeros. */
Scientific double_shortest(double value);
Scientific float_shortest(float value);
/* The nearest double. */
double scientific_to_double(Scientific number);

/* Several bytes of text at a time, in a word. */

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a word's lowest byte must be its first");

#define WORD_OF(byte) (UINT64_C(0x0101010101010101) * (byte))

/* The eight digits of a number below 10^8, one a byte: it is split into fours, pairs, then digits. Dividing by 100 and
 * by 10 is a multiplication and a shift, which is exact for such small parts. */
static inline uint64_t digits_split(uint32_t value) {
    uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & UINT64_C(0x0000007f0000007f);
    uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (pairs * 103 >> 10) & UINT64_C(0x000f000f000f000f);
    return tens | (pairs - 10 * tens) << 8;
}

/* Prints eight split digits, of which the last `scale` (below 8) follow a point. It may write 17 bytes. */
static inline char *digits_print_split(char *out, bool negative, uint64_t digits, int scale) {
    int whole = 8 - scale, zeros = __builtin_ctzll(digits | UINT64_C(1) << 8 * (whole - 1)) / 8;
    uint64_t text = digits | WORD_OF('0');
    *out = '-';
    out = (char *)memcpy(out + negative, &(uint64_t){text >> 8 * zeros}, sizeof text) + whole - zeros;
    if (scale == 0) return out;
    return (char *)memcpy(out, &(uint64_t){text >> 8 * whole << 8 | '.'}, sizeof text) + 1 + scale;
}

/* Pieces of the parsers. Each takes what it names off the front of *text, if it is there. */

static inline bool char_is_digit(char c) {
    return (unsigned char)(c - '0') < 10;
}

static inline bool text_take_char(Str *text, char c) {
    if (text->len == 0 || text->ptr[0] != c) return false;
    *text = str_slice(*text, 1, text->len);
    return true;
}

/* Whether the sign was a minus. */
static inline bool text_take_sign(Str *text) {
    return !text_take_char(text, '+') && text_take_char(text, '-');
}

static inline Str text_take_digits(Str *text) {
    Str digits = {text->ptr, 0};
    while (digits.len < text->len && char_is_digit(text->ptr[digits.len])) digits.len++;
    *text = str_slice(*text, digits.len, text->len);
    return digits;
}

/* A number as written: -12.50e3. */
typedef struct {
    bool negative;
    Str whole, fraction; /* digits; one of the two may be empty */
    int64_t exponent;    /* held below ten digits */
} Numeral;

/* The digit at a position counted from the first one written. */
static inline int numeral_digit(const Numeral *numeral, size_t position) {
    size_t whole = numeral->whole.len;
    return (position < whole ? numeral->whole.ptr[position] : numeral->fraction.ptr[position - whole]) - '0';
}

bool numeral_take(Str *text, Numeral *out);
