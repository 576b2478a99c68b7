/* Runs a job on Spark. Spark gets a throwaway metastore, filled from ours, and works on the warehouse's own files. */
#include "base/os/process.h"
#include "base/text/scan.h"
#include "base/time/zone.h"
#include "base/types/datetime.h"
#include "engine/binder/bind.h"
#include "engine/commands/commands.h"
#include "engine/commands/show/create_text.h"
#include "engine/interop/export.h"
#include "engine/interop/interop.h"
#include "parser/lexer.h"
#include "storage/transaction/transaction.h"

struct SparkJob {
    Buffer statements;
    LIST(AstTableName) targets;
};

/* A timestamp is a reading of a clock to Hive, but an instant to Spark, and the two agree only in UTC. Hive's SerDes
 * inside Spark use the JVM's zone and charset rather than Spark's settings, so those are pinned too. */
static const char *const SPARK_ENVIRONMENT[] = {"TZ=UTC", "LC_ALL=C.UTF-8", NULL};

/* What makes Spark cast, overwrite partitions, match columns and keep old dates as Hive does. */
static const char *const SPARK_SETTINGS[] = {
    "spark.sql.ansi.enabled=false",
    "spark.sql.storeAssignmentPolicy=LEGACY",
    "spark.sql.sources.partitionOverwriteMode=dynamic",
    "spark.hadoop.hive.exec.dynamic.partition.mode=nonstrict",
    "spark.sql.session.timeZone=UTC",
    "spark.executorEnv.TZ=UTC",
    "spark.executorEnv.LC_ALL=C.UTF-8",
    "spark.hadoop.orc.force.positional.evolution=true",
    "spark.sql.parquet.datetimeRebaseModeInWrite=LEGACY", /* only then does a file name its zone */
    "spark.sql.parquet.int96RebaseModeInWrite=LEGACY",
    "spark.sql.parquet.datetimeRebaseModeInRead=CORRECTED",
    "spark.sql.parquet.int96RebaseModeInRead=CORRECTED",
    "spark.sql.variable.substitute=false", /* we have replaced the variables already */
    "spark.hadoop.javax.jdo.option.ConnectionURL=jdbc:derby:memory:metastore;create=true",
};

static Error *refuse(Span span, const char *what, const char *why) {
    return error_hint(error_at(ERROR_UNSUPPORTED, span, "--on-spark cannot run %s: %s", what, why),
                      "nothing was run; run that part with hivelet itself");
}

static bool is_lexeme(Str text, Lexeme lexeme, const char *words) {
    return text_is_one_of(str_slice(text, lexeme.span.start, lexeme.span.end), words);
}

static Error *is_in_utc(const Context *context, bool *out) {
    enum { HALF_A_YEAR = 182 * 24 * 60 * 60 };
    const Zone *zone;
    TRY(context_zone(context, &zone));
    int64_t now = timestamp_seconds(context->now);
    *out = zone_to_local(zone, now) == now && zone_to_local(zone, now + HALF_A_YEAR) == now + HALF_A_YEAR;
    return NULL;
}

/* The lexeme and the two after it, which may be the end. */
static bool needs_time_zone(Str text, const Lexeme *at) {
    if (is_lexeme(text, at[0], "current_date current_timestamp")) return true;
    bool converts = is_lexeme(text, at[0], "from_unixtime unix_timestamp to_unix_timestamp");
    return converts && is_lexeme(text, at[1], "(") && !is_lexeme(text, at[2], ")");
}

/* Spark accepts these words, and means something else by them. */
static Error *check_words(const Context *context, Str text, bool is_statement) {
    bool in_utc;
    TRY(is_in_utc(context, &in_utc));
    LexemeList lexemes = lexer_scan(context->arena, text);
    for (const Lexeme *at = lexemes.at; at->kind != LEXEME_END; at++) {
        Span span = is_statement ? at->span : (Span){0};
        if (!in_utc && needs_time_zone(text, at))
            return error_hint(refuse(span, "a function of the time zone", "Spark must run in UTC to keep timestamps"),
                              "SET hive.local.time.zone=UTC if that is meant, and convert with from_utc_timestamp");
        if (!is_lexeme(text, at[1], "(")) continue;
        if (is_lexeme(text, at[0], "tablesample") && is_lexeme(text, at[2], "bucket"))
            return refuse(span, "bucket sampling", "Spark would take a random sample instead");
        if (is_lexeme(text, at[0], "hash")) return refuse(span, "hash()", "Spark's gives other values");
    }
    return NULL;
}

static bool skips_lines(PropertyList properties, const char *key) {
    Str count = str_trim(property_get(properties, key));
    return count.len && !str_is(count, "0");
}

