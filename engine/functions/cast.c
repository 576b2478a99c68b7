#include "engine/functions/cast.h"

#include "base/text/byte_block.h"
#include "base/types/convert.h"
#include "base/types/datetime.h"
#include "base/types/decimal.h"
#include "engine/functions/builtins.h"
#include "engine/functions/math/narrowing.h"
#include "engine/functions/resolve.h"
#include "storage/formats/serde/column_parser.h"

#include <math.h>

typedef struct {
    Arena *arena;
    Vector from;
    Vector *to;
    const Type *source, *target;
    Selection rows; /* none is NULL */
} Cast;

/* A converter sets one cell, or returns false if the value has no counterpart. */
static ALWAYS_INLINE void convert(const Cast *shared, bool (*converter)(const Cast *cast, size_t row)) {
    const Cast cast = *shared;
    FOR_EACH_ROW (row, cast.rows)
        if (!converter(&cast, row)) cell_set_null(cast.to, row);
}

static bool never(const Cast *cast, size_t row) {
    (void)cast, (void)row;
    return false;
}

/* Numbers meet each other in three forms: exact (a boolean, an integer or a decimal, whose scale may be 0), floating,
 * and text. Where its fraction counts, a timestamp is a floating number of seconds, and so loses its last digits. */

static inline double floating_value(const Cast *cast, size_t row) {
    if (cast->source->phys == PHYS_DOUBLE) return cell_double(&cast->from, row);
    if (cast->source->kind != TYPE_TIMESTAMP)
        return decimal_to_double(cell_decimal(&cast->from, row), cast->source->scale);
    Int128 time = cell_int128(&cast->from, row);
    return (double)timestamp_seconds(time) + (double)timestamp_nanos(time) / NANOS_PER_SECOND;
}

static inline bool to_boolean(const Cast *cast, size_t row) {
    bool floating = cast->source->phys == PHYS_DOUBLE;
    cast->to->ints[row] = floating ? cell_double(&cast->from, row) != 0 : cell_decimal(&cast->from, row) != 0;
    return true;
}

static bool text_to_boolean(const Cast *cast, size_t row) {
    Str text = cell_str(&cast->from, row);
    cast->to->ints[row] = text.len && !str_is(text, "0") && !str_is_nocase(text, "false") &&
                          !str_is_nocase(text, "off") && !str_is_nocase(text, "no");
    return true;
}

static inline bool integer_to_integer(const Cast *cast, size_t row) {
    bool is_time = cast->source->kind == TYPE_TIMESTAMP;
    int64_t value = is_time ? timestamp_seconds(cell_int128(&cast->from, row)) : cell_int(&cast->from, row);
    cast->to->ints[row] = integer_wrap((uint64_t)value, integer_spare_bits(cast->target));
    return !is_time || cast->to->ints[row] == value;
}

static inline bool decimal_to_integer(const Cast *cast, size_t row) {
    Int128 whole = int128_divide(cell_decimal(&cast->from, row), DECIMAL_POWERS[cast->source->scale]);
    cast->to->ints[row] = integer_wrap((uint64_t)whole, integer_spare_bits(cast->target));
    return cast->to->ints[row] == whole;
}

/* As in Java, a type smaller than int takes the low bits of the int. */
static inline bool floating_to_integer(const Cast *cast, size_t row) {
    int64_t value = double_to_bigint(cell_double(&cast->from, row));
    if (cast->target->kind != TYPE_BIGINT) value = MAX_OF(MIN_OF(value, INT32_MAX), INT32_MIN);
    cast->to->ints[row] = integer_wrap((uint64_t)value, integer_spare_bits(cast->target));
    return true;
}

static inline bool integer_to_floating(const Cast *cast, size_t row) {
    int64_t value = cell_int(&cast->from, row);
    cast->to->doubles[row] = cast->target->kind == TYPE_FLOAT ? (float)value : (double)value;
    return true;
}

static inline bool to_floating(const Cast *cast, size_t row) {
    double value = floating_value(cast, row);
    cast->to->doubles[row] = cast->target->kind == TYPE_FLOAT ? (float)value : value;
    return true;
}

