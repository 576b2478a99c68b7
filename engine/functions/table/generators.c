/* generators.c: the table functions. Each gives, for an input row, an array of structs: the rows that it generates. */
#include "base/limits.h"
#include "engine/functions/builtins.h"
#include "engine/functions/text/json_path.h"
#include "engine/functions/text/url.h"

#include <assert.h>

static void set_columns(Binding *binding, size_t count, const Str *names, const Type *const *types) {
    binding->call->type = type_array(binding->arena, type_struct(binding->arena, count, names, types));
}

/* With the prefix "c", the columns are named c0, c1 and so on. */
static void set_numbered_columns(Binding *binding, const char *prefix, size_t count, const Type *const *types) {
    Str *names = ARENA_ARRAY(binding->arena, Str, count);
    for (size_t i = 0; i < count; i++) names[i] = str_format(binding->arena, "%s%zu", prefix, i);
    set_columns(binding, count, names, types);
}

static Vector **columns_of(const Call *call) {
    return call->out->children[0]->children;
}

/* explode, posexplode and inline. */

static Error *bind_items(Binding *binding) {
    size_t with_position = binding->call->function->mode;
    const Type *type = binding_type(binding, 0);
    if (type->phys != PHYS_LIST) return binding_mismatch(binding, 0, "an array or a map");
    bool is_map = type->kind == TYPE_MAP;
    Str names[] = {STR("pos"),
                   is_map          ? STR("key")
                   : with_position ? STR("val")
                                   : STR("col"),
                   with_position ? STR("val") : STR("value")};
    const Type *types[] = {type_of(TYPE_INT), type->children[0], type->children[is_map]};
    set_columns(binding, with_position + type->child_count, names + !with_position, types + !with_position);
    return NULL;
}

static Error *bind_inline(Binding *binding) {
    binding->call->type = binding_type(binding, 0);
    return binding->call->type->children[0]->kind == TYPE_STRUCT ? NULL
                                                                 : binding_mismatch(binding, 0, "an array of structs");
}

/* Gives each row as many generated rows as its argument has items, and returns the items' rows in that order. Rows that
 * have the very same items as the one before, as those of a constant do, share its generated rows. */
static const uint32_t *lay_out_items(Call *call) {
    Vector *out = call->out;
    size_t most = 0;
    FOR_EACH_ROW (row, call->rows) most += cell_range(call->args[0], row).count;
    if (vector_is_constant(call->args[0]) && most) most = cell_range(call->args[0], 0).count;

    uint32_t *items = arena_alloc(call->scratch, most * sizeof *items);
    Range previous = {0, 0};
    FOR_EACH_ROW (row, call->rows) {
        Range range = cell_range(call->args[0], row);
        if (range.start != previous.start || range.count != previous.count)
            for (uint32_t k = 0; k < range.count; k++) items[out->item_count++] = range.start + k;
        out->ranges[row] = (Range){(uint32_t)out->item_count - range.count, range.count};
        previous = range;
    }
    return items;
}

/* Where each row's items follow those of the row before, as when they have just been made, they need not be moved. */
static bool keep_layout(Call *call) {
    const Vector list = *call->args[0];
    Range *ranges = call->out->ranges;
    uint32_t end = 0;
    FOR_EACH_ROW (row, call->rows) {
        Range range = cell_range(&list, row);
        if (range.count && range.start != end) return false;
        ranges[row] = (Range){end, range.count};
        end += range.count;
    }
    call->out->item_count = end;
    return true;
}

static Error *explode(Call *call) {
    const Vector *list = call->args[0];
    const uint32_t *items = keep_layout(call) ? NULL : lay_out_items(call);
    Vector *rows = call->out->children[0];
    size_t count = call->out->item_count, first = rows->type->child_count - list->type->child_count;
    rows->nulls = arena_zalloc(call->scratch, count);
    rows->capacity = count;
    for (size_t i = 0; i < list->type->child_count; i++)
        rows->children[first + i] =
            items ? vector_gather(call->scratch, list->children[i], items, count) : list->children[i];
    return NULL;
}

static Error *posexplode(Call *call) {
    TRY(explode(call));
    Vector *positions = columns_of(call)[0];
    vector_reserve(call->scratch, positions, call->out->item_count);
    size_t done = 0;
    FOR_EACH_ROW (row, call->rows) {
        Range range = call->out->ranges[row];
        for (; done < range.start + range.count; done++) positions->ints[done] = (int64_t)(done - range.start);
    }
    return NULL;
}

