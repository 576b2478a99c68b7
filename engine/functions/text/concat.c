/* concat.c: functions that put strings together: concat, padding, repeating and replacing. */
#include "engine/functions/builtins.h"
#include "engine/functions/resolve.h"
#include "engine/functions/text/string_kernel.h"

/* Binaries give a binary; chars and varchars a varchar, if one can be long enough; all else a string. Hive calls the
 * result of chars a char, but does not pad it. */
static const Type *concat_type(Arena *arena, ExprList args) {
    size_t binaries = 0, bounded = 0, length = 0;
    for (size_t i = 0; i < args.count; i++) {
        const Type *type = args.at[i]->type;
        binaries += type->kind == TYPE_BINARY;
        bounded += type->kind == TYPE_CHAR || type->kind == TYPE_VARCHAR;
        length += (size_t)type->length;
    }
    if (binaries == args.count) return type_of(TYPE_BINARY);
    if (bounded < args.count || length > VARCHAR_MAX_LENGTH) return type_of(TYPE_STRING);
    return type_with_length(arena, TYPE_VARCHAR, (int)length);
}

static Error *bind_concat(Binding *binding) {
    binding->call->type = concat_type(binding->arena, binding->call->args);
    for (size_t i = 0; i < binding->call->args.count; i++) {
        const Expr **arg = &binding->call->args.at[i];
        if ((*arg)->type->kind == TYPE_BOOLEAN) /* here it is "true", although its cast is "TRUE" */
            TRY(resolve_builtin(binding->context, (*arg)->span, "lower", EXPR_LIST(binding->arena, *arg), arg));
        if ((*arg)->type->phys != PHYS_STR) TRY(binding_cast(binding, i, type_of(TYPE_STRING)));
    }
    return NULL;
}

static Error *check_joined_sizes(const Call *call) {
    FOR_EACH_ROW (row, call->rows) {
        size_t size = 0;
        for (size_t i = 0; i < call->arg_count; i++) size += arg_str(call, i, row).len;
        TRY(string_check_size(call, size));
    }
    return NULL;
}

/* The lengths are added up first, so that one allocation is enough. */
static Error *concat(Call *call) {
    Str *results = call->out->strs;
    size_t total = 0;
    for (size_t i = 0; i < call->arg_count; i++) {
        const Vector piece = *call->args[i];
        FOR_EACH_ROW (row, call->rows) total += cell_str(&piece, row).len;
    }
    if (total > LIMIT_VALUE_BYTES) TRY(check_joined_sizes(call));

    Vector *const *pieces = call->args, *const *end = pieces + call->arg_count;
    char *next = arena_alloc(call->scratch, total + BYTE_BLOCK);
    FOR_EACH_ROW (row, call->rows) {
        char *start = next;
        for (Vector *const *piece = pieces; piece < end; piece++) next = byte_block_copy(next, cell_str(*piece, row));
        results[row] = (Str){start, (size_t)(next - start)};
    }
    return NULL;
}

static Error *bind_concat_ws(Binding *binding) {
    for (size_t i = 1; i < binding->call->args.count; i++) {
        const Type *type = binding_type(binding, i), *item = type->kind == TYPE_ARRAY ? type->children[0] : type;
        if (!type_is_text(item) && item->kind != TYPE_VOID)
            return error_hint(binding_mismatch(binding, i, "string or array<string>"), "write CAST(... AS string)");
    }
    return NULL;
}

static Error *concat_ws(Call *call, size_t row, Buffer *out) {
    if (cell_is_null(call->args[0], row)) return string_set_null(call, row);
    Str separator = {0};
    for (size_t i = 1, start = out->len; i < call->arg_count; i++) {
        const Vector *arg = call->args[i];
        if (cell_is_null(arg, row)) continue;
        bool is_array = arg->type->kind == TYPE_ARRAY;
        Range pieces = is_array ? cell_range(arg, row) : (Range){(uint32_t)row, 1};
        if (is_array) arg = arg->children[0];
        if (pieces.count == 0) { /* an empty array is one empty piece */
            string_add(out, separator);
            separator = arg_str(call, 0, row);
        }
        for (size_t k = pieces.start; k < pieces.start + pieces.count; k++) {
            Str piece = cell_is_null(arg, k) ? STR("null") : cell_str(arg, k); /* as Java prints a null item */
            TRY(string_check_size(call, out->len - start + separator.len + piece.len));
            string_add(out, separator);
            string_add(out, piece);
            separator = arg_str(call, 0, row);
        }
    }
    return NULL;
}
STRING_KERNEL(concat_ws)

