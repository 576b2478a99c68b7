/* statement.c: any bytes as a script, which is split, parsed, bound, planned and run. The session is restricted, has
 * little time and memory, and starts from the same small warehouse for every input. */
#include "base/os/fs.h"
#include "base/types/convert.h"
#include "engine/session/session.h"
#include "parser/parser.h"
#include "parser/script.h"
#include "tests/fuzz/statement_mutator.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerInitialize(int *argc, char ***argv);

enum { MOST_STATEMENTS = 8, MOST_FILE_BYTES = 16 << 20 };

/* The tables have the same columns, so that a statement still binds when the mutator exchanges them. */
static const char WAREHOUSE[] =
    "CREATE TABLE t (i int, b bigint, s string, f double, n decimal(9,2), d date, ts timestamp, ok boolean,"
    "  a array<int>, m map<string,int>, r struct<x:int,y:array<string>>, k int);"
    "INSERT INTO t SELECT nullif(x % 7 - 2, 3), shiftleft(1L, x * 7), elt(x % 5, 'a', 'b c', '12', ''), 1 / (x - 4),"
    "  x * 1.25, date_add('2020-02-27', nullif(x, 2)), timestamp '1969-12-31 23:59:58.5' + interval (x) second,"
    "  nullif(x, 1) % 2 = 0, if(x = 5, NULL, array(x, NULL, 2)), map('a', x, 'b', NULL),"
    "  named_struct('x', x, 'y', array('p', 'q')), nullif(x % 3, 2)"
    "  FROM (SELECT explode(array(0, 1, 2, 3, 4, 5, 6, 7, 8, 9)) AS x) e;"
    "CREATE TABLE partitioned PARTITIONED BY (k) AS SELECT * FROM t;"
    "CREATE TABLE bucketed LIKE t;"
    "ALTER TABLE bucketed CLUSTERED BY (i) SORTED BY (i) INTO 2 BUCKETS;"
    "INSERT INTO bucketed SELECT * FROM t;"
    "CREATE TRANSACTIONAL TABLE orcs STORED AS ORC AS SELECT * FROM t;"
    "CREATE TABLE parquets STORED AS PARQUET AS SELECT * FROM t;"
    "ANALYZE TABLE parquets COMPUTE STATISTICS FOR COLUMNS i, s, n;"
    "CREATE TABLE nothing LIKE t;"
    "CREATE VIEW v AS SELECT * FROM partitioned WHERE k = 1 UNION ALL SELECT * FROM orcs WHERE i > 0;";

static const char SETTINGS[] = "SET hive.query.timeout.seconds=500ms; SET hivelet.memory.limit=64m;"
                               "SET hivelet.threads=2; SET hive.test.currenttimestamp=2024-02-29 12:00:00;"
                               "SET hivevar:a=${b} + 1; SET hivevar:b='b';";

typedef struct {
    FsEntry entry;
    Str bytes;
} SavedEntry;

/* A restriction holds for the whole process, so all inputs share one root, which is put back after a change. */
static struct {
    Arena *arena;
    Str root;
    LIST(SavedEntry) saved; /* each folder before what it holds */
    Session *session;
    StrList functions;
} fuzzer;

static void require(Error *error) {
    if (!error) return;
    fprintf(stderr, "%s\n", error->message);
    abort();
}

/* The client. It prints every value, so that a vector which points outside its memory is noticed. */

static Error *begin(Client *client, const ResultShape *shape) {
    (void)client, (void)shape;
    return NULL;
}

static void format(const Client *client, Arena *scratch, const Batch *batch, Buffer *out) {
    (void)client;
    for (size_t column = 0; column < batch->column_count; column++)
        for (size_t row = 0; row < batch->count; row++)
            buffer_add(out, cell_text(scratch, batch->columns[column], row));
}

static Error *write_rows(Client *client, Str formatted, size_t row_count) {
    (void)client, (void)formatted, (void)row_count;
    return NULL;
}

static Error *print(Client *client, Str text) {
    return write_rows(client, text, 0);
}

static void notice(Client *client, NoticeLevel level, Str text) {
    (void)client, (void)level, (void)text;
}

