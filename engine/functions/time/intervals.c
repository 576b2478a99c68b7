/* intervals.c: INTERVAL expressions, and + and - for intervals, dates and timestamps. A timestamp and a day-time
 * interval are held alike, so one kernel adds any two of them. */
#include "base/time/calendar.h"
#include "base/types/decimal.h"
#include "engine/functions/builtins.h"

static ALWAYS_INLINE Int128 add_times(Int128 a, Int128 b, int sign) {
    uint64_t seconds = (uint64_t)timestamp_seconds(a) + (uint64_t)sign * (uint64_t)timestamp_seconds(b);
    return timestamp_normalize((int64_t)seconds, timestamp_nanos(a) + sign * timestamp_nanos(b));
}

/* Also subtracts, and negates by subtracting from zero. b is months or a span of time, and a is anything that it can
 * be added to. */
static Error *add(Call *call) {
    Vector *out = call->out;
    const int sign = expr_calls(call->expr, FN_ADD) ? 1 : -1;
    const bool reversed = sign > 0 && type_is_time(call->args[1]->type);
    const Vector *a = call->arg_count > 1 ? call->args[reversed] : vector_constant_int(call->scratch, out->type, 0);
    const Vector *b = call->args[call->arg_count - 1 - reversed];

    FOR_EACH_ROW (row, call->rows) {
        if (b->type->phys == PHYS_INT128) {
            out->int128s[row] = add_times(cell_int128(a, row), cell_int128(b, row), sign);
            continue;
        }
        int64_t months = sign * cell_int(b, row);
        if (a->type->kind == TYPE_TIMESTAMP)
            out->int128s[row] =
                timestamp_on_date(cell_int128(a, row), date_add_months(timestamp_date(cell_int128(a, row)), months));
        else
            out->ints[row] = (int32_t)(a->type->kind == TYPE_DATE ? date_add_months(cell_int(a, row), months)
                                                                  : cell_int(a, row) + months);
    }
    return NULL;
}

typedef struct {
    const char *name;
    TypeKind kind;
    int64_t size; /* in months or seconds; 0 for a unit of two parts, which is written as text */
} IntervalUnit;

static Error *bind_interval(Binding *binding) {
    static const IntervalUnit UNITS[] = {
        {"year", TYPE_INTERVAL_YEAR_MONTH, 12},           {"month", TYPE_INTERVAL_YEAR_MONTH, 1},
        {"year to month", TYPE_INTERVAL_YEAR_MONTH, 0},   {"week", TYPE_INTERVAL_DAY_TIME, 7 * SECONDS_PER_DAY},
        {"day", TYPE_INTERVAL_DAY_TIME, SECONDS_PER_DAY}, {"hour", TYPE_INTERVAL_DAY_TIME, SECONDS_PER_HOUR},
        {"minute", TYPE_INTERVAL_DAY_TIME, 60},           {"second", TYPE_INTERVAL_DAY_TIME, 1},
        {"day to second", TYPE_INTERVAL_DAY_TIME, 0},
    };
    for (const IntervalUnit *unit = UNITS; unit < UNITS + COUNT_OF(UNITS); unit++) {
        if (!str_is(cell_str(binding_constant(binding, 0), 0), unit->name)) continue;
        binding->call->prepared = unit;
        binding->call->type = type_of(unit->kind);
        return NULL;
    }
    return binding_mismatch(binding, 0, "a unit of time");
}

/* Only seconds may have a fraction. */
static bool parse_interval(const IntervalUnit *unit, Str text, Vector *out, size_t row) {
    bool in_months = unit->kind == TYPE_INTERVAL_YEAR_MONTH;
    if (unit->size == 0)
        return in_months ? year_month_parse(text, &out->ints[row]) : day_time_parse(text, &out->int128s[row]);

    enum { INT_DIGITS = 10 };
    Int128 nanos;
    if (!decimal_parse(text, INT_DIGITS + TIMESTAMP_SCALE, TIMESTAMP_SCALE, &nanos)) return false;

    int64_t whole = (int64_t)(nanos / NANOS_PER_SECOND) * unit->size, fraction = (int64_t)(nanos % NANOS_PER_SECOND);
    if (in_months) {
        out->ints[row] = whole;
        return fraction == 0 && whole == (int32_t)whole;
    }
    out->int128s[row] = timestamp_normalize(whole, fraction);
    return fraction == 0 || unit->size == 1;
}

static Error *make_interval(Call *call) {
    const IntervalUnit *unit = call->expr->prepared;
    FOR_EACH_ROW (row, call->rows) {
        Str text = cell_str(call->args[1], row);
        if (!parse_interval(unit, text, call->out, row))
            return error_hint(
                error_at(ERROR_DATA, call->expr->span, "'%.*s' is not a valid interval of %s", STR_ARG(text),
                         unit->name),
                "write INTERVAL '3' DAY, INTERVAL '1-6' YEAR TO MONTH or INTERVAL '1 12:30:00' DAY TO SECOND");
    }
    return NULL;
}

#define MONTHS "interval_year_month"
#define SPAN "interval_day_time"

static const Function ROWS[] = {
    {"internal_interval", "(const string unit, string count) -> any", .flags = FUNCTION_CAN_FAIL | FUNCTION_HIDDEN,
     .bind = bind_interval, .kernel = make_interval},
    {"+", "(" MONTHS " a, " MONTHS " b) -> " MONTHS, .id = FN_ADD, .kernel = add},
    {"+", "(" SPAN " a, " SPAN " b) -> " SPAN, .id = FN_ADD, .kernel = add},
    {"+", "(date a, " MONTHS " b) -> date", .id = FN_ADD, .kernel = add},
    {"+", "(timestamp a, " MONTHS " b) -> timestamp", .id = FN_ADD, .kernel = add},
    {"+", "(timestamp a, " SPAN " b) -> timestamp", .id = FN_ADD, .kernel = add},
    {"+", "(" MONTHS " a, date b) -> date", .id = FN_ADD, .kernel = add},
    {"+", "(" MONTHS " a, timestamp b) -> timestamp", .id = FN_ADD, .kernel = add},
    {"+", "(" SPAN " a, timestamp b) -> timestamp", .id = FN_ADD, .kernel = add},
    {"-", "(" MONTHS " a, " MONTHS " b) -> " MONTHS, .id = FN_SUBTRACT, .kernel = add},
    {"-", "(" SPAN " a, " SPAN " b) -> " SPAN, .id = FN_SUBTRACT, .kernel = add},
    {"-", "(timestamp a, timestamp b) -> " SPAN, .id = FN_SUBTRACT, .kernel = add},
    {"-", "(date a, " MONTHS " b) -> date", .id = FN_SUBTRACT, .kernel = add},
    {"-", "(timestamp a, " MONTHS " b) -> timestamp", .id = FN_SUBTRACT, .kernel = add},
    {"-", "(timestamp a, " SPAN " b) -> timestamp", .id = FN_SUBTRACT, .kernel = add},
    {"negative", "(" MONTHS " a) -> " MONTHS, .id = FN_NEGATE, .kernel = add},
    {"negative", "(" SPAN " a) -> " SPAN, .id = FN_NEGATE, .kernel = add},
    {"positive", "(" MONTHS " a) -> " MONTHS, .bind = binding_pass_through},
    {"positive", "(" SPAN " a) -> " SPAN, .bind = binding_pass_through},
};

const FunctionGroup interval_functions = FUNCTION_GROUP("Dates and times", ROWS);
