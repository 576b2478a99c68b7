/* bucket_planning.c: a join, a GROUP BY and a window all need rows with equal keys brought together. A cluster does
 * that with a shuffle, and we with one large hash table. In a table bucketed on the key it is done already, so the step
 * can run on one bucket at a time. This pass works out, from the scans up, how each node's rows lie in buckets, and
 * puts a PLAN_BUCKETWISE above the highest step that gains by it. */
#include "engine/optimizer/passes.h"
#include "engine/optimizer/physical/bucket_pruning.h"
#include "engine/optimizer/rewrite/conditions.h"

#include <assert.h>

/* A merge has all the files of a bucket open at once, on every worker. */
enum { MERGE_FILES = 32 };

/* Columns whose hash is that of the table's bucket columns, in their order. */
typedef LIST(ColumnIdList) KeyList;

typedef struct {
    const Table *table; /* that the rows come from, or the first of those joined; NULL if unknown */
    size_t count;       /* running the node on this many groups of buckets in turn gives its rows; 0 if nothing does */
    KeyList keys;       /* each decides a row's group: after an inner join, either side's columns do */
    Str obstacle;       /* why the files do not allow what the definition promises */
    Plan **top;         /* the highest step so far that runs by buckets */
} Distribution;

static size_t greatest_common_divisor(size_t a, size_t b) {
    return b ? greatest_common_divisor(b, a % b) : a;
}

static Distribution distribution_of_scan(Arena *arena, const Plan *plan) {
    const Scan *scan = &plan->scan;
    const Bucketing *bucketing = &scan->table->storage.bucketing;
    Distribution distribution = {.table = scan->table};
    if (bucketing->count == 0 || size_sample_is_set(scan->sample)) return distribution;
    distribution.obstacle = scan_bucket_obstacle(arena, scan);
    for (size_t i = 0; i < scan->files.count; i++)
        distribution.count =
            greatest_common_divisor(distribution.count, scan->files.at[i].partition->storage->bucketing.count);
    if (distribution.count == 0) distribution.count = bucketing->count;

    ColumnIdList key = {0};
    for (size_t i = 0; i < bucketing->columns.count; i++) {
        const PlanColumn *column = scan_data_column(plan, bucketing->columns.at[i]);
        if (!column) return distribution;
        if (!equal_means_same(column->type)) {
            Str type = type_name(arena, column->type);
            distribution.obstacle = str_format(arena, "equal values of type %.*s can hash differently", STR_ARG(type));
        }
        LIST_PUSH(arena, &key, column->id);
    }
    LIST_PUSH(arena, &distribution.keys, key);
    return distribution;
}

/* Among the node's first `count` expressions, the position of one that is the column; or STR_NOT_FOUND. */
static size_t position_of(const Plan *plan, size_t count, ColumnId column) {
    for (size_t i = 0; i < count; i++) {
        bool found = plan->exprs.at[i]->column == column;
        for (size_t set = 1; found && plan->kind == PLAN_EXPAND && set < plan->expand.set_count; set++)
            found = plan->exprs.at[set * count + i]->column == column;
        if (found) return i;
    }
    return STR_NOT_FOUND;
}

/* The keys whose columns are all among the node's first `count` expressions, under the ids that it gives them. */
static KeyList keys_among(Arena *arena, const Plan *plan, size_t count, KeyList keys) {
    KeyList found = {0};
    for (size_t i = 0; i < keys.count; i++) {
        ColumnIdList key = {0};
        for (size_t k = 0; k < keys.at[i].count; k++) {
            size_t at = position_of(plan, count, keys.at[i].at[k]);
            if (at == STR_NOT_FOUND) break;
            LIST_PUSH(arena, &key, plan->kind == PLAN_WINDOW ? keys.at[i].at[k] : plan->columns.at[at].id);
        }
        if (key.count == keys.at[i].count) LIST_PUSH(arena, &found, key);
    }
    return found;
}

