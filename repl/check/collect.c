#include "repl/check/collect.h"

#include "base/os/fs.h"
#include "parser/command.h"
#include "parser/parser.h"
#include "repl/script/names.h"
#include "repl/startup.h"

typedef struct {
    Frontend frontend;
    Arena *arena, *scratch;
    Runner *runner;
    StrList paths;
    StrSet real_paths; /* in the same order */
    IndexList sourced; /* the scripts that this one has sourced */
    size_t script;
    Str database;
    const SavedSettings *settings;
    CollectedStatementList statements;
    StrSet *imported;
} StatementCollector;

static Str key_of(const StatementCollector *collector, NameUse use, bool is_temporary_function) {
    if (is_temporary_function) return str_format(collector->arena, "%.*s()", STR_ARG(use.name));
    return str_format(collector->arena, "%.*s.%.*s%s", STR_ARG(use.database.len ? use.database : collector->database),
                      STR_ARG(use.name), use.is_function ? "()" : "");
}

/* CREATE, ALTER or DROP, some words about the kind of object, and its name. */
static void note_definition(const StatementCollector *collector, const ScannedText *text,
                            CollectedStatement *statement) {
    size_t at = 1;
    bool temporary = false;
    for (; scanned_is(text, at, "or replace temporary external transactional managed materialized"); at++)
        temporary |= scanned_is(text, at, "temporary");
    size_t kind = at++;
    while (scanned_is(text, at, "if not exists")) at++;
    NameUse name = scanned_name(text, at);
    name.is_function = scanned_is(text, kind, "function macro");
    Str key = key_of(collector, name, name.is_function && temporary);

    if (scanned_is(text, 0, "drop")) statement->role = ROLE_DROPS;
    if (scanned_is(text, kind, "database schema") && !scanned_is(text, 0, "drop")) {
        statement->database = (KeyUse){str_copy(collector->arena, name.name), name.span};
        if (scanned_is(text, 0, "create")) statement->role = ROLE_DATABASE;
    } else if (!scanned_is(text, kind, "table view function macro")) {
        return;
    } else if (scanned_is(text, 0, "drop")) {
        statement->drops = key;
    } else if (scanned_is(text, 0, "create")) {
        statement->creates = key;
        statement->database = (KeyUse){str_copy(collector->arena, name.database), name.span};
        statement->is_view = scanned_is(text, kind, "view macro");
        statement->is_temporary_table = temporary && !name.is_function;
    } else if (scanned_is(text, name.next, "rename") && scanned_is(text, name.next + 1, "to")) {
        statement->drops = key;
        statement->creates = key_of(collector, scanned_name(text, name.next + 2), false);
    } else if (!scanned_is(text, name.next, "partition") && !scanned_is(text, name.next + 1, "partition if")) {
        statement->alters = key;
    }
}

/* Whether a CREATE TABLE takes its columns from an Avro schema that lies on the cluster. */
static bool has_remote_schema(Arena *arena, Str text) {
    Statement *parsed = NULL;
    Error *error = parser_parse(arena, text, &parsed);
    bool is_table = !error && parsed->kind == STATEMENT_CREATE_TABLE, remote = false;
    error_free(error);
    for (size_t list = 0; list < 2 && is_table; list++) {
        AstPropertyList properties = list ? parsed->create.properties : parsed->create.row_format.properties;
        for (const AstProperty *property = properties.at; property < LIST_END(properties); property++)
            remote |= str_is(property->key, "avro.schema.url") && !str_starts_with(property->value, STR("file:"));
    }
    return remote;
}

static void note_names(StatementCollector *collector, CollectedStatement *statement) {
    ScannedText text = scanned_text(collector->scratch, statement->place.run);
    if (scanned_is(&text, 0, "set reset use")) statement->role = ROLE_SETS;
    if (scanned_is(&text, 0, "create alter drop")) note_definition(collector, &text, statement);
    if (statement->creates.len && has_remote_schema(collector->scratch, statement->place.run)) {
        str_set_add(collector->arena, collector->imported, statement->creates);
        statement->creates = (Str){0};
        statement->role = ROLE_UNKNOWN_COLUMNS;
    }
    size_t table = scanned_is(&text, 1, "external") ? 2 : 1;
    if (scanned_is(&text, 0, "import") && scanned_is(&text, table, "table")) {
        str_set_add(collector->arena, collector->imported, key_of(collector, scanned_name(&text, table + 1), false));
    }
    if (scanned_is(&text, 0, "use") && statement->unset.count == 0) {
        NameUse name = scanned_name(&text, 1);
        statement->database = (KeyUse){str_copy(collector->arena, name.name), name.span};
        collector->database = statement->database.key;
    }
    if (scanned_is(&text, 0, "set reset")) {
        Session *session = collector->runner->session;
        error_free(session_run(session, statement->place.run, &collector->frontend.client));
        collector->settings = settings_save(session_settings(session), collector->arena);
    }

    NameUseList uses = statement->role == ROLE_PLAIN ? scanned_names(&text) : (NameUseList){0};
    for (const NameUse *use = uses.at; use < LIST_END(uses); use++) {
        LIST_PUSH(collector->arena, &statement->uses, (KeyUse){key_of(collector, *use, false), use->span});
        if (use->is_function)
            LIST_PUSH(collector->arena, &statement->uses, (KeyUse){key_of(collector, *use, true), use->span});
    }
}

