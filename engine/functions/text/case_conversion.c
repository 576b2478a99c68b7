/* case_conversion.c: functions that know about letters and words. */
#include "base/text/scan.h"
#include "base/text/unicode.h"
#include "engine/functions/builtins.h"
#include "engine/functions/resolve.h"
#include "engine/functions/text/string_kernel.h"

#include <utf8proc.h>

/* A char keeps its length and, as in Hive, loses its padding. */
static Error *bind_case(Binding *binding) {
    int length = binding_type(binding, 0)->length;
    binding->call->type = length ? type_with_length(binding->arena, TYPE_VARCHAR, length) : type_of(TYPE_STRING);
    return binding_cast(binding, 0, type_of(TYPE_STRING));
}

/* `range` is the first and the last of the letters to flip. */
static inline ByteLanes flip_case(ByteLanes bytes, const char range[2]) {
    return bytes ^ ((bytes >= (int8_t)range[0]) & (bytes <= (int8_t)range[1]) & ('a' - 'A'));
}

/* The ASCII letters of all rows are changed at once. The rows that have other characters are then done again. */
static ALWAYS_INLINE Error *change_case(Call *call, const char range[2], Error *(*add)(Buffer *out, Str text)) {
    string_kernel_map(call, flip_case, range);
    Str *results = call->out->strs, last = results[call->rows.rows[call->rows.count - 1]];
    const char *first = results[call->rows.rows[0]].ptr;
    if (utf8_is_ascii((Str){first, (size_t)(last.ptr - first) + last.len})) return NULL;

    FOR_EACH_ROW (row, call->rows) {
        if (utf8_is_ascii(results[row])) continue;
        Buffer changed = {.arena = call->scratch};
        buffer_reserve(&changed, results[row].len);
        TRY(add(&changed, arg_str(call, 0, row)));
        results[row] = buffer_str(&changed);
        TRY(string_check_size(call, changed.len));
        TRY(call_check_interrupt(call, changed.len));
    }
    return NULL;
}

static Error *upper(Call *call) {
    return change_case(call, "az", unicode_add_upper);
}

static Error *lower(Call *call) {
    return change_case(call, "AZ", unicode_add_lower);
}

/* As Character.isWhitespace, which leaves out the spaces that do not break a line. */
static bool is_space(int32_t letter) {
    if (letter < 0x80) return (letter >= 0x1c && letter <= ' ') || (letter >= '\t' && letter <= '\r');
    utf8proc_category_t category = utf8proc_category(letter);
    return category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP && letter != 0xa0 && letter != 0x2007 &&
           letter != 0x202f;
}

/* The letters are made small first. */
static Error *bind_initcap(Binding *binding) {
    const Expr **text = &binding->call->args.at[0];
    TRY(binding_cast(binding, 0, type_of(TYPE_STRING)));
    return resolve_builtin(binding->context, (*text)->span, "lower", binding->call->args, text);
}

static Error *initcap(Call *call, size_t row, Buffer *out) {
    bool starts_word = true;
    for (Str rest = arg_str(call, 0, row); rest.len;) {
        int32_t letter = utf8_take(&rest);
        utf8_add(out, starts_word ? unicode_title(letter) : letter);
        starts_word = is_space(letter);
        TRY(call_check_interrupt(call, 1));
    }
    return NULL;
}
STRING_KERNEL(initcap)

static int64_t first_byte(Str text) {
    return text.len ? (int8_t)text.ptr[0] : 0;
}

static Error *ascii(Call *call) {
    return map_str_to_int(call, first_byte);
}

static Error *bind_chr(Binding *binding) {
    return binding_cast(binding, 0, type_of(TYPE_BIGINT));
}

static Error *chr(Call *call, size_t row, Buffer *out) {
    int64_t code = cell_int(call->args[0], row);
    if (code >= 0) utf8_add(out, (int32_t)(code % 256));
    return NULL;
}
STRING_KERNEL(chr)

static bool is_letter(int32_t letter) {
    utf8proc_category_t category = utf8proc_category(letter);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
}

static Error *soundex(Call *call, size_t row, Buffer *out) {
    enum { CODE_LENGTH = 4 };
    /* For A to Z. A vowel (0) lets a digit repeat; H and W (-) do not. */
    static const char DIGITS[] = "0123012-02245501262301-202";
    size_t start = out->len;
    char previous = 0;
    for (Str rest = arg_str(call, 0, row); rest.len && out->len - start < CODE_LENGTH;) {
        int32_t letter = utf8proc_toupper(utf8_take(&rest));
        if (!is_letter(letter)) continue;
        if (letter > 'Z') return string_set_null(call, row);
        char digit = DIGITS[letter - 'A'];
        if (out->len == start)
            buffer_add_char(out, (char)letter);
        else if (digit > '0' && digit != previous)
            buffer_add_char(out, digit);
        if (digit != '-') previous = digit;
    }
    if (out->len > start) buffer_repeat(out, '0', CODE_LENGTH - (out->len - start));
    return NULL;
}
STRING_KERNEL(soundex)

