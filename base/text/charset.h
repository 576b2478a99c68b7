/* charset.h: text between UTF-8 and other encodings, by iconv, with the names and the mappings that Java has. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* A conversion in one direction, which keeps the state of a stream. It is released with its arena. */
typedef struct Charset Charset;

typedef enum { CHARSET_DECODE, CHARSET_ENCODE } CharsetDirection; /* to UTF-8, and from it */

bool charset_is_utf8(Str name);
/* UTF-16 and UTF-32 are big-endian, unless a stream that is decoded starts with a byte order mark. */
MUST_USE Error *charset_open(Arena *arena, Str name, CharsetDirection direction, Charset **out);
/* The byte order mark with which Java starts a text in this encoding, if any. Encoding does not add it. */
Str charset_mark(const Charset *charset);
/* Converts *input, adds it to `out`, and counts the places that could not be converted. `last` ends the stream.
 * Decoding gives U+FFFD for those places, and unless `last` leaves an unfinished character in *input.
 * Encoding needs `last`, and stops at the first such place. Text that would not decode to itself counts as not
 * converted: '¥' in Shift_JIS. */
size_t charset_convert(Charset *charset, Str *input, bool last, Buffer *out);
