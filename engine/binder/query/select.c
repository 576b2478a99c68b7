/* One SELECT, in the order that its clauses take effect: FROM, WHERE, GROUP BY, HAVING, windows, QUALIFY, the select
 * list, DISTINCT, ORDER BY, LIMIT. */
#include "engine/binder/binder_internal.h"

#include "base/limits.h"

enum { ALLOW_ALL = ALLOW_SUBQUERIES | ALLOW_AGGREGATES | ALLOW_WINDOWS };

static void name_item(Scope *scope, const AstItem *item, NamedColumn *column) {
    Arena *arena = scope->binder->arena;
    const AstExpr *ast = item->expr;
    if (item->aliases.count) {
        column->name = item->aliases.at[0].text;
    } else if (ast->kind == AST_NAME || ast->kind == AST_FIELD) {
        column->name = ast->text;
        if (ast->kind == AST_FIELD && ast->args.at[0]->kind == AST_NAME && column->value->kind == EXPR_COLUMN)
            column->header = str_format(arena, "%.*s.%.*s", STR_ARG(ast->args.at[0]->text), STR_ARG(ast->text));
    } else {
        column->name = str_format(arena, "_c%td", item - scope->query->items.at); /* a star counts as one */
    }
}

/* As in Hive, CAST(c AS type) and int(c) are called c, unless another item is. */
static void name_cast(Scope *scope, const AstExpr *ast, NamedColumn *item) {
    bool is_cast = ast->kind == AST_CAST && !ast->text.ptr;
    for (TypeKind kind = TYPE_BOOLEAN; ast->kind == AST_CALL && kind < TYPE_ARRAY; kind++)
        is_cast |= ast->args.count == 1 && str_is(ast->text, type_kind_name(kind));
    const NamedColumn *operand = is_cast ? scope_find_column(scope, ast->args.at[0]) : NULL;
    if (!operand || str_starts_with(operand->name, STR("_c"))) return;

    for (size_t i = 0; i < scope->items.count; i++)
        if (str_equal(scope->items.at[i].name, operand->name)) return;
    item->old_name = item->name;
    item->name = operand->name;
}

/* In "n + 1 days" the last word looks like an alias, but makes an interval. */
static Error *explain_interval(const Scope *scope, const AstItem *item, Error *error) {
    if (!error || item->aliases.count) return error;
    const AstExpr *last = item->expr;
    while (last->kind == AST_CALL && last->args.count) last = last->args.at[last->args.count - 1];
    if (last->kind != AST_INTERVAL || last->span.end != error->span.end ||
        last->span.start != last->args.at[0]->span.start)
        return error;
    return error_hint(error, "%.*s is an interval; if the last word is an alias, put AS before it",
                      STR_ARG(binder_text(scope->binder, last->span)));
}

static Error *bind_item(Scope *scope, const AstItem *item) {
    bool expanded = false;
    if (item->aliases.count > 1)
        return SEMANTIC_ERROR(item->aliases.at[1].span, "only a table function can have several aliases");
    TRY(scope_expand(scope, item->expr, &scope->items, &expanded));
    if (expanded) return item->aliases.count ? SEMANTIC_ERROR(item->expr->span, "* cannot have an alias") : NULL;
    NamedColumn column = {0};
    TRY(explain_interval(scope, item, expression_bind(scope, item->expr, &column.value)));
    name_item(scope, item, &column);
    LIST_PUSH(scope->binder->arena, &scope->items, column);
    return NULL;
}

static Error *bind_items(Scope *scope) {
    AstItemList items = scope->query->items;
    size_t *positions = ARENA_ARRAY(scope->binder->arena, size_t, items.count);
    for (size_t i = 0; i < items.count; i++) {
        positions[i] = scope->items.count;
        TRY(bind_item(scope, &items.at[i]));
        if (scope->items.count > LIMIT_COLUMNS)
            return error_at(ERROR_LIMIT, items.at[i].expr->span, "a result may have at most %d columns", LIMIT_COLUMNS);
    }
    for (size_t i = 0; i < items.count; i++)
        if (!items.at[i].aliases.count) name_cast(scope, items.at[i].expr, &scope->items.at[positions[i]]);
    return NULL;
}

/* Sets *out to the call, if the select list is nothing but a table function. */
static Error *find_table_function(const Scope *scope, const AstExpr **out) {
    const AstQuery *query = scope->query;
    const AstItem *item = &query->items.at[0];
    Callee callee;
    if (query->items.count != 1 || query->transform || item->expr->kind != AST_CALL) return NULL;
    TRY(callee_find(scope->binder, item->expr, &callee));
    bool macro_replaces_function =
        callee.macro && macro_makes_rows(callee.macro) && (callee.java.name.ptr || item->aliases.count > 1);
    if (callee.kind == FUNCTION_KIND_TABLE || macro_replaces_function || (callee.unloaded && item->aliases.count > 1))
        *out = item->expr;
    return NULL;
}

