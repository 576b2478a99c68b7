#include "engine/commands/ddl/definition.h"

#include "base/limits.h"
#include "base/types/datetime.h"
#include "storage/formats/format.h"

/* Names and places. */

Error *definition_start(Context *context, AstTableName name, Table **out) {
    Database *database;
    TRY(command_database(context, (AstName){name.database, name.span}, &database));
    if (name.name.len == 0 || name.name.len > LIMIT_NAME_BYTES)
        return error_at(ERROR_LIMIT, name.span, "a table's name must have 1 to %d bytes", LIMIT_NAME_BYTES);
    *out = ARENA_NEW(context->arena, Table);
    **out = (Table){.database = database->name,
                    .name = name.name,
                    .owner = context->session->user,
                    .created = timestamp_seconds(context->now)};
    (*out)->storage.bucketing.version = (int)settings_int(context->settings, "hivelet.bucketing.version");
    return NULL;
}

Error *definition_folder(Arena *arena, Str parent, Str name, const char *suffix, Str *out) {
    Buffer part = {.arena = arena};
    if (str_starts_with(name, STR("."))) { /* so that no name means . or .., or is hidden */
        buffer_add(&part, STR("%2E"));
        name = str_slice(name, 1, name.len);
    }
    partition_escape(&part, name);
    buffer_add(&part, str_from(suffix));
    if (part.len > LIMIT_NAME_BYTES)
        return error_new(ERROR_LIMIT, "the name is too long for a folder, which may have %d bytes", LIMIT_NAME_BYTES);
    *out = path_join(arena, parent, buffer_str(&part));
    return NULL;
}

Error *definition_usual_location(Context *context, const Table *table, Str *out) {
    Arena *arena = context->arena;
    Database *database;
    TRY(catalog_get_database(context->warehouse, arena, table->database, &database));
    Str parent = database->location;
    if (table->temporary) {
        TRY(warehouse_temporary_folder(context->warehouse, arena, &parent));
        TRY(definition_folder(arena, parent, table->database, "", &parent));
    }
    return definition_folder(arena, parent, table->name, "", out);
}

/* Columns. */

static Error *check_declarable(AstName name) {
    static const char *const virtual_columns[] = {"input__file__name", "block__offset__inside__file", "row__id",
                                                  "grouping__id"};
    if (memchr(name.text.ptr, '.', name.text.len) || memchr(name.text.ptr, ':', name.text.len))
        return error_at(ERROR_SEMANTIC, name.span, "a column's name may not hold a dot or a colon");
    for (size_t i = 0; i < COUNT_OF(virtual_columns); i++)
        if (str_is(name.text, virtual_columns[i]))
            return error_at(ERROR_SEMANTIC, name.span, "%s is the name of a virtual column", virtual_columns[i]);
    return NULL;
}

Error *definition_add_columns(Arena *arena, AstColumnList added, ColumnList *columns) {
    if (columns->count + added.count > LIMIT_COLUMNS)
        return error_new(ERROR_LIMIT, "a table may have at most %d columns", LIMIT_COLUMNS);
    ColumnList all = {0};
    for (size_t i = 0; i < columns->count; i++) LIST_PUSH(arena, &all, columns->at[i]);
    for (size_t i = 0; i < added.count; i++) {
        const AstColumn *column = &added.at[i];
        if (!column->type)
            return error_at(ERROR_SYNTAX, column->name.span, "column %.*s needs a type", STR_ARG(column->name.text));
        TRY(check_declarable(column->name));
        LIST_PUSH(arena, &all, (Column){column->name.text, column->type, column->comment});
    }
    *columns = all;
    return NULL;
}

Error *definition_find_column(Arena *arena, ColumnList columns, AstName name, size_t *out) {
    *out = column_index(columns, name.text);
    if (*out != STR_NOT_FOUND) return NULL;
    return error_suggest(error_at(ERROR_SEMANTIC, name.span, "there is no column %.*s", STR_ARG(name.text)), name.text,
                         columns_names(arena, columns));
}

static bool can_be_stored(const Type *type) {
    for (size_t i = 0; i < type->child_count; i++)
        if (!can_be_stored(type->children[i])) return false;
    return type->kind != TYPE_VOID;
}

