#include "storage/formats/serde/fields.h"

#include "base/text/utf8.h"
#include "base/types/convert.h"
#include "base/types/decimal.h"
#include "storage/formats/serde/column_parser.h"

#include <ctype.h>
#include <float.h>
#include <nettle/base64.h>

char *field_allocate(Arena *arena, size_t size) {
    return arena_zalloc(arena, size + FIELD_PADDING);
}

Str field_copy(Arena *arena, Str text) {
    char *copy = field_allocate(arena, text.len);
    str_put(copy, text);
    return (Str){copy, text.len};
}

/* Finding fields. */

/* `gap` is the length of what precedes the field: the delimiter, or for the first field a line end. */
static ALWAYS_INLINE Str locate(const IndexedColumn *column, uint32_t gap, bool takes_rest, size_t row) {
    uint32_t entry = column->lines[row] + column->column, line_end = column->lines[row + 1];
    if (UNLIKELY(entry >= line_end)) return (Str){0};
    uint32_t start = column->ends[entry] + gap;
    return (Str){column->text + start, column->ends[takes_rest ? line_end : entry + 1] - start};
}

/* The same, if every line has `width` fields, and the column is one of them. */
static ALWAYS_INLINE Str locate_in_grid(const IndexedColumn *column, uint32_t gap, size_t row) {
    const uint32_t *entry = column->ends + column->lines[0] + column->column + row * column->width;
    uint32_t start = entry[0] + gap;
    return (Str){column->text + start, entry[1] - start};
}

static bool is_in_grid(const IndexedColumn *column) {
    return column->column < column->width;
}

static uint32_t gap_before(const TextOptions *options, const IndexedColumn *column) {
    return column->column == 0 ? 1 : (uint32_t)options->rules.delimiter.len;
}

static bool takes_rest(const TextOptions *options, const IndexedColumn *column) {
    return options->last_takes_rest && column->column + 1 == options->columns.count;
}

static void locate_all(const TextOptions *options, IndexedColumn column, Selection rows, Str *restrict fields) {
    const NullMarker null = options->null;
    uint32_t gap = gap_before(options, &column);
    bool rest = takes_rest(options, &column), may_be_blank = options->blank_is_null && column.column == 0;
    if (is_in_grid(&column) && !rest && !(may_be_blank && column.width == 1)) {
        bool may_be_null = false;
        for (size_t k = 0; k < rows.count; k++) {
            fields[k] = locate_in_grid(&column, gap, rows.rows[k]);
            may_be_null |= fields[k].len == null.text.len;
        }
        for (size_t k = 0; may_be_null && k < rows.count; k++) fields[k] = field_unless_marker(&null, fields[k]);
        return;
    }

    FOR_EACH_ROW (row, rows) {
        Str field = locate(&column, gap, rest, row);
        bool missing = !field.ptr || (may_be_blank && *field.ptr == '\n' && field.len == 0);
        *fields++ = UNLIKELY(missing) ? (Str){0} : field_unless_marker(&null, field);
    }
}

Str field_in_index(const TextOptions *options, const IndexedColumn *column, size_t row) {
    Str field = {0};
    locate_all(options, *column, (Selection){&(uint32_t){(uint32_t)row}, 1}, &field);
    return field;
}

/* Fields that do not parse. */

bool field_has_value(Str field) {
    field = str_trim(field);
    return field.len && !str_is_nocase(field, "NULL") && !str_is(field, "\"\"");
}

static void note_unparsed(FieldConverter *converter, Str field) {
    if (field_has_value(field) && converter->unparsed_count++ == 0) converter->first_unparsed = field;
}

void fields_report(const FieldConverter *converter, const ReadSpec *spec, size_t column, const DataFile *file) {
    enum { SHOWN_CHARACTERS = 60 };
    const Column *declared = &spec->layout.columns.at[column];
    if (converter->unparsed_count)
        bad_values_add(spec->bad_values, converter->unparsed_count, "'%.*s' in %s column %.*s of %s",
                       STR_ARG(utf8_prefix(converter->first_unparsed, SHOWN_CHARACTERS)),
                       type_kind_name(declared->type->kind), STR_ARG(declared->name), file->path.ptr);
}

