/* explain.c: EXPLAIN draws the optimised plan, with the result at the top and the scans at the leaves. ANALYZE runs it
 * first, and adds what each step gave and what it would have sent over a cluster's network. */
#include "engine/commands/explain/explain.h"

#include "engine/commands/explain/drawing.h"
#include "engine/commands/explain/expr_text.h"
#include "engine/executor/execute.h"
#include "engine/optimizer/cost/cardinality.h"
#include "engine/optimizer/optimize.h"
#include "engine/optimizer/physical/bucket_pruning.h"
#include "storage/metadata/partition.h"

#include <math.h>

typedef struct {
    uint64_t rows, bytes;
} Traffic;

typedef struct {
    Context *context;
    Arena *arena;
    bool analyze;
    Naming naming;
    Buffer out;
    Traffic shuffled, broadcast, fetched; /* in all */
    LIST(MaterializedRows **) drawn;
} Explainer;

/* What a step says of itself: a title, and then details. */
typedef struct {
    const Plan *plan;
    bool by_buckets; /* it is below a PLAN_BUCKETWISE */
    StrList lines;
} ExplainedNode;

#define SAY(explainer, step, ...)                                                                                      \
    LIST_PUSH((explainer)->arena, &(step)->lines, str_format((explainer)->arena, __VA_ARGS__))

/* What each kind of step does. */

static const char *some_exprs(const Explainer *explainer, const Plan *plan, size_t start, size_t end,
                              const char *separator) {
    return str_terminated(explainer->arena,
                          exprs_text(explainer->naming, expr_slice(plan->exprs, start, end), separator));
}

/* The values of columns [start, end), from the expression at `first`, each with its name if that says more. */
static const char *named_values(const Explainer *explainer, const Plan *plan, size_t first, size_t start, size_t end) {
    StrList items = {0};
    for (size_t i = start; i < end; i++) {
        Str text = expr_text(explainer->naming, plan->exprs.at[first + i - start]);
        Str name = explainer->naming.names[plan->columns.at[i].id];
        if (str_equal(name, plan->columns.at[i].name) && !str_equal(name, text))
            text = str_format(explainer->arena, "%.*s AS %.*s", STR_ARG(text), STR_ARG(name));
        LIST_PUSH(explainer->arena, &items, text);
    }
    return items.count ? str_join(explainer->arena, items, ", ").ptr : "no columns";
}

static const char *sort_keys(const Explainer *explainer, const Plan *plan, size_t first, SortOrderList orders) {
    StrList keys = {0};
    for (size_t i = 0; i < orders.count; i++) {
        Str key = expr_text(explainer->naming, plan->exprs.at[first + i]);
        LIST_PUSH(explainer->arena, &keys,
                  str_format(explainer->arena, "%.*s%s", STR_ARG(key), orders.at[i].descending ? " DESC" : ""));
    }
    return str_join(explainer->arena, keys, ", ").ptr;
}

/* EXPLAIN names this many of the partitions or files that were chosen. */
enum { NAMES_SHOWN = 4 };

static Str share_read(Arena *arena, const char *what, size_t read, size_t all, StrList first_names) {
    bool more = first_names.count > NAMES_SHOWN;
    first_names.count -= more;
    Str counts = str_format(arena, "%s: %zu of %zu", what, read, all), names = str_join(arena, first_names, ", ");
    if (read == all || read == 0) return counts;
    return str_format(arena, "%.*s (%.*s%s)", STR_ARG(counts), STR_ARG(names), more ? ", ..." : "");
}

