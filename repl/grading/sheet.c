#include "repl/grading/sheet.h"

#include "base/hash_index.h"
#include "base/text/scan.h"

static void skip_any(Str *text, const char *characters) {
    while (text_starts_with_any(*text, characters)) text_skip(text, 1);
}

/* What a comment line says, without the decoration around it; empty for any other line. */
static Str comment_text(Str line) {
    line = str_trim(line);
    if (!text_take_word(&line, STR("--")) && !text_take_word(&line, STR("/*"))) return STR("");
    skip_any(&line, "-=#* \t");
    return line;
}

/* "Question 2b", "Q2b" or "q. 2b", and perhaps "(3 marks)". If a word follows with no punctuation before it, as in "Q1
 * was similar", it *may_be_prose. */
static bool read_heading(Arena *arena, Str text, SheetQuestion *out, bool *may_be_prose) {
    if (!text_take_word(&text, STR("question")) && !text_take_word(&text, STR("q"))) return false;
    skip_any(&text, ".#: \t");
    while (text.len > 1 && text.ptr[0] == '0' && char_is_digit(text.ptr[1])) text_take_char(&text, '0');
    Str label = text_take_digits(&text);
    if (label.len == 0) return false;
    for (; text.len && char_is_letter(text.ptr[0]); label.len++) text_skip(&text, 1);
    *out = (SheetQuestion){str_lower(arena, label), .marks = 1};
    skip_any(&text, " \t");
    *may_be_prose = text.len && char_is_letter(text.ptr[0]);

    skip_any(&text, ".: \t");
    Str digits = text_take_char(&text, '(') ? text_take_digits(&text) : STR("");
    skip_any(&text, " ");
    if (digits.len && (text_take_word(&text, STR("mark")) || text_take_word(&text, STR("point"))))
        integer_parse(digits, &out->marks);
    return true;
}

/* The labels of the headings that cannot be prose. */
static StrSet certain_labels(Arena *arena, Str text) {
    StrSet labels = {0};
    for (Str line; str_split(&text, '\n', &line);) {
        SheetQuestion question;
        bool may_be_prose;
        if (read_heading(arena, comment_text(line), &question, &may_be_prose) && !may_be_prose)
            str_set_add(arena, &labels, question.label);
    }
    return labels;
}

Sheet sheet_parse(Arena *arena, const Script *script, bool with_checks) {
    Sheet sheet = {.preamble = {script->name, {script->text.ptr, 0}, 0}};
    Script *part = &sheet.preamble;
    StrSet certain = certain_labels(arena, script->text);
    size_t lines_before = 0;
    for (Str rest = script->text, line; str_split(&rest, '\n', &line); lines_before++) {
        Script from_here = {script->name, {line.ptr, 0}, lines_before};
        Str comment = comment_text(line);
        SheetQuestion question;
        bool may_be_prose;
        if (read_heading(arena, comment, &question, &may_be_prose) &&
            !(may_be_prose && str_set_find(&certain, question.label) != STR_NOT_FOUND)) {
            question.answer = from_here;
            LIST_PUSH(arena, &sheet.questions, question);
            part = &sheet.questions.at[sheet.questions.count - 1].answer;
        } else if (with_checks && sheet.questions.count && text_is_one_of(comment, "check check:")) {
            part = &sheet.questions.at[sheet.questions.count - 1].check;
            if (part->text.len == 0) *part = from_here;
        }
        part->text.len = (size_t)(line.ptr + line.len - part->text.ptr);
    }
    return sheet;
}
