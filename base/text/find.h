/* find.h: comparing and searching, for loops over many strings. Most cells are so short that a call of memcmp or memmem
 * would cost more than the work itself, so these are inlined, and take a block at a time (byte_block.h). */
#pragma once

#include "base/text/utf8.h"

/* As str_equal. */
static ALWAYS_INLINE bool text_equal(Str a, Str b) {
    if (a.len != b.len) return false;
    if (a.len > BYTE_BLOCK) return memcmp(a.ptr, b.ptr, a.len) == 0;
    return a.len == 0 || !byte_block_differences(byte_block_at(a, 0), byte_block_at(b, 0));
}

/* As str_compare. */
static ALWAYS_INLINE int text_compare(Str a, Str b) {
    size_t common = MIN_OF(a.len, b.len);
    if (common == 0) return (a.len > 0) - (b.len > 0);
    uint32_t differences =
        byte_block_differences(byte_block_at((Str){a.ptr, common}, 0), byte_block_at((Str){b.ptr, common}, 0));
    if (!differences) return common > BYTE_BLOCK ? str_compare(a, b) : (a.len > b.len) - (a.len < b.len);
    int at = __builtin_ctz(differences);
    return (uint8_t)a.ptr[at] - (uint8_t)b.ptr[at];
}

static ALWAYS_INLINE bool text_has_at(Str text, size_t at, Str needle) {
    return needle.len <= text.len - at && text_equal(str_slice(text, at, at + needle.len), needle);
}

/* The offset of the first occurrence at or after `from`, which is at most text.len; else STR_NOT_FOUND.
 * The needle's first and last bytes are compared at a block of places at once, and the rest only where both agree. */
static ALWAYS_INLINE size_t text_find(Str text, size_t from, Str needle) {
    if (needle.len == 0) return from;
    if (needle.len > text.len - from) return STR_NOT_FOUND;
    if (needle.len > BYTE_BLOCK) { /* a text that agrees everywhere would cost too much, and memmem is linear */
        size_t at = str_find(str_slice(text, from, text.len), needle);
        return at == STR_NOT_FOUND ? at : from + at;
    }

    size_t last = needle.len - 1;
    Str firsts = {text.ptr, text.len - last}, lasts = {text.ptr + last, firsts.len};
    for (; from < firsts.len; from += BYTE_BLOCK) {
        uint32_t places = byte_block_equal(byte_block_at(firsts, from), needle.ptr[0]);
        if (last) places &= byte_block_equal(byte_block_at(lasts, from), needle.ptr[last]);
        for (; places; places &= places - 1) {
            size_t at = from + (size_t)__builtin_ctz(places);
            if (needle.len <= 2 || text_equal((Str){text.ptr + at, needle.len}, needle)) return at;
        }
    }
    return STR_NOT_FOUND;
}

/* Takes the bytes of one character off the front of non-empty text. */
static inline Str text_take_character(Str *text) {
    Str character = {text->ptr, 1};
    while (character.len < text->len && !utf8_starts_character(text->ptr[character.len])) character.len++;
    *text = str_slice(*text, character.len, text->len);
    return character;
}

/* Takes one off the end. */
static inline Str text_take_last_character(Str *text) {
    size_t end = text->len;
    do text->len--;
    while (text->len && !utf8_starts_character(text->ptr[text->len]));
    return (Str){text->ptr + text->len, end - text->len};
}

/* The character itself if it is not in `from`; else the one at its place in `to`, or nothing if that is too short. */
static inline Str text_translate(Str character, Str from, Str to) {
    size_t at = text_find(from, 0, character);
    if (at == STR_NOT_FOUND) return character;
    size_t skipped = utf8_prefix(to, utf8_length(str_slice(from, 0, at))).len;
    return utf8_prefix(str_slice(to, skipped, to.len), 1);
}
