/* recorder.h: the front end that keeps what a statement did, for tests, exercises and marks. */
#pragma once

#include "repl/output/result_format.h"
#include "repl/script/runner.h"

typedef struct {
    StrList rows;    /* lines: rows, and any other output */
    bool has_result; /* there was a query or a listing, even one of no rows */
    bool unordered;  /* some of the rows came from a query without ORDER BY */
    bool padded;     /* they are laid out for the eye, so spaces at the end of a cell do not count */
    StrList notices; /* each starts with "WARNING: " or "NOTICE: " */
    Str failure;     /* "FAILED: ", the message and the hint; absent after a success */
    Str report;      /* the failure as users see it */
} Outcome;

typedef struct {
    Arena *arena;      /* for the outcome */
    size_t most_bytes; /* a statement that prints more fails; 0 for no limit */
    bool with_header;  /* if hive.cli.print.header asks for one */
} Recording;

/* Runs a statement with the runner's own front end put aside. */
Outcome recorder_run(Recording recording, Runner *runner, const Script *script, const ScriptStatement *statement);
/* Runs a script that prepares for something else, and shows nothing. Its first failure ends it, and is the error. */
MUST_USE Error *recorder_run_unseen(Runner *runner, const Script *script);
