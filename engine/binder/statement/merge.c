/* UPDATE, DELETE and MERGE, as three queries over one list of *changes*. A change names a row of the table by its file
 * and position, and has an action and the row's new values. The list is materialised, so each condition and value of
 * the statement is computed once, before anything is written.
 *
 *     changes     = table RIGHT JOIN source, with the action of the first WHEN clause that applies
 *     files       = the distinct files of the changes
 *     new content = (the rows of those files ANTI JOIN changes) UNION ALL (the changes that update or insert)
 *
 * Replacing whole files in this way is called copy-on-write. commands/dml/merge.c runs the queries. */
#include "engine/binder/binder_internal.h"

enum { ACTION_NONE, ACTION_DELETE, ACTION_WRITE };

/* The positions of a change's columns. The table's columns follow, unless no clause writes a row. */
enum { CHANGE_FILE, CHANGE_POSITION, CHANGE_ACTION, CHANGE_VALUES };

typedef struct {
    Binder *binder;
    const AstMerge *ast;
    const Table *table;
    ColumnList columns; /* data, then partition columns */
    bool inserts, updates;

    Scope scope;                 /* over the table's rows, joined with the source's */
    ExprList old_values;         /* one for each of the columns */
    const Expr *file, *position; /* NULL in a row of the source that has no match */
} Merge;

static Error *check_table(const Binder *binder, const Table *table, const AstMerge *ast) {
    if (table_is_transactional(table)) return NULL;
    const char *verb = ast->source ? "MERGE" : ast->clauses.at[0].action == AST_MERGE_UPDATE ? "UPDATE" : "DELETE";
    Error *error = SEMANTIC_ERROR(ast->target->table.span, "%s needs a transactional table, and %.*s is not one", verb,
                                  STR_ARG(table->name));
    if (table->kind != TABLE_MANAGED)
        return error_hint(error, "only a managed table can be; CREATE TRANSACTIONAL TABLE ... AS SELECT makes a copy");
    bool has_kind = property_get(table->properties, "transactional_properties").ptr;
    return error_hint(error, "run ALTER TABLE %.*s SET TBLPROPERTIES ('transactional'='true'%s)",
                      STR_ARG(binder_text(binder, ast->target->table.span)),
                      has_kind ? ", 'transactional_properties'='default'" : "");
}

/* A scan of the table. Its columns are the table's, then the file's name and the row's position. */
static Error *bind_target(Merge *merge, Relation *out) {
    Binder *binder = merge->binder;
    TRY(table_bind_stored(binder, merge->ast->target, merge->table, out));
    LIST_PUSH(binder->arena, &out->plan->scan.sources, (ScanColumn){.kind = SCAN_ROW_POSITION});
    LIST_PUSH(binder->arena, &out->plan->columns, build_column(binder->context, STR("position"), type_of(TYPE_BIGINT)));

    ExprList values = plan_output_exprs(binder->arena, out->plan);
    merge->old_values = expr_take(binder->arena, &values, merge->columns.count);
    merge->file = values.at[0];
    merge->position = values.at[1];
    return NULL;
}

static Error *bind_rows(Merge *merge) {
    Binder *binder = merge->binder;
    const AstMerge *ast = merge->ast;
    Relation rows, source;
    TRY(bind_target(merge, &rows));
    if (ast->source) {
        AstRelation join = {.join = merge->inserts ? AST_JOIN_RIGHT : AST_JOIN_INNER,
                            .right = ast->source,
                            .condition = ast->condition};
        TRY(from_bind(binder, NULL, ast->source, &source));
        TRY(from_join(binder, NULL, &join, rows, source, &rows));
    }
    merge->scope = scope_create(binder, NULL, rows);
    if (ast->source || !ast->condition) return NULL;

    const Expr *where = NULL;
    TRY(expression_bind_condition(&merge->scope, (Clause){"WHERE", ALLOW_SUBQUERIES}, ast->condition, &where));
    return subquery_filter(&merge->scope, where);
}

/* Clauses. */

