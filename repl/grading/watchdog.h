/* watchdog.h: a thread that ends the process when it has taken too much time or memory. Unlike a statement's own
 * limits, it needs no help from the code that it watches, and no SET can reach it. */
#pragma once

#include "base/error.h"

typedef struct {
    int64_t cpu_time; /* for each piece of work. Marks must not depend on how busy the machine is. */
    size_t memory;
    int log; /* a descriptor, which gets the reason, as a line */
    _Atomic int64_t cpu_started, wall_started;
} Watchdog;

/* The watchdog must last as long as the process. */
MUST_USE Error *watchdog_start(Watchdog *watchdog);
/* A new piece of work begins. */
void watchdog_reset(Watchdog *watchdog);
