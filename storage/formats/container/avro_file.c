#include "storage/formats/container/avro_file.h"

#include "storage/formats/columnar/named_codec.h"
#include "storage/formats/columnar/schema_evolution.h"
#include "storage/formats/columnar/shred.h"
#include "storage/formats/container/sync_file.h"
#include "storage/formats/serde/avro_decode.h"
#include "storage/formats/serde/avro_encode.h"

#include <libdeflate.h>

#define AVRO_MAGIC "Obj\1"

enum { BLOCK_BYTES = 128 << 10, CHECKSUM_BYTES = sizeof(uint32_t) };

/* A Snappy block is followed by the CRC-32 of its plain bytes. */
static const NamedCodec AVRO_CODECS[] = {
    {"null", CODEC_NONE, 0},      {"deflate", CODEC_DEFLATE, 0}, {"snappy", CODEC_SNAPPY, 0},
    {"zstandard", CODEC_ZSTD, 0}, {"bzip2", CODEC_BZIP2, 0},     {0},
};

/* The schema by which a table's rows are written. */
static Error *table_schema(Arena *arena, const FileLayout *layout, Str *json, const AvroType **out) {
    *json = avro_stated_schema(layout);
    if (json->len == 0) {
        TRY(shred_check_columns(arena, layout->columns, "Avro"));
        TRY(avro_schema_of_columns(arena, layout->columns, json));
    }
    return avro_parse_schema(arena, *json, out);
}

static Error *check(Arena *arena, const FileLayout *layout) {
    const AvroType *schema;
    return format_schema_url(layout->format, layout->properties).len ? NULL
                                                                     : table_schema(arena, layout, &(Str){0}, &schema);
}

/* Reading. A batch is first walked to find where the wanted fields start; those are decoded when they are asked for. */

typedef struct {
    const ReadSpec *spec;
    const AvroType *stated; /* the table's schema; NULL if it has none */
    SyncFile file;

    const AvroType *stored;
    TimeRebase rebase;
    AvroResolution *columns;
    const uint8_t ***starts; /* for each stored field; NULL unless it is wanted */

    Buffer plain;
    ByteReader block;
    uint64_t rows_left; /* of the block, after the batch */
} AvroReader;

static Error *reader_create(Arena *arena, const ReadSpec *spec, Reader **out) {
    AvroReader *reader = *out = ARENA_NEW(arena, AvroReader);
    *reader = (AvroReader){
        .spec = spec, .columns = ARENA_ARRAY(arena, AvroResolution, spec->layout.columns.count), .plain.arena = arena};
    sync_file_init(&reader->file, arena, "Avro");
    Str stated = avro_stated_schema(&spec->layout);
    return stated.len ? avro_parse_schema(arena, stated, &reader->stated) : NULL;
}

static Str take_bytes(SyncFile *file) {
    return str_copy(file->arena, sync_file_take(file, (uint64_t)sync_file_number(file, avro_long)));
}

static PropertyList read_metadata(SyncFile *file) {
    PropertyList metadata = {0};
    if (!str_is(sync_file_take(file, MIN_OF(strlen(AVRO_MAGIC), file->split.file->size)), AVRO_MAGIC))
        sync_file_refuse(file);
    for (int64_t count; (count = sync_file_number(file, avro_long)) && !file->sticky.error;) {
        if (count < 0) sync_file_number(file, avro_long);
        for (; count && !file->sticky.error; count += count < 0 ? 1 : -1) {
            Str key = take_bytes(file);
            LIST_PUSH(file->arena, &metadata, (Property){key, take_bytes(file)});
        }
    }
    return metadata;
}

/* Timestamps are instants. Hive 3 and 4 name the zone in which they were the table's values; otherwise it is ours. */
static Error *choose_rebase(AvroReader *reader, PropertyList metadata) {
    const FormatSettings *settings = &reader->spec->layout.settings;
    Str zone = property_get(metadata, "writer.time.zone");
    bool by_spark = property_get(metadata, "org.apache.spark.legacyDateTime").ptr;
    reader->rebase =
        (TimeRebase){.hybrid = !property_flag(metadata, "writer.proleptic", !by_spark && !settings->julian_calendar)};
    bool has_timestamps = str_find(property_get(metadata, "avro.schema"), STR("timestamp-")) != STR_NOT_FOUND;
    if (!has_timestamps || str_is(zone, "UTC")) return NULL;
    reader->rebase.legacy_offsets = reader->rebase.hybrid;
    return zone_of_session(reader->file.arena, zone.len ? zone : settings->time_zone, &reader->rebase.zone);
}