static Error *bind_value(Merge *merge, const AstExpr *ast, size_t index, ExprList values) {
    const Column *column = &merge->columns.at[index];
    if (expression_is_default(ast)) {
        TRY(binder_extension(merge->binder, ast->span, 3, "DEFAULT as a value"));
        return constraint_default(merge->binder, merge->table, column, ast->span, &values.at[index]);
    }
    TRY(expression_bind(&merge->scope, ast, &values.at[index]));
    return insert_assign(merge->binder, column, ast->span, &values.at[index]);
}

/* As in Hive, a row stays in its partition and its bucket. */
static Error *check_assignable(const Table *table, size_t index, AstName name) {
    const char *role = index >= table->storage.columns.count ? "partition" : NULL;
    for (size_t i = 0; i < table->storage.bucketing.columns.count; i++)
        if (table->storage.bucketing.columns.at[i] == index) role = "bucket";
    if (!role) return NULL;
    return error_hint(SEMANTIC_ERROR(name.span, "cannot update %.*s, which is a %s column", STR_ARG(name.text), role),
                      "delete the rows, and insert them with the new value");
}

static Error *bind_update(Merge *merge, const AstMergeClause *clause, ExprList *out) {
    Arena *arena = merge->binder->arena;
    AstNameList names = {0};
    for (size_t i = 0; i < clause->assignments.count; i++) LIST_PUSH(arena, &names, clause->assignments.at[i].column);
    ColumnList listed = merge->columns;
    TRY(insert_pick_columns(merge->binder->context, names, &listed));

    merge->scope.clause = (Clause){"SET", ALLOW_SUBQUERIES};
    expr_append(arena, out, merge->old_values);
    for (size_t i = 0; i < names.count; i++) {
        size_t index = column_index(merge->columns, names.at[i].text);
        TRY(check_assignable(merge->table, index, names.at[i]));
        TRY(bind_value(merge, clause->assignments.at[i].value, index, *out));
    }
    return NULL;
}

static Error *bind_insert(Merge *merge, const AstMergeClause *clause, ExprList *out) {
    ColumnList listed = merge->columns;
    TRY(insert_pick_columns(merge->binder->context, clause->columns, &listed));
    if (listed.count != clause->values.count)
        return SEMANTIC_ERROR(clause->span, "the number of columns to insert is %zu, but there are %zu values",
                              listed.count, clause->values.count);

    merge->scope.clause = (Clause){"VALUES", ALLOW_SUBQUERIES};
    expr_append(merge->binder->arena, out, merge->old_values);
    for (size_t i = 0; i < merge->columns.count; i++) {
        size_t given = column_index(listed, merge->columns.at[i].name);
        TRY(given == STR_NOT_FOUND
                ? constraint_default(merge->binder, merge->table, &merge->columns.at[i], clause->span, &out->at[i])
                : bind_value(merge, clause->values.at[given], i, *out));
    }
    return NULL;
}

/* Adds to the CASE that chooses a row's action. */
static Error *bind_when(Merge *merge, const AstMergeClause *clause, ExprList *branches) {
    Context *context = merge->binder->context;
    const Expr *applies = expr_int(context->arena, TYPE_BOOLEAN, true), *condition = applies;
    if (merge->inserts)
        applies = BUILD_CALL(context, clause->action == AST_MERGE_INSERT ? "isnull" : "isnotnull", merge->position);
    if (clause->condition)
        TRY(expression_bind_condition(&merge->scope, (Clause){"WHEN", ALLOW_SUBQUERIES}, clause->condition,
                                      &condition));
    int action = clause->action == AST_MERGE_DELETE ? ACTION_DELETE : ACTION_WRITE;
    LIST_PUSH(context->arena, branches, expr_all(context->arena, EXPR_LIST(context->arena, applies, condition)));
    LIST_PUSH(context->arena, branches, expr_int(context->arena, TYPE_INT, action));
    return NULL;
}

