/* percentiles.c: percentiles, exact and estimated, and histograms. */
#include "base/limits.h"
#include "engine/functions/aggregate/aggregate_internal.h"
#include "engine/functions/aggregate/histogram.h"
#include "engine/functions/aggregate/quickselect.h"
#include "engine/functions/aggregate/value_list.h"

#include <math.h>

enum { DEFAULT_BINS = 10000 };

/* The constant arguments. */
typedef struct {
    const double *fractions;
    size_t fraction_count;
    bool descending;
    size_t bins;
} PercentileOptions;

static Error *bind_options(Binding *binding, PercentileOptions **out) {
    binding->call->prepared = *out = ARENA_NEW(binding->arena, PercentileOptions);
    return binding_as_double(binding, 0);
}

/* The second argument is a fraction or an array of them, and the result is a double or an array to match. */
static Error *bind_fractions(Binding *binding, PercentileOptions **out) {
    TRY(bind_options(binding, out));
    const Type *type = type_of(TYPE_DOUBLE), *given = binding_type(binding, 1);
    bool several = given->kind == TYPE_ARRAY;
    if (type_is_nested(several ? given->children[0] : given))
        return binding_mismatch(binding, 1, "a number or an array of numbers");

    binding->call->type = several ? type_array(binding->arena, type) : type;
    TRY(binding_cast(binding, 1, binding->call->type));
    const Vector *fractions = binding_constant(binding, 1);
    Range range = fractions && several ? cell_range(fractions, 0) : (Range){0, 1};
    if (fractions && several) fractions = fractions->children[0];
    for (size_t k = range.start; k < range.start + range.count; k++)
        if (!fractions || cell_is_null(fractions, k) || !(fractions->doubles[k] >= 0 && fractions->doubles[k] <= 1))
            return error_at(ERROR_SEMANTIC, binding->call->args.at[1]->span,
                            "a percentile must be a constant from 0 to 1");

    (*out)->fractions = range.count ? &fractions->doubles[range.start] : NULL;
    (*out)->fraction_count = range.count;
    return NULL;
}

/* Where the answers for a row go, one for each fraction. */
static double *answers(const AggregateCall *call, Vector *out, size_t row) {
    if (out->type->kind != TYPE_ARRAY) return &out->doubles[row];
    size_t first =
        vector_add_items(call->scratch, out, row, ((const PercentileOptions *)call->expr->prepared)->fraction_count);
    return &out->children[0]->doubles[first];
}

/* Exact percentiles keep every value. */

static Error *bind_exact(Binding *binding) {
    PercentileOptions *options;
    TRY(bind_fractions(binding, &options));
    const Vector *descending = binding_constant(binding, 2);
    options->descending = descending && cell_int(descending, 0);
    return NULL;
}

static Error *finish_sorted(const AggregateCall *call, size_t count, RankedValue *value_at, void *values, Vector *out,
                            size_t row) {
    if (count == 0) {
        cell_set_null(out, row);
        return NULL;
    }

    const PercentileOptions *options = call->expr->prepared;
    double *answer = answers(call, out, row);
    for (size_t i = 0; i < options->fraction_count; i++) {
        double rank = (double)(count - 1) * options->fractions[i];
        if (expr_calls(call->expr, FN_PERCENTILE_DISC)) rank = ceil(rank);
        size_t before = (size_t)floor(rank), after = (size_t)ceil(rank);
        double a = value_at(values, options->descending ? count - 1 - before : before);
        double b = before == after ? a : value_at(values, options->descending ? count - 1 - after : after);
        answer[i] = a == b ? a : (ceil(rank) - rank) * a + (rank - floor(rank)) * b;
    }
    return NULL;
}

static Error *exact_update(const AggregateCall *call, Vector *const *args, Selection rows, char *const *groups,
                           size_t offset) {
    const Vector in = *args[0];
    FOR_EACH_ROW (row, rows)
        *(double *)value_list_extend(call->state_arena, STATE_OF(ValueList, row), sizeof(double)) =
            cell_double(&in, row);
    return NULL;
}

static Error *exact_merge(const AggregateCall *call, void *into, const void *from) {
    const ValueList *other = from;
    if (other->size) memcpy(value_list_extend(call->state_arena, into, other->size), other->bytes, other->size);
    return NULL;
}

static double select_rank(void *state, size_t rank) {
    const ValueList *list = state;
    return order_statistic((double *)list->bytes, list->size / sizeof(double), rank);
}

static Error *exact_finish(const AggregateCall *call, void *state, Vector *out, size_t row) {
    return finish_sorted(call, ((const ValueList *)state)->size / sizeof(double), select_rank, state, out, row);
}

static const Aggregate EXACT = {sizeof(ValueList), exact_update, exact_merge, exact_finish,
                                .finish_sorted = finish_sorted};

/* Estimates keep a histogram. */