/* A file has one name, however it was reached, so that each of its findings is given once. */
static const char *file_name(StatementCollector *collector, const char *name) {
    if (name == collector->paths.at[collector->script].ptr) return name;
    Str real = STR("");
    error_free(fs_canonical(collector->scratch, str_from(name), &real));
    size_t listed = str_set_find(&collector->real_paths, real);
    if (listed == STR_NOT_FOUND) return name;
    if (listed != collector->script) LIST_PUSH(collector->arena, &collector->sourced, listed);
    return collector->paths.at[listed].ptr;
}

static bool take_statement(Frontend *frontend, const StatementPlace *place, Error *error) {
    StatementCollector *collector = (StatementCollector *)frontend;
    Arena *arena = collector->arena;
    arena_reset(collector->scratch);
    if (!error && (place->run.len == 0 || place->run.ptr[0] == '!' ||
                   command_take(&(Str){place->run.ptr, place->run.len}, "help")))
        return true;

    Script *script = arena_copy(arena, place->script, sizeof *script);
    script->name = file_name(collector, script->name);
    CollectedStatement statement = {.script = collector->script,
                                    .place = {script, place->typed, str_copy(arena, place->run)},
                                    .error = error,
                                    .settings = collector->settings,
                                    .current_database = collector->database};
    statement.unset = session_unset_variables(collector->runner->session, arena, statement.place.run);
    if (!error) note_names(collector, &statement);
    LIST_PUSH(arena, &collector->statements, statement);
    return !error || error->code != ERROR_LIMIT; /* scripts that source one another would go on for ever */
}

static Error *collect_script(StatementCollector *collector, ScriptList init, bool *is_sourced) {
    Script script;
    TRY(script_read(collector->arena, collector->paths.at[collector->script].ptr, &script));
    Runner *runner = collector->runner;
    Settings *settings = session_settings(runner->session);
    StrList names = settings_names(settings, collector->scratch);
    for (size_t i = 0; i < names.count; i++) settings_reset(settings, names.at[i].ptr);
    collector->settings = settings_save(settings, collector->arena);
    collector->sourced.count = 0;
    runner->quit = false;

    for (size_t i = 0; i < init.count; i++) runner_script(runner, &init.at[i]);
    bool ended = runner_script(runner, &script) || runner->quit;
    for (size_t i = 0; ended && i < collector->sourced.count; i++) is_sourced[collector->sourced.at[i]] = true;
    return NULL;
}

Error *collect_statements(Arena *arena, const CommandLine *options, Session *session, StrList paths,
                          CollectedStatementList *out, StrSet *imported) {
    StatementCollector collector = {.frontend = {.client = client_silent(), .take = take_statement},
                                    .arena = arena,
                                    .scratch = arena_create_child(arena),
                                    .imported = imported};
    for (size_t i = 0; i < paths.count; i++) {
        Str real;
        TRY(fs_canonical(arena, paths.at[i], &real));
        if (str_set_add(arena, &collector.real_paths, real) == collector.paths.count)
            LIST_PUSH(arena, &collector.paths, paths.at[i]);
    }
    ScriptList init = {0};
    TRY(startup_read_init(arena, options, &init));

    Runner own = {.session = session, .frontend = &collector.frontend, .started_in = ".", .script_arena = arena};
    collector.runner = &own;
    bool *is_sourced = ARENA_ARRAY(arena, bool, paths.count);
    for (; collector.script < collector.paths.count; collector.script++) {
        collector.database = str_lower(arena, str_from(options->database ? options->database : "default"));
        TRY(collect_script(&collector, init, is_sourced));
    }

    for (size_t i = 0; i < collector.statements.count; i++) {
        if (is_sourced[collector.statements.at[i].script])
            error_free(collector.statements.at[i].error);
        else
            LIST_PUSH(arena, out, collector.statements.at[i]);
    }
    return NULL;
}
