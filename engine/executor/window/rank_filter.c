#include "engine/executor/window/rank_filter.h"

#include "engine/executor/aggregate/group_table.h"
#include "engine/executor/memory/reservation.h"

enum {
    MOST_LIMIT = 1000,
    /* Partitions that are too many for this, or for the memory limit, are small, and the filter would drop few rows. */
    MOST_HEAP_BYTES = 16 << 20,
    /* Rows are held until the second test is sure to drop most of them. */
    HELD_PER_WANTED_ROW = 8,
    LEAST_HELD_ROWS = 1 << 14,
};

typedef struct {
    Batch keys, payload;
    const uint32_t *groups; /* by row: its partition's number in the table of heaps, or NO_ROW */
} RankedRows;

typedef LIST(RankedRows) RankedRowsList;

typedef struct {
    MemoryReservation *memory;
    GroupTable heaps;           /* by partition */
    bool is_full;               /* it takes no more partitions */
    size_t admitted, displaced; /* the rows that passed, and those of them that a better row has since put out */

    MemoryReservation *held_memory;
    RankedRowsList held;
    size_t held_count;
} WorkerHeaps;

struct RankFilter {
    ExecContext *exec;
    Sorter *sorter;
    size_t limit, partition_count;
    SortOrder order;
    WorkerHeaps **workers;
};

RankFilter *rank_filter_create(ExecContext *exec, Arena *arena, const Plan *plan, Sorter *sorter) {
    size_t limit = plan->window.rank_limit, partition_count = plan->window.partition_count;
    if (limit == 0 || limit > MOST_LIMIT || plan->window.orders.count == 0) return NULL;
    TypeList types = {0};
    for (size_t i = 0; i < partition_count; i++) LIST_PUSH(arena, &types, plan->exprs.at[i]->type);

    RankFilter *filter = ARENA_NEW(arena, RankFilter);
    *filter = (RankFilter){exec,
                           sorter,
                           limit,
                           partition_count,
                           plan->window.orders.at[0],
                           ARENA_ARRAY(arena, WorkerHeaps *, exec->worker_count)};
    for (size_t i = 0; i < exec->worker_count; i++) {
        WorkerHeaps *mine = filter->workers[i] = ARENA_NEW(arena, WorkerHeaps);
        mine->memory = reservation_create(exec, arena);
        mine->held_memory = reservation_create(exec, arena);
        mine->heaps = group_table_create(mine->memory->arena, types, limit * sizeof(uint64_t), 0);
    }
    return filter;
}

/* A heap holds *merits*, which are greater for rows that come earlier, with the least on top. So one of zeros, as it
 * starts, admits every row. */
static void replace_least(uint64_t *heap, size_t size, uint64_t merit) {
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < size; at = child) {
        child += child + 1 < size && heap[child + 1] < heap[child];
        if (heap[child] >= merit) break;
        heap[at] = heap[child];
    }
    heap[at] = merit;
}

/* NULL for a partition that came after the table was full. */
static uint64_t *heap_of(const WorkerHeaps *mine, uint32_t group) {
    return group == NO_ROW ? NULL : (uint64_t *)group_states(&mine->heaps, group);
}

/* The rows that their heaps admit. If they are new, they are also entered there. */
static Selection admitted_rows(const RankFilter *filter, WorkerHeaps *mine, Arena *scratch, const RankedRows *rows,
                               bool are_new) {
    size_t count = rows->keys.count, kept_count = 0;
    const uint64_t *summaries =
        sort_key_summaries(scratch, rows->keys.columns[filter->partition_count], count, filter->order);
    for (size_t row = 0; row < count; row++) __builtin_prefetch(heap_of(mine, rows->groups[row]));

    uint32_t *kept = arena_alloc(scratch, count * sizeof *kept);
    for (uint32_t row = 0; row < count; row++) {
        uint64_t *heap = heap_of(mine, rows->groups[row]), merit = ~summaries[row];
        if (heap && merit < heap[0]) continue;
        kept[kept_count++] = row;
        if (!heap || !are_new) continue;
        mine->displaced += heap[0] && merit > heap[0];
        replace_least(heap, filter->limit, merit);
    }
    return (Selection){kept, kept_count};
}

static Error *release_rows(void *state, Worker *worker, size_t index) {
    const RankFilter *filter = state;
    WorkerHeaps *owner = filter->workers[index];
    if (owner->held_count == 0) return NULL;
    Arena *scratch = worker->scratch;
    ArenaMark mark = arena_mark(scratch);
    for (const RankedRows *rows = owner->held.at; rows < LIST_END(owner->held); rows++, arena_rewind(scratch, mark)) {
        Selection kept = admitted_rows(filter, owner, scratch, rows, false);
        TRY(sorter_add(filter->sorter, worker, batch_gather(scratch, &rows->keys, kept.rows, kept.count),
                       batch_gather(scratch, &rows->payload, kept.rows, kept.count)));
    }

    reservation_clear(owner->held_memory);
    owner->held = (RankedRowsList){0};
    owner->held_count = 0;
    return NULL;
}

/* Keeps copies of the kept rows, whose keys and payloads have already been gathered. */
static void hold_rows(WorkerHeaps *mine, RankedRows rows, Selection kept) {
    Arena *arena = mine->held_memory->arena;
    uint32_t *groups = arena_alloc(arena, kept.count * sizeof *groups);
    for (size_t k = 0; k < kept.count; k++) groups[k] = rows.groups[kept.rows[k]];
    LIST_PUSH(arena, &mine->held,
              (RankedRows){batch_clone(arena, &rows.keys), batch_clone(arena, &rows.payload), groups});
    mine->held_count += kept.count;
}

static bool holds_enough(const RankFilter *filter, const WorkerHeaps *mine) {
    size_t most = MAX_OF((size_t)LEAST_HELD_ROWS, HELD_PER_WANTED_ROW * filter->limit * mine->heaps.keys.count);
    return reservation_is_over(mine->held_memory, 0) || mine->held_count > most;
}

Error *rank_filter_add(RankFilter *filter, Worker *worker, Batch keys, Batch payload) {
    WorkerHeaps *mine = filter->workers[worker->index];
    Arena *scratch = worker->scratch;
    Batch partitions = {keys.count, filter->partition_count, keys.columns};
    RankedRows rows = {keys, payload, group_table_find(&mine->heaps, scratch, &partitions, NULL, !mine->is_full)};
    Selection kept = admitted_rows(filter, mine, scratch, &rows, true);
    mine->admitted += kept.count;
    mine->is_full |= arena_size(mine->heaps.arena) > MOST_HEAP_BYTES ||
                     reservation_is_over(mine->memory, arena_size(mine->heaps.index_arena));
    if (kept.count == 0) return NULL;

    rows.keys = batch_gather(scratch, &keys, kept.rows, kept.count);
    rows.payload = batch_gather(scratch, &payload, kept.rows, kept.count);
    bool holding_pays = mine->displaced > mine->admitted / 2;
    if (holding_pays) {
        hold_rows(mine, rows, kept);
        return holds_enough(filter, mine) ? release_rows(filter, worker, worker->index) : NULL;
    }
    TRY(release_rows(filter, worker, worker->index));
    return sorter_add(filter->sorter, worker, rows.keys, rows.payload);
}

Error *rank_filter_finish(RankFilter *filter) {
    size_t busy = 0;
    for (size_t i = 0; i < filter->exec->worker_count; i++) busy = filter->workers[i]->held_count ? i + 1 : busy;
    return exec_run_tasks(filter->exec, busy, NULL, release_rows, filter);
}