/* Notes how much of its table a scan reads, before any reasons that pruning gave. */
static Error *note_reading(Plan **slot, void *statement) {
    Context *context = statement;
    Arena *arena = context->arena;
    Plan *scan = *slot;
    if (scan->kind != PLAN_SCAN) return NULL;
    const Table *table = scan->scan.table;
    PartitionList chosen = scan->scan.partitions, all;
    TRY(catalog_partitions(context->warehouse, arena, table, &all));

    TableFileList files = scan->scan.files;
    StrList notes = {0}, partition_names = {0}, file_names = {0};
    for (size_t i = 0; i < chosen.count && partition_names.count <= NAMES_SHOWN; i++)
        LIST_PUSH(arena, &partition_names, partition_name(arena, table->partition_columns, chosen.at[i].values));
    for (size_t i = 0; i < files.count && file_names.count <= NAMES_SHOWN; i++) {
        Str name = path_name(files.at[i].file.path);
        if (str_index_nocase(file_names, name) == STR_NOT_FOUND) LIST_PUSH(arena, &file_names, name);
    }

    if (table->partition_columns.count)
        LIST_PUSH(arena, &notes, share_read(arena, "partitions", chosen.count, all.count, partition_names));
    LIST_PUSH(arena, &notes,
              table->storage.bucketing.count
                  ? share_read(arena, "bucket files", files.count, scan->scan.listed_file_count, file_names)
                  : str_format(arena, "files: %zu", files.count));
    for (size_t i = 0; i < scan->notes.count; i++) LIST_PUSH(arena, &notes, scan->notes.at[i]);
    scan->notes = notes;
    return NULL;
}

static void describe_scan(Explainer *explainer, ExplainedNode *step) {
    const Plan *plan = step->plan;
    const Scan *scan = &plan->scan;
    StrList names = {0};
    for (size_t i = 0; i < plan->columns.count; i++) LIST_PUSH(explainer->arena, &names, plan->columns.at[i].name);
    Str columns = names.count ? str_join(explainer->arena, names, ", ") : STR("no columns");
    Str alias = str_equal(scan->alias, scan->table->name) ? STR("") : scan->alias;
    SAY(explainer, step, "Scan %.*s%s%.*s (%.*s)", STR_ARG(scan->table->name), alias.len ? " " : "", STR_ARG(alias),
        STR_ARG(columns));
    if (scan->sample.fraction != 0) SAY(explainer, step, "sample: the first %g%%", 100 * scan->sample.fraction);
    if (scan->sample.bytes)
        SAY(explainer, step, "sample: the first %s", size_text(explainer->arena, scan->sample.bytes));
    if (plan->exprs.count) SAY(explainer, step, "where %s", some_exprs(explainer, plan, 0, plan->exprs.count, " AND "));
    for (size_t i = 0; i < scan->filtered.count; i++)
        SAY(explainer, step, "drops rows whose %.*s is not in runtime filter %zu",
            STR_ARG(plan->columns.at[scan->filtered.at[i].column].name), scan->filtered.at[i].filter);
}

enum { BROADCAST_NONE = 2 };

/* The input that Hive would copy to every node, for a map join; or BROADCAST_NONE if it would shuffle both. */
static size_t broadcast_input(const Explainer *explainer, const Plan *join) {
    const Settings *settings = explainer->context->settings;
    if (!settings_bool(settings, "hive.auto.convert.join")) return BROADCAST_NONE;
    double smallest = (double)settings_int(settings, "hive.mapjoin.smalltable.filesize");
    size_t chosen = BROADCAST_NONE;
    for (size_t side = 0; side < 2; side++) {
        /* No node could tell that a row of its copy has no match on any other, or has one there already. */
        if (join_keeps_unmatched(join->join.kind, side) || (side == 0 && join->join.kind == JOIN_SEMI)) continue;
        const Plan *input = join->inputs.at[side];
        double bytes = input->estimated_rows * estimate_width(explainer->arena, input);
        if (bytes > smallest) continue;
        smallest = bytes;
        chosen = side;
    }
    return chosen;
}

static const char *join_method_name(const ExplainedNode *step) {
    const Join *join = &step->plan->join;
    if (join->method == JOIN_BY_MERGE) return "Sort-merge bucket";
    if (step->by_buckets) return "Bucket map";
    if (join->method == JOIN_BY_RANGE) return "Range";
    return join->key_count ? "Hash" : "Nested-loop";
}

/* Whether one of a join's expressions is a condition of the query, and not a key or an inequality that only follows
 * from one. */
