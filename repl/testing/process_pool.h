/* process_pool.h: runs jobs in forked processes, one for each core at a time. A job can thus change its folder or enter
 * the sandbox, and a crash harms no other. The caller has one thread, and no session open. */
#pragma once

#include "base/error.h"

typedef struct {
    bool succeeded;     /* the job returned true */
    const char *signal; /* the description of the signal that ended it, or NULL */
    Str log;
    int64_t duration;
} JobResult;

typedef struct {
    size_t count;
    void *context;
    /* In the job's own process. `log` is a descriptor. */
    bool (*run)(void *context, size_t job, int log);
    /* In the caller's process, as each job ends. Returns whether to run the job again. */
    bool (*ended)(void *context, size_t job, const JobResult *result);
} ProcessJobs;

/* The logs live in the arena. */
MUST_USE Error *process_pool_run(Arena *arena, const ProcessJobs *jobs);
