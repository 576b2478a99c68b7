/* The sheet's preamble runs once, and makes the teacher's root. The solutions, and then each submission, run on a copy
 * of that root in a restricted process of their own, which writes a line to its log for each question:
 *
 *     +                     right
 *     -2 column(s) ...      wrong, and why
 *     took more than ...    the watchdog ended the process
 *
 * If the process ends early, the question that it was on is lost, and a new process goes on from the next one. */
#include "repl/grading/grade.h"

#include "base/os/fs.h"
#include "base/os/system.h"
#include "base/types/number.h"
#include "parser/command.h"
#include "repl/grading/compare.h"
#include "repl/grading/sheet.h"
#include "repl/grading/watchdog.h"
#include "repl/output/terminal.h"
#include "repl/startup.h"
#include "repl/testing/process_pool.h"
#include "repl/testing/recorder.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* What an answer may take. */
enum {
    SUBMISSION_BYTES = 1 << 20,
    MEMORY_BYTES = 1 << 30,
    DISK_BYTES = 256 << 20,
    SPARE_OUTPUT_BYTES = 1 << 20, /* beyond twice the solution's */
    LEAST_SECONDS = 1,
    TIMES_THE_SOLUTION = 10,
    FEEDBACK_COLUMNS = 200,
};

typedef struct {
    StrList rows;
    bool in_order;
} GradedResult;

typedef struct {
    Str path;
    StrList feedback; /* for each question so far; empty if it is right */
} Submission;

typedef struct {
    Arena *arena;
    const CommandLine *options;
    Str folder; /* holds all the roots */
    ScriptList init;
    Sheet sheet;
    GradedResult *solutions;
    size_t output_bytes;
    int64_t seconds;
    LIST(Submission) submissions;
} Grader;

/* Roots. */

static Str root_path(const Grader *grader, size_t number) {
    return str_format(grader->arena, "%s/%zu", grader->folder.ptr, number);
}

/* Files keep their times, so that the copy still trusts its buckets. */
static Error *copy_tree(Arena *arena, Str from, Str to) {
    FsEntryList entries = {0};
    TRY(fs_make_folders(to.ptr));
    TRY(fs_list(arena, from.ptr, &entries));
    for (const FsEntry *entry = entries.at; entry < LIST_END(entries); entry++) {
        Str copy = path_join(arena, to, entry->name);
        TRY(entry->kind == FS_FOLDER ? copy_tree(arena, entry->path, copy) : fs_copy_file(entry->path.ptr, copy.ptr));
        fs_set_modified(copy.ptr, entry->modified);
    }
    return NULL;
}

/* Runs again what a script did to its session, as opposed to its root. */
static void restore_session(Runner *runner, const Script *script) {
    ScriptStatement statement;
    for (Str rest = script->text; runner_next(&rest, &statement);) {
        Str text = statement.text;
        if (command_take(&text, "set") || command_take(&text, "reset") || command_take(&text, "use") ||
            (command_take(&text, "create") && command_take(&text, "temporary") && command_take(&text, "macro")))
            error_free(recorder_run_unseen(runner, &(Script){.text = statement.text}));
    }
}

static Error *open_root(const Grader *grader, size_t number, Runner *runner) {
    FsEntry entry;
    Str root = root_path(grader, number);
    TRY(fs_stat(root.ptr, &entry));
    if (entry.kind == FS_MISSING) TRY(copy_tree(grader->arena, root_path(grader, 0), root));
    TRY(startup_open(grader->options, root.ptr, runner));
    if (grader->options->sample) restore_session(runner, &(Script){.text = STR("USE shop")});
    for (size_t i = 0; i < grader->init.count; i++) restore_session(runner, &grader->init.at[i]);
    TRY(startup_use_database(grader->options, runner));
    restore_session(runner, &grader->sheet.preamble);
    Settings *settings = session_settings(runner->session);
    TRY(settings_set(settings, STR("hivelet.threads"), STR("1")));
    TRY(settings_set(settings, STR("hivelet.memory.limit"), str_format(grader->arena, "%d", MEMORY_BYTES / 2)));
    TRY(settings_set(settings, STR("hive.query.timeout.seconds"), STR("0"))); /* the watchdog keeps the time */
    settings_keep(settings);
    return NULL;
}

