#include "repl/shell/shell.h"

#include "base/interrupt.h"
#include "base/text/utf8.h"
#include "parser/command.h"
#include "parser/lexer.h"
#include "parser/parser.h"
#include "repl/output/terminal.h"
#include "repl/shell/complete.h"
#include "repl/shell/transcript.h"
#include "repl/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <readline/history.h>
#include <readline/readline.h>

enum { HISTORY_ENTRIES = 2000 };

struct Shell {
    Arena *arena;
    Runner *runner;
    const char *history_path; /* NULL if there is no home */
    Buffer pending;           /* the lines of a statement that has no semicolon yet */
    bool ends_plainly;        /* they are SQL, and leave no string or comment open */
    size_t prompt_width;      /* of the pasted prompt that it began with, or 0 */
    bool in_output;           /* the last statement was pasted with its prompt, so its output may follow */

    Arena *line_arena; /* reset for each line */
    char *line;        /* from readline; NULL at the end of input */
    bool line_ended;
    StrList offers, ran;
};

/* Readline's callbacks take no context. */
static Shell *current;

/* Completion. */

static char *next_offer(const char *typed, int count) {
    (void)typed;
    return (size_t)count < current->offers.count ? strdup(current->offers.at[count].ptr) : NULL;
}

static char **complete_word(const char *typed, int start, int end) {
    Arena *arena = current->line_arena;
    Str text = str_format(arena, "%.*s%s", STR_ARG(buffer_str(&current->pending)), rl_line_buffer);
    Str word = str_slice(text, current->pending.len + (size_t)start, current->pending.len + (size_t)end);
    ScriptStatement earlier;
    for (Str rest = text; script_next(&rest, &earlier) && earlier.terminated && rest.ptr <= word.ptr;) text = rest;

    Completions completions = complete(current->runner->session, arena, text, word);
    if (completions.local_files) return NULL;
    rl_attempted_completion_over = 1;
    current->offers = completions.words;
    Str first = completions.words.count ? completions.words.at[0] : STR(" ");
    bool in_string = start && strchr("'\"", rl_line_buffer[start - 1]);
    rl_completion_suppress_quote = first.ptr[first.len - 1] == '/';
    rl_completion_suppress_append = in_string || strchr("./(", first.ptr[first.len - 1]);
    return rl_completion_matches(typed, next_offer);
}

/* A tab that indents, or that has more text right behind it, was pasted or is meant as a tab. */
static int on_tab(int count, int key) {
    if (str_trim((Str){rl_line_buffer, (size_t)rl_point}).len == 0 || terminal_has_input())
        return rl_insert(count, key);
    return rl_complete_internal(rl_completion_mode(on_tab));
}

/* History. Time stamps between the entries let one have several lines. */

