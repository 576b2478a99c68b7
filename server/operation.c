/* An operation is a Query and a cursor, in the states that clients poll for:
 *
 *     RUNNING --> FINISHED        the statement has ended, or has enough rows ready for the client to start on
 *             --> ERROR, CANCELED or TIMEDOUT
 *
 * A large result is thus fetched while it is made, and a failure that comes after FINISHED is FetchResults' to report.
 */
#include "server/connection.h"

#include "base/os/system.h"
#include "base/text/utf8.h"
#include "server/row_set.h"

enum { STATE_RUNNING = 1, STATE_FINISHED = 2, STATE_CANCELED = 3, STATE_ERROR = 5, STATE_TIMEDOUT = 8 };
enum { EXECUTE_STATEMENT = 0 }; /* a TOperationType */

/* FetchResults gives fewer rows than it was asked for rather than many more bytes than this. */
enum { PAGE_BYTES = 16 << 20 };

/* The longest wait between looks at the socket. GetOperationStatus waits as long, since drivers call it in a loop. */
#define POLL_INTERVAL (100 * CLOCK_MILLISECOND)

typedef struct Operation {
    Session *session;
    const BinaryValue *fields;
    OperationBody *body;
    Query *query;
    Column text_column; /* of a command that prints */
    bool expects_rows;  /* judging by the statement's words */
    bool streaming;
    int64_t started, completed; /* milliseconds since 1970 */
    uint64_t rows_fetched;
    size_t notices_fetched;
    bool said_running;
} Operation;

/* Running. */

static Error *call_body(void *argument, Arena *arena, Client *client) {
    Operation *operation = argument;
    return operation->body(operation->session, arena, operation->fields, client);
}

static Error *add_position(Error *error, Str text, Str statement) {
    if (!error || error->span.end == 0) return error;
    size_t line = 0;
    Str last = {0};
    for (Str rest = str_slice(text, 0, (size_t)(statement.ptr - text.ptr) + error->span.start);
         str_split(&rest, '\n', &last);)
        line++;
    return error_prefix(error, "line %zu:%zu", line, utf8_length(last) + 1);
}

static Error *run_text(Session *session, Arena *arena, Str typed, Client *client) {
    Str text, statement;
    TRY(session_substitute(session, arena, typed, &text));
    TRY(session_cut_statement(text, &statement));
    return add_position(session_run(session, statement, client), text, statement);
}

/* The fields of a TExecuteStatementReq. */
enum { STATEMENT = 2, CONF_OVERLAY, RUN_ASYNC, QUERY_TIMEOUT };

/* The overlay's settings last for this one statement. */
static Error *run_statement(Session *session, Arena *arena, const BinaryValue *fields, Client *client) {
    Settings *settings = session_settings(session);
    const BinaryValue *overlay = binary_field(fields, CONF_OVERLAY);
    StrList names = {0}, before = {0};
    Error *error = NULL;
    for (size_t i = 0; !error && i + 1 < overlay->items.count; i += 2) {
        Str name = str_copy(arena, overlay->items.at[i].text);
        LIST_PUSH(arena, &names, name);
        LIST_PUSH(arena, &before, settings_get(settings, name.ptr));
        error = settings_set(settings, name, overlay->items.at[i + 1].text);
    }

    if (!error) error = run_text(session, arena, binary_field(fields, STATEMENT)->text, client);

    for (size_t i = names.count; i-- > 0;)
        if (before.at[i].ptr)
            error_free(settings_set(settings, names.at[i], before.at[i]));
        else
            settings_reset(settings, names.at[i].ptr);
    return error;
}

static Error *start(Request *request, OperationBody *body, int64_t timeout, Handle **out) {
    Session *session = request->handle->engine;
    TRY(handle_open(request, request->handle, out));
    Operation *operation = (*out)->operation = ARENA_NEW((*out)->arena, Operation);
    *operation = (Operation){.session = session,
                             .fields = request->fields,
                             .body = body,
                             .text_column = {.name = STR("result"), .type = type_of(TYPE_STRING)},
                             .started = clock_wall() / CLOCK_MILLISECOND};
    return query_start((*out)->arena, session, call_body, operation, timeout, &operation->query);
}

/* Waiting. */

static Error *copy_error(const Error *error) {
    Error *copy = error ? error_new(error->code, "%s", error->message) : NULL;
    return copy && error->hint ? error_hint(copy, "%s", error->hint) : copy;
}

/* Waits until the query has ended or has this many bytes unread, unless the client leaves first. */
static Error *await(const Request *request, Query *query, uint64_t bytes, QueryStatus *out) {
    for (;;) {
        *out = query_wait(query, bytes, POLL_INTERVAL);
        if (out->ended || out->unread_bytes >= bytes) return copy_error(out->error);
        TRY(transport_check(&request->connection->transport));
    }
}

static bool has_rows(const Operation *operation, const QueryStatus *status) {
    return status->columns.count || (!status->ended && operation->expects_rows);
}

