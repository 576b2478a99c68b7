#include "storage/formats/serde/avro_schema.h"

#include "base/hash_index.h"
#include "base/limits.h"
#include "base/text/json.h"
#include "base/text/scan.h"

static const struct {
    const char *name;
    TypeKind scalar;
    size_t size;
} KINDS[] = {
    [AVRO_NULL] = {"null", TYPE_VOID, 0},     [AVRO_BOOLEAN] = {"boolean", TYPE_BOOLEAN, 1},
    [AVRO_INT] = {"int", TYPE_INT, 0},        [AVRO_LONG] = {"long", TYPE_BIGINT, 0},
    [AVRO_FLOAT] = {"float", TYPE_FLOAT, 4},  [AVRO_DOUBLE] = {"double", TYPE_DOUBLE, 8},
    [AVRO_BYTES] = {"bytes", TYPE_BINARY, 0}, [AVRO_STRING] = {"string", TYPE_STRING, 0},
    [AVRO_RECORD] = {"record", TYPE_VOID, 0}, [AVRO_ENUM] = {"enum", TYPE_STRING, 0},
    [AVRO_FIXED] = {"fixed", TYPE_BINARY, 0}, [AVRO_ARRAY] = {"array", TYPE_VOID, 0},
    [AVRO_MAP] = {"map", TYPE_VOID, 0},
};

/* Parsing. */

typedef struct {
    Arena *arena;
    StrSet names; /* with their namespaces */
    LIST(AvroType *) named;
} SchemaParser;

/* The value of an object's key, quotes included; its ptr is NULL if there is none. Keys come in any order. */
static Str attribute(Str object, const char *name) {
    Json json = json_start(object);
    if (!json_enter(&json, JSON_OBJECT)) return (Str){0};
    for (JsonValue key; json_next_key(&json, &key);) {
        JsonValue value = json_value(&json);
        if (str_is(key.text, name))
            return value.kind == JSON_STRING ? (Str){value.text.ptr - 1, value.text.len + 2} : value.text;
    }
    return (Str){0};
}

static Str text_attribute(Arena *arena, Str object, const char *name) {
    Json json = json_start(attribute(object, name));
    return json_peek(&json) == JSON_STRING ? json_text(arena, json_value(&json)) : (Str){0};
}

/* -1 unless it is a number from 0 to `most`. */
static int number_attribute(Arena *arena, Str object, const char *name, int most) {
    Str quoted = text_attribute(arena, object, name);
    int64_t number;
    return integer_parse(quoted.ptr ? quoted : attribute(object, name), &number) && number >= 0 && number <= most
               ? (int)number
               : -1;
}

static StrList texts_attribute(Arena *arena, Str object, const char *name) {
    StrList texts = {0};
    Json json = json_start(attribute(object, name));
    if (json_enter(&json, JSON_ARRAY))
        while (json_next_item(&json)) LIST_PUSH(arena, &texts, json_text(arena, json_value(&json)));
    return texts;
}

/* By the specification, a logical type that is unknown or does not fit is ignored. */
static void parse_logical_type(Arena *arena, Str object, AvroType *type) {
    Str name = text_attribute(arena, object, "logicalType");
    int precision = number_attribute(arena, object, "precision", DECIMAL_MAX_PRECISION);
    int scale = attribute(object, "scale").ptr ? number_attribute(arena, object, "scale", precision) : 0;
    int length =
        number_attribute(arena, object, "maxLength", str_is(name, "char") ? CHAR_MAX_LENGTH : VARCHAR_MAX_LENGTH);

    if (str_is(name, "decimal") && type->scalar->kind == TYPE_BINARY && precision > 0 && scale >= 0)
        type->scalar = type_decimal(arena, precision, scale);
    if ((str_is(name, "char") || str_is(name, "varchar")) && type->kind == AVRO_STRING && length > 0)
        type->scalar = type_with_length(arena, str_is(name, "char") ? TYPE_CHAR : TYPE_VARCHAR, length);
    if (str_is(name, "date") && type->kind == AVRO_INT) type->scalar = type_of(TYPE_DATE);

    type->is_local = text_take_word(&name, STR("local-"));
    if (type->kind != AVRO_LONG || !text_take_word(&name, STR("timestamp-"))) return;
    type->scalar = type_of(TYPE_TIMESTAMP);
    type->ticks_per_second = str_is(name, "nanos") ? 1000000000 : str_is(name, "micros") ? 1000000 : 1000;
}

