/* binder_internal.h: what the files of the binder share. A query is bound from the inside out, each part giving a
 * Relation: a plan and the names by which its columns are known.
 *
 * All expressions of one SELECT are bound over its FROM. An aggregate, a window function or a subquery is recorded in
 * the Scope, and a new column stands in its place. The plan is then built step by step, and scope_lower rewrites each
 * expression for the step that it has reached.
 *
 *     SELECT k, sum(v) + 1 FROM t GROUP BY k
 *     bound over t:      #1, #3 + 1       where #1 is t.k, and #3 stands for sum(#2)
 *     after GROUP BY:    #4, #3 + 1       over Aggregate(#4 = #1, #3 = sum(#2)); a bare #2 would now be an error
 *
 * scope.c resolves names; expression/, query/ and statement/ each bind that kind of syntax. */
#pragma once

#include "engine/binder/bind.h"
#include "engine/functions/assignment.h"
#include "engine/functions/java/java_function.h"
#include "engine/functions/resolve.h"
#include "engine/plan/builder.h"

typedef struct Scope Scope;

/* A column as the user can name it. */
typedef struct {
    Str database, table; /* what may qualify it; either may be empty */
    Str name;
    const Expr *value;
    Str old_name;        /* _c0 and the like, for a cast that is named after its column */
    Str header;          /* of a select item, if that is not just its name */
    bool from_star;      /* a select item that a star gave */
    bool unnamed;        /* only a star can reach it */
    bool merged;         /* the one column that JOIN ... USING makes of two; it cannot be qualified */
    bool superseded;     /* one of those two; it must be qualified */
    bool dropped;        /* in a view: its table no longer has it */
    bool any_name;       /* stands for all the columns of an unloaded table function (see Callee) */
    bool computed_early; /* a volatile select item whose alias HAVING, QUALIFY or a window uses */
    bool is_virtual;     /* INPUT__FILE__NAME, which no star covers */
} NamedColumn;

typedef LIST(NamedColumn) NamedColumnList;

typedef struct {
    Plan *plan;
    NamedColumnList columns;
    const Expr *reducer; /* see BoundQuery.reducer_count */
} Relation;

/* The names that WITH has given, innermost first. */
typedef struct WithNames {
    const struct WithNames *outer;
    AstCteList queries;
    bool *open;   /* for each query, whether it is being bound */
    Scope *scope; /* whose columns the queries may read */
} WithNames;

typedef LIST(const Macro *) MacroList;

/* The text being bound, and what its names mean: the statement's own, or for a while a view's or a macro's. */
typedef struct SourceText {
    const struct SourceText *outer;
    Str text, database;
    Span place;        /* where the statement uses the view or macro; empty for the statement itself */
    Str view_name;     /* database.name */
    const Table *view; /* NULL also while the view is being defined */
    const WithNames *with;
    MacroList macros;
} SourceText;

/* The VALUES of an INSERT. Each value is cast straight to its column's type, not to one that the rows share. */
typedef struct {
    const AstQuery *query;
    ColumnList columns;
    ExprList defaults; /* what DEFAULT means in each */
} InsertedValues;

typedef struct {
    Context *context;
    Arena *arena;
    SourceText source;
    const AstQuery *outermost;      /* the only query whose rows can be sent to reducers */
    const AstRelation *shared_from; /* of a multi-insert */
    MaterializedRows **shared_from_rows;
    InsertedValues inserted_values;
    AssignmentLosses *losses; /* of all that the statement stores */
    QueryInputList inputs;
    bool defining_view;
    bool calls_unloaded; /* see Callee */
    size_t depth, relation_count;
    size_t nodes_left;         /* of LIMIT_EXPANDED_NODES */
    ColumnSet text_partitions; /* columns in which the NULL partition reads as text */
} Binder;

/* What a clause may contain. */
enum {
    ALLOW_SUBQUERIES = 1,
    ALLOW_AGGREGATES = 2,
    ALLOW_WINDOWS = 4,
    ALLOW_ALIASES = 8,      /* the names of select items, where FROM has no such column */
    REPLACE_UNGROUPED = 16, /* and where it has one that is not a grouping key */
    PREFER_ALIASES = 32,    /* and whatever it has */
    SUGGEST_HAVING = 64,    /* when an aggregate is refused */
    HIVE_HAS_NO_SUBQUERIES = 128,
};

