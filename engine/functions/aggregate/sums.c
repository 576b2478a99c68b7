/* sums.c: count, sum and avg. */
#include "base/types/decimal.h"
#include "engine/functions/aggregate/aggregate_internal.h"

/* Counting. Rows with a NULL argument never arrive, so count(*), count(x) and count(x, y) are the same code. */

static Error *count_update(const AggregateCall *call, Vector *const *args, Selection rows, char *const *groups,
                           size_t offset) {
    (void)call, (void)args;
    FOR_EACH_ROW (row, rows) ++*STATE_OF(int64_t, row);
    return NULL;
}

static Error *count_merge(const AggregateCall *call, void *into, const void *from) {
    (void)call;
    *(int64_t *)into += *(const int64_t *)from;
    return NULL;
}

static Error *count_finish(const AggregateCall *call, void *state, Vector *out, size_t row) {
    (void)call;
    out->ints[row] = *(int64_t *)state;
    return NULL;
}

static const Aggregate COUNT = {sizeof(int64_t), count_update, count_merge, .finish = count_finish,
                                .self_contained = true};

/* Sums of integers wrap around, as in Hive. */

typedef struct {
    uint64_t sum;
    bool seen;
} IntegerSum;

static Error *integer_update(const AggregateCall *call, Vector *const *args, Selection rows, char *const *groups,
                             size_t offset) {
    (void)call;
    const Vector in = *args[0];
    FOR_EACH_ROW (row, rows) {
        IntegerSum *state = STATE_OF(IntegerSum, row);
        state->sum += (uint64_t)cell_int(&in, row);
        state->seen = true;
    }
    return NULL;
}

static Error *integer_merge(const AggregateCall *call, void *into, const void *from) {
    (void)call;
    IntegerSum *state = into;
    const IntegerSum *other = from;
    state->sum += other->sum;
    state->seen |= other->seen;
    return NULL;
}

static Error *integer_finish(const AggregateCall *call, void *state, Vector *out, size_t row) {
    (void)call;
    const IntegerSum *total = state;
    out->ints[row] = (int64_t)total->sum;
    if (!total->seen) cell_set_null(out, row);
    return NULL;
}

static const Aggregate INTEGER_SUM = {sizeof(IntegerSum), integer_update, integer_merge, .finish = integer_finish,
                                      .self_contained = true};

/* Doubles. */

typedef struct {
    double sum;
    int64_t count;
} DoubleSum;

static Error *double_update(const AggregateCall *call, Vector *const *args, Selection rows, char *const *groups,
                            size_t offset) {
    (void)call;
    const Vector in = *args[0];
    FOR_EACH_ROW (row, rows) {
        DoubleSum *state = STATE_OF(DoubleSum, row);
        state->sum += cell_double(&in, row);
        state->count++;
    }
    return NULL;
}

static Error *double_merge(const AggregateCall *call, void *into, const void *from) {
    (void)call;
    DoubleSum *state = into;
    const DoubleSum *other = from;
    state->sum += other->sum;
    state->count += other->count;
    return NULL;
}

static Error *double_sum(const AggregateCall *call, void *state, Vector *out, size_t row) {
    (void)call;
    const DoubleSum *total = state;
    out->doubles[row] = total->sum;
    if (total->count == 0) cell_set_null(out, row);
    return NULL;
}

static Error *double_average(const AggregateCall *call, void *state, Vector *out, size_t row) {
    const DoubleSum *total = state;
    TRY(double_sum(call, state, out, row));
    if (total->count) out->doubles[row] /= (double)total->count;
    return NULL;
}

static const Aggregate DOUBLE_SUM = {sizeof(DoubleSum), double_update, double_merge, .finish = double_sum,
                                     .self_contained = true};
static const Aggregate DOUBLE_AVERAGE = {sizeof(DoubleSum), double_update, double_merge, .finish = double_average,
                                         .self_contained = true};

/* Exact sums: of decimals, and of integers for their average. */

typedef struct {
    Int128 sum;
    int64_t count;
    int64_t wraps; /* times the sum went past the top of 128 bits, less times it went past the bottom */
} ExactSum;

static void exact_add(ExactSum *state, Int128 value) {
    if (__builtin_add_overflow(state->sum, value, &state->sum)) state->wraps += value > 0 ? 1 : -1;
}

static Error *exact_update(const AggregateCall *call, Vector *const *args, Selection rows, char *const *groups,
                           size_t offset) {
    (void)call;
    const Vector in = *args[0];
    const bool narrow = in.type->phys == PHYS_INT; /* then no number of rows can fill 128 bits */
    FOR_EACH_ROW (row, rows) {
        ExactSum *state = STATE_OF(ExactSum, row);
        if (narrow)
            state->sum += cell_int(&in, row);
        else
            exact_add(state, cell_int128(&in, row));
        state->count++;
    }
    return NULL;
}

static Error *exact_merge(const AggregateCall *call, void *into, const void *from) {
    (void)call;
    ExactSum *state = into;
    const ExactSum *other = from;
    exact_add(state, other->sum);
    state->count += other->count;
    state->wraps += other->wraps;
    return NULL;
}

static Error *exact_sum(const AggregateCall *call, void *state, Vector *out, size_t row) {
    (void)call;
    const ExactSum *total = state;
    if (total->count && !total->wraps && decimal_fits(total->sum, out->type->precision))
        cell_set_decimal(out, row, total->sum);
    else
        cell_set_null(out, row);
    return NULL;
}

