/* Every step starts from the tables that the lesson's own statements give. If the student has changed anything, or
 * moves back, a new warehouse is made and the steps so far are run again unseen, which takes milliseconds. */
#include "repl/lessons/learn.h"

#include "base/interrupt.h"
#include "base/os/fs.h"
#include "base/types/number.h"
#include "repl/embedded.h"
#include "repl/lessons/exercise.h"
#include "repl/lessons/saved_progress.h"
#include "repl/output/terminal.h"
#include "repl/script/names.h"
#include "repl/shell/shell.h"
#include "repl/shell/transcript.h"
#include "repl/startup.h"
#include "repl/testing/expectation.h"

#include <unistd.h>

typedef enum { MOVE_NONE, MOVE_ON, MOVE_SOLVED, MOVE_SKIP, MOVE_BACK, MOVE_RETRY, MOVE_RESTART } LessonMove;

typedef struct {
    Arena *arena;
    const CommandLine *options;
    Runner *runner;
    Shell *shell; /* NULL without a terminal */
    Lesson lesson;
    SavedProgress progress;
    bool changed; /* the session may not be as the lesson left it */
    bool failed;  /* one of the lesson's own statements did, and was not meant to */
} Tutor;

static void say(const char *style, Str text) {
    terminal_write_styled(stdout, style, text);
    putchar('\n');
    fflush(stdout);
}

/* The warehouse. */

static bool only_reads(Arena *arena, Str statement) {
    ScannedText text = scanned_text(arena, statement);
    return scanned_is(&text, 0, "select explain show describe desc help") ||
           (scanned_is(&text, 0, "dfs") && scanned_is(&text, 2, "ls cat du"));
}

static bool is_query(Arena *arena, Str statement) {
    ScannedText text = scanned_text(arena, statement);
    for (size_t i = 0; i < text.lexemes.count; i++)
        if (scanned_is(&text, i, "insert")) return false;
    return scanned_is(&text, 0, "select with from (");
}

static void run_unseen(const Tutor *tutor, const LessonStep *step) {
    for (const LessonStatement *each = step->statements.at; each < LIST_END(step->statements); each++)
        if (!only_reads(tutor->arena, each->statement.text))
            error_free(recorder_run_unseen(tutor->runner, &(Script){.text = each->statement.text}));
}

/* Makes the session what it is after a number of steps. */
static Error *rebuild(Tutor *tutor, size_t steps) {
    session_close(tutor->runner->session);
    tutor->runner->session = NULL;
    TRY(startup_open(tutor->options, NULL, tutor->runner));
    for (size_t i = 0; i < steps; i++) run_unseen(tutor, &tutor->lesson.steps.at[i]);
    tutor->changed = false;
    return NULL;
}

/* Showing a step. */

static void show_statements(Tutor *tutor, const LessonStep *step) {
    Runner *runner = tutor->runner;
    for (size_t i = 0; i < step->statements.count && !runner->quit && !interrupt_pending(); i++) {
        const LessonStatement *each = &step->statements.at[i];
        if (i == 0) putchar('\n');
        const char *prompt = "hive> ";
        for (Str rest = each->statement.text, line; str_split(&rest, '\n', &line); prompt = "    > ") {
            fputs(prompt, stdout);
            say(STYLE_BOLD, str_format(tutor->arena, "%.*s%s", STR_ARG(line), rest.ptr ? "" : ";"));
        }
        runner->failed = false;
        runner_statement(runner, &tutor->lesson.script, &each->statement);
        Expectation expectation = expectation_read(tutor->arena, each->after);
        tutor->failed |= runner->failed && !expectation_is_failure(&expectation);
    }
    tutor->changed |= interrupt_pending();
}

static void show_prose(const Tutor *tutor, const LessonStep *step) {
    if (step->prose.len || tutor->shell) putchar('\n');
    if (tutor->shell)
        say(STYLE_BOLD, str_format(tutor->arena, "%s %zu of %zu", step->is_exercise ? "Exercise, step" : "Step",
                                   tutor->progress.step + 1, tutor->lesson.steps.count));
    else if (step->is_exercise)
        say(STYLE_BOLD, STR("Exercise"));
    if (step->prose.len) say(NULL, str_trim(step->prose));
}

/* The student's turn. */

static LessonMove named_move(Str word) {
    static const char *const NAMES[] = {
        [MOVE_SKIP] = "skip", [MOVE_BACK] = "back", [MOVE_RETRY] = "retry", [MOVE_RESTART] = "restart"};
    for (LessonMove move = MOVE_SKIP; move <= MOVE_RESTART; move++)
        if (str_is_nocase(word, NAMES[move])) return move;
    return MOVE_NONE;
}

static const char *what_to_type(const LessonStep *step) {
    return step->answer.len ? "Type your answer" : step->checks.count ? "Type your statements" : "Type your query";
}

