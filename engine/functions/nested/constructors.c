/* constructors.c: making arrays, maps and structs, and taking them apart. */
#include "base/limits.h"
#include "engine/functions/builtins.h"
#include "engine/functions/nested/item_search.h"

/* As in Hive, items that are all NULL, or absent, are strings. */
static Error *item_type(Binding *binding, size_t first, size_t step, const Type **out) {
    TRY(binding_unify(binding, COMMON_FOR_VALUE, first, step, out));
    if ((*out)->kind == TYPE_VOID) *out = type_of(TYPE_STRING);
    return NULL;
}

/* Counts a type's parts, until there are too many or they are too deep. */
static bool within_limits(const Type *type, int depth, size_t *parts) {
    *parts += type->child_count;
    if (depth > LIMIT_TYPE_DEPTH || *parts > LIMIT_COLUMNS) return false;
    for (size_t i = 0; i < type->child_count; i++)
        if (!within_limits(type->children[i], depth + 1, parts)) return false;
    return true;
}

static Error *set_nested_type(Binding *binding, const Type *type) {
    binding->call->type = type;
    if (within_limits(type, 1, &(size_t){0})) return NULL;
    return error_new(ERROR_LIMIT, "a type may have at most %d parts, nested at most %d deep", LIMIT_COLUMNS,
                     LIMIT_TYPE_DEPTH);
}

static Error *bind_array(Binding *binding) {
    const Type *item = NULL;
    TRY(item_type(binding, 0, 1, &item));
    return set_nested_type(binding, type_array(binding->arena, item));
}

static size_t items_within(const Vector *vector, size_t row) {
    if (cell_is_null(vector, row)) return 0;
    Range rows = cell_child_rows(vector, row);
    size_t count = rows.count;
    for (size_t i = 0; i < vector->type->child_count; i++)
        if (type_is_nested(vector->type->children[i]))
            for (size_t k = 0; k < rows.count; k++) count += items_within(vector->children[i], rows.start + k);
    return count;
}

Error *call_check_items(const Call *call) {
    size_t count = 0;
    for (size_t i = 0; i < call->arg_count; i++) {
        if (!type_is_nested(call->args[i]->type)) continue;
        FOR_EACH_ROW (row, call->rows)
            if ((count += items_within(call->args[i], row)) > LIMIT_ARRAY_ITEMS)
                return error_new(ERROR_LIMIT, "this would make more than %zu items in one batch of rows",
                                 LIMIT_ARRAY_ITEMS);
    }
    return NULL;
}

Error *call_check_source(const Call *call, Str text) {
    if (text.len <= 2 * LIMIT_ARRAY_ITEMS) return NULL;
    return error_new(ERROR_LIMIT, "%s reads at most %zu MiB of one text", call->expr->function->name,
                     2 * LIMIT_ARRAY_ITEMS >> 20);
}

static Error *make_array(Call *call) {
    TRY(call_check_items(call));
    FOR_EACH_ROW (row, call->rows) {
        size_t first = vector_add_items(call->scratch, call->out, row, call->arg_count);
        for (size_t i = 0; i < call->arg_count; i++)
            cell_copy(call->scratch, call->out->children[0], first + i, call->args[i], row);
    }
    return NULL;
}

static Error *check_pairs(const Binding *binding) {
    if (binding->call->args.count % 2 == 0) return NULL;
    return error_new(ERROR_SEMANTIC, "%s takes its arguments in pairs", binding->call->function->name);
}

static Error *bind_map(Binding *binding) {
    const Type *key = NULL, *value = NULL;
    TRY(check_pairs(binding));
    TRY(item_type(binding, 0, 2, &key));
    TRY(item_type(binding, 1, 2, &value));
    if (type_is_nested(key)) return binding_mismatch(binding, 0, "primitive");
    return set_nested_type(binding, type_map(binding->arena, key, value));
}

/* The children's row of the first item that equals the key, or the end of the range. */
static size_t find_key(const Vector *keys, Range entries, const Vector *key, size_t row) {
    size_t k = entries.start, end = k + entries.count;
    while (k < end && cell_compare(keys, k, key, row) != 0) k++;
    return k;
}

