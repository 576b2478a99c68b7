#include "engine/commands/dml/insert.h"

#include "engine/binder/bind.h"
#include "engine/context/table_access.h"
#include "engine/executor/sink/partitioner.h"
#include "engine/functions/assignment.h"
#include "engine/optimizer/optimize.h"

typedef struct {
    Sink sink;
    size_t data_column_count;
    Partitioner *partitioner;
    FileSink *files;
    atomic_size_t row_count;
} InsertSink;

static Error *push_rows(Sink *sink, Worker *worker, const Batch *batch) {
    InsertSink *self = (InsertSink *)sink;
    uint32_t *file_of_row = arena_alloc(worker->scratch, batch->count * sizeof *file_of_row);
    TRY(partitioner_route(self->partitioner, worker, batch, file_of_row));
    atomic_fetch_add_explicit(&self->row_count, batch->count, memory_order_relaxed);
    Batch data = {batch->count, self->data_column_count, batch->columns};
    return file_sink_add_rows(self->files, worker, &data, file_of_row);
}

static Error *end_task(Sink *sink, Worker *worker) {
    return file_sink_end_task(((InsertSink *)sink)->files, worker);
}

/* Rows reach each file in the plan's order, so sorting them all sorts every file. */
static Plan *sorted_as_table(Arena *arena, Plan *rows, SortColumnList sorted_by) {
    if (sorted_by.count == 0) return rows;
    PlanColumnList columns = plan_output(arena, rows);
    Plan *sort = plan_create(arena, PLAN_SORT, rows);
    for (size_t i = 0; i < sorted_by.count; i++) {
        SortColumn key = sorted_by.at[i];
        LIST_PUSH(arena, &sort->exprs, plan_column_expr(arena, columns.at[key.column]));
        LIST_PUSH(arena, &sort->sort.orders, (SortOrder){.descending = key.descending, .nulls_first = !key.descending});
    }
    return sort;
}

static Error *prepare_spec(const Context *context, const Insert *insert, const StorageDescriptor *storage,
                           WriteSpec *spec) {
    TableAccess access = context_table_access(context);
    TRY(table_layout(&access, context->arena, insert->table, storage, &spec->layout));
    if (!insert->table) {
        spec->layout.columns = insert->query.columns;
        spec->layout.settings.allows_lossy_values = true; /* a directory's reader chose the format, so only warn */
    }
    spec->lossy_values = ARENA_NEW(context->arena, BadValues);
    return storage->format->container->prepare_write(context->arena, spec);
}

static void explain_ignored_settings(const Context *context, size_t buckets) {
    if (!settings_bool(context->settings, "hive.enforce.bucketing"))
        context_notice(
            context, NOTICE_LESSON,
            STR("hive.enforce.bucketing=false has no effect: since Hive 2, rows always go to their buckets"));
    int64_t reducers = settings_int(context->settings, "mapred.reduce.tasks");
    if (reducers > 0 && (size_t)reducers != buckets)
        context_notice(context, NOTICE_LESSON,
                       str_format(context->arena,
                                  "mapred.reduce.tasks=%lld has no effect: a table of %zu buckets gets %zu files",
                                  (long long)reducers, buckets, buckets));
}

static void explain_tiny_partitions(const Context *context, size_t rows, size_t partitions) {
    enum { FEWEST_PARTITIONS = 8 };
    if (partitions < FEWEST_PARTITIONS || rows >= 2 * partitions) return;
    context_notice(context, NOTICE_LESSON,
                   str_format(context->arena,
                              "%zu rows made %zu partitions, each a folder: a column of nearly unique values suits "
                              "CLUSTERED BY better",
                              rows, partitions));
}

static void warn_of_lossy_values(const Context *context, const BadValues *lossy) {
    if (lossy->count == 0) return;
    context_notice(context, NOTICE_WARNING,
                   str_format(context->arena,
                              "%zu value(s) will read back differently, as in Hive, since the format writes "
                              "them like others (STORED AS ORC keeps them); the first: %s",
                              lossy->count, lossy->first));
}

