/* hash_aggregate.c: the operator for GROUP BY. It feeds an aggregator, and turns the finished groups into rows.
 *
 * For ROLLUP, CUBE and GROUPING SETS there can be an aggregator for each set. Only the finest groups the input's rows.
 * Each of the others merges the groups of its *smallest parent* (Agarwal et al., "On the Computation of
 * Multidimensional Aggregates", 1996), of which there are usually far fewer. For ROLLUP (year, month, day):
 *
 *     rows ---> (year, month, day) ---> (year, month) ---> (year) ---> () */
#include "engine/executor/aggregate/aggregate_call.h"
#include "engine/executor/aggregate/aggregator.h"
#include "engine/executor/operators.h"
#include "engine/executor/projection.h"

typedef struct HashAggregate HashAggregate;

typedef struct GroupingSet GroupingSet;
struct GroupingSet {
    const HashAggregate *node;
    const Vector **constants; /* by key of the node: its value in this set, or NULL if the set groups by it */
    IndexList keys;           /* those that it groups by */
    Aggregator *aggregator;
    LIST(GroupingSet *) children;
};

struct HashAggregate {
    Sink sink;
    ExecContext *exec;
    const Plan *plan;
    Sink *output;
    Projection *projection;
    AggregatorSpec spec; /* of the finest set */
    GroupingSet *finest;
};

static Error *push(Sink *sink, Worker *worker, const Batch *batch) {
    HashAggregate *node = (HashAggregate *)sink;
    Batch slots;
    TRY(projection_apply(node->projection, worker, batch, &slots));
    return aggregator_add(node->finest->aggregator, worker, &slots);
}

/* Finished groups. `row` has a column for each of the node's. */

static Error *add_to_child(const GroupingSet *child, Worker *worker, const Batch *row, char *const *groups) {
    Batch slots = batch_create(worker->scratch, child->keys.count + 1, row->count);
    for (size_t i = 0; i < child->keys.count; i++) slots.columns[i] = row->columns[child->keys.at[i]];
    Vector *states = vector_create(worker->scratch, type_of(TYPE_BINARY), row->count);
    for (size_t k = 0; k < row->count; k++) states->strs[k] = (Str){groups[k], child->node->spec.states_size};
    slots.columns[child->keys.count] = states;
    return aggregator_add(child->aggregator, worker, &slots);
}

static Error *emit_groups(void *state, Worker *worker, Arena *state_arena, const Batch *keys, char *const *groups) {
    const GroupingSet *set = state;
    const HashAggregate *node = set->node;
    Batch row = batch_create(worker->scratch, node->plan->columns.count, keys->count);
    for (size_t i = 0; i < node->plan->aggregate.key_count; i++) row.columns[i] = (Vector *)set->constants[i];
    for (size_t i = 0; i < set->keys.count; i++) row.columns[set->keys.at[i]] = keys->columns[i];
    for (size_t i = 0; i < set->children.count; i++) TRY(add_to_child(set->children.at[i], worker, &row, groups));

    for (size_t i = 0; i < node->spec.calls.count; i++) {
        const AggregateColumn *column = &node->spec.calls.at[i];
        AggregateCall call = {column->expr, state_arena, worker->scratch};
        Vector *results = row.columns[column->position] = vector_create(worker->scratch, column->expr->type, row.count);
        for (size_t k = 0; k < row.count; k++)
            TRY(column->expr->function->aggregate->finish(&call, groups[k] + column->offset, results, k));
    }
    return sink_push(node->output, worker, &row);
}

/* Outputs a set and those below it. `memory` holds its aggregator, and is cleared as soon as that is done with. */
static Error *finish_set(GroupingSet *set, Arena *arena, Arena *memory) {
    const HashAggregate *node = set->node;
    Arena **child_memory = ARENA_ARRAY(arena, Arena *, set->children.count);
    for (size_t i = 0; i < set->children.count; i++) {
        GroupingSet *child = set->children.at[i];
        AggregatorSpec spec = {.calls = node->spec.calls, .states_size = node->spec.states_size, .merges_states = true};
        for (size_t k = 0; k < child->keys.count; k++) {
            LIST_PUSH(arena, &spec.key_slots, k);
            LIST_PUSH(arena, &spec.slot_types, node->plan->columns.at[child->keys.at[k]].type);
        }
        LIST_PUSH(arena, &spec.slot_types, type_of(TYPE_BINARY));
        child_memory[i] = arena_create_child(arena);
        child->aggregator = aggregator_create(node->exec, child_memory[i], node->plan, spec);
    }

    TRY(aggregator_finish(set->aggregator, node->output, emit_groups, set));
    arena_reset(memory);
    for (size_t i = 0; i < set->children.count; i++) TRY(finish_set(set->children.at[i], arena, child_memory[i]));
    return NULL;
}

