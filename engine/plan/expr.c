#include "engine/plan/expr.h"

#include "base/hash.h"
#include "engine/functions/function.h"

#include <math.h>

static Expr *expr_create(Arena *arena, ExprKind kind, const Type *type) {
    Expr *expr = ARENA_NEW(arena, Expr);
    expr->kind = kind;
    expr->type = type;
    return expr;
}

const Expr *expr_constant(Arena *arena, const Vector *value) {
    Expr *expr = expr_create(arena, EXPR_CONSTANT, value->type);
    expr->value = vector_is_constant(value) ? value : vector_constant_of(arena, value, 0);
    return expr;
}

const Expr *expr_null(Arena *arena, const Type *type) {
    return expr_constant(arena, vector_constant_null(arena, type));
}

const Expr *expr_int(Arena *arena, TypeKind kind, int64_t value) {
    return expr_constant(arena, vector_constant_int(arena, type_of(kind), value));
}

const Expr *expr_string(Arena *arena, Str value) {
    return expr_constant(arena, vector_constant_str(arena, type_of(TYPE_STRING), value));
}

const Expr *expr_column(Arena *arena, ColumnId column, const Type *type) {
    Expr *expr = expr_create(arena, EXPR_COLUMN, type);
    expr->column = column;
    return expr;
}

const Expr *expr_special(Arena *arena, ExprKind kind, const Type *type, ExprList args) {
    Expr *expr = expr_create(arena, kind, type);
    expr->args = args;
    return expr;
}

const Expr *expr_with_args(Arena *arena, const Expr *expr, ExprList args) {
    Expr *copy = arena_copy(arena, expr, sizeof *expr);
    copy->args = args;
    return copy;
}

const Expr *expr_all(Arena *arena, ExprList conditions) {
    if (conditions.count == 0) return expr_int(arena, TYPE_BOOLEAN, true);
    if (conditions.count == 1) return conditions.at[0];
    return expr_special(arena, EXPR_AND, type_of(TYPE_BOOLEAN), expr_list(arena, conditions.at, conditions.count));
}

const Expr *expr_or(Arena *arena, ExprList branches) {
    return expr_special(arena, EXPR_OR, type_of(TYPE_BOOLEAN), branches);
}

void expr_conjuncts(Arena *arena, const Expr *condition, ExprList *out) {
    if (condition->kind != EXPR_AND) {
        LIST_PUSH(arena, out, condition);
        return;
    }
    for (size_t i = 0; i < condition->args.count; i++) expr_conjuncts(arena, condition->args.at[i], out);
}

ExprList expr_list(Arena *arena, const Expr *const *exprs, size_t count) {
    return (ExprList){arena_copy(arena, exprs, count * sizeof(const Expr *)), count, count};
}

bool expr_is_null(const Expr *expr) {
    return expr->kind == EXPR_CONSTANT && cell_is_null(expr->value, 0);
}

bool expr_is_true(const Expr *expr) {
    return expr->kind == EXPR_CONSTANT && expr->type->kind == TYPE_BOOLEAN && !expr_is_null(expr) &&
           cell_int(expr->value, 0);
}

static bool is_volatile_call(const Expr *expr, void *unused) {
    (void)unused;
    return expr->kind == EXPR_CALL && (expr->function->flags & FUNCTION_VOLATILE);
}

/* More than comparing equal: 0.0 and -0.0 do, and so may maps whose entries are in another order, but they print
 * differently. */
static bool same_value(const Vector *a, size_t a_row, const Vector *b, size_t b_row) {
    if (cell_is_null(a, a_row) || cell_is_null(b, b_row)) return cell_is_null(a, a_row) && cell_is_null(b, b_row);
    if (!type_is_nested(a->type))
        return cell_compare(a, a_row, b, b_row) == 0 &&
               (a->type->phys != PHYS_DOUBLE || !signbit(cell_double(a, a_row)) == !signbit(cell_double(b, b_row)));

    Range a_rows = cell_child_rows(a, a_row), b_rows = cell_child_rows(b, b_row);
    for (size_t child = 0; child < a->type->child_count && a_rows.count == b_rows.count; child++)
        for (size_t i = 0; i < a_rows.count; i++)
            if (!same_value(a->children[child], a_rows.start + i, b->children[child], b_rows.start + i)) return false;
    return a_rows.count == b_rows.count;
}

bool expr_equal(const Expr *a, const Expr *b) {
    if (a == b) return true;
    if (a->kind != b->kind || a->column != b->column || a->function != b->function || a->distinct != b->distinct ||
        !type_equal(a->type, b->type) || is_volatile_call(a, NULL))
        return false;
    if (a->kind != EXPR_CONSTANT) return expr_list_equal(a->args, b->args);
    return same_value(a->value, 0, b->value, 0);
}

bool expr_list_equal(ExprList a, ExprList b) {
    for (size_t i = 0; i < a.count && a.count == b.count; i++)
        if (!expr_equal(a.at[i], b.at[i])) return false;
    return a.count == b.count;
}

