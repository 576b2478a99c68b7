#include "repl/testing/test_file.h"

#include "base/interrupt.h"
#include "base/limits.h"
#include "base/os/fs.h"
#include "parser/command.h"
#include "repl/startup.h"
#include "repl/testing/expectation.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* The lines of a statement that are shown above its difference. */
enum { MOST_STATEMENT_LINES = 8 };

typedef struct {
    Arena *arena;
    Arena *statement_arena; /* reset for each statement */
    const CommandLine *options;
    int log;
    Runner runner;
    Script script;  /* from the line of the running statement on */
    Str statements; /* all of the script */
    Str original;   /* the file: the same, unless it is a Markdown page */
    Buffer updated; /* the file as --update would leave it, up to `copied` */
    size_t copied;
    bool differs;
    bool needs_edit; /* it differs in a way that --update must not accept */
} TestFile;

/* A Markdown page with all but its SQL blanked out, so that every byte keeps its line and column. Each block ends in a
 * semicolon, which takes the place of its fence. */
static Str sql_blocks(Arena *arena, Str page) {
    Str result = str_copy(arena, page);
    bool in_sql = false;
    for (Str rest = result, line; str_split(&rest, '\n', &line);) {
        bool fence = str_starts_with(str_trim(line), STR("```")), closing = fence && in_sql;
        if (in_sql && !fence) continue;
        in_sql = !closing && str_is(str_trim(line), "```sql");
        memset((char *)line.ptr, ' ', line.len);
        if (closing) *(char *)line.ptr = ';';
    }
    return result;
}

static Outcome run_statement(TestFile *test, const ScriptStatement *statement) {
    arena_reset(test->statement_arena);
    Outcome outcome =
        recorder_run((Recording){test->statement_arena, .with_header = true}, &test->runner, &test->script, statement);
    /* A job that ends in quit ends itself, and not the test. */
    Str text = statement->text;
    if (command_take(&text, "source")) test->runner.quit = false;
    return outcome;
}

static void log_difference(const TestFile *test, Str statement, Str diff) {
    dprintf(test->log, "%s:%zu:\n", test->script.name, script_line(&test->script, statement.ptr));
    size_t shown = 0;
    for (Str line; shown++ <= MOST_STATEMENT_LINES && str_split(&statement, '\n', &line);) {
        if (shown > MOST_STATEMENT_LINES) line = STR("...");
        dprintf(test->log, "  %.*s\n", STR_ARG(line));
    }
    dprintf(test->log, "%.*s\n", STR_ARG(diff));
}

/* Puts the outcome in the expectation's place, or says why that would hide a fault. A failed assert_true, or a job that
 * no longer runs, must never become the right answer. */
static const char *rewrite(TestFile *test, const Expectation *expectation, const Outcome *outcome) {
    if (expectation_is_failure(expectation) != (outcome->failure.ptr != NULL))
        return outcome->failure.ptr ? "if the statement is meant to fail, write --> FAILED: TODO after it"
                                    : "if the statement is meant to succeed, remove its --> FAILED: line";
    if (str_find(outcome->failure, STR("assert_true")) != STR_NOT_FOUND) return "an assertion has failed";
    if (!expectation_can_state(outcome))
        return "a row would be read back as something else; select a constant on each side of it";

    size_t start = (size_t)(expectation->place.ptr - test->statements.ptr);
    buffer_add(&test->updated, str_slice(test->original, test->copied, start));
    if (start && test->original.ptr[start - 1] != '\n') buffer_add_char(&test->updated, '\n');
    expectation_write(test->statement_arena, outcome, &test->updated);
    test->copied = start + expectation->place.len;
    return NULL;
}

