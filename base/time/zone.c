/* A TZif file (RFC 8536) lists a zone's past changes of offset, and ends with a POSIX rule for those to come. We spell
 * the rule out for one cycle of the calendar, 400 years, and fold later times back into that cycle. */
#include "base/time/zone.h"

#include "base/text/scan.h"
#include "base/time/calendar.h"
#include "base/time/zone_names.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_FILE_BYTES = 16 << 10, MOST_NAME_BYTES = 64, HEADER_BYTES = 44, TYPE_BYTES = 6, YEARS_PER_ERA = 400 };

static const int64_t SECONDS_PER_ERA = (int64_t)DAYS_PER_ERA * SECONDS_PER_DAY;

/* A stretch of time with one offset. It lasts until the next begins. */
typedef struct {
    int64_t starts[2]; /* in UTC, and on local clocks */
    int32_t offset;
    bool is_summer;
} Period;

struct Zone {
    Str id;
    Str labels[2]; /* of standard and summer time */
    LIST(Period) periods;
    int64_t cycle_end; /* from here on the periods repeat; 0 if the last one goes on for ever */
};

static void add_period(Arena *arena, Zone *zone, int64_t start, int64_t offset, bool is_summer) {
    Period period = {{INT64_MIN, INT64_MIN}, (int32_t)offset, is_summer};
    if (zone->periods.count) {
        const Period *last = &zone->periods.at[zone->periods.count - 1];
        if (start <= last->starts[0]) return;
        period.starts[0] = start;
        period.starts[1] = start + MAX_OF(offset, last->offset);
    }
    LIST_PUSH(arena, &zone->periods, period);
}

static const Period *period_at(const Zone *zone, int64_t time, bool is_local) {
    if (zone->cycle_end && time >= zone->cycle_end)
        time = zone->cycle_end - SECONDS_PER_ERA + (time - zone->cycle_end) % SECONDS_PER_ERA;
    const Period *first = zone->periods.at;
    for (size_t count = zone->periods.count; count > 1; count -= count / 2)
        first += first[count / 2].starts[is_local] <= time ? count / 2 : 0;
    return first;
}

bool zone_is_utc(const Zone *zone) {
    return zone->periods.count == 1 && zone->periods.at[0].offset == 0;
}

int64_t zone_to_local(const Zone *zone, int64_t utc) {
    return utc + period_at(zone, utc, false)->offset;
}

int64_t zone_to_utc(const Zone *zone, int64_t local) {
    return local - period_at(zone, local, true)->offset;
}

int64_t zone_to_later_utc(const Zone *zone, int64_t local) {
    int64_t earlier = zone_to_utc(zone, local);
    int64_t later = local - period_at(zone, earlier + SECONDS_PER_DAY, false)->offset;
    return zone_to_local(zone, later) == local ? later : earlier;
}

Str zone_id(const Zone *zone) {
    return zone->id;
}

Str zone_label(const Zone *zone, int64_t utc, bool in_full) {
    Str label = zone->labels[period_at(zone, utc, false)->is_summer];
    const ZoneName *name = in_full ? zone_name_by_abbreviation(label) : NULL;
    return name && name->in_full ? str_from(name->in_full) : label;
}

/* POSIX rules, such as "PST8PDT,M3.2.0,M11.1.0". */

/* "8", "-5:30", "+0530". */
static bool take_duration(Str *rest, int64_t *seconds) {
    bool negative = text_take_sign(rest);
    int64_t hours, minutes = 0, more = 0;
    size_t before = rest->len;
    if (!text_take_number(rest, 1, 4, &hours)) return false;
    if (before - rest->len > 2) {
        minutes = hours % 100;
        hours /= 100;
    }
    if (text_take_char(rest, ':') && !text_take_number(rest, 2, 2, &minutes)) return false;
    if (text_take_char(rest, ':') && !text_take_number(rest, 2, 2, &more)) return false;
    *seconds = (hours * SECONDS_PER_HOUR + minutes * 60 + more) * (negative ? -1 : 1);
    return minutes < 60;
}

static Str take_label(Str *rest) {
    bool quoted = text_take_char(rest, '<');
    Str label = {rest->ptr, 0};
    while (label.len < rest->len && (quoted ? rest->ptr[label.len] != '>' : char_is_letter(rest->ptr[label.len])))
        label.len++;
    text_skip(rest, label.len);
    text_take_char(rest, '>');
    return label;
}

