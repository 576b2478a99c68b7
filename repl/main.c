/* main.c: reads the flags and starts what they ask for. */
#include "repl/check/check.h"
#include "repl/grading/grade.h"
#include "repl/lessons/learn.h"
#include "repl/output/printer.h"
#include "repl/output/terminal.h"
#include "repl/script/pipe.h"
#include "repl/shell/shell.h"
#include "repl/signals.h"
#include "repl/startup.h"
#include "repl/testing/test_suite.h"
#include "server/server.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { SIGNAL_STATUS = 128 };

/* Every script is read before the first runs, since a restricted session can no longer open them. */
static Error *read_scripts(Arena *arena, const CommandLine *options, ScriptList *init, ScriptList *jobs) {
    Script script;
    TRY(startup_read_init(arena, options, init));
    const char *home = getenv("HOME"), *hiverc = home ? str_format(arena, "%s/.hiverc", home).ptr : NULL;
    if (init->count == 0 && hiverc && !options->restricted && access(hiverc, F_OK) == 0) {
        TRY(script_read(arena, hiverc, &script));
        LIST_PUSH(arena, init, script);
    }

    for (size_t i = 0; i < options->statements.count; i++)
        LIST_PUSH(arena, jobs, (Script){.text = script_normalise(arena, options->statements.at[i])});
    if (!options->file) return NULL;
    TRY(script_read(arena, options->file, &script));
    LIST_PUSH(arena, jobs, script);
    return NULL;
}

static bool run_scripts(Runner *runner, ScriptList scripts) {
    for (size_t i = 0; i < scripts.count; i++)
        if (!runner_script(runner, &scripts.at[i])) return false;
    return true;
}

static void run_shell(const CommandLine *options, Runner *runner) {
    if (!options->silent) {
        fprintf(stderr, "hivelet %s on %.*s. Type help, or quit.\n", HIVELET_VERSION,
                STR_ARG(session_root(runner->session)));
        if (options->sample)
            fputs("The shop has customers, products, orders and orders_b. Try SHOW LAYOUT orders;\n", stderr);
    }
    Shell *shell = shell_open(runner);
    for (Str typed; !runner->quit;)
        if (shell_read(shell, &typed)) shell_run(shell, typed);
    shell_close(shell);
    runner->failed = false;
}

static Error *run_statements(Arena *arena, const CommandLine *options, Printer *printer, Runner *runner) {
    ScriptList init = {0}, jobs = {0};
    TRY(read_scripts(arena, options, &init, &jobs));
    TRY(startup_open(options, options->root, runner));
    TRY(startup_make_sample(options, runner));
    if (options->restricted) TRY(session_restrict(runner->session, UINT64_MAX));
    TRY(startup_use_database(options, runner));

    /* As in Hive, the first scripts run quietly, but with their rows. */
    printer->silent = true;
    if (!run_scripts(runner, init) && (!options->interactive || runner->quit)) return NULL;
    printer->verbose = options->verbose;
    printer->silent = options->silent || options->spark_master;

    runner->for_spark = options->spark_master != NULL;
    if (runner->for_spark) session_keep_for_spark(runner->session);
    if (jobs.count)
        run_scripts(runner, jobs);
    else if (options->interactive)
        run_shell(options, runner);
    else
        pipe_run(runner);
    if (!options->spark_master || runner->failed) return NULL;
    return session_run_on_spark(runner->session, str_from(options->spark_master), &printer->frontend.client);
}

static Error *export_catalog(Arena *arena, const CommandLine *options, Runner *runner) {
    ScriptList init = {0};
    TRY(startup_read_init(arena, options, &init));
    TRY(startup_prepare(options, options->root, init, runner));
    return session_export_catalog(runner->session, str_from(options->location_prefix ? options->location_prefix : ""),
                                  &runner->frontend->client);
}

static Error *prepare_connection(void *options, Session *session) {
    return command_line_apply(options, session_settings(session));
}

static void announce(void *options, Str text) {
    (void)options;
    terminal_write(stdout, text);
    fflush(stdout);
}

static Error *serve(const CommandLine *options) {
    return server_run(&(ServerOptions){.root = options->root,
                                       .host = options->host,
                                       .port = options->port_number,
                                       .password_file = options->password_file,
                                       .database = options->database,
                                       .restricted = options->restricted,
                                       .prepare = prepare_connection,
                                       .announce = announce,
                                       .context = (void *)options});
}

static Error *run_mode(Arena *arena, const CommandLine *options, Printer *printer, Runner *runner) {
    switch (options->mode) {
    case MODE_STATEMENTS: return run_statements(arena, options, printer, runner);
    case MODE_TEST: return test_suite_run(arena, options, &runner->failed);
    case MODE_CHECK: return check_run(arena, options, runner);
    case MODE_GRADE: return grade_run(arena, options);
    case MODE_SERVE: return serve(options);
    case MODE_LEARN: return learn(arena, options, runner);
    case MODE_EXPORT_CATALOG: printer->silent = true; return export_catalog(arena, options, runner);
    case MODE_FUNCTION_REFERENCE: terminal_write(stdout, session_function_reference(arena)); break;
    case MODE_HELP: fputs(COMMAND_LINE_USAGE, stdout); break;
    case MODE_VERSION: puts("hivelet " HIVELET_VERSION); break;
    }
    return NULL;
}

static int run(Arena *arena, const CommandLine *options) {
    Printer printer;
    printer_init(&printer, arena);
    printer.paging = options->interactive && terminal_is_capable(stdout);
    printer.teaching = options->interactive || options->mode == MODE_LEARN;
    Runner runner = {.frontend = &printer.frontend};
    Error *error = run_mode(arena, options, &printer, &runner);
    session_close(runner.session);
    if (!error && !runner.failed && (fflush(stdout) != 0 || ferror(stdout))) error = printer_output_failure(&printer);

    if (!printer.pipe_closed) return report_failure(error) && !runner.failed ? EXIT_SUCCESS : EXIT_FAILURE;
    error_free(error);
    return SIGNAL_STATUS + SIGPIPE;
}

int main(int argc, char **argv) {
    Arena *arena = arena_create();
    CommandLine options;
    int status = EXIT_USAGE;
    signals_catch();
    if (report_failure(command_line_parse(arena, argc, argv, &options)))
        status = run(arena, &options);
    else
        fputs("Try hivelet --help.\n", stderr);
    arena_destroy(arena);
    signals_end_if_told();
    return status;
}
