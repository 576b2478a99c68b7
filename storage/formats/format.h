/* format.h: a file format is a container and a SerDe, as in Hive.
 *
 *     The container cuts a file into records: lines of text, SequenceFile, RCFile, Avro, ORC, Parquet.
 *     The SerDe (serializer and deserializer) cuts a record into values: LazySimpleSerDe, OpenCSVSerde, JsonSerDe, ...
 *
 * Lines and SequenceFiles take any SerDe of text. Avro, ORC and Parquet each have one SerDe of their own, which is
 * little more than a name. Scans and inserts go through a container's callbacks and look at its capabilities; they
 * never ask which one it is. */
#pragma once

#include "base/types/vector.h"
#include "storage/formats/codec.h"
#include "storage/metadata/table.h"

#include <stdatomic.h>

/* What the session's settings say about files. Where a table has a property of the same name, the property wins.
 * All zeros are the defaults. */
typedef struct {
    Str time_zone;            /* hive.local.time.zone; empty or LOCAL for the system's */
    bool compress_output;     /* hive.exec.compress.output, for text, SequenceFile, RCFile and Avro */
    Str output_codec;         /* the Hadoop class to do that with; empty for the container's default */
    Str orc_compression;      /* orc.compress */
    Str parquet_compression;  /* parquet.compression */
    Str avro_compression;     /* avro.output.codec */
    bool orc_by_name;         /* orc.force.positional.evolution is false */
    bool parquet_by_position; /* parquet.column.index.access */
    bool julian_calendar;     /* files are written in Java's old calendar, for Hive 2 and 3 */
    bool extended_booleans;   /* hive.lazysimple.extended_boolean_literal */
    bool allows_lossy_values; /* hivelet.insert.check is false */
    Str record_delimiter;     /* textinputformat.record.delimiter */
} FormatSettings;

/* All that decides how rows are laid out in some files. */
typedef struct {
    const Format *format;
    ColumnList columns;      /* as declared for these files */
    PropertyList properties; /* the user's own, of the SerDe and the table */
    Str schema_file;         /* the content of the file that format_schema_url names, if it names one */
    FormatSettings settings;
} FileLayout;

/* Values to warn about, such as fields that did not parse, summed over workers. */
typedef struct {
    atomic_size_t count;
    char first[512]; /* the file, the column and the value */
} BadValues;

/* Counts some values, and describes the first of them if it is the first of all. `values` may be NULL. */
void bad_values_add(BadValues *values, size_t count, const char *format, ...) PRINTF_LIKE(3, 4);

/* Reading. */

/* Bytes [start, end) of a file, which one worker reads. A line or a block belongs to the split that holds its first
 * byte, so each is read exactly once. */
typedef struct {
    const DataFile *file;
    uint64_t start, end;
} Split;

/* Rows that the scan will keep have low <= column <= high. A reader may use this to skip blocks, or ignore it. */
typedef struct {
    size_t column;
    const Vector *low, *high; /* constants of the column's declared type; NULL for no bound */
} ColumnBound;

typedef LIST(ColumnBound) ColumnBoundList;

/* What a scan wants from files of one layout. It is shared by the workers, and outlives their readers. */
typedef struct {
    FileLayout layout;
    const bool *wanted; /* for each column, whether it may be asked for */
    ColumnBoundList bounds;
    size_t batch_rows;                /* the most rows in a batch */
    bool has_few_rows;                /* there are fewer blocks than workers, so even a small one is divided */
    BadValues *bad_values;            /* NULL if nobody is counting */
    atomic_uint_fast64_t *bytes_read; /* the same; only a container that skips rows adds to it */
} ReadSpec;

/* Each container defines its own. One thread uses it, for any number of splits in turn. */
typedef void Reader;

/* A column of a batch as positions in a dictionary. NULL rows point to the last entry, which is NULL. */
typedef struct {
    const Vector *entries;
    size_t entry_count;
    uint64_t serial;         /* differs for each dictionary of a reader */
    const uint32_t *indexes; /* one for each chosen row; NULL if the column has no dictionary here */
} DictionaryColumn;

/* What a file's footer says of one column. */
typedef struct {
    const Vector *min, *max; /* constants of the column's declared type; NULL if unknown */
    uint64_t null_count;     /* 0 if unknown */
    uint64_t distinct_count; /* an estimate; 0 if unknown */
} ColumnSummary;

typedef struct {
    uint64_t row_count;
    ColumnSummary *columns; /* one for each of the layout's; only the wanted ones are filled */
} FileSummary;

/* Writing. Containers only turn rows into bytes, on any number of threads at once; the caller puts those in files. A
 * file is a header, then lines or blocks, then a footer. */

typedef struct {
    FileLayout layout;
    BadValues *lossy_values; /* counts values that the format writes just like others; NULL if nobody is counting */
    /* For the rows that go to a TRANSFORM program, which are never read back as a table. */
    bool unchecked;      /* a value may hold the delimiter */
    bool nested_as_json; /* arrays, maps and structs are written as JSON */
    /* Set by prepare_write. */
    Codec file_codec;    /* the caller compresses all that it is given with this, and adds its extension to the name */
    const void *options; /* the container's own */
} WriteSpec;

