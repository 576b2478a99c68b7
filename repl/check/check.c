/* The second pass works on demand, as make does. Before a statement is bound, each name that it uses is given the
 * definition that the statement would meet on a cluster: that of its own script if there is one, and else that of
 * another script, followed by the ALTERs. The statements of a definition are bound in the same way, first.
 *
 *     a.hql   SELECT total FROM v;                   needs v, which needs t: so the order is c, b, a
 *     b.hql   CREATE VIEW v AS SELECT total FROM t;
 *     c.hql   CREATE TABLE t (total INT);
 *
 * One catalog serves all the scripts. When two define the same name, each definition is put back when it is needed. */
#include "repl/check/check.h"

#include "base/interrupt.h"
#include "base/limits.h"
#include "parser/parser.h"
#include "repl/check/collect.h"
#include "repl/output/terminal.h"
#include "repl/startup.h"
#include "repl/testing/junit.h"

#define NO_STATEMENT SIZE_MAX

/* A table, view or function. Statements are known by their positions. */
typedef struct {
    IndexList history;   /* all that create, alter or drop it */
    IndexList installed; /* those that made what the catalog holds now */
    size_t visit;        /* the last round of needs that reached it */
} CheckedObject;

typedef struct {
    bool active, done, failed;
    StrList findings;
} StatementCheck;

typedef struct {
    Arena *arena;
    Session *session;
    Client client;
    CollectedStatementList statements;
    StatementCheck *checks; /* one for each statement */
    StrSet keys;
    LIST(CheckedObject) objects; /* one for each key */
    StrSet databases, reported;
    StrSet imported; /* tables whose columns only the data could tell */
    Str first_database;
    size_t visits, depth;
} ScriptChecker;

static void run_quietly(ScriptChecker *checker, Str text) {
    error_free(session_run(checker->session, text, &checker->client));
}

/* Findings. */

/* A `cause`, such as a missing table, is reported once in each file. Takes the error. */
static void report(ScriptChecker *checker, size_t at, Error *error, Str cause) {
    const StatementPlace *place = &checker->statements.at[at].place;
    Str finding = report_finding(checker->arena, error, place);
    Str identity = cause.len ? str_format(checker->arena, "%s %.*s", place->script->name, STR_ARG(cause)) : finding;
    size_t known = checker->reported.items.count;
    if (str_set_add(checker->arena, &checker->reported, identity) == known)
        LIST_PUSH(checker->arena, &checker->checks[at].findings, finding);
    error_free(error);
}

static void report_unset(ScriptChecker *checker, size_t at) {
    const CollectedStatement *statement = &checker->statements.at[at];
    for (const Str *name = statement->unset.at; name < LIST_END(statement->unset); name++) {
        uint32_t start = (uint32_t)(name->ptr - statement->place.run.ptr);
        Error *error =
            error_at(ERROR_SEMANTIC, (Span){start, start + (uint32_t)name->len}, "%.*s is not set", STR_ARG(*name));
        const char *flag = str_starts_with(*name, STR("${hiveconf:")) ? "--hiveconf" : "--hivevar";
        report(checker, at,
               str_starts_with(*name, STR("${env:")) ? error : error_hint(error, "give it a value with %s", flag),
               *name);
    }
}

/* The message, if the error is about a name that no script defines. */
static Str undefined_name(const ScriptChecker *checker, const CollectedStatement *statement, const Error *error) {
    for (const KeyUse *use = statement->uses.at; use < LIST_END(statement->uses); use++)
        if (use->span.start == error->span.start && str_set_find(&checker->keys, use->key) == STR_NOT_FOUND)
            return str_format(checker->arena, "%s", error->message);
    return STR("");
}

/* The session. */

static void need_database(ScriptChecker *checker, Str name) {
    size_t known = checker->databases.items.count;
    if (str_set_add(checker->arena, &checker->databases, name) == known)
        run_quietly(checker, str_format(checker->arena, "CREATE DATABASE IF NOT EXISTS `%.*s`", STR_ARG(name)));
}

