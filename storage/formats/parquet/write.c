#include "storage/formats/parquet/write.h"

#include "storage/formats/columnar/value_range.h"
#include "storage/formats/parquet/plain.h"
#include "storage/formats/parquet/rle_hybrid.h"

#include <libdeflate.h>
#include <math.h>

enum { PAGE_ENTRIES = 20000, PAGE_BYTES = 1 << 20 }; /* parquet-mr's */

typedef struct {
    const ParquetOptions *options;
    Arena *scratch, *file_arena;
    Buffer *out;
    size_t start; /* of the row group in `out` */
    RowGroupSummary *summary;
} RowGroupWriter;

/* The entries of a field so far. Those at its parent's definition level stand, in order, for its cells. */
typedef struct {
    uint32_t *repetitions, *definitions;
    size_t count;
} Levels;

/* A place in a leaf, counted in three ways. */
typedef struct {
    size_t row, entry, value;
} LeafPosition;

typedef struct {
    const Vector *range;
    size_t null_count;
} PageStatistics;

/* One leaf of the row group. */
typedef struct {
    RowGroupWriter *group;
    const WrittenField *field;
    LeafType leaf;
    Levels levels;
    Cells values;
    Dictionary dictionary;
    ChunkSummary *summary;
    LIST(PageStatistics) pages;
} ChunkWriter;

/* Pages. */

static void put_page(const ChunkWriter *chunk, int type, size_t entries, Str content) {
    const RowGroupWriter *group = chunk->group;
    Str stored = content;
    if (group->options->codec->codec != CODEC_NONE) {
        Buffer compressed = {.arena = group->scratch};
        codec_compress(group->options->codec->codec, content, &compressed);
        stored = buffer_str(&compressed);
    }

    size_t start = group->out->len;
    ThriftWriter header = {.out = group->out};
    thrift_put_i32(&header, PAGE_HEADER_TYPE, type);
    thrift_put_i32(&header, PAGE_HEADER_UNCOMPRESSED_PAGE_SIZE, (int64_t)content.len);
    thrift_put_i32(&header, PAGE_HEADER_COMPRESSED_PAGE_SIZE, (int64_t)stored.len);
    thrift_put_i32(&header, PAGE_HEADER_CRC, (int32_t)libdeflate_crc32(0, stored.ptr, stored.len));
    ThriftWriter detail =
        thrift_put_struct(&header, type == PAGE_DATA ? PAGE_HEADER_DATA_PAGE : PAGE_HEADER_DICTIONARY_PAGE);
    thrift_put_i32(&detail, DATA_PAGE_NUM_VALUES, (int64_t)entries);
    thrift_put_i32(&detail, DATA_PAGE_ENCODING, chunk->dictionary.indexes ? ENCODING_PLAIN_DICTIONARY : ENCODING_PLAIN);
    if (type == PAGE_DATA) {
        thrift_put_i32(&detail, DATA_PAGE_DEFINITION_LEVEL_ENCODING, ENCODING_RLE);
        thrift_put_i32(&detail, DATA_PAGE_REPETITION_LEVEL_ENCODING, ENCODING_RLE);
    }
    thrift_end(&detail);
    thrift_end(&header);

    chunk->summary->uncompressed_size += group->out->len - start + content.len;
    buffer_add(group->out, stored);
}

static void put_levels(Buffer *page, const uint32_t *levels, size_t count, uint32_t highest) {
    if (highest == 0) return;
    uint32_t size = 0;
    size_t start = page->len;
    put_little(page, size, sizeof size);
    hybrid_write(page, levels, count, (unsigned)bit_width(highest));
    size = (uint32_t)(page->len - start - sizeof size);
    memcpy(page->ptr + start, &size, sizeof size);
}

/* A page ends with a row. */
static LeafPosition page_end(const ChunkWriter *chunk, LeafPosition at) {
    const Levels levels = chunk->levels;
    const Str *strings =
        !chunk->dictionary.indexes && chunk->leaf.type->phys == PHYS_STR ? chunk->values.vector->strs : NULL;
    if (!strings && chunk->field->repetition == 0 && chunk->values.count == levels.count) { /* a value for each row */
        size_t end = MIN_OF(at.row + PAGE_ENTRIES, levels.count);
        return (LeafPosition){end, end, end};
    }

    for (size_t first = at.entry, bytes = 0; at.entry < levels.count; at.entry++) {
        bool starts_row = levels.repetitions[at.entry] == 0;
        if ((at.entry - first >= PAGE_ENTRIES || bytes >= PAGE_BYTES) && starts_row) break;
        bool present = levels.definitions[at.entry] == chunk->field->definition;
        if (strings && present) bytes += strings[at.value].len;
        at.value += present;
        at.row += starts_row;
    }
    return at;
}

