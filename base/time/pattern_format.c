#include "base/time/pattern_parts.h"
#include "base/types/decimal.h"

#include <stdlib.h>

typedef struct {
    int64_t date, second_of_day, nanos;
    CivilDate civil;
} TimeParts;

/* The number that a letter stands for. */
static int64_t number_of(const TimeParts *at, const PatternPart *part) {
    int64_t hour = at->second_of_day / SECONDS_PER_HOUR;
    switch (part->letter) {
    case 'u': return at->civil.year;
    case 'y': return at->civil.year > 0 ? at->civil.year : 1 - at->civil.year;
    case 'Y': return date_us_week(at->date).year;
    case 'Q':
    case 'q': return (at->civil.month + 2) / 3;
    case 'M':
    case 'L': return at->civil.month;
    case 'w': return date_us_week(at->date).week;
    case 'W': return (at->civil.day + 12 - date_weekday(at->date)) / 7;
    case 'D': return at->date - year_start(at->civil.year) + 1;
    case 'd': return at->civil.day;
    case 'F': return (at->civil.day - 1) % 7 + 1;
    case PART_NTH_WEEKDAY: return (at->civil.day + 6) / 7;
    case 'e':
    case 'c': return date_weekday(at->date) + 1;
    case PART_ISO_WEEKDAY: return date_weekday(at->date - MONDAY) + 1;
    case 'H': return hour;
    case 'k': return hour ? hour : 24;
    case 'K': return hour % 12;
    case 'h': return (hour + 11) % 12 + 1;
    case 'm': return at->second_of_day / 60 % 60;
    case 's': return at->second_of_day % 60;
    case 'S': return at->nanos / (int64_t)DECIMAL_POWERS[TIMESTAMP_SCALE - part->count];
    case PART_MILLISECONDS: return at->nanos / NANOS_PER_MILLISECOND;
    case 'A': return at->second_of_day * 1000 + at->nanos / NANOS_PER_MILLISECOND;
    case 'n': return at->nanos;
    default: return at->second_of_day * NANOS_PER_SECOND + at->nanos; /* N */
    }
}

static void add_number(Buffer *out, const TimePattern *pattern, const PatternPart *part, int64_t value) {
    bool is_year = part->letter == 'y' || part->letter == 'u' || part->letter == 'Y';
    if (is_year && part->count == 2) value = llabs(value) % 100;
    char *next = buffer_reserve(out, PRINT_BYTES + 1);
    if (value < 0) *next++ = '-';
    if (is_year && part->count == 4 && value > 9999 && pattern->style != TIME_SIMPLE) *next++ = '+';
    out->len = (size_t)(digits_print(next, (uint64_t)llabs(value), (int)part->count) - out->ptr);
}

/* Four letters ask for a name in full, five for its initial, and fewer for its abbreviation. */
static void add_name(Buffer *out, const PatternPart *part, const char *name) {
    buffer_add_bytes(out, name, part->count == 4 ? strlen(name) : part->count == 5 ? 1 : 3);
}

static void add_offset(Buffer *out, const PatternPart *part, int64_t offset) {
    bool is_z = part->letter == 'Z', localized = part->letter == 'O' || (is_z && part->count == 4);
    if (localized) buffer_add(out, STR("GMT"));
    if (offset == 0 && localized) return;
    if (offset == 0 && (part->letter == 'X' || (is_z && part->count == 5))) {
        buffer_add_char(out, 'Z');
        return;
    }

    int seconds = (int)llabs(offset), minutes = seconds / 60 % 60;
    const char *colon = localized || part->count == 5 || (!is_z && part->count == 3) ? ":" : "";
    buffer_format(out, "%c%0*d", offset < 0 ? '-' : '+', localized && part->count == 1 ? 1 : 2,
                  seconds / SECONDS_PER_HOUR);
    if (minutes || is_z || part->count > 1) buffer_format(out, "%s%02d", colon, minutes);
    if (seconds % 60 && (localized || part->count > 3)) buffer_format(out, "%s%02d", colon, seconds % 60);
}

static void add_words(Buffer *out, const PatternPart *part, const TimeParts *at) {
    static const char *const ORDINALS[] = {"1st", "2nd", "3rd", "4th"};
    int quarter = (at->civil.month + 2) / 3;
    switch (part->letter) {
    case 'G':
        if (part->count == 4)
            buffer_add(out, at->civil.year > 0 ? STR("Anno Domini") : STR("Before Christ"));
        else
            buffer_add_bytes(out, at->civil.year > 0 ? "AD" : "BC", part->count == 5 ? 1 : 2);
        break;
    case 'Q':
    case 'q':
        if (part->count == 4)
            buffer_format(out, "%s quarter", ORDINALS[quarter - 1]);
        else
            buffer_format(out, "%s%d", part->count == 3 ? "Q" : "", quarter);
        break;
    case 'M':
    case 'L': add_name(out, part, MONTH_NAMES[at->civil.month - 1]); break;
    case 'a': buffer_add(out, at->second_of_day < SECONDS_PER_DAY / 2 ? STR("AM") : STR("PM")); break;
    default: add_name(out, part, WEEKDAY_NAMES[date_weekday(at->date)]);
    }
}

void time_pattern_format(const TimePattern *pattern, Buffer *out, Int128 local, const Zone *zone, int64_t utc) {
    TimeParts at = {timestamp_date(local), timestamp_second_of_day(local), timestamp_nanos(local),
                    date_to_civil(timestamp_date(local))};
    for (size_t k = 0; k < pattern->parts.count; k++) {
        const PatternPart *part = &pattern->parts.at[k];
        if (part->is_number) {
            add_number(out, pattern, part, number_of(&at, part));
            continue;
        }
        switch (part->letter) {
        case PART_TEXT:
            for (size_t i = 0; i < part->text.len; i++) buffer_add_char(out, part->text.ptr[i]);
            break;
        case PART_OPTIONAL:
        case PART_OPTIONAL_END: break;
        case 'V': buffer_add(out, zone_id(zone)); break;
        case 'z': buffer_add(out, zone_label(zone, utc, part->count == 4)); break;
        case 'O':
        case 'X':
        case 'x':
        case 'Z': add_offset(out, part, timestamp_seconds(local) - utc); break;
        default: add_words(out, part, &at);
        }
    }
}
