#include "engine/executor/join/join_spec.h"

#include "engine/functions/function.h"

static EmitRows rows_emitted(JoinKind kind, size_t input) {
    if (input == 0 && kind == JOIN_SEMI) return EMIT_MATCHED;
    if (input == 0 && kind == JOIN_MARK) return EMIT_ALL;
    return join_keeps_unmatched(kind, input) ? EMIT_UNMATCHED : EMIT_NONE;
}

static JoinSide side_create(const JoinSpec *spec, Arena *arena, size_t input, ColumnSet residual, ColumnSet passed) {
    const Plan *plan = spec->plan;
    size_t operand_count = plan->join.key_count + plan->join.inequality_count;
    JoinSide side = {.plan = plan->inputs.at[input],
                     .columns = plan_output(arena, plan->inputs.at[input]),
                     .needed = column_set_copy(arena, passed),
                     .emits = rows_emitted(plan->join.kind, input),
                     .operand_slots = ARENA_ARRAY(arena, size_t, operand_count)};

    side.payload = payload_create(arena, side.columns, passed);
    for (size_t slot = 0; slot < side.payload.positions.count; slot++) {
        ColumnId column = side.payload.exprs.at[slot]->column;
        if (column_set_has(residual, column)) LIST_PUSH(arena, &side.residual_slots, slot);
        if (column_set_has(spec->sink->needed, column)) LIST_PUSH(arena, &side.output_slots, slot);
    }

    for (size_t i = 0; i < operand_count; i++) {
        const Expr *operand = plan->exprs.at[i]->args.at[input];
        side.operand_slots[i] = payload_add(arena, &side.payload, operand);
        expr_columns(arena, operand, &side.needed);
    }
    side.projection = payload_projection(spec->exec, arena, &side.payload, side.columns);
    return side;
}

JoinSpec join_spec_create(ExecContext *exec, Arena *arena, const Plan *plan, Sink *sink) {
    JoinSpec spec = {.exec = exec, .plan = plan, .sink = sink, .outputs_pairs = join_outputs_right(plan->join.kind)};
    size_t first_residual = plan->join.key_count + plan->join.inequality_count;
    ColumnSet residual = {0}, passed = column_set_copy(arena, sink->needed);
    for (size_t i = first_residual; i < plan->exprs.count; i++) {
        expr_columns(arena, plan->exprs.at[i], &residual);
        expr_columns(arena, plan->exprs.at[i], &passed);
    }

    JoinSide sides[] = {side_create(&spec, arena, 0, residual, passed), side_create(&spec, arena, 1, residual, passed)};
    sides[1].offset = sides[0].columns.count;
    spec.build = sides[plan->join.build];
    spec.probe = sides[1 - plan->join.build];

    PlanColumnList pair = plan_output(arena, sides[0].plan);
    for (size_t i = 0; i < sides[1].columns.count; i++) LIST_PUSH(arena, &pair, sides[1].columns.at[i]);
    if (first_residual < plan->exprs.count)
        spec.residual =
            projection_create(exec, arena, plan->exprs.at + first_residual, plan->exprs.count - first_residual, pair);
    return spec;
}

Selection join_matchable_rows(const JoinSpec *spec, const JoinSide *side, Arena *scratch, const Batch *rows,
                              size_t first, size_t end) {
    Selection matchable = selection_all(scratch, rows->count);
    const Join *join = &spec->plan->join;
    for (size_t i = first; i < end; i++) {
        bool takes_nulls = i < join->key_count ? expr_calls(spec->plan->exprs.at[i], FN_NOT_DISTINCT)
                                               : join->inequalities[i - join->key_count].null_order != 0;
        if (!takes_nulls) matchable = selection_not_null(scratch, matchable, rows->columns[side->operand_slots[i]]);
    }
    return matchable;
}