typedef struct {
    const char *name; /* for errors */
    unsigned allows;
} Clause;

typedef struct {
    ExprList keys;
    StrList key_texts;      /* as typed */
    ExprList calls;         /* of aggregate functions */
    PlanColumnList results; /* one for each call */
    ExprLookup key_lookup, call_lookup;
    LIST(uint64_t) sets; /* the GROUPING__ID of each grouping set; empty for a plain GROUP BY */
    const Expr *set_id;  /* stands for GROUPING__ID; NULL without GROUP BY */
    ColumnSet ungrouped; /* once the rows are grouped, the columns from before */
} Grouping;

typedef struct WindowCall WindowCall;
typedef struct Subquery Subquery;

/* One SELECT being bound, or any other place where expressions see a list of columns. */
struct Scope {
    Binder *binder;
    Scope *outer; /* the scope that this one is a subquery of */
    const AstQuery *query;
    Plan *plan; /* grows as the clauses are applied */
    NamedColumnList columns, items;
    Clause clause;
    Grouping grouping;
    Substitution computed; /* what `plan` holds as columns by now: the keys of GROUP BY, and items computed early */
    const AstWindow *open_window; /* of the call whose arguments are being bound */
    LIST(WindowCall *) windows;
    LIST(Subquery *) subqueries;
};

#define SEMANTIC_ERROR(span, ...) error_at(ERROR_SEMANTIC, (span), __VA_ARGS__)

/* binder.c */

Binder binder_create(Context *context);
/* The span to keep in an expression: inside a view or a macro, that of its use. */
Span binder_place(const Binder *binder, Span span);
Str binder_text(const Binder *binder, Span span);
/* Counts levels of nesting that the parser could not see. The caller takes them off binder->depth afterwards. */
MUST_USE Error *binder_descend(Binder *binder, unsigned levels, Span span);
/* Reports something that Hive accepts only from this version on. */
MUST_USE Error *binder_extension(const Binder *binder, Span span, int first_version, const char *what);
/* Hive converts no array, map or struct in a CAST, an INSERT or a set operation. */
MUST_USE Error *binder_check_conversion(const Binder *binder, Span span, const Type *from, const Type *to);
/* Goes on in another text, whose tree has this depth. `saved` must last until binder_leave, which puts an error that
 * arose there at the place of use. */
MUST_USE Error *binder_enter(Binder *binder, SourceText source, unsigned depth, SourceText *saved);
MUST_USE Error *binder_leave(Binder *binder, unsigned depth, Error *error);
NamedColumnList binder_named_columns(Arena *arena, PlanColumnList columns);
ExprList binder_values(Arena *arena, NamedColumnList columns);
Scope scope_create(Binder *binder, Scope *outer, Relation input);
/* Makes expressions ready to be computed over scope->plan, to which it joins their subqueries. */
MUST_USE Error *scope_lower(Scope *scope, ExprList *exprs);

/* scope.c */

/* An AST_NAME or AST_FIELD. */
MUST_USE Error *scope_bind_name(Scope *scope, const AstExpr *ast, const Expr **out);
/* Adds the columns that a star or a pattern stands for. *matched is false for any other expression. */
MUST_USE Error *scope_expand(Scope *scope, const AstExpr *ast, NamedColumnList *out, bool *matched);
/* The one column that a bare name means, or NULL. */
MUST_USE Error *scope_find(NamedColumnList columns, AstName name, const NamedColumn **out);
/* The column of the scope's FROM that the expression merely names, or NULL. */
const NamedColumn *scope_find_column(const Scope *scope, const AstExpr *ast);
/* Its value, marked with the place of use. */
MUST_USE Error *scope_use_column(const Binder *binder, const NamedColumn *column, Span span, const Expr **out);
RETURNS_ERROR Error *scope_unknown_column(Arena *arena, NamedColumnList columns, AstName name);

/* function.c */

/* What a call's name means: a macro, a Java class, or with neither a built-in function. */
typedef struct {
    FunctionKind kind;
    const Macro *macro;
    JavaFunction java; /* set also if the macro stands in for it */
    bool unloaded;     /* a Java function in a script that is only checked: it may be of any kind */
} Callee;

