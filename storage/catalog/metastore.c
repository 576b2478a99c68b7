#include "storage/catalog/metastore.h"

#include "base/interrupt.h"
#include "base/os/system.h"
#include "base/types/number.h"

#include <inttypes.h>
#include <sqlite3.h>
#include <stdarg.h>

enum { BUSY_SECONDS = 60, BUSY_PAUSE_MILLIS = 2, NUMBER_BYTES = 24 };

typedef struct {
    const char *sql;
    sqlite3_stmt *compiled;
} Prepared;

struct Metastore {
    Arena *arena;
    const char *name;
    sqlite3 *connection;
    LIST(Prepared) prepared;
    bool reading; /* the open transaction is metastore_begin_read's */
};

static Error *failure(const Metastore *store) {
    int code = sqlite3_errcode(store->connection);
    if (code == SQLITE_BUSY) TRY(interrupt_check());
    Error *error = error_new(ERROR_SYSTEM, "cannot use %s: %s", store->name, sqlite3_errmsg(store->connection));
    if (code != SQLITE_CORRUPT && code != SQLITE_NOTADB) return error;
    return error_hint(error, "the metastore is damaged: restore it from a copy; the data files under dfs/ are intact");
}

Error *metastore_damaged(const char *what) {
    return error_new(ERROR_SYSTEM, "the metastore is damaged: it holds %s that cannot be read", what);
}

/* Statements. */

static Error *prepare(Metastore *store, const char *sql, sqlite3_stmt **out) {
    for (size_t i = 0; i < store->prepared.count; i++) {
        *out = store->prepared.at[i].compiled;
        if (store->prepared.at[i].sql == sql) return NULL;
    }
    if (sqlite3_prepare_v2(store->connection, sql, -1, out, NULL) != SQLITE_OK) return failure(store);
    LIST_PUSH(store->arena, &store->prepared, (Prepared){sql, *out});
    return NULL;
}

static Error *execute(Metastore *store, RowVisitor visit, void *context, const char *sql, va_list parameters) {
    sqlite3_stmt *statement;
    TRY(prepare(store, sql, &statement));
    int status = SQLITE_OK;
    for (int i = 1; status == SQLITE_OK && i <= sqlite3_bind_parameter_count(statement); i++) {
        Str value = va_arg(parameters, Str);
        status = sqlite3_bind_text64(statement, i, value.ptr, value.len, SQLITE_STATIC, SQLITE_UTF8);
    }
    if (status == SQLITE_OK)
        while ((status = sqlite3_step(statement)) == SQLITE_ROW)
            if (visit) visit(context, statement);
    Error *error = status == SQLITE_DONE ? NULL : failure(store);
    sqlite3_reset(statement);
    return error;
}

Error *metastore_visit(Metastore *store, RowVisitor visit, void *context, const char *sql, ...) {
    va_list parameters;
    va_start(parameters, sql);
    Error *error = execute(store, visit, context, sql, parameters);
    va_end(parameters);
    return error;
}

Str current_row_text(Arena *arena, CurrentRow *row, int field) {
    const char *text = (const char *)sqlite3_column_text(row, field);
    return text ? str_copy(arena, (Str){text, (size_t)sqlite3_column_bytes(row, field)}) : (Str){0};
}

int64_t current_row_integer(CurrentRow *row, int field) {
    return sqlite3_column_int64(row, field);
}

bool current_row_has(CurrentRow *row, int field) {
    return sqlite3_column_type(row, field) != SQLITE_NULL;
}

typedef struct {
    Arena *arena;
    Rows *rows;
} RowCollector;

static void collect_row(void *context, CurrentRow *row) {
    RowCollector *collector = context;
    int count = sqlite3_column_count(row);
    Str *fields = ARENA_ARRAY(collector->arena, Str, (size_t)count);
    for (int i = 0; i < count; i++) fields[i] = current_row_text(collector->arena, row, i);
    LIST_PUSH(collector->arena, collector->rows, fields);
}

Error *metastore_select(Metastore *store, Arena *arena, Rows *out, const char *sql, ...) {
    va_list parameters;
    va_start(parameters, sql);
    *out = (Rows){0};
    Error *error = execute(store, collect_row, &(RowCollector){arena, out}, sql, parameters);
    va_end(parameters);
    return error;
}

Error *metastore_run(Metastore *store, const char *sql, ...) {
    va_list parameters;
    va_start(parameters, sql);
    Error *error = execute(store, NULL, NULL, sql, parameters);
    va_end(parameters);
    return error;
}

Error *metastore_run_script(Metastore *store, const char *sql) {
    return sqlite3_exec(store->connection, sql, NULL, NULL, NULL) == SQLITE_OK ? NULL : failure(store);
}

int64_t metastore_last_id(const Metastore *store) {
    return sqlite3_last_insert_rowid(store->connection);
}

