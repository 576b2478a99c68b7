/* RCFile, Hive's first columnar format (He and others, "RCFile: A Fast and Space-efficient Data Placement Structure",
 * 2011). Rows are cut into row groups, and each group is stored column by column, so a scan reads only the columns that
 * it wants. The container knows no types: a field is some bytes, which the SerDe reads as text or as LazyBinary.
 *
 *     row group    size of key and value, size of key, stored size of key, key, value
 *     key          count of rows, then for each column: its stored size, its plain size, and its fields' lengths
 *     value        each column's fields, joined, and compressed if the file has a codec
 *
 * Lengths are run-length encoded, a negative number ~n repeating the last one n times: 4 4 4 7 is stored as 4 ~2 7. */
#include "base/types/number.h"
#include "storage/formats/container/hadoop_file.h"
#include "storage/formats/serde/fields.h"
#include "storage/formats/serde/lazy_binary.h"
#include "storage/formats/serde/text_encoder.h"
#include "storage/formats/serde/writable.h"

#define COLUMN_COUNT_KEY "hive.io.rcfile.column.number"

/* In LazyBinaryColumnarSerDe a field of no bytes is NULL, so an empty string is this byte, which is not UTF-8. */
#define EMPTY_STRING "\xbf"

enum { ROW_GROUP_BYTES = 1 << 20 };

/* Reading. */

/* A column of the current row group. */
typedef struct {
    uint64_t offset, stored_size; /* in the file */
    ByteReader lengths;
    bool is_loaded;
    Buffer room;
    ByteReader fields;
    uint64_t row, length, repeats; /* the next row; the last length, and how many more rows have it */
} RcColumn;

typedef struct {
    const ReadSpec *spec;
    bool is_text;
    TextOptions options;
    SyncFile file;
    HadoopHeader header;
    size_t stored_count; /* of the file's columns, which may be more or fewer than the table's */
    Buffer key;
    RcColumn *columns;
    uint64_t first_row, batch_rows, group_rows;
} RcReader;

static Error *reader_create(Arena *arena, const ReadSpec *spec, Reader **out) {
    RcReader *reader = *out = ARENA_NEW(arena, RcReader);
    *reader = (RcReader){.spec = spec,
                         .is_text = spec->layout.format->serde->text,
                         .key.arena = arena,
                         .columns = ARENA_ARRAY(arena, RcColumn, spec->layout.columns.count)};
    for (size_t i = 0; i < spec->layout.columns.count; i++) reader->columns[i].room.arena = arena;
    sync_file_init(&reader->file, arena, "an RCFile");
    return reader->is_text ? text_options_for_reading(arena, &spec->layout, &reader->options) : NULL;
}

static Error *reader_start(Reader *self, const Split *split) {
    RcReader *reader = self;
    SyncFile *file = &reader->file;
    reader->first_row = reader->batch_rows = reader->group_rows = 0;
    if (!sync_file_open(file, split)) return sync_file_error(file);

    HadoopHeader header = reader->header = hadoop_read_header(file);
    int64_t count = 0;
    if (!header.is_rcfile || !integer_parse(property_get(header.metadata, COLUMN_COUNT_KEY), &count) || count < 0)
        sync_file_refuse(file);
    reader->stored_count = (size_t)count;
    return sync_file_error(file);
}

/* Copies bytes of the file, or what they decompress to, so that they outlast the next that are taken. */
static ByteReader take_and_keep(SyncFile *file, uint64_t stored_size, Buffer *room) {
    Str bytes = sync_file_decompress(file, sync_file_take(file, stored_size), room);
    if (file->codec == CODEC_NONE) {
        room->len = 0;
        buffer_reserve(room, bytes.len + FIELD_PADDING);
        buffer_add(room, bytes);
    }
    return byte_reader(buffer_str(room), &file->sticky);
}

static void read_key(RcReader *reader) {
    SyncFile *file = &reader->file;
    int64_t value_size = sync_file_number(file, writable_int);
    value_size -= sync_file_number(file, writable_int);
    ByteReader key = take_and_keep(file, (uint64_t)sync_file_number(file, writable_int), &reader->key);
    reader->group_rows = (uint32_t)writable_vint(&key);
    reader->first_row = 0;

    uint64_t value_start = file->offset;
    for (size_t i = 0; i < reader->stored_count && !file->sticky.error; i++) {
        uint64_t stored_size = (uint32_t)writable_vint(&key);
        writable_vint(&key);
        ByteReader lengths = byte_reader(writable_text(&key), &file->sticky);
        if (i < reader->spec->layout.columns.count)
            reader->columns[i] = (RcColumn){.offset = file->offset,
                                            .stored_size = stored_size,
                                            .lengths = lengths,
                                            .room = reader->columns[i].room};
        file->offset += stored_size;
    }
    if (file->offset - value_start != (uint64_t)value_size || file->offset > file->split.file->size)
        sticky_damaged(&file->sticky, "a row group has the wrong size");
}