/* A floating number counts as the digits that it prints as, so that the float 0.1 is 0.1. */
static bool as_decimal(const Cast *cast, size_t row, Int128 *out) {
    int precision = cast->target->precision, scale = cast->target->scale;
    if (cast->source->kind <= TYPE_DECIMAL)
        return decimal_rescale(cell_decimal(&cast->from, row), cast->source->scale, precision, scale, out);

    double value = floating_value(cast, row);
    if (cast->source->kind == TYPE_FLOAT && isfinite(value)) {
        Scientific number = float_shortest((float)value);
        Int128 digits = value < 0 ? -(Int128)number.digits : number.digits;
        return decimal_rescale(digits, -number.exponent, precision, scale, out);
    }

    int64_t quick = 0;
    if (double_round_quickly(value, scale, &quick)) return decimal_fits(*out = quick, precision);
    return decimal_from_double(value, precision, scale, out);
}

static bool to_decimal(const Cast *cast, size_t row) {
    Int128 unscaled = 0;
    bool fits = as_decimal(cast, row, &unscaled);
    cell_set_decimal(cast->to, row, unscaled);
    return fits;
}

static inline bool widen_decimal(const Cast *cast, size_t row) {
    Int128 factor = DECIMAL_POWERS[cast->target->scale - cast->source->scale];
    cell_set_decimal(cast->to, row, cell_decimal(&cast->from, row) * factor);
    return true;
}

/* Integers count milliseconds, and other numbers seconds. A float counts as the double that it widens to. Digits past
 * the nanosecond are cut. */
static bool number_to_timestamp(const Cast *cast, size_t row) {
    enum { SECOND_DIGITS = 16, MILLI_DIGITS = 3 };
    Int128 nanos = 0;
    int scale = cast->source->kind == TYPE_DECIMAL ? cast->source->scale : MILLI_DIGITS;
    if (cast->source->phys == PHYS_DOUBLE) {
        double value = cell_double(&cast->from, row);
        if (!isfinite(value)) return false;
        Scientific number = double_shortest(value);
        nanos = value < 0 ? -(Int128)number.digits : number.digits;
        scale = -number.exponent;
    } else {
        nanos = cell_decimal(&cast->from, row);
    }

    if (scale > TIMESTAMP_SCALE) nanos /= DECIMAL_POWERS[MIN_OF(scale - TIMESTAMP_SCALE, DECIMAL_MAX_PRECISION)];
    if (!decimal_rescale(nanos, MIN_OF(scale, TIMESTAMP_SCALE), SECOND_DIGITS + TIMESTAMP_SCALE, TIMESTAMP_SCALE,
                         &nanos))
        return false;

    cast->to->int128s[row] =
        timestamp_normalize((int64_t)(nanos / NANOS_PER_SECOND), (int64_t)(nanos % NANOS_PER_SECOND));
    return true;
}

static inline bool date_to_timestamp(const Cast *cast, size_t row) {
    cast->to->int128s[row] = timestamp_make(cell_int(&cast->from, row) * SECONDS_PER_DAY, 0);
    return true;
}

static inline bool timestamp_to_date(const Cast *cast, size_t row) {
    cast->to->ints[row] = timestamp_date(cell_int128(&cast->from, row));
    return true;
}

/* Hive ignores a time zone after the time, and settles for the date if it cannot read the time. */
static bool text_to_timestamp(const Cast *cast, size_t row) {
    Str text = str_trim(cell_str(&cast->from, row)), rest = text;
    if (timestamp_take(&rest, &cast->to->int128s[row]) && (rest.len == 0 || strchr(" +-Z", rest.ptr[0]))) return true;
    int64_t date = 0;
    if (!date_parse(text, &date)) return false;
    cast->to->int128s[row] = timestamp_make(date * SECONDS_PER_DAY, 0);
    return true;
}

static bool text_to_scalar(const Cast *cast, size_t row) {
    return cell_parse(cast->to, row, str_trim(cell_str(&cast->from, row)));
}

/* Parses the texts of the usual shape all at once, as the scan of a text file does, and returns the rows of the rest.
 * Rows that are not chosen count as empty texts, and become NULL. */
static Selection parse_together(const Cast *cast) {
    enum { DATE_BYTES = sizeof "2020-01-02" - 1, LEAST_ROWS = 8, MOST_ROWS = 1 << 16 };
    const size_t count = cast->to->capacity, width = column_parser_words(cast->target);
    if (width == 0 || count < LEAST_ROWS || count > MOST_ROWS || cast->rows.count < count / 4) return cast->rows;

    const Vector from = cast->from;
    uint32_t *lengths = ARENA_ARRAY(cast->arena, uint32_t, count);
    uint64_t *words = ARENA_ARRAY(cast->arena, uint64_t, count * width + TIMESTAMP_WORDS);
    FOR_EACH_ROW (row, cast->rows) {
        Str text = cell_str(&from, row);
        if (text.len) byte_block_store((char *)(words + row * width), byte_block_at(text, 0));
        bool has_time = width == DATE_WORDS && text.len > DATE_BYTES && text.ptr[DATE_BYTES] == ' ';
        lengths[row] = has_time ? DATE_BYTES : (uint32_t)MIN_OF(text.len, (size_t)INT32_MAX);
    }
    return column_parser_run(cast->to, words, lengths, NO_NULL_MARKER);
}

