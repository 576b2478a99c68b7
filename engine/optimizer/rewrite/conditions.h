/* conditions.h: what can be told from a condition without running it. A condition keeps the rows for which it is TRUE;
 * FALSE and NULL are alike to it. */
#pragma once

#include "engine/plan/builder.h"

/* Adds the parts that must all hold: the operands of ANDs, and whatever every branch of an OR demands. */
void condition_split(Arena *arena, const Expr *condition, ExprList *parts);
ExprList conditions_split(Arena *arena, ExprList conditions);
/* A condition over only these columns that keeps at least the same rows, or NULL if none is evident:
 * from (a = 1 AND x) OR (a = 2 AND y) follows a = 1 OR a = 2. */
const Expr *condition_implied(Arena *arena, const Expr *condition, ColumnSet columns);

/* NOT of the condition, moved inwards as far as it goes: NOT (a < b OR c) is a >= b AND NOT c. */
const Expr *condition_negated(Context *context, const Expr *condition);

bool condition_never_holds(const Expr *condition);
/* Whether it keeps no row in which all these columns are NULL. */
bool condition_rejects_nulls(Arena *arena, const Expr *condition, ColumnSet columns);
/* Whether the operand is NULL in every row in which all these columns are. */
bool operand_is_null_with(Context *context, const Expr *operand, ColumnSet columns);
/* Whether it only compares: it costs little and cannot fail, so it may be tried on any row, in any order. */
bool condition_is_cheap(const Expr *condition);

bool is_equality(const Expr *expr);   /* = or <=> */
bool is_inequality(const Expr *expr); /* < <= > >= */
bool is_less(const Expr *expr);       /* < <= */
/* Whether it reads some of these columns, and no others. */
bool is_operand_of(const Expr *operand, ColumnSet side);
/* If it equates something of the left columns with something of the right: the same, with the left side first.
 * Otherwise NULL. */
const Expr *condition_as_key(Arena *arena, const Expr *condition, ColumnSet left, ColumnSet right);
/* Likewise for an inequality, if it can be tried on any row. */
const Expr *condition_as_inequality(Context *context, const Expr *condition, ColumnSet left, ColumnSet right);

/* The column of `column IS NULL`; NULL for any other condition. */
const Expr *condition_as_null_test(const Expr *condition);

/* An inequality of something with a constant that is not NULL, whichever way round it is written. */
typedef struct {
    const Expr *operand; /* NULL if the condition is of another form */
    const Vector *limit;
    bool is_upper, is_inclusive;
} RangeTest;

RangeTest condition_as_range(const Expr *condition);

/* The column that an operand is, also under the cast that compares a char or varchar as a string; or NULL. */
const Expr *operand_column(const Expr *operand);
/* Whether values of the type that compare equal are the same in every way, their bucket hash included. -0.0 and 0.0
 * are not. */
bool equal_means_same(const Type *type);
bool equal_means_same_for_all(ExprList exprs);
/* If the condition holds only where the column has one of a few values, adds those as constants and returns true. */
bool condition_values(Arena *arena, const Expr *condition, ColumnId column, ExprList *values);
