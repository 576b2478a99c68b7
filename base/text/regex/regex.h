/* regex.h: regular expressions as Java 8 has them, translated (translate.h) for PCRE2's JIT compiler. A Regex lives in
 * an arena, never changes, and can be shared by threads; each thread searches with a RegexMatcher of its own. Text need
 * not be valid UTF-8. */
#pragma once

#include "base/error.h"

typedef struct Regex Regex;
typedef struct RegexMatcher RegexMatcher;

enum {
    REGEX_WHOLE = 1,   /* a match must be all of the text, as for Java's matches() */
    REGEX_DOT_ALL = 2, /* "." matches line ends too */
    REGEX_IGNORE_CASE = 4,
};

MUST_USE Error *regex_compile(Arena *arena, Str pattern, unsigned flags, const Regex **out);
/* Not counting group 0, which is the whole match. */
size_t regex_group_count(const Regex *regex);
/* The number of the group (?<name>...), or STR_NOT_FOUND. */
size_t regex_group_named(const Regex *regex, Str name);
/* The only text that it matches, if the pattern is that plain; else empty. */
Str regex_literal(const Regex *regex);
/* An ASCII character that a text must have, in one case or the other, to hold a match; -1 if none is known. */
int regex_required_byte(const Regex *regex);

RegexMatcher *regex_matcher_create(Arena *arena, const Regex *regex);
/* Looks for the first match that starts at or after text.ptr[from]. Fails past LIMIT_REGEX_STEPS, or if the
 * statement is interrupted. */
MUST_USE Error *regex_matcher_find(RegexMatcher *matcher, Str text, size_t from, bool *found);
/* Looks for the match after the one just found, as Java's find() does. */
MUST_USE Error *regex_matcher_find_next(RegexMatcher *matcher, bool *found);
/* What a group of the last match covers, as a view of the text; ptr is NULL if the group took no part. */
Str regex_matcher_group(const RegexMatcher *matcher, size_t group);

typedef struct {
    size_t start, end;
} RegexExtent;

/* The offsets of the last match in the text. */
RegexExtent regex_matcher_extent(const RegexMatcher *matcher);
