/* regexp.c: functions of regular expressions, with the rules of Java's Matcher and String.split. */
#include "base/hash_index.h"
#include "base/limits.h"
#include "base/text/regex/regex.h"
#include "base/text/scan.h"
#include "engine/functions/argument_cache.h"
#include "engine/functions/builtins.h"
#include "engine/functions/text/string_kernel.h"

typedef struct {
    const Regex *regex;
    RegexMatcher *matcher;
    size_t group_count;
    Str literal;
} RegexSearch;

static Error *compile_pattern(const Call *call, Arena *arena, Str text, void **out) {
    TRY(argument_check_pattern(call, text));
    RegexSearch *pattern = *out = ARENA_NEW(arena, RegexSearch);
    TRY(regex_compile(arena, text, 0, &pattern->regex));
    *pattern = (RegexSearch){pattern->regex, regex_matcher_create(arena, pattern->regex),
                             regex_group_count(pattern->regex), regex_literal(pattern->regex)};
    return NULL;
}

static ALWAYS_INLINE Error *pattern_argument(Call *call, size_t arg, size_t row, Str otherwise,
                                             const RegexSearch **out) {
    void *pattern;
    TRY(argument_compiled(call, arg, row, otherwise, compile_pattern, &pattern));
    *out = pattern;
    return NULL;
}

/* The text to search. Java reads an invalid byte as U+FFFD, which a class such as [^a-z] then matches. */
static ALWAYS_INLINE Str subject(const Call *call, Str text) {
    return utf8_is_ascii(text) ? text : utf8_repair(call->scratch, text);
}

/* Those of many rows. In a loop of their own, no search waits for them. */
static const Str *subjects(const Call *call, Selection rows) {
    const Vector in = *call->args[0];
    Str *texts = arena_alloc(call->scratch, call->out->capacity * sizeof *texts);
    FOR_EACH_ROW (row, rows) texts[row] = subject(call, cell_str(&in, row));
    return texts;
}

/* Searches the text with the second argument. */
static ALWAYS_INLINE Error *find_first(Call *call, size_t row, Str text, const RegexSearch **pattern, bool *found) {
    TRY(call_check_interrupt(call, text.len));
    TRY(pattern_argument(call, 1, row, STR(""), pattern));
    return regex_matcher_find((*pattern)->matcher, text, 0, found);
}

/* Drops the rows that lack a character which the pattern needs. This costs far less than a search that fails. */
static Selection rows_with_byte(const Call *call, char byte) {
    const Vector texts = *call->args[0];
    const int8_t case_bit = 'a' - 'A', wanted = (int8_t)(byte | case_bit);
    uint32_t *rows = arena_alloc(call->scratch, call->rows.count * sizeof *rows);
    size_t count = 0;
    FOR_EACH_ROW (row, call->rows) {
        Str text = cell_str(&texts, row);
        uint32_t found = 0;
        for (size_t at = 0; at < text.len && (at == 0 || !found); at += BYTE_BLOCK) {
            ByteBlock block = byte_block_at(text, at);
            found = byte_block_bits(block, (block.front | case_bit) == wanted, (block.back | case_bit) == wanted);
        }
        rows[count] = (uint32_t)row;
        count += found != 0;
    }
    return (Selection){rows, count};
}

static Error *rlike(Call *call) {
    const RegexSearch *pattern;
    TRY(pattern_argument(call, 1, call->rows.rows[0], STR(""), &pattern));
    int required = vector_is_constant(call->args[1]) ? regex_required_byte(pattern->regex) : -1;
    Selection rows = required < 0 ? call->rows : rows_with_byte(call, (char)required);
    memset(call->out->ints, 0, call->out->capacity * sizeof(int64_t));

    const Str *texts = subjects(call, rows);
    FOR_EACH_ROW (row, rows) {
        bool found;
        TRY(find_first(call, row, texts[row], &pattern, &found));
        call->out->ints[row] = found & (arg_str(call, 1, row).len > 0); /* in Hive the empty pattern matches nothing */
    }
    return NULL;
}