/* Binaries. Hive 4 writes base64 without padding, and takes a field that is not base64 as the bytes themselves. */

void field_add_binary(const TextOptions *options, Buffer *out, Str bytes) {
    if (!options->base64 || bytes.len == 0) {
        buffer_add(out, bytes);
        return;
    }
    base64_encode_raw(buffer_reserve(out, BASE64_ENCODE_RAW_LENGTH(bytes.len)), bytes.len, (const uint8_t *)bytes.ptr);
    out->len += (bytes.len * 4 + 2) / 3;
}

static Str decode_binary(Arena *arena, Str field) {
    size_t digits = 0;
    while (digits < field.len &&
           (isalnum((uint8_t)field.ptr[digits]) || field.ptr[digits] == '+' || field.ptr[digits] == '/'))
        digits++;
    Str padding = str_slice(field, digits, field.len);
    if (digits % 4 == 1 || (padding.len && !str_equal(padding, (Str){"==", (4 - digits % 4) % 4}))) return field;

    struct base64_decode_ctx state;
    size_t size = BASE64_DECODE_LENGTH(digits);
    char *bytes = arena_alloc(arena, size);
    base64_decode_init(&state);
    base64_decode_update(&state, &size, (uint8_t *)bytes, digits, field.ptr);
    return (Str){bytes, size};
}

/* Scalars. */

static VECTORIZED Vector *convert_strings(const TextOptions *options, Arena *arena, const Type *type, Str *fields,
                                          size_t count) {
    Vector *vector = vector_create(arena, type, 0);
    uint8_t *restrict nulls = arena_alloc(arena, count), any = 0;
    for (size_t row = 0; row < count; row++) any |= nulls[row] = !fields[row].ptr;
    *vector =
        (Vector){.type = type, .mask = SIZE_MAX, .strs = fields, .nulls = nulls, .has_nulls = any, .capacity = count};
    if (type->kind == TYPE_STRING) return vector;

    for (size_t row = 0; row < count; row++)
        fields[row] = type->kind == TYPE_BINARY && options->base64 ? decode_binary(arena, fields[row])
                                                                   : text_fit(type, fields[row]);
    return vector;
}

/* Parsers of the usual shapes. Each returns false to leave a field to parse_unusual. */

static ALWAYS_INLINE bool parse_boolean(Str field, int64_t *out) {
    uint64_t word = word_at(field.ptr);
    bool is_true = (field.len == 4) & (swar_keep(word ^ word_at("true    "), 4) == 0);
    *out = is_true;
    return is_true | ((field.len == 5) & (swar_keep(word ^ word_at("false   "), 5) == 0));
}

static ALWAYS_INLINE bool parse_integer(TypeKind kind, Str field, int64_t *out) {
    uint64_t minus = swar_take_minus(&field), number;
    if (!swar_unsigned(field, &number)) return false;
    *out = (int64_t)((number ^ (0 - minus)) + minus); /* negates without a branch */
    int bits = 8 << (kind - TYPE_TINYINT);
    return number >> (bits - 1) == 0;
}

static ALWAYS_INLINE bool parse_decimal(const Type *type, Str field, Vector *vector, size_t row) {
    uint64_t minus = swar_take_minus(&field), number;
    size_t places;
    if (!swar_fraction(field, &number, &places)) return false;
    size_t zeros = (size_t)type->scale - places; /* wraps around if the number needs rounding */
    if (zeros >= COUNT_OF(POWERS_OF_TEN)) return false;

    UInt128 magnitude = (UInt128)number * POWERS_OF_TEN[zeros];
    if (type->phys == PHYS_INT)
        vector->ints[row] = (int64_t)(((uint64_t)magnitude ^ (0 - minus)) + minus);
    else
        vector->int128s[row] = (Int128)((magnitude ^ (0 - (UInt128)minus)) + minus);
    return magnitude < (UInt128)DECIMAL_POWERS[type->precision];
}

