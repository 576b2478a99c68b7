/* fields.h: turns the fields of one column into a vector. A field that is not of the type becomes NULL. */
#pragma once

#include "storage/formats/serde/text_serde.h"

/* One conversion, and what went wrong in it. */
typedef struct {
    const TextOptions *options;
    Arena *arena;
    size_t unparsed_count; /* fields that became NULL, although field_has_value */
    Str first_unparsed;
} FieldConverter;

/* Where one column's fields lie in text that has a DelimiterIndex. */
typedef struct {
    const char *text;
    const uint32_t *ends, *lines; /* the index's, from the batch's first line on */
    uint32_t column, width;       /* the width is the index's too */
} IndexedColumn;

/* A row's field as it is written, quotes and escapes included. */
Str field_in_index(const TextOptions *options, const IndexedColumn *column, size_t row);

/* `fields` is in the arena, and is used up: the vector may take it over. A nested column is split level by level, so
 * that its innermost values too are converted many at a time. */
Vector *fields_convert(FieldConverter *converter, const Type *type, Str *fields, size_t count);
Vector *fields_convert_indexed(FieldConverter *converter, const Type *type, const IndexedColumn *column,
                               Selection rows);
/* Adds what did not parse to the spec's bad values. */
void fields_report(const FieldConverter *converter, const ReadSpec *spec, size_t column, const DataFile *file);

/* Whether a field holds something other than one of the usual ways to write NULL. */
bool field_has_value(Str field);
/* Room for a field of this size, with its padding. */
char *field_allocate(Arena *arena, size_t size);
Str field_copy(Arena *arena, Str text);
/* A binary as it is written in a file. */
void field_add_binary(const TextOptions *options, Buffer *out, Str bytes);

/* The separators that a nested type uses itself: a map has one between entries and one between key and value. */
static inline size_t field_levels(const Type *type) {
    return type->kind == TYPE_MAP ? 2 : 1;
}