/* A NULL struct gives a row of NULLs. */
static Error *inline_structs(Call *call) {
    const uint32_t *items = lay_out_items(call);
    Vector *rows = vector_gather(call->scratch, call->args[0]->children[0], items, call->out->item_count);
    for (size_t k = 0; rows->has_nulls && k < call->out->item_count; k++) {
        for (size_t i = 0; rows->nulls[k] && i < rows->type->child_count; i++) cell_set_null(rows->children[i], k);
        rows->nulls[k] = 0;
    }
    call->out->children[0] = rows;
    return NULL;
}

/* stack and replicate_rows. */

static Error *bind_stack(Binding *binding) {
    const Vector *height = binding_constant(binding, 0);
    if (!height || cell_int(height, 0) < 1 || (size_t)cell_int(height, 0) > LIMIT_ARRAY_ITEMS)
        return error_at(ERROR_SEMANTIC, binding->call->args.at[0]->span, "stack needs a number of rows from 1 to %zu",
                        LIMIT_ARRAY_ITEMS);

    size_t value_count = binding->call->args.count - 1, width = (value_count - 1) / (size_t)cell_int(height, 0) + 1;
    const Type **types = ARENA_ARRAY(binding->arena, const Type *, width);
    assert(width > 0);
    for (size_t i = 0; i < value_count; i++) {
        const Type *given = binding_type(binding, i + 1), *above = i < width ? given : types[i % width];
        bool alike = given->kind == above->kind || given->kind == TYPE_VOID || above->kind == TYPE_VOID;
        types[i % width] = alike ? coerce_common(binding->arena, COMMON_FOR_VALUE, above, given) : NULL;
        if (!types[i % width]) return binding_mismatch(binding, i + 1, type_name(binding->arena, above).ptr);
    }

    for (size_t i = 0; i < value_count; i++) TRY(binding_cast(binding, i + 1, types[i % width]));
    set_numbered_columns(binding, "col", width, types);
    return NULL;
}

/* Gives a row `count` generated rows, of which *first is the first. */
static Error *add_rows(Call *call, size_t row, size_t count, size_t *first) {
    if (count > LIMIT_ARRAY_ITEMS - call->out->item_count)
        return error_at(ERROR_LIMIT, call->expr->span, "%s would make more than %zu rows at once",
                        call->expr->function->name, LIMIT_ARRAY_ITEMS);
    *first = vector_add_items(call->scratch, call->out, row, count);
    return NULL;
}

static Error *stack(Call *call) {
    size_t height = (size_t)cell_int(call->args[0], 0), width = call->out->children[0]->type->child_count;
    FOR_EACH_ROW (row, call->rows) {
        size_t first = 0;
        TRY(add_rows(call, row, height, &first));
        for (size_t i = 0; i < height * width; i++) {
            Vector *column = columns_of(call)[i % width];
            if (i + 1 < call->arg_count)
                cell_copy(call->scratch, column, first + i / width, call->args[i + 1], row);
            else
                cell_set_null(column, first + i / width);
        }
    }
    return NULL;
}

/* Numbers the columns, which have the types of the arguments from the `first`. */
static void set_columns_like_arguments(Binding *binding, const char *prefix, size_t first) {
    size_t count = binding->call->args.count - first;
    const Type **types = ARENA_ARRAY(binding->arena, const Type *, count);
    for (size_t i = 0; i < count; i++) types[i] = binding_type(binding, first + i);
    set_numbered_columns(binding, prefix, count, types);
}

static Error *bind_replicate_rows(Binding *binding) {
    set_columns_like_arguments(binding, "col", 0);
    return NULL;
}

static Error *replicate_rows(Call *call) {
    FOR_EACH_ROW (row, call->rows) {
        size_t count = cell_is_null(call->args[0], row) ? 0 : (size_t)MAX_OF(cell_int(call->args[0], row), 0);
        size_t first = 0;
        TRY(add_rows(call, row, count, &first));
        for (size_t i = 0; i < call->arg_count; i++)
            for (size_t k = 0; k < count; k++)
                cell_copy(call->scratch, columns_of(call)[i], first + k, call->args[i], row);
    }
    return NULL;
}

/* json_tuple and parse_url_tuple: always one row, with a column for each name. */

static Error *bind_tuple(Binding *binding) {
    for (size_t i = 0; i < binding->call->args.count; i++) TRY(binding_cast(binding, i, type_of(TYPE_STRING)));
    set_columns_like_arguments(binding, "c", 1);
    return NULL;
}

