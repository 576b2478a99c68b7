/* Starting PCRE2 costs more than searching a short text. So two kinds of pattern that are usual in split and
 * regexp_replace do without it: plain text, and a single class such as [,;] or \s+, which is looked up in a table. */
#include "base/text/regex/regex.h"

#include "base/interrupt.h"
#include "base/limits.h"
#include "base/os/system.h"
#include "base/text/find.h"
#include "base/text/regex/translate.h"
#include "base/text/scan.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { FIRST_STACK_BYTES = 32 << 10, MOST_STACK_BYTES = 64 << 20, MESSAGE_BYTES = 128, SHOWN_CHARACTERS = 200 };

enum { LONG_TEXT_BYTES = 16 << 10, MATCHES_BETWEEN_CHECKS = 1 << 16 };

struct Regex {
    pcre2_code *code;
    bool has_jit; /* a system may forbid making code at run time */
    RegexTranslation translation;
    Str shown; /* the pattern, for messages */
    Str literal;
    size_t *group_numbers; /* PCRE2's number for each of Java's */
};

struct RegexMatcher {
    Regex regex;
    pcre2_match_data *data;
    pcre2_match_context *limits;
    pcre2_jit_stack *stack;
    size_t *offsets; /* in data: the start and end of each group */
    Str text;
    size_t match_count;
    bool in_class[ASCII_CHARACTERS], class_repeats; /* if the pattern is one class */
    size_t lookbehind_ends[REGEX_MOST_DEPTH];
};

static Error *pcre2_error(ErrorCode code, const char *what, Str pattern, int status) {
    PCRE2_UCHAR reason[MESSAGE_BYTES];
    pcre2_get_error_message(status, reason, sizeof reason);
    return error_new(code, "the regular expression '%.*s' %s: %s", STR_ARG(pattern), what, (const char *)reason);
}

static void free_code(void *code) {
    pcre2_code_free(code);
}

static size_t group_number(const Regex *regex, PCRE2_SPTR name) {
    return (size_t)pcre2_substring_number_from_name(regex->code, name);
}

static Str literal_of(Str pattern) {
    if (utf8_valid_bytes(pattern) < pattern.len) return STR("");
    if (pattern.len == 2 && pattern.ptr[0] == '\\' && char_digit_value(pattern.ptr[1]) == MOST_DIGIT_BASE)
        return str_slice(pattern, 1, 2);
    for (Str rest = pattern; rest.len; text_skip(&rest, 1))
        if (text_starts_with_any(rest, ".$|()[{^?*+\\")) return STR("");
    return pattern;
}

Error *regex_compile(Arena *arena, Str pattern, unsigned flags, const Regex **out) {
    Regex *regex = ARENA_NEW(arena, Regex);
    regex->shown = str_copy(arena, utf8_prefix(pattern, SHOWN_CHARACTERS));
    RegexTranslation translation;
    Error *error = regex_translate(arena, pattern, flags, &translation);
    if (error)
        return error_prefix(error, "the regular expression '%s' is not %s", regex->shown.ptr,
                            error->code == ERROR_DATA ? "valid" : "supported");
    regex->translation = translation;
    if (!flags) regex->literal = str_copy(arena, literal_of(pattern));

    /* PCRE2 spares itself backtracking that could not help, but does not know that a callout can make it help. */
    uint32_t options = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_USE_OFFSET_LIMIT |
                       (translation.has_callouts ? PCRE2_NO_AUTO_POSSESS : 0);
    Str source = translation.source;
    int status;
    size_t offset;
    regex->code = pcre2_compile((PCRE2_SPTR)source.ptr, source.len, options, &status, &offset, NULL);
    if (!regex->code) return pcre2_error(ERROR_UNSUPPORTED, "is not supported", regex->shown, status);
    arena_defer(arena, free_code, regex->code);
    regex->has_jit = pcre2_jit_compile(regex->code, PCRE2_JIT_COMPLETE) == 0;

    regex->group_numbers = ARENA_ARRAY(arena, size_t, regex->translation.group_names.count + 1);
    for (size_t i = 1; i <= regex->translation.group_names.count; i++)
        regex->group_numbers[i] = group_number(regex, (PCRE2_SPTR)str_format(arena, "g%zu", i).ptr);
    *out = regex;
    return NULL;
}

