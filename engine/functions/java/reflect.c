/* reflect.c: reflect and java_method. Nearly all their uses encode or decode URLs, which is done here with no JVM. */
#include "base/text/charset.h"
#include "base/text/scan.h"
#include "base/text/utf8.h"
#include "engine/functions/argument_cache.h"
#include "engine/functions/builtins.h"
#include "engine/functions/java/java_function.h"
#include "engine/functions/text/string_kernel.h"

static Error *open_charset(const Call *call, Arena *arena, Str name, void **out) {
    return charset_open(arena, name, call_mode(call), (Charset **)out);
}

/* Takes a run of %XX off the front. False if a % has no two hexadecimal digits after it. */
static bool take_escaped_bytes(Str *rest, Buffer *bytes) {
    for (int32_t byte; text_take_char(rest, '%'); buffer_add_char(bytes, (char)byte))
        if (!text_take_in_base(rest, 16, 2, 2, &byte)) return false;
    return true;
}

/* Java throws an exception for a malformed escape, which reflect turns into NULL. */
static Error *url_decode(Call *call, size_t row, Buffer *out) {
    void *charset = NULL;
    TRY(argument_compiled(call, 1, row, STR("UTF-8"), open_charset, &charset));
    Buffer escaped = {.arena = call->scratch};
    for (Str rest = arg_str(call, 0, row); rest.len;) {
        TRY(call_check_interrupt(call, 1));
        if (rest.ptr[0] != '%') {
            buffer_add_char(out, (char)(rest.ptr[0] == '+' ? ' ' : rest.ptr[0]));
            text_skip(&rest, 1);
            continue;
        }
        escaped.len = 0;
        if (!take_escaped_bytes(&rest, &escaped)) return string_set_null(call, row);
        Str bytes = buffer_str(&escaped);
        if (charset_is_utf8(arg_str_or(call, 1, row, STR("UTF-8"))))
            buffer_add(out, utf8_repair(call->scratch, bytes));
        else
            charset_convert(charset, &bytes, true, out);
    }
    return NULL;
}
STRING_KERNEL(url_decode)

static void add_escaped_byte(Buffer *out, uint8_t byte) {
    static const char DIGITS[] = "0123456789ABCDEF";
    buffer_add_bytes(out, (char[]){'%', DIGITS[byte >> 4], DIGITS[byte & 0xf]}, 3);
}

/* A character that the encoding lacks becomes a question mark, as in Java. */
static Error *url_encode(Call *call, size_t row, Buffer *out) {
    void *charset = NULL;
    TRY(argument_compiled(call, 1, row, STR("UTF-8"), open_charset, &charset));
    const bool is_utf8 = charset_is_utf8(arg_str_or(call, 1, row, STR("UTF-8")));
    Buffer converted = {.arena = call->scratch};
    size_t start = out->len;
    for (Str rest = utf8_repair(call->scratch, arg_str(call, 0, row)); rest.len;) {
        TRY(string_check_step(call, out, start, 1));
        Str character = text_take_character(&rest);
        if (char_digit_value(character.ptr[0]) < MOST_DIGIT_BASE || text_starts_with_any(character, ".-*_ ")) {
            buffer_add_char(out, (char)(character.ptr[0] == ' ' ? '+' : character.ptr[0]));
            continue;
        }

        if (!is_utf8) {
            converted.len = 0;
            charset_convert(charset, &character, true, &converted);
            character = converted.len ? buffer_str(&converted) : STR("?");
        }
        for (size_t i = 0; i < character.len; i++) add_escaped_byte(out, (uint8_t)character.ptr[i]);
    }
    return NULL;
}
STRING_KERNEL(url_encode)

static bool names_method(const Binding *binding, const char *class_name, const char *method) {
    const Vector *given_class = binding_constant(binding, 0), *given_method = binding_constant(binding, 1);
    return given_class && given_method && str_is(cell_str(given_class, 0), class_name) &&
           str_is(cell_str(given_method, 0), method);
}

static Error *bind_reflect(Binding *binding) {
    const Expr *call = binding->call;
    ExprList method_args = {call->args.at + 2, call->args.count - 2, 0};
    if (names_method(binding, "java.net.URLDecoder", "decode"))
        return binding_replace(binding, "url_decode", method_args);
    if (names_method(binding, "java.net.URLEncoder", "encode"))
        return binding_replace(binding, "url_encode", method_args);

    JavaFunction reflect = {STR("reflect"),
                            .class_name = STR("org.apache.hadoop.hive.ql.udf.generic.GenericUDFReflect")};
    return resolve_java_call(binding->context, call->span, &reflect, call->args, &binding->replacement);
}

#define URL_CODER "(string s, [string charset]) -> string", .flags = FUNCTION_HIDDEN | FUNCTION_LATER_ARGS_CAN_FAIL

static const Function ROWS[] = {
    {"reflect", "(string class, string method, [primitive argument...]) -> string", .aliases = "java_method",
     .bind = bind_reflect,
     .help = "Calls a Java method; NULL if that throws an exception. All but java.net.URLDecoder and URLEncoder need "
             "Java and Hive's jars.",
     .example = {"reflect('java.net.URLDecoder', 'decode', 'caf%C3%A9+au+lait', 'UTF-8')", "café au lait"}},
    {"url_decode", URL_CODER, .kernel = url_decode_kernel, .mode = CHARSET_DECODE},
    {"url_encode", URL_CODER, .kernel = url_encode_kernel, .mode = CHARSET_ENCODE},
};

const FunctionGroup reflect_functions = FUNCTION_GROUP("Miscellaneous", ROWS);