static bool is_stated(const Join *join, size_t expr) {
    if (expr < join->key_count) return join->method != JOIN_BY_ANY_KEY || (expr > 0 && expr < join->keys_per_set);
    return expr >= join->key_count + join->inequality_count || !join->inequalities[expr - join->key_count].implied;
}

static void describe_join(Explainer *explainer, ExplainedNode *step) {
    static const char *const kinds[] = {
        [JOIN_INNER] = "",
        [JOIN_LEFT] = " (left outer)",
        [JOIN_RIGHT] = " (right outer)",
        [JOIN_FULL] = " (full outer)",
        [JOIN_SINGLE] = " (scalar subquery)",
        [JOIN_SEMI] = " (semi)",
        [JOIN_ANTI] = " (anti)",
        [JOIN_MARK] = " (exists)",
    };
    const Plan *plan = step->plan;
    ExprList stated = {0}, alternatives = {0};
    for (size_t i = 0; i < plan->exprs.count; i++) {
        if (is_stated(&plan->join, i))
            LIST_PUSH(explainer->arena, &stated, plan->exprs.at[i]);
        else if (i < plan->join.key_count && i % plan->join.keys_per_set == 0)
            LIST_PUSH(explainer->arena, &alternatives, plan->exprs.at[i]);
    }

    Str on = exprs_text(explainer->naming, stated, " AND "),
        by = exprs_text(explainer->naming, alternatives, ", then by ");
    SAY(explainer, step, "%s join%s %s%.*s", join_method_name(step), kinds[plan->join.kind],
        stated.count ? "on " : "of every pair", STR_ARG(on));
    if (alternatives.count) SAY(explainer, step, "looks each row up by %.*s", STR_ARG(by));
    if (plan->join.method == JOIN_BY_HASH && plan->join.key_count == 0 && plan->exprs.count)
        SAY(explainer, step, "no equal keys, so every pair is tried");
    if (step->by_buckets) return;
    SAY(explainer, step, "holds the %s input; on a cluster: %s join", plan->join.build ? "second" : "first",
        broadcast_input(explainer, plan) == BROADCAST_NONE ? "Shuffle" : "Map");
}

static void describe_aggregate(Explainer *explainer, ExplainedNode *step) {
    const Plan *plan = step->plan;
    size_t keys = plan->aggregate.key_count, count = plan->exprs.count;
    const char *by = some_exprs(explainer, plan, 0, keys, ", "),
               *calls = named_values(explainer, plan, keys, keys, count);
    if (keys == 0)
        SAY(explainer, step, "Aggregate %s", calls);
    else if (keys == count)
        SAY(explainer, step, "Distinct %s", by);
    else
        SAY(explainer, step, "Group by %s: %s", by, calls);
}

static void describe_window(Explainer *explainer, ExplainedNode *step) {
    const Plan *plan = step->plan;
    size_t keys = plan->window.partition_count, count = plan->columns.count;
    SAY(explainer, step, "Window %s", named_values(explainer, plan, plan->exprs.count - count, 0, count));
    if (keys) SAY(explainer, step, "partition by %s", some_exprs(explainer, plan, 0, keys, ", "));
    if (plan->window.orders.count)
        SAY(explainer, step, "order by %s", sort_keys(explainer, plan, keys, plan->window.orders));
    if (plan->window.rank_limit)
        SAY(explainer, step, "only ranks up to %s are needed", count_text(explainer->arena, plan->window.rank_limit));
}

/* To two significant digits, which is more than an estimate is good for. */
static uint64_t rounded(double rows) {
    uint64_t whole = (uint64_t)llround(fmin(rows, 1e18)), unit = 1;
    while (whole / unit >= 100) unit *= 10;
    return (whole + unit / 2) / unit * unit;
}