static Error *run(Str text) {
    Client client = {.begin = begin, .format = format, .write = write_rows, .print = print, .notice = notice};
    return session_run(fuzzer.session, text, &client);
}

/* The warehouse. */

static void run_script(Str script) {
    for (ScriptStatement statement; script_next(&script, &statement);) require(run(statement.text));
}

static void save_folder(Str folder) {
    FsEntryList entries;
    require(fs_list(fuzzer.arena, folder.ptr, &entries));
    for (size_t i = 0; i < entries.count; i++) {
        SavedEntry saved = {.entry = entries.at[i]};
        if (saved.entry.kind == FS_FILE)
            require(fs_read_file(fuzzer.arena, saved.entry.path.ptr, MOST_FILE_BYTES, &saved.bytes));
        LIST_PUSH(fuzzer.arena, &fuzzer.saved, saved);
        if (saved.entry.kind == FS_FOLDER) save_folder(saved.entry.path);
    }
}

/* Files get their old times too, or the manifests would no longer vouch for their buckets. */
static void restore_root(Arena *arena) {
    FsEntryList entries;
    require(fs_list(arena, fuzzer.root.ptr, &entries));
    for (size_t i = 0; i < entries.count; i++) require(fs_remove(entries.at[i].path.ptr));

    for (size_t i = 0; i < fuzzer.saved.count; i++) {
        const SavedEntry *saved = &fuzzer.saved.at[i];
        const char *path = saved->entry.path.ptr;
        require(saved->entry.kind == FS_FOLDER ? fs_make_folders(path) : fs_append_file(path, saved->bytes));
        fs_set_modified(path, saved->entry.modified);
    }
}

static void open_session(void) {
    require(session_open(fuzzer.root.ptr, &fuzzer.session));
    run_script(str_from(SETTINGS));
    require(session_restrict(fuzzer.session, UINT64_MAX));
}

static void remove_root(void) {
    session_close(fuzzer.session);
    arena_destroy(fuzzer.arena);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    fuzzer.arena = arena_create();
    require(fs_make_temporary_folder(fuzzer.arena, NULL, &fuzzer.root));
    require(session_open(fuzzer.root.ptr, &fuzzer.session));
    run_script(str_from(WAREHOUSE));
    fuzzer.functions = session_function_names(fuzzer.session, fuzzer.arena);
    session_close(fuzzer.session);

    save_folder(fuzzer.root);
    open_session();
    return atexit(remove_root);
}

/* One input. */

/* Any error will do, unless it points outside the statement or reports a plan that breaks the rules. */
static void check_error(Error *error, Str text) {
    if (error && (error->span.start > error->span.end || error->span.end > text.len ||
                  str_starts_with(str_from(error->message), STR("internal error"))))
        require(error);
}

/* Returns whether the statement may have changed the session or the warehouse. */
static bool try_statement(Arena *arena, Str text) {
    Statement *statement = NULL;
    parser_expected(arena, text);
    Error *error = parser_parse(arena, text, &statement);

    /* What a view stores must read back. */
    AstQuery *query;
    if (!error && statement->kind == STATEMENT_CREATE_VIEW)
        require(parser_parse_query(arena, statement->create.query_text, &query));

    if (!error) error = run(text);
    check_error(error, text);
    bool changed = !error && statement->kind != STATEMENT_QUERY &&
                   (statement->kind != STATEMENT_EXPLAIN || statement->explain.analyze);
    error_free(error);
    return changed;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena *arena = arena_create();
    Str rest = script_normalise(arena, (Str){(const char *)data, size});
    bool changed = false;
    ScriptStatement statement;
    for (size_t count = 0; count < MOST_STATEMENTS && script_next(&rest, &statement); count++) {
        Str text;
        Error *error = session_substitute(fuzzer.session, arena, statement.text, &text);
        if (!error) changed |= try_statement(arena, text);
        error_free(error);
    }

    if (changed) {
        session_close(fuzzer.session);
        restore_root(arena);
        open_session();
    }
    arena_destroy(arena);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    return mutate_script(data, size, most, seed, fuzzer.functions);
}