/* A stripe, a row group or the like, as the footer needs to know it. */
typedef struct {
    uint64_t offset, size; /* in the file; set by the caller */
    void *summary;         /* the container's own */
} Block;

/* Containers and SerDes. */

typedef struct {
    const char *name;                         /* as in STORED AS, and in the metastore */
    const char *input_format, *output_format; /* Hive's class names */

    bool holds_lines;     /* files are lines of text, which LOAD can check and a TRANSFORM program can read */
    bool writes_blocks;   /* it has encode_block instead of encode_rows */
    bool resolves_schema; /* a file names and types its own columns, and the reader matches them to the layout's */
    bool skips_rows;      /* it reads only the columns and rows that are asked for, and has reader_position */

    /* Checks the columns and properties of a table that is being created or altered. */
    Error *(*check)(Arena *arena, const FileLayout *layout);

    /* Whether the file may be read as several splits. */
    bool (*can_split)(const ReadSpec *spec, const DataFile *file);
    /* The reader lives in the arena, and releases what it holds with it. */
    Error *(*reader_create)(Arena *arena, const ReadSpec *spec, Reader **out);
    Error *(*reader_start)(Reader *reader, const Split *split);
    /* Moves to the split's next batch; *count is 0 at the end. Vectors of the batch before are then invalid. */
    Error *(*reader_next)(Reader *reader, Arena *scratch, size_t *count);
    /* One column of the batch, for the chosen rows only: cell k is row rows.rows[k]. A column is asked for at most once
     * a batch, in any order. A container that resolves schemas may answer with other scalar types than those declared,
     * in the declared shape; the scan casts them. */
    Error *(*reader_column)(Reader *reader, Arena *scratch, size_t column, Selection rows, Vector **out);
    /* Optional: as reader_column, for a column that is stored with a dictionary. If it is not, reader_column may still
     * be called. */
    Error *(*reader_indexes)(Reader *reader, Arena *scratch, size_t column, Selection rows, DictionaryColumn *out);
    /* Optional, for a reader that skips rows: the position in its file of the batch's first row. */
    uint64_t (*reader_position)(const Reader *reader);
    /* A file's statistics, in the arena, without reading its rows. NULL for a container that keeps none. */
    Error *(*reader_summarize)(Reader *reader, const DataFile *file, Arena *arena, FileSummary *out);

    Error *(*prepare_write)(Arena *arena, WriteSpec *spec);
    /* Gives each row's bytes, line end included. */
    Error *(*encode_rows)(const WriteSpec *spec, Arena *scratch, const Batch *batch, Str *rows);
    /* Adds all the batches to `out` as one block, and leaves its summary in `file_arena`. */
    Error *(*encode_block)(const WriteSpec *spec, Arena *scratch, BatchList batches, Buffer *out, Arena *file_arena,
                           Block *block);
    Error *(*encode_header)(const WriteSpec *spec, Buffer *out);
    Error *(*encode_footer)(const WriteSpec *spec, const Block *blocks, size_t block_count, Buffer *out);
} Container;

typedef struct TextSerDe TextSerDe;

typedef struct {
    const char *class_name; /* Hive's, which is also its name in the metastore */
    bool strings_only;      /* every column is a string, whatever type it is declared with */
    bool by_name;           /* values are matched to columns by their names, not their positions */
    const TextSerDe *text;  /* NULL unless values are written as text: see serde/text_serde.h */
    /* For a SerDe whose properties may hold a schema, which then gives the table its columns; otherwise NULL. Leaves
     * *out empty if the layout has no schema. */
    Error *(*schema_columns)(Arena *arena, const FileLayout *layout, ColumnList *out);
} SerDe;

/* There is one Format for each pair that works together, so formats are compared by address. */
struct Format {
    const Container *container;
    const SerDe *serde;
};

/* The format of a container (a name of STORED AS, or an input format class) and a SerDe class. Either may be empty, and
 * is then the other's usual partner; with neither, it is delimited text. A pair that disagrees is an error. Case is
 * ignored, and so is a class's package, since several have moved between Hive's versions. */
MUST_USE Error *format_choose(Str container, Str serde, const Format **out);
/* The same for one name of either kind; NULL if there is none. */
const Format *format_find(Str name_or_class);
/* The same for a table that has a format and is given another SerDe. It keeps its container if the two agree. */
MUST_USE Error *format_with_serde(const Format *format, Str serde, const Format **out);
/* Fails unless the output format class writes the container's files. */
MUST_USE Error *format_check_output_class(const Format *format, Str output_class);

/* The location of the file that holds the schema (avro.schema.url); empty if no file is needed. */
Str format_schema_url(const Format *format, PropertyList properties);

/* For a value that the format has no way to write, so that it would read back as another: an error, unless the session
 * allows that, when it is only counted. The outcome is such as "as NULL". */
MUST_USE Error *format_lossy_value(const WriteSpec *spec, Arena *scratch, const Vector *vector, size_t row,
                                   const char *outcome);

/* A container's can_split, where every file can be. */
bool container_always_splits(const ReadSpec *spec, const DataFile *file);

/* A property that is "true" or "false", in any case. */
bool property_flag(PropertyList properties, const char *key, bool fallback);
