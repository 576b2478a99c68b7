#include "engine/executor/scan/scanner.h"

#include "base/interrupt.h"
#include "engine/executor/operators.h"
#include "engine/executor/query_state.h"
#include "engine/executor/scan/runtime_filter.h"
#include "engine/functions/cast.h"
#include "engine/functions/evaluate.h"
#include "engine/functions/function.h"

enum { BATCHES_BETWEEN_SORTS = 8 };

/* A runtime filter that passes more than this share of the rows costs more than it saves. */
static const double USELESS_SHARE = 0.85;

typedef struct {
    const Expr *condition;       /* NULL for a runtime filter, which may be left out */
    const RuntimeFilter *filter; /* for a condition, one that keeps just the same rows, if there is one */
    IndexList reads;             /* positions of columns */
    double cost;                 /* for each row, where decoding and comparing a number is 1 */
    bool can_fail;               /* so it must not see a row that an earlier test drops */
} RowTest;

struct ScanSetup {
    const Plan *plan;
    TableRead read;
    LIST(RowTest) tests;
    IndexList outputs; /* positions of the columns that the sink needs */
};

/* One scanner's use of a test. */
typedef struct {
    RowTest test;
    Evaluator *evaluator;
    double rows_in, rows_out; /* lately */
    IndexList outlives;       /* the columns that a later test or the sink reads */

    Arena *dictionary_arena;
    uint64_t dictionary;      /* its serial number */
    size_t dictionary_rows;   /* tested one by one so far */
    const bool *entry_passes; /* NULL until the test has been run on the dictionary */
} TestState;

struct Scanner {
    const ScanSetup *setup;
    TableReader *reader;
    Arena *order_arena; /* cleared when the tests are sorted */
    TestState *tests;   /* in the order in which they run */
    size_t batch_count;
    Arena *arena;
    Selection all; /* 0, 1, 2, ..., for the largest batch so far */
};

/* Setting up. */

static bool does_work(const Expr *expr, void *unused) {
    (void)unused;
    return expr->kind == EXPR_CALL && (expr->function->id == FN_OTHER || expr_calls(expr, FN_RLIKE));
}

static RowTest test_of_condition(Arena *arena, const Plan *plan, const Expr *condition) {
    enum { STRING_COST = 2, FUNCTION_COST = 8 };
    ColumnSet read = {0};
    expr_columns(arena, condition, &read);
    RowTest test = {.condition = condition,
                    .reads = operator_positions(arena, plan->columns, read),
                    .cost = expr_any(condition, does_work, NULL) ? FUNCTION_COST : 0,
                    .can_fail = expr_can_fail(condition)};
    for (size_t i = 0; i < test.reads.count; i++)
        test.cost += plan->columns.at[test.reads.at[i]].type->phys == PHYS_STR ? STRING_COST : 1;
    return test;
}

/* Narrows [*low, *high] to the values that pass, if the condition is a comparison of the column, on the left, with a
 * constant, or an AND of such. */
static bool narrow_range(const Expr *condition, PlanColumn column, Int128 *low, Int128 *high) {
    if (condition->kind == EXPR_AND) {
        for (size_t i = 0; i < condition->args.count; i++)
            if (!narrow_range(condition->args.at[i], column, low, high)) return false;
        return true;
    }
    FunctionId id = expr_function_id(condition);
    bool has_low = id == FN_EQUAL || id == FN_GREATER || id == FN_GREATER_EQUAL;
    bool has_high = id == FN_EQUAL || id == FN_LESS || id == FN_LESS_EQUAL;
    if (!has_low && !has_high) return false;

    const Expr *limit = condition->args.at[1];
    if (condition->args.at[0]->column != column.id || limit->kind != EXPR_CONSTANT || expr_is_null(limit) ||
        !type_equal(limit->type, column.type))
        return false;
    Int128 value = cell_int(limit->value, 0);
    if (has_low) *low = MAX_OF(*low, value + (id == FN_GREATER));
    if (has_high) *high = MIN_OF(*high, value - (id == FN_LESS));
    return true;
}

/* The commonest condition keeps a range of integers, dates or short decimals, which a filter tests in one pass. */
static const RuntimeFilter *filter_of_condition(Arena *arena, const Plan *plan, const RowTest *test) {
    if (test->reads.count != 1) return NULL;
    PlanColumn column = plan->columns.at[test->reads.at[0]];
    Int128 low = INT64_MIN, high = INT64_MAX;
    if (column.type->phys != PHYS_INT || !narrow_range(test->condition, column, &low, &high)) return NULL;

    RuntimeFilter *filter = ARENA_NEW(arena, RuntimeFilter);
    *filter = (RuntimeFilter){.is_empty = low > high,
                              .low = vector_constant_int(arena, column.type, (int64_t)low),
                              .high = vector_constant_int(arena, column.type, (int64_t)high)};
    return filter;
}

