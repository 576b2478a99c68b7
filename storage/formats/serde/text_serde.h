/* text_serde.h: what the SerDes of text have in common, and what a table's properties say about them.
 *
 * All are read in the same steps, whatever container holds the records:
 *
 *     text_decoder.h      finds where each field ends (container/delimiter_index.h), and cuts the records into batches
 *     fields.h            turns the fields of one column into a vector (column_parser.h, parse_swar.h)
 *
 * text_encoder.h goes the other way. A TextSerDe supplies what differs; regex.c is the shortest example. */
#pragma once

#include "base/time/timestamp_formats.h"
#include "storage/formats/container/delimiter_index.h"
#include "storage/formats/format.h"

/* A field is a Str whose ptr is NULL for NULL. Any other may be read this far past its end, a word at a time. */
enum { FIELD_PADDING = 64 };

/* Text that stands for NULL, laid out so that a field is compared with it without a branch. */
typedef struct {
    Str text;
    uint64_t word, mask; /* its first eight bytes */
} NullMarker;

#define NO_NULL_MARKER ((NullMarker){.text.len = SIZE_MAX})

/* A layout's properties, parsed. */
typedef struct {
    const FileLayout *layout;
    const TextSerDe *serde;
    const WriteSpec *writing; /* NULL when reading */
    ColumnList columns;

    bool in_lines; /* a line break ends a record, so no value can hold one */
    size_t header_lines, footer_lines;
    Str encoding; /* empty for UTF-8 */

    DelimiterRules rules;
    Str separators; /* by depth: between fields, between a field's members, and so on */
    bool last_takes_rest;
    bool blank_is_null;    /* a blank line has no fields, rather than an empty one */
    bool ignore_malformed; /* a record that cannot be split is a row of NULLs */

    NullMarker null;
    const TimestampFormats *timestamp_formats; /* NULL if there are none */
    bool extended_booleans, base64;
    bool last_key_wins; /* of a map's entries with equal keys */

    void *state; /* the SerDe's own; when reading, each reader has one */
} TextOptions;

/* Only `configure` is required. */
struct TextSerDe {
    /* Changes options from the defaults, which make the whole record one field. */
    Error *(*configure)(Arena *arena, PropertyList properties, TextOptions *options);

    /* Finds a record's fields, one for each column and NULL so far, where no delimiter separates them. */
    Error *(*split_record)(const TextOptions *options, Arena *scratch, Str record, Str *fields);
    /* Adds the members of a field that is not NULL: items, keys and values in turn, or exactly a struct's fields.
     * False if the field is not of the type. */
    bool (*split_nested)(const TextOptions *options, Arena *scratch, const Type *type, size_t depth, Str field,
                         StrList *members);
    /* Removes quotes and escapes from scalar fields. */
    void (*unwrap)(const TextOptions *options, Arena *scratch, Str *fields, size_t count);
    /* Stands in for cell_parse, for a field that is not empty and not of the usual shapes of parse_swar.h. */
    bool (*parse_scalar)(const TextOptions *options, Vector *vector, size_t row, Str field);

    /* Adds one row, without a line end. */
    Error *(*encode_row)(const TextOptions *options, const Batch *batch, size_t row, Buffer *out);
    /* Adds all rows, each with a line end, and notes where each ends; or returns false to leave them to encode_row. */
    bool (*encode_batch)(const TextOptions *options, const Batch *batch, Buffer *out, size_t *ends);
};

extern const SerDe SERDE_LAZY_SIMPLE, SERDE_MULTI_DELIMIT, SERDE_COLUMNAR, SERDE_OPEN_CSV, SERDE_REGEX;
extern const SerDe SERDE_JSON, SERDE_HCATALOG_JSON, SERDE_OPENX_JSON;

/* The options point to the layout or the spec. */
MUST_USE Error *text_options_for_reading(Arena *arena, const FileLayout *layout, TextOptions *out);
MUST_USE Error *text_options_for_writing(Arena *arena, const WriteSpec *spec, TextOptions *out);
/* A container's `check`. */
MUST_USE Error *text_options_check(Arena *arena, const FileLayout *layout);

NullMarker null_marker_make(Str text);

/* The field, or NULL if it is the marker. */
static inline Str field_unless_marker(const NullMarker *null, Str field) {
    bool same = (field.len == null->text.len) & ((word_at(field.ptr) & null->mask) == null->word);
    if (UNLIKELY(null->text.len > sizeof null->word) && same) same = str_equal(field, null->text);
    return (Str[]){field, {0}}[same]; /* a table, since a branch on NULLs would often be mispredicted */
}
