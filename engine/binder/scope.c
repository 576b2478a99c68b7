/* Finds the column that a name means: in the scope's FROM, among its select items, or in an enclosing query. */
#include "engine/binder/binder_internal.h"

#include "engine/functions/evaluate.h"

/* [[database.]table.]name */
typedef struct {
    Str database, table, name;
} ColumnPath;

/* False if the expression is not that kind of name. */
static bool read_qualifier(const AstExpr *ast, ColumnPath *path) {
    path->table = ast->text;
    if (ast->kind != AST_FIELD) return ast->kind == AST_NAME;
    path->database = ast->args.at[0]->text;
    return ast->args.at[0]->kind == AST_NAME;
}

static bool read_path(const AstExpr *ast, ColumnPath *path) {
    *path = (ColumnPath){.name = ast->text};
    return ast->args.count == 0 || read_qualifier(ast->args.at[0], path);
}

static bool has_qualifier(const NamedColumn *column, ColumnPath path) {
    if (!path.table.len) return !column->superseded;
    return !column->merged && str_equal(column->table, path.table) &&
           (!path.database.len || str_equal(column->database, path.database));
}

static Error *ambiguity(const NamedColumn *first, const NamedColumn *second, Span span) {
    Error *error = SEMANTIC_ERROR(span, "column %.*s is ambiguous", STR_ARG(first->name));
    if (str_equal(first->table, second->table)) return error_hint(error, "two columns have this name; rename one");
    return error_hint(error, "write %.*s.%.*s or %.*s.%.*s", STR_ARG(first->table), STR_ARG(first->name),
                      STR_ARG(second->table), STR_ARG(second->name));
}

static bool is_among(ExprList keys, const NamedColumn *column) {
    return expr_index(keys, column->value) != STR_NOT_FOUND;
}

/* Of two columns with the name, one that is a grouping key wins. */
static Error *find(NamedColumnList columns, ExprList keys, ColumnPath path, Span span, const NamedColumn **out) {
    *out = NULL;
    for (size_t i = 0; i < columns.count; i++) {
        const NamedColumn *column = &columns.at[i];
        bool has_name = str_equal(column->name, path.name) || str_equal(column->old_name, path.name);
        if (!has_name || column->unnamed || !has_qualifier(column, path)) continue;
        if (*out && is_among(keys, *out) == is_among(keys, column) && !expr_equal((*out)->value, column->value))
            return ambiguity(*out, column, span);
        if (!*out || is_among(keys, column)) *out = column;
    }
    for (size_t i = 0; !*out && i < columns.count; i++)
        if (columns.at[i].any_name && has_qualifier(&columns.at[i], path)) *out = &columns.at[i];
    return NULL;
}

Error *scope_find(NamedColumnList columns, AstName name, const NamedColumn **out) {
    return find(columns, (ExprList){0}, (ColumnPath){.name = name.text}, name.span, out);
}

const NamedColumn *scope_find_column(const Scope *scope, const AstExpr *ast) {
    ColumnPath path;
    const NamedColumn *found = NULL;
    if ((ast->kind == AST_NAME || ast->kind == AST_FIELD) && read_path(ast, &path))
        error_free(find(scope->columns, (ExprList){0}, path, ast->span, &found));
    return found;
}

/* A column of FROM that is a grouping key keeps its name in HAVING; in ORDER BY an alias always wins. */
static Error *find_in_scope(Scope *scope, ColumnPath path, Span span, const NamedColumn **out) {
    unsigned allows = path.table.len ? 0 : scope->clause.allows;
    ExprList keys = scope->clause.allows & ALLOW_AGGREGATES ? scope->grouping.keys : (ExprList){0};
    const NamedColumn *alias = NULL;
    if (allows & PREFER_ALIASES) {
        TRY(find(scope->items, keys, path, span, out));
        if (*out) return NULL;
    }
    TRY(find(scope->columns, keys, path, span, out));
    bool is_ungrouped =
        *out && group_by_is_needed(scope) && (allows & REPLACE_UNGROUPED) && !is_among(scope->grouping.keys, *out);
    if ((allows & ALLOW_ALIASES) && (!*out || is_ungrouped)) TRY(find(scope->items, keys, path, span, &alias));
    if (!alias) return NULL;
    scope->items.at[alias - scope->items.at].computed_early = expr_is_volatile(alias->value);
    *out = alias;
    return NULL;
}

