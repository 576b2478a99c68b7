/* function.h: a SQL function, operator or cast is one table row, in the file that holds its kernel. Binding, SHOW
 * FUNCTIONS, DESCRIBE FUNCTION, completion and the reference page all read that row, and a test runs its example.
 *
 * A name may have several rows, in one table or several; the first of those whose signature needs the cheapest implicit
 * casts (coerce.h) wins. A signature reads "(string s, int len, [string pad]) -> string":
 *   - a parameter is a type and a name; [brackets] make it optional, "..." after the last repeats it (once or more),
 *     and "const" before the type demands a constant;
 *   - a plain type (boolean, int, bigint, double, string, binary, date, timestamp, ...) casts the argument to it;
 *   - a family takes the argument as it is: integer, decimal, numeric, text, primitive, array, map, struct, any;
 *   - T, K and V, also as array<T> and map<K,V>, cast all their arguments to one common type;
 *   - the result is a plain or nested type, a variable, or a family, in which case `bind` must set it.
 *
 * resolve.h turns a call into a typed expression, by registry.h (rows by name), signature.h, coerce.h and fold.h.
 * evaluate.h then runs it, and kernel.h is what kernels are written with. The folders hold the rows, by topic. */
#pragma once

#include "engine/context/context.h"
#include "engine/plan/expr.h"

/* One use of a scalar or table function on one batch. */
typedef struct {
    const Expr *expr; /* for its type, its arguments' types and `prepared` */
    Vector **args;
    size_t arg_count;
    Selection rows; /* those to compute; none has a NULL argument unless FUNCTION_TAKES_NULLS */
    /* Flat, of the result type, with room for the batch. The kernel sets the chosen rows, or points this at another
     * vector that has them, such as an argument. */
    Vector *out;
    Arena *scratch;      /* lasts as long as the batch: strings and items of the result go here */
    Arena *worker_arena; /* lasts as long as the worker */
    void **state;        /* the kernel's own, for this expression on this worker; starts NULL */
    size_t work;         /* for call_check_interrupt */
} Call;

/* A call being bound. The arguments are already cast as the signature says, and folded if constant. */
typedef struct {
    Context *context;
    Arena *arena;
    bool as_written;         /* by the user, and not as a part of another form */
    Expr *call;              /* bind may set its type and `prepared`, and change its args */
    const Expr *replacement; /* or set this, to stand for the whole call */
} Binding;

/* One use of an aggregate function. A state is state_size bytes, aligned to 16, that start zeroed and are never moved;
 * what it points to goes in `state_arena`. */
typedef struct {
    const Expr *expr;
    Arena *state_arena; /* outlives the states being updated or merged into */
    Arena *scratch;
} AggregateCall;

/* Returns the rank-th smallest of the first argument's values that are not NULL, counting from 0. */
typedef double RankedValue(void *values, size_t rank);

typedef struct {
    size_t state_size;
    /* Adds each chosen row to the state at groups[row] + offset. No row has a NULL argument unless
     * FUNCTION_TAKES_NULLS. */
    Error *(*update)(const AggregateCall *call, Vector *const *args, Selection rows, char *const *groups,
                     size_t offset);
    /* Adds `from`, whose rows come later, to `into`. `from` stays as it is, and may die before `into`. */
    Error *(*merge)(const AggregateCall *call, void *into, const void *from);
    /* Sets one cell of a flat vector in `scratch`. More rows may be added afterwards (windows do), which must not
     * change the cell. */
    Error *(*finish)(const AggregateCall *call, void *state, Vector *out, size_t row);
    bool self_contained; /* the state holds no pointers; ask aggregate_is_self_contained, since the type can matter */
    /* Optional, for percentiles: the result for values that the caller keeps in order, as a sliding frame does. */
    Error *(*finish_sorted)(const AggregateCall *call, size_t count, RankedValue *value_at, void *values, Vector *out,
                            size_t row);
} Aggregate;

/* Functions that exist only with OVER. The window operator computes them; the row gives their name and types. */
typedef enum {
    WINDOW_NONE,
    WINDOW_ROW_NUMBER,   /* () -> int */
    WINDOW_RANK,         /* () -> int */
    WINDOW_DENSE_RANK,   /* () -> int */
    WINDOW_PERCENT_RANK, /* () -> double */
    WINDOW_CUME_DIST,    /* () -> double */
    WINDOW_NTILE,        /* (const int) -> int */
    WINDOW_LAG,          /* (T, [const int], [T]) -> T */
    WINDOW_LEAD,         /* likewise */
    WINDOW_FIRST_VALUE,  /* (T, [const boolean skip_nulls]) -> T */
    WINDOW_LAST_VALUE,   /* likewise */
} WindowFunction;

