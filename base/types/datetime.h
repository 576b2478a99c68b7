/* datetime.h: dates and timestamps in the proleptic Gregorian calendar, with no time zone, as in Hive 4.
 * A date is days since 1970-01-01. A timestamp or a day-time interval is an Int128 with floored seconds in its high
 * half and nanoseconds (0 to 999,999,999) in its low half, so that plain comparison orders them. */
#pragma once

#include "base/types/number.h"

enum { SECONDS_PER_DAY = 86400, NANOS_PER_SECOND = 1000000000, NANOS_PER_MILLISECOND = 1000000, TIMESTAMP_SCALE = 9 };

static inline Int128 timestamp_make(int64_t seconds, int64_t nanos) {
    return (Int128)((UInt128)(uint64_t)seconds << 64 | (uint64_t)nanos);
}

static inline int64_t timestamp_seconds(Int128 timestamp) {
    return (int64_t)(timestamp >> 64);
}

static inline int64_t timestamp_nanos(Int128 timestamp) {
    return (int64_t)timestamp;
}

/* Division and remainder that round down, for a positive divisor. */
static inline int64_t floor_divide(int64_t value, int64_t divisor) {
    return value / divisor - (value % divisor < 0);
}

static inline int64_t floor_remainder(int64_t value, int64_t divisor) {
    return value - floor_divide(value, divisor) * divisor;
}

/* As timestamp_make, for nanoseconds of any size and sign. */
static inline Int128 timestamp_normalize(int64_t seconds, int64_t nanos) {
    return timestamp_make(seconds + floor_divide(nanos, NANOS_PER_SECOND), floor_remainder(nanos, NANOS_PER_SECOND));
}

static inline int64_t timestamp_date(Int128 timestamp) {
    return floor_divide(timestamp_seconds(timestamp), SECONDS_PER_DAY);
}

typedef struct {
    int64_t year;
    int month, day; /* from 1 */
} CivilDate;

static inline int days_in_month(int64_t year, int month) {
    if (month == 2) return 28 + (year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
    return 30 + ((month + (month > 7)) & 1);
}

/* Days to and from a civil date, by Hinnant's "days_from_civil" and Neri and Schneider's inverse (2022).
 * The calendar repeats every era of 400 years. Counting years from March puts the leap day last, and makes the days
 * before a month a straight line, 153 days in 5 months. */
enum { DAYS_PER_ERA = 146097, DAYS_PER_FOUR_YEARS = 1461, DAYS_FROM_MARCH_0000_TO_1970 = 719468 };

/* For the years from 1 to a million, which need only unsigned arithmetic of 32 bits. */
static inline int32_t date_since_year_one(uint32_t year, uint32_t month, uint32_t day) {
    uint32_t years = year - (month < 3), months = month < 3 ? month + 9 : month - 3;
    uint32_t days = years * 365 + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5 + day - 1;
    return (int32_t)days - DAYS_FROM_MARCH_0000_TO_1970;
}

static inline int64_t date_from_civil(CivilDate date) {
    int64_t era = floor_divide(date.year, 400) - 1;
    return era * DAYS_PER_ERA +
           date_since_year_one((uint32_t)(date.year - era * 400), (uint32_t)date.month, (uint32_t)date.day);
}

/* For days since March of the year 0, up to a billion. */
static inline CivilDate date_civil_since_march(uint32_t since_march) {
    uint32_t quarters = 4 * since_march + 3; /* of a day, to place the leap days */
    uint32_t centuries = quarters / DAYS_PER_ERA, in_century = quarters % DAYS_PER_ERA | 3;
    uint32_t years = centuries * 100 + in_century / DAYS_PER_FOUR_YEARS, days = in_century % DAYS_PER_FOUR_YEARS / 4;
    uint32_t months = (5 * days + 2) / 153;
    return (CivilDate){years + (months >= 10), (int)(months >= 10 ? months - 9 : months + 3),
                       (int)(days - (153 * months + 2) / 5 + 1)};
}

static inline CivilDate date_to_civil(int64_t date) {
    int64_t since_march = date + DAYS_FROM_MARCH_0000_TO_1970;
    if (LIKELY(since_march >= 0 && since_march < 1000000000)) return date_civil_since_march((uint32_t)since_march);
    int64_t era = floor_divide(since_march, DAYS_PER_ERA);
    CivilDate civil = date_civil_since_march((uint32_t)(since_march - era * DAYS_PER_ERA));
    civil.year += era * 400;
    return civil;
}

/* Printing in two steps, of which the first can be done for several values at once (print_batch.c). It gives the digits
 * of 20200102, for a year from 0 to 9999, or of 00030405, as digits_split does. */

static inline uint64_t date_digits(CivilDate date) {
    return digits_split((uint32_t)date.year * 10000 + (uint32_t)(date.month * 100 + date.day));
}

static inline uint64_t time_digits(uint32_t second_of_day) {
    return digits_split(second_of_day / 3600 * 10000 + second_of_day / 60 % 60 * 100 + second_of_day % 60);
}

/* "2020-01-02". */
static inline char *date_print_split(char *out, uint64_t digits) {
    uint64_t front = ((uint32_t)digits | (digits >> 32 & UINT16_MAX) << 40) | word_at("0000-00-");
    memcpy(out, &front, sizeof front);
    return (char *)memcpy(out + sizeof front, &(uint16_t){(uint16_t)((digits | WORD_OF('0')) >> 48)}, 2) + 2;
}

/* " 03:04:05". */
static inline char *time_print_split(char *out, uint64_t digits) {
    uint64_t text = (digits >> 16 & UINT16_MAX) | (digits >> 32 & UINT16_MAX) << 24 | digits >> 48 << 48;
    *out = ' ';
    return (char *)memcpy(out + 1, &(uint64_t){text | word_at("00:00:00")}, sizeof text) + sizeof text;
}

/* "2020-01-02" or "2020-1-2", with spaces around. What follows the day, such as a time, is ignored. */
bool date_parse(Str text, int64_t *out);
char *date_print(char *out, int64_t date);

/* A date alone, or followed by " 3:4:5" or "T03:04[:05]" and up to nine fraction digits; with spaces around. */
bool timestamp_parse(Str text, Int128 *out);
/* Takes a timestamp off the front of *text and leaves the rest, which may be a time zone. */
bool timestamp_take(Str *text, Int128 *out);
/* "2020-01-02 03:04:05.12": the fraction has no trailing zeros. */
char *timestamp_print(char *out, Int128 timestamp);
/* Just its ".12", for nanoseconds that are not 0. */
char *fraction_print(char *out, int64_t nanos);

/* "-1-2": years and months. */
bool year_month_parse(Str text, int64_t *months);
char *year_month_print(char *out, int64_t months);
/* "-1 02:03:04.500000000": days and a time. */
bool day_time_parse(Str text, Int128 *out);
char *day_time_print(char *out, Int128 interval);
