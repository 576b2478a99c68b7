/* collect.c: collect_list and collect_set. */
#include "base/limits.h"
#include "engine/functions/aggregate/aggregate_internal.h"
#include "engine/functions/aggregate/value_list.h"
#include "engine/functions/nested/value_set.h"

/* The list must be in the scratch arena. */
static Error *unpack(const AggregateCall *call, ValueList list, Vector *out, size_t row) {
    if (list.size >= UINT32_MAX ||
        (list.size > LIMIT_ARRAY_ITEMS && value_list_count(&list, out->type->children[0]) > LIMIT_ARRAY_ITEMS))
        return error_at(ERROR_LIMIT, call->expr->span, "%s would make an array of more than %zu items, or 4 GiB",
                        call->expr->function->name, LIMIT_ARRAY_ITEMS);
    value_list_unpack(call->scratch, &list, out, row);
    return NULL;
}

static Error *list_update(const AggregateCall *call, Vector *const *args, Selection rows, char *const *groups,
                          size_t offset) {
    FOR_EACH_ROW (row, rows) __builtin_prefetch(STATE_OF(ValueChain, row)->next); /* many misses can then overlap */
    FOR_EACH_ROW (row, rows) value_chain_add(call->state_arena, STATE_OF(ValueChain, row), args[0], row);
    return NULL;
}

static Error *list_merge(const AggregateCall *call, void *into, const void *from) {
    value_chain_add_all(call->state_arena, into, from);
    return NULL;
}

static Error *list_finish(const AggregateCall *call, void *state, Vector *out, size_t row) {
    return unpack(call, value_chain_join(call->scratch, state), out, row);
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
    ValueList list = ((const DistinctValues *)state)->list;
    list.bytes = arena_copy(call->scratch, list.bytes, list.size);
    if (!type_has_map(out->type)) return unpack(call, list, out, row);

    Vector *all = vector_create(call->scratch, out->type, 1);
    TRY(unpack(call, list, all, 0));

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
