#include "engine/functions/dialect/older_hive.h"

#include "base/text/scan.h"
#include "base/time/calendar.h"
#include "base/types/convert.h"
#include "base/types/decimal.h"
#include "engine/functions/cast.h"
#include "engine/functions/kernel.h"

/* "2020-2-30 25:0:0.5", in which a field that is too large carries into the next. */
static bool parse_rolling_over(Str text, bool checks_date, Int128 *out) {
    enum { YEAR, MONTH, DAY, HOUR, MINUTE, SECOND, FIELDS, YEAR_DIGITS = 4 };
    static const char SEPARATORS[] = "-- ::.";
    int64_t fields[FIELDS] = {0}, fraction = 0;
    size_t count = 0;
    for (; count < FIELDS && text.len; count++)
        if ((count && !text_take_char(&text, SEPARATORS[count - 1])) ||
            !text_take_number(&text, count ? 1 : YEAR_DIGITS, count ? 2 : YEAR_DIGITS, &fields[count]))
            return false;

    size_t fraction_digits = text_take_char(&text, '.') ? text.len : 0;
    if ((count != HOUR && count != FIELDS) ||
        !text_take_number(&text, 0, MIN_OF(fraction_digits, TIMESTAMP_SCALE), &fraction) || text.len)
        return false;
    if (checks_date && (fields[MONTH] < 1 || fields[MONTH] > 12 || fields[DAY] < 1 || fields[DAY] > 31)) return false;

    int64_t date = date_add_months(year_start(fields[YEAR]), fields[MONTH] - 1) + fields[DAY] - 1;
    *out =
        timestamp_make(date * SECONDS_PER_DAY + fields[HOUR] * SECONDS_PER_HOUR + fields[MINUTE] * 60 + fields[SECOND],
                       fraction * (int64_t)POWERS_OF_TEN[TIMESTAMP_SCALE - fraction_digits]);
    return true;
}

/* The mode says whether any other form of text is NULL, or is cast as usual. */
static Error *text_to_time(Call *call) {
    bool is_strict = call_mode(call);
    const Vector *usual = cast_vector(call->scratch, call->args[0], call->out->capacity, call->rows, call->out->type);
    FOR_EACH_ROW (row, call->rows) {
        Int128 time = 0;
        if (!parse_rolling_over(str_trim(cell_str(call->args[0], row)), is_strict, &time)) {
            cell_copy(call->scratch, call->out, row, usual, row);
            if (is_strict) cell_set_null(call->out, row);
        } else if (call->out->type->kind == TYPE_DATE) {
            call->out->ints[row] = timestamp_date(time);
        } else {
            call->out->int128s[row] = time;
        }
    }
    return NULL;
}

static Error *decimal_to_text(Call *call) {
    FOR_EACH_ROW (row, call->rows) {
        Buffer text = {.arena = call->scratch};
        cell_print_json(&text, call->args[0], row);
        call->out->strs[row] = text_fit(call->out->type, buffer_str(&text));
    }
    return NULL;
}

static Error *text_to_integer(Call *call) {
    FOR_EACH_ROW (row, call->rows) cell_parse(call->out, row, cell_str(call->args[0], row));
    return NULL;
}

static Error *text_to_boolean(Call *call) {
    FOR_EACH_ROW (row, call->rows) call->out->ints[row] = cell_str(call->args[0], row).len > 0;
    return NULL;
}

#define OLDER_CAST "cast", "(any x) -> any", .flags = FUNCTION_HIDDEN

static const Function TO_TIME = {OLDER_CAST, .kernel = text_to_time, .mode = false},
                      TO_TIME_STRICTLY = {OLDER_CAST, .kernel = text_to_time, .mode = true},
                      TO_TEXT = {OLDER_CAST, .kernel = decimal_to_text},
                      TO_INTEGER = {OLDER_CAST, .kernel = text_to_integer},
                      TO_BOOLEAN = {OLDER_CAST, .kernel = text_to_boolean};

const Function *older_hive_cast(int version, const Type *from, const Type *to, bool is_argument) {
    if (version > 3) return NULL;
    if (from->kind == TYPE_DECIMAL && type_is_text(to)) return &TO_TEXT;
    if (!type_is_text(from)) return NULL;
    if (type_is_time(to)) return version == 2 && !is_argument ? &TO_TIME_STRICTLY : &TO_TIME;
    if (version > 2) return NULL;
    return type_is_integer(to) ? &TO_INTEGER : to->kind == TYPE_BOOLEAN ? &TO_BOOLEAN : NULL;
}

static bool needs_no_job(const Plan *plan) {
    if (plan->kind == PLAN_PROJECT || plan->kind == PLAN_FILTER || plan->kind == PLAN_LIMIT)
        return needs_no_job(plan->inputs.at[0]);
    return plan->kind == PLAN_SCAN || plan->kind == PLAN_VALUES;
}

/* The expression that computes a column, if the projections from `plan` down only pass it on. */
static const Expr *origin_of(const Expr *expr, const Plan *plan) {
    for (; plan->inputs.count; plan = plan->inputs.at[0]) {
        size_t i = 0;
        while (i < plan->columns.count && (expr->kind != EXPR_COLUMN || plan->columns.at[i].id != expr->column)) i++;
        if (plan->kind == PLAN_PROJECT && i < plan->columns.count) expr = plan->exprs.at[i];
    }
    return expr;
}

void older_hive_shorten_constants(Context *context, BoundQuery *query) {
    Plan *project = query->plan;
    if (settings_hive_version(context->settings) > 2 || project->kind != PLAN_PROJECT || !needs_no_job(project)) return;

    for (size_t i = 0; i < query->columns.count; i++) {
        const Expr *expr = origin_of(project->exprs.at[i], project->inputs.at[0]);
        if (expr->kind != EXPR_CONSTANT || expr->type->kind != TYPE_DECIMAL || expr_is_null(expr)) continue;
        int scale = expr->type->scale;
        decimal_strip_zeros(cell_decimal(expr->value, 0), &scale);

        const Type *type = type_decimal(context->arena, expr->type->precision, scale);
        project->exprs.at[i] =
            expr_constant(context->arena, cast_vector(context->arena, expr->value, 1, (Selection){0}, type));
        project->columns.at[i].id = context_new_column(context);
        query->columns.at[i].type = project->columns.at[i].type = type;
    }
}