/* The whole part and the remainder are scaled apart, since the sum itself may have no room for more digits. */
static Int128 rounded_mean(Int128 sum, int64_t count, int more_digits) {
    Int128 power = DECIMAL_POWERS[more_digits], half = sum < 0 ? -count : count;
    return sum / count * power + (2 * (sum % count) * power + half) / (2 * (Int128)count);
}

static Error *exact_average(const AggregateCall *call, void *state, Vector *out, size_t row) {
    const ExactSum *total = state;
    int more_digits = out->type->scale - call->expr->args.at[0]->type->scale;
    if (total->count == 0 || total->wraps || !decimal_fits(total->sum, DECIMAL_MAX_PRECISION))
        cell_set_null(out, row);
    else if (out->type->kind == TYPE_DOUBLE)
        out->doubles[row] = (double)total->sum / (double)total->count;
    else
        cell_set_decimal(out, row, rounded_mean(total->sum, total->count, more_digits));
    return NULL;
}

static const Aggregate EXACT_SUM = {sizeof(ExactSum), exact_update, exact_merge, .finish = exact_sum,
                                    .self_contained = true};
static const Aggregate EXACT_AVERAGE = {sizeof(ExactSum), exact_update, exact_merge, .finish = exact_average,
                                        .self_contained = true};

/* The digits that Hive adds to a decimal: before the point for its sum, and after the point for its average. */
enum { SUM_DIGITS = 10, AVERAGE_DIGITS = 4 };

static Error *bind_decimal_sum(Binding *binding) {
    const Type *type = binding_type(binding, 0);
    int precision = MIN_OF(type->precision + SUM_DIGITS, DECIMAL_MAX_PRECISION);
    binding->call->type = type_decimal(binding->arena, precision, type->scale);
    return NULL;
}

static Error *bind_decimal_average(Binding *binding) {
    const Type *type = binding_type(binding, 0);
    int more_digits = MIN_OF(AVERAGE_DIGITS, DECIMAL_MAX_PRECISION - type->precision);
    binding->call->type = type_decimal(binding->arena, type->precision + more_digits, type->scale + more_digits);
    return NULL;
}

/* regr_avgy is avg with a second argument, which serves only to drop rows. regr_avgx swaps the two. */
static Error *bind_average_of_x(Binding *binding) {
    ExprList args = binding->call->args;
    return binding_replace(binding, "regr_avgy", EXPR_LIST(binding->arena, args.at[1], args.at[0]));
}

static const Function ROWS[] = {
    {"count", "() -> bigint", .id = FN_COUNT, .aggregate = &COUNT,
     .help = "count(*) is the number of rows; count(x, ...) the number in which no argument is NULL.",
     .example = {"SELECT count(*), count(x) FROM (SELECT explode(array(1, NULL, 3)) AS x) t", "3\t2"}},
    {"count", "(any x...) -> bigint", .id = FN_COUNT, .aggregate = &COUNT},
    {"sum", "(integer x) -> bigint", .id = FN_SUM, .aggregate = &INTEGER_SUM,
     .help = "The total. Integers wrap around; a decimal gains 10 digits, and is NULL if it still overflows.",
     .example = {"SELECT sum(x) FROM (SELECT explode(array(1, NULL, 3)) AS x) t", "4"}},
    {"sum", "(decimal x) -> decimal", .id = FN_SUM, .bind = bind_decimal_sum, .aggregate = &EXACT_SUM},
    {"sum", "(primitive x) -> double", .id = FN_SUM, .bind = bind_as_doubles, .aggregate = &DOUBLE_SUM},
    {"avg", "(integer x) -> double", .aggregate = &EXACT_AVERAGE,
     .help = "The mean. That of decimals has four more digits after the point.",
     .example = {"SELECT avg(x) FROM (SELECT explode(array(1, NULL, 4)) AS x) t", "2.5"}},
    {"avg", "(decimal x) -> decimal", .bind = bind_decimal_average, .aggregate = &EXACT_AVERAGE},
    {"avg", "(primitive x) -> double", .bind = bind_as_doubles, .aggregate = &DOUBLE_AVERAGE},
    {"regr_count", "(primitive y, primitive x) -> bigint", .bind = bind_as_doubles, .aggregate = &COUNT,
     .help = "The number of rows in which neither y nor x is NULL.",
     .example = {"SELECT regr_count(y, x) FROM (SELECT stack(2, 1, 2, 3, NULL) AS (y, x)) t", "1"}},
    {"regr_avgx", "(primitive y, primitive x) -> numeric", .bind = bind_average_of_x, .aggregate = &DOUBLE_AVERAGE,
     .help = "The mean of x over the rows in which y is not NULL.",
     .example = {"SELECT regr_avgx(y, x) FROM (SELECT stack(2, 1, 2, NULL, 4) AS (y, x)) t", "2.0"}},
    {"regr_avgy", "(decimal y, primitive x) -> decimal", .bind = bind_decimal_average, .aggregate = &EXACT_AVERAGE,
     .help = "The mean of y over the rows in which x is not NULL.",
     .example = {"SELECT regr_avgy(y, x) FROM (SELECT stack(2, 1, 2, 3, NULL) AS (y, x)) t", "1.0"}},
    {"regr_avgy", "(primitive y, primitive x) -> double", .bind = bind_as_doubles, .aggregate = &DOUBLE_AVERAGE},
};

const FunctionGroup sum_functions = FUNCTION_GROUP("Aggregates", ROWS);
