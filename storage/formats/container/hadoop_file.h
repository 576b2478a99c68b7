/* hadoop_file.h: SequenceFile, and RCFile, which began as a kind of SequenceFile and shares its header and its way of
 * marking blocks: a length of -1 announces a sync marker. */
#pragma once

#include "storage/formats/container/sync_file.h"

extern const Container CONTAINER_SEQUENCE_FILE, CONTAINER_RCFILE;

#define SEQUENCE_FILE_MAGIC "SEQ\6"
#define RCFILE_MAGIC "RCF\1"

typedef struct {
    bool is_rcfile;
    Str value_class;
    bool compresses_blocks; /* rather than single records */
    PropertyList metadata;
    const Type *stored_types; /* a struct of the columns; NULL if the file does not say */
} HadoopHeader;

/* Reads the header into the file's arena, sets its codec, and moves to the split's first block. */
HadoopHeader hadoop_read_header(SyncFile *file);
/* LazyBinary values do not say what they are, so hivelet's files list their types. A column whose type has since been
 * altered is decoded as this type, and then converted. */
const Type *hadoop_stored_type(const HadoopHeader *header, size_t column, const Type *declared);
/* Converts such values as `evolve` does, but a decimal that is read as text keeps its zeros, as in a file of text. */
Vector *hadoop_convert(Arena *arena, Vector *stored, size_t count, const Type *declared);
/* Takes the sync marker, if one comes next. Says whether the split goes on. */
bool hadoop_pass_marker(SyncFile *file);

/* A container's `check`, for either kind of SerDe. */
MUST_USE Error *hadoop_check(Arena *arena, const FileLayout *layout);
/* Chooses the codec and makes the header. A SequenceFile that is compressed is so by blocks. */
MUST_USE Error *hadoop_prepare_write(SyncWriter *writer, Arena *arena, const WriteSpec *spec, HadoopHeader header);
void hadoop_add_marker(const SyncWriter *writer, Buffer *out);
