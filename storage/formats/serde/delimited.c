/* Hive's own text format, LazySimpleSerDe: one separator byte for each level of nesting, no quotes, and an optional
 * escape. MultiDelimitSerDe is the same with a longer delimiter between fields, and ColumnarSerDe with none. */
#include "base/text/scan.h"
#include "base/text/utf8.h"
#include "base/types/convert.h"
#include "storage/formats/serde/fields.h"
#include "storage/formats/serde/text_encoder.h"

/* Options. */

enum { USUAL_LEVELS = 8, EXTENDED_LEVELS = 24 };

/* A property that names one byte: by its number, or as the low byte of its first character. */
static int property_byte(PropertyList properties, const char *key, int fallback) {
    Str value = property_get(properties, key);
    int64_t number;
    if (value.len == 0) return fallback;
    bool numeric = integer_parse(value, &number) && number == (int8_t)number && !memchr(value.ptr, '.', value.len);
    return (uint8_t)(numeric ? number : utf8_take(&value));
}

static Str make_separators(Arena *arena, PropertyList properties) {
    Buffer all = {.arena = arena};
    buffer_add_char(
        &all, (char)property_byte(properties, "field.delim", property_byte(properties, "serialization.format", 1)));
    /* Hive spelled it so until version 3. */
    buffer_add_char(
        &all, (char)property_byte(properties, "collection.delim", property_byte(properties, "colelction.delim", 2)));
    buffer_add_char(&all, (char)property_byte(properties, "mapkey.delim", 3));

    /* Deeper levels take the control characters that mean nothing else, and then the bytes beyond ASCII. */
    for (int byte = 4; byte < 256; byte++)
        if (byte >= 128 || (byte < ' ' && !strchr("\t\n\f\r\033", byte))) buffer_add_char(&all, (char)byte);
    if (!property_flag(properties, "hive.serialization.extend.additional.nesting.levels", false))
        all.len = property_flag(properties, "hive.serialization.extend.nesting.levels", false) ? EXTENDED_LEVELS
                                                                                               : USUAL_LEVELS;
    return buffer_str(&all);
}

static size_t levels_needed(const Type *type) {
    size_t below = 0;
    for (size_t i = 0; i < type->child_count; i++) {
        size_t levels = levels_needed(type->children[i]);
        below = MAX_OF(below, levels);
    }
    return type_is_nested(type) ? field_levels(type) + below : 0;
}

/* An escape before n or r means a line break, so those letters cannot themselves be escaped. */
static Error *check_escape(const TextOptions *options) {
    Str special = str_slice(options->separators, 0, 3), marker = options->null.text;
    int escape = options->rules.escape;
    bool clashes = escape == 'n' || escape == 'r' || memchr(special.ptr, escape, special.len) ||
                   memchr(special.ptr, 'n', special.len) || memchr(special.ptr, 'r', special.len) ||
                   (marker.len && (uint8_t)marker.ptr[marker.len - 1] == escape);
    if (!clashes) return NULL;
    return error_hint(
        error_new(
            ERROR_SEMANTIC,
            "the table's escape character clashes with its separators or NULL marker, so rows would not read back"),
        "use ESCAPED BY '\\\\', and separators other than n and r");
}

static Error *configure(Arena *arena, PropertyList properties, TextOptions *options) {
    Str null = property_get(properties, "serialization.null.format");
    options->null = null_marker_make(null.ptr ? null : STR("\\N"));
    options->separators = make_separators(arena, properties);
    options->rules.delimiter = (Str){options->separators.ptr, 1};
    if (options->encoding.len && *options->separators.ptr & 0x80) { /* decoding makes that byte a character */
        Buffer character = {.arena = arena};
        utf8_add(&character, (uint8_t)*options->separators.ptr);
        options->rules.delimiter = buffer_str(&character);
    }
    if (property_get(properties, "escape.delim").ptr)
        options->rules.escape = property_byte(properties, "escape.delim", '\\');
    if (options->writing && options->rules.escape != NO_BYTE) TRY(check_escape(options));

    options->last_takes_rest = property_flag(properties, "serialization.last.column.takes.rest", false);
    options->extended_booleans = property_flag(properties, "hive.lazysimple.extended_boolean_literal",
                                               options->layout->settings.extended_booleans);
    options->base64 = property_flag(properties, "hive.serialization.decode.binary.as.base64", true);

    for (size_t i = 0; i < options->columns.count; i++) {
        const Column *column = &options->columns.at[i];
        if ((options->writing && options->writing->nested_as_json) ||
            levels_needed(column->type) < options->separators.len)
            continue;
        return error_hint(error_new(ERROR_SEMANTIC,
                                    "column %.*s is nested too deeply for delimited text, which has "
                                    "separators for %zu levels",
                                    STR_ARG(column->name), options->separators.len - 1),
                          "add the SerDe property 'hive.serialization.extend.additional.nesting.levels'='true', or "
                          "use STORED AS ORC");
    }
    return NULL;
}

