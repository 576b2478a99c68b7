/* connection.h: one client's connection, and what the files that serve it share. It has a process to itself. One thread
 * reads a call, answers it and reads the next; each statement runs on a thread of its own, as a Query (session.h).
 * Names that start with T, such as TStatus, are those of TCLIService.thrift, and numbers are its field ids. */
#pragma once

#include "server/server.h"
#include "server/thrift_binary.h"

/* A session or an operation. Clients name it by a THandleIdentifier, which means nothing on another connection. */
typedef struct Handle Handle;
struct Handle {
    uint64_t number;
    Arena *arena;                /* holds the handle and all that it stands for */
    Handle *session;             /* of an operation; NULL in a session */
    Session *engine;             /* NULL in an operation */
    struct Operation *operation; /* NULL in a session */
    Handle *older;
};

typedef struct {
    const ServerOptions *options;
    Arena *arena; /* lasts as long as the connection */
    Transport transport;
    Str password;
    bool is_own_user;             /* the kernel says that the client runs as the server's user */
    bool is_surplus;              /* past LIMIT_CONNECTIONS, and there only to be told so */
    uint64_t nonce;               /* tells its handles from those of other connections */
    Usage *own_usage, *all_usage; /* this connection's and everyone's, in memory that the processes share */

    Str user;        /* ptr is NULL until the client has logged in */
    Handle *handles; /* newest first */
    uint64_t handles_made;
} Connection;

/* One call. Its handler appends to `reply` the response's fields after the status. */
typedef struct {
    Connection *connection;
    Arena *arena;      /* lasts until the reply is sent */
    Arena *call_arena; /* holds `fields`; a handle that the call opens takes it over */
    const BinaryValue *fields;
    Handle *handle; /* what the first field names */
    Handle *opened; /* it is closed again if the call fails */
    bool failed;
    Buffer reply;
} Request;

/* login.c */

/* Reads the start of a connection: the SASL exchange, or nothing if the client logs in with OpenSession (NOSASL). */
MUST_USE Error *login_negotiate(Connection *connection);
/* On success the connection has a user. */
MUST_USE Error *login_check(Connection *connection, Str user, Str password);

/* service.c */

/* Serves the client until it leaves, and closes its sessions. */
MUST_USE Error *service_run(Connection *connection);
/* A session's handle if `session` is NULL, else an operation's. */
MUST_USE Error *handle_open(Request *request, Handle *session, Handle **out);
/* Appends the first field of a TSessionHandle or a TOperationHandle. */
void handle_put(Buffer *out, const Connection *connection, const Handle *handle);

typedef struct {
    const char *sql_state;
    int code; /* Hive's number for it */
} ErrorClass;

ErrorClass error_class(const Error *error);
/* What the client shows: the message and its hint. */
Str error_for_client(Arena *arena, const Error *error);

/* operation.c */

/* What an operation runs, on its own thread. `fields` are those of the request that started it. */
typedef Error *OperationBody(Session *session, Arena *arena, const BinaryValue *fields, Client *client);

/* Runs a catalog call of this TOperationType until its rows are ready, and replies with the handle. */
MUST_USE Error *operation_run(Request *request, int type, OperationBody *body);

MUST_USE Error *operation_execute(Request *request);
MUST_USE Error *operation_status(Request *request);
MUST_USE Error *operation_cancel(Request *request);
MUST_USE Error *operation_schema(Request *request);
MUST_USE Error *operation_fetch(Request *request);

/* metadata.c */

OperationBody metadata_catalogs, metadata_schemas, metadata_tables, metadata_table_types, metadata_columns,
    metadata_functions, metadata_types, metadata_primary_keys, metadata_foreign_keys;
MUST_USE Error *metadata_info(Request *request);
