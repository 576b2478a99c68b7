/* join_spec.h: what every way of joining needs to know of a join node. The rows of one input, the *build* side, are
 * held in a JoinTable. Batches of the other, the *probe* side, are looked up in it. Workers share a spec. */
#pragma once

#include "engine/executor/projection.h"

/* Which of a side's rows are output on their own, apart from any pairs. */
typedef enum { EMIT_NONE, EMIT_UNMATCHED, EMIT_MATCHED, EMIT_ALL } EmitRows;

typedef struct {
    const Plan *plan;
    PlanColumnList columns;
    size_t offset;    /* of its columns in a pair of rows */
    ColumnSet needed; /* from the input */
    EmitRows emits;

    /* A side's rows are handled as batches of its payload, which `projection` computes from batches of the input. */
    Payload payload;
    Projection *projection;
    size_t *operand_slots;                  /* its argument of each key, and then of each inequality */
    IndexList residual_slots, output_slots; /* the columns that the residual conditions read, and that the sink does */
} JoinSide;

typedef struct {
    ExecContext *exec;
    const Plan *plan;
    Sink *sink;
    JoinSide build, probe;
    Projection *residual; /* over a pair of rows; NULL if there are no residual conditions */
    bool outputs_pairs;
} JoinSpec;

JoinSpec join_spec_create(ExecContext *exec, Arena *arena, const Plan *plan, Sink *sink);
/* The rows that can meet all of the node's conditions [first, end), which are keys or inequalities: those with no NULL
 * in them, but for the keys of <=> and the inequalities that give NULL an order. */
Selection join_matchable_rows(const JoinSpec *spec, const JoinSide *side, Arena *scratch, const Batch *rows,
                              size_t first, size_t end);