/* `rest` is the text after the statement. */
static void check_statement(TestFile *test, const ScriptStatement *statement, Str rest) {
    bool reached = !test->runner.quit;
    Outcome outcome = reached ? run_statement(test, statement) : (Outcome){0};
    if (interrupt_pending()) return;

    /* Without a semicolon, the statement's last comments come after its text. */
    Arena *arena = test->statement_arena;
    const char *after = statement->terminated ? rest.ptr : statement->text.ptr + statement->text.len;
    Expectation expectation = expectation_read(arena, (Str){after, (size_t)(rest.ptr + rest.len - after)});
    Buffer diff = {.arena = arena};
    if (expectation_check(arena, &expectation, &outcome, &diff)) return;

    test->differs = true;
    const char *obstacle = reached ? NULL : "the test quits before this statement";
    if (reached && test->options->update) obstacle = rewrite(test, &expectation, &outcome);
    if (obstacle) buffer_format(&diff, "%s: %s\n", test->options->update ? "Not updated" : "Hint", obstacle);
    test->needs_edit |= obstacle != NULL;
    log_difference(test, statement->text, buffer_str(&diff));
}

static void check_statements(TestFile *test) {
    ScriptStatement statement;
    for (Str rest = test->statements, unread = rest; !interrupt_pending() && runner_next(&rest, &statement);) {
        size_t gap = (size_t)(statement.text.ptr - unread.ptr);
        script_advance(&test->script, str_slice(unread, 0, gap));
        unread = str_slice(unread, gap, unread.len);
        check_statement(test, &statement, rest);
    }
    buffer_add(&test->updated, str_slice(test->original, test->copied, test->original.len));
}

/* Undoes script_normalise, so that --update changes only the answers of a file that was written on Windows. */
static Str in_style_of(Arena *arena, Str model, Str text) {
    Buffer out = {.arena = arena};
    if (str_starts_with(model, STR("\uFEFF"))) buffer_add(&out, STR("\uFEFF"));
    Str line_end = str_find(model, STR("\r\n")) == STR_NOT_FOUND ? STR("\n") : STR("\r\n");
    for (Str line; str_split(&text, '\n', &line);) {
        buffer_add(&out, line);
        if (text.ptr) buffer_add(&out, line_end);
    }
    return buffer_str(&out);
}

static Error *replace_file(Arena *arena, Str path, Str text) {
    FsEntry old;
    Str old_text;
    TRY(fs_read_file(arena, path.ptr, LIMIT_SCRIPT_BYTES, &old_text));
    TRY(fs_stat(path.ptr, &old));
    const char *draft = str_format(arena, "%s.%d", path.ptr, (int)getpid()).ptr;
    TRY(fs_append_file(draft, in_style_of(arena, old_text, text)));
    chmod(draft, old.permissions);
    return fs_rename(draft, path.ptr);
}

static Error *prepare_session(TestFile *test) {
    ScriptList init = {0};
    TRY(startup_read_init(test->arena, test->options, &init));
    TRY(startup_prepare(test->options, NULL, init, &test->runner));
    TRY(script_enter_folder(test->arena, &test->script));
    return test->options->restricted ? session_restrict(test->runner.session, UINT64_MAX) : NULL;
}

static Error *run(TestFile *test, Str path) {
    Str absolute, started_in;
    TRY(script_read(test->arena, path.ptr, &test->script));
    TRY(fs_canonical(test->arena, path, &absolute));
    TRY(fs_canonical(test->arena, STR("."), &started_in));
    test->runner.started_in = started_in.ptr;
    test->original = test->script.text;
    if (str_ends_with(path, STR(".md"))) test->script.text = sql_blocks(test->arena, test->original);
    test->statements = test->script.text;

    TRY(prepare_session(test));
    check_statements(test);
    TRY(interrupt_check());

    /* The answers after a statement that went wrong are wrong too, so none of them is kept. */
    if (!test->differs || !test->options->update || test->needs_edit) return NULL;
    TRY(replace_file(test->arena, absolute, buffer_str(&test->updated)));
    test->differs = false;
    return NULL;
}

bool test_file_run(const CommandLine *options, Str path, int log) {
    Arena *arena = arena_create();
    TestFile test = {.arena = arena,
                     .statement_arena = arena_create_child(arena),
                     .options = options,
                     .log = log,
                     .updated.arena = arena};
    Error *error = run(&test, path);
    if (error) dprintf(log, "%s: %s\n\n", path.ptr, error->message);
    bool passed = !error && !test.differs;

    error_free(error);
    session_close(test.runner.session);
    arena_destroy(arena);
    return passed;
}