static const Expr *compare_action(Context *context, const Expr *action, const char *comparison, int other) {
    return BUILD_CALL(context, comparison, action, expr_int(context->arena, TYPE_INT, other));
}

/* Makes merge->scope.plan give the changes. A matched row with no action is one too, for the cardinality check. */
static Error *bind_changes(Merge *merge) {
    Context *context = merge->binder->context;
    Arena *arena = context->arena;
    Scope *scope = &merge->scope;
    ExprList branches = {0}, updated = {0}, inserted = {0};
    for (size_t i = 0; i < merge->ast->clauses.count; i++) {
        const AstMergeClause *clause = &merge->ast->clauses.at[i];
        /* In WHEN NOT MATCHED, which is last, a bare name means a column of the source. */
        for (size_t k = 0; clause->action == AST_MERGE_INSERT && k < merge->columns.count; k++)
            scope->columns.at[k].superseded = true;
        TRY(bind_when(merge, clause, &branches));
        if (clause->action == AST_MERGE_UPDATE) TRY(bind_update(merge, clause, &updated));
        if (clause->action == AST_MERGE_INSERT) TRY(bind_insert(merge, clause, &inserted));
    }

    LIST_PUSH(arena, &branches, expr_int(arena, TYPE_INT, ACTION_NONE));
    TRY(scope_lower(scope, &branches));
    const Expr *action = resolve_fold(arena, expr_special(arena, EXPR_CASE, type_of(TYPE_INT), branches));
    action = build_extend(context, &scope->plan, STR("action"), action);

    const Expr *writes = compare_action(context, action, "=", ACTION_WRITE);
    const Expr *matched = BUILD_CALL(context, "isnotnull", merge->position);
    ExprList change = EXPR_LIST(arena, merge->file, merge->position, action);
    StrList names = {.count = CHANGE_VALUES, .at = ARENA_ARRAY(arena, Str, CHANGE_VALUES)};
    for (size_t i = 0; i < MAX_OF(updated.count, inserted.count); i++) {
        const Expr *value = updated.count ? updated.at[i] : inserted.at[i];
        if (updated.count && inserted.count) value = build_if(context, matched, value, inserted.at[i]);
        if (merge->ast->source) value = build_if(context, writes, value, expr_null(arena, value->type));
        LIST_PUSH(arena, &change, value);
        LIST_PUSH(arena, &names, merge->columns.at[i].name);
    }
    TRY(scope_lower(scope, &change));

    Plan *project = plan_create(arena, PLAN_PROJECT, scope->plan);
    for (size_t i = 0; i < change.count; i++)
        build_output(context, project, i < CHANGE_VALUES ? build_name(arena, scope->plan, change.at[i]) : names.at[i],
                     change.at[i]);
    scope->plan = build_identity(arena, project);
    scope->plan->kind = PLAN_MATERIALIZE;
    scope->plan->materialize.rows = ARENA_NEW(arena, MaterializedRows *);
    return NULL;
}

/* The queries. */

/* A new reader of those changes whose action compares so with the one given. */
static Error *read_changes(Merge *merge, const char *comparison, int action, Plan **out, ExprList *columns) {
    Context *context = merge->binder->context;
    *columns = plan_output_exprs(context->arena, merge->scope.plan);
    TRY(build_copy(context, merge->scope.plan, columns, &merge->binder->nodes_left, out));
    const Expr *wanted = compare_action(context, columns->at[CHANGE_ACTION], comparison, action);
    *out = build_filter(context, *out, EXPR_LIST(context->arena, wanted));
    return NULL;
}

