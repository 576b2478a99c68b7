/* json.c: get_json_object and json_read. */
#include "base/text/utf8.h"
#include "base/types/convert.h"
#include "engine/functions/argument_cache.h"
#include "engine/functions/builtins.h"
#include "engine/functions/text/json_path.h"

static Error *compile_path(const Call *call, Arena *arena, Str text, void **out) {
    TRY(argument_check_pattern(call, text));
    *out = (void *)json_path_compile(arena, text);
    return NULL;
}

static Error *get_json_object(Call *call) {
    const Vector documents = *call->args[0];
    const bool path_varies = !vector_is_constant(call->args[1]);
    Str *results = call->out->strs;
    void *path = NULL;
    FOR_EACH_ROW (row, call->rows) {
        if (path_varies || !path) TRY(argument_compiled(call, 1, row, STR(""), compile_path, &path));
        Str document = cell_str(&documents, row);
        if (!path || !json_path_find(call->scratch, path, document, &results[row])) cell_set_null(call->out, row);
        TRY(call_check_interrupt(call, document.len));
    }
    return NULL;
}

static Error *bind_json_read(Binding *binding) {
    const Vector *name = binding_constant(binding, 1);
    return name ? type_parse(binding->arena, cell_str(name, 0), &binding->call->type)
                : binding_mismatch(binding, 1, "the name of a type");
}

static bool read_cell(Arena *arena, Json *json, Vector *out, size_t row);

static bool read_scalar(Vector *out, size_t row, Str text) {
    out->nulls[row] = 0;
    return !type_is_nested(out->type) && cell_parse(out, row, text);
}

static bool read_fields(Arena *arena, Json *json, Vector *out, size_t row) {
    const Type *type = out->type;
    for (size_t i = 0; i < type->child_count; i++) cell_set_null(out->children[i], row);
    for (JsonValue key; json_next_key(json, &key);) {
        size_t field = str_index_nocase((StrList){(Str *)type->names, type->child_count, 0}, json_text(arena, key));
        if (field == STR_NOT_FOUND || !read_cell(arena, json, out->children[field], row)) return false;
    }
    return true;
}

static bool read_items(Arena *arena, Json *json, Vector *out, size_t row) {
    bool is_map = out->type->kind == TYPE_MAP;
    out->ranges[row].count = 0;
    for (JsonValue key; is_map ? json_next_key(json, &key) : json_next_item(json);) {
        size_t item = vector_add_items(arena, out, row, 1);
        if (is_map && !read_scalar(out->children[0], item, json_text(arena, key))) return false;
        if (!read_cell(arena, json, out->children[is_map], item)) return false;
    }
    return true;
}

/* False if the next value is not of the vector's type. */
static bool read_cell(Arena *arena, Json *json, Vector *out, size_t row) {
    if (type_is_nested(out->type) && json_enter(json, out->type->kind == TYPE_ARRAY ? JSON_ARRAY : JSON_OBJECT)) {
        out->nulls[row] = 0;
        return (out->type->kind == TYPE_STRUCT ? read_fields : read_items)(arena, json, out, row);
    }
    JsonValue value = json_value(json);
    cell_set_null(out, row);
    return value.kind == JSON_NULL || (value.kind != JSON_INVALID && read_scalar(out, row, json_text(arena, value)));
}

static Error *json_read(Call *call) {
    enum { SHOWN_CHARACTERS = 100 };
    FOR_EACH_ROW (row, call->rows) {
        Str text = str_trim(cell_str(call->args[0], row));
        TRY(call_check_source(call, text));
        Json json = json_start(text.len ? text : STR("null"));
        if (!read_cell(call->scratch, &json, call->out, row) || !json_finish(&json))
            return error_at(ERROR_DATA, call->expr->span, "'%.*s' is not JSON of the type %s",
                            STR_ARG(utf8_prefix(text, SHOWN_CHARACTERS)),
                            type_name(call->scratch, call->out->type).ptr);
    }
    return NULL;
}

static const Function ROWS[] = {
    {"get_json_object", "(string json, string path) -> string", .kernel = get_json_object,
     .help = "The value at a path: $ is the document, .name a member, [0] an item and [*] every item. NULL if the JSON "
             "is malformed or has nothing there.",
     .example = {"get_json_object('{\"a\": [{\"b\": 1}, {\"b\": 2}]}', '$.a[1].b')", "2"}},
    {"json_read", "(text json, const string type) -> any", .flags = FUNCTION_CAN_FAIL, .bind = bind_json_read,
     .kernel = json_read,
     .help = "Reads JSON as a value of the type. A missing field is NULL; an unknown field, or a value that does not "
             "fit, is an error.",
     .example = {"json_read('{\"a\": [1, 2]}', 'struct<a:array<int>>').a[1]", "2"}},
};

const FunctionGroup json_functions = FUNCTION_GROUP("JSON and URLs", ROWS);
