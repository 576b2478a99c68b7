/* named_codec.h: a codec as a table property names it, and as a format numbers it. A list of them starts with the
 * default, and ends with a NULL name. */
#pragma once

#include "storage/formats/format.h"
#include "storage/formats/wire/bytes.h"

typedef struct {
    const char *name;
    Codec codec;
    int number; /* in ORC and Parquet */
} NamedCodec;

/* The codec that the property asks for, or else the setting. */
MUST_USE Error *named_codec_choose(Arena *arena, const NamedCodec *codecs, PropertyList properties, const char *key,
                                   Str setting, const NamedCodec **out);
Codec named_codec_of_number(const NamedCodec *codecs, int64_t number, StickyError *sticky);
