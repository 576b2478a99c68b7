/* session.h: the engine's one public header. A session holds a warehouse, a user, settings, variables, functions and
 * temporary tables, and runs one statement at a time. There are two ways to get a statement's rows: session_run pushes
 * them to a Client (client.h), as the shell wants, and a Query keeps them for a cursor to pull, as a server wants. */
#pragma once

#include "engine/context/client.h"
#include "engine/context/settings.h"
#include "storage/metadata/table.h"

typedef struct Session Session;

/* A NULL root is a throwaway one. */
MUST_USE Error *session_open(const char *root, Session **out);
void session_close(Session *session); /* accepts NULL */

Settings *session_settings(Session *session);
Str session_database(const Session *session);
Str session_root(const Session *session);

/* Does what USE does. The name is not quoted. */
MUST_USE Error *session_use_database(Session *session, Str name);
/* Who owns new tables, and what current_user() answers. At first it is $USER. */
void session_set_user(Session *session, Str user);
/* From now on the whole process starts no program, opens no file outside the root and writes at most `disk_limit` bytes
 * (base/os/sandbox.h). The session reads no environment variable, and SET cannot raise its present limits on time,
 * memory, threads and spools. There is no way back. */
MUST_USE Error *session_restrict(Session *session, uint64_t disk_limit);

/* Running statements. */

/* The one statement in a client's text, without its semicolon and the comments around it. */
MUST_USE Error *session_cut_statement(Str text, Str *out);
/* Whether a statement is of a kind that gives rows or text, judging by its words alone. */
bool session_gives_rows(Arena *arena, Str text);
/* Replaces the ${variables} in a statement. */
MUST_USE Error *session_substitute(Session *session, Arena *arena, Str text, Str *out);
/* Each ${variable} that session_substitute left in the text, outside comments, as a view of its first place there. */
StrList session_unset_variables(Session *session, Arena *arena, Str text);
/* Runs one statement, which has been through session_substitute and has no semicolon. An error's span is in `text`. */
MUST_USE Error *session_run(Session *session, Str text, Client *client);

/* For --check, on a throwaway root. From now on session_run carries out what defines a name (CREATE, ALTER, DROP, USE,
 * SET), leaving every table empty and in the root, and only binds the other statements. */
void session_bind_only(Session *session);

/* Queries. A query runs on a thread of its own, and spools its rows to memory and then to a file. It waits for its
 * reader only once the files have reached hivelet.server.spool.limit, so a slow reader seldom holds a lock. A session's
 * queries run one at a time, in the order of their starts; while it has any, use the session only from their bodies.
 * Call the functions below from one thread. */

/* What queries take of the limits that a server's sessions share. */
typedef struct {
    _Atomic size_t statements; /* that are running. Each gets an equal part of hivelet.memory.limit. */
    _Atomic uint64_t spooled_bytes;
} Usage;

/* The session's queries count in both: `all` is the server's, and `own` the part of it that ends with this process.
 * Call it before the first query. */
void session_share_limits(Session *session, Usage *own, Usage *all);

/* A reader may wait for this many bytes of rows, since a query spools them before it ever waits for its reader. */
enum { QUERY_READY_BYTES = 1 << 20 };

typedef struct Query Query;
typedef Error *QueryBody(void *argument, Arena *arena, Client *client);

typedef struct {
    bool ended;
    const Error *error; /* if it ended in failure */
    /* None until the result begins. Text that a command prints is one column, with an empty name and a row for each
     * line. */
    ColumnList columns;
    uint64_t unread_bytes;          /* of the spooled rows past the cursor */
    uint64_t input_read, input_all; /* progress, in bytes */
} QueryStatus;

/* Calls the body, which may call session_run with the client that it is given. The timeout is in nanoseconds, 0 for
 * none. When the arena goes, the query is cancelled and waited for. */
MUST_USE Error *query_start(Arena *arena, Session *session, QueryBody *body, void *argument, int64_t timeout,
                            Query **out);
void query_cancel(Query *query);
/* Returns once the query has ended, or `bytes` of rows are unread, or the patience (in nanoseconds) has run out. */
QueryStatus query_wait(Query *query, uint64_t bytes, int64_t patience);
/* The warnings and notices so far. */
StrList query_notices(Query *query, Arena *arena);
/* The cursor: the next rows, valid until the next call, or none if it has caught up with the query. Booleans, integers,
 * floats and doubles keep their type, and every other value comes as the string that Hive prints. */
MUST_USE Error *query_next(Query *query, size_t most_rows, Batch *out);
/* Moves the cursor back to the first row. It fails if the spool has dropped rows to make room. */
MUST_USE Error *query_rewind(Query *query);

/* Hive and Spark. */

/* Prints DDL that registers the warehouse in Hive or Spark. `prefix` is where dfs/ is for them, if not where it is. */
MUST_USE Error *session_export_catalog(Session *session, Str prefix, Client *client);
/* From now on, statements other than SET and RESET are only checked and kept, for session_run_on_spark. */
void session_keep_for_spark(Session *session);
MUST_USE Error *session_run_on_spark(Session *session, Str master, Client *client);

/* The catalog, in name order. */

MUST_USE Error *session_databases(Session *session, Arena *arena, StrList *out);
MUST_USE Error *session_tables(Session *session, Arena *arena, Str database, StrList *out);
/* NULL if there is no such table or view. */
MUST_USE Error *session_find_table(Session *session, Arena *arena, Str database, Str name, Table **out);

/* These two leave out what cannot be read. The first gives the distinct values of a partition column, and none for
 * another column. */
StrList session_partition_values(Session *session, Arena *arena, Str database, Str name, Str column);
StrList session_function_names(Session *session, Arena *arena);

/* The lines that describe a built-in function; none if there is no such function. */
StrList session_function_help(Arena *arena, Str name);
/* The reference page of the built-in functions, in Markdown. */
Str session_function_reference(Arena *arena);
