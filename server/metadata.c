/* The catalog calls, from which a tool draws its tree of databases, tables and columns. Each gives the columns that
 * java.sql.DatabaseMetaData prescribes for its method of the same name. To JDBC, a database of Hive's is a schema. */
#include "server/connection.h"

#include "base/limits.h"
#include "base/types/convert.h"
#include "server/row_set.h"

#include <ctype.h>
#include <fnmatch.h>
#include <inttypes.h>

/* Where a call's rows go. */
typedef struct {
    Session *session;
    Arena *arena;
    Client *client;
    ResultShape shape;
} MetadataResult;

/* The columns are "NAME" for a string, or "NAME:type", with spaces between. */
static Error *begin(MetadataResult *result, const char *columns) {
    for (Str rest = str_from(columns), column, name; str_split(&rest, ' ', &column);) {
        const Type *type = type_of(TYPE_STRING);
        str_split(&column, ':', &name);
        if (column.ptr) TRY(type_parse(result->arena, column, &type));
        LIST_PUSH(result->arena, &result->shape.columns, (Column){.name = name, .type = type});
    }
    return result->client->begin(result->client, &result->shape);
}

/* One cell, by its column's name. It is NULL if the text's ptr is. */
typedef struct {
    const char *column;
    Str text;
} NamedCell;

/* The columns that are not named are NULL. */
#define ADD_ROW(result, ...) add_row(result, (NamedCell[]){__VA_ARGS__, {NULL, {0}}})

static Error *add_row(MetadataResult *result, const NamedCell *cells) {
    Arena *arena = result->arena;
    ColumnList columns = result->shape.columns;
    ArenaMark mark = arena_mark(arena);
    Batch row = batch_create(arena, columns.count, 1);
    for (size_t i = 0; i < columns.count; i++) row.columns[i] = vector_constant_null(arena, columns.at[i].type);
    for (const NamedCell *cell = cells; cell->column; cell++) {
        if (!cell->text.ptr) continue;
        size_t at = column_index(columns, str_from(cell->column));
        row.columns[at] = vector_create_constant(arena, columns.at[at].type);
        cell_parse(row.columns[at], 0, cell->text);
    }

    Buffer encoded = {.arena = arena};
    result->client->format(result->client, arena, &row, &encoded);
    Error *error = result->client->write(result->client, buffer_str(&encoded), 1);
    arena_rewind(arena, mark);
    return error;
}

static Str number_text(const MetadataResult *result, int64_t number) {
    return str_format(result->arena, "%" PRId64, number);
}

static Str upper_case(Arena *arena, Str text) {
    Str copy = str_copy(arena, text);
    for (char *letter = (char *)copy.ptr; *letter; letter++) *letter = (char)toupper((unsigned char)*letter);
    return copy;
}

/* JDBC's patterns have % and _, and \ to escape them. Hive also takes * and .* for %, and | between alternatives. An
 * empty pattern matches everything. */
static bool matches(Arena *arena, Str patterns, Str name) {
    bool found = patterns.len == 0;
    ArenaMark mark = arena_mark(arena);
    for (Str pattern; !found && str_split(&patterns, '|', &pattern);) {
        Buffer glob = {.arena = arena};
        for (size_t i = 0; i < pattern.len; i++) {
            char c = pattern.ptr[i];
            if (c == '%' || c == '*')
                buffer_add_char(&glob, '*');
            else if (c == '_')
                buffer_add_char(&glob, '?');
            else if (!str_starts_with(str_slice(pattern, i, pattern.len), STR(".*")))
                buffer_format(&glob, "\\%c", c == '\\' && i + 1 < pattern.len ? pattern.ptr[++i] : c);
        }
        buffer_add_char(&glob, '\0');
        found = fnmatch(glob.ptr, str_terminated(arena, name), FNM_CASEFOLD) == 0;
    }
    arena_rewind(arena, mark);
    return found;
}

/* The fields that the requests have in common. */
enum { SCHEMA_NAME = 3, OBJECT_NAME = 4 };

