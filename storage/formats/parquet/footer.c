#include "storage/formats/parquet/footer.h"

#include "base/limits.h"
#include "base/types/datetime.h"

enum { TAIL_BYTES = 8, DEEPEST_LEVEL = 2 * LIMIT_TYPE_DEPTH };

typedef struct {
    const SchemaField *root;
    size_t leaf_count;
    PropertyList properties;
    bool by_java; /* written by parquet-mr, as under Hive and Spark */
    bool by_polars;
    bool has_column_orders;
} ParquetFooter;

/* The schema and the row groups. */

/* The schema is a tree that is listed parents first, each with its number of children. */
static const SchemaField *parse_field(BlockReader *reader, StrList *elements, const SchemaField *parent, int depth) {
    ParquetFooter *footer = reader->footer;
    SchemaField *field = ARENA_NEW(reader->file_arena, SchemaField);
    if (elements->count == 0 || depth > DEEPEST_LEVEL) sticky_damaged(&reader->sticky, "bad schema");
    if (reader->sticky.error) return field;
    field->element = *elements->at++;
    elements->count--;

    Message element = thrift_parse(field->element, &reader->sticky);
    int64_t repetition = parent ? element.number[SCHEMA_REPETITION_TYPE] : REPETITION_REQUIRED;
    field->name = element.bytes[SCHEMA_NAME];
    field->repeated = repetition == REPETITION_REPEATED;
    field->repetition = (parent ? parent->repetition : 0) + field->repeated;
    field->definition = (parent ? parent->definition : 0) + (repetition != REPETITION_REQUIRED);
    field->first_leaf = footer->leaf_count;
    for (int64_t i = 0; i < element.number[SCHEMA_NUM_CHILDREN] && !reader->sticky.error; i++)
        LIST_PUSH(reader->file_arena, &field->children, parse_field(reader, elements, field, depth + 1));
    footer->leaf_count += parent && field->children.count == 0;
    return field;
}

static PropertyList parse_properties(BlockReader *reader, Str bytes) {
    PropertyList properties = {0};
    StrList items = thrift_list(reader->file_arena, bytes, &reader->sticky);
    for (size_t i = 0; i < items.count; i++) {
        Message item = thrift_parse(items.at[i], &reader->sticky);
        Str value = item.bytes[KEY_VALUE_VALUE].ptr ? item.bytes[KEY_VALUE_VALUE] : STR("");
        LIST_PUSH(reader->file_arena, &properties, (Property){item.bytes[KEY_VALUE_KEY], value});
    }
    return properties;
}

/* Only a leaf with one entry for each row can pass over pages without decoding them. */
static bool wants_only_leaves(const BlockReader *reader) {
    ColumnList columns = reader->spec->layout.columns;
    for (size_t i = 0; i < columns.count; i++)
        if (reader->spec->wanted[i] && type_is_nested(columns.at[i].type)) return false;
    return true;
}

/* Returns their rows. */
static uint64_t list_row_groups(BlockReader *reader, Str bytes) {
    StickyError *sticky = &reader->sticky;
    ByteReader groups = byte_reader(bytes, sticky);
    ThriftType item;
    uint64_t rows = 0;
    bool divisible = wants_only_leaves(reader);
    for (uint64_t left = bytes.len ? thrift_take_list(&groups, &item) : 0; left && !sticky->error; left--) {
        Message group = thrift_take(&groups);
        int64_t row_count = group.number[ROW_GROUP_NUM_ROWS];
        if (row_count == 0) continue;

        ByteReader chunks = byte_reader(group.bytes[ROW_GROUP_COLUMNS], sticky);
        if (thrift_take_list(&chunks, &item) != ((const ParquetFooter *)reader->footer)->leaf_count || row_count < 0)
            sticky_damaged(sticky, "a row group does not match the schema");
        Message first = thrift_parse(thrift_take(&chunks).bytes[CHUNK_META_DATA], sticky);
        LIST_PUSH(
            reader->file_arena, &reader->blocks,
            (BlockEntry){page_first_offset(&first), (uint64_t)row_count, divisible, group.bytes[ROW_GROUP_COLUMNS]});
        rows += (uint64_t)row_count;
    }
    return rows;
}

