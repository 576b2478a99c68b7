#include "engine/optimizer/cost/cardinality.h"

#include "engine/optimizer/rewrite/conditions.h"

#include <math.h>

enum { NUMBER_BYTES = 8, STRING_BYTES = 32, ITEMS_PER_ROW = 4 };

/* Estimates stay finite however many tables are multiplied. */
static const double MOST_ROWS = 1e30;

/* Columns. Ids are unique in the statement, so one array holds the estimates of all. */

static void set_column(Optimizer *optimizer, ColumnId id, ColumnEstimate estimate) {
    while (optimizer->estimates.count <= id) LIST_PUSH(optimizer->arena, &optimizer->estimates, (ColumnEstimate){0});
    optimizer->estimates.at[id] = estimate;
}

/* A column of which nothing is known may well be a key. */
static ColumnEstimate unknown_column(const Plan *source) {
    return (ColumnEstimate){.domain = source->estimated_rows, .source = source, .source_rows = source->estimated_rows};
}

ColumnEstimate estimate_values(const Optimizer *optimizer, const Expr *expr) {
    if (expr->kind == EXPR_CONSTANT) return (ColumnEstimate){.values.distinct = 1, .domain = 1};
    if (expr->kind == EXPR_COLUMN)
        return expr->column < optimizer->estimates.count ? optimizer->estimates.at[expr->column] : (ColumnEstimate){0};

    /* A function is taken to keep apart the values of its most varied argument. */
    ColumnEstimate most = {0};
    for (size_t i = 0; i < expr->args.count; i++) {
        ColumnEstimate argument = estimate_values(optimizer, expr->args.at[i]);
        if (i == 0 || argument.domain > most.domain) most = argument;
    }
    bool widens = expr_calls(expr, FN_CAST) && type_is_integer(expr->type) && type_is_integer(expr->args.at[0]->type);
    if (!widens) most.values = (ColumnStatistics){.null_fraction = most.values.null_fraction};
    if (expr_calls(expr, FN_BUCKET_OF)) most.values.distinct = (double)cell_int(expr->args.at[1]->value, 0);
    if (expr->type->kind == TYPE_BOOLEAN) most.values.distinct = most.domain = 2;
    return most;
}

/* Scans. */

static void gather_statistics(const Optimizer *optimizer, Plan *plan) {
    Arena *arena = optimizer->arena;
    Scan *scan = &plan->scan;
    bool *wanted = ARENA_ARRAY(arena, bool, plan->columns.count);
    for (size_t i = 0; i < plan->columns.count; i++)
        wanted[i] =
            scan->sources.at[i].kind == SCAN_DATA && column_set_has(optimizer->estimated, plan->columns.at[i].id);
    TableRead read = {optimizer->context->warehouse, scan->table, scan->sources, wanted, .batch_rows = BATCH_ROWS};
    scan->statistics = table_statistics(arena, &read, scan->files);

    for (size_t i = 0; i < plan->columns.count; i++) {
        if (scan->sources.at[i].kind != SCAN_PARTITION) continue;
        StrSet values = {0};
        for (size_t k = 0; k < scan->files.count; k++)
            str_set_add(arena, &values, scan->files.at[k].partition->values.at[scan->sources.at[i].index]);
        scan->statistics.columns[i].distinct = (double)values.items.count;
    }
}

static void estimate_scan(Optimizer *optimizer, Plan *plan) {
    if (!plan->scan.statistics.columns) gather_statistics(optimizer, plan);
    double rows = plan->scan.statistics.rows;
    for (size_t i = 0; i < plan->columns.count; i++) {
        ColumnStatistics values = plan->scan.statistics.columns[i];
        if (values.has_range && plan->columns.at[i].type->phys == PHYS_INT)
            values.distinct = fmin(values.distinct > 0 ? values.distinct : rows, values.high - values.low + 1);
        values.distinct = fmin(values.distinct, rows);
        set_column(optimizer, plan->columns.at[i].id,
                   (ColumnEstimate){values, values.distinct > 0 ? values.distinct : rows, plan, rows});
    }
    plan->estimated_rows = rows * selectivity(optimizer, plan->exprs);

    for (size_t i = 0; i < plan->exprs.count; i++) {
        const Expr *condition = plan->exprs.at[i];
        if (!expr_calls(condition, FN_EQUAL) && !expr_calls(condition, FN_IN)) continue;
        /* A sample of buckets has already had part of its effect, in the files that were left out. */
        if (expr_calls(condition->args.at[0], FN_BUCKET_OF) && plan->scan.files.count)
            plan->estimated_rows = fmin(rows, plan->estimated_rows * (double)plan->scan.listed_file_count /
                                                  (double)plan->scan.files.count);
        const Expr *column = operand_column(condition->args.at[0]);
        if (column && condition->args.at[condition->args.count - 1]->kind == EXPR_CONSTANT)
            optimizer->estimates.at[column->column].values.distinct = (double)condition->args.count - 1;
    }
}