static Error *configure_multi(Arena *arena, PropertyList properties, TextOptions *options) {
    TRY(configure(arena, properties, options));
    Str delimiter = property_get(properties, "field.delim");
    if (delimiter.len == 0 || memchr(delimiter.ptr, '\n', delimiter.len))
        return error_hint(error_new(ERROR_SEMANTIC, "MultiDelimitSerDe needs the text that separates fields"),
                          "add WITH SERDEPROPERTIES ('field.delim'='||')");
    options->rules.delimiter = delimiter;
    return NULL;
}

/* An RCFile keeps the fields apart itself. */
static Error *configure_columnar(Arena *arena, PropertyList properties, TextOptions *options) {
    options->encoding = STR("");
    TRY(configure(arena, properties, options));
    options->rules.delimiter.len = 0;
    return NULL;
}

/* Reading. */

/* Takes the text before the next separator that is not escaped off the front. The last piece leaves *rest NULL. */
static inline Str take_piece(const TextOptions *options, Str *rest, size_t depth) {
    Str text = *rest;
    char separator = options->separators.ptr[depth];
    size_t at = 0;
    while (at < text.len && text.ptr[at] != separator) at += 1 + ((uint8_t)text.ptr[at] == options->rules.escape);
    *rest = at < text.len ? str_slice(text, at + 1, text.len) : (Str){0};
    return (Str){text.ptr, MIN_OF(at, text.len)};
}

static void add_member(const TextOptions *options, Arena *arena, StrList *members, Str text) {
    LIST_PUSH(arena, members, text.ptr ? field_unless_marker(&options->null, text) : text);
}

static bool split_nested(const TextOptions *options, Arena *arena, const Type *type, size_t depth, Str field,
                         StrList *members) {
    if (type->kind == TYPE_STRUCT) {
        for (size_t i = 0; i < type->child_count; i++)
            add_member(options, arena, members, take_piece(options, &field, depth));
        return true;
    }
    if (field.len == 0) return true;
    while (field.ptr) {
        Str member = take_piece(options, &field, depth);
        if (type->kind == TYPE_MAP) add_member(options, arena, members, take_piece(options, &member, depth + 1));
        add_member(options, arena, members, member);
    }
    return true;
}

static Str unescape(Arena *arena, Str field, char escape) {
    char *start = field_allocate(arena, field.len), *to = start;
    for (size_t i = 0; i < field.len; i++) {
        char c = field.ptr[i];
        if (c == escape && i + 1 < field.len) {
            c = field.ptr[++i];
            if (c == 'n' || c == 'r') c = c == 'n' ? '\n' : '\r';
        }
        *to++ = c;
    }
    return (Str){start, (size_t)(to - start)};
}

static void unwrap(const TextOptions *options, Arena *arena, Str *fields, size_t count) {
    int escape = options->rules.escape;
    for (size_t i = 0; escape != NO_BYTE && i < count; i++)
        if (fields[i].len && memchr(fields[i].ptr, escape, fields[i].len))
            fields[i] = unescape(arena, fields[i], (char)escape);
}

static bool parse_scalar(const TextOptions *options, Vector *vector, size_t row, Str field) {
    bool is_letter = vector->type->kind == TYPE_BOOLEAN && options->extended_booleans && field.len == 1;
    if (is_letter && text_starts_with_any(field, "tT1"))
        field = STR("true");
    else if (is_letter && text_starts_with_any(field, "fF0"))
        field = STR("false");
    return cell_parse(vector, row, field);
}

/* Writing. A value is printed first, and then looked over where it lies. */

/* Whether a byte would end a value that lies inside `depth` levels of separators. */
static inline bool ends_value(const TextOptions *options, size_t depth, char c) {
    bool ends = (options->in_lines && (c == '\n' || c == '\r')) ||
                (depth > 0 && c == *options->rules.delimiter.ptr && options->rules.delimiter.len == 1);
    for (size_t level = 1; level < depth; level++) ends |= c == options->separators.ptr[level];
    return ends;
}