void parquet_read_footer(BlockReader *reader) {
    Arena *arena = reader->file_arena;
    StickyError *sticky = &reader->sticky;
    Buffer buffer = {.arena = arena};
    uint64_t end = reader->source.size - TAIL_BYTES;
    ByteReader tail = byte_reader(block_reader_fetch(reader, &buffer, end, TAIL_BYTES), sticky);
    uint64_t size = bytes_little(&tail, sizeof(uint32_t));
    if (!str_is(bytes_take(&tail, bytes_left(&tail)), PARQUET_MAGIC)) sticky_damaged(sticky, "its end is cut off");
    Message file = thrift_parse(block_reader_fetch(reader, &buffer, end - size, size), sticky);

    ParquetFooter *footer = reader->footer = ARENA_NEW(arena, ParquetFooter);
    StrList elements = thrift_list(arena, file.bytes[FILE_SCHEMA], sticky);
    footer->root = parse_field(reader, &elements, NULL, 0);
    footer->properties = parse_properties(reader, file.bytes[FILE_KEY_VALUE_METADATA]);
    footer->by_java = str_starts_with(file.bytes[FILE_CREATED_BY], STR("parquet-mr"));
    footer->by_polars = str_starts_with(file.bytes[FILE_CREATED_BY], STR("Polars"));
    footer->has_column_orders = message_has(&file, FILE_COLUMN_ORDERS);

    uint64_t rows = list_row_groups(reader, file.bytes[FILE_ROW_GROUPS]), stated = (uint64_t)file.number[FILE_NUM_ROWS];
    if (stated != 0 && stated != rows) sticky_damaged(sticky, "its row counts disagree"); /* some writers state 0 */
}

/* Finding columns. */

/* Files usually have the table's order, so the search starts at the likely position. */
const SchemaField *parquet_find_child(const SchemaField *group, Str name, size_t likely_position) {
    for (size_t i = 0; i < group->children.count; i++) {
        const SchemaField *child = group->children.at[(likely_position + i) % group->children.count];
        if (str_equal_nocase(child->name, name)) return child;
    }
    return NULL;
}

const SchemaField *parquet_find_column(BlockReader *reader, size_t column) {
    const SchemaField *root = ((const ParquetFooter *)reader->footer)->root;
    const FileLayout *layout = &reader->spec->layout;
    if (!property_flag(layout->properties, "parquet.column.index.access", layout->settings.parquet_by_position))
        return parquet_find_child(root, layout->columns.at[column].name, column);
    return column < root->children.count ? root->children.at[column] : NULL;
}

bool parquet_is_always_null(BlockReader *reader, const SchemaField *field) {
    Message element = thrift_parse(field->element, &reader->sticky);
    return !field->repeated && leaf_type_is_unknown(&element, &reader->sticky);
}

/* Calendars and zones. */

/* Spark used Java's old classes for INT96 until 3.1, and for the other types until 3.0. Since then it says so. */
static bool spark_used_old_classes(PropertyList properties, Str version, bool is_int96) {
    return str_starts_with(version, STR("2.")) || (is_int96 && str_starts_with(version, STR("3.0."))) ||
           property_get(properties, is_int96 ? "org.apache.spark.legacyINT96" : "org.apache.spark.legacyDateTime").ptr;
}

/* Hive shifts an INT96 from its own zone to UTC, and names that zone since 3.1. An instant from a writer that names no
 * zone is shown in the session's, as Hive and Spark show it. */
