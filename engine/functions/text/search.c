/* search.c: functions that find one string in another, or measure how far apart two are. */
#include "engine/functions/builtins.h"
#include "engine/functions/text/string_kernel.h"

/* Sets the row to the position, from 1, of the nth occurrence that starts at or after `start`; or, if that is negative,
 * counting back from that far before the end. 0 if there is none. */
static Error *set_position(Call *call, size_t row, Str text, Str needle, int64_t start, int64_t nth) {
    size_t at = 0;
    call->out->ints[row] = 0;
    if (start != 1) {
        int64_t length = (int64_t)utf8_length(text), skipped = start > 0 ? start - 1 : length + start;
        if (start == 0 || skipped < 0 || skipped > length) return NULL;
        at = skipped ? utf8_prefix(text, (size_t)skipped).len : 0;
    }

    TRY(string_find_nth(call, text, at, needle, start > 0 ? nth : -nth, &at));
    if (at != STR_NOT_FOUND) call->out->ints[row] = (int64_t)utf8_length(str_slice(text, 0, at)) + 1;
    return NULL;
}

static Error *bind_strings_then_ints(Binding *binding) {
    for (size_t i = 0; i < binding->call->args.count; i++)
        TRY(binding_cast(binding, i, type_of(i < 2 ? TYPE_STRING : TYPE_INT)));
    return NULL;
}

/* The usual call, with one needle for all rows. The second loop turns bytes into characters. */
static void set_first_positions(Call *call, Str needle) {
    const Vector texts = *call->args[0];
    int64_t *results = call->out->ints;
    FOR_EACH_ROW (row, call->rows) results[row] = (int64_t)(text_find(cell_str(&texts, row), 0, needle) + 1);
    FOR_EACH_ROW (row, call->rows) {
        Str text = cell_str(&texts, row);
        if (!utf8_is_short_ascii(text) && results[row])
            results[row] = (int64_t)utf8_length(str_slice(text, 0, (size_t)results[row] - 1)) + 1;
    }
}

static Error *instr(Call *call) {
    if (call->arg_count == 2 && vector_is_constant(call->args[1])) {
        set_first_positions(call, arg_str(call, 1, 0));
        return NULL;
    }

    FOR_EACH_ROW (row, call->rows) {
        int64_t nth = arg_int_or(call, 3, row, 1);
        if (nth < 1) return error_at(ERROR_DATA, call->expr->span, "instr counts occurrences from 1, not %d", (int)nth);
        TRY(set_position(call, row, arg_str(call, 0, row), arg_str(call, 1, row), arg_int_or(call, 2, row, 1), nth));
    }
    return NULL;
}

static Error *locate(Call *call) {
    FOR_EACH_ROW (row, call->rows) {
        int64_t start = call->arg_count > 2 && cell_is_null(call->args[2], row) ? 0 : arg_int_or(call, 2, row, 1);
        if (cell_is_null(call->args[0], row) || cell_is_null(call->args[1], row))
            cell_set_null(call->out, row);
        else
            TRY(set_position(call, row, arg_str(call, 1, row), arg_str(call, 0, row), MAX_OF(start, 0), 1));
    }
    return NULL;
}

static int64_t place_in_list(Str wanted, Str list) {
    for (size_t place = 1, from = 0; from <= list.len; place++) {
        size_t end = text_find(list, from, STR(","));
        end = MIN_OF(end, list.len);
        if (text_equal(str_slice(list, from, end), wanted)) return (int64_t)place;
        from = end + 1;
    }
    return 0;
}

static Error *find_in_set(Call *call) {
    FOR_EACH_ROW (row, call->rows) call->out->ints[row] = place_in_list(arg_str(call, 0, row), arg_str(call, 1, row));
    return NULL;
}

