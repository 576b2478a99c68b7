/* timezone.c: functions that depend on a time zone or a pattern: the present, Unix times, and formatting. */
#include "base/time/calendar.h"
#include "base/time/pattern.h"
#include "engine/functions/argument_cache.h"
#include "engine/functions/builtins.h"
#include "engine/functions/text/string_kernel.h"

#define USUAL_PATTERN STR("yyyy-MM-dd HH:mm:ss")

/* The settings that these functions obey. */
typedef struct {
    const Zone *zone;
    TimeStyle style;
} SessionTime;

static Error *session_time(Binding *binding, SessionTime *out) {
    Context *context = binding->context;
    const Settings *settings = context->settings;
    Str resolver = settings_get(settings, "hive.datetime.formatter.resolver.style");
    TRY(context_zone(context, &out->zone));
    out->style = str_is_nocase(settings_get(settings, "hive.datetime.formatter"), "SIMPLE") ? TIME_SIMPLE
                 : str_is_nocase(resolver, "STRICT")                                        ? TIME_STRICT
                 : str_is_nocase(resolver, "LENIENT")                                       ? TIME_LENIENT
                                                                                            : TIME_SMART;
    return NULL;
}

/* Jobs that were written for Hive 2 or 3 use a lone u for the day of the week. */
static void warn_of_lone_u(Binding *binding, TimeStyle style) {
    const Str warning =
        STR("a lone u in a date pattern is the year in Hive 4; for the day of the week, as in Hive 2 and 3, "
            "use --hive 3 or SET hive.datetime.formatter=SIMPLE");
    const Vector *text = binding_constant(binding, 1);
    const TimePattern *pattern = NULL;
    if (text && cell_str(text, 0).len <= LIMIT_PATTERN_BYTES)
        error_free(time_pattern_compile(binding->arena, cell_str(text, 0), style, &pattern));
    if (!pattern || !time_pattern_has_lone_u(pattern) ||
        str_set_find(&binding->context->differences, warning) != STR_NOT_FOUND)
        return;
    str_set_add(binding->arena, &binding->context->differences, warning);
    context_notice(binding->context, NOTICE_WARNING, warning);
}

static Error *bind_session_time(Binding *binding) {
    SessionTime *session = ARENA_NEW(binding->arena, SessionTime);
    binding->call->prepared = session;
    TRY(session_time(binding, session));
    warn_of_lone_u(binding, session->style);
    return NULL;
}

/* The present is a constant: when the statement began, to the millisecond. */
static Error *bind_present(Binding *binding) {
    SessionTime session;
    TRY(session_time(binding, &session));
    int64_t utc = timestamp_seconds(binding->context->now), nanos = timestamp_nanos(binding->context->now);
    Int128 local = timestamp_make(zone_to_local(session.zone, utc), nanos - nanos % NANOS_PER_MILLISECOND);

    Str fixed = settings_get(binding->context->settings, "hive.test.currenttimestamp");
    if (fixed.len && !timestamp_parse(fixed, &local))
        return error_new(ERROR_DATA, "hive.test.currenttimestamp is '%.*s', which is not a timestamp", STR_ARG(fixed));
    if (fixed.len) utc = zone_to_utc(session.zone, timestamp_seconds(local));

    Vector *value = vector_create_constant(binding->arena, binding->call->type);
    if (value->type->kind == TYPE_TIMESTAMP)
        value->int128s[0] = local;
    else
        value->ints[0] = value->type->kind == TYPE_DATE ? timestamp_date(local) : utc;
    binding->replacement = expr_constant(binding->arena, value);
    return NULL;
}

static const SessionTime *session_of(const Call *call) {
    return call->expr->prepared;
}

static Error *compile_pattern(const Call *call, Arena *arena, Str text, void **out) {
    TRY(argument_check_pattern(call, text));
    return time_pattern_compile(arena, text, session_of(call)->style, (const TimePattern **)out);
}

/* Adds an instant as the session's clocks show it, by the pattern in the second argument. */
static Error *add_formatted(Call *call, size_t row, Buffer *out, int64_t utc, int64_t nanos) {
    void *pattern;
    TRY(argument_compiled(call, 1, row, USUAL_PATTERN, compile_pattern, &pattern));
    const Zone *zone = session_of(call)->zone;
    time_pattern_format(pattern, out, timestamp_make(zone_to_local(zone, utc), nanos), zone, utc);
    return NULL;
}

static Error *date_format(Call *call, size_t row, Buffer *out) {
    Int128 time = cell_int128(call->args[0], row);
    return add_formatted(call, row, out, zone_to_utc(session_of(call)->zone, timestamp_seconds(time)),
                         timestamp_nanos(time));
}

