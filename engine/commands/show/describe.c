/* describe.c: DESCRIBE, in Hive's layout. */
#include "base/types/convert.h"
#include "engine/commands/ddl/definition.h"
#include "engine/commands/show/create_text.h"
#include "engine/commands/show/listing.h"
#include "engine/functions/registry.h"
#include "storage/formats/format.h"

#include <inttypes.h>
#include <time.h>

/* What is being described: a table, or one of its partitions. */
typedef struct {
    Context *context;
    Arena *arena;
    const Table *table;
    const Partition *partition; /* NULL for the table */
    const StorageDescriptor *storage;
    Listing listing;
} Subject;

static Error *find_subject(Context *context, const Table *table, const AstPartition *clause, Subject *out) {
    Partition *partition = NULL;
    if (clause->keys.count > 0) TRY(partitions_get(context, table, clause, &partition));
    *out = (Subject){context, context->arena, table, partition,
                     .storage = partition ? partition->storage : &table->storage};
    return NULL;
}

static Str location_of(const Subject *subject) {
    return subject->partition ? subject->partition->location : subject->table->location;
}

/* The rows of DESCRIBE. Hive fills the cells that a row lacks with one space. */

static void add_heading(Subject *subject, const char *text) {
    listing_add(&subject->listing, str_from(text));
    listing_add(&subject->listing, STR(" "));
    listing_add(&subject->listing, STR(" "));
}

static void add_section(Subject *subject, const char *title) {
    add_heading(subject, "");
    add_heading(subject, title);
}

static void add_row(Subject *subject, Str name, Str type, Str comment) {
    listing_add_padded(&subject->listing, name);
    listing_add_padded(&subject->listing, type);
    listing_add_padded(&subject->listing, comment);
}

static void add_fact(Subject *subject, const char *label, Str value) {
    listing_add_padded(&subject->listing, str_from(label));
    listing_add_padded(&subject->listing, value);
    listing_add(&subject->listing, STR(" "));
}

static void add_properties(Subject *subject, const char *title, PropertyList properties) {
    properties = properties_sorted(subject->arena, properties);
    if (properties.count > 0) add_heading(subject, title);
    for (size_t i = 0; i < properties.count; i++) {
        listing_add(&subject->listing, STR(""));
        listing_add_padded(&subject->listing, properties.at[i].key);
        listing_add_padded(&subject->listing, properties.at[i].value);
    }
}

static void add_columns(Subject *subject, ColumnList columns, bool with_header) {
    if (with_header) add_row(subject, STR("# col_name"), STR("data_type"), STR("comment"));
    for (size_t i = 0; i < columns.count; i++)
        add_row(subject, columns.at[i].name, type_name(subject->arena, columns.at[i].type), columns.at[i].comment);
}

/* A struct's fields, an array's $elem$, or a map's $key$ and $value$. */
static ColumnList parts_of(Arena *arena, const Column *column) {
    const Type *type = column->type;
    ColumnList parts = {ARENA_ARRAY(arena, Column, type->child_count), 0, type->child_count};
    for (size_t i = 0; i < type->child_count; i++) {
        Str name = type->kind == TYPE_ARRAY ? STR("$elem$") : i == 0 ? STR("$key$") : STR("$value$");
        LIST_PUSH(arena, &parts,
                  (Column){type->kind == TYPE_STRUCT ? type->names[i] : name, type->children[i], column->comment});
    }
    return parts;
}

/* DESCRIBE t column.field */
static Error *describe_column(Subject *subject, AstNameList path) {
    ColumnList columns = table_columns_with(subject->arena, subject->table, subject->storage);
    for (size_t i = 0, position; i < path.count; i++) {
        TRY(definition_find_column(subject->arena, columns, path.at[i], &position));
        Column found = columns.at[position];
        found.comment = STR("from deserializer");
        columns = parts_of(subject->arena, &found);
        if (i + 1 == path.count)
            add_columns(subject, found.type->kind == TYPE_STRUCT ? columns : (ColumnList){&found, 1, 1}, false);
    }
    return NULL;
}

static Str count_text(Arena *arena, uint64_t count) {
    return str_format(arena, "%" PRIu64, count);
}

