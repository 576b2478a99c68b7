#include "engine/interop/export.h"

#include "base/text/scan.h"
#include "engine/commands/show/create_text.h"
#include "engine/interop/interop.h"
#include "parser/lexer.h"
#include "storage/catalog/catalog.h"
#include "storage/formats/format.h"

#include <stdlib.h>

enum { PARTITIONS_PER_STATEMENT = 100 };

typedef struct {
    Str database, name;
    bool is_function;
    bool taken;
} ExportEntry;

typedef struct {
    Context *context;
    Arena *arena;
    Str prefix;
    bool for_spark;            /* for one job of --on-spark, which trusts no bucket and must not misread a row */
    LIST(ExportEntry) entries; /* of every table, view and function, by name */
    TableList tables;          /* those taken */
    Buffer script;
} Export;

static void add_statement(Export *export, Str text) {
    buffer_add(&export->script, text);
    buffer_add(&export->script, STR(";\n"));
}

static void warn(const Export *export, const Table *table, const char *text) {
    Str name = table_full_name(export->arena, table);
    context_notice(export->context, NOTICE_WARNING, str_format(export->arena, "%s %s", name.ptr, text));
}

static Str quoted_name(Arena *arena, const Table *table) {
    return str_format(arena, "%s.%s", ddl_quote_name(arena, table->database).ptr,
                      ddl_quote_name(arena, table->name).ptr);
}

/* Where the other engine finds a location. */
static Str outside_location(const Export *export, Str location) {
    const Warehouse *warehouse = export->context->warehouse;
    Str path = warehouse_path(warehouse, export->arena, location);
    if (export->prefix.len == 0 || location_is_local(location)) return str_format(export->arena, "file://%s", path.ptr);
    size_t dfs_length = warehouse_path(warehouse, export->arena, STR("/")).len;
    return str_format(export->arena, "%.*s%s", STR_ARG(export->prefix), path.ptr + dfs_length);
}

/* With external.table.purge, DROP would delete the files; and a transactional table's are not laid out as Hive's. */
static Error *outside_properties(const Export *export, PropertyList *properties) {
    static const char LEFT_OUT[] = "external external.table.purge transactional transactional_properties";
    PropertyList kept = {0};
    for (size_t i = 0; i < properties->count; i++) {
        Property property = properties->at[i];
        if (str_is(property.key, "avro.schema.url") && !str_is(property.value, "none")) {
            TRY(warehouse_locate(export->context->warehouse, export->arena, property.value, false, &property.value));
            property.value = outside_location(export, property.value);
        }
        if (!text_is_one_of(property.key, LEFT_OUT)) LIST_PUSH(export->arena, &kept, property);
    }
    *properties = kept;
    return NULL;
}

/* For what the other engine would read otherwise than hivelet does. */
static Error *warn_or_refuse(const Export *export, const Table *table, const char *text) {
    if (!export->for_spark) {
        warn(export, table, text);
        return NULL;
    }
    return error_new(ERROR_UNSUPPORTED, "--on-spark cannot run this job: %s %s",
                     table_full_name(export->arena, table).ptr, text);
}

static bool is_bucketed_as(const Bucketing *a, const Bucketing *b) {
    if (a->count != b->count || a->version != b->version || a->columns.count != b->columns.count ||
        a->sorted_by.count < b->sorted_by.count)
        return false;
    for (size_t i = 0; i < b->sorted_by.count; i++)
        if (a->sorted_by.at[i].column != b->sorted_by.at[i].column ||
            a->sorted_by.at[i].descending != b->sorted_by.at[i].descending)
            return false;
    return memcmp(a->columns.at, b->columns.at, a->columns.count * sizeof(size_t)) == 0;
}