/* A repeated key keeps its first place and its last value. */
static Error *make_map(Call *call) {
    Vector *map = call->out;
    TRY(call_check_items(call));
    FOR_EACH_ROW (row, call->rows) {
        map->ranges[row].start = (uint32_t)map->item_count;
        for (size_t i = 0; i < call->arg_count; i += 2) {
            size_t entry = find_key(map->children[0], map->ranges[row], call->args[i], row);
            if (entry == map->item_count) vector_add_items(call->scratch, map, row, 1);
            cell_copy(call->scratch, map->children[0], entry, call->args[i], row);
            cell_copy(call->scratch, map->children[1], entry, call->args[i + 1], row);
        }
    }
    return NULL;
}

/* The fields are every argument, or for named_struct every second one. */
static Error *bind_struct(Binding *binding) {
    bool named = !expr_calls(binding->call, FN_STRUCT);
    if (named) TRY(check_pairs(binding));

    Arena *arena = binding->arena;
    size_t step = 1 + named, count = binding->call->args.count / step;
    Str *names = ARENA_ARRAY(arena, Str, count);
    const Type **types = ARENA_ARRAY(arena, const Type *, count);
    for (size_t i = 0; i < count; i++) {
        const Vector *name = binding_constant(binding, i * step);
        if (named && (!name || !type_is_text(name->type)))
            return binding_mismatch(binding, i * step, "a constant string");
        names[i] = named ? str_lower(arena, cell_str(name, 0)) : str_format(arena, "col%zu", i + 1);
        types[i] = binding_type(binding, i * step + named);
    }
    return set_nested_type(binding, type_struct(arena, count, names, types));
}

static Error *make_struct(Call *call) {
    size_t count = call->out->type->child_count, step = call->arg_count / count;
    for (size_t i = 0; i < count; i++)
        call->out->children[i] = vector_flatten(call->scratch, call->args[(i + 1) * step - 1], call->out->capacity);
    return NULL;
}

static Error *bind_field(Binding *binding) {
    const Expr *whole = binding->call->args.at[0];
    const Type *type = whole->type->kind == TYPE_ARRAY ? whole->type->children[0] : whole->type;
    Str name = cell_str(binding_constant(binding, 1), 0);
    if (type->kind != TYPE_STRUCT)
        return error_new(ERROR_SEMANTIC, "cannot take field %.*s of %s: only a struct, or an array of them, has fields",
                         STR_ARG(name), type_name(binding->arena, whole->type).ptr);

    StrList names = {(Str *)type->names, type->child_count, 0};
    size_t field = str_index_nocase(names, name);
    if (field == STR_NOT_FOUND)
        return error_suggest(
            error_new(ERROR_SEMANTIC, "no field %.*s in %s", STR_ARG(name), type_name(binding->arena, type).ptr), name,
            names);

    if (expr_calls(whole, FN_STRUCT)) binding->replacement = whole->args.at[field];
    binding->call->type =
        type == whole->type ? type->children[field] : type_array(binding->arena, type->children[field]);
    binding->call->prepared = arena_copy(binding->arena, &field, sizeof field);
    return NULL;
}

static Error *take_field(Call *call) {
    const Vector *whole = call->args[0];
    size_t field = *(const size_t *)call->expr->prepared;
    if (whole->type->kind == TYPE_STRUCT) {
        call->out = whole->children[field];
        return NULL;
    }

    const Vector *structs = whole->children[0];
    FOR_EACH_ROW (row, call->rows) {
        Range items = cell_range(whole, row);
        size_t to = vector_add_items(call->scratch, call->out, row, items.count);
        for (size_t k = items.start; k < items.start + items.count; k++, to++) {
            if (cell_is_null(structs, k))
                cell_set_null(call->out->children[0], to);
            else
                cell_copy(call->scratch, call->out->children[0], to, structs->children[field], k);
        }
    }
    return NULL;
}

static Error *array_item(Call *call) {
    FOR_EACH_ROW (row, call->rows) {
        Range items = cell_range(call->args[0], row);
        int64_t position = cell_int(call->args[1], row);
        if (position < 0 || position >= items.count)
            cell_set_null(call->out, row);
        else
            cell_copy(call->scratch, call->out, row, call->args[0]->children[0], items.start + (size_t)position);
    }
    return NULL;
}

