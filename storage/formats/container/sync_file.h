/* sync_file.h: what Avro files, SequenceFiles and RCFiles have in common. None has an index. Instead the writer picks
 * 16 random bytes, the sync marker, and repeats them between blocks, so that a reader can start anywhere and search for
 * the next block:
 *
 *     header  M  block  M  block block  M  block  M  block
 *     |--- split 1 ---------|--- split 2 -----------|-- split 3 --|
 *                1         1     1         2         2               who reads each block
 *
 * The blocks after a marker belong to the split in which the marker starts, and those after the header to the first.
 * Errors are sticky, as in wire/bytes.h. */
#pragma once

#include "base/os/fs.h"
#include "storage/formats/serde/text_serde.h"
#include "storage/formats/wire/bytes.h"

enum { SYNC_MARKER_BYTES = 16 };

/* Reading. One thread uses a SyncFile, for any number of splits in turn. All bytes that it gives are followed by
 * FIELD_PADDING readable ones. */

typedef struct {
    const char *format_name;
    StickyError sticky;
    Arena *arena; /* of the split */
    Split split;
    File *file;
    uint64_t offset; /* of the next byte */
    bool ended;      /* the split has no more blocks */
    Codec codec;
    char marker[SYNC_MARKER_BYTES];
    Buffer buffer; /* bytes that were read ahead, from buffer_offset on */
    uint64_t buffer_offset;
} SyncFile;

void sync_file_init(SyncFile *file, Arena *arena, const char *format_name);
/* Moves to the start of the split's file. False if there is no header to read: Hive leaves empty files for buckets. */
bool sync_file_open(SyncFile *file, const Split *split);
/* Takes the marker that ends the header, and moves to the split's first block. */
void sync_file_find_first_block(SyncFile *file);
/* Takes a marker between blocks, which ends the split if it belongs to the next. */
void sync_file_take_marker(SyncFile *file);
/* Whether a block of the split follows. */
bool sync_file_has_more(const SyncFile *file);
/* Hands on the sticky error, if there is one, with the file's name. */
MUST_USE Error *sync_file_error(SyncFile *file);
/* Records that the file does not start as one of this format does. */
void sync_file_refuse(SyncFile *file);

/* Each of these is valid until the next. A peek gives fewer bytes at the end of the file, and does not move. */
ByteReader sync_file_peek(SyncFile *file, uint64_t size);
Str sync_file_take(SyncFile *file, uint64_t size);
/* Takes a number by one of the functions of bytes.h or lazy_binary.h. */
int64_t sync_file_number(SyncFile *file, int64_t (*take)(ByteReader *));
/* Decompresses some bytes by the file's codec, into `plain` unless there is none. */
Str sync_file_decompress(SyncFile *file, Str stored, Buffer *plain);

/* Writing. */

typedef struct {
    Codec codec;
    char marker[SYNC_MARKER_BYTES];
    Buffer header; /* up to the marker */
} SyncWriter;

void sync_writer_init(SyncWriter *writer, Arena *arena);
/* Adds bytes as a whole compressed stream. */
void sync_writer_compress(const SyncWriter *writer, Str plain, Buffer *out);
void sync_writer_add_marker(const SyncWriter *writer, Buffer *out);
/* A container's encode_header and encode_footer, if its options start with a SyncWriter. */
MUST_USE Error *sync_writer_header(const WriteSpec *spec, Buffer *out);
MUST_USE Error *sync_writer_footer(const WriteSpec *spec, const Block *blocks, size_t block_count, Buffer *out);