static Error *reader_next(Reader *self, Arena *scratch, size_t *count) {
    (void)scratch;
    RcReader *reader = self;
    reader->first_row += reader->batch_rows;
    while (reader->first_row == reader->group_rows && hadoop_pass_marker(&reader->file)) read_key(reader);
    *count = reader->batch_rows = MIN_OF(reader->group_rows - reader->first_row, reader->spec->batch_rows);
    return sync_file_error(&reader->file);
}

static void load_column(SyncFile *file, RcColumn *column) {
    uint64_t next_group = file->offset;
    file->offset = column->offset;
    column->fields = take_and_keep(file, column->stored_size, &column->room);
    column->is_loaded = true;
    file->offset = next_group;
}

/* The field of a row at or after the column's next one. */
static inline Str take_field(RcColumn *column, uint64_t row) {
    Str field = bytes_take(&column->fields, 0);
    for (; column->row <= row; column->row++) {
        if (column->repeats) {
            column->repeats--;
        } else {
            int64_t number = writable_vint(&column->lengths);
            *(number < 0 ? &column->repeats : &column->length) = (uint64_t)(number < 0 ? ~number - 1 : number);
        }
        field = bytes_take(&column->fields, column->length);
    }
    return field;
}

static Vector *convert_text(const RcReader *reader, Arena *scratch, size_t column, Str *fields, size_t count) {
    for (size_t k = 0; k < count; k++) fields[k] = field_unless_marker(&reader->options.null, fields[k]);
    FieldConverter converter = {.options = &reader->options, .arena = scratch};
    Vector *vector = fields_convert(&converter, reader->spec->layout.columns.at[column].type, fields, count);
    fields_report(&converter, reader->spec, column, reader->file.split.file);
    return vector;
}

static Vector *convert_binary(RcReader *reader, Arena *scratch, size_t column, const Str *fields, size_t count) {
    const Type *declared = reader->spec->layout.columns.at[column].type,
               *type = hadoop_stored_type(&reader->header, column, declared);
    Vector *vector = vector_create(scratch, type, count);
    for (size_t k = 0; k < count; k++) {
        if (fields[k].len == 0)
            cell_set_null(vector, k);
        else if (type->kind == TYPE_STRING && str_equal(fields[k], STR(EMPTY_STRING)))
            vector->strs[k] = STR("");
        else
            lazy_binary_decode(fields[k], &reader->file.sticky, scratch, vector, k);
    }
    return reader->file.sticky.error ? vector : hadoop_convert(scratch, vector, count, declared);
}

static Error *reader_column(Reader *self, Arena *scratch, size_t column, Selection rows, Vector **out) {
    RcReader *reader = self;
    if (column >= reader->stored_count) {
        *out = vector_constant_null(scratch, reader->spec->layout.columns.at[column].type);
        return NULL;
    }

    RcColumn *stored = &reader->columns[column];
    if (!stored->is_loaded) load_column(&reader->file, stored);
    Str *fields = arena_alloc(scratch, rows.count * sizeof *fields);
    for (size_t k = 0; k < rows.count; k++) fields[k] = take_field(stored, reader->first_row + rows.rows[k]);
    TRY(sync_file_error(&reader->file));

    *out = reader->is_text ? convert_text(reader, scratch, column, fields, rows.count)
                           : convert_binary(reader, scratch, column, fields, rows.count);
    if (reader->is_text || !reader->file.sticky.error) return NULL;
    return error_hint(sync_file_error(&reader->file), "if its fields are text, the table needs ROW FORMAT SERDE '%s'",
                      SERDE_COLUMNAR.class_name);
}

/* Writing. */

typedef struct {
    SyncWriter sync;
    bool is_text;
    TextOptions options;
} RcWriter;

typedef struct {
    Buffer fields, lengths;
    size_t length, repeats;
} RcColumnBuilder;

static Error *prepare_write(Arena *arena, WriteSpec *spec) {
    RcWriter *writer = ARENA_NEW(arena, RcWriter);
    spec->options = writer;
    writer->is_text = spec->layout.format->serde->text;
    if (writer->is_text) TRY(text_options_for_writing(arena, spec, &writer->options));

    HadoopHeader header = {.is_rcfile = true};
    property_set(arena, &header.metadata, STR(COLUMN_COUNT_KEY), str_format(arena, "%zu", spec->layout.columns.count));
    return hadoop_prepare_write(&writer->sync, arena, spec, header);
}

static void end_run(RcColumnBuilder *column) {
    if (column->repeats) writable_put_vint(&column->lengths, ~(int64_t)column->repeats);
    column->repeats = 0;
}

