/* GROUP BY. Grouping sets, and so ROLLUP and CUBE, become a plain GROUP BY over copies of each row, one for each set.
 * A copy has NULL for the keys that its set leaves out, and a bit for each of those in one more key, GROUPING__ID:
 *
 *     GROUP BY ROLLUP (a, b)      (1, 2)  =>  (1, 2, 0b00)  (1, NULL, 0b01)  (NULL, NULL, 0b11) */
#include "engine/binder/binder_internal.h"

#include "base/limits.h"

enum { MAX_SET_KEYS = 64 }; /* GROUPING__ID has a bit for each */

/* The bit of GROUPING__ID that is set in the grouping sets that leave this key out. */
static uint64_t key_bit(const Grouping *grouping, size_t key) {
    return UINT64_C(1) << (grouping->keys.count - 1 - key);
}

static uint64_t low_bits(size_t count) {
    return count ? UINT64_MAX >> (MAX_SET_KEYS - count) : 0;
}

/* Keys and sets. */

static size_t key_position(Scope *scope, const Expr *expr) {
    return expr_look_up(scope->binder->arena, &scope->grouping.key_lookup, scope->grouping.keys, expr);
}

static Error *bind_key(Scope *scope, const AstExpr **ast, const Expr **out) {
    AstItemList items = scope->query->items;
    size_t position = 0;
    TRY(order_position(scope, *ast, "hive.groupby.position.alias", items.count, &position));
    if (position != STR_NOT_FOUND) *ast = items.at[position].expr;
    return expression_bind(scope, *ast, out);
}

static Error *add_keys(Scope *scope, AstExprList asts, bool only_new) {
    Grouping *grouping = &scope->grouping;
    for (size_t i = 0; i < asts.count; i++) {
        const AstExpr *ast = asts.at[i];
        const Expr *key = NULL;
        if (MAX_OF(asts.count, grouping->keys.count) > LIMIT_COLUMNS)
            return error_at(ERROR_LIMIT, ast->span, "GROUP BY may have at most %d keys", LIMIT_COLUMNS);
        TRY(bind_key(scope, &ast, &key));
        if (only_new && key_position(scope, key) != STR_NOT_FOUND) continue;
        LIST_PUSH(scope->binder->arena, &grouping->keys, key);
        LIST_PUSH(scope->binder->arena, &grouping->key_texts, binder_text(scope->binder, ast->span));
    }
    return NULL;
}

static Error *add_listed_set(Scope *scope, AstExprList asts) {
    Grouping *grouping = &scope->grouping;
    uint64_t id = low_bits(grouping->keys.count);
    for (size_t i = 0; i < asts.count; i++) {
        const AstExpr *ast = asts.at[i];
        const Expr *key = NULL;
        TRY(bind_key(scope, &ast, &key));
        size_t index = key_position(scope, key);
        if (index == STR_NOT_FOUND) return SEMANTIC_ERROR(ast->span, "a grouping set may hold only keys of GROUP BY");
        id &= ~key_bit(grouping, index);
    }
    for (size_t i = 0; i < grouping->sets.count; i++)
        if (grouping->sets.at[i] == id) return NULL;
    LIST_PUSH(scope->binder->arena, &grouping->sets, id);
    return NULL;
}

