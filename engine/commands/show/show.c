/* show.c: the SHOW statements, apart from SHOW PARTITIONS. */
#include "engine/commands/ddl/definition.h"
#include "engine/commands/explain/explain.h"
#include "engine/commands/show/create_text.h"
#include "engine/commands/show/listing.h"
#include "engine/functions/registry.h"

#include <inttypes.h>

static StrList matching(Arena *arena, StrList names, Str pattern, bool sort) {
    StrList kept = {0};
    for (size_t i = 0; i < names.count; i++)
        if (listing_matches(arena, pattern, names.at[i])) LIST_PUSH(arena, &kept, names.at[i]);
    if (sort) str_sort(kept);
    return kept;
}

Error *command_show_databases(Context *context, const Statement *statement) {
    StrList names;
    TRY(catalog_database_names(context->warehouse, context->arena, &names));
    return listing_of_column(context, "database_name", matching(context->arena, names, statement->show.pattern, false));
}

/* The kind that SHOW VIEWS, or WHERE table_type = '...', asks for; its ptr is NULL for all. */
static Error *wanted_kind(const Statement *statement, Str *out) {
    const AstExpr *where = statement->show.where;
    TableKind kind = statement->object == AST_VIEW ? TABLE_VIEW : TABLE_MATERIALIZED_VIEW;
    *out = statement->object == AST_TABLE ? (Str){0} : str_from(table_kind_name(kind));
    if (!where) return NULL;
    if (where->kind != AST_CALL || !str_is(where->text, "=") || where->args.at[0]->kind != AST_NAME ||
        !str_is(where->args.at[0]->text, "table_type") || where->args.at[1]->kind != AST_STRING)
        return error_at(ERROR_SEMANTIC, where->span, "SHOW TABLES can only filter by table_type = '...'");
    *out = where->args.at[1]->text;
    return NULL;
}

Error *command_show_tables(Context *context, const Statement *statement) {
    Database *database;
    StrList names;
    Str kind;
    TRY(command_database(context, statement->database, &database));
    TRY(wanted_kind(statement, &kind));
    TRY(catalog_table_names(context->warehouse, context->arena, database->name, &names));
    names = matching(context->arena, names, statement->show.pattern, false);
    if (!kind.ptr && !statement->show.extended) return listing_of_column(context, "tab_name", names);

    bool materialized = statement->object == AST_MATERIALIZED_VIEW;
    Listing listing = listing_create(context, materialized               ? "mv_name rewrite_enabled mode"
                                              : statement->show.extended ? "tab_name table_type"
                                                                         : "tab_name");
    for (size_t i = 0; i < names.count; i++) {
        Table *table;
        TRY(catalog_find_table(context->warehouse, context->arena, database->name, names.at[i], &table));
        if (!table || (kind.ptr && !str_is_nocase(kind, table_kind_name(table->kind)))) continue;
        listing_add(&listing, table->name);
        if (materialized) {
            listing_add(&listing, STR("No"));
            listing_add(&listing, STR("Manual refresh"));
        } else if (statement->show.extended) {
            listing_add(&listing, str_from(table_kind_name(table->kind)));
        }
    }
    return listing_send(&listing);
}

Error *command_show_columns(Context *context, const Statement *statement) {
    const Table *table;
    TRY(bind_table(context, statement->table, &table));
    StrList names = columns_names(context->arena, table_all_columns(context->arena, table));
    names = matching(context->arena, names, statement->show.pattern, statement->show.sorted);
    Listing listing = listing_create(context, "field");
    for (size_t i = 0; i < names.count; i++) listing_add_padded(&listing, names.at[i]);
    return listing_send(&listing);
}

Error *command_show_functions(Context *context, const Statement *statement) {
    Arena *arena = context->arena;
    StrList lists[] = {{0}, bind_macro_names(arena, context->session), function_names(arena)};
    TRY(catalog_function_names(context->warehouse, arena, &lists[0]));
    StrSet names = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (size_t k = 0; k < lists[i].count; k++) str_set_add(arena, &names, lists[i].at[k]);
    for (size_t i = 0; i < context->session->functions.count; i++)
        str_set_add(arena, &names, context->session->functions.at[i].name);
    return listing_of_column(context, "tab_name", matching(arena, names.items, statement->show.pattern, true));
}

/* A statement is its own transaction, and a compaction runs at once, so there is never one of either to list. */
Error *command_show_transactions(Context *context, const Statement *statement) {
    Listing listing = listing_create(context, statement->kind == STATEMENT_SHOW_TRANSACTIONS
                                                  ? "txnid state startedtime lastheartbeattime user host"
                                                  : "compactionid dbname tabname partname type state");
    return listing_send(&listing);
}

Error *command_show_create_table(Context *context, const Statement *statement) {
    const Table *table;
    TRY(bind_table(context, statement->table, &table));
    Table shown = *table;
    if (!statement->table.database.ptr) shown.database = (Str){0};
    if (shown.temporary && shown.kind == TABLE_MANAGED) shown.location = (Str){0};
    return listing_of_lines(context, "createtab_stmt", ddl_create_table(context->arena, &shown));
}

Error *command_show_create_database(Context *context, const Statement *statement) {
    Database *database;
    TRY(command_database(context, statement->database, &database));
    return listing_of_lines(context, "createdb_stmt", ddl_create_database(context->arena, database));
}

