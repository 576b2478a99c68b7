/* collect.c: collect_list and collect_set. */
#include "base/limits.h"
#include "engine/functions/aggregate/aggregate_internal.h"
#include "engine/functions/aggregate/value_list.h"
#include "engine/functions/nested/value_set.h"

static inline Error *check_count(const AggregateCall *call, size_t count) {
    if (LIKELY(count <= LIMIT_ARRAY_ITEMS)) return NULL;
    return error_at(ERROR_LIMIT, call->expr->span, "%s would make an array of more than %zu items",
                    call->expr->function->name, LIMIT_ARRAY_ITEMS);
}

static Error *list_update(const AggregateCall *call, Vector *const *args, Selection rows, char *const *groups,
                          size_t offset) {
    FOR_EACH_ROW (row, rows) __builtin_prefetch(STATE_OF(ValueChain, row)->next); /* many misses can then overlap */
    FOR_EACH_ROW (row, rows) {
        TRY(check_count(call, STATE_OF(ValueChain, row)->count + 1));
        value_chain_add(call->state_arena, STATE_OF(ValueChain, row), args[0], row);
    }
    return NULL;
}

static Error *list_merge(const AggregateCall *call, void *into, const void *from) {
    TRY(check_count(call, ((const ValueChain *)into)->count + ((const ValueChain *)from)->count));
    value_chain_add_all(call->state_arena, into, from);
    return NULL;
}

static Error *list_finish(const AggregateCall *call, void *state, Vector *out, size_t row) {
    ValueList list = value_chain_join(call->scratch, state);
    value_list_unpack(call->scratch, &list, ((const ValueChain *)state)->count, out, row);
    return NULL;
}

static Error *set_update(const AggregateCall *call, Vector *const *args, Selection rows, char *const *groups,
                         size_t offset) {
    FOR_EACH_ROW (row, rows)
        distinct_values_add(call->state_arena, call->scratch, STATE_OF(DistinctValues, row), args[0], row);
    return NULL;
}

static Error *set_merge(const AggregateCall *call, void *into, const void *from) {
    distinct_values_add_all(call->state_arena, into, from, call->expr->type->children[0]);
    return NULL;
}

/* Equal maps are packed differently if their entries are in another order, so those repeats are dropped here. */
static Error *set_finish(const AggregateCall *call, void *state, Vector *out, size_t row) {
    const DistinctValues *set = state;
    TRY(check_count(call, set->count));
    ValueList list = {arena_copy(call->scratch, set->list.bytes, set->list.size), set->list.size};
    if (!type_has_map(out->type)) {
        value_list_unpack(call->scratch, &list, set->count, out, row);
        return NULL;
    }

    Vector *all = vector_create(call->scratch, out->type, 1);
    value_list_unpack(call->scratch, &list, set->count, all, 0);
    ValueSet seen = value_set_create(call->scratch, out->type->children[0], all->item_count, 2);
    for (size_t item = 0; item < all->item_count; item++)
        if (value_set_add(PHYS_LIST, call->scratch, &seen, all->children[0], item))
            cell_copy(call->scratch, out->children[0], vector_add_items(call->scratch, out, row, 1), all->children[0],
                      item);
    return NULL;
}

static const Aggregate COLLECT_LIST = {sizeof(ValueChain), list_update, list_merge, .finish = list_finish};
static const Aggregate COLLECT_SET = {sizeof(DistinctValues), set_update, set_merge, .finish = set_finish};

static const Function ROWS[] = {
    {"collect_list", "(T x) -> array<T>", .aggregate = &COLLECT_LIST,
     .help = "The values that are not NULL, as an array.",
     .example = {"SELECT collect_list(x) FROM (SELECT explode(array(2, NULL, 1, 2)) AS x) t", "[2,1,2]"}},
    {"collect_set", "(T x) -> array<T>", .aggregate = &COLLECT_SET,
     .help = "The distinct values that are not NULL, as an array.",
     .example = {"SELECT collect_set(x) FROM (SELECT explode(array(2, NULL, 1, 2)) AS x) t", "[2,1]"}},
};

const FunctionGroup collect_functions = FUNCTION_GROUP("Aggregates", ROWS);
