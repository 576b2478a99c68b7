/* expr.h: bound expressions: typed, with names resolved and casts explicit. They live in the statement's arena and do
 * not change once made, so they can be shared; a rewrite builds new nodes. Every operand is in `args`. */
#pragma once

#include "base/types/vector.h"

typedef struct Function Function;

typedef LIST(ColumnId) ColumnIdList;

typedef enum {
    EXPR_CONSTANT,
    EXPR_COLUMN,
    EXPR_CALL, /* a function, operator or cast; also the aggregate, window or table function of such a plan node */
    /* These evaluate an argument only for the rows that the earlier ones left undecided. */
    EXPR_AND,      /* two or more booleans */
    EXPR_OR,       /* two or more booleans */
    EXPR_CASE,     /* condition, result, ..., and always a last result for ELSE */
    EXPR_COALESCE, /* the first that is not NULL */
} ExprKind;

typedef struct Expr Expr;

typedef LIST(const Expr *) ExprList;

struct Expr {
    ExprKind kind;
    const Type *type;
    ExprList args;
    Span span;
    const Vector *value;      /* constant */
    ColumnId column;          /* column */
    const Function *function; /* call */
    const void *prepared;     /* call: what the function's bind made of its constant arguments */
    bool distinct;            /* call: f(DISTINCT ...) */
};

const Expr *expr_constant(Arena *arena, const Vector *value);
const Expr *expr_null(Arena *arena, const Type *type);
const Expr *expr_int(Arena *arena, TypeKind kind, int64_t value); /* any kind that is PHYS_INT, such as boolean */
const Expr *expr_string(Arena *arena, Str value);
const Expr *expr_column(Arena *arena, ColumnId column, const Type *type);
/* AND, OR, CASE or COALESCE over arguments that already have the right types. */
const Expr *expr_special(Arena *arena, ExprKind kind, const Type *type, ExprList args);
/* The same call or special form, over other arguments of the same types. */
const Expr *expr_with_args(Arena *arena, const Expr *expr, ExprList args);
/* The AND of the conditions: TRUE for none, and the condition itself for one. */
const Expr *expr_all(Arena *arena, ExprList conditions);
/* The OR of one or more conditions. It keeps the list. */
const Expr *expr_or(Arena *arena, ExprList branches);
/* Adds the operands of a nest of ANDs to a list. */
void expr_conjuncts(Arena *arena, const Expr *condition, ExprList *out);

/* EXPR_LIST(arena, a, b) */
#define EXPR_LIST(arena, ...)                                                                                          \
    expr_list((arena), (const Expr *[]){__VA_ARGS__}, sizeof((const Expr *[]){__VA_ARGS__}) / sizeof(const Expr *))
ExprList expr_list(Arena *arena, const Expr *const *exprs, size_t count);
void expr_append(Arena *arena, ExprList *list, ExprList more);
/* A view of the expressions [start, end). Changing one changes the list, but a push does not. */
ExprList expr_slice(ExprList list, size_t start, size_t end);
/* Takes `count` expressions off the front of a list. */
ExprList expr_take(Arena *arena, ExprList *list, size_t count);
/* The position of an equal expression, or STR_NOT_FOUND. */
size_t expr_index(ExprList exprs, const Expr *expr);

bool expr_is_null(const Expr *expr); /* the constant NULL */
bool expr_is_true(const Expr *expr); /* the constant TRUE */
/* Whether both always give the same value. Two calls of rand() are equal only if they are one node. */
bool expr_equal(const Expr *a, const Expr *b);
bool expr_list_equal(ExprList a, ExprList b);
/* Expressions that are equal hash alike. */
uint64_t expr_hash(const Expr *expr);
/* Whether it calls a function, such as rand(), that may answer differently for the same row. */
bool expr_is_volatile(const Expr *expr);
bool expr_list_is_volatile(ExprList exprs); /* any of them */

/* Whether it has more nodes than *budget, which they are taken from. A shared part counts each time that it is used. */
bool expr_exceeds(const Expr *expr, size_t *budget);
/* Whether the test holds for some node, parents first. */
bool expr_any(const Expr *expr, bool (*test)(const Expr *expr, void *context), void *context);
/* Rebuilds an expression, parents first: `replace` returns a node's replacement, which is not entered, or NULL to keep
 * the node and go on to its arguments. Unchanged parts are shared. */
const Expr *expr_rewrite(Arena *arena, const Expr *expr, const Expr *(*replace)(const Expr *expr, void *context),
                         void *context);

/* A set of columns. A zeroed one is empty. */
typedef struct {
    uint64_t *words;
    size_t word_count;
} ColumnSet;

void column_set_add(Arena *arena, ColumnSet *set, ColumnId column);
bool column_set_has(ColumnSet set, ColumnId column);
ColumnSet column_set_copy(Arena *arena, ColumnSet set);
/* Adds the columns that the expression reads. */
void expr_columns(Arena *arena, const Expr *expr, ColumnSet *set);
void expr_list_columns(Arena *arena, ExprList exprs, ColumnSet *set);
/* Whether every column that it reads is in the set. */
bool expr_reads_only(const Expr *expr, ColumnSet set);
/* The first reference to one of the columns, or NULL. */
const Expr *expr_find_column(const Expr *expr, ColumnSet columns);
bool expr_any_reads(ExprList exprs, ColumnSet columns);