size_t regex_group_count(const Regex *regex) {
    return regex->translation.group_names.count;
}

size_t regex_group_named(const Regex *regex, Str name) {
    for (size_t i = 0; name.len && i < regex->translation.group_names.count; i++)
        if (str_equal(regex->translation.group_names.at[i], name)) return i + 1;
    return STR_NOT_FOUND;
}

Str regex_literal(const Regex *regex) {
    return regex->literal;
}

int regex_required_byte(const Regex *regex) {
    uint32_t has_one = 0, byte = 0;
    pcre2_pattern_info(regex->code, PCRE2_INFO_LASTCODETYPE, &has_one);
    pcre2_pattern_info(regex->code, PCRE2_INFO_LASTCODEUNIT, &byte);
    return has_one && byte < ASCII_CHARACTERS ? (int)byte : -1;
}

/* The callouts that translate.h describes. A result of 1 makes the match backtrack. */
static int run_callout(pcre2_callout_block *callout, void *data) {
    RegexMatcher *matcher = data;
    if (callout->callout_string) {
        size_t iteration = group_number(&matcher->regex, callout->callout_string);
        return callout->capture_last == iteration && callout->offset_vector[2 * iteration] == callout->current_position;
    }

    size_t *end = &matcher->lookbehind_ends[callout->callout_number / 2];
    if (callout->callout_number % 2 == 0) *end = callout->current_position;
    return callout->current_position != *end;
}

static void free_matcher(void *resource) {
    RegexMatcher *matcher = resource;
    pcre2_match_data_free(matcher->data);
    pcre2_match_context_free(matcher->limits);
    pcre2_jit_stack_free(matcher->stack);
}

static inline int run_pcre2(RegexMatcher *matcher, Str text, size_t from) {
    const pcre2_code *code = matcher->regex.code;
    return matcher->regex.has_jit
               ? pcre2_jit_match(code, (PCRE2_SPTR)text.ptr, text.len, from, 0, matcher->data, matcher->limits)
               : pcre2_match(code, (PCRE2_SPTR)text.ptr, text.len, from, 0, matcher->data, matcher->limits);
}

/* Tries the pattern on each character, written twice. */
static void tabulate_class(RegexMatcher *matcher) {
    for (size_t c = 0; c < ASCII_CHARACTERS; c++) {
        matcher->in_class[c] = run_pcre2(matcher, (Str){(char[]){(char)c, (char)c}, 2}, 0) >= 0;
        if (matcher->in_class[c]) matcher->class_repeats = matcher->offsets[1] == 2;
    }
}

RegexMatcher *regex_matcher_create(Arena *arena, const Regex *regex) {
    RegexMatcher *matcher = ARENA_NEW(arena, RegexMatcher);
    matcher->regex = *regex;
    matcher->data = pcre2_match_data_create_from_pattern(regex->code, NULL);
    matcher->limits = pcre2_match_context_create(NULL);
    arena_defer(arena, free_matcher, matcher);
    if (!matcher->data || !matcher->limits) arena_out_of_memory();

    matcher->offsets = pcre2_get_ovector_pointer(matcher->data);
    pcre2_set_match_limit(matcher->limits, LIMIT_REGEX_STEPS);
    pcre2_set_callout(matcher->limits, run_callout, matcher);
    if (regex->translation.is_one_class) tabulate_class(matcher);
    return matcher;
}

/* False if a character outside ASCII has a say. */
static bool find_class(RegexMatcher *matcher, Str text, size_t from, bool *found) {
    const int8_t *bytes = (const int8_t *)text.ptr;
    size_t start = from;
    while (start < text.len && bytes[start] >= 0 && !matcher->in_class[bytes[start]]) start++;
    *found = start < text.len;
    if (!*found || bytes[start] < 0) return !*found;

    size_t end = start + 1;
    while (matcher->class_repeats && end < text.len && bytes[end] >= 0 && matcher->in_class[bytes[end]]) end++;
    matcher->offsets[0] = start;
    matcher->offsets[1] = end;
    return !matcher->class_repeats || end == text.len || bytes[end] >= 0;
}

