/* A Query turns the executor's push into a pull. It is a Client whose workers encode their batches in parallel, and
 * which appends them, in row order, to a spool. The cursor reads the spool from another thread, at its own pace.
 *
 *     workers --format--> encoded batches --write--> spool --query_next--> reader
 *
 * When the spool has no room, the query waits until the cursor has read all of it, and then fills it again from the
 * start. This is back-pressure: a result of any size takes only so much of the disk.
 *
 * An encoded batch is a BatchHeader and then, for each column, a word for each row (the value, or a string's length),
 * a byte for each row (1 for NULL), and the strings' bytes. Each column is padded to a whole number of words. */
#include "engine/session/spool.h"

#include "base/interrupt.h"
#include "base/os/system.h"
#include "base/parallel.h"
#include "base/types/convert.h"

#include <time.h>

enum { WORD_BYTES = sizeof(uint64_t) };

/* How often a query that waits looks whether its time is up. */
#define TIMEOUT_CHECK_INTERVAL (100 * CLOCK_MILLISECOND)

typedef struct {
    uint64_t size; /* with this header */
    uint64_t rows;
} BatchHeader;

struct Query {
    Client client;
    Session *session;
    QueryBody *body;
    void *argument;
    Cancellation cancellation;
    pthread_t thread;
    bool padded; /* as in ResultShape */
    uint64_t spool_limit;
    Buffer printed; /* the start of a line that a command has not ended yet */

    /* Guarded by the session's mutex. */
    Query *next; /* in the session's queue */
    Arena *arena;
    QueryStatus status;
    StrList notices;
    Spool *spool;
    uint64_t position; /* of the cursor, in the spool */
    bool awaits_reader;
    bool dropped_rows;

    /* The reader's alone. */
    bool joined;
    Arena *batch_arena;
    Batch unread; /* what is left of the batch before `position` */
};

/* Encoding. */

static bool keeps_type(const Type *type) {
    return type->kind == TYPE_BOOLEAN || type_is_integer(type) || type->phys == PHYS_DOUBLE;
}

static size_t whole_words(size_t bytes) {
    return (bytes + WORD_BYTES - 1) / WORD_BYTES * WORD_BYTES;
}

static void encode_column(const Vector *vector, size_t rows, bool padded, Buffer *out) {
    size_t words = out->len, nulls = words + rows * WORD_BYTES;
    buffer_repeat(out, 0, rows * (WORD_BYTES + 1));

    for (size_t row = 0; row < rows; row++) {
        uint64_t word = 0;
        if (cell_is_null(vector, row)) {
            out->ptr[nulls + row] = 1;
        } else if (keeps_type(vector->type)) {
            word = word_at((const uint64_t *)vector->data + cell_index(vector, row));
        } else {
            size_t start = out->len;
            cell_print(out, vector, row);
            while (padded && out->len > start && out->ptr[out->len - 1] == ' ') out->len--;
            word = out->len - start;
        }
        memcpy(out->ptr + words + row * WORD_BYTES, &word, WORD_BYTES);
    }
    buffer_repeat(out, 0, whole_words(out->len) - out->len);
}

static void encode_batch(const Client *client, Arena *scratch, const Batch *batch, Buffer *out) {
    (void)scratch;
    size_t start = out->len;
    buffer_repeat(out, 0, sizeof(BatchHeader));
    for (size_t i = 0; i < batch->column_count; i++)
        encode_column(batch->columns[i], batch->count, ((const Query *)client)->padded, out);
    memcpy(out->ptr + start, &(BatchHeader){out->len - start, batch->count}, sizeof(BatchHeader));
}

/* Takes one column off the front of *encoded. */
static Vector *decode_column(Arena *arena, const Type *type, size_t rows, const char **encoded) {
    const char *words = *encoded, *end = words + rows * (WORD_BYTES + 1);
    Vector *vector = vector_create(arena, keeps_type(type) ? type : type_of(TYPE_STRING), rows);
    memcpy(vector->nulls, words + rows * WORD_BYTES, rows);
    vector->has_nulls = true;

    if (keeps_type(type))
        memcpy(vector->data, words, rows * WORD_BYTES);
    else
        for (size_t row = 0; row < rows; end += vector->strs[row++].len)
            vector->strs[row] = (Str){end, word_at(words + row * WORD_BYTES)};
    *encoded += whole_words((size_t)(end - words));
    return vector;
}

/* Waiting. The caller holds the session's mutex. */

/* False if the deadline, on clock_wall, came first. */
static bool await_change(Session *session, int64_t deadline) {
    struct timespec until = {deadline / CLOCK_SECOND, deadline % CLOCK_SECOND};
    return pthread_cond_timedwait(&session->changed, &session->mutex.system, &until) == 0;
}

static Error *await_change_or_cancel(Session *session) {
    TRY(interrupt_check());
    await_change(session, clock_wall() + TIMEOUT_CHECK_INTERVAL);
    return NULL;
}

