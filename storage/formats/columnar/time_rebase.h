/* time_rebase.h: between a file's dates and timestamps and ours, which are proleptic Gregorian and have no zone.
 *
 * Java's old classes use a hybrid calendar, which is Julian before 15 October 1582. The day that they call 0001-01-01
 * is the proleptic calendar's 0000-12-30. Rebasing, as Spark calls it, keeps the year, month and day that the writer
 * saw, and changes the number. */
#pragma once

#include "base/time/zone.h"
#include "base/types/datetime.h"
#include "base/types/vector.h"

/* The timestamp that is so many milli-, micro- or nanoseconds after the start of 1970. Each unit has its own line,
 * since dividing by a constant is many times faster. */
static ALWAYS_INLINE Int128 timestamp_of_ticks(int64_t ticks, int64_t per_second) {
    if (per_second == 1000) return timestamp_make(floor_divide(ticks, 1000), floor_remainder(ticks, 1000) * 1000000);
    if (per_second == NANOS_PER_SECOND) return timestamp_normalize(0, ticks);
    return timestamp_make(floor_divide(ticks, 1000000), floor_remainder(ticks, 1000000) * 1000);
}

/* How a writer meant its dates and timestamps. */
typedef struct {
    bool hybrid;
    const Zone *zone;    /* timestamps are instants, to be shown in this zone; NULL for UTC */
    bool legacy_offsets; /* by java.util.TimeZone, which gives all times before 1900 today's standard offset */
} TimeRebase;

/* Turns `count` dates or timestamps from `at` on into what their writer saw. Leaves other types alone. */
void rebase_from_file(Vector *vector, size_t at, size_t count, TimeRebase rebase);
/* Turns dates or timestamps into the hybrid calendar's, which lacks ten days of October 1582. */
MUST_USE Error *rebase_to_hybrid(Vector *vector, size_t count);