static TimeRebase rebase_of_leaf(BlockReader *reader, const LeafType *leaf) {
    const ParquetFooter *footer = reader->footer;
    PropertyList properties = footer->properties;
    bool is_date = leaf->type->kind == TYPE_DATE, is_int96 = leaf->physical == PHYSICAL_INT96;
    Str spark = property_get(properties, "org.apache.spark.version");
    Str zone = property_get(properties, spark.len ? "org.apache.spark.timeZone" : "writer.time.zone");
    TimeRebase rebase = {0};
    if (spark.len) {
        rebase.hybrid = rebase.legacy_offsets =
            (is_date || is_int96 || leaf->is_instant) && spark_used_old_classes(properties, spark, is_int96);
    } else if (is_int96 && footer->by_java) {
        rebase.hybrid = true;
        rebase.legacy_offsets = property_flag(properties, "writer.zone.conversion.legacy", zone.len == 0);
    } else if (is_date || is_int96) {
        bool by_hive = footer->by_java && !property_get(properties, "parquet.avro.schema").ptr &&
                       !property_get(properties, "iceberg.schema").ptr;
        rebase.hybrid = !property_flag(properties, "writer.date.proleptic", !by_hive);
    }
    if (is_int96 ? footer->by_java || zone.len : leaf->is_instant) rebase.zone = block_reader_zone(reader, zone);
    return rebase;
}

/* Column chunks. */

/* A leaf's ColumnChunk in the current row group. */
static Message leaf_chunk(BlockReader *reader, const SchemaField *leaf) {
    StrList *chunks = reader->block_state;
    if (!chunks) {
        chunks = reader->block_state = ARENA_NEW(reader->block_arena, StrList);
        *chunks = thrift_list(reader->block_arena, reader->blocks.at[reader->block].metadata, &reader->sticky);
    }
    Message chunk =
        thrift_parse(leaf->first_leaf < chunks->count ? chunks->at[leaf->first_leaf] : (Str){0}, &reader->sticky);
    const char *problem = message_has(&chunk, CHUNK_CRYPTO_METADATA) ? "encrypted"
                          : chunk.bytes[CHUNK_FILE_PATH].len         ? "kept in another file"
                                                                     : NULL;
    if (problem)
        sticky_set(&reader->sticky, error_new(ERROR_UNSUPPORTED, "column %.*s is %s, which is not supported",
                                              STR_ARG(leaf->name), problem));
    return chunk;
}

static Message leaf_metadata(BlockReader *reader, const SchemaField *leaf) {
    return thrift_parse(leaf_chunk(reader, leaf).bytes[CHUNK_META_DATA], &reader->sticky);
}

static LeafType leaf_type(BlockReader *reader, const SchemaField *field, const Type *declared) {
    Message element = thrift_parse(field->element, &reader->sticky);
    LeafType leaf = leaf_type_of_element(reader->block_arena, &element, declared, &reader->sticky);
    if (type_is_time(leaf.type)) leaf.rebase = rebase_of_leaf(reader, &leaf);
    return leaf;
}

PageReader parquet_leaf_pages(BlockReader *reader, const SchemaField *leaf, const Type *declared) {
    Message column = leaf_metadata(reader, leaf);
    return page_reader(reader, &column, leaf_type(reader, leaf, declared), leaf->repetition, leaf->definition);
}

/* Statistics. */

static bool is_whole_column(const SchemaField *field) {
    return field && field->children.count == 0 && !field->repeated;
}

/* An INT96 has no order, and a time or a UUID is read as text. */
static void read_range(BlockReader *reader, const LeafType *leaf, Str min, Str max, ValueStatistics *out) {
    if (leaf->physical == PHYSICAL_INT96 || (leaf->annotation && leaf->type->phys == PHYS_STR)) return;
    Vector *low = plain_read_bound(reader->block_arena, leaf, min),
           *high = plain_read_bound(reader->block_arena, leaf, max);
    if (!low || !high) return;
    /* Clocks are put back, so a later instant can show an earlier time, though never by as much as a day. */
    if (leaf->rebase.zone) {
        low->int128s[0] -= timestamp_make(SECONDS_PER_DAY, 0);
        high->int128s[0] += timestamp_make(SECONDS_PER_DAY, 0);
    }
    out->min = low;
    out->max = high;
}

