/* transfer.c: EXPORT and IMPORT. An export is a folder whose _metadata file holds the table's CREATE TABLE. The files
 * are in data/, or in a folder for each partition, which has a _metadata of its own since its format may differ.
 * Beside them, _skipped_lines has the header and footer counts that the manifest knew. */
#include "engine/commands/ddl/definition.h"
#include "engine/commands/show/create_text.h"

#include "base/limits.h"
#include "base/types/number.h"
#include "parser/parser.h"
#include "storage/catalog/netstring.h"

#define METADATA "_metadata"
#define SKIPPED_LINES "_skipped_lines"

static Error *copy_files(Warehouse *warehouse, Arena *arena, const Table *table, const Partition *partition,
                         PartitionWrite *write, DataFileList *files) {
    TRY(catalog_files(warehouse, arena, table, partition, files));
    for (size_t i = 0; i < files->count; i++) {
        DataFile *copy = partition_write_new_file(write, path_name(files->at[i].path), BUCKET_UNKNOWN);
        copy->facts = files->at[i].facts;
        TRY(fs_copy_file(files->at[i].path.ptr, copy->path.ptr));
    }
    return NULL;
}

static Error *export_skipped_lines(Arena *arena, DataFileList files, PartitionWrite *write) {
    Buffer list = {.arena = arena};
    for (const DataFile *file = files.at; file < LIST_END(files); file++) {
        if (!file->facts.has_skipped_lines) continue;
        netstring_add(&list, path_name(file->path));
        netstring_add_number(&list, (int64_t)file->size);
        netstring_add_number(&list, (int64_t)file->facts.header_lines);
        netstring_add_number(&list, (int64_t)file->facts.footer_lines);
    }
    if (list.len == 0) return NULL;
    return fs_append_file(partition_write_new_file(write, STR(SKIPPED_LINES), BUCKET_UNKNOWN)->path.ptr,
                          buffer_str(&list));
}

static bool take_count(Str *list, uint64_t *out) {
    Str field;
    return netstring_take(list, &field) && integer_parse(field, (int64_t *)out);
}

static Error *import_skipped_lines(const Context *context, Arena *arena, Partition *source) {
    FsEntry file;
    Str list = {0};
    TRY(fs_stat(path_join(arena, warehouse_path(context->warehouse, arena, source->location), STR(SKIPPED_LINES)).ptr,
                &file));
    if (file.kind == FS_FILE) TRY(fs_read_file(arena, file.path.ptr, LIMIT_SCRIPT_BYTES, &list));
    ManifestEntry entry = {.bucket = BUCKET_UNKNOWN, .facts.has_skipped_lines = true};
    while (netstring_take(&list, &entry.name) && take_count(&list, &entry.size) &&
           take_count(&list, &entry.facts.header_lines) && take_count(&list, &entry.facts.footer_lines))
        LIST_PUSH(arena, &source->manifest, entry);
    return NULL;
}

/* EXPORT. */

/* CREATE TABLE has no way to write a property without a value: see table_format_properties. */
static Error *check_exportable(const Partition *partition) {
    PropertyList properties = partition->storage->serde_properties;
    for (size_t i = 0; i < properties.count; i++)
        if (!properties.at[i].value.ptr)
            return error_hint(error_new(ERROR_UNSUPPORTED, "cannot export %s, which does not inherit %s from its table",
                                        partition->location.ptr, properties.at[i].key.ptr),
                              "rewrite the partition with INSERT OVERWRITE first");
    return NULL;
}

static Error *export_definition(Arena *arena, Transaction *transaction, Str location, Table table,
                                const StorageDescriptor *storage, PartitionWrite **out) {
    table.storage = *storage;
    table.database = table.location = (Str){0};
    table.kind = TABLE_MANAGED;
    table.temporary = false;
    table.view_text = (Str){0};
    table.constraints = (ConstraintList){0};
    TRY(transaction_write_folder(transaction, location, out));
    return fs_append_file(partition_write_new_file(*out, STR(METADATA), BUCKET_UNKNOWN)->path.ptr,
                          ddl_create_table(arena, &table));
}

