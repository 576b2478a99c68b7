#include "engine/executor/aggregate/aggregator.h"

#include "base/interrupt.h"
#include "engine/executor/aggregate/aggregate_call.h"
#include "engine/executor/aggregate/group_table.h"
#include "engine/executor/memory/partitioned_rows.h"
#include "engine/executor/memory/reservation.h"
#include "engine/executor/projection.h"
#include "engine/executor/sort/sort_key.h"
#include "engine/functions/aggregate/two_phase.h"

enum {
    MOST_LOCAL_GROUPS = 1 << 17,
    MOST_DENSE_GROUPS = 1 << 21, /* an array finds groups so cheaply that it pays well beyond the cache */
    /* What becomes of a full local table is judged by this many rows. */
    TRIAL_ROWS = 1 << 15,
    LEAST_ROWS_PER_FLUSHED_GROUP = 3,
    /* Results this small come in key order, as from Hive's single reducer, and so the same from run to run. */
    MOST_SORTED_GROUPS = 5000,
    CACHED_STATE_BYTES = 256 << 10,
    GROUPS_PER_TASK = 1 << 14,
    PREFETCH_AHEAD = 16,
};

/* A local table that waits for the second phase. */
typedef struct {
    GroupTable table;
    uint32_t *by_radix; /* its groups, sorted by radix partition */
    size_t radix_starts[RADIX_PARTITIONS + 1];
} FlushedTable;

typedef enum {
    LOCAL_GROWING,
    LOCAL_ON_TRIAL, /* large enough, but it grows on while its rows show which of the others suits them */
    LOCAL_FULL,     /* it takes no new groups */
    LOCAL_BYPASSED, /* it is not even searched */
} LocalMode;

typedef struct {
    MemoryReservation *memory;
    GroupTable table;
    LocalMode mode;
    size_t old_groups;      /* that it had when its trial began */
    size_t searched, found; /* the rows since then, and those of them whose group is one of these */
    LIST(FlushedTable *) flushed;

    /* For the second phase. */
    Arena *final_arena;      /* for the partition that this worker is finishing */
    size_t last_group_count; /* in the partition before; the next will have about as many */
} LocalAggregate;

struct Aggregator {
    ExecContext *exec;
    AggregatorSpec spec;
    TypeList key_types;
    LocalAggregate **locals;
    PartitionedRows *partitioned;

    Sink *output;
    GroupConsumer *consumer;
    void *consumer_state;
};

Aggregator *aggregator_create(ExecContext *exec, Arena *arena, const Plan *plan, AggregatorSpec spec) {
    Aggregator *aggregator = ARENA_NEW(arena, Aggregator);
    *aggregator = (Aggregator){.exec = exec,
                               .spec = spec,
                               .locals = ARENA_ARRAY(arena, LocalAggregate *, exec->worker_count),
                               .partitioned = partitioned_rows_create(exec, arena, plan, spec.slot_types)};
    for (size_t i = 0; i < spec.key_slots.count; i++)
        LIST_PUSH(arena, &aggregator->key_types, spec.slot_types.at[spec.key_slots.at[i]]);

    for (size_t i = 0; i < exec->worker_count; i++) {
        LocalAggregate *local = aggregator->locals[i] = ARENA_NEW(arena, LocalAggregate);
        local->memory = reservation_create(exec, arena);
        local->final_arena = arena_create_child(arena);
        local->table = group_table_create(local->memory->arena, aggregator->key_types, spec.states_size, 0);
    }
    return aggregator;
}

void aggregator_add_empty_group(Aggregator *aggregator) {
    LocalAggregate *first = aggregator->locals[0];
    group_table_find(&first->table, first->final_arena, &(Batch){.count = 1}, NULL, true);
}

static Batch keys_of(const Aggregator *aggregator, Arena *scratch, const Batch *slots) {
    return keys_select(scratch, slots, aggregator->spec.key_slots.at, aggregator->key_types.count);
}

/* Merges all the states of one group into those of another. */
static inline Error *merge_states(const AggregatorSpec *spec, Arena *state_arena, Arena *scratch, char *into,
                                  char *from) {
    for (const AggregateColumn *column = spec->calls.at; column < LIST_END(spec->calls); column++)
        TRY(column->expr->function->aggregate->merge(&(AggregateCall){column->expr, state_arena, scratch},
                                                     into + column->offset, from + column->offset));
    return NULL;
}

