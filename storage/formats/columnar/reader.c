#include "storage/formats/columnar/reader.h"

#include "base/limits.h"
#include "base/types/convert.h"
#include "storage/formats/columnar/decode.h"
#include "storage/formats/columnar/schema_evolution.h"

#include <stdlib.h>

/* A large block is shared among splits in slices of this many rows, so that a file of few blocks still keeps every
 * thread busy. It is the usual size of a page, and a multiple of that of an ORC row group. A smaller block is not
 * shared without need, since each thread would decompress its dictionaries, and perhaps its only page. */
enum { SLICE_ROWS = 20000, LARGEST_UNDIVIDED_BLOCK = 1 << 18 };

struct ColumnState {
    bool opened;
    void *decoder;
    DictionaryColumn dictionary; /* the block's, in the declared type, once it has been met */
    DictionaryColumn last;       /* what the last read gave */
    uint64_t last_end;           /* the row after its batch */
};

/* Services for the formats. */

bool block_reader_allows(BlockReader *reader, uint64_t size, uint64_t limit, const char *what) {
    if (size > limit)
        sticky_set(&reader->sticky, error_new(ERROR_LIMIT, "it states %llu %s, and the limit is %llu",
                                              (unsigned long long)size, what, (unsigned long long)limit));
    return !reader->sticky.error;
}

Str block_reader_append(BlockReader *reader, Buffer *buffer, uint64_t offset, uint64_t size) {
    if (offset > reader->source.size || size > reader->source.size - offset)
        sticky_damaged(&reader->sticky, "a part lies outside the file");
    if (!block_reader_allows(reader, size, LIMIT_BLOCK_BYTES, "bytes in one part")) return (Str){0};

    char *bytes = buffer_reserve(buffer, size + BYTES_SLACK);
    sticky_set(&reader->sticky, fs_read_exactly(reader->file, offset, bytes, size));
    if (reader->sticky.error) return (Str){0};
    if (reader->spec->bytes_read) atomic_fetch_add(reader->spec->bytes_read, size);
    buffer->len += size;
    return (Str){bytes, size};
}

Str block_reader_fetch(BlockReader *reader, Buffer *buffer, uint64_t offset, uint64_t size) {
    buffer->len = 0;
    return block_reader_append(reader, buffer, offset, size);
}

void block_reader_mismatch(BlockReader *reader, Str name, Str stored, const Type *declared) {
    Error *error = error_new(ERROR_DATA, "what it holds as %.*s cannot be read as %.*s, since its type is %.*s",
                             STR_ARG(name), STR_ARG(type_name(reader->block_arena, declared)), STR_ARG(stored));
    sticky_set(&reader->sticky, error_hint(error, "declare the column with the type that the file was written with"));
}

const Zone *block_reader_zone(BlockReader *reader, Str name) {
    if (str_is(name, "UTC") || str_is(name, "GMT")) return NULL;
    if (name.len) {
        const Zone *zone = zone_find(reader->block_arena, name);
        if (zone) return zone;
        sticky_set(&reader->sticky, error_new(ERROR_DATA, "its writer's time zone, %.*s, is not known", STR_ARG(name)));
    }
    if (!reader->session_zone)
        sticky_set(&reader->sticky,
                   zone_of_session(reader->arena, reader->spec->layout.settings.time_zone, &reader->session_zone));
    return reader->session_zone;
}

/* Files. */

/* Hands on the sticky error, if there is one, and leaves the file. */
static Error *take_error(BlockReader *reader) {
    Error *error = reader->sticky.error;
    if (LIKELY(!error)) return NULL;
    reader->sticky.error = NULL;
    reader->file = NULL;
    reader->end_row = reader->blocks.count = 0;
    return error_prefix(error, "cannot read %s file %s", reader->ops->name, reader->source.path.ptr);
}

BlockReader *block_reader_create(Arena *arena, const ReadSpec *spec, const ColumnarOps *ops) {
    BlockReader *reader = ARENA_NEW(arena, BlockReader);
    *reader = (BlockReader){.ops = ops,
                            .spec = spec,
                            .arena = arena,
                            .compressed = {.arena = arena_create_child(arena)},
                            .file_arena = arena_create_child(arena),
                            .block_arena = arena_create_child(arena)};
    return reader;
}