static void put_data_page(const ChunkWriter *chunk, LeafPosition start, LeafPosition end) {
    ArenaMark mark = arena_mark(chunk->group->scratch);
    size_t entries = end.entry - start.entry;
    Buffer page = {.arena = chunk->group->scratch};
    put_levels(&page, chunk->levels.repetitions + start.entry, entries, chunk->field->repetition);
    put_levels(&page, chunk->levels.definitions + start.entry, entries, chunk->field->definition);
    if (chunk->dictionary.indexes) {
        int width = bit_width((chunk->dictionary.entries.count - 1) | 1);
        buffer_add_char(&page, (char)width);
        hybrid_write(&page, chunk->dictionary.indexes + start.value, end.value - start.value, (unsigned)width);
    } else {
        plain_write(&chunk->leaf, &page, chunk->values.vector, start.value, end.value);
    }
    put_page(chunk, PAGE_DATA, entries, buffer_str(&page));
    arena_rewind(chunk->group->scratch, mark);
}

/* Statistics. */

static Str bound_bytes(const ChunkWriter *chunk, const Vector *values, size_t row) {
    Buffer bytes = {.arena = chunk->group->scratch};
    if (values) plain_write_bound(&chunk->leaf, &bytes, values, row);
    return buffer_str(&bytes);
}

/* The order of the legacy min and max, in which a byte of 0x80 or more is negative. */
static ALWAYS_INLINE bool is_less_as_signed_bytes(const Vector *values, size_t size, size_t a, size_t b) {
    if (values->type->kind == TYPE_DECIMAL) {
        UInt128 lower_signs = ~(UInt128)0 / 0xff * 0x80 & (((UInt128)1 << 8 * (size - 1)) - 1);
        return (cell_decimal(values, a) ^ (Int128)lower_signs) < (cell_decimal(values, b) ^ (Int128)lower_signs);
    }
    Str left = values->strs[a], right = values->strs[b];
    const uint64_t signs = UINT64_C(0x8080808080808080);
    if (MIN_OF(left.len, right.len) >= sizeof signs && word_at(left.ptr) != word_at(right.ptr))
        return (load_big(left.ptr) ^ signs) < (load_big(right.ptr) ^ signs);
    for (size_t i = 0; i < MIN_OF(left.len, right.len); i++)
        if (left.ptr[i] != right.ptr[i]) return (int8_t)left.ptr[i] < (int8_t)right.ptr[i];
    return left.len < right.len;
}

static const Vector *legacy_range(const ChunkWriter *chunk, const Vector *range) {
    if (chunk->leaf.physical < PHYSICAL_BYTE_ARRAY) return range;
    Cells values = chunk->dictionary.indexes ? chunk->dictionary.entries : chunk->values;
    uint32_t ends[2] = {0, 0};
    for (uint32_t row = 1; row < values.count; row++) {
        if (is_less_as_signed_bytes(values.vector, chunk->leaf.size, row, ends[0])) ends[0] = row;
        if (is_less_as_signed_bytes(values.vector, chunk->leaf.size, ends[1], row)) ends[1] = row;
    }
    return vector_gather(chunk->group->scratch, values.vector, ends, COUNT_OF(ends));
}

/* Old readers take a null_count that comes without the legacy min and max to mean that there are only NULLs
 * (PARQUET-1217). So a chunk with values gets both pairs, or no statistics at all. */
