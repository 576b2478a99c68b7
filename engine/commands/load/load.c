#include "engine/commands/load/load.h"

#include "base/interrupt.h"
#include "engine/commands/commands_internal.h"
#include "engine/commands/dml/insert.h"
#include "engine/commands/load/csv_conversion.h"
#include "engine/commands/load/load_check.h"
#include "engine/commands/load/text_clean.h"
#include "engine/context/table_access.h"
#include "engine/executor/scan/file_scan.h"
#include "storage/catalog/data_files.h"

typedef struct {
    Context *context;
    const Statement *statement;
    const Table *table;
    PartitionSpec partition;
    Transaction *transaction;
    LoadSource source;
    bool checked;         /* the files are text that has been read through */
    bool is_other_layout; /* they are not read as the table's own files are */
} Load;

/* The source. */

static Error *add_files(Arena *arena, const FsEntry *entry, LoadSource *source) {
    if (path_is_hidden(entry->name)) return NULL;
    if (entry->kind != FS_FILE && entry->kind != FS_FOLDER)
        return error_new(ERROR_DATA, "cannot load %s, which is not a file or a folder", entry->path.ptr);

    DataFile only = manifest_describe((Manifest){0}, 0, entry->name, entry);
    DataFileList files = {&only, 1, 1};
    if (entry->kind == FS_FOLDER) TRY(data_files_list(arena, entry->path, NULL, &files));
    for (size_t i = 0; i < files.count; i++)
        LIST_PUSH(arena, &source->files, (LoadFile){.original = files.at[i], .data = files.at[i]});
    return NULL;
}

static Error *suggest_file(const Context *context, Error *error, Str location) {
    Arena *arena = context->arena;
    Str path = warehouse_path(context->warehouse, arena, location);
    FsEntryList entries = {0};
    StrList names = {0};
    error_free(fs_list(arena, path_parent(arena, path).ptr, &entries));
    for (size_t i = 0; i < entries.count; i++) LIST_PUSH(arena, &names, entries.at[i].name);
    return error_suggest(error_hint(error, "looked for %s", location.ptr), path_name(path), names);
}

static Error *find_files(Load *load) {
    Context *context = load->context;
    const Statement *statement = load->statement;
    FsEntryList matches = {0};
    Str location;
    TRY(context_refuse_unset(context, statement->load.path, statement->load.path_span));
    TRY(warehouse_locate(context->warehouse, context->arena, statement->load.path, statement->load.local, &location));
    TRY(warehouse_glob(context->warehouse, context->arena, statement->load.path, statement->load.local, &matches));
    for (size_t i = 0; i < matches.count; i++) TRY(add_files(context->arena, &matches.at[i], &load->source));
    if (load->source.files.count) return NULL;

    Error *error = error_at(ERROR_SEMANTIC, statement->load.path_span, "no files match the path '%.*s'",
                            STR_ARG(statement->load.path));
    if (matches.count) return error_hint(error, "names that start with . or _ are hidden, and are not loaded");
    if (statement->load.local) return suggest_file(context, error, location);
    return error_hint(error, "without LOCAL a path is in the warehouse's file system (see dfs -ls); for a file of your "
                             "own, write LOAD DATA LOCAL INPATH");
}

/* Partition columns that were given no value are the last ones in the files. */
static Error *describe_files(Load *load) {
    Arena *arena = load->context->arena;
    const Table *table = load->table;
    LoadSource *source = &load->source;
    const AstFileFormat *named = &load->statement->load.file_format;
    source->table = table;
    TableAccess access = context_table_access(load->context);
    TRY(table_layout(&access, arena, table, &table->storage, &source->layout));
    if (named->serde.len)
        TRY(error_place(format_choose(named->input_class, named->serde, &source->layout.format), named->span));

    source->layout.columns = (ColumnList){0};
    for (size_t i = 0; i < table->storage.columns.count; i++)
        LIST_PUSH(arena, &source->layout.columns, table->storage.columns.at[i]);
    for (size_t i = 0; i < table->partition_columns.count; i++)
        if (!load->partition.given[i]) LIST_PUSH(arena, &source->layout.columns, table->partition_columns.at[i]);
    return NULL;
}

/* Whether the files themselves go into the table, rather than their rows. */
static bool loads_by_copying(const Load *load) {
    const Table *table = load->table;
    return table->storage.bucketing.count == 0 && load->source.layout.format == table->storage.format &&
           !load->is_other_layout && load->partition.given_count == table->partition_columns.count;
}

