#include "engine/executor/scan/runtime_filter.h"

#include "base/hash.h"
#include "engine/executor/operators.h"
#include "engine/executor/query_state.h"
#include "engine/functions/evaluate.h"

enum {
    /* With four bits set for each key, about one value in 200 passes by mistake. */
    BLOOM_BITS_PER_KEY = 16,
    /* A bitmap is tested faster than a Bloom filter, so it may be larger: this many bits, and as many for each key. */
    BITMAP_FREE_BITS = 1 << 21,
    BITMAP_BITS_PER_KEY = 128,
    /* The keys that wait to become a filter may take this fraction of the memory limit. */
    MEMORY_DIVISOR = 32,
    FEW_KEYS = 1024,
};

/* An integer stands for itself, and any other value for its hash. */
static inline int64_t key_code(bool is_integer, const Vector *values, size_t row) {
    return is_integer ? cell_int(values, row) : (int64_t)cell_hash(values, row);
}

/* All the bits of a key lie in one word, so that a test touches memory once. */
static inline uint64_t *bloom_word(const RuntimeFilter *filter, uint64_t hash) {
    return &filter->words[(hash >> 32) * filter->size >> 32];
}

static inline uint64_t bloom_bits(uint64_t hash) {
    uint64_t bits = 0;
    for (int i = 0; i < 4; i++) bits |= UINT64_C(1) << (hash >> (8 + 6 * i) & 63);
    return bits;
}

/* Testing. A row is always stored, and kept by counting it, since a branch on the outcome could not be predicted. */

static ALWAYS_INLINE bool set_has(int set, const RuntimeFilter *filter, uint64_t code, uint64_t low) {
    if (set == RUNTIME_FILTER_BITMAP) return filter->words[(code - low) / 64] >> (code - low) % 64 & 1;
    if (set == RUNTIME_FILTER_RANGE) return true;
    uint64_t hash = hash_word(0, code), bits = bloom_bits(hash);
    return (*bloom_word(filter, hash) & bits) == bits;
}

/* A bit for each of at most 64 rows that lies in the range. The compiler tests several rows with one instruction. */
static ALWAYS_INLINE uint64_t rows_in_range(const int64_t *values, const uint8_t *nulls, size_t count, uint64_t low,
                                            uint64_t span) {
    uint64_t mask = 0, i = 0;
#pragma GCC unroll 1
    for (uint64_t row = 0; row < count; row++) mask |= (uint64_t)((uint64_t)values[row] - low <= span) << row;
    for (; nulls && i + 8 <= count; i += 8) mask &= ~(flags_to_bits(nulls + i) << i);
    for (; nulls && i < count; i++) mask &= ~((uint64_t)nulls[i] << i);
    return mask;
}

/* Only the rows in the range are looked for in the set. */
static ALWAYS_INLINE size_t select_integers(int set, RuntimeFilter filter, Vector values, size_t count,
                                            uint32_t *restrict rows) {
    uint64_t low = (uint64_t)cell_int(filter.low, 0), span = (uint64_t)cell_int(filter.high, 0) - low;
    size_t kept = 0;
    for (size_t first = 0; first < count; first += 64) {
        uint64_t mask = rows_in_range(values.ints + first, values.has_nulls ? values.nulls + first : NULL,
                                      MIN_OF(count - first, (size_t)64), low, span);
        for (; mask; mask &= mask - 1) {
            size_t row = first + (size_t)__builtin_ctzll(mask);
            rows[kept] = (uint32_t)row;
            kept += set_has(set, &filter, (uint64_t)values.ints[row], low);
        }
    }
    return kept;
}

static VECTORIZED size_t select_rows(const RuntimeFilter *filter, const Vector *values, size_t count, uint32_t *rows) {
    if (values->type->phys == PHYS_INT) {
        switch (filter->set) {
        case RUNTIME_FILTER_RANGE: return select_integers(RUNTIME_FILTER_RANGE, *filter, *values, count, rows);
        case RUNTIME_FILTER_BITMAP: return select_integers(RUNTIME_FILTER_BITMAP, *filter, *values, count, rows);
        case RUNTIME_FILTER_BLOOM: return select_integers(RUNTIME_FILTER_BLOOM, *filter, *values, count, rows);
        }
    }

    size_t kept = 0;
    for (size_t row = 0; row < count; row++) {
        rows[kept] = (uint32_t)row;
        kept += !values->nulls[row] && set_has((int)filter->set, filter, cell_hash(values, row), 0);
    }
    return kept;
}