static bool to_text(const Cast *cast, size_t row) {
    Str text = cast->source->phys == PHYS_STR ? cell_str(&cast->from, row)
               : cell_int(&cast->from, row)   ? STR("TRUE")
                                              : STR("FALSE");
    cast->to->strs[row] = text_fit(cast->target, text);
    return true;
}

/* The values are printed as the lines of one text. */
static void print_together(const Cast *cast) {
    size_t count = cast->rows.count, *ends = arena_alloc(cast->arena, count * sizeof *ends), start = 0;
    Vector *values = vector_gather(cast->arena, &cast->from, cast->rows.rows, count);
    Buffer lines = {.arena = cast->arena};
    batch_print(cast->arena, &(Batch){count, 1, &values}, '\n', STR(""), &lines, ends);

    FOR_EACH_ROW (row, cast->rows) {
        Str text = str_slice(buffer_str(&lines), start, *ends - 1);
        cast->to->strs[row] = cast->target->length ? text_fit(cast->target, text) : text;
        start = *ends++;
    }
}

/* Only a char gets here, and it keeps its padding. */
static bool to_binary(const Cast *cast, size_t row) {
    cast->to->strs[row] = cell_text(cast->arena, &cast->from, row);
    return true;
}

static bool is_exact(const Type *type) {
    return type->kind >= TYPE_BOOLEAN && type->kind <= TYPE_DECIMAL;
}

/* Whether the target is a decimal that holds every value of the source. */
static bool decimal_holds(Arena *arena, const Type *target, const Type *source) {
    if (target->kind != TYPE_DECIMAL || !is_exact(source)) return false;
    source = coerce_as_decimal(arena, source);
    return target->scale >= source->scale && target->precision - target->scale >= source->precision - source->scale;
}

static void cast_from_text(const Cast *cast) {
    Cast rest = *cast;
    rest.rows = parse_together(cast);
    switch (cast->target->kind) {
    case TYPE_BOOLEAN: convert(&rest, text_to_boolean); break;
    case TYPE_TIMESTAMP: convert(&rest, text_to_timestamp); break;
    default: convert(&rest, text_to_scalar);
    }
}

static void cast_from_number(const Cast *cast) {
    const Type *source = cast->source;
    switch (cast->target->kind) {
    case TYPE_BOOLEAN: convert(cast, to_boolean); break;
    case TYPE_DATE: convert(cast, timestamp_to_date); break;
    case TYPE_TIMESTAMP: convert(cast, number_to_timestamp); break;
    case TYPE_DECIMAL:
        if (decimal_holds(cast->arena, cast->target, source))
            convert(cast, widen_decimal);
        else
            convert(cast, to_decimal);
        break;
    case TYPE_FLOAT:
    case TYPE_DOUBLE:
        if (source->kind <= TYPE_BIGINT)
            convert(cast, integer_to_floating);
        else
            convert(cast, to_floating);
        break;
    default:
        if (source->kind == TYPE_DECIMAL)
            convert(cast, decimal_to_integer);
        else if (source->phys == PHYS_DOUBLE)
            convert(cast, floating_to_integer);
        else
            convert(cast, integer_to_integer);
    }
}

static void cast_scalars(const Cast *cast) {
    if (cast->target->kind == TYPE_BINARY)
        convert(cast, to_binary);
    else if (type_is_text(cast->target) && (cast->source->phys == PHYS_STR || cast->source->kind == TYPE_BOOLEAN))
        convert(cast, to_text);
    else if (type_is_text(cast->target))
        print_together(cast);
    else if (cast->source->phys == PHYS_STR)
        cast_from_text(cast);
    else if (cast->source->kind != TYPE_DATE)
        cast_from_number(cast);
    else if (cast->target->kind == TYPE_TIMESTAMP)
        convert(cast, date_to_timestamp);
    else
        convert(cast, never);
}