static void give_hint(const Tutor *tutor, const Exercise *exercise, size_t *given) {
    StrList hints = exercise ? exercise->step->hints : (StrList){0};
    if (!exercise)
        say(NULL, STR("No exercise is open. Press Enter to go on."));
    else if (*given < hints.count)
        say(NULL, str_format(tutor->arena, "Hint: %.*s", STR_ARG(hints.at[*given])));
    else
        say(NULL, STR("There are no more hints. skip shows the solution, and retry resets the tables."));
    ++*given;
}

/* Runs what was typed, if it is no answer to a prediction. Returns whether the exercise, if any, was judged. */
static bool take_attempt(Tutor *tutor, const Exercise *exercise, Str typed, bool is_fresh, Str *mistake) {
    const LessonStep *step = exercise ? exercise->step : NULL;
    if (step && step->answer.len && is_fresh && !transcript_starts_statement(tutor->arena, typed)) {
        *mistake = exercise_judge_prediction(exercise, typed);
        return true;
    }

    tutor->runner->failed = false;
    StrList ran = shell_run(tutor->shell, typed);
    bool changes = false;
    for (size_t i = 0; i < ran.count; i++) changes |= !only_reads(tutor->arena, ran.at[i]);
    tutor->changed |= changes;
    if (!step || step->answer.len || ran.count == 0 || tutor->runner->quit || interrupt_pending()) return false;

    /* Looking around is no attempt, and an error explains itself. */
    Str last = ran.at[ran.count - 1];
    if (step->checks.count ? !changes : !is_query(tutor->arena, last)) return false;
    bool failed = tutor->runner->failed;
    *mistake = step->checks.count ? exercise_judge_task(exercise) : exercise_judge_query(exercise, last);
    return !failed || mistake->len == 0;
}

/* Gives the student the prompt until they move. Only without an exercise does Enter go on. */
static LessonMove await_move(Tutor *tutor, const Exercise *exercise) {
    size_t hints_given = 0;
    for (Str typed, mistake; !tutor->runner->quit;) {
        bool is_fresh = !shell_is_in_statement(tutor->shell);
        if (!shell_read(tutor->shell, &typed)) continue;
        Str word = str_trim(typed);
        word.len -= str_ends_with(word, STR(";"));

        if (is_fresh && named_move(word)) return named_move(word);
        if (!is_fresh && (named_move(word) || str_is_nocase(word, "hint"))) {
            puts("The statement above is unfinished. End it with a semicolon, or press Ctrl-C.");
        } else if (is_fresh && word.len == 0) {
            if (!exercise) return MOVE_ON;
            printf("%s, or one of hint, skip, retry, back, restart and quit.\n", what_to_type(exercise->step));
        } else if (is_fresh && str_is_nocase(word, "hint")) {
            give_hint(tutor, exercise, &hints_given);
        } else if (is_fresh && str_is_nocase(word, "help")) {
            shell_run(tutor->shell, typed);
            puts("In a lesson you can also type hint, skip, retry, back and restart.");
        } else if (take_attempt(tutor, exercise, typed, is_fresh, &mistake)) {
            if (mistake.len == 0) return MOVE_SOLVED;
            say(STYLE_WARNING, STR("Not yet."));
            say(NULL, mistake);
        }
    }
    return MOVE_NONE;
}

/* Returns with MOVE_ON once the exercise is solved or skipped, and its solution has run. */
static Error *take_exercise(Tutor *tutor, const LessonStep *step, LessonMove *move) {
    *move = MOVE_SKIP;
    if (tutor->shell) {
        printf("(%s, or hint, or skip.)\n", what_to_type(step));
        Exercise exercise = exercise_start(tutor->arena, tutor->runner, step);
        *move = await_move(tutor, &exercise);
    }
    if (*move != MOVE_SOLVED && *move != MOVE_SKIP) return NULL;

    if (*move == MOVE_SOLVED) {
        tutor->progress.marks[tutor->progress.step] = STEP_SOLVED;
        saved_progress_write(tutor->arena, &tutor->lesson, tutor->progress);
        tutor->changed = true;
        say(STYLE_GOOD, STR("Right."));
    } else if (step->answer.len) {
        say(NULL, str_format(tutor->arena, "The answer is %.*s.", STR_ARG(step->answer)));
    }
    /* A student who has done a task keeps their own tables, to look at, until they go on. */
    if (*move == MOVE_SKIP || step->answer.len) {
        if (tutor->changed) TRY(rebuild(tutor, tutor->progress.step));
        show_statements(tutor, step);
    }
    *move = MOVE_ON;
    return NULL;
}

