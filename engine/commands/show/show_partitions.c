/* show_partitions.c: SHOW PARTITIONS. Its WHERE and ORDER BY see the NULL partition as NULL, whatever the column's
 * type. */
#include "engine/commands/commands_internal.h"
#include "engine/commands/show/listing.h"
#include "engine/functions/evaluate.h"

#include <stdlib.h>

typedef struct {
    Context *context;
    PlanColumnList columns;
    Batch values;
    Selection rows;
    LIST(Vector *) keys;
    SortOrderList orders;
} PartitionRows;

/* Turns comparisons with the NULL partition's name into IS [NOT] NULL. */
static AstExpr *name_as_null(Arena *arena, const AstExpr *expr) {
    AstExpr *copy = arena_copy(arena, expr, sizeof *expr);
    bool compares = expr->kind == AST_CALL && (str_is(expr->text, "=") || str_is(expr->text, "<>"));
    copy->args = (AstExprList){0};
    for (size_t i = 0; i < expr->args.count; i++) {
        const AstExpr *arg = expr->args.at[i];
        if (compares && arg->kind == AST_STRING && str_is(arg->text, DEFAULT_PARTITION_NAME))
            copy->text = str_is(expr->text, "=") ? STR("isnull") : STR("isnotnull");
        else
            LIST_PUSH(arena, &copy->args, name_as_null(arena, arg));
    }
    return copy;
}

static Error *compute(PartitionRows *rows, const AstExpr *ast, Vector **out) {
    Arena *arena = rows->context->arena;
    const Expr *expr;
    TRY(bind_expression(rows->context, name_as_null(arena, ast), rows->columns, &expr));
    return evaluate(evaluator_create(arena, expr, rows->columns), arena, &rows->values, rows->rows, out);
}

static int compare_rows(const void *a, const void *b, void *context) {
    const PartitionRows *rows = context;
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    for (size_t i = 0; i < rows->keys.count; i++) {
        const Vector *key = rows->keys.at[i];
        int order = cell_compare(key, left, key, right);
        bool reversed = cell_is_null(key, left) || cell_is_null(key, right) ? !rows->orders.at[i].nulls_first
                                                                            : rows->orders.at[i].descending;
        if (order != 0) return reversed ? -order : order;
    }
    return (left > right) - (left < right);
}

static Error *filter_and_sort(PartitionRows *rows, const Statement *statement) {
    Arena *arena = rows->context->arena;
    Vector *result = NULL;
    if (statement->show.where) TRY(compute(rows, statement->show.where, &result));
    if (result && result->type->kind != TYPE_BOOLEAN)
        return error_at(ERROR_SEMANTIC, statement->show.where->span, "WHERE needs a boolean condition");
    uint32_t *kept = ARENA_ARRAY(arena, uint32_t, rows->values.count);
    size_t count = 0;
    FOR_EACH_ROW (row, rows->rows) {
        if (!result || (!cell_is_null(result, row) && cell_int(result, row))) kept[count++] = (uint32_t)row;
    }
    rows->rows = (Selection){kept, count};
    for (size_t i = 0; i < statement->show.order_by.count; i++) {
        TRY(compute(rows, statement->show.order_by.at[i].expr, &result));
        LIST_PUSH(arena, &rows->keys, result);
        LIST_PUSH(arena, &rows->orders, bind_sort_order(rows->context, &statement->show.order_by.at[i]));
    }
    qsort_r(kept, count, sizeof *kept, compare_rows, rows);
    return NULL;
}

Error *command_show_partitions(Context *context, const Statement *statement) {
    Arena *arena = context->arena;
    const Table *table;
    PartitionList partitions;
    TRY(bind_table(context, statement->table, &table));
    ColumnList columns = table->partition_columns;
    if (columns.count == 0)
        return error_at(ERROR_SEMANTIC, statement->table.span, "%s is not a partitioned table", table->name.ptr);
    TRY(partitions_list(context, table, &statement->partition, &partitions));

    PartitionRows rows = {context, bind_columns(context, columns), batch_create(arena, columns.count, partitions.count),
                          .rows = selection_all(arena, partitions.count)};
    for (size_t column = 0; column < columns.count; column++) {
        Vector *vector = rows.values.columns[column] = partition_column_vector(arena, table, partitions, column);
        for (size_t i = 0; i < partitions.count; i++)
            if (!partitions.at[i].values.at[column].ptr) cell_set_null(vector, i);
    }
    TRY(filter_and_sort(&rows, statement));
    StrList names = {0};
    for (size_t i = (size_t)statement->show.limit.offset;
         i < rows.rows.count && (!statement->show.limit.present || names.count < (size_t)statement->show.limit.count);
         i++)
        LIST_PUSH(arena, &names, partition_name(arena, columns, partitions.at[rows.rows.rows[i]].values));
    return listing_of_column(context, "partition", names);
}
