/* Queries as wholes: WITH, VALUES, and the result that leaves the statement. */
#include "engine/binder/binder_internal.h"

#include "base/limits.h"
#include "engine/functions/coerce.h"
#include "storage/catalog/catalog.h"

/* WITH. Each use of a name binds its query anew, so that filters and columns can be pushed into each on its own. */

Error *query_open_with(Binder *binder, Scope *outer, AstCteList with) {
    if (with.count == 0) return NULL;
    if (with.count > LIMIT_RELATIONS)
        return error_at(ERROR_LIMIT, with.at[0].name.span, "WITH may name at most %d queries", LIMIT_RELATIONS);
    for (size_t i = 0; i < with.count; i++)
        for (size_t j = 0; j < i; j++)
            if (str_equal(with.at[i].name.text, with.at[j].name.text))
                return SEMANTIC_ERROR(with.at[i].name.span, "WITH names %.*s twice", STR_ARG(with.at[i].name.text));
    WithNames *names = ARENA_NEW(binder->arena, WithNames);
    *names = (WithNames){binder->source.with, with, ARENA_ARRAY(binder->arena, bool, with.count), outer};
    binder->source.with = names;
    return NULL;
}

static Error *expand_named(Binder *binder, const WithNames *names, size_t index, Span span, Relation *out) {
    const AstCte *named = &names->queries.at[index];
    const WithNames *current = binder->source.with;
    TRY(binder_descend(binder, named->query->depth, span));
    binder->source.with = names;
    names->open[index] = true;
    TRY(query_bind(binder, names->scope, named->query, out));
    names->open[index] = false;
    binder->source.with = current;
    binder->depth -= named->query->depth;
    return from_rename(out, named->name.text, named->columns);
}

/* Inside its own query, a name means what it would without that WITH. */
Error *query_bind_named(Binder *binder, AstTableName name, Relation *out) {
    bool circular = false;
    *out = (Relation){0};
    for (const WithNames *names = binder->source.with; names && !name.database.len; names = names->outer) {
        for (size_t i = 0; i < names->queries.count; i++) {
            if (!str_equal(names->queries.at[i].name.text, name.name)) continue;
            if (!names->open[i]) return expand_named(binder, names, i, name.span, out);
            circular = true;
        }
    }
    if (!circular) return NULL;
    Table *table = NULL;
    TRY(catalog_find_table(binder->context->warehouse, binder->arena, binder->source.database, name.name, &table));
    return table ? NULL
                 : SEMANTIC_ERROR(name.span, "WITH query %.*s is defined in terms of itself", STR_ARG(name.name));
}

/* VALUES. */

static Error *bind_rows(Binder *binder, AstExprRows rows, ExprList defaults, ExprList *out) {
    Scope scope = scope_create(binder, NULL, (Relation){0});
    scope.clause = (Clause){"VALUES", 0};
    for (size_t row = 0; row < rows.count; row++) {
        AstExprList cells = rows.at[row];
        if (cells.count != rows.at[0].count)
            return SEMANTIC_ERROR(cells.at[0]->span, "the number of values is %zu here, but %zu in the first row",
                                  cells.count, rows.at[0].count);
        for (size_t i = 0; i < cells.count; i++) {
            const Expr *cell = NULL;
            if (i < defaults.count && expression_is_default(cells.at[i]))
                cell = defaults.at[i];
            else
                TRY(expression_bind(&scope, cells.at[i], &cell));
            LIST_PUSH(binder->arena, out, cell);
        }
    }
    return NULL;
}

static Error *shared_type(Arena *arena, AstExprRows rows, ExprList cells, size_t column, const Type **out) {
    *out = type_of(TYPE_VOID);
    for (size_t row = 0; row < rows.count; row++) {
        const Type *next = cells.at[row * rows.at[0].count + column]->type;
        const Type *common = type_equal(*out, next) ? next : coerce_common(arena, COMMON_FOR_VALUE, *out, next);
        if (!common)
            return SEMANTIC_ERROR(rows.at[row].at[column]->span, "this value is %.*s, but those above it are %.*s",
                                  STR_ARG(type_name(arena, next)), STR_ARG(type_name(arena, *out)));
        *out = common;
    }
    return NULL;
}

/* From version 3 on, Hive gives the values a type that they share before it casts them to the column's, and a shared
 * decimal may have fewer places than either. */
