#include "base/text/utf8.h"

#include <utf8proc.h>

/* The bytes at the front that are ASCII. */
static size_t ascii_bytes(Str text) {
    for (size_t at = 0; at < text.len; at += BYTE_BLOCK) {
        uint32_t others = byte_block_not_ascii(byte_block_at(text, at));
        if (others) return at + (size_t)__builtin_ctz(others);
    }
    return text.len;
}

Str utf8_prefix(Str text, size_t count) {
    if (text.len <= count) return text;
    if (utf8_is_ascii((Str){text.ptr, count + 1})) return (Str){text.ptr, count};
    size_t at = 0;
    while (at < text.len && !(utf8_starts_character(text.ptr[at]) && count-- == 0)) at++;
    return (Str){text.ptr, at};
}

/* The length of the first character, or a negative number if it is invalid. */
static ptrdiff_t decode(Str text, int32_t *code_point) {
    return utf8proc_iterate((const uint8_t *)text.ptr, (ptrdiff_t)text.len, code_point);
}

size_t utf8_valid_bytes(Str text) {
    size_t at = 0;
    while (at < text.len) {
        Str rest = str_slice(text, at, text.len);
        int32_t code_point;
        ptrdiff_t valid = *rest.ptr & 0x80 ? decode(rest, &code_point) : (ptrdiff_t)ascii_bytes(rest);
        if (valid < 0) break;
        at += (size_t)valid;
    }
    return at;
}

Str utf8_repair(Arena *arena, Str text) {
    if (utf8_valid_bytes(text) == text.len) return text;
    Buffer out = {.arena = arena};
    while (text.len) {
        /* A sequence that is cut short gives one U+FFFD. Its first byte has a high bit for each byte that it needs. */
        int needed = __builtin_clz(~((uint32_t)(uint8_t)text.ptr[0] << 24));
        size_t before = text.len;
        utf8_add(&out, utf8_take(&text));
        for (int had = 1; before - text.len == (size_t)had && had + 1 < needed && needed <= 4 && text.len &&
                          !utf8_starts_character(*text.ptr);
             had++)
            text = str_slice(text, 1, text.len);
    }
    return buffer_str(&out);
}

int32_t utf8_take_multibyte(Str *text) {
    int32_t code_point;
    ptrdiff_t size = decode(*text, &code_point);
    *text = str_slice(*text, size < 0 ? 1 : (size_t)size, text->len);
    return size < 0 ? 0xfffd : code_point;
}

void utf8_add_multibyte(Buffer *out, int32_t code_point) {
    uint8_t *room = (uint8_t *)buffer_reserve(out, 4);
    out->len += (size_t)utf8proc_encode_char(code_point, room);
}