/* Hive believes a table's definition, and gives wrong answers if the files are not as it says. */
static Error *compare_files(const Export *export, const Table *table, PartitionList partitions, bool *true_buckets,
                            bool *true_headers) {
    FileFacts declared = table_written_facts(export->arena, table, &table->storage);
    for (size_t i = 0; i < partitions.count; i++) {
        DataFileList files = {0};
        TRY(catalog_files(export->context->warehouse, export->arena, table, &partitions.at[i], &files));
        if (table->storage.bucketing.count)
            *true_buckets &= is_bucketed_as(&partitions.at[i].storage->bucketing, &table->storage.bucketing);
        for (size_t k = 0; k < files.count; k++) {
            FileFacts facts = files.at[k].facts;
            *true_buckets &= !table->storage.bucketing.count || files.at[k].bucket != BUCKET_UNKNOWN;
            *true_headers &= !facts.has_skipped_lines || (facts.header_lines == declared.header_lines &&
                                                          facts.footer_lines == declared.footer_lines);
        }
    }
    return NULL;
}

static Error *add_definition(Export *export, const Table *table, PartitionList partitions) {
    Table copy = *table;
    Bucketing *bucketing = &copy.storage.bucketing;
    bool true_buckets = true, true_headers = true;
    TRY(compare_files(export, table, partitions, &true_buckets, &true_headers));
    if (!true_headers)
        TRY(warn_or_refuse(export, table,
                           "has files with other header or footer lines than it declares, which only hivelet knows; "
                           "INSERT OVERWRITE rewrites them"));
    if (str_find(str_from(table->storage.format->container->input_format), STR("Lzo")) != STR_NOT_FOUND)
        TRY(warn_or_refuse(export, table, "is read through hadoop-lzo, which neither Hive nor Spark comes with"));
    if (!true_buckets && !export->for_spark) {
        warn(export, table,
             "is exported without CLUSTERED BY, as not all its files are known to be buckets; "
             "ANALYZE TABLE checks them");
        *bucketing = (Bucketing){.version = bucketing->version};
    }
    for (size_t i = 0; i < bucketing->sorted_by.count; i++)
        if (bucketing->sorted_by.at[i].descending) bucketing->sorted_by.count = i; /* Spark has no DESC here */

    copy.kind = TABLE_EXTERNAL;
    copy.location = outside_location(export, table->location);
    copy.constraints.count = 0;
    copy.storage.skew = (Skew){0}; /* Spark has no SKEWED BY */
    TRY(outside_properties(export, &copy.properties));
    TRY(outside_properties(export, &copy.storage.serde_properties));
    add_statement(export, ddl_create_table(export->arena, &copy));
    return NULL;
}

static bool has_null_value(const Partition *partition) {
    for (size_t i = 0; i < partition->values.count; i++)
        if (!partition->values.at[i].ptr) return true;
    return false;
}

/* Only Hive can register these; Spark has no SET FILEFORMAT. */
static void add_own_storage(Export *export, const Table *table, const Partition *partition) {
    Arena *arena = export->arena;
    const StorageDescriptor *own = partition->storage;
    Str properties = ddl_properties(arena, own->serde_properties);
    bool same_format = own->format == table->storage.format;
    if (same_format && str_equal(properties, ddl_properties(arena, table->storage.serde_properties))) return;
    Str alter = str_format(arena, "ALTER TABLE %s %s SET", quoted_name(arena, table).ptr,
                           ddl_partition(arena, table, partition->values).ptr);
    if (!same_format) {
        warn(export, table, "has a partition in another format, which Hive can register but Spark cannot");
        add_statement(export, str_format(arena, "%s FILEFORMAT INPUTFORMAT '%s' OUTPUTFORMAT '%s' SERDE '%s'",
                                         alter.ptr, own->format->container->input_format,
                                         own->format->container->output_format, own->format->serde->class_name));
    }
    if (own->serde_properties.count)
        add_statement(export, str_format(arena, "%s SERDEPROPERTIES %s", alter.ptr, properties.ptr));
}

static void add_partitions(Export *export, const Table *table, PartitionList partitions) {
    Arena *arena = export->arena;
    Str name = quoted_name(arena, table);
    StrList clauses = {0};
    bool has_null_partition = false;
    for (size_t i = 0; i < partitions.count; i++) {
        const Partition *partition = &partitions.at[i];
        if (has_null_value(partition))
            has_null_partition = true;
        else
            LIST_PUSH(arena, &clauses,
                      str_format(arena, "\n  %s LOCATION %s", ddl_partition(arena, table, partition->values).ptr,
                                 ddl_quote_string(arena, outside_location(export, partition->location)).ptr));
        if (clauses.count == 0 || (clauses.count < PARTITIONS_PER_STATEMENT && i + 1 < partitions.count)) continue;
        add_statement(export, str_format(arena, "ALTER TABLE %s ADD%s", name.ptr, str_join(arena, clauses, "").ptr));
        clauses.count = 0;
    }
    /* Hive refuses to add the NULL partition by name, but finds its folder. */
    if (has_null_partition) add_statement(export, str_format(arena, "MSCK REPAIR TABLE %s", name.ptr));
    for (size_t i = 0; i < partitions.count; i++) add_own_storage(export, table, &partitions.at[i]);
}

