/* query.h: the syntax tree of expressions and queries. It lives in the parser's arena and records what was typed,
 * knowing nothing of tables or functions. Names are without backquotes and in lower case; strings are unescaped. An
 * absent part is a NULL pointer, an empty list, or a Str whose ptr is NULL. No tree is deeper than LIMIT_NESTING. */
#pragma once

#include "base/types/type.h"

typedef struct AstExpr AstExpr;
typedef struct AstQuery AstQuery;
typedef struct AstRelation AstRelation;

typedef LIST(AstExpr *) AstExprList;

typedef struct {
    Str text;
    Span span;
} AstName;

typedef LIST(AstName) AstNameList;

/* [database.]name, also when typed as `database.name`. */
typedef struct {
    Str database, name;
    Span span;
} AstTableName;

typedef struct {
    Str key, value; /* the value is empty where only a key was typed */
    Span span;
} AstProperty;

typedef LIST(AstProperty) AstPropertyList;

/* Expressions. */

typedef enum {
    AST_NULL,
    AST_BOOLEAN,   /* text: "true" or "false" */
    AST_NUMBER,    /* text: as typed, suffix included (1, 1.5, .5, 1e3, 1Y, 1S, 1L, 1D, 1F, 1.5BD); has no sign */
    AST_STRING,    /* text */
    AST_DATE,      /* DATE 'text' */
    AST_TIMESTAMP, /* TIMESTAMP 'text' */
    /* INTERVAL args[0] text, with or without the keyword. text is one of "year", "month", "week", "day", "hour",
     * "minute", "second", "year to month" and "day to second". */
    AST_INTERVAL,
    AST_NAME,  /* text; also DEFAULT, GROUPING__ID and INPUT__FILE__NAME */
    AST_FIELD, /* args[0].text: a table's column or a struct's field */
    AST_STAR,  /* *, or args[0].* where args[0] is a name or a field. Only in a select list or a call's arguments. */
    /* text(args), where text may be database.function. Operators and special syntax are calls too, under the names of
     * Hive's functions:
     *   + - * / div % & | ^ ~ negative positive, concat (||), index (a[i]), struct ((a, b))
     *   = <> < <= > >= <=> like rlike, likeany and likeall (value, patterns...), in (value, items...),
     *   between (value, low, high), isnull isnotnull istrue isnottrue isfalse isnotfalse
     *   not; and, or (two or more arguments, so a long chain is not deep)
     *   when (condition, result, ... [else]), case (value, match, result, ... [else])
     *   current_date, current_timestamp, current_user (typed without parentheses)
     *   year, quarter, month, weekofyear, day, dayofweek, hour, minute, second (EXTRACT)
     *   floor_day and its like (FLOOR(x TO DAY))
     *   trim, ltrim, rtrim (value [, characters]) (TRIM(... FROM ...)); substring (SUBSTRING(s FROM i FOR n))
     * NOT IN, NOT LIKE, NOT BETWEEN and IS DISTINCT FROM are `not` of the plain form. */
    AST_CALL,
    AST_CAST,     /* CAST(args[0] AS type [FORMAT 'text']) */
    AST_SUBQUERY, /* (query) as a value */
    AST_EXISTS,   /* EXISTS (query) */
    /* args[0] text ANY (query), where text is a comparison. IN (query) is = ANY. A tuple is a call of struct. */
    AST_ANY,
    AST_ALL, /* args[0] text ALL (query) */
} AstExprKind;

typedef struct {
    AstExpr *expr;
    bool descending;
    enum { AST_NULLS_DEFAULT, AST_NULLS_FIRST, AST_NULLS_LAST } nulls;
} AstOrder;

typedef LIST(AstOrder) AstOrderList;

typedef struct {
    enum { AST_FRAME_NONE, AST_FRAME_ROWS, AST_FRAME_RANGE } kind;
    /* Counted from the current row, which is also the end if there is no BETWEEN. PRECEDING is negative, and UNBOUNDED
     * is INT64_MIN or INT64_MAX. */
    int64_t start, end;
    Span span;
} AstFrame;

/* OVER (...), or an entry of WINDOW. DISTRIBUTE BY, SORT BY and CLUSTER BY are given as their synonyms. */
typedef struct {
    AstName name; /* WINDOW name AS ... */
    AstName base; /* the named window that it starts from */
    AstExprList partition_by;
    AstOrderList order_by;
    AstFrame frame;
    Span span;
} AstWindow;

typedef LIST(AstWindow *) AstWindowList;

struct AstExpr {
    AstExprKind kind;
    Span span;
    unsigned depth; /* of the tree from here down */
    Str text;
    AstExprList args;
    const Type *type;
    AstQuery *query;
    Str alias;   /* VALUES (a AS x, b AS y): the name given to this item of a row */
    bool quoted; /* a name or field in backquotes, which may be a pattern */
    /* For a call. */
    bool distinct, ignore_nulls;
    AstWindow *window;
    AstOrderList within_group;
};