static void describe(Explainer *explainer, ExplainedNode *step) {
    Arena *arena = explainer->arena;
    const Plan *plan = step->plan;
    size_t count = plan->exprs.count;
    switch (plan->kind) {
    case PLAN_SCAN: describe_scan(explainer, step); break;
    case PLAN_JOIN: describe_join(explainer, step); break;
    case PLAN_AGGREGATE: describe_aggregate(explainer, step); break;
    case PLAN_WINDOW: describe_window(explainer, step); break;
    case PLAN_VALUES: SAY(explainer, step, "Values: %s", count_of(arena, plan->values.row_count, "row")); break;
    case PLAN_FILTER: SAY(explainer, step, "Filter %s", some_exprs(explainer, plan, 0, count, " AND ")); break;
    case PLAN_PROJECT: SAY(explainer, step, "Select %s", named_values(explainer, plan, 0, 0, count)); break;
    case PLAN_EXPAND: SAY(explainer, step, "Expand each row into %zu", plan->expand.set_count); break;
    case PLAN_MATERIALIZE: SAY(explainer, step, "Rows computed once, for all that read them"); break;
    case PLAN_RUNTIME_FILTER:
        for (size_t i = 0; i < count; i++)
            SAY(explainer, step, "%s runtime filter %zu from %s", i ? "and" : "Make", plan->runtime_filter.first + i,
                some_exprs(explainer, plan, i, i + 1, ""));
        break;
    case PLAN_UNION: SAY(explainer, step, "Union all"); break;
    case PLAN_GENERATE: SAY(explainer, step, "Lateral view %s", some_exprs(explainer, plan, 0, count, "")); break;
    case PLAN_TRANSFORM: SAY(explainer, step, "Transform using '%.*s'", STR_ARG(plan->transform.command)); break;
    case PLAN_BUCKETWISE:
        SAY(explainer, step, "Bucket by bucket, in %s", count_of(arena, plan->bucketwise.count, "run"));
        break;
    case PLAN_SORT:
        SAY(explainer, step, "Sort by %s", sort_keys(explainer, plan, 0, plan->sort.orders));
        if (plan->sort.limit != PLAN_NO_LIMIT)
            SAY(explainer, step, "keeps only the first %s", count_of(arena, plan->sort.limit, "row"));
        break;
    case PLAN_LIMIT:
        SAY(explainer, step, "Limit %s", count_text(arena, plan->limit.count));
        if (plan->limit.offset) SAY(explainer, step, "after %s", count_of(arena, plan->limit.offset, "row"));
        break;
    }
    for (size_t i = 0; i < plan->notes.count; i++) LIST_PUSH(arena, &step->lines, plan->notes.at[i]);
    if (plan->kind == PLAN_SCAN || plan->kind == PLAN_JOIN ||
        (plan->kind == PLAN_AGGREGATE && plan->aggregate.key_count))
        SAY(explainer, step, "expects about %s", count_of(arena, rounded(plan->estimated_rows), "row"));
}

/* What the run counted. */

static Traffic output_of(const Plan *plan) {
    return (Traffic){plan->counters->rows, plan->counters->bytes};
}

static Traffic traffic_sum(Traffic a, Traffic b) {
    return (Traffic){a.rows + b.rows, a.bytes + b.bytes};
}

static const char *traffic_text(Arena *arena, Traffic traffic) {
    return str_format(arena, "%s (%s)", count_of(arena, traffic.rows, "row"), size_text(arena, traffic.bytes)).ptr;
}

static void say_shuffled(Explainer *explainer, ExplainedNode *step, const char *how, Traffic traffic) {
    SAY(explainer, step, "a cluster shuffles %s%s", how, traffic_text(explainer->arena, traffic));
    explainer->shuffled = traffic_sum(explainer->shuffled, traffic);
}

/* Hive groups without a shuffle only where the buckets are sorted too. */
static bool reads_sorted_buckets(const Plan *plan) {
    if (plan->inputs.count) return plan->inputs.count == 1 && reads_sorted_buckets(plan->inputs.at[0]);
    return plan->kind == PLAN_SCAN && plan->scan.table->storage.bucketing.sorted_by.count;
}

