#include "base/types/datetime.h"

/* Years of up to six digits keep a date within the 32 bits that files and hashes give it. */
enum { YEAR_DIGITS = 6 };

static bool take_number(Str *text, size_t max_digits, int64_t limit, int64_t *out) {
    Str digits = text_take_digits(text);
    if (digits.len == 0 || digits.len > max_digits) return false;
    int64_t value = 0;
    for (size_t i = 0; i < digits.len; i++) value = value * 10 + (digits.ptr[i] - '0');
    *out = value;
    return value <= limit;
}

static bool take_date(Str *text, int64_t *out) {
    int64_t year, month, day;
    bool negative = text_take_sign(text);
    if (!take_number(text, YEAR_DIGITS, INT32_MAX, &year) || !text_take_char(text, '-')) return false;
    if (!take_number(text, 2, 12, &month) || month == 0 || !text_take_char(text, '-')) return false;
    if (!take_number(text, 2, days_in_month(year, (int)month), &day) || day == 0) return false;
    *out = date_from_civil((CivilDate){negative ? -year : year, (int)month, (int)day});
    return true;
}

/* A time of day, added to `days`. */
static bool take_time(Str *text, int64_t days, bool needs_seconds, Int128 *out) {
    int64_t hour, minute, second = 0, nanos = 0;
    if (!take_number(text, 2, 23, &hour) || !text_take_char(text, ':') || !take_number(text, 2, 59, &minute))
        return false;
    bool has_seconds = text_take_char(text, ':');
    if (has_seconds ? !take_number(text, 2, 59, &second) : needs_seconds) return false;
    if (has_seconds && text_take_char(text, '.')) {
        size_t before = text->len;
        if (!take_number(text, TIMESTAMP_SCALE, INT32_MAX, &nanos)) return false;
        nanos *= (int64_t)POWERS_OF_TEN[TIMESTAMP_SCALE - (before - text->len)];
    }
    *out = timestamp_make(days * SECONDS_PER_DAY + hour * 3600 + minute * 60 + second, nanos);
    return true;
}

bool date_parse(Str text, int64_t *out) {
    text = str_trim(text);
    return take_date(&text, out);
}

bool timestamp_take(Str *text, Int128 *out) {
    int64_t date;
    if (!take_date(text, &date)) return false;
    *out = timestamp_make(date * SECONDS_PER_DAY, 0);
    if (text->len < 2 || !char_is_digit(text->ptr[1])) return true;
    if (text_take_char(text, ' ')) return take_time(text, date, true, out);
    return !text_take_char(text, 'T') || take_time(text, date, false, out);
}

bool timestamp_parse(Str text, Int128 *out) {
    text = str_trim(text);
    return timestamp_take(&text, out) && text.len == 0;
}

static char *print_time(char *out, int64_t seconds) {
    return time_print_split(out, time_digits((uint32_t)floor_remainder(seconds, SECONDS_PER_DAY)));
}

static char *print_nanos(char *out, int64_t nanos) {
    *out++ = '.';
    return digits_print(out, (uint64_t)nanos, TIMESTAMP_SCALE);
}

char *date_print(char *out, int64_t date) {
    CivilDate civil = date_to_civil(date);
    if (UNLIKELY(civil.year < 0 || civil.year > 9999)) {
        uint64_t year = (uint64_t)(civil.year < 0 ? -civil.year : civil.year);
        *out++ = civil.year < 0 ? '-' : '+';
        if (year > 9999) out = digits_print(out, year / 10000, 1);
        civil.year = (int64_t)(year % 10000);
    }
    return date_print_split(out, date_digits(civil));
}

char *fraction_print(char *out, int64_t nanos) {
    out = print_nanos(out, nanos);
    while (out[-1] == '0') out--;
    return out;
}

char *timestamp_print(char *out, Int128 timestamp) {
    out = print_time(date_print(out, timestamp_date(timestamp)), timestamp_seconds(timestamp));
    return timestamp_nanos(timestamp) ? fraction_print(out, timestamp_nanos(timestamp)) : out;
}

bool year_month_parse(Str text, int64_t *months) {
    int64_t years;
    text = str_trim(text);
    bool negative = text_take_sign(&text);
    if (!take_number(&text, 10, INT32_MAX / 12 - 1, &years) || !text_take_char(&text, '-')) return false;
    if (!take_number(&text, 10, 11, months)) return false;
    *months = (years * 12 + *months) * (negative ? -1 : 1);
    return text.len == 0;
}

char *year_month_print(char *out, int64_t months) {
    uint64_t magnitude = months < 0 ? 0 - (uint64_t)months : (uint64_t)months;
    if (months < 0) *out++ = '-';
    out = digits_print(out, magnitude / 12, 1);
    *out++ = '-';
    return digits_print(out, magnitude % 12, 1);
}

static Int128 negate(Int128 interval) {
    return timestamp_normalize((int64_t)(0 - (uint64_t)timestamp_seconds(interval)), -timestamp_nanos(interval));
}

bool day_time_parse(Str text, Int128 *out) {
    int64_t days;
    text = str_trim(text);
    bool negative = text_take_sign(&text);
    if (!take_number(&text, 10, INT32_MAX, &days) || !text_take_char(&text, ' ')) return false;
    if (!take_time(&text, days, true, out)) return false;
    if (negative) *out = negate(*out);
    return text.len == 0;
}

char *day_time_print(char *out, Int128 interval) {
    if (interval < 0) {
        *out++ = '-';
        interval = negate(interval);
    }
    out = print_time(integer_print(out, timestamp_date(interval)), timestamp_seconds(interval));
    return print_nanos(out, timestamp_nanos(interval));
}