static Str chunk_statistics(const ChunkWriter *chunk, const Vector *range) {
    Buffer out = {.arena = chunk->group->scratch};
    ThriftWriter statistics = {.out = &out};
    if (range) {
        const Vector *legacy = legacy_range(chunk, range);
        Str min = bound_bytes(chunk, legacy, 0), max = bound_bytes(chunk, legacy, 1);
        if (MAX_OF(min.len, max.len) > LONGEST_RANGE_STRING) return (Str){0};
        thrift_put_binary(&statistics, STATISTICS_MAX, max);
        thrift_put_binary(&statistics, STATISTICS_MIN, min);
    }
    thrift_put_i64(&statistics, STATISTICS_NULL_COUNT, (int64_t)(chunk->levels.count - chunk->values.count));
    if (chunk->dictionary.indexes)
        thrift_put_i64(&statistics, STATISTICS_DISTINCT_COUNT, (int64_t)chunk->dictionary.entries.count);
    if (range) {
        thrift_put_binary(&statistics, STATISTICS_MAX_VALUE, bound_bytes(chunk, range, 1));
        thrift_put_binary(&statistics, STATISTICS_MIN_VALUE, bound_bytes(chunk, range, 0));
    }
    thrift_end(&statistics);
    return str_copy(chunk->group->file_arena, buffer_str(&out));
}

static Str chunk_column_index(const ChunkWriter *chunk) {
    Buffer out = {.arena = chunk->group->scratch};
    ThriftWriter index = {.out = &out};
    const PageStatistics *pages = chunk->pages.at;
    size_t count = chunk->pages.count;
    thrift_put_list(&index, COLUMN_INDEX_NULL_PAGES, THRIFT_TRUE, count);
    for (size_t i = 0; i < count; i++) buffer_add_char(&out, pages[i].range ? THRIFT_FALSE : THRIFT_TRUE);
    for (size_t row = 0; row < 2; row++) {
        thrift_put_list(&index, row ? COLUMN_INDEX_MAX_VALUES : COLUMN_INDEX_MIN_VALUES, THRIFT_BINARY, count);
        for (size_t i = 0; i < count; i++) put_sized(&out, bound_bytes(chunk, pages[i].range, row));
    }
    thrift_put_i32(&index, COLUMN_INDEX_BOUNDARY_ORDER, BOUNDARY_ORDER_UNORDERED);
    thrift_put_list(&index, COLUMN_INDEX_NULL_COUNTS, THRIFT_I64, count);
    for (size_t i = 0; i < count; i++) put_varint(&out, zigzag((int64_t)pages[i].null_count));
    thrift_end(&index);
    return str_copy(chunk->group->file_arena, buffer_str(&out));
}

/* Readers can rely on no range of INT96 values, which have no order, and on none that holds NaN. */
static void summarize_chunk(const ChunkWriter *chunk) {
    const Vector *range = NULL;
    for (size_t i = 0; i < chunk->pages.count; i++)
        range = value_range_union(chunk->group->scratch, range, chunk->pages.at[i].range);
    if (range &&
        (chunk->leaf.physical == PHYSICAL_INT96 || (range->type->phys == PHYS_DOUBLE && isnan(range->doubles[1]))))
        return;
    chunk->summary->statistics = chunk_statistics(chunk, range);
    if (chunk->summary->pages.count) chunk->summary->column_index = chunk_column_index(chunk);
}

/* Chunks. */

static void put_chunk(RowGroupWriter *group, const WrittenField *field, Levels levels, Cells values) {
    ChunkSummary *summary = &group->summary->chunks[group->summary->chunk_count++];
    *summary = (ChunkSummary){.offset = group->out->len - group->start, .entries = levels.count};
    ChunkWriter chunk = {group, field, leaf_type_of(field->type), levels, values, .summary = summary};
    if (group->options->dictionaries && field->type->kind != TYPE_BOOLEAN)
        chunk.dictionary = shred_dictionary(group->scratch, values);
    if (chunk.dictionary.indexes) {
        Buffer page = {.arena = group->scratch};
        plain_write(&chunk.leaf, &page, chunk.dictionary.entries.vector, 0, chunk.dictionary.entries.count);
        put_page(&chunk, PAGE_DICTIONARY, chunk.dictionary.entries.count, buffer_str(&page));
    }

    summary->data_offset = group->out->len - group->start;
    for (LeafPosition start = {0}, end; start.entry < levels.count; start = end) {
        size_t before = group->out->len;
        end = page_end(&chunk, start);
        put_data_page(&chunk, start, end);
        LIST_PUSH(
            group->scratch, &chunk.pages,
            (PageStatistics){value_range(group->scratch, values.vector, &chunk.dictionary, start.value, end.value),
                             end.entry - start.entry - (end.value - start.value)});
        if (group->summary->rows > PAGE_ENTRIES)
            LIST_PUSH(group->file_arena, &summary->pages,
                      (PageLocation){before - group->start, group->out->len - before, start.row});
    }
    summary->size = group->out->len - group->start - summary->offset;
    summarize_chunk(&chunk);
}

