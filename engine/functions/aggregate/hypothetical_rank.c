/* hypothetical_rank.c: rank(value) WITHIN GROUP (ORDER BY key) and its like: the rank that a row with this value would
 * have if it joined the group. The arguments come in fours, one for each key. */
#include "engine/functions/aggregate/aggregate_internal.h"
#include "engine/functions/aggregate/value_list.h"

enum { ARG_VALUE, ARG_KEY, ARG_DESCENDING, ARG_NULLS_FIRST, ARGS_PER_KEY };

typedef struct {
    int64_t total, before, tied;
} RankCounts;

/* Negative if the row sorts before the imagined one. */
static int compare_row(Vector *const *args, size_t arg_count, size_t row) {
    for (Vector *const *four = args; four < args + arg_count; four += ARGS_PER_KEY) {
        int order = cell_compare(four[ARG_KEY], row, four[ARG_VALUE], row);
        bool has_null = cell_is_null(four[ARG_KEY], row) || cell_is_null(four[ARG_VALUE], row);
        bool reversed = has_null ? !cell_int(four[ARG_NULLS_FIRST], row) : cell_int(four[ARG_DESCENDING], row);
        if (order) return reversed ? -order : order;
    }
    return 0;
}

static Error *update(const AggregateCall *call, Vector *const *args, Selection rows, char *const *groups,
                     size_t offset) {
    FOR_EACH_ROW (row, rows) {
        RankCounts *counts = STATE_OF(RankCounts, row);
        int order = compare_row(args, call->expr->args.count, row);
        counts->total++;
        counts->before += order < 0;
        counts->tied += order == 0;
    }
    return NULL;
}

static Error *merge(const AggregateCall *call, void *into, const void *from) {
    (void)call;
    RankCounts *a = into;
    const RankCounts *b = from;
    *a = (RankCounts){a->total + b->total, a->before + b->before, a->tied + b->tied};
    return NULL;
}

static Error *finish(const AggregateCall *call, void *state, Vector *out, size_t row) {
    const RankCounts *s = state;
    WindowFunction kind = call->expr->function->mode;
    if (kind == WINDOW_RANK)
        out->ints[row] = s->before + 1;
    else if (kind == WINDOW_PERCENT_RANK)
        out->doubles[row] = s->total ? (double)s->before / (double)s->total : 0;
    else
        out->doubles[row] = (double)(s->before + s->tied + 1) / (double)(s->total + 1);
    return NULL;
}

static const Aggregate RANK = {sizeof(RankCounts), update, merge, .finish = finish, .self_contained = true};

/* A dense rank counts distinct keys, which it collects as structs, of the type in `prepared`. */

static Error *bind_dense(Binding *binding) {
    size_t count = binding->call->args.count / ARGS_PER_KEY;
    const Type **keys = ARENA_ARRAY(binding->arena, const Type *, count);
    for (size_t i = 0; i < count; i++) keys[i] = binding_type(binding, i * ARGS_PER_KEY + ARG_KEY);
    binding->call->prepared = type_struct(binding->arena, count, ARENA_ARRAY(binding->arena, Str, count), keys);
    return NULL;
}

static Error *dense_update(const AggregateCall *call, Vector *const *args, Selection rows, char *const *groups,
                           size_t offset) {
    Vector *keys = vector_create(call->scratch, call->expr->prepared, 0);
    for (size_t i = 0; i < keys->type->child_count; i++) keys->children[i] = args[i * ARGS_PER_KEY + ARG_KEY];
    FOR_EACH_ROW (row, rows)
        if (compare_row(args, call->expr->args.count, row) < 0)
            distinct_values_add(call->state_arena, call->scratch, STATE_OF(DistinctValues, row), keys, row);
    return NULL;
}

static Error *dense_merge(const AggregateCall *call, void *into, const void *from) {
    distinct_values_add_all(call->state_arena, into, from, call->expr->prepared);
    return NULL;
}

static Error *dense_finish(const AggregateCall *call, void *state, Vector *out, size_t row) {
    (void)call;
    out->ints[row] = (int64_t)((const DistinctValues *)state)->count + 1;
    return NULL;
}

static const Aggregate DENSE_RANK = {sizeof(DistinctValues), dense_update, dense_merge, .finish = dense_finish};

enum { FLAGS = FUNCTION_HIDDEN | FUNCTION_TAKES_NULLS };

static const Function ROWS[] = {
    {"within_rank", "(any keys...) -> bigint", .flags = FLAGS, .aggregate = &RANK, .mode = WINDOW_RANK},
    {"within_percent_rank", "(any keys...) -> double", .flags = FLAGS, .aggregate = &RANK, .mode = WINDOW_PERCENT_RANK},
    {"within_cume_dist", "(any keys...) -> double", .flags = FLAGS, .aggregate = &RANK, .mode = WINDOW_CUME_DIST},
    {"within_dense_rank", "(any keys...) -> bigint", .flags = FLAGS, .bind = bind_dense, .aggregate = &DENSE_RANK},
};

const FunctionGroup hypothetical_rank_functions = FUNCTION_GROUP("Aggregates", ROWS);