static Str full_name(Arena *arena, Str namespace, Str name) {
    if (namespace.len == 0 || str_find(name, STR(".")) != STR_NOT_FOUND) return name;
    return str_format(arena, "%.*s.%.*s", STR_ARG(namespace), STR_ARG(name));
}

/* Makes a type known by its name, and returns the namespace of what is inside it. */
static Str define(SchemaParser *parser, Str object, Str namespace, AvroType *type) {
    Str own = text_attribute(parser->arena, object, "namespace");
    Str name = full_name(parser->arena, own.ptr ? own : namespace, text_attribute(parser->arena, object, "name"));
    if (str_set_add(parser->arena, &parser->names, name) == parser->named.count)
        LIST_PUSH(parser->arena, &parser->named, type);
    const char *dot = name.len ? memrchr(name.ptr, '.', name.len) : NULL;
    return (Str){name.ptr, dot ? (size_t)(dot - name.ptr) : 0};
}

static Error *parse_type(SchemaParser *parser, Str text, Str namespace, const AvroType **out);

static Error *add_member(SchemaParser *parser, AvroType *type, AvroMember member, Str text, Str namespace) {
    TRY(parse_type(parser, text, namespace, &member.type));
    LIST_PUSH(parser->arena, &type->members, member);
    return NULL;
}

static Error *parse_fields(SchemaParser *parser, Str object, Str namespace, AvroType *record) {
    Arena *arena = parser->arena;
    Json json = json_start(attribute(object, "fields"));
    if (!json_enter(&json, JSON_ARRAY)) return error_new(ERROR_DATA, "a record has no list of fields");

    bool is_empty = true;
    while (json_next_item(&json)) {
        Str field = json_value(&json).text;
        AvroMember member = {.name = text_attribute(arena, field, "name"),
                             .doc = text_attribute(arena, field, "doc"),
                             .default_json = attribute(field, "default"),
                             .aliases = texts_attribute(arena, field, "aliases")};
        if (member.name.len == 0) return error_new(ERROR_DATA, "a field has no name");
        if (record->members.count == LIMIT_COLUMNS)
            return error_new(ERROR_LIMIT, "a record has more than %d fields", LIMIT_COLUMNS);
        TRY(add_member(parser, record, member, attribute(field, "type"), namespace));
        is_empty &= record->members.at[record->members.count - 1].type->is_empty;
    }
    record->is_empty = is_empty;
    return NULL;
}

static Error *parse_attributes(SchemaParser *parser, Str object, Str namespace, AvroType *type) {
    Arena *arena = parser->arena;
    parse_logical_type(arena, object, type);
    if (type->kind >= AVRO_RECORD && type->kind <= AVRO_FIXED) namespace = define(parser, object, namespace, type);

    if (type->kind == AVRO_RECORD) return parse_fields(parser, object, namespace, type);
    if (type->kind == AVRO_ARRAY || type->kind == AVRO_MAP)
        return add_member(parser, type, (AvroMember){0}, attribute(object, type->kind == AVRO_MAP ? "values" : "items"),
                          namespace);
    StrList symbols = type->kind == AVRO_ENUM ? texts_attribute(arena, object, "symbols") : (StrList){0};
    for (size_t i = 0; i < symbols.count; i++) LIST_PUSH(arena, &type->members, (AvroMember){.name = symbols.at[i]});
    if (type->kind != AVRO_FIXED) return NULL;

    int size = number_attribute(arena, object, "size", (int)LIMIT_VALUE_BYTES);
    type->size = (size_t)size;
    type->is_empty = size == 0;
    return size < 0 ? error_new(ERROR_DATA, "a fixed has no valid size") : NULL;
}

