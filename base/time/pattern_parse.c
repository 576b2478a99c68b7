/* Parsing first collects the fields that the text gives, then works out the date and the time that they name. */
#include "base/text/scan.h"
#include "base/time/pattern_parts.h"
#include "base/types/decimal.h"

typedef enum {
    FIELD_YEAR,
    FIELD_MONTH,
    FIELD_DAY,
    FIELD_DAY_OF_YEAR,
    FIELD_WEEK_YEAR,
    FIELD_WEEK,
    FIELD_WEEKDAY,
    FIELD_IS_BC,
    FIELD_HOUR,
    FIELD_HOUR_OF_HALF_DAY,
    FIELD_IS_PM,
    FIELD_MINUTE,
    FIELD_SECOND,
    FIELD_NANOS,
    FIELD_UNUSED,
    FIELD_COUNT,
} TimeField;

/* All that an optional section must undo if it does not match. */
typedef struct {
    Str rest, zone;
    int64_t values[FIELD_COUNT];
    unsigned given; /* a bit for each field */
    bool lacks_century;
} ParsedFields;

enum { MOST_DIGITS = 9, TWO_DIGIT_YEARS = 2000 };

static bool has(const ParsedFields *fields, TimeField field) {
    return fields->given >> field & 1;
}

static bool set(ParsedFields *fields, TimeField field, int64_t value) {
    fields->values[field] = value;
    fields->given |= 1U << field;
    return true;
}

static bool store_number(ParsedFields *fields, char letter, int64_t value) {
    switch (letter) {
    case 'u':
    case 'y': return set(fields, FIELD_YEAR, value);
    case 'Y': return set(fields, FIELD_WEEK_YEAR, value);
    case 'M':
    case 'L': return set(fields, FIELD_MONTH, value);
    case 'w': return set(fields, FIELD_WEEK, value);
    case 'D': return set(fields, FIELD_DAY_OF_YEAR, value);
    case 'd': return set(fields, FIELD_DAY, value);
    case 'e':
    case 'c': return set(fields, FIELD_WEEKDAY, value - 1);
    case PART_ISO_WEEKDAY: return set(fields, FIELD_WEEKDAY, value % 7);
    case 'H': return set(fields, FIELD_HOUR, value);
    case 'k': return set(fields, FIELD_HOUR, value == 24 ? 0 : value);
    case 'K':
    case 'h': return set(fields, FIELD_HOUR_OF_HALF_DAY, value == 12 ? 0 : value);
    case 'm': return set(fields, FIELD_MINUTE, value);
    case 's': return set(fields, FIELD_SECOND, value);
    case 'S':
    case 'n': return set(fields, FIELD_NANOS, value);
    case PART_MILLISECONDS: return set(fields, FIELD_NANOS, value * NANOS_PER_MILLISECOND);
    default: return true;
    }
}

static bool read_number(ParsedFields *fields, const PatternPart *part, TimeStyle style) {
    Str *rest = &fields->rest;
    bool is_year = part->letter == 'y' || part->letter == 'u' || part->letter == 'Y';
    size_t least = part->count, most = part->count;
    if (style == TIME_SIMPLE) {
        least = 1;
        if (!part->reserved) most = MOST_DIGITS;
    } else if (part->letter != 'S' && (part->count == 1 || (is_year && part->count == 3))) {
        size_t digits = text_take_digits(&(Str){rest->ptr, rest->len}).len;
        most = digits - MIN_OF(digits, part->reserved);
    }

    size_t before = rest->len;
    int64_t value;
    if (!text_take_number(rest, least, MIN_OF(most, (size_t)MOST_DIGITS), &value)) return false;

    if (part->letter == 'S') value *= (int64_t)DECIMAL_POWERS[TIMESTAMP_SCALE - part->count];
    if (is_year && style != TIME_SIMPLE && part->count == 2) value += TWO_DIGIT_YEARS;
    if (is_year && style == TIME_SIMPLE && part->count <= 2 && before - rest->len == 2) fields->lacks_century = true;
    if (part->letter == 'y' && value == 0 && style < TIME_LENIENT) return false; /* an era has no year 0 */
    return store_number(fields, part->letter, value);
}