enum {
    FUNCTION_TAKES_NULLS = 1, /* the default is NULL in, NULL out */
    FUNCTION_VOLATILE = 2,    /* may differ for the same arguments, so is never folded, moved or shared */
    FUNCTION_HIDDEN = 4,      /* for the binder's and the optimiser's own use; not listed, and not callable by name */
    /* A table function. Its kernel gives, for each input row, an array of structs: the rows that it generates. The
     * struct's field names are the default column names. */
    FUNCTION_TABLE = 8,
    FUNCTION_CAN_FAIL = 16,            /* some values raise an error, as in assert_true(false) */
    FUNCTION_LATER_ARGS_CAN_FAIL = 32, /* only the arguments after the first can raise one, as in x DIV 0 */
};

/* The functions that the binder, the optimiser and the operators know. All the rows of a name have its id. */
typedef enum {
    FN_OTHER,
    FN_EQUAL,
    FN_NOT_EQUAL,
    FN_LESS,
    FN_LESS_EQUAL,
    FN_GREATER,
    FN_GREATER_EQUAL,
    FN_NOT_DISTINCT, /* <=> */
    FN_IN,
    FN_NOT,
    FN_IS_NULL,
    FN_IS_NOT_NULL,
    FN_LIKE,
    FN_RLIKE,
    FN_ADD,
    FN_SUBTRACT,
    FN_MULTIPLY,
    FN_DIVIDE,
    FN_MOD,
    FN_DIV,
    FN_NEGATE,
    FN_ABS,
    FN_DATEDIFF,
    FN_BIT_AND,
    FN_BIT_OR,
    FN_BIT_XOR,
    FN_CAST,
    FN_CONCAT,
    FN_INDEX, /* a[i] */
    FN_FIELD, /* s.f */
    FN_STRUCT,
    FN_ARRAY_CONTAINS,
    FN_BUCKET_OF,
    FN_COUNT,
    FN_SUM,
    FN_MIN,
    FN_MAX,
    FN_ANY_VALUE,
    FN_PERCENTILE_DISC,
} FunctionId;

struct Function {
    const char *name;
    const char *signature;
    const char *aliases; /* other names, separated by spaces; may be NULL */
    FunctionId id;
    unsigned flags;
    WindowFunction window;
    int mode;                         /* tells apart the rows that share a kernel or a bind */
    Error *(*bind)(Binding *binding); /* optional: derives the type, checks arguments, compiles a pattern */
    /* One of these, unless it is a window function, or bind always gives a replacement. */
    Error *(*kernel)(Call *call);
    const Aggregate *aggregate;
    /* For a boolean function that is never NULL for the chosen rows: writes those for which it is true, and returns
     * how many. It can stand in for the kernel. `out` is not set. */
    size_t (*select)(const Call *call, uint32_t *rows);
    const void *variant; /* as `mode`, where a number is not enough */
    /* On a name's first row. The example is an expression or a whole SELECT, and its answer. */
    const char *help;
    struct {
        const char *sql, *answer;
    } example;
};

/* One file's rows. */
typedef struct {
    const char *topic; /* a heading of the reference page */
    const Function *rows;
    size_t count;
} FunctionGroup;

#define FUNCTION_GROUP(topic, rows)                                                                                    \
    { (topic), (rows), COUNT_OF(rows) }

/* A call with no checks and no casts; resolve.h has the usual way to make one. */
static inline Expr *function_call_create(Arena *arena, Span span, const Function *function, const Type *type,
                                         ExprList args) {
    Expr *call = ARENA_NEW(arena, Expr);
    *call = (Expr){.kind = EXPR_CALL, .type = type, .args = args, .span = span, .function = function};
    return call;
}

/* FN_OTHER also for an expression that is not a call. */
static inline FunctionId expr_function_id(const Expr *expr) {
    return expr->kind == EXPR_CALL ? expr->function->id : FN_OTHER;
}

static inline bool expr_calls(const Expr *expr, FunctionId id) {
    return expr_function_id(expr) == id;
}

/* Whether the expression may raise an error for some rows and not for others. Such an expression must not be moved to
 * where it would see rows that the query drops. A value past one of limits.h does not count. */
bool expr_can_fail(const Expr *expr);
