/* exec_context.c: sets up a query's workers, and hands them tasks. */
#include "base/interrupt.h"
#include "base/limits.h"
#include "base/os/system.h"
#include "engine/executor/instrument.h"
#include "engine/executor/query_state.h"

/* What a thread needs before it holds any rows: its stack, and its buffers for reading. */
enum { THREAD_BYTES = PARALLEL_STACK_BYTES + (8 << 20) };

/* By default, half of the memory is for the rows that operators hold. Threads get the other half, so under a small
 * `ulimit -v` there are fewer of them than cores. */
static void choose_resources(const Context *context, QueryState *query) {
    size_t threads = context->one_thread ? 1 : (size_t)settings_int(context->settings, "hivelet.threads");
    size_t memory = (size_t)settings_int(context->settings, "hivelet.memory.limit");
    size_t half = system_memory() / 2;

    query->memory_limit = memory ? memory : half;
    query->threads = MIN_OF(threads ? threads : system_cores(), (size_t)LIMIT_THREADS);
    query->threads = MIN_OF(query->threads, MAX_OF(half / THREAD_BYTES, 1));
}

ExecContext *exec_context_create(Context *context) {
    Arena *arena = context->arena;
    QueryState *query = ARENA_NEW(arena, QueryState);
    query->context = context;
    choose_resources(context, query);
    query->task_bytes = (uint64_t)MAX_OF(settings_int(context->settings, "hivelet.split.size"), 1);
    query->thread = pthread_self();

    ExecContext *exec = ARENA_NEW(arena, ExecContext);
    *exec = (ExecContext){.context = context,
                          .query = query,
                          .arena = arena,
                          .workers = ARENA_ARRAY(arena, Worker, query->threads),
                          .worker_count = query->threads,
                          .batch_rows = (size_t)MAX_OF(settings_int(context->settings, "hivelet.batch.rows"), 1)};
    for (size_t i = 0; i < exec->worker_count; i++)
        exec->workers[i] =
            (Worker){.index = i, .arena = arena_create_child(arena), .scratch = arena_create_child(arena)};
    exec->operator_stack = arena_create_child(arena);
    return exec;
}

uint64_t query_input_bytes(const Plan *plan) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < plan->inputs.count; i++) bytes += query_input_bytes(plan->inputs.at[i]);
    for (size_t i = 0; plan->kind == PLAN_SCAN && i < plan->scan.files.count; i++)
        bytes += plan->scan.files.at[i].file.size;
    return bytes;
}

void exec_add_progress(const ExecContext *exec, uint64_t bytes) {
    QueryState *query = exec->query;
    Client *client = exec->context->client;
    uint64_t done = atomic_fetch_add(&query->bytes_read, bytes) + bytes;
    if (client->progress && pthread_equal(pthread_self(), query->thread))
        client->progress(client, done, query->bytes_to_read);
}

/* Tasks. */

IndexList exec_pack_tasks(const ExecContext *exec, Arena *arena, const uint64_t *bytes, size_t count) {
    IndexList ends = {0};
    uint64_t in_task = 0;
    for (size_t i = 0; i < count; in_task += bytes[i++]) {
        if (in_task == 0 || in_task + bytes[i] <= exec->query->task_bytes) continue;
        LIST_PUSH(arena, &ends, i);
        in_task = 0;
    }
    LIST_PUSH(arena, &ends, count);
    return ends;
}

typedef struct {
    ExecContext *exec;
    Sink *sink;
    Error *(*task)(void *state, Worker *worker, size_t index);
    void *state;
} TaskLoop;

static Error *run_task(void *context, const Task *task) {
    TaskLoop *loop = context;
    TRY(interrupt_check());
    if (sink_is_full(loop->sink)) return NULL;
    Worker *worker = &loop->exec->workers[task->worker];
    worker->task = task;
    worker->sequence = loop->exec->tasks_done + task->index;

    ArenaMark mark = arena_mark(worker->scratch);
    instrument_enter(worker, loop->exec->node ? loop->exec->node->counters : NULL);
    Error *error = loop->task(loop->state, worker, task->index);
    for (Sink *sink = loop->sink; sink && !error; sink = sink->next)
        if (sink->end_task) error = sink->end_task(sink, worker);
    instrument_enter(worker, NULL);
    arena_rewind(worker->scratch, mark);
    return error;
}

Error *exec_run_tasks(ExecContext *exec, size_t count, Sink *sink,
                      Error *(*task)(void *state, Worker *worker, size_t index), void *state) {
    Error *error = parallel_for(exec->worker_count, count, run_task, &(TaskLoop){exec, sink, task, state});
    exec->tasks_done += count;
    if (exec->node && exec->node->counters && exec->worker_count > 1 && count > 1)
        exec->node->counters->parallel_tasks += count;
    return error;
}
