/* generate.c: LATERAL VIEW. A table function returns an array of structs for each input row; this repeats the input row
 * beside each struct's fields. */
#include "engine/executor/operators.h"
#include "engine/executor/projection.h"

typedef struct {
    Sink sink;
    const Plan *plan;
    size_t batch_rows;
    Projection *call;
    IndexList kept; /* positions in the output */
} Generate;

/* The pairs of an input row and a struct that make one output batch. */
typedef struct {
    uint32_t *rows, *items;
    size_t count;
} GeneratedRows;

/* The struct of a row that LATERAL VIEW OUTER keeps though its array is empty. */
#define NO_ITEM UINT32_MAX

enum { PAIRS_AT_ONCE = 8 };

/* Writing a few pairs too many is cheaper than a branch on how many there are. */
static void add_pairs(GeneratedRows *pairs, uint32_t row, Range items) {
    uint32_t *restrict rows = pairs->rows + pairs->count, *restrict numbers = pairs->items + pairs->count;
    for (uint32_t done = 0; done < items.count; done += PAIRS_AT_ONCE, rows += PAIRS_AT_ONCE, numbers += PAIRS_AT_ONCE)
        for (uint32_t k = 0; k < PAIRS_AT_ONCE; k++) {
            rows[k] = row;
            numbers[k] = items.start + done + k;
        }
    pairs->count += items.count;
}

/* The fields of a struct that is NULL or missing are NULL. */
static Vector *gather_field(Arena *scratch, const Vector *structs, size_t index, const GeneratedRows *pairs) {
    const Vector *field = structs->children[index];
    uint32_t has_gaps = structs->has_nulls;
    for (size_t k = 0; k < pairs->count; k++) has_gaps |= pairs->items[k] == NO_ITEM;
    if (!has_gaps) return vector_gather(scratch, field, pairs->items, pairs->count);

    Vector *out = vector_create(scratch, field->type, pairs->count);
    for (size_t k = 0; k < pairs->count; k++) {
        if (pairs->items[k] == NO_ITEM || cell_is_null(structs, pairs->items[k]))
            cell_set_null(out, k);
        else
            cell_copy(scratch, out, k, field, pairs->items[k]);
    }
    return out;
}

static Error *emit(Generate *generate, Worker *worker, const Batch *batch, const Vector *structs,
                   GeneratedRows *pairs) {
    ArenaMark mark = arena_mark(worker->scratch);
    Batch out = batch_create(worker->scratch, batch->column_count + generate->plan->columns.count, pairs->count);
    for (size_t k = 0; k < generate->kept.count; k++) {
        size_t i = generate->kept.at[k];
        out.columns[i] = i < batch->column_count
                             ? vector_gather(worker->scratch, batch->columns[i], pairs->rows, pairs->count)
                             : gather_field(worker->scratch, structs, i - batch->column_count, pairs);
    }

    TRY(sink_push(generate->sink.next, worker, &out));
    arena_rewind(worker->scratch, mark);
    pairs->count = 0;
    return NULL;
}

static Error *push(Sink *sink, Worker *worker, const Batch *batch) {
    Generate *generate = (Generate *)sink;
    Batch result;
    TRY(projection_apply(generate->call, worker, batch, &result));
    const Vector *arrays = result.columns[0], *structs = arrays->children[0];
    size_t most = generate->batch_rows, size = (most + PAIRS_AT_ONCE) * sizeof(uint32_t);
    GeneratedRows pairs = {.rows = arena_alloc(worker->scratch, size), .items = arena_alloc(worker->scratch, size)};

    for (uint32_t row = 0; row < batch->count; row++) {
        Range items = cell_is_null(arrays, row) ? (Range){0} : cell_range(arrays, row);
        if (items.count == 0 && generate->plan->generate.outer) items = (Range){NO_ITEM, 1};

        while (items.count) {
            uint32_t count = (uint32_t)MIN_OF(items.count, most - pairs.count);
            add_pairs(&pairs, row, (Range){items.start, count});
            items = (Range){items.start + count, items.count - count};
            if (pairs.count < most) break;
            TRY(emit(generate, worker, batch, structs, &pairs));
            if (sink_is_full(sink)) return NULL;
        }
    }
    return emit(generate, worker, batch, structs, &pairs);
}

Error *generate_run(ExecContext *exec, Arena *arena, const Plan *plan, Sink *sink) {
    const Plan *input = plan->inputs.at[0];
    Generate generate = {.sink = {.push = push, .next = sink, .needed = operator_needs(arena, plan, sink)},
                         .plan = plan,
                         .batch_rows = exec->batch_rows,
                         .call = projection_create(exec, arena, plan->exprs.at, 1, plan_output(arena, input)),
                         .kept = operator_positions(arena, plan_output(arena, plan), sink->needed)};
    return operator_run(exec, input, &generate.sink);
}