static Error *resolve_columns(AvroReader *reader, PropertyList metadata) {
    const ReadSpec *spec = reader->spec;
    Arena *arena = reader->file.arena;
    const NamedCodec *codec;
    TRY(named_codec_choose(arena, AVRO_CODECS, metadata, "avro.codec", STR(""), &codec));
    reader->file.codec = codec->codec;
    TRY(avro_parse_schema(arena, property_get(metadata, "avro.schema"), &reader->stored));
    TRY(choose_rebase(reader, metadata));

    reader->starts = ARENA_ARRAY(arena, const uint8_t **, reader->stored->members.count);
    for (size_t i = 0; i < spec->layout.columns.count; i++) {
        AvroResolution *column = &reader->columns[i];
        if (!spec->wanted[i]) continue;
        TRY(avro_resolve_field(arena, reader->stored, reader->stated, spec->layout.columns.at[i], i, column));
        if (column->field != STR_NOT_FOUND)
            reader->starts[column->field] = arena_alloc(arena, spec->batch_rows * sizeof(const uint8_t *));
    }
    return NULL;
}

static Error *reader_start(Reader *self, const Split *split) {
    AvroReader *reader = self;
    SyncFile *file = &reader->file;
    reader->rows_left = 0;
    if (!sync_file_open(file, split)) return sync_file_error(file);

    PropertyList metadata = read_metadata(file);
    sync_file_find_first_block(file);
    if (!file->sticky.error) sticky_set(&file->sticky, resolve_columns(reader, metadata));
    return sync_file_error(file);
}

static void read_block(AvroReader *reader) {
    SyncFile *file = &reader->file;
    uint64_t rows = (uint64_t)sync_file_number(file, avro_long), size = (uint64_t)sync_file_number(file, avro_long);
    sync_file_peek(file, size + SYNC_MARKER_BYTES); /* so that taking the marker leaves the block where it is */
    ByteReader input = byte_reader(sync_file_take(file, size), &file->sticky);
    sync_file_take_marker(file);

    bool has_checksum = file->codec == CODEC_SNAPPY;
    Str plain =
        sync_file_decompress(file, bytes_take(&input, size - (has_checksum ? CHECKSUM_BYTES : 0)), &reader->plain);
    if (has_checksum && bytes_big(&input, CHECKSUM_BYTES) != libdeflate_crc32(0, plain.ptr, plain.len))
        sticky_damaged(&file->sticky, "a checksum is wrong");
    if (rows > plain.len + BLOCK_BYTES) sticky_damaged(&file->sticky, "a block has too many rows");
    reader->block = byte_reader(plain, &file->sticky);
    reader->rows_left = file->sticky.error ? 0 : rows;
}

static Error *reader_next(Reader *self, Arena *scratch, size_t *count) {
    (void)scratch;
    AvroReader *reader = self;
    while (reader->rows_left == 0 && sync_file_has_more(&reader->file)) read_block(reader);
    *count = MIN_OF(reader->rows_left, reader->spec->batch_rows);
    reader->rows_left -= *count;
    if (*count == 0) return sync_file_error(&reader->file);

    avro_find_fields(&reader->block, reader->stored, *count, reader->starts);
    if (reader->rows_left == 0 && bytes_left(&reader->block))
        sticky_damaged(&reader->file.sticky, "a block has more than its rows");
    return sync_file_error(&reader->file);
}

static Error *reader_column(Reader *self, Arena *scratch, size_t column, Selection rows, Vector **out) {
    AvroReader *reader = self;
    const AvroResolution *resolution = &reader->columns[column];
    if (!resolution->stored) {
        *out = vector_constant_null(scratch, resolution->type);
        return NULL;
    }

    AvroDecoder decoder = {scratch, reader->rebase};
    Vector *stored;
    if (resolution->field != STR_NOT_FOUND) {
        stored = avro_decode_column(&decoder, resolution, reader->block, reader->starts[resolution->field], rows);
    } else {
        ByteReader fallback = byte_reader(resolution->default_bytes, &reader->file.sticky);
        stored = avro_decode_column(&decoder, resolution, fallback, &fallback.at, selection_all(scratch, 1));
        stored = vector_flatten(scratch, vector_constant_of(scratch, stored, 0), rows.count);
    }
    TRY(sync_file_error(&reader->file));

    *out = evolve(scratch, stored, rows.count, reader->spec->layout.columns.at[column].type);
    avro_order_maps(scratch, *out, rows.count);
    return NULL;
}