static Error *add_copies(const Call *call, Buffer *out, Str text, int64_t count) {
    if (count <= 0 || text.len == 0) return NULL;
    TRY(string_check_size(call, text.len * (size_t)count));
    size_t total = text.len * (size_t)count;
    char *copies = buffer_reserve(out, total);
    str_put(copies, text);
    for (size_t done = text.len; done < total; done *= 2)
        str_put(copies + done, (Str){copies, MIN_OF(done, total - done)});
    out->len += total;
    return NULL;
}

static Error *repeat(Call *call, size_t row, Buffer *out) {
    return add_copies(call, out, arg_str(call, 0, row), cell_int(call->args[1], row));
}
STRING_KERNEL(repeat)

static Error *space(Call *call, size_t row, Buffer *out) {
    return add_copies(call, out, STR(" "), cell_int(call->args[0], row));
}
STRING_KERNEL(space)

static Error *bind_pad(Binding *binding) {
    for (size_t i = 0; i < 3; i++) TRY(binding_cast(binding, i, type_of(i == 1 ? TYPE_INT : TYPE_STRING)));
    return NULL;
}

Error *bind_padded_char(Binding *binding) {
    const Expr **text = &binding->call->args.at[0];
    if ((*text)->type->kind != TYPE_CHAR) return NULL;
    Arena *arena = binding->arena;
    ExprList args =
        EXPR_LIST(arena, *text, expr_int(arena, TYPE_INT, (*text)->type->length), expr_string(arena, STR(" ")));
    return resolve_builtin(binding->context, (*text)->span, "rpad", args, text);
}

static Error *pad(Call *call, size_t row, Buffer *out) {
    bool on_left = call_mode(call);
    int64_t length = cell_int(call->args[1], row);
    if (length < 0) return string_set_null(call, row);
    Str text = utf8_prefix(arg_str(call, 0, row), (size_t)length), filler = arg_str(call, 2, row);
    int64_t missing = length - (int64_t)utf8_length(text), filler_length = (int64_t)utf8_length(filler);
    if (filler_length == 0) return string_set_null(call, row);
    if (!on_left) string_add(out, text);
    if (missing > 0) {
        TRY(add_copies(call, out, filler, missing / filler_length));
        string_add(out, utf8_prefix(filler, (size_t)(missing % filler_length)));
    }
    if (on_left) string_add(out, text);
    return NULL;
}
STRING_KERNEL(pad)

static Error *add_replaced(Call *call, Buffer *out, Str text, Str old, Str new) {
    size_t from = 0, start = out->len;
    for (size_t at; old.len && (at = text_find(text, from, old)) != STR_NOT_FOUND; from = at + old.len) {
        string_add(out, str_slice(text, from, at));
        string_add(out, new);
        TRY(string_check_step(call, out, start, 1));
    }
    string_add(out, str_slice(text, from, text.len));
    return NULL;
}

static Error *replace(Call *call, size_t row, Buffer *out) {
    return add_replaced(call, out, arg_str(call, 0, row), arg_str(call, 1, row), arg_str(call, 2, row));
}

static inline ByteLanes swap_byte(ByteLanes bytes, const char old_and_new[2]) {
    return bytes ^ ((bytes == (int8_t)old_and_new[0]) & (int8_t)(old_and_new[0] ^ old_and_new[1]));
}

static bool is_constant_byte(const Vector *text) {
    return vector_is_constant(text) && text->strs[0].len == 1;
}

/* Where one byte replaces another, nothing moves, and no search is needed. */
static Error *replace_kernel(Call *call) {
    if (!is_constant_byte(call->args[1]) || !is_constant_byte(call->args[2])) return string_kernel_run(call, replace);
    string_kernel_map(call, swap_byte, (char[]){*arg_str(call, 1, 0).ptr, *arg_str(call, 2, 0).ptr});
    return NULL;
}

static Error *quote(Call *call, size_t row, Buffer *out) {
    buffer_add_char(out, '\'');
    TRY(add_replaced(call, out, arg_str(call, 0, row), STR("'"), STR("\\'")));
    buffer_add_char(out, '\'');
    return NULL;
}
STRING_KERNEL(quote)

static Error *translate(Call *call, size_t row, Buffer *out) {
    Str from = arg_str(call, 1, row), to = arg_str(call, 2, row);
    size_t start = out->len;
    for (Str rest = arg_str(call, 0, row); rest.len;) {
        string_add(out, text_translate(text_take_character(&rest), from, to));
        TRY(string_check_step(call, out, start, 1 + from.len));
    }
    return NULL;
}

enum { DROPPED = -1 };

