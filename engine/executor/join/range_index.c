#include "engine/executor/join/range_index.h"

#include "engine/executor/sort/sort_key.h"
#include "engine/functions/function.h"

typedef struct {
    const Vector *values; /* the build side's: by position for the first inequality, and by node for the second */
    size_t probe_slot;
    int sign;       /* 1 if the build value must be below the probe value, and -1 if above */
    bool strict;    /* < or >, not <= or >= */
    int null_order; /* as in InequalityUse */
} Inequality;

struct RangeIndex {
    Inequality first, second; /* `second` has no values if there is only one */
    /* The root is node 1, the children of node n are 2n and 2n + 1, and position p is node leaf_count + p. */
    size_t leaf_count;
};

static Inequality inequality_create(const JoinSpec *spec, const Batch *build, size_t condition) {
    FunctionId id = expr_function_id(spec->plan->exprs.at[condition]);
    bool left_is_below = id == FN_LESS || id == FN_LESS_EQUAL, build_is_left = spec->plan->join.build == 0;
    int null_order = spec->plan->join.inequalities[condition - spec->plan->join.key_count].null_order;
    return (Inequality){.values = build->columns[spec->build.operand_slots[condition]],
                        .probe_slot = spec->probe.operand_slots[condition],
                        .sign = left_is_below == build_is_left ? 1 : -1,
                        .strict = id == FN_LESS || id == FN_GREATER,
                        .null_order = null_order};
}

/* As cell_compare, but in the inequality's order, and with no call for integers. */
static inline int compare(const Inequality *by, const Vector *a, size_t a_row, const Vector *b, size_t b_row) {
    if (by->null_order && (cell_is_null(a, a_row) || cell_is_null(b, b_row)))
        return by->null_order * (cell_is_null(a, a_row) - cell_is_null(b, b_row));
    if (a->type->phys != PHYS_INT) return cell_compare(a, a_row, b, b_row);
    return (cell_int(a, a_row) > cell_int(b, b_row)) - (cell_int(a, a_row) < cell_int(b, b_row));
}

static inline bool holds(const Inequality *inequality, size_t at, const Batch *probe, size_t row) {
    const Vector *values = probe->columns[inequality->probe_slot];
    /* An open end lets its NULLs match anything, and so a NULL on the other side too. */
    bool equal_holds = !inequality->strict || (inequality->null_order && cell_is_null(values, row));
    int order = inequality->sign * compare(inequality, inequality->values, at, values, row);
    return (order < 0) | ((order == 0) & equal_holds);
}

static Error *sort_within_keys(Arena *scratch, const Inequality *by, const uint32_t *first_rows, uint32_t *rows,
                               size_t count) {
    Vector *keys[] = {vector_create(scratch, type_of(TYPE_BIGINT), count),
                      vector_gather(scratch, by->values, rows, count)};
    for (size_t at = 0; at < count; at++) keys[0]->ints[at] = first_rows[rows[at]];
    const uint32_t *order, *unsorted = arena_copy(scratch, rows, count * sizeof *rows);
    SortOrder orders[] = {{.descending = false},
                          {.descending = by->sign > 0, .nulls_first = by->sign == by->null_order}};
    TRY(sort_key_order(scratch, orders, &(Batch){count, COUNT_OF(keys), keys}, &order));

    for (size_t at = 0; at < count; at++) rows[at] = unsorted[order[at]];
    return NULL;
}

/* The leaves past the last position repeat it, and no search returns them. */
static void build_tree(RangeIndex *index, Arena *arena, Arena *scratch, const uint32_t *rows, size_t count) {
    const Vector *values = index->second.values;
    for (index->leaf_count = 1; index->leaf_count < count;) index->leaf_count *= 2;
    uint32_t *best = arena_alloc(scratch, 2 * index->leaf_count * sizeof *best);
    for (size_t at = 0; at < index->leaf_count; at++) best[index->leaf_count + at] = rows[MIN_OF(at, count - 1)];

    for (size_t node = index->leaf_count; node-- > 1;) {
        uint32_t left = best[2 * node], right = best[2 * node + 1];
        best[node] = index->second.sign * compare(&index->second, values, left, values, right) <= 0 ? left : right;
    }
    best[0] = best[1]; /* unused */
    index->second.values = vector_gather(arena, values, best, 2 * index->leaf_count);
}

Error *range_index_create(Arena *arena, Arena *scratch, const JoinSpec *spec, const Batch *build,
                          const uint32_t *first_rows, uint32_t *rows, size_t count, RangeIndex **out) {
    const Join *join = &spec->plan->join;
    RangeIndex *index = *out = ARENA_NEW(arena, RangeIndex);
    index->first = inequality_create(spec, build, join->key_count);
    TRY(sort_within_keys(scratch, &index->first, first_rows, rows, count));
    index->first.values = vector_gather(arena, index->first.values, rows, count);

    if (join->inequality_count == 1 || count == 0) return NULL;
    index->second = inequality_create(spec, build, join->key_count + 1);
    build_tree(index, arena, scratch, rows, count);
    return NULL;
}

/* All the binary searches advance a step at a time, so that their cache misses overlap. */
void range_index_narrow(const RangeIndex *index, Arena *scratch, const Batch *probe, Candidates *list, size_t count) {
    uint32_t *undecided = arena_alloc(scratch, count * sizeof *undecided), longest = 0;
    for (size_t k = 0; k < count; k++) {
        undecided[k] = list[k].end - list[k].start;
        longest = MAX_OF(longest, undecided[k]);
    }

    for (; longest; longest /= 2)
        for (size_t k = 0; k < count; k++) {
            if (undecided[k] == 0) continue;
            uint32_t half = undecided[k] / 2, fails = !holds(&index->first, list[k].start + half, probe, list[k].row);
            list[k].start += (undecided[k] - half) & -fails;
            undecided[k] = half;
        }
}

void range_index_seek(const RangeIndex *index, const Batch *probe, Candidates *candidates) {
    if (!index->second.values) return;
    size_t at = candidates->start, row = candidates->row;

    /* Go right through the largest spans that start there, until one holds a match; then down to its first match. */
    while (at < candidates->end) {
        unsigned level = (unsigned)__builtin_ctzll(index->leaf_count + at);
        size_t node = (index->leaf_count + at) >> level;
        if (holds(&index->second, node, probe, row)) {
            while (node < index->leaf_count) node = 2 * node + !holds(&index->second, 2 * node, probe, row);
            at = node - index->leaf_count;
            break;
        }
        at += (size_t)1 << level;
    }
    candidates->start = (uint32_t)MIN_OF(at, (size_t)candidates->end);
}
