/* Hadoop's SequenceFile: pairs of a key and a value. Hive ignores the keys, and gives each value to the SerDe as one
 * record. Unlike a line, a record may hold any bytes.
 *
 *     plain, or compressed by record     size of key and value, size of key, key, value (which may be compressed)
 *     compressed by block                marker, count, and four compressed parts: key sizes, keys, value sizes, values
 */
#include "base/text/charset.h"
#include "storage/formats/container/hadoop_file.h"
#include "storage/formats/serde/lazy_binary.h"
#include "storage/formats/serde/text_decoder.h"
#include "storage/formats/serde/text_encoder.h"
#include "storage/formats/serde/writable.h"

#define TEXT_CLASS "org.apache.hadoop.io.Text"
#define BYTES_CLASS "org.apache.hadoop.io.BytesWritable"

enum { READ_BYTES = 128 << 10, BLOCK_BYTES = 256 << 10 };

/* Reading. */

typedef struct {
    const ReadSpec *spec;
    Arena *arena;
    SyncFile file;
    HadoopHeader header;
    bool holds_texts; /* rather than BytesWritables */
    Charset *charset;
    Buffer plain;

    /* Some records, each followed by a line feed, and where each ends. */
    Buffer records, masked;
    IndexList ends;
    bool is_text;
    TextDecoder decoder;
    size_t next; /* with LazyBinarySerDe: the first record after the batch, and the batch */
    Batch batch;
} SequenceReader;

static Error *reader_create(Arena *arena, const ReadSpec *spec, Reader **out) {
    SequenceReader *reader = *out = ARENA_NEW(arena, SequenceReader);
    *reader = (SequenceReader){.spec = spec,
                               .arena = arena,
                               .plain.arena = arena,
                               .records.arena = arena,
                               .masked.arena = arena,
                               .is_text = spec->layout.format->serde->text};
    sync_file_init(&reader->file, arena, "a SequenceFile");
    if (!reader->is_text) return NULL;

    TRY(text_decoder_init(&reader->decoder, arena, spec));
    Str encoding = reader->decoder.options.encoding;
    return encoding.len ? charset_open(arena, encoding, CHARSET_DECODE, &reader->charset) : NULL;
}

static Error *reader_start(Reader *self, const Split *split) {
    SequenceReader *reader = self;
    SyncFile *file = &reader->file;
    reader->ends.count = reader->next = 0;
    if (reader->is_text) text_decoder_start(&reader->decoder, split->file, STR(""), STR(""));
    if (!sync_file_open(file, split)) return sync_file_error(file);

    reader->header = hadoop_read_header(file);
    reader->holds_texts = str_is(reader->header.value_class, TEXT_CLASS);
    if (reader->header.is_rcfile) sync_file_refuse(file);
    if (!reader->holds_texts && !str_is(reader->header.value_class, BYTES_CLASS))
        sticky_set(&file->sticky,
                   error_new(ERROR_UNSUPPORTED, "its values are of the class %.*s, not Text or BytesWritable",
                             STR_ARG(reader->header.value_class)));
    return sync_file_error(file);
}

/* A value carries its own size, so a block's lists of sizes are not needed. */
static void take_value(SequenceReader *reader, ByteReader *input) {
    Str record = reader->holds_texts ? writable_text(input) : bytes_take(input, (uint64_t)writable_int(input));
    if (reader->charset)
        charset_convert(reader->charset, &record, true, &reader->records);
    else
        buffer_add(&reader->records, record);
    LIST_PUSH(reader->arena, &reader->ends, reader->records.len);
    buffer_add_char(&reader->records, '\n');
}

static void read_block(SequenceReader *reader) {
    enum { UNUSED_PARTS = 3 };
    SyncFile *file = &reader->file;
    int64_t count = sync_file_number(file, writable_vint);
    for (int i = 0; i < UNUSED_PARTS; i++) sync_file_take(file, (uint64_t)sync_file_number(file, writable_vint));
    Str stored = sync_file_take(file, (uint64_t)sync_file_number(file, writable_vint));

    ByteReader values = byte_reader(sync_file_decompress(file, stored, &reader->plain), &file->sticky);
    for (; bytes_more(&values); count--) take_value(reader, &values);
    if (count != 0) sticky_damaged(&file->sticky, "a block has the wrong number of records");
}

