#include "storage/metadata/table.h"

#include "base/types/number.h"
#include "storage/metadata/partition.h"

Str storage_set_columns(Arena *arena, StorageDescriptor *storage, ColumnList columns, Str old_name, Str new_name) {
    Bucketing old = storage->bucketing, new = {.count = old.count, .version = old.version};
    Str lost = {0};
    for (size_t i = 0; i < old.columns.count + old.sorted_by.count; i++) {
        SortColumn key =
            i < old.columns.count ? (SortColumn){old.columns.at[i], false} : old.sorted_by.at[i - old.columns.count];
        Str name = storage->columns.at[key.column].name;
        key.column = column_index(columns, str_equal(name, old_name) ? new_name : name);
        if (key.column == STR_NOT_FOUND) lost = name;
        if (i < old.columns.count)
            LIST_PUSH(arena, &new.columns, key.column);
        else
            LIST_PUSH(arena, &new.sorted_by, key);
    }
    storage->columns = columns;
    storage->bucketing = lost.ptr ? (Bucketing){.version = old.version} : new;
    return lost;
}

const char *table_kind_name(TableKind kind) {
    static const char *const names[] = {[TABLE_MANAGED] = "MANAGED_TABLE",
                                        [TABLE_EXTERNAL] = "EXTERNAL_TABLE",
                                        [TABLE_VIEW] = "VIRTUAL_VIEW",
                                        [TABLE_MATERIALIZED_VIEW] = "MATERIALIZED_VIEW"};
    return names[kind];
}

bool table_kind_parse(Str name, TableKind *out) {
    for (*out = TABLE_MANAGED; *out <= TABLE_MATERIALIZED_VIEW; ++*out)
        if (str_is(name, table_kind_name(*out))) return true;
    return false;
}

Str table_full_name(Arena *arena, const Table *table) {
    return str_format(arena, "%.*s.%.*s", STR_ARG(table->database), STR_ARG(table->name));
}

ColumnList table_all_columns(Arena *arena, const Table *table) {
    return table_columns_with(arena, table, &table->storage);
}

ColumnList table_columns_with(Arena *arena, const Table *table, const StorageDescriptor *storage) {
    ColumnList all = {0};
    for (size_t i = 0; i < storage->columns.count; i++) LIST_PUSH(arena, &all, storage->columns.at[i]);
    if (table->kind == TABLE_VIEW) return all; /* whose partition columns are among its own */
    for (size_t i = 0; i < table->partition_columns.count; i++) LIST_PUSH(arena, &all, table->partition_columns.at[i]);
    return all;
}

Str table_partition_location(Arena *arena, const Table *table, StrList values) {
    if (values.count == 0 || table->kind == TABLE_VIEW) return table->location;
    return path_join(arena, table->location, partition_name(arena, table->partition_columns, values));
}

bool table_owns_files(const Table *table) {
    if (table->kind != TABLE_EXTERNAL) return table->kind != TABLE_VIEW;
    return str_is_nocase(property_get(table->properties, "external.table.purge"), "true");
}

bool table_is_transactional(const Table *table) {
    return table->kind == TABLE_MANAGED && str_is_nocase(property_get(table->properties, "transactional"), "true") &&
           !str_is_nocase(property_get(table->properties, "transactional_properties"), "insert_only");
}

const ViewSource *view_source_find(const Table *view, Str database, Str name) {
    for (size_t i = 0; i < view->view_sources.count; i++) {
        const ViewSource *source = &view->view_sources.at[i];
        if (str_equal_nocase(source->database, database) && str_equal_nocase(source->name, name)) return source;
    }
    return NULL;
}

PropertyList table_format_properties(Arena *arena, const Table *table, const StorageDescriptor *storage) {
    PropertyList inherited = table->storage.serde_properties;
    property_remove(arena, &inherited, STR("serialization.format")); /* Hive gives every partition its own */
    PropertyList own = properties_merged(arena, inherited, storage->serde_properties);
    return properties_with_values(arena, properties_merged(arena, own, table->properties));
}

static uint64_t line_count(PropertyList properties, const char *key) {
    Str text = str_trim(property_get(properties, key));
    int64_t count;
    return text.len && integer_parse(text, &count) && count > 0 ? (uint64_t)count : 0;
}

FileFacts table_written_facts(Arena *arena, const Table *table, const StorageDescriptor *storage) {
    PropertyList properties = table_format_properties(arena, table, storage);
    return (FileFacts){.has_skipped_lines = true,
                       .header_lines = line_count(properties, "skip.header.line.count"),
                       .footer_lines = line_count(properties, "skip.footer.line.count")};
}

StrList columns_names(Arena *arena, ColumnList columns) {
    StrList names = {0};
    for (size_t i = 0; i < columns.count; i++) LIST_PUSH(arena, &names, columns.at[i].name);
    return names;
}

bool column_types_equal(ColumnList a, ColumnList b) {
    for (size_t i = 0; a.count == b.count && i < a.count; i++)
        if (!type_equal(a.at[i].type, b.at[i].type)) return false;
    return a.count == b.count;
}