/* The same from rows that hold the bytes of states, at any alignment. */
static Error *merge_state_bytes(const AggregatorSpec *spec, Arena *scratch, const Vector *bytes, Selection rows,
                                char *const *states) {
    char *aligned = arena_alloc(scratch, spec->states_size);
    FOR_EACH_ROW (row, rows) {
        str_put(aligned, cell_str(bytes, row));
        TRY(merge_states(spec, scratch, scratch, states[row], aligned));
    }
    return NULL;
}

/* Adds the chosen rows to the states of their groups. `groups` is NULL if there is just one. */
static VECTORIZED Error *update_groups(const Aggregator *aggregator, const GroupTable *table, Arena *scratch,
                                       const Batch *slots, Selection rows, const uint32_t *groups) {
    if (aggregator->spec.calls.count == 0) return NULL;
    char **restrict states = arena_alloc(scratch, slots->count * sizeof *states);
    const GroupTable local = *table;
    const uint32_t in_page = (1U << local.page_bits) - 1; /* keeps NO_ROW within the page */
    if (!groups)
        for (size_t row = 0, count = slots->count; row < count; row++) states[row] = local.pages.at[0];
    else if (local.pages.count == 1) /* which the compiler turns into vector instructions */
        for (size_t row = 0, count = slots->count; row < count; row++)
            states[row] = local.pages.at[0] + (groups[row] & in_page) * (uint32_t)local.states_size;
    else
        FOR_EACH_ROW (row, rows) states[row] = group_states(&local, groups[row]);
    if (local.keys.count * local.states_size > CACHED_STATE_BYTES)
        FOR_EACH_ROW (row, rows) __builtin_prefetch(states[row], 1);
    if (aggregator->spec.merges_states)
        return merge_state_bytes(&aggregator->spec, scratch, slots->columns[slots->column_count - 1], rows, states);

    for (size_t i = 0; i < aggregator->spec.calls.count; i++) {
        const AggregateColumn *column = &aggregator->spec.calls.at[i];
        Vector **args = payload_arguments(scratch, column->expr, column->arg_slots, slots);
        TRY(aggregate_update(&(AggregateCall){column->expr, table->arena, scratch}, args, rows, states,
                             column->offset));
    }
    return NULL;
}

static Error *add_rows(const Aggregator *aggregator, GroupTable *table, Arena *scratch, const Batch *slots,
                       const uint32_t *hashes) {
    Batch keys = keys_of(aggregator, scratch, slots);
    TRY(packed_rows_check(scratch, &keys));
    bool one_group = keys.column_count == 0 && table->keys.count == 1;
    const uint32_t *groups = one_group ? NULL : group_table_find(table, scratch, &keys, hashes, true);
    return update_groups(aggregator, table, scratch, slots, selection_all(scratch, slots->count), groups);
}

/* The first phase. */

static Error *partition_rows(const Aggregator *aggregator, Worker *worker, const Batch *slots) {
    Batch keys = keys_of(aggregator, worker->scratch, slots);
    return partitioned_rows_add(aggregator->partitioned, worker, slots, keys_hash(worker->scratch, &keys));
}

static Error *add_to_full_table(const Aggregator *aggregator, Worker *worker, const Batch *slots) {
    LocalAggregate *local = aggregator->locals[worker->index];
    Arena *scratch = worker->scratch;
    Batch keys = keys_of(aggregator, scratch, slots);
    const uint32_t *groups = group_table_find(&local->table, scratch, &keys, NULL, false);

    uint32_t *found = arena_alloc(scratch, slots->count * sizeof *found);
    uint32_t *missing = arena_alloc(scratch, slots->count * sizeof *missing);
    size_t found_count = 0;
    for (uint32_t row = 0; row < slots->count; row++) {
        found[found_count] = missing[row - found_count] = row;
        found_count += groups[row] != NO_ROW;
    }

    local->searched += slots->count;
    local->found += found_count;
    if (local->found < local->searched / 2) local->mode = LOCAL_BYPASSED;

    Batch rest = batch_gather(scratch, slots, missing, slots->count - found_count);
    TRY(partition_rows(aggregator, worker, &rest));
    return update_groups(aggregator, &local->table, scratch, slots, (Selection){found, found_count}, groups);
}

