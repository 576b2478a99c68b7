#include "engine/functions/text/json_path.h"

#include "base/text/scan.h"

enum { EVERY_ITEM = -1 };

/* key[1][*] */
typedef struct {
    Str key; /* empty only at the root */
    LIST(int64_t) indexes;
} PathStep;

struct JsonPath {
    JsonKind root; /* if there are steps */
    bool is_one_key;
    LIST(PathStep) steps;
};

static bool is_key_character(char c) {
    return char_is_letter(c) || char_is_digit(c) || c == '_' || c == '-' || c == ':' || c == ' ' ||
           (c >= '\t' && c <= '\r');
}

/* Hive ignores whatever else follows the key. */
static PathStep parse_step(Arena *arena, Str text) {
    PathStep step = {.key = {text.ptr, 0}};
    while (step.key.len < text.len && is_key_character(text.ptr[step.key.len])) step.key.len++;
    for (Str piece; str_split(&text, '[', &piece) && text.len;) {
        int64_t index = EVERY_ITEM;
        Str rest = text;
        if ((text_take_char(&rest, '*') || text_take_number(&rest, 1, 18, &index)) && text_take_char(&rest, ']'))
            LIST_PUSH(arena, &step.indexes, index);
    }
    return step;
}

const JsonPath *json_path_compile(Arena *arena, Str text) {
    if (!text_take_char(&text, '$')) return NULL;
    JsonPath *path = ARENA_NEW(arena, JsonPath);
    if (text.len == 0) return path;
    bool has_dot = text_take_char(&text, '.');
    path->root = str_starts_with(text, STR("[")) ? JSON_ARRAY : JSON_OBJECT;
    if (path->root == JSON_OBJECT && !has_dot) return NULL;
    for (Str piece; str_split(&text, '.', &piece);) {
        PathStep step = parse_step(arena, piece);
        if (step.key.len == 0 && (path->root == JSON_OBJECT || path->steps.count)) return NULL;
        path->is_one_key = path->root == JSON_OBJECT && path->steps.count == 0 && step.indexes.count == 0;
        LIST_PUSH(arena, &path->steps, step);
    }
    return path;
}

/* Printing. */

static Str double_text(Arena *arena, Str written) {
    double value = 0;
    char printed[PRINT_BYTES];
    if (!double_parse(written, &value)) return written;
    return str_copy(arena, (Str){printed, (size_t)(double_print(printed, value) - printed)});
}

/* An integer stays as it is written. */
static ALWAYS_INLINE Str number_text(Arena *arena, Str written) {
    for (size_t i = 1; i < written.len; i++)
        if (!char_is_digit(written.ptr[i])) return double_text(arena, written);
    return str_equal(written, STR("-0")) ? STR("0") : written;
}

static void add_compact(Buffer *out, Json *json) {
    size_t count = 0;
    if (json_enter(json, JSON_OBJECT)) {
        buffer_add_char(out, '{');
        for (JsonValue key; json_next_key(json, &key); add_compact(out, json)) {
            if (count++) buffer_add_char(out, ',');
            json_add_string(out, json_text(out->arena, key));
            buffer_add_char(out, ':');
        }
        buffer_add_char(out, '}');
    } else if (json_enter(json, JSON_ARRAY)) {
        buffer_add_char(out, '[');
        for (; json_next_item(json); add_compact(out, json))
            if (count++) buffer_add_char(out, ',');
        buffer_add_char(out, ']');
    } else {
        JsonValue value = json_value(json);
        (value.kind == JSON_STRING ? json_add_string : buffer_add)(out, json_display(out->arena, &value));
    }
}

static Str compact_text(Arena *arena, Str written) {
    Buffer out = {.arena = arena};
    Json json = json_start_lenient(written);
    add_compact(&out, &json);
    return buffer_str(&out);
}

static ALWAYS_INLINE Str display(Arena *arena, const JsonValue *value) {
    if (value->kind == JSON_NUMBER) return number_text(arena, value->text);
    if (value->kind >= JSON_ARRAY) return compact_text(arena, value->text);
    return value->escaped ? json_unescape(arena, value->text) : value->text;
}

