/* alter_storage.c: the ALTER statements that change columns, formats and buckets, of a table or of its partitions. Only
 * DROP COLUMN rewrites files; the others change how they are read. */
#include "base/limits.h"
#include "engine/commands/ddl/definition.h"
#include "engine/commands/ddl/rewrite.h"

/* Columns. */

static ColumnList without_column(Arena *arena, ColumnList columns, size_t position) {
    ColumnList rest = {0};
    for (size_t i = 0; i < columns.count; i++)
        if (i != position) LIST_PUSH(arena, &rest, columns.at[i]);
    return rest;
}

static Error *change_column(const Alteration *alteration, ColumnList *columns) {
    const Statement *statement = alteration->statement;
    Arena *arena = alteration->arena;
    ColumnList declared = {0};
    size_t position;
    TRY(definition_find_column(arena, *columns, statement->alter.name, &position));
    TRY(definition_add_columns(arena, statement->alter.to.columns, &declared));
    Column changed = declared.at[0];
    if (!changed.comment.ptr) changed.comment = columns->at[position].comment;
    ColumnList rest = without_column(arena, *columns, position);
    if (statement->alter.first) position = 0;
    if (statement->alter.after.text.ptr) {
        TRY(definition_find_column(arena, rest, statement->alter.after, &position));
        position++;
    }
    *columns = (ColumnList){0};
    for (size_t i = 0; i <= rest.count; i++)
        LIST_PUSH(arena, columns, i == position ? changed : rest.at[i - (i > position)]);
    return NULL;
}

static Error *change_columns(const Alteration *alteration, ColumnList *columns) {
    const Statement *statement = alteration->statement;
    size_t position;
    switch (statement->alter.kind) {
    case ALTER_CHANGE_COLUMN: return change_column(alteration, columns);
    case ALTER_DROP_COLUMN:
        if (statement->if_exists && column_index(*columns, statement->alter.name.text) == STR_NOT_FOUND) return NULL;
        TRY(definition_find_column(alteration->arena, *columns, statement->alter.name, &position));
        *columns = without_column(alteration->arena, *columns, position);
        return NULL;
    case ALTER_REPLACE_COLUMNS: *columns = (ColumnList){0}; break;
    default: break;
    }
    return definition_add_columns(alteration->arena, statement->alter.to.columns, columns);
}

static Str new_name_of(const Alteration *alteration, Str name) {
    const Statement *statement = alteration->statement;
    bool renamed = statement->alter.kind == ALTER_CHANGE_COLUMN && str_equal(name, statement->alter.name.text);
    return renamed ? statement->alter.to.columns.at[0].name.text : name;
}

static Str set_columns(const Alteration *alteration, StorageDescriptor *storage, ColumnList columns) {
    Str changed = alteration->statement->alter.name.text;
    return storage_set_columns(alteration->arena, storage, columns, changed, new_name_of(alteration, changed));
}

/* ORC matches columns by position, so one that moves would be given another's values. */
static Error *check_orc_positions(const Alteration *alteration, const StorageDescriptor *storage, ColumnList columns) {
    ColumnList old = storage->columns;
    if (storage->format != format_find(STR("orc")) || alteration->statement->alter.kind == ALTER_DROP_COLUMN ||
        !settings_bool(alteration->context->settings, "hive.exec.schema.evolution") ||
        (alteration->statement->alter.kind == ALTER_REPLACE_COLUMNS && columns.count >= old.count))
        return NULL;
    for (size_t i = 0; i < old.count; i++) {
        Str name = new_name_of(alteration, old.at[i].name);
        if ((i < columns.count && str_equal(columns.at[i].name, name)) || column_index(columns, name) == STR_NOT_FOUND)
            continue;
        return error_hint(
            error_new(ERROR_SEMANTIC, "cannot move column %.*s: ORC files are read by position", STR_ARG(name)),
            "copy the rows to a new table, or SET hive.exec.schema.evolution=false");
    }
    return NULL;
}

/* Hive's metastore looks no deeper than the kinds of the two types. */
static bool is_widening(const Type *from, const Type *to) {
    if (type_is_numeric(from) && type_is_numeric(to)) return from->kind <= to->kind;
    if (from->kind == to->kind) return true;
    return type_is_text(to) && (type_is_text(from) || type_is_numeric(from) || type_is_time(from));
}

