#include "engine/functions/nested/item_search.h"

#include "engine/functions/nested/value_set.h"

/* With fewer items or rows than this, comparing each with each is faster than hashing. */
enum { LEAST_TO_HASH = 16, SPARSENESS = 8 };

static ALWAYS_INLINE void search_each_row(Phys phys, const Call *call, Selection rows, uint32_t *found) {
    const Vector *items = call->args[0]->children[0], *values = call->args[1];
    FOR_EACH_ROW (row, rows) {
        Range range = cell_range(call->args[0], row);
        for (uint32_t item = range.start; item < range.start + range.count; item++) {
            if (items->nulls[item] || !cells_equal(phys, items, item, values, row)) continue;
            found[row] = item;
            break;
        }
    }
}

/* All rows share one array, as after a join to a one-row subquery. Their values are hashed, and it is read once. */
static ALWAYS_INLINE void search_shared_items(Phys phys, const Call *call, Selection rows, uint32_t *found) {
    const Vector *items = call->args[0]->children[0], *values = call->args[1];
    ValueSet wanted = value_set_create(call->scratch, values->type, rows.count, SPARSENESS);
    uint32_t *by_slot = arena_alloc(call->scratch, (wanted.mask + 1) * sizeof *by_slot);
    for (size_t slot = 0; slot <= wanted.mask; slot++) by_slot[slot] = NO_ITEM;
    FOR_EACH_ROW (row, rows) value_set_add(phys, call->scratch, &wanted, values, row);

    Range range = cell_range(call->args[0], 0);
    for (uint32_t item = range.start + range.count; item-- > range.start;)
        if (!items->nulls[item]) by_slot[value_set_find(phys, &wanted, items, item)] = item;
    FOR_EACH_ROW (row, rows) found[row] = by_slot[value_set_find(phys, &wanted, values, row)];
}

const uint32_t *item_search(const Call *call) {
    const Vector *lists = call->args[0], *values = call->args[1];
    uint32_t *found = arena_alloc(call->scratch, call->out->capacity * sizeof *found);
    FOR_EACH_ROW (row, call->rows) found[row] = NO_ITEM;

    Selection rows = selection_not_null(call->scratch, selection_not_null(call->scratch, call->rows, lists), values);
    if (rows.count >= LEAST_TO_HASH && vector_is_constant(lists) && cell_range(lists, 0).count >= LEAST_TO_HASH)
        PHYS_SWITCH(values->type->phys, search_shared_items, call, rows, found);
    else
        PHYS_SWITCH(values->type->phys, search_each_row, call, rows, found);
    return found;
}