/* The distribution through a node that takes each row on its own. A seeded rand() would start again in every bucket. */
static bool carry_through(Arena *arena, const Plan *plan, Distribution *distribution) {
    if (plan->kind == PLAN_PROJECT || plan->kind == PLAN_EXPAND)
        distribution->keys = keys_among(arena, plan, plan->columns.count, distribution->keys);
    else if (plan->kind != PLAN_FILTER && plan->kind != PLAN_GENERATE)
        return false;
    return !expr_list_is_volatile(plan->exprs);
}

/* Joins. */

typedef enum { KEYS_OTHER, KEYS_CAST, KEYS_SAME } KeyMatch;

static const Expr *without_cast(const Expr *expr) {
    return expr_calls(expr, FN_CAST) ? expr->args.at[0] : expr;
}

static KeyMatch match_condition(const Expr *condition, ColumnId a, ColumnId b) {
    if (!is_equality(condition)) return KEYS_OTHER;
    const Expr *x = without_cast(condition->args.at[0]), *y = without_cast(condition->args.at[1]);
    if ((x->column != a || y->column != b) && (x->column != b || y->column != a)) return KEYS_OTHER;
    bool bare = operand_column(condition->args.at[0]) && operand_column(condition->args.at[1]);
    return bare && x->type->kind == y->type->kind ? KEYS_SAME : KEYS_CAST;
}

/* Whether the conditions equate the two keys, column by column. */
static KeyMatch match_key(ExprList conditions, ColumnIdList left, ColumnIdList right) {
    KeyMatch worst = left.count == right.count ? KEYS_SAME : KEYS_OTHER;
    for (size_t k = 0; k < left.count && worst != KEYS_OTHER; k++) {
        KeyMatch best = KEYS_OTHER;
        for (size_t i = 0; i < conditions.count; i++) {
            KeyMatch match = match_condition(conditions.at[i], left.at[k], right.at[k]);
            best = MAX_OF(best, match);
        }
        worst = MIN_OF(worst, best);
    }
    return worst;
}

static KeyMatch match_keys(ExprList conditions, KeyList left, KeyList right) {
    KeyMatch best = KEYS_OTHER;
    for (size_t i = 0; i < left.count; i++)
        for (size_t k = 0; k < right.count && best != KEYS_SAME; k++) {
            KeyMatch match = match_key(conditions, left.at[i], right.at[k]);
            best = MAX_OF(best, match);
        }
    return best;
}

/* Why matching rows need not be in matching buckets; or nothing, if they are. */
static Str join_obstacle(Optimizer *optimizer, ExprList conditions, const Distribution sides[2]) {
    Arena *arena = optimizer->arena;
    for (size_t side = 0; side < 2; side++) {
        const Table *table = sides[side].table;
        if (sides[side].count) continue;
        if (table && table->storage.bucketing.count == 0)
            return str_format(arena, "%.*s is not bucketed", STR_ARG(table->name));
        return str_format(arena, "the %s side does not come straight from bucket files", side ? "right" : "left");
    }

    Str left = sides[0].table->name, right = sides[1].table->name;
    KeyMatch match = match_keys(conditions, sides[0].keys, sides[1].keys);
    if (match == KEYS_CAST) return STR("the keys are of different types, which hash differently");
    if (match == KEYS_OTHER) {
        Str a = bucket_column_names(arena, &sides[0].table->storage),
            b = bucket_column_names(arena, &sides[1].table->storage);
        return str_format(arena, "it does not equate the bucket columns, %.*s (%.*s) and %.*s (%.*s)", STR_ARG(left),
                          STR_ARG(a), STR_ARG(right), STR_ARG(b));
    }

    int versions[2] = {sides[0].table->storage.bucketing.version, sides[1].table->storage.bucketing.version};
    if (versions[0] != versions[1])
        return str_format(arena, "%.*s has hash version %d and %.*s has %d", STR_ARG(left), versions[0], STR_ARG(right),
                          versions[1]);
    if (sides[0].count % sides[1].count && sides[1].count % sides[0].count)
        return str_format(arena, "%.*s has %zu buckets and %.*s has %zu: neither divides the other", STR_ARG(left),
                          sides[0].count, STR_ARG(right), sides[1].count);

    if (!settings_bool(optimizer->context->settings, "hive.optimize.bucketmapjoin"))
        return STR("hive.optimize.bucketmapjoin is false");
    return sides[0].obstacle.len ? sides[0].obstacle : sides[1].obstacle;
}

