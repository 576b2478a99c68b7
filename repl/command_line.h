/* command_line.h: the flags, which are Hive's, some of Beeline's, and our own. */
#pragma once

#include "engine/session/session.h"
#include "repl/script/assignment.h"

enum { EXIT_USAGE = 2 };

typedef enum {
    MODE_STATEMENTS, /* -e, -f, a pipe or the shell */
    MODE_TEST,
    MODE_CHECK,
    MODE_GRADE,
    MODE_LEARN,
    MODE_SERVE,
    MODE_EXPORT_CATALOG,
    MODE_FUNCTION_REFERENCE, /* from here on, a mode only prints, and other flags are ignored */
    MODE_HELP,
    MODE_VERSION,
} RunMode;

/* Its texts are NUL-terminated, and live in argv or in the arena. */
typedef struct {
    RunMode mode;
    StrList operands;        /* the paths of --test, --check and --grade, or the lesson of --learn */
    const char *root;        /* NULL for a throwaway one */
    AssignmentList settings; /* and variables, in the order in which to set them */
    StrList init_files, statements;
    const char *file, *database, *user, *url, *junit, *location_prefix, *spark_master;
    const char *host, *port, *password_file;
    int port_number;
    bool temp, sample, restricted, silent, verbose, update;
    bool interactive; /* statements will be typed at a terminal */
} CommandLine;

extern const char COMMAND_LINE_USAGE[];

MUST_USE Error *command_line_parse(Arena *arena, int argc, char **argv, CommandLine *out);
/* Sets the settings and variables of the flags, as those that RESET returns to. */
MUST_USE Error *command_line_apply(const CommandLine *options, Settings *settings);
