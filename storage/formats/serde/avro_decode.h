/* avro_decode.h: reads values in Avro's binary encoding. They have no tags, so only the writer's schema says where one
 * ends:
 *
 *     int, long, enum    a zigzag varint         string, bytes    a length, and the bytes
 *     record             its fields in order     union            the number of the branch, and its value
 *     array, map         runs of items, each after its count, until a count of 0
 *
 * Reading by a table's columns instead is what the specification calls schema resolution: fields are matched by name,
 * those that the table lacks are passed over, and those that the file lacks take the table's defaults. */
#pragma once

#include "storage/formats/columnar/time_rebase.h"
#include "storage/formats/serde/avro_schema.h"
#include "storage/formats/wire/bytes.h"

static inline int64_t avro_long(ByteReader *input) {
    return unzigzag(bytes_varint(input));
}

static ALWAYS_INLINE Str avro_bytes(ByteReader *input) {
    /* Nothing after a string can be found until its length is known, so a length of one byte has a shortcut. */
    bool is_short = (*input->at & 0x81) == 0;
    return bytes_take(input, LIKELY(is_short) ? bytes_byte(input) >> 1 : (uint64_t)avro_long(input));
}

/* How the values of one stored type become those of a column, or of a part of one. */
typedef struct AvroResolution AvroResolution;
struct AvroResolution {
    const AvroType *stored; /* NULL for a field that the file lacks, and that has no default */
    const AvroType *bare;   /* the same without its union with null */
    int64_t branch;         /* and its number in that union */
    const Type *type;       /* in the declared shape, with the stored scalars */
    size_t field;           /* in a record: the position of the stored field, or STR_NOT_FOUND */
    Str default_bytes;      /* what is decoded in place of a field that the file lacks */
    AvroResolution *children;
    size_t *targets; /* record: for each stored field, the child that it fills, or STR_NOT_FOUND */
};

/* Resolves one of a row's or a struct's fields against a stored record. `stated` is the table's schema of the same
 * record, or NULL. */
MUST_USE Error *avro_resolve_field(Arena *arena, const AvroType *stored, const AvroType *stated, Column declared,
                                   size_t position, AvroResolution *out);

/* Passes over `count` records. Where starts[f] is not NULL, starts[f][r] gets the start of field f of record r. */
void avro_find_fields(ByteReader *input, const AvroType *record, size_t count, const uint8_t **const *starts);

typedef struct {
    Arena *arena; /* of the vector */
    TimeRebase rebase;
} AvroDecoder;

/* The values that start at the chosen ones of some places in the input, as a vector of resolution->type. Strings borrow
 * the input. */
Vector *avro_decode_column(const AvroDecoder *decoder, const AvroResolution *resolution, ByteReader input,
                           const uint8_t *const *starts, Selection rows);
/* Puts the entries of each map, at any depth, in the order in which Hive gives them. */
void avro_order_maps(Arena *arena, Vector *vector, size_t count);