static bool is_in_java_range(int64_t seconds) {
    const int64_t most = INT64_C(1) << 54; /* Java's years end at about twice this */
    return seconds >= -most && seconds <= most;
}

static Error *from_unixtime(Call *call, size_t row, Buffer *out) {
    int64_t utc = cell_int(call->args[0], row);
    return is_in_java_range(utc) ? add_formatted(call, row, out, utc, 0) : string_set_null(call, row);
}

/* The seconds of the first argument, a timestamp or a Unix time, as the session's clocks show them. */
static const int64_t *local_times(const Call *call) {
    const Vector in = *call->args[0];
    const bool is_timestamp = in.type->kind == TYPE_TIMESTAMP;
    int64_t *times = arena_alloc(call->scratch, call->rows.count * sizeof *times), *next = times;
    FOR_EACH_ROW (row, call->rows)
        *next++ = is_timestamp ? timestamp_seconds(cell_int128(&in, row)) : cell_int(&in, row);

    const Zone *zone = session_of(call)->zone;
    if (zone_is_utc(zone)) return times;
    for (int64_t *time = times; time < next; time++)
        if (is_in_java_range(*time)) *time = zone_to_local(zone, is_timestamp ? zone_to_utc(zone, *time) : *time);
    return times;
}

/* Prints the whole batch at once if the pattern allows that, and else row by row. */
static Error *format_times(Call *call) {
    Str text = {0};
    if (call->arg_count == 1 || vector_is_constant(call->args[1])) {
        void *pattern;
        TRY(argument_compiled(call, 1, 0, USUAL_PATTERN, compile_pattern, &pattern));
        if (time_pattern_has_layout(pattern))
            text = time_pattern_format_all(pattern, call->scratch, local_times(call), call->rows.count);
    }
    if (!text.ptr)
        return string_kernel_run(call, call->args[0]->type->kind == TYPE_TIMESTAMP ? date_format : from_unixtime);

    Str *results = call->out->strs;
    FOR_EACH_ROW (row, call->rows) {
        results[row] = text;
        text.ptr += text.len;
    }
    return NULL;
}

static Error *timestamp_to_unix(Call *call) {
    FOR_EACH_ROW (row, call->rows)
        call->out->ints[row] = zone_to_utc(session_of(call)->zone, timestamp_seconds(cell_int128(call->args[0], row)));
    return NULL;
}

static Error *session_to_utc(Call *call) {
    FOR_EACH_ROW (row, call->rows) {
        Int128 time = cell_int128(call->args[0], row);
        call->out->int128s[row] =
            timestamp_make(zone_to_utc(session_of(call)->zone, timestamp_seconds(time)), timestamp_nanos(time));
    }
    return NULL;
}

static Error *find_written_zone(const Call *call, Arena *arena, Str text, void **out) {
    (void)call;
    *out = (void *)zone_find_written(arena, text);
    return NULL;
}

/* Leaves has_date false if the text does not parse. */
static Error *parse_row(Call *call, size_t row, ParsedTime *out) {
    Str text = arg_str(call, 0, row);
    if (call->arg_count == 1 && session_of(call)->style != TIME_SIMPLE) {
        out->has_date = timestamp_parse(text, &out->local);
        return NULL;
    }
    void *pattern;
    TRY(argument_compiled(call, 1, row, USUAL_PATTERN, compile_pattern, &pattern));
    if (!time_pattern_parse(pattern, text, out)) out->has_date = false;
    return NULL;
}

static Error *text_to_unix(Call *call) {
    bool is_simple = session_of(call)->style == TIME_SIMPLE;
    FOR_EACH_ROW (row, call->rows) {
        ParsedTime parsed = {0};
        void *zone = (void *)session_of(call)->zone;
        TRY(parse_row(call, row, &parsed));
        if (parsed.has_date && parsed.zone.len)
            TRY(argument_cache_lookup(call, 0, parsed.zone, find_written_zone, &zone));
        if (parsed.has_date && zone)
            call->out->ints[row] = (is_simple && !parsed.zone.len ? zone_to_later_utc
                                                                  : zone_to_utc)(zone, timestamp_seconds(parsed.local));
        else
            cell_set_null(call->out, row);
    }
    return NULL;
}

/* The `prepared` is the version of Hive. */
static Error *bind_shift(Binding *binding) {
    binding->call->prepared =
        arena_copy(binding->arena, &(int){settings_hive_version(binding->context->settings)}, sizeof(int));
    return binding_cast(binding, 0, type_of(TYPE_TIMESTAMP));
}

