/* FROM: subqueries, joins and lateral views. Named tables are in table.c. */
#include "engine/binder/binder_internal.h"

#include "base/limits.h"

#include <assert.h>

static Error *check_names_differ(AstNameList names) {
    for (size_t i = 0; i < names.count; i++)
        for (size_t j = 0; j < i; j++)
            if (str_equal(names.at[i].text, names.at[j].text))
                return SEMANTIC_ERROR(names.at[i].span, "two columns are called %.*s", STR_ARG(names.at[i].text));
    return NULL;
}

Error *from_rename(Relation *relation, Str table, AstNameList names) {
    NamedColumnList columns = relation->columns;
    if (names.count > columns.count)
        return SEMANTIC_ERROR(names.at[columns.count].span, "%.*s has fewer columns (%zu) than names (%zu)",
                              STR_ARG(table), columns.count, names.count);
    TRY(check_names_differ(names));

    for (size_t i = 0; i < columns.count; i++) {
        const NamedColumn *old = &columns.at[i];
        NamedColumn column = {.table = table,
                              .name = i < names.count ? names.at[i].text : old->name,
                              .old_name = old->old_name,
                              .value = old->value,
                              .unnamed = old->unnamed,
                              .any_name = old->any_name,
                              .is_virtual = old->is_virtual};
        /* Where a star over a join repeats a name, Hive lets it mean the first. */
        for (size_t j = 0; old->from_star && j < i; j++) column.unnamed |= str_equal(columns.at[j].name, column.name);
        columns.at[i] = column;
    }
    return NULL;
}

static void add_columns(Arena *arena, NamedColumnList *columns, NamedColumnList more) {
    for (size_t i = 0; i < more.count; i++) LIST_PUSH(arena, columns, more.at[i]);
}

static Error *check_aliases_differ(NamedColumnList left, NamedColumnList right, Span span) {
    for (size_t r = 0; r < right.count; r++) {
        Str table = right.at[r].table;
        if (!table.len || (r && str_equal(table, right.at[r - 1].table))) continue;
        for (size_t l = 0; l < left.count; l++)
            if (str_equal(left.at[l].table, table))
                return error_hint(SEMANTIC_ERROR(span, "the table alias %.*s is used twice", STR_ARG(table)),
                                  "give one of them another alias");
    }
    return NULL;
}

/* Joins. */

static Error *supersede(const Binder *binder, NamedColumnList columns, AstName name, NamedColumn *out) {
    const NamedColumn *found = NULL;
    TRY(scope_find(columns, name, &found));
    if (!found) return scope_unknown_column(binder->arena, columns, name);
    *out = *found;
    TRY(scope_use_column(binder, found, name.span, &out->value));
    columns.at[found - columns.at].superseded = true;
    return NULL;
}

/* USING (c) compares the two columns called c, and puts one in their place, before all others. */
static Error *bind_using(Binder *binder, const AstRelation *ast, NamedColumnList left, NamedColumnList right,
                         ExprList *conditions, NamedColumnList *merged) {
    Arena *arena = binder->arena;
    for (size_t i = 0; i < ast->columns.count; i++) {
        AstName name = ast->columns.at[i];
        Span span = binder_place(binder, name.span);
        NamedColumn first = {0}, second = {0};
        const Expr *equal = NULL;
        TRY(supersede(binder, left, name, &first));
        TRY(supersede(binder, right, name, &second));
        ExprList both = EXPR_LIST(arena, first.value, second.value);
        TRY(resolve_builtin(binder->context, span, "=", both, &equal));
        LIST_PUSH(arena, conditions, equal);
        NamedColumn column = ast->join == AST_JOIN_RIGHT ? second : first;
        if (ast->join == AST_JOIN_FULL) TRY(resolve_special(binder->context, span, EXPR_COALESCE, both, &column.value));
        column.merged = true;
        LIST_PUSH(arena, merged, column);
    }
    return NULL;
}