/* Running answers. */

/* Runs statements up to the first failure. Those that give a result replace *result, or add to it if `all`. */
static Error *run_part(const Grader *grader, Runner *runner, const Script *script, bool all, GradedResult *result,
                       bool *has_result) {
    ScriptStatement statement;
    for (Str rest = script->text; runner_next(&rest, &statement); runner->quit = false) {
        Outcome outcome =
            recorder_run((Recording){grader->arena, .most_bytes = grader->output_bytes}, runner, script, &statement);
        Str message = outcome.report;
        if (str_split(&outcome.report, '\n', &message)) return error_new(ERROR_SEMANTIC, "%.*s", STR_ARG(message));
        if (!outcome.has_result && outcome.rows.count == 0) continue;
        if (!all || !*has_result) *result = (GradedResult){.in_order = true};
        *has_result = true;
        result->in_order &= !outcome.unordered;
        for (size_t i = 0; i < outcome.rows.count; i++) LIST_PUSH(grader->arena, &result->rows, outcome.rows.at[i]);
    }
    return NULL;
}

/* The answer's last result, or all those of the question's check. */
static Error *run_answer(const Grader *grader, Runner *runner, const SheetQuestion *question, const Script *answer,
                         GradedResult *out) {
    bool has_result = false;
    TRY(run_part(grader, runner, answer, false, out, &has_result));
    if (question->check.text.len) {
        has_result = false;
        TRY(error_prefix(run_part(grader, runner, &question->check, true, out, &has_result), "the check failed"));
    }
    return has_result ? NULL : error_new(ERROR_SEMANTIC, "no statement gives a result");
}

/* The teacher. */

static Error *make_data(const Grader *grader, const Script *sheet, Runner *runner) {
    TRY(startup_prepare(grader->options, root_path(grader, 0).ptr, grader->init, runner));
    TRY(script_enter_folder(grader->arena, sheet));
    return recorder_run_unseen(runner, &grader->sheet.preamble);
}

static Error *run_solutions(Grader *grader, Runner *runner) {
    TRY(open_root(grader, 1, runner));
    grader->solutions = ARENA_ARRAY(grader->arena, GradedResult, grader->sheet.questions.count);
    size_t most_bytes = 0;
    clock_t longest = 0;
    for (size_t i = 0; i < grader->sheet.questions.count; i++) {
        const SheetQuestion *question = &grader->sheet.questions.at[i];
        clock_t started = clock();
        TRY(error_prefix(run_answer(grader, runner, question, &question->answer, &grader->solutions[i]),
                         "the solution of question %s", question->label.ptr));
        longest = MAX_OF(longest, clock() - started);
        most_bytes = MAX_OF(most_bytes, str_join(grader->arena, grader->solutions[i].rows, "\n").len);
    }
    grader->output_bytes = 2 * most_bytes + SPARE_OUTPUT_BYTES;
    if (grader->seconds == 0) grader->seconds = LEAST_SECONDS + longest * TIMES_THE_SOLUTION / CLOCKS_PER_SEC;
    return NULL;
}

static Error *prepare_sheet(Grader *grader) {
    Script script;
    TRY(script_read(grader->arena, grader->options->operands.at[0].ptr, &script));
    grader->sheet = sheet_parse(grader->arena, &script, true);
    if (grader->sheet.questions.count == 0)
        return error_hint(error_new(ERROR_SEMANTIC, "%s has no questions", script.name),
                          "start each with a line such as -- Question 1");
    StrList labels = {0};
    for (const SheetQuestion *question = grader->sheet.questions.at; labels.count < grader->sheet.questions.count;
         question++) {
        if (str_index_nocase(labels, question->label) != STR_NOT_FOUND)
            return error_new(ERROR_SEMANTIC, "%s:%zu: question %s comes twice", script.name,
                             question->answer.lines_before + 1, question->label.ptr);
        LIST_PUSH(grader->arena, &labels, question->label);
    }

    TRY(startup_read_init(grader->arena, grader->options, &grader->init));
    Runner maker = {0}, solver = {0};
    Error *error = make_data(grader, &script, &maker);
    if (!error) grader->seconds = settings_int(session_settings(maker.session), "hive.query.timeout.seconds");
    session_close(maker.session);
    if (!error) error = run_solutions(grader, &solver);
    session_close(solver.session);
    return error;
}

