#include "engine/executor/sort/sorter.h"

#include "engine/executor/memory/reservation.h"
#include "engine/executor/memory/spill_file.h"
#include "engine/executor/query_state.h"
#include "engine/executor/sort/radix_sort.h"

#include <stdlib.h>

enum {
    BLOCK_BYTES = 32 << 10,
    LEAST_BLOCK_BYTES = 2 << 10,
    BLOCKS_IN_MEMORY = 2048, /* blocks are small enough for this many to fit the memory limit */
    LEAST_RANGE_BLOCKS = 8,
    WRITE_BYTES = 256 << 10,
    PREFETCH_AHEAD = 16,
};

/* Sorted rows, in memory or on disk. */
typedef struct {
    SortEntry first;
    size_t run, number; /* the run's place among all and the block's in the run, which decide between equal keys */
    size_t count;
    SortEntry *entries; /* NULL if on disk */
    const SpillFile *spill;
    uint64_t offset;
    size_t size;
} SortBlock;

typedef LIST(SortBlock) SortRun;

typedef struct {
    SortEntry *entries;
    size_t count;
} SortedEntries;

/* One worker's rows. */
typedef struct {
    MemoryReservation *memory;
    SpillFile *spill;
    SortEntry *entries; /* in the reserved memory, like their rows */
    size_t count, capacity;
    SortEntry cutoff;       /* with a limit: no row at or past this one is wanted; its row is NULL at first */
    uint64_t least_dropped; /* the least summary of the first key of a row that was past the cutoff */
    LIST(SortRun) runs;
} SortBuffer;

struct Sorter {
    ExecContext *exec;
    Arena *arena;
    SortSpec spec;
    uint64_t limit;
    SortBuffer **buffers;
    LIST(SortRun) runs;
    LIST(const SortBlock *) splitters; /* merge range r starts at the first row of splitters[r] */
};

Sorter *sorter_create(ExecContext *exec, Arena *arena, const Plan *plan, SortSpec spec, uint64_t limit) {
    Sorter *sorter = ARENA_NEW(arena, Sorter);
    *sorter = (Sorter){.exec = exec,
                       .arena = arena,
                       .spec = spec,
                       .limit = limit,
                       .buffers = ARENA_ARRAY(arena, SortBuffer *, exec->worker_count)};
    for (size_t i = 0; i < exec->worker_count; i++) {
        sorter->buffers[i] = ARENA_NEW(arena, SortBuffer);
        sorter->buffers[i]->memory = reservation_create(exec, arena);
        sorter->buffers[i]->least_dropped = UINT64_MAX;
        sorter->buffers[i]->spill = spill_file_create(exec, arena, plan->counters);
    }
    return sorter;
}

static SortEntry copy_entry(Arena *arena, SortEntry entry, size_t size) {
    return (SortEntry){entry.prefix, memcpy(arena_alloc(arena, size + PACKED_ROW_PADDING), entry.row, size)};
}

static SortEntry copy_key(Arena *arena, SortEntry entry) {
    return copy_entry(arena, entry, sizeof(PackedRow) + entry.row->key_size);
}

static void append(SortBuffer *buffer, PackedRow *const *rows, size_t count) {
    if (buffer->count + count > buffer->capacity) {
        size_t capacity = MAX_OF(buffer->capacity + buffer->capacity / 2, buffer->count + count);
        buffer->entries = arena_grow(buffer->memory->arena, buffer->entries, buffer->capacity * sizeof(SortEntry),
                                     capacity * sizeof(SortEntry));
        buffer->capacity = capacity;
    }
    for (size_t k = 0; k < count; k++) buffer->entries[buffer->count + k] = sort_entry(rows[k]);
    buffer->count += count;
}

static void clear_buffer(SortBuffer *buffer) {
    reservation_clear(buffer->memory);
    buffer->entries = NULL;
    buffer->count = buffer->capacity = 0;
}

/* Making runs. */