Str json_display(Arena *arena, const JsonValue *value) {
    return display(arena, value);
}

/* Finding. Each step leads from one value to another: where it finds several, it writes them out as a new array. */

typedef struct {
    Buffer text;
    size_t count;
    JsonValue last;
} JsonMatches;

static void matches_add(JsonMatches *matches, JsonValue value) {
    buffer_add_char(&matches->text, matches->count++ ? ',' : '[');
    size_t quotes = value.kind == JSON_STRING;
    buffer_add_bytes(&matches->text, value.text.ptr - quotes, value.text.len + 2 * quotes);
    matches->last = value;
}

static void matches_add_items(JsonMatches *matches, JsonValue array, int64_t wanted) {
    Json json = json_start_lenient(array.text);
    if (array.kind != JSON_ARRAY || !json_enter(&json, JSON_ARRAY)) return;
    for (int64_t index = 0; (wanted == EVERY_ITEM || index <= wanted) && json_next_item(&json); index++) {
        JsonValue item = json_value(&json);
        if (wanted == EVERY_ITEM || index == wanted) matches_add(matches, item);
    }
}

static JsonValue matches_as_array(JsonMatches *matches) {
    buffer_add_char(&matches->text, ']');
    return (JsonValue){.kind = matches->count ? JSON_ARRAY : JSON_NULL, .text = buffer_str(&matches->text)};
}

static JsonValue member_of(Arena *arena, JsonValue from, Str name) {
    JsonValue member = {.kind = JSON_NULL};
    if (from.kind == JSON_OBJECT) json_find_members(arena, from.text, &name, 1, &member);
    return member;
}

/* On an array, a key gathers that member of every item. */
static JsonValue follow_key(Arena *arena, JsonValue from, Str name) {
    if (from.kind != JSON_ARRAY) return member_of(arena, from, name);

    Json json = json_start_lenient(from.text);
    JsonMatches matches = {.text.arena = arena};
    for (json_enter(&json, JSON_ARRAY); json_next_item(&json);) {
        JsonValue member = member_of(arena, json_value(&json), name);
        if (member.kind == JSON_ARRAY)
            matches_add_items(&matches, member, EVERY_ITEM);
        else if (member.kind != JSON_NULL)
            matches_add(&matches, member);
    }
    return matches_as_array(&matches);
}

static JsonValue follow_indexes(Arena *arena, JsonValue from, const PathStep *step) {
    JsonMatches matches = {.text.arena = arena};
    matches_add_items(&matches, from, step->indexes.at[0]);
    for (size_t i = 1; i < step->indexes.count && matches.count; i++) {
        Json arrays = json_start_lenient(matches_as_array(&matches).text);
        matches = (JsonMatches){.text.arena = arena};
        for (json_enter(&arrays, JSON_ARRAY); json_next_item(&arrays);)
            matches_add_items(&matches, json_value(&arrays), step->indexes.at[i]);
    }
    return matches.count == 1 ? matches.last : matches_as_array(&matches);
}

/* Checks the document, and in the same pass finds the path's first key. Text after the document is ignored. */
static bool read_document(Arena *arena, const JsonPath *path, Str document, JsonValue *out) {
    if (path->root == JSON_OBJECT) return json_find_members(arena, document, &path->steps.at[0].key, 1, out);
    Json json = json_start_lenient(document);
    *out = json_value(&json);
    return out->kind == JSON_ARRAY || (out->kind == JSON_OBJECT && path->steps.count == 0);
}

static JsonValue follow_steps(Arena *arena, const JsonPath *path, JsonValue value) {
    for (size_t i = 0; i < path->steps.count; i++) {
        const PathStep *step = &path->steps.at[i];
        if (i > 0) value = follow_key(arena, value, step->key);
        if (step->indexes.count) value = follow_indexes(arena, value, step);
    }
    return value;
}

bool json_path_find(Arena *arena, const JsonPath *path, Str document, Str *out) {
    JsonValue value;
    if (!read_document(arena, path, document, &value)) return false;
    if (!path->is_one_key) value = follow_steps(arena, path, value);
    if (value.kind == JSON_NULL) return false;
    *out = display(arena, &value);
    return true;
}