static Str text_or_empty(const Vector *argument, size_t row) {
    return cell_is_null(argument, row) ? STR("") : cell_str(argument, row);
}

static void set_text(Vector *column, size_t row, Str text) {
    column->strs[row] = text;
    if (!text.ptr) cell_set_null(column, row);
}

static Error *json_tuple(Call *call) {
    size_t count = call->arg_count - 1;
    Str *names = ARENA_ARRAY(call->scratch, Str, count);
    JsonValue *found = ARENA_ARRAY(call->scratch, JsonValue, count);
    FOR_EACH_ROW (row, call->rows) {
        for (size_t i = 0; i < count; i++) names[i] = text_or_empty(call->args[i + 1], row);
        bool is_object = json_find_members(call->scratch, text_or_empty(call->args[0], row), names, count, found);

        size_t item = vector_add_items(call->scratch, call->out, row, 1);
        for (size_t i = 0; i < count; i++) {
            bool has_value = is_object && found[i].kind != JSON_NULL && !cell_is_null(call->args[i + 1], row);
            set_text(columns_of(call)[i], item, has_value ? json_display(call->scratch, &found[i]) : (Str){0});
        }
    }
    return NULL;
}

static Error *parse_url_tuple(Call *call) {
    const Str parameter = STR("QUERY:");
    FOR_EACH_ROW (row, call->rows) {
        Url url = url_parse(text_or_empty(call->args[0], row));
        size_t item = vector_add_items(call->scratch, call->out, row, 1);
        for (size_t i = 1; i < call->arg_count; i++) {
            Str name = text_or_empty(call->args[i], row);
            set_text(columns_of(call)[i - 1], item,
                     str_starts_with(name, parameter) ? url_parameter(&url, str_slice(name, parameter.len, name.len))
                                                      : url_part(&url, name));
        }
    }
    return NULL;
}

enum { TABLE_OF_NULLS = FUNCTION_TABLE | FUNCTION_TAKES_NULLS };

static const Function ROWS[] = {
    {"explode", "(any items) -> array", .flags = FUNCTION_TABLE, .bind = bind_items, .kernel = explode,
     .help = "A row for each item of an array (col), or each entry of a map (key, value).",
     .example = {"SELECT explode(map('a', 1))", "a\t1"}},
    {"posexplode", "(any items) -> array", .flags = FUNCTION_TABLE, .bind = bind_items, .mode = true,
     .kernel = posexplode, .help = "As explode, with the position from 0 first (pos, val).",
     .example = {"SELECT posexplode(array('a'))", "0\ta"}},
    {"inline", "(array structs) -> array", .flags = FUNCTION_TABLE, .bind = bind_inline, .kernel = inline_structs,
     .help = "A row for each struct of an array, with a column for each field.",
     .example = {"SELECT inline(array(struct(1, 'a')))", "1\ta"}},
    {"stack", "(const int n, any value...) -> array", .flags = TABLE_OF_NULLS, .bind = bind_stack, .kernel = stack,
     .help = "Lays the values out in n rows, filling the last with NULL.",
     .example = {"SELECT sum(b) FROM (SELECT stack(2, 'x', 1, 'y', 2) AS (a, b)) t", "3"}},
    {"replicate_rows", "(bigint n, any value...) -> array", .flags = FUNCTION_CAN_FAIL | TABLE_OF_NULLS,
     .bind = bind_replicate_rows, .kernel = replicate_rows, .help = "n rows, each holding all the arguments.",
     .example = {"SELECT count(*) FROM (SELECT replicate_rows(3, 'a')) t", "3"}},
    {"json_tuple", "(text json, text name...) -> array", .flags = TABLE_OF_NULLS, .bind = bind_tuple,
     .kernel = json_tuple, .help = "One row of the named members of a JSON object, which is read only once.",
     .example = {"SELECT json_tuple('{\"a\": 1, \"b\": [2]}', 'b', 'c')", "[2]\tNULL"}},
    {"parse_url_tuple", "(text url, text part...) -> array", .flags = TABLE_OF_NULLS, .bind = bind_tuple,
     .kernel = parse_url_tuple,
     .help = "One row of parts of a URL, named as for parse_url. QUERY:key is one parameter.",
     .example = {"SELECT parse_url_tuple('http://example.org/a?k=v', 'HOST', 'QUERY:k')", "example.org\tv"}},
};

const FunctionGroup generator_functions = FUNCTION_GROUP("Table functions", ROWS);