static Error *check_new_types(const Alteration *alteration, ColumnList old, ColumnList new) {
    static const char setting[] = "hive.metastore.disallow.incompatible.col.type.changes";
    if (!settings_bool(alteration->context->settings, setting) ||
        alteration->statement->alter.kind == ALTER_DROP_COLUMN)
        return NULL;
    for (size_t i = 0; i < MIN_OF(old.count, new.count); i++)
        if (!is_widening(old.at[i].type, new.at[i].type))
            return error_hint(error_new(ERROR_SEMANTIC, "column %.*s cannot be of type %s where the files hold %s",
                                        STR_ARG(new.at[i].name), type_name(alteration->arena, new.at[i].type).ptr,
                                        type_name(alteration->arena, old.at[i].type).ptr),
                              "SET %s=false to read what does not fit as NULL", setting);
    return NULL;
}

static Error *edit_columns(const Alteration *alteration, StorageDescriptor *storage) {
    ColumnList columns;
    TRY(catalog_schema_columns(alteration->context->warehouse, alteration->arena, alteration->table, storage,
                               &columns));
    if (columns.count > 0)
        return error_hint(
            error_new(ERROR_SEMANTIC, "the columns of %s come from its Avro schema", alteration->table->name.ptr),
            "change or unset avro.schema.literal or avro.schema.url");

    columns = storage->columns;
    TRY(change_columns(alteration, &columns));
    TRY(check_orc_positions(alteration, storage, columns));
    for (size_t i = 0; i < storage->skew.columns.count; i++)
        if (column_index(columns, storage->skew.columns.at[i]) == STR_NOT_FOUND)
            return error_hint(error_new(ERROR_SEMANTIC, "column %.*s is needed: the table is skewed by it",
                                        STR_ARG(storage->skew.columns.at[i])),
                              "ALTER TABLE ... NOT SKEWED first");
    Str lost = set_columns(alteration, storage, columns);
    if (!lost.ptr) return NULL;
    return error_hint(
        error_new(ERROR_SEMANTIC, "column %.*s is needed: the table is bucketed or sorted by it", STR_ARG(lost)),
        "ALTER TABLE ... NOT CLUSTERED first");
}

static bool is_read_by_name(const FileLayout *layout) {
    if (layout->format == format_find(STR("parquet")))
        return !property_flag(layout->properties, "parquet.column.index.access", layout->settings.parquet_by_position);
    return layout->format->serde->by_name;
}

/* Hive too reads NULL for a renamed column of such files, so the change is allowed. */
static Error *warn_of_rename(const Alteration *alteration) {
    Context *context = alteration->context;
    Str old = alteration->statement->alter.name.text, new = new_name_of(alteration, old);
    if (str_equal(old, new)) return NULL;

    PartitionList partitions;
    TRY(catalog_partitions(context->warehouse, context->arena, alteration->original, &partitions));
    for (const Partition *partition = partitions.at; partition < LIST_END(partitions); partition++) {
        TableFileList files = {0};
        if (partition->storage->format->serde->by_name)
            TRY(partition_files(context, alteration->original, partition, &files));
        if (files.count == 0 || !files.at[0].file.ours || !is_read_by_name(files.at[0].layout)) continue;
        context_notice(context, NOTICE_WARNING,
                       str_format(context->arena,
                                  "the files in %s are read by column name, so %.*s will not find the values that "
                                  "were written as %.*s",
                                  partition->location.ptr, STR_ARG(new), STR_ARG(old)));
        break;
    }
    return NULL;
}

/* DROP COLUMN. */

/* Where values are found by position, the later columns would be given their neighbours' values, and a column that is
 * added afterwards the dropped one's. So the files are written again without it. */
