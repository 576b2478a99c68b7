#include "engine/commands/dml/merge.h"

#include "engine/binder/bind.h"
#include "engine/commands/dml/insert.h"
#include "engine/executor/execute.h"
#include "engine/functions/assignment.h"
#include "engine/optimizer/optimize.h"
#include "engine/plan/builder.h"
#include "storage/metadata/partition.h"
#include "storage/transaction/transaction.h"

/* The scan of the table being changed is the only one that reads row positions. */
static Error *find_scanned_files(Plan **slot, void *files) {
    const Plan *plan = *slot;
    for (size_t i = 0; plan->kind == PLAN_SCAN && i < plan->columns.count; i++)
        if (plan->scan.sources.at[i].kind == SCAN_ROW_POSITION) *(TableFileList *)files = plan->scan.files;
    return NULL;
}

/* Runs the query, which also computes the changes. */
static Error *find_changed_files(Context *context, Plan *query, TableFileList *out) {
    Arena *arena = context->arena;
    BatchList batches = {0};
    TRY(optimize_plan(context, &query));
    TRY(execute_collect(context, query, &batches));
    StrSet names = {0};
    for (size_t i = 0; i < batches.count; i++)
        for (size_t row = 0; row < batches.at[i].count; row++)
            str_set_add(arena, &names, cell_str(batches.at[i].columns[0], row));

    TableFileList scanned = {0};
    TRY(plan_rewrite(&query, find_scanned_files, &scanned));
    for (size_t i = 0; i < scanned.count; i++) {
        Str name = warehouse_location(context->warehouse, arena, scanned.at[i].file.path);
        if (str_set_find(&names, name) != STR_NOT_FOUND) LIST_PUSH(arena, out, scanned.at[i]);
    }
    if (out->count != names.items.count)
        return error_new(ERROR_UNSUPPORTED, "cannot change rows in a folder that two partitions share");
    return NULL;
}

/* Lets only the rows of these files pass. The conditions on partition columns spare the optimiser the listing of other
 * partitions. */
static void restrict_to_files(Context *context, Plan *filter, TableFileList files) {
    Arena *arena = context->arena;
    const Plan *scan = filter->inputs.at[0];
    TableRead read = {.warehouse = context->warehouse, .table = scan->scan.table, .columns = scan->scan.sources};
    for (size_t column = 0; column < scan->columns.count; column++) {
        if (read.columns.at[column].kind != SCAN_PARTITION && read.columns.at[column].kind != SCAN_FILE_NAME) continue;
        ExprList args = EXPR_LIST(arena, plan_column_expr(arena, scan->columns.at[column]));
        bool has_null = false;
        for (size_t i = 0; i < files.count; i++) {
            LIST_PUSH(arena, &args, expr_constant(arena, table_constant_column(&read, arena, &files.at[i], column)));
            has_null |= expr_is_null(args.at[i + 1]);
        }
        if (has_null) continue;
        LIST_PUSH(arena, &filter->exprs,
                  files.count ? build_call(context, "in", args) : expr_int(arena, TYPE_BOOLEAN, false));
    }
}

Error *merge_statement(Context *context, const AstMerge *ast) {
    BoundMerge merge;
    TRY(bind_merge(context, ast, &merge));
    const Table *table = merge.insert.table;
    Transaction *transaction;
    TRY(transaction_begin(context->warehouse, context->arena, (TableList){&table, 1, 1}, &transaction));

    TableFileList files = {0};
    TRY(find_changed_files(context, merge.changed_files, &files));
    restrict_to_files(context, merge.old_rows, files);

    transaction_start_rewrite(transaction);
    TRY(write_insert(context, transaction, &merge.insert));
    for (size_t i = 0; i < files.count; i++)
        TRY(transaction_replace_file(transaction, table, files.at[i].partition, &files.at[i].file));
    assignment_losses_report(context, merge.insert.losses);
    return transaction_commit(transaction);
}