/* Gives the join that is scope->plan its condition. For an inner join that is the same as filtering its rows. */
static Error *bind_on(Scope *scope, const AstExpr *ast) {
    Plan *join = scope->plan;
    const Expr *condition = NULL;
    TRY(expression_bind_condition(scope, (Clause){"ON", ALLOW_SUBQUERIES | HIVE_HAS_NO_SUBQUERIES}, ast, &condition));
    if (scope->subqueries.count && join->join.kind == JOIN_INNER) return subquery_filter(scope, condition);
    TRY(subquery_join_sides(scope, &condition));
    if (!expr_is_true(condition)) expr_conjuncts(scope->binder->arena, condition, &join->exprs);
    return NULL;
}

/* NATURAL is no keyword of Hive's, so there it is an alias, and the join that follows pairs all rows. */
static Error *refuse_natural(const AstRelation *ast) {
    AstName alias = (ast->left->kind == AST_FROM_JOIN ? ast->left->right : ast->left)->alias;
    if (!str_is(alias.text, "natural") || ast->condition || ast->columns.count || ast->join == AST_JOIN_CROSS)
        return NULL;
    return error_hint(error_at(ERROR_UNSUPPORTED, alias.span, "HiveQL has no NATURAL JOIN"),
                      "name the columns: JOIN ... USING (column, ...)");
}

Error *from_join(Binder *binder, Scope *outer, const AstRelation *ast, Relation left, Relation right, Relation *out) {
    static const JoinKind KINDS[] = {
        [AST_JOIN_INNER] = JOIN_INNER, [AST_JOIN_CROSS] = JOIN_INNER, [AST_JOIN_LEFT] = JOIN_LEFT,
        [AST_JOIN_RIGHT] = JOIN_RIGHT, [AST_JOIN_FULL] = JOIN_FULL,   [AST_JOIN_SEMI] = JOIN_SEMI,
        [AST_JOIN_ANTI] = JOIN_ANTI,
    };
    Arena *arena = binder->arena;
    JoinKind kind = KINDS[ast->join];
    TRY(check_aliases_differ(left.columns, right.columns, ast->right->span));

    ExprList conditions = {0};
    NamedColumnList columns = {0};
    TRY(bind_using(binder, ast, left.columns, right.columns, &conditions, &columns));
    if (columns.count)
        add_columns(arena, &columns, left.columns);
    else
        columns = left.columns;
    size_t left_count = columns.count;
    add_columns(arena, &columns, right.columns);

    Plan *join = build_join(binder->context, kind, left.plan, right.plan, conditions);
    Scope scope = scope_create(binder, outer, (Relation){.plan = join, .columns = columns});
    if (ast->condition) TRY(bind_on(&scope, ast->condition));
    if (kind == JOIN_SEMI || kind == JOIN_ANTI) columns.count = left_count;
    *out = (Relation){.plan = scope.plan, .columns = columns};
    return NULL;
}

static Error *bind_join(Binder *binder, Scope *outer, const AstRelation *ast, Relation *out) {
    Relation left, right;
    TRY(refuse_natural(ast));
    TRY(from_bind(binder, outer, ast->left, &left));
    TRY(from_bind(binder, outer, ast->right, &right));
    return from_join(binder, outer, ast, left, right, out);
}

/* Table functions. */

Error *from_bind_table_function(Scope *scope, const AstExpr *ast, const Expr **out) {
    ExprList args = {0};
    Binder *binder = scope->binder;
    Callee callee;
    TRY(callee_find(binder, ast, &callee));
    if (callee.macro && !macro_makes_rows(callee.macro))
        return SEMANTIC_ERROR(ast->span, "to stand in for a table function, macro %.*s must return an array of structs",
                              STR_ARG(ast->text));
    if (!callee.macro && callee.kind != FUNCTION_KIND_TABLE && callee.kind != FUNCTION_KIND_UNKNOWN)
        return SEMANTIC_ERROR(ast->span, "%.*s is not a table function, as explode is", STR_ARG(ast->text));
    if (ast->distinct || ast->window)
        return SEMANTIC_ERROR(ast->span, "the table function %.*s cannot take DISTINCT or OVER", STR_ARG(ast->text));

    TRY(expression_bind_list(scope, ast->args, &args));
    TRY(callee_resolve(binder, &callee, ast, args, out));
    if (!callee.macro) return NULL;
    return resolve_builtin(binder->context, binder_place(binder, ast->span), "inline", EXPR_LIST(binder->arena, *out),
                           out);
}