/* A change of the clocks: on this weekday (0 is Sunday) of this week (5 is the last) of this month. */
typedef struct {
    int64_t month, week, weekday, time;
} ClockChange;

static bool take_change(Str *rest, ClockChange *change) {
    change->time = 2 * SECONDS_PER_HOUR;
    return text_take_word(rest, STR(",M")) && text_take_number(rest, 1, 2, &change->month) &&
           text_take_char(rest, '.') && text_take_number(rest, 1, 1, &change->week) && text_take_char(rest, '.') &&
           text_take_number(rest, 1, 1, &change->weekday) &&
           (!text_take_char(rest, '/') || take_duration(rest, &change->time));
}

static int64_t change_time(ClockChange change, int64_t year) {
    int64_t first = date_from_civil((CivilDate){year, (int)change.month, 1});
    int64_t days = floor_remainder(change.weekday - date_weekday(first), 7) + 7 * (change.week - 1);
    if (days >= days_in_month(year, (int)change.month)) days -= 7;
    return (first + days) * SECONDS_PER_DAY + change.time;
}

/* Offsets in a rule count westwards. */
static bool add_rule(Arena *arena, Zone *zone, Str rule) {
    int64_t west, summer_west;
    zone->labels[0] = zone->labels[1] = take_label(&rule);
    if (!take_duration(&rule, &west)) return false;
    if (zone->periods.count == 0) add_period(arena, zone, 0, -west, false);
    if (rule.len == 0) return true;

    zone->labels[1] = take_label(&rule);
    if (!take_duration(&rule, &summer_west)) summer_west = west - SECONDS_PER_HOUR;
    ClockChange forward, back;
    if (!take_change(&rule, &forward) || !take_change(&rule, &back)) return false;

    int64_t last_listed = MAX_OF(zone->periods.at[zone->periods.count - 1].starts[0], 0);
    int64_t first_year = date_to_civil(last_listed / SECONDS_PER_DAY).year, last_year = first_year + YEARS_PER_ERA + 1;
    for (int64_t year = first_year; year <= last_year; year++) {
        int64_t begins = change_time(forward, year) + west, ends = change_time(back, year) + summer_west;
        if (ends < begins) add_period(arena, zone, ends, -west, false); /* south of the equator */
        add_period(arena, zone, begins, -summer_west, true);
        add_period(arena, zone, ends, -west, false);
    }
    zone->cycle_end = date_from_civil((CivilDate){last_year, 1, 1}) * SECONDS_PER_DAY;
    return true;
}

/* TZif files. */

static int64_t signed_big_endian(const char *bytes, size_t size) {
    uint64_t value = bytes[0] & 0x80 ? UINT64_MAX : 0;
    for (size_t i = 0; i < size; i++) value = value << 8 | (uint8_t)bytes[i];
    return (int64_t)value;
}

typedef struct {
    size_t change_count, type_count;
    const char *data;
} TzifBlock;

/* Takes a header and its data, in which a time has `time_bytes`. */
static bool take_block(Str *file, size_t time_bytes, TzifBlock *block) {
    enum { UT_FLAGS, STANDARD_FLAGS, LEAPS, CHANGES, TYPES, LETTERS, COUNTS };
    size_t counts[COUNTS];
    if (file->len < HEADER_BYTES || !str_starts_with(*file, STR("TZif"))) return false;
    for (size_t i = 0; i < COUNTS; i++)
        counts[i] = (uint32_t)signed_big_endian(file->ptr + HEADER_BYTES - 4 * (COUNTS - i), 4);
    size_t size = HEADER_BYTES + counts[CHANGES] * (time_bytes + 1) + counts[TYPES] * TYPE_BYTES + counts[LETTERS] +
                  counts[LEAPS] * (time_bytes + 4) + counts[STANDARD_FLAGS] + counts[UT_FLAGS];
    if (size > file->len || counts[TYPES] == 0) return false;
    *block = (TzifBlock){counts[CHANGES], counts[TYPES], file->ptr + HEADER_BYTES};
    text_skip(file, size);
    return true;
}

