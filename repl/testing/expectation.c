#include "repl/testing/expectation.h"

enum { MOST_DIFF_LINES = 40 };
#define CONTAINS "CONTAINS:"

Expectation expectation_read(Arena *arena, Str after) {
    Expectation expectation = {0};
    const char *end = after.ptr + after.len, *next = end;
    bool first = true;
    for (Str rest = after, line; str_split(&rest, '\n', &line); first = false) {
        Str text = str_trim(line);
        if (text.len && !str_starts_with(text, STR("--"))) {
            if (first) next = line.ptr; /* another statement shares the line */
            break;
        }
        const char *line_end = rest.ptr ? rest.ptr : end;
        if (first) next = line_end;
        if (!str_starts_with(text, STR("-->"))) continue;
        text = str_slice(line, (size_t)(text.ptr - line.ptr) + strlen("-->"), line.len);
        LIST_PUSH(arena, &expectation.lines, str_slice(text, text.len && text.ptr[0] == ' ', text.len));
        if (!expectation.place.ptr) expectation.place.ptr = line.ptr;
        expectation.place.len = (size_t)(line_end - expectation.place.ptr);
    }
    if (!expectation.place.ptr) expectation.place.ptr = next;
    return expectation;
}

/* Without the spaces that end each cell, and without empty cells at the end. */
static Str without_padding(Arena *arena, Str line) {
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < line.len; i++) {
        while (line.ptr[i] == '\t' && out.len && out.ptr[out.len - 1] == ' ') out.len--;
        buffer_add_char(&out, line.ptr[i]);
    }
    while (out.len && (out.ptr[out.len - 1] == ' ' || out.ptr[out.len - 1] == '\t')) out.len--;
    return buffer_str(&out);
}

static Str without_blanks(Arena *arena, Str line) {
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < line.len; i++)
        if (line.ptr[i] != ' ' && line.ptr[i] != '\t') buffer_add_char(&out, line.ptr[i]);
    return buffer_str(&out);
}

/* Takes from a line what is not to be compared. */
typedef Str LineFilter(Arena *arena, Str line);

static StrList comparable(Arena *arena, StrList lines, LineFilter *filter, bool sorted) {
    StrList result = {0};
    for (size_t i = 0; i < lines.count; i++)
        LIST_PUSH(arena, &result, filter ? filter(arena, lines.at[i]) : lines.at[i]);
    if (sorted) str_sort(result);
    return result;
}

/* Walks two lists side by side. In sorted ones the smaller line is the one without a partner; in others, a line is
 * taken to be missing if the list that it is in has more left. */
static bool diff_rows(StrList wanted, StrList got, bool sorted, bool more_allowed, Buffer *diff) {
    size_t w = 0, g = 0, differences = 0;
    Buffer unexpected = {.arena = diff->arena}; /* without an order, they follow all that are missing */
    while (w < wanted.count || (g < got.count && !more_allowed)) {
        int order = w == wanted.count ? 1 : g == got.count ? -1 : str_compare(wanted.at[w], got.at[g]);
        if (order == 0) {
            w++, g++;
            continue;
        }
        bool missing = sorted || w == wanted.count ? order < 0 : wanted.count - w >= got.count - g;
        Str line = missing ? wanted.at[w++] : got.at[g++];
        if (!missing && sorted && more_allowed) continue;
        if (differences++ < MOST_DIFF_LINES)
            buffer_format(sorted && !missing ? &unexpected : diff, "%c %.*s\n", missing ? '-' : '+', STR_ARG(line));
    }
    buffer_add(diff, buffer_str(&unexpected));
    if (differences > MOST_DIFF_LINES) buffer_format(diff, "and %zu more\n", differences - MOST_DIFF_LINES);
    return differences == 0;
}

static bool check_rows(Arena *arena, StrList wanted, const Outcome *outcome, bool more_allowed, Buffer *diff) {
    bool sorted = outcome->unordered;
    LineFilter *filter = outcome->padded ? without_padding : NULL;
    if (diff_rows(comparable(arena, wanted, filter, sorted), comparable(arena, outcome->rows, filter, sorted), sorted,
                  more_allowed, diff))
        return true;
    /* An editor that turns tabs into spaces makes a difference that cannot be seen. */
    if (diff_rows(comparable(arena, wanted, without_blanks, sorted),
                  comparable(arena, outcome->rows, without_blanks, sorted), sorted, more_allowed,
                  &(Buffer){.arena = arena}))
        buffer_add(diff, STR("Hint: only spaces and tabs differ; one tab goes between two cells\n"));
    return false;
}

