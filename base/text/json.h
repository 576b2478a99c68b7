/* json.h: reads JSON in one pass, building nothing. The caller walks into what it wants and skips the rest:
 *
 *     Json json = json_start(text);
 *     if (json_enter(&json, JSON_OBJECT))
 *         for (JsonValue key; json_next_key(&json, &key);) use(key, json_value(&json));
 *     if (!json_finish(&json)) malformed();
 *
 * All that is passed over is checked. After a fault `failed` stays set, `at` stays near it, and every loop ends.
 * Control characters inside strings are allowed, as in Hive. A Json is a plain value: copy it to come back later. */
#pragma once

#include "base/buffer.h"

typedef enum { JSON_INVALID, JSON_NULL, JSON_BOOLEAN, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT } JsonKind;

typedef struct {
    const char *at, *end;
    int depth;    /* arrays and objects entered and not yet left, at most LIMIT_TYPE_DEPTH */
    bool entered; /* the last thing read was an opening bracket */
    bool failed;
    bool lenient; /* a backslash may escape any character, as in get_json_object */
} Json;

typedef struct {
    JsonKind kind;
    bool escaped; /* a string with a backslash in it */
    Str text;     /* as written; for a string, what is between the quotes */
} JsonValue;

static inline Json json_start(Str text) {
    return (Json){.at = text.ptr, .end = text.len ? text.ptr + text.len : text.ptr};
}

static inline Json json_start_lenient(Str text) {
    Json json = json_start(text);
    json.lenient = true;
    return json;
}

/* The kind of the next value, judged by its first character. */
JsonKind json_peek(Json *json);
/* Passes over the next value, whole. */
JsonValue json_value(Json *json);
/* Steps inside the next value if it is of this kind, JSON_ARRAY or JSON_OBJECT. Otherwise does nothing. */
bool json_enter(Json *json, JsonKind kind);
/* True if the array or object has another member, whose value the caller must then read or enter. False, having stepped
 * out, at its end. */
bool json_next_item(Json *json);
bool json_next_key(Json *json, JsonValue *key);
/* Whether all was well formed and only white space is left. */
bool json_finish(Json *json);

/* Finds the last member of each name in one lenient pass over an object; JSON_NULL where there is none. False if the
 * text does not start with a well-formed object. The arena is used only for keys with escapes. */
bool json_find_members(Arena *arena, Str object, const Str *names, size_t count, JsonValue *found);

/* Decodes the escapes in the text of a string that the scanner has passed over. */
Str json_unescape(Arena *arena, Str text);

/* A value's text with a string's escapes decoded. The arena is used only if there are any. */
static inline Str json_text(Arena *arena, JsonValue value) {
    return value.escaped ? json_unescape(arena, value.text) : value.text;
}

/* Adds text as a JSON string, with its quotes. */
void json_add_string(Buffer *out, Str text);