Error *from_generate(Scope *scope, const Expr *call, AstNameList names, bool outer, NamedColumnList *out) {
    Context *context = scope->binder->context;
    Arena *arena = context->arena;
    if (call->type->kind == TYPE_VOID) { /* see callee_allow_unknown_type */
        *out = (NamedColumnList){0};
        for (size_t i = 0; i < names.count; i++)
            LIST_PUSH(arena, out, (NamedColumn){.name = names.at[i].text, .value = call});
        if (!names.count) LIST_PUSH(arena, out, (NamedColumn){.name = STR("col"), .value = call, .any_name = true});
        return NULL;
    }

    const Type *row = call->type->children[0];
    if (names.count && names.count != row->child_count)
        return SEMANTIC_ERROR(names.at[0].span, "%s needs one alias for each column: %zu here, not %zu",
                              call->function->name, row->child_count, names.count);
    TRY(check_names_differ(names));
    ExprList exprs = EXPR_LIST(arena, call);
    TRY(scope_lower(scope, &exprs));
    Plan *plan = plan_create(arena, PLAN_GENERATE, scope->plan);
    plan->exprs = exprs;
    plan->generate.outer = outer;
    for (size_t i = 0; i < row->child_count; i++) {
        Str name = names.count ? names.at[i].text : str_lower(arena, row->names[i]);
        LIST_PUSH(arena, &plan->columns, build_column(context, name, row->children[i]));
    }
    scope->plan = plan;
    *out = binder_named_columns(arena, plan->columns);
    return NULL;
}

static Error *bind_lateral_view(Binder *binder, Scope *outer, const AstRelation *ast, Relation *out) {
    TRY(from_bind(binder, outer, ast->left, out));
    Scope scope = scope_create(binder, outer, *out);
    const Expr *call = NULL;
    Relation view = {0};
    scope.clause = (Clause){"LATERAL VIEW", ALLOW_SUBQUERIES};
    TRY(from_bind_table_function(&scope, ast->call, &call));
    assert(call);
    TRY(from_generate(&scope, call, ast->columns, ast->outer, &view.columns));
    TRY(from_rename(&view, ast->alias.text, (AstNameList){0}));
    add_columns(binder->arena, &out->columns, view.columns);
    out->plan = scope.plan;
    return NULL;
}

Error *from_bind(Binder *binder, Scope *outer, const AstRelation *ast, Relation *out) {
    *out = (Relation){0};
    if (!ast) {
        out->plan = build_one_row(binder->context);
        return NULL;
    }
    if (ast->kind != AST_FROM_JOIN && ++binder->relation_count > LIMIT_RELATIONS)
        return error_at(ERROR_LIMIT, ast->span, "the statement reads more than %d tables and subqueries",
                        LIMIT_RELATIONS);

    switch (ast->kind) {
    case AST_FROM_TABLE: TRY(table_bind(binder, ast, out)); break;
    case AST_FROM_JOIN: TRY(bind_join(binder, outer, ast, out)); break;
    case AST_FROM_LATERAL: TRY(bind_lateral_view(binder, outer, ast, out)); break;
    case AST_FROM_QUERY:
        TRY(query_bind(binder, outer, ast->query, out));
        TRY(from_rename(out, ast->alias.text, ast->columns));
    }
    if (ast == binder->shared_from) build_materialize(binder->context, out->plan, binder->shared_from_rows);
    return NULL;
}