/* Hive converts nothing here: a value of another kind of type is simply not equal. */
static Error *bind_field(Binding *binding) {
    ExprList args = binding->call->args;
    const Type *common = args.at[0]->type;
    for (size_t i = 1; i < args.count; i++) {
        if (args.at[i]->type->kind == args.at[0]->type->kind)
            common = coerce_common(binding->arena, COMMON_FOR_COMPARISON, common, args.at[i]->type);
        else
            args.at[i] = expr_null(binding->arena, common);
    }
    for (size_t i = 0; i < args.count; i++) TRY(binding_cast(binding, i, common));
    return NULL;
}

static Error *field(Call *call) {
    FOR_EACH_ROW (row, call->rows) {
        size_t i = cell_is_null(call->args[0], row) ? call->arg_count : 1;
        while (i < call->arg_count && cell_compare(call->args[0], row, call->args[i], row) != 0) i++;
        call->out->ints[row] = i < call->arg_count ? (int64_t)i : 0;
    }
    return NULL;
}

/* The dynamic programming of Wagner and Fischer (1974), one row of its table at a time.
 * distances[j] is from the part of `a` read so far to the first j characters of `b`. */
static Error *edit_distance(Call *call, Str a, Str b, int64_t *out) {
    Arena *arena = call->scratch;
    int32_t *letters = arena_alloc(arena, b.len * sizeof *letters);
    int64_t *distances = arena_alloc(arena, (b.len + 1) * sizeof *distances);
    size_t count = 0;
    for (distances[0] = 0; b.len; distances[count] = (int64_t)count) letters[count++] = utf8_take(&b);

    while (a.len) {
        TRY(call_check_interrupt(call, 1 + count));
        int32_t letter = utf8_take(&a);
        int64_t diagonal = distances[0]++, left = diagonal + 1;
        for (size_t j = 0; j < count; j++) {
            int64_t above = distances[j + 1], best = MIN_OF(diagonal + (letter != letters[j]), above + 1);
            distances[j + 1] = left = MIN_OF(best, left + 1);
            diagonal = above;
        }
    }
    *out = distances[count];
    return NULL;
}

static Error *levenshtein(Call *call) {
    ArenaMark mark = arena_mark(call->scratch);
    FOR_EACH_ROW (row, call->rows) {
        TRY(edit_distance(call, arg_str(call, 0, row), arg_str(call, 1, row), &call->out->ints[row]));
        arena_rewind(call->scratch, mark);
    }
    return NULL;
}

static const Function ROWS[] = {
    {"instr", "(primitive s, primitive part, [primitive start], [primitive n]) -> int",
     .flags = FUNCTION_LATER_ARGS_CAN_FAIL, .bind = bind_strings_then_ints, .kernel = instr,
     .help = "The position of the first, or nth, occurrence of part in s, counted from 1; 0 if there is none. A "
             "negative start searches backwards.",
     .example = {"instr('banana', 'an', 1, 2)", "4"}},
    {"locate", "(primitive part, primitive s, [primitive start]) -> int", .aliases = "position",
     .flags = FUNCTION_TAKES_NULLS, .bind = bind_strings_then_ints, .kernel = locate,
     .help = "The position of part in s, at or after start; 0 if there is none.",
     .example = {"locate('a', 'banana', 3)", "4"}},
    {"find_in_set", "(string s, string list) -> int", .kernel = find_in_set,
     .help = "The place of s in a list separated by commas; 0 if it is not there.",
     .example = {"find_in_set('b', 'ab,b,c')", "2"}},
    {"field", "(primitive x, primitive choice...) -> int", .flags = FUNCTION_TAKES_NULLS, .bind = bind_field,
     .kernel = field, .help = "The place of x among the choices of its own type; 0 if it is not there or is NULL.",
     .example = {"field('b', 'a', 'b')", "2"}},
    {"levenshtein", "(text a, text b) -> int", .kernel = levenshtein,
     .help = "The fewest characters to insert, delete or change to turn a into b.",
     .example = {"levenshtein('flaw', 'lawn')", "2"}},
};

const FunctionGroup search_functions = FUNCTION_GROUP("Strings", ROWS);