/* Appends the rows of a run's blocks to the spill file, and keeps only each block's first key. */
static Error *spill_run(SpillFile *spill, Arena *scratch, SortRun run) {
    Buffer bytes = {.arena = scratch};
    for (SortBlock *block = run.at; block < LIST_END(run); block++) {
        size_t before = bytes.len;
        for (size_t k = 0; k < block->count; k++) {
            __builtin_prefetch(block->entries[MIN_OF(k + PREFETCH_AHEAD, block->count - 1)].row);
            buffer_add_bytes(&bytes, block->entries[k].row, block->entries[k].row->size);
        }
        block->first = copy_key(spill->arena, block->first);
        block->entries = NULL;
        block->spill = spill;
        block->offset = spill->size + before;
        block->size = bytes.len - before;

        if (bytes.len < WRITE_BYTES && block + 1 < run.at + run.count) continue;
        TRY(spill_file_append(spill, buffer_str(&bytes)));
        bytes.len = 0;
    }
    return NULL;
}

/* Sorts the buffer's entries into a run, on disk or where they are. */
static Error *make_run(const Sorter *sorter, SortBuffer *buffer, Arena *scratch, bool spill) {
    if (buffer->count == 0) return NULL;
    radix_sort(scratch, buffer->entries, buffer->count);

    /* A merge range takes a few blocks of every run, so where memory is short and runs are many, blocks are small. */
    const QueryState *query = sorter->exec->query;
    size_t block_bytes = MAX_OF(query_memory_limit(query) / BLOCKS_IN_MEMORY, (size_t)LEAST_BLOCK_BYTES);
    block_bytes = MIN_OF(block_bytes, MIN_OF((size_t)BLOCK_BYTES, query->task_bytes));
    size_t block_rows = MAX_OF(block_bytes * buffer->count / arena_size(buffer->memory->arena), 1);

    SortRun run = {0};
    for (size_t first = 0, count = MIN_OF(buffer->count, sorter->limit); first < count; first += block_rows)
        LIST_PUSH(buffer->spill->arena, &run,
                  (SortBlock){.first = buffer->entries[first],
                              .number = run.count,
                              .count = MIN_OF(block_rows, count - first),
                              .entries = buffer->entries + first});
    LIST_PUSH(buffer->spill->arena, &buffer->runs, run);
    if (!spill) return NULL;

    TRY(spill_run(buffer->spill, scratch, run));
    clear_buffer(buffer);
    return NULL;
}

/* Top N: drops all but the first `limit` rows, and from now on every row that could not be among them. */
static void keep_top_n(const Sorter *sorter, SortBuffer *buffer, Arena *scratch) {
    radix_sort(scratch, buffer->entries, buffer->count);
    size_t count = sorter->limit;
    SortEntry *best = arena_alloc(scratch, count * sizeof *best);
    PackedRow **rows = arena_alloc(scratch, count * sizeof(PackedRow *));
    for (size_t k = 0; k < count; k++) best[k] = copy_entry(scratch, buffer->entries[k], buffer->entries[k].row->size);

    clear_buffer(buffer);
    for (size_t k = 0; k < count; k++) rows[k] = copy_entry(buffer->memory->arena, best[k], best[k].row->size).row;
    append(buffer, rows, count);
    buffer->cutoff = sort_entry(rows[count - 1]);
}

static void keep_rows(Arena *scratch, Batch *keys, Batch *payload, const uint32_t *rows, size_t count) {
    *keys = batch_gather(scratch, keys, rows, count);
    *payload = batch_gather(scratch, payload, rows, count);
}

/* Drops the rows at or past the cutoff. Most fall to a test of their first key that costs far less than packing. */
static Error *drop_past_cutoff(const Sorter *sorter, SortBuffer *buffer, Arena *scratch, Batch *keys, Batch *payload) {
    uint64_t *summaries = sort_key_summaries(scratch, keys->columns[0], keys->count, sorter->spec.orders[0]);
    uint32_t *kept = arena_alloc(scratch, keys->count * sizeof *kept);
    size_t count = 0;
    for (uint32_t row = 0; row < keys->count; row++) {
        uint64_t summary = summaries[count] = summaries[row];
        kept[count] = row;
        count += summary <= buffer->least_dropped;
    }
    keep_rows(scratch, keys, payload, kept, count);

    PackedRow **rows;
    TRY(sort_key_pack(scratch, scratch, sorter->spec, keys, &(Batch){.count = count}, &rows));
    count = 0;
    for (uint32_t row = 0; row < keys->count; row++) {
        if (sort_entry_compare(sort_entry(rows[row]), buffer->cutoff) < 0)
            kept[count++] = row;
        else
            buffer->least_dropped = MIN_OF(buffer->least_dropped, summaries[row]);
    }
    keep_rows(scratch, keys, payload, kept, count);
    return NULL;
}

