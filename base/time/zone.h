/* zone.h: time zones, read from the system's tz database (or $TZDIR) without touching TZ or any other global. A Zone
 * lives in an arena, never changes, and can be shared by threads. Times are seconds since 1970-01-01 00:00:00, in UTC
 * or on the zone's clocks ("local"). Finding a zone reads a file, so keep what is found. */
#pragma once

#include "base/error.h"

typedef struct Zone Zone;

/* By any of Java's names: "Europe/Paris", "UTC", "PST", "GMT+8", "+05:30". NULL if there is no such zone. */
const Zone *zone_find(Arena *arena, Str name);
/* As zone_find, with an error for a name that is not known. */
MUST_USE Error *zone_named(Arena *arena, Str name, const Zone **out);
/* The zone that a value of hive.local.time.zone means: the machine's, if that is empty or LOCAL. */
MUST_USE Error *zone_of_session(Arena *arena, Str setting, const Zone **out);
/* As zone_find, for a zone written after a time, where "PDT" and "CEST" are understood too. */
const Zone *zone_find_written(Arena *arena, Str text);
/* The seconds east of UTC in "Z", "UTC", "GMT+8" or "-05:00". */
bool zone_parse_offset(Str text, int64_t *out);

/* Whether its clocks always show UTC, so that nothing need be converted. */
bool zone_is_utc(const Zone *zone);
int64_t zone_to_local(const Zone *zone, int64_t utc);
/* As in java.time, a local time that the clocks skip or repeat is read with the offset from before the change. */
int64_t zone_to_utc(const Zone *zone, int64_t local);
/* As in Java's older Calendar, a local time that the clocks repeat means its second occurrence. */
int64_t zone_to_later_utc(const Zone *zone, int64_t local);

/* The name that it was found by. */
Str zone_id(const Zone *zone);
/* What the zone's time is called at an instant: "PDT", or in full "Pacific Daylight Time". */
Str zone_label(const Zone *zone, int64_t utc, bool in_full);
