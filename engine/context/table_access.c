#include "engine/context/table_access.h"

TableAccess context_table_access(const Context *context) {
    const Settings *settings = context->settings;
    Str orc_compression = settings_get(settings, "orc.compress");
    FormatSettings formats = {
        .time_zone = settings_get(settings, "hive.local.time.zone"),
        .compress_output = settings_bool(settings, "hive.exec.compress.output"),
        .output_codec = settings_get(settings, "mapreduce.output.fileoutputformat.compress.codec"),
        .orc_compression =
            orc_compression.len ? orc_compression : settings_get(settings, "hive.exec.orc.default.compress"),
        .parquet_compression = settings_get(settings, "parquet.compression"),
        .allows_lossy_values = !settings_bool(settings, "hivelet.insert.check"),
        .avro_compression = settings_get(settings, "avro.output.codec"),
        .orc_by_name = !settings_bool(settings, "orc.force.positional.evolution"),
        .parquet_by_position = settings_bool(settings, "parquet.column.index.access"),
        .julian_calendar = settings_hive_version(settings) < 4,
        .extended_booleans = settings_bool(settings, "hive.lazysimple.extended_boolean_literal"),
        .record_delimiter = settings_get(settings, "textinputformat.record.delimiter"),
    };
    return (TableAccess){context->warehouse, formats};
}