static Error *rewrite_without_column(const Alteration *alteration, const Partition *partition, size_t position) {
    const Table *table = alteration->original;
    TableFileList files;
    TRY(partition_files(alteration->context, table, partition, &files));
    if (files.count == 0 || is_read_by_name(files.at[0].layout)) return NULL;

    const char *obstacle = NULL;
    for (size_t i = 0; i < files.count && !obstacle; i++)
        if (!files.at[i].file.ours && (!table_owns_files(table) || location_is_local(partition->location)))
            obstacle = "hivelet did not write them";
    bool shared;
    TRY(catalog_is_shared(alteration->transaction, table, partition->location, &shared));
    if (shared) obstacle = "another table reads them too";
    if (!obstacle)
        return partition_rewrite(alteration->context, alteration->transaction, table, files, alteration->table);
    if (position + 1 == table->storage.columns.count) return NULL;
    return error_hint(error_new(ERROR_SEMANTIC, "cannot drop column %s without rewriting the files in %s, and %s",
                                table->storage.columns.at[position].name.ptr, partition->location.ptr, obstacle),
                      "leave the column out in a view, or copy the others to a new table");
}

/* Partitions' columns stand for the table's by position, so they lose a dropped one with or without CASCADE. */
static Error *follow_table_columns(const Alteration *alteration, StorageDescriptor *storage) {
    const AstAlter *alter = &alteration->statement->alter;
    size_t position = column_index(alteration->original->storage.columns, alter->name.text);
    ColumnList rest = alter->cascade ? (ColumnList){0} : without_column(alteration->arena, storage->columns, position);
    set_columns(alteration, storage, rest.count ? rest : alteration->table->storage.columns);
    return NULL;
}

/* Gives the partitions that must follow the table's columns, after rewriting their files if a column is dropped. */
static Error *find_followers(const Alteration *alteration, PartitionList *out) {
    Context *context = alteration->context;
    const AstAlter *alter = &alteration->statement->alter;
    const Table *table = alteration->original;
    *out = (PartitionList){0};
    if (alter->kind != ALTER_DROP_COLUMN)
        return alter->cascade ? catalog_partition_definitions(context->warehouse, context->arena, table, NULL, out)
                              : NULL;

    size_t position = column_index(table->storage.columns, alter->name.text);
    if (position != STR_NOT_FOUND) TRY(catalog_partitions(context->warehouse, context->arena, table, out));
    for (size_t i = 0; i < out->count; i++) TRY(rewrite_without_column(alteration, &out->at[i], position));
    return NULL;
}

/* Storages: what a table and each of its partitions have their own of. */

static Error *edit_buckets(const Alteration *alteration, StorageDescriptor *storage) {
    const AstBuckets *buckets = &alteration->statement->alter.to.buckets;
    if (buckets->columns.count > 0 || buckets->count == 0)
        return definition_buckets(alteration->context, buckets, storage);
    if (storage->bucketing.count == 0 || buckets->count < 0 || buckets->count > LIMIT_BUCKETS)
        return error_at(ERROR_SEMANTIC, buckets->span, "INTO n BUCKETS needs bucket columns, and n from 1 to %d",
                        LIMIT_BUCKETS);
    storage->bucketing.count = (size_t)buckets->count;
    return NULL;
}

static Error *edit_storage(const Alteration *alteration, StorageDescriptor *storage) {
    switch (alteration->statement->alter.kind) {
    case ALTER_SET_SERDE:
    case ALTER_SET_FILE_FORMAT:
        TRY(definition_storage(alteration->context, &alteration->statement->alter.to.row_format,
                               &alteration->statement->alter.to.file_format, storage));
        break;
    case ALTER_UNSET_SERDE:
        TRY(definition_unset_properties(alteration->arena, alteration->statement, &storage->serde_properties));
        break;
    case ALTER_BUCKETS: TRY(edit_buckets(alteration, storage)); break;
    case ALTER_NOT_SORTED: storage->bucketing.sorted_by = (SortColumnList){0}; break;
    case ALTER_SKEW: TRY(definition_skew(alteration->arena, &alteration->statement->alter.to.skew, storage)); break;
    case ALTER_TOUCH: break;
    default: TRY(edit_columns(alteration, storage)); break;
    }
    return definition_check(alteration->context, alteration->table, storage);
}

/* False for a file that was written before an earlier change of container, which can thus be undone. */
static bool opens_in_its_container(const Alteration *alteration, const TableFile *file) {
    Arena *arena = arena_create_child(alteration->arena);
    TableRead read = {.warehouse = alteration->context->warehouse, .table = alteration->original, .batch_rows = 1};
    Error *error =
        table_reader_start(table_reader_create(arena, &read), &(TableSplit){.file = file, .end = file->file.size});
    bool opens = !error;
    error_free(error);
    arena_reset(arena);
    return opens;
}