/* SHOW BUCKETS and SHOW LAYOUT, which explain/ draws. */
Error *command_show_files(Context *context, const Statement *statement) {
    const Table *table;
    PartitionList partitions;
    TRY(command_table(context, statement->table, "show the files of", &table));
    TRY(partitions_matching(context, table, &statement->partition, &partitions));
    if (statement->kind == STATEMENT_SHOW_LAYOUT) return show_layout(context, table, partitions);

    StrList columns = {0};
    ExprList values = {0};
    for (size_t i = 0; i < statement->show_buckets.buckets.columns.count; i++)
        LIST_PUSH(context->arena, &columns, statement->show_buckets.buckets.columns.at[i].text);
    for (size_t i = 0; i < statement->show_buckets.values.count; i++) {
        const Expr *value;
        TRY(bind_expression(context, statement->show_buckets.values.at[i], (PlanColumnList){0}, &value));
        LIST_PUSH(context->arena, &values, value);
    }

    if (columns.count > 0)
        return error_place(
            show_buckets_preview(context, table, partitions, columns, statement->show_buckets.buckets.count),
            statement->show_buckets.buckets.span);
    return values.count > 0 ? error_place(show_buckets_for(context, table, partitions, values),
                                          (Span){statement->show_buckets.values.at[0]->span.start,
                                                 statement->show_buckets.values.at[values.count - 1]->span.end})
                            : show_buckets(context, table, partitions);
}

/* SHOW TABLE EXTENDED. */

static Str thrift_struct(Arena *arena, const char *name, ColumnList columns) {
    static const char *const thrift_names[TYPE_STRUCT + 1] = {[TYPE_BOOLEAN] = "bool",
                                                              [TYPE_TINYINT] = "byte",
                                                              [TYPE_SMALLINT] = "i16",
                                                              [TYPE_INT] = "i32",
                                                              [TYPE_BIGINT] = "i64"};
    StrList fields = {0};
    for (size_t i = 0; i < columns.count; i++) {
        const char *type = thrift_names[columns.at[i].type->kind];
        LIST_PUSH(
            arena, &fields,
            str_format(arena, "%s %s", type ? type : type_name(arena, columns.at[i].type).ptr, columns.at[i].name.ptr));
    }
    return columns.count ? str_format(arena, "struct %s { %s}", name, str_join(arena, fields, ", ").ptr) : STR("");
}

static Error *add_status(Context *context, const Table *table, const AstPartition *clause, Buffer *out) {
    Partition *partition = NULL;
    FileTotals totals;
    if (clause->keys.count > 0) TRY(partitions_get(context, table, clause, &partition));
    TRY(partitions_measure(context, table, partition, &totals));
    const Format *format = partition ? partition->storage->format : table->storage.format;
    Str location = partition ? partition->location : table->location;
    buffer_format(out, "tableName:%s\nowner:%.*s\nlocation:%.*s\ninputformat:%s\noutputformat:%s\n", table->name.ptr,
                  STR_ARG(table->owner), STR_ARG(location), format ? format->container->input_format : "null",
                  format ? format->container->output_format : "null");
    buffer_format(
        out, "columns:%s\npartitioned:%s\npartitionColumns:%s\ntotalNumberFiles:%zu\ntotalFileSize:%" PRIu64 "\n",
        thrift_struct(context->arena, "columns", table->storage.columns).ptr,
        table->partition_columns.count ? "true" : "false",
        thrift_struct(context->arena, "partition_columns", table->partition_columns).ptr, totals.files, totals.bytes);
    return NULL;
}

Error *command_show_table_extended(Context *context, const Statement *statement) {
    Database *database;
    TableList tables;
    TRY(command_database(context, statement->database, &database));
    TRY(catalog_tables(context->warehouse, context->arena, database->name, &tables));
    Buffer out = {.arena = context->arena};
    for (size_t i = 0; i < tables.count; i++) {
        if (!listing_matches(context->arena, statement->show.pattern, tables.at[i]->name)) continue;
        if (out.len > 0) buffer_add_char(&out, '\n');
        TRY(add_status(context, tables.at[i], &statement->partition, &out));
        warehouse_stop_reading(context->warehouse);
    }
    if (out.len == 0 && statement->partition.keys.count > 0)
        return error_new(ERROR_SEMANTIC, "table %.*s not found", STR_ARG(statement->show.pattern));
    return listing_of_lines(context, "tab_name", (Str){out.ptr, out.len});
}

Error *command_show_properties(Context *context, const Statement *statement) {
    const Table *table;
    TRY(bind_table(context, statement->table, &table));
    PropertyList properties = definition_shown_properties(context->arena, table);
    if (statement->show.pattern.ptr) {
        const char *key = str_terminated(context->arena, statement->show.pattern);
        Str value = property_get(properties, key);
        if (!value.ptr)
            value = str_format(context->arena, "Table %s does not have property: %s",
                               table_full_name(context->arena, table).ptr, key);
        return listing_of_lines(context, "prpt_value", value);
    }
    Listing listing = listing_create(context, "prpt_name prpt_value");
    for (size_t i = 0; i < properties.count; i++) {
        listing_add(&listing, properties.at[i].key);
        listing_add(&listing, properties.at[i].value);
    }
    return listing_send(&listing);
}
