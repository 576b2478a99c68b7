#include "repl/output/printer.h"

#include "base/os/system.h"
#include "repl/output/terminal.h"

#include <errno.h>
#include <unistd.h>

/* Standard output. */

Error *printer_output_failure(Printer *printer) {
    printer->pipe_closed = errno == EPIPE;
    /* As an interruption, it stops a script that ignores errors too. */
    Error *error = error_system("cannot write the output");
    error->code = ERROR_INTERRUPTED;
    return error;
}

static void say_ok(Printer *printer) {
    if (printer->silent || printer->command || printer->said_ok) return;
    progress_pause(printer->progress);
    fputs("OK\n", stderr);
    progress_resume(printer->progress);
    printer->said_ok = true;
}

static Error *show_in_pager(Printer *printer, Str text) {
    if (pager_takes_screen(printer->pager, text)) {
        say_ok(printer);
        progress_pause(printer->progress); /* for the rest of the statement */
    }
    return pager_write(printer->pager, text);
}

static Error *show(Printer *printer, Str text) {
    if (text.len == 0) return NULL;
    if (printer->to_terminal) {
        printer->escaped.len = 0;
        terminal_escape(&printer->escaped, text, true);
        text = buffer_str(&printer->escaped);
    }
    if (printer->pager) return show_in_pager(printer, text);

    if (printer->to_terminal) progress_pause(printer->progress);
    Error *error = fwrite(text.ptr, 1, text.len, stdout) == text.len && fflush(stdout) == 0
                       ? NULL
                       : printer_output_failure(printer);
    if (printer->to_terminal && str_ends_with(text, STR("\n"))) progress_resume(printer->progress);
    return error;
}

static Error *show_ready(Printer *printer) {
    Str text = buffer_str(&printer->ready);
    printer->ready.len = 0;
    return show(printer, text);
}

/* The client. */

static Error *begin_result(Client *client, const ResultShape *shape) {
    Printer *printer = (Printer *)client;
    if (!printer->pager) say_ok(printer);
    printer->result =
        printed_result_create(printer->arena, settings_get(printer->frontend.settings, "hivelet.output.format"), shape,
                              settings_bool(printer->frontend.settings, "hive.cli.print.header"));
    printer->result.format->begin(&printer->result, &printer->ready);
    return show_ready(printer);
}

static void format_rows(const Client *client, Arena *scratch, const Batch *batch, Buffer *out) {
    const PrintedResult *result = &((const Printer *)client)->result;
    result->format->format(result, scratch, batch, out);
}

static Error *write_rows(Client *client, Str formatted, size_t row_count) {
    Printer *printer = (Printer *)client;
    PrintedResult *result = &printer->result;
    if (result->format->arrange) result->format->arrange(result, formatted, &printer->ready);
    result->rows_shown += row_count;
    return result->format->arrange ? show_ready(printer) : show(printer, formatted);
}

static Error *print_text(Client *client, Str text) {
    Printer *printer = (Printer *)client;
    if (!printer->pager) say_ok(printer);
    return show(printer, text);
}

static void print_notice(Client *client, NoticeLevel level, Str text) {
    Printer *printer = (Printer *)client;
    if (level == NOTICE_LESSON && !printer->teaching) return;
    progress_pause(printer->progress);
    bool warning = level == NOTICE_WARNING;
    terminal_write_styled(stderr, warning ? STYLE_WARNING : STYLE_BOLD, warning ? STR("WARNING: ") : STR("NOTICE: "));
    terminal_write(stderr, text);
    fputc('\n', stderr);
    progress_resume(printer->progress);
}

static void note_progress(Client *client, uint64_t done, uint64_t total) {
    progress_update(((Printer *)client)->progress, done, total);
}

/* Statements. */

static void forget_statement(Printer *printer) {
    arena_reset(printer->arena);
    printer->ready = printer->escaped = (Buffer){.arena = printer->arena};
    printer->result = (PrintedResult){0};
    printer->pager = NULL;
    printer->said_ok = false;
}

static void start_statement(Frontend *frontend, const ScriptStatement *statement) {
    Printer *printer = (Printer *)frontend;
    printer->command = statement->command;
    if (printer->paging) {
        printer->pager = ARENA_NEW(printer->arena, Pager);
        printer->pager->held.arena = printer->arena;
    }

    if (printer->verbose) {
        terminal_write(stdout, statement->text);
        fputs(";\n", stdout);
        fflush(stdout);
    }

    printer->started = clock_monotonic();
    printer->progress = printer->silent || printer->command ? NULL : progress_start(printer->arena);
}

static Error *end_result(Frontend *frontend) {
    Printer *printer = (Printer *)frontend;
    if (printer->result.format && printer->result.format->end)
        printer->result.format->end(&printer->result, &printer->ready);
    return show_ready(printer);
}

static void finish_statement(Frontend *frontend, const Error *error, Str report) {
    Printer *printer = (Printer *)frontend;
    double elapsed = (double)(clock_monotonic() - printer->started) / CLOCK_SECOND;
    progress_stop(printer->progress);
    printer->progress = NULL;

    if (!error) say_ok(printer);
    if (printer->pager) pager_close(printer->pager, !error);
    if (error && printer->pager && printer->pager->was_left)
        print_notice(&frontend->client, NOTICE_INFO, str_from(error->message));
    else if (error && !printer->pipe_closed)
        report_print(report);
    if (!error && !printer->silent && !printer->command) {
        fprintf(stderr, "Time taken: %.3f seconds", elapsed);
        if (printer->result.rows_shown) fprintf(stderr, ", Fetched: %zu row(s)", printer->result.rows_shown);
        fputc('\n', stderr);
    }
    forget_statement(printer);
}

void printer_init(Printer *printer, Arena *arena) {
    *printer = (Printer){.frontend = {.client = {.begin = begin_result,
                                                 .format = format_rows,
                                                 .write = write_rows,
                                                 .print = print_text,
                                                 .notice = print_notice,
                                                 .progress = note_progress},
                                      .start = start_statement,
                                      .end = end_result,
                                      .finish = finish_statement},
                         .to_terminal = isatty(STDOUT_FILENO),
                         .arena = arena_create_child(arena)};
    forget_statement(printer);
}