MUST_USE Error *callee_find(Binder *binder, const AstExpr *call, Callee *out);
MUST_USE Error *callee_resolve(Binder *binder, const Callee *callee, const AstExpr *call, ExprList args,
                               const Expr **out);
/* The result of an unloaded function is of type void, and stands for any type. So this drops an error that arose over
 * such an argument, and makes *out another such value. So it does for an array, map or struct made of one. */
MUST_USE Error *callee_allow_unknown_type(const Binder *binder, Error *error, ExprList args, const Expr **out);

/* expression.c, literal.c and macro.c */

bool expression_is_default(const AstExpr *ast);
MUST_USE Error *expression_bind(Scope *scope, const AstExpr *ast, const Expr **out);
/* Adds each to `out`, with stars expanded. */
MUST_USE Error *expression_bind_list(Scope *scope, AstExprList asts, ExprList *out);
/* The field of a struct that an AST_FIELD names. */
MUST_USE Error *expression_bind_field(Binder *binder, const AstExpr *ast, const Expr *owner, const Expr **out);
/* A boolean for the clause, which becomes the scope's. */
MUST_USE Error *expression_bind_condition(Scope *scope, Clause clause, const AstExpr *ast, const Expr **out);
MUST_USE Error *literal_bind(Arena *arena, const AstExpr *ast, const Expr **out);
const Macro *macro_find(MacroList macros, Str name);
/* Whether it returns an array of structs, and so can stand in for a table function. */
bool macro_makes_rows(const Macro *macro);
MUST_USE Error *macro_expand(Binder *binder, const Macro *macro, Span span, ExprList args, const Expr **out);

/* group_by.c */

MUST_USE Error *group_by_bind_keys(Scope *scope, const AstGroupBy *group_by);
/* grouping(key, ...) */
MUST_USE Error *group_by_bind_grouping(Scope *scope, const AstExpr *ast, const Expr **out);
/* Whether the scope has a GROUP BY or, so far, a call of an aggregate function. */
bool group_by_is_needed(const Scope *scope);
MUST_USE Error *group_by_apply(Scope *scope);
/* Rewrites an expression to read what scope->computed has. If the rows are grouped, it fails on a column that is no
 * key. */
MUST_USE Error *group_by_lower(Scope *scope, const Expr **expr);

/* aggregate.c */

/* Resolves a call of an aggregate or window function, with its DISTINCT and WITHIN GROUP. */
MUST_USE Error *aggregate_resolve(Scope *scope, const AstExpr *ast, const Expr **out);
MUST_USE Error *aggregate_bind_call(Scope *scope, const AstExpr *ast, const Expr **out);

/* window.c */

MUST_USE Error *window_check_names(AstWindowList named);
MUST_USE Error *window_bind_call(Scope *scope, const AstExpr *ast, const Expr **out);
MUST_USE Error *window_apply(Scope *scope);
/* The columns that stand for the calls that are bound but not yet applied. */
ColumnSet window_results(const Scope *scope);

/* subquery.c */

MUST_USE Error *subquery_bind(Scope *scope, const AstExpr *ast, const Expr **out);
/* Joins the subqueries that the expressions use to scope->plan, and rewrites them to read the results. */
MUST_USE Error *subquery_join(Scope *scope, ExprList *exprs);
/* Likewise for the condition of the join that is scope->plan: each subquery goes to the one input that it reads. */
MUST_USE Error *subquery_join_sides(Scope *scope, const Expr **condition);
/* Keeps the rows of scope->plan that meet a condition, which is not yet lowered. */
MUST_USE Error *subquery_filter(Scope *scope, const Expr *condition);

/* from.c and table.c */

/* A NULL `ast` is the one row of a query without FROM. */
MUST_USE Error *from_bind(Binder *binder, Scope *outer, const AstRelation *ast, Relation *out);
/* Of `ast` it reads the kind of join, its condition or columns, and the span of its right side. */
MUST_USE Error *from_join(Binder *binder, Scope *outer, const AstRelation *ast, Relation left, Relation right,
                          Relation *out);
/* Gives the leading columns these names, and all of them this qualifier. */
MUST_USE Error *from_rename(Relation *relation, Str table, AstNameList names);
MUST_USE Error *from_bind_table_function(Scope *scope, const AstExpr *ast, const Expr **out);
/* Applies a table function to scope->plan. `out` gets the columns that it makes. */
MUST_USE Error *from_generate(Scope *scope, const Expr *call, AstNameList names, bool outer, NamedColumnList *out);
MUST_USE Error *table_bind(Binder *binder, const AstRelation *ast, Relation *out);
/* The same for a table or view that is already found. */
MUST_USE Error *table_bind_stored(Binder *binder, const AstRelation *ast, const Table *table, Relation *out);

