/* distinct.c: the executor has no DISTINCT aggregates; two levels of GROUP BY do their work.
 *
 *     SELECT k, count(DISTINCT x), count(*) FROM t GROUP BY k
 *     SELECT k, count(x), sum(n) FROM (SELECT k, x, count(*) AS n FROM t GROUP BY k, x) GROUP BY k
 *
 * That does not serve for DISTINCT over different arguments, nor for a plain call that cannot be made of its parts.
 * Then each row is first expanded into numbered *copies*: one for each list of DISTINCT arguments, and one
 * for the plain calls. Groups of different copies stay apart in the first level, and each call of the second takes only
 * its own copy's. */
#include "engine/functions/aggregate/two_phase.h"
#include "engine/optimizer/passes.h"

typedef struct {
    ExprList written; /* the arguments */
    ExprList args;    /* the same, over the columns that the first level groups by */
} RowCopy;

typedef struct {
    Context *context;
    Arena *arena;
    Plan *second;         /* the original node */
    Plan *operands;       /* computes every key and argument, once */
    ExprList keys;        /* of the first level */
    LIST(RowCopy) copies; /* the DISTINCT ones; the plain calls' number comes after these */
    ExprList plain_args;
    const Expr *copy_number; /* NULL if rows are not expanded */
} DistinctSplit;

static const Expr *plain_call(Arena *arena, const Expr *call, ExprList args) {
    Expr *plain = arena_copy(arena, call, sizeof *call);
    plain->args = args;
    plain->distinct = false;
    return plain;
}

/* Operands. Their columns keep their ids through the levels above. */

/* Constants stay in the call, which may demand them. But a DISTINCT call needs a column, to be NULL in other copies. */
static ExprList add_arguments(DistinctSplit *split, const Expr *call) {
    ExprList args = {0};
    for (size_t i = 0; i < call->args.count; i++) {
        const Expr *arg = call->args.at[i];
        bool stays = arg->kind == EXPR_CONSTANT && (i > 0 || !call->distinct);
        LIST_PUSH(split->arena, &args, stays ? arg : build_output(split->context, split->operands, (Str){0}, arg));
    }
    return args;
}

static size_t copy_of(DistinctSplit *split, const Expr *call) {
    for (size_t i = 0; i < split->copies.count; i++)
        if (expr_list_equal(split->copies.at[i].written, call->args)) return i;
    LIST_PUSH(split->arena, &split->copies, (RowCopy){call->args, add_arguments(split, call)});
    return split->copies.count - 1;
}

static void add_columns(Arena *arena, ExprList *list, ExprList exprs) {
    for (size_t i = 0; i < exprs.count; i++)
        if (exprs.at[i]->kind == EXPR_COLUMN) LIST_PUSH(arena, list, exprs.at[i]);
}

static void pass_columns(Arena *arena, Plan *plan, ExprList columns) {
    for (size_t i = 0; i < columns.count; i++)
        LIST_PUSH(arena, &plan->columns, (PlanColumn){.id = columns.at[i]->column, .type = columns.at[i]->type});
}

/* Expansion. Copies take turns in the same columns, so that a row stays narrow however many there are. */

/* Moves the copy's arguments into shared columns, making more if need be. Returns what it puts in each, or NULL. */
static ExprList share_columns(DistinctSplit *split, RowCopy *copy, ExprList *shared) {
    Arena *arena = split->arena;
    size_t room = shared->count + copy->args.count;
    ExprList values = {ARENA_ARRAY(arena, const Expr *, room), room, room};
    for (size_t i = 0; i < copy->args.count; i++) {
        const Expr *arg = copy->args.at[i];
        if (arg->kind != EXPR_COLUMN) continue;
        size_t at = 0;
        while (at < shared->count && (values.at[at] || !type_equal(shared->at[at]->type, arg->type))) at++;
        if (at == shared->count)
            LIST_PUSH(arena, shared, expr_column(arena, context_new_column(split->context), arg->type));
        values.at[at] = arg;
        copy->args.at[i] = shared->at[at];
    }
    return values;
}

static void add_values(Arena *arena, Plan *expand, ExprList columns, ExprList values) {
    for (size_t i = 0; i < columns.count; i++)
        LIST_PUSH(arena, &expand->exprs,
                  i < values.count && values.at[i] ? values.at[i] : expr_null(arena, columns.at[i]->type));
}

