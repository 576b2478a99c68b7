#include "engine/session/variables.h"

#include "base/buffer.h"
#include "base/hash_index.h"
#include "base/limits.h"
#include "base/os/sandbox.h"
#include "base/out_of_memory.h"
#include "parser/lexer.h"
#include "parser/script.h"

#include <stdlib.h>

/* The Java properties that scripts use, and where the environment has the same. */
static const struct {
    const char *name, *environment, *fallback;
} SYSTEM_PROPERTIES[] = {{"system:user.name", "USER", NULL},
                         {"system:user.home", "HOME", NULL},
                         {"system:user.dir", "PWD", NULL},
                         {"system:java.io.tmpdir", "TMPDIR", "/tmp"}};

static Error *read_environment(const char *name, const char *fallback, Str *out) {
    TRY(sandbox_forbid("reading the environment"));
    const char *value = getenv(name);
    if (value || fallback) *out = str_from(value ? value : fallback);
    return NULL;
}

Error *variable_get(const Settings *settings, const char *name, Str *out) {
    *out = settings_get(settings, name);
    if (str_starts_with(str_from(name), STR("env:"))) return read_environment(name + strlen("env:"), NULL, out);
    for (size_t i = 0; !out->ptr && i < COUNT_OF(SYSTEM_PROPERTIES); i++)
        if (strcmp(name, SYSTEM_PROPERTIES[i].name) == 0)
            return read_environment(SYSTEM_PROPERTIES[i].environment, SYSTEM_PROPERTIES[i].fallback, out);
    return NULL;
}

static bool has_prefix(Str name) {
    return str_starts_with(name, STR("hivevar:")) || str_starts_with(name, STR("hiveconf:")) ||
           str_starts_with(name, STR("env:")) || str_starts_with(name, STR("system:"));
}

/* The first ${name} in the text, braces included; empty if there is none. Of ${a${b}} that is ${b}. */
static Str find_reference(Str text) {
    for (size_t open; (open = str_find(text, STR("${"))) != STR_NOT_FOUND;) {
        size_t close = open + strlen("${");
        while (close < text.len && !strchr("}$ ", text.ptr[close])) close++;
        bool is_closed = close < text.len && text.ptr[close] == '}' && close > open + strlen("${");
        if (is_closed) return str_slice(text, open, close + 1);
        text = str_slice(text, close, text.len);
    }
    return (Str){0};
}

/* What follows a piece of the text. */
static Str after(Str text, Str piece) {
    return str_slice(text, (size_t)(piece.ptr - text.ptr) + piece.len, text.len);
}

/* Each round replaces the references in the text that the round before it made. */
typedef struct {
    const Settings *settings;
    Str text;
    Buffer rounds[2]; /* which take turns to hold the text */
    Buffer name;
    size_t references; /* met since the first round. Two in a value can double them in each. */
} Replacement;

static Error *look_up(Replacement *replacement, Str reference, Str *value) {
    Str name = str_slice(reference, strlen("${"), reference.len - 1);
    replacement->name.len = 0;
    if (!has_prefix(name)) buffer_add(&replacement->name, STR("hivevar:"));
    buffer_add(&replacement->name, name);
    buffer_add_char(&replacement->name, '\0');
    return variable_get(replacement->settings, replacement->name.ptr, value);
}

static Error *replace_once(Replacement *replacement, int round, bool *replaced) {
    Buffer *out = &replacement->rounds[round % 2];
    Str rest = replacement->text;
    out->len = 0;
    *replaced = false;
    for (Str reference, value; (reference = find_reference(rest)).len; rest = after(rest, reference)) {
        if (round > 0 && ++replacement->references > LIMIT_EXPANDED_NODES)
            return error_new(ERROR_LIMIT, "variables refer to one another more than %d times", LIMIT_EXPANDED_NODES);
        TRY(look_up(replacement, reference, &value));
        buffer_add(out, str_slice(rest, 0, (size_t)(reference.ptr - rest.ptr)));
        buffer_add(out, value.ptr ? value : reference);
        *replaced |= value.ptr != NULL;
        if (out->len > LIMIT_STATEMENT_BYTES)
            return error_new(ERROR_LIMIT, "variables make the statement longer than %zu MiB",
                             LIMIT_STATEMENT_BYTES >> 20);
    }

    if (!*replaced) return NULL;
    buffer_add(out, rest);
    replacement->text = buffer_str(out);
    return NULL;
}

static Error *replace_all(void *argument) {
    Replacement *replacement = argument;
    bool replaced = settings_bool(replacement->settings, "hive.variable.substitute");
    for (int round = 0; replaced; round++) {
        if (round > LIMIT_VARIABLE_DEPTH)
            return error_hint(
                error_new(ERROR_LIMIT, "variables refer to one another more than %d levels deep", LIMIT_VARIABLE_DEPTH),
                "is one defined in terms of itself?");
        TRY(replace_once(replacement, round, &replaced));
    }
    return NULL;
}

Error *variables_substitute(const Settings *settings, Arena *arena, Str text, Str *out) {
    Replacement replacement = {settings, text, .rounds = {{.arena = arena}, {.arena = arena}}, .name.arena = arena};
    Error *error = out_of_memory_catch(replace_all, &replacement);
    *out = error ? text : replacement.text;
    return error;
}

StrList variables_unset(const Settings *settings, Arena *arena, Str text) {
    StrSet unset = {0};
    if (!find_reference(text).len || !settings_bool(settings, "hive.variable.substitute")) return unset.items;

    /* What lies between lexemes is a comment, but not in a command, whose paths may hold a slash and a star. */
    ScriptStatement statement = {0};
    script_next(&(Str){text.ptr, text.len}, &statement);
    LexemeList lexemes = lexer_scan(arena, text);
    const Lexeme *lexeme = lexemes.at;
    for (Str rest = text, reference; (reference = find_reference(rest)).len; rest = after(rest, reference)) {
        size_t start = (size_t)(reference.ptr - text.ptr);
        while (lexeme->kind != LEXEME_END && lexeme->span.end <= start) lexeme++;
        if (statement.command || lexeme->span.start <= start) str_set_add(arena, &unset, reference);
    }
    return unset.items;
}
