/* tables.c: CREATE TABLE, DROP and TRUNCATE. */
#include "engine/commands/ddl/definition.h"
#include "engine/commands/dml/insert.h"
#include "engine/functions/dialect/older_hive.h"
#include "engine/plan/builder.h"

/* A temporary table and a permanent one may share a name. */
Error *tables_find_existing(Context *context, const Statement *statement, const Table *table, Table **out) {
    TRY(catalog_find_table_among(context->warehouse, context->arena, statement->create.temporary, table->database,
                                 table->name, out));
    if (!*out || statement->if_not_exists || statement->create.or_replace) return NULL;
    return error_at(ERROR_SEMANTIC, statement->table.span, "%s %s already exists",
                    (*out)->kind == TABLE_VIEW ? "view" : "table", table_full_name(context->arena, table).ptr);
}

/* CREATE TABLE LIKE. As in Hive, the only properties that come along are those that say how values are spelled. */
static Error *copy_definition(Context *context, AstTableName name, Table *table) {
    const Table *model;
    TRY(bind_table(context, name, &model));
    table->partition_columns = model->partition_columns;
    if (model->kind == TABLE_VIEW) {
        table->storage.columns = model->storage.columns;
        table->storage.columns.count -= model->partition_columns.count;
        return NULL;
    }
    table->storage = model->storage;
    for (size_t i = 0; i < model->properties.count; i++)
        if (property_affects_values(model->properties.at[i].key))
            LIST_PUSH(context->arena, &table->properties, model->properties.at[i]);
    return NULL;
}

/* CREATE TABLE AS. PARTITIONED BY picks among the query's columns, which may come in any order. */
static Error *take_query_columns(Context *context, const Statement *statement, const BoundQuery *query, Table *table) {
    Arena *arena = context->arena;
    if (statement->create.columns.count > 0)
        return error_hint(error_at(ERROR_SEMANTIC, statement->create.columns.at[0].name.span,
                                   "CREATE TABLE AS takes no list of columns"),
                          "name the columns in the query, with AS");

    bool *partitions = ARENA_ARRAY(arena, bool, query->columns.count);
    for (size_t i = 0, position; i < statement->create.partition_columns.count; i++) {
        const AstColumn *column = &statement->create.partition_columns.at[i];
        if (column->type)
            return error_at(ERROR_SEMANTIC, column->name.span,
                            "in CREATE TABLE AS, PARTITIONED BY names columns of the query, without types");
        TRY(definition_find_column(arena, query->columns, column->name, &position));
        partitions[position] = true;
        LIST_PUSH(arena, &table->partition_columns,
                  (Column){.name = column->name.text, .type = query->columns.at[position].type});
    }

    for (size_t i = 0; i < query->columns.count; i++) {
        Column column = {.name = query->columns.at[i].name, .type = query->columns.at[i].type};
        if (!partitions[i]) LIST_PUSH(arena, &table->storage.columns, column);
    }
    return NULL;
}

/* Hive 4 hands the values of a new table to a SerDe of strings without a CAST, so they are spelled as Java spells them:
 * 6.2 and true, and not 6.20 and TRUE. */
static Plan *spell_as_java(Context *context, const Table *table, BoundQuery query) {
    Arena *arena = context->arena;
    const Type *string = type_of(TYPE_STRING);
    Plan *project = plan_create(arena, PLAN_PROJECT, query.plan);
    PlanColumnList given = plan_output(arena, query.plan);
    for (size_t i = 0; i < given.count; i++) {
        const Expr *value = plan_column_expr(arena, given.at[i]);
        bool is_data =
            i < query.columns.count && column_index(table->storage.columns, query.columns.at[i].name) != STR_NOT_FOUND;
        if (is_data && value->type->kind == TYPE_DECIMAL)
            value = function_call_create(arena, (Span){0}, older_hive_cast(3, value->type, string, false), string,
                                         EXPR_LIST(arena, value));
        else if (is_data && value->type->kind == TYPE_BOOLEAN)
            value = BUILD_CALL(context, "lower", value);
        build_output(context, project, given.at[i].name, value);
    }
    return project;
}