static void open_file(BlockReader *reader, const DataFile *file) {
    if (reader->file && str_equal(reader->source.path, file->path)) return;
    arena_reset(reader->file_arena);
    reader->source = *file;
    reader->source.path = str_copy(reader->file_arena, file->path);
    reader->file = NULL;
    reader->columns = NULL;
    reader->blocks = (__typeof__(reader->blocks)){0};
    if (file->size == 0) return; /* Hive leaves such files for empty buckets */

    sticky_set(&reader->sticky, fs_open(reader->file_arena, reader->source.path.ptr, FS_READ, &reader->file));
    Str magic = str_from(reader->ops->magic);
    Str start = block_reader_fetch(reader, &reader->compressed, 0, MIN_OF(magic.len, file->size));
    if (str_equal(start, magic)) {
        reader->ops->read_footer(reader);
    } else if (str_is(start, "PARE")) {
        sticky_set(&reader->sticky, error_new(ERROR_UNSUPPORTED, "encrypted files are not supported"));
    } else {
        Error *error = error_new(ERROR_DATA, "it is not in that format, as it does not start with '%s'", magic.ptr);
        sticky_set(&reader->sticky, error_hint(error, "LOAD DATA does not convert files: load it into a table of its "
                                                      "own format, and INSERT ... SELECT from there"));
    }
}

Error *block_reader_start(Reader *opaque, const Split *split) {
    BlockReader *reader = opaque;
    open_file(reader, split->file);
    reader->split = *split;
    reader->next_block = reader->rows_before_next = reader->end_row = 0;
    return take_error(reader);
}

static void enter_block(BlockReader *reader, size_t block) {
    arena_rewind(reader->block_arena, (ArenaMark){0});
    reader->block = block;
    reader->block_state = NULL;
    reader->columns = NULL;
}

/* Statistics. */

static const Type *declared_type(const BlockReader *reader, size_t column) {
    return reader->spec->layout.columns.at[column].type;
}

static bool has_range(const ValueStatistics *statistics, const Type *declared) {
    return statistics->min && statistics->max && evolution_keeps_order(statistics->min->type, declared) &&
           !cell_is_null(statistics->min, 0) && !cell_is_null(statistics->max, 0);
}

static bool is_below(const Vector *a, const Vector *b) {
    if (cell_is_null(a, 0) || cell_is_null(b, 0)) return false;
    if (a->type->kind == TYPE_DECIMAL || type_is_integer(a->type)) return cell_decimal(a, 0) < cell_decimal(b, 0);
    return cell_compare(a, 0, b, 0) < 0;
}

static bool rules_out(const ValueStatistics *statistics, const Type *declared, ColumnBound bound) {
    if (statistics->all_null) return true;
    if (!has_range(statistics, declared)) return false;
    /* Writers leave NaN out of the range or let it spoil the range, and in Hive it is above every number. */
    if (declared->phys == PHYS_DOUBLE)
        return bound.high && cell_double(bound.high, 0) < cell_double(statistics->min, 0);
    if (bound.low && is_below(statistics->max, bound.low)) return true;
    if (bound.high && declared->kind == TYPE_VARCHAR && !cell_is_null(bound.high, 0))
        return str_compare(cell_str(bound.high, 0), text_fit(declared, cell_str(statistics->min, 0))) < 0;
    return bound.high && is_below(bound.high, statistics->min);
}

static bool is_usable(const BlockReader *reader, ColumnBound bound) {
    return (bound.low || bound.high) && !type_is_nested(declared_type(reader, bound.column));
}

static int compare_starts(const void *a, const void *b) {
    uint64_t left = ((const RowRange *)a)->start, right = ((const RowRange *)b)->start;
    return (left > right) - (left < right);
}

