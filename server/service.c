/* The loop that answers calls. Every response is a struct whose first field is a TStatus, and nearly every request one
 * whose first field is the handle of a session or an operation, so both are dealt with here, once. */
#include "server/connection.h"

#include "base/limits.h"
#include "base/out_of_memory.h"
#include "base/text/utf8.h"

#include <inttypes.h>

/* Handles. */

enum { IDENTIFIER = 1, GUID = 1, SECRET = 2 }; /* of a handle, and of its THandleIdentifier */

Error *handle_open(Request *request, Handle *session, Handle **out) {
    Connection *connection = request->connection;
    int count = 0, limit = session ? LIMIT_OPEN_RESULTS : LIMIT_CONNECTION_SESSIONS;
    for (const Handle *each = connection->handles; each; each = each->older) count += !each->session == !session;
    if (count >= limit)
        return error_hint(error_new(ERROR_LIMIT, "a connection can have at most %d open %s", limit,
                                    session ? "statements" : "sessions"),
                          "close those that are done with");

    *out = ARENA_NEW(request->call_arena, Handle);
    **out = (Handle){++connection->handles_made, request->call_arena, session, .older = connection->handles};
    connection->handles = request->opened = *out;
    return NULL;
}

/* Of a session, this closes the operations first. They are newer, so the walk meets them first. */
static void handle_close(Connection *connection, Handle *handle) {
    for (Handle **link = &connection->handles, *each; (each = *link);) {
        bool is_last = each == handle;
        if (!is_last && each->session != handle) {
            link = &each->older;
            continue;
        }
        *link = each->older;
        session_close(each->engine);
        arena_destroy(each->arena);
        if (is_last) return;
    }
}

/* A handle works only on its own connection, which has logged in, so it needs no secret. */
void handle_put(Buffer *out, const Connection *connection, const Handle *handle) {
    uint64_t words[] = {connection->nonce, handle->number};
    binary_begin_struct(out, IDENTIFIER);
    binary_put_string(out, GUID, (Str){(const char *)words, sizeof words});
    binary_put_string(out, SECRET, (Str){(const char *)words, sizeof words});
    binary_end_struct(out);
}

static Handle *handle_find(const Connection *connection, const BinaryValue *named, bool is_session) {
    Str guid = binary_field(binary_field(named, IDENTIFIER), GUID)->text;
    for (Handle *each = connection->handles; each; each = each->older) {
        uint64_t words[] = {connection->nonce, each->number};
        if (!each->session == is_session && str_equal(guid, (Str){(const char *)words, sizeof words})) return each;
    }
    return NULL;
}

/* Errors. */

/* The table that "table t not found in database d" names. */
static bool names_missing_table(const Error *error, Str *database, Str *table) {
    Str message = str_from(error->message), before = STR("table "), between = STR(" not found in database ");
    size_t start = str_find(message, before), end = str_find(message, between);
    if (end == STR_NOT_FOUND || start >= end || end - start < before.len) return false;
    *table = str_slice(message, start + before.len, end);
    *database = str_slice(message, end + between.len, message.len);
    return true;
}

ErrorClass error_class(const Error *error) {
    enum { TABLE_NOT_FOUND = 10001, GENERIC = 40000 };
    Str database, table;
    if (names_missing_table(error, &database, &table)) return (ErrorClass){"42S02", TABLE_NOT_FOUND};
    static const char *const SQL_STATES[] = {
        [ERROR_SYNTAX] = "42000",      [ERROR_SEMANTIC] = "42000", [ERROR_UNSUPPORTED] = "0A000",
        [ERROR_DATA] = "22000",        [ERROR_LIMIT] = "54000",    [ERROR_SYSTEM] = "58000",
        [ERROR_INTERRUPTED] = "HY008", [ERROR_TIMEOUT] = "HYT00",  [ERROR_MEMORY] = "HY001"};
    return (ErrorClass){SQL_STATES[error->code], GENERIC};
}

Str error_for_client(Arena *arena, const Error *error) {
    return utf8_repair(arena, str_format(arena, "FAILED: %s%s%s", error->message, error->hint ? "\nHint: " : "",
                                         error->hint ? error->hint : ""));
}

static void put_status(Buffer *out, const Error *error) {
    enum { STATUS = 1, STATUS_CODE = 1, INFO_MESSAGES, SQL_STATE, ERROR_CODE, ERROR_MESSAGE };
    enum { SUCCESS = 0, FAILURE = 3 };
    binary_begin_struct(out, STATUS);
    binary_put_number(out, STATUS_CODE, BINARY_I32, error ? FAILURE : SUCCESS);

    /* PyHive's SQLAlchemy dialect learns that a table is missing by looking for Hive's words for that. */
    Str database, table;
    if (error && names_missing_table(error, &database, &table)) {
        binary_begin_list(out, INFO_MESSAGES, BINARY_STRING, 1);
        binary_put_string(out, BINARY_ITEM,
                          str_format(out->arena, "SemanticException: Table not found %.*s; Table not found %.*s.%.*s",
                                     STR_ARG(table), STR_ARG(database), STR_ARG(table)));
    }
    if (error) {
        binary_put_string(out, SQL_STATE, str_from(error_class(error).sql_state));
        binary_put_number(out, ERROR_CODE, BINARY_I32, error_class(error).code);
        binary_put_string(out, ERROR_MESSAGE, error_for_client(out->arena, error));
    }
    binary_end_struct(out);
}

