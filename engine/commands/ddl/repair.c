/* repair.c: MSCK, which brings the metastore up to date with folders that came from elsewhere. */
#include "engine/commands/ddl/definition.h"
#include "engine/commands/show/listing.h"

#include <stdlib.h>

/* Finding partitions' folders. */

typedef struct {
    Context *context;
    const Table *table;
    PartitionList found;
} FolderSearch;

/* hive.msck.path.validation says whether a folder that is no partition's is an error or is passed over. */
static Error *reject_folder(const FolderSearch *search, const FsEntry *folder, Error *reason) {
    Context *context = search->context;
    Str policy = settings_get(context->settings, "hive.msck.path.validation");
    Str location = warehouse_location(context->warehouse, context->arena, folder->path);
    reason = error_prefix(reason, "%s is not a partition's folder", location.ptr);
    if (!str_is_nocase(policy, "skip") && !str_is_nocase(policy, "ignore"))
        return error_hint(reason, "SET hive.msck.path.validation=skip to pass over such folders");
    context_notice(context, NOTICE_WARNING, str_from(reason->message));
    error_free(reason);
    return NULL;
}

static Error *value_in_name(const Context *context, const Column *column, Str name, Str *out) {
    Arena *arena = context->arena;
    Str key;
    str_split(&name, '=', &key);
    if (!name.ptr || !str_equal_nocase(partition_unescape(arena, key), column->name))
        return error_new(ERROR_DATA, "its name should be %.*s=VALUE", STR_ARG(column->name));
    *out = partition_unescape(arena, name);
    if (out->len > 0 && str_equal(*out, warehouse_null_partition(context->warehouse))) return NULL;
    return partition_value_parse(arena, column, *out, out);
}

/* `values` has room for every column, and holds those of the folders above. */
static Error *search_below(FolderSearch *search, Str path, StrList values) {
    Context *context = search->context;
    Arena *arena = context->arena;
    ColumnList columns = search->table->partition_columns;
    if (values.count == columns.count) {
        values.at = arena_copy(arena, values.at, values.count * sizeof(Str));
        LIST_PUSH(arena, &search->found,
                  (Partition){.values = values,
                              .storage = &search->table->storage,
                              .location = warehouse_location(context->warehouse, arena, path)});
        return NULL;
    }

    FsEntryList entries;
    TRY(fs_list(arena, path.ptr, &entries));
    const Column *column = &columns.at[values.count++];
    for (size_t i = 0; i < entries.count; i++) {
        const FsEntry *entry = &entries.at[i];
        if (entry->kind != FS_FOLDER || (path_is_hidden(entry->name) && !str_starts_with(entry->name, column->name)))
            continue;
        Error *reason = value_in_name(context, column, entry->name, &values.at[values.count - 1]);
        TRY(reason ? reject_folder(search, entry, reason) : search_below(search, entry->path, values));
    }
    return NULL;
}

Error *partitions_discover(Context *context, const Table *table, Str location, PartitionList *out) {
    FolderSearch search = {context, table, {0}};
    StrList values = {.at = ARENA_ARRAY(context->arena, Str, table->partition_columns.count)};
    TRY(search_below(&search, warehouse_path(context->warehouse, context->arena, location), values));
    *out = search.found;
    return NULL;
}

/* MSCK. */

typedef struct {
    Context *context;
    const Statement *statement;
    const Table *table;
    Transaction *transaction;
    PartitionSpec spec;
    StrList unknown, missing, repairs; /* for the report */
} Repair;

static Str label(const Repair *repair, const Partition *partition) {
    Arena *arena = repair->context->arena;
    return str_format(arena, "%s:%s", repair->table->name.ptr,
                      partition_name(arena, repair->table->partition_columns, partition->values).ptr);
}