/* Makes the session what the SETs and USEs before a statement in its script have made it. */
static void enter_script(const ScriptChecker *checker, const CollectedStatement *statement) {
    settings_restore(session_settings(checker->session), statement->settings);
    if (!str_equal(session_database(checker->session), statement->current_database))
        error_free(session_use_database(checker->session, statement->current_database));
}

/* Definitions. */

static CheckedObject *find_object(const ScriptChecker *checker, Str key) {
    size_t position = str_set_find(&checker->keys, key);
    return position == STR_NOT_FOUND ? NULL : &checker->objects.at[position];
}

/* The CREATE that a statement sees. A DROP counts only in its own script. */
static size_t find_creation(const ScriptChecker *checker, size_t user, Str key, bool own_only) {
    const CollectedStatement *all = checker->statements.at;
    IndexList history = find_object(checker, key)->history;
    size_t own = NO_STATEMENT, other = NO_STATEMENT;
    for (const size_t *at = history.at; at < LIST_END(history); at++) {
        if (all[*at].alters.len) continue;
        if (all[*at].script == all[user].script) {
            if (*at < user) own = *at;
        } else if (!own_only && str_equal(all[*at].creates, key) && !all[*at].is_temporary_table &&
                   (other == NO_STATEMENT || (all[other].script == all[*at].script && !all[*at].drops.len))) {
            other = *at;
        }
    }
    if (own == NO_STATEMENT) return other;
    return str_equal(all[own].creates, key) ? own : NO_STATEMENT;
}

/* The CREATE and then the ALTERs that a statement sees. A script with ALTERs of its own is one of a series of
 * migrations, and does not see those that come after it. */
static IndexList find_definition(const ScriptChecker *checker, size_t user, Str key) {
    const CollectedStatement *all = checker->statements.at;
    IndexList history = find_object(checker, key)->history, definition = {0};
    size_t creation = find_creation(checker, user, key, false), end = SIZE_MAX;
    if (creation == NO_STATEMENT) return definition;
    LIST_PUSH(checker->arena, &definition, creation);

    for (size_t i = 0; i < history.count; i++)
        if (all[history.at[i]].script == all[user].script) end = user;
    bool is_own = all[creation].script == all[user].script;
    for (const size_t *at = history.at; at < LIST_END(history); at++) {
        bool follows_creation = all[*at].script == all[creation].script;
        if (all[*at].alters.len && (follows_creation ? !is_own || *at < user : !is_own && *at < end) &&
            find_creation(checker, *at, key, false) == creation)
            LIST_PUSH(checker->arena, &definition, *at);
    }
    return definition;
}

static void uninstall(ScriptChecker *checker, Str key) {
    static const char *const TABLE_KINDS[] = {"TABLE", "VIEW", "MATERIALIZED VIEW"};
    static const char *const FUNCTION_KINDS[] = {"FUNCTION", "TEMPORARY FUNCTION", "TEMPORARY MACRO"};
    CheckedObject *object = find_object(checker, key);
    if (object->installed.count == 0) return;
    object->installed.count = 0;
    bool is_function = str_ends_with(key, STR("()"));
    if (is_function) key.len -= strlen("()");
    StrList parts = {0};
    for (Str part; str_split(&key, '.', &part);) LIST_PUSH(checker->arena, &parts, part);
    for (size_t i = 0; i < COUNT_OF(TABLE_KINDS); i++)
        run_quietly(checker, str_format(checker->arena, "DROP %s `%s`", (is_function ? FUNCTION_KINDS : TABLE_KINDS)[i],
                                        str_join(checker->arena, parts, "`.`").ptr));
}

static void check_statement(ScriptChecker *checker, size_t at);
static bool need_all(ScriptChecker *checker, size_t user, const CollectedStatement *statement, size_t visit);

