#include "storage/formats/columnar/columnar.h"
#include "storage/formats/parquet/assemble.h"
#include "storage/formats/parquet/footer.h"
#include "storage/formats/parquet/write.h"

static Error *reader_create(Arena *arena, const ReadSpec *spec, Reader **out) {
    static const ColumnarOps ops = {.name = "Parquet",
                                    .magic = PARQUET_MAGIC,
                                    .read_footer = parquet_read_footer,
                                    .column_statistics = parquet_column_statistics,
                                    .column_index = parquet_column_index,
                                    .dictionary_size = parquet_dictionary_size,
                                    .column_open = parquet_column_open,
                                    .column_read = parquet_column_read};
    *out = block_reader_create(arena, spec, &ops);
    return NULL;
}

const Container CONTAINER_PARQUET = {
    .name = "parquet",
    .input_format = "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
    .output_format = "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat",
    .writes_blocks = true,
    .resolves_schema = true,
    .skips_rows = true,
    .check = parquet_check,
    .can_split = container_always_splits,
    .reader_create = reader_create,
    .reader_start = block_reader_start,
    .reader_next = block_reader_next,
    .reader_column = block_reader_column,
    .reader_indexes = block_reader_indexes,
    .reader_position = block_reader_position,
    .reader_summarize = block_reader_summarize,
    .prepare_write = parquet_prepare_write,
    .encode_block = parquet_encode_block,
    .encode_header = parquet_encode_header,
    .encode_footer = parquet_encode_footer,
};