/* view.c */

MUST_USE Error *view_bind(Binder *binder, const Table *view, Span span, Relation *out);
/* Within a view's text, leaves the columns that the table had when the view was made. */
void view_restrict_columns(const Binder *binder, const Table *table, NamedColumnList *columns);
/* Within a view's text, the table that a temporary one of this name hides. */
MUST_USE Error *view_find_permanent(Binder *binder, AstTableName name, const Table **out);

/* query.c, set_operation.c, select.c, order.c and transform.c */

MUST_USE Error *query_bind(Binder *binder, Scope *outer, const AstQuery *query, Relation *out);
/* The query that WITH calls by this name; out->plan is NULL if there is none. */
MUST_USE Error *query_bind_named(Binder *binder, AstTableName name, Relation *out);
/* Brings the names into scope. */
MUST_USE Error *query_open_with(Binder *binder, Scope *outer, AstCteList with);
/* A query whose rows leave the statement. */
BoundQuery query_result(Binder *binder, Relation result);
MUST_USE Error *query_bind_outermost(Binder *binder, const AstQuery *query, BoundQuery *out);
MUST_USE Error *set_operation_bind(Binder *binder, Scope *outer, AstOperandList chain, Relation *out);
MUST_USE Error *select_bind(Binder *binder, Scope *outer, const AstQuery *query, Relation *out);

/* The clauses that may end any query. */
typedef struct {
    ExprList keys; /* one for each of orders, then those of DISTRIBUTE BY */
    SortOrderList orders;
} Ordering;

MUST_USE Error *order_bind(Scope *scope, Ordering *out);
/* Computes scope->items, once each with DISTINCT, and sorts and limits them. */
MUST_USE Error *order_apply(Scope *scope, Ordering ordering, Relation *out);
/* Both, for rows that are already made: those of VALUES, set operations, table functions and TRANSFORM. */
MUST_USE Error *order_relation(Binder *binder, Scope *outer, const AstQuery *query, Relation *relation);
/* The position that a key such as the 2 of ORDER BY 2 means, from 0, or STR_NOT_FOUND if it is no position. */
MUST_USE Error *order_position(const Scope *scope, const AstExpr *key, const char *setting, size_t count, size_t *out);
/* Sends scope->items through a program. `out` gets the columns that come back. */
MUST_USE Error *transform_apply(Scope *scope, const AstTransform *ast, NamedColumnList *out);

/* insert.c */

/* The data columns, then the partition columns. */
ColumnList insert_all_columns(Arena *arena, const Table *table);
/* Leaves those of the columns that are named, in the order of the names; with no names, all. */
MUST_USE Error *insert_pick_columns(Context *context, AstNameList names, ColumnList *columns);
/* Casts a value that is to be stored in the column. */
MUST_USE Error *insert_assign(Binder *binder, const Column *column, Span span, const Expr **value);

/* constraint.c */

/* What a column holds when INSERT gives it nothing: its DEFAULT, or NULL. */
MUST_USE Error *constraint_default(Binder *binder, const Table *table, const Column *column, Span span,
                                   const Expr **out);
/* Makes a row that breaks NOT NULL or CHECK fail the statement. *plan makes all the table's columns. */
MUST_USE Error *constraint_enforce(Binder *binder, const Table *table, Span span, Plan **plan);

/* strict_checks.c */

/* Applies those of Hive's strict checks that the settings turn on to an outermost query and its plan. */
MUST_USE Error *strict_checks_apply(const Context *context, const AstQuery *query, const Plan *plan);

/* storage.c */

PropertyList storage_override(Arena *arena, PropertyList properties, AstPropertyList overrides);

/* partition.c */

/* Adds to binder->text_partitions the columns of the plan that pass one of them on under a new id. */
void partition_follow(Binder *binder, const Plan *plan);
/* Makes "column IS [NOT] NULL" see the NULL partition of a string column. Other expressions are returned unchanged. */
const Expr *partition_null_test(Binder *binder, const Expr *test);
