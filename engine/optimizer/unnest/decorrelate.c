/* Pushes a dependent join down through the subquery, with one rule for each kind of node, until nothing below it reads
 * a parameter. There it is an ordinary join with the domain. unnest.h has the picture. */
#include "engine/optimizer/unnest/unnest_internal.h"

typedef struct {
    const Unnester *unnester;
    Context *context;
    Arena *arena;
    ColumnSet outer_columns;
    ExprList parameters;
    const Plan *may_omit_empty; /* see `omit_empty` */
} Decorrelation;

/* Rewrites *slot to give its rows for all values of the parameters. `correlation` gets the column that holds each. */
static Error *push_down(Decorrelation *job, Plan **slot, ExprList *correlation);

static bool is_correlated(const Decorrelation *job, const Plan *plan) {
    return plan_reads(plan, job->outer_columns);
}

/* Parameters are as large as can be, so that in "inner = outer + 1" the whole right side is one. */
static void find_parameters_in(Decorrelation *job, const Expr *expr) {
    if (!expr_find_column(expr, job->outer_columns)) return;
    const Function *function = expr->function;
    bool is_scalar = !function || !(function->aggregate || function->window || (function->flags & FUNCTION_TABLE));
    if (is_scalar && expr_reads_only(expr, job->outer_columns) && !expr_is_volatile(expr)) {
        if (expr_index(job->parameters, expr) == STR_NOT_FOUND) LIST_PUSH(job->arena, &job->parameters, expr);
        return;
    }
    for (size_t i = 0; i < expr->args.count; i++) find_parameters_in(job, expr->args.at[i]);
}

static void find_parameters(Decorrelation *job, const Plan *plan) {
    for (size_t i = 0; i < plan->inputs.count; i++) find_parameters(job, plan->inputs.at[i]);
    for (size_t i = 0; i < plan->exprs.count; i++) find_parameters_in(job, plan->exprs.at[i]);
}

/* The distinct values of the parameters. */
static Error *build_domain(Decorrelation *job, Plan **out, ExprList *correlation) {
    *correlation = job->parameters;
    TRY(unnest_copy_outer(job->unnester, correlation, out));
    *out = build_groups(job->context, *out, correlation);
    return NULL;
}

static void replace_parameters(const Decorrelation *job, Plan *plan, ExprList correlation) {
    plan->exprs = substitute_all(job->arena, &(Substitution){.from = job->parameters, .to = correlation}, plan->exprs);
}

/* The expression over the filter's input that one of its conditions equates with the parameter, or NULL. */
static const Expr *equated_with(const Decorrelation *job, const Plan *filter, const Expr *parameter) {
    for (size_t i = 0; i < filter->exprs.count; i++) {
        const Expr *condition = filter->exprs.at[i];
        for (size_t side = 0; side < 2 && expr_calls(condition, FN_EQUAL); side++) {
            const Expr *other = condition->args.at[1 - side];
            if (expr_equal(condition->args.at[side], parameter) && type_equal(other->type, parameter->type) &&
                !expr_find_column(other, job->outer_columns) && !expr_is_volatile(other))
                return other;
        }
    }
    return NULL;
}

/* Where a filter equates every parameter with something of its input's, the rows hold the values already. */
static bool correlate_by_equality(const Decorrelation *job, Plan *filter, ExprList *correlation) {
    ExprList values = {0};
    if (is_correlated(job, filter->inputs.at[0])) return false;
    for (size_t i = 0; i < job->parameters.count; i++) {
        const Expr *value = equated_with(job, filter, job->parameters.at[i]);
        if (!value) return false;
        LIST_PUSH(job->arena, &values, value);
    }
    for (size_t i = 0; i < values.count; i++) {
        Str name = build_name(job->arena, filter->inputs.at[0], values.at[i]);
        values.at[i] = build_extend(job->context, &filter->inputs.at[0], name, values.at[i]);
    }
    replace_parameters(job, filter, values);
    *correlation = values;
    return true;
}

