/* window.c: the names and types of the functions that exist only with OVER. The window operator computes them. */
#include "engine/functions/builtins.h"

static Error *check_at_least(const Binding *binding, size_t arg, int least) {
    const Vector *value = binding_constant(binding, arg);
    if (arg >= binding->call->args.count || (value && cell_int(value, 0) >= least)) return NULL;
    return error_new(ERROR_SEMANTIC, "argument %zu of %s must be at least %d", arg + 1, binding->call->function->name,
                     least);
}

static Error *bind_ntile(Binding *binding) {
    return check_at_least(binding, 0, 1);
}

/* The default takes the value's type, and never the other way round. */
static Error *bind_neighbour(Binding *binding) {
    TRY(check_at_least(binding, 1, 0));
    return binding->call->args.count > 2 ? binding_cast(binding, 2, binding->call->type) : NULL;
}

/* Hive lets a ranking function be given arguments, and ignores them. */
static Error *bind_ranking(Binding *binding) {
    binding->call->args.count = 0;
    return NULL;
}

#define OVER_ROWS(call)                                                                                                \
    "SELECT collect_list(w) FROM (SELECT " call                                                                        \
    " OVER (ORDER BY x) AS w FROM (SELECT explode(array(10, 20, 20)) AS x) t) u"
#define RANKING(type, kind) .signature = "([any ignored...]) -> " type, .bind = bind_ranking, .window = (kind)
#define NEIGHBOUR .signature = "(T x, [const int n], [any default]) -> T", .bind = bind_neighbour
#define EDGE .signature = "(T x, [const boolean skip_nulls]) -> T"

static const Function ROWS[] = {
    {"row_number", "() -> int", .window = WINDOW_ROW_NUMBER, .help = "The row's place in its partition, from 1.",
     .example = {OVER_ROWS("row_number()"), "[1,2,3]"}},
    {"rank", RANKING("int", WINDOW_RANK), .help = "One more than the number of rows that sort before this one.",
     .example = {OVER_ROWS("rank()"), "[1,2,2]"}},
    {"dense_rank", RANKING("int", WINDOW_DENSE_RANK), .help = "As rank, but ties leave no gaps.",
     .example = {OVER_ROWS("dense_rank()"), "[1,2,2]"}},
    {"percent_rank", RANKING("double", WINDOW_PERCENT_RANK), .help = "(rank - 1) / (rows - 1).",
     .example = {OVER_ROWS("percent_rank()"), "[0.0,0.5,0.5]"}},
    {"cume_dist", RANKING("double", WINDOW_CUME_DIST), .help = "The share of rows that do not sort after this one.",
     .example = {OVER_ROWS("cume_dist()"), "[0.3333333333333333,1.0,1.0]"}},
    {"ntile", "(const int n) -> int", .bind = bind_ntile, .window = WINDOW_NTILE,
     .help = "Which of n nearly equal runs of rows holds this one, from 1.",
     .example = {OVER_ROWS("ntile(2)"), "[1,1,2]"}},
    {"lag", NEIGHBOUR, .window = WINDOW_LAG, .help = "x of the row that is n (or 1) before, else the default.",
     .example = {OVER_ROWS("lag(x, 1, 0)"), "[0,10,20]"}},
    {"lead", NEIGHBOUR, .window = WINDOW_LEAD, .help = "x of the row that is n (or 1) after, else the default.",
     .example = {OVER_ROWS("lead(x, 1, 0)"), "[20,20,0]"}},
    {"first_value", EDGE, .window = WINDOW_FIRST_VALUE, .help = "x of the frame's first row.",
     .example = {OVER_ROWS("first_value(x)"), "[10,10,10]"}},
    {"last_value", EDGE, .window = WINDOW_LAST_VALUE,
     .help = "x of the frame's last row, which by default is the last that ties with this one.",
     .example = {OVER_ROWS("last_value(x)"), "[10,20,20]"}},
};

const FunctionGroup window_functions = FUNCTION_GROUP("Window functions", ROWS);
