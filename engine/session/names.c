/* What the catalog and the functions are called, for completion and for a tool's tree of tables. */
#include "engine/session/session_internal.h"

#include "engine/binder/bind.h"
#include "engine/functions/registry.h"
#include "storage/catalog/catalog.h"

Error *session_databases(Session *session, Arena *arena, StrList *out) {
    return catalog_database_names(session->warehouse, arena, out);
}

Error *session_tables(Session *session, Arena *arena, Str database, StrList *out) {
    return catalog_table_names(session->warehouse, arena, database, out);
}

Error *session_find_table(Session *session, Arena *arena, Str database, Str name, Table **out) {
    return catalog_find_table(session->warehouse, arena, database, name, out);
}

StrList session_partition_values(Session *session, Arena *arena, Str database, Str name, Str column) {
    Table *table = NULL;
    error_free(session_find_table(session, arena, database, name, &table));
    size_t position = table ? column_index(table->partition_columns, column) : STR_NOT_FOUND;
    if (position == STR_NOT_FOUND) return (StrList){0};

    PartitionList partitions = {0};
    StatementOptions without_waiting = {.lock_seconds = 0};
    warehouse_begin_statement(session->warehouse, &without_waiting);
    error_free(catalog_partitions(session->warehouse, arena, table, &partitions));
    warehouse_end_statement(session->warehouse);

    StrSet values = {0};
    for (size_t i = 0; i < partitions.count; i++)
        if (partitions.at[i].values.at[position].ptr) str_set_add(arena, &values, partitions.at[i].values.at[position]);
    return values.items;
}

StrList session_function_names(Session *session, Arena *arena) {
    StrList names = function_names(arena), macros = bind_macro_names(arena, &session->state), permanent = {0};
    error_free(catalog_function_names(session->warehouse, arena, &permanent));
    for (size_t i = 0; i < permanent.count; i++) LIST_PUSH(arena, &names, permanent.at[i]);
    for (size_t i = 0; i < macros.count; i++) LIST_PUSH(arena, &names, macros.at[i]);
    for (size_t i = 0; i < session->state.functions.count; i++)
        LIST_PUSH(arena, &names, session->state.functions.at[i].name);
    return names;
}

StrList session_function_help(Arena *arena, Str name) {
    return function_describe(arena, name, true);
}

Str session_function_reference(Arena *arena) {
    return function_reference(arena);
}