/* Takes one of the names, whole or by its first three letters, and sets the field to its index plus `first`. */
static bool read_name(ParsedFields *fields, TimeField field, const char *const *names, int count, int first, bool whole,
                      bool abbreviated) {
    for (int i = 0; i < count; i++)
        if ((whole && text_take_word(&fields->rest, str_from(names[i]))) ||
            (abbreviated && text_take_word(&fields->rest, (Str){names[i], 3})))
            return set(fields, field, first + i);
    return false;
}

/* A name, an offset, or both: "America/New_York", "-08:00", "GMT+1". */
static bool read_zone(ParsedFields *fields) {
    Str rest = fields->rest;
    size_t end = 0;
    while (end < rest.len && (char_is_letter(rest.ptr[end]) || rest.ptr[end] == '/' || rest.ptr[end] == '_')) end++;
    if (end + 1 < rest.len && (rest.ptr[end] == '+' || rest.ptr[end] == '-'))
        for (end++; end < rest.len && (char_is_digit(rest.ptr[end]) || rest.ptr[end] == ':');) end++;
    fields->zone = str_slice(rest, 0, end);
    text_skip(&fields->rest, end);
    return end > 0;
}

static bool read_part(ParsedFields *fields, const PatternPart *part, TimeStyle style) {
    while (style == TIME_SIMPLE && part->letter != PART_TEXT && text_take_char(&fields->rest, ' ')) continue;
    if (part->is_number) return read_number(fields, part, style);
    bool whole = style == TIME_SIMPLE || part->count == 4, abbreviated = style == TIME_SIMPLE || !whole;
    switch (part->letter) {
    case PART_TEXT:
        return (part->text.len == 1 && text_take_char(&fields->rest, part->text.ptr[0])) ||
               text_take_word(&fields->rest, part->text);
    case 'G': return read_name(fields, FIELD_IS_BC, (const char *[]){"AD", "BC"}, 2, 0, true, false);
    case 'a': return read_name(fields, FIELD_IS_PM, (const char *[]){"AM", "PM"}, 2, 0, true, false);
    case 'Q':
    case 'q': return read_name(fields, FIELD_UNUSED, (const char *[]){"Q1", "Q2", "Q3", "Q4"}, 4, 1, true, false);
    case 'M':
    case 'L': return read_name(fields, FIELD_MONTH, MONTH_NAMES, 12, 1, whole, abbreviated);
    case 'E':
    case 'e':
    case 'c': return read_name(fields, FIELD_WEEKDAY, WEEKDAY_NAMES, 7, SUNDAY, whole, abbreviated);
    default: return read_zone(fields);
    }
}

/* Reads from part *next through the end of its section, even if that does not match. */
static bool read_section(ParsedFields *fields, const TimePattern *pattern, size_t *next, bool matching) {
    while (*next < pattern->parts.count) {
        const PatternPart *part = &pattern->parts.at[(*next)++];
        if (part->letter == PART_OPTIONAL_END) break;
        if (part->letter == PART_OPTIONAL) {
            ParsedFields attempt = *fields;
            if (read_section(&attempt, pattern, next, matching)) *fields = attempt;
        } else {
            matching = matching && read_part(fields, part, pattern->style);
        }
    }
    return matching;
}

static void add_century(ParsedFields *fields, int64_t century_start) {
    CivilDate start = date_to_civil(century_start);
    int64_t *v = fields->values, *year = &v[has(fields, FIELD_WEEK_YEAR) ? FIELD_WEEK_YEAR : FIELD_YEAR];
    bool is_earlier_in_year = v[FIELD_MONTH] != start.month ? v[FIELD_MONTH] < start.month : v[FIELD_DAY] <= start.day;
    int64_t first = start.year + is_earlier_in_year;
    *year = first + floor_remainder(*year - first, 100);
}