static Error *bind_bins(Binding *binding, size_t arg, PercentileOptions *options) {
    const Vector *bins = binding_constant(binding, arg);
    options->bins = bins ? (size_t)cell_int(bins, 0) : DEFAULT_BINS;
    if (options->bins >= 2 && options->bins <= LIMIT_ARRAY_ITEMS) return NULL;
    return error_at(ERROR_SEMANTIC, binding->call->args.at[arg]->span, "the number of bins must be from 2 to %zu",
                    LIMIT_ARRAY_ITEMS);
}

static Error *bind_estimate(Binding *binding) {
    PercentileOptions *options;
    TRY(bind_fractions(binding, &options));
    return bind_bins(binding, 2, options);
}

static Error *bind_histogram(Binding *binding) {
    PercentileOptions *options;
    TRY(bind_options(binding, &options));
    return bind_bins(binding, 1, options);
}

static size_t bins_of(const AggregateCall *call) {
    return ((const PercentileOptions *)call->expr->prepared)->bins;
}

static Error *estimate_update(const AggregateCall *call, Vector *const *args, Selection rows, char *const *groups,
                              size_t offset) {
    FOR_EACH_ROW (row, rows)
        histogram_add(call->state_arena, call->scratch, STATE_OF(Histogram, row), bins_of(call),
                      (Bin){cell_double(args[0], row), 1});
    return NULL;
}

static Error *estimate_merge(const AggregateCall *call, void *into, const void *from) {
    const Histogram *other = from;
    ((Histogram *)into)->compressed |= other->compressed;
    for (size_t i = 0; i < other->bins.count; i++)
        histogram_add(call->state_arena, call->scratch, into, bins_of(call), other->bins.at[i]);
    return NULL;
}

static Error *estimate_finish(const AggregateCall *call, void *state, Vector *out, size_t row) {
    const PercentileOptions *options = call->expr->prepared;
    BinList bins = histogram_bins(call->scratch, state, options->bins);
    if (bins.count == 0) {
        cell_set_null(out, row);
        return NULL;
    }
    double *answer = answers(call, out, row);
    for (size_t i = 0; i < options->fraction_count; i++) answer[i] = histogram_quantile(bins, options->fractions[i]);
    return NULL;
}

static Error *histogram_finish(const AggregateCall *call, void *state, Vector *out, size_t row) {
    BinList bins = histogram_bins(call->scratch, state, bins_of(call));
    size_t first = vector_add_items(call->scratch, out, row, bins.count);
    Vector *const *fields = out->children[0]->children;
    for (size_t i = 0; i < bins.count; i++) {
        fields[0]->doubles[first + i] = bins.at[i].center;
        fields[1]->doubles[first + i] = bins.at[i].weight;
    }
    if (bins.count == 0) cell_set_null(out, row);
    return NULL;
}

static const Aggregate ESTIMATE = {sizeof(Histogram), estimate_update, estimate_merge, .finish = estimate_finish};
static const Aggregate HISTOGRAM = {sizeof(Histogram), estimate_update, estimate_merge, .finish = histogram_finish};

#define OVER_VALUES(call) "SELECT " call " FROM (SELECT explode(array(10, 20, 40, 50)) AS x) t"

static const Function ROWS[] = {
    {"percentile", "(integer x, const any p) -> any", .bind = bind_exact, .aggregate = &EXACT,
     .help = "The exact percentile p, from 0 to 1, of integers, interpolated between neighbours. An array of p gives "
             "an array.",
     .example = {OVER_VALUES("percentile(x, array(0, 0.5))"), "[10.0,30.0]"}},
    {"percentile_cont", "(numeric x, const any p, [const boolean descending]) -> any", .bind = bind_exact,
     .aggregate = &EXACT,
     .help = "As percentile, for any numbers. Also written percentile_cont(p) WITHIN GROUP (ORDER BY x).",
     .example = {OVER_VALUES("percentile_cont(0.5) WITHIN GROUP (ORDER BY x)"), "30.0"}},
    {"percentile_disc", "(numeric x, const any p, [const boolean descending]) -> any", .id = FN_PERCENTILE_DISC,
     .bind = bind_exact, .aggregate = &EXACT,
     .help = "As percentile_cont, but takes the later of two neighbours rather than a value between them.",
     .example = {OVER_VALUES("percentile_disc(0.5) WITHIN GROUP (ORDER BY x DESC)"), "20.0"}},
    {"percentile_approx", "(primitive x, const any p, [const bigint bins]) -> any", .bind = bind_estimate,
     .aggregate = &ESTIMATE,
     .help = "Estimates the percentile p, or an array of them, in bounded memory: from a histogram of 10,000 bins by "
             "default.",
     .example = {OVER_VALUES("percentile_approx(x, 0.5)"), "20.0"}},
    {"histogram_numeric", "(primitive x, const int bins) -> array<struct<x:double,y:double>>", .bind = bind_histogram,
     .aggregate = &HISTOGRAM, .help = "A histogram with bins of uneven width: the center x and the height y of each.",
     .example = {OVER_VALUES("histogram_numeric(x, 2)"), "[{\"x\":15.0,\"y\":2.0},{\"x\":45.0,\"y\":2.0}]"}},
};

const FunctionGroup percentile_functions = FUNCTION_GROUP("Statistics", ROWS);