static Error *bind_map_value(Binding *binding) {
    Arena *arena = binding->arena;
    const Type *map = binding_type(binding, 0), *key = map->children[0], *given = binding_type(binding, 1);
    /* Narrowing the key that is looked up could make it match by accident, so then the map's keys widen instead. */
    const Type *common = coerce_common(arena, COMMON_FOR_UNION, key, given);
    if (!common && coerce_cost(given, key) == COERCE_NEVER)
        return binding_mismatch(binding, 1, type_name(arena, key).ptr);
    TRY(binding_cast(binding, 0, type_map(arena, common ? common : key, map->children[1])));
    return binding_cast(binding, 1, common ? common : key);
}

static Error *map_value(Call *call) {
    const uint32_t *found = item_search(call);
    FOR_EACH_ROW (row, call->rows) {
        if (found[row] == NO_ITEM)
            cell_set_null(call->out, row);
        else
            cell_copy(call->scratch, call->out, row, call->args[0]->children[1], found[row]);
    }
    return NULL;
}

/* Arrays that are a map's ranges over the child that the mode names. As in Hive, a NULL map has no entries. */
static Error *map_items(Call *call) {
    FOR_EACH_ROW (row, call->rows)
        if (!cell_is_null(call->args[0], row)) call->out->ranges[row] = cell_range(call->args[0], row);
    call->out->children[0] = call->args[0]->children[call_mode(call)];
    call->out->item_count = call->args[0]->item_count;
    return NULL;
}

static Error *size(Call *call) {
    FOR_EACH_ROW (row, call->rows)
        call->out->ints[row] = cell_is_null(call->args[0], row) ? -1 : (int64_t)cell_range(call->args[0], row).count;
    return NULL;
}

static const Function ROWS[] = {
    {"array", "([any item...]) -> array", .flags = FUNCTION_TAKES_NULLS, .bind = bind_array, .kernel = make_array,
     .help = "An array of the items, in their common type.", .example = {"array(1, 2)", "[1,2]"}},
    {"map", "([primitive key], [any value...]) -> map", .flags = FUNCTION_TAKES_NULLS, .bind = bind_map,
     .kernel = make_map, .help = "A map of keys and values given in turn.",
     .example = {"map('a', 1, 'b', 2)", "{\"a\":1,\"b\":2}"}},
    {"struct", "(any field...) -> struct", .id = FN_STRUCT, .flags = FUNCTION_TAKES_NULLS, .bind = bind_struct,
     .kernel = make_struct, .help = "A struct whose fields are named col1, col2 and so on.",
     .example = {"struct(7, 'x').col2", "x"}},
    {"named_struct", "(const text name, any value...) -> struct", .flags = FUNCTION_TAKES_NULLS, .bind = bind_struct,
     .kernel = make_struct, .help = "A struct of names and values given in turn.",
     .example = {"named_struct('id', 7)", "{\"id\":7}"}},
    {".", "(any s, const string name) -> any", .id = FN_FIELD, .flags = FUNCTION_HIDDEN, .bind = bind_field,
     .kernel = take_field},
    {"index", "(array<T> a, bigint i) -> T", .id = FN_INDEX, .kernel = array_item,
     .help = "a[i], counting from 0, or m[key]. NULL if there is no such item.",
     .example = {"array('a', 'b')[1]", "b"}},
    {"index", "(map<K,V> m, primitive key) -> V", .id = FN_INDEX, .bind = bind_map_value, .kernel = map_value},
    {"size", "(array a) -> int", .flags = FUNCTION_TAKES_NULLS, .kernel = size,
     .help = "The number of items or entries; -1 for NULL.", .example = {"size(array(5, 6, 7))", "3"}},
    {"size", "(map m) -> int", .flags = FUNCTION_TAKES_NULLS, .kernel = size},
    {"map_keys", "(map<K,V> m) -> array<K>", .flags = FUNCTION_TAKES_NULLS, .kernel = map_items, .mode = 0,
     .help = "The keys of a map; none for NULL.", .example = {"map_keys(map(1, 'a', 2, 'b'))", "[1,2]"}},
    {"map_values", "(map<K,V> m) -> array<V>", .flags = FUNCTION_TAKES_NULLS, .kernel = map_items, .mode = 1,
     .help = "The values of a map, in the order of its keys; none for NULL.",
     .example = {"map_values(map('a', 1, 'b', 2))", "[1,2]"}},
};

const FunctionGroup constructor_functions = FUNCTION_GROUP("Arrays, maps and structs", ROWS);