/* The query's side: a Client. */

static Error *begin_result(Client *client, const ResultShape *shape) {
    Query *query = (Query *)client;
    query->padded = shape->padded;
    query->spool_limit = (uint64_t)settings_int(query->session->settings, "hivelet.server.spool.limit");

    ColumnList columns = {0};
    mutex_lock(&query->session->mutex);
    for (size_t i = 0; i < shape->columns.count; i++)
        LIST_PUSH(query->arena, &columns,
                  (Column){.name = str_copy(query->arena, shape->columns.at[i].name),
                           .type = type_clone(query->arena, shape->columns.at[i].type)});
    query->status.columns = columns;
    mutex_unlock(&query->session->mutex);
    return NULL;
}

static Error *make_room(Query *query, size_t bytes) {
    while (!spool_has_room(query->spool, bytes, query->spool_limit)) {
        if (query->position < query->spool->size) {
            query->awaits_reader = true;
            TRY(await_change_or_cancel(query->session));
            query->awaits_reader = false;
        } else {
            spool_clear(query->spool);
            query->position = 0;
            query->dropped_rows = true;
        }
    }
    return NULL;
}

static Error *write_batches(Client *client, Str encoded, size_t row_count) {
    (void)row_count;
    Query *query = (Query *)client;
    mutex_lock(&query->session->mutex);
    Error *error = make_room(query, encoded.len);
    if (!error) error = error_prefix(spool_append(query->spool, encoded), "cannot keep the result for the client");
    pthread_cond_broadcast(&query->session->changed);
    mutex_unlock(&query->session->mutex);
    return error;
}

/* Each line that the text ends becomes a row. */
static Error *print_lines(Client *client, Str text) {
    Query *query = (Query *)client;
    Buffer *printed = &query->printed;
    Column column = {.name = STR(""), .type = type_of(TYPE_STRING)};
    if (query->status.columns.count == 0) TRY(begin_result(client, &(ResultShape){.columns = {&column, 1, 1}}));
    buffer_add(printed, text);
    if (text.len == 0 || !memchr(text.ptr, '\n', text.len)) return NULL;

    Arena *arena = printed->arena;
    ArenaMark mark = arena_mark(arena);
    StrList lines = {0};
    Str unended = STR("");
    for (Str rest = buffer_str(printed); str_split(&rest, '\n', &unended) && rest.ptr;)
        LIST_PUSH(arena, &lines, unended);
    Vector *vector = vector_create(arena, column.type, lines.count);
    vector->strs = lines.at;
    Buffer encoded = {.arena = arena};
    encode_batch(client, arena, &(Batch){lines.count, 1, &vector}, &encoded);
    Error *error = write_batches(client, buffer_str(&encoded), lines.count);

    memmove(printed->ptr, unended.ptr, unended.len);
    printed->len = unended.len;
    arena_rewind(arena, mark);
    return error;
}

static void keep_notice(Client *client, NoticeLevel level, Str text) {
    Query *query = (Query *)client;
    if (level == NOTICE_LESSON) return;
    mutex_lock(&query->session->mutex);
    LIST_PUSH(query->arena, &query->notices,
              str_format(query->arena, "%s : %.*s", level == NOTICE_WARNING ? "WARN " : "INFO ", STR_ARG(text)));
    mutex_unlock(&query->session->mutex);
}

static void keep_progress(Client *client, uint64_t done, uint64_t total) {
    Query *query = (Query *)client;
    mutex_lock(&query->session->mutex);
    query->status.input_read = done;
    query->status.input_all = total;
    mutex_unlock(&query->session->mutex);
}

static Error *run_body(void *argument) {
    Query *query = argument;
    TRY(query->body(query->argument, query->printed.arena, &query->client));
    return query->printed.len ? print_lines(&query->client, STR("\n")) : NULL;
}

/* To wait behind a query that waits for the same client would be a deadlock. */
static Error *await_turn(const Query *query) {
    for (const Query *first; (first = query->session->queue) != query;) {
        if (first->awaits_reader && !first->cancellation.requested)
            return error_hint(error_new(ERROR_LIMIT, "an earlier statement of this session waits for its rows to be "
                                                     "fetched, as results have reached hivelet.server.spool.limit"),
                              "fetch the rest of that result or close it, or use another connection");
        TRY(await_change_or_cancel(query->session));
    }
    return NULL;
}

static Error *run_in_turn(Query *query) {
    Session *session = query->session;
    mutex_lock(&session->mutex);
    Error *error = await_turn(query);
    mutex_unlock(&session->mutex);
    TRY(error);

    session->own_usage->statements++;
    session->all_usage->statements++;
    error = out_of_memory_catch(run_body, query);
    session->all_usage->statements--;
    session->own_usage->statements--;
    return error;
}

