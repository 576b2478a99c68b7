/* collect.h: the first pass of --check. It lists the statements of all the scripts, with `source` followed and
 * variables replaced, and notes the names that each defines and uses. Only SET and RESET are run. */
#pragma once

#include "base/hash_index.h"
#include "repl/command_line.h"
#include "repl/script/runner.h"

typedef enum {
    ROLE_PLAIN,
    ROLE_SETS,     /* SET, RESET or USE: it holds for the rest of its script */
    ROLE_DATABASE, /* CREATE DATABASE */
    ROLE_DROPS,
    ROLE_UNKNOWN_COLUMNS, /* CREATE TABLE with a schema that is not at hand */
} StatementRole;

/* A key names an object across all scripts: "db.table", "db.function()", or "macro()" for a temporary function. */
typedef struct {
    Str key;
    Span span;
} KeyUse;

typedef struct {
    size_t script; /* the position of the script that it runs in, which may have sourced the file that it is in */
    StatementPlace place;
    Error *error;                  /* if it could not be made ready to run; the second pass takes it */
    StrList unset;                 /* its ${variables} that have no value, as views of place.run */
    const SavedSettings *settings; /* that its script has made by then */
    Str current_database;

    StatementRole role;
    KeyUse database;            /* the one that it makes, enters or creates something in */
    Str creates, alters, drops; /* keys, or empty; a RENAME drops one and creates another */
    bool is_view, is_temporary_table;
    LIST(KeyUse) uses;
} CollectedStatement;

typedef LIST(CollectedStatement) CollectedStatementList;

/* A script that another one sources is listed only there. `imported` gets the keys of tables with unknown columns. */
MUST_USE Error *collect_statements(Arena *arena, const CommandLine *options, Session *session, StrList paths,
                                   CollectedStatementList *out, StrSet *imported);