Error *scope_use_column(const Binder *binder, const NamedColumn *column, Span span, const Expr **out) {
    if (column->dropped)
        return SEMANTIC_ERROR(span, "%.*s no longer has the column %.*s", STR_ARG(column->table),
                              STR_ARG(column->name));
    *out = column->value;
    if (column->value->kind != EXPR_COLUMN) return NULL;
    Expr *use = arena_copy(binder->arena, column->value, sizeof *use);
    use->span = binder_place(binder, span);
    *out = use;
    return NULL;
}

/* A column of this scope alone, then fields of it; *out is NULL if there is no such column. */
static Error *bind_in_scope(Scope *scope, const AstExpr *ast, const Expr **out) {
    ColumnPath path;
    const NamedColumn *column = NULL;
    *out = NULL;
    if (read_path(ast, &path)) TRY(find_in_scope(scope, path, ast->span, &column));
    if (column && !scope->binder->source.view && str_equal(column->old_name, path.name))
        TRY(binder_extension(scope->binder, ast->span, NO_HIVE_VERSION,
                             "this name for a cast that is named after its column"));
    if (column) return scope_use_column(scope->binder, column, ast->span, out);
    if (ast->kind != AST_FIELD) return NULL;
    TRY(bind_in_scope(scope, ast->args.at[0], out));
    /* A column without fields does not hide an outer query's table of the same name. */
    if (*out && scope->outer && !type_is_nested((*out)->type)) *out = NULL;
    return *out ? expression_bind_field(scope->binder, ast, *out, out) : NULL;
}

static Error *unknown_column(Arena *arena, NamedColumnList columns, ColumnPath path, Span span) {
    StrList names = {0}, tables = {0};
    for (size_t i = 0; i < columns.count; i++) {
        const NamedColumn *column = &columns.at[i];
        if (has_qualifier(column, path) && !column->is_virtual) LIST_PUSH(arena, &names, column->name);
        if (column->table.len && str_index_nocase(tables, column->table) == STR_NOT_FOUND)
            LIST_PUSH(arena, &tables, column->table);
    }

    enum { LISTED = 12 };
    bool table_is_wrong = path.table.len && names.count == 0;
    Str word = table_is_wrong ? path.table : path.name;
    StrList known = table_is_wrong ? tables : names;
    Error *error = SEMANTIC_ERROR(span, "unknown %s %.*s", table_is_wrong ? "table alias" : "column", STR_ARG(word));
    if (str_closest(word, known).len || known.count == 0) return error_suggest(error, word, known);
    Str list = str_join(arena, (StrList){known.at, MIN_OF(known.count, LISTED), 0}, ", ");
    return error_hint(error, "the choices are %.*s%s", STR_ARG(list), known.count > LISTED ? ", ..." : "");
}

Error *scope_unknown_column(Arena *arena, NamedColumnList columns, AstName name) {
    return unknown_column(arena, columns, (ColumnPath){.name = name.text}, name.span);
}

static bool is_select_alias(const AstQuery *query, Str name) {
    for (size_t i = 0; query && i < query->items.count; i++)
        if (query->items.at[i].aliases.count && str_equal(query->items.at[i].aliases.at[0].text, name)) return true;
    return false;
}

