/* parallel.h: a parallel for loop, which runs numbered tasks on a few threads. Tasks are started in order, and
 * the first failure stops new ones from starting. A task that may be cancelled calls interrupt_check itself. The caller
 * is worker 0, and no thread is started for a single task or a single worker. */
#pragma once

#include "base/out_of_memory.h"

enum { PARALLEL_STACK_BYTES = 8 << 20 }; /* of each thread */

typedef struct Parallel Parallel;

typedef struct {
    Parallel *loop;
    size_t index;  /* which task */
    size_t worker; /* which thread runs it, below the worker count */
} Task;

/* Returns once all threads have ended, with the first failure. */
MUST_USE Error *parallel_for(size_t workers, size_t tasks, Error *(*run)(void *context, const Task *task),
                             void *context);
/* Blocks until every earlier task has ended, so that what this one does next happens in task order. */
void task_wait_turn(const Task *task);
/* Whether task_wait_turn would return at once. */
bool task_has_turn(const Task *task);
/* Whether another task has failed, so that a long one may as well return. */
bool task_abandoned(const Task *task);

/* Starts a thread with a stack of PARALLEL_STACK_BYTES. False if the system refuses. */
bool thread_start(pthread_t *thread, void *(*run)(void *argument), void *argument);