/* The tables and views whose database and name match the two patterns. */
static Error *find_tables(const MetadataResult *result, Str database_pattern, Str name_pattern, TableList *out) {
    Arena *arena = result->arena;
    StrList databases = {0};
    *out = (TableList){0};
    TRY(session_databases(result->session, arena, &databases));
    for (size_t i = 0; i < databases.count; i++) {
        StrList names = {0};
        if (matches(arena, database_pattern, databases.at[i]))
            TRY(session_tables(result->session, arena, databases.at[i], &names));
        for (size_t k = 0; k < names.count; k++) {
            Table *table = NULL;
            if (matches(arena, name_pattern, names.at[k]))
                TRY(session_find_table(result->session, arena, databases.at[i], names.at[k], &table));
            if (table) LIST_PUSH(arena, out, table);
        }
    }
    return NULL;
}

static Str text_field(const BinaryValue *fields, int id) {
    return binary_field(fields, id)->text;
}

Error *metadata_catalogs(Session *session, Arena *arena, const BinaryValue *fields, Client *client) {
    (void)fields;
    return begin(&(MetadataResult){session, arena, .client = client}, "TABLE_CAT");
}

Error *metadata_schemas(Session *session, Arena *arena, const BinaryValue *fields, Client *client) {
    MetadataResult result = {session, arena, .client = client};
    StrList databases = {0};
    TRY(begin(&result, "TABLE_SCHEM TABLE_CATALOG"));
    TRY(session_databases(session, arena, &databases));
    for (size_t i = 0; i < databases.count; i++)
        if (matches(arena, text_field(fields, SCHEMA_NAME), databases.at[i]))
            TRY(ADD_ROW(&result, {"TABLE_SCHEM", databases.at[i]}, {"TABLE_CATALOG", STR("")}));
    return NULL;
}

Error *metadata_table_types(Session *session, Arena *arena, const BinaryValue *fields, Client *client) {
    (void)fields;
    MetadataResult result = {session, arena, .client = client};
    TRY(begin(&result, "TABLE_TYPE"));
    for (Str rest = STR("MATERIALIZED_VIEW TABLE VIEW"), type; str_split(&rest, ' ', &type);)
        TRY(ADD_ROW(&result, {"TABLE_TYPE", type}));
    return NULL;
}

static Str jdbc_table_type(const Table *table) {
    if (table->kind == TABLE_MANAGED || table->kind == TABLE_EXTERNAL) return STR("TABLE");
    return table->kind == TABLE_VIEW ? STR("VIEW") : STR("MATERIALIZED_VIEW");
}

Error *metadata_tables(Session *session, Arena *arena, const BinaryValue *fields, Client *client) {
    enum { TABLE_TYPES = 5 };
    MetadataResult result = {session, arena, .client = client};
    TableList tables;
    TRY(begin(&result, "TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME "
                       "SELF_REFERENCING_COL_NAME REF_GENERATION"));
    TRY(find_tables(&result, text_field(fields, SCHEMA_NAME), text_field(fields, OBJECT_NAME), &tables));

    const BinaryValue *types = binary_field(fields, TABLE_TYPES);
    for (size_t i = 0; i < tables.count; i++) {
        const Table *table = tables.at[i];
        bool is_wanted = types->items.count == 0;
        for (size_t k = 0; k < types->items.count; k++)
            is_wanted |= str_equal_nocase(types->items.at[k].text, jdbc_table_type(table)) ||
                         str_is_nocase(types->items.at[k].text, table_kind_name(table->kind));
        if (is_wanted)
            TRY(ADD_ROW(&result, {"TABLE_CAT", STR("")}, {"TABLE_SCHEM", table->database}, {"TABLE_NAME", table->name},
                        {"TABLE_TYPE", jdbc_table_type(table)},
                        {"REMARKS", property_get(table->properties, "comment")}));
    }
    return NULL;
}

/* The column's NOT NULL or DEFAULT, or NULL. */
static const Constraint *constraint_on(const Table *table, ConstraintKind kind, Str column) {
    for (size_t i = 0; i < table->constraints.count; i++) {
        const Constraint *constraint = &table->constraints.at[i];
        if (constraint->kind == kind && constraint->enabled && str_equal(constraint->columns.at[0], column))
            return constraint;
    }
    return NULL;
}