static Error *find_zone(const Call *call, Arena *arena, Str text, void **out) {
    (void)call;
    return zone_named(arena, text, (const Zone **)out);
}

static Error *shift(Call *call, int64_t (*convert)(const Zone *, int64_t)) {
    FOR_EACH_ROW (row, call->rows) {
        void *zone;
        TRY(argument_compiled(call, 1, row, STR(""), find_zone, &zone));
        Int128 time = cell_int128(call->args[0], row);
        call->out->int128s[row] = timestamp_make(convert(zone, timestamp_seconds(time)), timestamp_nanos(time));
    }
    return NULL;
}

static Error *from_utc_timestamp(Call *call) {
    return shift(call, zone_to_local);
}

static Error *to_utc_timestamp(Call *call) {
    return shift(call, *(const int *)call->expr->prepared == 2 ? zone_to_later_utc : zone_to_utc);
}

static const Function ROWS[] = {
    {"current_date", "() -> date", .bind = bind_present,
     .help = "Today, in the session's time zone: hive.local.time.zone, or else the machine's.",
     .example = {"current_date() = to_date(current_timestamp())", "true"}},
    {"current_timestamp", "() -> timestamp", .bind = bind_present,
     .help = "When the statement began, in the session's time zone. Setting hive.test.currenttimestamp fixes it, for "
             "tests.",
     .example = {"current_timestamp() > TIMESTAMP '2020-01-01 00:00:00'", "true"}},
    {"unix_timestamp", "(text t, [text pattern]) -> bigint", .aliases = "to_unix_timestamp",
     .flags = FUNCTION_LATER_ARGS_CAN_FAIL, .bind = bind_session_time, .kernel = text_to_unix,
     .help = "The seconds from 1970-01-01 00:00:00 UTC to t, or to now. t is in the session's time zone unless it "
             "names one; NULL if it does not fit the pattern, which is as for date_format.",
     .example = {"unix_timestamp('02/Jan/1970 01:00 +0100', 'dd/MMM/yyyy HH:mm Z')", "86400"}},
    {"unix_timestamp", "(timestamp t, [text ignored]) -> bigint", .flags = FUNCTION_LATER_ARGS_CAN_FAIL,
     .bind = bind_session_time, .kernel = timestamp_to_unix},
    {"unix_timestamp", "() -> bigint", .bind = bind_present},
    {"session_to_utc", "(timestamp t) -> timestamp", .flags = FUNCTION_HIDDEN, .bind = bind_session_time,
     .kernel = session_to_utc},
    {"from_unixtime", "(bigint seconds, [text pattern]) -> string", .flags = FUNCTION_LATER_ARGS_CAN_FAIL,
     .bind = bind_session_time, .kernel = format_times,
     .help = "A Unix time as the session's time zone shows it, by a pattern as for date_format: 'yyyy-MM-dd HH:mm:ss' "
             "by default.",
     .example = {"from_unixtime(1500000000, 'MMMM yyyy')", "July 2017"}},
    {"date_format", "(timestamp t, text pattern) -> string", .flags = FUNCTION_LATER_ARGS_CAN_FAIL,
     .bind = bind_session_time, .kernel = format_times,
     .help =
         "Prints t by a pattern of Java's DateTimeFormatter: y year, M month, d day, E weekday, D day of the year, w "
         "week, Q quarter, H hour, h and a hour with AM or PM, m minute, s second, S fraction, z zone, Z and X offset, "
         "'text'. SET hive.datetime.formatter=SIMPLE gives the looser rules of SimpleDateFormat, as before Hive 4.",
     .example = {"date_format('2024-05-16 13:14:15', 'EEE d MMM yyyy, h:mm a')", "Thu 16 May 2024, 1:14 PM"}},
    {"from_utc_timestamp", "(primitive t, string zone) -> timestamp", .flags = FUNCTION_LATER_ARGS_CAN_FAIL,
     .bind = bind_shift, .kernel = from_utc_timestamp, .help = "What the clocks of a zone show when it is t in UTC.",
     .example = {"from_utc_timestamp('2024-07-01 12:00:00', 'Europe/Paris')", "2024-07-01 14:00:00"}},
    {"to_utc_timestamp", "(primitive t, string zone) -> timestamp", .flags = FUNCTION_LATER_ARGS_CAN_FAIL,
     .bind = bind_shift, .kernel = to_utc_timestamp, .help = "The time in UTC when the clocks of a zone show t.",
     .example = {"to_utc_timestamp('2024-01-01 12:00:00', 'PST')", "2024-01-01 20:00:00"}},
};

const FunctionGroup timezone_functions = FUNCTION_GROUP("Dates and times", ROWS);
