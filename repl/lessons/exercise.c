#include "repl/lessons/exercise.h"

#include "base/hash_index.h"
#include "base/types/number.h"
#include "parser/command.h"
#include "repl/grading/compare.h"
#include "repl/testing/expectation.h"

#include <ctype.h>

enum { MOST_RESULT_BYTES = 16 << 20, THOUSANDS_DIGITS = 3 };

static Outcome run(const Exercise *exercise, Str text) {
    return recorder_run((Recording){exercise->arena, .most_bytes = MOST_RESULT_BYTES}, exercise->runner,
                        &(Script){.text = text}, &(ScriptStatement){.text = text, .terminated = true});
}

Exercise exercise_start(Arena *arena, Runner *runner, const LessonStep *step) {
    Exercise exercise = {.arena = arena, .runner = runner, .step = step};
    if (!step->answer.len && !step->checks.count && step->statements.count)
        exercise.solution = run(&exercise, step->statements.at[step->statements.count - 1].statement.text);
    return exercise;
}

/* A number has one spelling: 000002_0, 02 and two are all 2. */
static Str normal_term(Arena *arena, Str term) {
    size_t number =
        str_index_nocase(command_words(arena, STR("zero one two three four five six seven eight nine ten")), term);
    if (number != STR_NOT_FOUND) return str_format(arena, "%zu", number);
    Str rest = term, digits = text_take_digits(&rest);
    while (digits.len > 1 && text_take_char(&digits, '0')) continue;
    return digits.len && (rest.len == 0 || rest.ptr[0] == '_') ? digits : str_lower(arena, term);
}

/* Adds the words and numbers of an answer. */
static void add_terms(Arena *arena, Str text, StrSet *terms) {
    /* A comma that three digits follow is one of thousands. */
    Buffer plain = {.arena = arena};
    for (size_t i = 0; i < text.len; i++) {
        Str after = str_slice(text, i + 1, text.len);
        if (text.ptr[i] != ',' || text_take_digits(&after).len != THOUSANDS_DIGITS)
            buffer_add_char(&plain, text.ptr[i]);
    }
    text = buffer_str(&plain);

    for (size_t start = 0, end; start < text.len; start = end + 1) {
        for (end = start; end < text.len && (isalnum((unsigned char)text.ptr[end]) || text.ptr[end] == '_');) end++;
        if (end > start) str_set_add(arena, terms, normal_term(arena, str_slice(text, start, end)));
    }
}

/* Order does not count, and nor do words that no answer of the exercise has, as in "files 2 and 18". */
static bool says(const Exercise *exercise, Str typed, Str answer) {
    StrSet given = {0}, wanted = {0}, known = {0};
    add_terms(exercise->arena, typed, &given);
    add_terms(exercise->arena, answer, &wanted);
    add_terms(exercise->arena, exercise->step->answer, &known);
    for (size_t i = 0; i < exercise->step->mistakes.count; i++)
        add_terms(exercise->arena, exercise->step->mistakes.at[i].answer, &known);

    size_t matches = 0;
    for (const Str *term = given.items.at; term < LIST_END(given.items); term++) {
        if (str_set_find(&wanted, *term) != STR_NOT_FOUND)
            matches++;
        else if (char_is_digit(term->ptr[0]) || str_set_find(&known, *term) != STR_NOT_FOUND)
            return false;
    }
    return matches == wanted.items.count;
}

static Str hint_for(const Exercise *exercise, Str wrong, Str otherwise) {
    for (size_t i = 0; i < exercise->step->mistakes.count; i++)
        if (says(exercise, wrong, exercise->step->mistakes.at[i].answer)) return exercise->step->mistakes.at[i].hint;
    return otherwise;
}

Str exercise_judge_prediction(const Exercise *exercise, Str typed) {
    return says(exercise, typed, exercise->step->answer) ? STR("")
                                                         : hint_for(exercise, typed, STR("Try again, or type hint."));
}

Str exercise_judge_task(const Exercise *exercise) {
    LessonStatementList checks = exercise->step->checks;
    for (const LessonStatement *check = checks.at; check < LIST_END(checks); check++) {
        Outcome outcome = run(exercise, check->statement.text);
        Expectation expectation = expectation_read(exercise->arena, check->after);
        if (!expectation_check(exercise->arena, &expectation, &outcome, &(Buffer){.arena = exercise->arena}))
            return check->hint.len ? check->hint : STR("Try again, or type hint.");
    }
    return STR("");
}

Str exercise_judge_query(const Exercise *exercise, Str query) {
    Arena *arena = exercise->arena;
    Outcome outcome = run(exercise, query);
    if (outcome.failure.ptr) return STR("The query fails.");
    Str difference = compare_rows(arena, exercise->solution.rows, outcome.rows, !exercise->solution.unordered);
    if (difference.len)
        return hint_for(exercise, str_join(arena, outcome.rows, " "),
                        str_format(arena, "Your result: %s.", difference.ptr));

    Str plan = exercise->step->plan;
    if (plan.len == 0) return STR("");
    outcome = run(exercise, str_format(arena, "EXPLAIN %.*s", STR_ARG(query)));
    if (str_find(str_join(arena, outcome.rows, "\n"), plan) != STR_NOT_FOUND) return STR("");
    return str_format(arena, "The rows are right, but EXPLAIN of your query should say\n\"%.*s\".", STR_ARG(plan));
}
