#include "storage/formats/container/sync_file.h"

#include "base/limits.h"
#include "base/os/system.h"

enum { READ_AHEAD_BYTES = 64 << 10 };

_Static_assert((size_t)FIELD_PADDING >= BYTES_SLACK, "one padding serves both");

void sync_file_init(SyncFile *file, Arena *arena, const char *format_name) {
    *file = (SyncFile){.format_name = format_name, .arena = arena_create_child(arena), .buffer.arena = arena};
}

bool sync_file_open(SyncFile *file, const Split *split) {
    arena_reset(file->arena);
    file->split = *split;
    file->offset = file->buffer_offset = file->buffer.len = 0;
    file->codec = CODEC_NONE;
    file->ended = split->start >= MIN_OF(split->end, split->file->size);
    if (!file->ended) sticky_set(&file->sticky, fs_open(file->arena, split->file->path.ptr, FS_READ, &file->file));
    return sync_file_has_more(file);
}

bool sync_file_has_more(const SyncFile *file) {
    return !file->ended && !file->sticky.error && file->offset < file->split.file->size;
}

Error *sync_file_error(SyncFile *file) {
    Error *error = file->sticky.error;
    if (LIKELY(!error)) return NULL;
    file->sticky.error = NULL;
    file->ended = true;
    return error_prefix(error, "cannot read %s as %s", file->split.file->path.ptr, file->format_name);
}

void sync_file_refuse(SyncFile *file) {
    sticky_set(&file->sticky, error_hint(error_new(ERROR_DATA, "it is not in that format"),
                                         "load it into a table of its own format, and INSERT ... SELECT from there"));
}

ByteReader sync_file_peek(SyncFile *file, uint64_t size) {
    uint64_t file_size = file->split.file->size, left = file_size - MIN_OF(file->offset, file_size);
    size = MIN_OF(size, left);
    if (size > LIMIT_BLOCK_BYTES)
        sticky_set(&file->sticky, error_new(ERROR_LIMIT, "a block is larger than %zu MiB", LIMIT_BLOCK_BYTES >> 20));
    if (file->sticky.error || size == 0) return byte_reader((Str){0}, &file->sticky);

    Buffer *buffer = &file->buffer;
    if (file->offset < file->buffer_offset || file->offset + size > file->buffer_offset + buffer->len) {
        size_t wanted = MIN_OF(MAX_OF(size, READ_AHEAD_BYTES), left);
        buffer->len = 0;
        sticky_set(&file->sticky,
                   fs_read_exactly(file->file, file->offset, buffer_reserve(buffer, wanted + FIELD_PADDING), wanted));
        buffer->len = wanted;
        file->buffer_offset = file->offset;
    }
    return byte_reader((Str){buffer->ptr + (file->offset - file->buffer_offset), size}, &file->sticky);
}

Str sync_file_take(SyncFile *file, uint64_t size) {
    if (file->offset > file->split.file->size || size > file->split.file->size - file->offset)
        sticky_damaged(&file->sticky, "it ends too soon");
    ByteReader input = sync_file_peek(file, size);
    Str bytes = bytes_take(&input, size);
    file->offset += bytes.len;
    return bytes;
}

int64_t sync_file_number(SyncFile *file, int64_t (*take)(ByteReader *)) {
    ByteReader input = sync_file_peek(file, LONGEST_VARINT);
    const uint8_t *start = input.at;
    int64_t number = take(&input);
    file->offset += bytes_since(&input, start).len;
    return number;
}

Str sync_file_decompress(SyncFile *file, Str stored, Buffer *plain) {
    if (file->codec == CODEC_NONE) return stored;
    if (!file->sticky.error) sticky_set(&file->sticky, codec_decompress_all(file->codec, file->arena, stored, plain));
    if (file->sticky.error) plain->len = 0;
    buffer_reserve(plain, FIELD_PADDING);
    return buffer_str(plain);
}

void sync_file_take_marker(SyncFile *file) {
    file->ended |= file->offset >= file->split.end;
    if (!str_equal(sync_file_take(file, SYNC_MARKER_BYTES), (Str){file->marker, SYNC_MARKER_BYTES}))
        sticky_damaged(&file->sticky, "a sync marker is missing");
}

void sync_file_find_first_block(SyncFile *file) {
    Str marker = sync_file_take(file, SYNC_MARKER_BYTES);
    str_put(file->marker, marker);
    if (file->split.start == 0) return;

    /* The windows overlap, so that a marker is whole in one of them. */
    for (file->offset = MAX_OF(file->offset, file->split.start);
         file->offset < file->split.end && sync_file_has_more(file);
         file->offset += READ_AHEAD_BYTES - SYNC_MARKER_BYTES) {
        ByteReader window = sync_file_peek(file, READ_AHEAD_BYTES);
        size_t found = str_find(bytes_take(&window, bytes_left(&window)), (Str){file->marker, SYNC_MARKER_BYTES});
        if (found == STR_NOT_FOUND) continue;
        file->offset += found;
        sync_file_take_marker(file);
        return;
    }
    file->ended = true;
}

void sync_writer_init(SyncWriter *writer, Arena *arena) {
    uint64_t marker[] = {system_random(), system_random()};
    *writer = (SyncWriter){.header.arena = arena};
    memcpy(writer->marker, marker, sizeof writer->marker);
}

void sync_writer_compress(const SyncWriter *writer, Str plain, Buffer *out) {
    buffer_add(out, codec_file_header(writer->codec));
    codec_compress(writer->codec, plain, out);
    buffer_add(out, codec_file_trailer(writer->codec));
}

void sync_writer_add_marker(const SyncWriter *writer, Buffer *out) {
    buffer_add_bytes(out, writer->marker, sizeof writer->marker);
}

Error *sync_writer_header(const WriteSpec *spec, Buffer *out) {
    const SyncWriter *writer = spec->options;
    buffer_add(out, buffer_str(&writer->header));
    sync_writer_add_marker(writer, out);
    return NULL;
}

Error *sync_writer_footer(const WriteSpec *spec, const Block *blocks, size_t block_count, Buffer *out) {
    (void)spec, (void)blocks, (void)block_count, (void)out;
    return NULL;
}