static Error *add_mentioned(Export *export, Str text);

/* The other engine loads a function's class as it creates it, and a failure there would end the script. */
static Error *add_function(Export *export, const ExportEntry *entry) {
    Arena *arena = export->arena;
    Warehouse *warehouse = export->context->warehouse;
    PermanentFunction *function;
    TRY(catalog_find_function(warehouse, arena, entry->database, entry->name, &function));
    if (!function) return NULL;

    Str name =
        str_format(arena, "%s.%s", ddl_quote_name(arena, entry->database).ptr, ddl_quote_name(arena, entry->name).ptr);
    StrList resources = {0};
    for (size_t i = 0; i < function->resources.count; i++) {
        Property resource = function->resources.at[i];
        Str location;
        FsEntry file;
        TRY(warehouse_locate(warehouse, arena, resource.value, false, &location));
        TRY(fs_stat(warehouse_path(warehouse, arena, location).ptr, &file));
        if (file.kind == FS_MISSING) {
            context_notice(export->context, NOTICE_WARNING,
                           str_format(arena, "the function %s is left out, as %.*s does not exist", name.ptr,
                                      STR_ARG(resource.value)));
            return NULL;
        }
        LIST_PUSH(arena, &resources,
                  str_format(arena, "%.*s %s", STR_ARG(resource.key),
                             ddl_quote_string(arena, outside_location(export, location)).ptr));
    }
    add_statement(export, str_format(arena, "CREATE FUNCTION %s AS %s%s%s", name.ptr,
                                     ddl_quote_string(arena, function->class_name).ptr,
                                     resources.count ? " USING " : "", str_join(arena, resources, ", ").ptr));
    return NULL;
}

/* Whether a table that the view reads has other columns now than the view's stars stand for. */
static Error *has_stale_stars(const Export *export, const Table *view, bool *out) {
    Arena *arena = export->arena;
    *out = false;
    for (size_t i = 0; i < view->view_sources.count && str_find(view->view_text, STR("*")) != STR_NOT_FOUND; i++) {
        const ViewSource *source = &view->view_sources.at[i];
        Table *table;
        TRY(catalog_find_table(export->context->warehouse, arena, source->database, source->name, &table));
        *out |= table && !str_equal(str_join(arena, source->columns, ","),
                                    str_join(arena, columns_names(arena, table_all_columns(arena, table)), ","));
    }
    return NULL;
}

static Error *add_view(Export *export, Table *view) {
    Arena *arena = export->arena;
    bool is_stale;
    TRY(add_mentioned(export, view->view_text));
    TRY(has_stale_stars(export, view, &is_stale));
    if (is_stale) {
        TRY(warn_or_refuse(export, view,
                           "reads a table whose columns have changed, so a * in it will mean the new ones; "
                           "ALTER VIEW can name the columns"));
        StrList names = {0};
        for (size_t i = 0; i < view->view_query_columns.count; i++)
            LIST_PUSH(arena, &names, ddl_quote_name(arena, view->view_query_columns.at[i]));
        if (names.count)
            view->view_text = str_format(arena, "SELECT %s FROM (%.*s\n) original", str_join(arena, names, ", ").ptr,
                                         STR_ARG(view->view_text));
    }

    add_statement(export, str_format(arena, "USE %s", ddl_quote_name(arena, view->view_database).ptr));
    add_statement(export, ddl_create_table(arena, view));
    return NULL;
}