/* The length of the label that starts an expected message, or 0 for a row. */
static size_t label_length(Str line) {
    static const char *const LABELS[] = {"FAILED:", "WARNING:", "NOTICE:"};
    for (size_t i = 0; i < COUNT_OF(LABELS); i++)
        if (str_starts_with(line, str_from(LABELS[i]))) return strlen(LABELS[i]);
    return 0;
}

/* Whether a message has the same label, and holds the rest of the line. */
static bool mentions(Str message, Str line) {
    size_t label = label_length(line);
    Str part = str_trim(str_slice(line, label, line.len));
    return str_starts_with(message, str_slice(line, 0, label)) &&
           (part.len == 0 || str_find(message, part) != STR_NOT_FOUND);
}

static bool was_said(const Outcome *outcome, Str line) {
    for (size_t i = 0; i < outcome->notices.count; i++)
        if (mentions(outcome->notices.at[i], line)) return true;
    return mentions(outcome->failure, line);
}

static bool was_printed(const Outcome *outcome, Str text) {
    for (size_t i = 0; i < outcome->rows.count; i++)
        if (str_find(outcome->rows.at[i], text) != STR_NOT_FOUND) return true;
    return false;
}

bool expectation_is_failure(const Expectation *expectation) {
    for (size_t i = 0; i < expectation->lines.count; i++)
        if (str_starts_with(expectation->lines.at[i], STR("FAILED:"))) return true;
    return false;
}

bool expectation_check(Arena *arena, const Expectation *expectation, const Outcome *outcome, Buffer *diff) {
    StrList rows = {0};
    bool agrees = true, more_allowed = false;
    for (size_t i = 0; i < expectation->lines.count; i++) {
        Str line = expectation->lines.at[i];
        if (str_is(line, "...") && i + 1 == expectation->lines.count) {
            more_allowed = true;
        } else if (str_starts_with(line, STR(CONTAINS))) {
            more_allowed = true;
            if (was_printed(outcome, str_trim(str_slice(line, strlen(CONTAINS), line.len)))) continue;
            buffer_format(diff, "- %.*s\n", STR_ARG(line));
            agrees = false;
        } else if (label_length(line) == 0) {
            LIST_PUSH(arena, &rows, line);
        } else if (!was_said(outcome, line)) {
            buffer_format(diff, "- %.*s\n", STR_ARG(line));
            agrees = false;
        }
    }

    for (size_t i = 0; !agrees && i < outcome->notices.count; i++)
        buffer_format(diff, "+ %.*s\n", STR_ARG(outcome->notices.at[i]));
    if (outcome->failure.ptr) {
        agrees &= expectation_is_failure(expectation);
        if (!agrees) buffer_format(diff, "+ FAILED: %.*s", STR_ARG(outcome->report));
        /* How many rows come before a failure depends on the size of a batch. */
        if (!agrees || rows.count == 0) return agrees;
    }
    return check_rows(arena, rows, outcome, more_allowed, diff) && agrees;
}

bool expectation_can_state(const Outcome *outcome) {
    for (size_t i = 0; i < outcome->rows.count && !outcome->failure.ptr; i++) {
        Str row = outcome->rows.at[i];
        bool is_ellipsis = str_is(row, "...") && i + 1 == outcome->rows.count;
        if (is_ellipsis || label_length(row) || str_starts_with(row, STR(CONTAINS)) || str_ends_with(row, STR("\r")))
            return false;
    }
    return true;
}

static void write_line(Buffer *out, Str text) {
    buffer_add(out, text.len ? STR("--> ") : STR("-->"));
    buffer_add(out, str_slice(text, 0, MIN_OF(str_find(text, STR("\n")), text.len)));
    buffer_add_char(out, '\n');
}

void expectation_write(Arena *arena, const Outcome *outcome, Buffer *out) {
    for (size_t i = 0; i < outcome->notices.count; i++) write_line(out, outcome->notices.at[i]);
    StrList rows = comparable(arena, outcome->rows, outcome->padded ? without_padding : NULL, false);
    for (size_t i = 0; i < rows.count && !outcome->failure.ptr; i++) write_line(out, rows.at[i]);
    if (outcome->failure.ptr) write_line(out, outcome->failure);
}