static Error *name_copies(Load *load) {
    PartitionWrite *write;
    TRY(transaction_write_partition(load->transaction, load->table, load->partition.values,
                                    load->statement->load.overwrite, &write));
    for (size_t i = 0; i < load->source.files.count; i++) {
        LoadFile *file = &load->source.files.at[i];
        file->copy = partition_write_new_file(write, path_name(file->original.path), BUCKET_UNKNOWN);
    }
    return NULL;
}

/* Checking. */

static Error *convert_by_headers(Load *load) {
    LoadSource *source = &load->source;
    Arena *arena = arena_create_child(load->context->arena);
    for (LoadFile *file = source->files.at; file < LIST_END(source->files); file++) {
        const CsvHeader *header;
        Str path;
        arena_reset(arena);
        TRY(csv_find_header(arena, &source->options, &file->data, &header));
        if (!header) continue;
        TRY(csv_plan_conversion(arena, &source->options, header, file));
        if (!file->conversion.len) continue;

        file->conversion = str_copy(load->context->arena, file->conversion);
        TRY(transaction_scratch_path(load->transaction, &path));
        TRY(csv_convert(load->context, &source->options, header, file, path));
    }
    return NULL;
}

static bool is_delimited(const TextOptions *options) {
    return options->in_lines && !options->serde->split_record;
}

static Error *check_as_declared(Load *load) {
    LoadSource *source = &load->source;
    TRY(load_check_formats(load->context, source));
    if (!source->layout.format->container->holds_lines || !settings_bool(load->context->settings, "hivelet.load.check"))
        return NULL;

    load->checked = true;
    TRY(text_options_for_reading(load->context->arena, &source->layout, &source->options));
    if (is_delimited(&source->options) && source->layout.columns.count > 1) TRY(convert_by_headers(load));
    /* Delimited text is loaded in this layout or not at all, so the check can copy it as it goes. */
    if (is_delimited(&source->options) && loads_by_copying(load)) TRY(name_copies(load));
    return load_check_text(load->context, source);
}

/* A table that is not delimited text takes a spreadsheet's export too, by way of delimited text that can hold any
 * value. Says whether all the files have a header, and if so changes their layout. */
static bool adopt_delimited_layout(Load *load) {
    Arena *arena = load->context->arena;
    LoadSource *source = &load->source;
    FileLayout layout = {
        .format = format_find(STR("textfile")), .columns = source->layout.columns, .settings = source->layout.settings};
    property_set(arena, &layout.properties, STR("escape.delim"), STR("\\"));

    TextOptions options;
    Error *failure = text_options_for_reading(arena, &layout, &options);
    const CsvHeader *header = NULL;
    for (size_t i = 0; !failure && (i == 0 || header) && i < source->files.count; i++) {
        ArenaMark mark = arena_mark(arena);
        failure = csv_find_header(arena, &options, &source->files.at[i].data, &header);
        arena_rewind(arena, mark);
    }
    if (!failure && header) source->layout = layout;
    error_free(failure);
    return !failure && header;
}

static Error *check_files(Load *load) {
    const Format *format = load->source.layout.format;
    Error *failure = check_as_declared(load);
    bool is_other_format = !format->container->holds_lines || format->serde->text->split_record;
    if (!failure || failure->code != ERROR_DATA || !is_other_format || load->source.layout.columns.count == 1 ||
        !settings_bool(load->context->settings, "hivelet.load.check") || !adopt_delimited_layout(load))
        return failure;
    error_free(failure);
    load->is_other_layout = true;
    return check_as_declared(load);
}

/* Loading by copying. */

static Error *copy_files(Load *load) {
    Arena *arena = arena_create_child(load->context->arena);
    if (!load->source.files.at[0].copy) TRY(name_copies(load));
    for (size_t i = 0; i < load->source.files.count; i++, arena_reset(arena)) {
        const LoadFile *file = &load->source.files.at[i];
        bool is_changed = file->conversion.len || clean_is_needed(&file->clean);
        DataFile *copy = file->copy;
        copy->facts.has_row_count = load->checked;
        copy->facts.row_count = file->clean.row_count;
        /* Setting skip.header.line.count afterwards must hide a header that is still there, and nothing else. */
        copy->facts.has_skipped_lines = is_changed && !file->may_have_header;

        if (!is_changed && file->copied > 0 && file->copied == file->data.size) continue;
        if (file->copied > 0) TRY(fs_remove(copy->path.ptr));
        TRY(interrupt_check());
        TRY(is_changed ? clean_copy(arena, &load->source.options, file, codec_of_path(file->original.path), copy->path)
                       : fs_copy_file(file->data.path.ptr, copy->path.ptr));
    }
    return NULL;
}

/* Loading by INSERT. */