static Error *no_such_group(const Call *call, const RegexSearch *pattern, int64_t group) {
    return error_hint(error_at(ERROR_DATA, call->expr->span, "the regular expression has no group %d", (int)group),
                      "it has %zu in parentheses, and group 0 is the whole match", pattern->group_count);
}

static Error *regexp_extract(Call *call) {
    const Str *texts = subjects(call, call->rows);
    FOR_EACH_ROW (row, call->rows) {
        const RegexSearch *pattern;
        bool found;
        TRY(find_first(call, row, texts[row], &pattern, &found));
        int64_t group = arg_int_or(call, 2, row, 1);
        if (found && (size_t)group > pattern->group_count) return no_such_group(call, pattern, group);
        call->out->strs[row] = found ? regex_matcher_group(pattern->matcher, (size_t)group) : STR("");
        if (!call->out->strs[row].ptr) cell_set_null(call->out, row);
    }
    return NULL;
}

/* After a $: a {name}, or as many digits as still make the number of a group. */
static Error *take_group(const Call *call, const RegexSearch *pattern, Str *rest, size_t *group) {
    int64_t digit;
    *group = STR_NOT_FOUND;
    if (text_take_number(rest, 1, 1, &digit)) {
        *group = (size_t)digit;
        for (Str after = *rest;
             text_take_number(&after, 1, 1, &digit) && *group * 10 + (size_t)digit <= pattern->group_count;
             *rest = after)
            *group = *group * 10 + (size_t)digit;
        return *group > pattern->group_count ? no_such_group(call, pattern, (int64_t)*group) : NULL;
    }

    Str name;
    if (text_take_char(rest, '{') && str_split(rest, '}', &name) && rest->ptr)
        *group = regex_group_named(pattern->regex, name);
    if (*group != STR_NOT_FOUND) return NULL;
    return error_hint(error_at(ERROR_DATA, call->expr->span, "a $ in the replacement names no group"),
                      "write '\\\\$' for a dollar sign");
}

static Error *add_replacement(const Call *call, const RegexSearch *pattern, Str rest, Buffer *out, size_t start) {
    while (rest.len) {
        if (text_take_char(&rest, '$')) {
            size_t group;
            TRY(take_group(call, pattern, &rest, &group));
            string_add(out, regex_matcher_group(pattern->matcher, group));
        } else if (text_take_char(&rest, '\\') && rest.len == 0) {
            return error_at(ERROR_DATA, call->expr->span, "the replacement ends with a backslash that escapes nothing");
        } else {
            size_t plain = 1;
            while (plain < rest.len && rest.ptr[plain] != '$' && rest.ptr[plain] != '\\') plain++;
            string_add(out, str_slice(rest, 0, plain));
            text_skip(&rest, plain);
        }
        TRY(string_check_size(call, out->len - start));
    }
    return NULL;
}

static Error *regexp_replace(Call *call, size_t row, Buffer *out) {
    const RegexSearch *pattern;
    bool found;
    Str text = subject(call, arg_str(call, 0, row));
    TRY(find_first(call, row, text, &pattern, &found));
    size_t copied = 0, start = out->len;
    while (found) {
        RegexExtent match = regex_matcher_extent(pattern->matcher);
        string_add(out, str_slice(text, copied, MAX_OF(match.start, copied)));
        copied = match.end;
        TRY(add_replacement(call, pattern, arg_str(call, 2, row), out, start));
        TRY(regex_matcher_find_next(pattern->matcher, &found));
    }
    string_add(out, str_slice(text, copied, text.len));
    return NULL;
}
STRING_KERNEL(regexp_replace)

/* Room for more pieces. Unlike LIST_PUSH, this leaves no old copy of a long list behind. */
static ALWAYS_INLINE Str *pieces_reserve(Arena *arena, StrList *pieces, size_t more) {
    if (UNLIKELY(pieces->count + more > pieces->capacity)) {
        size_t capacity = 2 * pieces->capacity + more;
        pieces->at = arena_grow(arena, pieces->at, pieces->capacity * sizeof(Str), capacity * sizeof(Str));
        pieces->capacity = capacity;
    }
    return pieces->at + pieces->count;
}

