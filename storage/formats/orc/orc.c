#include "storage/formats/columnar/columnar.h"
#include "storage/formats/orc/stripe.h"
#include "storage/formats/orc/write.h"

static Error *reader_create(Arena *arena, const ReadSpec *spec, Reader **out) {
    static const ColumnarOps ops = {.name = "ORC",
                                    .magic = ORC_MAGIC,
                                    .read_footer = orc_read_footer,
                                    .column_statistics = orc_column_statistics,
                                    .column_index = orc_column_index,
                                    .dictionary_size = orc_dictionary_size,
                                    .column_open = orc_column_open,
                                    .column_read = orc_column_read};
    *out = block_reader_create(arena, spec, &ops);
    return NULL;
}

const Container CONTAINER_ORC = {
    .name = "orc",
    .input_format = "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat",
    .output_format = "org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat",
    .writes_blocks = true,
    .resolves_schema = true,
    .skips_rows = true,
    .check = orc_check,
    .can_split = container_always_splits,
    .reader_create = reader_create,
    .reader_start = block_reader_start,
    .reader_next = block_reader_next,
    .reader_column = block_reader_column,
    .reader_indexes = block_reader_indexes,
    .reader_position = block_reader_position,
    .reader_summarize = block_reader_summarize,
    .prepare_write = orc_prepare_write,
    .encode_block = orc_encode_block,
    .encode_header = orc_encode_header,
    .encode_footer = orc_encode_footer,
};
