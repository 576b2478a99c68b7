#include "repl/output/pager.h"

#include "base/interrupt.h"
#include "base/os/sandbox.h"
#include "base/text/scan.h"
#include "repl/output/terminal.h"
#include "repl/signals.h"

#include <stdlib.h>
#include <sys/wait.h>

enum {
    MOST_HELD_BYTES = 32 << 20,
    STATUS_ROWS = 2, /* for the timing and the next prompt */
    COMMAND_NOT_FOUND = 127,
};

/* The prompt is for those who have never met less, and would not know how to leave it. */
static const char DEFAULT_PAGER[] = "exec less -FSX -Ps'?e(END):Space for more,. q to go back' 2>/dev/null";

static bool fits_screen(Str text) {
    TerminalSize screen = terminal_size(stdout);
    size_t rows = STATUS_ROWS;
    for (Str line; rows < screen.rows && str_split(&text, '\n', &line) && text.ptr;)
        rows += (MAX_OF(terminal_width(line), 1) - 1) / screen.columns + 1;
    return rows < screen.rows;
}

/* In pieces, so that Ctrl-C can stop it. */
static void write_to_screen(Str text) {
    for (size_t piece; text.len && !interrupt_pending(); text_skip(&text, piece)) {
        piece = MIN_OF(text.len, BUFSIZ);
        fwrite(text.ptr, 1, piece, stdout);
    }
    fflush(stdout);
}

static bool write_to_pipe(FILE *pipe, Str text) {
    return fwrite(text.ptr, 1, text.len, pipe) == text.len && fflush(pipe) == 0;
}

/* Returns once the reader has left the pager. False if the shell found no such program. */
static bool close_pipe(FILE *pipe) {
    int status = pclose(pipe);
    signals_forget_interrupt(); /* Ctrl-C in the pager was meant for the pager */
    return !WIFEXITED(status) || WEXITSTATUS(status) != COMMAND_NOT_FOUND;
}

/* NULL if no pager may be used. One would take the rest of a paste for its own keys. */
static FILE *open_pipe(void) {
    const char *command = getenv("PAGER");
    if ((command && !command[0]) || terminal_has_input() || sandbox_active()) return NULL;
    fflush(stdout);
    return popen(command ? command : DEFAULT_PAGER, "we"); /* NOLINT(cert-env33-c): $PAGER is a shell command */
}

static Error *reader_left(Pager *pager) {
    pager->was_left = true;
    return error_new(ERROR_INTERRUPTED, "the pager was closed, so the rest of the result was not computed");
}

/* What is held is far more than a pipe takes, so the write ends only when a pager has read it or has ended. */
static Error *stop_holding(Pager *pager) {
    pager->stream = open_pipe();
    if (pager->stream && write_to_pipe(pager->stream, buffer_str(&pager->held))) return NULL;

    bool was_shown = pager->stream && close_pipe(pager->stream);
    pager->stream = stdout;
    if (was_shown) return reader_left(pager);
    write_to_screen(buffer_str(&pager->held));
    return NULL;
}

bool pager_takes_screen(const Pager *pager, Str text) {
    return pager->stream || pager->held.len + text.len > MOST_HELD_BYTES;
}

Error *pager_write(Pager *pager, Str text) {
    if (!pager->stream) {
        buffer_add(&pager->held, text);
        return pager->held.len > MOST_HELD_BYTES ? stop_holding(pager) : NULL;
    }
    if (pager->stream != stdout) return write_to_pipe(pager->stream, text) ? NULL : reader_left(pager);
    write_to_screen(text);
    return NULL;
}

void pager_close(Pager *pager, bool wanted) {
    Str held = buffer_str(&pager->held);
    if (pager->stream && pager->stream != stdout) close_pipe(pager->stream);
    if (pager->stream || !wanted) return;

    FILE *pipe = fits_screen(held) ? NULL : open_pipe();
    if (pipe) write_to_pipe(pipe, held);
    if (!pipe || !close_pipe(pipe)) write_to_screen(held);
}