/* Neighbouring conditions on one column, such as the halves of BETWEEN, make one test. */
static void add_condition(Arena *arena, ScanSetup *setup, const Expr *condition) {
    RowTest test = test_of_condition(arena, setup->plan, condition);
    RowTest *last = setup->tests.count ? &setup->tests.at[setup->tests.count - 1] : NULL;
    if (last && last->condition && last->condition->kind != EXPR_AND && !test.can_fail && last->cost == test.cost &&
        last->reads.count == 1 && test.reads.count == 1 && last->reads.at[0] == test.reads.at[0])
        last->condition = expr_all(arena, EXPR_LIST(arena, last->condition, condition));
    else
        LIST_PUSH(arena, &setup->tests, test);
}

static void add_runtime_filter(Arena *arena, ScanSetup *setup, size_t column, const RuntimeFilter *filter) {
    const Plan *plan = setup->plan;
    ScanColumn source = plan->scan.sources.at[column];
    if (!filter || source.kind == SCAN_PARTITION) return; /* scan.c has chosen the partitions */
    RowTest test = test_of_condition(arena, plan, plan_column_expr(arena, plan->columns.at[column]));
    test.condition = NULL;
    test.filter = filter;
    LIST_PUSH(arena, &setup->tests, test);

    const Type *type = plan->columns.at[column].type;
    if (filter->low && source.kind == SCAN_DATA && (type->phys == PHYS_INT || type_equal(type, filter->low->type)))
        LIST_PUSH(arena, &setup->read.bounds,
                  (ColumnBound){source.index, vector_retype(arena, filter->low, type),
                                vector_retype(arena, filter->high, type)});
}

ScanSetup *scan_setup(const ExecContext *exec, Arena *arena, const Plan *plan, ColumnSet needed) {
    const Scan *scan = &plan->scan;
    bool *wanted = ARENA_ARRAY(arena, bool, plan->columns.count);
    ScanSetup *setup = ARENA_NEW(arena, ScanSetup);
    *setup = (ScanSetup){.plan = plan,
                         .read = {.warehouse = exec->context->warehouse,
                                  .table = scan->table,
                                  .columns = scan->sources,
                                  .wanted = wanted,
                                  .batch_rows = exec->batch_rows,
                                  .bytes_read = plan->counters ? &plan->counters->bytes_read : NULL,
                                  .bad_values = scan->table->kind == TABLE_EXTERNAL ? &exec->query->bad_values : NULL},
                         .outputs = operator_positions(arena, plan->columns, needed)};
    for (size_t i = 0; i < scan->bounds.count; i++) LIST_PUSH(arena, &setup->read.bounds, scan->bounds.at[i]);

    for (size_t i = 0; i < scan->filtered.count; i++)
        add_runtime_filter(arena, setup, scan->filtered.at[i].column,
                           runtime_filter_find(exec, scan->filtered.at[i].filter));
    for (size_t i = 0; i < plan->exprs.count; i++) add_condition(arena, setup, plan->exprs.at[i]);
    for (RowTest *test = setup->tests.at; test < LIST_END(setup->tests); test++)
        if (test->condition) test->filter = filter_of_condition(arena, plan, test);
    setup->read.is_filtered = setup->tests.count > 0;

    for (size_t i = 0; i < setup->outputs.count; i++) wanted[setup->outputs.at[i]] = true;
    for (size_t i = 0; i < setup->tests.count; i++)
        for (size_t k = 0; k < setup->tests.at[i].reads.count; k++) wanted[setup->tests.at[i].reads.at[k]] = true;
    return setup;
}

void scan_setup_few_rows(ScanSetup *setup) {
    setup->read.has_few_rows = true;
}

Scanner *scanner_create(Arena *arena, const ScanSetup *setup) {
    Scanner *scanner = ARENA_NEW(arena, Scanner);
    *scanner = (Scanner){.setup = setup,
                         .arena = arena,
                         .reader = table_reader_create(arena, &setup->read),
                         .order_arena = arena_create_child(arena),
                         .tests = ARENA_ARRAY(arena, TestState, setup->tests.count)};
    for (size_t i = 0; i < setup->tests.count; i++) {
        TestState *state = &scanner->tests[i];
        *state = (TestState){.test = setup->tests.at[i], .dictionary_arena = arena_create_child(arena)};
        if (!state->test.filter)
            state->evaluator = evaluator_create(arena, state->test.condition, setup->plan->columns);
    }
    return scanner;
}