uint64_t expr_hash(const Expr *expr) {
    uint64_t hash = hash_word(expr->column, (uintptr_t)expr->function);
    if (expr->kind == EXPR_CONSTANT) return hash_word(hash, cell_hash(expr->value, 0));
    for (size_t i = 0; i < expr->args.count; i++) hash = hash_word(hash, expr_hash(expr->args.at[i]));
    return hash;
}

bool expr_is_volatile(const Expr *expr) {
    return expr_any(expr, is_volatile_call, NULL);
}

bool expr_list_is_volatile(ExprList exprs) {
    for (size_t i = 0; i < exprs.count; i++)
        if (expr_is_volatile(exprs.at[i])) return true;
    return false;
}

bool expr_any(const Expr *expr, bool (*test)(const Expr *expr, void *context), void *context) {
    if (test(expr, context)) return true;
    for (size_t i = 0; i < expr->args.count; i++)
        if (expr_any(expr->args.at[i], test, context)) return true;
    return false;
}

const Expr *expr_rewrite(Arena *arena, const Expr *expr, const Expr *(*replace)(const Expr *expr, void *context),
                         void *context) {
    const Expr *replacement = replace(expr, context);
    if (replacement) return replacement;
    Expr *copy = NULL;
    for (size_t i = 0; i < expr->args.count; i++) {
        const Expr *arg = expr_rewrite(arena, expr->args.at[i], replace, context);
        if (arg == expr->args.at[i]) continue;
        if (!copy) {
            copy = arena_copy(arena, expr, sizeof *expr);
            copy->args = expr_list(arena, expr->args.at, expr->args.count);
        }
        copy->args.at[i] = arg;
    }
    return copy ? copy : expr;
}

size_t expr_index(ExprList exprs, const Expr *expr) {
    for (size_t i = 0; i < exprs.count; i++)
        if (exprs.at[i]->column == expr->column && expr_equal(exprs.at[i], expr)) return i;
    return STR_NOT_FOUND;
}

static bool spend(const Expr *expr, void *context) {
    size_t *budget = context;
    (void)expr;
    if (*budget == 0) return true;
    --*budget;
    return false;
}

bool expr_exceeds(const Expr *expr, size_t *budget) {
    return expr_any(expr, spend, budget);
}

const Expr *expr_find_column(const Expr *expr, ColumnSet columns) {
    const Expr *found = expr->kind == EXPR_COLUMN && column_set_has(columns, expr->column) ? expr : NULL;
    for (size_t i = 0; !found && i < expr->args.count; i++) found = expr_find_column(expr->args.at[i], columns);
    return found;
}

bool expr_any_reads(ExprList exprs, ColumnSet columns) {
    for (size_t i = 0; i < exprs.count; i++)
        if (expr_find_column(exprs.at[i], columns)) return true;
    return false;
}

void expr_append(Arena *arena, ExprList *list, ExprList more) {
    for (size_t i = 0; i < more.count; i++) LIST_PUSH(arena, list, more.at[i]);
}

ExprList expr_slice(ExprList list, size_t start, size_t end) {
    return (ExprList){start ? list.at + start : list.at, end - start, 0};
}

ExprList expr_take(Arena *arena, ExprList *list, size_t count) {
    ExprList front = expr_list(arena, list->at, count);
    *list = expr_slice(*list, count, list->count);
    return front;
}

void column_set_add(Arena *arena, ColumnSet *set, ColumnId column) {
    size_t word = column / 64;
    if (word >= set->word_count) {
        ColumnSet larger = {ARENA_ARRAY(arena, uint64_t, 2 * word + 1), 2 * word + 1};
        if (set->word_count) memcpy(larger.words, set->words, set->word_count * sizeof(uint64_t));
        *set = larger;
    }
    set->words[word] |= UINT64_C(1) << column % 64;
}

bool column_set_has(ColumnSet set, ColumnId column) {
    return column / 64 < set.word_count && (set.words[column / 64] >> column % 64 & 1);
}

ColumnSet column_set_copy(Arena *arena, ColumnSet set) {
    return (ColumnSet){arena_copy(arena, set.words, set.word_count * sizeof(uint64_t)), set.word_count};
}

void expr_columns(Arena *arena, const Expr *expr, ColumnSet *set) {
    if (expr->kind == EXPR_COLUMN) column_set_add(arena, set, expr->column);
    expr_list_columns(arena, expr->args, set);
}

void expr_list_columns(Arena *arena, ExprList exprs, ColumnSet *set) {
    for (size_t i = 0; i < exprs.count; i++) expr_columns(arena, exprs.at[i], set);
}

static bool is_outside(const Expr *expr, void *set) {
    return expr->kind == EXPR_COLUMN && !column_set_has(*(const ColumnSet *)set, expr->column);
}

bool expr_reads_only(const Expr *expr, ColumnSet set) {
    return !expr_any(expr, is_outside, &set);
}
