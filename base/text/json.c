/* A recursive-descent parser. Each after_X function takes the place where an X should start, perhaps behind white
 * space, and returns the place where it ends, or NULL if it is malformed. So the place stays in a register. */
#include "base/text/json.h"

#include "base/limits.h"
#include "base/text/find.h"
#include "base/text/scan.h"
#include "base/text/unicode.h"

static const char ESCAPE_LETTERS[] = "\"\\/bfnrt", ESCAPE_MEANINGS[] = "\"\\/\b\f\n\r\t";
static const bool ENDS_PLAIN_TEXT[UINT8_MAX + 1] = {['"'] = true, ['\\'] = true};

static const char *fail(Json *json, const char *at) {
    json->failed = true;
    json->at = json->end = at; /* nothing more can be read, so no caller need look at the flag */
    return NULL;
}

/* NUL at the end. */
static ALWAYS_INLINE char char_at(const Json *json, const char *at) {
    if (at == json->end) return '\0';
    return *at;
}

static const char *after_spaces(const Json *json, const char *at) {
    while (at != json->end && (*at == ' ' || *at == '\t' || *at == '\n' || *at == '\r')) at++;
    return at;
}

/* Moves *at to the next character that is not white space, and returns that. */
static ALWAYS_INLINE char next_char(const Json *json, const char **at) {
    if (LIKELY(*at != json->end && **at > ' ')) return **at;
    *at = after_spaces(json, *at);
    return char_at(json, *at);
}

static ALWAYS_INLINE const char *after_char(Json *json, const char *at, char wanted) {
    return LIKELY(char_at(json, at) == wanted) || next_char(json, &at) == wanted ? at + 1 : fail(json, at);
}

static ALWAYS_INLINE JsonKind kind_of(char first) {
    static const uint8_t kinds[256] = {
        ['n'] = JSON_NULL,   ['t'] = JSON_BOOLEAN, ['f'] = JSON_BOOLEAN, ['"'] = JSON_STRING, ['['] = JSON_ARRAY,
        ['{'] = JSON_OBJECT, ['-'] = JSON_NUMBER,  ['0'] = JSON_NUMBER,  ['1'] = JSON_NUMBER, ['2'] = JSON_NUMBER,
        ['3'] = JSON_NUMBER, ['4'] = JSON_NUMBER,  ['5'] = JSON_NUMBER,  ['6'] = JSON_NUMBER, ['7'] = JSON_NUMBER,
        ['8'] = JSON_NUMBER, ['9'] = JSON_NUMBER,
    };
    return kinds[(unsigned char)first];
}

/* The first quote or backslash, or the end. */
static ALWAYS_INLINE const char *find_quote_or_backslash(const char *at, const char *end) {
    for (Str rest = {at, (size_t)(end - at)}; rest.len; text_skip(&rest, MIN_OF(rest.len, (size_t)BYTE_BLOCK))) {
        ByteBlock block = byte_block_at(rest, 0);
        uint32_t found = byte_block_bits(block, (block.front == '"') | (block.front == '\\'),
                                         (block.back == '"') | (block.back == '\\'));
        if (found) return rest.ptr + __builtin_ctz(found);
    }
    return end;
}

/* `rest` is what follows the backslash. */
static bool escape_is_valid(Str rest, bool lenient) {
    if (rest.len == 0) return false;
    if (rest.ptr[0] != 'u') return lenient || memchr(ESCAPE_LETTERS, rest.ptr[0], sizeof ESCAPE_LETTERS - 1);
    return unicode_take_escape(&rest, &(int32_t){0});
}

/* After the opening quote. A key is mostly as long as the one in the document before, so a loop over its bytes is
 * predicted well, and beats the search for a block. */
static ALWAYS_INLINE const char *after_string(Json *json, const char *start, bool is_key, JsonValue *value) {
    const char *at = start, *end = json->end;
    bool escaped = false;
    for (;; at += 2) {
        while (is_key && at != end && !ENDS_PLAIN_TEXT[(uint8_t)*at]) at++;
        if (!is_key) at = find_quote_or_backslash(at, end);
        if (at == end) return fail(json, start - 1);
        if (LIKELY(*at == '"')) break;
        if (!escape_is_valid((Str){at + 1, (size_t)(end - at - 1)}, json->lenient)) return fail(json, start - 1);
        escaped = true;
    }
    *value = (JsonValue){JSON_STRING, escaped, {start, (size_t)(at - start)}};
    return at + 1;
}

static ALWAYS_INLINE const char *after_digits(Json *json, const char *start) {
    const char *at = start;
    while (char_is_digit(char_at(json, at))) at++;
    return at == start ? fail(json, at) : at;
}

static ALWAYS_INLINE const char *after_number(Json *json, const char *at) {
    if (UNLIKELY(*at == '-')) at++;
    at = char_at(json, at) == '0' ? at + 1 : after_digits(json, at);
    if (at && char_at(json, at) == '.') at = after_digits(json, at + 1);
    if (!at || (char_at(json, at) | ('a' - 'A')) != 'e') return at;
    at++;
    return after_digits(json, at + (char_at(json, at) == '+' || char_at(json, at) == '-'));
}

static const char *after_word(Json *json, const char *at) {
    Str word = char_at(json, at) == 't' ? STR("true") : char_at(json, at) == 'f' ? STR("false") : STR("null");
    return text_has_at((Str){at, (size_t)(json->end - at)}, 0, word) ? at + word.len : fail(json, at);
}