Error *scanner_start(Scanner *scanner, const TableSplit *split) {
    return table_reader_start(scanner->reader, split);
}

/* Ordering the tests. */

/* A test that has seen few rows is taken to pass half. */
static double share_passed(const TestState *state) {
    enum { PRIOR_ROWS = 8 };
    return (state->rows_out + PRIOR_ROWS / 2.0) / (state->rows_in + PRIOR_ROWS);
}

static double cost_per_dropped_row(const TestState *state) {
    return state->test.cost / (1 - share_passed(state));
}

static void add_positions(Arena *arena, IndexList positions, bool *listed, IndexList *list) {
    for (size_t i = 0; i < positions.count; i++) {
        if (!listed[positions.at[i]]) LIST_PUSH(arena, list, positions.at[i]);
        listed[positions.at[i]] = true;
    }
}

static void sort_tests(Scanner *scanner) {
    const ScanSetup *setup = scanner->setup;
    TestState *tests = scanner->tests;
    for (size_t i = 1; i < setup->tests.count; i++) { /* an insertion sort, since they are nearly in order */
        TestState moved = tests[i];
        size_t at = i;
        for (; at > 0 && !moved.test.can_fail && cost_per_dropped_row(&tests[at - 1]) > cost_per_dropped_row(&moved);
             at--)
            tests[at] = tests[at - 1];
        tests[at] = moved;
    }

    Arena *arena = scanner->order_arena;
    arena_reset(arena);
    bool *listed = ARENA_ARRAY(arena, bool, setup->plan->columns.count);
    IndexList later = {0};
    add_positions(arena, setup->outputs, listed, &later);
    for (size_t i = setup->tests.count; i-- > 0;) {
        tests[i].outlives = later;
        add_positions(arena, tests[i].test.reads, listed, &later);
        /* Old counts fade, so that the order follows the data, and a filter that was set aside is tried again. */
        tests[i].rows_in /= 2;
        tests[i].rows_out /= 2;
    }
}

/* Running them. */

/* A batch on its way through the tests. Its columns are NULL until they are decoded. */
typedef struct {
    Batch batch;
    Selection rows; /* the reader's numbers of its rows */
    Selection all;  /* 0, 1, 2, ... */
} Survivors;

static Vector *as_declared(Arena *scratch, Vector *values, size_t count, const Type *type) {
    return type_equal(values->type, type) ? values
                                          : cast_vector(scratch, values, count, selection_all(scratch, count), type);
}

static Error *decode(Scanner *scanner, Arena *scratch, IndexList positions, Survivors *live) {
    for (size_t k = 0; k < positions.count; k++) {
        size_t i = positions.at[k];
        Vector **column = &live->batch.columns[i];
        if (*column) continue;
        TRY(table_reader_column(scanner->reader, scratch, i, live->rows, column));
        *column = as_declared(scratch, *column, live->rows.count, scanner->setup->plan->columns.at[i].type);
    }
    return NULL;
}

static void keep_rows(Arena *scratch, IndexList columns, Selection passed, Survivors *live) {
    if (passed.count == live->batch.count) return;
    Batch narrower = batch_create(scratch, live->batch.column_count, passed.count);
    for (size_t k = 0; k < columns.count && passed.count; k++) {
        const Vector *column = live->batch.columns[columns.at[k]];
        if (column) narrower.columns[columns.at[k]] = vector_gather(scratch, column, passed.rows, passed.count);
    }
    live->batch = narrower;

    if (live->rows.rows != live->all.rows) {
        uint32_t *kept = arena_alloc(scratch, passed.count * sizeof *kept);
        for (size_t k = 0; k < passed.count; k++) kept[k] = live->rows.rows[passed.rows[k]];
        passed.rows = kept;
    }
    live->rows = passed;
}

/* Narrows *rows, which starts as all those of the batch. */
static Error *apply_test(TestState *state, Arena *scratch, const Batch *batch, Selection *rows) {
    if (state->evaluator) return evaluate_filter(state->evaluator, scratch, batch, rows);
    *rows = runtime_filter_select(state->test.filter, scratch, batch->columns[state->test.reads.at[0]], batch->count);
    return NULL;
}

/* Testing a whole dictionary pays only if as many rows use it. That is unknown, so rows are tested one by one until
 * they have cost a fair part of what the dictionary would. */