static void open_history(Shell *shell) {
    using_history();
    stifle_history(HISTORY_ENTRIES);
    history_comment_char = '#';
    history_write_timestamps = 1;

    const char *home = getenv("HOME");
    if (!home) return;
    shell->history_path = str_format(shell->arena, "%s/.hivelet_history", home).ptr;
    int file = open(shell->history_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (file >= 0) close(file);
    read_history(shell->history_path);
    if (history_length == HISTORY_ENTRIES) write_history(shell->history_path);
}

static void remember(const Shell *shell, Str statement) {
    const char *entry = str_format(shell->line_arena, "%.*s;", STR_ARG(statement)).ptr;
    const HIST_ENTRY *last = history_get(history_base + history_length - 1);
    bool has_password = strncasecmp(entry, "!connect", strlen("!connect")) == 0;
    if (has_password || (last && strcmp(last->line, entry) == 0)) return;
    add_history(entry);
    if (shell->history_path) append_history(1, shell->history_path);
}

/* Reading. */

static void on_line(char *line) {
    current->line = line;
    current->line_ended = true;
    rl_callback_handler_remove();
}

static const char *prompt(const Shell *shell) {
    Session *session = shell->runner->session;
    Str name = STR("hive");
    if (settings_bool(session_settings(session), "hive.cli.print.current.db"))
        name = str_format(shell->line_arena, "hive (%.*s)", STR_ARG(session_database(session)));
    return str_format(shell->line_arena, "%*s> ", (int)name.len, shell->pending.len ? "" : name.ptr).ptr;
}

/* Sets shell->line. False if a signal came first. */
static bool read_line(Shell *shell) {
    shell->line = NULL;
    shell->line_ended = false;
    signals_forget_interrupt();
    rl_callback_handler_install(prompt(shell), on_line);
    while (!shell->line_ended) {
        struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
        rl_check_signals();
        if (interrupt_pending()) {
            rl_callback_handler_remove();
            fputc('\n', rl_outstream);
            return false;
        }
        if (poll(&input, 1, -1) > 0 || errno != EINTR) rl_callback_read_char();
    }
    return true;
}

/* Prompts that were copied along with a statement. */

static bool parses(const Shell *shell, Str text) {
    Statement *statement;
    Error *error = session_substitute(shell->runner->session, shell->line_arena, text, &text);
    if (!error) error = parser_parse(shell->line_arena, text, &statement);
    error_free(error);
    return !error;
}

/* A > that starts a line may be a prompt or a comparison. The first reading that parses is taken. */
static Str without_next_prompts(const Shell *shell, Str statement) {
    StrList readings = transcript_readings(shell->line_arena, statement, shell->prompt_width);
    for (size_t i = 0; readings.count > 1 && i < readings.count; i++)
        if (parses(shell, readings.at[i])) return readings.at[i];
    return readings.at[0];
}

/* Running. */

/* Whether text can never become a statement, as when a web page's no-break space follows a semicolon, or a full-width
 * semicolon ends it. To wait for more would only spoil the next statement. */
static bool cannot_be_completed(const Shell *shell, Str text) {
    LexemeList first = lexer_scan(shell->line_arena, utf8_prefix(text, 1));
    if ((first.at[0].kind == LEXEME_STRAY && text.ptr[0] != '$') || str_starts_with(text, STR("//"))) return true;
    if (!str_ends_with(text, STR("；"))) return false;
    LexemeList lexemes = lexer_scan(shell->line_arena, text);
    return lexemes.count > 1 && lexemes.at[lexemes.count - 2].kind == LEXEME_STRAY;
}

static bool needs_no_semicolon(Str text) {
    return text.ptr[0] == '!' || command_take(&text, "help") || str_is_nocase(text, "quit") ||
           str_is_nocase(text, "exit");
}

/* The first character of a string, name or comment that the pending lines leave open, or 0. */
static char left_open(const Shell *shell) {
    LexemeList lexemes = lexer_scan(shell->line_arena, buffer_str(&shell->pending));
    for (size_t i = 0; i < lexemes.count; i++)
        if (lexemes.at[i].kind == LEXEME_UNCLOSED) return shell->pending.ptr[lexemes.at[i].span.start];
    return 0;
}

/* Runs the statements that are whole, and leaves the rest pending unless `all`. */
static void run_pending(Shell *shell, bool all) {
    Str rest = buffer_str(&shell->pending), unfinished = STR("");
    ScriptStatement statement = {0};
    while (!shell->runner->quit && !interrupt_pending() && runner_next(&rest, &statement)) {
        if (!all && !statement.terminated && !needs_no_semicolon(statement.text) &&
            !cannot_be_completed(shell, statement.text)) {
            unfinished = (Str){statement.text.ptr, (size_t)(rest.ptr - statement.text.ptr)};
            break;
        }
        statement.text = without_next_prompts(shell, statement.text);
        remember(shell, statement.text);
        LIST_PUSH(shell->line_arena, &shell->ran, str_copy(shell->line_arena, statement.text));
        runner_statement(shell->runner, &(Script){.text = statement.text}, &statement);
        shell->in_output = shell->prompt_width > 0;
    }
    memmove(shell->pending.ptr, unfinished.ptr, unfinished.len);
    shell->pending.len = unfinished.len;

    ArenaMark mark = arena_mark(shell->line_arena);
    shell->ends_plainly = !statement.command && !left_open(shell);
    arena_rewind(shell->line_arena, mark);
}

/* Whether the line, as SQL that goes on from outside any quotes, leaves a statement as unfinished as it was. The lines
 * before it then need not be read again, which would take quadratic time over a long INSERT. */
static bool only_continues(const Shell *shell, Str line) {
    LexemeList lexemes = lexer_scan(shell->line_arena, line);
    for (const Lexeme *each = lexemes.at; each->kind != LEXEME_END; each++)
        if (each->kind == LEXEME_UNCLOSED || line.ptr[each->span.start] == ';') return false;
    return str_find(line, STR("；")) == STR_NOT_FOUND;
}

static void take_line(Shell *shell, Str line) {
    Str text = line;
    bool has_prompt = transcript_take_first_prompt(&text), is_status = transcript_is_status(line);

    /* A prompt or a status line ends what is pending: either a statement whose semicolon the tutorial left out, or
     * prose, or output that only looked like a statement, as that of SHOW CREATE TABLE does. */
    if (shell->pending.len && (has_prompt || (is_status && (shell->in_output || shell->prompt_width)))) {
        bool is_statement =
            shell->prompt_width ||
            (!shell->in_output && transcript_starts_statement(shell->line_arena, buffer_str(&shell->pending)));
        if (!is_statement) shell->pending.len = 0;
        if (!left_open(shell)) run_pending(shell, true);
    }

    if (shell->pending.len == 0) {
        shell->prompt_width = line.len - text.len;
        shell->in_output |= is_status;
        bool continues = transcript_without_next_prompt(line).len < line.len;
        line = transcript_without_next_prompt(text);
        if (shell->in_output && !has_prompt && !continues && !transcript_starts_statement(shell->line_arena, line) &&
            !str_ends_with(str_trim(line), STR(";")))
            return;
    }
    bool may_end = shell->pending.len == 0 || !shell->ends_plainly || !only_continues(shell, line);
    buffer_add(&shell->pending, line);
    buffer_add_char(&shell->pending, '\n');
    if (may_end) run_pending(shell, false);
}

/* Whoever typed a semicolon and got only another prompt would not know why. */
static void explain_waiting(const Shell *shell) {
    if (!str_ends_with(str_trim(buffer_str(&shell->pending)), STR(";"))) return;
    char opening = left_open(shell);
    Client *client = &shell->runner->frontend->client;
    if (opening)
        client->notice(client, NOTICE_INFO,
                       str_format(shell->line_arena, "a %c%s is still open; close it, or press Ctrl-C to start again",
                                  opening, opening == '/' ? "*" : ""));
}

bool shell_read(Shell *shell, Str *typed) {
    arena_reset(shell->line_arena);
    if (!read_line(shell)) {
        shell->pending.len = 0;
        shell->in_output = false;
        shell->runner->quit = signals_ending();
        return false;
    }
    if (!shell->line) {
        fputc('\n', rl_outstream);
        shell->runner->quit = true;
        return false;
    }
    *typed = str_copy(shell->line_arena, str_from(shell->line));
    free(shell->line);
    return true;
}

StrList shell_run(Shell *shell, Str typed) {
    shell->ran = (StrList){0};
    for (Str line; !shell->runner->quit && !interrupt_pending() && str_split(&typed, '\n', &line);)
        take_line(shell, line);
    explain_waiting(shell);
    return shell->ran;
}

bool shell_is_in_statement(const Shell *shell) {
    return shell->pending.len > 0;
}

/* Statements are UTF-8 whatever the locale. With none, as in a container, readline would take the bytes of a typed 好
 * for keys pressed with Alt. */
static void accept_utf8(void) {
    if (!setlocale(LC_CTYPE, "") || MB_CUR_MAX == 1) setlocale(LC_CTYPE, "C.UTF-8");
    rl_initialize();
    rl_variable_bind("convert-meta", "off");
    rl_variable_bind("input-meta", "on");
    rl_variable_bind("output-meta", "on");
}

Shell *shell_open(Runner *runner) {
    Arena *arena = arena_create();
    current = ARENA_NEW(arena, Shell);
    *current =
        (Shell){.arena = arena, .runner = runner, .pending.arena = arena, .line_arena = arena_create_child(arena)};

    rl_readline_name = "hivelet";
    rl_outstream = isatty(STDOUT_FILENO) ? stdout : stderr;
    rl_persistent_signal_handlers = 1;
    rl_attempted_completion_function = complete_word;
    rl_completer_word_break_characters = " \t\n\"'`(),;<>!=";
    rl_bind_key('\t', on_tab);
    accept_utf8();
    open_history(current);
    return current;
}

void shell_close(Shell *shell) {
    arena_destroy(shell->arena);
    current = NULL;
}
