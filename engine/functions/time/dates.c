/* dates.c: arithmetic on the calendar. As in Hive, several of these give a date as a string. */
#include "base/time/calendar.h"
#include "base/time/pattern.h"
#include "engine/functions/argument_cache.h"
#include "engine/functions/builtins.h"
#include "engine/functions/cast.h"
#include "engine/functions/text/string_kernel.h"

#include <math.h>

static int64_t add_days(int64_t date, int64_t days) {
    return (int32_t)((uint64_t)date + (uint64_t)days);
}

static int64_t subtract_days(int64_t date, int64_t days) {
    return (int32_t)((uint64_t)date - (uint64_t)days);
}

static Error *date_add(Call *call) {
    return map_ints_to_int(call, add_days);
}

/* Also the days between two dates. */
static Error *date_sub(Call *call) {
    return map_ints_to_int(call, subtract_days);
}

/* A kernel whose result is a date, but as a string. `find` returns false for NULL. */
static ALWAYS_INLINE Error *dates_as_text(Call *call, bool (*find)(const Call *call, size_t row, int64_t *date)) {
    Vector *dates = vector_create(call->scratch, type_of(TYPE_DATE), call->out->capacity);
    FOR_EACH_ROW (row, call->rows)
        if (!find(call, row, &dates->ints[row])) cell_set_null(dates, row);
    call->out = cast_vector(call->scratch, dates, dates->capacity, call->rows, call->out->type);
    return NULL;
}

static int64_t end_of_month(int64_t date) {
    CivilDate civil = date_to_civil(date);
    return date + days_in_month(civil.year, civil.month) - civil.day;
}

static inline bool find_last_day(const Call *call, size_t row, int64_t *date) {
    *date = end_of_month(cell_int(call->args[0], row));
    return true;
}

static Error *last_day(Call *call) {
    return dates_as_text(call, find_last_day);
}

static bool find_next_day(const Call *call, size_t row, int64_t *date) {
    Str name = arg_str(call, 1, row);
    for (int weekday = 0; weekday < 7; weekday++) {
        Str known = str_from(WEEKDAY_NAMES[weekday]);
        if (!str_equal_nocase(name, name.len == 2 || name.len == 3 ? str_slice(known, 0, name.len) : known)) continue;
        *date = date_back_to(cell_int(call->args[0], row), weekday) + 7;
        return true;
    }
    return false;
}

static Error *next_day(Call *call) {
    return dates_as_text(call, find_next_day);
}

static Error *compile_simple_pattern(const Call *call, Arena *arena, Str text, void **out) {
    TRY(argument_check_pattern(call, text));
    return time_pattern_compile(arena, text, TIME_SIMPLE, (const TimePattern **)out);
}

static Error *bind_add_months(Binding *binding) {
    if (binding->call->args.count > 2) binding->call->prepared = zone_find(binding->arena, STR("UTC"));
    return NULL;
}

static inline bool find_months_later(const Call *call, size_t row, int64_t *date) {
    int64_t start = timestamp_date(cell_int128(call->args[0], row));
    *date = date_add_months(start, cell_int(call->args[1], row));
    if (start == end_of_month(start)) *date = end_of_month(*date);
    return true;
}

static Error *format_months_later(Call *call, size_t row, Buffer *out) {
    void *pattern;
    TRY(argument_compiled(call, 2, row, STR(""), compile_simple_pattern, &pattern));
    int64_t date = 0;
    find_months_later(call, row, &date);
    Int128 end = timestamp_on_date(cell_int128(call->args[0], row), date);
    time_pattern_format(pattern, out, end, call->expr->prepared, timestamp_seconds(end));
    return NULL;
}

static Error *add_months(Call *call) {
    return call->arg_count > 2 ? string_kernel_run(call, format_months_later) : dates_as_text(call, find_months_later);
}

static double months_from(Int128 from, Int128 to, bool rounded) {
    int64_t from_date = timestamp_date(from), to_date = timestamp_date(to);
    CivilDate a = date_to_civil(from_date), b = date_to_civil(to_date);
    double months = (double)((b.year - a.year) * 12 + b.month - a.month);
    if (a.day == b.day || (from_date == end_of_month(from_date) && to_date == end_of_month(to_date))) return months;
    int64_t seconds = (b.day - a.day) * SECONDS_PER_DAY + timestamp_second_of_day(to) - timestamp_second_of_day(from);
    months += (double)seconds / (31.0 * SECONDS_PER_DAY);
    return rounded ? round(months * 1e8) / 1e8 : months;
}

static Error *months_between(Call *call) {
    FOR_EACH_ROW (row, call->rows)
        call->out->doubles[row] = months_from(cell_int128(call->args[1], row), cell_int128(call->args[0], row),
                                              arg_int_or(call, 2, row, true));
    return NULL;
}

/* The same day, named as the Julian calendar names it if it is before 15 October 1582. */
static int64_t name_as_julian(int64_t date) {
    if (date >= date_from_civil((CivilDate){1582, 10, 15})) return date;
    int64_t quarters = 4 * (date + DAYS_FROM_MARCH_0000_TO_1970 + 2) + 3; /* of a day, since Julian 1 March 0000 */
    return date_from_civil((CivilDate){floor_divide(quarters, DAYS_PER_FOUR_YEARS), 3, 1}) +
           floor_remainder(quarters, DAYS_PER_FOUR_YEARS) / 4;
}

