/* EXISTS (query) and x = ANY (query), which is IN. One join looks for a row that compares as TRUE. Without such a row
 * the answer is NULL if some row compares as NULL, and otherwise FALSE; a second join finds out, where it matters. As
 * in Hive, a value that only the comparison's cast makes NULL does not count. */
#include "engine/optimizer/unnest/unnest_internal.h"

/* Requires `operand comparison value` of the side's one value. A test that is no equality would meet every row, so it
 * meets only the least and the greatest value among the rows that the conditions cannot tell apart: x < ANY (y) is
 * x < max(y), and x <> ANY (y) is x <> min(y) OR x <> max(y). */
static void require_of_min_max(const Unnester *unnester, RightSide *side, const Expr *operand, const char *comparison) {
    Context *context = unnester->context;
    Arena *arena = unnester->arena;
    Substitution keys = {.from = plan_outputs_read_by(arena, side->plan, side->conditions)};
    keys.to = keys.from;
    side->plan = build_groups(context, side->plan, &keys.to);
    side->conditions = substitute_all(arena, &keys, side->conditions);

    ExprList tests = {0};
    for (const char *sign = "<>"; *sign; sign++) {
        const char *function = *sign == '<' ? "max" : "min";
        if (!strchr(comparison, *sign)) continue;
        const Expr *extreme =
            build_output(context, side->plan, str_from(function), BUILD_CALL(context, function, side->values.at[0]));
        LIST_PUSH(arena, &tests, BUILD_CALL(context, comparison, operand, extreme));
    }
    LIST_PUSH(arena, &side->conditions, tests.count == 1 ? tests.at[0] : expr_or(arena, tests));
}

static void require(const Unnester *unnester, RightSide *side, ExprList operands, const char *comparison) {
    for (size_t i = 0; i < operands.count; i++) {
        const Expr *operand = operands.at[i], *value = side->values.at[i];
        /* The least string need not be the least number. */
        bool keeps_order = type_is_text(operand->type) == type_is_text(value->type) && !type_is_nested(value->type);
        if (comparison[0] != '=' && keeps_order && !expr_find_column(value, unnester->outer_columns))
            require_of_min_max(unnester, side, operand, comparison);
        else
            LIST_PUSH(unnester->arena, &side->conditions, BUILD_CALL(unnester->context, comparison, operand, value));
    }
}

/* FALSE < TRUE, so this holds if a value is NULL, or if the operand is and there is a row at all. */
static void require_null(const Unnester *unnester, RightSide *side) {
    Context *context = unnester->context;
    side->values.at[0] = BUILD_CALL(context, "isnull", side->values.at[0]);
    require(unnester, side, EXPR_LIST(unnester->arena, BUILD_CALL(context, "isnotnull", unnester->operands.at[0])),
            "<=");
}

/* Tuples. Two compare as NULL if they hold a NULL, and are equal in every place where neither has one: what SQL calls
 * MATCH PARTIAL. That is no equality, but it becomes one once it is known where the NULLs are. So the tuples of each
 * side are paired with each *pattern* of NULLs that occurs on the other, and lose their values in those places:
 *
 *     tuple             the other side's pattern     what is hashed: both patterns, and the values left
 *     left  (1, NULL, 3)        n . .                . n .   n . .   (NULL, NULL, 3)
 *     right (NULL, 2, 3)        . n .                . n .   n . .   (NULL, NULL, 3)
 *
 * The work is the number of rows times the number of patterns. If neither side has a NULL, there are no pairs. */

typedef struct {
    Plan *plan;
    ExprList values;
} TupleRows;

static ExprList null_pattern(Context *context, ExprList values) {
    ExprList pattern = {0};
    for (size_t i = 0; i < values.count; i++)
        LIST_PUSH(context->arena, &pattern, BUILD_CALL(context, "isnull", values.at[i]));
    return pattern;
}

