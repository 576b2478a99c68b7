#include "base/parallel.h"

#include "base/interrupt.h"
#include "base/limits.h"

#define IDLE SIZE_MAX

typedef struct {
    Parallel *loop;
    pthread_t thread;
    size_t running; /* the task in hand, or IDLE */
} ParallelWorker;

struct Parallel {
    Error *(*run)(void *context, const Task *task);
    void *context;
    Cancellation *cancellation; /* the caller's */
    size_t task_count, worker_count;
    _Atomic(Error *) error;
    pthread_mutex_t mutex; /* guards what follows */
    pthread_cond_t task_ended;
    size_t next_task;
    ParallelWorker workers[LIMIT_THREADS];
};

/* Ends the worker's task and gives it the next one. */
static size_t take_task(ParallelWorker *worker) {
    Parallel *loop = worker->loop;
    pthread_mutex_lock(&loop->mutex);
    size_t task = loop->next_task < loop->task_count && !atomic_load(&loop->error) ? loop->next_task++ : IDLE;
    worker->running = task;
    pthread_cond_broadcast(&loop->task_ended);
    pthread_mutex_unlock(&loop->mutex);
    return task;
}

static Error *run_task(void *argument) {
    const Task *task = argument;
    return task->loop->run(task->loop->context, task);
}

static void *work(void *argument) {
    ParallelWorker *worker = argument;
    Parallel *loop = worker->loop;
    Task task = {.loop = loop, .worker = (size_t)(worker - loop->workers)};
    interrupt_set_cancellation(loop->cancellation);

    while ((task.index = take_task(worker)) != IDLE) {
        Error *error = out_of_memory_catch(run_task, &task), *none = NULL;
        if (error && !atomic_compare_exchange_strong(&loop->error, &none, error)) error_free(error);
    }
    return NULL;
}

Error *parallel_for(size_t workers, size_t tasks, Error *(*run)(void *context, const Task *task), void *context) {
    Parallel loop = {.run = run,
                     .context = context,
                     .cancellation = interrupt_cancellation(),
                     .task_count = tasks,
                     .worker_count = MAX_OF(MIN_OF(MIN_OF(workers, tasks), (size_t)LIMIT_THREADS), 1),
                     .mutex = PTHREAD_MUTEX_INITIALIZER,
                     .task_ended = PTHREAD_COND_INITIALIZER};
    for (size_t i = 0; i < loop.worker_count; i++) loop.workers[i] = (ParallelWorker){.loop = &loop, .running = IDLE};

    /* If the system refuses a thread, the others do its share. */
    size_t started = 1;
    while (started < loop.worker_count && thread_start(&loop.workers[started].thread, work, &loop.workers[started]))
        started++;

    work(&loop.workers[0]);
    for (size_t i = 1; i < started; i++) pthread_join(loop.workers[i].thread, NULL);
    return atomic_load(&loop.error);
}

static bool is_first(const Task *task) {
    for (size_t i = 0; i < task->loop->worker_count; i++)
        if (task->loop->workers[i].running < task->index) return false;
    return true;
}

void task_wait_turn(const Task *task) {
    pthread_mutex_lock(&task->loop->mutex);
    while (!is_first(task)) pthread_cond_wait(&task->loop->task_ended, &task->loop->mutex);
    pthread_mutex_unlock(&task->loop->mutex);
}

bool task_has_turn(const Task *task) {
    pthread_mutex_lock(&task->loop->mutex);
    bool first = is_first(task);
    pthread_mutex_unlock(&task->loop->mutex);
    return first;
}

bool task_abandoned(const Task *task) {
    return atomic_load_explicit(&task->loop->error, memory_order_relaxed) != NULL;
}

bool thread_start(pthread_t *thread, void *(*run)(void *argument), void *argument) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, PARALLEL_STACK_BYTES);
    bool started = pthread_create(thread, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}
