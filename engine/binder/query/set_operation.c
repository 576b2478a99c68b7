/* UNION, INTERSECT and EXCEPT. All three start from a UNION ALL. The last two then count how often each side has each
 * distinct row, and give it as many times as the operation says. */
#include "engine/binder/binder_internal.h"

#include "engine/functions/coerce.h"

typedef struct {
    Plan *plan;
    ExprList values;
    Span span;
} SetOperand;

typedef LIST(SetOperand) SetOperandList;

static Error *column_type(Arena *arena, SetOperandList operands, size_t column, const Type **out) {
    *out = operands.at[0].values.at[column]->type;
    for (size_t i = 1; i < operands.count; i++) {
        const Type *next = operands.at[i].values.at[column]->type;
        const Type *common = type_equal(*out, next) ? *out : coerce_common(arena, COMMON_FOR_UNION, *out, next);
        if (!common)
            return SEMANTIC_ERROR(operands.at[i].span, "column %zu is %.*s here, but %.*s in the query before",
                                  column + 1, STR_ARG(type_name(arena, next)), STR_ARG(type_name(arena, *out)));
        *out = common;
    }
    return NULL;
}

static Error *union_all(Binder *binder, SetOperandList operands, NamedColumnList names, SetOperand *out) {
    Context *context = binder->context;
    Arena *arena = binder->arena;
    *out = operands.at[0];
    if (operands.count == 1) return NULL;

    Plan *plan = plan_create(arena, PLAN_UNION, NULL);
    ExprList values = {0};
    for (size_t column = 0; column < out->values.count; column++) {
        const Type *type = NULL;
        TRY(column_type(arena, operands, column, &type));
        Str name = column < names.count ? names.at[column].name : STR("side");
        LIST_PUSH(arena, &plan->columns, build_column(context, name, type));
        LIST_PUSH(arena, &values, plan_column_expr(arena, plan->columns.at[column]));
    }

    for (size_t i = 0; i < operands.count; i++) {
        const SetOperand *operand = &operands.at[i];
        LIST_PUSH(arena, &plan->inputs, operand->plan);
        for (size_t column = 0; column < values.count; column++) {
            const Expr *value = operand->values.at[column];
            TRY(binder_check_conversion(binder, operand->span, value->type, values.at[column]->type));
            TRY(resolve_cast(context, binder_place(binder, operand->span), value, values.at[column]->type, &value));
            LIST_PUSH(arena, &plan->exprs, value);
        }
    }
    out->plan = plan;
    out->values = values;
    return NULL;
}

static Error *compare_sides(Binder *binder, SetOperandList sides, const AstOperand *step, NamedColumnList names,
                            SetOperand *out) {
    Context *context = binder->context;
    Arena *arena = binder->arena;
    const Expr *zero = expr_int(arena, TYPE_BIGINT, 0), *one = expr_int(arena, TYPE_BIGINT, 1);
    expr_append(arena, &sides.at[0].values, EXPR_LIST(arena, one, zero));
    expr_append(arena, &sides.at[1].values, EXPR_LIST(arena, zero, one));
    TRY(union_all(binder, sides, names, out));
    ExprList tags = out->values;
    out->values = expr_take(arena, &tags, names.count);
    Plan *counts = build_groups(context, out->plan, &out->values);
    const Expr *left = build_output(context, counts, STR("left_rows"), BUILD_CALL(context, "sum", tags.at[0]));
    const Expr *right = build_output(context, counts, STR("right_rows"), BUILD_CALL(context, "sum", tags.at[1]));

    const Expr *times = NULL;
    if (step->operation == AST_INTERSECT)
        times = BUILD_CALL(context, "least", left, right);
    else if (step->all)
        times = BUILD_CALL(context, "-", left, right);
    else
        times = build_if(context, BUILD_CALL(context, "=", right, zero), one, zero);
    out->plan = build_filter(context, counts, EXPR_LIST(arena, BUILD_CALL(context, ">", times, zero)));
    if (step->all)
        out->plan =
            build_generate(context, out->plan, STR("copies"), BUILD_CALL(context, "replicate_rows", times, times));
    return NULL;
}

/* Combines operands that one kind of operation joins. */
static Error *combine(Binder *binder, SetOperandList operands, const AstOperand *step, NamedColumnList names,
                      SetOperand *out) {
    if (step->operation != AST_UNION) return compare_sides(binder, operands, step, names, out);
    TRY(union_all(binder, operands, names, out));
    if (!step->all) out->plan = build_groups(binder->context, out->plan, &out->values);
    return NULL;
}

/* A run of like unions becomes one node, so that a long chain does not make a deep plan. */
static bool run_continues(AstOperandList chain, size_t i) {
    return i + 1 < chain.count && chain.at[i].operation == AST_UNION && chain.at[i + 1].operation == AST_UNION &&
           chain.at[i].all == chain.at[i + 1].all;
}

Error *set_operation_bind(Binder *binder, Scope *outer, AstOperandList chain, Relation *out) {
    Arena *arena = binder->arena;
    size_t depth = binder->depth;
    TRY(query_bind(binder, outer, chain.at[0].query, out));
    if (chain.count == 1) return NULL;

    SetOperand result = {out->plan, binder_values(arena, out->columns), chain.at[0].query->span};
    SetOperandList run = {0};
    for (size_t i = 1; i < chain.count; i++) {
        const AstQuery *query = chain.at[i].query;
        Relation next;
        TRY(query_bind(binder, outer, query, &next));
        if (next.columns.count != out->columns.count)
            return SEMANTIC_ERROR(query->span, "the number of columns is %zu here, but %zu in the query before",
                                  next.columns.count, out->columns.count);
        if (run.count == 0) LIST_PUSH(arena, &run, result);
        LIST_PUSH(arena, &run, (SetOperand){next.plan, binder_values(arena, next.columns), query->span});
        if (run_continues(chain, i)) continue;
        TRY(binder_descend(binder, 1, query->span));
        TRY(combine(binder, run, &chain.at[i], out->columns, &result));
        run.count = 0;
    }

    binder->depth = depth;
    out->plan = result.plan;
    for (size_t i = 0; i < result.values.count; i++) {
        NamedColumn *column = &out->columns.at[i];
        *column = (NamedColumn){.name = column->name,
                                .old_name = column->old_name,
                                .value = result.values.at[i],
                                .from_star = column->from_star};
    }
    return NULL;
}
