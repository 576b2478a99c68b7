#include "storage/formats/serde/column_parser.h"

#include "base/types/datetime.h"

#include <float.h>

enum { WORD_BYTES = sizeof(uint64_t) };

size_t column_parser_words(const Type *type) {
    if (type_is_time(type)) return type->kind == TYPE_DATE ? DATE_WORDS : TIMESTAMP_WORDS;
    return type_is_numeric(type) && type->phys != PHYS_INT128 && type->scale < WORD_BYTES ? NUMBER_WORDS : 0;
}

/* Each parse_ loop replaces a field's length with whether parsing failed. */

/* Numbers. */

/* The digits of a field without its minus, as swar_keep gives them; all ones if it is too short or too long. */
static ALWAYS_INLINE uint64_t align_digits(uint64_t word, uint64_t length, uint64_t *minus) {
    *minus = (word & UINT8_MAX) == '-';
    uint64_t count = length - *minus, is_short = ((int64_t)count > 0) & ((int64_t)length <= WORD_BYTES);
    return (word >> 8 * *minus ^ WORD_OF('0')) << ((64 - 8 * count) & 63) | (is_short - 1);
}

/* `point` has a 1 in the byte where the decimal point should be, or is 0. *failed is 0 if the word has that shape. */
static ALWAYS_INLINE uint64_t join_around(uint64_t digits, uint64_t point, uint64_t *failed) {
    uint64_t byte = (point << 8) - point, before = point - (point != 0);
    digits ^= byte & WORD_OF('.' ^ '0');
    *failed = swar_non_digits(digits) | (digits & byte);
    return swar_join((digits & before) << 8 | (digits & ~before));
}

/* Hive writes a decimal with all the places of its scale, so the point is always in the same byte. */
static ALWAYS_INLINE void parse_exact(const uint64_t *restrict words, uint32_t *restrict lengths, size_t count,
                                      uint64_t point, int64_t limit, int64_t *restrict out) {
    for (size_t row = 0; row < count; row++) {
        uint64_t minus, failed, number = join_around(align_digits(words[row], lengths[row], &minus), point, &failed);
        out[row] = (int64_t)((number ^ (0 - minus)) + minus);
        lengths[row] = (failed != 0) | ((int64_t)number >= limit);
    }
}

/* The word with a 1 at the point, read as digits, is the power of ten to divide by. As both numbers are exact, the
 * quotient is rounded only once (Clinger's fast path). */
static ALWAYS_INLINE void parse_floating(const uint64_t *restrict words, uint32_t *restrict lengths, size_t count,
                                         int64_t limit, double *restrict out) {
    const uint64_t last_byte = UINT64_C(1) << 56;
    for (size_t row = 0; row < count; row++) {
        uint64_t minus, digits = align_digits(words[row], lengths[row], &minus), others = swar_non_digits(digits),
                        point = (others & (0 - others)) >> 7, failed;
        int64_t number = (int64_t)join_around(digits, point, &failed), power = (int64_t)swar_join(point) + (point == 0);
        out[row] = (double)(int32_t)number / (double)((int32_t)power * (1 - 2 * (int32_t)minus));
        lengths[row] = (failed != 0) | (number >= limit) | (point == last_byte);
    }
}

static VECTORIZED void parse_numbers(const uint64_t *words, uint32_t *lengths, size_t count, const Vector *vector) {
    const Type *type = vector->type;
    if (type->phys == PHYS_DOUBLE) {
        double *out = vector->doubles;
        parse_floating(words, lengths, count, type->kind == TYPE_FLOAT ? 1 << FLT_MANT_DIG : INT32_MAX, out);
        for (size_t row = 0; type->kind == TYPE_FLOAT && row < count; row++) out[row] = (float)out[row];
    } else if (type->kind == TYPE_DECIMAL) {
        uint64_t point = type->scale ? UINT64_C(1) << 8 * (WORD_BYTES - 1 - type->scale) : 0;
        parse_exact(words, lengths, count, point, (int64_t)POWERS_OF_TEN[type->precision], vector->ints);
    } else {
        int64_t limit = type->kind == TYPE_TINYINT ? INT8_MAX : type->kind == TYPE_SMALLINT ? INT16_MAX : INT32_MAX;
        parse_exact(words, lengths, count, 0, limit, vector->ints);
    }
}

/* Dates and timestamps. In "2020-01-02 03:04:05.123456789" the words are "2020-01-", "02 03:04", ":05.1234" and so on.
 */

/* Checks a word against a layout such as "00:00:00", and gives at each byte the two-digit number that starts there. */
static ALWAYS_INLINE uint64_t take_pairs(uint64_t word, const char *layout, uint64_t *failed) {
    uint64_t shape = word_at(layout), digits = word ^ shape;
    uint64_t punctuation = (((shape ^ WORD_OF('0')) + WORD_OF(0x7f)) >> 7 & WORD_OF(1)) * 0xff;
    *failed |= swar_non_digits(digits) | (digits & punctuation);
    return digits * 10 + (digits >> 8);
}

static ALWAYS_INLINE uint32_t pair_at(uint64_t pairs, int position) {
    return (uint32_t)(pairs >> 8 * position) & UINT8_MAX;
}

/* The eight bytes that start `offset` bytes into a word, from 1 to 7, and run on into the next. */
static ALWAYS_INLINE uint64_t word_across(const uint64_t *words, int offset) {
    return words[0] >> 8 * offset | words[1] << (64 - 8 * offset);
}

