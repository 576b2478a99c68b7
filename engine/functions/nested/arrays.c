/* arrays.c: searching, filtering, combining and sorting arrays. */
#include "base/types/convert.h"
#include "engine/functions/builtins.h"
#include "engine/functions/nested/item_search.h"
#include "engine/functions/nested/value_set.h"
#include "engine/functions/text/string_kernel.h"

#define FOR_EACH_ITEM(item, range)                                                                                     \
    for (size_t item = (range).start; item < (size_t)(range).start + (range).count; item++)

/* For call_check_interrupt: about the work of hashing or comparing an item. */
static size_t item_work(const Vector *items, size_t item) {
    return items->type->phys == PHYS_STR && !cell_is_null(items, item) ? 1 + cell_str(items, item).len : 1;
}

/* Unlike T, these functions convert nothing but NULL, a length or a precision. */
static const Type *common_item(Arena *arena, const Type *a, const Type *b) {
    bool alike = a->kind == b->kind || a->kind == TYPE_VOID || b->kind == TYPE_VOID;
    return alike ? coerce_common(arena, COMMON_FOR_UNION, a, b) : NULL;
}

/* An array, and an item or another array. */
static Error *bind_alike(Binding *binding, bool second_is_array) {
    Arena *arena = binding->arena;
    const Type *first = binding_type(binding, 0), *second = binding_type(binding, 1);
    const Type *item = common_item(arena, first->children[0], second_is_array ? second->children[0] : second);
    if (!item) return binding_mismatch(binding, 1, type_name(arena, second_is_array ? first : first->children[0]).ptr);
    const Type *array = type_array(arena, item);
    if (binding->call->type->kind == TYPE_ARRAY) binding->call->type = array;
    TRY(binding_cast(binding, 0, array));
    return binding_cast(binding, 1, second_is_array ? array : item);
}

static Error *bind_item(Binding *binding) {
    return bind_alike(binding, false);
}

static Error *bind_arrays(Binding *binding) {
    return bind_alike(binding, true);
}

/* Searching. */

static Error *find(Call *call) {
    const uint32_t *found = item_search(call);
    FOR_EACH_ROW (row, call->rows) {
        int64_t position = found[row] == NO_ITEM ? 0 : found[row] - cell_range(call->args[0], row).start + 1;
        call->out->ints[row] = expr_calls(call->expr, FN_ARRAY_CONTAINS) ? position > 0 : position;
    }
    return NULL;
}

/* The mode is the sign of comparing a better item with the best so far. */
static Error *extreme(Call *call) {
    const int sign = call_mode(call);
    const Vector *items = call->args[0]->children[0];
    FOR_EACH_ROW (row, call->rows) {
        Range range = cell_range(call->args[0], row);
        size_t best = SIZE_MAX;
        FOR_EACH_ITEM (item, range)
            if (!cell_is_null(items, item) && (best == SIZE_MAX || cell_compare(items, item, items, best) * sign > 0))
                best = item;
        if (best == SIZE_MAX)
            cell_set_null(call->out, row);
        else
            cell_copy(call->scratch, call->out, row, items, best);
    }
    return NULL;
}

/* As Java's toString has it: [a, b] for an array or a struct, {k=v} for a map, and decimals unpadded. */
static void add_java_text(Buffer *out, const Vector *vector, size_t row) {
    const Type *type = vector->type;
    if (cell_is_null(vector, row) || type->kind == TYPE_DECIMAL) {
        cell_print_json(out, vector, row);
        return;
    }

    if (!type_is_nested(type)) {
        cell_print(out, vector, row);
        return;
    }

    bool is_struct = type->kind == TYPE_STRUCT, is_map = type->kind == TYPE_MAP;
    Range parts = is_struct ? (Range){0, (uint32_t)type->child_count} : cell_range(vector, row);
    buffer_add_char(out, is_map ? '{' : '[');
    FOR_EACH_ITEM (part, parts) {
        if (part > parts.start) buffer_add(out, STR(", "));
        add_java_text(out, vector->children[is_struct ? part : 0], is_struct ? row : part);
        if (!is_map) continue;
        buffer_add_char(out, '=');
        add_java_text(out, vector->children[1], part);
    }
    buffer_add_char(out, is_map ? '}' : ']');
}