static bool holds_time(const Type *type) {
    bool found = type_is_time(type);
    for (size_t i = 0; i < type->child_count; i++) found |= holds_time(type->children[i]);
    return found;
}

/* Spark leaves these to the SerDes of Hive 2, which count days in the Julian calendar and name no time zone. */
static bool has_times_as_counts(const StorageDescriptor *storage) {
    Str serde = str_from(storage->format->serde->class_name);
    bool found = false;
    if (str_ends_with(serde, STR(".AvroSerDe")) || str_ends_with(serde, STR(".LazyBinaryColumnarSerDe")))
        for (size_t i = 0; i < storage->columns.count; i++) found |= holds_time(storage->columns.at[i].type);
    return found;
}

static Error *check_table(const Context *context, const Table *table) {
    Arena *arena = context->arena;
    Error *error = NULL;
    PropertyList properties = table_format_properties(arena, table, &table->storage);
    if (table->kind == TABLE_VIEW)
        error = check_words(context, table->view_text, false);
    else if (skips_lines(properties, "skip.header.line.count") || skips_lines(properties, "skip.footer.line.count"))
        error = refuse((Span){0}, "a job on a table with header or footer lines", "Spark would read them as rows");
    else if (str_is_nocase(property_get(properties, "orc.force.positional.evolution"), "false") ||
             str_is_nocase(property_get(properties, "parquet.column.index.access"), "true"))
        error = refuse((Span){0}, "a job on a table that chooses how its columns are matched",
                       "Spark matches ORC's by position, and Parquet's by name");
    else if (has_times_as_counts(&table->storage))
        error = refuse((Span){0}, "a job on dates or timestamps in Avro or RCFile",
                       "Spark would shift some, as it does not in ORC, Parquet or text");
    return error_prefix(error, "%s", table_full_name(arena, table).ptr);
}

static Error *check_insert(const Insert *insert, Span span) {
    const Table *table = insert->table;
    if (!table) return refuse(span, "INSERT OVERWRITE DIRECTORY", "Spark would delete whatever the folder holds");
    if (insert->overwrite && location_is_local(table->location))
        return refuse(span, "an overwrite outside the root", "Spark would delete whatever the folder holds");
    if (table->storage.bucketing.count && table->storage.bucketing.version != 1)
        return refuse(span, "a write to buckets of version 2", "Spark has only the hash of version 1");
    if (table->constraints.count) return refuse(span, "a write to a table with constraints", "Spark would ignore them");
    return NULL;
}

static Error *add_targets(Context *context, const Statement *statement, SparkJob *job) {
    Arena *session_arena = context->session->arena;
    InsertList inserts = {0};
    TRY(bind_inserts(context, statement, &inserts));
    for (size_t i = 0; i < inserts.count; i++) {
        TRY(check_insert(&inserts.at[i], statement->insert.targets.at[i].span));
        const Table *table = inserts.at[i].table;
        LIST_PUSH(session_arena, &job->targets,
                  (AstTableName){.database = str_copy(session_arena, table->database),
                                 .name = str_copy(session_arena, table->name)});
    }
    return NULL;
}

static void add_jar(Buffer *script, Arena *arena, Str path) {
    FsEntry file = {0};
    error_free(fs_stat(path.ptr, &file));
    if (file.kind != FS_MISSING) buffer_format(script, "ADD JAR %s;\n", ddl_quote_string(arena, path).ptr);
}

/* The jars, and the temporary functions that the statement may call. Spark has another working folder, and so needs
 * whole paths. */
static Error *add_functions(const Context *context, Buffer *script) {
    Arena *arena = context->arena;
    const SessionState *session = context->session;
    Str words = str_lower(arena, context->text), location;
    for (size_t i = 0; i < session->added_jars.count; i++) add_jar(script, arena, session->added_jars.at[i]);

    for (size_t i = 0; i < session->functions.count; i++) {
        const TemporaryFunction *function = &session->functions.at[i];
        if (str_find(words, function->name) == STR_NOT_FOUND) continue;
        for (size_t k = 0; k < function->jars.count; k++) {
            bool local = str_find(function->jars.at[k], STR(":/")) == STR_NOT_FOUND;
            TRY(warehouse_locate(context->warehouse, arena, function->jars.at[k], local, &location));
            add_jar(script, arena, warehouse_path(context->warehouse, arena, location));
        }
        buffer_format(script, "CREATE OR REPLACE TEMPORARY FUNCTION %s AS %s;\n",
                      ddl_quote_name(arena, function->name).ptr, ddl_quote_string(arena, function->class_name).ptr);
    }
    return NULL;
}

