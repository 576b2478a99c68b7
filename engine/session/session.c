#include "engine/session/session_internal.h"

#include "base/interrupt.h"
#include "base/os/system.h"
#include "base/text/scan.h"
#include "base/types/datetime.h"
#include "engine/binder/bind.h"
#include "engine/interop/interop.h"
#include "engine/session/variables.h"
#include "parser/lexer.h"
#include "parser/parser.h"
#include "parser/script.h"
#include "storage/transaction/catalog_update.h"

#include <stdlib.h>

/* A statement is run again when another session alters its table under it. This many times in a row is no accident. */
enum { MOST_ATTEMPTS = 10 };

Error *session_open(const char *root, Session **out) {
    Warehouse *warehouse;
    TRY(warehouse_open(root, &warehouse));

    Arena *arena = arena_create();
    const char *variable = getenv("USER");
    Str user = variable && *variable ? str_from(variable) : system_user(arena);
    *out = ARENA_NEW(arena, Session);
    **out = (Session){.state = {.arena = arena, .database = STR("default"), .user = user.ptr ? user : STR("hive")},
                      .warehouse = warehouse,
                      .settings = settings_create(arena),
                      .changed = PTHREAD_COND_INITIALIZER};
    return NULL;
}

void session_close(Session *session) {
    if (!session) return;
    error_free(catalog_drop_temporary_tables(session->warehouse, session->state.arena));
    warehouse_close(session->warehouse);
    arena_destroy(session->state.arena);
}

Settings *session_settings(Session *session) {
    return session->settings;
}

Str session_database(const Session *session) {
    return session->state.database;
}

Str session_root(const Session *session) {
    return warehouse_root(session->warehouse);
}

void session_set_user(Session *session, Str user) {
    session->state.user = str_copy(session->state.arena, user);
}

Error *session_restrict(Session *session, uint64_t disk_limit) {
    session->state.restricted = true;
    settings_cap(session->settings);
    return warehouse_restrict(session->warehouse, disk_limit);
}

void session_share_limits(Session *session, Usage *own, Usage *all) {
    session->own_usage = own;
    session->all_usage = all;
    session->state.statements_running = &all->statements;
}

void session_bind_only(Session *session) {
    session->mode = SESSION_BINDS_ONLY;
}

void session_keep_for_spark(Session *session) {
    session->mode = SESSION_KEEPS_FOR_SPARK;
}

Error *session_cut_statement(Str text, Str *out) {
    ScriptStatement first, second;
    if (!script_next(&text, &first)) return error_new(ERROR_SYNTAX, "there is no statement to run");
    *out = first.text;
    return script_next(&text, &second) ? error_new(ERROR_SYNTAX, "send one statement at a time") : NULL;
}

static bool is_one_of(Str text, Lexeme lexeme, const char *words) {
    return text_is_one_of(str_slice(text, lexeme.span.start, lexeme.span.end), words);
}

bool session_gives_rows(Arena *arena, Str text) {
    LexemeList lexemes = lexer_scan(arena, text);
    if (!is_one_of(text, lexemes.at[0], "with from"))
        return is_one_of(text, lexemes.at[0], "select ( values explain show describe desc msck set dfs list");
    for (size_t i = 0; i < lexemes.count; i++)
        if (is_one_of(text, lexemes.at[i], "insert merge update delete")) return false;
    return true;
}

Error *session_substitute(Session *session, Arena *arena, Str text, Str *out) {
    return variables_substitute(session->settings, arena, text, out);
}

StrList session_unset_variables(Session *session, Arena *arena, Str text) {
    return variables_unset(session->settings, arena, text);
}

/* One statement's time in the session. It has an arena and a cancellation of its own, and holds the warehouse's locks
 * no longer than it lasts. */
typedef struct {
    Session *session;
    Str text;
    Client *client;
    Error *(*work)(Session *session, Context *context, Str option);
    Str option; /* the prefix of --export-catalog, or the master of --on-spark */
    Context context;
} Attempt;

static void relay_notice(void *context, bool warning, Str text) {
    context_notice(context, warning ? NOTICE_WARNING : NOTICE_INFO, text);
}

static Error *relay_difference(void *context, Str text) {
    return context_unlike_hive(context, HIVE_DIFFERS, (Span){0}, "%.*s", STR_ARG(text));
}

