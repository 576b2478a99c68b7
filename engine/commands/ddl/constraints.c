/* constraints.c: checks and records constraints. The binder makes INSERT obey them. */
#include "base/limits.h"
#include "base/types/convert.h"
#include "engine/commands/ddl/definition.h"
#include "engine/commands/show/create_text.h"
#include "parser/parser.h"

enum { HIVE_CONSTRAINT_BYTES = 255 };

static bool is_key(ConstraintKind kind) {
    return kind == CONSTRAINT_PRIMARY_KEY || kind == CONSTRAINT_FOREIGN_KEY || kind == CONSTRAINT_UNIQUE;
}

static size_t find_constraint(const Table *table, Str name) {
    for (size_t i = 0; i < table->constraints.count; i++)
        if (str_equal(table->constraints.at[i].name, name)) return i;
    return STR_NOT_FOUND;
}

static bool has_key(const Table *table, AstNameList columns) {
    for (size_t i = 0; i < table->constraints.count; i++) {
        const Constraint *key = &table->constraints.at[i];
        bool same = (key->kind == CONSTRAINT_PRIMARY_KEY || key->kind == CONSTRAINT_UNIQUE) &&
                    key->columns.count == columns.count;
        for (size_t k = 0; same && k < columns.count; k++)
            same = str_index_nocase(key->columns, columns.at[k].text) != STR_NOT_FOUND;
        if (same) return true;
    }
    return false;
}

static Error *check_reference(Context *context, const AstConstraint *ast, const Table *table, Str *text) {
    Arena *arena = context->arena;
    const Table *parent = table;
    if (!str_equal(ast->parent.name, table->name) ||
        !str_equal(bind_database_of(context, ast->parent), table->database))
        TRY(bind_table(context, ast->parent, &parent));
    if (ast->columns.count != ast->parent_columns.count)
        return error_new(ERROR_SEMANTIC, "a foreign key must have as many columns as it refers to");

    ColumnList own = table_all_columns(arena, table);
    ColumnList theirs = table_all_columns(arena, parent);
    StrList names = {0};
    for (size_t i = 0, position; i < ast->columns.count; i++) {
        TRY(definition_find_column(arena, theirs, ast->parent_columns.at[i], &position));
        if (!type_equal(theirs.at[position].type, own.at[column_index(own, ast->columns.at[i].text)].type))
            return error_new(ERROR_SEMANTIC, "a foreign key must have the types of the columns that it refers to");
        LIST_PUSH(arena, &names, ddl_quote_name(arena, theirs.at[position].name));
    }

    if (!has_key(parent, ast->parent_columns))
        return error_new(ERROR_SEMANTIC, "a foreign key must refer to a primary or unique key");
    *text = str_format(arena, "%s.%s(%s)", ddl_quote_name(arena, parent->database).ptr,
                       ddl_quote_name(arena, parent->name).ptr, str_join(arena, names, ", ").ptr);
    return NULL;
}

static Error *check_condition(Context *context, const AstExpr *condition, const Table *table) {
    const Expr *bound;
    TRY(bind_expression(context, condition, bind_columns(context, table->storage.columns), &bound));
    return bound->type->kind == TYPE_BOOLEAN ? NULL : error_new(ERROR_SEMANTIC, "CHECK needs a boolean condition");
}

static bool suits_default(const AstExpr *value) {
    if (value->kind == AST_CAST || (value->kind == AST_CALL && str_is(value->text, "negative")))
        return suits_default(value->args.at[0]);
    return value->args.count == 0;
}

/* Whether a constant keeps its value in a column, apart from rounding. */
static bool fits(Arena *arena, const Vector *constant, const Type *type) {
    if (cell_is_null(constant, 0) || !(type_is_numeric(type) || type_is_text(type))) return true;
    Str text = cell_text(arena, constant, 0);
    Vector *stored = vector_create_constant(arena, type);
    return cell_parse(stored, 0, text) && (!type_is_text(type) || str_starts_with(cell_text(arena, stored, 0), text));
}

