/* plan.h: a query as a tree of operators.
 *
 * The binder builds a *logical* plan, which says what the rows are, and the optimiser rewrites it in place. The
 * physical planner (optimizer/physical/) then makes it a *physical* plan, which also says how to get them: it alone
 * sets the fields, and adds the nodes, that are marked physical here. Workers share that plan unchanged.
 *
 * Every node keeps its children in `inputs`, all its expressions in `exprs`, and the columns that it brings into being
 * in `columns`. Whatever refers to an input's column does so through `exprs`, so a pass can walk any node alike. */
#pragma once

#include "engine/plan/expr.h"
#include "storage/table/statistics.h"

typedef struct {
    ColumnId id;
    const Type *type;
    Str name; /* for EXPLAIN */
} PlanColumn;

typedef LIST(PlanColumn) PlanColumnList;

/* "Outputs" is what plan_output returns. */
typedef enum {
    /* Outputs `columns`. exprs: conditions over them, applied in order while reading. */
    PLAN_SCAN,
    /* Outputs `columns`. exprs: values.row_count rows of expressions over no columns, row after row. A query without
     * FROM reads one row of no columns. */
    PLAN_VALUES,
    /* Outputs its input's columns. exprs: conditions that must all hold, applied in order. */
    PLAN_FILTER,
    /* Outputs `columns`. exprs: one for each. A column passed through as it is may keep its id. */
    PLAN_PROJECT,
    /* Outputs `columns`, several times for each input row. exprs: one for each column, set after set. This is how
     * grouping sets and several DISTINCT aggregates become a plain GROUP BY. */
    PLAN_EXPAND,
    /* Outputs `columns`. exprs: one for each; aggregate.key_count keys, then calls of aggregate functions. With no keys
     * there is exactly one row. DISTINCT calls are rewritten away before execution. */
    PLAN_AGGREGATE,
    /* Outputs the left input's columns, then (see JoinKind) the right's or a boolean. exprs: conditions that must all
     * hold for a match; see Join. */
    PLAN_JOIN,
    /* Outputs its input's columns. exprs: the keys, one for each of sort.orders. */
    PLAN_SORT,
    /* Outputs its input's columns. */
    PLAN_LIMIT,
    /* UNION ALL. Outputs `columns`. exprs: one for each column over the first input, then over the second, and so on.
     */
    PLAN_UNION,
    /* Outputs its input's columns, then `columns`. exprs: window.partition_count keys, a key for each of window.orders,
     * then a call (of a window or aggregate function) for each column and each of window.frames. */
    PLAN_WINDOW,
    /* Outputs its input's columns, then `columns`. exprs: one call of a table function. */
    PLAN_GENERATE,
    /* Outputs `columns`, read from a program's output. exprs: what is written to its input. */
    PLAN_TRANSFORM,
    /* Outputs `columns`. exprs: one for each. Copies of the node have one materialize.rows: the first to run keeps its
     * rows there, and the others read those. So a costly input runs once, and one with rand() or a LIMIT is the same
     * for all. The copies have the same columns in the same order, and no condition or bucket passes through them. */
    PLAN_MATERIALIZE,
    /* Physical. Outputs its input's columns. Runs the input once for each of bucketwise.count groups of buckets, with
     * every scan below reading only the files whose bucket leaves that remainder. */
    PLAN_BUCKETWISE,
    /* Physical. Outputs its input's columns, on the build side of a join. exprs: keys of that join. The values of each
     * become a runtime filter, numbered from runtime_filter.first, for the scans on the probe side. */
    PLAN_RUNTIME_FILTER,
} PlanKind;

/* A scan may drop the rows whose value in a column is not in a runtime filter. */
typedef struct {
    size_t filter;      /* its number */
    size_t column;      /* a position in the scan's columns */
    bool picks_buckets; /* it is the one bucket column, and every file is known to hold one bucket */
} FilteredColumn;

typedef struct {
    const Table *table;
    Str alias;
    ScanColumnList sources; /* one for each of the node's columns */
    SizeSample sample;      /* TABLESAMPLE's BUCKET is a condition like any other, and its ROWS a limit */

    /* Physical. */
    PartitionList partitions; /* those that its conditions leave */
    size_t listed_file_count; /* in those partitions */
    TableFileList files;      /* what to read, in order */
    ColumnBoundList bounds;   /* on positions in the table's storage.columns */
    LIST(FilteredColumn) filtered;
    TableStatistics statistics; /* of those files, if an estimate has needed them */
} Scan;