Error *sorter_add(Sorter *sorter, Worker *worker, Batch keys, Batch payload) {
    SortBuffer *buffer = sorter->buffers[worker->index];
    Arena *scratch = worker->scratch;
    if (buffer->cutoff.row && keys.column_count) TRY(drop_past_cutoff(sorter, buffer, scratch, &keys, &payload));
    if (keys.count == 0) return NULL;

    PackedRow **rows;
    TRY(sort_key_pack(buffer->memory->arena, scratch, sorter->spec, &keys, &payload, &rows));
    append(buffer, rows, keys.count);
    if (buffer->count / 2 > sorter->limit && buffer->count >= sorter->exec->batch_rows)
        keep_top_n(sorter, buffer, scratch);

    if (!reservation_is_over(buffer->memory, buffer->count * sizeof(SortEntry))) return NULL;
    buffer->cutoff.row = NULL;
    return make_run(sorter, buffer, scratch, true);
}

/* Choosing splitters. */

static Error *make_last_run(void *state, Worker *worker, size_t index) {
    const Sorter *sorter = state;
    SortBuffer *buffer = sorter->buffers[index];
    return make_run(sorter, buffer, worker->scratch, buffer->spill->size > 0);
}

/* Whether a row of a run comes before the first of a block. `in_block` is the row's block's number. */
static bool precedes(SortEntry entry, size_t run, size_t in_block, const SortBlock *block) {
    int order = sort_entry_compare(entry, block->first);
    return order ? order < 0 : run != block->run ? run < block->run : in_block < block->number;
}

static int compare_blocks(const void *a, const void *b) {
    const SortBlock *x = *(const SortBlock *const *)a, *y = *(const SortBlock *const *)b;
    return x == y ? 0 : precedes(x->first, x->run, x->number, y) ? -1 : 1;
}

Error *sorter_finish(Sorter *sorter, MergeRanges *out) {
    ExecContext *exec = sorter->exec;
    size_t busy = 0;
    for (size_t i = 0; i < exec->worker_count; i++) busy = sorter->buffers[i]->count ? i + 1 : busy;
    TRY(exec_run_tasks(exec, busy, NULL, make_last_run, sorter));

    LIST(const SortBlock *) blocks = {0};
    size_t row_count = 0;
    for (size_t i = 0; i < exec->worker_count; i++)
        for (size_t k = 0; k < sorter->buffers[i]->runs.count; k++) {
            SortRun sorted = sorter->buffers[i]->runs.at[k];
            for (size_t n = 0; n < sorted.count; n++) {
                sorted.at[n].run = sorter->runs.count;
                row_count += sorted.at[n].count;
                LIST_PUSH(sorter->arena, &blocks, &sorted.at[n]);
            }
            LIST_PUSH(sorter->arena, &sorter->runs, sorted);
        }
    if (blocks.count > 1) qsort(blocks.at, blocks.count, sizeof(const SortBlock *), compare_blocks);

    /* A merge range reads a block too many from each run, so it should have several times that many of its own. */
    size_t step = MAX_OF(2 * sorter->runs.count, (size_t)LEAST_RANGE_BLOCKS);
    for (size_t i = 0; i < blocks.count; i += step) LIST_PUSH(sorter->arena, &sorter->splitters, blocks.at[i]);
    size_t per_task = MAX_OF(exec->query->task_bytes / (step * BLOCK_BYTES), 1);
    size_t count = sorter->splitters.count;
    *out = (MergeRanges){count, per_task, .task_count = (count + per_task - 1) / per_task, .row_count = row_count};
    return NULL;
}

/* Merging a merge range. */

/* How many of a run's blocks start before a splitter. A NULL splitter is the end of everything. */
static size_t blocks_before(SortRun run, const SortBlock *splitter) {
    size_t low = splitter ? 0 : run.count, high = run.count;
    while (low < high) {
        const SortBlock *block = &run.at[low + (high - low) / 2];
        if (precedes(block->first, block->run, block->number, splitter))
            low = block->number + 1;
        else
            high = block->number;
    }
    return low;
}