static void put_handle(Request *request, const Handle *handle, int type, bool has_result) {
    enum { OPERATION_HANDLE = 2, OPERATION_TYPE = 2, HAS_RESULT_SET };
    binary_begin_struct(&request->reply, OPERATION_HANDLE);
    handle_put(&request->reply, request->connection, handle);
    binary_put_number(&request->reply, OPERATION_TYPE, BINARY_I32, type);
    binary_put_number(&request->reply, HAS_RESULT_SET, BINARY_BOOL, has_result);
    binary_end_struct(&request->reply);
}

Error *operation_run(Request *request, int type, OperationBody *body) {
    Handle *handle;
    QueryStatus status;
    TRY(start(request, body, 0, &handle));
    TRY(await(request, handle->operation->query, QUERY_READY_BYTES, &status));
    put_handle(request, handle, type, true);
    return NULL;
}

/* Hive names the one column of these commands. */
static Str text_column_name(Str statement) {
    static const struct {
        const char *start, *name;
    } NAMES[] = {{"set", "set"}, {"explain", "Explain"}, {"dfs", "DFS Output"}, {"list", "resource"}};
    error_free(session_cut_statement(statement, &statement));
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (str_is_nocase(str_slice(statement, 0, MIN_OF(statement.len, strlen(NAMES[i].start))), NAMES[i].start))
            return str_from(NAMES[i].name);
    return STR("result");
}

Error *operation_execute(Request *request) {
    Str statement = binary_field(request->fields, STATEMENT)->text;
    int64_t seconds = binary_field(request->fields, QUERY_TIMEOUT)->number;
    Handle *handle;
    TRY(start(request, run_statement, MIN_OF(MAX_OF(seconds, 0), INT32_MAX) * CLOCK_SECOND, &handle));
    Operation *operation = handle->operation;

    /* Most statements end so soon that even an asynchronous client is best served by a short wait. */
    QueryStatus status = query_wait(operation->query, QUERY_READY_BYTES, POLL_INTERVAL);
    if (!binary_field(request->fields, RUN_ASYNC)->number)
        TRY(await(request, operation->query, QUERY_READY_BYTES, &status));

    operation->text_column.name = text_column_name(statement);
    operation->expects_rows = !status.ended && session_gives_rows(request->arena, statement);
    put_handle(request, handle, EXECUTE_STATEMENT, has_rows(operation, &status));
    return NULL;
}

/* Status. */

/* A TProgressUpdateResp. Beeline draws it as a bar, under a table whose nine headings it takes for granted. */
static void put_progress(Buffer *out, int id, const Operation *operation, const QueryStatus *status) {
    enum { HEADER_NAMES = 1, ROWS, PERCENTAGE, STATUS, FOOTER_SUMMARY, START_TIME };
    enum { IN_PROGRESS = 0, NOT_AVAILABLE = 2, HEADINGS = 9 };
    bool is_known = !operation->completed && status->input_all;
    binary_begin_struct(out, id);
    binary_begin_list(out, HEADER_NAMES, BINARY_STRING, HEADINGS);
    for (int i = 0; i < HEADINGS; i++) binary_put_string(out, BINARY_ITEM, STR(""));
    binary_begin_list(out, ROWS, BINARY_LIST, 0);
    binary_put_double(out, PERCENTAGE, is_known ? (double)status->input_read / (double)status->input_all : 0);
    binary_put_number(out, STATUS, BINARY_I32, is_known ? IN_PROGRESS : NOT_AVAILABLE);
    binary_put_string(out, FOOTER_SUMMARY, STR("INPUT READ"));
    binary_put_number(out, START_TIME, BINARY_I64, operation->started);
    binary_end_struct(out);
}

static int state_of(const Operation *operation, const QueryStatus *status) {
    if (status->error && status->error->code == ERROR_INTERRUPTED) return STATE_CANCELED;
    if (status->error) return status->error->code == ERROR_TIMEOUT ? STATE_TIMEDOUT : STATE_ERROR;
    return status->ended || operation->streaming ? STATE_FINISHED : STATE_RUNNING;
}

Error *operation_status(Request *request) {
    enum { GET_PROGRESS_UPDATE = 2 };
    enum { STATE = 2, SQL_STATE, ERROR_CODE, ERROR_MESSAGE, STARTED = 7, COMPLETED, HAS_RESULT_SET, PROGRESS };
    Operation *operation = request->handle->operation;
    Buffer *out = &request->reply;
    QueryStatus status = query_wait(operation->query, QUERY_READY_BYTES, operation->streaming ? 0 : POLL_INTERVAL);
    operation->streaming |= status.unread_bytes >= QUERY_READY_BYTES;
    int state = state_of(operation, &status);
    if (state != STATE_RUNNING && !operation->completed) operation->completed = clock_wall() / CLOCK_MILLISECOND;

    binary_put_number(out, STATE, BINARY_I32, state);
    if (status.error) {
        ErrorClass class = error_class(status.error);
        binary_put_string(out, SQL_STATE, str_from(class.sql_state));
        binary_put_number(out, ERROR_CODE, BINARY_I32, class.code);
        binary_put_string(out, ERROR_MESSAGE, error_for_client(request->arena, status.error));
    }
    binary_put_number(out, STARTED, BINARY_I64, operation->started);
    binary_put_number(out, COMPLETED, BINARY_I64, operation->completed);
    binary_put_number(out, HAS_RESULT_SET, BINARY_BOOL, has_rows(operation, &status));
    if (binary_field(request->fields, GET_PROGRESS_UPDATE)->number) put_progress(out, PROGRESS, operation, &status);
    return NULL;
}