/* The call's state is a table of what each byte becomes. */
static Error *translate_by_table(Call *call, size_t row, Buffer *out) {
    const int16_t *table = *call->state;
    Str text = arg_str(call, 0, row);
    char *start = buffer_reserve(out, text.len), *next = start;
    for (size_t i = 0; i < text.len; i++) {
        int16_t byte = table[(uint8_t)text.ptr[i]];
        *next = (char)byte;
        next += byte != DROPPED;
    }
    out->len += (size_t)(next - start);
    return NULL;
}

static bool is_constant_ascii(const Call *call, size_t arg) {
    return call->expr->args.at[arg]->kind == EXPR_CONSTANT && utf8_is_ascii(arg_str(call, arg, 0));
}

static Error *translate_kernel(Call *call) {
    if (!*call->state && is_constant_ascii(call, 1) && is_constant_ascii(call, 2)) {
        int16_t *table = *call->state = ARENA_ARRAY(call->worker_arena, int16_t, UINT8_MAX + 1);
        for (int byte = 0; byte <= UINT8_MAX; byte++) {
            char character = (char)byte;
            Str translation = text_translate((Str){&character, 1}, arg_str(call, 1, 0), arg_str(call, 2, 0));
            table[byte] = (int16_t)(translation.len ? (uint8_t)translation.ptr[0] : DROPPED);
        }
    }
    return *call->state ? string_kernel_run(call, translate_by_table) : string_kernel_run(call, translate);
}

static Error *reverse(Call *call, size_t row, Buffer *out) {
    Str rest = arg_str(call, 0, row);
    char *next = buffer_reserve(out, rest.len);
    out->len += rest.len;
    while (rest.len) next = str_put(next, text_take_last_character(&rest));
    return NULL;
}
STRING_KERNEL(reverse)

static const Function ROWS[] = {
    {"concat", "(primitive s...) -> text", .id = FN_CONCAT, .bind = bind_concat, .kernel = concat,
     .help = "Joins its arguments, as does a || b. NULL if any is NULL.", .example = {"concat('val_', 7)", "val_7"}},
    {"concat_ws", "(text separator, any s...) -> string", .flags = FUNCTION_TAKES_NULLS, .bind = bind_concat_ws,
     .kernel = concat_ws_kernel,
     .help = "Joins strings, and arrays of them, with a separator. NULL arguments are skipped.",
     .example = {"concat_ws('.', 'www', NULL, array('example', 'org'))", "www.example.org"}},
    {"repeat", "(string s, int n) -> string", .flags = FUNCTION_LATER_ARGS_CAN_FAIL, .kernel = repeat_kernel,
     .help = "s, n times over.", .example = {"repeat('ab', 3)", "ababab"}},
    {"space", "(int n) -> string", .flags = FUNCTION_CAN_FAIL, .kernel = space_kernel, .help = "n spaces.",
     .example = {"concat('a', space(2), 'b')", "a  b"}},
    {"lpad", "(primitive s, primitive len, primitive pad) -> string", .flags = FUNCTION_LATER_ARGS_CAN_FAIL,
     .bind = bind_pad, .kernel = pad_kernel, .mode = true, .help = "Pads s on the left, or cuts it, to len characters.",
     .example = {"lpad('7', 3, '0')", "007"}},
    {"rpad", "(primitive s, primitive len, primitive pad) -> string", .flags = FUNCTION_LATER_ARGS_CAN_FAIL,
     .bind = bind_pad, .kernel = pad_kernel, .mode = false,
     .help = "Pads s on the right, or cuts it, to len characters.", .example = {"rpad('a', 4, 'xy')", "axyx"}},
    {"replace", "(string s, string old, string new) -> string", .kernel = replace_kernel,
     .help = "Replaces each occurrence of old in s.", .example = {"replace('a-b-c', '-', '+')", "a+b+c"}},
    {"translate", "(text s, text from, text to) -> string", .kernel = translate_kernel,
     .help = "Changes each character that is in `from` to the one at its place in `to`, or drops it if there is none.",
     .example = {"translate('abcd', 'abc', '12')", "12d"}},
    {"quote", "(text s) -> string", .kernel = quote_kernel,
     .help = "s in single quotes, with a backslash before each one inside.",
     .example = {"quote(\"it's\")", "'it\\'s'"}},
    {"reverse", "(string s) -> string", .kernel = reverse_kernel, .help = "The characters of s from last to first.",
     .example = {"reverse('abc')", "cba"}},
};

const FunctionGroup concat_functions = FUNCTION_GROUP("Strings", ROWS);
