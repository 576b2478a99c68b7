#include "storage/formats/container/hadoop_file.h"

#include "storage/formats/columnar/schema_evolution.h"
#include "storage/formats/columnar/shred.h"
#include "storage/formats/serde/writable.h"

#define COLUMN_TYPES_KEY "hivelet.column.types"

enum { MARKER_FOLLOWS = -1 };

static Str take_text(SyncFile *file) {
    return str_copy(file->arena, sync_file_take(file, (uint64_t)sync_file_number(file, writable_vint)));
}

static bool take_flag(SyncFile *file) {
    return str_equal(sync_file_take(file, 1), STR("\1"));
}

HadoopHeader hadoop_read_header(SyncFile *file) {
    Str magic = sync_file_take(file, MIN_OF(strlen(RCFILE_MAGIC), file->split.file->size));
    bool has_classes = str_is(magic, SEQUENCE_FILE_MAGIC);
    HadoopHeader header = {.is_rcfile = str_is(magic, RCFILE_MAGIC)};
    if (!has_classes && !header.is_rcfile) sync_file_refuse(file);

    if (has_classes) {
        header.is_rcfile = str_ends_with(take_text(file), STR("RCFile$KeyBuffer"));
        header.value_class = take_text(file);
    }
    bool is_compressed = take_flag(file);
    header.compresses_blocks = has_classes && take_flag(file);
    if (is_compressed) {
        Codec codec;
        sticky_set(&file->sticky, codec_of_class(take_text(file), &codec));
        if (!file->sticky.error) file->codec = codec;
    }

    for (int64_t left = sync_file_number(file, writable_int); left > 0 && !file->sticky.error; left--) {
        Str key = take_text(file);
        LIST_PUSH(file->arena, &header.metadata, (Property){key, take_text(file)});
    }
    Str types = property_get(header.metadata, COLUMN_TYPES_KEY);
    if (types.ptr) sticky_set(&file->sticky, type_parse(file->arena, types, &header.stored_types));
    sync_file_find_first_block(file);
    return header;
}

static bool can_convert(const Type *stored, const Type *declared) {
    if (!type_is_nested(stored)) return evolution_allows(stored, declared);
    bool can = stored->kind == declared->kind && stored->child_count == declared->child_count;
    for (size_t i = 0; can && i < stored->child_count; i++)
        can = can_convert(stored->children[i], declared->children[i]);
    return can;
}

const Type *hadoop_stored_type(const HadoopHeader *header, size_t column, const Type *declared) {
    const Type *row = header->stored_types;
    const Type *stored =
        row && row->kind == TYPE_STRUCT && column < row->child_count ? row->children[column] : declared;
    return !type_equal(stored, declared) && can_convert(stored, declared) ? stored : declared;
}

Vector *hadoop_convert(Arena *arena, Vector *stored, size_t count, const Type *declared) {
    bool keeps_zeros = stored->type->kind == TYPE_DECIMAL && type_is_text(declared);
    return stored->type == declared || keeps_zeros ? stored : evolve(arena, stored, count, declared);
}

bool hadoop_pass_marker(SyncFile *file) {
    while (sync_file_has_more(file)) {
        ByteReader input = sync_file_peek(file, sizeof(int32_t));
        if (writable_int(&input) != MARKER_FOLLOWS) break;
        file->offset += sizeof(int32_t);
        sync_file_take_marker(file);
    }
    return sync_file_has_more(file);
}

Error *hadoop_check(Arena *arena, const FileLayout *layout) {
    if (layout->format->serde->text) return text_options_check(arena, layout);
    return shred_check_columns(arena, layout->columns, "LazyBinary");
}

Error *hadoop_prepare_write(SyncWriter *writer, Arena *arena, const WriteSpec *spec, HadoopHeader header) {
    const FormatSettings *settings = &spec->layout.settings;
    TRY(hadoop_check(arena, &spec->layout));
    sync_writer_init(writer, arena);
    if (settings->compress_output) TRY(codec_of_class(settings->output_codec, &writer->codec));

    StrList types = {0};
    for (size_t i = 0; i < spec->layout.columns.count; i++)
        LIST_PUSH(arena, &types,
                  str_format(arena, "c%zu:%s", i, type_quoted_name(arena, spec->layout.columns.at[i].type).ptr));
    if (!spec->layout.format->serde->text)
        property_set(arena, &header.metadata, STR(COLUMN_TYPES_KEY),
                     str_format(arena, "struct<%s>", str_join(arena, types, ",").ptr));

    Buffer *out = &writer->header;
    buffer_add(out, header.is_rcfile ? STR(RCFILE_MAGIC) : STR(SEQUENCE_FILE_MAGIC));
    if (!header.is_rcfile) {
        writable_put_text(out, STR("org.apache.hadoop.io.BytesWritable")); /* the keys, which Hive leaves empty */
        writable_put_text(out, header.value_class);
    }
    buffer_repeat(out, (char)settings->compress_output, header.is_rcfile ? 1 : 2);
    if (settings->compress_output) writable_put_text(out, str_from(codec_class(writer->codec)));

    writable_put_int(out, (int64_t)header.metadata.count);
    for (size_t i = 0; i < header.metadata.count; i++) {
        writable_put_text(out, header.metadata.at[i].key);
        writable_put_text(out, header.metadata.at[i].value);
    }
    return NULL;
}

void hadoop_add_marker(const SyncWriter *writer, Buffer *out) {
    writable_put_int(out, MARKER_FOLLOWS);
    sync_writer_add_marker(writer, out);
}
