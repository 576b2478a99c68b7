/* hash_join.c: the hash join, in memory or as a Grace hash join (Kitsuregawa et al., "Application of Hash to Data Base
 * Machine and Its Architecture", 1983). It also runs range joins and joins on any of several keys, which differ only in
 * their index (join_table.h).
 *
 * The build side is read first. If it fits in memory it becomes one table, and the probe side streams past it. Hive
 * calls this a map join.
 *
 * If it does not fit, the join spills. Both sides go to radix partitions by the hash of their keys, and
 * memory/partitioned_rows.c writes those to disk. Rows can match only within a partition, so each is a small join of
 * its own. Hive calls this a shuffle join.
 *
 *     build side ---> | 0 | 1 | ... | 255 |
 *                       |   |          |       a task for each: load the build rows, stream the probe rows
 *     probe side ---> | 0 | 1 | ... | 255 |
 *
 * A partition can still be too large, because one key is very common or there are no keys. Its build rows are then
 * loaded a *block* at a time, and its probe rows are read once for each block: a block nested-loop join. */
#include "base/hash.h"
#include "engine/executor/join/probe.h"
#include "engine/executor/memory/partitioned_rows.h"
#include "engine/executor/memory/reservation.h"
#include "engine/executor/operators.h"
#include "engine/executor/query_state.h"

enum {
    BLOCK_MEMORY_DIVISOR = 4,    /* the blocks of all workers take this share of the memory limit */
    LEAST_BLOCK_BYTES = 2 << 20, /* smaller ones would only mean more passes over the probe rows */
    EMITTED_ROWS_PER_TASK = 1 << 15,
};

/* Copies of batches of the build side's payload: the columns that are carried with each row. */
typedef struct {
    Arena *arena;
    BatchList batches;
    size_t table_bytes; /* what a table of them will take besides: it has a copy of all but their strings */
} BuildRows;

typedef struct {
    MemoryReservation *memory;
    BuildRows rows;
} BuildWorker;

typedef struct {
    Sink sink;
    JoinSpec spec;
    BuildWorker *workers;
    JoinTable table;
    atomic_bool partitioned; /* the build side has outgrown the memory */
    PartitionedRows *build_partitions, *probe_partitions;
} HashJoin;

static void build_rows_add(BuildRows *rows, const Batch *batch) {
    size_t held = arena_size(rows->arena), row_bytes = JOIN_INDEX_ROW_BYTES;
    LIST_PUSH(rows->arena, &rows->batches, batch_clone(rows->arena, batch));

    bool nested = false;
    for (size_t i = 0; i < batch->column_count; i++) {
        row_bytes += phys_cell_size(batch->columns[i]->type->phys) + 1;
        nested |= type_is_nested(batch->columns[i]->type);
    }
    rows->table_bytes += batch->count * row_bytes + (nested ? arena_size(rows->arena) - held : 0);
}

/* Reading the build side. */

/* Rows are divided by the keys that every match must have equal. */
static Error *partition_rows(const JoinSpec *spec, const JoinSide *side, Worker *worker, const Batch *rows,
                             PartitionedRows *partitions) {
    Arena *scratch = worker->scratch;
    const Join *join = &spec->plan->join;
    bool any_key = join->method == JOIN_BY_ANY_KEY; /* each set then starts with a key of its own */
    size_t first = any_key ? 1 : 0, end = any_key ? join->keys_per_set : join->key_count;
    Batch keys = keys_select(scratch, rows, side->operand_slots + first, end - first);
    const uint32_t *key_hashes = keys_hash(scratch, &keys);

    /* Rows with a NULL key match nothing, so they are spread over the partitions and do not crowd one. */
    uint32_t *hashes = arena_alloc(scratch, rows->count * sizeof *hashes);
    for (size_t row = 0; row < rows->count; row++) hashes[row] = (uint32_t)(hash_word(0, row) >> 32);
    Selection matchable = join_matchable_rows(spec, side, scratch, rows, first, end);
    FOR_EACH_ROW (row, matchable) hashes[row] = key_hashes[row];
    return partitioned_rows_add(partitions, worker, rows, hashes);
}