static Error *start_work(void *argument) {
    Attempt *attempt = argument;
    attempt->context.arena = arena_create();
    return attempt->work(attempt->session, &attempt->context, attempt->option);
}

static Error *attempt_once(Attempt *attempt) {
    Session *session = attempt->session;
    const Settings *settings = session->settings;
    int64_t millis = clock_wall() / CLOCK_MILLISECOND;
    Cancellation *outer = interrupt_cancellation();
    Cancellation cancellation = {
        .started = clock_monotonic(), .timeout = settings_int(settings, "hive.query.timeout.seconds"), .outer = outer};
    attempt->context = (Context){.text = attempt->text,
                                 .session = &session->state,
                                 .warehouse = session->warehouse,
                                 .settings = session->settings,
                                 .client = attempt->client,
                                 .now = timestamp_make(millis / 1000, millis % 1000 * CLOCK_MILLISECOND),
                                 .checking = session->mode != SESSION_RUNS};
    StatementOptions options = {.default_folder = settings_get(settings, "hive.metastore.warehouse.dir"),
                                .null_partition = settings_get(settings, "hive.exec.default.partition.name"),
                                .lock_seconds = settings_int(settings, "hivelet.lock.timeout"),
                                .notice = relay_notice,
                                .unlike_hive = relay_difference,
                                .context = &attempt->context};

    out_of_memory_reserve();
    warehouse_begin_statement(session->warehouse, &options);
    interrupt_set_cancellation(&cancellation);
    Error *error = out_of_memory_catch(start_work, attempt);

    interrupt_set_cancellation(NULL); /* nothing may cut a rollback short */
    warehouse_end_statement(session->warehouse);
    arena_destroy(attempt->context.arena);
    interrupt_set_cancellation(outer);
    return error;
}

static Error *parse_and_run(Session *session, Context *context, Str option) {
    (void)option;
    Statement *statement;
    TRY(parser_parse(context->arena, context->text, &statement));
    TRY(interrupt_check());
    TRY(bind_check_syntax(context, statement));

    /* The value of a SET may name a variable that is set later. */
    if (statement->kind == STATEMENT_SET || statement->kind == STATEMENT_RESET) return dispatch_run(context, statement);
    context->unset_variables = session_unset_variables(session, context->arena, context->text);
    switch (session->mode) {
    case SESSION_BINDS_ONLY: return dispatch_check(context, statement);
    case SESSION_KEEPS_FOR_SPARK:
        if (statement->kind == STATEMENT_RESOURCE && statement->resource.kind == RESOURCE_JAR)
            return dispatch_run(context, statement);
        TRY(interop_add_statement(context, statement, &session->spark_job));
        break;
    case SESSION_RUNS: TRY(dispatch_run(context, statement)); break;
    }

    if (context->unset_variables.count)
        context_notice(context, NOTICE_WARNING,
                       str_format(context->arena, "no variable is set for %s, so the text was used as it stands",
                                  str_join(context->arena, context->unset_variables, ", ").ptr));
    return NULL;
}

Error *session_run(Session *session, Str text, Client *client) {
    for (int count = 1;; count++) {
        Error *error =
            attempt_once(&(Attempt){.session = session, .text = text, .client = client, .work = parse_and_run});
        if (!error || count == MOST_ATTEMPTS || !warehouse_should_retry(session->warehouse)) return error;
        error_free(error);
    }
}

Error *session_use_database(Session *session, Str name) {
    if (str_find(name, STR("`")) != STR_NOT_FOUND)
        return error_new(ERROR_SEMANTIC, "database %.*s does not exist", STR_ARG(name));
    Client silent = client_silent();
    return session_run(session, str_format(session->state.arena, "USE `%.*s`", STR_ARG(name)), &silent);
}

static Error *export_catalog(Session *session, Context *context, Str prefix) {
    (void)session;
    return interop_export_catalog(context, prefix);
}

Error *session_export_catalog(Session *session, Str prefix, Client *client) {
    return attempt_once(&(Attempt){.session = session, .client = client, .work = export_catalog, .option = prefix});
}

static Error *run_on_spark(Session *session, Context *context, Str master) {
    context->checking = false;
    return interop_run_on_spark(context, session->spark_job, master);
}

Error *session_run_on_spark(Session *session, Str master, Client *client) {
    return attempt_once(&(Attempt){.session = session, .client = client, .work = run_on_spark, .option = master});
}
