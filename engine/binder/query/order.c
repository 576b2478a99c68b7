/* The end of a query: its select list, DISTINCT, ORDER BY, SORT BY, DISTRIBUTE BY, CLUSTER BY and LIMIT.
 *
 * Hive sends each row to a reducer, chosen by DISTRIBUTE BY, and SORT BY orders each reducer's rows. There is one
 * reducer unless mapred.reduce.tasks says otherwise; then DISTRIBUTE BY does nothing, and SORT BY orders all rows. */
#include "engine/binder/binder_internal.h"

#include "base/types/number.h"

Error *order_position(const Scope *scope, const AstExpr *key, const char *setting, size_t count, size_t *out) {
    const Settings *settings = scope->binder->context->settings;
    int64_t position = 0;
    *out = STR_NOT_FOUND;
    if (key->kind != AST_NUMBER || !integer_parse(key->text, &position) || memchr(key->text.ptr, '.', key->text.len))
        return NULL;
    if (!settings_bool(settings, setting) && !settings_bool(settings, "hive.groupby.orderby.position.alias"))
        return NULL;
    if (position < 1 || (uint64_t)position > count)
        return SEMANTIC_ERROR(key->span, "position %.*s is not in the select list, which ends at %zu",
                              STR_ARG(key->text), count);
    *out = (size_t)position - 1;
    return NULL;
}

static Error *add_sorted_key(Scope *scope, const AstExpr *ast, Ordering *ordering) {
    size_t position = 0;
    const Expr *key = NULL;
    TRY(order_position(scope, ast, "hive.orderby.position.alias", scope->items.count, &position));
    if (position == STR_NOT_FOUND)
        TRY(expression_bind(scope, ast, &key));
    else
        key = scope->items.at[position].value;
    LIST_PUSH(scope->binder->arena, &ordering->keys, key);
    return NULL;
}

static Error *check_clauses(const AstQuery *query) {
    bool spreads = query->sort_by.count || query->distribute_by.count;
    if (query->order_by.count && (spreads || query->cluster_by.count))
        return SEMANTIC_ERROR(query->order_by.at[0].expr->span,
                              "ORDER BY cannot be combined with SORT BY, DISTRIBUTE BY or CLUSTER BY");
    if (query->cluster_by.count && spreads)
        return SEMANTIC_ERROR(query->cluster_by.at[0]->span,
                              "CLUSTER BY cannot be combined with SORT BY or DISTRIBUTE BY: it means both");
    return NULL;
}

/* CLUSTER BY can name a column only if the select list has it under that name. */
static Error *add_cluster_key(Scope *scope, const AstExpr *ast, Ordering *ordering) {
    const Expr *key = NULL;
    TRY(expression_bind(scope, ast, &key));
    bool is_known = key->kind != EXPR_COLUMN || (ast->kind != AST_NAME && ast->kind != AST_FIELD);
    for (size_t i = 0; i < scope->items.count; i++)
        is_known |= str_equal(scope->items.at[i].name, ast->text) && expr_equal(scope->items.at[i].value, key);
    if (!is_known) return SEMANTIC_ERROR(ast->span, "CLUSTER BY needs %.*s in the select list", STR_ARG(ast->text));
    LIST_PUSH(scope->binder->arena, &ordering->keys, key);
    LIST_PUSH(scope->binder->arena, &ordering->orders, (SortOrder){.nulls_first = true});
    return NULL;
}

Error *order_bind(Scope *scope, Ordering *out) {
    const AstQuery *query = scope->query;
    Arena *arena = scope->binder->arena;
    *out = (Ordering){0};
    TRY(check_clauses(query));
    scope->clause = (Clause){"ORDER BY", scope->clause.allows | PREFER_ALIASES | HIVE_HAS_NO_SUBQUERIES};
    AstOrderList orders = query->order_by.count ? query->order_by : query->sort_by;
    for (size_t i = 0; i < orders.count; i++) {
        TRY(add_sorted_key(scope, orders.at[i].expr, out));
        LIST_PUSH(arena, &out->orders, bind_sort_order(scope->binder->context, &orders.at[i]));
    }
    for (size_t i = 0; i < query->cluster_by.count; i++) TRY(add_cluster_key(scope, query->cluster_by.at[i], out));
    return expression_bind_list(scope, query->cluster_by.count ? query->cluster_by : query->distribute_by, &out->keys);
}

/* A key is computed from the select items if it can be, and otherwise beside them, as a column that no name shows. The
 * keys are rewritten to read `slots`, which stand for the columns that `computed` will become. */
static Error *place_keys(Scope *scope, ExprList *keys, ExprList *computed, ExprList *slots) {
    Context *context = scope->binder->context;
    Arena *arena = context->arena;
    ColumnSet slot_set = {0};
    for (size_t i = 0; keys->count && i < computed->count; i++) {
        LIST_PUSH(arena, slots, expr_column(arena, context_new_column(context), computed->at[i]->type));
        column_set_add(arena, &slot_set, slots->at[i]->column);
    }

    Substitution items = {.from = *computed, .to = *slots};
    for (size_t i = 0; i < keys->count; i++) {
        const Expr *key = substitute(arena, &items, keys->at[i]);
        if (!expr_reads_only(key, slot_set)) {
            if (scope->query->distinct)
                return SEMANTIC_ERROR(keys->at[i]->span, "with DISTINCT, rows can be ordered only by select items");
            if (scope->query->order_by.count)
                TRY(binder_extension(scope->binder, keys->at[i]->span, 3, "ORDER BY a value that is not selected"));
            key = expr_column(arena, context_new_column(context), key->type);
            LIST_PUSH(arena, computed, keys->at[i]);
            LIST_PUSH(arena, slots, key);
        }
        keys->at[i] = key;
    }
    return NULL;
}