static Error *hybrid_date(Call *call) {
    return map_int_to_int(call, name_as_julian);
}

static Error *hybrid_timestamp(Call *call) {
    FOR_EACH_ROW (row, call->rows) {
        Int128 time = cell_int128(call->args[0], row);
        call->out->int128s[row] = timestamp_on_date(time, name_as_julian(timestamp_date(time)));
    }
    return NULL;
}

static inline bool find_start_of_unit(const Call *call, size_t row, int64_t *date) {
    static const struct {
        const char *name;
        int months;
    } UNITS[] = {{"MM", 1}, {"MON", 1}, {"MONTH", 1}, {"Q", 3}, {"QUARTER", 3}, {"YY", 12}, {"YYYY", 12}, {"YEAR", 12}};
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        if (!str_equal(arg_str(call, 1, row), str_from(UNITS[i].name))) continue;
        *date = date_floor_months(cell_int(call->args[0], row), UNITS[i].months);
        return true;
    }
    return false;
}

static Error *trunc_date(Call *call) {
    return dates_as_text(call, find_start_of_unit);
}

/* Without this, a timestamp would be taken as a date and lose its time. */
static Error *bind_timestamp_and_number(Binding *binding) {
    return error_hint(binding_mismatch(binding, 1, "an interval"), "write INTERVAL 1 DAY, or use date_add");
}

static const Function ROWS[] = {
    {"to_date", "(date d) -> date", .bind = binding_pass_through, .help = "The date of a timestamp or a string.",
     .example = {"to_date('2024-05-16 13:14:15')", "2024-05-16"}},
    {"date_add", "(date d, int days) -> date", .kernel = date_add,
     .help = "The date that many days later. Also written d + days.",
     .example = {"date_add('2024-02-28', 2)", "2024-03-01"}},
    {"date_sub", "(date d, int days) -> date", .kernel = date_sub,
     .help = "The date that many days earlier. Also written d - days.",
     .example = {"date_sub('2024-03-01', 1)", "2024-02-29"}},
    {"datediff", "(date end, date start) -> int", .id = FN_DATEDIFF, .kernel = date_sub,
     .help = "The days from start to end, ignoring times of day.",
     .example = {"datediff('2024-03-01', '2024-02-01')", "29"}},
    {"add_months", "(timestamp t, int months, [const text pattern]) -> string", .flags = FUNCTION_LATER_ARGS_CAN_FAIL,
     .bind = bind_add_months, .kernel = add_months,
     .help = "The date that many months later. The last day of a month gives the last day of a month.",
     .example = {"add_months('2023-02-28', 1)", "2023-03-31"}},
    {"months_between", "(timestamp end, timestamp start, [boolean rounded]) -> double", .kernel = months_between,
     .help = "The months from start to end: whole between like days or last days, else with a fraction of a 31-day "
             "month, rounded to 8 digits by default.",
     .example = {"months_between('2024-03-02', '2024-01-01')", "2.03225806"}},
    {"last_day", "(date d) -> string", .kernel = last_day, .help = "The last day of d's month.",
     .example = {"last_day('2024-02-10')", "2024-02-29"}},
    {"next_day", "(date d, text weekday) -> string", .kernel = next_day,
     .help = "The first date after d that is this day of the week, named in full or by 2 or 3 letters.",
     .example = {"next_day('2024-05-16', 'Mon')", "2024-05-20"}},
    {"trunc", "(date d, text unit) -> string", .kernel = trunc_date,
     .help = "The first day of d's month ('MM', 'MON', 'MONTH'), quarter ('Q', 'QUARTER') or year ('YY', 'YYYY', "
             "'YEAR'). Or a number, cut after so many digits of its fraction.",
     .example = {"trunc('2024-05-16', 'Q')", "2024-04-01"}},
    {"datetime_legacy_hybrid_calendar", "(date d) -> date", .kernel = hybrid_date,
     .help = "Renames a day before 15 October 1582 by the Julian calendar, as Hive 2 read it.",
     .example = {"datetime_legacy_hybrid_calendar(DATE '1582-10-14')", "1582-10-04"}},
    {"datetime_legacy_hybrid_calendar", "(timestamp t) -> timestamp", .kernel = hybrid_timestamp},
    {"+", "(date d, integer days) -> date", .id = FN_ADD, .kernel = date_add},
    {"-", "(date d, integer days) -> date", .id = FN_SUBTRACT, .kernel = date_sub},
    {"+", "(timestamp t, integer refused) -> timestamp", .id = FN_ADD, .flags = FUNCTION_HIDDEN,
     .bind = bind_timestamp_and_number},
    {"-", "(timestamp t, integer refused) -> timestamp", .id = FN_SUBTRACT, .flags = FUNCTION_HIDDEN,
     .bind = bind_timestamp_and_number},
};

const FunctionGroup date_functions = FUNCTION_GROUP("Dates and times", ROWS);