/* Puts the definition that `user` sees into the catalog. False if a statement of it has failed. */
static bool need(ScriptChecker *checker, size_t user, Str key, size_t visit) {
    CheckedObject *object = find_object(checker, key);
    if (!object) return str_set_find(&checker->imported, key) == STR_NOT_FOUND;
    if (object->visit == visit) return true;
    object->visit = visit;
    IndexList wanted = find_definition(checker, user, key), *have = &object->installed;
    if (have->count > wanted.count || (have->count && memcmp(have->at, wanted.at, have->count * sizeof *have->at) != 0))
        uninstall(checker, key);

    bool sound = wanted.count || str_set_find(&checker->imported, key) == STR_NOT_FOUND;
    for (size_t i = 0; i < wanted.count; i++) {
        if (i >= have->count) check_statement(checker, wanted.at[i]);
        sound &= !checker->checks[wanted.at[i]].failed;
    }
    /* A view is read afresh each time, so its tables are needed too. */
    const CollectedStatement *creation = wanted.count ? &checker->statements.at[wanted.at[0]] : NULL;
    return (!creation || !creation->is_view || need_all(checker, user, creation, visit)) && sound;
}

static bool need_all(ScriptChecker *checker, size_t user, const CollectedStatement *statement, size_t visit) {
    if (checker->depth >= LIMIT_RELATIONS) {
        report(checker, user,
               error_new(ERROR_LIMIT, "definitions depend on one another more than %d deep", LIMIT_RELATIONS), STR(""));
        return false;
    }
    bool sound = true;
    checker->depth++;
    for (const KeyUse *use = statement->uses.at; use < LIST_END(statement->uses); use++)
        if (!str_equal(use->key, statement->creates)) sound &= need(checker, user, use->key, visit);
    checker->depth--;
    return sound;
}

/* Makes the catalog what the statement would meet. False if some statement that it depends on has failed. */
static bool prepare_catalog(ScriptChecker *checker, size_t at) {
    const CollectedStatement *statement = &checker->statements.at[at];
    /* Twice, since one definition may need an older version of another. */
    need_all(checker, at, statement, ++checker->visits);
    bool sound = need_all(checker, at, statement, ++checker->visits);
    if (statement->creates.len == 0) return sound;

    /* Only a table that its own script has made is in the way of a CREATE. */
    if (find_creation(checker, at, statement->creates, true) != NO_STATEMENT)
        return need(checker, at, statement->creates, ++checker->visits) && sound;
    uninstall(checker, statement->creates);
    return sound;
}

static void note_installed(ScriptChecker *checker, size_t at) {
    const CollectedStatement *statement = &checker->statements.at[at];
    if (statement->creates.len && statement->drops.len) find_object(checker, statement->drops)->installed.count = 0;
    CheckedObject *object = find_object(checker, statement->creates.len ? statement->creates : statement->alters);
    if (!object) return;
    if (statement->creates.len) object->installed.count = 0;
    LIST_PUSH(checker->arena, &object->installed, at);
}

/* Statements. */

static Error *bind_statement(ScriptChecker *checker, size_t at) {
    CollectedStatement *statement = &checker->statements.at[at];
    Error *unready = statement->error;
    statement->error = NULL;
    TRY(unready);

    enter_script(checker, statement);
    /* The databases were made beforehand, and nothing is dropped but by uninstall. */
    Statement *parsed;
    if (statement->role != ROLE_PLAIN && statement->role != ROLE_SETS)
        return parser_parse(checker->arena, statement->place.run, &parsed);
    return session_run(checker->session, statement->place.run, &checker->client);
}

static void check_statement(ScriptChecker *checker, size_t at) {
    const CollectedStatement *statement = &checker->statements.at[at];
    StatementCheck *check = &checker->checks[at];
    if (check->active || interrupt_pending()) return;
    check->active = true;
    bool sound = prepare_catalog(checker, at);
    Error *error = bind_statement(checker, at);
    note_installed(checker, at);
    check->active = false;

    if (!check->done) check->failed = error != NULL;
    bool is_root_cause = error && !check->done && !statement->unset.count && (sound || error->code == ERROR_SYNTAX);
    if (is_root_cause)
        report(checker, at, error, undefined_name(checker, statement, error));
    else
        error_free(error);
    check->done = true;
}

static void add_history(ScriptChecker *checker, Str key, size_t at) {
    if (key.len == 0) return;
    size_t position = str_set_add(checker->arena, &checker->keys, key);
    if (position == checker->objects.count) LIST_PUSH(checker->arena, &checker->objects, (CheckedObject){0});
    LIST_PUSH(checker->arena, &checker->objects.at[position].history, at);
}

