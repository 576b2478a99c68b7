/* reader.h: the Reader of both formats. It finds the split's rows, leaves out the blocks and the stretches of rows
 * whose statistics contradict the scan's bounds (zone maps), and cuts the rest into batches. A column is read only when
 * the scan asks for it, and only for the rows that it asks for (late materialisation), so each column's decoder moves
 * through the block at its own pace. ColumnarOps holds what is particular to one format. */
#pragma once

#include "base/os/fs.h"
#include "base/time/zone.h"
#include "storage/formats/format.h"
#include "storage/formats/wire/bytes.h"

typedef struct BlockReader BlockReader;

typedef struct {
    uint64_t offset, row_count;
    bool divisible; /* reading can start inside it at little cost */
    Str metadata;   /* the format's own */
} BlockEntry;

/* What a file says of a column's values in some rows. Whatever is unknown is zero. */
typedef struct {
    const Vector *min, *max; /* constants of the stored type */
    uint64_t null_count, distinct_count;
    bool all_null;
} ValueStatistics;

/* Statistics of the rows from this one to the next entry's: an ORC row group or a Parquet page. */
typedef struct {
    uint64_t first_row;
    ValueStatistics statistics;
} IndexEntry;

typedef LIST(IndexEntry) IndexEntryList;

/* Failures go to the reader's sticky error, after which results need only be safe to drop. */
typedef struct {
    const char *name, *magic;
    /* Fills `blocks` and `footer`, in the file's arena. */
    void (*read_footer)(BlockReader *reader);

    /* These are about one of the table's columns in the current block, and allocate in the block's arena. */
    ValueStatistics (*column_statistics)(BlockReader *reader, size_t column);
    IndexEntryList (*column_index)(BlockReader *reader, size_t column);
    uint64_t (*dictionary_size)(BlockReader *reader, size_t column);
    /* A decoder, or NULL for a column that the file lacks. */
    void *(*column_open)(BlockReader *reader, size_t column);
    /* One or more rows, counted from the block's row `first_row`, all after those that were read before. They come in
     * the stored types: as indexes into the block's dictionary, or else with no indexes and an entry for each row.
     * Strings stay valid until the decoder is next used. */
    DictionaryColumn (*column_read)(void *decoder, Arena *scratch, uint64_t first_row, Selection rows);
} ColumnarOps;

typedef struct ColumnState ColumnState;

typedef struct {
    uint64_t start, end;
} RowRange;

struct BlockReader {
    const ColumnarOps *ops;
    const ReadSpec *spec;
    StickyError sticky;
    Arena *arena;
    Buffer compressed; /* shared by the columns, so that it stays in the processor's cache */
    const Zone *session_zone;
    uint64_t dictionary_count;

    Arena *file_arena;
    DataFile source;
    File *file;
    LIST(BlockEntry) blocks;
    void *footer; /* the format's own */

    Split split;
    size_t next_block;
    uint64_t rows_before_next; /* in the file */

    Arena *block_arena;
    size_t block;
    void *block_state;    /* the format's own; NULL at the start of each block */
    ColumnState *columns; /* NULL until rows of the block are wanted */
    LIST(RowRange) excluded;
    size_t next_excluded;
    uint64_t row, end_row; /* in the block: the batch's first, and the first that is not the split's */
    size_t batch_rows;
};

/* For the format's Container. */

BlockReader *block_reader_create(Arena *arena, const ReadSpec *spec, const ColumnarOps *ops);
MUST_USE Error *block_reader_start(Reader *opaque, const Split *split);
MUST_USE Error *block_reader_next(Reader *opaque, Arena *scratch, size_t *count);
MUST_USE Error *block_reader_column(Reader *opaque, Arena *scratch, size_t column, Selection rows, Vector **out);
MUST_USE Error *block_reader_indexes(Reader *opaque, Arena *scratch, size_t column, Selection rows,
                                     DictionaryColumn *out);
uint64_t block_reader_position(const Reader *opaque);
MUST_USE Error *block_reader_summarize(Reader *opaque, const DataFile *file, Arena *arena, FileSummary *out);

/* For its ColumnarOps. */

/* Adds bytes of the file to the buffer, with BYTES_SLACK after them, and returns them; none after an error. */
Str block_reader_append(BlockReader *reader, Buffer *buffer, uint64_t offset, uint64_t size);
/* The same, in place of the buffer's content. */
Str block_reader_fetch(BlockReader *reader, Buffer *buffer, uint64_t offset, uint64_t size);
/* Whether a size that the file states is one that we will allocate. */
bool block_reader_allows(BlockReader *reader, uint64_t size, uint64_t limit, const char *what);
/* Fails because what the file holds under a name cannot be read as the declared type. */
void block_reader_mismatch(BlockReader *reader, Str name, Str stored, const Type *declared);
/* The zone that a file names, or the session's if the name is empty. NULL for UTC. */
const Zone *block_reader_zone(BlockReader *reader, Str name);