Error *interop_add_statement(Context *context, const Statement *statement, SparkJob **job) {
    Arena *session_arena = context->session->arena;
    if (!*job) {
        *job = ARENA_NEW(session_arena, SparkJob);
        (*job)->statements.arena = session_arena;
        buffer_format(&(*job)->statements, "USE %s;\n", ddl_quote_name(session_arena, context->session->database).ptr);
    }

    BoundQuery query;
    switch (statement->kind) {
    case STATEMENT_USE: TRY(command_run(context, statement)); break;
    case STATEMENT_QUERY: TRY(bind_query(context, statement->query, &query)); break;
    case STATEMENT_INSERT: TRY(add_targets(context, statement, *job)); break;
    case STATEMENT_MERGE:
        return refuse((Span){0}, "UPDATE, DELETE or MERGE", "Spark cannot change a Hive table's rows");
    default:
        if ((statement->kind == STATEMENT_CREATE_FUNCTION || statement->kind == STATEMENT_DROP_FUNCTION) &&
            statement->function.temporary)
            return command_run(context, statement);
        return refuse((Span){0}, "anything but queries, INSERT, USE, SET and temporary functions",
                      "Spark has only a copy of the catalog");
    }

    TRY(check_words(context, context->text, true));
    TRY(add_functions(context, &(*job)->statements));
    buffer_add(&(*job)->statements, context->text);
    buffer_add(&(*job)->statements, STR("\n;\n")); /* the text may end in a comment */
    return NULL;
}

static Error *run_spark(Arena *arena, Str master, Str script) {
    /* For the script, and for the files that Spark leaves in its working folder. */
    Str folder;
    TRY(fs_make_temporary_folder(arena, NULL, &folder));
    Str path = path_join(arena, folder, STR("job.sql"));
    TRY(fs_append_file(path.ptr, script));

    const char *first[] = {"spark-sql", "--master", str_terminated(arena, master), "-S", "-f", path.ptr};
    const char **arguments = ARENA_ARRAY(arena, const char *, COUNT_OF(first) + 2 * COUNT_OF(SPARK_SETTINGS) + 1);
    memcpy(arguments, first, sizeof first);
    for (size_t i = 0; i < COUNT_OF(SPARK_SETTINGS); i++) {
        arguments[COUNT_OF(first) + 2 * i] = "--conf";
        arguments[COUNT_OF(first) + 2 * i + 1] = SPARK_SETTINGS[i];
    }

    int status;
    ProcessSpec spec = {.arguments = arguments, .environment = SPARK_ENVIRONMENT, .folder = folder.ptr};
    TRY(error_hint(process_run(&spec, &status), "put the bin folder of Apache Spark on the PATH"));
    if (status == 0) return NULL;
    return error_new(ERROR_SYSTEM, "spark-sql failed; the statements before the one that it names have taken effect");
}

/* The transaction changes nothing. It keeps other writers away from the targets until the arena is reset. */
static Error *run_locked(Context *context, Arena *locks, const SparkJob *job, TableList targets, Str master) {
    Transaction *transaction;
    TRY(transaction_begin(context->warehouse, locks, targets, &transaction));
    Str catalog, statements = buffer_str(&job->statements);
    TableList tables;
    TRY(export_mentioned(context, statements, &catalog, &tables));
    for (size_t i = 0; i < tables.count; i++) TRY(check_table(context, tables.at[i]));
    return run_spark(context->arena, master,
                     str_join(context->arena, (StrList){(Str[]){catalog, statements}, 2, 2}, ""));
}

/* MSCK's report is dropped, so that the output is the job's rows alone. */
static Error *register_partitions(Context context, const SparkJob *job) {
    Client quiet = client_silent();
    context.client = &quiet;
    for (size_t i = 0; i < job->targets.count; i++) {
        Statement repair = {
            .kind = STATEMENT_REPAIR, .table = job->targets.at[i], .msck = {.repair = true, .add_partitions = true}};
        TRY(command_run(&context, &repair));
    }
    return NULL;
}

Error *interop_run_on_spark(Context *context, const SparkJob *job, Str master) {
    if (!job) return NULL;
    TableList targets = {0};
    for (size_t i = 0; i < job->targets.count; i++) {
        const Table *table;
        TRY(bind_table(context, job->targets.at[i], &table));
        LIST_PUSH(context->arena, &targets, table);
    }
    Arena *locks = arena_create_child(context->arena);
    Error *error = run_locked(context, locks, job, targets, master);
    arena_reset(locks);
    if (error && error->code != ERROR_SYSTEM) return error;
    /* A job that failed part of the way may have made partitions too. */
    Error *later = register_partitions(*context, job);
    if (error) error_free(later);
    return error ? error : later;
}
