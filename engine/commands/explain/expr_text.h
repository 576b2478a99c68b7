/* expr_text.h: bound expressions as people would write them. It is for reading only: long ones are cut short. */
#pragma once

#include "engine/context/context.h"
#include "engine/plan/plan.h"

/* What to call each column of one plan. */
typedef struct {
    Arena *arena;
    Str *names; /* by id */
} Naming;

/* Columns of tables are qualified if the plan reads several. A computed column with no name of the user's goes by its
 * expression. */
Naming naming_create(const Context *context, const Plan *plan);

Str expr_text(Naming naming, const Expr *expr);
Str exprs_text(Naming naming, ExprList exprs, const char *separator);
