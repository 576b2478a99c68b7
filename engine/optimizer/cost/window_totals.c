/* window_totals.c: spares the sort of a window that only gives each row the totals of its partition, as for a share:
 *
 *     Window sum(price) partition by shop              Join on shop <=> shop
 *     `- Scan sales                           ==>      |- Scan sales
 *                                                      `- Group by shop: sum(price)
 *                                                         `- Scan sales
 *
 * That pays if the partitions are few, and the input is one table, of which the second scan reads few columns. */
#include "base/limits.h"
#include "engine/optimizer/cost/cardinality.h"
#include "engine/optimizer/rewrite/conditions.h"

enum { LEAST_BATCHES = 32, LEAST_PARTITION_ROWS = 8 };

bool window_has_only_totals(const Plan *plan) {
    if (plan->kind != PLAN_WINDOW || plan->window.orders.count || expr_list_is_volatile(plan->exprs)) return false;
    ExprList calls = plan_calls(plan);
    for (size_t i = 0; i < calls.count; i++) {
        Frame frame = plan->window.frames.at[i];
        if (!calls.at[i]->function->aggregate || calls.at[i]->distinct || frame.start != INT64_MIN ||
            frame.end != INT64_MAX)
            return false;
    }
    return equal_means_same_for_all(plan_keys(plan)) && plan_only_scans(plan->inputs.at[0]);
}

static Error *join_to_totals(Plan **slot, void *state) {
    Optimizer *optimizer = state;
    Context *context = optimizer->context;
    const Plan *window = *slot;
    if (!window_has_only_totals(window)) return NULL;
    Plan *input = window->inputs.at[0], *copy;
    ExprList own_keys = plan_keys(window);
    if (input->estimated_rows < LEAST_BATCHES * optimizer->batch_rows ||
        input->estimated_rows < LEAST_PARTITION_ROWS * estimate_groups(optimizer, own_keys, input->estimated_rows))
        return NULL;

    ExprList calls = window->exprs, conditions = {0};
    TRY(build_copy(context, input, &calls, &(size_t){LIMIT_EXPANDED_NODES}, &copy));
    ExprList keys = expr_take(optimizer->arena, &calls, own_keys.count);
    Plan *totals = build_groups(context, copy, &keys);
    for (size_t i = 0; i < calls.count; i++) {
        LIST_PUSH(optimizer->arena, &totals->columns, window->columns.at[i]);
        LIST_PUSH(optimizer->arena, &totals->exprs, calls.at[i]);
    }

    for (size_t i = 0; i < keys.count; i++)
        LIST_PUSH(optimizer->arena, &conditions, BUILD_CALL(context, "<=>", own_keys.at[i], keys.at[i]));
    *slot = build_join(context, JOIN_INNER, input, totals, conditions);
    estimate_plan(optimizer, *slot);
    (*slot)->estimated_rows = input->estimated_rows;
    return NULL;
}

Error *join_windows_to_totals(Optimizer *optimizer, Plan **slot) {
    return plan_rewrite(slot, join_to_totals, optimizer);
}
