#include "base/types/convert.h"

#include "base/text/json.h"
#include "base/text/utf8.h"
#include "base/types/datetime.h"
#include "base/types/decimal.h"

Str text_fit(const Type *type, Str text) {
    if (type->kind == TYPE_VARCHAR || type->kind == TYPE_CHAR) text = utf8_prefix(text, (size_t)type->length);
    if (type->kind == TYPE_CHAR)
        while (text.len && text.ptr[text.len - 1] == ' ') text.len--;
    return text;
}

static bool parse_value(Vector *vector, size_t row, Str text) {
    const Type *type = vector->type;
    Int128 decimal;
    switch (type->kind) {
    case TYPE_BOOLEAN:
        vector->ints[row] = str_is_nocase(text, "true");
        return vector->ints[row] || str_is_nocase(text, "false");
    case TYPE_TINYINT: return integer_parse(text, &vector->ints[row]) && vector->ints[row] == (int8_t)vector->ints[row];
    case TYPE_SMALLINT:
        return integer_parse(text, &vector->ints[row]) && vector->ints[row] == (int16_t)vector->ints[row];
    case TYPE_INT: return integer_parse(text, &vector->ints[row]) && vector->ints[row] == (int32_t)vector->ints[row];
    case TYPE_BIGINT: return integer_parse(text, &vector->ints[row]);
    case TYPE_DECIMAL:
        if (!decimal_parse(text, type->precision, type->scale, &decimal)) return false;
        cell_set_decimal(vector, row, decimal);
        return true;
    case TYPE_FLOAT: return float_parse(text, &vector->doubles[row]);
    case TYPE_DOUBLE: return double_parse(text, &vector->doubles[row]);
    case TYPE_STRING:
    case TYPE_VARCHAR:
    case TYPE_CHAR:
    case TYPE_BINARY: vector->strs[row] = text_fit(type, text); return true;
    case TYPE_DATE: return date_parse(text, &vector->ints[row]);
    case TYPE_TIMESTAMP: return timestamp_parse(text, &vector->int128s[row]);
    case TYPE_INTERVAL_YEAR_MONTH: return year_month_parse(text, &vector->ints[row]);
    case TYPE_INTERVAL_DAY_TIME: return day_time_parse(text, &vector->int128s[row]);
    default: return false;
    }
}

bool cell_parse(Vector *vector, size_t row, Str text) {
    bool parsed = parse_value(vector, row, text);
    vector->nulls[row] = !parsed;
    vector->has_nulls |= !parsed;
    return parsed;
}

char *cell_print_short(char *out, const Vector *vector, size_t row) {
    switch (vector->type->kind) {
    case TYPE_BOOLEAN: return cell_int(vector, row) ? mempcpy(out, "true", 4) : mempcpy(out, "false", 5);
    case TYPE_DECIMAL: return decimal_print(out, cell_decimal(vector, row), vector->type->scale);
    case TYPE_FLOAT: return float_print(out, (float)cell_double(vector, row));
    case TYPE_DOUBLE: return double_print(out, cell_double(vector, row));
    case TYPE_DATE: return date_print(out, cell_int(vector, row));
    case TYPE_TIMESTAMP: return timestamp_print(out, cell_int128(vector, row));
    case TYPE_INTERVAL_YEAR_MONTH: return year_month_print(out, cell_int(vector, row));
    case TYPE_INTERVAL_DAY_TIME: return day_time_print(out, cell_int128(vector, row));
    default: return integer_print(out, cell_int(vector, row));
    }
}

size_t text_padding(const Type *type, Str text) {
    if (type->kind != TYPE_CHAR) return 0;
    size_t length = utf8_length(text);
    return (size_t)type->length - MIN_OF(length, (size_t)type->length);
}

void cell_print(Buffer *out, const Vector *vector, size_t row) {
    const Type *type = vector->type;
    if (cell_is_null(vector, row)) {
        buffer_add(out, STR("NULL"));
    } else if (type->phys == PHYS_STR) {
        buffer_add(out, cell_str(vector, row));
        if (type->kind == TYPE_CHAR) buffer_repeat(out, ' ', text_padding(type, cell_str(vector, row)));
    } else if (type_is_nested(type)) {
        cell_print_json(out, vector, row);
    } else {
        char *end = cell_print_short(buffer_reserve(out, PRINT_BYTES), vector, row);
        out->len = (size_t)(end - out->ptr);
    }
}

static void print_json_scalar(Buffer *out, const Vector *vector, size_t row) {
    const Type *type = vector->type;
    if (type_is_text(type)) {
        json_add_string(out, cell_str(vector, row));
        out->len--; /* the padding goes inside the quotes */
        buffer_repeat(out, ' ', text_padding(type, cell_str(vector, row)));
        buffer_add_char(out, '"');
    } else if (type->kind == TYPE_DECIMAL) {
        int scale = type->scale;
        Int128 unscaled = decimal_strip_zeros(cell_decimal(vector, row), &scale);
        char *end = decimal_print(buffer_reserve(out, PRINT_BYTES), unscaled, scale);
        out->len = (size_t)(end - out->ptr);
    } else {
        bool quoted = type_is_time(type);
        if (quoted) buffer_add_char(out, '"');
        cell_print(out, vector, row);
        if (quoted) buffer_add_char(out, '"');
    }
}

void cell_print_json_with(Buffer *out, const Vector *vector, size_t row, JsonScalarPrinter *print_scalar,
                          const void *context) {
    const Type *type = vector->type;
    if (cell_is_null(vector, row)) {
        buffer_add(out, STR("null"));
        return;
    }

    if (!type_is_nested(type)) {
        print_scalar(context, out, vector, row, false);
        return;
    }

    bool is_struct = type->kind == TYPE_STRUCT;
    Range range = is_struct ? (Range){0, (uint32_t)type->child_count} : cell_range(vector, row);
    buffer_add_char(out, type->kind == TYPE_ARRAY ? '[' : '{');
    for (size_t i = range.start; i < range.start + range.count; i++) {
        if (i > range.start) buffer_add_char(out, ',');
        if (is_struct) json_add_string(out, type->names[i]);
        if (type->kind == TYPE_MAP) print_scalar(context, out, vector->children[0], i, true);
        if (type->kind != TYPE_ARRAY) buffer_add_char(out, ':');
        const Vector *child = vector->children[is_struct ? i : type->child_count - 1];
        cell_print_json_with(out, child, is_struct ? cell_index(vector, row) : i, print_scalar, context);
    }
    buffer_add_char(out, type->kind == TYPE_ARRAY ? ']' : '}');
}

static void print_as_shell(const void *context, Buffer *out, const Vector *vector, size_t row, bool is_key) {
    (void)context;
    if (is_key)
        cell_print_json(out, vector, row);
    else
        print_json_scalar(out, vector, row);
}

void cell_print_json(Buffer *out, const Vector *vector, size_t row) {
    cell_print_json_with(out, vector, row, print_as_shell, NULL);
}

Str cell_text(Arena *arena, const Vector *vector, size_t row) {
    Buffer text = {.arena = arena};
    cell_print(&text, vector, row);
    *buffer_reserve(&text, 1) = '\0';
    return buffer_str(&text);
}

double cell_to_double(const Vector *vector, size_t row) {
    if (vector->type->phys == PHYS_DOUBLE) return cell_double(vector, row);
    return decimal_to_double(cell_decimal(vector, row), vector->type->scale);
}