/* Lists the rows of the block that no bound lets through, by their starts. Ranges may overlap. */
static void find_excluded_rows(BlockReader *reader) {
    ColumnBoundList bounds = reader->spec->bounds;
    uint64_t row_count = reader->blocks.at[reader->block].row_count;
    reader->excluded = (__typeof__(reader->excluded)){0};
    reader->next_excluded = 0;
    for (size_t i = 0; i < bounds.count; i++) {
        if (!is_usable(reader, bounds.at[i])) continue;
        ValueStatistics statistics = reader->ops->column_statistics(reader, bounds.at[i].column);
        if (!rules_out(&statistics, declared_type(reader, bounds.at[i].column), bounds.at[i])) continue;
        LIST_PUSH(reader->block_arena, &reader->excluded, (RowRange){0, row_count});
        return;
    }

    for (size_t i = 0; i < bounds.count && row_count > reader->spec->batch_rows; i++) {
        if (!is_usable(reader, bounds.at[i])) continue;
        IndexEntryList index = reader->ops->column_index(reader, bounds.at[i].column);
        for (size_t k = 0; k < index.count; k++) {
            RowRange rows = {index.at[k].first_row, k + 1 < index.count ? index.at[k + 1].first_row : row_count};
            if (rules_out(&index.at[k].statistics, declared_type(reader, bounds.at[i].column), bounds.at[i]))
                LIST_PUSH(reader->block_arena, &reader->excluded, rows);
        }
    }
    if (reader->excluded.count) qsort(reader->excluded.at, reader->excluded.count, sizeof(RowRange), compare_starts);
}

/* Adds the current block's statistics. A block with no range leaves the file with none, which *ranged records. */
static void summarize_column(BlockReader *reader, size_t column, Arena *arena, ColumnSummary *total, bool *ranged) {
    const Type *declared = declared_type(reader, column);
    ValueStatistics part = reader->ops->column_statistics(reader, column);
    uint64_t row_count = reader->blocks.at[reader->block].row_count;
    if (reader->block == 0 && !part.distinct_count) part.distinct_count = reader->ops->dictionary_size(reader, column);
    total->distinct_count = MAX_OF(total->distinct_count, MIN_OF(part.distinct_count, row_count));
    total->null_count += part.all_null ? row_count : MIN_OF(part.null_count, row_count);
    if (part.all_null) return;

    *ranged &= has_range(&part, declared);
    if (*ranged && (!total->min || is_below(part.min, total->min)))
        total->min = evolve_bound(arena, part.min, declared);
    if (*ranged && (!total->max || is_below(total->max, part.max)))
        total->max = evolve_bound(arena, part.max, declared);
    *ranged &= total->min && total->max;
    if (!*ranged) total->min = total->max = NULL;
}

Error *block_reader_summarize(Reader *opaque, const DataFile *file, Arena *arena, FileSummary *out) {
    BlockReader *reader = opaque;
    size_t count = reader->spec->layout.columns.count;
    *out = (FileSummary){.columns = ARENA_ARRAY(arena, ColumnSummary, count)};
    open_file(reader, file);

    bool *ranged = memset(arena_alloc(arena, count), true, count);
    for (size_t block = 0; block < reader->blocks.count && !reader->sticky.error; block++) {
        enter_block(reader, block);
        out->row_count += reader->blocks.at[block].row_count;
        for (size_t i = 0; i < count; i++)
            if (reader->spec->wanted[i] && !type_is_nested(declared_type(reader, i)))
                summarize_column(reader, i, arena, &out->columns[i], &ranged[i]);
    }
    return take_error(reader);
}

/* Batches. */

/* How many of a block's rows belong to splits that end at this byte, taking its slices to be equally large. */
static uint64_t rows_before_byte(const BlockReader *reader, size_t index, uint64_t byte) {
    const BlockEntry *block = &reader->blocks.at[index];
    bool has_next = index + 1 < reader->blocks.count && block[1].offset > block->offset;
    uint64_t end = MIN_OF(has_next ? block[1].offset : UINT64_MAX, reader->source.size);
    if (byte <= block->offset) return 0;
    bool is_shared = block->divisible && (block->row_count > LARGEST_UNDIVIDED_BLOCK || reader->spec->has_few_rows);
    if (byte >= end || !is_shared) return block->row_count;

    uint64_t rows = (uint64_t)((UInt128)block->row_count * (byte - block->offset) / (end - block->offset));
    return rows + MIN_OF(SLICE_ROWS - rows % SLICE_ROWS, block->row_count - rows);
}

