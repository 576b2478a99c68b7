#include "storage/formats/serde/avro_encode.h"

#include "base/limits.h"
#include "base/text/json.h"
#include "base/text/utf8.h"
#include "base/types/convert.h"
#include "base/types/datetime.h"
#include "storage/formats/columnar/time_rebase.h"
#include "storage/formats/wire/big_integer.h"

/* Adds the number of a union's branch for a NULL or for any other value, and returns the branch; NULL if it has none.
 */
static inline const AvroType *choose_branch(Buffer *out, const AvroType *type, bool is_null) {
    if (type->kind != AVRO_UNION) return (type->kind == AVRO_NULL) == is_null ? type : NULL;
    for (size_t i = 0; i < type->members.count; i++) {
        if ((type->members.at[i].type->kind == AVRO_NULL) != is_null) continue;
        buffer_add_char(out, (char)zigzag((int64_t)i));
        return type->members.at[i].type;
    }
    return NULL;
}

static void put_floating(Buffer *out, const AvroType *type, double value) {
    if (type->kind == AVRO_FLOAT)
        buffer_add_bytes(out, &(float){(float)value}, sizeof(float));
    else
        buffer_add_bytes(out, &value, sizeof value);
}

/* Adds a string, bytes, a fixed or an enum. */
static Error *put_text(Buffer *out, const AvroType *type, Str text) {
    if (type->kind == AVRO_FIXED && text.len != type->size)
        return error_new(ERROR_DATA, "a value has %zu bytes, but the Avro schema says %zu", text.len, type->size);
    if (type->kind != AVRO_ENUM) {
        (type->kind == AVRO_FIXED ? buffer_add : avro_put_bytes)(out, text);
        return NULL;
    }

    for (size_t i = 0; i < type->members.count; i++) {
        if (!str_equal(type->members.at[i].name, text)) continue;
        avro_put_long(out, (int64_t)i);
        return NULL;
    }
    enum { SHOWN_CHARACTERS = 60 };
    return error_new(ERROR_DATA, "'%.*s' is not a symbol of the Avro schema's enum",
                     STR_ARG(utf8_prefix(text, SHOWN_CHARACTERS)));
}

/* Cells. */

static Error *put_decimal(Buffer *out, const AvroType *type, Int128 unscaled) {
    size_t size = big_integer_size(unscaled);
    if (type->kind == AVRO_FIXED && size > type->size)
        return error_new(ERROR_DATA, "a decimal needs more than the %zu bytes that the Avro schema gives it",
                         type->size);
    if (type->kind == AVRO_BYTES) avro_put_long(out, (int64_t)size);
    big_integer_put(out, unscaled, type->kind == AVRO_FIXED ? type->size : size);
    return NULL;
}

static Error *put_time(const WriteSpec *spec, Buffer *out, const AvroType *type, const Vector *vector, size_t row) {
    bool is_date = vector->type->kind == TYPE_DATE;
    int64_t date = is_date ? cell_int(vector, row) : 0;
    Int128 time = is_date ? 0 : cell_int128(vector, row);
    if (spec->layout.settings.julian_calendar && !type->is_local)
        TRY(rebase_to_hybrid(&(Vector){.type = vector->type,
                                       .mask = SIZE_MAX,
                                       .data = is_date ? (void *)&date : &time,
                                       .nulls = &(uint8_t){0}},
                             1));
    if (is_date) {
        avro_put_long(out, date);
        return NULL;
    }

    int64_t nanos_per_tick = NANOS_PER_SECOND / type->ticks_per_second;
    Int128 ticks = (Int128)timestamp_seconds(time) * type->ticks_per_second + timestamp_nanos(time) / nanos_per_tick;
    if (ticks != (int64_t)ticks) return error_new(ERROR_DATA, "a timestamp is outside the range of its Avro type");
    avro_put_long(out, (int64_t)ticks);
    if (LIKELY(timestamp_nanos(time) % nanos_per_tick == 0)) return NULL;
    return format_lossy_value(spec, out->arena, vector, row, "without the last digits of its fraction");
}

static Error *put_nested(const WriteSpec *spec, Buffer *out, const AvroType *type, const Vector *vector, size_t row) {
    Range items = cell_child_rows(vector, row);
    if (type->kind == AVRO_RECORD) {
        for (size_t i = 0; i < type->members.count; i++)
            TRY(avro_encode(spec, out, type->members.at[i].type, vector->children[i], items.start));
        return NULL;
    }

    bool is_map = type->kind == AVRO_MAP;
    if (items.count) avro_put_long(out, items.count);
    for (size_t item = items.start; item < items.start + items.count; item++) {
        if (is_map && cell_is_null(vector->children[0], item))
            return error_new(ERROR_DATA, "an Avro map cannot have a NULL key");
        if (is_map) avro_put_bytes(out, cell_str(vector->children[0], item));
        TRY(avro_encode(spec, out, type->members.at[0].type, vector->children[is_map], item));
    }
    avro_put_long(out, 0);
    return NULL;
}