/* DESCRIBE FORMATTED t column. As in Hive, a figure is blank if it does not apply or was never gathered. */
static Error *describe_statistics(const Subject *subject, const Column *column) {
    Arena *arena = subject->arena;
    AnalyzedColumnList all;
    TRY(catalog_column_statistics(subject->context->warehouse, arena, subject->table,
                                  subject->partition ? subject->partition->values : (StrList){0}, &all));
    AnalyzedColumn found = {0};
    for (size_t i = 0; i < all.count; i++)
        if (str_equal(all.at[i].column, column->name)) found = all.at[i];

    bool known = found.column.ptr, has_length = known && column->type->phys == PHYS_STR;
    bool is_boolean = known && column->type->kind == TYPE_BOOLEAN;
    Vector *average = vector_create_constant(arena, type_of(TYPE_DOUBLE));
    average->doubles[0] = found.average_length;
    const struct {
        const char *label;
        bool shown;
        Str value;
    } rows[] = {{"col_name", true, column->name},
                {"data_type", true, type_name(arena, column->type)},
                {"min", known, found.min},
                {"max", known, found.max},
                {"num_nulls", known, count_text(arena, found.null_count)},
                {"distinct_count", known && !is_boolean, count_text(arena, found.distinct_count)},
                {"avg_col_len", has_length, cell_text(arena, average, 0)},
                {"max_col_len", has_length, count_text(arena, found.max_length)},
                {"num_trues", is_boolean, count_text(arena, found.true_count)},
                {"num_falses", is_boolean, count_text(arena, found.row_count - found.null_count - found.true_count)},
                {"bit_vector", false, {0}},
                {"comment", true, STR("from deserializer")},
                {"COLUMN_STATS_ACCURATE", known, found.accurate ? STR("true") : STR("false")}};
    Listing listing = listing_create(subject->context, "column_property value");
    for (size_t i = 0; i < COUNT_OF(rows) - !known; i++) {
        listing_add_padded(&listing, str_from(rows[i].label));
        listing_add_padded(&listing, rows[i].shown ? rows[i].value : STR(""));
    }
    return listing_send(&listing);
}

static Str time_text(Arena *arena, int64_t seconds) {
    char text[64];
    struct tm parts;
    size_t length =
        gmtime_r(&(time_t){seconds}, &parts) ? strftime(text, sizeof text, "%a %b %d %H:%M:%S UTC %Y", &parts) : 0;
    return str_copy(arena, (Str){text, length});
}

static Str bracketed(Arena *arena, StrList items) {
    return str_format(arena, "[%s]", str_join(arena, items, ", ").ptr);
}

static Error *add_details(Subject *subject) {
    Arena *arena = subject->arena;
    const Table *table = subject->table;
    PropertyList properties = subject->partition ? (PropertyList){0} : definition_shown_properties(arena, table);
    if (table->kind != TABLE_VIEW) {
        FileTotals totals;
        TRY(partitions_measure(subject->context, table, subject->partition, &totals));
        property_set(arena, &properties, STR("numFiles"), count_text(arena, totals.files));
        property_set(arena, &properties, STR("totalSize"), count_text(arena, totals.bytes));
        if (totals.rows_known) property_set(arena, &properties, STR("numRows"), count_text(arena, totals.rows));
    }

    add_section(subject, subject->partition ? "# Detailed Partition Information" : "# Detailed Table Information");
    if (subject->partition) {
        StrList values = {0};
        for (size_t i = 0; i < subject->partition->values.count; i++) {
            Str value = subject->partition->values.at[i];
            LIST_PUSH(arena, &values, value.ptr ? value : STR(DEFAULT_PARTITION_NAME));
        }
        add_fact(subject, "Partition Value:", bracketed(arena, values));
    }
    add_fact(subject, "Database:", table->database);
    if (subject->partition) {
        add_fact(subject, "Table:", table->name);
    } else {
        add_fact(subject, "OwnerType:", STR("USER"));
        add_fact(subject, "Owner:", table->owner);
        add_fact(subject, "CreateTime:", time_text(arena, table->created));
        add_fact(subject, "LastAccessTime:", STR("UNKNOWN"));
        add_fact(subject, "Retention:", STR("0"));
    }
    if (table->kind != TABLE_VIEW) add_fact(subject, "Location:", location_of(subject));
    if (!subject->partition) add_fact(subject, "Table Type:", str_from(table_kind_name(table->kind)));
    add_properties(subject, subject->partition ? "Partition Parameters:" : "Table Parameters:", properties);
    return NULL;
}

static void add_skew(Subject *subject, Skew skew) {
    Arena *arena = subject->arena;
    size_t width = skew.columns.count;
    StrList tuples = {0};
    for (size_t i = 0; i + width <= skew.values.count; i += width)
        LIST_PUSH(arena, &tuples, bracketed(arena, (StrList){skew.values.at + i, width, width}));
    add_fact(subject, "Skewed Columns:", bracketed(arena, skew.columns));
    add_fact(subject, "Skewed Values:", bracketed(arena, tuples));
}