static Error *recover(RegexMatcher *matcher, int status, size_t from, bool *found);

static ALWAYS_INLINE Error *find_by_pcre2(RegexMatcher *matcher, Str text, size_t from, bool *found) {
    int status = run_pcre2(matcher, text, from);
    *found = status >= 0;
    return LIKELY(status >= PCRE2_ERROR_NOMATCH) ? NULL : recover(matcher, status, from, found);
}

/* Few searches need more than the thread's stack, so a larger one is made only when one has failed. */
static Error *recover(RegexMatcher *matcher, int status, size_t from, bool *found) {
    if (status == PCRE2_ERROR_JIT_STACKLIMIT && !matcher->stack) {
        matcher->stack = pcre2_jit_stack_create(FIRST_STACK_BYTES, MOST_STACK_BYTES, NULL);
        pcre2_jit_stack_assign(matcher->limits, NULL, matcher->stack);
        if (matcher->stack) return find_by_pcre2(matcher, matcher->text, from, found);
    }
    return error_hint(pcre2_error(ERROR_LIMIT, "backtracks too much", matcher->regex.shown, status),
                      "avoid repeating a part that itself repeats, as in (a+)+");
}

static size_t next_character(Str text, size_t at) {
    do at++;
    while (at < text.len && !utf8_starts_character(text.ptr[at]));
    return at;
}

/* PCRE2 counts its steps afresh at each place where a match could start, and cannot be interrupted. In a long text that
 * could take hours, so it is given some of those places at a time: more and more, for as long as it is quick. */
static Error *find_in_long_text(RegexMatcher *matcher, Str text, size_t from, bool *found) {
    enum { FIRST_PLACES = 64, GROWTH = 4, QUICK_MILLISECONDS = 150 };
    for (size_t places = FIRST_PLACES; text.len - from > places;) {
        int64_t started = places > FIRST_PLACES ? clock_monotonic() : 0; /* most searches end in their first part */
        pcre2_set_offset_limit(matcher->limits, from + places);
        Error *error = find_by_pcre2(matcher, text, from, found);
        pcre2_set_offset_limit(matcher->limits, PCRE2_UNSET);
        if (error || *found) return error;

        TRY(interrupt_check());
        from = next_character(text, from + places);
        if (!started || clock_monotonic() - started < QUICK_MILLISECONDS * CLOCK_MILLISECOND) places *= GROWTH;
    }
    return find_by_pcre2(matcher, text, from, found);
}

Error *regex_matcher_find(RegexMatcher *matcher, Str text, size_t from, bool *found) {
    const Regex *regex = &matcher->regex;
    if (!text.ptr) text.ptr = "";
    matcher->text = text;
    if (regex->literal.len) {
        matcher->offsets[0] = text_find(text, from, regex->literal);
        matcher->offsets[1] = matcher->offsets[0] + regex->literal.len;
        *found = matcher->offsets[0] != STR_NOT_FOUND;
        return NULL;
    }

    if (regex->translation.is_one_class && find_class(matcher, text, from, found)) return NULL;
    if (text.len - from > LONG_TEXT_BYTES && !regex->translation.has_search_anchor)
        return find_in_long_text(matcher, text, from, found);
    return find_by_pcre2(matcher, text, from, found);
}

Error *regex_matcher_find_next(RegexMatcher *matcher, bool *found) {
    Str text = matcher->text;
    size_t from = matcher->offsets[1];
    if (from <= matcher->offsets[0]) from = next_character(text, from); /* or the same empty match is found again */
    if (++matcher->match_count % MATCHES_BETWEEN_CHECKS == 0) TRY(interrupt_check());
    *found = false;
    return from > text.len ? NULL : regex_matcher_find(matcher, text, from, found);
}

Str regex_matcher_group(const RegexMatcher *matcher, size_t group) {
    const size_t *offsets = &matcher->offsets[2 * matcher->regex.group_numbers[group]];
    return offsets[0] == PCRE2_UNSET ? (Str){0} : str_slice(matcher->text, offsets[0], offsets[1]);
}

RegexExtent regex_matcher_extent(const RegexMatcher *matcher) {
    return (RegexExtent){matcher->offsets[0], matcher->offsets[1]};
}
