/* extremes.c: min, max and any_value, which keep one of the values that they see. */
#include "base/text/find.h"
#include "engine/functions/aggregate/aggregate_internal.h"

/* Also the sign that comparing a better value with the kept one has. */
typedef enum { KEEP_LEAST = -1, KEEP_FIRST = 0, KEEP_GREATEST = 1 } Keep;

/* Values of more than 8 bytes are held elsewhere, so that a state takes 16. */
typedef struct {
    union {
        int64_t integer;
        double real;
        Int128 *wide;
        char *bytes;
        Vector *nested; /* of one cell */
    };
    uint32_t length;   /* of bytes */
    uint8_t room_bits; /* bytes has room for 2 to this power */
    bool seen;
} KeptValue;

/* As cell_compare, but a NULL item or field loses: min takes it as the greatest value, and max as the least. */
static int compare_nested(Keep keep, const Vector *a, size_t a_row, const Vector *b, size_t b_row) {
    if (cell_is_null(a, a_row) || cell_is_null(b, b_row))
        return keep * (cell_is_null(b, b_row) - cell_is_null(a, a_row));
    if (!type_is_nested(a->type)) return cell_compare(a, a_row, b, b_row);

    int order = 0;
    if (a->type->kind == TYPE_STRUCT) {
        for (size_t i = 0; i < a->type->child_count && !order; i++)
            order = compare_nested(keep, a->children[i], cell_index(a, a_row), b->children[i], cell_index(b, b_row));
        return order;
    }

    Range x = cell_range(a, a_row), y = cell_range(b, b_row);
    for (size_t k = 0; k < MIN_OF(x.count, y.count) && !order; k++)
        order = compare_nested(keep, a->children[0], x.start + k, b->children[0], y.start + k);
    return order ? order : (x.count > y.count) - (x.count < y.count);
}

static ALWAYS_INLINE int compare_with_kept(Phys phys, Keep keep, const Vector *in, size_t row, const KeptValue *kept) {
    switch (phys) {
    case PHYS_INT: return (cell_int(in, row) > kept->integer) - (cell_int(in, row) < kept->integer);
    case PHYS_DOUBLE: return double_compare(cell_double(in, row), kept->real);
    case PHYS_INT128: return (cell_int128(in, row) > *kept->wide) - (cell_int128(in, row) < *kept->wide);
    case PHYS_STR: return text_compare(cell_str(in, row), (Str){kept->bytes, kept->length});
    default: return compare_nested(keep, in, row, kept->nested, 0);
    }
}

static void keep_string(Arena *arena, KeptValue *kept, Str value) {
    if (!kept->seen || value.len > (size_t)1 << kept->room_bits) {
        for (kept->room_bits = 4; value.len > (size_t)1 << kept->room_bits;) kept->room_bits++;
        kept->bytes = arena_alloc(arena, (size_t)1 << kept->room_bits);
    }
    if (value.len) memcpy(kept->bytes, value.ptr, value.len);
    kept->length = (uint32_t)value.len;
}

static void forget_items(Vector *vector) {
    vector->item_count = 0;
    for (size_t i = 0; i < vector->type->child_count; i++) forget_items(vector->children[i]);
}

static ALWAYS_INLINE void keep_cell(Phys phys, Arena *arena, KeptValue *kept, const Vector *in, size_t row) {
    switch (phys) {
    case PHYS_INT: kept->integer = cell_int(in, row); break;
    case PHYS_DOUBLE: kept->real = cell_double(in, row); break;
    case PHYS_INT128:
        if (!kept->seen) kept->wide = ARENA_NEW(arena, Int128);
        *kept->wide = cell_int128(in, row);
        break;
    case PHYS_STR: keep_string(arena, kept, cell_str(in, row)); break;
    default:
        if (!kept->seen) kept->nested = vector_create(arena, in->type, 1);
        forget_items(kept->nested);
        cell_clone(arena, kept->nested, 0, in, row);
    }
    kept->seen = true;
}

static ALWAYS_INLINE void update_rows(Phys phys, Keep keep, Arena *arena, const Vector *in, Selection rows,
                                      char *const *groups, size_t offset) {
    FOR_EACH_ROW (row, rows) {
        KeptValue *kept = STATE_OF(KeptValue, row);
        if (!kept->seen || (keep == KEEP_LEAST && compare_with_kept(phys, keep, in, row, kept) < 0) ||
            (keep == KEEP_GREATEST && compare_with_kept(phys, keep, in, row, kept) > 0))
            keep_cell(phys, arena, kept, in, row);
    }
}

static Error *update(const AggregateCall *call, Vector *const *args, Selection rows, char *const *groups,
                     size_t offset) {
    const Vector in = *args[0];
    PHYS_SWITCH(in.type->phys, update_rows, call->expr->function->mode, call->state_arena, &in, rows, groups, offset);
    return NULL;
}

/* Room to see a kept scalar as a vector, so that merging and finishing can use the code for cells. */
typedef struct {
    Vector vector;
    Str string;
    uint8_t is_null;
} KeptView;

static Vector *view_kept(KeptView *view, const Type *type, const KeptValue *kept) {
    if (type_is_nested(type)) return kept->nested;
    view->string = (Str){kept->bytes, kept->length};
    view->is_null = 0;
    view->vector = (Vector){.type = type, .nulls = &view->is_null, .ints = (int64_t *)&kept->integer};
    if (type->phys == PHYS_INT128) view->vector.int128s = kept->wide;
    if (type->phys == PHYS_STR) view->vector.strs = &view->string;
    return &view->vector;
}

static Error *merge(const AggregateCall *call, void *into, const void *from) {
    if (!((const KeptValue *)from)->seen) return NULL;
    KeptView view;
    Vector *value = view_kept(&view, call->expr->type, from);
    return update(call, &value, (Selection){&(uint32_t){0}, 1}, (char *[]){into}, 0);
}

static Error *finish(const AggregateCall *call, void *state, Vector *out, size_t row) {
    KeptView view;
    if (((const KeptValue *)state)->seen)
        cell_clone(call->scratch, out, row, view_kept(&view, call->expr->type, state), 0);
    else
        cell_set_null(out, row);
    return NULL;
}

static const Aggregate KEPT = {sizeof(KeptValue), update, merge, .finish = finish};

static Error *bind_extreme(Binding *binding) {
    return binding_ordered(binding, 0);
}

static const Function ROWS[] = {
    {"min", "(T x) -> T", .id = FN_MIN, .bind = bind_extreme, .mode = KEEP_LEAST, .aggregate = &KEPT,
     .help = "The least value. Arrays and structs compare part by part.",
     .example = {"SELECT min(x) FROM (SELECT explode(array(2, NULL, 1)) AS x) t", "1"}},
    {"max", "(T x) -> T", .id = FN_MAX, .bind = bind_extreme, .mode = KEEP_GREATEST, .aggregate = &KEPT,
     .help = "The greatest value. Arrays and structs compare part by part.",
     .example = {"SELECT max(x) FROM (SELECT explode(array('b', NULL, 'a')) AS x) t", "b"}},
    {"any_value", "(T x) -> T", .id = FN_ANY_VALUE, .flags = FUNCTION_HIDDEN, .mode = KEEP_FIRST, .aggregate = &KEPT},
};

const FunctionGroup extreme_functions = FUNCTION_GROUP("Aggregates", ROWS);