/* Puts a correlation column for each parameter before those of a node whose expressions are one list for each of
 * `sources`. */
static ExprList add_correlation_columns(const Decorrelation *job, Plan *plan, const ExprList *sources,
                                        size_t source_count) {
    Arena *arena = job->arena;
    ExprList old_exprs = plan->exprs, correlation = {0};
    PlanColumnList old_columns = plan->columns;
    plan->exprs = (ExprList){0};
    plan->columns = (PlanColumnList){0};

    for (size_t i = 0; i < job->parameters.count; i++) {
        Str name = build_name(arena, plan->inputs.at[0], sources[0].at[i]);
        LIST_PUSH(arena, &plan->columns, build_column(job->context, name, job->parameters.at[i]->type));
        LIST_PUSH(arena, &correlation, plan_column_expr(arena, plan->columns.at[i]));
    }
    for (size_t i = 0; i < old_columns.count; i++) LIST_PUSH(arena, &plan->columns, old_columns.at[i]);

    for (size_t i = 0; i < source_count; i++) {
        Substitution substitution = {.from = job->parameters, .to = sources[i]};
        expr_append(arena, &plan->exprs, sources[i]);
        expr_append(arena, &plan->exprs,
                    substitute_all(arena, &substitution, expr_take(arena, &old_exprs, old_columns.count)));
    }
    return correlation;
}

/* A projection, an expansion, a union or an aggregate: the nodes that hide their inputs' columns. */
static Error *push_through_outputs(Decorrelation *job, Plan *plan, ExprList *correlation) {
    size_t count = plan->kind == PLAN_EXPAND ? plan->expand.set_count : plan->inputs.count;
    ExprList *sources = ARENA_ARRAY(job->arena, ExprList, count);
    for (size_t i = 0; i < count; i++) {
        if (i < plan->inputs.count)
            TRY(push_down(job, &plan->inputs.at[i], &sources[i]));
        else
            sources[i] = sources[0];
    }
    *correlation = add_correlation_columns(job, plan, sources, count);
    return NULL;
}

/* The correlation columns become keys. But without keys there is a row even for no input, and losing it would be the
 * "COUNT bug" (Ganski and Wong, 1987). An outer join from the domain makes that row for each value that has none. */
static Error *push_through_aggregate(Decorrelation *job, Plan **slot, ExprList *correlation) {
    Plan *aggregate = *slot, *domain = NULL;
    bool add_empty = aggregate->aggregate.key_count == 0 && aggregate != job->may_omit_empty;
    TRY(push_through_outputs(job, aggregate, correlation));
    aggregate->aggregate.key_count += correlation->count;
    if (!add_empty) return NULL;

    ExprList keys = *correlation, conditions = {0};
    TRY(build_domain(job, &domain, correlation));
    TRY(unnest_match(job->unnester, *correlation, keys, &conditions));
    *slot = build_join(job->context, JOIN_LEFT, domain, aggregate, conditions);
    return build_empty_groups(job->context, slot, aggregate);
}

/* A side whose unmatched rows are kept needs correlation columns, and so does one that reads the parameters. */
static Error *push_through_join(Decorrelation *job, Plan *join, ExprList *correlation) {
    JoinKind kind = join->join.kind;
    bool on_right = kind == JOIN_RIGHT || kind == JOIN_FULL || is_correlated(job, join->inputs.at[1]);
    bool on_left = !on_right || (kind != JOIN_INNER && kind != JOIN_RIGHT) || is_correlated(job, join->inputs.at[0]);
    ExprList left = {0}, right = {0};
    if (on_left) TRY(push_down(job, &join->inputs.at[0], &left));
    if (on_right) TRY(push_down(job, &join->inputs.at[1], &right));
    *correlation = on_left && kind != JOIN_RIGHT ? left : right;
    replace_parameters(job, join, *correlation);
    if (on_left && on_right) TRY(unnest_match(job->unnester, left, right, &join->exprs));
    for (size_t i = 0; kind == JOIN_FULL && i < left.count; i++)
        correlation->at[i] =
            expr_special(job->arena, EXPR_COALESCE, left.at[i]->type, EXPR_LIST(job->arena, left.at[i], right.at[i]));
    return NULL;
}