static bool starts_with_word_character(Str text) {
    utf8proc_category_t category = text.len ? utf8proc_category(utf8_take(&text)) : UTF8PROC_CATEGORY_CN;
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO; /* letters, marks and numbers */
}

/* A word may hold single joining marks, as do "don't", "well-known" and "1,000.5". */
static Str take_word(Str *rest) {
    const char *start = rest->ptr;
    for (;;) {
        while (starts_with_word_character(*rest)) utf8_take(rest);
        if (rest->len < 2 || !starts_with_word_character(str_slice(*rest, 1, rest->len))) break;
        bool in_number = char_is_digit(rest->ptr[-1]) && char_is_digit(rest->ptr[1]);
        if (!text_starts_with_any(*rest, in_number ? ".,'\"" : ".-'_")) break;
        text_skip(rest, 1);
    }
    return (Str){start, (size_t)(rest->ptr - start)};
}

/* Takes what lies before the next word, and says whether a sentence ends there. A period ends one only if a space
 * follows, and then no small letter or digit. */
static bool take_gap(Str *rest) {
    bool ends = false, has_period = false, spaced = false;
    while (rest->len && !starts_with_word_character(*rest)) {
        int32_t mark = utf8_take(rest);
        ends |= mark == '!' || mark == '?' || mark == 0x3002 || mark == 0xff01 || mark == 0xff1f; /* and Chinese ones */
        has_period |= mark == '.';
        spaced |= has_period && is_space(mark);
    }
    int32_t next = rest->len ? utf8_take(&(Str){rest->ptr, rest->len}) : 0;
    return ends || (spaced && !utf8proc_islower(next) && utf8proc_category(next) != UTF8PROC_CATEGORY_ND);
}

static Error *sentences(Call *call) {
    Vector *sentence_list = call->out->children[0];
    FOR_EACH_ROW (row, call->rows) {
        Str rest = arg_str(call, 0, row);
        TRY(call_check_source(call, rest));
        size_t sentence = rest.len ? vector_add_items(call->scratch, call->out, row, 1) : 0;
        for (take_gap(&rest); rest.len;) {
            size_t word = vector_add_items(call->scratch, sentence_list, sentence, 1);
            sentence_list->children[0]->strs[word] = take_word(&rest);
            TRY(call_check_interrupt(call, sentence_list->children[0]->strs[word].len));
            if (take_gap(&rest) && rest.len) sentence = vector_add_items(call->scratch, call->out, row, 1);
        }
    }
    return NULL;
}

static const Function ROWS[] = {
    {"upper", "(primitive s) -> text", .aliases = "ucase", .bind = bind_case, .kernel = upper, .help = "s in capitals.",
     .example = {"upper('café')", "CAFÉ"}},
    {"lower", "(primitive s) -> text", .aliases = "lcase", .bind = bind_case, .kernel = lower,
     .help = "s in small letters.", .example = {"lower('HiveQL')", "hiveql"}},
    {"initcap", "(text s) -> string", .bind = bind_initcap, .kernel = initcap_kernel,
     .help = "s with a capital at the start of each word, and small letters elsewhere.",
     .example = {"initcap('new YORK')", "New York"}},
    {"ascii", "(string s) -> int", .kernel = ascii, .help = "The first byte of s, as a signed number; 0 if s is empty.",
     .example = {"ascii('A')", "65"}},
    {"chr", "(primitive n) -> string", .bind = bind_chr, .kernel = chr_kernel,
     .help = "The character whose code is n % 256; empty if n is negative.", .example = {"chr(65)", "A"}},
    {"soundex", "(text s) -> string", .kernel = soundex_kernel,
     .help = "The Soundex code of a name, which those that sound alike in English share.",
     .example = {"soundex('Robert')", "R163"}},
    {"sentences", "(string s, [string language], [string country]) -> array<array<string>>", .kernel = sentences,
     .help = "Splits text into sentences, and those into words, by the same rules in every language.",
     .example = {"sentences('Hi there! All well?')", "[[\"Hi\",\"there\"],[\"All\",\"well\"]]"}},
};

const FunctionGroup case_functions = FUNCTION_GROUP("Strings", ROWS);