Error *command_export(Context *context, const Statement *statement) {
    Arena *arena = context->arena;
    const Table *table;
    Str target;
    FsEntryList present;
    TRY(command_table(context, statement->table, "export", &table));
    TRY(command_locate(context, statement->transfer.path, &target));
    TRY(fs_list(arena, warehouse_path(context->warehouse, arena, target).ptr, &present));
    if (present.count > 0) return error_new(ERROR_SEMANTIC, "cannot export to %s, which is not empty", target.ptr);

    Transaction *transaction;
    PartitionWrite *write;
    PartitionList partitions;
    TRY(command_begin(context, NULL, NULL, &transaction));
    TRY(partitions_matching(context, table, &statement->partition, &partitions));
    TRY(export_definition(arena, transaction, target, *table, &table->storage, &write));

    arena = arena_create_child(arena);
    for (size_t i = 0; i < partitions.count; i++, arena_reset(arena)) {
        const Partition *partition = &partitions.at[i];
        TRY(check_exportable(partition));
        Str name =
            partition->values.count ? partition_name(arena, table->partition_columns, partition->values) : STR("data");
        TRY(export_definition(arena, transaction, path_join(arena, target, name), *table, partition->storage, &write));
        DataFileList files;
        TRY(copy_files(context->warehouse, arena, table, partition, write, &files));
        TRY(export_skipped_lines(arena, files, write));
    }
    return transaction_commit(transaction);
}

/* IMPORT. */

static Error *parse_definition(Context *context, Str text, AstTableName name, Table *out) {
    Statement *create;
    Table *table;
    TRY(parser_parse(context->arena, text, &create));
    if (create->kind != STATEMENT_CREATE_TABLE || create->create.query || create->create.like.name.ptr ||
        create->create.constraints.count > 0)
        return error_new(ERROR_DATA, "it holds no plain CREATE TABLE");
    TRY(definition_start(context, name.name.ptr ? name : (AstTableName){.name = create->table.name}, &table));
    *out = *table;
    return definition_from_clauses(context, &create->create, out);
}

static Error *read_metadata(const Context *context, Arena *arena, Str location, Str *out) {
    Str path = path_join(arena, warehouse_path(context->warehouse, arena, location), STR(METADATA));
    TRY(error_prefix(fs_read_file(arena, path.ptr, LIMIT_STATEMENT_BYTES, out), "%s is not an export", location.ptr));
    if (!str_starts_with(*out, STR("{"))) return NULL;
    return error_hint(
        error_new(ERROR_UNSUPPORTED, "%s was exported by Hive, whose metadata is not supported", location.ptr),
        "CREATE EXTERNAL TABLE over its files instead");
}

static Error *read_definition(Context *context, Str location, AstTableName name, Str *text, Table *out) {
    TRY(read_metadata(context, context->arena, location, text));
    Error *error = parse_definition(context, *text, name, out);
    if (error) error->span = (Span){0}; /* it points into the file */
    return error_prefix(error, "cannot import %s/" METADATA, location.ptr);
}

static Error *check_fits(const Table *exported, const Table *table, const Statement *statement) {
    const StorageDescriptor *a = &exported->storage, *b = &table->storage;
    const char *difference = table->kind == TABLE_VIEW                ? "it is a view"
                             : !columns_equal(a->columns, b->columns) ? "the columns differ"
                             : !columns_equal(exported->partition_columns, table->partition_columns)
                                 ? "the partition columns differ"
                             : statement->transfer.external && table->kind != TABLE_EXTERNAL ? "it is not external"
                             : statement->transfer.location.ptr ? "it has a location already"
                                                                : NULL;
    return difference ? error_new(ERROR_SEMANTIC, "cannot import into %s: %s", table->name.ptr, difference) : NULL;
}