/* February 29, and the year 0, are left to cell_parse. */
static ALWAYS_INLINE int32_t take_date(const uint64_t *words, uint64_t *failed) {
    enum { DAYS_OVER_28 = 0x3bbeecc }; /* two bits for each month */
    uint64_t front = take_pairs(words[0], "0000-00-", failed),
             back = take_pairs(word_across(words, 2), "00-00-00", failed);
    uint32_t year = pair_at(front, 0) * 100 + pair_at(front, 2), month = pair_at(back, 3), day = pair_at(back, 6);
    uint32_t last_day = 28 + (DAYS_OVER_28 >> (2 * month & 31) & 3);
    *failed |= (year == 0) | (month - 1 >= 12) | (day - 1 >= last_day);
    return date_since_year_one(year, month, day);
}

static VECTORIZED void parse_dates(const uint64_t *restrict words, uint32_t *restrict lengths, size_t count,
                                   int64_t *restrict out) {
    for (size_t row = 0; row < count; row++) {
        uint64_t failed = lengths[row] ^ (sizeof "2020-01-02" - 1);
        out[row] = take_date(words + row * DATE_WORDS, &failed);
        lengths[row] = failed != 0;
    }
}

/* What follows the seconds: nothing, or a point and one to nine digits. Missing digits count as zeros. */
static ALWAYS_INLINE uint64_t take_nanos(const uint64_t *words, uint64_t length, uint64_t *failed) {
    enum { POINT = sizeof "2020-01-02 03:04:05" - 1 };
    uint64_t count = length - POINT - 1, has_fraction = (count - 1 < TIMESTAMP_SCALE) & (pair_at(words[2], 3) == '.');
    uint64_t unwanted = (count >= WORD_BYTES ? 0 : 64 - 8 * count) & 63;
    uint64_t digits = (word_across(words + 2, 4) ^ WORD_OF('0')) << unwanted >> unwanted & (0 - has_fraction);
    uint64_t ninth = (pair_at(words[3], 4) ^ '0') & (0 - (uint64_t)(count == TIMESTAMP_SCALE));
    *failed |= ((length != POINT) & (has_fraction ^ 1)) | swar_non_digits(digits) | swar_non_digits(ninth);
    return swar_join(digits) * 10 + ninth;
}

/* `out` has the two halves of each timestamp: the nanoseconds, and then the seconds. */
typedef int64_t __attribute__((may_alias)) TimestampHalf;

static VECTORIZED void parse_timestamps(const uint64_t *restrict words, uint32_t *restrict lengths, size_t count,
                                        TimestampHalf *restrict out) {
    for (size_t row = 0; row < count; row++) {
        const uint64_t *field = words + row * TIMESTAMP_WORDS;
        uint32_t separator = pair_at(field[1], 2);
        uint64_t failed = (separator != ' ') & (separator != 'T');
        uint64_t time = take_pairs(word_across(field + 1, 3), "00:00:00", &failed);
        uint32_t hour = pair_at(time, 0), minute = pair_at(time, 3), second = pair_at(time, 6);
        out[2 * row] = (int64_t)take_nanos(field, lengths[row], &failed);
        out[2 * row + 1] = (int64_t)take_date(field, &failed) * SECONDS_PER_DAY + (hour * 3600 + minute * 60 + second);
        lengths[row] = (failed != 0) | (hour >= 24) | (minute >= 60) | (second >= 60);
    }
}

/* The column. */

/* A marker that is longer than a word is left to the caller. */
static ALWAYS_INLINE bool find_nulls(const uint64_t *restrict words, size_t width, const uint32_t *restrict lengths,
                                     size_t count, NullMarker null, uint8_t *restrict nulls) {
    uint32_t marker_length = null.text.len <= WORD_BYTES ? (uint32_t)null.text.len : 0;
    uint8_t any = 0;
    for (size_t row = 0; row < count; row++)
        any |= nulls[row] =
            (lengths[row] == 0) | ((lengths[row] == marker_length) & ((words[row * width] & null.mask) == null.word));
    return any;
}

VECTORIZED Selection column_parser_run(Vector *vector, const uint64_t *words, uint32_t *lengths, NullMarker null) {
    size_t count = vector->capacity;
    uint8_t *nulls = vector->nulls;
    if (vector->type->kind == TYPE_DATE) {
        vector->has_nulls = find_nulls(words, DATE_WORDS, lengths, count, null, nulls);
        parse_dates(words, lengths, count, vector->ints);
    } else if (vector->type->kind == TYPE_TIMESTAMP) {
        vector->has_nulls = find_nulls(words, TIMESTAMP_WORDS, lengths, count, null, nulls);
        parse_timestamps(words, lengths, count, vector->data);
    } else {
        vector->has_nulls = find_nulls(words, NUMBER_WORDS, lengths, count, null, nulls);
        parse_numbers(words, lengths, count, vector);
    }

    uint32_t any = 0;
    for (size_t row = 0; row < count; row++) any |= lengths[row] &= nulls[row] ^ 1U;
    size_t failed = 0;
    for (uint32_t row = 0; any && row < count; row++) {
        uint32_t is_failed = lengths[row];
        lengths[failed] = row;
        failed += is_failed;
    }
    return (Selection){lengths, failed};
}
