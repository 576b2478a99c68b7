/* kernel.h: what functions are written with. Most kernels are a scalar function given to one of these loops, which the
 * compiler fuses:  static Error *length(Call *c) { return map_str_to_int(c, utf8_length); }
 * Any other kernel is a FOR_EACH_ROW over call->rows. */
#pragma once

#include "base/interrupt.h"
#include "engine/functions/coerce.h"
#include "engine/functions/function.h"

static inline int call_mode(const Call *call) {
    return call->expr->function->mode;
}

static ALWAYS_INLINE Error *map_int_to_int(Call *call, int64_t (*f)(int64_t)) {
    const Vector in = *call->args[0]; /* a copy, so that the compiler knows that no store changes it */
    FOR_EACH_ROW (row, call->rows) call->out->ints[row] = f(cell_int(&in, row));
    return NULL;
}

static ALWAYS_INLINE Error *map_ints_to_int(Call *call, int64_t (*f)(int64_t, int64_t)) {
    const Vector a = *call->args[0], b = *call->args[1];
    FOR_EACH_ROW (row, call->rows) call->out->ints[row] = f(cell_int(&a, row), cell_int(&b, row));
    return NULL;
}

static ALWAYS_INLINE Error *map_str_to_int(Call *call, int64_t (*f)(Str)) {
    const Vector in = *call->args[0];
    FOR_EACH_ROW (row, call->rows) call->out->ints[row] = f(cell_str(&in, row));
    return NULL;
}

/* For a loop that large values can keep busy for seconds. `work` is about the bytes or items that one step handles. */
static inline Error *call_check_interrupt(Call *call, size_t work) {
    enum { WORK_BETWEEN_CHECKS = 1 << 20 };
    if (LIKELY((call->work += work) < WORK_BETWEEN_CHECKS)) return NULL;
    call->work = 0;
    return interrupt_check();
}

/* For a kernel that copies its arguments into arrays or maps: refuses more than LIMIT_ARRAY_ITEMS in a batch, counting
 * every depth. Nested calls multiply them. */
MUST_USE Error *call_check_items(const Call *call);

/* For a kernel that makes an item of every two bytes of a text at most: refuses one that could pass that limit. */
MUST_USE Error *call_check_source(const Call *call, Str text);

/* For bind functions. Arguments count from 0. */

/* The bind of a function that gives its argument, as the signature has cast it. */
static inline Error *binding_pass_through(Binding *binding) {
    binding->replacement = binding->call->args.at[0];
    return NULL;
}

static inline const Type *binding_type(const Binding *binding, size_t arg) {
    return binding->call->args.at[arg]->type;
}

/* If the first argument is a char, makes it a string with its padding, as a few of Hive's functions see it. */
MUST_USE Error *bind_padded_char(Binding *binding);
/* The argument's value (cell 0) if it is present, constant and not NULL; else NULL. */
const Vector *binding_constant(const Binding *binding, size_t arg);
/* Casts an argument, as CAST would. */
MUST_USE Error *binding_cast(Binding *binding, size_t arg, const Type *type);
/* "argument 2 of f must be EXPECTED, not TYPE", pointing at the argument. */
RETURNS_ERROR Error *binding_mismatch(const Binding *binding, size_t arg, const char *expected);
/* Makes a call of another function, hidden or not, stand for this one. */
MUST_USE Error *binding_replace(Binding *binding, const char *name, ExprList args);
/* Casts every step-th argument, from `first` on, to their common type; void if there are none. */
MUST_USE Error *binding_unify(Binding *binding, CommonPurpose purpose, size_t first, size_t step, const Type **out);