/* Clinger's fast path: dividing one exact number by another rounds only once. */
static ALWAYS_INLINE bool parse_floating(bool single, Str field, double *out) {
    static const double signs[] = {1, -1};
    double sign = signs[swar_take_minus(&field)];
    uint64_t number;
    size_t places;
    if (!swar_fraction(field, &number, &places)) return false;

    int64_t power = (int64_t)POWERS_OF_TEN[places];
    if (single) {
        enum { EXACT_FLOAT_POWERS = 10 };
        *out = sign * ((float)(int64_t)number / (float)power);
        return number >> FLT_MANT_DIG == 0 && places <= EXACT_FLOAT_POWERS;
    }
    if (LIKELY(number >> DBL_MANT_DIG == 0))
        *out = sign * ((double)(int64_t)number / (double)power);
    else
        *out = sign * scientific_to_double((Scientific){number, -(int)places});
    return true;
}

/* `kind` is a constant, in which TYPE_BIGINT stands for all integers and TYPE_VOID for types with no usual shape. */
static ALWAYS_INLINE bool parse_usual(TypeKind kind, const Type *type, Vector *vector, size_t row, Str field) {
    switch (kind) {
    case TYPE_BOOLEAN: return parse_boolean(field, &vector->ints[row]);
    case TYPE_BIGINT: return parse_integer(type->kind, field, &vector->ints[row]);
    case TYPE_DECIMAL: return parse_decimal(type, field, vector, row);
    case TYPE_FLOAT:
    case TYPE_DOUBLE: return parse_floating(kind == TYPE_FLOAT, field, &vector->doubles[row]);
    default: return false;
    }
}

static __attribute__((noinline)) void parse_unusual(FieldConverter *converter, Vector *vector, size_t row, Str field) {
    const TextOptions *options = converter->options;
    if (vector->type->kind == TYPE_TIMESTAMP && options->timestamp_formats &&
        timestamp_formats_parse(options->timestamp_formats, field, &vector->int128s[row]))
        return;
    if (options->serde->parse_scalar ? options->serde->parse_scalar(options, vector, row, field)
                                     : cell_parse(vector, row, field))
        return;
    cell_set_null(vector, row);
    note_unparsed(converter, field);
}

/* The fields are either listed and unwrapped, or still in the text (`listed` is NULL). Parsing them from there saves
 * a pass. */
typedef struct {
    const Str *listed;
    IndexedColumn column;
    uint32_t gap;
    const uint32_t *rows;
} FieldSource;

static ALWAYS_INLINE Str field_at(const FieldSource *source, size_t k) {
    return source->listed ? source->listed[k] : locate(&source->column, source->gap, false, source->rows[k]);
}

/* `width` is a constant: the words to load of each field. */
static ALWAYS_INLINE void load_words(FieldSource source, size_t count, size_t width, uint64_t *restrict words,
                                     uint32_t *restrict lengths) {
    static const char nothing[TIMESTAMP_WORDS * sizeof *words];
    bool in_grid = !source.listed && is_in_grid(&source.column);
    for (size_t k = 0; in_grid && k < count; k++) {
        Str field = locate_in_grid(&source.column, source.gap, source.rows[k]);
        lengths[k] = (uint32_t)field.len;
        memcpy(words + k * width, field.ptr, width * sizeof *words);
    }
    for (size_t k = 0; !in_grid && k < count; k++) {
        Str field = field_at(&source, k);
        lengths[k] = (uint32_t)field.len;
        memcpy(words + k * width, field.ptr ? field.ptr : nothing, width * sizeof *words);
    }
}