static Error *add_sets(Scope *scope, const AstGroupBy *group_by) {
    Grouping *grouping = &scope->grouping;
    Arena *arena = scope->binder->arena;
    size_t key_count = grouping->keys.count;
    if (key_count > MAX_SET_KEYS)
        return error_at(ERROR_LIMIT, group_by->span, "grouping sets may have at most %d keys", MAX_SET_KEYS);
    bool is_cube = group_by->kind == AST_GROUP_CUBE;
    if (is_cube ? low_bits(key_count) >= LIMIT_GROUPING_SETS : group_by->sets.count > LIMIT_GROUPING_SETS)
        return error_at(ERROR_LIMIT, group_by->span, "there are more than %d grouping sets", LIMIT_GROUPING_SETS);

    for (uint64_t id = 0; is_cube && id <= low_bits(key_count); id++) LIST_PUSH(arena, &grouping->sets, id);
    for (size_t dropped = 0; group_by->kind == AST_GROUP_ROLLUP && dropped <= key_count; dropped++)
        LIST_PUSH(arena, &grouping->sets, low_bits(dropped));
    for (size_t i = 0; i < group_by->sets.count; i++) TRY(add_listed_set(scope, group_by->sets.at[i]));

    if (key_count && grouping->sets.count == 1 && grouping->sets.at[0] == low_bits(key_count))
        return SEMANTIC_ERROR(group_by->span, "all the grouping sets are empty, so no key of GROUP BY is used");
    return NULL;
}

Error *group_by_bind_keys(Scope *scope, const AstGroupBy *group_by) {
    Binder *binder = scope->binder;
    Grouping *grouping = &scope->grouping;
    if (group_by->kind == AST_GROUP_NONE) return NULL;
    scope->clause = (Clause){"GROUP BY", ALLOW_SUBQUERIES | HIVE_HAS_NO_SUBQUERIES};
    TRY(add_keys(scope, group_by->keys, group_by->kind == AST_GROUP_PLAIN));
    for (size_t i = 0; group_by->keys.count == 0 && i < group_by->sets.count; i++)
        TRY(add_keys(scope, group_by->sets.at[i], true));
    if (group_by->kind == AST_GROUP_PLAIN) {
        grouping->set_id = expr_int(binder->arena, TYPE_BIGINT, 0);
        return NULL;
    }
    grouping->set_id = expr_column(binder->arena, context_new_column(binder->context), type_of(TYPE_BIGINT));
    return add_sets(scope, group_by);
}

Error *group_by_bind_grouping(Scope *scope, const AstExpr *ast, const Expr **out) {
    Context *context = scope->binder->context;
    Arena *arena = context->arena;
    const Grouping *grouping = &scope->grouping;
    if (!grouping->set_id || !(scope->clause.allows & ALLOW_AGGREGATES) || ast->args.count == 0)
        return SEMANTIC_ERROR(ast->span, "grouping takes keys of a GROUP BY, and can be used only after it");

    const Expr *zero = expr_int(arena, TYPE_BIGINT, 0), *one = expr_int(arena, TYPE_BIGINT, 1);
    *out = zero;
    for (size_t i = 0; i < ast->args.count; i++) {
        const Expr *key = NULL;
        TRY(expression_bind(scope, ast->args.at[i], &key));
        size_t index = key_position(scope, key);
        if (index == STR_NOT_FOUND || i >= MAX_SET_KEYS)
            return SEMANTIC_ERROR(ast->args.at[i]->span, "the arguments of grouping must be keys of GROUP BY");
        if (!grouping->sets.count) continue;
        const Expr *bit = expr_int(arena, TYPE_BIGINT, (int64_t)key_bit(grouping, index));
        const Expr *is_kept = BUILD_CALL(context, "=", BUILD_CALL(context, "&", grouping->set_id, bit), zero);
        const Expr *digit = build_if(context, is_kept, zero, one);
        *out = i ? BUILD_CALL(context, "+", BUILD_CALL(context, "*", *out, expr_int(arena, TYPE_BIGINT, 2)), digit)
                 : digit;
    }
    return NULL;
}

/* Building the plan. */

bool group_by_is_needed(const Scope *scope) {
    return scope->grouping.set_id || scope->grouping.calls.count;
}

/* Repeats each row for each grouping set, with NULL for the keys that the set leaves out, and the set as one more
 * key. */