/* Setting up. */

/* One of the Expand's sets, or without an Expand, the set of all keys. */
static GroupingSet set_create(const HashAggregate *node, Arena *arena, const Plan *expand, size_t number) {
    size_t key_count = node->plan->aggregate.key_count;
    GroupingSet set = {.node = node, .constants = ARENA_ARRAY(arena, const Vector *, key_count)};
    for (size_t key = 0; key < key_count; key++) {
        for (size_t i = 0; expand && i < expand->columns.count; i++) {
            const Expr *value = expand->exprs.at[number * expand->columns.count + i];
            if (expand->columns.at[i].id == node->plan->exprs.at[key]->column && value->kind == EXPR_CONSTANT)
                set.constants[key] = value->value;
        }
        if (!set.constants[key]) LIST_PUSH(arena, &set.keys, key);
    }
    return set;
}

static bool is_within(const GroupingSet *set, const GroupingSet *other) {
    for (size_t i = 0; i < set->keys.count; i++)
        if (other->constants[set->keys.at[i]]) return false;
    return true;
}

/* Makes the tree of sets, and returns the plan whose rows the finest is to group. */
static const Plan *plan_sets(HashAggregate *node, Arena *arena) {
    const Plan *input = node->plan->inputs.at[0], *expand = node->plan->aggregate.cascades ? input : NULL;
    size_t count = expand ? expand->expand.set_count : 1;
    GroupingSet *sets = node->finest = ARENA_ARRAY(arena, GroupingSet, count);
    for (size_t i = 0; i < count; i++) {
        sets[i] = set_create(node, arena, expand, i);
        if (sets[i].keys.count > node->finest->keys.count) node->finest = &sets[i];
    }
    if (!expand) return input;

    for (GroupingSet *set = sets; set < sets + count; set++) {
        GroupingSet *parent = node->finest;
        for (GroupingSet *other = sets; other < sets + count; other++)
            if (other->keys.count > set->keys.count && other->keys.count < parent->keys.count && is_within(set, other))
                parent = other;
        if (set != node->finest) LIST_PUSH(arena, &parent->children, set);
    }

    Plan *one_set = arena_copy(arena, expand, sizeof *expand);
    size_t width = expand->columns.count;
    one_set->expand.set_count = 1;
    one_set->exprs = expr_list(arena, expand->exprs.at + (size_t)(node->finest - sets) * width, width);
    return one_set;
}

static Payload plan_payload(HashAggregate *node, Arena *arena) {
    const Plan *plan = node->plan;
    AggregatorSpec *spec = &node->spec;
    Payload payload = {0};
    for (size_t i = 0; i < node->finest->keys.count; i++)
        LIST_PUSH(arena, &spec->key_slots, payload_add(arena, &payload, plan->exprs.at[node->finest->keys.at[i]]));

    for (size_t i = plan->aggregate.key_count; i < plan->exprs.count; i++) {
        if (!column_set_has(node->output->needed, plan->columns.at[i].id)) continue;
        const Expr *call = plan->exprs.at[i];
        const size_t *arg_slots = payload_add_arguments(arena, &payload, call);
        LIST_PUSH(arena, &spec->calls, (AggregateColumn){call, i, spec->states_size, arg_slots});
        spec->states_size += aggregate_state_size(call);
    }
    spec->slot_types = payload.types;
    return payload;
}

Error *hash_aggregate_run(ExecContext *exec, Arena *arena, const Plan *plan, Sink *sink) {
    HashAggregate node = {.sink = {.push = push, .sees_order = true}, .exec = exec, .plan = plan, .output = sink};
    const Plan *input = plan_sets(&node, arena);
    Payload payload = plan_payload(&node, arena);
    expr_list_columns(arena, payload.exprs, &node.sink.needed);
    node.projection = payload_projection(exec, arena, &payload, plan_output(arena, input));
    Arena *memory = arena_create_child(arena);
    node.finest->aggregator = aggregator_create(exec, memory, plan, node.spec);
    if (plan->aggregate.key_count == 0) aggregator_add_empty_group(node.finest->aggregator);

    TRY(operator_run(exec, input, &node.sink));
    return finish_set(node.finest, arena, memory);
}