static void flush_table(const Aggregator *aggregator, LocalAggregate *local, Arena *scratch) {
    Arena *arena = local->memory->arena;
    FlushedTable *flushed = ARENA_NEW(arena, FlushedTable);
    flushed->table = local->table;
    arena_reset(local->table.index_arena);
    LIST_PUSH(arena, &local->flushed, flushed);
    local->table = group_table_create(arena, aggregator->key_types, aggregator->spec.states_size, 0);

    size_t count = flushed->table.keys.count, next[RADIX_PARTITIONS] = {0};
    const uint32_t *hashes = keys_hash(scratch, &flushed->table.keys);
    for (size_t group = 0; group < count; group++) next[radix_of(hashes[group])]++;
    for (size_t radix = 0; radix < RADIX_PARTITIONS; radix++) {
        flushed->radix_starts[radix + 1] = flushed->radix_starts[radix] + next[radix];
        next[radix] = flushed->radix_starts[radix];
    }
    flushed->by_radix = arena_alloc(arena, count * sizeof(uint32_t));
    for (uint32_t group = 0; group < count; group++) flushed->by_radix[next[radix_of(hashes[group])]++] = group;
}

static Error *add_on_trial(const Aggregator *aggregator, Worker *worker, const Batch *slots) {
    LocalAggregate *local = aggregator->locals[worker->index];
    TRY(add_rows(aggregator, &local->table, worker->scratch, slots, NULL));
    Batch keys = keys_of(aggregator, worker->scratch, slots);
    const uint32_t *groups = group_table_find(&local->table, worker->scratch, &keys, NULL, false);
    for (size_t row = 0; row < slots->count; row++) local->found += groups[row] < local->old_groups;
    local->searched += slots->count;
    if (local->searched <= TRIAL_ROWS) return NULL;

    size_t new_groups = local->table.keys.count - local->old_groups;
    if (local->found >= local->searched / 2) {
        local->mode = LOCAL_FULL;
    } else if (local->searched < LEAST_ROWS_PER_FLUSHED_GROUP * new_groups) {
        local->mode = LOCAL_BYPASSED;
    } else {
        flush_table(aggregator, local, worker->scratch);
        local->mode = LOCAL_GROWING;
    }
    return NULL;
}

Error *aggregator_add(Aggregator *aggregator, Worker *worker, const Batch *slots) {
    LocalAggregate *local = aggregator->locals[worker->index];
    switch (local->mode) {
    case LOCAL_GROWING: TRY(add_rows(aggregator, &local->table, worker->scratch, slots, NULL)); break;
    case LOCAL_ON_TRIAL: TRY(add_on_trial(aggregator, worker, slots)); break;
    case LOCAL_FULL: TRY(add_to_full_table(aggregator, worker, slots)); break;
    case LOCAL_BYPASSED: return partition_rows(aggregator, worker, slots);
    }

    size_t most = local->table.by_code ? MOST_DENSE_GROUPS : MOST_LOCAL_GROUPS;
    if (local->mode == LOCAL_GROWING && local->table.keys.count > most) {
        local->mode = LOCAL_ON_TRIAL;
        local->old_groups = local->table.keys.count;
        local->searched = local->found = 0;
    }
    /* The table cannot spill, so it stops at half its share and leaves the rest to the radix partitions. */
    size_t index_bytes = arena_size(local->table.index_arena),
           table_bytes = arena_size(local->table.arena) + index_bytes;
    if (aggregator->key_types.count && reservation_is_over(local->memory, table_bytes + index_bytes))
        local->mode = LOCAL_BYPASSED;
    return NULL;
}

/* The second phase. */

/* Groups of one table, and the groups of another that have their keys. */
typedef struct {
    const Aggregator *aggregator;
    const GroupTable *from;
    GroupTable *into;
    const uint32_t *groups;
    uint32_t *targets;
    size_t count;
} GroupMerge;