/* A type is a name, an object whose "type" is a name, or a list of types: a union. */
static Error *parse_type(SchemaParser *parser, Str text, Str namespace, const AvroType **out) {
    Arena *arena = parser->arena;
    AvroType *type = ARENA_NEW(arena, AvroType);
    *out = type;
    Json json = json_start(text);
    if (json_enter(&json, JSON_ARRAY)) {
        *type = (AvroType){.kind = AVRO_UNION, .scalar = type_of(TYPE_VOID)};
        while (json_next_item(&json)) {
            const char *start = json.at;
            json_value(&json);
            TRY(add_member(parser, type, (AvroMember){0}, (Str){start, (size_t)(json.at - start)}, namespace));
        }
        return NULL;
    }

    Str name =
        json_peek(&json) == JSON_STRING ? json_text(arena, json_value(&json)) : text_attribute(arena, text, "type");
    if (!name.ptr) return error_new(ERROR_DATA, "a type is missing");
    for (AvroKind kind = 0; kind < COUNT_OF(KINDS); kind++) {
        if (!str_is(name, KINDS[kind].name)) continue;
        *type = (AvroType){.kind = kind,
                           .size = KINDS[kind].size,
                           .is_empty = kind == AVRO_NULL,
                           .scalar = type_of(KINDS[kind].scalar)};
        return parse_attributes(parser, text, namespace, type);
    }

    size_t found = str_set_find(&parser->names, full_name(arena, namespace, name));
    if (found == STR_NOT_FOUND) found = str_set_find(&parser->names, name);
    if (found >= parser->named.count) return error_new(ERROR_DATA, "the type '%.*s' is not defined", STR_ARG(name));
    *out = parser->named.at[found];
    return NULL;
}

Error *avro_parse_schema(Arena *arena, Str json, const AvroType **out) {
    Json whole = json_start(json);
    json_value(&whole);
    if (!json_finish(&whole))
        return error_new(ERROR_DATA, "the Avro schema is not valid JSON, or is nested too deeply: see its byte %zu",
                         (size_t)(whole.at - json.ptr) + 1);

    TRY(error_prefix(parse_type(&(SchemaParser){.arena = arena}, json, STR(""), out), "the Avro schema is not valid"));
    return (*out)->kind == AVRO_RECORD ? NULL : error_new(ERROR_DATA, "the Avro schema is not that of a record");
}

const AvroType *avro_without_null(const AvroType *type) {
    if (type->kind != AVRO_UNION || type->members.count - 1 > 1) return type;
    const AvroType *first = type->members.at[0].type, *last = type->members.at[type->members.count - 1].type;
    return first->kind == AVRO_NULL || type->members.count == 1 ? last : last->kind == AVRO_NULL ? first : type;
}

size_t avro_find_field(const AvroType *record, Str name, size_t likely) {
    for (size_t tried = 0; tried < record->members.count; tried++) {
        size_t i = (likely + tried) % record->members.count;
        if (str_equal_nocase(record->members.at[i].name, name)) return i;
    }
    return STR_NOT_FOUND;
}

/* From a schema to columns. */

/* `budget` counts down, since each use of a named type makes a copy of it. */
static Error *hive_type(Arena *arena, const AvroType *avro, int depth, size_t *budget, const Type **out) {
    avro = avro_without_null(avro);
    if (avro->kind == AVRO_UNION)
        return error_new(ERROR_UNSUPPORTED, "a union of several types is a UNIONTYPE, which is not supported");
    if (depth == LIMIT_TYPE_DEPTH || (*budget)-- == 0)
        return error_new(ERROR_LIMIT, "its type holds itself, or is too large");
    *out = avro->scalar;
    if (avro->kind != AVRO_RECORD && avro->kind != AVRO_ARRAY && avro->kind != AVRO_MAP) return NULL;

    size_t count = avro->members.count;
    if (count == 0) return error_new(ERROR_SEMANTIC, "a record has no fields");
    Str *names = ARENA_ARRAY(arena, Str, count);
    const Type **types = ARENA_ARRAY(arena, const Type *, count);
    for (size_t i = 0; i < count; i++) {
        names[i] = str_lower(arena, avro->members.at[i].name);
        TRY(hive_type(arena, avro->members.at[i].type, depth + 1, budget, &types[i]));
    }
    *out = avro->kind == AVRO_RECORD ? type_struct(arena, count, names, types)
           : avro->kind == AVRO_MAP  ? type_map(arena, type_of(TYPE_STRING), types[0])
                                     : type_array(arena, types[0]);
    return NULL;
}

Str avro_stated_schema(const FileLayout *layout) {
    Str literal = property_get(layout->properties, "avro.schema.literal");
    return literal.len && !str_is(literal, "none") ? literal : layout->schema_file;
}

static Error *schema_columns(Arena *arena, const FileLayout *layout, ColumnList *out) {
    *out = (ColumnList){0};
    const AvroType *record = &(AvroType){0};
    if (avro_stated_schema(layout).len) TRY(avro_parse_schema(arena, avro_stated_schema(layout), &record));

    size_t budget = LIMIT_EXPANDED_NODES;
    for (size_t i = 0; i < record->members.count; i++) {
        const AvroMember *field = &record->members.at[i];
        Column column = {.name = str_lower(arena, field->name), .comment = field->doc};
        TRY(error_prefix(hive_type(arena, field->type, 0, &budget, &column.type), "field %.*s of the Avro schema",
                         STR_ARG(field->name)));
        LIST_PUSH(arena, out, column);
    }
    return NULL;
}