/* The partition that the insert names, if it exists. With dynamic partitions, all of the table's. */
static Error *find_old_partitions(const Context *context, const Insert *insert, PartitionList *out) {
    const Table *table = insert->table;
    if (insert->static_values.count < table->partition_columns.count || table->partition_columns.count == 0)
        return catalog_partitions(context->warehouse, context->arena, table, out);
    Partition *partition;
    TRY(catalog_find_partition(context->warehouse, context->arena, table, insert->static_values, &partition));
    *out = (PartitionList){partition, partition != NULL, partition != NULL};
    return NULL;
}

static Error *check_immutable(const Context *context, const Insert *insert) {
    const Table *table = insert->table;
    if (insert->overwrite || !str_is_nocase(property_get(table->properties, "immutable"), "true")) return NULL;
    PartitionList partitions = {0};
    DataFileList files = {0};
    TRY(find_old_partitions(context, insert, &partitions));
    for (size_t i = 0; i < partitions.count && files.count == 0; i++)
        TRY(catalog_files(context->warehouse, context->arena, table, &partitions.at[i], &files));
    if (files.count == 0) return NULL;
    return error_hint(error_new(ERROR_SEMANTIC, "table %.*s is immutable, and already has data", STR_ARG(table->name)),
                      "use INSERT OVERWRITE, or unset the table property 'immutable'");
}

Error *write_rows(Context *context, Transaction *transaction, const Insert *insert) {
    const StorageDescriptor *storage = insert->table ? &insert->table->storage : &insert->directory_storage;
    if (storage->bucketing.count) explain_ignored_settings(context, storage->bucketing.count);
    Plan *plan = sorted_as_table(context->arena, insert->query.plan, storage->bucketing.sorted_by);
    TRY(optimize_plan(context, &plan));

    WriteSpec *spec = ARENA_NEW(context->arena, WriteSpec);
    TRY(prepare_spec(context, insert, storage, spec));
    ExecContext *exec = exec_context_create(context);
    InsertSink sink = {
        .sink = {.push = push_rows, .end_task = end_task, .needed = plan_output_set(context->arena, plan)},
        .data_column_count = spec->layout.columns.count};
    TRY(file_sink_create(exec, spec, &sink.files));
    TRY(partitioner_create(exec, transaction, insert, codec_extension(spec->file_codec), sink.files,
                           &sink.partitioner));
    TRY(operator_run(exec, plan, &sink.sink));

    explain_tiny_partitions(context, sink.row_count, partitioner_folder_count(sink.partitioner));
    TRY(file_sink_finish(sink.files));
    warn_of_lossy_values(context, spec->lossy_values);
    return NULL;
}

Error *write_insert(Context *context, Transaction *transaction, const Insert *insert) {
    PartitionList existing = {0};
    if (insert->table && insert->table->id) TRY(check_immutable(context, insert));
    if (insert->table && insert->if_not_exists && insert->static_values.count)
        TRY(find_old_partitions(context, insert, &existing));
    return existing.count ? NULL : write_rows(context, transaction, insert);
}

Error *insert_statement(Context *context, const Statement *statement) {
    InsertList inserts = {0};
    TRY(bind_inserts(context, statement, &inserts));
    TableList targets = {0};
    for (size_t i = 0; i < inserts.count; i++)
        if (inserts.at[i].table) LIST_PUSH(context->arena, &targets, inserts.at[i].table);

    Transaction *transaction;
    TRY(transaction_begin(context->warehouse, context->arena, targets, &transaction));
    for (size_t i = 0; i < inserts.count; i++) TRY(write_insert(context, transaction, &inserts.at[i]));
    assignment_losses_report(context, inserts.at[0].losses);
    return transaction_commit(transaction);
}
