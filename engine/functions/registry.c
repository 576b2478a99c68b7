#include "engine/functions/registry.h"

#include "base/text/scan.h"
#include "engine/functions/builtins.h"

#include <ctype.h>

/* In the order of the reference page. */
static const FunctionGroup *const GROUPS[] = {
    &comparison_functions,    &membership_functions,  &truth_functions,      &band_functions,
    &conditional_functions,   &arithmetic_functions,  &rounding_functions,   &real_functions,
    &cast_functions,          &constructor_functions, &array_functions,      &concat_functions,
    &substring_functions,     &search_functions,      &case_functions,       &printf_functions,
    &number_format_functions, &like_functions,        &regexp_functions,     &json_functions,
    &url_functions,           &encoding_functions,    &digest_functions,     &mask_functions,
    &field_functions,         &date_functions,        &truncation_functions, &timezone_functions,
    &interval_functions,      &cast_format_functions, &sum_functions,        &extreme_functions,
    &collect_functions,       &moment_functions,      &percentile_functions, &hypothetical_rank_functions,
    &generator_functions,     &window_functions,      &hash_functions,       &session_functions,
    &reflect_functions,
};

#define FOR_EACH_FUNCTION(row)                                                                                         \
    for (const FunctionGroup *const *group = GROUPS; group < GROUPS + COUNT_OF(GROUPS); group++)                       \
        for (const Function *row = (*group)->rows; row < (*group)->rows + (*group)->count; row++)

static const Function *first_row(Str name) {
    if (name.len == 0) return NULL;
    char initial = (char)tolower((unsigned char)name.ptr[0]);
    FOR_EACH_FUNCTION(row)
    if ((row->name[0] == initial && str_is_nocase(name, row->name)) ||
        (row->aliases && text_is_one_of(name, row->aliases)))
        return row;
    return NULL;
}

FunctionList function_rows(Arena *arena, Str name) {
    FunctionList rows = {0};
    const Function *first = first_row(name);
    if (!first) return rows;
    FOR_EACH_FUNCTION(row)
    if (row->name[0] == first->name[0] && strcmp(row->name, first->name) == 0) LIST_PUSH(arena, &rows, row);
    return rows;
}

StrList function_forms(Arena *arena, Str name) {
    StrList forms = {0};
    FunctionList rows = function_rows(arena, name);
    for (size_t i = 0; i < rows.count; i++)
        if (!(rows.at[i]->flags & FUNCTION_HIDDEN))
            LIST_PUSH(arena, &forms, str_format(arena, "%s%s", str_lower(arena, name).ptr, rows.at[i]->signature));
    return forms;
}

FunctionKind function_row_kind(const Function *row) {
    if (row->aggregate) return FUNCTION_KIND_AGGREGATE;
    if (row->window) return FUNCTION_KIND_WINDOW;
    return row->flags & FUNCTION_TABLE ? FUNCTION_KIND_TABLE : FUNCTION_KIND_SCALAR;
}

FunctionKind function_kind(Str name) {
    const Function *row = first_row(name);
    return !row || (row->flags & FUNCTION_HIDDEN) ? FUNCTION_KIND_UNKNOWN : function_row_kind(row);
}

/* Whether this is the row that speaks for a function that users can call. */
static bool is_listed(const Function *row) {
    return !(row->flags & FUNCTION_HIDDEN) && first_row(str_from(row->name)) == row;
}

static StrList names_of(Arena *arena, const Function *row) {
    StrList names = {0};
    LIST_PUSH(arena, &names, str_from(row->name));
    if (row->aliases)
        for (Str rest = str_from(row->aliases), alias; str_split(&rest, ' ', &alias);)
            LIST_PUSH(arena, &names, str_copy(arena, alias));
    return names;
}

