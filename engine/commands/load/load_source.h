/* load_source.h: the files that one LOAD DATA brings, as its steps see them. */
#pragma once

#include "engine/context/context.h"
#include "storage/formats/container/line_reader.h"

/* What is to be left out of a text file. Lines that the table skips are neither counted nor left out. */
typedef struct {
    LineFindings found;
    bool has_names; /* the first line that is not blank repeats the column names */
    size_t blank_count;
    size_t trailing_count; /* lines of nothing but delimiters after the last row, as spreadsheets leave them */
    size_t row_count;      /* what remains */
} CleanOptions;

typedef struct {
    DataFile original;
    DataFile data;     /* the same, or what it was converted to */
    Str conversion;    /* in what its layout differed from the table's; empty if it was not converted */
    bool loses_fields; /* the conversion left some out, so the original must not be removed */
    CleanOptions clean;
    bool may_have_header; /* its first row could be a header with other names than the columns' */
    DataFile *copy;       /* in the staging folder, if the file is loaded by copying */
    uint64_t copied;      /* how many bytes the check has already put there */
} LoadFile;

typedef struct {
    const Table *table; /* the target, for hints */
    FileLayout layout;
    TextOptions options; /* if the files are text that is checked */
    LIST(LoadFile) files;
} LoadSource;

static inline bool line_is_blank(const TextOptions *options, Str line) {
    return options->columns.count > 1 && str_trim(line).len == 0 &&
           (options->serde->split_record || str_find(line, options->rules.delimiter) == STR_NOT_FOUND);
}
