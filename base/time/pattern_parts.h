/* pattern_parts.h: a compiled pattern, as its compiler, printer and parser share it. */
#pragma once

#include "base/time/calendar.h"
#include "base/time/pattern.h"

/* Parts that are not pattern letters. */
enum { PART_TEXT = '\'', PART_OPTIONAL = '[', PART_OPTIONAL_END = ']' };
/* SimpleDateFormat's meanings of S, F and u. */
enum { PART_MILLISECONDS = '3', PART_NTH_WEEKDAY = '5', PART_ISO_WEEKDAY = '7' };

typedef struct {
    char letter;
    bool is_number;
    size_t count;    /* how often it is repeated */
    Str text;        /* PART_TEXT */
    size_t reserved; /* of a number: the digits of the numbers that follow with nothing between, as in "yyyyMMdd" */
} PatternPart;

typedef struct TimeLayout TimeLayout;

struct TimePattern {
    TimeStyle style;
    LIST(PatternPart) parts;
    const TimeLayout *layout; /* may be NULL */
    int64_t century_start;    /* TIME_SIMPLE reads a year of two digits as in the hundred years from this date */
};

/* pattern_layout.c: a quicker way with patterns whose parts all have a fixed place. NULL for any other pattern. */
const TimeLayout *time_layout_of(Arena *arena, const TimePattern *pattern);
/* False leaves the text to the general code. */
bool time_layout_parse(const TimeLayout *layout, Str text, int64_t *seconds);
