/* unicode.h: code points, and the case of letters as Java 8 has it. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

enum {
    UNICODE_LAST = 0x10ffff,
    UNICODE_LAST_CASED = 0x1044f, /* in Java 8 */
    /* UTF-16 writes a character past 0xffff as a high and a low surrogate, which hold ten bits each. */
    UTF16_HIGH_FIRST = 0xd800,
    UTF16_LOW_FIRST = 0xdc00,
    UTF16_LOW_LAST = 0xdfff,
};

/* Takes "uXXXX", which follows a backslash in Java, JSON and SQL. If the next escape makes a surrogate pair with it,
 * that is taken too, and *out is the pair's character. */
bool unicode_take_escape(Str *rest, int32_t *out);
/* As utf8_add, but half a surrogate pair becomes "?", as in Java. */
void unicode_add_escaped(Buffer *out, int32_t character);

/* One letter for one, as Character.toUpperCase, toLowerCase and toTitleCase. */
int32_t unicode_upper(int32_t letter);
int32_t unicode_lower(int32_t letter);
int32_t unicode_title(int32_t letter);

/* As String.toUpperCase and toLowerCase, in which a letter may become several ("ß" is "SS"), and a Greek sigma depends
 * on whether it ends a word. They fail only if the statement is interrupted. */
MUST_USE Error *unicode_add_upper(Buffer *out, Str text);
MUST_USE Error *unicode_add_lower(Buffer *out, Str text);