/* A NULL for_null is the same as none. */
static Error *bind_join(Binding *binding) {
    ExprList *args = &binding->call->args;
    if (args->count > 2 && expr_is_null(args->at[2])) args->count = 2;
    return NULL;
}

static Error *array_join(Call *call, size_t row, Buffer *out) {
    const Vector *items = call->args[0]->children[0];
    Range range = cell_range(call->args[0], row);
    if (range.count == 0) return string_set_null(call, row);

    size_t start = out->len;
    Str separator = {0};
    FOR_EACH_ITEM (item, range) {
        if (cell_is_null(items, item) && call->arg_count < 3) continue;
        buffer_add(out, separator);
        if (cell_is_null(items, item))
            buffer_add(out, arg_str(call, 2, row));
        else
            add_java_text(out, items, item);
        separator = arg_str(call, 1, row);
        TRY(string_check_step(call, out, start, 1));
    }
    return NULL;
}
STRING_KERNEL(array_join)

/* Functions whose result is some of the first array's items. Each lists, for one row, the items that it picks. */

typedef LIST(uint32_t) ItemSelection;

static Error *pick_items(Call *call, Error *(*pick)(Call *call, size_t row, Range range, ItemSelection *picks)) {
    ItemSelection picks = {0};
    FOR_EACH_ROW (row, call->rows) {
        size_t start = picks.count;
        TRY(pick(call, row, cell_range(call->args[0], row), &picks));
        call->out->ranges[row] = (Range){(uint32_t)start, (uint32_t)(picks.count - start)};
    }
    call->out->children[0] = vector_gather(call->scratch, call->args[0]->children[0], picks.at, picks.count);
    call->out->item_count = picks.count;
    return NULL;
}

/* Leaves out the second argument, or without one, NULL. */
static Error *pick_others(Call *call, size_t row, Range range, ItemSelection *picks) {
    const Vector *items = call->args[0]->children[0];
    FOR_EACH_ITEM (item, range)
        if (call->arg_count > 1 ? cell_compare(items, item, call->args[1], row) != 0 : !cell_is_null(items, item))
            LIST_PUSH(call->scratch, picks, (uint32_t)item);
    return call_check_interrupt(call, range.count);
}

static Error *array_remove(Call *call) {
    return pick_items(call, pick_others);
}

static Error *pick_slice(Call *call, size_t row, Range range, ItemSelection *picks) {
    int64_t start = cell_int(call->args[1], row), end = start + cell_int(call->args[2], row);
    if (start < 0 || end > range.count) return NULL;
    for (int64_t k = start; k < end; k++) LIST_PUSH(call->scratch, picks, range.start + (uint32_t)k);
    return NULL;
}

static Error *array_slice(Call *call) {
    return pick_items(call, pick_slice);
}

/* Picks each item once: if there is a second array, only those that are in it (if the mode is true), or only those
 * that are not. */
static Error *pick_once(Call *call, size_t row, Range range, ItemSelection *picks) {
    const bool shared = call_mode(call);
    Arena *arena = call->scratch;
    const Vector *items = call->args[0]->children[0];
    Range other = call->arg_count > 1 ? cell_range(call->args[1], row) : (Range){0};
    ValueSet seen = value_set_create(arena, items->type, range.count, 2);
    ValueSet others = value_set_create(arena, items->type, other.count, 2);
    FOR_EACH_ITEM (item, other) {
        value_set_add(PHYS_LIST, arena, &others, call->args[1]->children[0], item);
        TRY(call_check_interrupt(call, item_work(call->args[1]->children[0], item)));
    }

    FOR_EACH_ITEM (item, range) {
        if (value_set_has(PHYS_LIST, &others, items, item) == shared &&
            value_set_add(PHYS_LIST, arena, &seen, items, item))
            LIST_PUSH(arena, picks, (uint32_t)item);
        TRY(call_check_interrupt(call, item_work(items, item)));
    }
    return NULL;
}

static Error *array_distinct(Call *call) {
    return pick_items(call, pick_once);
}

/* Sorting. */