/* A limit applies to each value on its own, so the rows of each are numbered. */
static Error *push_through_limit(Decorrelation *job, Plan **slot, ExprList *correlation) {
    Context *context = job->context;
    Arena *arena = job->arena;
    const Plan *limit = *slot;
    Plan *input = limit->inputs.at[0];
    TRY(push_down(job, &input, correlation));

    const Plan *sort = input->kind == PLAN_SORT ? input : NULL;
    Plan *window = plan_create(arena, PLAN_WINDOW, sort ? sort->inputs.at[0] : input);
    window->window.partition_count = correlation->count;
    expr_append(arena, &window->exprs, *correlation);
    if (sort) {
        expr_append(arena, &window->exprs, sort->exprs);
        window->window.orders = sort->sort.orders;
    }

    const Expr *number =
        build_window_call(context, window, STR("row_number"), build_call(context, "row_number", (ExprList){0}),
                          (Frame){.start = INT64_MIN, .end = INT64_MAX});
    uint64_t skipped = MIN_OF(limit->limit.offset, (uint64_t)INT32_MAX);
    uint64_t last = skipped + MIN_OF(limit->limit.count, INT32_MAX - skipped);
    ExprList tests = EXPR_LIST(arena, BUILD_CALL(context, "<=", number, expr_int(arena, TYPE_INT, (int64_t)last)));
    if (skipped)
        LIST_PUSH(arena, &tests, BUILD_CALL(context, ">", number, expr_int(arena, TYPE_INT, (int64_t)skipped)));
    *slot = build_filter(context, window, tests);
    return NULL;
}

static Error *push_down(Decorrelation *job, Plan **slot, ExprList *correlation) {
    Plan *plan = *slot;
    if (!is_correlated(job, plan)) {
        Plan *domain = NULL;
        TRY(build_domain(job, &domain, correlation));
        *slot = build_join(job->context, JOIN_INNER, plan, domain, (ExprList){0});
        return NULL;
    }
    if (plan->kind == PLAN_FILTER && correlate_by_equality(job, plan, correlation)) return NULL;

    /* Copies of a materialised node may now differ in the values that they are run for. */
    if (plan->kind == PLAN_MATERIALIZE) plan->kind = PLAN_PROJECT;
    switch (plan->kind) {
    case PLAN_PROJECT:
    case PLAN_EXPAND:
    case PLAN_UNION: return push_through_outputs(job, plan, correlation);
    case PLAN_AGGREGATE: return push_through_aggregate(job, slot, correlation);
    case PLAN_JOIN: return push_through_join(job, plan, correlation);
    case PLAN_LIMIT: return push_through_limit(job, slot, correlation);
    case PLAN_FILTER:
    case PLAN_SORT:
    case PLAN_GENERATE:
    case PLAN_WINDOW: break;
    default: return error_new(ERROR_UNSUPPORTED, "TRANSFORM cannot be used in a correlated subquery");
    }

    TRY(push_down(job, &plan->inputs.at[0], correlation));
    replace_parameters(job, plan, *correlation);
    if (plan->kind == PLAN_WINDOW) {
        ExprList exprs = expr_list(job->arena, correlation->at, correlation->count);
        expr_append(job->arena, &exprs, plan->exprs);
        plan->exprs = exprs;
        plan->window.partition_count += correlation->count;
    }
    return NULL;
}

Error *decorrelate(const Unnester *unnester, Plan **plan, bool omit_empty, ExprList *conditions) {
    Decorrelation job = {unnester, unnester->context, unnester->arena, unnester->outer_columns,
                         .may_omit_empty = omit_empty ? *plan : NULL};
    ExprList correlation = {0};
    find_parameters(&job, *plan);
    if (job.parameters.count == 0) return NULL;
    TRY(push_down(&job, plan, &correlation));
    return unnest_match(unnester, job.parameters, correlation, conditions);
}