/* It returns once the statement has stopped, so that the next status tells whether it took effect. */
Error *operation_cancel(Request *request) {
    Query *query = request->handle->operation->query;
    QueryStatus status;
    query_cancel(query);
    error_free(await(request, query, UINT64_MAX, &status));
    return NULL;
}

/* Results. */

/* Text that was printed has a column with no name, and a statement that printed nothing has none. */
static ColumnList columns_of(Operation *operation, const QueryStatus *status) {
    bool has_own = status->columns.count && status->columns.at[0].name.len;
    return has_own ? status->columns : (ColumnList){&operation->text_column, 1, 1};
}

Error *operation_schema(Request *request) {
    enum { SCHEMA = 2 };
    Operation *operation = request->handle->operation;
    QueryStatus status = query_wait(operation->query, 0, 0);
    if (status.columns.count == 0) TRY(await(request, operation->query, 1, &status));
    row_set_put_schema(&request->reply, SCHEMA, columns_of(operation, &status));
    return NULL;
}

enum { HAS_MORE_ROWS = 2, RESULTS };

static void fetch_notices(Request *request, Operation *operation, size_t most_rows) {
    StrList notices = query_notices(operation->query, request->arena);
    size_t first = operation->notices_fetched, count = MIN_OF(notices.count - first, most_rows);
    Vector *lines = vector_create(request->arena, type_of(TYPE_STRING), count + 1);
    for (size_t i = 0; i < count; i++) lines->strs[i] = notices.at[first + i];
    operation->notices_fetched += count;

    /* Beeline draws its progress bar only once the log has had a line. */
    bool is_slow = clock_wall() - operation->started * CLOCK_MILLISECOND > CLOCK_SECOND;
    if (notices.count == 0 && is_slow && !operation->said_running && !query_wait(operation->query, 0, 0).ended) {
        lines->strs[count++] = STR("INFO  : the statement is still running");
        operation->said_running = true;
    }

    RowSet set = row_set_create(request->arena, (ColumnList){&operation->text_column, 1, 1});
    row_set_add(&set, &(Batch){count, 1, &lines});
    binary_put_number(&request->reply, HAS_MORE_ROWS, BINARY_BOOL, operation->notices_fetched < notices.count);
    row_set_put(&request->reply, RESULTS, &set, first);
}

/* Clients take an empty page for the end, and some a short one, so this waits for the query where it must. */
static Error *fetch_rows(Request *request, Operation *operation, size_t most_rows) {
    QueryStatus status;
    TRY(await(request, operation->query, 1, &status));
    RowSet set = row_set_create(request->arena, columns_of(operation, &status));
    while (status.unread_bytes && set.rows < most_rows && set.bytes < PAGE_BYTES) {
        Batch batch;
        TRY(query_next(operation->query, most_rows - set.rows, &batch));
        row_set_add(&set, &batch);
        if (set.rows < most_rows)
            TRY(await(request, operation->query, 1, &status));
        else
            status = query_wait(operation->query, 0, 0);
    }

    binary_put_number(&request->reply, HAS_MORE_ROWS, BINARY_BOOL, status.unread_bytes || !status.ended);
    row_set_put(&request->reply, RESULTS, &set, operation->rows_fetched);
    operation->rows_fetched += set.rows;
    operation->streaming = true;
    return NULL;
}

Error *operation_fetch(Request *request) {
    enum { ORIENTATION = 2, MAX_ROWS, FETCH_TYPE };
    enum { FETCH_NEXT = 0, FETCH_FIRST = 4, FETCH_LOG = 1 };
    Operation *operation = request->handle->operation;
    int64_t orientation = binary_field(request->fields, ORIENTATION)->number;
    int64_t most_rows = binary_field(request->fields, MAX_ROWS)->number;
    if (orientation != FETCH_NEXT && orientation != FETCH_FIRST)
        return error_new(ERROR_UNSUPPORTED, "a result can only be read forwards, or again from its start");
    if (most_rows <= 0) return error_new(ERROR_SEMANTIC, "a fetch must ask for at least one row");

    if (binary_field(request->fields, FETCH_TYPE)->number == FETCH_LOG) {
        if (orientation == FETCH_FIRST) operation->notices_fetched = 0;
        fetch_notices(request, operation, (size_t)most_rows);
        return NULL;
    }
    if (orientation == FETCH_FIRST) {
        TRY(query_rewind(operation->query));
        operation->rows_fetched = 0;
    }
    return fetch_rows(request, operation, (size_t)most_rows);
}