/* Sessions. */

static const char FETCH_SIZE[] = "hive.server2.thrift.resultset.default.fetch.size";

/* JDBC sends "use:database", "set:hiveconf:name" and "set:hivevar:name", and other clients a setting's bare name. */
static Error *configure(const ServerOptions *options, Session *session, const BinaryValue *configuration) {
    Str database = str_from(options->database ? options->database : "default");
    for (size_t i = 0; i + 1 < configuration->items.count; i += 2) {
        Str key = configuration->items.at[i].text, value = configuration->items.at[i + 1].text;
        if (str_starts_with(key, STR("set:"))) key = str_slice(key, strlen("set:"), key.len);
        if (str_is(key, "use:database"))
            database = value;
        else
            TRY(settings_set(session_settings(session), key, value));
    }

    return str_is(database, "default") ? NULL : session_use_database(session, database);
}

static Error *open_session(Request *request) {
    enum { CLIENT_PROTOCOL = 1, USERNAME, PASSWORD, CONFIGURATION };
    enum { SERVER_PROTOCOL = 2, SESSION_HANDLE, SERVER_CONFIGURATION };
    enum { PROTOCOL_V6 = 5, PROTOCOL_V10 = 9 }; /* the first with columnar results, and that of Hive 2.3 to 4.0 */
    Connection *connection = request->connection;
    const ServerOptions *options = connection->options;
    const BinaryValue *fields = request->fields;
    int64_t protocol = binary_field(fields, CLIENT_PROTOCOL)->number;
    binary_put_number(&request->reply, SERVER_PROTOCOL, BINARY_I32,
                      MAX_OF(MIN_OF(protocol, PROTOCOL_V10), PROTOCOL_V6));
    if (!connection->user.ptr)
        TRY(login_check(connection, binary_field(fields, USERNAME)->text, binary_field(fields, PASSWORD)->text));
    if (protocol < PROTOCOL_V6) return error_new(ERROR_UNSUPPORTED, "drivers older than Hive 0.13 are not supported");

    /* The server's own settings come before the restriction, and so are the limits that a client cannot raise. */
    Handle *handle;
    TRY(handle_open(request, NULL, &handle));
    TRY(session_open(options->root, &handle->engine));
    Session *session = handle->engine;
    session_set_user(session, connection->user);
    session_share_limits(session, connection->own_usage, connection->all_usage);
    TRY(options->prepare(options->context, session));
    if (options->restricted || !connection->is_own_user) TRY(session_restrict(session, UINT64_MAX));
    TRY(configure(options, session, binary_field(fields, CONFIGURATION)));

    binary_begin_struct(&request->reply, SESSION_HANDLE);
    handle_put(&request->reply, connection, handle);
    binary_end_struct(&request->reply);
    /* The JDBC driver cannot do without this one entry. */
    Str fetch_size = settings_get(session_settings(session), FETCH_SIZE);
    binary_begin_map(&request->reply, SERVER_CONFIGURATION, BINARY_STRING, 1);
    binary_put_string(&request->reply, BINARY_ITEM, str_from(FETCH_SIZE));
    binary_put_string(&request->reply, BINARY_ITEM, fetch_size.len ? fetch_size : STR("1000"));
    return NULL;
}

static Error *close_handle(Request *request) {
    handle_close(request->connection, request->handle);
    return NULL;
}

static Error *ignore_client_info(Request *request) {
    (void)request;
    return NULL;
}

static Error *refuse_token(Request *request) {
    (void)request;
    return error_new(ERROR_UNSUPPORTED, "delegation tokens belong to Kerberos, which is not supported");
}

/* Calls. */

typedef struct {
    const char *name;
    enum { TAKES_NOTHING, TAKES_SESSION, TAKES_OPERATION } takes;
    int operation_type; /* the TOperationType of a catalog call */
    OperationBody *catalog_call;
    Error *(*answer)(Request *request); /* of any other */
} Method;

