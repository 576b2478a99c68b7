#include "engine/executor/instrument.h"

#include "base/os/system.h"

void instrument_enter(Worker *worker, PlanCounters *node) {
    if (!worker->timed && !node) return;
    int64_t now = clock_monotonic();
    if (worker->timed) atomic_fetch_add(&worker->timed->nanos, (uint64_t)(now - worker->timed_since));
    worker->timed = node;
    worker->timed_since = now;
}

typedef struct {
    Sink sink;
    PlanCounters *producer, *consumer;
} CountingSink;

static uint64_t cell_bytes(const Vector *vector, size_t row) {
    if (cell_is_null(vector, row)) return 0;
    Phys phys = vector->type->phys;
    if (phys == PHYS_STR) return cell_str(vector, row).len;
    if (!type_is_nested(vector->type)) return phys_cell_size(vector->type->phys);

    Range rows = cell_child_rows(vector, row);
    uint64_t bytes = 0;
    for (size_t i = 0; i < vector->type->child_count; i++)
        for (size_t k = 0; k < rows.count; k++) bytes += cell_bytes(vector->children[i], rows.start + k);
    return bytes;
}

void instrument_count_batch(PlanCounters *counters, const Batch *batch) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < batch->column_count && batch->count; i++) {
        const Vector *column = batch->columns[i];
        if (column && vector_is_constant(column))
            bytes += cell_bytes(column, 0) * batch->count;
        else
            for (size_t row = 0; column && row < batch->count; row++) bytes += cell_bytes(column, row);
    }

    atomic_fetch_add(&counters->rows, batch->count);
    atomic_fetch_add(&counters->bytes, bytes);
}

static Error *count_batch(Sink *sink, Worker *worker, const Batch *batch) {
    CountingSink *counting = (CountingSink *)sink;
    instrument_enter(worker, NULL);
    instrument_count_batch(counting->producer, batch);

    instrument_enter(worker, counting->consumer);
    Error *error = sink_push(sink->next, worker, batch);
    instrument_enter(worker, counting->producer);
    return error;
}

Sink *instrument_sink(Arena *arena, const Plan *producer, const Plan *consumer, Sink *next) {
    if (!producer->counters) return next;
    CountingSink *counting = ARENA_NEW(arena, CountingSink);
    *counting = (CountingSink){.sink = {.push = count_batch, .next = next, .needed = next->needed},
                               .producer = producer->counters,
                               .consumer = consumer ? consumer->counters : NULL};
    return &counting->sink;
}