static Error *add_entry(Export *export, ExportEntry *entry) {
    if (entry->taken) return NULL;
    entry->taken = true;
    if (entry->is_function) return add_function(export, entry);

    Warehouse *warehouse = export->context->warehouse;
    Table *table;
    TRY(catalog_get_table(warehouse, export->arena, entry->database, entry->name, &table));
    if (table->temporary) return NULL;
    LIST_PUSH(export->arena, &export->tables, table);
    if (table->kind == TABLE_VIEW) return add_view(export, table);

    PartitionList partitions = {0};
    TRY(catalog_partitions(warehouse, export->arena, table, &partitions));
    TRY(add_definition(export, table, partitions));
    if (table->partition_columns.count) add_partitions(export, table, partitions);
    return NULL;
}

/* Adds whatever has this name, in any database. */
static Error *add_named(Export *export, Str name) {
    size_t first = 0;
    for (size_t end = export->entries.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (str_compare(export->entries.at[middle].name, name) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    for (; first < export->entries.count && str_equal(export->entries.at[first].name, name); first++)
        TRY(add_entry(export, &export->entries.at[first]));
    return NULL;
}

static Error *add_mentioned(Export *export, Str text) {
    LexemeList lexemes = lexer_scan(export->arena, text);
    for (size_t i = 0; i < lexemes.count; i++) {
        Lexeme lexeme = lexemes.at[i];
        size_t quote = lexeme.kind == LEXEME_QUOTED;
        if (lexeme.kind != LEXEME_WORD && !quote) continue;
        Str word = str_lower(export->arena, str_slice(text, lexeme.span.start + quote, lexeme.span.end - quote));
        for (Str name; str_split(&word, '.', &name);) TRY(add_named(export, name));
    }
    return NULL;
}

static int compare_entries(const void *left, const void *right) {
    const ExportEntry *a = left, *b = right;
    int order = str_compare(a->name, b->name);
    return order ? order : str_compare(a->database, b->database);
}

/* Adds the databases, and lists what is in them. They get no location, which DROP DATABASE would delete. */
static Error *start_export(Context *context, Export *export) {
    Arena *arena = context->arena;
    *export = (Export){.context = context, .arena = arena, .script = {.arena = arena}};
    StrList databases = {0};
    TRY(catalog_database_names(context->warehouse, arena, &databases));
    for (size_t i = 0; i < databases.count; i++) {
        StrList names = {0};
        TRY(catalog_table_names(context->warehouse, arena, databases.at[i], &names));
        for (size_t k = 0; k < names.count; k++)
            LIST_PUSH(arena, &export->entries, (ExportEntry){.database = databases.at[i], .name = names.at[k]});
        add_statement(
            export, str_format(arena, "CREATE DATABASE IF NOT EXISTS %s", ddl_quote_name(arena, databases.at[i]).ptr));
    }

    StrList functions = {0};
    TRY(catalog_function_names(context->warehouse, arena, &functions));
    for (size_t i = 0; i < functions.count; i++) {
        ExportEntry entry = {.name = functions.at[i], .is_function = true};
        str_split(&entry.name, '.', &entry.database);
        LIST_PUSH(arena, &export->entries, entry);
    }
    if (export->entries.count) qsort(export->entries.at, export->entries.count, sizeof(ExportEntry), compare_entries);
    return NULL;
}

static Str finish_export(Export *export) {
    add_statement(export, STR("USE `default`"));
    return buffer_str(&export->script);
}

Error *export_mentioned(Context *context, Str statements, Str *script, TableList *tables) {
    Export export;
    TRY(start_export(context, &export));
    export.for_spark = true;
    TRY(add_mentioned(&export, statements));
    *script = finish_export(&export);
    *tables = export.tables;
    return NULL;
}

Error *interop_export_catalog(Context *context, Str prefix) {
    Export export;
    TRY(start_export(context, &export));
    export.prefix = str_ends_with(prefix, STR("/")) ? str_slice(prefix, 0, prefix.len - 1) : prefix;

    /* Functions come last, unless a view needs them: a class that is not found then costs no table. */
    for (int functions = 0; functions <= 1; functions++)
        for (size_t i = 0; i < export.entries.count; i++) {
            if (export.entries.at[i].is_function == functions) TRY(add_entry(&export, &export.entries.at[i]));
            warehouse_stop_reading(context->warehouse); /* each lock that is held makes the next slower to take */
        }
    return context->client->print(context->client, finish_export(&export));
}