static Plan *expand_copies(DistinctSplit *split, bool has_plain) {
    Arena *arena = split->arena;
    size_t count = split->copies.count;
    ExprList shared = {0}, *values = ARENA_ARRAY(arena, ExprList, count + 1);
    for (size_t copy = 0; copy < count; copy++) values[copy] = share_columns(split, &split->copies.at[copy], &shared);

    Plan *expand = plan_create(arena, PLAN_EXPAND, split->operands);
    expand->expand.set_count = count + has_plain;
    for (size_t copy = 0; copy < expand->expand.set_count; copy++) {
        expr_append(arena, &expand->exprs, split->keys);
        add_values(arena, expand, shared, values[copy]);
        add_values(arena, expand, split->plain_args, copy == count ? split->plain_args : (ExprList){0});
        LIST_PUSH(arena, &expand->exprs, expr_int(arena, TYPE_INT, (int64_t)copy));
    }
    expr_append(arena, &split->keys, shared);
    pass_columns(arena, expand, split->keys);
    pass_columns(arena, expand, split->plain_args);
    PlanColumn number = build_column(split->context, STR("copy"), type_of(TYPE_INT));
    LIST_PUSH(arena, &expand->columns, number);
    split->copy_number = plan_column_expr(arena, number);
    LIST_PUSH(arena, &split->keys, split->copy_number);
    return expand;
}

/* The two levels. */

static const Expr *only_in_copy(const DistinctSplit *split, size_t copy, const Expr *value) {
    if (!split->copy_number) return value;
    const Expr *number = expr_int(split->arena, TYPE_INT, (int64_t)copy);
    return build_if(split->context, BUILD_CALL(split->context, "=", split->copy_number, number), value,
                    expr_null(split->arena, value->type));
}

static const Expr *finish_distinct(DistinctSplit *split, const Expr *call) {
    size_t copy = copy_of(split, call);
    ExprList args = expr_list(split->arena, split->copies.at[copy].args.at, call->args.count);
    args.at[0] = only_in_copy(split, copy, args.at[0]);
    return plain_call(split->arena, call, args);
}

/* Computes a plain call in the first level, and gives the call that makes the result of that in the second. */
static const Expr *finish_plain(const DistinctSplit *split, const Expr *call) {
    Context *context = split->context;
    Plan *first = split->second->inputs.at[0];
    if (!split->copy_number)
        return aggregate_final(split->arena, call,
                               build_output(context, first, (Str){0}, aggregate_partial(split->arena, call)));
    const Expr *whole = build_output(context, first, (Str){0}, call);
    return BUILD_CALL(context, "any_value", only_in_copy(split, split->copies.count, whole));
}

static Plan *first_level(DistinctSplit *split) {
    Arena *arena = split->arena;
    Plan *second = split->second, *input = split->operands;
    bool has_plain = false, all_of_parts = true;
    for (size_t i = 0; i < second->exprs.count; i++) {
        const Expr **expr = &second->exprs.at[i];
        if (i < second->aggregate.key_count) {
            *expr = build_output(split->context, split->operands, (Str){0}, *expr);
            LIST_PUSH(arena, &split->keys, *expr);
        } else if ((*expr)->distinct) {
            copy_of(split, *expr);
        } else {
            *expr = plain_call(arena, *expr, add_arguments(split, *expr));
            add_columns(arena, &split->plain_args, (*expr)->args);
            has_plain = true;
            all_of_parts &= aggregate_partial(arena, *expr) != NULL;
        }
    }
    if (split->copies.count == 1 && all_of_parts)
        add_columns(arena, &split->keys, split->copies.at[0].args);
    else
        input = expand_copies(split, has_plain);
    return build_groups_of_columns(arena, input, split->keys);
}

static Error *split_aggregate(Plan **slot, void *context) {
    Arena *arena = ((Context *)context)->arena;
    Plan *plan = *slot;
    if (plan->kind != PLAN_AGGREGATE) return NULL;
    ExprList calls = plan_calls(plan);
    size_t distinct_count = 0;
    for (const Expr **call = calls.at; call < LIST_END(calls); call++) {
        if (expr_calls(*call, FN_MIN) || expr_calls(*call, FN_MAX)) *call = plain_call(arena, *call, (*call)->args);
        distinct_count += (*call)->distinct;
    }
    if (distinct_count == 0) return NULL;

    DistinctSplit split = {context, arena, plan, .operands = plan_create(arena, PLAN_PROJECT, plan->inputs.at[0])};
    plan->inputs.at[0] = first_level(&split);
    /* Without keys, no input still gives a row, in which count(*) is 0; but the first level then has no group. */
    if (plan->aggregate.key_count == 0 && distinct_count < plan->exprs.count)
        TRY(build_empty_groups(context, slot, plan));
    for (const Expr **call = calls.at; call < LIST_END(calls); call++)
        *call = (*call)->distinct ? finish_distinct(&split, *call) : finish_plain(&split, *call);
    return NULL;
}

Error *split_distinct_aggregates(Optimizer *optimizer, Plan **slot) {
    return plan_rewrite(slot, split_aggregate, optimizer->context);
}
