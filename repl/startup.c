#include "repl/startup.h"

#include "repl/embedded.h"
#include "repl/testing/recorder.h"

Error *startup_open(const CommandLine *options, const char *root, Runner *runner) {
    TRY(session_open(root, &runner->session));
    if (options->user) session_set_user(runner->session, str_from(options->user));
    return command_line_apply(options, session_settings(runner->session));
}

Error *startup_make_sample(const CommandLine *options, Runner *runner) {
    if (!options->sample) return NULL;
    Error *error = recorder_run_unseen(runner, &(Script){.name = "--sample", .text = embedded_text("shop.hql")});
    return options->root ? error_hint(error, "to go back to a shop that the root holds, give --database shop instead")
                         : error;
}

Error *startup_use_database(const CommandLine *options, Runner *runner) {
    return options->database ? session_use_database(runner->session, str_from(options->database)) : NULL;
}

Error *startup_prepare(const CommandLine *options, const char *root, ScriptList init, Runner *runner) {
    TRY(startup_open(options, root, runner));
    TRY(startup_make_sample(options, runner));
    for (size_t i = 0; i < init.count; i++) TRY(recorder_run_unseen(runner, &init.at[i]));
    return startup_use_database(options, runner);
}

Error *startup_read_init(Arena *arena, const CommandLine *options, ScriptList *out) {
    for (size_t i = 0; i < options->init_files.count; i++) {
        Script script;
        TRY(script_read(arena, options->init_files.at[i].ptr, &script));
        LIST_PUSH(arena, out, script);
    }
    return NULL;
}