static Error *check_default(Context *context, const AstExpr *value, const Type *type) {
    const Expr *bound;
    if (!suits_default(value))
        return error_new(ERROR_SEMANTIC, "a DEFAULT must be a literal, a function without arguments, or a cast of one");
    TRY(bind_expression(context, value, (PlanColumnList){0}, &bound));
    bool alike = bound->type->kind == type->kind || bound->type->kind == TYPE_VOID ||
                 (type_is_numeric(type) && type_is_numeric(bound->type)) ||
                 (type_is_text(type) && type_is_text(bound->type));
    if (alike && bound->kind == EXPR_CONSTANT) alike = fits(context->arena, bound->value, type);

    const char *given = type_name(context->arena, bound->type).ptr, *wanted = type_name(context->arena, type).ptr;
    if (!alike || type_is_nested(type))
        return error_new(ERROR_SEMANTIC, "a DEFAULT of type %s does not suit a column of type %s", given, wanted);
    if (bound->type->kind == type->kind || bound->type->kind == TYPE_VOID) return NULL;
    return context_unlike_hive(context, HIVE_REFUSES, value->span,
                               "Hive does not accept a DEFAULT of type %s for a column of type %s: CAST it", given,
                               wanted);
}

static Error *check_rules(const AstConstraint *ast, const Constraint *constraint, const Table *table) {
    if (ast->validate) return error_new(ERROR_UNSUPPORTED, "constraints cannot be validated: use NOVALIDATE");
    if (ast->enabled && is_key(constraint->kind))
        return error_new(ERROR_UNSUPPORTED, "keys are not enforced, as in Hive: use DISABLE or NOT ENFORCED");
    if (constraint->name.len > LIMIT_NAME_BYTES)
        return error_new(ERROR_LIMIT, "a constraint's name may have at most %d bytes", LIMIT_NAME_BYTES);
    if (find_constraint(table, constraint->name) != STR_NOT_FOUND)
        return error_new(ERROR_SEMANTIC, "constraint %.*s already exists", STR_ARG(constraint->name));
    for (size_t i = 0; constraint->kind == CONSTRAINT_PRIMARY_KEY && i < table->constraints.count; i++)
        if (table->constraints.at[i].kind == CONSTRAINT_PRIMARY_KEY)
            return error_new(ERROR_SEMANTIC, "a table may have only one primary key");
    return NULL;
}

static Error *add_constraint(Context *context, const AstConstraint *ast, ColumnList columns, Table *table) {
    static const ConstraintKind kinds[] = {
        [AST_PRIMARY_KEY] = CONSTRAINT_PRIMARY_KEY, [AST_FOREIGN_KEY] = CONSTRAINT_FOREIGN_KEY,
        [AST_UNIQUE] = CONSTRAINT_UNIQUE,           [AST_NOT_NULL] = CONSTRAINT_NOT_NULL,
        [AST_DEFAULT] = CONSTRAINT_DEFAULT,         [AST_CHECK] = CONSTRAINT_CHECK,
    };
    Arena *arena = context->arena;
    Constraint constraint = {kinds[ast->kind], ast->name.text, .enabled = ast->enabled, .rely = ast->rely};
    for (size_t number = table->constraints.count + 1;
         !ast->name.text.ptr && (!constraint.name.ptr || find_constraint(table, constraint.name) != STR_NOT_FOUND);
         number++)
        constraint.name = str_format(arena, "constraint_%zu", number);
    TRY(check_rules(ast, &constraint, table));

    size_t position = 0;
    for (size_t i = 0; i < ast->columns.count; i++) {
        TRY(definition_find_column(arena, columns, ast->columns.at[i], &position));
        if (position >= table->storage.columns.count && ast->enabled)
            return error_new(ERROR_SEMANTIC, "a partition column cannot enforce a constraint");
        if (str_index_nocase(constraint.columns, columns.at[position].name) != STR_NOT_FOUND)
            return error_at(ERROR_SEMANTIC, ast->columns.at[i].span, "the key names this column twice");
        LIST_PUSH(arena, &constraint.columns, columns.at[position].name);
    }

    if (constraint.kind == CONSTRAINT_CHECK && !table_owns_files(table))
        return error_new(ERROR_SEMANTIC, "an external table cannot have a CHECK constraint");
    if (constraint.kind == CONSTRAINT_FOREIGN_KEY) TRY(check_reference(context, ast, table, &constraint.text));
    if (ast->expr) {
        constraint.text = str_slice(context->text, ast->expr->span.start, ast->expr->span.end);
        if (constraint.text.len > HIVE_CONSTRAINT_BYTES)
            TRY(context_unlike_hive(context, HIVE_REFUSES, ast->expr->span,
                                    "Hive's metastore holds only %d characters of a constraint",
                                    HIVE_CONSTRAINT_BYTES));
        TRY(constraint.kind == CONSTRAINT_CHECK ? check_condition(context, ast->expr, table)
                                                : check_default(context, ast->expr, columns.at[position].type));
    }

    for (size_t i = 0; constraint.kind == CONSTRAINT_DEFAULT && i < table->constraints.count; i++) {
        Constraint *old = &table->constraints.at[i];
        if (old->kind != CONSTRAINT_DEFAULT ||
            str_index_nocase(old->columns, columns.at[position].name) == STR_NOT_FOUND)
            continue;
        *old = constraint; /* a column has one default */
        return NULL;
    }
    LIST_PUSH(arena, &table->constraints, constraint);
    return NULL;
}

