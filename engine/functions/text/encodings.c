/* encodings.c: numbers in other bases, bytes as text, and text in other character sets. */
#include "base/text/charset.h"
#include "base/text/scan.h"
#include "engine/functions/argument_cache.h"
#include "engine/functions/builtins.h"
#include "engine/functions/text/string_kernel.h"

#include <nettle/base64.h>
#include <stdlib.h>

static const char DIGITS[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

static inline Error *add_in_base(Buffer *out, uint64_t value, unsigned base) {
    char digits[64], *end = digits + sizeof digits, *first = end;
    do *--first = DIGITS[value % base];
    while (value /= base);
    buffer_add_bytes(out, first, (size_t)(end - first));
    return NULL;
}

/* The mode is the base. As a constant, it needs no division. */
static Error *print_bits(Call *call, size_t row, Buffer *out) {
    uint64_t value = (uint64_t)cell_int(call->args[0], row);
    return call_mode(call) == 2 ? add_in_base(out, value, 2) : add_in_base(out, value, 16);
}
STRING_KERNEL(print_bits)

/* Reads up to the first character that is not a digit, and stops at the largest value. */
static uint64_t read_in_base(Str text, unsigned base) {
    uint64_t value = 0;
    for (size_t i = 0; i < text.len && (unsigned)char_digit_value(text.ptr[i]) < base; i++)
        if (__builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, (unsigned)char_digit_value(text.ptr[i]), &value))
            return UINT64_MAX;
    return value;
}

static Error *conv(Call *call, size_t row, Buffer *out) {
    Str text = arg_str(call, 0, row);
    int64_t from = cell_int(call->args[1], row), to = cell_int(call->args[2], row);
    if (text.len == 0 || from < 2 || from > MOST_DIGIT_BASE || llabs(to) < 2 || llabs(to) > MOST_DIGIT_BASE)
        return string_set_null(call, row);
    bool negative = text_take_char(&text, '-');
    uint64_t value = read_in_base(text, (unsigned)from);
    bool top_bit = value > INT64_MAX;
    if (to > 0 && negative) value = top_bit ? UINT64_MAX : 0 - value;
    if (to < 0 && top_bit) value = 0 - value;
    if (to < 0 && (negative || top_bit)) buffer_add_char(out, '-');
    return add_in_base(out, value, (unsigned)llabs(to));
}
STRING_KERNEL(conv)

static Error *hex_bytes(Call *call, size_t row, Buffer *out) {
    Str bytes = arg_str(call, 0, row);
    TRY(string_check_size(call, 2 * bytes.len));
    char *next = buffer_reserve(out, 2 * bytes.len);
    out->len += 2 * bytes.len;
    for (size_t i = 0; i < bytes.len; i++) {
        *next++ = DIGITS[(uint8_t)bytes.ptr[i] >> 4];
        *next++ = DIGITS[bytes.ptr[i] & 0xf];
    }
    return NULL;
}
STRING_KERNEL(hex_bytes)

/* An odd number of digits is read as if a 0 came first. */
static Error *unhex(Call *call, size_t row, Buffer *out) {
    Str text = arg_str(call, 0, row);
    unsigned byte = 0;
    for (size_t i = 0; i < text.len; i++) {
        if ((unsigned)char_digit_value(text.ptr[i]) >= 16) return string_set_null(call, row);
        byte = byte << 4 | (unsigned)char_digit_value(text.ptr[i]);
        if ((text.len - i) % 2) buffer_add_char(out, (char)byte);
    }
    return NULL;
}
STRING_KERNEL(unhex)

static Error *base64(Call *call, size_t row, Buffer *out) {
    Str bytes = arg_str(call, 0, row);
    size_t size = BASE64_ENCODE_RAW_LENGTH(bytes.len);
    TRY(string_check_size(call, size));
    if (size) base64_encode_raw(buffer_reserve(out, size), bytes.len, (const uint8_t *)bytes.ptr);
    out->len += size;
    return NULL;
}
STRING_KERNEL(base64)