typedef enum {
    JOIN_INNER,
    JOIN_LEFT,
    JOIN_RIGHT,
    JOIN_FULL,
    JOIN_SINGLE, /* as LEFT, but a second match is an error: a scalar subquery */
    JOIN_SEMI,   /* left rows with a match; no right columns */
    JOIN_ANTI,   /* left rows without one; no right columns */
    JOIN_MARK,   /* every left row once, with one boolean column that says whether it has a match; never NULL */
} JoinKind;

/* Whether the join outputs pairs of rows, and so the right input's columns. */
static inline bool join_outputs_right(JoinKind kind) {
    return kind != JOIN_SEMI && kind != JOIN_ANTI && kind != JOIN_MARK;
}

/* Whether rows of that input (0 or 1) are output even when they have no match. */
static inline bool join_keeps_unmatched(JoinKind kind, size_t input) {
    if (input == 1) return kind == JOIN_RIGHT || kind == JOIN_FULL;
    return kind != JOIN_INNER && kind != JOIN_RIGHT && kind != JOIN_SEMI;
}

/* How a join finds the pairs of rows that may match. The *residual* conditions then decide. */
typedef enum {
    /* Pairs whose keys are all equal. With no keys that is every pair: a nested-loop join. Any inequalities are implied
     * ones, and are used only if some keys turn out to have many rows. */
    JOIN_BY_HASH,
    /* The same pairs. Both inputs are scans below a PLAN_BUCKETWISE, the first key is a plain column of each, and every
     * file is in rising order of it. They are merged as they stream, and neither is held. */
    JOIN_BY_MERGE,
    /* Pairs whose keys (perhaps none) are all equal, and for which the inequalities hold. */
    JOIN_BY_RANGE,
    /* Pairs in which any one set of keys is equal, each pair once. A set is a key of its own and then those that all
     * share: ON a.k = b.k AND (a.x = b.x OR a.y = b.y) has the keys x, k, y, k. */
    JOIN_BY_ANY_KEY,
} JoinMethod;

/* How a range join uses one of its inequalities. */
typedef struct {
    bool implied;   /* it only follows from a residual condition, and may let more pairs through than that does */
    int null_order; /* 1 if a NULL counts as greater than any value, -1 if as less, and 0 if it matches nothing */
} InequalityUse;

typedef struct {
    JoinKind kind;

    /* A *dependent* join is a subquery as the binder gives it: its right input may read the left input's columns. The
     * optimiser's first pass leaves none (optimizer/unnest/). A scalar subquery is a JOIN_SINGLE with a projection of
     * one column on the right. EXISTS is a JOIN_SEMI, JOIN_ANTI or JOIN_MARK with no exprs. For x = ANY (SELECT y ...)
     * the exprs are each x and then each y; the mark may be NULL, and JOIN_ANTI keeps the rows where it is FALSE. */
    bool dependent;
    const char *comparison; /* of ANY */

    /* Physical. The node's exprs are the keys (calls of = or <=>), then the inequalities (< <= > >=), then the residual
     * conditions. The first argument of a key or an inequality reads only the left input; the second, which is of the
     * same type, only the right. */
    JoinMethod method;
    size_t key_count;
    size_t keys_per_set;     /* for JOIN_BY_ANY_KEY */
    size_t inequality_count; /* at most 2 */
    InequalityUse inequalities[2];
    size_t build; /* the input that is read first, to its end, and held: 0 or 1 */
} Join;

typedef struct {
    bool descending, nulls_first;
} SortOrder;

typedef LIST(SortOrder) SortOrderList;

static inline bool sort_orders_equal(SortOrderList a, SortOrderList b) {
    return a.count == b.count && (a.count == 0 || memcmp(a.at, b.at, a.count * sizeof *a.at) == 0);
}

#define PLAN_NO_LIMIT UINT64_MAX

/* Each end of a frame is an offset from the current row, negative for PRECEDING. It counts rows; or for RANGE the first
 * order key's units: its number, days of a date, seconds of a time. */
typedef struct {
    bool range; /* RANGE, not ROWS */
    int64_t start, end;
    bool ignore_nulls;
} Frame;

static inline bool frame_offset_is_unbounded(int64_t offset) {
    return offset == INT64_MIN || offset == INT64_MAX;
}

/* Whether it is that of `n PRECEDING` or `n FOLLOWING`. */
static inline bool frame_offset_is_distance(int64_t offset) {
    return offset != 0 && !frame_offset_is_unbounded(offset);
}

static inline bool frame_equal(Frame a, Frame b) {
    return a.range == b.range && a.start == b.start && a.end == b.end && a.ignore_nulls == b.ignore_nulls;
}

/* A text layout of the rows that go to or come from a TRANSFORM program. */
typedef struct {
    const Format *format;
    PropertyList properties;
    bool nested_as_json;
} RowFormat;