/* A name that is in the list twice; its ptr is NULL if there is none. */
static Str find_repeat(Arena *arena, StrList names) {
    names.at = arena_copy(arena, names.at, names.count * sizeof(Str));
    str_sort(names);
    for (size_t i = 1; i < names.count; i++)
        if (str_equal(names.at[i - 1], names.at[i])) return names.at[i];
    return (Str){0};
}

static Error *check_names(Arena *arena, const Table *table, ColumnList columns) {
    StrList names = columns_names(arena, columns);
    for (size_t i = 0; i < names.count; i++)
        if (names.at[i].len == 0 || names.at[i].len > LIMIT_NAME_BYTES)
            return error_new(ERROR_LIMIT, "a column's name must have 1 to %d bytes", LIMIT_NAME_BYTES);
    Str repeat = find_repeat(arena, names);
    if (!repeat.ptr) return NULL;
    Error *error = error_new(ERROR_SEMANTIC, "duplicate column name %.*s", STR_ARG(repeat));
    if (column_index(table->partition_columns, repeat) == STR_NOT_FOUND) return error;
    return error_hint(error, "a partition column is declared only in PARTITIONED BY: its value is a folder's name");
}

Error *definition_check(Context *context, const Table *table, StorageDescriptor *storage) {
    Arena *arena = context->arena;
    TRY(catalog_follow_schema(context->warehouse, arena, table, storage));
    if (storage->columns.count == 0)
        return error_new(ERROR_SEMANTIC, "a table needs at least one column that is not a partition column");
    ColumnList all = table_columns_with(arena, table, storage);
    TRY(check_names(arena, table, all));
    if (table->kind == TABLE_VIEW) return NULL;

    for (size_t i = 0; i < all.count; i++) {
        const Column *column = &all.at[i];
        if (!can_be_stored(column->type) && context->checking) return NULL; /* a Java function's type is not known */
        if (!can_be_stored(column->type))
            return error_hint(error_new(ERROR_SEMANTIC, "column %.*s would have the type %s", STR_ARG(column->name),
                                        type_name(arena, column->type).ptr),
                              "give the NULL a type with CAST");
        if (i >= storage->columns.count && type_is_nested(column->type))
            return error_new(ERROR_SEMANTIC, "partition column %.*s must be of a primitive type, not %s",
                             STR_ARG(column->name), type_name(arena, column->type).ptr);
    }

    if (storage->format->serde->strings_only) { /* whatever was declared, as in Hive */
        storage->columns = (ColumnList){all.at, storage->columns.count, 0};
        for (size_t i = 0; i < storage->columns.count; i++) all.at[i].type = type_of(TYPE_STRING);
    }
    FileLayout layout = {.format = storage->format,
                         .columns = storage->columns,
                         .properties = table_format_properties(arena, table, storage)};
    TRY(catalog_read_schema_file(context->warehouse, arena, &layout));
    return storage->format->container->check(arena, &layout);
}

/* Buckets. */

static Error *find_bucket_column(Context *context, const StorageDescriptor *storage, AstName name, size_t *out) {
    Error *error = definition_find_column(context->arena, storage->columns, name, out);
    return error && !error->hint ? error_hint(error, "buckets go by columns in the files, not by partition columns")
                                 : error;
}

Error *definition_buckets(Context *context, const AstBuckets *buckets, StorageDescriptor *storage) {
    Bucketing bucketing = {.version = storage->bucketing.version, .count = (size_t)buckets->count};
    if (buckets->columns.count > 0 && (buckets->count < 1 || buckets->count > LIMIT_BUCKETS))
        return error_at(ERROR_LIMIT, buckets->span, "the number of buckets must be from 1 to %d", LIMIT_BUCKETS);
    for (size_t i = 0, column; i < buckets->columns.count; i++) {
        TRY(find_bucket_column(context, storage, buckets->columns.at[i], &column));
        LIST_PUSH(context->arena, &bucketing.columns, column);
    }
    for (size_t i = 0, column; i < buckets->sorted_by.count; i++) {
        const AstOrder *order = &buckets->sorted_by.at[i];
        TRY(find_bucket_column(context, storage, (AstName){order->expr->text, order->expr->span}, &column));
        if (order->nulls == (order->descending ? AST_NULLS_FIRST : AST_NULLS_LAST))
            return error_at(ERROR_UNSUPPORTED, order->expr->span,
                            "SORTED BY puts NULLs first for ASC and last for DESC");
        LIST_PUSH(context->arena, &bucketing.sorted_by, (SortColumn){column, order->descending});
    }
    storage->bucketing = bucketing;
    return NULL;
}