static Error *unknown_name(const Scope *scope, const AstExpr *ast) {
    ColumnPath path;
    while (ast->kind == AST_FIELD && ast->args.at[0]->kind == AST_FIELD) ast = ast->args.at[0];
    read_path(ast, &path);
    static const char *const LEFT_OUT[] = {"block__offset__inside__file", "row__offset__inside__block",
                                           "raw__data__size", "row__id", "row__is__deleted"};
    for (size_t i = 0; i < COUNT_OF(LEFT_OUT); i++)
        if (str_is(path.name, LEFT_OUT[i]))
            return error_at(ERROR_UNSUPPORTED, ast->span, "the virtual column %s is not supported", LEFT_OUT[i]);
    Error *error = unknown_column(scope->binder->arena, scope->columns, path, ast->span);
    if (!path.table.len && is_select_alias(scope->query, path.name))
        return error_hint(error, "%s cannot use a select item's alias; repeat the expression, or use a subquery",
                          scope->clause.name);
    return error;
}

Error *scope_bind_name(Scope *scope, const AstExpr *ast, const Expr **out) {
    TRY(bind_in_scope(scope, ast, out));
    for (Scope *outer = scope->outer; outer && !*out; outer = outer->outer) {
        TRY(bind_in_scope(outer, ast, out));
        if (*out && outer != scope->outer)
            TRY(binder_extension(scope->binder, ast->span, 3, "a column of a query two levels out"));
    }
    if (*out) return NULL;
    if (!str_is(ast->text, "grouping__id")) return unknown_name(scope, ast);
    if (!scope->grouping.set_id || !(scope->clause.allows & ALLOW_AGGREGATES))
        return SEMANTIC_ERROR(ast->span, "GROUPING__ID exists only after a GROUP BY");
    *out = scope->grouping.set_id;
    return NULL;
}

/* With hive.support.quoted.identifiers=none, a backquoted name that is not a plain word is a regular expression. A
 * view cannot depend on the setting, so in its text that holds for such a name if no column has it. */
static bool is_pattern(Scope *scope, const AstExpr *ast) {
    const Binder *binder = scope->binder;
    if (!ast->quoted ||
        strspn(str_terminated(binder->arena, ast->text), "abcdefghijklmnopqrstuvwxyz0123456789_") == ast->text.len)
        return false;
    if (!binder->source.view)
        return str_is_nocase(settings_get(binder->context->settings, "hive.support.quoted.identifiers"), "none");

    const Expr *column = NULL;
    Error *error = scope_bind_name(scope, ast, &column);
    error_free(error);
    return error != NULL;
}

static Error *matches_pattern(const Binder *binder, const AstExpr *pattern, Str name, bool *out) {
    Arena *arena = binder->arena;
    Str whole = str_format(arena, "^(?:%.*s)$", STR_ARG(pattern->text));
    const Expr *test = NULL;
    Vector *answer = NULL;
    TRY(resolve_builtin(binder->context, pattern->span, "rlike",
                        EXPR_LIST(arena, expr_string(arena, name), expr_string(arena, whole)), &test));
    TRY(error_place(evaluate_constant(arena, test, &answer), pattern->span));
    *out = cell_int(answer, 0);
    return NULL;
}

Error *scope_expand(Scope *scope, const AstExpr *ast, NamedColumnList *out, bool *matched) {
    const Binder *binder = scope->binder;
    ColumnPath path;
    *matched = (ast->kind == AST_STAR || is_pattern(scope, ast)) && read_path(ast, &path);
    if (!*matched) return NULL;

    size_t count_before = out->count;
    for (size_t i = 0; i < scope->columns.count; i++) {
        const NamedColumn *column = &scope->columns.at[i];
        bool wanted = has_qualifier(column, path) && !column->is_virtual;
        if (wanted && ast->kind != AST_STAR) TRY(matches_pattern(binder, ast, column->name, &wanted));
        if (!wanted) continue;
        NamedColumn item = {.name = column->name, .old_name = column->old_name, .from_star = true};
        TRY(scope_use_column(binder, column, ast->span, &item.value));
        if (column->table.len)
            item.header = str_format(binder->arena, "%.*s.%.*s", STR_ARG(column->table), STR_ARG(column->name));
        LIST_PUSH(binder->arena, out, item);
    }

    if (out->count > count_before) return NULL;
    if (ast->kind == AST_STAR && !path.table.len) return SEMANTIC_ERROR(ast->span, "* needs a FROM clause");
    return unknown_column(binder->arena, scope->columns, path, ast->span);
}