/* What EXPLAIN ANALYZE shows: counted from the run, over all workers. */
typedef struct {
    atomic_uint_fast64_t rows, bytes;           /* that the node output */
    atomic_uint_fast64_t nanos;                 /* spent in the node itself */
    atomic_uint_fast64_t rows_read, bytes_read; /* scan: of its files, less what it skipped */
    atomic_uint_fast64_t bytes_spilled;
    atomic_uint_fast64_t parallel_tasks; /* of its own, that were handed to several workers */
} PlanCounters;

typedef struct Plan Plan;
typedef struct MaterializedRows MaterializedRows;

typedef LIST(Plan *) PlanList;

struct Plan {
    PlanKind kind;
    PlanList inputs;
    ExprList exprs;
    PlanColumnList columns;
    double estimated_rows;  /* set by optimizer/cost/ */
    StrList notes;          /* lines for EXPLAIN: why a shortcut was taken or missed */
    PlanCounters *counters; /* filled by execution if not NULL */
    union {
        Scan scan;
        Join join;
        struct {
            size_t row_count;
        } values;
        struct {
            size_t set_count;
        } expand;
        struct {
            size_t key_count;
            /* Physical. The input is a PLAN_EXPAND of grouping sets. Only the finest set is computed from its rows.
             * Each coarser set is computed from the groups of a finer one. */
            bool cascades;
        } aggregate;
        struct {
            SortOrderList orders;
            uint64_t limit; /* no more rows than this are needed; PLAN_NO_LIMIT from plan_create */
        } sort;
        struct {
            uint64_t offset, count;
        } limit;
        struct {
            size_t partition_count;
            SortOrderList orders;
            LIST(Frame) frames;
            /* If not 0, every call is row_number or rank, and a filter above drops the rows whose rank is higher. */
            uint64_t rank_limit;
        } window;
        struct {
            bool outer; /* a row that generates nothing is kept, with NULLs */
            /* Physical. It makes a join's key of an array that is read above too, and so is repeated for each item. */
            bool repeats_array;
        } generate;
        struct {
            Str command;
            RowFormat input, output;
        } transform;
        struct {
            size_t count;
        } bucketwise;
        struct {
            MaterializedRows **rows; /* points to NULL until a copy has run */
            size_t number;           /* from 1 if the optimiser made it, and so has all its copies in view; else 0 */
            bool of_joins; /* made by the optimiser over joins, and so worth keeping only if it has few rows */
        } materialize;
        struct {
            size_t first;
            size_t null_safe_count; /* the last keys are compared by <=>, so a NULL among them matches NULLs */
        } runtime_filter;
    };
};

/* A node over one input, or over none if that is NULL. */
Plan *plan_create(Arena *arena, PlanKind kind, Plan *input);
/* Several nodes may start with one list. This makes the lists the node's own, so that they can change in place. */
void plan_unshare_lists(Arena *arena, Plan *plan);
/* The columns that a node outputs, in order. */
PlanColumnList plan_output(Arena *arena, const Plan *plan);
ColumnSet plan_output_set(Arena *arena, const Plan *plan);
ExprList plan_output_exprs(Arena *arena, const Plan *plan);
const Expr *plan_column_expr(Arena *arena, PlanColumn column);
/* Makes a projection or an aggregate output a column of its input, under the same id. */
void plan_pass_on(Arena *arena, Plan *plan, PlanColumn column);
/* The keys of an aggregate, those that partition a window, or those of a join that are equal in every match. */
ExprList plan_keys(const Plan *plan);
/* The calls of an aggregate or a window. */
ExprList plan_calls(const Plan *plan);
/* The column that takes its values from a node's expression, or 0 in a node whose expressions are not its outputs. */
ColumnId plan_column_made_by(const Plan *plan, size_t expr);
/* The columns that the expressions read among those that the plan outputs, as expressions. */
ExprList plan_outputs_read_by(Arena *arena, const Plan *plan, ExprList exprs);
/* Whether any expression in the plan reads one of the columns. */
bool plan_reads(const Plan *plan, ColumnSet columns);
/* Whether it only filters and projects one table, so that a second run costs little and gives the same rows. */
bool plan_only_scans(const Plan *plan);
/* Whether a column of a PLAN_EXPAND has one expression in every set. */
bool plan_same_in_all_sets(const Plan *expand, size_t column);
/* Adds a line to what EXPLAIN says of the node. */
#define PLAN_NOTE(arena, plan, ...) LIST_PUSH((arena), &(plan)->notes, str_format((arena), __VA_ARGS__))
/* Calls `visit` on the slot of each node, inputs first. It may replace the node. */
MUST_USE Error *plan_rewrite(Plan **slot, Error *(*visit)(Plan **slot, void *context), void *context);