static Error *add_skewed_value(Arena *arena, const AstExpr *value, Skew *skew) {
    bool negative = value->kind == AST_CALL && str_is(value->text, "negative");
    const AstExpr *literal = negative ? value->args.at[0] : value;
    if (literal->kind > AST_TIMESTAMP) return error_at(ERROR_SEMANTIC, value->span, "a skewed value must be a literal");
    Str text = literal->kind == AST_NULL ? STR("null") : literal->text;
    LIST_PUSH(arena, &skew->values, str_format(arena, "%s%.*s", negative ? "-" : "", STR_ARG(text)));
    return NULL;
}

Error *definition_skew(Arena *arena, const AstSkew *ast, StorageDescriptor *storage) {
    AstNameList names = ast->columns;
    Skew skew = {0};
    for (size_t i = 0, column; i < names.count; i++) {
        TRY(definition_find_column(arena, storage->columns, names.at[i], &column));
        LIST_PUSH(arena, &skew.columns, names.at[i].text);
    }
    Str repeat = find_repeat(arena, skew.columns);
    if (repeat.ptr) return error_new(ERROR_SEMANTIC, "SKEWED BY names column %.*s twice", STR_ARG(repeat));
    for (size_t i = 0; i < ast->values.count; i++) {
        const AstExpr *tuple = ast->values.at[i];
        for (size_t k = 0; k < names.count; k++)
            TRY(add_skewed_value(arena, names.count > 1 ? tuple->args.at[k] : tuple, &skew));
    }
    storage->skew = skew;
    return NULL;
}

/* Whole definitions. */

/* The input class decides the format, so all that is left to see is that the output class is for the same files. */
Error *definition_storage(Context *context, const AstRowFormat *rows, const AstFileFormat *file,
                          StorageDescriptor *storage) {
    TRY(bind_storage(context, rows, file, storage));
    if (!file->output_class.ptr) return NULL;
    return error_place(format_check_output_class(storage->format, file->output_class), file->span);
}

static Str default_format(const Context *context, const AstDefinition *ast, const Table *table) {
    if (ast->row_format.kind == AST_ROWS_SERDE) return (Str){0};
    bool wants_orc = ast->transactional || table->kind == TABLE_MATERIALIZED_VIEW;
    if (wants_orc && ast->row_format.kind != AST_ROWS_DELIMITED) return STR("orc");
    return settings_get(context->settings, "hive.default.fileformat");
}

Error *definition_from_clauses(Context *context, const AstDefinition *ast, Table *table) {
    Arena *arena = context->arena;
    table->temporary = ast->temporary;
    if (ast->external) table->kind = TABLE_EXTERNAL;
    TRY(definition_add_columns(arena, ast->columns, &table->storage.columns));
    if (!ast->query) TRY(definition_add_columns(arena, ast->partition_columns, &table->partition_columns));

    AstFileFormat file_format = ast->file_format;
    if (!table->storage.format && !file_format.name.ptr && !file_format.input_class.ptr)
        file_format.name = default_format(context, ast, table);
    TRY(definition_storage(context, &ast->row_format, &file_format, &table->storage));
    TRY(definition_new_properties(context, ast, table));

    TRY(catalog_follow_schema(context->warehouse, arena, table, &table->storage));
    if (ast->buckets.columns.count > 0) TRY(definition_buckets(context, &ast->buckets, &table->storage));
    if (ast->skew.columns.count > 0) TRY(definition_skew(arena, &ast->skew, &table->storage));
    TRY(definition_check(context, table, &table->storage));
    return constraints_add(context, ast->constraints, table);
}

Error *definition_check_vacant(Context *context, Str location) {
    FsEntryList entries;
    TRY(fs_list(context->arena, warehouse_path(context->warehouse, context->arena, location).ptr, &entries));
    for (size_t i = 0; i < entries.count; i++)
        if (!path_is_hidden(entries.at[i].name))
            return error_new(ERROR_SEMANTIC, "the folder %s is not empty: it holds %s", location.ptr,
                             entries.at[i].name.ptr);
    return NULL;
}

bool columns_equal(ColumnList a, ColumnList b) {
    for (size_t i = 0; a.count == b.count && i < a.count; i++)
        if (!str_equal(a.at[i].name, b.at[i].name) || !type_equal(a.at[i].type, b.at[i].type)) return false;
    return a.count == b.count;
}