/* Leaves to column_parser.h what it can parse, and returns the other rows. The first and last fields show whether a
 * column's numbers are short enough for it. */
static __attribute__((noinline)) Selection parse_together(const FieldConverter *converter, FieldSource source,
                                                          Vector *vector) {
    Arena *arena = converter->arena;
    size_t count = vector->capacity, width = column_parser_words(vector->type), size = width * sizeof(uint64_t);
    bool formatted = vector->type->kind == TYPE_TIMESTAMP && converter->options->timestamp_formats;
    if (count == 0 || width == 0 || formatted ||
        (width == NUMBER_WORDS && MIN_OF(field_at(&source, 0).len, field_at(&source, count - 1).len) > size))
        return selection_all(arena, count);

    uint32_t *lengths = arena_alloc(arena, count * sizeof *lengths);
    ArenaMark mark = arena_mark(arena);
    uint64_t *words = arena_alloc(arena, count * size);
    switch (width) {
    case NUMBER_WORDS: load_words(source, count, NUMBER_WORDS, words, lengths); break;
    case DATE_WORDS: load_words(source, count, DATE_WORDS, words, lengths); break;
    default: load_words(source, count, TIMESTAMP_WORDS, words, lengths); break;
    }
    Selection rest =
        column_parser_run(vector, words, lengths, source.listed ? NO_NULL_MARKER : converter->options->null);
    arena_rewind(arena, mark);
    return rest;
}

static ALWAYS_INLINE void parse_rows(TypeKind kind, FieldConverter *converter, FieldSource source, Selection rows,
                                     Vector *vector) {
    /* Copies, which the compiler can see that no store changes. */
    const NullMarker null = converter->options->null;
    const Type type = *vector->type;
    Vector cells = *vector;

    FOR_EACH_ROW (k, rows) {
        Str field = field_at(&source, k);
        if (field.len == 0 || (!source.listed && field.len == null.text.len && !field_unless_marker(&null, field).ptr))
            cell_set_null(vector, k);
        else if (UNLIKELY(!parse_usual(kind, &type, &cells, k, field)))
            parse_unusual(converter, vector, k, field);
    }
}

static Vector *parse_column(FieldConverter *converter, const Type *type, FieldSource source, size_t count) {
    Vector *vector = vector_create(converter->arena, type, count);
    Selection rest = parse_together(converter, source, vector);
    switch (type_is_integer(type) ? TYPE_BIGINT : type->kind) {
    case TYPE_BOOLEAN: parse_rows(TYPE_BOOLEAN, converter, source, rest, vector); break;
    case TYPE_BIGINT: parse_rows(TYPE_BIGINT, converter, source, rest, vector); break;
    case TYPE_DECIMAL: parse_rows(TYPE_DECIMAL, converter, source, rest, vector); break;
    case TYPE_FLOAT: parse_rows(TYPE_FLOAT, converter, source, rest, vector); break;
    case TYPE_DOUBLE: parse_rows(TYPE_DOUBLE, converter, source, rest, vector); break;
    default: parse_rows(TYPE_VOID, converter, source, rest, vector); break;
    }
    return vector;
}

static Vector *convert_scalars(FieldConverter *converter, const Type *type, Str *fields, size_t count) {
    const TextOptions *options = converter->options;
    if (options->serde->unwrap) options->serde->unwrap(options, converter->arena, fields, count);
    if (type->phys == PHYS_STR) return convert_strings(options, converter->arena, type, fields, count);
    return parse_column(converter, type, (FieldSource){.listed = fields}, count);
}

/* Nested values. */

/* Drops the entries with NULL keys, and all but one of those with equal keys in one map. Each map has a part of one
 * array as its hash table. */