static Error *find_targets(GroupMerge *merge, Arena *scratch) {
    merge->targets = arena_alloc(scratch, merge->count * sizeof *merge->targets);
    ArenaMark mark = arena_mark(scratch);
    for (size_t first = 0, count; first < merge->count; first += count, arena_rewind(scratch, mark)) {
        TRY(interrupt_check());
        count = MIN_OF(merge->count - first, merge->aggregator->exec->batch_rows);
        Batch keys = batch_gather(scratch, &merge->from->keys, merge->groups + first, count);
        memcpy(merge->targets + first, group_table_find(merge->into, scratch, &keys, NULL, true),
               count * sizeof(uint32_t));
    }
    return NULL;
}

/* Merges the states of the groups at [first, end) in the list. */
static Error *merge_into_targets(const GroupMerge *merge, Arena *scratch, size_t first, size_t end) {
    const AggregatorSpec *spec = &merge->aggregator->spec;
    ArenaMark mark = arena_mark(scratch);
    for (size_t k = first; k < end && spec->calls.count; k++) {
        size_t ahead = MIN_OF(k + PREFETCH_AHEAD, end - 1);
        __builtin_prefetch(group_states(merge->into, merge->targets[ahead]), 1);
        __builtin_prefetch(group_states(merge->from, merge->groups[ahead]));
        TRY(merge_states(spec, merge->into->arena, scratch, group_states(merge->into, merge->targets[k]),
                         group_states(merge->from, merge->groups[k])));
        if (k % BATCH_ROWS != 0) continue;
        TRY(interrupt_check());
        arena_rewind(scratch, mark);
    }
    return NULL;
}

/* Hands on groups [first, end) of a table, or with an `order`, the groups at those places in it. */
static Error *hand_on_groups(const Aggregator *aggregator, Worker *worker, const GroupTable *table,
                             const uint32_t *order, size_t first, size_t end) {
    Arena *scratch = worker->scratch;
    ArenaMark mark = arena_mark(scratch);
    for (size_t count; first < end && !sink_is_full(aggregator->output); first += count, arena_rewind(scratch, mark)) {
        count = MIN_OF(aggregator->exec->batch_rows, end - first);
        Batch keys = order ? batch_gather(scratch, &table->keys, order + first, count)
                           : batch_slice(scratch, &table->keys, first, count);
        char **groups = arena_alloc(scratch, count * sizeof *groups);
        for (size_t k = 0; k < count; k++) groups[k] = group_states(table, order ? order[first + k] : first + k);
        TRY(aggregator->consumer(aggregator->consumer_state, worker, aggregator->locals[worker->index]->final_arena,
                                 &keys, groups));
    }
    return NULL;
}

/* Finishing in the first worker's table. */

static Error *merge_task(void *state, Worker *worker, size_t index) {
    const GroupMerge *merge = state;
    size_t first = index * GROUPS_PER_TASK;
    return merge_into_targets(merge, worker->scratch, first, MIN_OF(first + GROUPS_PER_TASK, merge->count));
}

/* Each target is merged into once, so workers can share that step, unless states grow in the table's arena. */
static Error *merge_into_first(const Aggregator *aggregator, const GroupTable *other) {
    Arena *scratch = aggregator->locals[0]->final_arena;
    size_t count = other->keys.count;
    GroupMerge merge = {aggregator, other, &aggregator->locals[0]->table, selection_all(scratch, count).rows,
                        .count = count};
    TRY(find_targets(&merge, scratch));

    bool self_contained = true;
    for (size_t i = 0; i < aggregator->spec.calls.count; i++)
        self_contained &= aggregate_is_self_contained(aggregator->spec.calls.at[i].expr);
    if (!self_contained) return merge_into_targets(&merge, scratch, 0, count);
    return exec_run_tasks(aggregator->exec, (count + GROUPS_PER_TASK - 1) / GROUPS_PER_TASK, NULL, merge_task, &merge);
}

static Error *hand_on_from_first(void *state, Worker *worker, size_t index) {
    const Aggregator *aggregator = state;
    const GroupTable *table = &aggregator->locals[0]->table;
    const uint32_t *order = NULL;
    if (table->keys.count <= MOST_SORTED_GROUPS && !aggregator->exec->in_bucket) {
        SortOrder *orders = ARENA_ARRAY(worker->scratch, SortOrder, table->keys.column_count);
        for (size_t i = 0; i < table->keys.column_count; i++) orders[i].nulls_first = true;
        TRY(sort_key_order(worker->scratch, orders, &table->keys, &order));
    }
    size_t first = index * GROUPS_PER_TASK;
    return hand_on_groups(aggregator, worker, table, order, first, MIN_OF(first + GROUPS_PER_TASK, table->keys.count));
}

