/* runner.h: runs scripts. It handles what is the shell's business rather than the engine's (source, !program, help and
 * quit), and tells a front end how each statement went. */
#pragma once

#include "engine/session/session.h"
#include "parser/script.h"
#include "repl/output/report.h"

/* A client that also learns where statements start and end. `source` is not one itself, but the statements in its file
 * are. */
typedef struct Frontend Frontend;
struct Frontend {
    Client client;            /* first, so that the client's callbacks can find the rest */
    const Settings *settings; /* of the session that runs the statement; the runner sets it */
    void (*start)(Frontend *frontend, const ScriptStatement *statement); /* may be NULL */
    /* The statement has succeeded, and gives no more output. May be NULL. */
    Error *(*end)(Frontend *frontend);
    /* Both are NULL after a success. */
    void (*finish)(Frontend *frontend, const Error *error, Str report);
    /* If it is set, statements are given to it and not run. It takes the error, if one could not be made ready, and
     * returns whether to go on. */
    bool (*take)(Frontend *frontend, const StatementPlace *place, Error *error);
    bool captures_programs; /* the output of !program goes to client.print, not straight to standard output */
};

typedef struct {
    Session *session;
    Frontend *frontend;
    /* In a test or a check, which do not run from a job's own folder: the folder that hivelet was started in. `source`
     * then also looks there, and beside the script that says it. */
    const char *started_in;
    Arena *script_arena; /* keeps the scripts that are sourced; if NULL, each lasts only while it runs */
    bool for_spark;      /* statements are being kept, to be run later */
    bool quit;           /* nothing more should be run */
    bool failed;         /* some statement did */
    int depth;           /* of `source` */
} Runner;

/* As script_next, but Beeline's commands also end with their line. */
bool runner_next(Str *rest, ScriptStatement *out);

/* Each returns whether the script may go on: it may not after quit or Ctrl-C, nor after a failure unless
 * hive.cli.errors.ignore is set. */

bool runner_statement(Runner *runner, const Script *script, const ScriptStatement *statement);
bool runner_script(Runner *runner, const Script *script);