static Error *drop_missing(Repair *repair, PartitionList known) {
    Context *context = repair->context;
    for (size_t i = 0; i < known.count; i++) {
        FsEntry folder;
        TRY(fs_stat(warehouse_path(context->warehouse, context->arena, known.at[i].location).ptr, &folder));
        if (folder.kind != FS_MISSING) continue;
        Str name = label(repair, &known.at[i]);
        LIST_PUSH(context->arena, &repair->missing, name);
        if (!repair->statement->msck.repair || !repair->statement->msck.drop_partitions) continue;
        TRY(catalog_forget_partition(repair->transaction, repair->table, &known.at[i]));
        LIST_PUSH(context->arena, &repair->repairs,
                  str_format(context->arena, "Repair: Dropped partition from metastore %s", name.ptr));
    }
    return NULL;
}

static int compare_locations(const void *a, const void *b) {
    return str_compare(((const Partition *)a)->location, ((const Partition *)b)->location);
}

static Error *add_unknown(Repair *repair, PartitionList known, PartitionList found) {
    Context *context = repair->context;
    const Statement *statement = repair->statement;
    if (known.count > 1) qsort(known.at, known.count, sizeof *known.at, compare_locations);
    for (size_t i = 0; i < found.count; i++) {
        Partition *partition = &found.at[i], *old;
        /* A folder that is already some partition's, under any name, must not be read twice. */
        if (known.count > 0 && bsearch(partition, known.at, known.count, sizeof *known.at, compare_locations)) continue;
        if (!partition_matches(&repair->spec, partition->values)) continue;
        Str name = label(repair, partition);
        TRY(catalog_find_partition(context->warehouse, context->arena, repair->table, partition->values, &old));
        if (old) {
            context_notice(context, NOTICE_WARNING,
                           str_format(context->arena, "%s is not read: partition %s is in %s", partition->location.ptr,
                                      name.ptr, old->location.ptr));
            continue;
        }
        LIST_PUSH(context->arena, &repair->unknown, name);
        if (!statement->msck.repair || (statement->msck.drop_partitions && !statement->msck.add_partitions)) continue;
        TRY(catalog_put_partition(repair->transaction, repair->table, partition));
        LIST_PUSH(context->arena, &repair->repairs,
                  str_format(context->arena, "Repair: Added partition to metastore %s", name.ptr));
    }
    return NULL;
}

static Error *report(const Repair *repair) {
    Arena *arena = repair->context->arena;
    StrList lines = {0};
    if (repair->unknown.count > 0)
        LIST_PUSH(arena, &lines,
                  str_format(arena, "Partitions not in metastore:\t%s", str_join(arena, repair->unknown, "\t").ptr));
    if (repair->missing.count > 0)
        LIST_PUSH(
            arena, &lines,
            str_format(arena, "Partitions missing from filesystem:\t%s", str_join(arena, repair->missing, "\t").ptr));
    for (size_t i = 0; i < repair->repairs.count; i++) LIST_PUSH(arena, &lines, repair->repairs.at[i]);
    return lines.count > 0 ? listing_of_column(repair->context, "result", lines) : NULL;
}

Error *command_repair(Context *context, const Statement *statement) {
    Repair repair = {context, .statement = statement};
    if (!statement->table.name.ptr) return error_new(ERROR_SEMANTIC, "MSCK needs a table: MSCK REPAIR TABLE name");
    TRY(command_table(context, statement->table, "repair", &repair.table));
    if (statement->partition.keys.count > 0)
        TRY(bind_partition(context, repair.table, &statement->partition, &repair.spec));
    if (repair.table->partition_columns.count == 0) return NULL;
    PartitionList known, found;
    TRY(command_begin(context, repair.table, NULL, &repair.transaction));
    TRY(partitions_list(context, repair.table, &statement->partition, &known));
    TRY(partitions_discover(context, repair.table, repair.table->location, &found));
    TRY(drop_missing(&repair, known));
    TRY(add_unknown(&repair, known, found));
    TRY(transaction_commit(repair.transaction));
    return report(&repair);
}
