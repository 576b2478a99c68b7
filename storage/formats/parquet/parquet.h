/* parquet.h: the numbers of the Parquet format, as far as we use them. Names follow apache/parquet-format's
 * parquet.thrift.
 *
 *     "PAR1"  row group ...  page indexes  FileMetaData  its length in 4 bytes  "PAR1"
 *
 * A row group has a column chunk for each leaf of the schema. A chunk is a dictionary page, perhaps, and data pages,
 * each after a header and compressed on its own.
 *
 * Nested values are shredded into their leaves as in Dremel (Melnik and others, 2010). Each entry of a leaf has two
 * levels. Its definition level counts the optional or repeated fields on its path that are present, and its repetition
 * level says in which list on that path it is a further item, 0 being a new row. For an array<int>:
 *
 *     row          repetition  definition  value
 *     [7, NULL]        0           3         7       the array, an item and its value are present
 *                      1           2                 a further item, which is NULL
 *     []               0           1                 the array is present, but has no item
 *     NULL             0           0 */
#pragma once

#include "storage/formats/columnar/named_codec.h"

#define PARQUET_MAGIC "PAR1"

typedef enum {
    PHYSICAL_BOOLEAN,
    PHYSICAL_INT32,
    PHYSICAL_INT64,
    PHYSICAL_INT96,
    PHYSICAL_FLOAT,
    PHYSICAL_DOUBLE,
    PHYSICAL_BYTE_ARRAY,
    PHYSICAL_FIXED_LEN_BYTE_ARRAY,
} PhysicalType;

enum { REPETITION_REQUIRED, REPETITION_OPTIONAL, REPETITION_REPEATED };
enum { PAGE_DATA = 0, PAGE_DICTIONARY = 2, PAGE_DATA_V2 = 3 };

/* The older way to say what a physical type stands for. LogicalType is the newer. */
enum {
    CONVERTED_NONE = -1,
    CONVERTED_UTF8,
    CONVERTED_MAP,
    CONVERTED_LIST = 3,
    CONVERTED_DECIMAL = 5,
    CONVERTED_DATE,
    CONVERTED_TIME_MILLIS,
    CONVERTED_TIME_MICROS,
    CONVERTED_TIMESTAMP_MILLIS,
    CONVERTED_TIMESTAMP_MICROS,
    CONVERTED_UINT_8,
    CONVERTED_UINT_64 = 14,
    CONVERTED_INT_8,
    CONVERTED_INT_16,
    CONVERTED_INTERVAL = 21,
};

enum {
    ENCODING_PLAIN = 0,
    ENCODING_PLAIN_DICTIONARY = 2,
    ENCODING_RLE,
    ENCODING_BIT_PACKED,
    ENCODING_DELTA_BINARY_PACKED,
    ENCODING_DELTA_LENGTH_BYTE_ARRAY,
    ENCODING_DELTA_BYTE_ARRAY,
    ENCODING_RLE_DICTIONARY,
    ENCODING_BYTE_STREAM_SPLIT,
};

/* The first is the default, as in Hive. The old LZ4 is written as LZ4_RAW, since readers disagree about its frames. */
static const NamedCodec PARQUET_CODECS[] = {
    {"UNCOMPRESSED", CODEC_NONE, 0},
    {"SNAPPY", CODEC_SNAPPY, 1},
    {"GZIP", CODEC_GZIP, 2},
    {"LZO", CODEC_HADOOP_LZO, 3},
    {"BROTLI", CODEC_BROTLI, 4},
    {"ZSTD", CODEC_ZSTD, 6},
    {"LZ4", CODEC_LZ4, 7},
    {"LZ4_RAW", CODEC_LZ4, 7},
    {"LZ4_HADOOP", CODEC_HADOOP_LZ4, 5},
    {"NONE", CODEC_NONE, 0},
    {0},
};

/* The fields of each struct. */

/* FileMetaData, KeyValue and ColumnOrder. */
enum {
    FILE_VERSION = 1,
    FILE_SCHEMA,
    FILE_NUM_ROWS,
    FILE_ROW_GROUPS,
    FILE_KEY_VALUE_METADATA,
    FILE_CREATED_BY,
    FILE_COLUMN_ORDERS,
};
enum { KEY_VALUE_KEY = 1, KEY_VALUE_VALUE };
enum { COLUMN_ORDER_TYPE_ORDER = 1 };

