/* aggregator.h: groups any number of rows with all workers, in bounded memory. It is a two-phase, radix-partitioned
 * hash aggregation (Leis et al., "Morsel-Driven Parallelism", 2014). The phases are those of Hive's map-side
 * aggregation and its reducers.
 *
 * 1. Each worker adds its rows to a *local* table of groups. Once that is too large for the cache or the memory limit,
 *    it takes no new groups, and the rows of other groups go to radix partitions, which can spill. But where
 *    the rows of a group come close together, as those of a session do, the table is *flushed*: it is set aside in
 *    memory, and a new one is begun.
 * 2. Each radix partition is a task. It merges the local groups that belong to it, adds its rows, and hands on the
 *    finished groups. So only rows are ever written to disk, never a table.
 *
 *     worker 0:  rows -+-> local table ----.
 *                      '-> partitions --.  |      partition 0:    merge, add, hand on
 *     worker 1:  rows -+-> local table --+-+--->  ...
 *                      '-> partitions --'         partition 255:  merge, add, hand on
 *
 * Usually no row is partitioned, and then it is quicker to merge the other local tables into the first. */
#pragma once

#include "engine/executor/memory/packed_row.h"
#include "engine/executor/operator.h"

typedef struct {
    const Expr *expr;
    size_t position; /* in the operator's output */
    size_t offset;   /* of its state among a group's */
    const size_t *arg_slots;
} AggregateColumn;

/* Rows are batches with a column for each *slot*: a key or an argument, computed beforehand. */
typedef struct {
    TypeList slot_types;
    IndexList key_slots;
    LIST(AggregateColumn) calls;
    size_t states_size;
    /* The rows are groups of another aggregator, and their last slot has the bytes of their states, to be merged. */
    bool merges_states;
} AggregatorSpec;

/* Takes finished groups: their keys, and the address of each one's states. Those may grow in `state_arena`. */
typedef Error *GroupConsumer(void *state, Worker *worker, Arena *state_arena, const Batch *keys, char *const *groups);

typedef struct Aggregator Aggregator;

Aggregator *aggregator_create(ExecContext *exec, Arena *arena, const Plan *plan, AggregatorSpec spec);
/* For an aggregator without keys: makes its one group, even if no row comes. */
void aggregator_add_empty_group(Aggregator *aggregator);
MUST_USE Error *aggregator_add(Aggregator *aggregator, Worker *worker, const Batch *slots);
/* Ends the adding, and hands on all the groups in tasks. The consumer's rows go to `output`. */
MUST_USE Error *aggregator_finish(Aggregator *aggregator, Sink *output, GroupConsumer *consumer, void *state);