static Plan *expand_sets(Context *context, const Grouping *grouping, Plan *input, ExprList *keys, ExprList *calls) {
    Arena *arena = context->arena;
    Plan *expand = plan_create(arena, PLAN_EXPAND, input);
    Substitution arguments = {.from = plan_outputs_read_by(arena, input, *calls)};
    ExprList expanded_keys = {0};
    expand->expand.set_count = grouping->sets.count;

    for (size_t set = 0; set < grouping->sets.count; set++) {
        uint64_t id = grouping->sets.at[set];
        for (size_t i = 0; i < keys->count; i++)
            LIST_PUSH(arena, &expand->exprs,
                      id & key_bit(grouping, i) ? expr_null(arena, keys->at[i]->type) : keys->at[i]);
        LIST_PUSH(arena, &expand->exprs, expr_int(arena, TYPE_BIGINT, (int64_t)id));
        expr_append(arena, &expand->exprs, arguments.from);
    }

    for (size_t i = 0; i <= keys->count + arguments.from.count; i++) {
        Str name = i == keys->count ? STR("grouping__id")
                                    : build_name(arena, input, i < keys->count ? keys->at[i] : expand->exprs.at[i]);
        PlanColumn column = build_column(context, name, expand->exprs.at[i]->type);
        LIST_PUSH(arena, &expand->columns, column);
        LIST_PUSH(arena, i <= keys->count ? &expanded_keys : &arguments.to, plan_column_expr(arena, column));
    }

    *keys = expanded_keys;
    *calls = substitute_all(arena, &arguments, *calls);
    return expand;
}

/* The empty grouping set has its row, the grand total, even when there is no input. */
static Error *ensure_total(Scope *scope, const Expr **set_id) {
    Context *context = scope->binder->context;
    Arena *arena = context->arena;
    const Grouping *grouping = &scope->grouping;
    for (size_t i = 0; i < grouping->sets.count; i++) {
        if (grouping->sets.at[i] != low_bits(grouping->keys.count)) continue;
        Plan *aggregate = scope->plan, *total = build_one_row(context);
        const Expr *total_id =
            build_output(context, total, STR("total"), expr_int(arena, TYPE_BIGINT, (int64_t)grouping->sets.at[i]));
        scope->plan = build_join(context, JOIN_FULL, aggregate, total,
                                 EXPR_LIST(arena, BUILD_CALL(context, "=", *set_id, total_id)));
        *set_id = expr_special(arena, EXPR_COALESCE, total_id->type, EXPR_LIST(arena, *set_id, total_id));
        return build_empty_groups(context, &scope->plan, aggregate);
    }
    return NULL;
}

/* Two faults of Hive's planner, each of which it has for the DISTINCT calls of one shape of query. */
static Error *report_distinct_differences(Scope *scope) {
    const Grouping *grouping = &scope->grouping;
    Context *context = scope->binder->context;
    const Expr *of_several = NULL;
    bool only_distinct_counts = grouping->keys.count == 0 && grouping->calls.count > 1;
    for (size_t i = 0; i < grouping->calls.count; i++) {
        const Expr *call = grouping->calls.at[i];
        only_distinct_counts &= call->distinct && expr_calls(call, FN_COUNT);
        if (call->args.count > 1) of_several = call;
        if (call->distinct && grouping->sets.count && call->args.count &&
            key_position(scope, call->args.at[0]) != STR_NOT_FOUND)
            TRY(context_unlike_hive(
                context, HIVE_DIFFERS, call->span,
                "Hive gives a DISTINCT aggregate no values of a key that its grouping set leaves out"));
    }
    if (!only_distinct_counts || !of_several) return NULL;
    return context_unlike_hive(context, HIVE_DIFFERS, of_several->span,
                               "beside other DISTINCT counts, Hive's count(DISTINCT a, b) counts rows with a NULL too");
}