static void add_storage(Subject *subject) {
    Arena *arena = subject->arena;
    const StorageDescriptor *storage = subject->storage;
    const Bucketing *bucketing = &storage->bucketing;
    StrList hashed = {0}, sorted = {0};
    for (size_t i = 0; i < bucketing->columns.count; i++)
        LIST_PUSH(arena, &hashed, storage->columns.at[bucketing->columns.at[i]].name);
    for (size_t i = 0; i < bucketing->sorted_by.count; i++) {
        SortColumn key = bucketing->sorted_by.at[i];
        LIST_PUSH(
            arena, &sorted,
            str_format(arena, "Order(col:%s, order:%d)", storage->columns.at[key.column].name.ptr, !key.descending));
    }

    add_section(subject, "# Storage Information");
    add_fact(subject, "SerDe Library:", str_from(storage->format->serde->class_name));
    add_fact(subject, "InputFormat:", str_from(storage->format->container->input_format));
    add_fact(subject, "OutputFormat:", str_from(storage->format->container->output_format));
    add_fact(subject, "Compressed:", STR("No"));
    add_fact(subject, "Num Buckets:", bucketing->count ? str_format(arena, "%zu", bucketing->count) : STR("-1"));
    add_fact(subject, "Bucket Columns:", bracketed(arena, hashed));
    add_fact(subject, "Sort Columns:", bracketed(arena, sorted));
    if (storage->skew.columns.count > 0) add_skew(subject, storage->skew);
    add_properties(subject, "Storage Desc Params:", storage->serde_properties);
}

static Error *add_formatted(Subject *subject) {
    const Table *table = subject->table;
    TRY(add_details(subject));
    if (table->kind != TABLE_VIEW) add_storage(subject);
    if (table->view_text.ptr) {
        add_section(subject, table->kind == TABLE_VIEW ? "# View Information" : "# Materialized View Information");
        const char *label = "Original Query:";
        for (Str rest = table->view_text, line; str_split(&rest, '\n', &line); label = "")
            add_fact(subject, label, line);
    }
    if (table->constraints.count > 0) add_section(subject, "# Constraints");
    for (size_t i = 0; i < table->constraints.count; i++) {
        const Constraint *constraint = &table->constraints.at[i];
        add_fact(subject, str_join(subject->arena, constraint->columns, ", ").ptr,
                 ddl_constraint(subject->arena, constraint));
    }
    return NULL;
}

/* DESCRIBE EXTENDED gives the facts of DESCRIBE FORMATTED on one line. */
static Error *add_extended(Subject *subject) {
    Subject facts = *subject;
    facts.listing.cells = (StrList){0};
    TRY(add_formatted(&facts));
    StrList items = {0};
    for (const Str *row = facts.listing.cells.at; row < LIST_END(facts.listing.cells); row += 3) {
        Str label = str_trim(row[0]), value = str_trim(row[1]);
        if (value.len > 0)
            LIST_PUSH(subject->arena, &items,
                      row[0].len ? str_format(subject->arena, "%.*s%.*s", STR_ARG(label), STR_ARG(value))
                                 : str_format(subject->arena, "%.*s=%.*s", STR_ARG(value), STR_ARG(str_trim(row[2]))));
    }
    const char *what = subject->partition ? "Partition" : "Table";
    add_heading(subject, "");
    listing_add(&subject->listing, str_format(subject->arena, "Detailed %s Information", what));
    listing_add(&subject->listing, str_format(subject->arena, "%s(tableName:%s, %s)", what, subject->table->name.ptr,
                                              str_join(subject->arena, items, ", ").ptr));
    listing_add(&subject->listing, STR(""));
    return NULL;
}

/* Hive asks any SerDe but its main ones for the columns, and says so. */
static void add_default_comments(const Format *format, Column *columns, size_t count) {
    if (format == format_find(STR("textfile")) || format->container->writes_blocks) return;
    for (size_t i = 0; i < count; i++)
        if (!columns[i].comment.ptr) columns[i].comment = STR("from deserializer");
}