static void read_record(SequenceReader *reader) {
    SyncFile *file = &reader->file;
    ByteReader sizes = byte_reader(sync_file_take(file, 2 * sizeof(int32_t)), &file->sticky);
    uint64_t size = (uint64_t)writable_int(&sizes), key_size = (uint64_t)writable_int(&sizes);
    ByteReader input = byte_reader(sync_file_take(file, size), &file->sticky);
    bytes_take(&input, key_size);

    input =
        byte_reader(sync_file_decompress(file, bytes_take(&input, bytes_left(&input)), &reader->plain), &file->sticky);
    take_value(reader, &input);
}

static Error *read_records(SequenceReader *reader) {
    reader->records.len = reader->ends.count = reader->next = 0;
    while (reader->records.len < READ_BYTES && hadoop_pass_marker(&reader->file))
        (reader->header.compresses_blocks ? read_block : read_record)(reader);
    memset(buffer_reserve(&reader->records, FIELD_PADDING), 0, FIELD_PADDING);
    return sync_file_error(&reader->file);
}

/* The delimiter index takes every line feed for the end of a record, so it is given a copy without those inside one. */
static void mask_line_feeds(SequenceReader *reader) {
    const DelimiterRules *rules = &reader->decoder.rules;
    char ordinary = 'a';
    while (ordinary == rules->quote || ordinary == rules->escape ||
           memchr(rules->delimiter.ptr, ordinary, rules->delimiter.len))
        ordinary++;

    Buffer *masked = &reader->masked;
    masked->len = 0;
    buffer_add_bytes(masked, reader->records.ptr, reader->records.len + FIELD_PADDING);
    masked->len = reader->records.len;
    for (size_t i = 0; i < masked->len; i++)
        if (masked->ptr[i] == '\n') masked->ptr[i] = ordinary;
    for (size_t i = 0; i < reader->ends.count; i++) masked->ptr[reader->ends.at[i]] = '\n';
}

static Error *next_text_batch(SequenceReader *reader, Arena *scratch, size_t *count) {
    TextDecoder *decoder = &reader->decoder;
    if (text_decoder_is_done(decoder)) {
        TRY(read_records(reader));
        Str text = buffer_str(&reader->records);
        text_decoder_start(decoder, decoder->file, text, text);
        if (decoder->index.line_count != reader->ends.count) {
            mask_line_feeds(reader);
            text_decoder_start(decoder, decoder->file, text, buffer_str(&reader->masked));
        }
    }
    return text_decoder_next(decoder, scratch, count);
}

static Error *next_binary_batch(SequenceReader *reader, Arena *scratch, size_t *count) {
    if (reader->next == reader->ends.count) TRY(read_records(reader));
    ColumnList columns = reader->spec->layout.columns;
    *count = MIN_OF(reader->ends.count - reader->next, reader->spec->batch_rows);
    reader->batch = batch_create(scratch, columns.count, *count);
    for (size_t i = 0; i < columns.count; i++)
        reader->batch.columns[i] =
            vector_create(scratch, hadoop_stored_type(&reader->header, i, columns.at[i].type), *count);

    for (size_t row = 0; row < *count; row++, reader->next++) {
        const size_t *end = &reader->ends.at[reader->next];
        Str record = str_slice(buffer_str(&reader->records), reader->next ? end[-1] + 1 : 0, *end);
        lazy_binary_decode_row(record, &reader->file.sticky, scratch, &reader->batch, row);
    }
    return sync_file_error(&reader->file);
}

static Error *reader_next(Reader *self, Arena *scratch, size_t *count) {
    SequenceReader *reader = self;
    return reader->is_text ? next_text_batch(reader, scratch, count) : next_binary_batch(reader, scratch, count);
}

static Error *reader_column(Reader *self, Arena *scratch, size_t column, Selection rows, Vector **out) {
    const SequenceReader *reader = self;
    if (reader->is_text) {
        *out = text_decoder_column(&reader->decoder, scratch, column, rows);
        return NULL;
    }
    const Type *declared = reader->spec->layout.columns.at[column].type;
    *out = vector_gather(scratch, hadoop_convert(scratch, reader->batch.columns[column], reader->batch.count, declared),
                         rows.rows, rows.count);
    return NULL;
}

/* Writing. */

