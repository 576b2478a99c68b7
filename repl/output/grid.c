#include "repl/output/grid.h"

#include "repl/output/terminal.h"

enum {
    SAMPLE_BYTES = 1 << 20, /* of the first rows, which decide the widths */
    CELL_MARGIN = 3,        /* a bar and two spaces */
    LEAST_TEXT_WIDTH = 12,
};
#define ELLIPSIS "…"

/* The start, the fill, the crossing and the end of the rule on top, under the header, and at the bottom. */
enum { RULE_TOP, RULE_HEADER, RULE_BOTTOM, RULE_COUNT };
typedef struct {
    const char *bar, *rules[RULE_COUNT][4];
} GridStyle;

static const GridStyle BEELINE_STYLE = {"|", {{"+", "-", "+", "+"}, {"+", "-", "+", "+"}, {"+", "-", "+", "+"}}};
static const GridStyle FITTED_STYLE = {"│", {{"┌", "─", "┬", "┐"}, {"├", "─", "┼", "┤"}, {"└", "─", "┴", "┘"}}};

struct Grid {
    const GridStyle *style; /* NULL for no frame */
    size_t *widths;
    size_t first_hidden, hidden; /* the columns that are left out; an ellipsis stands in the place of the first */
    bool was_cut;
};

static bool is_hidden(const Grid *grid, size_t column) {
    return column >= grid->first_hidden && column < grid->first_hidden + grid->hidden;
}

static bool has_place(const Grid *grid, size_t column) {
    return !is_hidden(grid, column) || column == grid->first_hidden;
}

static bool may_cut(const PrintedResult *result, size_t column) {
    return result->screen_width && result->columns.at[column].is_text;
}

static bool next_line(Str *lines, Str *line) {
    return str_split(lines, '\n', line) && lines->ptr;
}

/* Choosing the widths. */

static size_t total_width(const PrintedResult *result, const size_t *widths) {
    size_t total = 1;
    for (size_t column = 0; column < result->columns.count; column++)
        if (has_place(result->grid, column))
            total += (is_hidden(result->grid, column) ? 1 : widths[column]) + CELL_MARGIN;
    return total;
}

static void fit(const PrintedResult *result, const size_t *least) {
    Grid *grid = result->grid;
    size_t count = result->columns.count;
    while (total_width(result, least) > result->screen_width && grid->hidden + 1 < count)
        grid->first_hidden = (count - ++grid->hidden + 1) / 2;
    if (grid->hidden) grid->widths[grid->first_hidden] = 1;

    for (size_t cap = result->screen_width; cap && total_width(result, grid->widths) > result->screen_width; cap--)
        for (size_t column = 0; column < count; column++)
            if (!is_hidden(grid, column))
                grid->widths[column] = MAX_OF(least[column], MIN_OF(grid->widths[column], cap));
}

static void choose_widths(PrintedResult *result) {
    Grid *grid = result->grid = ARENA_NEW(result->arena, Grid);
    size_t count = result->columns.count, *least = ARENA_ARRAY(result->arena, size_t, count);
    *grid = (Grid){.style = result->screen_width ? &FITTED_STYLE : &BEELINE_STYLE,
                   .widths = ARENA_ARRAY(result->arena, size_t, count)};
    for (Str rest = buffer_str(&result->held), line, cell; next_line(&rest, &line);)
        for (size_t column = 0; str_split(&line, '\t', &cell); column++)
            grid->widths[column] = MAX_OF(grid->widths[column], terminal_width(cell));

    for (size_t column = 0; column < count; column++) {
        size_t of_cells = grid->widths[column], of_name = terminal_width(result->columns.at[column].name);
        if (result->header) grid->widths[column] = MAX_OF(of_cells, of_name);
        least[column] = MAX_OF(MIN_OF(grid->widths[column], LEAST_TEXT_WIDTH), may_cut(result, column) ? 0 : of_cells);
    }
    if (!result->screen_width || total_width(result, grid->widths) <= result->screen_width) return;
    /* Whoever selects one long value wants to read all of it. */
    if (count == 1)
        grid->style = NULL;
    else
        fit(result, least);
}

/* Drawing. */

static void add_rule(const PrintedResult *result, int rule, Buffer *out) {
    const Grid *grid = result->grid;
    if (!grid->style) return;
    const char *const *parts = grid->style->rules[rule];
    for (size_t column = 0; column < result->columns.count; column++) {
        if (!has_place(grid, column)) continue;
        buffer_add(out, str_from(parts[column ? 2 : 0]));
        for (size_t i = 0; i < grid->widths[column] + 2; i++) buffer_add(out, str_from(parts[1]));
    }
    buffer_format(out, "%s\n", parts[3]);
}

static void add_cell(const PrintedResult *result, size_t column, Str text, bool is_name, Buffer *out) {
    size_t width = result->grid->widths[column];
    if (is_hidden(result->grid, column)) text = STR(ELLIPSIS);
    size_t used = terminal_width(text);
    bool cut = (is_name || may_cut(result, column)) && used > width;
    if (cut) {
        text = terminal_prefix(text, width ? width - 1 : 0);
        used = terminal_width(text) + 1;
    }
    result->grid->was_cut |= cut && !is_name;

    size_t padding = width - MIN_OF(width, used);
    bool right = result->screen_width && result->columns.at[column].is_number;
    buffer_repeat(out, ' ', 1 + (right ? padding : 0));
    buffer_add(out, text);
    if (cut) buffer_add(out, STR(ELLIPSIS));
    buffer_repeat(out, ' ', 1 + (right ? 0 : padding));
}

static void add_lines(const PrintedResult *result, Str lines, bool are_names, Buffer *out) {
    const GridStyle *style = result->grid->style;
    if (!style) {
        buffer_add(out, lines);
        return;
    }

    Str bar = str_from(style->bar);
    for (Str line, cell; next_line(&lines, &line);) {
        for (size_t column = 0; str_split(&line, '\t', &cell); column++) {
            if (!has_place(result->grid, column)) continue;
            buffer_add(out, bar);
            add_cell(result, column, cell, are_names, out);
        }
        buffer_add(out, bar);
        buffer_add_char(out, '\n');
    }
}

/* Fixes the widths, and shows the header and the rows held so far. */
static void release(PrintedResult *result, Buffer *out) {
    choose_widths(result);
    add_rule(result, RULE_TOP, out);
    if (result->header) {
        Buffer names = {.arena = result->arena};
        for (size_t column = 0; column < result->columns.count; column++)
            buffer_format(&names, "%.*s%c", STR_ARG(result->columns.at[column].name),
                          column + 1 < result->columns.count ? '\t' : '\n');
        add_lines(result, buffer_str(&names), true, out);
        add_rule(result, RULE_HEADER, out);
    }
    add_lines(result, buffer_str(&result->held), false, out);
}

void grid_arrange(PrintedResult *result, Str lines, Buffer *out) {
    if (result->grid) {
        add_lines(result, lines, false, out);
        return;
    }
    buffer_add(&result->held, lines);
    if (result->held.len >= SAMPLE_BYTES) release(result, out);
}

void grid_end(PrintedResult *result, Buffer *out) {
    if (!result->grid) release(result, out);
    add_rule(result, RULE_BOTTOM, out);
    if (result->grid->hidden)
        buffer_format(out, "%zu of %zu columns are hidden. ", result->grid->hidden, result->columns.count);
    if (result->grid->hidden || result->grid->was_cut) buffer_add(out, STR("To see all: !set outputformat vertical\n"));
}