static bool is_sorted_by(const StorageDescriptor *storage, size_t position) {
    SortColumnList sorted_by = storage->bucketing.sorted_by;
    return sorted_by.count && sorted_by.at[0].column == position && !sorted_by.at[0].descending;
}

/* Why the input cannot be read in rising order of the operand, group by group; or nothing, if it can. */
static Str merge_obstacle(Arena *arena, const Plan *input, const Expr *operand, size_t group_count) {
    assert(group_count > 0);
    if (input->kind != PLAN_SCAN) return STR("one side is more than a scan");
    const Scan *scan = &input->scan;
    for (size_t i = 0; i < scan->sources.count; i++) /* a merge reads whole files, and positions go by splits */
        if (scan->sources.at[i].kind == SCAN_ROW_POSITION) return STR("its rows are about to be changed");

    size_t position = scan->table->storage.bucketing.columns.at[0];
    bool sorted = operand->column == scan_data_column(input, position)->id;
    size_t *files = ARENA_ARRAY(arena, size_t, group_count);
    for (size_t i = 0; i < scan->files.count && sorted; i++) {
        sorted = is_sorted_by(scan->files.at[i].partition->storage, position);
        if (++files[(size_t)scan->files.at[i].file.bucket % group_count] > MERGE_FILES)
            return str_format(arena, "%.*s has too many files in a bucket", STR_ARG(scan->table->name));
    }
    if (sorted && is_sorted_by(&scan->table->storage, position)) return (Str){0};
    return str_format(arena, "%.*s is not sorted by the key, in rising order", STR_ARG(scan->table->name));
}

static void try_merge(Optimizer *optimizer, Plan *join, const Distribution sides[2], size_t group_count) {
    Arena *arena = optimizer->arena;
    if (!sides[0].table->storage.bucketing.sorted_by.count && !sides[1].table->storage.bucketing.sorted_by.count)
        return;

    /* A merge compares one key, which goes first: that of the first bucket column. */
    size_t first = 0;
    while (first + 1 < join->join.key_count &&
           match_condition(join->exprs.at[first], sides[0].keys.at[0].at[0], sides[1].keys.at[0].at[0]) != KEYS_SAME)
        first++;
    const Expr *key = join->exprs.at[first];

    Str obstacle = {0};
    if (!settings_bool(optimizer->context->settings, "hive.auto.convert.sortmerge.join"))
        obstacle = STR("hive.auto.convert.sortmerge.join is false");
    for (size_t side = 0; side < 2 && !obstacle.len; side++)
        obstacle = merge_obstacle(arena, join->inputs.at[side], key->args.at[side], group_count);
    if (obstacle.len) {
        PLAN_NOTE(arena, join, "no merge: %.*s", STR_ARG(obstacle));
        return;
    }

    join->exprs.at[first] = join->exprs.at[0];
    join->exprs.at[0] = key;
    join->join.method = JOIN_BY_MERGE;
}