static bool add_file(Arena *arena, Zone *zone, const char *path) {
    FILE *stream = fopen(path, "rbe");
    if (!stream) return false;
    char *bytes = arena_alloc(arena, MOST_FILE_BYTES);
    Str file = {bytes, fread(bytes, 1, MOST_FILE_BYTES, stream)};
    fclose(stream);
    TzifBlock block; /* the first has 32-bit times, for old readers */
    if (!take_block(&file, 4, &block) || !take_block(&file, 8, &block)) return false;

    const char *indexes = block.data + 8 * block.change_count, *types = indexes + block.change_count;
    add_period(arena, zone, 0, signed_big_endian(types, 4), false);
    for (size_t i = 0; i < block.change_count; i++) {
        if ((uint8_t)indexes[i] >= block.type_count) return false;
        const char *type = types + TYPE_BYTES * (uint8_t)indexes[i];
        add_period(arena, zone, signed_big_endian(block.data + 8 * i, 8), signed_big_endian(type, 4), type[4]);
    }
    add_rule(arena, zone, str_trim(file)); /* without one, the last period goes on */
    return true;
}

/* Names. */

bool zone_parse_offset(Str name, int64_t *out) {
    *out = 0;
    bool prefixed = text_take_word(&name, STR("GMT")) || text_take_word(&name, STR("UTC")) ||
                    text_take_word(&name, STR("UT")) || text_take_char(&name, 'Z');
    bool has_sign = text_starts_with_any(name, "+-");
    return (has_sign ? take_duration(&name, out) : prefixed) && name.len == 0 && llabs(*out) < SECONDS_PER_DAY;
}

static bool add_fixed_offset(Arena *arena, Zone *zone, Str name) {
    int64_t offset = 0;
    if (!zone_parse_offset(name, &offset)) return false;
    add_period(arena, zone, 0, offset, false);
    zone->labels[0] = zone->id;
    return true;
}

static const char *database_folder(void) {
    const char *folder = getenv("TZDIR");
    return folder && *folder ? folder : "/usr/share/zoneinfo";
}

/* With no dot in it, a name cannot lead out of the database. */
static bool is_region_name(Str name) {
    for (size_t i = 0; i < name.len; i++)
        if (!char_is_letter(name.ptr[i]) && !char_is_digit(name.ptr[i]) &&
            !text_starts_with_any(str_slice(name, i, name.len), "/_+-"))
            return false;
    return true;
}

const Zone *zone_find(Arena *arena, Str name) {
    if (name.len > MOST_NAME_BYTES) return NULL;
    const ZoneName *known = zone_name_by_abbreviation(name);
    Zone *zone = ARENA_NEW(arena, Zone);
    zone->id = known && known->is_id ? str_from(known->zone) : str_copy(arena, name);
    if (add_fixed_offset(arena, zone, name)) return zone;
    if (!is_region_name(name) ||
        !add_file(arena, zone, str_format(arena, "%s/%s", database_folder(), zone->id.ptr).ptr))
        return NULL;
    known = zone_name_by_zone(zone->id);
    if (known && zone->labels[0].len && !char_is_letter(zone->labels[0].ptr[0])) /* the database has only "+07" */
        zone->labels[0] = str_from(known->abbreviation);
    return zone;
}

const Zone *zone_find_written(Arena *arena, Str text) {
    const ZoneName *known = zone_name_by_abbreviation(text);
    return zone_find(arena, known ? str_from(known->zone) : text);
}

/* TZ if it is set, else /etc/localtime, else UTC. */
static const Zone *zone_of_system(Arena *arena) {
    const char *setting = getenv("TZ");
    Str name = str_copy(arena, setting ? str_from(setting) : STR("/etc/localtime"));
    text_take_char(&name, ':');
    const Zone *found = name.ptr[0] == '/' ? NULL : zone_find(arena, name);
    if (found) return found;
    Zone *zone = ARENA_NEW(arena, Zone);
    if (!(name.ptr[0] == '/' ? add_file(arena, zone, name.ptr) : add_rule(arena, zone, name)))
        return zone_find(arena, STR("UTC"));
    zone->id = zone->labels[0];
    return zone;
}

Error *zone_named(Arena *arena, Str name, const Zone **out) {
    *out = zone_find(arena, name);
    if (*out) return NULL;
    return error_hint(
        error_new(ERROR_DATA, "unknown time zone '%.*s'", STR_ARG(name)),
        "write a region such as 'Europe/Paris', or an offset such as 'GMT+8'; regions need the tzdata package");
}

Error *zone_of_session(Arena *arena, Str setting, const Zone **out) {
    if (setting.len && !str_is_nocase(setting, "LOCAL"))
        return error_prefix(zone_named(arena, setting, out), "hive.local.time.zone");
    *out = zone_of_system(arena);
    return NULL;
}