Selection runtime_filter_select(const RuntimeFilter *filter, Arena *scratch, const Vector *values, size_t count) {
    if (filter->is_empty) return (Selection){0};
    uint32_t *rows = arena_alloc(scratch, count * sizeof *rows);
    if (!vector_is_constant(values)) return (Selection){rows, select_rows(filter, values, count, rows)};
    return count && select_rows(filter, values, 1, rows) ? selection_all(scratch, count) : (Selection){0};
}

const RuntimeFilter *runtime_filter_find(const ExecContext *exec, size_t number) {
    const RuntimeFilter *filter = exec->runtime_filters;
    while (filter && filter->number != number) filter = filter->older;
    bool keeps_all = !filter || (!filter->is_empty && !filter->low && !filter->words);
    return keeps_all ? NULL : filter;
}

/* Building. The size of the set is known only at the end, so each worker first lists the keys that it sees. */

typedef struct {
    const int64_t *codes;
    size_t count;
} KeyChunk;

typedef struct {
    Arena *arena;
    Evaluator *evaluator;
    LIST(KeyChunk) chunks;
    size_t count;                   /* past the limit, no more are listed */
    int64_t low, high;              /* of the codes */
    const Vector *least, *greatest; /* of keys that are not integers, as constants; may be NULL */
    bool has_null;
} SeenKeys;

typedef struct {
    Sink sink;
    size_t key_count, first_null_safe;
    size_t most_listed; /* by one worker */
    SeenKeys **seen;    /* by worker, then by key */
} FilterSink;

/* Of keys that are not integers. Files leave NaN out of their ranges of doubles, and keep none of nested values. */
static bool has_range(const Type *type) {
    return type->phys == PHYS_INT128 || type->phys == PHYS_STR;
}

/* Moves one end of a range out to a cell. `sign` is 1 for the high end, and -1 for the low. */
static void widen(Arena *arena, const Vector **end, int sign, const Vector *values, size_t row) {
    if (values && (!*end || sign * cell_compare(values, row, *end, 0) > 0))
        *end = vector_clone(arena, vector_constant_of(arena, values, row), 1);
}

static void widen_to_keys(SeenKeys *seen, Arena *scratch, const Vector *values, size_t row_count) {
    Selection rows = selection_not_null(scratch, selection_all(scratch, row_count), values);
    if (rows.count == 0) return;
    size_t least = rows.rows[0], greatest = least;
    FOR_EACH_ROW (row, rows) {
        if (cell_compare(values, row, values, greatest) > 0)
            greatest = row;
        else if (cell_compare(values, row, values, least) < 0)
            least = row;
    }
    widen(seen->arena, &seen->least, -1, values, least);
    widen(seen->arena, &seen->greatest, 1, values, greatest);
}

static void add_keys(SeenKeys *seen, Arena *scratch, size_t most_listed, const Vector *values, size_t row_count) {
    bool is_integer = values->type->phys == PHYS_INT, listed = seen->count <= most_listed;
    int64_t *codes = arena_alloc(listed ? seen->arena : scratch, row_count * sizeof *codes);
    int64_t low = seen->low, high = seen->high;
    size_t count = 0;
    for (size_t row = 0; row < row_count; row++) {
        if (cell_is_null(values, row)) continue;
        int64_t code = codes[count++] = key_code(is_integer, values, row);
        low = MIN_OF(low, code);
        high = MAX_OF(high, code);
    }

    if (listed) LIST_PUSH(seen->arena, &seen->chunks, (KeyChunk){codes, count});
    seen->count += count;
    seen->has_null |= count < row_count;
    seen->low = low;
    seen->high = high;
    if (has_range(values->type)) widen_to_keys(seen, scratch, values, row_count);
}

static Error *push(Sink *sink, Worker *worker, const Batch *batch) {
    const FilterSink *filters = (FilterSink *)sink;
    for (size_t key = 0; key < filters->key_count; key++) {
        SeenKeys *seen = &filters->seen[worker->index][key];
        Vector *values;
        TRY(evaluate(seen->evaluator, worker->scratch, batch, selection_all(worker->scratch, batch->count), &values));
        add_keys(seen, worker->scratch, filters->most_listed, values, batch->count);
    }
    return sink_push(sink->next, worker, batch);
}