/* Joins and groups. */

/* The number of values that a key's are drawn from, once its input is down to this many rows. Those left may be any of
 * the table's, or just the ones that other tables use: a calendar has 200 years, but people ask for one that they have
 * sales in. The estimate is put between the two, and nearer the second. */
static double key_domain(const ColumnEstimate *key, double rows) {
    return rows >= key->domain ? key->domain : pow(key->domain, 0.25) * pow(fmax(rows, 1), 0.75);
}

/* Which operand of a key reads the left input; STR_NOT_FOUND if the condition is no key. */
static size_t left_operand_of(const Expr *condition, ColumnSet left_columns) {
    for (size_t side = 0; side < 2 && is_equality(condition); side++) {
        const Expr *other = condition->args.at[!side];
        if (is_operand_of(condition->args.at[side], left_columns) && other->kind != EXPR_CONSTANT &&
            !expr_find_column(other, left_columns))
            return side;
    }
    return STR_NOT_FOUND;
}

static double join_selectivity(const Optimizer *optimizer, const JoinInputs *inputs, ExprList conditions) {
    double of_others = 1, of_keys = 1, of_one_key = 1, combinations = 1;
    for (size_t i = 0; i < conditions.count; i++) {
        const Expr *condition = conditions.at[i];
        size_t left_operand = left_operand_of(condition, inputs->left_columns);
        if (left_operand == STR_NOT_FOUND) {
            of_others *= condition_selectivity(optimizer, condition);
            continue;
        }

        ColumnEstimate left = estimate_values(optimizer, condition->args.at[left_operand]);
        ColumnEstimate right = estimate_values(optimizer, condition->args.at[!left_operand]);
        double domain = fmax(key_domain(&left, inputs->rows[0]), key_domain(&right, inputs->rows[1]));
        double share = (1 - left.values.null_fraction) * (1 - right.values.null_fraction) / fmax(domain, 1);
        of_keys *= share;
        of_one_key = fmin(of_one_key, share);
        combinations = fmax(combinations, sqrt(left.source_rows * right.source_rows));
    }
    /* The parts of a composite key are not independent: together they take about as many values as their tables have
     * rows, and no fewer than any one of them. */
    return of_others * fmax(of_keys, fmin(of_one_key, 1 / combinations));
}

JoinInputs join_inputs(Arena *arena, const Plan *left, const Plan *right) {
    return (JoinInputs){{left->estimated_rows, right->estimated_rows}, plan_output_set(arena, left)};
}

double estimate_join(const Optimizer *optimizer, JoinKind kind, JoinInputs inputs, ExprList conditions) {
    double left = inputs.rows[0], right = inputs.rows[1], share = join_selectivity(optimizer, &inputs, conditions);
    static const double LEAST_UNMATCHED = 0.2;
    double pairs = left * right * share;
    switch (kind) {
    case JOIN_INNER: return fmin(pairs, MOST_ROWS);
    case JOIN_SEMI: return fmin(pairs, left);
    case JOIN_ANTI: return fmax(left - pairs, left * LEAST_UNMATCHED);
    case JOIN_SINGLE:
    case JOIN_MARK: return left;
    case JOIN_LEFT:
    case JOIN_RIGHT:
    case JOIN_FULL: break;
    }
    double kept = fmax(join_keeps_unmatched(kind, 0) ? left : 0, join_keeps_unmatched(kind, 1) ? right : 0);
    return fmin(fmax(pairs, kept), MOST_ROWS);
}

double estimate_candidates(const Optimizer *optimizer, const Plan *join) {
    JoinInputs inputs = join_inputs(optimizer->arena, join->inputs.at[0], join->inputs.at[1]);
    ExprList keys = {0};
    for (size_t i = 0; i < join->exprs.count; i++)
        if (left_operand_of(join->exprs.at[i], inputs.left_columns) != STR_NOT_FOUND)
            LIST_PUSH(optimizer->arena, &keys, join->exprs.at[i]);
    return estimate_join(optimizer, JOIN_INNER, inputs, keys);
}

bool keys_leave_few_pairs(const Optimizer *optimizer, const Plan *join) {
    enum { FEW_PAIRS_PER_ROW = 16 };
    double rows = join->inputs.at[0]->estimated_rows + join->inputs.at[1]->estimated_rows;
    return estimate_candidates(optimizer, join) <= FEW_PAIRS_PER_ROW * rows;
}