static ALWAYS_INLINE void add_piece(Arena *arena, StrList *pieces, Str piece) {
    *pieces_reserve(arena, pieces, 1) = piece;
    pieces->count++;
}

/* Counts the pieces between matches, and adds them unless `pieces` is NULL. *count starts as the most that are wanted;
 * the last piece has all the rest. An empty match at the very start makes no piece. */
static Error *cut_pieces(const Call *call, const RegexSearch *pattern, Str text, size_t *count, StrList *pieces) {
    size_t from = 0, most = *count;
    bool found;
    if (!pattern->literal.len) text = subject(call, text);
    TRY(regex_matcher_find(pattern->matcher, text, 0, &found));
    if (found && regex_matcher_extent(pattern->matcher).end == 0)
        TRY(regex_matcher_find_next(pattern->matcher, &found));

    for (*count = 1; found;) {
        RegexExtent match = regex_matcher_extent(pattern->matcher);
        if (pieces) add_piece(call->scratch, pieces, str_slice(text, from, MAX_OF(match.start, from)));
        from = match.end;
        if (++*count == most) break;
        TRY(regex_matcher_find_next(pattern->matcher, &found));
    }
    if (pieces) add_piece(call->scratch, pieces, str_slice(text, from, text.len));
    return NULL;
}

/* The usual separator is one byte. All of those in a block are then found at once. */
static ALWAYS_INLINE void cut_at_byte(Arena *arena, Str text, char separator, StrList *pieces) {
    size_t from = 0;
    for (size_t at = 0; at < text.len; at += BYTE_BLOCK) {
        Str *next = pieces_reserve(arena, pieces, BYTE_BLOCK);
        for (uint32_t found = byte_block_equal(byte_block_at(text, at), separator); found; found &= found - 1) {
            size_t end = at + (size_t)__builtin_ctz(found);
            *next++ = (Str){text.ptr + from, end - from};
            from = end + 1;
        }
        pieces->count = (size_t)(next - pieces->at);
    }
    add_piece(arena, pieces, str_slice(text, from, text.len));
}

/* All the pieces of a text. One that is long enough to pass the limit is counted before any is stored. */
static ALWAYS_INLINE Error *add_all_pieces(const Call *call, const RegexSearch *pattern, Str text, StrList *pieces) {
    enum { LONG_TEXT = 1 << 20 }; /* whose cutting must look for an interruption */
    if (pattern->literal.len == 1 && text.len < LONG_TEXT) {
        cut_at_byte(call->scratch, text, pattern->literal.ptr[0], pieces);
        return NULL;
    }

    size_t count = LIMIT_ARRAY_ITEMS + 1;
    if (text.len >= LIMIT_ARRAY_ITEMS) {
        TRY(cut_pieces(call, pattern, text, &count, NULL));
        if (count > LIMIT_ARRAY_ITEMS)
            return error_at(ERROR_LIMIT, call->expr->span, "%s would make more than %zu items",
                            call->expr->function->name, LIMIT_ARRAY_ITEMS);
    }
    return cut_pieces(call, pattern, text, &(size_t){SIZE_MAX}, pieces);
}

static Error *split(Call *call) {
    StrList pieces = {0};
    pieces_reserve(call->scratch, &pieces, 2 * call->rows.count);
    FOR_EACH_ROW (row, call->rows) {
        const RegexSearch *pattern;
        size_t first = pieces.count;
        TRY(pattern_argument(call, 1, row, STR(""), &pattern));
        TRY(add_all_pieces(call, pattern, arg_str(call, 0, row), &pieces));
        call->out->ranges[row] = (Range){(uint32_t)first, (uint32_t)(pieces.count - first)};
    }

    Vector *items = call->out->children[0];
    items->strs = pieces.at;
    items->nulls = arena_zalloc(call->scratch, pieces.count);
    items->capacity = call->out->item_count = pieces.count;
    return NULL;
}