Error *avro_encode(const WriteSpec *spec, Buffer *out, const AvroType *type, const Vector *vector, size_t row) {
    bool is_null = cell_is_null(vector, row);
    type = choose_branch(out, type, is_null);
    if (!type)
        return error_hint(error_new(ERROR_DATA, "the Avro schema does not allow NULL there"),
                          "make its type a union with null, such as [\"null\", \"int\"]");
    if (is_null) return NULL;

    switch (vector->type->kind) {
    case TYPE_BOOLEAN: buffer_add_char(out, (char)cell_int(vector, row)); return NULL;
    case TYPE_FLOAT:
    case TYPE_DOUBLE: put_floating(out, type, cell_double(vector, row)); return NULL;
    case TYPE_DECIMAL: return put_decimal(out, type, cell_decimal(vector, row));
    case TYPE_DATE:
    case TYPE_TIMESTAMP: return put_time(spec, out, type, vector, row);
    default: break;
    }
    if (type_is_nested(vector->type)) return put_nested(spec, out, type, vector, row);
    if (vector->type->phys == PHYS_STR) return put_text(out, type, cell_str(vector, row));
    avro_put_long(out, cell_int(vector, row));
    return NULL;
}

/* Defaults. */

static Error *wrong_default(void) {
    return error_new(ERROR_DATA, "its default in the table's schema is not of its type");
}

/* The JSON of bytes has a character from 0 to 255 for each. */
static Str characters_as_bytes(Arena *arena, Str text) {
    Buffer bytes = {.arena = arena};
    while (text.len) buffer_add_char(&bytes, (char)utf8_take(&text));
    return buffer_str(&bytes);
}

static Error *put_json(Buffer *out, const AvroType *type, Json *json, int depth);

static Error *put_json_record(Buffer *out, const AvroType *record, Json object, int depth) {
    for (const AvroMember *field = record->members.at; field < LIST_END(record->members); field++) {
        Json given = object, fallback = json_start(field->default_json);
        JsonValue key;
        bool found = json_enter(&given, JSON_OBJECT);
        while (found && (found = json_next_key(&given, &key)) && !str_equal(key.text, field->name)) json_value(&given);
        TRY(put_json(out, field->type, found ? &given : &fallback, depth + 1));
    }
    return NULL;
}

static Error *put_json(Buffer *out, const AvroType *type, Json *json, int depth) {
    type = choose_branch(out, type, json_peek(json) == JSON_NULL);
    if (!type || depth > LIMIT_TYPE_DEPTH) return wrong_default();
    bool is_map = type->kind == AVRO_MAP;
    if ((is_map || type->kind == AVRO_ARRAY) && json_enter(json, is_map ? JSON_OBJECT : JSON_ARRAY)) {
        for (JsonValue key; is_map ? json_next_key(json, &key) : json_next_item(json);) {
            avro_put_long(out, 1);
            if (is_map) avro_put_bytes(out, json_text(out->arena, key));
            TRY(put_json(out, type->members.at[0].type, json, depth + 1));
        }
        avro_put_long(out, 0);
        return NULL;
    }

    Json start = *json;
    JsonValue value = json_value(json);
    Str text = json_text(out->arena, value);
    int64_t integer;
    double number;
    if (type->kind == AVRO_RECORD && value.kind == JSON_OBJECT) return put_json_record(out, type, start, depth);
    if ((type->kind == AVRO_STRING || type->kind == AVRO_ENUM) && value.kind == JSON_STRING)
        return put_text(out, type, text);
    if ((type->kind == AVRO_BYTES || type->kind == AVRO_FIXED) && value.kind == JSON_STRING)
        return put_text(out, type, characters_as_bytes(out->arena, text));

    if (type->kind == AVRO_BOOLEAN && value.kind == JSON_BOOLEAN)
        buffer_add_char(out, (char)str_is(text, "true"));
    else if ((type->kind == AVRO_INT || type->kind == AVRO_LONG) && integer_parse(text, &integer))
        avro_put_long(out, integer);
    else if ((type->kind == AVRO_FLOAT || type->kind == AVRO_DOUBLE) && double_parse(text, &number))
        put_floating(out, type, number);
    else if (type->kind != AVRO_NULL)
        return wrong_default();
    return NULL;
}

Error *avro_encode_default(Buffer *out, const AvroType *type, Str json) {
    Json reader = json_start(json);
    return put_json(out, type, &reader, 0);
}
