#include "repl/testing/recorder.h"

typedef struct {
    Frontend frontend;
    Recording recording;
    PrintedResult result;
    Buffer text; /* in an arena of its own, since workers add to it */
    Outcome outcome;
} Recorder;

static Error *begin_result(Client *client, const ResultShape *shape) {
    Recorder *recorder = (Recorder *)client;
    bool header =
        recorder->recording.with_header && settings_bool(recorder->frontend.settings, "hive.cli.print.header");
    recorder->result = printed_result_create(recorder->recording.arena, STR("plain"), shape, header);
    recorder->result.format->begin(&recorder->result, &recorder->text);
    recorder->outcome.has_result = true;
    recorder->outcome.unordered |= !shape->ordered;
    recorder->outcome.padded |= shape->padded;
    return NULL;
}

static void format_rows(const Client *client, Arena *scratch, const Batch *batch, Buffer *out) {
    const PrintedResult *result = &((const Recorder *)client)->result;
    result->format->format(result, scratch, batch, out);
}

static Error *record_rows(Client *client, Str formatted, size_t row_count) {
    (void)row_count;
    Recorder *recorder = (Recorder *)client;
    if (recorder->recording.most_bytes && formatted.len + recorder->text.len > recorder->recording.most_bytes)
        return error_new(ERROR_LIMIT, "the result is far larger than expected");
    buffer_add(&recorder->text, formatted);
    return NULL;
}

static Error *record_text(Client *client, Str text) {
    ((Recorder *)client)->outcome.padded = true;
    return record_rows(client, text, 0);
}

static void record_notice(Client *client, NoticeLevel level, Str text) {
    Recorder *recorder = (Recorder *)client;
    Str notice = str_format(recorder->recording.arena, "%s: %.*s", level == NOTICE_WARNING ? "WARNING" : "NOTICE",
                            STR_ARG(text));
    LIST_PUSH(recorder->recording.arena, &recorder->outcome.notices, notice);
}

static void record_failure(Frontend *frontend, const Error *error, Str report) {
    Recorder *recorder = (Recorder *)frontend;
    if (!error || recorder->outcome.failure.ptr) return;
    recorder->outcome.failure =
        str_format(recorder->recording.arena, "FAILED: %s\n%s", error->message, error->hint ? error->hint : "");
    recorder->outcome.report = str_copy(recorder->recording.arena, report);
}

Outcome recorder_run(Recording recording, Runner *runner, const Script *script, const ScriptStatement *statement) {
    Recorder recorder = {.frontend = {.client = {.begin = begin_result,
                                                 .format = format_rows,
                                                 .write = record_rows,
                                                 .print = record_text,
                                                 .notice = record_notice},
                                      .finish = record_failure,
                                      .captures_programs = true},
                         .recording = recording,
                         .text.arena = arena_create_child(recording.arena)};
    Frontend *own = runner->frontend;
    runner->frontend = &recorder.frontend;
    runner_statement(runner, script, statement);
    runner->frontend = own;

    for (Str rest = buffer_str(&recorder.text), line; str_split(&rest, '\n', &line) && (rest.ptr || line.len);)
        LIST_PUSH(recording.arena, &recorder.outcome.rows, line);
    return recorder.outcome;
}

Error *recorder_run_unseen(Runner *runner, const Script *script) {
    Arena *arena = arena_create();
    Error *error = NULL;
    ScriptStatement statement;
    for (Str rest = script->text; !error && !runner->quit && runner_next(&rest, &statement); arena_reset(arena)) {
        Outcome outcome = recorder_run((Recording){.arena = arena}, runner, script, &statement);
        if (outcome.failure.ptr) error = error_new(ERROR_SEMANTIC, "%.*s", STR_ARG(str_trim(outcome.report)));
    }
    runner->quit = false;
    arena_destroy(arena);
    return error;
}
