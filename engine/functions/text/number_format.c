/* number_format.c: format_number, by the patterns of Java's DecimalFormat. */
#include "base/text/scan.h"
#include "base/types/datetime.h"
#include "engine/functions/argument_cache.h"
#include "engine/functions/builtins.h"
#include "engine/functions/text/digits.h"
#include "engine/functions/text/string_kernel.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_FRACTION_DIGITS = 340 }; /* as in Java: enough for the least double */

typedef struct {
    Str prefixes[2], suffixes[2]; /* of positive and negative numbers */
    int least_whole, most_whole, group, least_fraction, most_fraction;
    int exponent_digits; /* 0 unless the notation is scientific */
    int shift;           /* powers of ten to multiply by: 2 for a percentage */
} NumberFormat;

/* Takes the text before or after the digits. */
static Str take_affix(Arena *arena, Str *rest, NumberFormat *format) {
    Buffer text = {.arena = arena};
    for (bool quoted = false; rest->len && (quoted || !text_starts_with_any(*rest, "#0,.;"));) {
        Str character = text_take_character(rest);
        if (str_is(character, "'") && !text_take_char(rest, '\'')) {
            quoted = !quoted;
            continue;
        }
        if (!quoted && str_is(character, "%")) format->shift = 2;
        if (!quoted && str_is(character, "\u2030")) format->shift = 3;
        buffer_add(&text, !quoted && str_is(character, "\u00a4") ? STR("$") : character);
    }
    return buffer_str(&text);
}

/* Takes "#,##0.00#E0". */
static void take_digits(Str *rest, NumberFormat *format) {
    for (bool grouped = false; text_starts_with_any(*rest, "#0,"); text_skip(rest, 1)) {
        grouped |= rest->ptr[0] == ',';
        format->group = rest->ptr[0] == ',' ? 0 : format->group + grouped;
        format->most_whole += rest->ptr[0] != ',';
        format->least_whole += rest->ptr[0] == '0';
    }

    if (text_take_char(rest, '.')) {
        while (text_take_char(rest, '0')) format->least_fraction++;
        for (format->most_fraction = format->least_fraction; text_take_char(rest, '#');) format->most_fraction++;
        /* With no 0 in the pattern, the digit next to the point is always shown. */
        if (format->least_whole == 0 && format->least_fraction == 0)
            *(format->most_whole ? &format->least_whole : &format->least_fraction) = 1;
    }
    if (str_starts_with(*rest, STR("E0")))
        for (text_skip(rest, 1); text_take_char(rest, '0');) format->exponent_digits++;
}

static Error *compile_format(const Call *call, Arena *arena, Str text, void **out) {
    TRY(argument_check_pattern(call, text));
    NumberFormat *format = *out = ARENA_NEW(arena, NumberFormat);
    Str rest = text;
    format->prefixes[0] = take_affix(arena, &rest, format);
    take_digits(&rest, format);
    format->suffixes[0] = format->suffixes[1] = take_affix(arena, &rest, format);
    format->prefixes[1] = str_format(arena, "-%.*s", STR_ARG(format->prefixes[0]));

    if (text_take_char(&rest, ';') && rest.len) { /* of the form for negative numbers, only the affixes count */
        NumberFormat ignored = {0};
        format->prefixes[1] = take_affix(arena, &rest, &ignored);
        take_digits(&rest, &ignored);
        format->suffixes[1] = take_affix(arena, &rest, &ignored);
    }

    if (rest.len == 0) return NULL;
    return error_hint(error_new(ERROR_DATA, "the number pattern '%.*s' is not valid", STR_ARG(text)),
                      "write one such as '#,##0.00'");
}

/* Moves the point as scientific notation does, and returns the exponent. */
static int take_exponent(Digits *number, const NumberFormat *format) {
    bool in_steps = format->most_whole > format->least_whole && format->most_whole > 1; /* as for engineers: ##0.0E0 */
    digits_round(number, MAX_OF(format->most_whole + format->most_fraction, 1), ROUND_HALF_EVEN);
    if (number->count == 0) return 0;
    int exponent = number->point - format->least_whole;
    if (in_steps) exponent = (int)floor_divide(number->point - 1, format->most_whole) * format->most_whole;
    number->point -= exponent;
    return exponent;
}

static void add_digits(Buffer *out, Digits number, const NumberFormat *format) {
    int exponent = 0;
    if (number.count) number.point += format->shift;
    if (format->exponent_digits)
        exponent = take_exponent(&number, format);
    else
        digits_round(&number, number.point + format->most_fraction, ROUND_HALF_EVEN);

    int fraction = MAX_OF(number.count - number.point, format->least_fraction);
    digits_add_whole(out, &number, MAX_OF(format->least_whole, fraction == 0), format->group);
    if (fraction) buffer_add_char(out, '.');
    digits_add_fraction(out, &number, fraction);
    if (format->exponent_digits)
        buffer_format(out, "E%s%0*d", exponent < 0 ? "-" : "", format->exponent_digits, abs(exponent));
}

static void add_number(Buffer *out, const Vector *vector, size_t row, const NumberFormat *format) {
    double real = vector->type->phys == PHYS_DOUBLE ? cell_double(vector, row) : 0;
    if (isnan(real)) {
        buffer_add(out, STR("\ufffd"));
        return;
    }
    Digits number = isinf(real) ? (Digits){.negative = real < 0} : digits_of_cell(vector, row);
    buffer_add(out, format->prefixes[number.negative]);
    if (isinf(real))
        buffer_add(out, STR("\u221e"));
    else
        add_digits(out, number, format);
    buffer_add(out, format->suffixes[number.negative]);
}

static Error *by_pattern(Call *call, size_t row, Buffer *out) {
    void *format;
    TRY(argument_compiled(call, 1, row, STR(""), compile_format, &format));
    add_number(out, call->args[0], row, format);
    return NULL;
}
STRING_KERNEL(by_pattern)

static Error *by_places(Call *call, size_t row, Buffer *out) {
    int64_t asked = cell_int(call->args[1], row);
    if (asked < 0)
        return error_at(ERROR_DATA, call->expr->span, "format_number needs 0 or more places, not %lld",
                        (long long)asked);
    int places = (int)MIN_OF(asked, MOST_FRACTION_DIGITS);
    NumberFormat format = {
        .prefixes[1] = STR("-"), .least_whole = 1, .group = 3, .least_fraction = places, .most_fraction = places};
    add_number(out, call->args[0], row, &format);
    return NULL;
}
STRING_KERNEL(by_places)

static const Function ROWS[] = {
    {"format_number", "(numeric x, bigint places) -> string", .flags = FUNCTION_LATER_ARGS_CAN_FAIL,
     .kernel = by_places_kernel,
     .help = "x with commas between thousands, rounded half to even; or by a pattern of Java's DecimalFormat, such as "
             "'#,##0.0#' or '0.0%'.",
     .example = {"format_number(12345.678, 2)", "12,345.68"}},
    {"format_number", "(numeric x, text pattern) -> string", .flags = FUNCTION_LATER_ARGS_CAN_FAIL,
     .kernel = by_pattern_kernel},
};

const FunctionGroup number_format_functions = FUNCTION_GROUP("Strings", ROWS);
