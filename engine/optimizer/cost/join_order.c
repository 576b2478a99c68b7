/* join_order.c: chooses the order of a run of joins, by dynamic programming over sets of tables (Selinger and others,
 * 1979), with bushy trees allowed. The cheapest plan for a set is the cheapest join of the plans of two parts of it:
 *
 *     best{a, b, c} = the cheapest of   best{a, b} JOIN c,   best{a, c} JOIN b,   best{b, c} JOIN a
 *
 * That takes time 3^n, so in a longer run the cheapest pairs are first joined greedily, until few enough are left.
 *
 * The run's inputs are the *relations* of a join graph. Inner joins can take any shape. The right input of a left,
 * semi, anti or mark join is a *non-inner* relation: it keeps its own join, which can go anywhere above the relations
 * that its condition reads. */
#include "engine/optimizer/cost/cardinality.h"
#include "engine/optimizer/rewrite/conditions.h"

#include <math.h>

/* A set of relations is a bit for each. A longer run of joins is arranged in pieces. */
typedef uint64_t RelationSet;

enum { MOST_RELATIONS = 64, MOST_EXHAUSTIVE = 9, MOST_EQUAL_COLUMNS = 8 };

typedef struct {
    Plan **slot;
    ColumnSet columns;
    Plan *own_join;    /* of a non-inner relation */
    RelationSet needs; /* what must be joined before a non-inner relation */
} JoinRelation;

typedef struct {
    const Expr *expr;
    RelationSet needs;       /* it is applied at the first join that has all these */
    RelationSet operands[2]; /* what the operands of an equality read */
    size_t equivalence;      /* the same number, not 0, for all the equalities among one set of equal columns */
} JoinCondition;

typedef struct {
    Optimizer *optimizer;
    Arena *arena;
    LIST(JoinRelation) relations;
    size_t join_count;
    LIST(JoinCondition) conditions;
    ExprList chosen; /* reused by conditions_between */
} JoinGraph;

/* A way to join some of the relations. */
typedef struct JoinTree JoinTree;
struct JoinTree {
    RelationSet set;
    const JoinTree *left, *right; /* NULL for one relation */
    double rows, width, cost;
    ColumnSet columns; /* set once the tree is chosen */
};

static RelationSet only(size_t relation) {
    return (RelationSet)1 << relation;
}

static size_t first_of(RelationSet set) {
    return (size_t)__builtin_ctzll(set);
}

static bool is_single(RelationSet set) {
    return set && !(set & (set - 1));
}

static bool is_within(RelationSet part, RelationSet whole) {
    return (part & ~whole) == 0;
}

/* The graph. */

static bool can_move(const Plan *plan) {
    if (expr_list_is_volatile(plan->exprs)) return false;
    if (plan->kind == PLAN_FILTER) return can_move(plan->inputs.at[0]);
    return plan->kind == PLAN_JOIN && plan->join.kind != JOIN_SINGLE && !join_keeps_unmatched(plan->join.kind, 1);
}

static RelationSet relations_read(const JoinGraph *graph, const Expr *expr) {
    RelationSet set = 0;
    for (size_t i = 0; i < graph->relations.count && expr->kind == EXPR_COLUMN; i++)
        if (column_set_has(graph->relations.at[i].columns, expr->column)) return only(i);
    for (size_t i = 0; i < expr->args.count; i++) set |= relations_read(graph, expr->args.at[i]);
    return set;
}

static RelationSet add_relation(JoinGraph *graph, Plan **slot, Plan *own_join) {
    JoinRelation relation = {slot, plan_output_set(graph->arena, *slot), .own_join = own_join};
    if (own_join && own_join->join.kind == JOIN_MARK)
        column_set_add(graph->arena, &relation.columns, own_join->columns.at[0].id);
    LIST_PUSH(graph->arena, &graph->relations, relation);
    return only(graph->relations.count - 1);
}

static void add_condition(JoinGraph *graph, const Expr *expr, RelationSet needs, size_t equivalence) {
    JoinCondition condition = {expr, needs, .equivalence = equivalence};
    for (size_t side = 0; side < 2 && is_equality(expr); side++)
        condition.operands[side] = relations_read(graph, expr->args.at[side]);
    LIST_PUSH(graph->arena, &graph->conditions, condition);
}