Error *constraints_add(Context *context, AstConstraintList added, Table *table) {
    if (table->constraints.count + added.count > LIMIT_CONSTRAINTS)
        return error_new(ERROR_LIMIT, "a table may have at most %d constraints", LIMIT_CONSTRAINTS);
    ColumnList columns = table_all_columns(context->arena, table);
    ConstraintList shared = table->constraints;
    table->constraints = (ConstraintList){0};
    for (size_t i = 0; i < shared.count; i++) LIST_PUSH(context->arena, &table->constraints, shared.at[i]);
    /* Foreign keys go last, since one may refer to a key of the same statement. */
    for (int foreign = 0; foreign <= 1; foreign++)
        for (size_t i = 0; i < added.count; i++)
            if ((added.at[i].kind == AST_FOREIGN_KEY) == foreign)
                TRY(error_place(add_constraint(context, &added.at[i], columns, table), added.at[i].span));
    return constraints_check_enforceable(table);
}

Error *constraints_check_enforceable(const Table *table) {
    for (size_t i = 0; i < table->constraints.count && !table_owns_files(table); i++)
        if (table->constraints.at[i].enabled)
            return error_new(ERROR_SEMANTIC, "an external table cannot enforce a constraint: use DISABLE");
    return NULL;
}

Error *constraints_drop(Context *context, AstName name, Table *table) {
    size_t position = find_constraint(table, name.text);
    if (position == STR_NOT_FOUND)
        return error_at(ERROR_SEMANTIC, name.span, "there is no constraint %.*s", STR_ARG(name.text));
    ConstraintList kept = {0};
    for (size_t i = 0; i < table->constraints.count; i++)
        if (i != position) LIST_PUSH(context->arena, &kept, table->constraints.at[i]);
    table->constraints = kept;
    return NULL;
}

static Error *recheck_condition(Context *context, const Constraint *constraint, const Table *table) {
    AstExpr *condition;
    Error *error = parser_parse_expr(context->arena, constraint->text, &condition);
    if (!error) error = check_condition(context, condition, table);
    if (error) error->span = (Span){0}; /* it points into the constraint's text */
    return error_prefix(error, "constraint %.*s must be dropped first", STR_ARG(constraint->name));
}

Error *constraints_follow(Context *context, Str old_name, Str new_name, Table *table) {
    ColumnList columns = table_all_columns(context->arena, table);
    ConstraintList kept = {0};
    for (size_t i = 0; i < table->constraints.count; i++) {
        Constraint constraint = table->constraints.at[i];
        StrList names = {0};
        for (size_t k = 0; k < constraint.columns.count; k++) {
            Str name = str_equal(constraint.columns.at[k], old_name) ? new_name : constraint.columns.at[k];
            if (column_index(columns, name) != STR_NOT_FOUND) LIST_PUSH(context->arena, &names, name);
        }
        if (names.count < constraint.columns.count) continue;
        constraint.columns = names;
        if (constraint.kind == CONSTRAINT_CHECK) TRY(recheck_condition(context, &constraint, table));
        LIST_PUSH(context->arena, &kept, constraint);
    }
    table->constraints = kept;
    return NULL;
}