/* In SELECT rand() AS r ... QUALIFY r < 0.1, both clauses must see one number, so it is computed before either. */
static Error *compute_volatile_items(Scope *scope) {
    for (size_t i = 0; i < scope->items.count; i++) {
        const NamedColumn *item = &scope->items.at[i];
        if (!item->computed_early || expr_find_column(item->value, window_results(scope))) continue;
        ExprList value = EXPR_LIST(scope->binder->arena, item->value);
        TRY(scope_lower(scope, &value));
        substitution_set(scope->binder->arena, &scope->computed, item->value,
                         build_extend(scope->binder->context, &scope->plan, item->name, value.at[0]));
    }
    return NULL;
}

/* Everything between WHERE and the select list, which must be bound already, since it decides what is computed. */
static Error *apply_groups_and_windows(Scope *scope) {
    const AstQuery *query = scope->query;
    const Expr *having = NULL, *qualify = NULL;
    unsigned aliases = ALLOW_ALIASES | REPLACE_UNGROUPED;
    if (query->having)
        TRY(expression_bind_condition(scope, (Clause){"HAVING", ALLOW_SUBQUERIES | ALLOW_AGGREGATES | aliases},
                                      query->having, &having));
    if (query->qualify)
        TRY(expression_bind_condition(scope, (Clause){"QUALIFY", ALLOW_ALL | aliases}, query->qualify, &qualify));
    if (having && expr_find_column(having, window_results(scope)))
        return SEMANTIC_ERROR(query->having->span, "a window function cannot be used in HAVING");
    if (qualify && !scope->windows.count)
        return SEMANTIC_ERROR(query->qualify->span, "QUALIFY needs a window function, in it or in the select list");
    if (having && !group_by_is_needed(scope) && !scope->binder->calls_unloaded)
        return error_hint(SEMANTIC_ERROR(query->having->span, "HAVING needs GROUP BY or an aggregate function"),
                          "rows are filtered by WHERE");

    if (group_by_is_needed(scope)) TRY(group_by_apply(scope));
    TRY(compute_volatile_items(scope));
    if (having) TRY(subquery_filter(scope, having));
    TRY(window_apply(scope));
    return qualify ? subquery_filter(scope, qualify) : NULL;
}

/* SELECT explode(...) and SELECT TRANSFORM(...) make new rows, and the clauses that follow see only those. */
static Error *bind_new_rows(Scope *scope, const AstExpr *generator, Relation *out) {
    const AstQuery *query = scope->query;
    const Expr *call = NULL;
    if (generator && scope->grouping.set_id)
        return error_hint(SEMANTIC_ERROR(generator->span, "a table function cannot be used with GROUP BY"),
                          "put one of the two in a subquery");
    TRY(generator ? from_bind_table_function(scope, generator, &call) : bind_items(scope));
    TRY(apply_groups_and_windows(scope));
    *out = (Relation){0};
    TRY(generator ? from_generate(scope, call, query->items.at[0].aliases, false, &out->columns)
                  : transform_apply(scope, query->transform, &out->columns));
    out->plan = scope->plan;
    return order_relation(scope->binder, scope->outer, query, out);
}

Error *select_bind(Binder *binder, Scope *outer, const AstQuery *query, Relation *out) {
    Relation input;
    TRY(window_check_names(query->windows));
    TRY(from_bind(binder, outer, query->from, &input));
    Scope scope = scope_create(binder, outer, input);
    scope.query = query;
    if (query->where) {
        const Expr *condition = NULL;
        TRY(expression_bind_condition(&scope, (Clause){"WHERE", ALLOW_SUBQUERIES | SUGGEST_HAVING}, query->where,
                                      &condition));
        TRY(subquery_filter(&scope, condition));
    }
    TRY(group_by_bind_keys(&scope, &query->group_by));

    scope.clause = (Clause){"the select list", ALLOW_ALL};
    const AstExpr *generator = NULL;
    TRY(find_table_function(&scope, &generator));
    if (generator || query->transform) return bind_new_rows(&scope, generator, out);
    Ordering ordering;
    TRY(bind_items(&scope));
    TRY(order_bind(&scope, &ordering));
    TRY(apply_groups_and_windows(&scope));
    return order_apply(&scope, ordering, out);
}