/* The table to import into: the one of that name, or else the exported one with a location. */
static Error *choose_target(Context *context, const Statement *statement, Table *exported, Table **out) {
    TRY(catalog_find_table(context->warehouse, context->arena, exported->database, exported->name, out));
    if (*out) {
        TRY(check_fits(exported, *out, statement));
        if (storages_alike(context->arena, &exported->storage, &(*out)->storage) &&
            tables_read_alike(context->arena, exported, *out, &exported->storage))
            return NULL;
        return error_new(ERROR_SEMANTIC, "cannot import into %s: the formats or buckets differ", (*out)->name.ptr);
    }
    *out = exported;
    exported->kind = statement->transfer.external ? TABLE_EXTERNAL : TABLE_MANAGED;
    return statement->transfer.location.ptr ? command_locate(context, statement->transfer.location, &exported->location)
                                            : definition_usual_location(context, exported, &exported->location);
}

/* The files of a partition are written to a copy of the target table that has the partition's own storage. Partitions
 * that follow each other with the same definition share one copy. */
typedef struct {
    Context *context;
    const Statement *statement;
    Transaction *transaction;
    Table *table;
    LIST(Table *) copies;
    Str last_metadata; /* the text that the last copy was made from */
} Import;

static Error *table_for_partition(Import *import, Arena *scratch, const Partition *source, const Table **out) {
    Context *context = import->context;
    Str metadata;
    TRY(read_metadata(context, scratch, source->location, &metadata));
    if (import->copies.count == 0 || !str_equal(metadata, import->last_metadata)) {
        Table described = {0}, *copy = arena_copy(context->arena, import->table, sizeof *copy);
        TRY(read_definition(context, source->location, import->statement->table, &import->last_metadata, &described));
        if (source->values.count > 0) copy->storage = described.storage;
        LIST_PUSH(context->arena, &import->copies, copy);
    }
    *out = import->copies.at[import->copies.count - 1];
    return NULL;
}

static Error *import_partition(Import *import, Arena *scratch, Partition source) {
    Context *context = import->context;
    const Table *table;
    Partition *old;
    TRY(table_for_partition(import, scratch, &source, &table));
    TRY(catalog_find_partition(context->warehouse, scratch, table, source.values, &old));
    if (old && source.values.count > 0)
        return error_new(ERROR_SEMANTIC, "partition %s already exists",
                         partition_name(scratch, table->partition_columns, source.values).ptr);
    TRY(definition_check_vacant(context, table_partition_location(scratch, table, source.values)));

    PartitionWrite *write;
    TRY(transaction_write_partition(import->transaction, table, source.values, false, &write));
    TRY(import_skipped_lines(context, scratch, &source));
    return copy_files(context->warehouse, scratch, table, &source, write, &(DataFileList){0});
}

Error *command_import(Context *context, const Statement *statement) {
    Arena *arena = context->arena;
    Str source;
    Table *exported = ARENA_NEW(arena, Table), *table;
    PartitionSpec spec = {0};
    PartitionList found;
    TRY(command_locate(context, statement->transfer.path, &source));
    TRY(read_definition(context, source, statement->table, &(Str){0}, exported));
    TRY(choose_target(context, statement, exported, &table));
    if (statement->partition.keys.count > 0) TRY(bind_partition(context, table, &statement->partition, &spec));
    TRY(partitions_discover(context, table,
                            table->partition_columns.count ? source : path_join(arena, source, STR("data")), &found));

    Import import = {context, statement, .table = table};
    Arena *scratch = arena_create_child(arena);
    TRY(command_begin(context, table, NULL, &import.transaction));
    for (size_t i = 0; i < found.count; i++, arena_reset(scratch))
        if (partition_matches(&spec, found.at[i].values)) TRY(import_partition(&import, scratch, found.at[i]));
    if (import.copies.count == 0 && spec.given_count > 0)
        return error_at(ERROR_SEMANTIC, statement->partition.span, "the export has no such partition");

    if (table->id == 0) TRY(catalog_put_table(import.transaction, table));
    for (size_t i = 0; i < import.copies.count; i++) import.copies.at[i]->id = table->id;
    return transaction_commit(import.transaction);
}