const SerDe SERDE_AVRO = {
    .class_name = "org.apache.hadoop.hive.serde2.avro.AvroSerDe", .by_name = true, .schema_columns = schema_columns};

/* From columns to a schema. */

static Error *add_type(Buffer *out, const Type *type);

static Error *add_field(Buffer *out, Column column, bool is_first) {
    bool is_valid = !char_is_digit(*column.name.ptr);
    for (size_t i = 0; i < column.name.len; i++)
        is_valid &=
            char_is_letter(column.name.ptr[i]) || char_is_digit(column.name.ptr[i]) || column.name.ptr[i] == '_';
    if (!is_valid)
        return error_new(ERROR_SEMANTIC,
                         "Avro cannot name a field '%.*s': a name has letters, _ and, after the first, digits",
                         STR_ARG(column.name));

    buffer_format(out, "%s{\"name\":\"%.*s\",\"type\":", is_first ? "" : ",", STR_ARG(column.name));
    TRY(add_type(out, column.type));
    if (column.comment.len) {
        buffer_add(out, STR(",\"doc\":"));
        json_add_string(out, column.comment);
    }
    buffer_add(out, STR(",\"default\":null}"));
    return NULL;
}

static Error *add_bare_type(Buffer *out, const Type *type) {
    switch (type->kind) {
    case TYPE_TINYINT:
    case TYPE_SMALLINT: buffer_add(out, STR("\"int\"")); break;
    case TYPE_BIGINT: buffer_add(out, STR("\"long\"")); break;
    case TYPE_BINARY: buffer_add(out, STR("\"bytes\"")); break;
    case TYPE_DATE: buffer_add(out, STR("{\"type\":\"int\",\"logicalType\":\"date\"}")); break;
    case TYPE_TIMESTAMP: buffer_add(out, STR("{\"type\":\"long\",\"logicalType\":\"timestamp-millis\"}")); break;
    case TYPE_DECIMAL:
        buffer_format(out, "{\"type\":\"bytes\",\"logicalType\":\"decimal\",\"precision\":%d,\"scale\":%d}",
                      type->precision, type->scale);
        break;
    case TYPE_CHAR:
    case TYPE_VARCHAR:
        buffer_format(out, "{\"type\":\"string\",\"logicalType\":\"%s\",\"maxLength\":%d}", type_kind_name(type->kind),
                      type->length);
        break;
    case TYPE_ARRAY:
    case TYPE_MAP:
        if (type->kind == TYPE_MAP && !type_is_text(type->children[0]))
            return error_new(ERROR_SEMANTIC, "the keys of an Avro map must be strings");
        buffer_add(out, type->kind == TYPE_MAP ? STR("{\"type\":\"map\",\"values\":")
                                               : STR("{\"type\":\"array\",\"items\":"));
        TRY(add_type(out, type->children[type->child_count - 1]));
        buffer_add_char(out, '}');
        break;
    case TYPE_STRUCT: /* its place in the text gives it a name of its own */
        buffer_format(out, "{\"type\":\"record\",\"name\":\"record_%zu\",\"fields\":[", out->len);
        for (size_t i = 0; i < type->child_count; i++)
            TRY(add_field(out, (Column){.name = type->names[i], .type = type->children[i]}, i == 0));
        buffer_add(out, STR("]}"));
        break;
    default: buffer_format(out, "\"%s\"", type_kind_name(type->kind)); break;
    }
    return NULL;
}

static Error *add_type(Buffer *out, const Type *type) {
    buffer_add(out, STR("[\"null\","));
    TRY(add_bare_type(out, type));
    buffer_add_char(out, ']');
    return NULL;
}

Error *avro_schema_of_columns(Arena *arena, ColumnList columns, Str *out) {
    Buffer text = {.arena = arena};
    buffer_add(&text, STR("{\"type\":\"record\",\"name\":\"baseRecord\",\"fields\":["));
    for (size_t i = 0; i < columns.count; i++) TRY(add_field(&text, columns.at[i], i == 0));
    buffer_add(&text, STR("]}"));
    *out = buffer_str(&text);
    return NULL;
}
