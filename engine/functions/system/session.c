/* session.c: functions about the session, and checks that stop a statement. */
#include "engine/functions/builtins.h"

#include <unistd.h>

static Error *answer(Binding *binding, Str text) {
    binding->replacement = expr_string(binding->arena, str_copy(binding->arena, text));
    return NULL;
}

static Error *bind_database(Binding *binding) {
    return answer(binding, binding->context->session->database);
}

static Error *bind_catalog(Binding *binding) {
    return answer(binding, STR("hive"));
}

static Error *bind_user(Binding *binding) {
    return answer(binding, binding->context->session->user);
}

static Error *bind_version(Binding *binding) {
    static const char *const RELEASES[] = {[2] = "2.3.9", [3] = "3.1.3", [4] = "4.0.0"};
    return answer(binding, str_from(RELEASES[settings_hive_version(binding->context->settings)]));
}

static Error *bind_typeof(Binding *binding) {
    return answer(binding, type_name(binding->arena, binding_type(binding, 0)));
}

static Error *uuid(Call *call) {
    static const char layout[] = "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx"; /* version 4 of RFC 4122 */
    FOR_EACH_ROW (row, call->rows) {
        UInt128 bits = 0;
        if (getentropy(&bits, sizeof bits) != 0) return error_system("cannot make a uuid");
        char *text = arena_copy(call->scratch, layout, sizeof layout);
        for (char *c = text; *c; c++) {
            if (*c != 'x' && *c != 'y') continue;
            *c = "0123456789abcdef"[*c == 'x' ? bits & 15 : 8 | (bits & 3)];
            bits >>= 4;
        }
        call->out->strs[row] = (Str){text, sizeof layout - 1};
    }
    return NULL;
}

static bool all_true(const Call *call) {
    FOR_EACH_ROW (row, call->rows)
        if (cell_is_null(call->args[0], row) || !cell_int(call->args[0], row)) return false;
    return true;
}

static Error *bind_assertion(Binding *binding) {
    return binding_cast(binding, 0, type_of(TYPE_BOOLEAN));
}

static Error *assert_true(Call *call) {
    call->out = vector_constant_null(call->scratch, call->expr->type);
    return all_true(call) ? NULL : error_new(ERROR_DATA, "assert_true: assertion failed");
}

static Error *enforce_constraint(Call *call) {
    call->out = call->args[0];
    return all_true(call) ? NULL : error_new(ERROR_DATA, "a CHECK or NOT NULL constraint is violated");
}

/* A table's constraint, which only FALSE violates. */
static Error *require(Call *call) {
    FOR_EACH_ROW (row, call->rows) {
        if (!cell_is_null(call->args[0], row) && !cell_int(call->args[0], row))
            return error_new(ERROR_DATA, "%.*s", STR_ARG(cell_str(call->args[1], row)));
        call->out->ints[row] = true;
    }
    return NULL;
}

/* The row is for the listings: the binder, which knows the grouping sets, replaces the call. */
static Error *bind_grouping(Binding *binding) {
    return error_at(ERROR_SEMANTIC, binding->call->span, "grouping needs GROUPING SETS, ROLLUP or CUBE");
}

static const Function ROWS[] = {
    {"current_database", "() -> string", .aliases = "current_schema", .bind = bind_database,
     .help = "The database that USE chose.", .example = {"current_database()", "default"}},
    {"current_catalog", "() -> string", .bind = bind_catalog, .help = "The name of the one catalog.",
     .example = {"current_catalog()", "hive"}},
    {"current_user", "() -> string", .aliases = "logged_in_user", .bind = bind_user,
     .help = "The name of the session's user.", .example = {"current_user() <> ''", "true"}},
    {"version", "() -> string", .aliases = "buildversion", .bind = bind_version,
     .help = "The version of Hive that hivelet follows.", .example = {"version()", "4.0.0"}},
    {"typeof", "(any x) -> string", .bind = bind_typeof, .help = "The name of the type of x.",
     .example = {"typeof(1.5 * 2)", "decimal(4,1)"}},
    {"grouping", "(any key...) -> bigint", .bind = bind_grouping,
     .help = "A bit for each key, set if this row's grouping set leaves the key out.",
     .example = {"SELECT grouping(x) FROM (SELECT 7 AS x) t GROUP BY ROLLUP (x) HAVING x IS NULL", "1"}},
    {"uuid", "() -> string", .flags = FUNCTION_VOLATILE, .kernel = uuid,
     .help = "A new random identifier for each row.", .example = {"length(uuid())", "36"}},
    {"assert_true", "(primitive test) -> void", .flags = FUNCTION_CAN_FAIL | FUNCTION_TAKES_NULLS | FUNCTION_VOLATILE,
     .bind = bind_assertion, .kernel = assert_true, .help = "NULL if the test is true; otherwise the statement fails.",
     .example = {"assert_true(1 < 2)", "NULL"}},
    {"enforce_constraint", "(boolean test) -> boolean",
     .flags = FUNCTION_CAN_FAIL | FUNCTION_TAKES_NULLS | FUNCTION_VOLATILE, .kernel = enforce_constraint,
     .help = "True if the test is; otherwise the statement fails.", .example = {"enforce_constraint(1 < 2)", "true"}},
    {"require", "(boolean test, const string message) -> boolean",
     .flags = FUNCTION_CAN_FAIL | FUNCTION_TAKES_NULLS | FUNCTION_VOLATILE | FUNCTION_HIDDEN, .kernel = require},
};

const FunctionGroup session_functions = FUNCTION_GROUP("Miscellaneous", ROWS);
