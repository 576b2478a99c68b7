#include "repl/shell/transcript.h"

#include "base/buffer.h"
#include "base/text/scan.h"
#include "parser/command.h"

/* A shorter word is close to some keyword by chance. */
enum { LEAST_MISSPELT_LETTERS = 5 };

/* Cuts a line at its first >, into the name before it and the text after it and one space. */
static bool cut_at_arrow(Str line, Str *name, Str *text) {
    size_t arrow = str_find(line, STR(">"));
    if (arrow == STR_NOT_FOUND) return false;
    *name = str_trim(str_slice(line, 0, arrow));
    *text = str_slice(line, arrow + 1, line.len);
    text_take_char(text, ' ');
    return true;
}

static bool is_prompt_name(Str name) {
    if (str_is(name, "hive") || str_is(name, "beeline")) return true;
    if (str_starts_with(name, STR("hive ("))) return str_ends_with(name, STR(")"));
    text_take_digits(&name);
    return str_starts_with(name, STR(": jdbc:hive2:"));
}

bool transcript_take_first_prompt(Str *line) {
    Str name, text;
    if (!cut_at_arrow(*line, &name, &text) || !is_prompt_name(name)) return false;
    *line = text;
    return true;
}

Str transcript_without_next_prompt(Str line) {
    Str name, text;
    if (!cut_at_arrow(line, &name, &text)) return line;
    bool stands_alone = text.len == 0 || text.ptr[-1] == ' '; /* and so is not the start of >= */
    return stands_alone && (name.len == 0 || str_starts_with(name, STR(". . "))) ? text : line;
}

bool transcript_is_status(Str line) {
    line = str_trim(line);
    if (str_is(line, "OK") || str_starts_with(line, STR("Time taken:"))) return true;
    if (!str_ends_with(line, STR(" seconds)")) || (!text_take_digits(&line).len && !command_take(&line, "No")))
        return false;
    return str_starts_with(str_trim(line), STR("row"));
}

bool transcript_starts_statement(Arena *arena, Str line) {
    line = str_trim(line);
    Str word = {line.ptr, 0};
    while (word.len < line.len && !strchr(" \t\n(;", line.ptr[word.len])) word.len++;
    StrList starts = command_words(
        arena,
        STR("ABORT ADD ALTER ANALYZE CREATE DELETE DESC DESCRIBE DFS DROP EXIT EXPLAIN EXPORT FROM GRANT HELP IMPORT "
            "INSERT LIST LOAD MERGE MSCK QUIT RELOAD RESET SELECT SET SHOW SOURCE TRUNCATE UPDATE USE WITH"));
    return text_starts_with_any(line, "!(") || str_starts_with(line, STR("/*")) || str_starts_with(line, STR("${")) ||
           str_index_nocase(starts, word) != STR_NOT_FOUND ||
           (word.len >= LEAST_MISSPELT_LETTERS && str_closest(word, starts).len);
}

typedef enum { DROP_ALIGNED, DROP_ALL, DROP_UNLESS_COMPARING, DROP_NONE, DROP_RULE_COUNT } PromptRule;

static Str reading(Arena *arena, Str statement, size_t prompt_width, PromptRule rule) {
    Buffer out = {.arena = arena};
    for (Str line; str_split(&statement, '\n', &line);) {
        Str text = transcript_without_next_prompt(line), value = str_trim(text);
        bool compares = text_starts_with_any(value, "0123456789'\"");
        bool drop = rule == DROP_ALL || (rule == DROP_ALIGNED && line.len - text.len == prompt_width) ||
                    (rule == DROP_UNLESS_COMPARING && !compares);
        buffer_add(&out, drop ? text : line);
        if (statement.ptr) buffer_add_char(&out, '\n');
    }
    return buffer_str(&out);
}

StrList transcript_readings(Arena *arena, Str statement, size_t prompt_width) {
    StrList readings = {0};
    for (PromptRule rule = 0; rule < DROP_RULE_COUNT; rule++) {
        Str text = reading(arena, statement, prompt_width, rule);
        if (rule == 0 || !str_equal(text, readings.at[0])) LIST_PUSH(arena, &readings, text);
    }
    return readings;
}