static void fill_set(RuntimeFilter *filter, KeyChunk chunk, int64_t low) {
    for (size_t i = 0; i < chunk.count; i++) {
        if (filter->set == RUNTIME_FILTER_BITMAP) {
            uint64_t offset = (uint64_t)chunk.codes[i] - (uint64_t)low;
            filter->words[offset / 64] |= UINT64_C(1) << offset % 64;
        } else {
            uint64_t hash = hash_word(0, (uint64_t)chunk.codes[i]);
            *bloom_word(filter, hash) |= bloom_bits(hash);
        }
    }
}

static void finish_filter(const ExecContext *exec, const FilterSink *filters, size_t key, const Type *type,
                          RuntimeFilter *filter) {
    Arena *arena = exec->arena;
    SeenKeys all = {.low = INT64_MAX, .high = INT64_MIN};
    bool all_listed = true, is_integer = type->phys == PHYS_INT;
    for (size_t worker = 0; worker < exec->worker_count; worker++) {
        const SeenKeys *seen = &filters->seen[worker][key];
        all_listed &= seen->count <= filters->most_listed;
        all.count += seen->count;
        all.has_null |= seen->has_null;
        all.low = MIN_OF(all.low, seen->low);
        all.high = MAX_OF(all.high, seen->high);
        widen(arena, &all.least, -1, seen->least, 0);
        widen(arena, &all.greatest, 1, seen->greatest, 0);
    }
    if (all.has_null && key >= filters->first_null_safe) return;
    filter->is_empty = all.count == 0;
    if (filter->is_empty) return;

    filter->low = is_integer ? vector_constant_int(arena, type, all.low) : all.least;
    filter->high = is_integer ? vector_constant_int(arena, type, all.high) : all.greatest;
    if (!all_listed) return;

    uint64_t span = (uint64_t)all.high - (uint64_t)all.low;
    bool dense = is_integer && span < BITMAP_FREE_BITS + BITMAP_BITS_PER_KEY * (uint64_t)all.count;
    filter->set = dense ? RUNTIME_FILTER_BITMAP : RUNTIME_FILTER_BLOOM;
    filter->size = (dense ? span : all.count * BLOOM_BITS_PER_KEY) / 64 + 1;
    filter->words = ARENA_ARRAY(arena, uint64_t, filter->size);

    Vector *few = is_integer && all.count <= FEW_KEYS ? vector_create(arena, type, all.count) : NULL;
    filter->few_keys = few;
    for (size_t worker = 0; worker < exec->worker_count; worker++) {
        const SeenKeys *seen = &filters->seen[worker][key];
        for (const KeyChunk *chunk = seen->chunks.at; chunk < LIST_END(seen->chunks); chunk++) {
            fill_set(filter, *chunk, all.low);
            for (size_t i = 0; few && i < chunk->count; i++) few->ints[filter->few_key_count++] = chunk->codes[i];
        }
    }
}

Error *runtime_filter_run(ExecContext *exec, Arena *arena, const Plan *plan, Sink *sink) {
    PlanColumnList columns = plan_output(arena, plan);
    FilterSink filters = {.sink = {.push = push, .next = sink, .needed = operator_needs(arena, plan, sink)},
                          .key_count = plan->exprs.count,
                          .first_null_safe = plan->exprs.count - plan->runtime_filter.null_safe_count,
                          .most_listed =
                              exec->query->memory_limit / MEMORY_DIVISOR / exec->query->threads / sizeof(int64_t),
                          .seen = ARENA_ARRAY(arena, SeenKeys *, exec->worker_count)};
    for (size_t worker = 0; worker < exec->worker_count; worker++) {
        Arena *own = arena_create_child(arena);
        filters.seen[worker] = ARENA_ARRAY(own, SeenKeys, plan->exprs.count);
        for (size_t key = 0; key < plan->exprs.count; key++)
            filters.seen[worker][key] = (SeenKeys){own, evaluator_create(own, plan->exprs.at[key], columns),
                                                   .low = INT64_MAX, .high = INT64_MIN};
    }

    TRY(operator_run(exec, plan->inputs.at[0], &filters.sink));

    for (size_t key = 0; key < plan->exprs.count; key++) {
        RuntimeFilter *filter = ARENA_NEW(exec->arena, RuntimeFilter);
        *filter = (RuntimeFilter){.number = plan->runtime_filter.first + key, .older = exec->runtime_filters};
        if (!sink_is_full(sink)) finish_filter(exec, &filters, key, plan->exprs.at[key]->type, filter);
        exec->runtime_filters = filter;
    }
    return NULL;
}
