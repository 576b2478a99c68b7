#include "engine/session/session_internal.h"

#include "engine/binder/bind.h"
#include "engine/commands/commands.h"
#include "engine/commands/dml/insert.h"
#include "engine/commands/dml/merge.h"
#include "engine/commands/explain/dependency.h"
#include "engine/commands/explain/explain.h"
#include "engine/commands/load/load.h"
#include "engine/executor/execute.h"
#include "engine/functions/dialect/older_hive.h"
#include "engine/optimizer/optimize.h"

static Error *run_query(Context *context, const AstQuery *ast) {
    BoundQuery query;
    TRY(bind_query(context, ast, &query));
    older_hive_shorten_constants(context, &query);
    TRY(optimize_plan(context, &query.plan));
    return execute_query(context, &query);
}

static Error *explain_writes(Context *context, InsertList inserts, const AstExplain *how) {
    if (!how->dependency) return explain_inserts(context, inserts, how->analyze);
    BoundQuery *queries = ARENA_ARRAY(context->arena, BoundQuery, inserts.count);
    for (size_t i = 0; i < inserts.count; i++) queries[i] = inserts.at[i].query;
    return explain_dependency(context, queries, inserts.count);
}

/* The query of a SELECT or of a CREATE ... AS; NULL for other statements. */
static const AstQuery *query_of(const Statement *statement) {
    bool creates = statement->kind == STATEMENT_CREATE_TABLE || statement->kind == STATEMENT_CREATE_VIEW ||
                   statement->kind == STATEMENT_CREATE_MATERIALIZED_VIEW;
    return creates ? statement->create.query : statement->kind == STATEMENT_QUERY ? statement->query : NULL;
}

static Error *explain(Context *context, const AstExplain *how) {
    const Statement *statement = how->statement;
    if (statement->kind == STATEMENT_INSERT) {
        InsertList inserts;
        TRY(bind_inserts(context, statement, &inserts));
        return explain_writes(context, inserts, how);
    }
    if (statement->kind == STATEMENT_MERGE) {
        BoundMerge merge;
        TRY(bind_merge(context, &statement->merge, &merge));
        return explain_writes(context, (InsertList){&merge.insert, 1, 1}, how);
    }

    const AstQuery *ast = query_of(statement);
    if (!ast) return context->client->print(context->client, STR("This statement runs no query, so it has no plan.\n"));
    BoundQuery query;
    TRY(bind_query(context, ast, &query));
    return how->dependency ? explain_dependency(context, &query, 1) : explain_query(context, &query, how->analyze);
}

Error *dispatch_run(Context *context, const Statement *statement) {
    switch (statement->kind) {
    case STATEMENT_QUERY: return run_query(context, statement->query);
    case STATEMENT_INSERT: return insert_statement(context, statement);
    case STATEMENT_MERGE: return merge_statement(context, &statement->merge);
    case STATEMENT_LOAD: return load_statement(context, statement);
    case STATEMENT_EXPLAIN: return explain(context, &statement->explain);
    case STATEMENT_CREATE_MACRO: return bind_create_macro(context, statement);
    case STATEMENT_DROP_MACRO: return bind_drop_macro(context, statement);
    case STATEMENT_SET: return set_statement(context, statement);
    case STATEMENT_RESET: reset_statement(context, statement); return NULL;
    case STATEMENT_RESOURCE: return resource_statement(context, statement);
    case STATEMENT_DFS:
        TRY(context_refuse_unset(context, context->text, (Span){0}));
        return command_run(context, statement);
    default: return command_run(context, statement);
    }
}

/* For a statement that works on data: its table and its PARTITION clause must make sense. */
static Error *bind_subject(Context *context, const Statement *statement) {
    const Table *table;
    PartitionSpec partition;
    if (!statement->table.name.ptr) return NULL;
    TRY(bind_table(context, statement->table, &table));
    return statement->partition.keys.count ? bind_partition(context, table, &statement->partition, &partition) : NULL;
}

/* A checked table has no partitions, so nothing can be done to one. */
static Error *check_alter(Context *context, Statement *statement) {
    AstAlter *alter = &statement->alter;
    for (size_t i = 0; i < alter->partitions.count; i++) alter->partitions.at[i].location = (Str){0};
    statement->if_not_exists |= alter->kind == ALTER_ADD_PARTITIONS;
    bool needs_data =
        statement->partition.keys.count || alter->kind == ALTER_SET_LOCATION || alter->kind == ALTER_REBUILD;
    return needs_data ? bind_subject(context, statement) : command_run(context, statement);
}

/* EXPLAIN CREATE defines nothing. */
static Error *check_explained(Context *context, Statement *statement) {
    BoundQuery query;
    if (statement->kind == STATEMENT_INSERT || statement->kind == STATEMENT_MERGE)
        return dispatch_check(context, statement);
    return query_of(statement) ? bind_query(context, query_of(statement), &query) : NULL;
}

Error *dispatch_check(Context *context, Statement *statement) {
    BoundQuery query;
    InsertList inserts;
    BoundMerge merge;
    switch (statement->kind) {
    case STATEMENT_QUERY: return bind_query(context, statement->query, &query);
    case STATEMENT_INSERT: return bind_inserts(context, statement, &inserts);
    case STATEMENT_MERGE: return bind_merge(context, &statement->merge, &merge);
    case STATEMENT_EXPLAIN: return check_explained(context, statement->explain.statement);
    case STATEMENT_ALTER: return check_alter(context, statement);

    case STATEMENT_CREATE_DATABASE:
    case STATEMENT_ALTER_DATABASE:
        statement->database_definition.location = (Str){0};
        return dispatch_run(context, statement);
    case STATEMENT_CREATE_TABLE:
    case STATEMENT_CREATE_MATERIALIZED_VIEW:
        statement->create.location = (Str){0};
        return dispatch_run(context, statement);

    case STATEMENT_USE:
    case STATEMENT_CREATE_VIEW:
    case STATEMENT_CREATE_MACRO:
    case STATEMENT_CREATE_FUNCTION:
    case STATEMENT_DROP_DATABASE:
    case STATEMENT_DROP_TABLE:
    case STATEMENT_DROP_MACRO:
    case STATEMENT_DROP_FUNCTION: return dispatch_run(context, statement);

    /* IMPORT may name a table that is still to be made, and DESCRIBE a.b a column. */
    case STATEMENT_IMPORT:
    case STATEMENT_DESCRIBE: return NULL;
    default: return bind_subject(context, statement);
    }
}
