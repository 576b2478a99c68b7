/* file_selection.c: decides what each scan reads. Conditions on partition columns are answered from the metastore,
 * so that other partitions' folders are not even listed; those on bucket columns choose among the files; and ranges are
 * passed on to formats that can skip blocks. */
#include "engine/context/table_access.h"
#include "engine/functions/evaluate.h"
#include "engine/optimizer/passes.h"
#include "engine/optimizer/physical/bucket_pruning.h"
#include "engine/optimizer/rewrite/conditions.h"
#include "storage/catalog/catalog.h"
#include "storage/metadata/partition.h"

#include <math.h>

/* Partitions and files are taken as a batch of rows, with the columns that are `known`, and filtered like any other.
 * Conditions that this settles are taken out of the scan. */
static Selection rows_that_may_match(Arena *arena, Plan *scan, ColumnSet known, const Batch *batch) {
    Selection chosen = selection_all(arena, batch->count);
    ExprList left = {0};
    for (size_t i = 0; i < scan->exprs.count; i++) {
        const Expr *condition = scan->exprs.at[i];
        bool settled = expr_reads_only(condition, known);
        const Expr *test = settled ? condition : condition_implied(arena, condition, known);
        if (test && chosen.count) {
            Selection rows = chosen;
            Error *failure = evaluate_filter(evaluator_create(arena, test, scan->columns), arena, batch, &rows);
            /* It fails the statement only if a row reaches it. */
            if (failure)
                settled = false;
            else
                chosen = rows;
            error_free(failure);
        }
        if (!settled) LIST_PUSH(arena, &left, condition);
    }
    scan->exprs = left;
    return chosen;
}

static void prune_partitions(Arena *arena, Plan *scan, PartitionList *partitions) {
    ColumnSet known = {0};
    Batch batch = batch_create(arena, scan->columns.count, partitions->count);
    for (size_t i = 0; i < scan->columns.count; i++) {
        ScanColumn source = scan->scan.sources.at[i];
        if (source.kind != SCAN_PARTITION) continue;
        column_set_add(arena, &known, scan->columns.at[i].id);
        batch.columns[i] = partition_column_vector(arena, scan->scan.table, *partitions, source.index);
    }

    Selection chosen = rows_that_may_match(arena, scan, known, &batch);
    partitions->count = 0;
    FOR_EACH_ROW (row, chosen) partitions->at[partitions->count++] = partitions->at[row];
}

static void prune_files_by_name(const Context *context, Plan *scan) {
    Arena *arena = context->arena;
    TableFileList *files = &scan->scan.files;
    for (size_t i = 0; i < scan->columns.count; i++) {
        if (scan->scan.sources.at[i].kind != SCAN_FILE_NAME) continue;
        ColumnSet known = {0};
        column_set_add(arena, &known, scan->columns.at[i].id);
        Batch batch = batch_create(arena, scan->columns.count, files->count);
        batch.columns[i] = vector_create(arena, scan->columns.at[i].type, files->count);
        for (size_t row = 0; row < files->count; row++)
            batch.columns[i]->strs[row] = warehouse_location(context->warehouse, arena, files->at[row].file.path);

        Selection chosen = rows_that_may_match(arena, scan, known, &batch);
        files->count = 0;
        FOR_EACH_ROW (row, chosen) files->at[files->count++] = files->at[row];
    }
}

/* Ranges. */

static void bound_by_values(Arena *arena, const Expr *condition, ColumnId column, ColumnBound *bound) {
    ExprList values = {0};
    if (!condition_values(arena, condition, column, &values)) return;
    ColumnBound range = {.column = bound->column};
    for (size_t i = 0; i < values.count; i++) {
        const Vector *value = values.at[i]->value;
        if (cell_is_null(value, 0)) return;
        if (!range.low || cell_compare(value, 0, range.low, 0) < 0) range.low = value;
        if (!range.high || cell_compare(value, 0, range.high, 0) > 0) range.high = value;
    }
    *bound = range;
}

