#include "storage/formats/columnar/time_rebase.h"

enum { FIRST_GREGORIAN_DAY = -141427, JULIAN_MARCH_0000 = -719470, DAYS_IN_FOUR_YEARS = 1461 };
#define START_OF_1900 INT64_C(-2208988800)

/* Both count years from 1 March, which puts the leap day last. */

static int64_t date_from_hybrid(int64_t date) {
    if (LIKELY(date >= FIRST_GREGORIAN_DAY)) return date;
    int64_t quarters = 4 * (date - JULIAN_MARCH_0000) + 3, year = floor_divide(quarters, DAYS_IN_FOUR_YEARS);
    return date_from_civil((CivilDate){year, 3, 1}) + floor_remainder(quarters, DAYS_IN_FOUR_YEARS) / 4;
}

static int64_t julian_of_date(int64_t date) {
    CivilDate civil = date_to_civil(date);
    int64_t year = civil.year - (civil.month < 3);
    return JULIAN_MARCH_0000 + floor_divide(year * DAYS_IN_FOUR_YEARS, 4) + date -
           date_from_civil((CivilDate){year, 3, 1});
}

/* The lesser of a winter's and a summer's offset, under the zone's latest rules. */
static int64_t standard_offset(const Zone *zone) {
    int64_t january = date_from_civil((CivilDate){2037, 1, 15}) * SECONDS_PER_DAY;
    int64_t july = date_from_civil((CivilDate){2037, 7, 15}) * SECONDS_PER_DAY;
    return MIN_OF(zone_to_local(zone, january) - january, zone_to_local(zone, july) - july);
}

void rebase_from_file(Vector *vector, size_t at, size_t count, TimeRebase rebase) {
    if (vector->type->kind == TYPE_DATE && rebase.hybrid)
        for (size_t row = at; row < at + count; row++) vector->ints[row] = date_from_hybrid(vector->ints[row]);
    if (vector->type->kind != TYPE_TIMESTAMP || (!rebase.hybrid && !rebase.zone)) return;

    for (size_t row = at; row < at + count; row++) {
        int64_t seconds = timestamp_seconds(vector->int128s[row]);
        if (rebase.zone && rebase.legacy_offsets && seconds < START_OF_1900)
            seconds += standard_offset(rebase.zone);
        else if (rebase.zone)
            seconds = zone_to_local(rebase.zone, seconds);
        if (rebase.hybrid && seconds < (int64_t)FIRST_GREGORIAN_DAY * SECONDS_PER_DAY) {
            int64_t date = floor_divide(seconds, SECONDS_PER_DAY);
            seconds += (date_from_hybrid(date) - date) * SECONDS_PER_DAY;
        }
        vector->int128s[row] = timestamp_make(seconds, timestamp_nanos(vector->int128s[row]));
    }
}

Error *rebase_to_hybrid(Vector *vector, size_t count) {
    bool is_date = vector->type->kind == TYPE_DATE;
    for (size_t row = 0; row < count && type_is_time(vector->type); row++) {
        int64_t date = is_date ? vector->ints[row] : timestamp_date(vector->int128s[row]);
        if (date >= FIRST_GREGORIAN_DAY) continue;
        int64_t julian = julian_of_date(date);
        if (julian >= FIRST_GREGORIAN_DAY)
            return error_hint(
                error_new(ERROR_DATA, "the calendar of Hive 2 and 3 has no days from 1582-10-05 to 1582-10-14"),
                "SET hivelet.hive.version=4 to write the file in Hive 4's calendar");

        if (is_date)
            vector->ints[row] = julian;
        else
            vector->int128s[row] += timestamp_make((julian - date) * SECONDS_PER_DAY, 0);
    }
    return NULL;
}