Str metastore_number(Arena *arena, int64_t number) {
    char digits[NUMBER_BYTES];
    return str_copy(arena, (Str){digits, (size_t)(integer_print(digits, number) - digits)});
}

int64_t metastore_integer(Str field) {
    int64_t number;
    return field.len && integer_parse(field, &number) ? number : 0;
}

/* Transactions. */

void metastore_rollback(Metastore *store) {
    if (!store) return;
    /* A statement that ran out of memory between two rows still holds its lock. */
    for (size_t i = 0; i < store->prepared.count; i++) sqlite3_reset(store->prepared.at[i].compiled);
    if (!sqlite3_get_autocommit(store->connection)) error_free(metastore_run(store, "ROLLBACK"));
    store->reading = false;
}

Error *metastore_begin_read(Metastore *store) {
    store->reading = sqlite3_get_autocommit(store->connection);
    return store->reading ? metastore_run(store, "BEGIN") : NULL;
}

Error *metastore_end_read(Metastore *store, Error *error) {
    if (store->reading) metastore_rollback(store);
    return error;
}

/* Opening. */

/* SQLite calls this while another process has the file locked, and tries again unless it returns 0. */
static int wait_while_busy(void *unused, int tries) {
    (void)unused;
    int64_t pause = BUSY_PAUSE_MILLIS * CLOCK_MILLISECOND;
    clock_sleep(pause);
    return !interrupt_pending() && tries * pause < BUSY_SECONDS * CLOCK_SECOND;
}

static Error *read_format(Metastore *store, int64_t *format) {
    Rows rows;
    TRY(metastore_select(store, store->arena, &rows, "PRAGMA user_version"));
    *format = rows.count ? metastore_integer(rows.at[0][0]) : 0;
    if (*format <= METASTORE_FORMAT) return NULL;
    return error_hint(error_new(ERROR_SYSTEM, "%s has version %" PRId64 ", and this hivelet reads up to version %d",
                                store->name, *format, METASTORE_FORMAT),
                      "a newer hivelet wrote it: use that one");
}

static void disconnect(void *resource) {
    Metastore *store = resource;
    for (size_t i = 0; i < store->prepared.count; i++) sqlite3_finalize(store->prepared.at[i].compiled);
    sqlite3_close(store->connection);
    store->prepared.count = 0;
    store->connection = NULL;
}

/* Goes on with a copy of the database in memory, and leaves the file as it is. */
static Error *move_to_memory(Metastore *store) {
    sqlite3 *copy;
    sqlite3_open_v2(":memory:", &copy, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    sqlite3_backup *backup = sqlite3_backup_init(copy, "main", store->connection, "main");
    bool copied = backup && sqlite3_backup_step(backup, -1) == SQLITE_DONE;
    sqlite3_backup_finish(backup);
    disconnect(store);
    store->connection = copy;
    return copied ? NULL : failure(store);
}

/* It is all one SQLite transaction, and touches no other file, so a crash leaves the old format whole. */
static Error *bring_up_to_date(Metastore *store) {
    int64_t format;
    TRY(metastore_run(store, "BEGIN IMMEDIATE"));
    TRY(read_format(store, &format)); /* another session may have been quicker */
    if (format == 0) TRY(metastore_create_schema(store));
    if (format == 1) {
        Arena *scratch = arena_create_child(store->arena);
        TRY(metastore_upgrade(store, scratch));
        arena_reset(scratch);
    }
    return metastore_run(store, "COMMIT");
}

static Error *connect_to(Metastore *store, const char *path, bool read_only) {
    /* Counting its memory makes SQLite take a mutex for each allocation. Only the first call has any effect. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(path ? path : ":memory:", &store->connection, flags, NULL) != SQLITE_OK) return failure(store);
    sqlite3_busy_handler(store->connection, wait_while_busy, NULL);
    /* A rollback journal, unlike a write-ahead log, leaves a database that can be copied or read from a read-only disk.
     * Keeping its file between commits saves making, syncing and freeing it each time. */
    if (path) TRY(metastore_run(store, "PRAGMA journal_mode = PERSIST"));

    int64_t format;
    TRY(read_format(store, &format));
    if (format == METASTORE_FORMAT) return NULL;
    if (read_only || sqlite3_db_readonly(store->connection, "main")) {
        TRY(move_to_memory(store));
        TRY(bring_up_to_date(store));
        return metastore_run(store, "PRAGMA query_only = true");
    }
    return bring_up_to_date(store);
}

Error *metastore_open(Arena *arena, const char *path, bool read_only, Metastore **out) {
    Metastore *store = ARENA_NEW(arena, Metastore);
    *store = (Metastore){.arena = arena, .name = path ? path : "the metastore"};
    arena_defer(arena, disconnect, store);
    Error *error = connect_to(store, path, read_only);
    if (error) disconnect(store);
    *out = error ? NULL : store;
    return error;
}
