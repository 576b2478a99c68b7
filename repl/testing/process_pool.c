#include "repl/testing/process_pool.h"

#include "base/interrupt.h"
#include "base/os/system.h"
#include "repl/output/capture.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    size_t job;
    pid_t process;
    File *log;
    int64_t started;
} RunningJob;

typedef struct {
    Arena *arena;
    const ProcessJobs *jobs;
    LIST(RunningJob) running;
} ProcessPool;

static Error *start(ProcessPool *pool, size_t job) {
    TRY(interrupt_check());
    File *log;
    TRY(fs_open_unnamed(pool->arena, NULL, &log));

    fflush(NULL);
    pid_t process = fork();
    if (process == 0) exit(pool->jobs->run(pool->jobs->context, job, log->descriptor) ? EXIT_SUCCESS : EXIT_FAILURE);
    if (process < 0) return error_system("cannot start a process");
    LIST_PUSH(pool->arena, &pool->running, (RunningJob){job, process, log, clock_monotonic()});
    return NULL;
}

static Error *wait_for_any(ProcessPool *pool) {
    int status;
    pid_t process = wait(&status);
    if (process < 0) {
        pool->running.count = 0;
        return error_system("cannot wait for a process");
    }
    for (size_t i = 0; i < pool->running.count; i++) {
        RunningJob ended = pool->running.at[i];
        if (ended.process != process) continue;
        pool->running.at[i] = pool->running.at[--pool->running.count];

        JobResult result = {.succeeded = status == 0,
                            .signal = WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : NULL,
                            .duration = clock_monotonic() - ended.started};
        TRY(capture_read(pool->arena, ended.log, &result.log));
        TRY(fs_close(ended.log));
        return pool->jobs->ended(pool->jobs->context, ended.job, &result) ? start(pool, ended.job) : NULL;
    }
    return NULL;
}

Error *process_pool_run(Arena *arena, const ProcessJobs *jobs) {
    ProcessPool pool = {.arena = arena, .jobs = jobs};
    size_t cores = system_cores();
    Error *error = NULL;
    for (size_t next = 0; !error && (next < jobs->count || pool.running.count);)
        error = next < jobs->count && pool.running.count < cores ? start(&pool, next++) : wait_for_any(&pool);
    while (pool.running.count) error_free(wait_for_any(&pool));
    return error ? error : interrupt_check();
}