Error *command_describe(Context *context, const Statement *statement) {
    const Table *table;
    Subject subject;
    TRY(bind_table(context, statement->table, &table));
    TRY(find_subject(context, table, &statement->partition, &subject));
    subject.listing = listing_create(context, "col_name data_type comment");
    ColumnList columns = table_columns_with(context->arena, table, subject.storage);
    if (statement->describe.column.count == 1 && statement->describe.formatted) {
        size_t position;
        TRY(definition_find_column(context->arena, columns, statement->describe.column.at[0], &position));
        return describe_statistics(&subject, &columns.at[position]);
    }
    if (statement->describe.column.count > 0) {
        TRY(describe_column(&subject, statement->describe.column));
        return listing_send(&subject.listing);
    }

    if (table->kind != TABLE_VIEW)
        add_default_comments(subject.storage->format, columns.at, subject.storage->columns.count);
    if (statement->describe.formatted) columns.count -= table->partition_columns.count;
    add_columns(&subject, columns, statement->describe.formatted);
    if (table->partition_columns.count > 0 &&
        (statement->describe.formatted || settings_bool(context->settings, "hive.display.partition.cols.separately"))) {
        add_section(&subject, "# Partition Information");
        add_columns(&subject, table->partition_columns, true);
    }
    if (statement->describe.formatted) TRY(add_formatted(&subject));
    if (statement->describe.extended) TRY(add_extended(&subject));
    return listing_send(&subject.listing);
}

/* Databases and functions. */

#define DATABASE_COLUMNS "db_name comment location managedlocation owner_name owner_type connector_name remote_dbname"

Error *command_describe_database(Context *context, const Statement *statement) {
    Arena *arena = context->arena;
    Database *database;
    TRY(command_database(context, statement->database, &database));
    PropertyList properties = properties_sorted(arena, database->properties);
    StrList items = {0};
    for (size_t i = 0; i < properties.count; i++)
        LIST_PUSH(arena, &items,
                  str_format(arena, "%.*s=%.*s", STR_ARG(properties.at[i].key), STR_ARG(properties.at[i].value)));
    Str parameters = items.count ? str_format(arena, "{%s}", str_join(arena, items, ", ").ptr) : STR("");

    const Str none = STR(""), cells[] = {database->name,
                                         database->comment,
                                         database->location,
                                         none,
                                         database->owner,
                                         database->owner_type,
                                         none,
                                         none};
    Listing listing =
        listing_create(context, statement->describe.extended ? DATABASE_COLUMNS " parameters" : DATABASE_COLUMNS);
    for (size_t i = 0; i < COUNT_OF(cells); i++) listing_add(&listing, cells[i]);
    if (statement->describe.extended) listing_add(&listing, parameters);
    return listing_send(&listing);
}

/* The lines for a function of CREATE FUNCTION; none if there is no such function. */
static Error *describe_user_function(Context *context, Str name, bool extended, StrList *lines) {
    Arena *arena = context->arena;
    Str database = context->session->database, bare = name;
    if (memchr(name.ptr, '.', name.len)) str_split(&bare, '.', &database);
    PermanentFunction *function;
    TRY(catalog_find_function(context->warehouse, arena, database, bare, &function));
    Str class_name = function ? function->class_name : (Str){0};
    for (size_t i = 0; i < context->session->functions.count; i++) {
        if (!str_equal_nocase(context->session->functions.at[i].name, name)) continue;
        class_name = context->session->functions.at[i].class_name;
        function = NULL;
    }
    if (!class_name.ptr && str_index_nocase(bind_macro_names(arena, context->session), name) == STR_NOT_FOUND)
        return NULL;

    LIST_PUSH(arena, lines, str_format(arena, "There is no documentation for function '%.*s'", STR_ARG(name)));
    if (!extended || !class_name.ptr) return NULL;
    LIST_PUSH(arena, lines, str_format(arena, "Function class:%.*s", STR_ARG(class_name)));
    LIST_PUSH(arena, lines, function ? STR("Function type:PERSISTENT") : STR("Function type:TEMPORARY"));
    for (size_t i = 0; function && i < function->resources.count; i++)
        LIST_PUSH(arena, lines, str_format(arena, "Resource:%s", function->resources.at[i].value.ptr));
    return NULL;
}

Error *command_describe_function(Context *context, const Statement *statement) {
    Arena *arena = context->arena;
    Str name = statement->describe.function.text;
    StrList lines = function_describe(arena, name, statement->describe.extended);
    if (lines.count == 0) TRY(describe_user_function(context, name, statement->describe.extended, &lines));
    if (lines.count == 0) LIST_PUSH(arena, &lines, str_format(arena, "Function '%.*s' does not exist.", STR_ARG(name)));
    return listing_of_column(context, "tab_name", lines);
}