typedef struct {
    IndexList fields; /* none to compare whole items */
    bool descending;
} ArrayOrder;

static Error *bind_sort_by(Binding *binding) {
    const Type *item = binding_type(binding, 0)->children[0];
    if (item->kind != TYPE_STRUCT) return binding_mismatch(binding, 0, "an array of structs");
    StrList names = {(Str *)item->names, item->child_count, 0};
    ArrayOrder *ordering = ARENA_NEW(binding->arena, ArrayOrder);
    binding->call->prepared = ordering;
    for (size_t i = 1, count = binding->call->args.count; i < count; i++) {
        if (!binding_constant(binding, i)) return binding_mismatch(binding, i, "a field's name");
        Str name = cell_str(binding_constant(binding, i), 0);
        if (i > 1 && i == count - 1 && (str_is_nocase(name, "asc") || str_is_nocase(name, "desc"))) {
            ordering->descending = str_is_nocase(name, "desc");
            break;
        }
        size_t field = str_index_nocase(names, name);
        if (field == STR_NOT_FOUND)
            return error_suggest(error_new(ERROR_SEMANTIC, "no field %.*s to sort by", STR_ARG(name)), name, names);
        LIST_PUSH(binding->arena, &ordering->fields, field);
    }
    return NULL;
}

static bool sorts_before(const Call *call, uint32_t a, uint32_t b) {
    const ArrayOrder *ordering = call->expr->prepared;
    const Vector *items = call->args[0]->children[0];
    if (!ordering) return cell_compare(items, a, items, b) < 0;

    bool has_null = cell_is_null(items, a) || cell_is_null(items, b);
    int order = has_null ? cell_compare(items, a, items, b) : 0;
    for (size_t i = 0; !has_null && i < ordering->fields.count && !order; i++) {
        const Vector *field = items->children[ordering->fields.at[i]];
        order = cell_compare(field, a, field, b);
    }
    return ordering->descending ? order > 0 : order < 0;
}

/* Merge sort, which keeps ties in their order and, unlike qsort, can be interrupted. `spare` has room for half. */
static Error *sort_items(Call *call, uint32_t *items, size_t count, uint32_t *spare) {
    if (count < 2) return NULL;
    size_t half = count / 2;
    TRY(sort_items(call, items, half, spare));
    TRY(sort_items(call, items + half, count - half, spare));

    memcpy(spare, items, half * sizeof *items);
    for (size_t left = 0, right = half, to = 0; left < half; to++) {
        items[to] = right < count && sorts_before(call, items[right], spare[left]) ? items[right++] : spare[left++];
        TRY(call_check_interrupt(call, item_work(call->args[0]->children[0], items[to])));
    }
    return NULL;
}

static Error *pick_sorted(Call *call, size_t row, Range range, ItemSelection *picks) {
    (void)row;
    size_t start = picks->count;
    FOR_EACH_ITEM (item, range) LIST_PUSH(call->scratch, picks, (uint32_t)item);
    if (picks->count == start) return NULL;
    uint32_t *spare = arena_alloc(call->scratch, range.count / 2 * sizeof *spare);
    return sort_items(call, picks->at + start, range.count, spare);
}

static Error *sort_array(Call *call) {
    return pick_items(call, pick_sorted);
}

/* Combining. */

static Error *array_concat(Call *call) {
    TRY(call_check_items(call));
    FOR_EACH_ROW (row, call->rows) {
        for (size_t i = 0; i < call->arg_count; i++) {
            Range range = cell_range(call->args[i], row);
            size_t to = vector_add_items(call->scratch, call->out, row, range.count);
            FOR_EACH_ITEM (item, range)
                cell_copy(call->scratch, call->out->children[0], to++, call->args[i]->children[0], item);
        }
    }
    return NULL;
}

static Error *bind_append(Binding *binding) {
    TRY(bind_item(binding));
    const Expr **args = binding->call->args.at;
    TRY(binding_replace(binding, "array", EXPR_LIST(binding->arena, args[1])));
    return binding_replace(binding, "array_concat", EXPR_LIST(binding->arena, args[0], binding->replacement));
}

