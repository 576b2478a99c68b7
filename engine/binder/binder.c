#include "engine/binder/binder_internal.h"

#include "base/limits.h"
#include "storage/catalog/catalog.h"

Binder binder_create(Context *context) {
    const SessionState *session = context->session;
    SourceText source = {
        .text = context->text, .database = session->database, .macros = {session->macros.at, session->macros.count, 0}};
    return (Binder){.context = context,
                    .arena = context->arena,
                    .source = source,
                    .losses = assignment_losses_create(context->arena),
                    .nodes_left = LIMIT_EXPANDED_NODES};
}

Span binder_place(const Binder *binder, Span span) {
    return binder->source.outer ? binder->source.place : span;
}

Str binder_text(const Binder *binder, Span span) {
    return span.end <= binder->source.text.len ? str_slice(binder->source.text, span.start, span.end) : (Str){0};
}

Error *binder_descend(Binder *binder, unsigned levels, Span span) {
    binder->depth += levels;
    if (binder->depth <= LIMIT_NESTING) return NULL;
    return error_at(ERROR_LIMIT, span, "views, WITH queries, macros and set operations nest more than %d levels deep",
                    LIMIT_NESTING);
}

Error *binder_enter(Binder *binder, SourceText source, unsigned depth, SourceText *saved) {
    TRY(binder_descend(binder, depth, source.place));
    source.place = binder_place(binder, source.place);
    source.outer = saved;
    if (!source.database.ptr) source.database = binder->source.database;
    *saved = binder->source;
    binder->source = source;
    return NULL;
}

Error *binder_leave(Binder *binder, unsigned depth, Error *error) {
    if (error) error->span = binder->source.place;
    binder->depth -= depth;
    binder->source = *binder->source.outer;
    return error;
}

Scope scope_create(Binder *binder, Scope *outer, Relation input) {
    return (Scope){.binder = binder, .outer = outer, .plan = input.plan, .columns = input.columns};
}

Error *scope_lower(Scope *scope, ExprList *exprs) {
    *exprs = expr_list(scope->binder->arena, exprs->at, exprs->count);
    for (size_t i = 0; i < exprs->count; i++) TRY(group_by_lower(scope, &exprs->at[i]));
    return subquery_join(scope, exprs);
}

Error *binder_extension(const Binder *binder, Span span, int first_version, const char *what) {
    int version = settings_hive_version(binder->context->settings);
    if (version >= first_version) return NULL;
    return context_unlike_hive(binder->context, HIVE_REFUSES, binder_place(binder, span), "Hive %d does not accept %s",
                               version, what);
}

Error *binder_check_conversion(const Binder *binder, Span span, const Type *from, const Type *to) {
    bool is_unknown = binder->context->checking && from->kind == TYPE_VOID; /* see callee_allow_unknown_type */
    if (!type_is_nested(to) || type_equal(from, to) || is_unknown) return NULL;
    Str what = str_format(binder->arena, "%s in place of %s", type_name(binder->arena, from).ptr,
                          type_name(binder->arena, to).ptr);
    return binder_extension(binder, span, from->kind == TYPE_VOID ? 4 : NO_HIVE_VERSION, what.ptr);
}

Error *bind_check_syntax(Context *context, const Statement *statement) {
    Binder binder = binder_create(context);
    for (size_t i = 0; i < statement->extensions.count; i++) {
        const AstExtension *use = &statement->extensions.at[i];
        if (use->misread)
            TRY(context_unlike_hive(context, HIVE_DIFFERS, use->span, "Hive misreads %s", use->syntax.ptr));
        else if (settings_hive_version(context->settings) >= use->from_version)
            TRY(binder_extension(&binder, use->span, use->to_version + 1, use->syntax.ptr));
    }
    return NULL;
}

Error *bind_query(Context *context, const AstQuery *query, BoundQuery *out) {
    Binder binder = binder_create(context);
    return query_bind_outermost(&binder, query, out);
}

Error *bind_view_query(Context *context, AstTableName view, const AstQuery *query, BoundQuery *out) {
    Binder binder = binder_create(context);
    binder.defining_view = true;
    binder.source.view_name =
        str_format(binder.arena, "%.*s.%.*s", STR_ARG(bind_database_of(context, view)), STR_ARG(view.name));
    return query_bind_outermost(&binder, query, out);
}

Str bind_database_of(const Context *context, AstTableName name) {
    return name.database.len ? name.database : context->session->database;
}

Error *bind_table(Context *context, AstTableName name, const Table **out) {
    Table *table = NULL;
    Str database = bind_database_of(context, name);
    TRY(error_place(catalog_get_table(context->warehouse, context->arena, database, name.name, &table), name.span));
    *out = table;
    return NULL;
}

PlanColumnList bind_columns(Context *context, ColumnList columns) {
    PlanColumnList out = {0};
    for (size_t i = 0; i < columns.count; i++)
        LIST_PUSH(context->arena, &out, build_column(context, columns.at[i].name, columns.at[i].type));
    return out;
}

NamedColumnList binder_named_columns(Arena *arena, PlanColumnList columns) {
    NamedColumnList out = {0};
    for (size_t i = 0; i < columns.count; i++)
        LIST_PUSH(arena, &out,
                  (NamedColumn){.name = columns.at[i].name, .value = plan_column_expr(arena, columns.at[i])});
    return out;
}

ExprList binder_values(Arena *arena, NamedColumnList columns) {
    ExprList values = {0};
    for (size_t i = 0; i < columns.count; i++) LIST_PUSH(arena, &values, columns.at[i].value);
    return values;
}

Error *bind_expression(Context *context, const AstExpr *ast, PlanColumnList columns, const Expr **out) {
    Binder binder = binder_create(context);
    Scope scope = scope_create(&binder, NULL, (Relation){.columns = binder_named_columns(binder.arena, columns)});
    scope.clause = (Clause){"this place", 0};
    return expression_bind(&scope, ast, out);
}

SortOrder bind_sort_order(const Context *context, const AstOrder *order) {
    bool nulls_are_greatest = settings_bool(context->settings, "hive.default.nulls.last");
    bool nulls_first = order->descending == nulls_are_greatest;
    if (order->nulls != AST_NULLS_DEFAULT) nulls_first = order->nulls == AST_NULLS_FIRST;
    return (SortOrder){order->descending, nulls_first};
}