/* Shredding. Each row starts as one entry at levels 0, and each step down the type refines them:
 *
 *     array<int>                 [7, NULL]        []      NULL       (repetition, definition)
 *     the array is present         (0,1)         (0,1)    (0,0)
 *     an entry for each item    (0,2) (1,2)      (0,1)    (0,0)
 *     the item is present       (0,3) (1,2)      (0,1)    (0,0) */

/* Raises the definition level of the entries whose cells are not NULL. */
static Levels define_cells(Arena *arena, const WrittenField *field, Levels levels, const Vector *cells) {
    uint32_t *definitions = arena_alloc(arena, levels.count * sizeof *definitions);
    for (size_t i = 0, cell = 0; i < levels.count; i++) {
        definitions[i] = levels.definitions[i];
        if (definitions[i] == field->definition - 1) definitions[i] += !cells->nulls[cell++];
    }
    return (Levels){levels.repetitions, definitions, levels.count};
}

/* Replaces the entry of each list that has items with one for each item. */
static Levels expand_items(Arena *arena, const WrittenField *field, Levels levels, Cells lists) {
    size_t most = levels.count;
    for (size_t i = 0; i < lists.count; i++) most += lists.vector->ranges[i].count;

    Levels items = {arena_alloc(arena, most * sizeof(uint32_t)), arena_alloc(arena, most * sizeof(uint32_t)), 0};
    for (size_t i = 0, list = 0; i < levels.count; i++) {
        size_t count = levels.definitions[i] == field->definition ? lists.vector->ranges[list++].count : 0;
        for (size_t item = 0; item < MAX_OF(count, 1); item++) {
            items.repetitions[items.count] = item == 0 ? levels.repetitions[i] : field->repetition + 1;
            items.definitions[items.count++] = levels.definitions[i] + (count > 0);
        }
    }
    return items;
}

static Error *put_field(RowGroupWriter *group, const WrittenField *field, Levels levels, Cells cells) {
    Arena *scratch = group->scratch;
    Cells present = shred_without_nulls(scratch, cells);
    if (field->required && present.count < cells.count)
        return error_new(ERROR_DATA, "Parquet cannot hold the NULL map key in column %.*s", STR_ARG(field->path.at[0]));
    if (group->options->hybrid_calendar) TRY(rebase_to_hybrid(present.vector, present.count));

    if (!field->required) levels = define_cells(scratch, field, levels, cells.vector);
    if (field->type->phys == PHYS_LIST) levels = expand_items(scratch, field, levels, present);
    if (!type_is_nested(field->type)) put_chunk(group, field, levels, present);
    for (size_t i = 0; i < field->type->child_count; i++) {
        ArenaMark mark = arena_mark(scratch);
        TRY(put_field(group, field->children[i], levels, shred_child(scratch, present, i)));
        arena_rewind(scratch, mark);
    }
    return NULL;
}

Error *parquet_encode_block(const WriteSpec *spec, Arena *scratch, BatchList batches, Buffer *out, Arena *file_arena,
                            Block *block) {
    const ParquetOptions *options = spec->options;
    size_t rows = shred_row_count(batches);
    RowGroupSummary *summary = block->summary = ARENA_NEW(file_arena, RowGroupSummary);
    *summary = (RowGroupSummary){.rows = rows, .chunks = ARENA_ARRAY(file_arena, ChunkSummary, options->leaves.count)};
    RowGroupWriter group = {options, scratch, file_arena, out, out->len, summary};

    uint32_t *zeros = ARENA_ARRAY(scratch, uint32_t, rows);
    for (size_t i = 0; i < spec->layout.columns.count; i++) {
        ArenaMark mark = arena_mark(scratch);
        Cells cells = shred_column(scratch, batches, i, spec->layout.columns.at[i].type);
        TRY(put_field(&group, options->columns[i], (Levels){zeros, zeros, rows}, cells));
        arena_rewind(scratch, mark);
    }
    return NULL;
}