static void start_next_block(BlockReader *reader) {
    size_t index = reader->next_block++;
    reader->rows_before_next += reader->blocks.at[index].row_count;
    if (reader->blocks.at[index].offset >= reader->source.size)
        sticky_damaged(&reader->sticky, "a block lies outside the file");
    uint64_t start = rows_before_byte(reader, index, reader->split.start);
    uint64_t end = rows_before_byte(reader, index, reader->split.end);
    if (start >= end) return;

    /* Decoders that an earlier split left in this block can go on from where they are. */
    if (!reader->columns || reader->block != index || reader->row > start) {
        enter_block(reader, index);
        reader->columns = ARENA_ARRAY(reader->block_arena, ColumnState, reader->spec->layout.columns.count);
        find_excluded_rows(reader);
    }
    reader->row = start;
    reader->end_row = end;
}

/* Moves past excluded rows, and says whether the split has any left in this block. */
static bool find_next_row(BlockReader *reader) {
    for (; reader->row < reader->end_row && reader->next_excluded < reader->excluded.count; reader->next_excluded++) {
        RowRange excluded = reader->excluded.at[reader->next_excluded];
        if (excluded.start > reader->row) break;
        reader->row = MAX_OF(reader->row, excluded.end);
    }
    return reader->row < reader->end_row;
}

Error *block_reader_next(Reader *opaque, Arena *scratch, size_t *count) {
    BlockReader *reader = opaque;
    (void)scratch;
    reader->row += reader->batch_rows;
    while (!find_next_row(reader) && reader->next_block < reader->blocks.count) start_next_block(reader);

    uint64_t left = reader->row < reader->end_row ? reader->end_row - reader->row : 0;
    *count = reader->batch_rows = MIN_OF(left, reader->spec->batch_rows);
    return take_error(reader);
}

uint64_t block_reader_position(const Reader *opaque) {
    const BlockReader *reader = opaque;
    if (reader->batch_rows == 0) return 0;
    return reader->rows_before_next - reader->blocks.at[reader->block].row_count + reader->row;
}

/* Columns. */

/* Leaves the rows in the column's `last`. A dictionary is converted to the declared type once, not row by row. */
static void read_column(BlockReader *reader, Arena *scratch, size_t column, Selection rows) {
    ColumnState *state = &reader->columns[column];
    const Type *declared = declared_type(reader, column);
    if (state->last_end == reader->row + reader->batch_rows) return;
    state->last_end = reader->row + reader->batch_rows;
    if (!state->opened) state->decoder = reader->ops->column_open(reader, column);
    state->opened = true;
    if (!state->decoder || rows.count == 0 || reader->sticky.error) {
        state->last = (DictionaryColumn){.entries = vector_constant_null(scratch, declared)};
        return;
    }

    DictionaryColumn stored = reader->ops->column_read(state->decoder, scratch, reader->row, rows);
    if (reader->sticky.error) return;
    if (!stored.indexes) {
        state->last = (DictionaryColumn){.entries = evolve(scratch, stored.entries, rows.count, declared)};
        return;
    }
    if (!state->dictionary.entries)
        state->dictionary =
            (DictionaryColumn){.entries = evolve(reader->block_arena, stored.entries, stored.entry_count, declared),
                               .entry_count = stored.entry_count,
                               .serial = ++reader->dictionary_count};
    state->last = state->dictionary;
    state->last.indexes = stored.indexes;
}

Error *block_reader_indexes(Reader *opaque, Arena *scratch, size_t column, Selection rows, DictionaryColumn *out) {
    BlockReader *reader = opaque;
    read_column(reader, scratch, column, rows);
    *out = reader->columns[column].last;
    return take_error(reader);
}

Error *block_reader_column(Reader *opaque, Arena *scratch, size_t column, Selection rows, Vector **out) {
    DictionaryColumn values;
    TRY(block_reader_indexes(opaque, scratch, column, rows, &values));
    *out = decode_values(scratch, values, rows.count);
    return NULL;
}
