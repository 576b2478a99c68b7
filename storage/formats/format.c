#include "storage/formats/format.h"

#include "base/text/utf8.h"
#include "base/types/convert.h"
#include "storage/formats/columnar/columnar.h"
#include "storage/formats/container/avro_file.h"
#include "storage/formats/container/hadoop_file.h"
#include "storage/formats/container/text.h"
#include "storage/formats/serde/avro_schema.h"
#include "storage/formats/serde/lazy_binary.h"

#include <stdarg.h>
#include <stdio.h>

static const SerDe SERDE_ORC = {.class_name = "org.apache.hadoop.hive.ql.io.orc.OrcSerde"};
static const SerDe SERDE_PARQUET = {.class_name = "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe",
                                    .by_name = true};

/* The first row of a container has its usual SerDe, and the first row of a SerDe its usual container. */
static const Format FORMATS[] = {
    {&CONTAINER_TEXT, &SERDE_LAZY_SIMPLE},
    {&CONTAINER_TEXT, &SERDE_MULTI_DELIMIT},
    {&CONTAINER_TEXT, &SERDE_OPEN_CSV},
    {&CONTAINER_TEXT, &SERDE_JSON},
    {&CONTAINER_TEXT, &SERDE_HCATALOG_JSON},
    {&CONTAINER_TEXT, &SERDE_OPENX_JSON},
    {&CONTAINER_TEXT, &SERDE_REGEX},
    {&CONTAINER_LZO_TEXT, &SERDE_LAZY_SIMPLE},
    {&CONTAINER_LZO_TEXT, &SERDE_MULTI_DELIMIT},
    {&CONTAINER_LZO_TEXT, &SERDE_OPEN_CSV},
    {&CONTAINER_LZO_TEXT, &SERDE_JSON},
    {&CONTAINER_LZO_TEXT, &SERDE_HCATALOG_JSON},
    {&CONTAINER_LZO_TEXT, &SERDE_OPENX_JSON},
    {&CONTAINER_LZO_TEXT, &SERDE_REGEX},
    {&CONTAINER_SEQUENCE_FILE, &SERDE_LAZY_SIMPLE},
    {&CONTAINER_SEQUENCE_FILE, &SERDE_MULTI_DELIMIT},
    {&CONTAINER_SEQUENCE_FILE, &SERDE_OPEN_CSV},
    {&CONTAINER_SEQUENCE_FILE, &SERDE_JSON},
    {&CONTAINER_SEQUENCE_FILE, &SERDE_HCATALOG_JSON},
    {&CONTAINER_SEQUENCE_FILE, &SERDE_OPENX_JSON},
    {&CONTAINER_SEQUENCE_FILE, &SERDE_REGEX},
    {&CONTAINER_SEQUENCE_FILE, &SERDE_LAZY_BINARY},
    {&CONTAINER_RCFILE, &SERDE_LAZY_BINARY_COLUMNAR},
    {&CONTAINER_RCFILE, &SERDE_COLUMNAR},
    {&CONTAINER_AVRO, &SERDE_AVRO},
    {&CONTAINER_ORC, &SERDE_ORC},
    {&CONTAINER_PARQUET, &SERDE_PARQUET},
};

/* Other names of containers and SerDes. */
static const struct {
    const char *other, *usual;
} ALIASES[] = {
    {"jsonfile", "textfile"},
    {"avrofile", "avro"},
    {"orcfile", "orc"},
    {"parquetfile", "parquet"},
    {".CSVSerde", ".OpenCSVSerde"},
    {".DeprecatedParquetInputFormat", "parquet"},
    {".DeprecatedParquetOutputFormat", ".MapredParquetOutputFormat"},
    {".IgnoreKeyTextOutputFormat", ".HiveIgnoreKeyTextOutputFormat"},
    {".TextOutputFormat", ".HiveIgnoreKeyTextOutputFormat"},
    {".SequenceFileOutputFormat", ".HiveSequenceFileOutputFormat"},
};

/* A class's own name, with the dot before it. */
static Str without_package(Str name) {
    const char *dot = name.len ? memrchr(name.ptr, '.', name.len) : NULL;
    return dot ? str_slice(name, (size_t)(dot - name.ptr), name.len) : name;
}

