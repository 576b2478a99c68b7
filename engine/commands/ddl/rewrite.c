#include "engine/commands/ddl/rewrite.h"

#include "base/interrupt.h"
#include "engine/commands/dml/insert.h"
#include "engine/plan/builder.h"

Error *partition_files(Context *context, const Table *table, const Partition *partition, TableFileList *out) {
    TableAccess access = context_table_access(context);
    return table_snapshot(&access, context->arena, table, (PartitionList){(Partition *)partition, 1, 1}, out);
}

Plan *partition_scan(Context *context, const Table *table, TableFileList files, ColumnList columns) {
    Arena *arena = context->arena;
    Plan *plan = plan_create(arena, PLAN_SCAN, NULL);
    plan->scan = (Scan){.table = table, .alias = table->name, .files = files};
    for (size_t i = 0; i < columns.count; i++) {
        Column column = columns.at[i];
        ScanColumn source = {SCAN_DATA, column_index(table->storage.columns, column.name)};
        if (source.index == STR_NOT_FOUND)
            source = (ScanColumn){SCAN_PARTITION, column_index(table->partition_columns, column.name)};
        LIST_PUSH(arena, &plan->columns, build_column(context, column.name, column.type));
        LIST_PUSH(arena, &plan->scan.sources, source);
    }
    return plan;
}

static Error *decode_file(TableReader *reader, Arena *scratch, const TableFile *file, size_t column_count) {
    TRY(table_reader_start(reader, &(TableSplit){.file = file, .end = file->file.size}));
    for (;; arena_reset(scratch)) {
        size_t count;
        TRY(interrupt_check());
        TRY(table_reader_next(reader, scratch, &count));
        if (count == 0) return NULL;
        Selection rows = selection_all(scratch, count);
        for (size_t i = 0; i < column_count; i++) TRY(table_reader_column(reader, scratch, i, rows, &(Vector *){NULL}));
    }
}

/* A field of text that is not of its column's type reads as NULL. Written back as NULL, it would be lost for good. */
static Error *check_fields_parse(Context *context, const Scan *scan) {
    if (!scan->files.at[0].layout->format->serde->text) return NULL;
    Arena *arena = arena_create_child(context->arena), *scratch = arena_create_child(arena);
    bool *wanted = ARENA_ARRAY(arena, bool, scan->sources.count);
    for (size_t i = 0; i < scan->sources.count; i++) wanted[i] = true;
    BadValues unparsed = {0};
    TableRead read = {.warehouse = context->warehouse,
                      .table = scan->table,
                      .columns = scan->sources,
                      .wanted = wanted,
                      .batch_rows = BATCH_ROWS,
                      .bad_values = &unparsed};

    TableReader *reader = table_reader_create(arena, &read);
    for (const TableFile *file = scan->files.at; file < LIST_END(scan->files); file++)
        if (file->file.size > 0) TRY(decode_file(reader, scratch, file, scan->sources.count));
    arena_reset(arena);
    if (unparsed.count == 0) return NULL;
    return error_hint(error_new(ERROR_DATA, "rewriting the files would lose values that now read as NULL, such as %s",
                                unparsed.first),
                      "CHANGE the column to a string to keep them, or INSERT OVERWRITE the table with its own rows");
}

static Error *write_again(Context *context, Transaction *transaction, const Table *from, TableFileList files,
                          const Table *to) {
    ColumnList columns = table_all_columns(context->arena, to);
    Plan *scan = partition_scan(context, from, files, columns);
    TRY(check_fields_parse(context, &scan->scan));
    Insert insert = {
        .query = {.plan = scan, .columns = columns}, .table = to, .static_values = files.at[0].partition->values};
    return write_rows(context, transaction, &insert);
}

/* This is no overwrite, which would also remove a file that arrived after the listing. */
Error *partition_rewrite(Context *context, Transaction *transaction, const Table *from, TableFileList files,
                         const Table *to) {
    /* A statement may rewrite thousands of partitions, so all that one needs is freed before the next. */
    ArenaMark mark = arena_mark(context->arena);
    Context inner = *context;
    inner.differences = (StrSet){0};
    transaction_start_rewrite(transaction);
    TRY(write_again(&inner, transaction, from, files, to));
    arena_rewind(context->arena, mark);

    for (size_t i = 0; i < files.count; i++)
        TRY(transaction_replace_file(transaction, to, files.at[i].partition, &files.at[i].file));
    return NULL;
}

/* COMPACT and CONCATENATE. There are no delta files to apply, so both merge the files of each bucket into one. */

static bool is_compact(Arena *arena, const Table *table, TableFileList files) {
    size_t bucket_count = table->storage.bucketing.count;
    if (bucket_count == 0 || files.count == 0) return files.count <= 1;
    bool *seen = ARENA_ARRAY(arena, bool, bucket_count);
    for (size_t i = 0; i < files.count; i++) {
        int bucket = files.at[i].file.bucket;
        if (files.at[i].partition->storage != &table->storage || bucket == BUCKET_UNKNOWN || seen[bucket]) return false;
        seen[bucket] = true;
    }
    return true;
}

static Error *check_compaction(const Alteration *alteration) {
    const AstAlter *alter = &alteration->statement->alter;
    const Table *table = alteration->table;
    Str kind = alter->name.text;
    if (!property_flag(table->properties, "transactional", false))
        return error_hint(error_new(ERROR_SEMANTIC, "cannot compact %s, which is not transactional", table->name.ptr),
                          "use CONCATENATE, or INSERT OVERWRITE the table with its own rows");
    if (!str_is(kind, "major") && !str_is(kind, "minor") && !str_is(kind, "rebalance"))
        return error_at(ERROR_SEMANTIC, alter->name.span, "a compaction is 'major', 'minor' or 'rebalance'");
    return NULL;
}

/* A text file may hold fields that the table does not read, which rewriting it would lose. */
static Error *check_concatenation(const Alteration *alteration) {
    const Table *table = alteration->table;
    StrList values;
    if (table->partition_columns.count > 0)
        TRY(partitions_full_values(alteration->context, table, &alteration->statement->partition, &values));
    if (!table_owns_files(table))
        return error_new(ERROR_SEMANTIC, "cannot concatenate the files of %s, which is external", table->name.ptr);
    if (table->storage.format->container->holds_lines && !table_is_transactional(table))
        return error_hint(
            error_new(ERROR_SEMANTIC, "cannot concatenate the files of %s, which are text", table->name.ptr),
            "INSERT OVERWRITE the table with its own rows");
    return NULL;
}

Error *alter_compact(Alteration *alteration) {
    Context *context = alteration->context;
    const Table *table = alteration->original;
    PartitionList partitions;
    TRY(alteration->statement->alter.kind == ALTER_COMPACT ? check_compaction(alteration)
                                                           : check_concatenation(alteration));
    TRY(partitions_matching(context, table, &alteration->statement->partition, &partitions));
    for (size_t i = 0; i < partitions.count; i++) {
        TableFileList files;
        TRY(partition_files(context, table, &partitions.at[i], &files));
        if (!is_compact(context->arena, table, files))
            TRY(partition_rewrite(context, alteration->transaction, table, files, table));
    }
    return NULL;
}