/* How rows are laid out as text: ROW FORMAT. */
typedef struct {
    enum { AST_ROWS_DEFAULT, AST_ROWS_DELIMITED, AST_ROWS_SERDE } kind;
    Str serde; /* the class's name */
    /* SERDEPROPERTIES, or DELIMITED's clauses under Hive's keys: field.delim, escape.delim, collection.delim,
     * mapkey.delim, line.delim and serialization.null.format. */
    AstPropertyList properties;
    Span span;
} AstRowFormat;

typedef struct {
    AstName name;
    const Type *type; /* NULL where a column may be typed without one */
    Str comment;
} AstColumn;

typedef LIST(AstColumn) AstColumnList;

/* FROM. */

typedef struct {
    enum { AST_SAMPLE_NONE, AST_SAMPLE_BUCKET, AST_SAMPLE_PERCENT, AST_SAMPLE_ROWS, AST_SAMPLE_BYTES } kind;
    int64_t bucket, out_of; /* BUCKET bucket OUT OF out_of ON on */
    AstExprList on;
    double percent;
    int64_t amount; /* rows or bytes */
    Span span;
} AstSample;

typedef enum {
    AST_JOIN_INNER,
    AST_JOIN_CROSS, /* may have a condition; also a comma */
    AST_JOIN_LEFT,
    AST_JOIN_RIGHT,
    AST_JOIN_FULL,
    AST_JOIN_SEMI,
    AST_JOIN_ANTI,
} AstJoinKind;

typedef enum {
    AST_FROM_TABLE,   /* table sample alias */
    AST_FROM_QUERY,   /* (query) alias (columns); also TABLE(VALUES ...) */
    AST_FROM_JOIN,    /* left join right ON condition, or USING (columns) */
    AST_FROM_LATERAL, /* left LATERAL VIEW [outer] call alias AS columns; also LATERAL TABLE(VALUES ...) */
} AstRelationKind;

struct AstRelation {
    AstRelationKind kind;
    Span span;
    unsigned depth;
    AstName alias;
    AstNameList columns;
    AstTableName table;
    AstPropertyList properties; /* t('key'='value'): overrides of the table's properties */
    AstSample sample;
    AstQuery *query;
    AstRelation *left, *right;
    AstJoinKind join;
    AstExpr *condition, *call;
    bool outer;
};

/* Queries. */

typedef struct {
    AstExpr *expr;
    AstNameList aliases; /* none, one, or for a table function AS (a, b, ...) */
} AstItem;

typedef LIST(AstItem) AstItemList;

/* SELECT TRANSFORM, MAP or REDUCE. What it sends to the program is the query's items. */
typedef struct {
    Str command;
    AstRowFormat input, output; /* of the program */
    AstColumnList columns;      /* AS */
    Span span;
} AstTransform;

typedef LIST(AstExprList) AstExprRows;

typedef struct {
    enum { AST_GROUP_NONE, AST_GROUP_PLAIN, AST_GROUP_ROLLUP, AST_GROUP_CUBE, AST_GROUP_SETS } kind;
    AstExprList keys; /* empty for GROUP BY (), and for GROUP BY GROUPING SETS (...) */
    AstExprRows sets;
    Span span;
} AstGroupBy;

/* WITH name (columns) AS (query). */
typedef struct {
    AstName name;
    AstNameList columns;
    AstQuery *query;
} AstCte;

typedef LIST(AstCte) AstCteList;

/* One link of a chain of set operations. As in Hive, all have one precedence and apply from left to right. */
typedef struct {
    enum { AST_UNION, AST_INTERSECT, AST_EXCEPT } operation; /* with all that came before; unused in the first */
    bool all;
    AstQuery *query;
} AstOperand;

typedef LIST(AstOperand) AstOperandList;

typedef struct {
    bool present;
    int64_t offset, count;
} AstLimit;

typedef enum {
    AST_SELECT,
    AST_VALUES, /* rows; a column's name is the alias of its item in the first row, if it has one */
    /* operands. There is just one where a query in parentheses has a WITH, or clauses, outside them. */
    AST_SET_OPERATION,
} AstQueryKind;

struct AstQuery {
    AstQueryKind kind;
    Span span;
    unsigned depth;
    AstCteList with;
    AstExprRows rows;
    AstOperandList operands;

    bool distinct;
    AstItemList items;
    AstTransform *transform;
    AstRelation *from; /* the branches of a multi-insert share theirs */
    AstExpr *where;
    AstGroupBy group_by;
    AstExpr *having;
    AstWindowList windows;
    AstExpr *qualify;

    /* These may end a query of any kind. Those typed after a chain's last SELECT belong to the chain. */
    AstOrderList order_by, sort_by;
    AstExprList cluster_by, distribute_by;
    AstLimit limit;
};
