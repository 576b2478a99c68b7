#include "repl/script/pipe.h"

#include "base/buffer.h"
#include "base/interrupt.h"
#include "base/limits.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum { PIPE_CHUNK = 1 << 16, PIPE_PATIENCE_MS = 50 };

/* Waits for more input, then takes what follows at once, up to as much again as is pending. A long statement is thus
 * searched for its end only a few times. */
static Error *read_more(Buffer *pending, bool *ended) {
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    size_t enough = 2 * pending->len + PIPE_CHUNK;
    for (int wait = -1; !*ended && pending->len < enough;) {
        TRY(interrupt_check());
        int ready = poll(&input, 1, wait); /* unlike read, this returns on Ctrl-C */
        if (ready == 0) break;
        ssize_t got = ready < 0 ? -1 : read(STDIN_FILENO, buffer_reserve(pending, PIPE_CHUNK), PIPE_CHUNK);
        if (got < 0 && errno != EINTR && errno != EAGAIN) return error_system("cannot read standard input");
        if (got > 0) pending->len += (size_t)got;
        *ended = got == 0;
        wait = pending->len > PIPE_CHUNK ? PIPE_PATIENCE_MS : 0;
    }
    return NULL;
}

/* In a command, a semicolon may yet turn out to lie in quotes or in a URL, until the rest of its line has come. */
static bool is_whole(const ScriptStatement *statement, Str rest) {
    Str text = statement->text;
    bool may_go_on = statement->command && (memchr(text.ptr, '\'', text.len) || memchr(text.ptr, '"', text.len) ||
                                            str_find(text, STR("jdbc:")) != STR_NOT_FOUND);
    return statement->terminated && (!may_go_on || str_find(rest, STR("\n")) != STR_NOT_FOUND);
}

/* Runs the statements that are whole, and leaves the rest pending. */
static bool run_pending(Runner *runner, Buffer *pending, bool ended, size_t *lines_before) {
    Arena *arena = arena_create();
    Script script = {.text = script_normalise(arena, buffer_str(pending)), .lines_before = *lines_before};
    Str rest = script.text, unread = rest;
    bool go_on = true;
    for (ScriptStatement next; go_on && runner_next(&rest, &next) && (ended || is_whole(&next, rest)); unread = rest) {
        go_on = runner_statement(runner, &script, &next);
        script_advance(&script, str_slice(unread, 0, unread.len - rest.len));
    }
    *lines_before = script_line(&script, unread.ptr) - 1;
    if (pending->ptr) memmove(pending->ptr, unread.ptr, unread.len);
    pending->len = unread.len;
    arena_destroy(arena);
    return go_on;
}

void pipe_run(Runner *runner) {
    Buffer pending = {.arena = arena_create()};
    size_t lines_before = 0;
    bool go_on = true;
    for (bool ended = false; go_on && !ended;) {
        Error *error = pending.len > LIMIT_STATEMENT_BYTES
                           ? error_new(ERROR_LIMIT, "the statement is longer than %zu MiB", LIMIT_STATEMENT_BYTES >> 20)
                           : read_more(&pending, &ended);
        runner->failed |= error != NULL;
        go_on = report_failure(error) && run_pending(runner, &pending, ended, &lines_before);
    }
    arena_destroy(pending.arena);
}
