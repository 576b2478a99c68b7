/* printf.c: printf, by the rules of Java's Formatter: %[argument$][flags][width][.precision]conversion. */
#include "base/text/scan.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/types/convert.h"
#include "engine/functions/builtins.h"
#include "engine/functions/math/narrowing.h"
#include "engine/functions/text/digits.h"
#include "engine/functions/text/string_kernel.h"
#include "storage/metadata/bucket_hash.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ABSENT = -1, DEFAULT_PRECISION = 6 };

typedef struct {
    Str flags;
    int64_t argument, width, precision;
    char conversion; /* as a small letter */
    bool in_capitals;
} Specifier;

static bool has_flag(const Specifier *spec, char flag) {
    return memchr(spec->flags.ptr, flag, spec->flags.len);
}

/* After the percent sign. */
static bool take_specifier(Str *rest, Specifier *spec) {
    enum { MOST_DIGITS = 9 };
    *spec = (Specifier){.argument = ABSENT, .precision = ABSENT};
    Str numbered = *rest;
    int64_t argument;
    if (text_take_number(&numbered, 1, MOST_DIGITS, &argument) && text_take_char(&numbered, '$')) {
        spec->argument = argument;
        *rest = numbered;
    }

    for (spec->flags.ptr = rest->ptr; text_starts_with_any(*rest, "-#+ 0,(<"); text_skip(rest, 1)) spec->flags.len++;
    text_take_number(rest, 1, MOST_DIGITS, &spec->width);
    if (text_take_char(rest, '.') && !text_take_number(rest, 1, MOST_DIGITS, &spec->precision)) return false;
    if (!text_starts_with_any(*rest, "bBhHsScCdoxXeEfgGaA%n")) return false;

    spec->in_capitals = rest->ptr[0] >= 'A' && rest->ptr[0] <= 'Z';
    spec->conversion = (char)(rest->ptr[0] | 0x20);
    text_skip(rest, 1);
    return true;
}

static void insert_copies(Buffer *out, size_t at, char filler, int64_t count) {
    if (count <= 0) return;
    size_t moved = out->len - at;
    buffer_repeat(out, filler, (size_t)count);
    memmove(out->ptr + at + count, out->ptr + at, moved);
    memset(out->ptr + at, filler, (size_t)count);
}

static void add_scientific(Buffer *out, Digits number, int precision) {
    digits_round(&number, precision + 1, ROUND_HALF_UP);
    int exponent = number.count ? number.point - 1 : 0;
    number.point = 1;
    digits_add_whole(out, &number, 1, 0);
    if (precision) buffer_add_char(out, '.');
    digits_add_fraction(out, &number, precision);
    buffer_format(out, "e%+03d", exponent);
}

/* For d, e, f and g. */
static void add_magnitude(Buffer *out, const Specifier *spec, Digits number) {
    int precision = spec->conversion == 'd' ? 0 : spec->precision == ABSENT ? DEFAULT_PRECISION : (int)spec->precision;
    bool scientific = spec->conversion == 'e';
    if (spec->conversion == 'g') { /* its precision counts all the digits */
        precision = MAX_OF(precision, 1);
        digits_round(&number, precision, ROUND_HALF_UP);
        scientific = number.point < -3 || number.point > precision;
        precision -= scientific || number.count == 0 ? 1 : number.point;
    }

    if (scientific) {
        add_scientific(out, number, precision);
        return;
    }

    digits_round(&number, number.point + precision, ROUND_HALF_UP);
    digits_add_whole(out, &number, 1, has_flag(spec, ',') ? 3 : 0);
    if (precision || has_flag(spec, '#')) buffer_add_char(out, '.');
    digits_add_fraction(out, &number, precision);
}

/* Java writes 0x1.0p0 where C writes 0x1p+0. */
static void add_hexadecimal_float(Buffer *out, const Specifier *spec, double magnitude) {
    char text[PRINT_BYTES];
    snprintf(text, sizeof text, "%.*a", (int)MIN_OF(spec->precision, 13), magnitude);
    int exponent_at = (int)strcspn(text, "p");
    buffer_format(out, "%.*s%sp%ld", exponent_at, text, strchr(text, '.') ? "" : ".0",
                  strtol(text + exponent_at + 1, NULL, 10));
}

static void add_signed(Buffer *out, const Specifier *spec, const Vector *value, size_t row) {
    double real = value->type->phys == PHYS_DOUBLE ? cell_double(value, row) : 0;
    Digits number = isfinite(real) ? digits_of_cell(value, row) : (Digits){.negative = real < 0};
    bool bracketed = number.negative && has_flag(spec, '(');
    size_t start = out->len;
    if (number.negative)
        buffer_add_char(out, bracketed ? '(' : '-');
    else if (!isnan(real) && (has_flag(spec, '+') || has_flag(spec, ' ')))
        buffer_add_char(out, has_flag(spec, '+') ? '+' : ' ');

    size_t after_sign = out->len;
    if (!isfinite(real))
        buffer_add(out, isnan(real) ? STR("NaN") : STR("Infinity"));
    else if (spec->conversion == 'a')
        add_hexadecimal_float(out, spec, fabs(real));
    else
        add_magnitude(out, spec, number);
    if (bracketed) buffer_add_char(out, ')');

    if (has_flag(spec, '0') && isfinite(real))
        insert_copies(out, after_sign, '0', spec->width - (int64_t)(out->len - start));
}

