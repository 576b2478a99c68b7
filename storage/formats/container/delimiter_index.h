/* delimiter_index.h: finds where all the fields of some lines end, without looking at them one byte at a time.
 * It is the "structural index" of simdjson (Langdale and Lemire, "Parsing Gigabytes of JSON per Second", 2019), for
 * delimited text.
 *
 *     text     a , b c \n d , \n
 *     ends    -1   1  4   6  7     -1, and then the offset of each delimiter and line end
 *     lines    0      2      4     for each line, the entry of `ends` just before it; and last, the final entry
 *
 * So field f of line n lies between entry lines[n] + f and the next, and exists if that entry is before lines[n + 1].
 * Any field is found in constant time, and the fields that a query does not want are never looked at again. */
#pragma once

#include "base/str.h"

enum { NO_BYTE = -1 };

typedef struct {
    Str delimiter;
    /* Bytes, or NO_BYTE. A delimiter between quotes ends no field. An escape takes the meaning from the quote that
     * follows it, or where there are no quotes, from the delimiter. A line end always counts. */
    int quote, escape;
} DelimiterRules;

/* Rules that make each line one field. */
#define DELIMIT_LINES ((DelimiterRules){STR("\n"), NO_BYTE, NO_BYTE})

/* Start with (DelimiterIndex){.arena = arena}; the arrays are reused from one text to the next. */
typedef struct {
    Arena *arena;
    uint32_t *ends, *lines;
    size_t count, line_count, capacity; /* the counts leave out entry 0 */
    uint32_t width;                     /* the fields of every line, or 0 if lines differ in that */
} DelimiterIndex;

/* The text ends with a line feed, and the 64 bytes after it may be read. */
void delimiter_index_build(DelimiterIndex *index, const DelimiterRules *rules, Str text);

/* For tests: the same with one of this processor's instruction sets, of which 0 is the fastest. False after the last.
 */
bool delimiter_index_build_with(size_t instruction_set, DelimiterIndex *index, const DelimiterRules *rules, Str text);