static void drop_unusable_entries(const FieldConverter *converter, Vector *maps) {
    Arena *arena = converter->arena;
    const Vector *keys = maps->children[0];
    uint32_t *slots = ARENA_ARRAY(arena, uint32_t, 2 * maps->item_count); /* a position in `kept`, plus 1 */
    uint32_t *kept = ARENA_ARRAY(arena, uint32_t, maps->item_count), kept_count = 0;

    for (size_t row = 0; row < maps->capacity; row++) {
        Range range = maps->ranges[row];
        uint32_t *table = slots + 2 * (size_t)range.start, first = kept_count;
        size_t size = 2 * (size_t)range.count;
        for (uint32_t entry = range.start; entry < range.start + range.count; entry++) {
            if (cell_is_null(keys, entry)) continue;
            size_t slot = (cell_hash(keys, entry) >> 32) * size >> 32;
            while (table[slot] && cell_compare(keys, kept[table[slot] - 1], keys, entry) != 0) slot = (slot + 1) % size;
            if (table[slot] && !converter->options->last_key_wins) continue;
            if (!table[slot]) table[slot] = ++kept_count;
            kept[table[slot] - 1] = entry;
        }
        maps->ranges[row] = (Range){first, kept_count - first};
    }

    if (kept_count == maps->item_count) return;
    for (size_t i = 0; i < 2; i++) maps->children[i] = vector_gather(arena, maps->children[i], kept, kept_count);
    maps->item_count = kept_count;
}

static Vector *convert(FieldConverter *converter, const Type *type, size_t depth, Str *fields, size_t count) {
    const TextOptions *options = converter->options;
    Arena *arena = converter->arena;
    size_t width = type->child_count;
    if (width == 0) return convert_scalars(converter, type, fields, count);

    Vector *vector = vector_create(arena, type, count);
    StrList members = {0};
    for (size_t row = 0; row < count; row++) {
        size_t first = members.count;
        if (!fields[row].ptr || !options->serde->split_nested ||
            !options->serde->split_nested(options, arena, type, depth, fields[row], &members)) {
            cell_set_null(vector, row);
            note_unparsed(converter, fields[row]);
            members.count = first;
            while (type->kind == TYPE_STRUCT && members.count < first + width) LIST_PUSH(arena, &members, (Str){0});
        }
        if (type->kind != TYPE_STRUCT)
            vector->ranges[row] = (Range){(uint32_t)(first / width), (uint32_t)((members.count - first) / width)};
    }

    size_t child_rows = members.count / width;
    for (size_t i = 0; i < width; i++) {
        Str *own = arena_alloc(arena, child_rows * sizeof(Str));
        for (size_t row = 0; row < child_rows; row++) own[row] = members.at[row * width + i];
        vector->children[i] = convert(converter, type->children[i], depth + field_levels(type), own, child_rows);
    }

    if (type->kind != TYPE_STRUCT) vector->item_count = child_rows;
    if (type->kind == TYPE_MAP) drop_unusable_entries(converter, vector);
    return vector;
}

Vector *fields_convert(FieldConverter *converter, const Type *type, Str *fields, size_t count) {
    return convert(converter, type, 1, fields, count);
}

/* Whether no field needs unwrapping, and the NULL marker cannot be taken for a short number. */
static bool can_parse_in_place(const TextOptions *options) {
    Str marker = options->null.text;
    return options->rules.quote == NO_BYTE && options->rules.escape == NO_BYTE &&
           (marker.len == 0 || !strchr("0123456789", marker.ptr[marker.len - 1]));
}

Vector *fields_convert_indexed(FieldConverter *converter, const Type *type, const IndexedColumn *column,
                               Selection rows) {
    const TextOptions *options = converter->options;
    if (type->phys != PHYS_STR && !type_is_nested(type) && !takes_rest(options, column) && can_parse_in_place(options))
        return parse_column(converter, type,
                            (FieldSource){.column = *column, .gap = gap_before(options, column), .rows = rows.rows},
                            rows.count);

    Str *fields = arena_alloc(converter->arena, rows.count * sizeof *fields);
    locate_all(options, *column, rows, fields);
    return fields_convert(converter, type, fields, rows.count);
}