/* Finishing by radix partition. */

static Error *flush_last_table(void *state, Worker *worker, size_t index) {
    const Aggregator *aggregator = state;
    flush_table(aggregator, aggregator->locals[index], worker->scratch);
    return NULL;
}

typedef struct {
    const Aggregator *aggregator;
    Arena *scratch;
    GroupTable table;
} FinalAggregate;

static Error *add_partitioned_rows(void *state, const Batch *slots, const uint32_t *hashes) {
    FinalAggregate *final = state;
    TRY(interrupt_check());
    return add_rows(final->aggregator, &final->table, final->scratch, slots, hashes);
}

static Error *merge_flushed(FinalAggregate *final, const FlushedTable *flushed, size_t radix) {
    size_t first = flushed->radix_starts[radix];
    GroupMerge merge = {final->aggregator, &flushed->table, &final->table, flushed->by_radix + first,
                        .count = flushed->radix_starts[radix + 1] - first};
    TRY(find_targets(&merge, final->scratch));
    return merge_into_targets(&merge, final->scratch, 0, merge.count);
}

static Error *finish_partition(void *state, Worker *worker, size_t radix) {
    const Aggregator *aggregator = state;
    LocalAggregate *mine = aggregator->locals[worker->index];
    size_t expected = mine->last_group_count + mine->last_group_count / 8 + aggregator->exec->batch_rows;
    arena_rewind(mine->final_arena, (ArenaMark){0});
    FinalAggregate final = {
        aggregator, worker->scratch,
        group_table_create(mine->final_arena, aggregator->key_types, aggregator->spec.states_size, expected)};

    for (size_t i = 0; i < aggregator->exec->worker_count; i++) {
        const LocalAggregate *local = aggregator->locals[i];
        for (size_t k = 0; k < local->flushed.count; k++) TRY(merge_flushed(&final, local->flushed.at[k], radix));
    }
    TRY(partitioned_rows_visit(aggregator->partitioned, radix, worker->scratch, add_partitioned_rows, &final));

    mine->last_group_count = final.table.keys.count;
    return hand_on_groups(aggregator, worker, &final.table, NULL, 0, final.table.keys.count);
}

/* Merging into the first table is partly serial, but spares that table's groups. Merging by partition moves every
 * group, at about half as much again for each, but on all workers. */
static bool should_merge_into_first(const Aggregator *aggregator) {
    size_t workers = aggregator->exec->worker_count, total = 0;
    for (size_t i = 0; i < workers; i++) {
        if (aggregator->locals[i]->flushed.count) return false;
        total += aggregator->locals[i]->table.keys.count;
    }
    size_t others = total - aggregator->locals[0]->table.keys.count;
    return partitioned_rows_is_empty(aggregator->partitioned) &&
           (others <= MOST_SORTED_GROUPS * workers || others * workers <= total + total / 2);
}

Error *aggregator_finish(Aggregator *aggregator, Sink *output, GroupConsumer *consumer, void *state) {
    ExecContext *exec = aggregator->exec;
    aggregator->output = output;
    aggregator->consumer = consumer;
    aggregator->consumer_state = state;

    TRY(partitioned_rows_finish(aggregator->partitioned));
    if (should_merge_into_first(aggregator)) {
        for (size_t i = 1; i < exec->worker_count; i++) {
            TRY(merge_into_first(aggregator, &aggregator->locals[i]->table));
            arena_reset(aggregator->locals[0]->final_arena);
        }
        size_t tasks = (aggregator->locals[0]->table.keys.count + GROUPS_PER_TASK - 1) / GROUPS_PER_TASK;
        return exec_run_tasks(exec, tasks, aggregator->output, hand_on_from_first, aggregator);
    }

    TRY(exec_run_tasks(exec, exec->worker_count, NULL, flush_last_table, aggregator));
    return exec_run_tasks(exec, RADIX_PARTITIONS, aggregator->output, finish_partition, aggregator);
}
