/* argument_cache.h: remembers what a kernel makes of a string argument, such as a compiled pattern or a time zone. A
 * constant is compiled once for each worker, and a column once for each value, within a bounded cache. It takes over
 * call->state. */
#pragma once

#include "engine/functions/function.h"

/* The text lives in the arena too. The result may be NULL. */
typedef Error *(*ArgumentCompiler)(const Call *call, Arena *arena, Str text, void **out);

typedef struct CompiledValues CompiledValues;

typedef struct {
    bool is_constant; /* the argument is a constant, and this is what it gave */
    void *value;
    CompiledValues *cache;
} ArgumentCache;

/* For a compiler: refuses a text past LIMIT_PATTERN_BYTES. */
MUST_USE Error *argument_check_pattern(const Call *call, Str text);

/* What `compile` gives for a text, valid until the slot is next asked. There is a slot for each argument, and each
 * serves one compiler. */
MUST_USE Error *argument_cache_lookup(Call *call, size_t slot, Str text, ArgumentCompiler compile, void **out);

/* The same for an argument, whose number is its slot. `otherwise` stands for one that was left out, which has
 * a slot only if it is among the first three. */
static inline Error *argument_compiled(Call *call, size_t arg, size_t row, Str otherwise, ArgumentCompiler compile,
                                       void **out) {
    ArgumentCache *arguments = *call->state;
    if (LIKELY(arguments && arguments[arg].is_constant)) {
        *out = arguments[arg].value;
        return NULL;
    }
    bool is_given = arg < call->arg_count;
    TRY(argument_cache_lookup(call, arg, is_given ? cell_str(call->args[arg], row) : otherwise, compile, out));
    arguments = *call->state;
    arguments[arg].value = *out;
    arguments[arg].is_constant = !is_given || call->expr->args.at[arg]->kind == EXPR_CONSTANT;
    return NULL;
}