static void escape_from(const TextOptions *options, size_t depth, size_t start, Buffer *out) {
    char escape = (char)options->rules.escape;
    size_t len = out->len - start;
    depth = MAX_OF(depth,
                   MIN_OF(USUAL_LEVELS, options->separators.len)); /* Hive escapes its usual separators at any depth */
    char *value = buffer_reserve(out, 2 * len) - len, *to = value;
    const char *copy = memcpy(value + 2 * len, value, len);
    for (size_t i = 0; i < len; i++) {
        char c = copy[i];
        bool escapes = c == escape || c == *options->rules.delimiter.ptr || ends_value(options, depth, c);
        if (escapes) *to++ = escape;
        *to++ = (char)(escapes && c == '\n' ? 'n' : escapes && c == '\r' ? 'r' : c);
    }
    out->len = (size_t)(to - out->ptr);
}

/* Makes the value that starts at `start` safe to read back, or refuses it. */
static Error *protect(const TextOptions *options, size_t depth, size_t start, Buffer *out) {
    bool can_escape = options->rules.escape != NO_BYTE;
    if (can_escape) escape_from(options, depth, start, out);
    Str value = str_slice(buffer_str(out), start, out->len);
    for (size_t i = 0; !can_escape && i < value.len; i++) {
        if (LIKELY(!ends_value(options, depth, value.ptr[i]))) continue;
        bool line_break = value.ptr[i] == '\n' || value.ptr[i] == '\r';
        return error_hint(text_refuse_value(value, line_break ? "holds a line break" : "holds the table's delimiter"),
                          "give the table ESCAPED BY '\\\\'%s, or use STORED AS ORC",
                          line_break ? "" : " or another delimiter");
    }

    /* With an empty marker the table says that it does not tell '' from NULL. */
    if (value.len == 0 || !str_equal(value, options->null.text)) return NULL;
    char last = value.ptr[value.len - 1];
    if (!can_escape || last == 'n' || last == 'r' || memchr(value.ptr, options->rules.escape, value.len))
        return error_hint(text_refuse_value(value, "is the table's NULL marker"),
                          "give the table ESCAPED BY '\\\\' or another NULL DEFINED AS, or use STORED AS ORC");

    /* Escaping its last character sets it apart from the marker. */
    out->ptr[out->len - 1] = (char)options->rules.escape;
    buffer_add_char(out, last);
    return NULL;
}

/* Adds a separator or the NULL marker, neither of which can be escaped. */
static Error *add_syntax(const TextOptions *options, size_t depth, Str text, Buffer *out) {
    for (size_t i = 0; i < text.len && !options->writing->unchecked; i++)
        if (UNLIKELY(ends_value(options, depth, text.ptr[i])))
            return error_hint(
                error_new(ERROR_DATA,
                          "the table's separators and NULL marker share a character, so the value would not read back"),
                "give FIELDS, COLLECTION ITEMS and MAP KEYS each a terminator of its own");
    buffer_add(out, text);
    return NULL;
}

static Error *encode_cell(const TextOptions *options, const Vector *vector, size_t row, size_t depth, Buffer *out);

static Error *encode_nested(const TextOptions *options, const Vector *vector, size_t row, size_t depth, Buffer *out) {
    const Type *type = vector->type;
    Range range = cell_child_rows(vector, row);
    size_t start = out->len;
    bool has_null_key = false;
    for (size_t item = range.start; item < range.start + range.count; item++) {
        has_null_key |= type->kind == TYPE_MAP && cell_is_null(vector->children[0], item);
        for (size_t i = 0; i < type->child_count; i++) {
            size_t level = depth + (i > 0 && type->kind == TYPE_MAP);
            if (i > 0 || item > range.start)
                TRY(add_syntax(options, level, str_slice(options->separators, level, level + 1), out));
            /* A map's value may hold the separator of key and value, since only the first one counts. */
            bool is_value = type->kind == TYPE_MAP && i == 1 && !type_is_nested(type->children[i]);
            TRY(encode_cell(options, vector->children[i], item, depth + field_levels(type) - is_value, out));
        }
    }

    /* array('') is written like array(), and array(NULL) like NULL. */
    Str text = str_slice(buffer_str(out), start, out->len);
    const char *outcome = NULL;
    if (has_null_key)
        outcome = "without its NULL key";
    else if (text.len && str_equal(text, options->null.text))
        outcome = "as NULL";
    else if (text.len == 0 && options->null.text.len && type->kind == TYPE_ARRAY && range.count)
        outcome = "as an empty array";
    return outcome ? format_lossy_value(options->writing, out->arena, vector, row, outcome) : NULL;
}

