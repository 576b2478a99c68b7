/* beeline.h: Beeline's habits: its !commands and its JDBC URLs. Nothing here makes a connection or looks up a name. */
#pragma once

#include "repl/script/assignment.h"

/* jdbc:hive2://HOST:PORT/DATABASE;session=...?setting=value;...#variable=value;... */
typedef struct {
    Str database;               /* NUL-terminated; may be empty */
    AssignmentList assignments; /* a variable's name starts with hivevar: */
} JdbcUrl;

/* Fails unless the URL is of this machine: a job that is meant for a cluster must not run here unnoticed. */
MUST_USE Error *beeline_parse_url(Arena *arena, Str text, JdbcUrl *out);

/* Whether a statement starts with one of Beeline's commands. Such a command ends with its line. */
bool beeline_is_command(Str statement);

typedef struct {
    Str statement; /* of hivelet, that does the same; may be empty */
    Str notice;    /* likewise */
} BeelineAction;

/* The settings and variables of a URL are set at once. The error is ERROR_INTERRUPTED if the rest of the script is
 * meant for another host. */
MUST_USE Error *beeline_translate(Arena *arena, Str command, Settings *settings, BeelineAction *out);