Error *group_by_apply(Scope *scope) {
    Context *context = scope->binder->context;
    Arena *arena = context->arena;
    Grouping *grouping = &scope->grouping;
    TRY(report_distinct_differences(scope));

    ExprList calls = {0};
    expr_append(arena, &calls, grouping->keys);
    expr_append(arena, &calls, grouping->calls);
    TRY(scope_lower(scope, &calls));
    ExprList keys = expr_take(arena, &calls, grouping->keys.count);
    grouping->ungrouped = plan_output_set(arena, scope->plan);

    if (grouping->sets.count) scope->plan = expand_sets(context, grouping, scope->plan, &keys, &calls);
    scope->plan = build_groups(context, scope->plan, &keys);
    expr_append(arena, &scope->plan->exprs, calls);
    for (size_t i = 0; i < calls.count; i++) LIST_PUSH(arena, &scope->plan->columns, grouping->results.at[i]);
    for (size_t i = 0; i < grouping->keys.count; i++)
        substitution_add(arena, &scope->computed, grouping->keys.at[i], keys.at[i]);
    if (!grouping->sets.count) return NULL;

    const Expr *set_id = keys.at[grouping->keys.count];
    TRY(ensure_total(scope, &set_id));
    substitution_add(arena, &scope->computed, grouping->set_id, set_id);
    return NULL;
}

static Error *not_grouped(const Scope *scope, const Expr *column) {
    Str name = {0};
    for (size_t i = 0; i < scope->columns.count; i++)
        if (expr_equal(scope->columns.at[i].value, column)) name = scope->columns.at[i].name;
    Error *error = SEMANTIC_ERROR(column->span, "column %.*s is not a GROUP BY key", STR_ARG(name));
    ExprList keys = scope->grouping.keys;
    if (keys.count && keys.at[0]->kind == EXPR_CONSTANT && keys.at[0]->type->kind == TYPE_INT)
        return error_hint(error, "a number in GROUP BY is a position only after SET hive.groupby.position.alias=true");
    return error_hint(error, "add it to GROUP BY, or use it inside an aggregate such as max(%.*s)", STR_ARG(name));
}

/* Whether the expression is a chain of ||, AND or OR that starts with all the operands of the key. */
static bool continues(const Expr *expr, const Expr *key) {
    bool is_chain =
        key->kind == EXPR_AND || key->kind == EXPR_OR || (expr_calls(key, FN_CONCAT) && key->args.count > 1);
    if (!is_chain || expr->kind != key->kind || expr->function != key->function || expr->args.count <= key->args.count)
        return false;
    for (size_t i = 0; i < key->args.count; i++)
        if (!expr_equal(expr->args.at[i], key->args.at[i])) return false;
    return true;
}

/* The parser makes a || b || c one call, in which the key a || b is no longer a node. This makes it one again. */
static const Expr *expose_key(const Expr *expr, void *context) {
    Scope *scope = context;
    Arena *arena = scope->binder->arena;
    ExprList keys = scope->grouping.keys;
    const Expr *longest = NULL;
    if (key_position(scope, expr) != STR_NOT_FOUND) return expr;
    for (size_t i = 0; i < keys.count; i++)
        if (continues(expr, keys.at[i]) && (!longest || keys.at[i]->args.count > longest->args.count))
            longest = keys.at[i];
    if (!longest) return NULL;
    Expr *chain = arena_copy(arena, expr, sizeof *chain);
    chain->args = EXPR_LIST(arena, longest);
    for (size_t i = longest->args.count; i < expr->args.count; i++)
        LIST_PUSH(arena, &chain->args, expr_rewrite(arena, expr->args.at[i], expose_key, context));
    return chain;
}

Error *group_by_lower(Scope *scope, const Expr **expr) {
    Grouping *grouping = &scope->grouping;
    Arena *arena = scope->binder->arena;
    const Expr *original = *expr;
    *expr = substitute(arena, &scope->computed, original);
    if (!expr_find_column(*expr, grouping->ungrouped)) return NULL;
    *expr = substitute(arena, &scope->computed, expr_rewrite(arena, original, expose_key, scope));
    const Expr *ungrouped = expr_find_column(*expr, grouping->ungrouped);
    return ungrouped ? not_grouped(scope, ungrouped) : NULL;
}
