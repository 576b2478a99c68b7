/* builder.h: short ways to put plans together. Nothing here knows of syntax. */
#pragma once

#include "engine/context/context.h"
#include "engine/plan/plan.h"
#include "engine/plan/substitution.h"

PlanColumn build_column(Context *context, Str name, const Type *type);
/* What EXPLAIN should call a column that holds this expression over the input. */
Str build_name(Arena *arena, const Plan *input, const Expr *expr);
/* Adds to a node one more column, computed by `expr`, and returns it as an expression. */
const Expr *build_output(Context *context, Plan *plan, Str name, const Expr *expr);
/* A projection that computes the expressions, which are replaced by its columns. The leading ones have these names. A
 * column of the input is passed on under its own id, and only once. */
Plan *build_project(Context *context, Plan *input, ExprList *exprs, StrList names);
/* Puts a projection over *plan that adds one column. */
const Expr *build_extend(Context *context, Plan **plan, Str name, const Expr *expr);
/* The input itself if there are no conditions. */
Plan *build_filter(Context *context, Plan *input, ExprList conditions);
Plan *build_join(Context *context, JoinKind kind, Plan *left, Plan *right, ExprList conditions);
Plan *build_limit(Context *context, Plan *input, uint64_t offset, uint64_t count);
/* The rows that a call of a table function makes of each input row. Each of its columns gets this name. */
Plan *build_generate(Context *context, Plan *input, Str name, const Expr *call);
/* As build_output, for a window node. */
const Expr *build_window_call(Context *context, Plan *window, Str name, const Expr *call, Frame frame);
/* An aggregate node that so far has these keys and no calls. The keys are replaced by its columns. */
Plan *build_groups(Context *context, Plan *input, ExprList *keys);
/* The same for keys that are columns, which keep their ids. */
Plan *build_groups_of_columns(Arena *arena, Plan *input, ExprList columns);
/* What the columns of a projection or an aggregate are, in terms of its input. Of an expansion, it has only the columns
 * that are the same in all sets. */
Substitution build_definitions(Arena *arena, const Plan *plan);
/* One row of no columns. */
Plan *build_one_row(Context *context);

/* An operator on operands that it is known to accept: BUILD_CALL(context, "not", condition). */
#define BUILD_CALL(context, name, ...) build_call((context), (name), EXPR_LIST((context)->arena, __VA_ARGS__))
const Expr *build_call(Context *context, const char *name, ExprList args);
/* CASE WHEN condition THEN result ELSE otherwise END, where the last two have one type. */
const Expr *build_if(Context *context, const Expr *condition, const Expr *result, const Expr *otherwise);

/* Where the outer join *plan finds no row of `aggregate`, an input of it, makes the results what they are for no rows:
 * a count is 0, not NULL. */
MUST_USE Error *build_empty_groups(Context *context, Plan **plan, Plan *aggregate);

/* A projection of all the input's columns, under the same ids. */
Plan *build_identity(Arena *arena, Plan *input);
/* If two runs of the plan might give different rows, turns it into a PLAN_MATERIALIZE over itself, so that all the
 * plans that use `rows`, and their copies, give the same. Its columns keep their ids. */
void build_materialize(Context *context, Plan *plan, MaterializedRows **rows);
/* A copy in which every column that the plan makes has a new id. `exprs`, over the original, then read the copy.
 * The nodes and columns copied are taken from *nodes_left, which starts at LIMIT_EXPANDED_NODES. */
MUST_USE Error *build_copy(Context *context, const Plan *plan, ExprList *exprs, size_t *nodes_left, Plan **out);