/* As in Hive, characters outside the alphabet are skipped. */
static Error *unbase64(Call *call, size_t row, Buffer *out) {
    Str text = arg_str(call, 0, row);
    struct base64_decode_ctx state;
    base64_decode_init(&state);
    for (size_t i = 0; i < text.len && text.ptr[i] != '='; i++) {
        char c = (char)(text.ptr[i] == '-' ? '+' : text.ptr[i] == '_' ? '/' : text.ptr[i]); /* the alphabet for URLs */
        out->len += base64_decode_single(&state, (uint8_t *)buffer_reserve(out, 1), c) == 1;
    }
    return NULL;
}
STRING_KERNEL(unbase64)

static bool is_encoding(const Call *call) {
    return call->expr->type->kind == TYPE_BINARY;
}

static Error *open_charset(const Call *call, Arena *arena, Str name, void **out) {
    return charset_open(arena, name, is_encoding(call) ? CHARSET_ENCODE : CHARSET_DECODE, (Charset **)out);
}

static Error *transcode(Call *call, size_t row, Buffer *out) {
    Str input = arg_str(call, 0, row), name = arg_str(call, 1, row);
    void *charset;
    TRY(argument_compiled(call, 1, row, STR(""), open_charset, &charset));
    if (is_encoding(call) && input.len) buffer_add(out, charset_mark(charset));
    if (charset_convert(charset, &input, true, out) == 0) return NULL;
    return error_at(ERROR_DATA, call->expr->span,
                    is_encoding(call) ? "the text has a character that %.*s lacks" : "the bytes are not valid %.*s",
                    STR_ARG(name));
}
STRING_KERNEL(transcode)

static const Function ROWS[] = {
    {"bin", "(bigint n) -> string", .kernel = print_bits_kernel, .mode = 2, .help = "n in base 2.",
     .example = {"bin(13)", "1101"}},
    {"hex", "(bigint n) -> string", .kernel = print_bits_kernel, .mode = 16,
     .help = "A number in base 16, or two such digits for each byte of a string.", .example = {"hex('Hi')", "4869"}},
    {"hex", "(string s) -> string", .kernel = hex_bytes_kernel},
    {"unhex", "(string digits) -> binary", .kernel = unhex_kernel,
     .help = "The bytes that pairs of hexadecimal digits stand for; NULL if there is anything else.",
     .example = {"unhex('4869')", "Hi"}},
    {"conv", "(string digits, int from, int to) -> string", .kernel = conv_kernel,
     .help = "A 64-bit number from one base to another, each from 2 to 36. It is unsigned unless `to` is negative.",
     .example = {"conv('ff', 16, 2)", "11111111"}},
    {"base64", "(string bytes) -> string", .kernel = base64_kernel, .help = "A binary or a string in base 64.",
     .example = {"base64(binary('Hi'))", "SGk="}},
    {"unbase64", "(string digits) -> binary", .kernel = unbase64_kernel,
     .help = "The bytes that text in base 64 stands for.", .example = {"unbase64('SGk=')", "Hi"}},
    {"encode", "(text s, text charset) -> binary", .flags = FUNCTION_CAN_FAIL, .kernel = transcode_kernel,
     .help = "The bytes of s in a character set, such as 'UTF-8', 'ISO-8859-1' or 'UTF-16LE'.",
     .example = {"hex(encode('é', 'ISO-8859-1'))", "E9"}},
    {"decode", "(binary b, text charset) -> string", .flags = FUNCTION_CAN_FAIL, .kernel = transcode_kernel,
     .help = "The text that bytes stand for in a character set.",
     .example = {"decode(unhex('00E9'), 'UTF-16BE')", "é"}},
};

const FunctionGroup encoding_functions = FUNCTION_GROUP("Encodings and digests", ROWS);
