/* result_format.h: the formats that rows are printed in, one table row each. Workers turn batches into text at once
 * with `format`; one thread at a time then calls the others, which add what is ready to be shown to `out`. */
#pragma once

#include "engine/session/session.h"

typedef struct ResultFormat ResultFormat;
typedef struct Grid Grid;

typedef struct {
    Str name;
    bool is_number, is_text; /* arrays, maps and structs count as text */
} ColumnHeading;

/* One result being printed. */
typedef struct {
    const ResultFormat *format;
    Arena *arena;
    LIST(ColumnHeading) columns;
    bool header, padded;
    size_t rows_shown;
    size_t screen_width; /* that a grid must fit, or 0 */
    Buffer held;         /* the rows that wait for a grid's widths to be known */
    Grid *grid;          /* once they are */
} PrintedResult;

struct ResultFormat {
    const char *name;
    void (*begin)(PrintedResult *result, Buffer *out);
    void (*format)(const PrintedResult *result, Arena *scratch, const Batch *batch, Buffer *out);
    /* NULL if the formatted text is shown as it is. */
    void (*arrange)(PrintedResult *result, Str formatted, Buffer *out);
    void (*end)(PrintedResult *result, Buffer *out); /* may be NULL */
};

/* The name is a value of hivelet.output.format. */
PrintedResult printed_result_create(Arena *arena, Str format_name, const ResultShape *shape, bool header);
