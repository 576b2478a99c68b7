/* INSERT: matches a query's columns to those of its target. */
#include "engine/binder/binder_internal.h"

#include "storage/metadata/partition.h"

/* How the target's columns get their values. */
typedef struct {
    Binder *binder;
    const Table *table;
    ColumnList columns;    /* data, then partition columns */
    size_t first_dynamic;  /* the position of the first partition column that the query must give */
    StrList static_values; /* for the partition columns before it */
    ColumnList given;      /* those that the query gives, in its order */
} InsertTarget;

static Error *check_dynamic(const Context *context, const AstInsert *how, const PartitionSpec *spec) {
    Span span = how->partition.keys.count ? how->partition.span : how->span;
    if (how->if_not_exists) return SEMANTIC_ERROR(span, "IF NOT EXISTS needs a value for every partition column");
    if (!settings_bool(context->settings, "hive.exec.dynamic.partition"))
        return error_hint(SEMANTIC_ERROR(span, "dynamic partitions are turned off"),
                          "SET hive.exec.dynamic.partition=true, or give every partition column a value");
    if (spec->given_count == 0 &&
        str_is_nocase(settings_get(context->settings, "hive.exec.dynamic.partition.mode"), "strict"))
        return error_hint(SEMANTIC_ERROR(span, "in strict mode, at least one partition column needs a value"),
                          "SET hive.exec.dynamic.partition.mode=nonstrict");
    return NULL;
}

static Error *bind_static_partitions(Context *context, const AstInsert *how, InsertTarget *target) {
    ColumnList columns = target->table->partition_columns;
    PartitionSpec spec;
    TRY(bind_partition(context, target->table, &how->partition, &spec));
    if (how->partition.keys.count && how->partition.keys.count < columns.count)
        return error_hint(SEMANTIC_ERROR(how->partition.span, "PARTITION must name all %zu partition columns of %.*s",
                                         columns.count, STR_ARG(target->table->name)),
                          "a column named without a value takes its values from the query");

    for (size_t i = 0; i < spec.given_count; i++) {
        if (!spec.given[i])
            return SEMANTIC_ERROR(how->partition.span,
                                  "the dynamic partition column %.*s cannot come before one with a value",
                                  STR_ARG(columns.at[i].name));
        LIST_PUSH(context->arena, &target->static_values, spec.values.at[i]);
    }
    target->first_dynamic = target->table->storage.columns.count + spec.given_count;
    return spec.given_count < columns.count ? check_dynamic(context, how, &spec) : NULL;
}

ColumnList insert_all_columns(Arena *arena, const Table *table) {
    ColumnList all = {0}, data = table->storage.columns;
    for (size_t i = 0; i < data.count + table->partition_columns.count; i++)
        LIST_PUSH(arena, &all, i < data.count ? data.at[i] : table->partition_columns.at[i - data.count]);
    return all;
}

Error *insert_pick_columns(Context *context, AstNameList names, ColumnList *columns) {
    Arena *arena = context->arena;
    ColumnList allowed = *columns, listed = {0};
    for (size_t i = 0; i < names.count; i++) {
        AstName name = names.at[i];
        size_t index = column_index(allowed, name.text);
        if (index >= allowed.count)
            return scope_unknown_column(arena, binder_named_columns(arena, bind_columns(context, allowed)), name);
        if (column_index(listed, name.text) != STR_NOT_FOUND)
            return SEMANTIC_ERROR(name.span, "column %.*s is listed twice", STR_ARG(name.text));
        LIST_PUSH(arena, &listed, allowed.at[index]);
    }
    if (names.count) *columns = listed;
    return NULL;
}

static Error *bind_target(Binder *binder, const AstInsert *how, const Table *table, InsertTarget *target) {
    Context *context = binder->context;
    *target = (InsertTarget){binder, table, .columns = insert_all_columns(context->arena, table)};
    if (table->kind == TABLE_VIEW)
        return SEMANTIC_ERROR(how->table.span, "%.*s is a view, and cannot be written to", STR_ARG(table->name));
    TRY(bind_static_partitions(context, how, target));
    for (size_t i = 0; i < target->columns.count; i++)
        if (i < table->storage.columns.count || i >= target->first_dynamic)
            LIST_PUSH(context->arena, &target->given, target->columns.at[i]);
    return insert_pick_columns(context, how->columns, &target->given);
}

static Error *count_mismatch(Arena *arena, const AstInsert *how, const InsertTarget *target, size_t count) {
    StrList names = {0};
    for (size_t i = 0; i < target->given.count; i++) LIST_PUSH(arena, &names, target->given.at[i].name);
    Error *error = SEMANTIC_ERROR(how->query ? how->query->span : how->span,
                                  "the number of columns is %zu in %.*s, but %zu in the query", names.count,
                                  STR_ARG(target->table->name), count);
    bool gives_static = count > names.count && target->static_values.count;
    return error_hint(error, "it needs (%.*s)%s", STR_ARG(str_join(arena, names, ", ")),
                      gives_static ? "; leave out the partition columns that have a value in PARTITION" : "");
}

Error *insert_assign(Binder *binder, const Column *column, Span span, const Expr **value) {
    const Type *from = (*value)->type;
    Error *error = resolve_assignment(binder->context, span, *value, column, binder->losses, value);
    if (!error) error = binder_check_conversion(binder, span, from, column->type);
    return error_prefix(error, "cannot insert into column %.*s", STR_ARG(column->name));
}

