#include "engine/functions/operators/exact_text.h"

#include "base/types/decimal.h"
#include "engine/functions/coerce.h"
#include "engine/functions/fold.h"
#include "engine/functions/kernel.h"

#include <math.h>

static Int128 round_numeral(const Numeral *numeral, const Type *type, ExactTextRounding rounding) {
    const Int128 beyond = DECIMAL_POWERS[type->precision];
    int64_t whole = (int64_t)numeral->whole.len, count = whole + (int64_t)numeral->fraction.len;
    int64_t kept = whole + numeral->exponent + type->scale; /* the digits up to the type's last place */
    Int128 value = 0;
    bool is_cut = false;
    for (int64_t i = 0; i < count || (i < kept && value && value < beyond); i++) {
        int digit = i >= count ? 0 : numeral_digit(numeral, (size_t)i);
        if (i >= kept)
            is_cut |= digit != 0;
        else
            value = value < DECIMAL_POWERS[type->precision - 1] ? value * 10 + digit : beyond;
    }

    if (is_cut && rounding == EXACT_TEXT_EQUAL) return beyond;
    if (is_cut && value < beyond && (rounding == EXACT_TEXT_FLOOR) == numeral->negative) value++;
    return numeral->negative ? -value : value;
}

/* Accepts the same texts as double_parse. */
static bool round_text(Str text, const Type *type, ExactTextRounding rounding, Int128 *out) {
    Numeral numeral;
    Str rest = str_trim(text);
    bool is_decimal = numeral_take(&rest, &numeral) && rest.len <= 1;
    double value = 0;
    if (!(is_decimal && rest.len == 0) && !double_parse(text, &value)) return false;

    char printed[PRINT_BYTES];
    if (!is_decimal && isfinite(value)) /* hexadecimal */
        return round_text((Str){printed, (size_t)(double_print(printed, value) - printed)}, type, rounding, out);
    *out =
        is_decimal ? round_numeral(&numeral, type, rounding) : DECIMAL_POWERS[type->precision] * (value < 0 ? -1 : 1);
    return true;
}

static Error *exact_text(Call *call) {
    ExactTextRounding rounding = call_mode(call);
    FOR_EACH_ROW (row, call->rows) {
        Int128 value = 0;
        if (!round_text(cell_str(call->args[0], row), call->out->type, rounding, &value)) cell_set_null(call->out, row);
        cell_set_decimal(call->out, row, value);
    }
    return NULL;
}

#define ROUNDED(name, rounding) [rounding] = {name, "(text s) -> decimal", .kernel = exact_text, .mode = rounding}

static const Function ROWS[] = {
    ROUNDED("exact_number", EXACT_TEXT_EQUAL),
    ROUNDED("exact_floor", EXACT_TEXT_FLOOR),
    ROUNDED("exact_ceiling", EXACT_TEXT_CEILING),
};

const Expr *exact_text_expr(Arena *arena, const Expr *text, const Type *number, ExactTextRounding rounding) {
    const Type *type = coerce_as_decimal(arena, number);
    return fold_top(arena, function_call_create(arena, text->span, &ROWS[rounding], type, EXPR_LIST(arena, text)));
}
