/* analyze.c: ANALYZE. It counts the rows of each file, checks that bucket files hold what they should, and with FOR
 * COLUMNS gathers the statistics of each partition's columns and of the whole table's. */
#include "engine/commands/ddl/definition.h"
#include "engine/commands/ddl/rewrite.h"
#include "engine/commands/ddl/summarizer.h"
#include "engine/commands/explain/explain.h"
#include "engine/executor/operator.h"
#include "engine/plan/builder.h"

/* Takes the rows of one partition: the chosen columns, then the name of each row's file. */
typedef struct {
    Sink sink;
    ColumnList columns;
    Summarizer **summarizers; /* for each worker, one for each column */
    StrSet file_names;
    _Atomic uint64_t *row_counts; /* for each of those */
} AnalyzeSink;

static Summarizer *summarizers_create(Arena *arena, ColumnList columns) {
    Summarizer *summarizers = ARENA_ARRAY(arena, Summarizer, columns.count);
    for (size_t i = 0; i < columns.count; i++) summarizers[i] = (Summarizer){.arena = arena, .column = columns.at[i]};
    return summarizers;
}

static AnalyzedColumnList summarizers_finish(Arena *arena, const Summarizer *summarizers, size_t count) {
    AnalyzedColumnList finished = {0};
    for (size_t i = 0; i < count; i++) LIST_PUSH(arena, &finished, summarizer_finish(arena, &summarizers[i]));
    return finished;
}

/* A scan's batch comes from one file. */
static Error *push(Sink *sink, Worker *worker, const Batch *batch) {
    AnalyzeSink *self = (AnalyzeSink *)sink;
    for (size_t i = 0; i < self->columns.count; i++)
        summarizer_add(&self->summarizers[worker->index][i], batch->columns[i], batch->count);
    self->row_counts[str_set_find(&self->file_names, cell_str(batch->columns[self->columns.count], 0))] += batch->count;
    return NULL;
}

/* Sets the files' row counts, and adds their values to `totals`. */
static Error *read_files(ExecContext *exec, Context *context, Arena *scratch, const Table *table, TableFileList files,
                         ColumnList columns, Summarizer *totals) {
    Plan *scan = partition_scan(context, table, files, columns);
    LIST_PUSH(context->arena, &scan->columns, build_column(context, STR("input__file__name"), type_of(TYPE_STRING)));
    LIST_PUSH(context->arena, &scan->scan.sources, (ScanColumn){.kind = SCAN_FILE_NAME});
    AnalyzeSink sink = {.sink = {.push = push, .needed = plan_output_set(scratch, scan)},
                        .columns = columns,
                        .summarizers = ARENA_ARRAY(scratch, Summarizer *, exec->worker_count),
                        .row_counts = ARENA_ARRAY(scratch, _Atomic uint64_t, files.count)};
    for (size_t i = 0; i < exec->worker_count; i++)
        sink.summarizers[i] = summarizers_create(arena_create_child(scratch), columns);
    for (size_t i = 0; i < files.count; i++)
        str_set_add(scratch, &sink.file_names, warehouse_location(context->warehouse, scratch, files.at[i].file.path));
    TRY(operator_run(exec, scan, &sink.sink));

    for (size_t i = 0; i < files.count; i++) {
        files.at[i].file.facts.has_row_count = true;
        files.at[i].file.facts.row_count = sink.row_counts[i];
    }
    for (size_t worker = 0; worker < exec->worker_count; worker++)
        for (size_t i = 0; i < columns.count; i++) summarizer_merge(&totals[i], &sink.summarizers[worker][i]);
    return NULL;
}

static Error *choose_columns(Arena *arena, const AstAnalyze *ast, const Table *table, ColumnList *out) {
    ColumnList all = table->storage.columns;
    for (size_t i = 0; ast->for_columns && ast->columns.count == 0 && i < all.count; i++)
        if (!type_is_nested(all.at[i].type)) LIST_PUSH(arena, out, all.at[i]);
    for (size_t i = 0, position; i < ast->columns.count; i++) {
        TRY(definition_find_column(arena, all, ast->columns.at[i], &position));
        if (type_is_nested(all.at[position].type))
            return error_at(ERROR_SEMANTIC, ast->columns.at[i].span, "only columns of primitive types have statistics");
        if (column_index(*out, all.at[position].name) == STR_NOT_FOUND) LIST_PUSH(arena, out, all.at[position]);
    }
    return NULL;
}

typedef struct {
    DataFileList files;
    AnalyzedColumnList columns;
} AnalyzedPartition;

static Error *analyze_partition(ExecContext *exec, Context *context, Arena *scratch, const Table *table,
                                const Partition *partition, ColumnList columns, Summarizer *totals,
                                AnalyzedPartition *out) {
    TableFileList files;
    Summarizer *own = summarizers_create(scratch, columns);
    TRY(partition_files(context, table, partition, &files));
    if (files.count > 0) TRY(read_files(exec, context, scratch, table, files, columns, own));
    out->columns = summarizers_finish(context->arena, own, columns.count);
    for (size_t i = 0; i < columns.count; i++) summarizer_merge(&totals[i], &own[i]);

    for (size_t i = 0; i < files.count; i++) LIST_PUSH(context->arena, &out->files, files.at[i].file);
    return partition->storage->bucketing.count ? check_bucket_files(context, table, partition, out->files) : NULL;
}

Error *command_analyze(Context *context, const Statement *statement) {
    Arena *arena = context->arena;
    const Table *table;
    ColumnList columns = {0};
    Transaction *transaction;
    PartitionList partitions;
    TRY(command_table(context, statement->table, "analyze", &table));
    TRY(choose_columns(arena, &statement->analyze, table, &columns));
    TRY(command_begin(context, table, NULL, &transaction));
    TRY(partitions_matching(context, table, &statement->partition, &partitions));
    if (statement->analyze.noscan) return NULL; /* files and bytes are counted whenever they are asked for */

    ExecContext *exec = exec_context_create(context);
    Arena *scratch = arena_create_child(arena);
    Summarizer *totals = summarizers_create(arena_create_child(arena), columns);
    AnalyzedPartition *results = ARENA_ARRAY(arena, AnalyzedPartition, partitions.count);
    for (size_t i = 0; i < partitions.count; i++, arena_reset(scratch))
        TRY(analyze_partition(exec, context, scratch, table, &partitions.at[i], columns, totals, &results[i]));

    /* Other sessions wait from here on, so all the reading came first. */
    for (size_t i = 0; i < partitions.count; i++) {
        TRY(transaction_set_verified(transaction, table, &partitions.at[i], results[i].files));
        TRY(catalog_put_statistics(transaction, table, partitions.at[i].values, results[i].columns));
    }
    bool whole_table = true;
    for (size_t i = 0; i < statement->partition.keys.count; i++) whole_table &= !statement->partition.keys.at[i].value;
    if (whole_table)
        TRY(catalog_put_statistics(transaction, table, (StrList){0}, summarizers_finish(arena, totals, columns.count)));
    return transaction_commit(transaction);
}