static bool join_by_buckets(Optimizer *optimizer, Plan **slot, const Distribution sides[2], Distribution *out) {
    Arena *arena = optimizer->arena;
    Plan *join = *slot;
    if (!sides[0].count && !sides[1].count) return false;
    Str obstacle = join_obstacle(optimizer, plan_keys(join), sides);
    if (!obstacle.len && expr_list_is_volatile(join->exprs)) obstacle = STR("its condition is random");
    if (obstacle.len) {
        if (plan_keys(join).count) PLAN_NOTE(arena, join, "no bucket join: %.*s", STR_ARG(obstacle));
        return false;
    }

    *out = (Distribution){sides[0].table, MIN_OF(sides[0].count, sides[1].count), .top = slot};
    /* The NULLs that stand in for a missing match are in whichever bucket the other side's row is. */
    for (size_t side = 0; side < (join_outputs_right(join->join.kind) ? 2 : 1); side++)
        for (size_t i = 0; i < sides[side].keys.count && !join_keeps_unmatched(join->join.kind, !side); i++)
            LIST_PUSH(arena, &out->keys, sides[side].keys.at[i]);
    if (join->join.method == JOIN_BY_HASH) try_merge(optimizer, join, sides, out->count);
    return true;
}

static Distribution distribution_of_table(Arena *arena, const Plan *plan) {
    if (plan->kind == PLAN_SCAN) return distribution_of_scan(arena, plan);
    Distribution distribution =
        plan->inputs.count == 1 ? distribution_of_table(arena, plan->inputs.at[0]) : (Distribution){0};
    return carry_through(arena, plan, &distribution) ? distribution : (Distribution){0};
}

bool buckets_line_up(Optimizer *optimizer, const Plan *left, const Plan *right, ExprList conditions) {
    Distribution sides[2] = {distribution_of_table(optimizer->arena, left),
                             distribution_of_table(optimizer->arena, right)};
    return sides[0].count && sides[1].count && join_obstacle(optimizer, conditions, sides).len == 0;
}

/* GROUP BY, DISTINCT and windows. */

static bool group_by_buckets(Optimizer *optimizer, Plan **slot, Distribution *distribution) {
    Arena *arena = optimizer->arena;
    Plan *plan = *slot;
    bool is_window = plan->kind == PLAN_WINDOW;
    KeyList keys = keys_among(arena, plan, plan_keys(plan).count, distribution->keys);
    if (keys.count == 0 || expr_list_is_volatile(plan->exprs)) return false;

    Str obstacle = distribution->obstacle;
    if (!settings_bool(optimizer->context->settings, "hivelet.optimize.bucketwise"))
        obstacle = STR("hivelet.optimize.bucketwise is false");
    if (obstacle.len) {
        PLAN_NOTE(arena, plan, "not by buckets: %.*s", STR_ARG(obstacle));
        return false;
    }

    if (!is_window) distribution->keys = keys;
    distribution->top = slot;
    return true;
}

/* The walk. */

static void finish(Arena *arena, Distribution distribution) {
    if (!distribution.top) return;
    Plan *input = *distribution.top, *plan = *distribution.top = plan_create(arena, PLAN_BUCKETWISE, input);
    plan->bucketwise.count = distribution.count;
    plan->estimated_rows = input->estimated_rows;
}

static Distribution find_distribution(Optimizer *optimizer, Plan **slot) {
    Arena *arena = optimizer->arena;
    Plan *plan = *slot;
    if (plan->kind == PLAN_SCAN) return distribution_of_scan(arena, plan);
    Distribution *inputs = ARENA_ARRAY(arena, Distribution, plan->inputs.count + 1);
    for (size_t i = 0; i < plan->inputs.count; i++) inputs[i] = find_distribution(optimizer, &plan->inputs.at[i]);

    Distribution distribution = inputs[0];
    bool goes_on;
    if (plan->kind == PLAN_JOIN)
        goes_on = join_by_buckets(optimizer, slot, inputs, &distribution);
    else if (plan->kind == PLAN_AGGREGATE || plan->kind == PLAN_WINDOW)
        goes_on = group_by_buckets(optimizer, slot, &distribution);
    else
        goes_on = carry_through(arena, plan, &distribution);
    if (goes_on) return distribution;

    for (size_t i = 0; i < plan->inputs.count; i++) finish(arena, inputs[i]);
    return (Distribution){0};
}

Error *run_by_buckets(Optimizer *optimizer, Plan **slot) {
    finish(optimizer->arena, find_distribution(optimizer, slot));
    return NULL;
}
