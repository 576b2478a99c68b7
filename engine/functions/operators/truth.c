/* truth.c: IS and NOT. A row's mode says which of the three truth values it accepts. */
#include "engine/functions/builtins.h"
#include "engine/functions/resolve.h"

enum { IF_FALSE = 1, IF_TRUE = 2, IF_NULL = 4 };

static size_t select_truth(const Call *call, uint32_t *rows) {
    const int accepted = call_mode(call);
    const Vector in = *call->args[0];
    size_t count = 0;
    FOR_EACH_ROW (row, call->rows) {
        int truth = cell_is_null(&in, row) ? IF_NULL : IF_FALSE + (cell_int(&in, row) != 0);
        rows[count] = (uint32_t)row;
        count += (truth & accepted) != 0;
    }
    return count;
}

static size_t select_nulls(const Call *call, uint32_t *rows) {
    const bool wanted = call_mode(call);
    const Vector in = *call->args[0];
    size_t count = 0;
    FOR_EACH_ROW (row, call->rows) {
        rows[count] = (uint32_t)row;
        count += cell_is_null(&in, row) == wanted;
    }
    return count;
}

static Error *bind_truth(Binding *binding) {
    return resolve_condition(binding->context, binding->call->args.at[0], &binding->call->args.at[0]);
}

static const Function ROWS[] = {
    {"not", "(any x) -> boolean", .aliases = "!", .id = FN_NOT, .bind = bind_truth, .select = select_truth,
     .mode = IF_FALSE, .help = "The opposite of x; NULL for NULL.", .example = {"NOT 1 = 2", "true"}},
    {"isnull", "(any x) -> boolean", .id = FN_IS_NULL, .flags = FUNCTION_TAKES_NULLS, .select = select_nulls,
     .mode = true, .help = "x IS NULL.", .example = {"isnull(1 / 0)", "true"}},
    {"isnotnull", "(any x) -> boolean", .id = FN_IS_NOT_NULL, .flags = FUNCTION_TAKES_NULLS, .select = select_nulls,
     .mode = false, .help = "x IS NOT NULL.", .example = {"isnotnull('')", "true"}},
    {"istrue", "(primitive x) -> boolean", .flags = FUNCTION_TAKES_NULLS, .bind = bind_truth, .select = select_truth,
     .mode = IF_TRUE, .help = "x IS TRUE; false for NULL.", .example = {"istrue(NULL)", "false"}},
    {"isfalse", "(primitive x) -> boolean", .flags = FUNCTION_TAKES_NULLS, .bind = bind_truth, .select = select_truth,
     .mode = IF_FALSE, .help = "x IS FALSE; false for NULL.", .example = {"isfalse(1 = 2)", "true"}},
    {"isnottrue", "(primitive x) -> boolean", .flags = FUNCTION_TAKES_NULLS, .bind = bind_truth, .select = select_truth,
     .mode = IF_FALSE | IF_NULL, .help = "x IS NOT TRUE; true for NULL.", .example = {"isnottrue(NULL)", "true"}},
    {"isnotfalse", "(primitive x) -> boolean", .flags = FUNCTION_TAKES_NULLS, .bind = bind_truth,
     .select = select_truth, .mode = IF_TRUE | IF_NULL, .help = "x IS NOT FALSE; true for NULL.",
     .example = {"isnotfalse(false)", "false"}},
};

const FunctionGroup truth_functions = FUNCTION_GROUP("Comparisons", ROWS);
