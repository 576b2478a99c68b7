/* translate.h: rewrites a regular expression of Java 8 for PCRE2. The two look alike but differ in many details: what
 * \b, $ and . mean, which letters (?i) folds, how classes nest, what \p{...} names. So the pattern is parsed by Java's
 * grammar, and each piece is written out in a form that depends on none of PCRE2's options:
 *
 *     (?i)a.      becomes      [aA][^\n\r\x{85}\x{2028}\x{2029}]
 *
 * PCRE2 can look behind only by a fixed length. For a lookbehind of several lengths, each length is tried in turn, and
 * a pair of callouts checks that the match ends where the lookbehind stands:
 *
 *     (?<=ab?)    becomes      (?C0)(?=(?| (?<=(?=ab?(?C1)).{1}) | (?<=(?=ab?(?C1)).{2}) ))
 *
 * Callout 2n notes the position, and callout 2n + 1 fails at any other; n counts the lookbehinds around this one.
 *
 * In Java, a repetition ends as soon as one iteration matches nothing, even short of its least count. PCRE2 does that
 * for * and +, but not for a count. So each iteration is captured, and is skipped if the one before was empty:
 *
 *     (?:a|^){3}  becomes      () (?: (?(?=(?C"i1")) (?<i1>a|^) ) ){3}
 *
 * This callout fails if the group that it names was the last to be captured, and is empty; the () sees to it that the
 * first iteration always runs. Since these groups take numbers too, Java's group n is given the name "gn". */
#pragma once

#include "base/error.h"

enum { REGEX_MOST_DEPTH = 100 }; /* of groups and classes, which the parser enters by recursion */

typedef struct {
    Str source;
    StrList group_names; /* one for each capturing group; empty if it has no name */
    bool has_callouts;
    bool has_search_anchor; /* \G, which matches where the search began */
    bool is_one_class;      /* all that it has is one character or class, perhaps with a +, as in [,;] or \s+ */
} RegexTranslation;

/* The flags are those of regex.h. An error's message gives only the reason. */
MUST_USE Error *regex_translate(Arena *arena, Str pattern, unsigned flags, RegexTranslation *out);