/* A submission, in its own process. */

static Error *read_submission(Arena *arena, Str path, Sheet *out) {
    /* A link in an archive that a student handed in could lead to the sheet. */
    struct stat file;
    if (lstat(path.ptr, &file) != 0 || !S_ISREG(file.st_mode))
        return error_new(ERROR_DATA, "the submission is not an ordinary file");
    if (file.st_size > SUBMISSION_BYTES)
        return error_new(ERROR_LIMIT, "the submission is larger than %d MiB", SUBMISSION_BYTES >> 20);
    Script script;
    TRY(script_read(arena, path.ptr, &script));
    script.name = NULL;
    *out = sheet_parse(arena, &script, false);
    return out->questions.count ? NULL : error_new(ERROR_DATA, "the submission has no line such as -- Question 1");
}

/* The last one under its heading that holds a statement. */
static const Script *find_answer(const Sheet *submission, Str label) {
    for (size_t i = submission->questions.count; i--;) {
        Str text = submission->questions.at[i].answer.text;
        if (str_equal(submission->questions.at[i].label, label) && script_next(&text, &(ScriptStatement){0}))
            return &submission->questions.at[i].answer;
    }
    return NULL;
}

static void log_verdict(Arena *arena, int log, Str feedback) {
    Buffer line = {.arena = arena};
    terminal_escape(&line, feedback, false);
    dprintf(log, "%c%.*s\n", feedback.len ? '-' : '+', STR_ARG(terminal_prefix(buffer_str(&line), FEEDBACK_COLUMNS)));
}

static Error *answer_questions(const Grader *grader, size_t job, int log, Runner *runner) {
    Arena *arena = grader->arena;
    size_t first = grader->submissions.at[job].feedback.count;
    Sheet submission = {0};
    TRY(read_submission(arena, grader->submissions.at[job].path, &submission));
    TRY(open_root(grader, job + 2, runner));
    TRY(session_restrict(runner->session, DISK_BYTES));
    Watchdog *watchdog = ARENA_NEW(arena, Watchdog);
    *watchdog = (Watchdog){.cpu_time = grader->seconds * CLOCK_SECOND, .memory = MEMORY_BYTES, .log = log};
    TRY(watchdog_start(watchdog));

    /* A student's own preamble would make the tables that they practised on, over the teacher's. */
    restore_session(runner, &submission.preamble);
    for (size_t i = 0; i < grader->sheet.questions.count; i++) {
        const SheetQuestion *question = &grader->sheet.questions.at[i];
        const Script *answer = find_answer(&submission, question->label);
        if (i < first && answer) restore_session(runner, answer);
        if (i < first) continue;

        watchdog_reset(watchdog);
        GradedResult result = {0}, solution = grader->solutions[i];
        Error *error =
            answer ? run_answer(grader, runner, question, answer, &result) : error_new(ERROR_DATA, "no answer");
        log_verdict(arena, log,
                    error ? str_from(error->message)
                          : compare_rows(arena, solution.rows, result.rows, solution.in_order));
        error_free(error);
    }
    return NULL;
}

static bool grade_submission(void *context, size_t job, int log) {
    const Grader *grader = context;
    Runner runner = {0};
    Error *error = answer_questions(grader, job, log, &runner);
    for (size_t i = 0; error && i < grader->sheet.questions.count; i++)
        log_verdict(grader->arena, log, str_from(error->message));
    error_free(error);
    session_close(runner.session);
    return true;
}

/* The marks. */

