#include "repl/script/runner.h"

#include "base/interrupt.h"
#include "base/limits.h"
#include "base/os/fs.h"
#include "base/os/process.h"
#include "base/os/sandbox.h"
#include "base/out_of_memory.h"
#include "parser/command.h"
#include "repl/output/capture.h"
#include "repl/script/beeline.h"
#include "repl/script/help.h"

#include <stdio.h>
#include <unistd.h>

/* As in Hive there is no shell: | and > are plain arguments. */
static Error *run_program(Frontend *frontend, Arena *arena, Str command) {
    StrList words = command_words(arena, command);
    if (words.count == 0) return error_new(ERROR_SYNTAX, "expected a program after !");
    const char **argv = ARENA_ARRAY(arena, const char *, words.count + 1);
    for (size_t i = 0; i < words.count; i++) argv[i] = words.at[i].ptr;

    File *output = NULL;
    if (frontend->captures_programs) TRY(fs_open_unnamed(arena, NULL, &output));

    int status;
    fflush(stdout);
    TRY(process_run(&(ProcessSpec){.arguments = argv, .output = output ? output->descriptor : PROCESS_INHERIT},
                    &status));
    if (output) {
        Str text = {0};
        TRY(capture_read(arena, output, &text));
        TRY(frontend->client.print(&frontend->client, text));
    }
    TRY(interrupt_check());
    return status ? error_new(ERROR_SYSTEM, "%s ended with status %d", argv[0], status) : NULL;
}

/* Where the script is that `caller` sources. If it is nowhere, the path as typed, for the error. */
static const char *find_sourced(const Runner *runner, Arena *arena, const Script *caller, Str typed) {
    const char *path = str_terminated(arena, typed);
    if (!runner->started_in || path[0] == '/' || access(path, F_OK) == 0) return path;
    const char *beside = caller->name ? path_join(arena, path_parent(arena, str_from(caller->name)), typed).ptr : path;
    if (access(beside, F_OK) == 0) return beside;
    const char *from_start = path_join(arena, str_from(runner->started_in), typed).ptr;
    return access(from_start, F_OK) == 0 ? from_start : path;
}

static Error *open_sourced(const Runner *runner, Arena *arena, const Script *caller, Str typed, Script *out) {
    TRY(sandbox_forbid("source"));
    if (runner->depth >= LIMIT_SOURCE_DEPTH)
        return error_new(ERROR_LIMIT, "scripts source one another more than %d levels deep", LIMIT_SOURCE_DEPTH);

    bool quoted = typed.len > 1 && strchr("'\"", typed.ptr[0]) && typed.ptr[typed.len - 1] == typed.ptr[0];
    if (quoted) typed = str_slice(typed, 1, typed.len - 1);
    if (str_starts_with(typed, STR("file://"))) typed = str_slice(typed, strlen("file://"), typed.len);
    if (typed.len == 0) return error_new(ERROR_SYNTAX, "expected the path of a script after source");
    if (runner->script_arena) arena = runner->script_arena;
    return script_read(arena, find_sourced(runner, arena, caller, typed), out);
}

static Error *end_output(void *context) {
    Frontend *frontend = context;
    return frontend->end(frontend);
}

static Error *execute(Runner *runner, Arena *arena, Str text) {
    Client *client = &runner->frontend->client;
    TRY(interrupt_check());
    if (text.len == 0) return NULL;
    if (text.ptr[0] == '!' && runner->for_spark)
        return error_new(ERROR_UNSUPPORTED, "with --on-spark, a program cannot be run between statements");
    if (text.ptr[0] == '!') return run_program(runner->frontend, arena, str_slice(text, 1, text.len));

    bool is_help = command_take(&text, "help");
    TRY(is_help ? help_show(runner->session, arena, text, client) : session_run(runner->session, text, client));
    return runner->frontend->end ? out_of_memory_catch(end_output, runner->frontend) : NULL;
}

/* Takes the error. */
static bool finish(Runner *runner, Arena *arena, Error *error, const StatementPlace *place) {
    runner->frontend->finish(runner->frontend, error, error ? report_error(arena, error, place) : (Str){0});
    bool go_on = !error || (error->code != ERROR_INTERRUPTED &&
                            settings_bool(session_settings(runner->session), "hive.cli.errors.ignore"));
    runner->failed |= error != NULL;
    error_free(error);
    return go_on;
}

/* Turns what was typed into what is run. */
static Error *expand(const Runner *runner, Arena *arena, StatementPlace *place, Str *notice) {
    TRY(session_substitute(runner->session, arena, place->typed, &place->run));
    if (!beeline_is_command(place->run)) return NULL;
    BeelineAction action;
    TRY(beeline_translate(arena, place->run, session_settings(runner->session), &action));
    place->run = action.statement;
    *notice = action.notice;
    return NULL;
}

static bool run_in(Runner *runner, Arena *arena, const Script *script, const ScriptStatement *statement) {
    Frontend *frontend = runner->frontend;
    StatementPlace place = {script, statement->text, statement->text};
    Str notice = {0};
    Error *error = expand(runner, arena, &place, &notice);

    Str rest = str_trim(place.run);
    if (!error && (str_is_nocase(rest, "quit") || str_is_nocase(rest, "exit"))) {
        runner->quit = true;
        return false;
    }
    Script sourced = {0};
    if (!error && command_take(&rest, "source") && !(error = open_sourced(runner, arena, script, rest, &sourced))) {
        runner->depth++;
        bool go_on = runner_script(runner, &sourced);
        runner->depth--;
        return go_on;
    }

    if (frontend->take) return frontend->take(frontend, &place, error);
    frontend->settings = session_settings(runner->session);
    if (frontend->start) frontend->start(frontend, statement);
    if (notice.len) frontend->client.notice(&frontend->client, NOTICE_INFO, notice);
    return finish(runner, arena, error ? error : execute(runner, arena, place.run), &place);
}

bool runner_statement(Runner *runner, const Script *script, const ScriptStatement *statement) {
    Arena *arena = arena_create();
    bool go_on = run_in(runner, arena, script, statement);
    arena_destroy(arena);
    return go_on;
}

bool runner_next(Str *rest, ScriptStatement *out) {
    const char *end = rest->ptr + rest->len;
    if (!script_next(rest, out)) return false;
    if (!beeline_is_command(out->text)) return true;

    Str line = {out->text.ptr, (size_t)(end - out->text.ptr)};
    size_t feed = str_find(line, STR("\n"));
    /* A URL holds semicolons of its own. */
    bool has_url = str_find(out->text, STR("jdbc:")) < feed;
    if (feed == STR_NOT_FOUND || (out->terminated && rest->ptr <= line.ptr + feed && !has_url)) return true;
    *out = (ScriptStatement){str_trim(str_slice(line, 0, feed)), .terminated = true, .command = true};
    out->text.len -= str_ends_with(out->text, STR(";"));
    *rest = str_slice(line, feed, line.len);
    return true;
}

bool runner_script(Runner *runner, const Script *script) {
    ScriptStatement statement;
    Script ahead = *script;
    for (Str rest = script->text, unread = rest; runner_next(&rest, &statement); unread = rest) {
        if (!runner_statement(runner, &ahead, &statement)) return false;
        script_advance(&ahead, str_slice(unread, 0, unread.len - rest.len));
    }
    return true;
}