static Error *report_rounding(Binder *binder, AstExprRows rows, ExprList cells, size_t column, const Type *stored) {
    if (stored->kind != TYPE_DECIMAL || settings_hive_version(binder->context->settings) < 3) return NULL;
    const Type *shared = NULL;
    error_free(shared_type(binder->arena, rows, cells, column, &shared));

    for (size_t row = 0; row < rows.count && shared->kind == TYPE_DECIMAL; row++)
        if (MIN_OF(cells.at[row * rows.at[0].count + column]->type->scale, stored->scale) > shared->scale)
            return context_unlike_hive(binder->context, HIVE_DIFFERS, rows.at[row].at[column]->span,
                                       "Hive rounds a column of these VALUES to %d places", shared->scale);
    return NULL;
}

static Error *bind_values(Binder *binder, const AstQuery *query, Relation *out) {
    Arena *arena = binder->arena;
    AstExprRows rows = query->rows;
    InsertedValues target = query == binder->inserted_values.query ? binder->inserted_values : (InsertedValues){0};
    Plan *plan = plan_create(arena, PLAN_VALUES, NULL);
    AstExprList first = rows.at[0];
    if (first.count > LIMIT_COLUMNS)
        return error_at(ERROR_LIMIT, first.at[0]->span, "a row may have at most %d values", LIMIT_COLUMNS);
    if (!target.query) TRY(binder_extension(binder, query->span, 3, "VALUES outside INSERT"));
    plan->values.row_count = rows.count;
    TRY(bind_rows(binder, rows, target.defaults, &plan->exprs));

    for (size_t i = 0; i < first.count; i++) {
        const Type *type = NULL;
        bool is_stored = target.columns.count == first.count;
        TRY(is_stored ? report_rounding(binder, rows, plan->exprs, i, target.columns.at[i].type)
                      : shared_type(arena, rows, plan->exprs, i, &type));
        for (size_t row = 0; row < rows.count; row++) {
            const Expr **cell = &plan->exprs.at[row * first.count + i];
            Span span = binder_place(binder, rows.at[row].at[i]->span);
            TRY(is_stored ? insert_assign(binder, &target.columns.at[i], span, cell)
                          : resolve_cast(binder->context, span, *cell, type, cell));
        }
        Str name = first.at[i]->alias.len ? first.at[i]->alias : str_format(arena, "col%zu", i + 1);
        LIST_PUSH(arena, &plan->columns, build_column(binder->context, name, plan->exprs.at[i]->type));
    }
    *out = (Relation){.plan = plan, .columns = binder_named_columns(arena, plan->columns)};
    return NULL;
}

/* Any query. */

Error *query_bind(Binder *binder, Scope *outer, const AstQuery *query, Relation *out) {
    const WithNames *with = binder->source.with;
    *out = (Relation){0};
    TRY(query_open_with(binder, outer, query->with));
    switch (query->kind) {
    case AST_SELECT: TRY(select_bind(binder, outer, query, out)); break;
    case AST_VALUES: TRY(bind_values(binder, query, out)); break;
    case AST_SET_OPERATION: TRY(set_operation_bind(binder, outer, query->operands, out)); break;
    }
    partition_follow(binder, out->plan);
    if (query->kind != AST_SELECT) TRY(order_relation(binder, outer, query, out));
    binder->source.with = with;
    return NULL;
}

static bool is_ordered(const AstQuery *query) {
    return query->order_by.count || (query->operands.count == 1 && is_ordered(query->operands.at[0].query));
}

BoundQuery query_result(Binder *binder, Relation result) {
    Context *context = binder->context;
    BoundQuery out = {.plan = plan_create(binder->arena, PLAN_PROJECT, result.plan), .inputs = binder->inputs};
    bool qualify = settings_bool(context->settings, "hive.resultset.use.unique.column.names");
    for (size_t i = 0; i < result.columns.count; i++) {
        const NamedColumn *column = &result.columns.at[i];
        build_output(context, out.plan, column->name, column->value);
        LIST_PUSH(binder->arena, &out.columns, (Column){.name = column->name, .type = column->value->type});
        LIST_PUSH(binder->arena, &out.headers, qualify && column->header.len ? column->header : column->name);
    }

    if (result.reducer) {
        build_output(context, out.plan, STR("reducer"), result.reducer);
        out.reducer_count = (size_t)settings_int(context->settings, "mapred.reduce.tasks");
    }
    return out;
}

Error *query_bind_outermost(Binder *binder, const AstQuery *query, BoundQuery *out) {
    Relation result;
    binder->outermost = query;
    TRY(query_bind(binder, NULL, query, &result));
    if (!binder->defining_view) TRY(strict_checks_apply(binder->context, query, result.plan));
    *out = query_result(binder, result);
    out->ordered = is_ordered(query);
    return NULL;
}
