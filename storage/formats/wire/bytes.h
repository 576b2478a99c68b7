/* bytes.h: numbers in untrusted bytes, and the same numbers written out.
 *
 * Nothing read from a file is trusted, and checking every read where it is made would bury the decoders. So a read past
 * the end gives zeros and sets a sticky error, which stays set. Decoders need only make sure that their loops end, and
 * the reader looks at the error before it hands on any row. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the files' little-endian numbers are copied as they are");

/* Every buffer under a ByteReader has this many more bytes after its end, so that a wide load is safe anywhere. */
enum { BYTES_SLACK = 32 };

/* The first thing found wrong with a file. */
typedef struct {
    Error *error;
} StickyError;

/* Takes the error, which may be NULL. */
static inline void sticky_set(StickyError *sticky, Error *error) {
    if (sticky->error)
        error_free(error);
    else
        sticky->error = error;
}

static inline __attribute__((cold)) void sticky_damaged(StickyError *sticky, const char *what) {
    if (!sticky->error) sticky->error = error_new(ERROR_DATA, "it is damaged (%s)", what);
}

typedef struct {
    const uint8_t *at, *end;
    StickyError *sticky;
} ByteReader;

static inline ByteReader byte_reader(Str bytes, StickyError *sticky) {
    static const uint8_t nothing[BYTES_SLACK];
    const uint8_t *start = bytes.ptr ? (const uint8_t *)bytes.ptr : nothing;
    return (ByteReader){start, start + bytes.len, sticky};
}

static inline size_t bytes_left(const ByteReader *input) {
    return (size_t)(input->end - input->at);
}

/* Whether there is more to read, and any point in reading it. */
static inline bool bytes_more(const ByteReader *input) {
    return input->at < input->end && !input->sticky->error;
}

/* The next `size` bytes, or none if there are fewer. */
static inline Str bytes_take(ByteReader *input, uint64_t size) {
    if (UNLIKELY(size > bytes_left(input))) {
        sticky_damaged(input->sticky, "data ends too soon");
        input->at = input->end;
        size = 0;
    }
    input->at += size;
    return (Str){(const char *)input->at - size, size};
}

/* What has been taken since the reader was at `start`. */
static inline Str bytes_since(const ByteReader *input, const uint8_t *start) {
    return (Str){(const char *)start, (size_t)(input->at - start)};
}

static inline uint64_t load_big(const void *bytes) {
    return __builtin_bswap64(word_at(bytes));
}

static inline double load_float(const char *bytes) {
    float value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

/* An unsigned number of 0 to 8 bytes. */
static inline uint64_t bytes_little(ByteReader *input, size_t size) {
    Str bytes = bytes_take(input, size);
    return bytes.len ? word_at(bytes.ptr) & UINT64_MAX >> (64 - 8 * bytes.len) : 0;
}

static inline uint64_t bytes_big(ByteReader *input, size_t size) {
    Str bytes = bytes_take(input, size);
    return bytes.len ? load_big(bytes.ptr) >> (64 - 8 * bytes.len) : 0;
}

static inline uint8_t bytes_byte(ByteReader *input) {
    Str byte = bytes_take(input, 1);
    return byte.len ? (uint8_t)byte.ptr[0] : 0;
}

/* A varint (LEB128) has seven bits in each byte, lowest first, and the top bit says that more follow: 300 is AC 02. */
enum { LONGEST_VARINT = 19 /* for 128 bits */ };

static ALWAYS_INLINE UInt128 bytes_varint128(ByteReader *input) {
    uint64_t word = word_at(input->at), last = ~word & UINT64_C(0x8080808080808080);
    size_t size = last ? (size_t)__builtin_ctzll(last) / 8 + 1 : SIZE_MAX;
    if (LIKELY(size <= bytes_left(input))) { /* it is within one word: close the gaps between its groups of bits */
        input->at += size;
        word &= last ^ (last - 1);
        word = (word & UINT64_C(0x7f007f007f007f00)) >> 1 | (word & UINT64_C(0x007f007f007f007f));
        word = (word & UINT64_C(0x3fff00003fff0000)) >> 2 | (word & UINT64_C(0x00003fff00003fff));
        return (word >> 32) << 28 | (word & UINT32_MAX);
    }
    UInt128 value = 0;
    for (int shift = 0; shift < 128; shift += 7) {
        uint8_t byte = bytes_byte(input);
        value |= (UInt128)(byte & 0x7f) << shift;
        if (byte < 0x80) return value;
    }
    sticky_damaged(input->sticky, "a number is too long");
    return 0;
}

static inline uint64_t bytes_varint(ByteReader *input) {
    return (uint64_t)bytes_varint128(input);
}

/* Counts the ends of varints a word at a time: the multiplication leaves in each byte the number that end up to it. */
static ALWAYS_INLINE void bytes_skip_varints(ByteReader *input, size_t count) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    size_t size = 0;
    while (count > 0 && size <= bytes_left(input)) {
        uint64_t sums = (~word_at(input->at + size) >> 7 & ones) * ones, ended = sums >> 56;
        size += ended < count ? 8 : (size_t)__builtin_ctzll((sums + (0x80 - count) * ones) & 0x80 * ones) / 8 + 1;
        count -= MIN_OF(ended, count);
    }
    bytes_take(input, size);
}

/* Zigzag order (0, -1, 1, -2, ...) keeps small negative numbers short. */
static inline uint64_t zigzag(int64_t value) {
    return (uint64_t)value << 1 ^ (uint64_t)(value >> 63);
}

static inline int64_t unzigzag(uint64_t value) {
    return (int64_t)(value >> 1 ^ -(value & 1));
}

static inline int bit_width(uint64_t value) {
    return value ? 64 - __builtin_clzll(value) : 0;
}

static inline void put_little(Buffer *out, uint64_t value, size_t size) {
    memcpy(buffer_reserve(out, sizeof value), &value, sizeof value);
    out->len += size;
}

/* The lowest 0 to 8 bytes of the number, the highest first. */
static inline void put_big(Buffer *out, uint64_t value, size_t size) {
    put_little(out, __builtin_bswap64(value << (64 - 8 * size) % 64), size);
}

static inline void put_varint(Buffer *out, UInt128 value) {
    char *start = buffer_reserve(out, LONGEST_VARINT), *next = start;
    for (; value >= 0x80; value >>= 7) *next++ = (char)(value | 0x80);
    *next++ = (char)value;
    out->len += (size_t)(next - start);
}

/* Bytes after their length, as a varint. */
static inline void put_sized(Buffer *out, Str bytes) {
    put_varint(out, bytes.len);
    buffer_add(out, bytes);
}