static bool is_named(const char *own_name, Str name) {
    name = without_package(name);
    for (size_t i = 0; i < COUNT_OF(ALIASES); i++)
        if (str_is_nocase(name, ALIASES[i].other)) name = str_from(ALIASES[i].usual);
    return str_equal_nocase(name, without_package(str_from(own_name)));
}

/* The first format of that container and that SerDe, where an empty name matches any. A SerDe of the very class is
 * preferred to one of another package. */
static const Format *find_pair(Str container, Str serde) {
    const Format *found = NULL;
    for (const Format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++) {
        if (container.len && !is_named(format->container->name, container) &&
            !is_named(format->container->input_format, container))
            continue;
        if (serde.len == 0 || str_is_nocase(serde, format->serde->class_name)) return format;
        if (!found && is_named(format->serde->class_name, serde)) found = format;
    }
    return found;
}

Error *format_choose(Str container, Str serde, const Format **out) {
    if (serde.len == 0 && str_is_nocase(container, "jsonfile")) serde = str_from(SERDE_JSON.class_name);
    *out = find_pair(container, serde);
    if (*out) return NULL;

    const Format *of_container = find_pair(container, STR("")), *of_serde = find_pair(STR(""), serde);
    if (!of_container)
        return error_hint(error_new(ERROR_UNSUPPORTED, "the file format %.*s is not supported", STR_ARG(container)),
                          "hivelet has TEXTFILE, JSONFILE, SEQUENCEFILE, RCFILE, AVRO, ORC and PARQUET");
    if (!of_serde)
        return error_hint(error_new(ERROR_UNSUPPORTED, "the SerDe %.*s is not supported", STR_ARG(serde)),
                          "hivelet has the SerDes of its file formats, and the CSV, JSON, Regex and MultiDelimit ones");
    return error_hint(error_new(ERROR_SEMANTIC, "the SerDe %.*s cannot read files that are stored as %s",
                                STR_ARG(serde), of_container->container->name),
                      "leave out the SerDe, or use STORED AS %s", of_serde->container->name);
}

const Format *format_find(Str name_or_class) {
    const Format *format;
    error_free(format_choose(name_or_class, STR(""), &format));
    return format ? format : find_pair(STR(""), name_or_class);
}

Error *format_with_serde(const Format *format, Str serde, const Format **out) {
    *out = find_pair(str_from(format->container->name), serde);
    return *out ? NULL : format_choose(STR(""), serde, out);
}

Error *format_check_output_class(const Format *format, Str output_class) {
    if (is_named(format->container->output_format, output_class)) return NULL;
    return error_hint(
        error_new(ERROR_UNSUPPORTED, "the output format %.*s is not supported for these files", STR_ARG(output_class)),
        "use %s", format->container->output_format);
}

Str format_schema_url(const Format *format, PropertyList properties) {
    Str literal = property_get(properties, "avro.schema.literal"), url = property_get(properties, "avro.schema.url");
    bool has_literal = literal.len && !str_is(literal, "none");
    return format->serde->schema_columns && !has_literal && !str_is(url, "none") ? url : STR("");
}

void bad_values_add(BadValues *values, size_t count, const char *format, ...) {
    if (!values || atomic_fetch_add(&values->count, count) != 0) return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(values->first, sizeof values->first, format, arguments);
    va_end(arguments);
}

Error *format_lossy_value(const WriteSpec *spec, Arena *scratch, const Vector *vector, size_t row,
                          const char *outcome) {
    enum { SHOWN_CHARACTERS = 60 };
    if (!spec->lossy_values) return NULL;
    Buffer text = {.arena = scratch};
    cell_print_json(&text, vector, row);
    Str shown = utf8_prefix(buffer_str(&text), SHOWN_CHARACTERS);

    if (spec->layout.settings.allows_lossy_values) {
        bad_values_add(spec->lossy_values, 1, "%.*s, %s", STR_ARG(shown), outcome);
        return NULL;
    }
    return error_hint(error_new(ERROR_DATA, "the value %.*s would read back %s", STR_ARG(shown), outcome),
                      "use STORED AS ORC; or to store it as Hive does, SET hivelet.insert.check=false");
}

bool container_always_splits(const ReadSpec *spec, const DataFile *file) {
    (void)spec, (void)file;
    return true;
}

bool property_flag(PropertyList properties, const char *key, bool fallback) {
    Str value = property_get(properties, key);
    return value.ptr ? str_is_nocase(str_trim(value), "true") : fallback;
}
