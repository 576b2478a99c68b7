/* masks.c: functions that hide a value and keep its shape. They work on text, integers and dates; any other type is
 * masked as NULL. */
#include "base/text/utf8.h"
#include "base/types/convert.h"
#include "base/types/datetime.h"
#include "engine/functions/builtins.h"
#include "engine/functions/math/narrowing.h"
#include "engine/functions/resolve.h"
#include "engine/functions/text/string_kernel.h"

#include <utf8proc.h>

/* The optional arguments, in their order. */
enum { UPPER, LOWER, DIGIT, OTHER, NUMBER, DAY, MONTH, YEAR, OPTION_COUNT };
enum { UNMASKED = -1, DEFAULT_COUNT = 4 };

typedef struct {
    int64_t options[OPTION_COUNT];
    int64_t count;
    bool from_end; /* the count is of the last characters, not the first */
    bool shows;    /* those counted are shown and the rest hidden, not the other way round */
} Mask;

static bool hides(const Mask *mask, int64_t index, int64_t length) {
    return ((mask->from_end ? length - 1 - index : index) < mask->count) != mask->shows;
}

/* A constant number, or a string: of one character for a character, or of digits for a number. */
static int64_t option(const Binding *binding, size_t arg, bool is_character, int64_t least, int64_t most,
                      int64_t otherwise) {
    const Vector *given = binding_constant(binding, arg);
    int64_t value = given && type_is_integer(given->type) ? cell_int(given, 0) : otherwise;
    Str text = given && type_is_text(given->type) ? cell_str(given, 0) : STR("");
    if (text.len && is_character)
        value = utf8_take(&text);
    else if (text.len && !integer_parse(text, &value))
        value = otherwise;
    return value >= least && value <= most ? value : otherwise;
}

/* A masked char or varchar has the greatest length that its kind allows. */
static const Type *widen_result(Binding *binding) {
    TypeKind kind = binding->call->type->kind;
    if (kind == TYPE_CHAR || kind == TYPE_VARCHAR)
        binding->call->type =
            type_with_length(binding->arena, kind, kind == TYPE_CHAR ? CHAR_MAX_LENGTH : VARCHAR_MAX_LENGTH);
    return binding->call->type;
}

static Error *bind_mask_of(Binding *binding, Mask mask, size_t first_option) {
    static const int64_t DEFAULTS[] = {'X', 'x', 'n', UNMASKED, 1, 1, 0, 0};
    static const int64_t MOST[] = {0xffff, 0xffff, 0xffff, 0xffff, 9, 31, 11, 9999};
    for (size_t i = 0; i < OPTION_COUNT; i++)
        mask.options[i] =
            option(binding, first_option + i, i <= OTHER, i == NUMBER ? 0 : UNMASKED, MOST[i], DEFAULTS[i]);
    if (first_option > 1) mask.count = option(binding, 1, false, INT64_MIN, INT64_MAX, DEFAULT_COUNT);
    binding->call->prepared = arena_copy(binding->arena, &mask, sizeof mask);

    /* A NULL option means its default, and must not make the result NULL. */
    for (size_t i = 1; i < binding->call->args.count; i++)
        if (!binding_constant(binding, i)) binding->call->args.at[i] = expr_string(binding->arena, STR(""));

    const Type *type = widen_result(binding);
    if (!type_is_text(type) && !type_is_integer(type) && type->kind != TYPE_DATE)
        binding->replacement = expr_null(binding->arena, type);
    return bind_padded_char(binding);
}

static Error *bind_mask(Binding *binding) {
    return bind_mask_of(binding, (Mask){.shows = true}, 1);
}

static Error *bind_part(Binding *binding) {
    return bind_mask_of(binding, *(const Mask *)binding->call->function->variant, 2);
}

static Error *mask_text(Call *call, size_t row, Buffer *out) {
    const Mask *mask = call->expr->prepared;
    Str rest = arg_str(call, 0, row);
    size_t start = out->len;
    for (int64_t index = 0, length = (int64_t)utf8_length(rest); rest.len; index++) {
        int32_t letter = utf8_take(&rest);
        utf8proc_category_t category = utf8proc_category(letter);
        int64_t cover = mask->options[category == UTF8PROC_CATEGORY_LU   ? UPPER
                                      : category == UTF8PROC_CATEGORY_LL ? LOWER
                                      : category == UTF8PROC_CATEGORY_ND ? DIGIT
                                                                         : OTHER];
        utf8_add(out, cover != UNMASKED && hides(mask, index, length) ? (int32_t)cover : letter);
        TRY(string_check_step(call, out, start, 1));
    }
    out->len = start + text_fit(call->out->type, str_slice(buffer_str(out), start, out->len)).len;
    return NULL;
}