StrList function_names(Arena *arena) {
    StrList all = {0};
    FOR_EACH_FUNCTION(row) {
        StrList names = is_listed(row) ? names_of(arena, row) : (StrList){0};
        for (size_t i = 0; i < names.count; i++) LIST_PUSH(arena, &all, names.at[i]);
    }
    str_sort(all);
    return all;
}

static Str example_query(Arena *arena, const Function *row) {
    bool is_query = str_starts_with(str_from(row->example.sql), STR("SELECT "));
    return str_format(arena, "%s%s;", is_query ? "" : "SELECT ", row->example.sql);
}

StrList function_describe(Arena *arena, Str name, bool extended) {
    StrList lines = function_forms(arena, name);
    const Function *first = first_row(name);
    if (!first || lines.count == 0) return lines;
    LIST_PUSH(arena, &lines, str_from(first->help));
    if (!extended) return lines;
    if (first->aliases)
        LIST_PUSH(arena, &lines, str_format(arena, "Synonyms: %s", str_join(arena, names_of(arena, first), ", ").ptr));
    LIST_PUSH(arena, &lines, STR("Example:"));
    LIST_PUSH(arena, &lines, str_format(arena, "  > %s", example_query(arena, first).ptr));
    for (Str rest = str_from(first->example.answer), line; str_split(&rest, '\n', &line);)
        LIST_PUSH(arena, &lines, str_format(arena, "  %.*s", STR_ARG(line)));
    return lines;
}

static void add_entry(Buffer *page, const Function *first) {
    Arena *arena = page->arena;
    buffer_format(page, "\n### `%s`\n\n", str_join(arena, names_of(arena, first), "`, `").ptr);
    StrList forms = function_forms(arena, str_from(first->name));
    for (size_t i = 0; i < forms.count; i++) buffer_format(page, "- `%s`\n", forms.at[i].ptr);

    buffer_add_char(page, '\n');
    for (const char *c = first->help; *c; c++) {
        if (strchr("*<\\", *c) || (*c == '-' && c == first->help)) buffer_add_char(page, '\\'); /* or it is Markdown */
        buffer_add_char(page, *c);
    }

    buffer_format(page, "\n\n```sql\n%s\n", example_query(arena, first).ptr);
    for (Str rest = str_from(first->example.answer), line; str_split(&rest, '\n', &line);)
        buffer_format(page, "--> %.*s\n", STR_ARG(line));
    buffer_add(page, STR("```\n"));
}

static const char introduction[] =
    "# Functions\n\n"
    "Every operator and function, with an example and, after `-->`, its answer. `SHOW FUNCTIONS` and\n"
    "`DESCRIBE FUNCTION [EXTENDED] name` give the same in the shell. This page is generated from the function "
    "tables.\n\n"
    "A function gives NULL when an argument is NULL, unless its description says otherwise. [Types](types.md) has the\n"
    "conversions that arguments undergo.\n\n"
    "| In a signature | Means |\n|---|---|\n"
    "| `[int n]`, `int n...` | optional; one or more |\n"
    "| `const` | the same value for every row, known before the query runs |\n"
    "| `integer`, `numeric`, `text` | tinyint to bigint; those, decimal, float and double; string, varchar and char |\n"
    "| `primitive`, `any` | any type but array, map and struct; any type |\n"
    "| `T`, `K`, `V` | one type, common to all that bear the letter |\n\n"
    "XPath, geometry, sketches and n-grams are left out, and refused by name. [Functions in Java](java.md) shows how "
    "to\n"
    "run Hive's own classes for them, and classes of your own.\n";

Str function_reference(Arena *arena) {
    Buffer page = {.arena = arena};
    const char *topic = "";
    buffer_add(&page, str_from(introduction));
    FOR_EACH_FUNCTION(row) {
        if (!is_listed(row)) continue;
        if (strcmp(topic, (*group)->topic) != 0) buffer_format(&page, "\n## %s\n", topic = (*group)->topic);
        add_entry(&page, row);
    }
    return buffer_str(&page);
}