static Error *column_value(Context *context, const InsertTarget *target, size_t index, PlanColumnList given, Span span,
                           const Expr **out) {
    Arena *arena = context->arena;
    const Column *column = &target->columns.at[index];
    size_t data_count = target->table->storage.columns.count;
    size_t position = column_index(target->given, column->name);
    if (position != STR_NOT_FOUND) {
        *out = plan_column_expr(arena, given.at[position]);
        return insert_assign(target->binder, column, span, out);
    }
    if (index < data_count || index >= target->first_dynamic)
        return constraint_default(target->binder, target->table, column, span, out);
    *out =
        expr_constant(arena, partition_value_vector(arena, column->type, target->static_values.at[index - data_count]));
    return NULL;
}

static Error *fit_query(Context *context, const AstInsert *how, const InsertTarget *target, BoundQuery query,
                        Insert *out) {
    Arena *arena = context->arena;
    if (query.columns.count != target->given.count) return count_mismatch(arena, how, target, query.columns.count);

    PlanColumnList given = plan_output(arena, query.plan);
    query.plan = plan_create(arena, PLAN_PROJECT, query.plan);
    query.columns = target->columns;
    query.headers = (StrList){0};
    for (size_t i = 0; i < target->columns.count; i++) {
        const Expr *value = NULL;
        TRY(column_value(context, target, i, given, how->span, &value));
        build_output(context, query.plan, target->columns.at[i].name, value);
        LIST_PUSH(arena, &query.headers, target->columns.at[i].name);
    }
    if (query.reducer_count)
        build_output(context, query.plan, STR("reducer"), plan_column_expr(arena, given.at[given.count - 1]));

    TRY(constraint_enforce(target->binder, target->table, how->span, &query.plan));
    *out = (Insert){.query = query,
                    .overwrite = how->overwrite,
                    .if_not_exists = how->if_not_exists,
                    .table = target->table,
                    .losses = target->binder->losses,
                    .static_values = target->static_values};
    return NULL;
}

Error *bind_insert_rows(Context *context, const AstInsert *how, const Table *table, BoundQuery query, Insert *out) {
    InsertTarget target;
    Binder binder = binder_create(context);
    TRY(bind_target(&binder, how, table, &target));
    return fit_query(context, how, &target, query, out);
}

static Error *bind_insert(Binder *binder, const AstInsert *ast, Insert *out) {
    if (!ast->table.name.len) {
        *out = (Insert){.overwrite = true, .directory = ast->directory, .local = ast->local, .losses = binder->losses};
        TRY(context_refuse_unset(binder->context, ast->directory, ast->span));
        TRY(bind_storage(binder->context, &ast->row_format, &ast->file_format, &out->directory_storage));
        return query_bind_outermost(binder, ast->query, &out->query);
    }
    const Table *table = NULL;
    InsertTarget target;
    BoundQuery query;
    TRY(bind_table(binder->context, ast->table, &table));
    TRY(bind_target(binder, ast, table, &target));
    if (table->partition_columns.count && !ast->partition.keys.count)
        TRY(binder_extension(binder, ast->span, 3, "an INSERT into a partitioned table without PARTITION"));

    binder->inserted_values = (InsertedValues){ast->query, target.given, {0}};
    for (size_t i = 0; ast->query->kind == AST_VALUES && i < target.given.count; i++) {
        const Expr *value = NULL;
        TRY(constraint_default(binder, table, &target.given.at[i], ast->span, &value));
        LIST_PUSH(binder->arena, &binder->inserted_values.defaults, value);
    }
    TRY(query_bind_outermost(binder, ast->query, &query));
    return fit_query(binder->context, ast, &target, query, out);
}

/* Whether both overwrite one folder, so that the result would depend on which came last. */
static bool collide(const Insert *a, const Insert *b) {
    if (!a->table || !b->table)
        return a->table == b->table && a->local == b->local && str_equal(a->directory, b->directory);
    size_t count = a->table->partition_columns.count;
    if (!a->overwrite || !b->overwrite || !str_equal(a->table->location, b->table->location) ||
        a->static_values.count != count || b->static_values.count != count)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!str_equal(a->static_values.at[i], b->static_values.at[i])) return false;
    return true;
}

/* Each branch of a multi-insert reads the FROM anew, with its own filters and columns, unless its rows might then
 * differ. */
Error *bind_inserts(Context *context, const Statement *statement, InsertList *out) {
    Binder binder = binder_create(context);
    *out = (InsertList){0};
    if (statement->insert.targets.count > 1) binder.shared_from = statement->insert.from;
    binder.shared_from_rows = ARENA_NEW(context->arena, MaterializedRows *);
    TRY(query_open_with(&binder, NULL, statement->insert.with));

    for (size_t i = 0; i < statement->insert.targets.count; i++) {
        const AstInsert *ast = &statement->insert.targets.at[i];
        Insert insert = {0};
        TRY(bind_insert(&binder, ast, &insert));
        for (size_t j = 0; j < i; j++)
            if (collide(&out->at[j], &insert))
                return SEMANTIC_ERROR(ast->span, "the statement overwrites the same target twice");
        LIST_PUSH(context->arena, out, insert);
    }
    return NULL;
}