/* For o and x, which show a negative number's bits. */
static void add_bits(Buffer *out, const Specifier *spec, const Vector *value, size_t row) {
    int spare = integer_spare_bits(value->type);
    const char *prefix = !has_flag(spec, '#') ? "" : spec->conversion == 'x' ? "0x" : "0";
    int width = has_flag(spec, '0') ? MAX_OF((int)spec->width - (int)strlen(prefix), 0) : 0;
    buffer_format(out, spec->conversion == 'x' ? "%s%0*" PRIx64 : "%s%0*" PRIo64, prefix, width,
                  (uint64_t)cell_int(value, row) << spare >> spare);
}

static void add_as_text(Buffer *out, const Vector *value, size_t row) {
    if (value->type->kind != TYPE_BINARY) {
        cell_print(out, value, row);
        return;
    }
    Str bytes = cell_str(value, row);
    for (size_t i = 0; i < bytes.len; i++) buffer_format(out, "%s%02x", i ? " " : "", (uint8_t)bytes.ptr[i]);
}

static void add_hash(const Call *call, Buffer *out, const Vector *value, size_t row) {
    int32_t hash;
    bucket_hash(1, (Vector *[]){vector_constant_of(call->scratch, value, row)}, 1, selection_all(call->scratch, 1),
                &hash);
    buffer_format(out, "%" PRIx32, (uint32_t)hash);
}

/* False if the conversion is not for the value's type. */
static bool add_value(const Call *call, Buffer *out, const Specifier *spec, const Vector *value, size_t row) {
    bool is_null = cell_is_null(value, row), is_integer = type_is_integer(value->type);
    if (spec->conversion == 'b')
        buffer_add(out, is_null || (value->type->kind == TYPE_BOOLEAN && !cell_int(value, row)) ? STR("false")
                                                                                                : STR("true"));
    else if (is_null)
        buffer_add(out, STR("null"));
    else if (spec->conversion == 's')
        add_as_text(out, value, row);
    else if (spec->conversion == 'h')
        add_hash(call, out, value, row);
    else if (spec->conversion == 'c' && is_integer && (uint64_t)cell_int(value, row) <= UNICODE_LAST)
        utf8_add(out, (int32_t)cell_int(value, row));
    else if (strchr("ox", spec->conversion) && is_integer)
        add_bits(out, spec, value, row);
    else if (spec->conversion == 'd' ? is_integer
                                     : strchr("efga", spec->conversion) && value->type->phys == PHYS_DOUBLE)
        add_signed(out, spec, value, row);
    else
        return false;
    return true;
}

/* Applies to what was added from `start` on: the precision if that is text, the case, and the width. */
static void fit(Buffer *out, size_t start, const Specifier *spec, bool is_text) {
    Str added = str_slice(buffer_str(out), start, out->len);
    if (is_text && spec->precision != ABSENT) added = utf8_prefix(added, (size_t)spec->precision);
    out->len = start + added.len;
    for (size_t i = start; spec->in_capitals && i < out->len; i++)
        if (char_is_letter(out->ptr[i])) out->ptr[i] &= ~0x20;
    insert_copies(out, has_flag(spec, '-') ? out->len : start, ' ', spec->width - (int64_t)utf8_length(added));
}

static Error *format(Call *call, size_t row, Buffer *out) {
    if (cell_is_null(call->args[0], row)) return string_set_null(call, row);
    size_t in_turn = 0, arg = 0, row_start = out->len;
    for (Str rest = arg_str(call, 0, row), literal; str_split(&rest, '%', &literal);) {
        buffer_add(out, literal);
        if (!rest.ptr) break;

        Specifier spec;
        if (!take_specifier(&rest, &spec))
            return error_hint(error_at(ERROR_DATA, call->expr->span, "the format has a %% that starts no conversion"),
                              "write %%%% for a percent sign");
        if (spec.conversion == '%' || spec.conversion == 'n') {
            buffer_add_char(out, spec.conversion == 'n' ? '\n' : '%');
            continue;
        }

        size_t start = out->len;
        TRY(string_check_size(call, start - row_start + (size_t)MAX_OF(spec.width, spec.precision)));
        if (!has_flag(&spec, '<')) arg = spec.argument == ABSENT ? ++in_turn : (size_t)spec.argument;
        if (arg < 1 || arg >= call->arg_count)
            return error_at(ERROR_DATA, call->expr->span, "the format needs a value %zu, which is not given", arg);
        if (!add_value(call, out, &spec, call->args[arg], row))
            return error_hint(error_at(ERROR_DATA, call->expr->span, "%%%c cannot print value %zu, of type %s",
                                       spec.conversion, arg, type_kind_name(call->args[arg]->type->kind)),
                              "%%d is for integers, %%f for other numbers, and %%s for anything");
        TRY(call_check_interrupt(call, out->len - start));
        fit(out, start, &spec, cell_is_null(call->args[arg], row) || strchr("bhs", spec.conversion));
    }
    return NULL;
}
STRING_KERNEL(format)

/* Hive hands Java a decimal as a double. */
static Error *bind_printf(Binding *binding) {
    for (size_t i = 1; i < binding->call->args.count; i++)
        if (binding_type(binding, i)->kind == TYPE_DECIMAL) TRY(binding_cast(binding, i, type_of(TYPE_DOUBLE)));
    return NULL;
}

static const Function ROWS[] = {
    {"printf", "(text format, [primitive value...]) -> string", .flags = FUNCTION_CAN_FAIL | FUNCTION_TAKES_NULLS,
     .bind = bind_printf, .kernel = format_kernel,
     .help = "Formats values as Java's String.format does, with the conversions s, d, f, e, g, a, x, o, c, b, h and n.",
     .example = {"printf('%s: %03d, %.1f%%', 'id', 7, 99.95)", "id: 007, 100.0%"}},
};

const FunctionGroup printf_functions = FUNCTION_GROUP("Strings", ROWS);