static Error *test_dictionary(TestState *state, Arena *scratch, const DictionaryColumn *column, const Type *type,
                              const Batch *batch) {
    enum { ENTRIES_PER_ROW = 4 };
    if (state->dictionary != column->serial) {
        state->dictionary = column->serial;
        state->dictionary_rows = 0;
        state->entry_passes = NULL;
    }
    state->dictionary_rows += batch->count;
    if (state->entry_passes || state->dictionary_rows * ENTRIES_PER_ROW < column->entry_count) return NULL;

    Batch entries = batch_create(scratch, batch->column_count, column->entry_count);
    entries.columns[state->test.reads.at[0]] = as_declared(scratch, (Vector *)column->entries, entries.count, type);
    Selection passed = selection_all(scratch, entries.count);
    TRY(apply_test(state, scratch, &entries, &passed));

    arena_reset(state->dictionary_arena);
    bool *passes = ARENA_ARRAY(state->dictionary_arena, bool, entries.count);
    FOR_EACH_ROW (entry, passed) passes[entry] = true;
    state->entry_passes = passes;
    return NULL;
}

static void keep_passing_entries(const TestState *state, Arena *scratch, const DictionaryColumn *column,
                                 const Type *type, Survivors *live) {
    uint32_t *rows = arena_alloc(scratch, live->batch.count * sizeof *rows);
    const bool *passes = state->entry_passes;
    const uint32_t *indexes = column->indexes;
    size_t count = 0;
    for (size_t row = 0, end = live->batch.count; row < end; row++) {
        rows[count] = (uint32_t)row;
        count += passes[indexes[row]];
    }
    keep_rows(scratch, state->outlives, (Selection){rows, count}, live);

    size_t position = state->test.reads.at[0];
    for (size_t k = 0; k < state->outlives.count && count; k++) {
        if (state->outlives.at[k] != position) continue;
        uint32_t *entries = arena_alloc(scratch, count * sizeof *entries);
        for (size_t i = 0; i < count; i++) entries[i] = indexes[rows[i]];
        live->batch.columns[position] =
            as_declared(scratch, vector_gather(scratch, column->entries, entries, count), count, type);
    }
}

static Error *run_test(Scanner *scanner, TestState *state, Arena *scratch, Survivors *live) {
    IndexList reads = state->test.reads;
    DictionaryColumn column = {0};
    if (reads.count == 1 && !state->test.can_fail && !live->batch.columns[reads.at[0]])
        TRY(table_reader_indexes(scanner->reader, scratch, reads.at[0], live->rows, &column));
    if (column.indexes) {
        const Type *type = scanner->setup->plan->columns.at[reads.at[0]].type;
        TRY(test_dictionary(state, scratch, &column, type, &live->batch));
        if (state->entry_passes) {
            keep_passing_entries(state, scratch, &column, type, live);
            return NULL;
        }
        Vector *values = vector_gather(scratch, column.entries, column.indexes, live->batch.count);
        live->batch.columns[reads.at[0]] = as_declared(scratch, values, live->batch.count, type);
    }

    TRY(decode(scanner, scratch, reads, live));
    Selection passed = {live->all.rows, live->batch.count};
    TRY(apply_test(state, scratch, &live->batch, &passed));
    keep_rows(scratch, state->outlives, passed, live);
    return NULL;
}

static Error *read_batch(Scanner *scanner, Arena *scratch, size_t count, Batch *out) {
    const ScanSetup *setup = scanner->setup;
    if (setup->tests.count && (scanner->batch_count == 1 || scanner->batch_count % BATCHES_BETWEEN_SORTS == 0))
        sort_tests(scanner);
    scanner->batch_count++;

    if (count > scanner->all.count) scanner->all = selection_all(scanner->arena, MAX_OF(count, 2 * scanner->all.count));
    Selection all = {scanner->all.rows, count};
    Survivors live = {batch_create(scratch, setup->plan->columns.count, count), all, all};
    for (size_t i = 0; i < setup->tests.count && live.batch.count; i++) {
        TestState *state = &scanner->tests[i];
        if (!state->test.condition && share_passed(state) > USELESS_SHARE) continue;
        state->rows_in += (double)live.batch.count;
        TRY(run_test(scanner, state, scratch, &live));
        state->rows_out += (double)live.batch.count;
    }
    if (live.batch.count) TRY(decode(scanner, scratch, setup->outputs, &live));
    *out = live.batch;
    return NULL;
}

Error *scanner_next(Scanner *scanner, Arena *scratch, Batch *out) {
    for (ArenaMark mark = arena_mark(scratch);; arena_rewind(scratch, mark)) {
        size_t count;
        TRY(interrupt_check());
        TRY(table_reader_next(scanner->reader, scratch, &count));
        if (scanner->setup->plan->counters) scanner->setup->plan->counters->rows_read += count;
        TRY(read_batch(scanner, scratch, count, out));
        if (count == 0 || out->count) return NULL;
    }
}