/* The files, or clean copies of those that have lines to drop. */
static Error *list_clean_files(Load *load, DataFileList *out) {
    Arena *arena = arena_create_child(load->context->arena);
    for (size_t i = 0; i < load->source.files.count; i++, arena_reset(arena)) {
        const LoadFile *file = &load->source.files.at[i];
        DataFile data = file->data;
        if (clean_drops_lines(&file->clean)) {
            FsEntry entry;
            TRY(transaction_scratch_path(load->transaction, &data.path));
            TRY(clean_copy(arena, &load->source.options, file, CODEC_NONE, data.path));
            TRY(fs_stat(data.path.ptr, &entry));
            data.size = entry.size;
        }
        LIST_PUSH(load->context->arena, out, data);
    }
    return NULL;
}

/* Adds the partition values that were given, so that the query has all partition columns, in order. */
static void add_given_values(const Load *load, BoundQuery *query) {
    Arena *arena = load->context->arena;
    ColumnList partition_columns = load->table->partition_columns, columns = {0};
    PlanColumnList read = query->plan->columns;
    size_t data_count = load->table->storage.columns.count, next = 0;

    Plan *project = plan_create(arena, PLAN_PROJECT, query->plan);
    for (size_t i = 0; i < data_count + partition_columns.count; i++) {
        bool given = i >= data_count && load->partition.given[i - data_count];
        Column column = given ? partition_columns.at[i - data_count] : query->columns.at[next];
        LIST_PUSH(arena, &columns, column);
        LIST_PUSH(arena, &project->exprs,
                  given ? expr_constant(arena, partition_value_vector(arena, column.type,
                                                                      load->partition.values.at[i - data_count]))
                        : plan_column_expr(arena, read.at[next++]));
    }
    project->columns = bind_columns(load->context, columns);
    *query = (BoundQuery){.plan = project, .columns = columns};
}

static Error *insert_rows(Load *load) {
    Context *context = load->context;
    const FileLayout *layout = &load->source.layout;
    DataFileList files = {0};
    TRY(list_clean_files(load, &files));
    BoundQuery query = {.plan = file_scan_plan(context->arena, *layout, bind_columns(context, layout->columns), files),
                        .columns = layout->columns};

    /* Unlike INSERT, LOAD lets a column with a value follow one without. */
    AstInsert how = {.overwrite = load->statement->load.overwrite, .span = load->statement->table.span};
    if (load->partition.given_count == load->table->partition_columns.count)
        how.partition = load->statement->partition;
    else
        add_given_values(load, &query);
    Insert insert;
    TRY(bind_insert_rows(context, &how, load->table, query, &insert));
    return write_insert(context, load->transaction, &insert);
}

static Error *bind_target(Load *load) {
    const Statement *statement = load->statement;
    TRY(command_table(load->context, statement->table, "load into", &load->table));
    const Table *table = load->table;
    TRY(bind_partition(load->context, table, &statement->partition, &load->partition));
    if (statement->partition.keys.count == 0 || statement->partition.keys.count == table->partition_columns.count)
        return NULL;
    return error_hint(error_at(ERROR_SEMANTIC, statement->partition.span, "PARTITION must name every partition column"),
                      "one that is named without a value is read from the last fields of each line");
}

/* Files that are added to a partition are of its own format, which may no longer be the table's. As with INSERT, they
 * have the table's columns. */
static Error *adopt_partition_storage(Load *load) {
    Context *context = load->context;
    const PartitionSpec *spec = &load->partition;
    if (load->statement->load.overwrite || spec->given_count == 0 || spec->given_count < spec->values.count)
        return NULL;
    Partition *partition;
    TRY(catalog_find_partition(context->warehouse, context->arena, load->table, spec->values, &partition));
    if (!partition) return NULL;

    Table *table = arena_copy(context->arena, load->table, sizeof *table);
    table->properties = table_format_properties(context->arena, load->table, partition->storage);
    table->storage = *partition->storage;
    storage_set_columns(context->arena, &table->storage, load->table->storage.columns, (Str){0}, (Str){0});
    load->table = table;
    return NULL;
}

Error *load_statement(Context *context, const Statement *statement) {
    Load load = {.context = context, .statement = statement};
    TRY(bind_target(&load));
    TRY(command_begin(context, load.table, NULL, &load.transaction));
    TRY(adopt_partition_storage(&load));

    TRY(describe_files(&load));
    TRY(find_files(&load));
    TRY(check_files(&load));

    TRY(loads_by_copying(&load) ? copy_files(&load) : insert_rows(&load));
    for (size_t i = 0; !statement->load.local && i < load.source.files.count; i++) {
        const LoadFile *file = &load.source.files.at[i];
        if (!file->loses_fields) TRY(transaction_remove_file(load.transaction, file->original.path, &file->original));
    }
    return transaction_commit(load.transaction);
}