/* SQL's cardinality check: with two matches for a row, the result would depend on which came last. */
static Error *plan_changed_files(Merge *merge, Plan **out) {
    Context *context = merge->binder->context;
    Arena *arena = context->arena;
    const AstMerge *ast = merge->ast;
    ExprList change;
    TRY(read_changes(merge, ">=", ACTION_NONE, out, &change));
    *out = build_filter(context, *out, EXPR_LIST(arena, BUILD_CALL(context, "isnotnull", change.at[CHANGE_POSITION])));
    const Expr *action = change.at[CHANGE_ACTION];

    ExprList keys = EXPR_LIST(arena, change.at[CHANGE_FILE], change.at[CHANGE_POSITION]);
    if (ast->source && ast->clauses.at[0].action != AST_MERGE_INSERT &&
        settings_bool(context->settings, "hive.merge.cardinality.check")) {
        *out = build_groups(context, *out, &keys);
        const Expr *matches = build_output(context, *out, STR("matches"), build_call(context, "count", (ExprList){0}));
        action = build_output(context, *out, STR("action"), BUILD_CALL(context, "max", action));
        Str message = str_format(arena, "cardinality violation: a row of %.*s matches several rows of MERGE's source",
                                 STR_ARG(merge->table->name));
        const Expr *is_single = BUILD_CALL(context, "=", matches, expr_int(arena, TYPE_BIGINT, 1));
        action = build_if(context, BUILD_CALL(context, "require", is_single, expr_string(arena, message)), action,
                          expr_null(arena, action->type));
    }

    keys.count = 1;
    *out = build_groups(context, *out, &keys);
    action = build_output(context, *out, STR("action"), BUILD_CALL(context, "max", action));
    *out = build_filter(context, *out, EXPR_LIST(arena, compare_action(context, action, ">", ACTION_NONE)));
    return NULL;
}

static Error *plan_new_content(Merge *merge, BoundMerge *out) {
    Context *context = merge->binder->context;
    Arena *arena = context->arena;
    Relation old;
    Plan *changes = NULL;
    ExprList change;
    TRY(bind_target(merge, &old));
    PLAN_NOTE(arena, old.plan, "of these, only the files that hold a changed row are read and replaced");
    out->old_rows = plan_create(arena, PLAN_FILTER, old.plan);
    TRY(read_changes(merge, ">", ACTION_NONE, &changes, &change));
    ExprList same_row = EXPR_LIST(arena, BUILD_CALL(context, "=", merge->position, change.at[CHANGE_POSITION]),
                                  BUILD_CALL(context, "=", merge->file, change.at[CHANGE_FILE]));
    Plan *rows = plan_create(arena, PLAN_PROJECT, build_join(context, JOIN_ANTI, out->old_rows, changes, same_row));
    for (size_t i = 0; i < merge->columns.count; i++)
        build_output(context, rows, merge->columns.at[i].name, merge->old_values.at[i]);
    out->insert = (Insert){{rows, merge->columns, .inputs = merge->binder->inputs},
                           .table = merge->table,
                           .losses = merge->binder->losses};
    if (!merge->inserts && !merge->updates) return NULL;

    TRY(read_changes(merge, "=", ACTION_WRITE, &changes, &change));
    expr_take(arena, &change, CHANGE_VALUES);
    changes = build_project(context, changes, &change, (StrList){0});
    TRY(constraint_enforce(merge->binder, merge->table, merge->ast->target->span, &changes));
    rows->kind = PLAN_UNION;
    LIST_PUSH(arena, &rows->inputs, changes);
    expr_append(arena, &rows->exprs, change);
    return NULL;
}

Error *bind_merge(Context *context, const AstMerge *ast, BoundMerge *out) {
    Binder binder = binder_create(context);
    Merge merge = {.binder = &binder, .ast = ast};
    TRY(bind_table(context, ast->target->table, &merge.table));
    TRY(check_table(&binder, merge.table, ast));
    merge.columns = insert_all_columns(context->arena, merge.table);
    for (size_t i = 0; i < ast->clauses.count; i++) {
        merge.inserts |= ast->clauses.at[i].action == AST_MERGE_INSERT;
        merge.updates |= ast->clauses.at[i].action == AST_MERGE_UPDATE;
    }

    TRY(query_open_with(&binder, NULL, ast->with));
    TRY(bind_rows(&merge));
    TRY(bind_changes(&merge));
    TRY(plan_changed_files(&merge, &out->changed_files));
    return plan_new_content(&merge, out);
}