/* With its colon. */
static ALWAYS_INLINE const char *after_key(Json *json, const char *at, JsonValue *key) {
    at = after_char(json, at, '"');
    if (at) at = after_string(json, at, true, key);
    return at ? after_char(json, at, ':') : NULL;
}

static const char *after_container(Json *json, const char *at);

static ALWAYS_INLINE const char *after_value(Json *json, const char *at, JsonValue *value) {
    char first = next_char(json, &at);
    if (first == '"') return after_string(json, at + 1, false, value);

    JsonKind kind = kind_of(first);
    const char *end = kind == JSON_NUMBER  ? after_number(json, at)
                      : kind >= JSON_ARRAY ? after_container(json, at)
                                           : after_word(json, at);
    if (end) *value = (JsonValue){kind, false, {at, (size_t)(end - at)}};
    return end;
}

typedef struct {
    Arena *arena;
    const Str *names;
    size_t count;
    JsonValue *found;
} SoughtMembers;

/* From the opening bracket of an array or an object. */
static ALWAYS_INLINE const char *after_members(Json *json, const char *at, bool is_object, SoughtMembers sought) {
    const char closing = is_object ? '}' : ']';
    at++;
    if (next_char(json, &at) == closing) return at + 1;

    for (;; at++) {
        JsonValue key = {0}, value = {0};
        if (is_object) at = after_key(json, at, &key);
        if (at) at = after_value(json, at, &value);
        if (!at) return NULL;

        for (size_t i = 0; i < sought.count; i++)
            if (text_equal(json_text(sought.arena, key), sought.names[i])) sought.found[i] = value;
        if (next_char(json, &at) != ',') return after_char(json, at, closing);
    }
}

static const char *after_container(Json *json, const char *at) {
    if (++json->depth > LIMIT_TYPE_DEPTH) return fail(json, at);
    at = after_members(json, at, *at == '{', (SoughtMembers){0});
    json->depth--;
    return at;
}

bool json_find_members(Arena *arena, Str object, const Str *names, size_t count, JsonValue *found) {
    Json json = json_start_lenient(object);
    const char *at = json.at;
    json.depth = 1;
    if (next_char(&json, &at) != '{') return false;

    for (size_t i = 0; i < count; i++) found[i] = (JsonValue){.kind = JSON_NULL};
    if (count == 1) /* the usual case gets a loop of its own */
        return after_members(&json, at, true, (SoughtMembers){arena, names, 1, found});
    return after_members(&json, at, true, (SoughtMembers){arena, names, count, found});
}

/* Reading step by step. */

static bool move_to(Json *json, const char *at) {
    if (at) json->at = at;
    return at;
}

JsonKind json_peek(Json *json) {
    return kind_of(next_char(json, &json->at));
}

JsonValue json_value(Json *json) {
    JsonValue value = {.kind = JSON_INVALID};
    move_to(json, after_value(json, json->at, &value));
    return value;
}

bool json_enter(Json *json, JsonKind kind) {
    if (json_peek(json) != kind) return false;
    if (++json->depth > LIMIT_TYPE_DEPTH) return fail(json, json->at);
    json->at++;
    json->entered = true;
    return true;
}

static ALWAYS_INLINE bool next_member(Json *json, char closing) {
    bool first = json->entered;
    json->entered = false;
    if (next_char(json, &json->at) != closing)
        return first ? !json->failed : move_to(json, after_char(json, json->at, ','));
    json->at++;
    json->depth--;
    return false;
}

bool json_next_item(Json *json) {
    return next_member(json, ']');
}

bool json_next_key(Json *json, JsonValue *key) {
    return next_member(json, '}') && move_to(json, after_key(json, json->at, key));
}

bool json_finish(Json *json) {
    next_char(json, &json->at);
    return !json->failed && json->at == json->end;
}

/* Takes what follows a backslash off the front, and adds what it means. */
static void add_unescaped(Buffer *out, Str *text) {
    int32_t character;
    if (unicode_take_escape(text, &character)) {
        unicode_add_escaped(out, character);
        return;
    }
    const char *known = memchr(ESCAPE_LETTERS, text->ptr[0], sizeof ESCAPE_LETTERS - 1);
    buffer_add_bytes(out, known ? &ESCAPE_MEANINGS[known - ESCAPE_LETTERS] : text->ptr, 1);
    text_skip(text, 1);
}

Str json_unescape(Arena *arena, Str text) {
    Buffer out = {.arena = arena};
    buffer_reserve(&out, text.len);
    for (Str rest = text; rest.len;) {
        const char *backslash = memchr(rest.ptr, '\\', rest.len);
        size_t plain = backslash ? (size_t)(backslash - rest.ptr) : rest.len;
        buffer_add_bytes(&out, rest.ptr, plain);
        text_skip(&rest, plain);
        if (text_take_char(&rest, '\\')) add_unescaped(&out, &rest);
    }
    return buffer_str(&out);
}

void json_add_string(Buffer *out, Str text) {
    buffer_add_char(out, '"');
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if ((unsigned char)c >= ' ' && c != '"' && c != '\\') {
            buffer_add_char(out, c);
            continue;
        }
        const char *known = memchr(ESCAPE_MEANINGS, c, sizeof ESCAPE_MEANINGS - 1);
        if (known)
            buffer_format(out, "\\%c", ESCAPE_LETTERS[known - ESCAPE_MEANINGS]);
        else
            buffer_format(out, "\\u%04x", c);
    }
    buffer_add_char(out, '"');
}