/* A key that comes again keeps its place and takes the later value. `seen` holds the row's keys; it is NULL if they are
 * so few that a search is quicker. */
static void set_entry(Call *call, size_t row, StrList parts, StrSet *seen) {
    Vector *keys = call->out->children[0], *values = call->out->children[1];
    Range entries = call->out->ranges[row];
    size_t position = seen ? str_set_add(call->scratch, seen, parts.at[0]) : 0;
    while (!seen && position < entries.count && !text_equal(keys->strs[entries.start + position], parts.at[0]))
        position++;

    size_t entry =
        position < entries.count ? entries.start + position : vector_add_items(call->scratch, call->out, row, 1);
    keys->strs[entry] = parts.at[0];
    values->strs[entry] = parts.at[parts.count - 1];
    values->nulls[entry] = 0;
    if (parts.count == 1) cell_set_null(values, entry);
}

static Error *str_to_map(Call *call) {
    enum { FEW_ENTRIES = 16 };
    StrList entries = {0}, parts = {0};
    FOR_EACH_ROW (row, call->rows) {
        const RegexSearch *between_entries, *after_key;
        TRY(pattern_argument(call, 1, row, STR(","), &between_entries));
        TRY(pattern_argument(call, 2, row, STR(":"), &after_key));
        entries.count = 0;
        TRY(add_all_pieces(call, between_entries, arg_str(call, 0, row), &entries));
        while (arg_str(call, 0, row).len && entries.count && entries.at[entries.count - 1].len == 0) entries.count--;
        StrSet seen = {0};
        for (size_t i = 0; i < entries.count; i++) {
            parts.count = 0;
            TRY(cut_pieces(call, after_key, entries.at[i], &(size_t){2}, &parts));
            set_entry(call, row, parts, entries.count > FEW_ENTRIES ? &seen : NULL);
            TRY(call_check_interrupt(call, 1 + entries.at[i].len));
        }
    }
    return NULL;
}

static const Function ROWS[] = {
    {"rlike", "(string s, string regex) -> boolean", .aliases = "regexp", .id = FN_RLIKE,
     .flags = FUNCTION_LATER_ARGS_CAN_FAIL, .kernel = rlike,
     .help = "s RLIKE regex: whether some part of s matches a regular expression in Java's syntax.",
     .example = {"'val_42' RLIKE '\\\\d+$'", "true"}},
    {"regexp_extract", "(string s, string regex, [int group]) -> string", .flags = FUNCTION_LATER_ARGS_CAN_FAIL,
     .kernel = regexp_extract,
     .help = "A group of the first match: 1 by default, 0 for all of it. Empty if nothing matches.",
     .example = {"regexp_extract('100-200', '(\\\\d+)-(\\\\d+)', 2)", "200"}},
    {"regexp_replace", "(string s, string regex, string replacement) -> string", .flags = FUNCTION_LATER_ARGS_CAN_FAIL,
     .kernel = regexp_replace_kernel,
     .help = "Replaces every match. In the replacement, $1 or ${name} is a group of the match.",
     .example = {"regexp_replace('ab cd', '(\\\\w)(\\\\w)', '$2$1')", "ba dc"}},
    {"split", "(string s, string regex) -> array<string>", .flags = FUNCTION_LATER_ARGS_CAN_FAIL, .kernel = split,
     .help = "The pieces of s between the matches of a regular expression.",
     .example = {"split('a,b;;c', '[,;]')", "[\"a\",\"b\",\"\",\"c\"]"}},
    {"str_to_map", "(text s, [text between_entries], [text after_key]) -> map<string,string>",
     .flags = FUNCTION_LATER_ARGS_CAN_FAIL, .bind = bind_padded_char, .kernel = str_to_map,
     .help =
         "Splits s into entries, and each into a key and a value, at two regular expressions: ',' and ':' by default.",
     .example = {"str_to_map('a:1,b')", "{\"a\":\"1\",\"b\":null}"}},
};

const FunctionGroup regexp_functions = FUNCTION_GROUP("Patterns", ROWS);