static bool resolve_date(const ParsedFields *fields, TimeStyle style, int64_t *date, bool *is_whole) {
    const int64_t *v = fields->values;
    int64_t year = v[FIELD_IS_BC] ? 1 - v[FIELD_YEAR] : v[FIELD_YEAR], day = v[FIELD_DAY];
    bool rolls_over = style >= TIME_LENIENT;
    if (has(fields, FIELD_WEEK_YEAR)) {
        *is_whole = has(fields, FIELD_WEEK) && has(fields, FIELD_WEEKDAY);
        *date = date_back_to(year_start(v[FIELD_WEEK_YEAR]), SUNDAY) + 7 * (v[FIELD_WEEK] - 1) + v[FIELD_WEEKDAY];
        return true;
    }

    if (has(fields, FIELD_DAY_OF_YEAR) && !has(fields, FIELD_DAY)) {
        *is_whole = has(fields, FIELD_YEAR);
        *date = year_start(year) + v[FIELD_DAY_OF_YEAR] - 1;
        return rolls_over || date_to_civil(*date).year == year;
    }

    if (!rolls_over) {
        if (v[FIELD_MONTH] < 1 || v[FIELD_MONTH] > 12 || day < 1 || day > 31) return false;
        day = MIN_OF(day, days_in_month(year, (int)v[FIELD_MONTH]));
        if (style == TIME_STRICT && day != v[FIELD_DAY]) return false;
    }

    int64_t months = v[FIELD_MONTH] - 1;
    *is_whole = has(fields, FIELD_YEAR) && has(fields, FIELD_MONTH) && has(fields, FIELD_DAY);
    *date = date_from_civil((CivilDate){year + floor_divide(months, 12), (int)floor_remainder(months, 12) + 1, 1}) +
            day - 1;
    return style == TIME_SIMPLE || !has(fields, FIELD_WEEKDAY) || date_weekday(*date) == v[FIELD_WEEKDAY];
}

static bool resolve_time(const ParsedFields *fields, TimeStyle style, int64_t date, Int128 *out) {
    const int64_t *v = fields->values;
    int64_t hour = has(fields, FIELD_HOUR) ? v[FIELD_HOUR] : v[FIELD_HOUR_OF_HALF_DAY] + 12 * v[FIELD_IS_PM];
    int64_t seconds = hour * SECONDS_PER_HOUR + v[FIELD_MINUTE] * 60 + v[FIELD_SECOND];
    *out = timestamp_normalize(date * SECONDS_PER_DAY + seconds, v[FIELD_NANOS]);
    /* To java.time, "hh" with no AM or PM is no time at all. */
    if (style != TIME_SIMPLE && !has(fields, FIELD_HOUR) && !has(fields, FIELD_IS_PM))
        *out = timestamp_make(date * SECONDS_PER_DAY, 0);
    if (style >= TIME_LENIENT) return true;
    return v[FIELD_HOUR_OF_HALF_DAY] < 12 && v[FIELD_MINUTE] < 60 && v[FIELD_SECOND] < 60 &&
           (seconds < SECONDS_PER_DAY || (seconds == SECONDS_PER_DAY && style == TIME_SMART));
}

static bool read_parts(const TimePattern *pattern, Str text, ParsedTime *out) {
    ParsedFields fields = {.rest = text,
                           .values = {[FIELD_YEAR] = 1970, [FIELD_MONTH] = 1, [FIELD_DAY] = 1, [FIELD_WEEK] = 1}};
    size_t next = 0;
    int64_t date;
    if (!read_section(&fields, pattern, &next, true) || (fields.rest.len && pattern->style != TIME_SIMPLE))
        return false;
    if (pattern->style == TIME_SIMPLE && fields.rest.len == text.len) return false; /* it must read something */

    if (fields.lacks_century) add_century(&fields, pattern->century_start);
    if (!resolve_date(&fields, pattern->style, &date, &out->has_date)) return false;
    out->has_date |= pattern->style == TIME_SIMPLE;
    out->zone = fields.zone;
    return resolve_time(&fields, pattern->style, date, &out->local);
}

bool time_pattern_parse(const TimePattern *pattern, Str text, ParsedTime *out) {
    int64_t seconds;
    if (!time_layout_parse(pattern->layout, text, &seconds)) return read_parts(pattern, text, out);
    *out = (ParsedTime){timestamp_make(seconds, 0), .has_date = true};
    return true;
}