static uint64_t mask_integer(const Mask *mask, int64_t value) {
    char digits[PRINT_BYTES];
    int64_t length = digits_print(digits, value < 0 ? 0 - (uint64_t)value : (uint64_t)value, 1) - digits;
    uint64_t masked = 0;
    for (int64_t i = 0; i < length; i++)
        masked = masked * 10 + (uint64_t)(hides(mask, i, length) ? mask->options[NUMBER] : digits[i] - '0');
    return value < 0 ? 0 - masked : masked;
}

static int64_t mask_date(const Mask *mask, int64_t date) {
    CivilDate civil = date_to_civil(date);
    if (mask->options[YEAR] != UNMASKED) civil.year = mask->options[YEAR];
    if (mask->options[MONTH] != UNMASKED) civil.month = (int)mask->options[MONTH] + 1;
    if (mask->options[DAY] != UNMASKED) civil.day = MAX_OF((int)mask->options[DAY], 1);
    return date_from_civil(civil);
}

static Error *apply_mask(Call *call) {
    const Type *type = call->out->type;
    if (type_is_text(type)) return string_kernel_run(call, mask_text);
    FOR_EACH_ROW (row, call->rows) {
        int64_t value = cell_int(call->args[0], row);
        call->out->ints[row] = type->kind == TYPE_DATE
                                   ? mask_date(call->expr->prepared, value)
                                   : integer_wrap(mask_integer(call->expr->prepared, value), integer_spare_bits(type));
    }
    return NULL;
}

static Error *bind_mask_hash(Binding *binding) {
    const Type *type = widen_result(binding);
    binding->replacement = expr_null(binding->arena, type);
    if (!type_is_text(type)) return NULL;
    TRY(bind_padded_char(binding));
    ExprList args = EXPR_LIST(binding->arena, binding->call->args.at[0], expr_int(binding->arena, TYPE_INT, 256));
    bool uses_md5 = settings_hive_version(binding->context->settings) < 4;
    args.count -= uses_md5;
    TRY(binding_replace(binding, uses_md5 ? "md5" : "sha2", args));
    return resolve_cast(binding->context, binding->call->span, binding->replacement, type, &binding->replacement);
}

#define PART_OF_VALUE                                                                                                  \
    .signature = "(primitive x, [const primitive n], [const primitive option...]) -> primitive", .bind = bind_part,    \
    .kernel = apply_mask

static const Function ROWS[] = {
    {"mask", "(primitive x, [const primitive option...]) -> primitive", .bind = bind_mask, .kernel = apply_mask,
     .help = "Hides text, an integer or a date. The options say, in order, what stands for capitals ('X'), small "
             "letters ('x'), digits ('n'), other characters (-1), an integer's digits (1), and a date's day (1), month "
             "from 0 (0) and year (0); -1 keeps them.",
     .example = {"mask('Ab-12')", "Xx-nn"}},
    {"mask_first_n", PART_OF_VALUE, .variant = &(Mask){.shows = false},
     .help = "As mask, for the first n characters or digits: 4 by default.",
     .example = {"mask_first_n('1234-5678')", "nnnn-5678"}},
    {"mask_last_n", PART_OF_VALUE, .variant = &(Mask){.from_end = true},
     .help = "As mask, for the last n characters or digits.", .example = {"mask_last_n(98765, 2)", "98711"}},
    {"mask_show_first_n", PART_OF_VALUE, .variant = &(Mask){.shows = true},
     .help = "As mask, for all but the first n characters or digits.",
     .example = {"mask_show_first_n('Alice', 1)", "Axxxx"}},
    {"mask_show_last_n", PART_OF_VALUE, .variant = &(Mask){.from_end = true, .shows = true},
     .help = "As mask, for all but the last n characters or digits.",
     .example = {"mask_show_last_n('1234-5678', 4, 'X', 'x', '#')", "####-5678"}},
    {"mask_hash", "(primitive x) -> primitive", .bind = bind_mask_hash,
     .help = "The SHA-256 digest of text, or before Hive 4 its MD5; NULL for other types.",
     .example = {"mask_hash('abc') = sha2('abc', 256)", "true"}},
};

const FunctionGroup mask_functions = FUNCTION_GROUP("Masking", ROWS);
