/* fields.c: functions that take one field of a date, a timestamp or an interval, or round down to one. */
#include "base/time/calendar.h"
#include "base/time/pattern.h"
#include "engine/functions/builtins.h"

/* Defines a kernel from a formula over the argument x, a date or a number of months. */
#define INT_KERNEL(name, formula)                                                                                      \
    static inline int64_t name##_of(int64_t x) {                                                                       \
        return formula;                                                                                                \
    }                                                                                                                  \
    static Error *name(Call *call) {                                                                                   \
        return map_int_to_int(call, name##_of);                                                                        \
    }

INT_KERNEL(year, date_to_civil(x).year)
INT_KERNEL(quarter, (date_to_civil(x).month + 2) / 3)
INT_KERNEL(month, date_to_civil(x).month)
INT_KERNEL(day, date_to_civil(x).day)
INT_KERNEL(weekofyear, date_iso_week(x).week)
INT_KERNEL(dayofweek, date_weekday(x) + 1)
INT_KERNEL(interval_years, x / 12)
INT_KERNEL(interval_months, x % 12)

/* Hive 2 finds no hour in a date alone: the text must fit this pattern, which goes in `prepared`. */
static Error *bind_clock(Binding *binding) {
    if (settings_hive_version(binding->context->settings) > 2) return NULL;
    return time_pattern_compile(binding->arena, STR("yyyy-MM-dd HH:mm:ss"), TIME_SIMPLE,
                                (const TimePattern **)&binding->call->prepared);
}

/* A time of day alone, such as '13:14:15', will do. */
static bool parse_clock(const TimePattern *pattern, Str text, Int128 *out) {
    ParsedTime parsed;
    text = str_trim(text);
    if (pattern && time_pattern_parse(pattern, text, &parsed)) {
        *out = parsed.local;
        return true;
    }
    if (!pattern && timestamp_take(&(Str){text.ptr, text.len}, out)) return true;

    char dated[PRINT_BYTES] = "1970-01-01 ";
    size_t date_length = strlen(dated);
    if (text.len == 0 || text.len > sizeof dated - date_length) return false;
    memcpy(dated + date_length, text.ptr, text.len);
    return timestamp_parse((Str){dated, date_length + text.len}, out);
}

/* How many `units` of seconds have passed in the current `period`. The fields of a negative interval are negative. */
static ALWAYS_INLINE Error *clock_field(Call *call, int64_t unit, int64_t period) {
    const Vector in = *call->args[0];
    int64_t *results = call->out->ints;
    if (in.type->kind == TYPE_TIMESTAMP) { /* the usual case gets a loop of its own */
        FOR_EACH_ROW (row, call->rows)
            results[row] = (uint32_t)floor_remainder(timestamp_seconds(cell_int128(&in, row)), period) / unit;
        return NULL;
    }

    FOR_EACH_ROW (row, call->rows) {
        Int128 time = in.type->phys == PHYS_INT128 ? cell_int128(&in, row) : 0;
        if (in.type->phys == PHYS_STR && !parse_clock(call->expr->prepared, cell_str(&in, row), &time))
            cell_set_null(call->out, row);
        int64_t seconds = timestamp_seconds(time);
        if (in.type->kind != TYPE_INTERVAL_DAY_TIME)
            seconds = floor_remainder(seconds, period);
        else
            seconds = (seconds + (seconds < 0 && timestamp_nanos(time))) % period;
        results[row] = seconds / unit;
    }
    return NULL;
}

static Error *interval_days(Call *call) {
    return clock_field(call, SECONDS_PER_DAY, INT64_MAX);
}

static Error *hour(Call *call) {
    return clock_field(call, SECONDS_PER_HOUR, SECONDS_PER_DAY);
}

static Error *minute(Call *call) {
    return clock_field(call, 60, SECONDS_PER_HOUR);
}

static Error *second(Call *call) {
    return clock_field(call, 1, 60);
}

/* Defines a kernel that rounds a timestamp down, from a formula over its `seconds`. */
#define FLOOR_KERNEL(name, formula)                                                                                    \
    static Error *name(Call *call) {                                                                                   \
        FOR_EACH_ROW (row, call->rows) {                                                                               \
            int64_t seconds = timestamp_seconds(cell_int128(call->args[0], row));                                      \
            call->out->int128s[row] = timestamp_make(formula, 0);                                                      \
        }                                                                                                              \
        return NULL;                                                                                                   \
    }

static int64_t floor_to_months(int64_t seconds, int months) {
    return date_floor_months(floor_divide(seconds, SECONDS_PER_DAY), months) * SECONDS_PER_DAY;
}

FLOOR_KERNEL(floor_year, floor_to_months(seconds, 12))
FLOOR_KERNEL(floor_quarter, floor_to_months(seconds, 3))
FLOOR_KERNEL(floor_month, floor_to_months(seconds, 1))
FLOOR_KERNEL(floor_week, (date_back_to(floor_divide(seconds, SECONDS_PER_DAY), MONDAY) * SECONDS_PER_DAY))
FLOOR_KERNEL(floor_day, seconds - floor_remainder(seconds, SECONDS_PER_DAY))
FLOOR_KERNEL(floor_hour, seconds - floor_remainder(seconds, SECONDS_PER_HOUR))
FLOOR_KERNEL(floor_minute, seconds - floor_remainder(seconds, 60))
FLOOR_KERNEL(floor_second, seconds)

static Int128 in_nanos(Int128 time) {
    return (Int128)timestamp_seconds(time) * NANOS_PER_SECOND + timestamp_nanos(time);
}

static Error *tumbling_window(Call *call) {
    FOR_EACH_ROW (row, call->rows) {
        Int128 time = in_nanos(cell_int128(call->args[0], row)), length = in_nanos(cell_int128(call->args[1], row));
        if (length <= 0) return error_new(ERROR_DATA, "tumbling_window needs an interval greater than zero");
        Int128 offset = (time - (call->arg_count > 2 ? in_nanos(cell_int128(call->args[2], row)) : 0)) % length;
        time -= offset < 0 ? offset + length : offset;
        call->out->int128s[row] =
            timestamp_normalize((int64_t)(time / NANOS_PER_SECOND), (int64_t)(time % NANOS_PER_SECOND));
    }
    return NULL;
}

#define FLOOR_OF(unit)                                                                                                 \
    "floor_" #unit, "(timestamp t) -> timestamp",                                                                      \
        .kernel = floor_##unit, .help = "The start of t's " #unit ". Also written FLOOR(t TO " #unit ").",             \
        .example.sql = "floor_" #unit "('2024-05-16 13:14:15.5')"

static const Function ROWS[] = {
    {"year", "(date d) -> int", .kernel = year,
     .help = "The year. This and the other fields are also written as in EXTRACT(YEAR FROM d).",
     .example = {"year('2024-05-16')", "2024"}},
    {"year", "(interval_year_month i) -> int", .kernel = interval_years},
    {"quarter", "(date d) -> int", .kernel = quarter, .help = "The quarter, from 1 to 4.",
     .example = {"quarter('2024-05-16')", "2"}},
    {"month", "(date d) -> int", .kernel = month, .help = "The month, from 1 to 12.",
     .example = {"month('2024-05-16')", "5"}},
    {"month", "(interval_year_month i) -> int", .kernel = interval_months},
    {"weekofyear", "(date d) -> int", .kernel = weekofyear,
     .help = "The ISO week: weeks begin on Monday, and week 1 holds the year's first Thursday.",
     .example = {"weekofyear('2024-12-30')", "1"}},
    {"day", "(date d) -> int", .aliases = "dayofmonth", .kernel = day, .help = "The day of the month, from 1.",
     .example = {"day('2024-05-16')", "16"}},
    {"day", "(interval_day_time i) -> int", .kernel = interval_days},
    {"dayofweek", "(date d) -> int", .kernel = dayofweek,
     .help = "The day of the week, from 1 for Sunday to 7 for Saturday.", .example = {"dayofweek('2024-05-16')", "5"}},
    {"hour", "(timestamp t) -> int", .kernel = hour, .help = "The hour, from 0 to 23.",
     .example = {"hour('2024-05-16 13:14:15')", "13"}},
    {"hour", "(text t) -> int", .bind = bind_clock, .kernel = hour},
    {"hour", "(interval_day_time i) -> int", .kernel = hour},
    {"minute", "(timestamp t) -> int", .kernel = minute, .help = "The minute, from 0 to 59.",
     .example = {"minute('2024-05-16 13:14:15')", "14"}},
    {"minute", "(text t) -> int", .bind = bind_clock, .kernel = minute},
    {"minute", "(interval_day_time i) -> int", .kernel = minute},
    {"second", "(timestamp t) -> int", .kernel = second, .help = "The second, from 0 to 59.",
     .example = {"second('2024-05-16 13:14:15')", "15"}},
    {"second", "(text t) -> int", .bind = bind_clock, .kernel = second},
    {"second", "(interval_day_time i) -> int", .kernel = second},
    {FLOOR_OF(year), .example.answer = "2024-01-01 00:00:00"},
    {FLOOR_OF(quarter), .example.answer = "2024-04-01 00:00:00"},
    {FLOOR_OF(month), .example.answer = "2024-05-01 00:00:00"},
    {FLOOR_OF(week), .example.answer = "2024-05-13 00:00:00"},
    {FLOOR_OF(day), .example.answer = "2024-05-16 00:00:00"},
    {FLOOR_OF(hour), .example.answer = "2024-05-16 13:00:00"},
    {FLOOR_OF(minute), .example.answer = "2024-05-16 13:14:00"},
    {FLOOR_OF(second), .example.answer = "2024-05-16 13:14:15"},
    {"tumbling_window", "(timestamp t, interval_day_time length, [timestamp origin]) -> timestamp",
     .flags = FUNCTION_LATER_ARGS_CAN_FAIL, .kernel = tumbling_window,
     .help =
         "The start of the period that holds t, among periods of this length that run from the origin, or from 1970.",
     .example = {"tumbling_window('2024-05-16 13:14:15', INTERVAL 5 MINUTE)", "2024-05-16 13:10:00"}},
};

const FunctionGroup field_functions = FUNCTION_GROUP("Dates and times", ROWS);