static Error *encode_cell(const TextOptions *options, const Vector *vector, size_t row, size_t depth, Buffer *out) {
    size_t start = out->len;
    if (cell_is_null(vector, row)) return add_syntax(options, depth, options->null.text, out);
    if (type_is_nested(vector->type) && !options->writing->nested_as_json)
        return encode_nested(options, vector, row, depth, out);
    if (vector->type->kind == TYPE_BINARY)
        field_add_binary(options, out, cell_str(vector, row));
    else
        cell_print(out, vector, row);
    return options->writing->unchecked && options->rules.escape == NO_BYTE ? NULL : protect(options, depth, start, out);
}

/* A longer delimiter can also be formed by the end of a field and the start of the delimiter after it. */
static Error *check_long_delimiter(const TextOptions *options, Str field_and_delimiter, size_t field_len) {
    size_t found = str_find(field_and_delimiter, options->rules.delimiter);
    if (found >= field_len || options->rules.escape != NO_BYTE) return NULL;
    return error_hint(text_refuse_value((Str){field_and_delimiter.ptr, field_len}, "runs into the table's delimiter"),
                      "give the table another field.delim, or use STORED AS ORC");
}

static Error *encode_row(const TextOptions *options, const Batch *batch, size_t row, Buffer *out) {
    for (size_t i = 0; i < options->columns.count; i++) {
        size_t start = out->len;
        Error *failure = encode_cell(options, batch->columns[i], row, 1, out);
        size_t len = out->len - start;
        if (!failure && i + 1 < options->columns.count) failure = add_syntax(options, 0, options->rules.delimiter, out);
        if (!failure && options->rules.delimiter.len > 1)
            failure = check_long_delimiter(options, str_slice(buffer_str(out), start, out->len), len);
        if (failure) return error_prefix(failure, "cannot write column %.*s", STR_ARG(options->columns.at[i].name));
    }
    return NULL;
}

/* A loop that compilers turn into vector instructions. */
static VECTORIZED size_t count_field_ends(Str text, char delimiter) {
    enum { STRIDE = 128 };
    size_t count = 0, at = 0;
    for (; at + STRIDE <= text.len; at += STRIDE) {
        uint8_t some = 0;
        for (size_t i = at; i < at + STRIDE; i++)
            some += (text.ptr[i] == delimiter) | (text.ptr[i] == '\n') | (text.ptr[i] == '\r');
        count += some;
    }
    for (; at < text.len; at++) count += text.ptr[at] == delimiter || text.ptr[at] == '\n' || text.ptr[at] == '\r';
    return count;
}

static bool may_print_as_marker(Arena *arena, const Vector *vector, size_t count, Str marker) {
    Vector *value = vector_create(arena, vector->type, 1);
    if (marker.len == 0 || !cell_parse(value, 0, marker)) return false;
    if (vector->type->phys != PHYS_STR) return true;
    Str text = cell_str(value, 0);
    for (size_t row = 0; row < count; row++)
        if (!cell_is_null(vector, row) && str_equal(cell_str(vector, row), text)) return true;
    return false;
}

/* Writes flat rows without looking inside their values. If the text then has just one delimiter or line end for each
 * field, no value held one. */
static bool encode_batch(const TextOptions *options, const Batch *batch, Buffer *out, size_t *ends) {
    Batch fields = {batch->count, options->columns.count, batch->columns};
    char delimiter = *options->rules.delimiter.ptr;
    if (options->rules.escape != NO_BYTE || options->rules.delimiter.len > 1 || delimiter == '\n' || delimiter == '\r')
        return false;
    for (size_t i = 0; i < fields.column_count; i++) {
        const Vector *vector = fields.columns[i];
        if (type_is_nested(vector->type) || vector->type->kind == TYPE_BINARY ||
            may_print_as_marker(out->arena, vector, fields.count, options->null.text))
            return false;
    }

    batch_print(out->arena, &fields, delimiter, options->null.text, out, ends);
    return count_field_ends(buffer_str(out), delimiter) == fields.count * fields.column_count;
}

#define DELIMITED_CALLBACKS                                                                                            \
    .split_nested = split_nested, .unwrap = unwrap, .parse_scalar = parse_scalar, .encode_row = encode_row,            \
    .encode_batch = encode_batch

const SerDe SERDE_LAZY_SIMPLE = {.class_name = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
                                 .text = &(const TextSerDe){.configure = configure, DELIMITED_CALLBACKS}};
const SerDe SERDE_MULTI_DELIMIT = {.class_name = "org.apache.hadoop.hive.serde2.MultiDelimitSerDe",
                                   .text = &(const TextSerDe){.configure = configure_multi, DELIMITED_CALLBACKS}};
const SerDe SERDE_COLUMNAR = {.class_name = "org.apache.hadoop.hive.serde2.columnar.ColumnarSerDe",
                              .text = &(const TextSerDe){.configure = configure_columnar, DELIMITED_CALLBACKS}};
