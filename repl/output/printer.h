/* printer.h: the front end for people and pipes. Rows go to standard output; OK, timings, notices, errors and the
 * progress bar go to standard error. */
#pragma once

#include "repl/output/pager.h"
#include "repl/output/progress.h"
#include "repl/output/result_format.h"
#include "repl/script/runner.h"

typedef struct {
    Frontend frontend;
    bool silent, verbose, to_terminal;
    bool paging;      /* long results go to a pager */
    bool teaching;    /* NOTICE_LESSON is shown */
    bool pipe_closed; /* nobody reads standard output any more */

    /* The statement that is running. */
    Arena *arena;
    bool command, said_ok;
    int64_t started;
    Progress *progress;
    PrintedResult result; /* its format is NULL until a result begins */
    Buffer ready;         /* what the format has finished */
    Buffer escaped;       /* the same, as it is safe to show on a terminal */
    Pager *pager;         /* NULL if output goes straight to stdout */
} Printer;

void printer_init(Printer *printer, Arena *arena);
/* The error for a write to standard output that has just failed. */
MUST_USE Error *printer_output_failure(Printer *printer);