static void describe_traffic(Explainer *explainer, ExplainedNode *step) {
    const Plan *plan = step->plan;
    Plan *const *inputs = plan->inputs.at;
    if (plan->kind != PLAN_JOIN && plan->kind != PLAN_AGGREGATE && plan->kind != PLAN_WINDOW && plan->kind != PLAN_SORT)
        return;
    size_t copied = plan->kind == PLAN_JOIN ? broadcast_input(explainer, plan) : BROADCAST_NONE;
    if (step->by_buckets && plan->kind == PLAN_JOIN) {
        Traffic smaller = output_of(inputs[inputs[1]->counters->bytes <= inputs[0]->counters->bytes]);
        SAY(explainer, step, "no shuffle: each mapper fetches its bucket of the smaller side, %s in all",
            traffic_text(explainer->arena, smaller));
        explainer->fetched = traffic_sum(explainer->fetched, smaller);
    } else if (step->by_buckets && plan->kind == PLAN_AGGREGATE && reads_sorted_buckets(plan)) {
        SAY(explainer, step, "no shuffle: each mapper finishes the groups of its sorted bucket");
    } else if (copied != BROADCAST_NONE) {
        SAY(explainer, step, "a cluster copies %s to every node",
            traffic_text(explainer->arena, output_of(inputs[copied])));
        explainer->broadcast = traffic_sum(explainer->broadcast, output_of(inputs[copied]));
    } else if (plan->kind == PLAN_JOIN) {
        say_shuffled(explainer, step, "both sides: ", traffic_sum(output_of(inputs[0]), output_of(inputs[1])));
    } else if (plan->kind == PLAN_AGGREGATE || (plan->kind == PLAN_SORT && plan->sort.limit != PLAN_NO_LIMIT)) {
        /* Each mapper sends its own groups or first rows, and the number of mappers is the cluster's affair. */
        say_shuffled(explainer, step, "at least ", output_of(plan));
    } else {
        say_shuffled(explainer, step, "", output_of(inputs[0]));
    }
}

static void describe_run(Explainer *explainer, ExplainedNode *step) {
    Arena *arena = explainer->arena;
    const PlanCounters *counters = step->plan->counters;
    Buffer line = {.arena = arena};
    if (step->plan->kind == PLAN_SCAN)
        buffer_format(&line, "read %s, ", traffic_text(arena, (Traffic){counters->rows_read, counters->bytes_read}));
    if (counters->bytes_spilled) buffer_format(&line, "spilled %s, ", size_text(arena, counters->bytes_spilled));
    buffer_format(&line, "gave %s in %.2f ms", traffic_text(arena, output_of(step->plan)),
                  (double)counters->nanos / 1e6);
    LIST_PUSH(arena, &step->lines, buffer_str(&line));
    if (counters->parallel_tasks)
        SAY(explainer, step, "ran as %s in parallel", count_of(arena, counters->parallel_tasks, "task"));
    describe_traffic(explainer, step);
}

/* Drawing. */

static void draw_lines(Explainer *explainer, StrList lines, Margin margin, bool has_children) {
    Str details = str_format(explainer->arena, "%.*s%s", STR_ARG(margin.rest), has_children ? "│  " : "   ");
    Str continued = str_format(explainer->arena, "%.*s  ", STR_ARG(details));
    for (size_t i = 0; i < lines.count; i++)
        draw_wrapped(&explainer->out, i ? details : margin.first, continued, lines.at[i]);
}

/* A materialised plan's input is drawn once: at its first copy, or for ANALYZE at the copy that ran it. */
static bool was_drawn(Explainer *explainer, const Plan *copy) {
    if (explainer->analyze) return copy->inputs.at[0]->counters->nanos == 0;
    for (size_t i = 0; i < explainer->drawn.count; i++)
        if (explainer->drawn.at[i] == copy->materialize.rows) return true;
    LIST_PUSH(explainer->arena, &explainer->drawn, copy->materialize.rows);
    return false;
}

static void draw_plan(Explainer *explainer, const Plan *plan, Margin margin, bool by_buckets) {
    ExplainedNode step = {.plan = plan, .by_buckets = by_buckets};
    describe(explainer, &step);
    if (explainer->analyze && plan->kind != PLAN_BUCKETWISE) describe_run(explainer, &step);
    size_t input_count = plan->kind == PLAN_MATERIALIZE && was_drawn(explainer, plan) ? 0 : plan->inputs.count;
    if (input_count < plan->inputs.count) SAY(explainer, &step, "its input is drawn at another use");
    draw_lines(explainer, step.lines, margin, input_count > 0);
    for (size_t i = 0; i < input_count; i++)
        draw_plan(explainer, plan->inputs.at[i], margin_of_child(explainer->arena, margin, i + 1 == plan->inputs.count),
                  by_buckets || plan->kind == PLAN_BUCKETWISE);
}

