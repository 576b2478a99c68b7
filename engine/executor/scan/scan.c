/* scan.c: the table scan operator. It leaves out the files that runtime filters rule out, cuts the others into splits,
 * and packs those into tasks for the workers' scanners. */
#include "engine/executor/operators.h"
#include "engine/executor/query_state.h"
#include "engine/executor/scan/runtime_filter.h"
#include "engine/executor/scan/scanner.h"
#include "storage/metadata/bucket_hash.h"
#include "storage/metadata/partition.h"

#include <math.h>

/* Opening a file costs about as much as reading this much of one. */
enum { FILE_COST_BYTES = 16 << 10 };
/* A row costs at least as much as this many bytes of text, however well it is compressed. */
enum { ROW_COST_BYTES = 32 };
enum { ENOUGH_TASKS_PER_WORKER = 16, FEWEST_TASK_ROWS = 20000 };

/* Dynamic partition pruning, and the same for buckets. */

static bool partition_may_match(Arena *arena, const Plan *plan, size_t column, const RuntimeFilter *filter,
                                const Partition *partition) {
    Str value = partition->values.at[plan->scan.sources.at[column].index];
    return runtime_filter_select(filter, arena, partition_value_vector(arena, plan->columns.at[column].type, value), 1)
        .count;
}

static bool bucket_may_match(const int32_t *hashes, size_t count, const TableFile *file) {
    for (size_t i = 0; i < count; i++)
        if ((int)bucket_of_hash(hashes[i], (uint32_t)file->partition->storage->bucketing.count) == file->file.bucket)
            return true;
    return false;
}

static TableFileList files_that_may_match(Arena *arena, const Plan *plan, FilteredColumn filtered,
                                          const RuntimeFilter *filter, TableFileList files) {
    if (filter->is_empty) return (TableFileList){0};
    bool by_partition = plan->scan.sources.at[filtered.column].kind == SCAN_PARTITION;
    if (!by_partition && !(filtered.picks_buckets && filter->few_keys)) return files;

    int32_t *hashes = ARENA_ARRAY(arena, int32_t, filter->few_key_count);
    if (!by_partition) {
        Vector *keys = vector_retype(arena, filter->few_keys, plan->columns.at[filtered.column].type);
        bucket_hash(plan->scan.table->storage.bucketing.version, &keys, 1, selection_all(arena, filter->few_key_count),
                    hashes);
    }

    TableFileList kept = {0};
    for (const TableFile *file = files.at; file < LIST_END(files); file++)
        if (by_partition ? partition_may_match(arena, plan, filtered.column, filter, file->partition)
                         : bucket_may_match(hashes, filter->few_key_count, file))
            LIST_PUSH(arena, &kept, *file);
    return kept;
}

/* Tasks. */

typedef struct {
    const ExecContext *exec;
    const ScanSetup *setup;
    Sink *sink;
    TableSplitList splits;
    IndexList task_ends; /* into splits: small files share a task */
    Arena **arenas;      /* by worker */
    Scanner **scanners;
} ScanTasks;

static Error *scan_task(void *state, Worker *worker, size_t index) {
    const ScanTasks *scan = state;
    Scanner **scanner = &scan->scanners[worker->index];
    if (!*scanner) *scanner = scanner_create(scan->arenas[worker->index], scan->setup);

    ArenaMark mark = arena_mark(worker->scratch);
    for (size_t i = index ? scan->task_ends.at[index - 1] : 0; i < scan->task_ends.at[index]; i++) {
        const TableSplit *split = &scan->splits.at[i];
        TRY(scanner_start(*scanner, split));
        Batch batch;
        do {
            if (sink_is_full(scan->sink) || task_abandoned(worker->task)) return NULL;
            TRY(scanner_next(*scanner, worker->scratch, &batch));
            TRY(sink_push(scan->sink, worker, &batch));
            arena_rewind(worker->scratch, mark);
        } while (batch.count);
        exec_add_progress(scan->exec, split->end - split->start);
    }
    return NULL;
}