static void add_length(RcColumnBuilder *column, size_t length) {
    if (column->lengths.len && length == column->length) {
        column->repeats++;
        return;
    }
    end_run(column);
    writable_put_vint(&column->lengths, (int64_t)length);
    column->length = length;
}

/* Each field is written as a row of one column. */
static Error *add_text_fields(TextOptions options, Arena *scratch, const Batch *batch, size_t index,
                              RcColumnBuilder *column) {
    options.columns = (ColumnList){.at = options.columns.at + index, .count = 1};
    Str *fields = ARENA_ARRAY(scratch, Str, batch->count);
    TRY(text_encode_rows(&options, scratch, &(Batch){batch->count, 1, batch->columns + index}, fields));
    for (size_t row = 0; row < batch->count; row++) {
        buffer_add(&column->fields, fields[row]);
        add_length(column, fields[row].len);
    }
    return NULL;
}

static Error *add_binary_fields(const WriteSpec *spec, Arena *scratch, const Vector *vector, size_t count,
                                RcColumnBuilder *column) {
    for (size_t row = 0; row < count; row++) {
        size_t start = column->fields.len;
        if (!cell_is_null(vector, row)) {
            lazy_binary_encode(&column->fields, vector, row);
            Str field = str_slice(buffer_str(&column->fields), start, column->fields.len);
            if (vector->type->kind != TYPE_STRING && field.len == 0)
                TRY(format_lossy_value(spec, scratch, vector, row, "as NULL, since it is empty"));
            else if (field.len == 0)
                buffer_add(&column->fields, STR(EMPTY_STRING));
            else if (vector->type->kind == TYPE_STRING && str_equal(field, STR(EMPTY_STRING)))
                TRY(format_lossy_value(spec, scratch, vector, row, "as an empty string"));
        }
        add_length(column, column->fields.len - start);
    }
    return NULL;
}

static void flush_row_group(const SyncWriter *sync, Arena *scratch, RcColumnBuilder *columns, size_t width, size_t rows,
                            Buffer *out) {
    Buffer key = {.arena = scratch}, stored_key = {.arena = scratch}, value = {.arena = scratch};
    writable_put_vint(&key, (int64_t)rows);
    for (RcColumnBuilder *column = columns; column < columns + width; column++) {
        size_t start = value.len;
        sync_writer_compress(sync, buffer_str(&column->fields), &value);
        end_run(column);
        writable_put_vint(&key, (int64_t)(value.len - start));
        writable_put_vint(&key, (int64_t)column->fields.len);
        writable_put_text(&key, buffer_str(&column->lengths));
        column->fields.len = column->lengths.len = 0;
    }
    sync_writer_compress(sync, buffer_str(&key), &stored_key);

    hadoop_add_marker(sync, out);
    writable_put_int(out, (int64_t)(key.len + value.len));
    writable_put_int(out, (int64_t)key.len);
    writable_put_int(out, (int64_t)stored_key.len);
    buffer_add(out, buffer_str(&stored_key));
    buffer_add(out, buffer_str(&value));
}

static Error *encode_block(const WriteSpec *spec, Arena *scratch, BatchList batches, Buffer *out, Arena *file_arena,
                           Block *summary) {
    (void)file_arena, (void)summary;
    const RcWriter *writer = spec->options;
    size_t width = spec->layout.columns.count, rows = 0;
    RcColumnBuilder *columns = ARENA_ARRAY(scratch, RcColumnBuilder, width);
    for (size_t i = 0; i < width; i++) columns[i].fields.arena = columns[i].lengths.arena = scratch;
    Arena *batch_arena = arena_create_child(scratch);

    for (const Batch *batch = batches.at; batch < LIST_END(batches); batch++, arena_reset(batch_arena)) {
        size_t bytes = 0;
        for (size_t i = 0; i < width; i++) {
            TRY(writer->is_text
                    ? add_text_fields(writer->options, batch_arena, batch, i, &columns[i])
                    : error_prefix(add_binary_fields(spec, batch_arena, batch->columns[i], batch->count, &columns[i]),
                                   "cannot write column %.*s", STR_ARG(spec->layout.columns.at[i].name)));
            bytes += columns[i].fields.len;
        }
        rows += batch->count;
        if (bytes < ROW_GROUP_BYTES && batch + 1 < batches.at + batches.count) continue;
        flush_row_group(&writer->sync, batch_arena, columns, width, rows, out);
        rows = 0;
    }
    return NULL;
}

const Container CONTAINER_RCFILE = {
    .name = "rcfile",
    .input_format = "org.apache.hadoop.hive.ql.io.RCFileInputFormat",
    .output_format = "org.apache.hadoop.hive.ql.io.RCFileOutputFormat",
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