static Error *attach_counters(Plan **slot, void *arena) {
    (*slot)->counters = ARENA_NEW(arena, PlanCounters);
    return NULL;
}

static Error *prepare(Explainer *explainer, Plan **plan) {
    TRY(optimize_plan_to_explain(explainer->context, plan));
    TRY(plan_rewrite(plan, note_reading, explainer->context));
    explainer->naming = naming_create(explainer->context, *plan);
    if (!explainer->analyze) return NULL;
    TRY(plan_rewrite(plan, attach_counters, explainer->arena));
    return execute_collect(explainer->context, *plan, NULL);
}

static Explainer explainer_start(Context *context, bool analyze) {
    return (Explainer){context, context->arena, analyze, .out = {.arena = context->arena}};
}

static Error *explainer_finish(Explainer *explainer) {
    if (explainer->analyze) {
        Arena *arena = explainer->arena;
        Str fetched = str_format(arena, ", %s fetched", traffic_text(arena, explainer->fetched));
        draw_wrapped(&explainer->out, STR(""), STR("  "),
                     str_format(arena, "On a cluster: %s shuffled, %s broadcast%s",
                                explainer->shuffled.rows ? traffic_text(arena, explainer->shuffled) : "nothing",
                                explainer->broadcast.rows ? traffic_text(arena, explainer->broadcast) : "nothing",
                                explainer->fetched.rows ? fetched.ptr : ""));
    }
    return drawing_print(explainer->context, &explainer->out);
}

Error *explain_query(Context *context, BoundQuery *query, bool analyze) {
    Explainer explainer = explainer_start(context, analyze);
    TRY(prepare(&explainer, &query->plan));
    draw_plan(&explainer, query->plan, (Margin){0}, false);
    return explainer_finish(&explainer);
}

static void describe_insert(Explainer *explainer, const Insert *insert, ExplainedNode *step) {
    Arena *arena = explainer->arena;
    const Table *table = insert->table;
    if (!table) {
        SAY(explainer, step, "Overwrite directory '%.*s'", STR_ARG(insert->directory));
        return;
    }
    SAY(explainer, step, "%s %.*s", insert->overwrite ? "Overwrite" : "Insert into", STR_ARG(table->name));
    for (size_t i = 0; i < table->partition_columns.count; i++) {
        Str name = table->partition_columns.at[i].name;
        if (i < insert->static_values.count)
            SAY(explainer, step, "folder: %.*s=%.*s", STR_ARG(name), STR_ARG(insert->static_values.at[i]));
        else
            SAY(explainer, step, "folder: one for each value of %.*s", STR_ARG(name));
    }
    const Bucketing *bucketing = &table->storage.bucketing;
    if (bucketing->count == 0) return;
    Str keys = bucket_column_names(arena, &table->storage);
    SAY(explainer, step, "file: %s", bucket_formula(arena, bucketing->version, keys, bucketing->count).ptr);
    if (explainer->analyze) say_shuffled(explainer, step, "", output_of(insert->query.plan));
}

Error *explain_inserts(Context *context, InsertList inserts, bool analyze) {
    Explainer explainer = explainer_start(context, analyze);
    for (size_t i = 0; i < inserts.count; i++) {
        TRY(prepare(&explainer, &inserts.at[i].query.plan));
        ExplainedNode step = {0};
        describe_insert(&explainer, &inserts.at[i], &step);
        if (analyze) SAY(&explainer, &step, "EXPLAIN ANALYZE writes nothing");
        draw_lines(&explainer, step.lines, (Margin){0}, true);
        draw_plan(&explainer, inserts.at[i].query.plan, margin_of_child(context->arena, (Margin){0}, true), false);
    }
    return explainer_finish(&explainer);
}