static Error *add_column(MetadataResult *result, const Table *table, const Column *column, size_t position) {
    const Type *type = column->type;
    const WireType *wire = wire_type(type->kind);
    int size = type->kind == TYPE_DECIMAL ? type->precision : type->length ? type->length : wire->size;
    bool is_exact = type_is_integer(type) || type->kind == TYPE_DECIMAL;
    bool is_nullable = !constraint_on(table, CONSTRAINT_NOT_NULL, column->name);
    const Constraint *fallback = constraint_on(table, CONSTRAINT_DEFAULT, column->name);
    /* As in Hive, the name of a nested type keeps its case. */
    Str name = type_name(result->arena, type), none = {0};
    return ADD_ROW(result, {"TABLE_SCHEM", table->database}, {"TABLE_NAME", table->name}, {"COLUMN_NAME", column->name},
                   {"DATA_TYPE", number_text(result, wire->jdbc_type)},
                   {"TYPE_NAME", type_is_nested(type) ? name : upper_case(result->arena, name)},
                   {"COLUMN_SIZE", size ? number_text(result, size) : none},
                   {"DECIMAL_DIGITS", is_exact ? number_text(result, type->scale) : none},
                   {"NUM_PREC_RADIX", type_is_numeric(type) ? STR("10") : none},
                   {"NULLABLE", number_text(result, is_nullable)}, {"REMARKS", column->comment},
                   {"COLUMN_DEF", fallback ? fallback->text : none},
                   {"ORDINAL_POSITION", number_text(result, (int64_t)position + 1)},
                   {"IS_NULLABLE", is_nullable ? STR("YES") : STR("NO")}, {"IS_AUTO_INCREMENT", STR("NO")});
}

Error *metadata_columns(Session *session, Arena *arena, const BinaryValue *fields, Client *client) {
    enum { COLUMN_NAME = 5 };
    MetadataResult result = {session, arena, .client = client};
    TableList tables;
    TRY(begin(&result, "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:int TYPE_NAME COLUMN_SIZE:int "
                       "BUFFER_LENGTH:tinyint DECIMAL_DIGITS:int NUM_PREC_RADIX:int NULLABLE:int REMARKS COLUMN_DEF "
                       "SQL_DATA_TYPE:int SQL_DATETIME_SUB:int CHAR_OCTET_LENGTH:int ORDINAL_POSITION:int IS_NULLABLE "
                       "SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE:smallint IS_AUTO_INCREMENT"));
    TRY(find_tables(&result, text_field(fields, SCHEMA_NAME), text_field(fields, OBJECT_NAME), &tables));

    for (size_t i = 0; i < tables.count; i++) {
        ColumnList columns = table_all_columns(arena, tables.at[i]);
        for (size_t k = 0; k < columns.count; k++)
            if (matches(arena, text_field(fields, COLUMN_NAME), columns.at[k].name))
                TRY(add_column(&result, tables.at[i], &columns.at[k], k));
    }
    return NULL;
}

Error *metadata_functions(Session *session, Arena *arena, const BinaryValue *fields, Client *client) {
    MetadataResult result = {session, arena, .client = client};
    StrList names = session_function_names(session, arena);
    str_sort(names);
    TRY(begin(&result, "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS FUNCTION_TYPE:int SPECIFIC_NAME"));
    for (size_t i = 0; i < names.count; i++) {
        if (!matches(arena, text_field(fields, OBJECT_NAME), names.at[i])) continue;
        Str help = str_join(arena, session_function_help(arena, names.at[i]), "\n");
        TRY(ADD_ROW(&result, {"FUNCTION_NAME", names.at[i]}, {"REMARKS", help}, {"SPECIFIC_NAME", names.at[i]},
                    {"FUNCTION_TYPE", STR("0")})); /* functionResultUnknown */
    }
    return NULL;
}