/* SchemaElement, LogicalType and its members. */
enum {
    SCHEMA_TYPE = 1,
    SCHEMA_TYPE_LENGTH,
    SCHEMA_REPETITION_TYPE,
    SCHEMA_NAME,
    SCHEMA_NUM_CHILDREN,
    SCHEMA_CONVERTED_TYPE,
    SCHEMA_SCALE,
    SCHEMA_PRECISION,
    SCHEMA_LOGICAL_TYPE = 10,
};
enum {
    LOGICAL_STRING = 1,
    LOGICAL_DECIMAL = 5,
    LOGICAL_DATE,
    LOGICAL_TIME,
    LOGICAL_TIMESTAMP,
    LOGICAL_INTEGER = 10,
    LOGICAL_UNKNOWN,
    LOGICAL_UUID = 14,
    LOGICAL_FLOAT16,
};
enum { DECIMAL_TYPE_SCALE = 1, DECIMAL_TYPE_PRECISION };
enum { INT_TYPE_IS_SIGNED = 2 };
enum { TIME_TYPE_IS_ADJUSTED_TO_UTC = 1, TIME_TYPE_UNIT }; /* and TimestampType */
enum { TIME_UNIT_MILLIS = 1, TIME_UNIT_MICROS, TIME_UNIT_NANOS };

/* RowGroup, ColumnChunk, ColumnMetaData and Statistics. */
enum { ROW_GROUP_COLUMNS = 1, ROW_GROUP_TOTAL_BYTE_SIZE, ROW_GROUP_NUM_ROWS };
enum {
    CHUNK_FILE_PATH = 1,
    CHUNK_FILE_OFFSET,
    CHUNK_META_DATA,
    CHUNK_OFFSET_INDEX_OFFSET,
    CHUNK_OFFSET_INDEX_LENGTH,
    CHUNK_COLUMN_INDEX_OFFSET,
    CHUNK_COLUMN_INDEX_LENGTH,
    CHUNK_CRYPTO_METADATA,
};
enum {
    COLUMN_TYPE = 1,
    COLUMN_ENCODINGS,
    COLUMN_PATH_IN_SCHEMA,
    COLUMN_CODEC,
    COLUMN_NUM_VALUES,
    COLUMN_TOTAL_UNCOMPRESSED_SIZE,
    COLUMN_TOTAL_COMPRESSED_SIZE,
    COLUMN_DATA_PAGE_OFFSET = 9,
    COLUMN_DICTIONARY_PAGE_OFFSET = 11,
    COLUMN_STATISTICS,
};
enum {
    STATISTICS_MAX = 1, /* this pair is the legacy one, which orders bytes and integers as if they were signed */
    STATISTICS_MIN,
    STATISTICS_NULL_COUNT,
    STATISTICS_DISTINCT_COUNT,
    STATISTICS_MAX_VALUE,
    STATISTICS_MIN_VALUE,
};

/* ColumnIndex, OffsetIndex and PageLocation: the page index. */
enum {
    COLUMN_INDEX_NULL_PAGES = 1,
    COLUMN_INDEX_MIN_VALUES,
    COLUMN_INDEX_MAX_VALUES,
    COLUMN_INDEX_BOUNDARY_ORDER,
    COLUMN_INDEX_NULL_COUNTS,
};
enum { BOUNDARY_ORDER_UNORDERED = 0 };
enum { OFFSET_INDEX_PAGE_LOCATIONS = 1 };
enum { PAGE_LOCATION_OFFSET = 1, PAGE_LOCATION_COMPRESSED_PAGE_SIZE, PAGE_LOCATION_FIRST_ROW_INDEX };

/* PageHeader, DataPageHeader (whose first two fields a DictionaryPageHeader shares) and DataPageHeaderV2. */
enum {
    PAGE_HEADER_TYPE = 1,
    PAGE_HEADER_UNCOMPRESSED_PAGE_SIZE,
    PAGE_HEADER_COMPRESSED_PAGE_SIZE,
    PAGE_HEADER_CRC,
    PAGE_HEADER_DATA_PAGE,
    PAGE_HEADER_DICTIONARY_PAGE = 7,
    PAGE_HEADER_DATA_PAGE_V2,
};
enum {
    DATA_PAGE_NUM_VALUES = 1,
    DATA_PAGE_ENCODING,
    DATA_PAGE_DEFINITION_LEVEL_ENCODING,
    DATA_PAGE_REPETITION_LEVEL_ENCODING,
};
enum {
    DATA_PAGE_V2_ENCODING = 4,
    DATA_PAGE_V2_DEFINITION_LEVELS_BYTE_LENGTH,
    DATA_PAGE_V2_REPETITION_LEVELS_BYTE_LENGTH,
    DATA_PAGE_V2_IS_COMPRESSED,
};

/* An INT96 timestamp is the nanoseconds of a day, then the day's Julian number. */
enum { JULIAN_DAY_OF_1970 = 2440588 };