/* Joins the patterns of `other` to the rows, and returns what is to be hashed. `first` puts their own pattern first. */
static ExprList pair_with_patterns(Context *context, TupleRows *rows, TupleRows other, bool first) {
    Arena *arena = context->arena;
    ExprList own = null_pattern(context, rows->values), others = null_pattern(context, other.values), keys = {0};
    Plan *patterns = build_groups(context, other.plan, &others);
    expr_append(arena, &keys, first ? own : others);
    expr_append(arena, &keys, first ? others : own);
    const Expr *has_null = expr_or(arena, expr_list(arena, keys.at, keys.count));
    rows->plan = build_join(context, JOIN_INNER, rows->plan, patterns, EXPR_LIST(arena, has_null));

    for (size_t i = 0; i < rows->values.count; i++) {
        const Expr *value = rows->values.at[i];
        LIST_PUSH(arena, &keys, build_if(context, others.at[i], expr_null(arena, value->type), value));
    }
    return keys;
}

/* Replaces the side by the outer rows that have a partial match in it. */
static Error *require_partial_match(const Unnester *unnester, RightSide *side) {
    Context *context = unnester->context;
    Arena *arena = unnester->arena;
    TupleRows right = {side->plan, side->values}, right_copy = right, left_copy = {.values = unnester->operands};
    TRY(unnest_copy(unnester, right.plan, &right_copy.values, &right_copy.plan));
    TRY(unnest_copy_outer(unnester, &left_copy.values, &left_copy.plan));

    /* The answer for an outer row depends on its operands, and on what the side's conditions read of it. */
    ExprList arguments = {0}, copied = {0};
    expr_append(arena, &arguments, unnester->operands);
    expr_append(arena, &arguments, plan_outputs_read_by(arena, unnester->outer, side->conditions));
    expr_append(arena, &copied, arguments);
    expr_append(arena, &copied, side->conditions);
    TupleRows left = {0};
    TRY(unnest_copy_outer(unnester, &copied, &left.plan));
    left.values = expr_list(arena, copied.at, unnester->operands.count);
    ExprList copied_arguments = expr_take(arena, &copied, arguments.count);

    ExprList left_keys = pair_with_patterns(context, &left, right_copy, true);
    ExprList right_keys = pair_with_patterns(context, &right, left_copy, false);
    TRY(unnest_match(unnester, left_keys, right_keys, &copied));
    *side = (RightSide){.plan = build_join(context, JOIN_SEMI, left.plan, right.plan, copied)};
    return unnest_match(unnester, arguments, copied_arguments, &side->conditions);
}

/* Returns the mark, if the join makes one. */
static const Expr *add_test(Unnester *unnester, RightSide side, const char *name) {
    if (side.conditions.count == 0) side.plan = build_limit(unnester->context, side.plan, 0, 1);
    unnest_add_join(unnester, unnester->join->kind, side);
    if (unnester->join->kind != JOIN_MARK) return NULL;
    PlanColumn mark = build_column(unnester->context, str_from(name), type_of(TYPE_BOOLEAN));
    LIST_PUSH(unnester->arena, &unnester->result->columns, mark);
    return plan_column_expr(unnester->arena, mark);
}

Error *unnest_quantified(Unnester *unnester, RightSide side, bool three_valued, const Expr **out) {
    Context *context = unnester->context;
    Arena *arena = unnester->arena;
    three_valued = three_valued && unnester->operands.count;
    TRY(unnest_side(unnester, &side));

    /* Both joins must see the same rows. */
    RightSide second = {0};
    if (three_valued) {
        expr_append(arena, &second.conditions, side.values);
        expr_append(arena, &second.conditions, side.conditions);
        build_materialize(context, side.plan, ARENA_NEW(arena, MaterializedRows *));
        TRY(unnest_copy(unnester, side.plan, &second.conditions, &second.plan));
        second.values = expr_take(arena, &second.conditions, side.values.count);
    }
    require(unnester, &side, unnester->operands, unnester->join->comparison);
    *out = add_test(unnester, side, "found");
    if (!three_valued) return NULL;

    if (unnester->operands.count == 1)
        require_null(unnester, &second);
    else
        TRY(require_partial_match(unnester, &second));
    const Expr *unknown = add_test(unnester, second, "unknown");
    if (!unknown) return NULL;

    const Type *boolean = type_of(TYPE_BOOLEAN);
    const Expr *otherwise = build_if(context, unknown, expr_null(arena, boolean), expr_int(arena, TYPE_BOOLEAN, false));
    *out = expr_or(arena, EXPR_LIST(arena, *out, otherwise));
    return NULL;
}