ValueStatistics parquet_column_statistics(BlockReader *reader, size_t column) {
    const SchemaField *field = parquet_find_column(reader, column);
    if (!is_whole_column(field)) return (ValueStatistics){.all_null = !field};
    LeafType leaf = leaf_type(reader, field, reader->spec->layout.columns.at[column].type);
    Message stored = thrift_parse(leaf_metadata(reader, field).bytes[COLUMN_STATISTICS], &reader->sticky);
    ValueStatistics statistics = {.null_count = (uint64_t)MAX_OF(stored.number[STATISTICS_NULL_COUNT], 0),
                                  .distinct_count = (uint64_t)MAX_OF(stored.number[STATISTICS_DISTINCT_COUNT], 0)};
    statistics.all_null = statistics.null_count == reader->blocks.at[reader->block].row_count;

    /* Polars leaves all the values of a page that holds NaN out of the chunk's range. */
    const ParquetFooter *footer = reader->footer;
    if (footer->by_polars && leaf.type->phys == PHYS_DOUBLE) return statistics;

    bool is_signed = leaf.physical < PHYSICAL_BYTE_ARRAY && leaf.annotation != ANNOTATION_UNSIGNED;
    bool is_new = footer->has_column_orders && message_has(&stored, STATISTICS_MIN_VALUE);
    int min = is_new ? STATISTICS_MIN_VALUE : STATISTICS_MIN, max = is_new ? STATISTICS_MAX_VALUE : STATISTICS_MAX;
    if ((is_new || is_signed) && message_has(&stored, min) && message_has(&stored, max))
        read_range(reader, &leaf, stored.bytes[min], stored.bytes[max], &statistics);
    return statistics;
}

/* The ColumnIndex or the OffsetIndex whose offset is in this field of the chunk, and whose length is in the next. */
static Message read_index_part(BlockReader *reader, const Message *chunk, int field) {
    Buffer buffer = {.arena = reader->block_arena};
    Str bytes = block_reader_fetch(reader, &buffer, (uint64_t)chunk->number[field], (uint64_t)chunk->number[field + 1]);
    return thrift_parse(bytes, &reader->sticky);
}

IndexEntryList parquet_column_index(BlockReader *reader, size_t column) {
    Arena *arena = reader->block_arena;
    StickyError *sticky = &reader->sticky;
    IndexEntryList index = {0};
    const SchemaField *field = parquet_find_column(reader, column);
    if (!is_whole_column(field)) return index;
    Message chunk = leaf_chunk(reader, field);
    if (chunk.number[CHUNK_COLUMN_INDEX_LENGTH] <= 0 || chunk.number[CHUNK_OFFSET_INDEX_LENGTH] <= 0) return index;

    Message ranges = read_index_part(reader, &chunk, CHUNK_COLUMN_INDEX_OFFSET);
    Message offsets = read_index_part(reader, &chunk, CHUNK_OFFSET_INDEX_OFFSET);
    StrList pages = thrift_list(arena, offsets.bytes[OFFSET_INDEX_PAGE_LOCATIONS], sticky);
    StrList null_pages = thrift_list(arena, ranges.bytes[COLUMN_INDEX_NULL_PAGES], sticky);
    StrList mins = thrift_list(arena, ranges.bytes[COLUMN_INDEX_MIN_VALUES], sticky);
    StrList maxes = thrift_list(arena, ranges.bytes[COLUMN_INDEX_MAX_VALUES], sticky);
    if (null_pages.count != pages.count || mins.count != pages.count || maxes.count != pages.count) return index;

    /* A page of NULLs is not ruled out: parquet-mr with its statistics turned off marks every page as one. */
    LeafType leaf = leaf_type(reader, field, reader->spec->layout.columns.at[column].type);
    for (size_t i = 0; i < pages.count; i++) {
        IndexEntry entry = {.first_row =
                                (uint64_t)thrift_parse(pages.at[i], sticky).number[PAGE_LOCATION_FIRST_ROW_INDEX]};
        if (null_pages.at[i].len == 1 && null_pages.at[i].ptr[0] != THRIFT_TRUE)
            read_range(reader, &leaf, mins.at[i], maxes.at[i], &entry.statistics);
        LIST_PUSH(arena, &index, entry);
    }
    return index;
}

uint64_t parquet_dictionary_size(BlockReader *reader, size_t column) {
    const SchemaField *field = parquet_find_column(reader, column);
    if (!is_whole_column(field) || leaf_metadata(reader, field).number[COLUMN_DICTIONARY_PAGE_OFFSET] <= 0) return 0;
    PageReader pages = parquet_leaf_pages(reader, field, reader->spec->layout.columns.at[column].type);
    return page_dictionary_size(&pages);
}
