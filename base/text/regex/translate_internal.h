/* translate_internal.h: the state of a translation, which the parser of patterns and that of classes share. */
#pragma once

#include "base/buffer.h"
#include "base/text/regex/translate.h"

/* Java's flags, in the order of their letters in "idmsuxU". */
enum {
    JAVA_IGNORE_CASE = 1,
    JAVA_UNIX_LINES = 2,
    JAVA_MULTILINE = 4,
    JAVA_DOT_ALL = 8,
    JAVA_UNICODE_CASE = 16,
    JAVA_COMMENTS = 32,
    JAVA_UNICODE_CLASSES = 64,
};

enum { PATTERN_END = -1 };

/* A letter that has another case. `lower` is the small form of its capital. */
typedef struct {
    int32_t letter, upper, lower;
} CasedLetter;

typedef struct {
    Arena *arena;
    Str rest; /* of the pattern */
    unsigned flags;
    int depth, lookbehind_depth;
    size_t highest_reference, iteration_groups, atoms;
    bool has_low_surrogate, has_supplementary;
    LIST(CasedLetter) cased_letters; /* all of them, once (?iu) has needed them */
    Error *error;                    /* the first; once it is set nothing is left to read, so every loop ends */
    RegexTranslation result;
} Translator;

void translator_fail(Translator *translator, ErrorCode code, const char *reason);
/* The next character, or PATTERN_END. Under (?x) these pass over spaces and comments. */
int32_t translator_peek(Translator *translator);
int32_t translator_next(Translator *translator);
bool translator_take(Translator *translator, char c);

/* Translates the character, the escape such as \d, or the class in brackets that comes next. */
void translate_character(Translator *translator, Buffer *out);
/* What stands between the brackets of a class for \w. */
const char *translator_word_items(const Translator *translator);

/* properties.c: the meaning of \p{name}. It is either the items of a class of PCRE2's, or a range. */
typedef struct {
    Str items;
    int32_t first, last;
} RegexProperty;

bool regex_property_named(Arena *arena, Str name, bool unicode_classes, RegexProperty *out);
