/* substring.c: lengths, and functions whose result is a view of part of their argument. */
#include "engine/functions/builtins.h"
#include "engine/functions/text/string_kernel.h"

static ALWAYS_INLINE int64_t count_characters(Str text) {
    return (int64_t)utf8_length(text);
}

static int64_t count_bytes(Str text) {
    return (int64_t)text.len;
}

static Error *character_length(Call *call) {
    return map_str_to_int(call, count_characters);
}

static Error *octet_length(Call *call) {
    return map_str_to_int(call, count_bytes);
}

/* The offset of the character `count` after the one at `from`, or the end. */
static inline size_t advance(Str text, size_t from, int64_t count, bool in_bytes) {
    if ((size_t)count >= text.len - from) return text.len;
    return from + (in_bytes ? (size_t)count : utf8_prefix(str_slice(text, from, text.len), (size_t)count).len);
}

static Error *substring(Call *call) {
    const Vector texts = *call->args[0], positions = *call->args[1];
    const Vector counts = call->arg_count > 2 ? *call->args[2] : (Vector){.ints = &(int64_t){INT32_MAX}};
    const bool is_binary = texts.type->kind == TYPE_BINARY;
    Str *results = call->out->strs;
    FOR_EACH_ROW (row, call->rows) {
        Str text = cell_str(&texts, row);
        int64_t position = cell_int(&positions, row), count = cell_int(&counts, row);
        if (position != (int32_t)position || count != (int32_t)count) cell_set_null(call->out, row); /* as in Hive */

        bool in_bytes = is_binary || utf8_is_short_ascii(text);
        if (position < 0)
            position += in_bytes ? count_bytes(text) : count_characters(text);
        else if (position > 0)
            position--;
        size_t start = position < 0 || count <= 0 ? text.len : advance(text, 0, position, in_bytes);
        results[row] = str_slice(text, start, advance(text, start, count, in_bytes));
    }
    return NULL;
}

/* Hive leaves out only the first character of a delimiter that is counted from the end. */
static Error *substring_index(Call *call) {
    FOR_EACH_ROW (row, call->rows) {
        Str text = arg_str(call, 0, row), delimiter = arg_str(call, 1, row), *result = &call->out->strs[row];
        int64_t count = cell_int(call->args[2], row);
        *result = STR("");
        if (count == 0 || delimiter.len == 0) continue;

        size_t at = 0;
        TRY(string_find_nth(call, text, count > 0 ? 0 : text.len, delimiter, count, &at));
        if (at == STR_NOT_FOUND)
            *result = text;
        else if (count > 0)
            *result = str_slice(text, 0, at);
        else
            *result = str_slice(text, at + text_take_character(&delimiter).len, text.len);
    }
    return NULL;
}

static Error *trim_characters(Call *call, bool left, bool right) {
    FOR_EACH_ROW (row, call->rows) {
        Str text = arg_str(call, 0, row), set = arg_str(call, 1, row);
        for (Str rest = text; left && rest.len && text_find(set, 0, text_take_character(&rest)) != STR_NOT_FOUND;
             text = rest)
            TRY(call_check_interrupt(call, set.len));
        for (Str rest = text; right && rest.len && text_find(set, 0, text_take_last_character(&rest)) != STR_NOT_FOUND;
             text = rest)
            TRY(call_check_interrupt(call, set.len));
        call->out->strs[row] = text;
    }
    return NULL;
}

enum { TRIM_LEFT = 1, TRIM_RIGHT = 2 };

static Error *trim(Call *call) {
    const bool left = call_mode(call) & TRIM_LEFT, right = call_mode(call) & TRIM_RIGHT;
    if (call->arg_count > 1) return trim_characters(call, left, right);
    const Vector texts = *call->args[0];
    Str *results = call->out->strs;
    FOR_EACH_ROW (row, call->rows) {
        Str text = cell_str(&texts, row);
        while (left && text.len && text.ptr[0] == ' ') text = str_slice(text, 1, text.len);
        while (right && text.len && text.ptr[text.len - 1] == ' ') text.len--;
        results[row] = text;
    }
    return NULL;
}

static Error *bind_elt(Binding *binding) {
    for (size_t i = 0; i < binding->call->args.count; i++)
        TRY(binding_cast(binding, i, type_of(i ? TYPE_STRING : TYPE_INT)));
    return NULL;
}

static Error *elt(Call *call) {
    FOR_EACH_ROW (row, call->rows) {
        int64_t chosen = cell_is_null(call->args[0], row) ? 0 : cell_int(call->args[0], row);
        if (chosen < 1 || (size_t)chosen >= call->arg_count)
            cell_set_null(call->out, row);
        else
            cell_copy(call->scratch, call->out, row, call->args[chosen], row);
    }
    return NULL;
}

static const Function ROWS[] = {
    {"length", "(string s) -> int", .kernel = character_length,
     .help = "The characters in a string, or the bytes in a binary.", .example = {"length('café')", "4"}},
    {"length", "(binary b) -> int", .kernel = octet_length},
    {"character_length", "(string s) -> int", .aliases = "char_length", .kernel = character_length,
     .help = "The characters in a string, or in a binary read as UTF-8.", .example = {"character_length('café')", "4"}},
    {"character_length", "(binary b) -> int", .kernel = character_length},
    {"octet_length", "(string s) -> int", .kernel = octet_length, .help = "The bytes in a string or a binary.",
     .example = {"octet_length('café')", "5"}},
    {"octet_length", "(binary b) -> int", .kernel = octet_length},
    {"substr", "(string s, bigint start, [bigint len]) -> string", .aliases = "substring mid", .kernel = substring,
     .help = "The part of s from character `start`, counted from 1, or from the end if negative.",
     .example = {"substr('hivelet', -3, 2)", "le"}},
    {"substr", "(binary b, bigint start, [bigint len]) -> binary", .kernel = substring},
    {"substring_index", "(text s, text delimiter, int n) -> string", .kernel = substring_index,
     .help = "What precedes the nth delimiter; or, if n is negative, what follows the first character of the nth from "
             "the end.",
     .example = {"substring_index('www.example.org', '.', -2)", "example.org"}},
    {"trim", "(string s, [string characters]) -> string", .kernel = trim, .mode = TRIM_LEFT | TRIM_RIGHT,
     .help = "Removes spaces, or the given characters, from both ends. Also written TRIM(BOTH characters FROM s).",
     .example = {"trim('xyhixy', 'yx')", "hi"}},
    {"ltrim", "(string s, [string characters]) -> string", .kernel = trim, .mode = TRIM_LEFT,
     .help = "Removes spaces, or the given characters, from the start.", .example = {"ltrim('007', '0')", "7"}},
    {"rtrim", "(string s, [string characters]) -> string", .kernel = trim, .mode = TRIM_RIGHT,
     .help = "Removes spaces, or the given characters, from the end.", .example = {"rtrim('1.500', '0')", "1.5"}},
    {"elt", "(primitive n, primitive s...) -> string", .flags = FUNCTION_TAKES_NULLS, .bind = bind_elt, .kernel = elt,
     .help = "The nth of the strings, counted from 1.", .example = {"elt(2, 'a', 'b')", "b"}},
};

const FunctionGroup substring_functions = FUNCTION_GROUP("Strings", ROWS);