/* A database that no script makes is one finding, at its first use. It is made all the same, so that its tables are
 * checked. */
static void make_databases(ScriptChecker *checker) {
    need_database(checker, STR("default"));
    need_database(checker, checker->first_database);
    const CollectedStatement *all = checker->statements.at;
    for (size_t at = 0; at < checker->statements.count; at++)
        if (all[at].role == ROLE_DATABASE) need_database(checker, all[at].database.key);

    for (size_t at = 0; at < checker->statements.count; at++) {
        Str name = all[at].database.key;
        if (!name.len || all[at].unset.count || str_set_find(&checker->databases, name) != STR_NOT_FOUND) continue;
        Error *error = error_at(ERROR_SEMANTIC, all[at].database.span, "database %s does not exist", name.ptr);
        report(checker, at, error_suggest(error, name, checker->databases.items), STR(""));
        need_database(checker, name);
    }
}

static void check_all(ScriptChecker *checker) {
    checker->checks = ARENA_ARRAY(checker->arena, StatementCheck, checker->statements.count);
    for (size_t at = 0; at < checker->statements.count; at++) {
        const CollectedStatement *statement = &checker->statements.at[at];
        add_history(checker, statement->creates, at);
        add_history(checker, statement->alters, at);
        add_history(checker, statement->drops, at);
        report_unset(checker, at);
    }
    make_databases(checker);
    for (size_t at = 0; at < checker->statements.count; at++)
        if (!checker->checks[at].done) check_statement(checker, at);
}

/* The findings by file. Returns their count. */
static size_t gather_findings(const ScriptChecker *checker, StrList paths, TestCaseList *files) {
    Arena *arena = checker->arena;
    StrSet names = {0};
    for (size_t i = 0; i < paths.count; i++) str_set_add(arena, &names, paths.at[i]);
    for (size_t at = 0; at < checker->statements.count; at++)
        str_set_add(arena, &names, str_from(checker->statements.at[at].place.script->name));

    size_t count = 0;
    Buffer *logs = ARENA_ARRAY(arena, Buffer, names.items.count);
    for (size_t at = 0; at < checker->statements.count; at++) {
        Buffer *log = &logs[str_set_find(&names, str_from(checker->statements.at[at].place.script->name))];
        log->arena = arena;
        buffer_add(log, str_join(arena, checker->checks[at].findings, ""));
        count += checker->checks[at].findings.count;
    }
    for (size_t i = 0; i < names.items.count; i++)
        LIST_PUSH(arena, files, (TestCase){names.items.at[i], .failed = logs[i].len > 0, .log = buffer_str(&logs[i])});
    return count;
}

Error *check_run(Arena *arena, const CommandLine *options, Runner *runner) {
    StrList tests = {0}, paths = {0};
    TRY(script_find_tests(arena, options->operands, false, &tests, &paths));
    if (paths.count == 0) return error_new(ERROR_SEMANTIC, "found no scripts to check");

    TRY(startup_open(options, NULL, runner));
    session_bind_only(runner->session);
    ScriptChecker checker = {.arena = arena,
                             .session = runner->session,
                             .client = client_silent(),
                             .first_database =
                                 str_lower(arena, str_from(options->database ? options->database : "default"))};
    TRY(collect_statements(arena, options, runner->session, paths, &checker.statements, &checker.imported));
    check_all(&checker);
    TRY(interrupt_check());

    TestCaseList files = {0};
    size_t findings = gather_findings(&checker, paths, &files);
    for (size_t i = 0; i < files.count; i++) terminal_write(stdout, files.at[i].log);
    fflush(stdout);
    if (!options->silent) {
        fprintf(stderr, "%zu finding(s) in %zu script(s)", findings, files.count);
        fprintf(stderr, tests.count ? "; %zu test(s) skipped\n" : "\n", tests.count);
    }
    runner->failed = findings > 0;
    return options->junit ? junit_write(arena, options->junit, files) : NULL;
}