Error *metadata_types(Session *session, Arena *arena, const BinaryValue *fields, Client *client) {
    (void)fields;
    MetadataResult result = {session, arena, .client = client};
    TRY(begin(&result, "TYPE_NAME DATA_TYPE:int PRECISION:int LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS "
                       "NULLABLE:smallint CASE_SENSITIVE:boolean SEARCHABLE:smallint UNSIGNED_ATTRIBUTE:boolean "
                       "FIXED_PREC_SCALE:boolean AUTO_INCREMENT:boolean LOCAL_TYPE_NAME MINIMUM_SCALE:smallint "
                       "MAXIMUM_SCALE:smallint SQL_DATA_TYPE:int SQL_DATETIME_SUB:int NUM_PREC_RADIX:int"));
    for (TypeKind kind = TYPE_VOID; kind <= TYPE_STRUCT; kind++) {
        const Type *type = &(Type){.kind = kind};
        const WireType *wire = wire_type(kind);
        Str yes = STR("true"), no = STR("false"), none = {0};
        TRY(ADD_ROW(&result, {"TYPE_NAME", upper_case(arena, str_from(type_kind_name(kind)))},
                    {"DATA_TYPE", number_text(&result, wire->jdbc_type)},
                    {"PRECISION", wire->size ? number_text(&result, wire->size) : none}, {"NULLABLE", STR("1")},
                    {"CASE_SENSITIVE", type_is_text(type) ? yes : no},
                    {"SEARCHABLE", type_is_nested(type) ? STR("0") : STR("3")}, /* typePredNone, typeSearchable */
                    {"UNSIGNED_ATTRIBUTE", no}, {"FIXED_PREC_SCALE", no}, {"AUTO_INCREMENT", no},
                    {"MINIMUM_SCALE", STR("0")},
                    {"MAXIMUM_SCALE", number_text(&result, kind == TYPE_DECIMAL ? DECIMAL_MAX_PRECISION : 0)},
                    {"NUM_PREC_RADIX", type_is_numeric(type) ? STR("10") : none}));
    }
    return NULL;
}

/* The two calls about keys take names, not patterns; one that is left out stands for any. */
static bool is_named(Str wanted, Str name) {
    return wanted.len == 0 || str_equal_nocase(wanted, name);
}

static Error *find_named_tables(const MetadataResult *result, Str database, Str name, TableList *out) {
    TableList alike;
    *out = (TableList){0};
    TRY(find_tables(result, database, name, &alike));
    for (size_t i = 0; i < alike.count; i++)
        if (is_named(database, alike.at[i]->database) && is_named(name, alike.at[i]->name))
            LIST_PUSH(result->arena, out, alike.at[i]);
    return NULL;
}

Error *metadata_primary_keys(Session *session, Arena *arena, const BinaryValue *fields, Client *client) {
    MetadataResult result = {session, arena, .client = client};
    TableList tables;
    TRY(begin(&result, "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME KEY_SEQ:int PK_NAME"));
    TRY(find_named_tables(&result, text_field(fields, SCHEMA_NAME), text_field(fields, OBJECT_NAME), &tables));

    for (size_t i = 0; i < tables.count; i++)
        for (size_t k = 0; k < tables.at[i]->constraints.count; k++) {
            const Constraint *key = &tables.at[i]->constraints.at[k];
            for (size_t at = 0; key->kind == CONSTRAINT_PRIMARY_KEY && at < key->columns.count; at++)
                TRY(ADD_ROW(&result, {"TABLE_SCHEM", tables.at[i]->database}, {"TABLE_NAME", tables.at[i]->name},
                            {"COLUMN_NAME", key->columns.at[at]}, {"KEY_SEQ", number_text(&result, (int64_t)at + 1)},
                            {"PK_NAME", key->name}));
        }
    return NULL;
}