/* Moves the batches that one worker has kept to the radix partitions. */
static Error *partition_kept_rows(void *state, Worker *worker, size_t index) {
    HashJoin *join = state;
    BuildWorker *owner = &join->workers[index];
    ArenaMark mark = arena_mark(worker->scratch);
    for (size_t i = 0; i < owner->rows.batches.count; i++, arena_rewind(worker->scratch, mark))
        TRY(partition_rows(&join->spec, &join->spec.build, worker, &owner->rows.batches.at[i], join->build_partitions));

    reservation_clear(owner->memory);
    owner->rows = (BuildRows){.arena = owner->memory->arena};
    return NULL;
}

static Error *push_build(Sink *sink, Worker *worker, const Batch *batch) {
    HashJoin *join = (HashJoin *)sink;
    BuildWorker *mine = &join->workers[worker->index];
    Batch rows;
    TRY(projection_apply(join->spec.build.projection, worker, batch, &rows));

    if (atomic_load_explicit(&join->partitioned, memory_order_relaxed)) {
        TRY(partition_rows(&join->spec, &join->spec.build, worker, &rows, join->build_partitions));
    } else {
        TRY(packed_rows_check(worker->scratch, &rows));
        build_rows_add(&mine->rows, &rows);
        if (!reservation_is_over(mine->memory, mine->rows.table_bytes)) return NULL;
        atomic_store_explicit(&join->partitioned, true, memory_order_relaxed);
    }
    return mine->rows.batches.count ? partition_kept_rows(join, worker, worker->index) : NULL;
}

static Error *push_probe(Sink *sink, Worker *worker, const Batch *batch) {
    HashJoin *join = (HashJoin *)sink;
    Batch rows;
    TRY(projection_apply(join->spec.probe.projection, worker, batch, &rows));
    if (join->probe_partitions)
        return partition_rows(&join->spec, &join->spec.probe, worker, &rows, join->probe_partitions);
    return join_probe(&join->spec, worker, &join->table, &rows);
}

/* In memory. */

static Error *emit_build_rows(void *state, Worker *worker, size_t index) {
    const HashJoin *join = state;
    size_t first = index * EMITTED_ROWS_PER_TASK, end = MIN_OF(first + EMITTED_ROWS_PER_TASK, join->table.rows.count);
    return join_emit_build_rows(&join->spec, worker, &join->table, first, end);
}

static Error *join_in_memory(ExecContext *exec, Arena *arena, HashJoin *join) {
    const JoinSpec *spec = &join->spec;
    BatchList batches = {0};
    for (const BuildWorker *worker = join->workers; worker < join->workers + exec->worker_count; worker++)
        for (size_t k = 0; k < worker->rows.batches.count; k++) LIST_PUSH(arena, &batches, worker->rows.batches.at[k]);
    if (batches.count == 0 && spec->probe.emits != EMIT_UNMATCHED && spec->probe.emits != EMIT_ALL) return NULL;

    TRY(join_table_build(spec, NULL, arena, batches, &join->table));
    TRY(operator_run(exec, spec->probe.plan, &join->sink));

    if (spec->build.emits == EMIT_NONE) return NULL;
    size_t tasks = (join->table.rows.count + EMITTED_ROWS_PER_TASK - 1) / EMITTED_ROWS_PER_TASK;
    return exec_run_tasks(exec, tasks, spec->sink, emit_build_rows, join);
}

/* Partition by partition. */

typedef struct {
    const HashJoin *join;
    Worker *worker;
    size_t partition_index;
    BuildRows block;
    size_t unread; /* build rows that are in no block yet */
    JoinTable table;
    bool *matched, *next_matched; /* by probe row, over all blocks */
} PartitionJoin;