static Error *bind_union(Binding *binding) {
    TRY(bind_arrays(binding));
    TRY(binding_replace(binding, "array_concat", binding->call->args));
    return binding_replace(binding, "array_distinct", EXPR_LIST(binding->arena, binding->replacement));
}

#define TWO_ARRAYS "(array a, array b) -> array"

static const Function ROWS[] = {
    {"array_contains", "(array a, any x) -> boolean", .id = FN_ARRAY_CONTAINS, .flags = FUNCTION_TAKES_NULLS,
     .bind = bind_item, .kernel = find, .help = "Whether an item equals x. Never NULL.",
     .example = {"array_contains(array(1, 2), 2)", "true"}},
    {"array_position", "(array a, any x) -> int", .bind = bind_item, .kernel = find,
     .help = "The place of the first item that equals x, counting from 1; 0 if there is none.",
     .example = {"array_position(array('a', 'b'), 'b')", "2"}},
    {"array_min", "(array<T> a) -> T", .kernel = extreme, .mode = -1, .help = "The least item that is not NULL.",
     .example = {"array_min(array(4, NULL, 2))", "2"}},
    {"array_max", "(array<T> a) -> T", .kernel = extreme, .mode = 1, .help = "The greatest item that is not NULL.",
     .example = {"array_max(array(4, NULL, 2))", "4"}},
    {"array_join", "(array a, string separator, [string for_null]) -> string", .bind = bind_join,
     .kernel = array_join_kernel,
     .help = "The items as one string; NULL if there are none. NULL items are left out, unless for_null replaces them.",
     .example = {"array_join(array(1, NULL, 3), '-', '?')", "1-?-3"}},
    {"array_compact", "(array a) -> array", .kernel = array_remove, .help = "The items that are not NULL.",
     .example = {"array_compact(array(1, NULL, 2))", "[1,2]"}},
    {"array_remove", "(array a, any x) -> array", .bind = bind_item, .kernel = array_remove,
     .help = "The items that differ from x.", .example = {"array_remove(array(1, 2, 1), 1)", "[2]"}},
    {"array_slice", "(array a, int start, int n) -> array", .kernel = array_slice,
     .help = "n items from start, counting from 0; empty if they are not all there.",
     .example = {"array_slice(array(5, 6, 7, 8), 1, 2)", "[6,7]"}},
    {"array_distinct", "(array a) -> array", .kernel = array_distinct, .help = "The items without repeats.",
     .example = {"array_distinct(array(2, 1, 2))", "[2,1]"}},
    {"array_except", TWO_ARRAYS, .bind = bind_arrays, .kernel = array_distinct,
     .help = "The items of a that are not in b, without repeats.",
     .example = {"array_except(array(1, 2, 3), array(2))", "[1,3]"}},
    {"array_intersect", TWO_ARRAYS, .bind = bind_arrays, .kernel = array_distinct, .mode = true,
     .help = "The items of a that are in b, without repeats.",
     .example = {"array_intersect(array(1, 2, 3), array(3, 2))", "[2,3]"}},
    {"array_union", TWO_ARRAYS, .bind = bind_union, .help = "The items of a and then of b, without repeats.",
     .example = {"array_union(array(1, 2), array(2, 3))", "[1,2,3]"}},
    {"array_append", "(array a, any x) -> array", .bind = bind_append, .help = "The items of a, then x.",
     .example = {"array_append(array(1, 2), 2)", "[1,2,2]"}},
    {"array_concat", "(T a, T b) -> T", .flags = FUNCTION_HIDDEN, .kernel = array_concat},
    {"sort_array", "(array a) -> array", .kernel = sort_array, .help = "The items in rising order, NULLs first.",
     .example = {"sort_array(array(3, 1, 2))", "[1,2,3]"}},
    {"sort_array_by", "(array structs, const text field...) -> array", .bind = bind_sort_by, .kernel = sort_array,
     .help = "Sorts an array of structs by the named fields. 'ASC' or 'DESC' may follow them.",
     .example = {"sort_array_by(array(struct(1, 'a'), struct(2, 'b')), 'col2', 'DESC').col1", "[2,1]"}},
};

const FunctionGroup array_functions = FUNCTION_GROUP("Arrays, maps and structs", ROWS);