Error *tables_fill(Context *context, Transaction *transaction, const Table *table, BoundQuery query, Span span) {
    transaction_allow_materialized_views(transaction);
    AstInsert how = {.overwrite = table->id != 0, .span = span};
    for (size_t i = 0; i < query.columns.count && table->partition_columns.count > 0; i++)
        LIST_PUSH(context->arena, &how.columns, (AstName){query.columns.at[i].name, span});
    if (table->storage.format->serde->strings_only && settings_hive_version(context->settings) >= 4)
        query.plan = spell_as_java(context, table, query);
    Insert insert;
    TRY(bind_insert_rows(context, &how, table, query, &insert));
    return write_insert(context, transaction, &insert);
}

Error *tables_create(Context *context, const Statement *statement, const BoundQuery *query, Table *table) {
    const AstDefinition *ast = &statement->create;
    if (query) TRY(take_query_columns(context, statement, query, table));
    TRY(definition_from_clauses(context, ast, table));
    TRY(ast->location.ptr ? command_locate(context, ast->location, &table->location)
                          : definition_usual_location(context, table, &table->location));

    Transaction *transaction;
    Table *existing;
    TRY(command_begin(context, table, NULL, &transaction));
    TRY(tables_find_existing(context, statement, table, &existing)); /* again, now that nobody else can be making it */
    if (existing) return NULL;
    if (!ast->location.ptr) TRY(catalog_check_unclaimed(transaction, table, table->location, false));
    if (query && !context->checking) {
        TRY(definition_check_vacant(context, table->location));
        TRY(tables_fill(context, transaction, table, *query, statement->table.span));
    }
    return transaction_commit(transaction);
}

Error *command_create_table(Context *context, const Statement *statement) {
    Table *table, *existing;
    TRY(definition_start(context, statement->table, &table));
    TRY(tables_find_existing(context, statement, table, &existing));
    if (existing) return NULL;

    BoundQuery query;
    if (statement->create.like.name.ptr) TRY(copy_definition(context, statement->create.like, table));
    if (statement->create.query) TRY(bind_query(context, statement->create.query, &query));
    return tables_create(context, statement, statement->create.query ? &query : NULL, table);
}

Error *command_drop_table(Context *context, const Statement *statement) {
    AstTableName name = statement->table;
    Table *table;
    bool lenient = command_ignores_missing(context, statement);
    TRY(error_place((lenient ? catalog_find_table : catalog_get_table)(
                        context->warehouse, context->arena, bind_database_of(context, name), name.name, &table),
                    name.span));
    if (!table) return NULL;
    Error *other_kind = command_check_object(statement, table, "DROP");
    if (other_kind && statement->if_exists) {
        error_free(other_kind);
        return NULL;
    }
    TRY(other_kind);

    Transaction *transaction;
    TRY(command_begin(context, table, NULL, &transaction));
    TRY(catalog_drop_table(transaction, table));
    return transaction_commit(transaction);
}

Error *command_truncate(Context *context, const Statement *statement) {
    const Table *table;
    TRY(command_table(context, statement->table, "truncate", &table));
    if (statement->truncate.columns.count > 0)
        return error_new(ERROR_UNSUPPORTED, "TRUNCATE ... COLUMNS is not supported");
    if (table->kind == TABLE_MATERIALIZED_VIEW)
        return error_at(ERROR_SEMANTIC, statement->table.span, "cannot truncate %s, which is a materialized view",
                        table->name.ptr);
    if (!table_owns_files(table) && !statement->truncate.force)
        return error_hint(
            error_at(ERROR_SEMANTIC, statement->table.span, "cannot truncate %s, which is external", table->name.ptr),
            "add FORCE to delete its files all the same");
    for (size_t i = 0, column; i < statement->partition.keys.count; i++)
        if (statement->partition.keys.at[i].value)
            TRY(partitions_key_value(context, table, &statement->partition.keys.at[i], &column, &(Str){0}));

    Transaction *transaction;
    PartitionList partitions;
    TRY(command_begin(context, table, NULL, &transaction));
    TRY(partitions_matching(context, table, &statement->partition, &partitions));
    for (size_t i = 0; i < partitions.count; i++) TRY(transaction_truncate(transaction, table, &partitions.at[i]));
    return transaction_commit(transaction);
}