/* The key's text is "database.table(column, ...)", with any name perhaps in backquotes. */
static Error *add_foreign_key(MetadataResult *result, const BinaryValue *fields, const Table *table,
                              const Constraint *key) {
    Buffer bare = {.arena = result->arena};
    for (size_t i = 0; i < key->text.len; i++)
        if (!strchr("`)", key->text.ptr[i])) buffer_add_char(&bare, key->text.ptr[i]);
    Str columns = buffer_str(&bare), parent = {0}, database = table->database, column;
    str_split(&columns, '(', &parent);
    if (str_find(parent, STR(".")) != STR_NOT_FOUND) str_split(&parent, '.', &database);
    parent = str_trim(parent);
    if (!is_named(text_field(fields, SCHEMA_NAME), database) || !is_named(text_field(fields, OBJECT_NAME), parent))
        return NULL;

    Str no_action = STR("3"), not_deferrable = STR("7");
    for (size_t at = 0; at < key->columns.count && str_split(&columns, ',', &column); at++)
        TRY(ADD_ROW(result, {"PKTABLE_SCHEM", database}, {"PKTABLE_NAME", parent}, {"PKCOLUMN_NAME", str_trim(column)},
                    {"FKTABLE_SCHEM", table->database}, {"FKTABLE_NAME", table->name},
                    {"FKCOLUMN_NAME", key->columns.at[at]}, {"KEY_SEQ", number_text(result, (int64_t)at + 1)},
                    {"UPDATE_RULE", no_action}, {"DELETE_RULE", no_action}, {"FK_NAME", key->name},
                    {"DEFERRABILITY", not_deferrable}));
    return NULL;
}

Error *metadata_foreign_keys(Session *session, Arena *arena, const BinaryValue *fields, Client *client) {
    enum { FOREIGN_SCHEMA_NAME = 6, FOREIGN_TABLE_NAME };
    MetadataResult result = {session, arena, .client = client};
    TableList tables;
    TRY(begin(&result, "PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME "
                       "FKCOLUMN_NAME KEY_SEQ:int UPDATE_RULE:int DELETE_RULE:int FK_NAME PK_NAME DEFERRABILITY:int"));
    TRY(find_named_tables(&result, text_field(fields, FOREIGN_SCHEMA_NAME), text_field(fields, FOREIGN_TABLE_NAME),
                          &tables));

    for (size_t i = 0; i < tables.count; i++)
        for (size_t k = 0; k < tables.at[i]->constraints.count; k++)
            if (tables.at[i]->constraints.at[k].kind == CONSTRAINT_FOREIGN_KEY)
                TRY(add_foreign_key(&result, fields, tables.at[i], &tables.at[i]->constraints.at[k]));
    return NULL;
}

Error *metadata_info(Request *request) {
    enum { INFO_TYPE = 2, INFO_VALUE = 2, STRING_VALUE = 1, LENGTH_VALUE = 6 };
    enum {
        SERVER_NAME = 13,
        PATTERN_ESCAPE = 14,
        DBMS_NAME = 17,
        DBMS_VERSION = 18,
        QUOTE_CHARACTER = 29,
        COLUMN_NAME_LENGTH = 30,
        SCHEMA_NAME_LENGTH = 32,
        TABLE_NAME_LENGTH = 35,
        USER_NAME = 47,
        KEYWORDS = 10006
    };
    int64_t type = binary_field(request->fields, INFO_TYPE)->number;
    Str text = {0};
    if (type == SERVER_NAME) text = STR("Hive");
    if (type == DBMS_NAME) text = STR("Apache Hive");
    if (type == DBMS_VERSION) text = STR("4.0.0-hivelet-" HIVELET_VERSION);
    if (type == PATTERN_ESCAPE) text = STR("\\");
    if (type == QUOTE_CHARACTER) text = STR("`");
    if (type == USER_NAME) text = request->connection->user;
    if (type == KEYWORDS) text = STR("");

    /* The response must have a value even if its status is an error. */
    bool is_length = type == COLUMN_NAME_LENGTH || type == SCHEMA_NAME_LENGTH || type == TABLE_NAME_LENGTH;
    binary_begin_struct(&request->reply, INFO_VALUE);
    if (is_length)
        binary_put_number(&request->reply, LENGTH_VALUE, BINARY_I64, LIMIT_NAME_BYTES);
    else
        binary_put_string(&request->reply, STRING_VALUE, text);
    binary_end_struct(&request->reply);
    return text.ptr || is_length ? NULL : error_new(ERROR_UNSUPPORTED, "GetInfo has no answer for type %" PRId64, type);
}