static bool note_verdicts(void *context, size_t job, const JobResult *result) {
    Grader *grader = context;
    StrList *feedback = &grader->submissions.at[job].feedback;
    size_t count = grader->sheet.questions.count;
    Str reason = str_format(grader->arena, "crashed (%s)", result->signal ? result->signal : "no cause given");
    for (Str rest = result->log, line; feedback->count < count && str_split(&rest, '\n', &line) && rest.ptr;) {
        if (!text_take_char(&line, '+') && !text_take_char(&line, '-')) {
            reason = line;
            break;
        }
        LIST_PUSH(grader->arena, feedback, line);
    }
    if (feedback->count < count) LIST_PUSH(grader->arena, feedback, reason);
    if (feedback->count == count) error_free(fs_remove(root_path(grader, job + 2).ptr));
    return feedback->count < count;
}

/* Quoted, and with an apostrophe before what a spreadsheet would take for a formula. */
static void add_text_cell(Buffer *out, Str text) {
    Str start = str_trim(text);
    buffer_add(out, start.len && strchr("=+-@", start.ptr[0]) ? STR("\"'") : STR("\""));
    for (size_t i = 0; i < text.len; i++) buffer_repeat(out, text.ptr[i], text.ptr[i] == '"' ? 2 : 1);
    buffer_add_char(out, '"');
}

static void add_marks(const Grader *grader, const Submission *submission, Buffer *out) {
    Buffer name = {.arena = grader->arena};
    terminal_escape(&name, submission->path, false);
    add_text_cell(out, buffer_str(&name));

    StrList misses = {0};
    long long total = 0;
    for (size_t i = 0; i < grader->sheet.questions.count; i++) {
        const SheetQuestion *question = &grader->sheet.questions.at[i];
        Str feedback = submission->feedback.at[i];
        long long marks = feedback.len ? 0 : question->marks;
        total += marks;
        buffer_format(out, ",%lld", marks);
        if (feedback.len)
            LIST_PUSH(grader->arena, &misses,
                      str_format(grader->arena, "Q%s: %.*s", question->label.ptr, STR_ARG(feedback)));
    }
    buffer_format(out, ",%lld,", total);
    add_text_cell(out, str_join(grader->arena, misses, "\n"));
    buffer_add_char(out, '\n');
}

/* A link to a folder, in an archive that a student handed in, could lead to the sheet or to a classmate's work. */
static Error *find_submissions(Grader *grader) {
    Arena *arena = grader->arena;
    ScriptPathList found = {0};
    StrList operands = grader->options->operands;
    TRY(script_find(arena, (StrList){operands.at + 1, operands.count - 1, 0}, false, &found));
    for (const ScriptPath *each = found.at; each < found.at + found.count; each++)
        if (each->kind == PATH_OTHER)
            terminal_write(
                stderr,
                str_format(arena,
                           "WARNING: %s is not graded, as it is no .hql or .sql file; name it to have it graded\n",
                           each->path.ptr));
        else
            LIST_PUSH(arena, &grader->submissions, (Submission){.path = each->path});
    return grader->submissions.count ? NULL : error_new(ERROR_SEMANTIC, "found no submissions");
}

Error *grade_run(Arena *arena, const CommandLine *options) {
    Grader grader = {.arena = arena, .options = options};
    Str started_in;
    TRY(find_submissions(&grader));
    TRY(fs_canonical(arena, STR("."), &started_in));
    TRY(fs_make_temporary_folder(arena, NULL, &grader.folder));
    TRY(fs_canonical(arena, grader.folder, &grader.folder));

    setenv("TZ", "UTC", 1);
    tzset();
    TRY(prepare_sheet(&grader));
    if (chdir(started_in.ptr) != 0) return error_system("cannot return to %s", started_in.ptr);
    TRY(process_pool_run(arena, &(ProcessJobs){grader.submissions.count, &grader, grade_submission, note_verdicts}));

    Buffer csv = {.arena = arena};
    buffer_add(&csv, STR("submission"));
    for (size_t i = 0; i < grader.sheet.questions.count; i++)
        buffer_format(&csv, ",q%s", grader.sheet.questions.at[i].label.ptr);
    buffer_add(&csv, STR(",total,feedback\n"));
    for (size_t i = 0; i < grader.submissions.count; i++) add_marks(&grader, &grader.submissions.at[i], &csv);
    terminal_write(stdout, buffer_str(&csv));
    return NULL;
}