/* Adds the joins at and below the slot, and returns their relations. */
static RelationSet collect(JoinGraph *graph, Plan **slot) {
    Plan *plan = *slot;
    if (!can_move(plan) || graph->join_count == MOST_RELATIONS - 1) return add_relation(graph, slot, NULL);
    graph->join_count += plan->kind == PLAN_JOIN;
    RelationSet below = collect(graph, &plan->inputs.at[0]), right = 0;
    bool is_non_inner = plan->kind == PLAN_JOIN && plan->join.kind != JOIN_INNER;
    if (is_non_inner)
        right = add_relation(graph, &plan->inputs.at[1], plan);
    else if (plan->kind == PLAN_JOIN)
        below |= collect(graph, &plan->inputs.at[1]);

    /* A condition that can fail must not see rows that the joins below it would have dropped. */
    for (size_t i = 0; i < plan->exprs.count; i++) {
        const Expr *expr = plan->exprs.at[i];
        RelationSet needs = relations_read(graph, expr) & ~right;
        if (!needs || expr_can_fail(expr)) needs = below;
        if (is_non_inner)
            graph->relations.at[first_of(right)].needs |= needs;
        else
            add_condition(graph, expr, needs, 0);
    }
    return below | right;
}

/* From a = b and b = c follows a = c, so a and c can be joined before b. */

typedef struct {
    ExprList columns; /* one of each relation at most */
    RelationSet relations;
} Equivalence;

typedef LIST(Equivalence) EquivalenceList;

static size_t equivalence_of(JoinGraph *graph, EquivalenceList *sets, const Expr *column) {
    for (size_t i = 0; i < sets->count; i++)
        if (expr_index(sets->at[i].columns, column) != STR_NOT_FOUND) return i;
    LIST_PUSH(graph->arena, sets, (Equivalence){EXPR_LIST(graph->arena, column), relations_read(graph, column)});
    return sets->count - 1;
}

static bool equates_columns(const JoinGraph *graph, const JoinCondition *condition) {
    for (size_t side = 0; side < 2; side++)
        if (!expr_calls(condition->expr, FN_EQUAL) || condition->expr->args.at[side]->kind != EXPR_COLUMN ||
            !condition->operands[side] || graph->relations.at[first_of(condition->operands[side])].own_join)
            return false;
    return type_equal(condition->expr->args.at[0]->type, condition->expr->args.at[1]->type);
}

static void infer_equalities(JoinGraph *graph) {
    EquivalenceList sets = {0};
    size_t kept = 0;
    for (size_t i = 0; i < graph->conditions.count; i++) {
        JoinCondition condition = graph->conditions.at[i];
        if (sets.count < MOST_RELATIONS * 2 && equates_columns(graph, &condition)) {
            size_t a = equivalence_of(graph, &sets, condition.expr->args.at[0]);
            size_t b = equivalence_of(graph, &sets, condition.expr->args.at[1]);
            Equivalence *into = &sets.at[a], *from = &sets.at[b];
            if (!(into->relations & from->relations) &&
                into->columns.count + from->columns.count <= MOST_EQUAL_COLUMNS) {
                expr_append(graph->arena, &into->columns, from->columns);
                into->relations |= from->relations;
                *from = (Equivalence){0};
                continue;
            }
        }
        graph->conditions.at[kept++] = condition;
    }
    graph->conditions.count = kept;

    for (size_t set = 0; set < sets.count; set++) {
        ExprList columns = sets.at[set].columns;
        for (size_t i = 0; i < columns.count; i++)
            for (size_t k = i + 1; k < columns.count; k++) {
                const Expr *inferred = BUILD_CALL(graph->optimizer->context, "=", columns.at[i], columns.at[k]);
                add_condition(graph, inferred, relations_read(graph, inferred), set + 1);
            }
    }
}

/* Costs. */

/* The conditions to apply when the two sets are joined, valid until the next call. Of each set of equal columns one
 * equality is enough: the least selective, since the others say the same. */
