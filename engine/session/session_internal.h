/* session_internal.h: what the files of this folder share. */
#pragma once

#include "base/out_of_memory.h"
#include "engine/context/context.h"
#include "engine/session/session.h"
#include "parser/ast/statement.h"

struct Session {
    SessionState state;
    Warehouse *warehouse;
    Settings *settings;
    enum { SESSION_RUNS, SESSION_BINDS_ONLY, SESSION_KEEPS_FOR_SPARK } mode;
    struct SparkJob *spark_job;

    Usage *own_usage, *all_usage;
    Mutex mutex; /* guards `queue`, and what each query shares with its reader */
    pthread_cond_t changed;
    Query *queue; /* the queries that have not ended, oldest first. It is the first one's turn. */
};

/* dispatch.c: sends a parsed statement to the part of the engine that runs it, or under --check that binds it. */

MUST_USE Error *dispatch_run(Context *context, const Statement *statement);
MUST_USE Error *dispatch_check(Context *context, Statement *statement);

/* set.c: the commands that change only the session. */

MUST_USE Error *set_statement(Context *context, const Statement *statement);
void reset_statement(Context *context, const Statement *statement);
/* ADD, LIST and DELETE of a FILE, JAR or ARCHIVE. */
MUST_USE Error *resource_statement(Context *context, const Statement *statement);
