/* pattern.h: prints and reads times by Java's patterns, such as "yyyy-MM-dd'T'HH:mm", in the English of the United
 * States. A pattern lives in an arena, never changes, and can be shared by threads. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "base/time/zone.h"

typedef enum {
    /* java.time's DateTimeFormatter, which Hive 4 uses. The whole text must match, digit for digit. */
    TIME_SMART,   /* February 30 is the last day of February */
    TIME_STRICT,  /* it is not a date */
    TIME_LENIENT, /* it is in March */
    /* The older SimpleDateFormat. Numbers have any width and roll over, and what follows the match is ignored. */
    TIME_SIMPLE,
} TimeStyle;

typedef struct TimePattern TimePattern;

MUST_USE Error *time_pattern_compile(Arena *arena, Str text, TimeStyle style, const TimePattern **out);

/* Whether it has a lone "u" that means the year. To SimpleDateFormat, that is the day of the week. */
bool time_pattern_has_lone_u(const TimePattern *pattern);

/* Adds a timestamp, which is a time on the zone's clocks. `utc` is the seconds of the same instant. */
void time_pattern_format(const TimePattern *pattern, Buffer *out, Int128 local, const Zone *zone, int64_t utc);

/* Whether each of its parts has a fixed place, as in "dd/MM/yyyy". */
bool time_pattern_has_layout(const TimePattern *pattern);
/* Prints many local times, given in seconds, by such a pattern. The result is the first text, and the others follow it
 * with the same length. Its ptr is NULL if a year does not have four digits. */
Str time_pattern_format_all(const TimePattern *pattern, Arena *arena, const int64_t *times, size_t count);

typedef struct {
    Int128 local;  /* what the text leaves out is taken from 1970-01-01 00:00:00 */
    bool has_date; /* the text has a whole date, or the style needs none */
    Str zone;      /* as written, for zone_find_written; empty if there is none */
} ParsedTime;

bool time_pattern_parse(const TimePattern *pattern, Str text, ParsedTime *out);