/* The link of the session's queue that points at a query; with NULL, its end. */
static Query **queue_link(Session *session, const Query *query) {
    Query **link = &session->queue;
    while (*link != query) link = &(*link)->next;
    return link;
}

static void *run_thread(void *argument) {
    Query *query = argument;
    interrupt_set_cancellation(&query->cancellation);
    Error *error = run_in_turn(query);

    mutex_lock(&query->session->mutex);
    *queue_link(query->session, query) = query->next;
    query->status.ended = true;
    query->status.error = error;
    pthread_cond_broadcast(&query->session->changed);
    mutex_unlock(&query->session->mutex);
    return NULL;
}

/* The reader's side. */

static void close_query(void *resource) {
    Query *query = resource;
    query_cancel(query);
    if (!query->joined) pthread_join(query->thread, NULL);
    error_free((Error *)query->status.error);
}

Error *query_start(Arena *arena, Session *session, QueryBody *body, void *argument, int64_t timeout, Query **out) {
    Query *query = *out = ARENA_NEW(arena, Query);
    *query = (Query){.client = {.begin = begin_result,
                                .format = encode_batch,
                                .write = write_batches,
                                .print = print_lines,
                                .notice = keep_notice,
                                .progress = keep_progress},
                     .session = session,
                     .body = body,
                     .argument = argument,
                     .cancellation = {.started = clock_monotonic(), .timeout = timeout},
                     .printed = {.arena = arena_create_child(arena)},
                     .arena = arena_create_child(arena),
                     .batch_arena = arena_create_child(arena)};
    query->spool = spool_create(query->arena, session);

    mutex_lock(&session->mutex);
    bool started = thread_start(&query->thread, run_thread, query);
    if (started) *queue_link(session, NULL) = query;
    mutex_unlock(&session->mutex);
    if (!started) return error_new(ERROR_SYSTEM, "the system has no thread left for the statement");
    arena_defer(arena, close_query, query);
    return NULL;
}

void query_cancel(Query *query) {
    query->cancellation.requested = true;
    pthread_cond_broadcast(&query->session->changed);
}

static uint64_t unread_bytes(const Query *query) {
    return query->spool->size - query->position + query->unread.count * WORD_BYTES;
}

QueryStatus query_wait(Query *query, uint64_t bytes, int64_t patience) {
    int64_t deadline = clock_wall() + patience;
    mutex_lock(&query->session->mutex);
    for (bool patient = true; patient && !query->status.ended && unread_bytes(query) < bytes;)
        patient = await_change(query->session, deadline);
    QueryStatus status = query->status;
    status.unread_bytes = unread_bytes(query);
    mutex_unlock(&query->session->mutex);

    /* A result may stay open for long, and need not keep a thread's stack. */
    if (status.ended && !query->joined) query->joined = pthread_join(query->thread, NULL) == 0;
    return status;
}

StrList query_notices(Query *query, Arena *arena) {
    mutex_lock(&query->session->mutex);
    StrList notices = {arena_copy(arena, query->notices.at, query->notices.count * sizeof(Str)), query->notices.count,
                       query->notices.count};
    mutex_unlock(&query->session->mutex);
    return notices;
}

static Error *read_batch(Query *query) {
    if (query->position == query->spool->size) return NULL;
    Arena *arena = query->batch_arena;
    arena_reset(arena);
    BatchHeader header;
    TRY(spool_read(query->spool, query->position, &header, sizeof header));
    char *bytes = arena_alloc(arena, header.size);
    TRY(spool_read(query->spool, query->position, bytes, header.size));
    query->position += header.size;
    if (query->position == query->spool->size) pthread_cond_broadcast(&query->session->changed);

    ColumnList columns = query->status.columns;
    const char *encoded = bytes + sizeof header;
    query->unread = batch_create(arena, columns.count, header.rows);
    for (size_t i = 0; i < columns.count; i++)
        query->unread.columns[i] = decode_column(arena, columns.at[i].type, header.rows, &encoded);
    return NULL;
}

Error *query_next(Query *query, size_t most_rows, Batch *out) {
    *out = (Batch){0};
    mutex_lock(&query->session->mutex);
    Error *error = query->unread.count ? NULL : read_batch(query);
    mutex_unlock(&query->session->mutex);
    if (error || query->unread.count == 0) return error;

    size_t count = MIN_OF(most_rows, query->unread.count);
    *out = batch_slice(query->batch_arena, &query->unread, 0, count);
    query->unread = batch_slice(query->batch_arena, &query->unread, count, query->unread.count - count);
    return NULL;
}

Error *query_rewind(Query *query) {
    mutex_lock(&query->session->mutex);
    bool dropped_rows = query->dropped_rows;
    if (!dropped_rows) query->position = query->unread.count = 0;
    mutex_unlock(&query->session->mutex);
    if (!dropped_rows) return NULL;
    return error_new(ERROR_LIMIT, "the result cannot be read again, as it did not fit in hivelet.server.spool.limit");
}
