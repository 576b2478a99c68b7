/* PARTITION (...) clauses, and the NULL partition. */
#include "engine/binder/binder_internal.h"

#include "base/types/convert.h"
#include "base/types/number.h"
#include "storage/catalog/warehouse.h"
#include "storage/metadata/partition.h"

#include <math.h>

static Error *find_column(Arena *arena, const Table *table, AstName name, size_t *out) {
    ColumnList columns = table->partition_columns;
    *out = column_index(columns, name.text);
    if (*out != STR_NOT_FOUND) return NULL;
    if (columns.count == 0) return SEMANTIC_ERROR(name.span, "table %.*s is not partitioned", STR_ARG(table->name));
    StrList names = {0};
    for (size_t i = 0; i < columns.count; i++) LIST_PUSH(arena, &names, columns.at[i].name);
    Error *error =
        SEMANTIC_ERROR(name.span, "%.*s is not a partition column of %.*s", STR_ARG(name.text), STR_ARG(table->name));
    if (str_closest(name.text, names).len) return error_suggest(error, name.text, names);
    return error_hint(error, "it is partitioned by %.*s", STR_ARG(str_join(arena, names, ", ")));
}

/* As in Hive, 1.5 means the partition 1 of an int column, and 'abc' the partition 'ab' of a varchar(2). */
static void warn_if_cut(const Context *context, const Column *column, Str typed, Str value) {
    double number = 0;
    bool has_fraction = type_is_integer(column->type) && double_parse(typed, &number) && number != trunc(number);
    if (!value.ptr || !(has_fraction || (column->type->length && value.len < str_trim(typed).len))) return;
    context_notice(context, NOTICE_WARNING,
                   str_format(context->arena, "a value did not fit partition column %.*s: '%.*s' became '%.*s'",
                              STR_ARG(column->name), STR_ARG(typed), STR_ARG(value)));
}

/* A literal's text is the value: ds=007 is '007' in a string column. */
static Error *bind_value(Context *context, const Column *column, const AstExpr *ast, Str *out) {
    Str text = ast->kind == AST_NULL ? STR(DEFAULT_PARTITION_NAME) : ast->text;
    bool has_suffix = ast->kind == AST_NUMBER && text.ptr[text.len - 1] > '9';
    if (ast->kind > AST_STRING || (has_suffix && text.ptr[0] != '-')) {
        const Expr *value = NULL;
        TRY(bind_expression(context, ast, (PlanColumnList){0}, &value));
        if (value->kind != EXPR_CONSTANT) return SEMANTIC_ERROR(ast->span, "a partition value must be a constant");
        text = cell_text(context->arena, value->value, 0);
    }
    TRY(context_refuse_unset(context, text, ast->span));
    if (text.len && str_equal(text, warehouse_null_partition(context->warehouse))) {
        *out = text;
        return NULL;
    }
    TRY(error_place(partition_value_parse(context->arena, column, text, out), ast->span));
    warn_if_cut(context, column, text, *out);
    return NULL;
}

Error *bind_partition(Context *context, const Table *table, const AstPartition *partition, PartitionSpec *out) {
    Arena *arena = context->arena;
    size_t count = table->partition_columns.count;
    bool *given = ARENA_ARRAY(arena, bool, count), *named = ARENA_ARRAY(arena, bool, count);
    *out = (PartitionSpec){.values = {ARENA_ARRAY(arena, Str, count), count, count}, .given = given};

    for (size_t i = 0; i < partition->keys.count; i++) {
        const AstPartitionKey *key = &partition->keys.at[i];
        size_t index = 0;
        TRY(find_column(arena, table, key->column, &index));
        if (named[index])
            return SEMANTIC_ERROR(key->column.span, "partition column %.*s is named twice", STR_ARG(key->column.text));
        named[index] = true;
        if (!key->value) continue;
        if (!str_is(key->comparison, "="))
            return SEMANTIC_ERROR(key->column.span, "a partition column can be compared only with = here");
        TRY(bind_value(context, &table->partition_columns.at[index], key->value, &out->values.at[index]));
        given[index] = true;
        out->given_count++;
    }
    return NULL;
}

static bool is_text_partition(const Binder *binder, const Expr *expr) {
    return expr->kind == EXPR_COLUMN && column_set_has(binder->text_partitions, expr->column);
}

void partition_follow(Binder *binder, const Plan *plan) {
    if (binder->text_partitions.word_count == 0) return;
    for (size_t i = 0; i < plan->inputs.count; i++) partition_follow(binder, plan->inputs.at[i]);
    for (size_t i = 0; i < plan->exprs.count; i++) {
        ColumnId made = plan_column_made_by(plan, i);
        if (made && is_text_partition(binder, plan->exprs.at[i]))
            column_set_add(binder->arena, &binder->text_partitions, made);
    }
}

const Expr *partition_null_test(Binder *binder, const Expr *test) {
    Context *context = binder->context;
    Arena *arena = binder->arena;
    bool is_null = expr_calls(test, FN_IS_NULL);
    if (!is_null && !expr_calls(test, FN_IS_NOT_NULL)) return test;
    const Expr *column = test->args.at[0];
    if (!is_text_partition(binder, column)) return test;
    const Expr *marker =
        expr_constant(arena, partition_value_vector(arena, column->type, warehouse_null_partition(context->warehouse)));
    const Expr *by_name = BUILD_CALL(context, is_null ? "=" : "<>", column, marker);
    return expr_special(arena, is_null ? EXPR_OR : EXPR_AND, test->type, EXPR_LIST(arena, test, by_name));
}