typedef struct {
    SyncWriter sync;
    bool is_text;
    TextOptions options;
} SequenceWriter;

/* The parts of a block. Without a codec, whole records go to `values`. */
typedef struct {
    size_t count;
    Buffer value_sizes, values;
} SequenceBlock;

static Error *prepare_write(Arena *arena, WriteSpec *spec) {
    SequenceWriter *writer = ARENA_NEW(arena, SequenceWriter);
    spec->options = writer;
    writer->is_text = spec->layout.format->serde->text;
    if (writer->is_text) TRY(text_options_for_writing(arena, spec, &writer->options));
    return hadoop_prepare_write(&writer->sync, arena, spec,
                                (HadoopHeader){.value_class = writer->is_text ? STR(TEXT_CLASS) : STR(BYTES_CLASS)});
}

enum { EMPTY_KEY_BYTES = sizeof(int32_t) };

static void add_record(const SequenceWriter *writer, Str record, Buffer *prefix, SequenceBlock *block) {
    prefix->len = 0;
    (writer->is_text ? writable_put_vint : writable_put_int)(prefix, (int64_t)record.len);
    int64_t value_size = (int64_t)(prefix->len + record.len);
    if (writer->sync.codec == CODEC_NONE) {
        writable_put_int(&block->values, EMPTY_KEY_BYTES + value_size);
        writable_put_int(&block->values, EMPTY_KEY_BYTES);
        writable_put_int(&block->values, 0);
    } else {
        writable_put_vint(&block->value_sizes, value_size);
    }
    buffer_add(&block->values, buffer_str(prefix));
    buffer_add(&block->values, record);
    block->count++;
}

static void flush_block(const SyncWriter *sync, Arena *scratch, SequenceBlock *block, Buffer *out) {
    hadoop_add_marker(sync, out);
    if (sync->codec == CODEC_NONE) {
        buffer_add(out, buffer_str(&block->values));
    } else {
        Buffer key_sizes = {.arena = scratch}, keys = {.arena = scratch}, stored = {.arena = scratch};
        buffer_repeat(&key_sizes, EMPTY_KEY_BYTES, block->count);
        buffer_repeat(&keys, 0, EMPTY_KEY_BYTES * block->count);
        const Buffer *parts[] = {&key_sizes, &keys, &block->value_sizes, &block->values};
        writable_put_vint(out, (int64_t)block->count);
        for (size_t i = 0; i < COUNT_OF(parts); i++, stored.len = 0) {
            sync_writer_compress(sync, buffer_str(parts[i]), &stored);
            writable_put_text(out, buffer_str(&stored));
        }
    }
    block->count = block->value_sizes.len = block->values.len = 0;
}

static Error *encode_block(const WriteSpec *spec, Arena *scratch, BatchList batches, Buffer *out, Arena *file_arena,
                           Block *summary) {
    (void)file_arena, (void)summary;
    const SequenceWriter *writer = spec->options;
    SequenceBlock block = {.value_sizes.arena = scratch, .values.arena = scratch};
    Buffer prefix = {.arena = scratch}, binary = {.arena = scratch};
    Arena *batch_arena = arena_create_child(scratch);

    for (const Batch *batch = batches.at; batch < LIST_END(batches); batch++, arena_reset(batch_arena)) {
        Str *texts = ARENA_ARRAY(batch_arena, Str, batch->count);
        if (writer->is_text) TRY(text_encode_rows(&writer->options, batch_arena, batch, texts));
        for (size_t row = 0; row < batch->count; row++, binary.len = 0) {
            if (!writer->is_text) lazy_binary_encode_row(&binary, batch, row);
            add_record(writer, writer->is_text ? texts[row] : buffer_str(&binary), &prefix, &block);
            if (block.values.len >= BLOCK_BYTES) flush_block(&writer->sync, batch_arena, &block, out);
        }
    }
    if (block.count) flush_block(&writer->sync, batch_arena, &block, out);
    return NULL;
}

const Container CONTAINER_SEQUENCE_FILE = {
    .name = "sequencefile",
    .input_format = "org.apache.hadoop.mapred.SequenceFileInputFormat",
    .output_format = "org.apache.hadoop.hive.ql.io.HiveSequenceFileOutputFormat",
    .writes_blocks = true,
    .check = hadoop_check,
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