/* Writing. */

typedef struct {
    SyncWriter sync;
    const AvroType *schema;
} AvroWriter;

/* Rows are written by position, so a stated schema must be that of their columns. */
static Error *check_stated_columns(Arena *arena, const FileLayout *layout) {
    ColumnList stated;
    TRY(SERDE_AVRO.schema_columns(arena, layout, &stated));
    bool agree = stated.count == 0 || stated.count == layout->columns.count;
    for (size_t i = 0; agree && i < stated.count; i++)
        agree = type_equal(stated.at[i].type, layout->columns.at[i].type);
    return agree ? NULL : error_new(ERROR_SEMANTIC, "the rows do not have the columns of the Avro schema");
}

static Error *prepare_write(Arena *arena, WriteSpec *spec) {
    const FileLayout *layout = &spec->layout;
    AvroWriter *writer = ARENA_NEW(arena, AvroWriter);
    spec->options = writer;
    sync_writer_init(&writer->sync, arena);
    Str json;
    TRY(check_stated_columns(arena, layout));
    TRY(table_schema(arena, layout, &json, &writer->schema));

    const NamedCodec *codec;
    Str setting = layout->settings.avro_compression.len ? layout->settings.avro_compression : STR("deflate");
    TRY(named_codec_choose(arena, AVRO_CODECS, layout->properties, "avro.output.codec",
                           layout->settings.compress_output ? setting : STR(""), &codec));
    writer->sync.codec = codec->codec;

    Property metadata[] = {{STR("avro.schema"), json},
                           {STR("avro.codec"), str_from(codec->name)},
                           {STR("writer.time.zone"), STR("UTC")},
                           {STR("writer.proleptic"), layout->settings.julian_calendar ? STR("false") : STR("true")}};
    Buffer *out = &writer->sync.header;
    buffer_add(out, STR(AVRO_MAGIC));
    avro_put_long(out, COUNT_OF(metadata));
    for (size_t i = 0; i < COUNT_OF(metadata); i++) {
        avro_put_bytes(out, metadata[i].key);
        avro_put_bytes(out, metadata[i].value);
    }
    avro_put_long(out, 0);
    return NULL;
}

static void flush_block(const SyncWriter *sync, size_t rows, Buffer *plain, Buffer *stored, Buffer *out) {
    stored->len = 0;
    codec_compress(sync->codec, buffer_str(plain), stored);
    if (sync->codec == CODEC_SNAPPY) put_big(stored, libdeflate_crc32(0, plain->ptr, plain->len), CHECKSUM_BYTES);
    avro_put_long(out, (int64_t)rows);
    avro_put_bytes(out, buffer_str(stored));
    sync_writer_add_marker(sync, out);
    plain->len = 0;
}

static Error *encode_block(const WriteSpec *spec, Arena *scratch, BatchList batches, Buffer *out, Arena *file_arena,
                           Block *summary) {
    (void)file_arena, (void)summary;
    const AvroWriter *writer = spec->options;
    Buffer plain = {.arena = scratch}, stored = {.arena = scratch};
    size_t rows = 0;
    for (const Batch *batch = batches.at; batch < LIST_END(batches); batch++) {
        for (size_t row = 0; row < batch->count; row++) {
            for (size_t i = 0; i < writer->schema->members.count; i++) {
                const AvroMember *field = &writer->schema->members.at[i];
                Error *failure = avro_encode(spec, &plain, field->type, batch->columns[i], row);
                if (failure) return error_prefix(failure, "cannot write column %.*s", STR_ARG(field->name));
            }
            rows++;
            if (plain.len < BLOCK_BYTES) continue;
            flush_block(&writer->sync, rows, &plain, &stored, out);
            rows = 0;
        }
    }
    if (rows) flush_block(&writer->sync, rows, &plain, &stored, out);
    return NULL;
}

const Container CONTAINER_AVRO = {
    .name = "avro",
    .input_format = "org.apache.hadoop.hive.ql.io.avro.AvroContainerInputFormat",
    .output_format = "org.apache.hadoop.hive.ql.io.avro.AvroContainerOutputFormat",
    .writes_blocks = true,
    .resolves_schema = true,
    .check = check,
    .can_split = container_always_splits,
    .reader_create = reader_create,
    .reader_start = reader_start,
    .reader_next = reader_next,
    .reader_column = reader_column,
    .prepare_write = prepare_write,
    .encode_block = encode_block,
    .encode_header = sync_writer_header,
    .encode_footer = sync_writer_footer,
};