static Error *probe_block(void *state, const Batch *rows, const uint32_t *hashes) {
    (void)hashes;
    PartitionJoin *partition = state;
    const JoinSpec *spec = &partition->join->spec;
    bool *matched = partition->next_matched;
    partition->next_matched += rows->count;
    TRY(join_probe_pairs(spec, partition->worker, &partition->table, rows, matched));
    return partition->unread ? NULL : join_emit_probe_rows(spec, partition->worker, rows, matched);
}

static Error *join_block(PartitionJoin *partition) {
    const HashJoin *join = partition->join;
    Worker *worker = partition->worker;
    Arena *arena = partition->block.arena;
    TRY(join_table_build(&join->spec, worker, arena, partition->block.batches, &partition->table));
    partition->next_matched = partition->matched;
    TRY(partitioned_rows_visit(join->probe_partitions, partition->partition_index, worker->scratch, probe_block,
                               partition));
    TRY(join_emit_build_rows(&join->spec, worker, &partition->table, 0, partition->table.rows.count));

    arena_reset(arena);
    partition->block = (BuildRows){.arena = arena};
    return NULL;
}

static Error *add_to_block(void *state, const Batch *rows, const uint32_t *hashes) {
    (void)hashes;
    PartitionJoin *partition = state;
    build_rows_add(&partition->block, rows);
    partition->unread -= rows->count;

    const QueryState *query = partition->join->spec.exec->query;
    size_t most = MAX_OF(query_memory_limit(query) / BLOCK_MEMORY_DIVISOR / query->threads, (size_t)LEAST_BLOCK_BYTES);
    bool full = arena_size(partition->block.arena) + partition->block.table_bytes > most;
    return full && partition->unread ? join_block(partition) : NULL;
}

static Error *join_partition(void *state, Worker *worker, size_t partition_index) {
    const HashJoin *join = state;
    PartitionJoin partition = {
        .join = join,
        .worker = worker,
        .partition_index = partition_index,
        .block.arena = arena_create_child(worker->scratch),
        .unread = partitioned_rows_count(join->build_partitions, partition_index),
        .matched = ARENA_ARRAY(worker->scratch, bool, partitioned_rows_count(join->probe_partitions, partition_index))};
    TRY(partitioned_rows_visit(join->build_partitions, partition_index, worker->scratch, add_to_block, &partition));
    return join_block(&partition);
}

static Error *join_by_partitions(ExecContext *exec, Arena *arena, HashJoin *join) {
    const JoinSpec *spec = &join->spec;
    TRY(exec_run_tasks(exec, exec->worker_count, NULL, partition_kept_rows, join));
    TRY(partitioned_rows_finish(join->build_partitions));

    join->probe_partitions = partitioned_rows_create(exec, arena, spec->plan, spec->probe.payload.types);
    TRY(operator_run(exec, spec->probe.plan, &join->sink));
    TRY(partitioned_rows_finish(join->probe_partitions));
    return exec_run_tasks(exec, RADIX_PARTITIONS, spec->sink, join_partition, join);
}

Error *hash_join_run(ExecContext *exec, Arena *arena, const Plan *plan, Sink *sink) {
    HashJoin join = {.spec = join_spec_create(exec, arena, plan, sink),
                     .workers = ARENA_ARRAY(arena, BuildWorker, exec->worker_count)};
    join.build_partitions = partitioned_rows_create(exec, arena, plan, join.spec.build.payload.types);
    for (size_t i = 0; i < exec->worker_count; i++) {
        MemoryReservation *memory = reservation_create(exec, arena);
        join.workers[i] = (BuildWorker){memory, {.arena = memory->arena}};
    }

    join.sink = (Sink){.push = push_build, .needed = join.spec.build.needed};
    TRY(operator_run(exec, join.spec.build.plan, &join.sink));

    join.sink = (Sink){.push = push_probe, .next = sink, .needed = join.spec.probe.needed};
    return join.partitioned ? join_by_partitions(exec, arena, &join) : join_in_memory(exec, arena, &join);
}
