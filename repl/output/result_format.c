#include "repl/output/result_format.h"

#include "base/text/scan.h"
#include "base/text/utf8.h"
#include "base/types/convert.h"
#include "repl/output/grid.h"
#include "repl/output/terminal.h"

#include <math.h>

/* Rewrites the text at the end of the buffer, from `start` on. */
typedef void CellQuoter(Buffer *out, Arena *scratch, size_t start, char separator);

/* Returns where the cell starts. */
static size_t add_cell(const PrintedResult *result, const Vector *vector, size_t row, Buffer *out) {
    size_t start = out->len;
    cell_print(out, vector, row);
    while (result->padded && out->len > start && out->ptr[out->len - 1] == ' ') out->len--;
    return start;
}

static void add_rows(const PrintedResult *result, Arena *scratch, const Batch *batch, Buffer *out, char separator,
                     CellQuoter *quote) {
    for (size_t row = 0; row < batch->count; row++) {
        for (size_t column = 0; column < result->columns.count; column++) {
            if (column) buffer_add_char(out, separator);
            quote(out, scratch, add_cell(result, batch->columns[column], row, out), separator);
        }
        buffer_add_char(out, '\n');
    }
}

static void add_names(const PrintedResult *result, Buffer *out, char separator, CellQuoter *quote) {
    for (size_t column = 0; column < result->columns.count; column++) {
        if (column) buffer_add_char(out, separator);
        size_t start = out->len;
        buffer_add(out, result->columns.at[column].name);
        if (quote) quote(out, result->arena, start, separator);
    }
    buffer_add_char(out, '\n');
}

/* Takes the text from `start` on off the buffer. */
static Str take_back(Buffer *out, Arena *scratch, size_t start) {
    Str text = str_copy(scratch, str_slice(buffer_str(out), start, out->len));
    out->len = start;
    return text;
}

/* plain: Hive's own, with tabs and no quoting. */

static void plain_begin(PrintedResult *result, Buffer *out) {
    if (result->header) add_names(result, out, '\t', NULL);
}

static void plain_format(const PrintedResult *result, Arena *scratch, const Batch *batch, Buffer *out) {
    batch_print(scratch, &(Batch){batch->count, result->columns.count, batch->columns}, '\t', STR("NULL"), out, NULL);
}

/* csv2 and tsv2: quoted where needed, as in RFC 4180. */

static void quote_field(Buffer *out, Arena *scratch, size_t start, char separator) {
    size_t at = start;
    while (at < out->len && out->ptr[at] != separator && out->ptr[at] != '"' && out->ptr[at] != '\n' &&
           out->ptr[at] != '\r')
        at++;
    if (at == out->len) return;
    Str text = take_back(out, scratch, start);
    buffer_add_char(out, '"');
    for (size_t i = 0; i < text.len; i++) buffer_repeat(out, text.ptr[i], text.ptr[i] == '"' ? 2 : 1);
    buffer_add_char(out, '"');
}

static char separator_of(const PrintedResult *result) {
    return result->format->name[0] == 'c' ? ',' : '\t';
}

static void separated_begin(PrintedResult *result, Buffer *out) {
    if (result->header) add_names(result, out, separator_of(result), quote_field);
}

static void separated_format(const PrintedResult *result, Arena *scratch, const Batch *batch, Buffer *out) {
    add_rows(result, scratch, batch, out, separator_of(result), quote_field);
}

/* table, aligned and vertical: cells are escaped, so that a tab or a line feed can only be a separator. */

static void escape_field(Buffer *out, Arena *scratch, size_t start, char separator) {
    (void)separator;
    start += terminal_safe_bytes(str_slice(buffer_str(out), start, out->len), false);
    if (start < out->len) terminal_escape(out, take_back(out, scratch, start), false);
}

static void cells_format(const PrintedResult *result, Arena *scratch, const Batch *batch, Buffer *out) {
    add_rows(result, scratch, batch, out, '\t', escape_field);
}

/* Control characters in the names are spelt out once, for all that follows. */
static void cells_begin(PrintedResult *result, Buffer *out) {
    (void)out;
    for (size_t column = 0; column < result->columns.count; column++) {
        Buffer name = {.arena = result->arena};
        terminal_escape(&name, result->columns.at[column].name, false);
        result->columns.at[column].name = buffer_str(&name);
    }
}

/* The columns of * are all named table.column, which would take up most of the screen. */
static void aligned_begin(PrintedResult *result, Buffer *out) {
    result->screen_width = terminal_size(stdout).columns;
    Str first = result->columns.at[0].name, table = str_slice(first, 0, str_find(first, STR(".")) + 1);
    for (size_t column = 0; column < result->columns.count; column++)
        if (!str_starts_with(result->columns.at[column].name, table)) table.len = 0;
    for (size_t column = 0; column < result->columns.count; column++) {
        Str *name = &result->columns.at[column].name;
        *name = str_slice(*name, table.len, name->len);
    }
    cells_begin(result, out);
}

/* The names are padded to one width, so that the cells line up. */
static void vertical_begin(PrintedResult *result, Buffer *out) {
    cells_begin(result, out);
    size_t width = 0;
    for (size_t column = 0; column < result->columns.count; column++)
        width = MAX_OF(width, terminal_width(result->columns.at[column].name));
    for (size_t column = 0; column < result->columns.count; column++) {
        Str *name = &result->columns.at[column].name;
        *name = str_format(result->arena, "%.*s%*s  ", STR_ARG(*name), (int)(width - terminal_width(*name)), "");
    }
}