static ExprList conditions_between(JoinGraph *graph, RelationSet left, RelationSet right, bool *has_key) {
    ExprList *chosen = &graph->chosen;
    chosen->count = 0;
    size_t last_equivalence = 0;
    for (size_t i = 0; i < graph->conditions.count; i++) {
        const JoinCondition *condition = &graph->conditions.at[i];
        RelationSet needs = condition->needs;
        if (!is_within(needs, left | right) || is_within(needs, left)) continue;
        if (is_within(needs, right) && !(is_single(right) && graph->relations.at[first_of(right)].own_join)) continue;

        RelationSet a = condition->operands[0], b = condition->operands[1];
        *has_key |=
            a && b && ((is_within(a, left) && is_within(b, right)) || (is_within(b, left) && is_within(a, right)));
        const Expr *expr = condition->expr;
        if (!condition->equivalence || condition->equivalence != last_equivalence) {
            LIST_PUSH(graph->arena, chosen, expr);
        } else {
            const Expr **last = &chosen->at[chosen->count - 1];
            if (condition_selectivity(graph->optimizer, expr) > condition_selectivity(graph->optimizer, *last))
                *last = expr;
        }
        last_equivalence = condition->equivalence;
    }
    return *chosen;
}

static const JoinRelation *as_non_inner(const JoinGraph *graph, const JoinTree *tree) {
    const JoinRelation *relation = &graph->relations.at[first_of(tree->set)];
    return !tree->left && relation->own_join ? relation : NULL;
}

static double hash_join_cost(const JoinTree *left, const JoinTree *right) {
    return fmin(build_cost(left->rows, left->width) + right->rows, build_cost(right->rows, right->width) + left->rows);
}

/* The join of two trees, whose cost is infinite if they cannot be joined yet. */
static JoinTree join_trees(JoinGraph *graph, const JoinTree *left, const JoinTree *right) {
    if (as_non_inner(graph, left) || (!as_non_inner(graph, right) && first_of(right->set) < first_of(left->set))) {
        const JoinTree *first = right;
        right = left;
        left = first;
    }
    JoinTree tree = {left->set | right->set, left, right, .width = left->width + right->width, .cost = INFINITY};
    const JoinRelation *non_inner = as_non_inner(graph, right);
    if (as_non_inner(graph, left) || (non_inner && !is_within(non_inner->needs, left->set))) return tree;

    Optimizer *optimizer = graph->optimizer;
    bool has_key = false;
    ExprList conditions = conditions_between(graph, left->set, right->set, &has_key);
    JoinInputs inputs = {{left->rows, right->rows}, left->columns};
    const Plan *own = non_inner ? non_inner->own_join : NULL;
    double output = own ? estimate_join(optimizer, own->join.kind, inputs, own->exprs)
                        : estimate_join(optimizer, JOIN_INNER, inputs, conditions);
    tree.rows = fmax(own ? output * selectivity(optimizer, conditions) : output, 1);
    double cost = hash_join_cost(left, right) + output;

    /* Without a key every pair may be tried. Estimates of few rows are often far too low, so that is not risked. */
    enum { LEAST_TRUSTED_ROWS = 100, CROSS_PRODUCT_COST = 1000000 };
    if (!has_key && !own)
        cost += fmax(left->rows, LEAST_TRUSTED_ROWS) * fmax(right->rows, LEAST_TRUSTED_ROWS) *
                (conditions.count ? 1.0 / LEAST_TRUSTED_ROWS : CROSS_PRODUCT_COST);
    /* A join by buckets is possible only until a table that is not bucketed alike has joined. */
    if (has_key && !own && !left->left && !right->left &&
        buckets_line_up(optimizer, *graph->relations.at[first_of(left->set)].slot,
                        *graph->relations.at[first_of(right->set)].slot, conditions))
        cost = 0;
    tree.cost = left->cost + right->cost + cost;
    return tree;
}

/* The search. */

static JoinTree *with_columns(Arena *arena, JoinTree *tree) {
    if (!tree->left) return tree;
    bool left_is_longer = tree->left->columns.word_count >= tree->right->columns.word_count;
    ColumnSet shorter = (left_is_longer ? tree->right : tree->left)->columns;
    tree->columns = column_set_copy(arena, (left_is_longer ? tree->left : tree->right)->columns);
    for (size_t i = 0; i < shorter.word_count; i++) tree->columns.words[i] |= shorter.words[i];
    return tree;
}

