/* avro_schema.h: Avro's schemas, which are JSON, and the Hive types that they stand for. A schema lives in an arena and
 * never changes. One that comes from a file is not trusted. */
#pragma once

#include "storage/formats/format.h"

extern const SerDe SERDE_AVRO;

typedef enum {
    AVRO_NULL,
    AVRO_BOOLEAN,
    AVRO_INT,
    AVRO_LONG,
    AVRO_FLOAT,
    AVRO_DOUBLE,
    AVRO_BYTES,
    AVRO_STRING,
    AVRO_RECORD, /* from here on, a type needs more than its name */
    AVRO_ENUM,
    AVRO_FIXED,
    AVRO_ARRAY,
    AVRO_MAP,
    AVRO_UNION,
} AvroKind;

typedef struct AvroType AvroType;

/* A record's field, a union's branch, an enum's symbol, or the one member of an array or a map. */
typedef struct {
    const AvroType *type;
    Str name, doc;
    Str default_json; /* ptr is NULL if there is none */
    StrList aliases;
} AvroMember;

/* A named type may be used many times, and inside itself. */
struct AvroType {
    AvroKind kind;
    LIST(AvroMember) members;
    size_t size;   /* of a boolean, a float, a double or a fixed */
    bool is_empty; /* its values take no bytes */
    /* What its logical type, if any, makes of a scalar. */
    const Type *scalar;
    int64_t ticks_per_second; /* timestamp */
    bool is_local;            /* timestamp: a time on a clock, rather than an instant */
};

/* The schema must be of a record. */
MUST_USE Error *avro_parse_schema(Arena *arena, Str json, const AvroType **out);
/* The schema that a table states in avro.schema.literal or avro.schema.url; empty if it has none. */
Str avro_stated_schema(const FileLayout *layout);
/* The schema that Hive gives a table which states none: any value may be NULL. */
MUST_USE Error *avro_schema_of_columns(Arena *arena, ColumnList columns, Str *out);

/* T for the unions [T], ["null", T] and [T, "null"], and otherwise the type itself. */
const AvroType *avro_without_null(const AvroType *type);
/* The position of a record's field, ignoring case, or STR_NOT_FOUND. The search starts at `likely`. */
size_t avro_find_field(const AvroType *record, Str name, size_t likely);