static const Method METHODS[] = {
    {"OpenSession", TAKES_NOTHING, .answer = open_session},
    {"CloseSession", TAKES_SESSION, .answer = close_handle},
    {"SetClientInfo", TAKES_SESSION, .answer = ignore_client_info},
    {"GetInfo", TAKES_SESSION, .answer = metadata_info},
    {"ExecuteStatement", TAKES_SESSION, .answer = operation_execute},
    {"GetTypeInfo", TAKES_SESSION, .catalog_call = metadata_types, .operation_type = 1},
    {"GetCatalogs", TAKES_SESSION, .catalog_call = metadata_catalogs, .operation_type = 2},
    {"GetSchemas", TAKES_SESSION, .catalog_call = metadata_schemas, .operation_type = 3},
    {"GetTables", TAKES_SESSION, .catalog_call = metadata_tables, .operation_type = 4},
    {"GetTableTypes", TAKES_SESSION, .catalog_call = metadata_table_types, .operation_type = 5},
    {"GetColumns", TAKES_SESSION, .catalog_call = metadata_columns, .operation_type = 6},
    {"GetFunctions", TAKES_SESSION, .catalog_call = metadata_functions, .operation_type = 7},
    {"GetPrimaryKeys", TAKES_SESSION, .catalog_call = metadata_primary_keys, .operation_type = 8},
    {"GetCrossReference", TAKES_SESSION, .catalog_call = metadata_foreign_keys, .operation_type = 8},
    {"GetOperationStatus", TAKES_OPERATION, .answer = operation_status},
    {"GetResultSetMetadata", TAKES_OPERATION, .answer = operation_schema},
    {"FetchResults", TAKES_OPERATION, .answer = operation_fetch},
    {"CancelOperation", TAKES_OPERATION, .answer = operation_cancel},
    {"CloseOperation", TAKES_OPERATION, .answer = close_handle},
    {"GetQueryId", TAKES_NOTHING, .answer = NULL}, /* its response alone has no status */
    {"GetDelegationToken", TAKES_SESSION, .answer = refuse_token},
    {"CancelDelegationToken", TAKES_SESSION, .answer = refuse_token},
    {"RenewDelegationToken", TAKES_SESSION, .answer = refuse_token},
};

static Error *call_method(Request *request, const Method *method) {
    bool takes_session = method->takes == TAKES_SESSION;
    if (method->takes != TAKES_NOTHING) {
        request->handle = handle_find(request->connection, binary_field(request->fields, 1), takes_session);
        if (!request->handle)
            return error_new(ERROR_SEMANTIC, "Invalid %s: it is closed, or belongs to another connection",
                             takes_session ? "SessionHandle" : "OperationHandle");
    }
    return method->answer ? method->answer(request)
                          : operation_run(request, method->operation_type, method->catalog_call);
}

/* Appends the struct that follows a reply's header. Its field 0 is the response. */
static void put_result(Request *request, const Method *method, Buffer *out) {
    enum { RESPONSE = 0, QUERY_ID = 1 };
    binary_begin_struct(out, RESPONSE);
    if (method->answer || method->catalog_call) {
        Error *error = call_method(request, method);
        request->failed = error != NULL;
        put_status(out, error);
        buffer_add(out, buffer_str(&request->reply));
        error_free(error);
    } else {
        const Handle *handle = handle_find(request->connection, binary_field(request->fields, 1), false);
        binary_put_string(out, QUERY_ID,
                          str_format(request->arena, "hivelet_%" PRIx64 "_%" PRIu64, request->connection->nonce,
                                     handle ? handle->number : 0));
    }
    binary_end_struct(out);
}

static Error *answer(void *argument) {
    Request *request = argument;
    Connection *connection = request->connection;
    BinaryCall call;
    size_t limit = connection->user.ptr ? LIMIT_REQUEST_BYTES : LIMIT_LOGIN_BYTES;
    TRY(binary_read_call(&connection->transport, request->call_arena, limit, &call));
    request->fields = binary_field(&call.arguments, 1);

    const Method *method = NULL;
    for (size_t i = 0; i < COUNT_OF(METHODS); i++)
        if (str_is(call.method, METHODS[i].name)) method = &METHODS[i];
    Buffer out = {.arena = request->arena};
    binary_put_reply_header(&out, &call, method == NULL);
    if (method)
        put_result(request, method, &out);
    else
        binary_put_exception(&out, str_format(request->arena, "the call %s is not supported", call.method.ptr));
    binary_end_struct(&out);
    TRY(transport_write(&connection->transport, buffer_str(&out)));
    return connection->user.ptr ? NULL : error_new(ERROR_SEMANTIC, "the client did not log in");
}

Error *service_run(Connection *connection) {
    Arena *arena = arena_create();
    Error *error = login_negotiate(connection);
    while (!error) {
        Request request = {
            .connection = connection, .arena = arena, .call_arena = arena_create(), .reply.arena = arena};
        error = out_of_memory_catch(answer, &request);
        if (!request.opened) arena_destroy(request.call_arena);
        if (request.opened && request.failed) handle_close(connection, request.opened);
        arena_reset(arena);
    }

    while (connection->handles) handle_close(connection, connection->handles);
    arena_destroy(arena);
    return error;
}