/* Only where a row's position does not depend on its split may the size of splits depend on an estimate. */
static bool is_columnar(const TableFile *file) {
    return file->layout->format->container->skips_rows;
}

typedef struct {
    uint64_t weight; /* how many times more work the files are than their size suggests */
    bool has_few_rows;
} ScanWork;

/* A small columnar file can hold millions of rows. One of a single block gets a task for each worker if it outputs
 * enough rows, for the sake of the operators above. */
static ScanWork estimate_work(const ExecContext *exec, Arena *arena, const Plan *plan, TableFileList files) {
    uint64_t bytes = 0, task_bytes = exec->query->task_bytes;
    for (size_t i = 0; i < files.count; i++) bytes += files.at[i].file.size;
    double workers = (double)exec->worker_count, most_tasks = workers * ENOUGH_TASKS_PER_WORKER;
    if (workers == 1 || bytes == 0 || (double)bytes >= most_tasks * (double)task_bytes || !is_columnar(files.at))
        return (ScanWork){.weight = 1};

    double rows = plan->scan.statistics.rows;
    TableRead no_columns = {.warehouse = exec->context->warehouse, .table = plan->scan.table, .batch_rows = BATCH_ROWS};
    if (rows == 0) rows = table_statistics(arena, &no_columns, files).rows;
    double by_input = rows * ROW_COST_BYTES / (double)task_bytes,
           by_output = floor(plan->estimated_rows / FEWEST_TASK_ROWS);
    bool has_few_rows = by_input < workers && by_output > 1 && !size_sample_is_set(plan->scan.sample);
    double tasks = has_few_rows ? fmin(by_output, workers) : fmin(by_input, most_tasks);
    return (ScanWork){(uint64_t)fmax(tasks * (double)task_bytes / (double)bytes, 1), has_few_rows};
}

static void make_tasks(Arena *arena, ScanTasks *scan, const Plan *plan, TableFileList files, uint64_t weight) {
    uint64_t task_bytes = scan->exec->query->task_bytes;
    TableSplitList splits = table_splits(arena, files, task_bytes, plan->scan.sample);
    LIST(uint64_t) costs = {0};
    for (TableSplit *rest = splits.at; rest < LIST_END(splits); rest++) {
        uint64_t cost = (rest->end - rest->start) * (is_columnar(rest->file) ? weight : 1);
        uint64_t parts = is_columnar(rest->file) ? (cost + task_bytes - 1) / task_bytes : 1;
        for (uint64_t left = parts; left > 0; left--) {
            TableSplit part = *rest;
            rest->start = part.end = part.start + (rest->end - rest->start) / left;
            LIST_PUSH(arena, &scan->splits, part);
            LIST_PUSH(arena, &costs, cost / parts + FILE_COST_BYTES);
        }
    }
    scan->task_ends = exec_pack_tasks(scan->exec, arena, costs.at, costs.count);
}

Error *scan_run(ExecContext *exec, Arena *arena, const Plan *plan, Sink *sink) {
    TableFileList files = plan->scan.files;
    for (size_t i = 0; i < plan->scan.filtered.count; i++) {
        const RuntimeFilter *filter = runtime_filter_find(exec, plan->scan.filtered.at[i].filter);
        if (filter) files = files_that_may_match(arena, plan, plan->scan.filtered.at[i], filter, files);
    }

    ScanWork work = estimate_work(exec, arena, plan, files);
    ScanSetup *setup = scan_setup(exec, arena, plan, sink->needed);
    if (work.has_few_rows) scan_setup_few_rows(setup);

    ScanTasks scan = {.exec = exec,
                      .setup = setup,
                      .sink = sink,
                      .arenas = ARENA_ARRAY(arena, Arena *, exec->worker_count),
                      .scanners = ARENA_ARRAY(arena, Scanner *, exec->worker_count)};
    for (size_t i = 0; i < exec->worker_count; i++) scan.arenas[i] = arena_create_child(arena);

    make_tasks(arena, &scan, plan, files, work.weight);
    return exec_run_tasks(exec, scan.task_ends.count, sink, scan_task, &scan);
}
