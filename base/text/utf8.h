/* utf8.h: characters in strings. Strings need not be valid UTF-8: as in Hive, a character starts at every byte that is
 * not of the form 10xxxxxx. Most text is ASCII, in which a byte is a character; that case is inlined. */
#pragma once

#include "base/buffer.h"
#include "base/text/byte_block.h"

enum { ASCII_CHARACTERS = 128 };

static inline bool utf8_starts_character(char byte) {
    return (byte & 0xc0) != 0x80;
}

/* Whether it is ASCII, and at most a block: a test that is cheap whatever the text. */
static ALWAYS_INLINE bool utf8_is_short_ascii(Str text) {
    return text.len == 0 || (text.len <= BYTE_BLOCK && !byte_block_not_ascii(byte_block_at(text, 0)));
}

static ALWAYS_INLINE bool utf8_is_ascii(Str text) {
    if (text.len <= BYTE_BLOCK) return utf8_is_short_ascii(text);
    for (size_t at = 0; at < text.len; at += BYTE_BLOCK)
        if (byte_block_not_ascii(byte_block_at(text, at))) return false;
    return true;
}

static inline size_t utf8_length(Str text) {
    if (utf8_is_ascii(text)) return text.len;
    size_t count = 0;
    for (size_t at = 0; at < text.len; at++) count += utf8_starts_character(text.ptr[at]);
    return count;
}

/* The first `count` characters, or all if there are fewer. */
Str utf8_prefix(Str text, size_t count);
/* The bytes before the first invalid sequence: text.len when all is valid. */
size_t utf8_valid_bytes(Str text);
/* The text itself if it is valid; else a copy with U+FFFD for each invalid sequence, which is how Java reads it. */
Str utf8_repair(Arena *arena, Str text);

/* What the next two do outside ASCII. */
int32_t utf8_take_multibyte(Str *text);
void utf8_add_multibyte(Buffer *out, int32_t code_point);

/* Takes one code point off the front of non-empty text. An invalid byte is taken alone, as U+FFFD. */
static inline int32_t utf8_take(Str *text) {
    uint8_t first = (uint8_t)text->ptr[0];
    if (first >= ASCII_CHARACTERS) return utf8_take_multibyte(text);
    *text = str_slice(*text, 1, text->len);
    return first;
}

static inline void utf8_add(Buffer *out, int32_t code_point) {
    if ((uint32_t)code_point < ASCII_CHARACTERS)
        buffer_add_char(out, (char)code_point);
    else
        utf8_add_multibyte(out, code_point);
}