/* Most containers refuse files that are not their own. But any bytes can be taken for lines of text, and neither a
 * SequenceFile nor an RCFile says whether its values are text or binary. */
static Error *check_not_misread(const Alteration *alteration, const Partition *partition, const Format *new) {
    const Format *old = partition->storage->format;
    bool same_container = old->container == new->container;
    if (same_container ? !old->serde->text == !new->serde->text : !new->container->holds_lines) return NULL;

    TableFileList files;
    TRY(partition_files(alteration->context, alteration->original, partition, &files));
    for (const TableFile *file = files.at; file < LIST_END(files); file++)
        if (file->file.facts.row_count > 0 &&
            (same_container ? file->file.verified : opens_in_its_container(alteration, file)))
            return error_hint(error_new(ERROR_SEMANTIC, "%s holds %s files, which would be misread as %s",
                                        partition->location.ptr, old->container->name,
                                        new->serde->text ? "text" : "binary"),
                              "copy the rows to a new table, or TRUNCATE first");
    return NULL;
}

/* Partitions that shared a storage share the edited one. */
static Error *edit_partitions(Alteration *alteration, PartitionList partitions,
                              Error *(*edit)(const Alteration *alteration, StorageDescriptor *storage)) {
    const StorageDescriptor *old = NULL;
    StorageDescriptor *new = NULL;
    for (size_t i = 0; i < partitions.count; i++) {
        Partition *partition = &partitions.at[i];
        if (!new || partition->storage != old) {
            old = partition->storage;
            new = arena_copy(alteration->arena, old, sizeof *old);
            TRY(edit(alteration, new));
        }
        TRY(check_not_misread(alteration, partition, new->format));
        partition->storage = new;
        TRY(catalog_set_storage(alteration->transaction, alteration->table, partition));
    }
    return NULL;
}

/* ALTER TABLE t PARTITION (...) */
static Error *alter_chosen_partitions(Alteration *alteration) {
    Context *context = alteration->context;
    const Statement *statement = alteration->statement;
    if (statement->alter.kind == ALTER_DROP_COLUMN)
        return error_new(ERROR_SEMANTIC, "a column is dropped from the whole table, not from a partition");
    if (statement->alter.kind == ALTER_BUCKETS || !settings_bool(context->settings, "hive.exec.dynamic.partition"))
        TRY(partitions_full_values(context, alteration->table, &statement->partition, &(StrList){0}));

    PartitionList partitions;
    TRY(partitions_matching(context, alteration->original, &statement->partition, &partitions));
    return edit_partitions(alteration, partitions, edit_storage);
}

Error *alter_storage(Alteration *alteration) {
    Context *context = alteration->context;
    const Statement *statement = alteration->statement;
    Table *table = alteration->table;
    bool chosen = statement->partition.keys.count > 0;
    if (statement->alter.cascade && (chosen || table->partition_columns.count == 0))
        return error_new(ERROR_SEMANTIC, "CASCADE applies only to a partitioned table as a whole");
    if (chosen) return alter_chosen_partitions(alteration);

    TRY(edit_storage(alteration, &table->storage));
    if (table->partition_columns.count == 0 && table->storage.format != alteration->original->storage.format) {
        PartitionList only;
        TRY(catalog_partitions(context->warehouse, context->arena, alteration->original, &only));
        if (only.count > 0) TRY(check_not_misread(alteration, only.at, table->storage.format));
    }
    TRY(check_new_types(alteration, alteration->original->storage.columns, table->storage.columns));
    TRY(constraints_follow(context, statement->alter.name.text, new_name_of(alteration, statement->alter.name.text),
                           table));
    TRY(constraints_add(context, statement->alter.to.constraints, table));
    TRY(warn_of_rename(alteration));

    PartitionList followers;
    TRY(find_followers(alteration, &followers));
    TRY(catalog_put_table(alteration->transaction, table));
    return edit_partitions(alteration, followers, follow_table_columns);
}