static Error *take_step(Tutor *tutor, LessonMove *move) {
    size_t number = tutor->progress.step, count = tutor->lesson.steps.count;
    const LessonStep *step = &tutor->lesson.steps.at[number];
    if (tutor->changed) TRY(rebuild(tutor, number));
    show_prose(tutor, step);
    *move = MOVE_ON;
    if (step->is_exercise)
        TRY(take_exercise(tutor, step, move));
    else
        show_statements(tutor, step);
    if (*move != MOVE_ON || !tutor->shell) return NULL;

    if (number + 1 == count) {
        saved_progress_write(tutor->arena, &tutor->lesson, (SavedProgress){count, tutor->progress.marks});
        printf("\nThat is the end: %s.\nThe tables stay until you leave, with Enter or quit.\n",
               saved_progress_score(tutor->arena, &tutor->lesson, tutor->progress).ptr);
    } else if (number == 0) {
        puts("\nPress Enter to go on, or try any statement: each step resets the tables.\nback repeats the step "
             "before, and quit leaves.");
    } else if (step->is_exercise) {
        puts("Press Enter to go on.");
    }
    *move = await_move(tutor, NULL);
    return NULL;
}

static Error *take_lesson(Tutor *tutor) {
    SavedProgress *progress = &tutor->progress;
    size_t count = tutor->lesson.steps.count;
    *progress = saved_progress_read(tutor->arena, &tutor->lesson);
    if (!tutor->shell || progress->step == count) progress->step = 0;
    say(STYLE_BOLD, str_trim(tutor->lesson.title));
    if (progress->step) puts("You go on where you stopped. restart begins again.");

    while (progress->step < count && !tutor->runner->quit) {
        LessonMove move;
        if (!tutor->shell) TRY(interrupt_check());
        if (tutor->shell) saved_progress_write(tutor->arena, &tutor->lesson, *progress);
        TRY(take_step(tutor, &move));
        tutor->changed |= move >= MOVE_BACK;
        if (move == MOVE_ON || move == MOVE_SKIP) progress->step++;
        if (move == MOVE_BACK) progress->step -= progress->step > 0;
        if (move == MOVE_RESTART) progress->step = 0;
    }
    tutor->runner->failed = tutor->failed;
    return NULL;
}

/* Choosing a lesson. */

typedef LIST(Lesson) LessonList;

static LessonList built_in_lessons(Arena *arena) {
    LessonList lessons = {0};
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->name; file++)
        if (char_is_digit(file->name[0]))
            LIST_PUSH(arena, &lessons, lesson_parse(arena, (Script){.name = file->name, .text = str_from(file->text)}));
    return lessons;
}

/* Returns the first that is unfinished. */
static size_t list_lessons(Arena *arena, LessonList lessons) {
    size_t next = lessons.count;
    puts("Lessons, each run by hivelet --learn NUMBER:");
    for (size_t i = 0; i < lessons.count; i++) {
        SavedProgress progress = saved_progress_read(arena, &lessons.at[i]);
        if (progress.step < lessons.at[i].steps.count) next = MIN_OF(next, i);
        printf("  %zu  %.*s", i, STR_ARG(lessons.at[i].title));
        printf(progress.step ? " (%s)\n" : "\n", saved_progress_score(arena, &lessons.at[i], progress).ptr);
    }
    putchar('\n');
    return next < lessons.count ? next : 0;
}

/* The built-in lessons run in a temporary folder that holds their data files. */
static Error *enter_data_folder(Arena *arena) {
    Str folder;
    TRY(fs_make_temporary_folder(arena, NULL, &folder));
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->name; file++)
        if (str_ends_with(str_from(file->name), STR(".csv")))
            TRY(fs_append_file(path_join(arena, folder, str_from(file->name)).ptr, str_from(file->text)));
    return chdir(folder.ptr) == 0 ? NULL : error_system("cannot enter %s", folder.ptr);
}

static Error *read_own_lesson(Arena *arena, Str path, Lesson *out) {
    Script script;
    TRY(fs_canonical(arena, path, &path));
    TRY(script_read(arena, path.ptr, &script));
    *out = lesson_parse(arena, script);
    return script_enter_folder(arena, &script);
}

Error *learn(Arena *arena, const CommandLine *options, Runner *runner) {
    Tutor tutor = {.arena = arena, .options = options, .runner = runner, .changed = true};
    LessonList lessons = built_in_lessons(arena);
    Str choice = options->operands.count ? options->operands.at[0] : STR(""), rest = choice;
    int64_t number = choice.len ? -1 : (int64_t)list_lessons(arena, lessons);
    text_take_digits(&rest);
    if (rest.len) {
        TRY(read_own_lesson(arena, choice, &tutor.lesson));
    } else {
        if ((choice.len && !integer_parse(choice, &number)) || (size_t)number >= lessons.count)
            return error_new(ERROR_SEMANTIC, "the lessons are numbered from 0 to %zu", lessons.count - 1);
        tutor.lesson = lessons.at[number];
        TRY(enter_data_folder(arena));
    }

    tutor.shell = options->interactive ? shell_open(runner) : NULL;
    Error *error = take_lesson(&tutor);
    if (tutor.shell) shell_close(tutor.shell);
    if (!error && !runner->quit && number >= 0 && (size_t)number + 1 < lessons.count)
        printf("\nThe next lesson is hivelet --learn %d.\n", (int)number + 1);
    return error;
}
