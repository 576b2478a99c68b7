#include "repl/grading/watchdog.h"

#include "base/os/system.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

/* Work that waits uses no CPU time, so the clock on the wall ends it, this many times later. */
enum { TICK_MILLIS = 10, WALL_TIME_FACTOR = 100, BYTES_IN_KIB = 1024 };

static int64_t cpu_clock(void) {
    return (int64_t)clock() * (CLOCK_SECOND / CLOCKS_PER_SEC);
}

static void *watch(void *context) {
    Watchdog *watchdog = context;
    for (struct rusage usage; getrusage(RUSAGE_SELF, &usage) == 0; clock_sleep(TICK_MILLIS * CLOCK_MILLISECOND)) {
        if ((size_t)usage.ru_maxrss * BYTES_IN_KIB > watchdog->memory)
            dprintf(watchdog->log, "took more than %zu MiB of memory\n", watchdog->memory >> 20);
        else if (cpu_clock() - watchdog->cpu_started > watchdog->cpu_time ||
                 (clock_monotonic() - watchdog->wall_started) / WALL_TIME_FACTOR > watchdog->cpu_time)
            dprintf(watchdog->log, "took more than %d second(s)\n", (int)(watchdog->cpu_time / CLOCK_SECOND));
        else
            continue;
        break;
    }
    _exit(EXIT_FAILURE);
}

Error *watchdog_start(Watchdog *watchdog) {
    pthread_t thread;
    watchdog_reset(watchdog);
    errno = pthread_create(&thread, NULL, watch, watchdog);
    if (errno) return error_system("cannot start a thread");
    pthread_detach(thread);
    return NULL;
}

void watchdog_reset(Watchdog *watchdog) {
    watchdog->cpu_started = cpu_clock();
    watchdog->wall_started = clock_monotonic();
}
