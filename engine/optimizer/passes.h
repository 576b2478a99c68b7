/* passes.h: the passes that optimize.c runs. Each rewrites the tree below *slot, and keeps
 * every column that something above reads, under the same id. Only the root's columns have an order that matters, and
 * optimize.c restores it. */
#pragma once

#include "engine/functions/function.h"
#include "engine/plan/builder.h"

typedef struct ColumnEstimate ColumnEstimate;

typedef struct {
    Context *context;
    Arena *arena;
    bool enabled;        /* hivelet.optimize */
    bool explaining;     /* the estimates are to be shown, so they are made even if nothing depends on them */
    ExprList result;     /* the columns that the whole plan must output */
    size_t shared_count; /* the subplans that share_subplans materialised */
    size_t runtime_filter_count;
    double batch_rows;              /* hivelet.batch.rows: a table of a few batches is not worth any work */
    LIST(ColumnEstimate) estimates; /* by id */
    ColumnSet estimated;            /* the columns whose statistics are wanted */
} Optimizer;

/* The logical passes. The first is in unnest/unnest.h. */

/* distinct.c: f(DISTINCT x) becomes a GROUP BY that includes x, and then a plain f(x). */
MUST_USE Error *split_distinct_aggregates(Optimizer *optimizer, Plan **slot);

/* join_normalization.c: NOT moves inwards, a null-safe comparison becomes <=>, and an uncorrelated scalar subquery a
 * table of one row. */
MUST_USE Error *normalize_joins(Optimizer *optimizer, Plan **slot);

/* filter_pushdown.c: conditions move as near to the scans as they can. */
MUST_USE Error *push_filters(Optimizer *optimizer, Plan **slot);

/* top_n.c: a sort keeps only the rows that LIMIT wants, and goes if nothing can see its order. */
MUST_USE Error *trim_sorts(Optimizer *optimizer, Plan **slot);

/* common_subplans.c: equal subplans run once, unless estimates later show that they have too many rows to keep. */
MUST_USE Error *share_subplans(Optimizer *optimizer, Plan **slot);
MUST_USE Error *inline_large_subplans(Optimizer *optimizer, Plan **slot);

/* column_pruning.c: nothing is read or computed unless it is used. */
MUST_USE Error *prune_columns(Optimizer *optimizer, Plan **slot);

/* project_merging.c: nothing is merely renamed. */
MUST_USE Error *merge_projects(Optimizer *optimizer, Plan **slot);

/* The physical planner. */

/* file_selection.c: each scan gets its files, less those that cannot hold a row that it keeps. */
MUST_USE Error *list_files(Optimizer *optimizer, Plan **slot);

/* cardinality.c: each node gets its estimated rows, if there is any choice to make by them. */
MUST_USE Error *estimate_rows(Optimizer *optimizer, Plan **slot);

/* array_joins.c: a join on array_contains becomes a join on the array's items. */
MUST_USE Error *explode_joined_arrays(Optimizer *optimizer, Plan **slot);

/* unmatched_rows.c: an outer join on an inequality makes no pairs for IS NULL to drop. */
MUST_USE Error *mark_unmatched_rows(Optimizer *optimizer, Plan **slot);

/* join_order.c: joins are put in the order that is estimated to cost least. */
MUST_USE Error *order_joins(Optimizer *optimizer, Plan **slot);

/* asof_joins.c: a join on an inequality makes only the nearest pairs, where a window keeps no others. */
MUST_USE Error *narrow_asof_joins(Optimizer *optimizer, Plan **slot);

/* eager_aggregation.c: rows are grouped before a join or an Expand, where that leaves far fewer. */
MUST_USE Error *aggregate_before_joins(Optimizer *optimizer, Plan **slot);
/* running_aggregation.c: does so by a window, for a join on an inequality, and says whether it did. Every call of the
 * aggregate must have a partial form. */
bool aggregate_by_running_window(Optimizer *optimizer, Plan *final);

/* window_totals.c: aggregates over whole partitions become a GROUP BY and a join, where the partitions are few. */
MUST_USE Error *join_windows_to_totals(Optimizer *optimizer, Plan **slot);
/* Whether the node is a window that could run so. */
bool window_has_only_totals(const Plan *plan);

/* join_methods.c: each join gets its method and its keys. */
MUST_USE Error *choose_join_methods(Optimizer *optimizer, Plan **slot);

/* bucket_planning.c: joins, groups and windows on the bucket columns run bucket by bucket. */
MUST_USE Error *run_by_buckets(Optimizer *optimizer, Plan **slot);
/* Whether an inner join of the two, on those of the conditions that fit, could run so. */
bool buckets_line_up(Optimizer *optimizer, const Plan *left, const Plan *right, ExprList conditions);

/* build_sides.c: each join gets its build side, whose keys filter the scans of its probe side. */
MUST_USE Error *choose_build_sides(Optimizer *optimizer, Plan **slot);

/* common_subexpressions.c: an expression that a node uses twice is computed once, below it. */
MUST_USE Error *share_subexpressions(Optimizer *optimizer, Plan **slot);

/* grouping_sets.c: the coarser sets of a ROLLUP or CUBE are made of the groups of finer ones. */
MUST_USE Error *cascade_grouping_sets(Optimizer *optimizer, Plan **slot);
/* Whether the node is an aggregate that would run so. */
bool grouping_sets_cascade(const Optimizer *optimizer, const Plan *plan);

/* verify.c: fails if the plan breaks a rule of plan.h, which is a bug in whoever touched it last. */
MUST_USE Error *verify_plan(Arena *arena, const Plan *plan);