double estimate_groups(const Optimizer *optimizer, ExprList keys, double rows) {
    /* The columns of one table have no more combinations than it has rows. */
    enum { MOST_SOURCES = 16 };
    struct {
        const Plan *source;
        double combinations;
    } sources[MOST_SOURCES];
    size_t count = 0;
    for (size_t i = 0; i < keys.count; i++) {
        ColumnEstimate key = estimate_values(optimizer, keys.at[i]);
        size_t at = 0;
        while (at < count && sources[at].source != key.source) at++;
        if (at == MOST_SOURCES) return rows;
        double before = at < count ? sources[at].combinations : 1;
        double most = key.source ? key.source->estimated_rows : rows;
        sources[at].source = key.source;
        sources[at].combinations = fmin(before * (key.values.distinct > 0 ? key.values.distinct : most), most);
        count = MAX_OF(count, at + 1);
    }

    /* Cardenas's formula: the boxes that are not empty after throwing the rows into them at random. */
    double boxes = 1;
    for (size_t i = 0; i < count; i++) boxes = fmin(boxes * fmax(sources[i].combinations, 1), MOST_ROWS);
    return boxes * -expm1(-rows / boxes);
}

/* Nodes. */

static double rows_of(Optimizer *optimizer, const Plan *plan) {
    double rows = 0;
    for (size_t i = 0; i < plan->inputs.count; i++) rows += plan->inputs.at[i]->estimated_rows;
    switch (plan->kind) {
    case PLAN_VALUES: return (double)plan->values.row_count;
    case PLAN_FILTER: return rows * selectivity(optimizer, plan->exprs);
    case PLAN_EXPAND: return rows * (double)plan->expand.set_count;
    case PLAN_GENERATE: return fmin(rows * ITEMS_PER_ROW, MOST_ROWS);
    case PLAN_LIMIT: return fmin(rows, (double)plan->limit.count);
    case PLAN_AGGREGATE:
        if (plan->aggregate.key_count == 0) return 1;
        return estimate_groups(optimizer, plan_keys(plan), rows);
    case PLAN_JOIN:
        return estimate_join(optimizer, plan->join.kind,
                             join_inputs(optimizer->arena, plan->inputs.at[0], plan->inputs.at[1]), plan->exprs);
    default: return rows;
    }
}

/* A column that has one expression for each input, or for each set, is known by the most varied of them. */
static ColumnEstimate column_of(const Optimizer *optimizer, const Plan *plan, size_t column) {
    bool is_call = plan->kind == PLAN_AGGREGATE && column >= plan->aggregate.key_count;
    if (!plan_column_made_by(plan, column) || is_call) return unknown_column(plan);
    ColumnEstimate most = {0};
    for (size_t i = column; i < plan->exprs.count; i += plan->columns.count) {
        ColumnEstimate one = estimate_values(optimizer, plan->exprs.at[i]);
        if (i == column || one.domain > most.domain) most = one;
    }
    if (!most.source && plan->exprs.count > plan->columns.count)
        most.values.distinct = most.domain = (double)plan->exprs.count / (double)plan->columns.count;
    if (plan->kind == PLAN_AGGREGATE) most.source_rows = plan->estimated_rows;
    return most;
}

void estimate_node(Optimizer *optimizer, Plan *plan) {
    if (plan->kind == PLAN_SCAN) {
        estimate_scan(optimizer, plan);
        return;
    }
    plan->estimated_rows = rows_of(optimizer, plan);
    for (size_t i = 0; i < plan->columns.count; i++)
        set_column(optimizer, plan->columns.at[i].id, column_of(optimizer, plan, i));
}

/* Statistics cost a little for each column, so they are gathered only for those that conditions and keys read. */
void estimate_plan(Optimizer *optimizer, Plan *plan) {
    for (size_t i = 0; i < plan->exprs.count; i++) {
        ColumnId made = plan_column_made_by(plan, i);
        bool matters = plan->kind == PLAN_SCAN || plan->kind == PLAN_FILTER || plan->kind == PLAN_JOIN ||
                       (plan->kind == PLAN_AGGREGATE || plan->kind == PLAN_WINDOW
                            ? i < plan_keys(plan).count
                            : made && column_set_has(optimizer->estimated, made));
        if (matters) expr_columns(optimizer->arena, plan->exprs.at[i], &optimizer->estimated);
    }
    for (size_t i = 0; i < plan->inputs.count; i++) estimate_plan(optimizer, plan->inputs.at[i]);
    estimate_node(optimizer, plan);
}

double estimate_width(Arena *arena, const Plan *plan) {
    ArenaMark mark = arena_mark(arena);
    PlanColumnList columns = plan_output(arena, plan);
    double bytes = 0;
    for (size_t i = 0; i < columns.count; i++)
        bytes += columns.at[i].type->phys >= PHYS_STR ? STRING_BYTES : NUMBER_BYTES;
    arena_rewind(arena, mark);
    return bytes;
}

static bool has_choices(const Plan *plan) {
    for (size_t i = 0; i < plan->inputs.count; i++)
        if (has_choices(plan->inputs.at[i])) return true;
    return plan->kind == PLAN_JOIN || plan->kind == PLAN_EXPAND || window_has_only_totals(plan);
}

Error *estimate_rows(Optimizer *optimizer, Plan **slot) {
    if (optimizer->explaining || (optimizer->enabled && has_choices(*slot))) estimate_plan(optimizer, *slot);
    return NULL;
}