static void vertical_format(const PrintedResult *result, Arena *scratch, const Batch *batch, Buffer *out) {
    for (size_t row = 0; row < batch->count; row++) {
        for (size_t column = 0; column < result->columns.count; column++) {
            buffer_add(out, result->columns.at[column].name);
            escape_field(out, scratch, add_cell(result, batch->columns[column], row, out), '\n');
            buffer_add_char(out, '\n');
        }
        buffer_add_char(out, '\n');
    }
}

/* json: Beeline's {"resultset":[...]}, with an object for each row. */

/* Unlike json_add_string, it gives only valid UTF-8, and escapes all that a terminal would obey. */
static void json_string(Buffer *out, Str text) {
    buffer_add_char(out, '"');
    while (text.len) {
        size_t plain = 0;
        while (plain < text.len && terminal_is_plain(text.ptr[plain]) && text.ptr[plain] != '"' &&
               text.ptr[plain] != '\\')
            plain++;
        buffer_add(out, str_slice(text, 0, plain));
        text_skip(&text, plain);
        if (text.len == 0) break;

        int32_t c = utf8_take(&text);
        if (c == '"' || c == '\\') buffer_add_char(out, '\\');
        if (c == '\n' || c == '\t')
            buffer_add(out, c == '\n' ? STR("\\n") : STR("\\t"));
        else if (terminal_is_control(c))
            buffer_format(out, "\\u%04x", c);
        else
            utf8_add(out, c);
    }
    buffer_add_char(out, '"');
}

static void json_scalar(const void *context, Buffer *out, const Vector *vector, size_t row, bool is_key) {
    (void)context;
    const Type *type = vector->type;
    if (cell_is_null(vector, row)) {
        buffer_add(out, is_key ? STR("\"null\"") : STR("null"));
    } else if (type->phys == PHYS_STR) {
        json_string(out, cell_str(vector, row));
    } else {
        char text[PRINT_BYTES];
        Str printed = {text, (size_t)(cell_print_short(text, vector, row) - text)};
        bool bare = type->kind <= TYPE_DOUBLE && (type->phys != PHYS_DOUBLE || isfinite(cell_double(vector, row)));
        if (bare && !is_key)
            buffer_add(out, printed);
        else
            json_string(out, printed);
    }
}

/* The names are quoted once, for all that follows. */
static void json_begin(PrintedResult *result, Buffer *out) {
    for (size_t column = 0; column < result->columns.count; column++) {
        Buffer name = {.arena = result->arena};
        json_string(&name, result->columns.at[column].name);
        result->columns.at[column].name = buffer_str(&name);
    }
    buffer_add(out, STR("{\"resultset\":["));
}

static void json_format(const PrintedResult *result, Arena *scratch, const Batch *batch, Buffer *out) {
    (void)scratch;
    for (size_t row = 0; row < batch->count; row++) {
        buffer_add(out, STR(",\n{"));
        for (size_t column = 0; column < result->columns.count; column++) {
            const Vector *vector = batch->columns[column];
            if (column) buffer_add_char(out, ',');
            buffer_add(out, result->columns.at[column].name);
            buffer_add_char(out, ':');
            if (result->padded && vector->type->phys == PHYS_STR && !cell_is_null(vector, row))
                json_string(out, str_trim(cell_str(vector, row)));
            else
                cell_print_json_with(out, vector, row, json_scalar, NULL);
        }
        buffer_add_char(out, '}');
    }
}

/* Every row was given a comma before it, which the first must lose. */
static void json_arrange(PrintedResult *result, Str formatted, Buffer *out) {
    buffer_add(out, str_slice(formatted, result->rows_shown == 0 && formatted.len, formatted.len));
}

static void json_end(PrintedResult *result, Buffer *out) {
    buffer_add(out, result->rows_shown ? STR("\n]}\n") : STR("]}\n"));
}

static const ResultFormat FORMATS[] = {
    {.name = "plain", .begin = plain_begin, .format = plain_format},
    {.name = "csv2", .begin = separated_begin, .format = separated_format},
    {.name = "tsv2", .begin = separated_begin, .format = separated_format},
    {.name = "table", .begin = cells_begin, .format = cells_format, .arrange = grid_arrange, .end = grid_end},
    {.name = "aligned", .begin = aligned_begin, .format = cells_format, .arrange = grid_arrange, .end = grid_end},
    {.name = "vertical", .begin = vertical_begin, .format = vertical_format},
    {.name = "json", .begin = json_begin, .format = json_format, .arrange = json_arrange, .end = json_end},
};

PrintedResult printed_result_create(Arena *arena, Str format_name, const ResultShape *shape, bool header) {
    /* DESCRIBE is aligned already, and the text of SHOW CREATE TABLE is for copying. */
    bool is_laid_out = shape->padded || str_is(shape->columns.at[0].name, "createtab_stmt");
    if (is_laid_out && str_is_nocase(format_name, "aligned")) format_name = STR("plain"), header = false;

    PrintedResult result = {
        .format = FORMATS, .arena = arena, .header = header, .padded = shape->padded, .held.arena = arena};
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        if (str_is_nocase(format_name, FORMATS[i].name)) result.format = &FORMATS[i];
    /* The shape ends with the statement, before the last rows are drawn. */
    for (size_t i = 0; i < shape->columns.count; i++) {
        const Column *column = &shape->columns.at[i];
        LIST_PUSH(arena, &result.columns,
                  (ColumnHeading){str_copy(arena, column->name), type_is_numeric(column->type),
                                  column->type->phys == PHYS_STR || type_is_nested(column->type)});
    }
    return result;
}