/* Greedy operator ordering (Fegaras, 1998): makes one tree of the two whose join adds least. */
static void join_cheapest_pair(JoinGraph *graph, const JoinTree **trees, size_t count) {
    JoinTree best = {0};
    size_t chosen[2] = {0};
    double least = INFINITY;
    for (size_t i = 0; i < count; i++)
        for (size_t k = i + 1; k < count; k++) {
            JoinTree tree = join_trees(graph, trees[i], trees[k]);
            double added = tree.cost - trees[i]->cost - trees[k]->cost;
            if (added >= least) continue;
            least = added;
            best = tree;
            chosen[0] = i;
            chosen[1] = k;
        }
    trees[chosen[0]] = with_columns(graph->arena, arena_copy(graph->arena, &best, sizeof best));
    trees[chosen[1]] = trees[count - 1];
}

/* Subsets of the trees are numbered by their bits, so the parts of each come before it. */
static const JoinTree *cheapest_join(JoinGraph *graph, const JoinTree **trees, size_t count) {
    size_t all = ((size_t)1 << count) - 1;
    JoinTree *best = ARENA_ARRAY(graph->arena, JoinTree, all + 1);
    for (size_t set = 1; set <= all; set++) {
        best[set] = is_single(set) ? *trees[first_of(set)] : (JoinTree){.cost = INFINITY};
        for (size_t part = (set - 1) & set; part > (set ^ part); part = (part - 1) & set) {
            const JoinTree *a = &best[set ^ part], *b = &best[part];
            if (a->cost + b->cost >= best[set].cost) continue;
            JoinTree tree = join_trees(graph, a, b);
            if (tree.cost < best[set].cost) best[set] = tree;
        }
        with_columns(graph->arena, &best[set]);
    }
    return &best[all];
}

static Plan *plan_of_tree(JoinGraph *graph, const JoinTree *tree) {
    if (!tree->left) return *graph->relations.at[first_of(tree->set)].slot;
    Context *context = graph->optimizer->context;
    Plan *left = plan_of_tree(graph, tree->left), *right = plan_of_tree(graph, tree->right);
    ExprList conditions = conditions_between(graph, tree->left->set, tree->right->set, &(bool){false});

    const JoinRelation *non_inner = as_non_inner(graph, tree->right);
    Plan *join = non_inner ? non_inner->own_join : build_join(context, JOIN_INNER, left, right, conditions);
    join->inputs.at[0] = left;
    estimate_node(graph->optimizer, join);
    Plan *top = non_inner ? build_filter(context, join, conditions) : join;
    estimate_node(graph->optimizer, top);
    return top;
}

Error *order_joins(Optimizer *optimizer, Plan **slot) {
    if (!can_move(*slot)) {
        for (size_t i = 0; i < (*slot)->inputs.count; i++) TRY(order_joins(optimizer, &(*slot)->inputs.at[i]));
        return NULL;
    }
    JoinGraph graph = {.optimizer = optimizer, .arena = optimizer->arena};
    collect(&graph, slot);

    size_t count = graph.relations.count;
    const JoinTree **trees = ARENA_ARRAY(graph.arena, const JoinTree *, count);
    for (size_t i = 0; i < count; i++) {
        Plan **relation = graph.relations.at[i].slot;
        TRY(order_joins(optimizer, relation));
        JoinTree leaf = {only(i), .columns = graph.relations.at[i].columns,
                         .rows = fmax((*relation)->estimated_rows, 1), .width = estimate_width(graph.arena, *relation)};
        trees[i] = arena_copy(graph.arena, &leaf, sizeof leaf);
    }
    if (count == 2) return NULL;

    /* A plan may overwrite the slots that lie in its own joins, so the relations are kept elsewhere. */
    for (size_t i = 0; i < count; i++) {
        JoinRelation *relation = &graph.relations.at[i];
        relation->slot = arena_copy(graph.arena, relation->slot, sizeof(Plan *));
        for (size_t k = 0; k < graph.conditions.count && !relation->own_join; k++) {
            if (graph.conditions.at[k].needs != only(i)) continue;
            *relation->slot =
                build_filter(optimizer->context, *relation->slot, EXPR_LIST(graph.arena, graph.conditions.at[k].expr));
            estimate_node(optimizer, *relation->slot);
        }
    }
    infer_equalities(&graph);
    for (; count > MOST_EXHAUSTIVE; count--) join_cheapest_pair(&graph, trees, count);
    *slot = plan_of_tree(&graph, cheapest_join(&graph, trees, count));
    return NULL;
}
