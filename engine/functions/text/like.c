/* like.c: LIKE. A pattern is cut into literal segments, each behind its wildcards, so that 'abc%' is one comparison and
 * '%abc%' one search:
 *
 *     'a_b%cd'   is   [ "a" ]  [ skip 1, "b" ]  [ search for "cd", at the end ]
 */
#include "engine/functions/argument_cache.h"
#include "engine/functions/builtins.h"
#include "engine/functions/text/string_kernel.h"

typedef struct {
    size_t skipped;       /* the _ before it */
    bool follows_percent; /* there is a % before it */
    Str literal;          /* empty only in the last segment */
} LikeSegment;

typedef LIST(LikeSegment) LikePattern;

/* A backslash escapes only _ and %. */
static Error *compile_like(const Call *call, Arena *arena, Str text, void **out) {
    (void)call;
    LikePattern *pattern = *out = ARENA_NEW(arena, LikePattern);
    char *bytes = arena_alloc(arena, text.len);
    LikeSegment segment = {.literal.ptr = bytes};
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (c != '_' && c != '%') {
            if (c == '\\' && i + 1 < text.len && (text.ptr[i + 1] == '_' || text.ptr[i + 1] == '%')) c = text.ptr[++i];
            *bytes++ = c;
            segment.literal.len++;
            continue;
        }
        if (segment.literal.len) {
            LIST_PUSH(arena, pattern, segment);
            segment = (LikeSegment){.literal.ptr = bytes};
        }
        segment.skipped += c == '_';
        segment.follows_percent |= c == '%';
    }
    LIST_PUSH(arena, pattern, segment);
    return NULL;
}

/* The last literal must end the text. That is checked first, and apart. */
static ALWAYS_INLINE bool has_ending(Str text, Str ending) {
    return ending.len <= text.len && text_equal(str_slice(text, text.len - ending.len, text.len), ending);
}

static Str ending_of(const LikePattern *pattern) {
    return pattern->at[pattern->count - 1].literal;
}

/* For a text that has the ending. After a mismatch, only the latest segment
 * after a % is tried further on: moving an earlier one cannot help. */
static ALWAYS_INLINE Error *match(Call *call, const LikePattern *pattern, Str text, bool *fits) {
    *fits = false;
    const LikeSegment *last = &pattern->at[pattern->count - 1], *retry = NULL;
    text.len -= last->literal.len;

    size_t at = 0, retry_at = 0;
    for (const LikeSegment *segment = pattern->at;;) {
        for (size_t i = segment == retry ? 0 : segment->skipped; i > 0; i--) {
            if (at == text.len) return NULL;
            at += text_take_character(&(Str){text.ptr + at, text.len - at}).len;
        }

        if (segment == last) {
            *fits = segment->follows_percent || at == text.len;
            if (*fits) return NULL;
        } else if (segment->follows_percent) {
            retry_at = text_find(text, at, segment->literal);
            if (retry_at == STR_NOT_FOUND) return NULL;
            at = retry_at + segment->literal.len;
            retry = segment++;
            continue;
        } else if (text_has_at(text, at, segment->literal)) {
            at += segment++->literal.len;
            continue;
        }

        if (!retry) return NULL;
        TRY(call_check_interrupt(call, at - retry_at + segment->literal.len));
        segment = retry;
        at = retry_at + 1;
    }
}

/* The first pattern that fits decides ANY, and the first that does not decides ALL, whose mode is true. */
static Error *like_several(Call *call) {
    const bool any = !call_mode(call);
    const Vector texts = *call->args[0];
    FOR_EACH_ROW (row, call->rows) {
        bool fits = !any;
        for (size_t i = 1; i < call->arg_count && fits != any; i++) {
            void *pattern;
            TRY(argument_compiled(call, i, row, STR(""), compile_like, &pattern));
            fits = has_ending(cell_str(&texts, row), ending_of(pattern));
            if (fits) TRY(match(call, pattern, cell_str(&texts, row), &fits));
        }
        call->out->ints[row] = fits;
    }
    return NULL;
}

/* With one pattern for all rows, a loop with no branch first drops those that lack its ending. */
static Error *like(Call *call) {
    if (!vector_is_constant(call->args[1])) return like_several(call);
    void *pattern;
    TRY(argument_compiled(call, 1, 0, STR(""), compile_like, &pattern));

    const Vector texts = *call->args[0];
    const Str ending = ending_of(pattern);
    uint32_t *rows = arena_alloc(call->scratch, call->rows.count * sizeof *rows);
    size_t count = 0;
    FOR_EACH_ROW (row, call->rows) {
        rows[count] = (uint32_t)row;
        count += has_ending(cell_str(&texts, row), ending);
    }

    int64_t *results = memset(call->out->ints, 0, call->out->capacity * sizeof *results);
    FOR_EACH_ROW (row, ((Selection){rows, count})) {
        bool fits;
        TRY(match(call, pattern, cell_str(&texts, row), &fits));
        results[row] = fits;
    }
    return NULL;
}

/* Hive 2 turns a pattern with a _, or with a % inside it, into a regular expression, in which a wildcard matches no
 * line end. A text then fits only if it has no more line ends than the pattern itself. */

static size_t count_line_ends(Str text) {
    size_t count = 0;
    while (text.len) {
        int32_t c = utf8_take(&text);
        count += c == '\n' || c == '\r' || c == 0x85 || c == 0x2028 || c == 0x2029;
    }
    return count;
}

static bool needs_regex(Str pattern) {
    for (size_t i = 0; i < pattern.len; i++) {
        bool is_inside = i > 0 && i + 1 < pattern.len, is_escaped = i > 0 && pattern.ptr[i - 1] == '\\';
        if (!is_escaped && (pattern.ptr[i] == '_' || (pattern.ptr[i] == '%' && is_inside))) return true;
    }
    return false;
}

static Error *like_in_hive_2(Call *call) {
    TRY(like(call));
    FOR_EACH_ROW (row, call->rows)
        if (call->out->ints[row] && needs_regex(arg_str(call, 1, row)))
            call->out->ints[row] = count_line_ends(arg_str(call, 0, row)) == count_line_ends(arg_str(call, 1, row));
    return NULL;
}

static Error *bind_like(Binding *binding) {
    static const Function IN_HIVE_2 = {"like", "(string s, string pattern) -> boolean", .id = FN_LIKE,
                                       .kernel = like_in_hive_2};
    if (settings_hive_version(binding->context->settings) == 2) binding->call->function = &IN_HIVE_2;
    return NULL;
}

static const Function ROWS[] = {
    {"like", "(string s, string pattern) -> boolean", .id = FN_LIKE, .bind = bind_like, .kernel = like,
     .help = "s LIKE pattern: whether all of s fits, where % is any run of characters and _ any one. \\% and \\_ are "
             "those characters themselves.",
     .example = {"'hivelet' LIKE 'h_ve%'", "true"}},
    {"likeany", "(text s, text pattern...) -> boolean", .kernel = like_several,
     .help = "s LIKE ANY (pattern, ...): whether s fits one of the patterns. NULL if any pattern is NULL.",
     .example = {"'abc' LIKE ANY ('x%', '%c')", "true"}},
    {"likeall", "(text s, text pattern...) -> boolean", .kernel = like_several, .mode = true,
     .help = "s LIKE ALL (pattern, ...): whether s fits every pattern.",
     .example = {"'abc' LIKE ALL ('x%', '%c')", "false"}},
};

const FunctionGroup like_functions = FUNCTION_GROUP("Patterns", ROWS);