/* The items are gathered first: the children may be shared with, and as large as, a whole table. */
static void cast_items(const Cast *cast) {
    size_t count = 0;
    FOR_EACH_ROW (row, cast->rows) {
        cast->to->ranges[row] = (Range){(uint32_t)count, cell_range(&cast->from, row).count};
        count += cast->to->ranges[row].count;
    }

    uint32_t *items = arena_alloc(cast->arena, count * sizeof *items), *next = items;
    FOR_EACH_ROW (row, cast->rows) {
        Range range = cell_range(&cast->from, row);
        for (uint32_t k = 0; k < range.count; k++) *next++ = range.start + k;
    }

    cast->to->item_count = count;
    for (size_t i = 0; i < cast->target->child_count; i++) {
        const Vector *child = vector_gather(cast->arena, cast->from.children[i], items, count);
        cast->to->children[i] =
            cast_vector(cast->arena, child, count, selection_all(cast->arena, count), cast->target->children[i]);
    }
}

static void cast_fields(const Cast *cast, size_t count) {
    for (size_t i = 0; i < cast->target->child_count; i++) {
        if (i < cast->source->child_count)
            cast->to->children[i] =
                cast_vector(cast->arena, cast->from.children[i], count, cast->rows, cast->target->children[i]);
        else
            FOR_EACH_ROW (row, cast->rows) cell_set_null(cast->to->children[i], row);
    }
}

/* Whether every value keeps its bits, so that the cast costs nothing. */
static bool is_relabelling(Arena *arena, const Type *from, const Type *to) {
    if (from->phys != to->phys || type_is_nested(from)) return false;
    if (to->kind == TYPE_DECIMAL) return from->scale == to->scale && decimal_holds(arena, to, from);
    if (from->kind == to->kind) return from->length <= to->length;
    if (type_is_integer(to)) return from->kind < to->kind;
    return to->kind == TYPE_DOUBLE || to->kind == TYPE_STRING || (to->kind == TYPE_BINARY && from->kind != TYPE_CHAR);
}

Vector *cast_vector(Arena *arena, const Vector *from, size_t count, Selection rows, const Type *to) {
    if (is_relabelling(arena, from->type, to)) return vector_retype(arena, from, to);
    if (vector_is_constant(from)) rows = selection_all(arena, count = 1);
    Cast cast = {arena, *from, vector_create(arena, to, count), from->type, to, selection_not_null(arena, rows, from)};
    if (from->has_nulls)
        FOR_EACH_ROW (row, rows) cast.to->nulls[row] = cell_is_null(from, row);
    cast.to->has_nulls = from->has_nulls;
    cast.to->mask = from->mask;

    if (type_is_nested(to) ? from->type->kind != to->kind : !coerce_can_cast(from->type, to))
        convert(&cast, never);
    else if (to->phys == PHYS_LIST)
        cast_items(&cast);
    else if (to->phys == PHYS_STRUCT)
        cast_fields(&cast, count);
    else
        cast_scalars(&cast);
    return cast.to;
}

static Error *cast_kernel(Call *call) {
    call->out = cast_vector(call->scratch, call->args[0], call->out->capacity, call->rows, call->expr->type);
    return NULL;
}

const Function cast_function = {"cast", "(any x) -> any", .id = FN_CAST,
                                .flags = FUNCTION_HIDDEN | FUNCTION_TAKES_NULLS, .kernel = cast_kernel};

/* A type's name used as a function. */
static Error *bind_conversion(Binding *binding) {
    const Expr *call = binding->call;
    return resolve_cast(binding->context, call->span, call->args.at[0], call->type, &binding->replacement);
}

#define CONVERSION(type, sql, answer)                                                                                  \
    {                                                                                                                  \
        type, "(primitive x) -> " type, .bind = bind_conversion, .help = "Converts x to " type ", as CAST does.",      \
                                        .example = {type "(" sql ")", answer},                                         \
    }

static const Function ROWS[] = {
    CONVERSION("boolean", "'no'", "false"),
    CONVERSION("tinyint", "'12'", "12"),
    CONVERSION("smallint", "'12'", "12"),
    CONVERSION("int", "'12.9'", "12"),
    CONVERSION("bigint", "12.9", "12"),
    CONVERSION("float", "'1e3'", "1000.0"),
    CONVERSION("double", "12", "12.0"),
    CONVERSION("string", "true", "TRUE"),
    CONVERSION("binary", "'abc'", "abc"),
    CONVERSION("date", "'2024-2-9'", "2024-02-09"),
    CONVERSION("timestamp", "'2024-02-09'", "2024-02-09 00:00:00"),
    CONVERSION("interval_year_month", "'1-2'", "1-2"),
    CONVERSION("interval_day_time", "'1 2:3:4'", "1 02:03:04.000000000"),
};

const FunctionGroup cast_functions = FUNCTION_GROUP("Conversions", ROWS);
