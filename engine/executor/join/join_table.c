#include "engine/executor/join/join_table.h"

#include "base/interrupt.h"
#include "engine/executor/memory/column_buffer.h"

enum {
    ROWS_PER_TASK = 1 << 16,
    /* An array is used if it has no more codes than this for each row, plus a number that is always cheap. */
    CODES_PER_ROW = JOIN_INDEX_ROW_BYTES / sizeof(uint32_t),
    CHEAP_CODES = 1 << 17,
    ROWS_WORTH_SEARCHING = 64,
};

typedef struct {
    const JoinSpec *spec;
    Worker *worker;
    Arena *arena;
    BatchList batches;
    JoinTable *table;
    size_t cheap_codes;    /* next to none if the table is one of many, for a bucket or a radix partition */
    Arena **column_arenas; /* for the items of nested columns, which tasks allocate */

    JoinIndex *index;     /* the one being built */
    uint32_t *first_rows; /* by row: the first row of its key, or NO_ROW if it cannot match */
    atomic_bool repeats;  /* some key has several rows */
} JoinBuilder;

static Error *run_steps(JoinBuilder *builder, size_t count, Error *(*step)(void *state, Worker *worker, size_t index)) {
    Worker *worker = builder->worker;
    if (!worker) return exec_run_tasks(builder->spec->exec, count, NULL, step, builder);
    for (size_t i = 0; i < count; i++) TRY(step(builder, worker, i));
    return NULL;
}

/* The rows. */

static Error *concatenate_column(void *state, Worker *worker, size_t slot) {
    (void)worker;
    const JoinBuilder *builder = state;
    Vector *column = builder->table->rows.columns[slot];
    size_t at = 0;
    for (size_t i = 0; i < builder->batches.count; at += builder->batches.at[i++].count)
        column_buffer_copy(builder->column_arenas[slot], column, at, builder->batches.at[i].columns[slot],
                           builder->batches.at[i].count);
    if (builder->spec->outputs_pairs && builder->spec->probe.emits == EMIT_UNMATCHED) cell_set_null(column, at);
    return NULL;
}

static Error *concatenate(JoinBuilder *builder, size_t count) {
    TypeList types = builder->spec->build.payload.types;
    Batch *rows = &builder->table->rows;
    *rows = batch_create(builder->arena, types.count, count);
    builder->column_arenas = ARENA_ARRAY(builder->arena, Arena *, types.count);
    for (size_t slot = 0; slot < types.count; slot++) {
        Arena *arena = type_is_nested(types.at[slot]) ? arena_create_child(builder->arena) : builder->arena;
        builder->column_arenas[slot] = arena;
        rows->columns[slot] = vector_create(arena, types.at[slot], count + 1);
    }
    return run_steps(builder, types.count, concatenate_column);
}

/* An index. */