/* A constant that is a grouping key is NULL in the sets that leave it out, like any other key. */
static const Expr *item_value(const Scope *scope, const NamedColumn *item) {
    const Substitution *known = &scope->computed;
    bool may_vanish = scope->grouping.sets.count && item->value->kind == EXPR_CONSTANT;
    size_t key = may_vanish ? expr_index(known->from, item->value) : STR_NOT_FOUND;
    return key == STR_NOT_FOUND ? item->value : known->to.at[key];
}

static Error *compute_items(Scope *scope, ExprList *keys, NamedColumnList *out) {
    Context *context = scope->binder->context;
    Arena *arena = context->arena;
    ExprList computed = {0}, slots = {0};
    StrList names = {0};
    for (size_t i = 0; i < scope->items.count; i++) {
        LIST_PUSH(arena, &computed, item_value(scope, &scope->items.at[i]));
        LIST_PUSH(arena, &names, scope->items.at[i].name);
    }

    TRY(place_keys(scope, keys, &computed, &slots));
    TRY(scope_lower(scope, &computed));
    scope->plan = build_project(context, scope->plan, &computed, names);
    if (scope->query->distinct) scope->plan = build_groups(context, scope->plan, &computed);
    *keys = substitute_all(arena, &(Substitution){.from = slots, .to = computed}, *keys);

    for (size_t i = 0; i < scope->items.count; i++) {
        const NamedColumn *item = &scope->items.at[i];
        LIST_PUSH(arena, out,
                  (NamedColumn){.name = item->name,
                                .old_name = item->old_name,
                                .header = item->header,
                                .from_star = item->from_star,
                                .value = computed.at[i]});
    }
    return NULL;
}

/* With a LIMIT, Hive ends in one reducer whatever the setting. */
static Error *choose_reducer(Scope *scope, ExprList keys, Relation *out) {
    Binder *binder = scope->binder;
    Arena *arena = binder->arena;
    const AstQuery *query = scope->query;
    int64_t count = settings_int(binder->context->settings, "mapred.reduce.tasks");
    bool has_reducers = keys.count || query->sort_by.count;
    if (query != binder->outermost || !has_reducers || count < 2 || query->limit.present) return NULL;

    int64_t version = settings_int(binder->context->settings, "hivelet.bucketing.version");
    ExprList args = EXPR_LIST(arena, expr_int(arena, TYPE_INT, version), expr_int(arena, TYPE_INT, count));
    /* Without DISTRIBUTE BY any spread will do, and hashing the whole row gives the same one on every run. */
    expr_append(arena, &args, keys.count ? keys : binder_values(arena, out->columns));
    TRY(resolve_builtin(binder->context, query->span, "bucket_of", args, &out->reducer));
    out->reducer = build_extend(binder->context, &scope->plan, STR("reducer"), out->reducer);
    return NULL;
}

static void add_sort_key(Arena *arena, Plan *sort, const Expr *key, SortOrder order) {
    if (key->kind == EXPR_CONSTANT) return;
    LIST_PUSH(arena, &sort->exprs, key);
    LIST_PUSH(arena, &sort->sort.orders, order);
}

Error *order_apply(Scope *scope, Ordering ordering, Relation *out) {
    Context *context = scope->binder->context;
    Arena *arena = context->arena;
    AstLimit limit = scope->query->limit;
    *out = (Relation){0};
    TRY(compute_items(scope, &ordering.keys, &out->columns));
    ExprList sort_keys = expr_take(arena, &ordering.keys, ordering.orders.count);
    TRY(choose_reducer(scope, ordering.keys, out));

    Plan *sort = plan_create(arena, PLAN_SORT, scope->plan);
    if (out->reducer) add_sort_key(arena, sort, out->reducer, (SortOrder){0});
    for (size_t i = 0; i < sort_keys.count; i++) add_sort_key(arena, sort, sort_keys.at[i], ordering.orders.at[i]);
    out->plan = sort->exprs.count ? sort : scope->plan;
    if (limit.present) out->plan = build_limit(context, out->plan, (uint64_t)limit.offset, (uint64_t)limit.count);
    return NULL;
}

Error *order_relation(Binder *binder, Scope *outer, const AstQuery *query, Relation *relation) {
    Scope scope = scope_create(binder, outer, *relation);
    Ordering ordering;
    scope.query = query;
    scope.items = relation->columns;
    TRY(order_bind(&scope, &ordering));
    if (ordering.keys.count == 0 && !query->limit.present && !query->distinct) return NULL;
    return order_apply(&scope, ordering, relation);
}