/* The range that the scan's conditions leave one of its columns. Either end, or both, may be open. */
static ColumnBound find_bound(Arena *arena, const Plan *scan, size_t position) {
    PlanColumn column = scan->columns.at[position];
    ColumnBound open = {.column = scan->scan.sources.at[position].index}, bound = open;
    for (size_t k = 0; k < scan->exprs.count; k++) {
        RangeTest range = condition_as_range(scan->exprs.at[k]);
        if (range.operand && range.operand->column == column.id)
            *(range.is_upper ? &bound.high : &bound.low) = range.limit;
    }
    bound_by_values(arena, expr_all(arena, scan->exprs), column.id, &bound);

    const Vector *either = bound.high ? bound.high : bound.low;
    if (!either || type_is_nested(column.type) || !type_equal(either->type, column.type)) return open;
    /* NaN is above every other double, and files leave it out of their statistics. */
    if (column.type->phys == PHYS_DOUBLE && (!bound.high || isnan(cell_double(bound.high, 0)))) return open;
    return bound;
}

/* Returns the ranges of the partition columns, and keeps those of the others in the scan. */
static const PartitionRange *find_bounds(Arena *arena, Plan *plan) {
    Scan *scan = &plan->scan;
    PartitionRange *ranges = ARENA_ARRAY(arena, PartitionRange, scan->table->partition_columns.count);
    ColumnSet tested = {0};
    expr_list_columns(arena, plan->exprs, &tested);

    for (size_t i = 0; i < plan->columns.count; i++) {
        if (!column_set_has(tested, plan->columns.at[i].id)) continue;
        ColumnBound bound = find_bound(arena, plan, i);
        if (scan->sources.at[i].kind == SCAN_PARTITION)
            ranges[bound.column] = (PartitionRange){bound.low ? partition_value_of(arena, bound.low, 0) : (Str){0},
                                                    bound.high ? partition_value_of(arena, bound.high, 0) : (Str){0}};
        /* A sample by size takes leading rows, and skipping some would change which. */
        if (scan->sources.at[i].kind == SCAN_DATA && (bound.low || bound.high) && !size_sample_is_set(scan->sample))
            LIST_PUSH(arena, &scan->bounds, bound);
    }
    return ranges;
}

/* Files. */

static Error *add_files(Optimizer *optimizer, Scan *scan) {
    TableAccess access = context_table_access(optimizer->context);
    TableFileList files;
    TRY(table_snapshot(&access, optimizer->arena, scan->table, scan->partitions, &files));
    /* An empty file of no known bucket would rule out the shortcuts for nothing. */
    for (size_t i = 0; i < files.count; i++)
        if (files.at[i].file.size || files.at[i].file.bucket != BUCKET_UNKNOWN)
            LIST_PUSH(optimizer->arena, &scan->files, files.at[i]);
    return NULL;
}

static Error *list_scan(Plan **slot, void *context) {
    Optimizer *optimizer = context;
    Arena *arena = optimizer->arena;
    Plan *plan = *slot;
    if (plan->kind != PLAN_SCAN || plan->scan.files.at) return NULL;
    Scan *scan = &plan->scan;
    scan->files = (TableFileList){0};
    TRY(catalog_partitions_within(optimizer->context->warehouse, arena, scan->table, find_bounds(arena, plan),
                                  &scan->partitions));
    if (scan->table->partition_columns.count && plan->exprs.count) prune_partitions(arena, plan, &scan->partitions);

    TRY(add_files(optimizer, scan));
    scan->listed_file_count = scan->files.count;
    if (plan->exprs.count == 0 || size_sample_is_set(scan->sample)) return NULL;
    prune_files_by_name(optimizer->context, plan);
    if (scan->table->storage.bucketing.count) prune_buckets(optimizer, plan);
    return NULL;
}

Error *list_files(Optimizer *optimizer, Plan **slot) {
    return plan_rewrite(slot, list_scan, optimizer);
}