/* How many of a block's entries come before a splitter. */
static size_t entries_before(const SortBlock *block, const SortEntry *entries, const SortBlock *splitter) {
    size_t low = splitter ? 0 : block->count, high = block->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (precedes(entries[middle], block->run, block->number, splitter))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The entries of blocks [first, last] of a run, one after another. */
static Error *load_blocks(const SortBlock *first, const SortBlock *last, Arena *arena, SortedEntries *out) {
    *out = (SortedEntries){first->entries, 0};
    for (const SortBlock *block = first; block <= last; block++) out->count += block->count;
    if (first->entries) return NULL;

    Str bytes;
    TRY(spill_file_read(first->spill, arena, first->offset, last->offset + last->size - first->offset, &bytes));
    out->entries = arena_alloc(arena, out->count * sizeof(SortEntry));
    PackedRow *row;
    for (size_t k = 0; packed_rows_take(&bytes, &row, 1); k++) out->entries[k] = sort_entry(row);
    return NULL;
}

static Error *load_piece(SortRun run, const SortBlock *from, const SortBlock *to, Arena *arena, SortedEntries *out) {
    size_t begin = blocks_before(run, from), end = blocks_before(run, to);
    *out = (SortedEntries){0};
    if (end == 0) return NULL;

    const SortBlock *first = &run.at[begin ? begin - 1 : 0], *last = &run.at[end - 1];
    TRY(load_blocks(first, last, arena, out));
    size_t skipped = entries_before(first, out->entries, from), last_start = out->count - last->count;
    out->count = last_start + entries_before(last, out->entries + last_start, to) - skipped;
    out->entries += skipped;
    return NULL;
}

static void merge_two(SortedEntries a, SortedEntries b, SortEntry *out) {
    size_t i = 0, j = 0;
    while (i < a.count && j < b.count) {
        __builtin_prefetch(a.entries[MIN_OF(i + PREFETCH_AHEAD, a.count - 1)].row);
        __builtin_prefetch(b.entries[MIN_OF(j + PREFETCH_AHEAD, b.count - 1)].row);
        bool second = a.entries[i].prefix == b.entries[j].prefix ? sort_entry_compare(b.entries[j], a.entries[i]) < 0
                                                                 : b.entries[j].prefix < a.entries[i].prefix;
        *out++ = *(second ? &b.entries[j] : &a.entries[i]);
        j += second;
        i += !second;
    }
    for (; i < a.count; i++) *out++ = a.entries[i];
    for (; j < b.count; j++) *out++ = b.entries[j];
}

/* Merges neighbours, round after round, between two arrays. */
static SortedEntries merge_all(Arena *arena, SortedEntries *lists, size_t list_count, size_t total) {
    SortEntry *arrays[2] = {0};
    for (size_t round = 0; list_count > 1; round++, list_count = (list_count + 1) / 2) {
        if (!arrays[round % 2]) arrays[round % 2] = arena_alloc(arena, total * sizeof(SortEntry));
        SortEntry *next = arrays[round % 2];
        for (size_t i = 0; i < list_count; i += 2) {
            SortedEntries a = lists[i], b = i + 1 < list_count ? lists[i + 1] : (SortedEntries){0};
            merge_two(a, b, next);
            lists[i / 2] = (SortedEntries){next, a.count + b.count};
            next += a.count + b.count;
        }
    }
    return lists[0];
}

Error *sorter_merge_range(const Sorter *sorter, size_t index, Arena *arena, PackedRow ***rows, size_t *count) {
    const SortBlock *from = sorter->splitters.at[index],
                    *to = index + 1 < sorter->splitters.count ? sorter->splitters.at[index + 1] : NULL;
    SortedEntries *pieces = ARENA_ARRAY(arena, SortedEntries, sorter->runs.count);
    *count = 0;
    for (size_t i = 0; i < sorter->runs.count; i++) {
        TRY(load_piece(sorter->runs.at[i], from, to, arena, &pieces[i]));
        *count += pieces[i].count;
    }

    SortedEntries all = merge_all(arena, pieces, sorter->runs.count, *count);
    *rows = arena_alloc(arena, all.count * sizeof(PackedRow *));
    for (size_t k = 0; k < all.count; k++) (*rows)[k] = all.entries[k].row;
    return NULL;
}
