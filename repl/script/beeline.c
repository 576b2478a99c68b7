#include "repl/script/beeline.h"

#include "base/text/scan.h"
#include "parser/command.h"

#include <limits.h>
#include <unistd.h>

/* Takes what follows the first separator off the end of the text. */
static Str take_after(Str *text, char separator) {
    Str rest = *text;
    str_split(&rest, separator, text);
    return rest;
}

static bool is_this_machine(Str address) {
    size_t name_end =
        str_starts_with(address, STR("[")) ? str_find(address, STR("]")) + 1 : str_find(address, STR(":"));
    Str host = str_slice(address, 0, MIN_OF(name_end, address.len)), port = str_slice(address, host.len, address.len);
    if (text_take_char(&port, ':')) text_take_digits(&port);
    if (port.len) return false; /* a list of hosts, say */

    char own[HOST_NAME_MAX + 1] = "";
    gethostname(own, sizeof own - 1);
    return host.len == 0 || str_is_nocase(host, own) || text_is_one_of(host, "localhost 127.0.0.1 0.0.0.0 [::1]");
}

static Error *add_assignments(Arena *arena, const char *prefix, Str list, JdbcUrl *url) {
    for (Str each; str_split(&list, ';', &each);)
        if (each.len) TRY(assignment_add(arena, prefix, each, &url->assignments));
    return NULL;
}

Error *beeline_parse_url(Arena *arena, Str text, JdbcUrl *out) {
    static const char SCHEME[] = "jdbc:hive2://";
    *out = (JdbcUrl){0};
    /* Airflow, which starts no shell, still puts the URL in quotes. */
    if (str_ends_with(text, STR("\"")) && text.len > 1 && text_take_char(&text, '"')) text.len--;
    if (!str_starts_with(text, str_from(SCHEME))) return error_new(ERROR_SYNTAX, "the URL must start with %s", SCHEME);

    Str address = str_slice(text, strlen(SCHEME), text.len);
    TRY(add_assignments(arena, "hivevar:", take_after(&address, '#'), out));
    TRY(add_assignments(arena, "", take_after(&address, '?'), out));
    Str parameters = take_after(&address, ';');
    out->database = str_copy(arena, take_after(&address, '/'));
    bool discovers = parameters.len && str_find(parameters, STR("serviceDiscoveryMode=zoo")) != STR_NOT_FOUND;
    if (is_this_machine(address) && !discovers) return NULL;
    return error_hint(error_new(ERROR_UNSUPPORTED, "the URL leads to another host (%.*s), and hivelet connects to none",
                                STR_ARG(address)),
                      "use the real Beeline, or jdbc:hive2://localhost to run on this machine's warehouse");
}

/* A command is the first of these that it starts with, and its other words follow the statement's. */
static const struct {
    const char *command, *statement, *notice;
} COMMANDS[] = {
    {"!tables", .statement = "SHOW TABLES "},
    {"!describe", .statement = "DESCRIBE "},
    {"!columns", .statement = "DESCRIBE "},
    {"!run", .statement = "source "},
    {"!help", .statement = "help "},
    {"!quit", .statement = "quit"},
    {"!q", .statement = "quit"},
    {"!exit", .statement = "quit"},
    {"!outputformat", .statement = "SET hivelet.output.format="},
    {"!set outputformat", .statement = "SET hivelet.output.format="},
    {"!set showheader", .statement = "SET hive.cli.print.header="},
    {"!set force", .statement = "SET hive.cli.errors.ignore="},
    {"!set", .notice = "of Beeline's settings, only outputformat, showHeader and force have an effect"},
    {"!connect", .notice = "no connection is needed: hivelet works on its warehouse directly"},
    {"!close", .notice = "there is no connection to close"},
    {"!closeall", .notice = "there is no connection to close"},
};

/* The command's row, or the count of rows. Takes the row's words off the text. */
static size_t find_command(Str *text) {
    for (size_t row = 0; row < COUNT_OF(COMMANDS); row++) {
        Str rest = *text;
        bool matches = true;
        for (Str words = str_from(COMMANDS[row].command), word; matches && str_split(&words, ' ', &word);) {
            matches = text_take_word(&rest, word) && (rest.len == 0 || (unsigned char)rest.ptr[0] <= ' ');
            rest = str_trim(rest);
        }
        if (!matches) continue;
        *text = rest;
        return row;
    }
    return COUNT_OF(COMMANDS);
}

bool beeline_is_command(Str statement) {
    return str_starts_with(statement, STR("!")) && find_command(&statement) < COUNT_OF(COMMANDS);
}

Error *beeline_translate(Arena *arena, Str command, Settings *settings, BeelineAction *out) {
    size_t row = find_command(&command);
    const char *statement = COMMANDS[row].statement;
    *out = (BeelineAction){statement ? str_format(arena, "%s%.*s", statement, STR_ARG(command)) : STR(""),
                           COMMANDS[row].notice ? str_from(COMMANDS[row].notice) : STR("")};
    StrList words = command_words(arena, command);
    if (strcmp(COMMANDS[row].command, "!connect") != 0 || words.count == 0) return NULL;

    JdbcUrl url;
    Error *error = beeline_parse_url(arena, words.at[0], &url);
    if (error) error->code = ERROR_INTERRUPTED;
    TRY(error);
    if (url.database.len) out->statement = str_format(arena, "USE %s", url.database.ptr);
    return assignments_apply(url.assignments, settings);
}
