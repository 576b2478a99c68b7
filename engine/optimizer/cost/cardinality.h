/* cardinality.h: estimates how many rows each node outputs, in the manner of System R (Selinger and others, 1979).
 *
 * A scan's statistics give its rows, and each column's range and number of distinct values. Values are taken to be
 * spread evenly, and conditions to be independent. So `x = 5` keeps 1 / distinct(x) of the rows, and a join on `a = b`
 * keeps 1 / max(distinct(a), distinct(b)) of all pairs. A plan's scans must have their files. */
#pragma once

#include "engine/optimizer/passes.h"

struct ColumnEstimate {
    ColumnStatistics values; /* before any condition, unless one lists them */
    double domain;           /* the number of values that the column's are drawn from: its distinct ones, or a guess */
    const Plan *source;      /* the node that the values come from; NULL if nothing is known */
    double source_rows;      /* its rows before any condition */
};

/* Sets estimated_rows throughout the plan, and the estimates of the columns that it makes. */
void estimate_plan(Optimizer *optimizer, Plan *plan);
/* The same for one node, whose inputs have theirs. */
void estimate_node(Optimizer *optimizer, Plan *plan);

/* What is known of an expression's values. */
ColumnEstimate estimate_values(const Optimizer *optimizer, const Expr *expr);

typedef struct {
    double rows[2];
    ColumnSet left_columns;
} JoinInputs;

JoinInputs join_inputs(Arena *arena, const Plan *left, const Plan *right);
double estimate_join(const Optimizer *optimizer, JoinKind kind, JoinInputs inputs, ExprList conditions);
/* The pairs of rows that a join's keys leave for its other conditions to test. */
double estimate_candidates(const Optimizer *optimizer, const Plan *join);
/* Whether those are so few that testing them all costs little. */
bool keys_leave_few_pairs(const Optimizer *optimizer, const Plan *join);
/* The groups that this many rows make. */
double estimate_groups(const Optimizer *optimizer, ExprList keys, double rows);
/* The bytes of one of the node's rows. */
double estimate_width(Arena *arena, const Plan *plan);

/* What it costs to put rows of this width in a hash table. The unit of cost is one row that probes such a table. */
static inline double build_cost(double rows, double width) {
    enum { ROW_COST = 3, BYTES_PER_COST = 16 };
    return rows * (ROW_COST + width / BYTES_PER_COST);
}

/* selectivity.c: the share of the rows, or of the pairs of rows, for which all the conditions hold. */
double selectivity(const Optimizer *optimizer, ExprList conditions);

static inline double condition_selectivity(const Optimizer *optimizer, const Expr *condition) {
    return selectivity(optimizer, (ExprList){&condition, 1, 1});
}