static void insert_by_code(const JoinIndex *index, const uint32_t *codes, size_t first, Selection rows,
                           uint32_t *entered) {
    /* An atomic operation waits for its own cache miss, so the entries are fetched first, all together. */
    FOR_EACH_ROW (k, rows) __builtin_prefetch(&index->by_code[codes[k]], 1);
    FOR_EACH_ROW (k, rows) {
        uint32_t *entry = &index->by_code[codes[k]], held = __atomic_load_n(entry, __ATOMIC_RELAXED);
        uint32_t own = (uint32_t)(first + k + 1);
        bool taken = held || !__atomic_compare_exchange_n(entry, &held, own, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
        entered[k] = (taken ? held : own) - 1;
    }
}

static void insert_batch(JoinBuilder *builder, Arena *scratch, size_t first, size_t count) {
    const JoinSpec *spec = builder->spec;
    JoinIndex *index = builder->index;
    Batch rows = batch_slice(scratch, &builder->table->rows, first, count);
    Batch keys = batch_slice(scratch, &index->keys, first, count);
    Selection matchable = join_matchable_rows(spec, &spec->build, scratch, &rows, index->first_key,
                                              index->first_key + index->key_count + spec->plan->join.inequality_count);

    uint32_t *entered = builder->first_rows + first;
    for (size_t k = 0; k < count; k++) entered[k] = NO_ROW;
    if (index->by_code)
        insert_by_code(index, dense_keys_encode(&index->dense, scratch, &keys), first, matchable, entered);
    else
        key_table_insert(&index->hashed, &index->keys, first, matchable, keys_hash(scratch, &keys), entered);

    bool repeats = false;
    FOR_EACH_ROW (k, matchable) repeats |= entered[k] != first + k;
    if (repeats) atomic_store_explicit(&builder->repeats, true, memory_order_relaxed);
}

static Error *insert_task(void *state, Worker *worker, size_t index) {
    JoinBuilder *builder = state;
    size_t end = MIN_OF((index + 1) * ROWS_PER_TASK, builder->table->rows.count);
    ArenaMark mark = arena_mark(worker->scratch);
    for (size_t first = index * ROWS_PER_TASK; first < end; first += BATCH_ROWS) {
        insert_batch(builder, worker->scratch, first, MIN_OF(end - first, (size_t)BATCH_ROWS));
        arena_rewind(worker->scratch, mark);
    }
    return interrupt_check();
}

/* A counting sort. Each entry of `starts` is first its key's size, then its end, and at last its start. */
static void list_rows_by_key(JoinBuilder *builder) {
    JoinIndex *index = builder->index;
    const uint32_t *first_rows = builder->first_rows;
    size_t count = builder->table->rows.count;
    uint32_t *starts = index->starts = ARENA_ARRAY(builder->arena, uint32_t, count + 1);
    for (size_t row = 0; row < count; row++)
        if (first_rows[row] != NO_ROW) starts[first_rows[row]]++;
    for (size_t row = 1; row <= count; row++) starts[row] += starts[row - 1];

    index->rows = arena_alloc(builder->arena, starts[count] * sizeof(uint32_t));
    for (size_t row = count; row-- > 0;)
        if (first_rows[row] != NO_ROW) index->rows[--starts[first_rows[row]]] = (uint32_t)row;
}

/* Whether the average row shares its key with so many others that a search among them pays. That is known only now,
 * since the planner takes keys to be spread evenly. */
static bool keys_are_skewed(const JoinIndex *index, size_t count) {
    uint64_t pairs = 0;
    for (size_t row = 0; row < count; row++) {
        uint64_t size = index->starts[row + 1] - index->starts[row];
        pairs += size * size;
    }
    return pairs > (uint64_t)ROWS_WORTH_SEARCHING * count;
}

static Error *finish_index(void *state, Worker *worker, size_t step) {
    (void)step;
    JoinBuilder *builder = state;
    const JoinSpec *spec = builder->spec;
    JoinIndex *index = builder->index;
    bool is_range = spec->plan->join.method == JOIN_BY_RANGE;
    bool any_row_serves = !spec->outputs_pairs && !spec->residual && spec->build.emits == EMIT_NONE;
    if (!is_range && (!builder->repeats || any_row_serves)) return NULL;

    list_rows_by_key(builder);
    size_t count = index->starts[builder->table->rows.count];
    if (!spec->outputs_pairs && spec->build.emits != EMIT_NONE)
        index->skips = ARENA_ARRAY(builder->arena, _Atomic uint32_t, count);
    if (!is_range && !(spec->plan->join.inequality_count && keys_are_skewed(index, builder->table->rows.count)))
        return NULL;
    return range_index_create(builder->arena, worker->scratch, spec, &builder->table->rows, builder->first_rows,
                              index->rows, count, &index->range);
}

static Error *build_index(JoinBuilder *builder, JoinIndex *index) {
    Arena *arena = builder->arena;
    size_t count = builder->table->rows.count;
    index->keys = keys_select(arena, &builder->table->rows, builder->spec->build.operand_slots + index->first_key,
                              index->key_count);
    if (dense_keys_create(arena, &index->keys, 1, false, builder->cheap_codes + CODES_PER_ROW * count, &index->dense))
        index->by_code = ARENA_ARRAY(arena, uint32_t, index->dense.size + 1);
    else
        index->hashed = key_table_create(arena, count);

    builder->index = index;
    builder->repeats = false;
    TRY(run_steps(builder, (count + ROWS_PER_TASK - 1) / ROWS_PER_TASK, insert_task));
    return run_steps(builder, 1, finish_index);
}

Error *join_table_build(const JoinSpec *spec, Worker *worker, Arena *arena, BatchList batches, JoinTable *out) {
    size_t count = 0;
    for (size_t i = 0; i < batches.count; i++) count += batches.at[i].count;
    if (count >= NO_ROW)
        return error_hint(error_new(ERROR_LIMIT, "a join cannot hold %zu rows in memory", count),
                          "lower hivelet.memory.limit, so that it spills");

    JoinBuilder builder = {.spec = spec, .worker = worker, .arena = arena, .batches = batches, .table = out};
    builder.cheap_codes = worker || spec->exec->in_bucket ? 1 : CHEAP_CODES;
    if (!worker && count <= ROWS_PER_TASK) builder.worker = spec->exec->workers; /* not worth starting threads */
    TRY(concatenate(&builder, count));
    out->matched = spec->build.emits == EMIT_NONE ? NULL : ARENA_ARRAY(arena, atomic_bool, count);

    bool any_key = spec->plan->join.method == JOIN_BY_ANY_KEY;
    size_t key_count = any_key ? spec->plan->join.keys_per_set : spec->plan->join.key_count;
    out->index_count = any_key ? spec->plan->join.key_count / key_count : 1;
    out->indexes = ARENA_ARRAY(arena, JoinIndex, out->index_count);
    builder.first_rows = arena_alloc(arena, count * sizeof(uint32_t));
    for (size_t i = 0; i < out->index_count; i++) {
        out->indexes[i] = (JoinIndex){.first_key = i * key_count, .key_count = key_count};
        TRY(build_index(&builder, &out->indexes[i]));
    }
    return NULL;
}

/* Rows with a NULL key were not entered, so a NULL finds nothing unless its key is one of <=>. */
uint32_t *join_index_find(const JoinIndex *index, Arena *scratch, const Batch *keys) {
    if (index->by_code) {
        uint32_t *codes = dense_keys_encode(&index->dense, scratch, keys);
        const uint32_t *by_code = index->by_code;
        for (size_t row = 0, count = keys->count; row < count; row++) codes[row] = by_code[codes[row]] - 1;
        return codes;
    }

    uint32_t *found = arena_alloc(scratch, keys->count * sizeof *found);
    key_table_find(&index->hashed, scratch, &index->keys, keys, keys_hash(scratch, keys), found);
    return found;
}
