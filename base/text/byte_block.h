/* byte_block.h: looks at 32 bytes of a string at once, by vector instructions (SIMD). A test gives one bit for each
 * byte, the first byte's lowest. Most strings in a table fit in one block, so they need no loop and no call:
 *
 *     the block of "a,bc,d"         a , b c , d ? ? ? ...
 *     byte_block_equal(block, ',')  0 1 0 0 1 0 0 0 0 ...
 *
 * The block of a short string is loaded together with whatever follows that string, as the C library's strlen does.
 * That cannot fault while it stays inside one page of memory, and the extra bytes never reach a result. Near the end of
 * a page, under a sanitizer, and on other processors than x86, the string is copied first. */
#pragma once

#include "base/str.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#ifdef __has_feature
#define BYTE_BLOCK_SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define BYTE_BLOCK_SANITIZED (__SANITIZE_ADDRESS__ || __SANITIZE_THREAD__)
#endif

enum { BYTE_BLOCK = 32, BYTE_LANES = 16, SMALLEST_PAGE = 4096 };

/* What one vector register holds. Comparing two gives -1 in each lane where the comparison holds, and 0 elsewhere. */
typedef int8_t ByteLanes __attribute__((vector_size(BYTE_LANES)));

typedef struct {
    ByteLanes front, back;
    uint32_t present; /* a bit for each byte that belongs to the string */
} ByteBlock;

/* The top bit of each lane. */
static ALWAYS_INLINE uint32_t byte_lanes_bits(ByteLanes lanes) {
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_epi8((__m128i)lanes);
#else
    const uint64_t tops = UINT64_C(0x8080808080808080), gather = UINT64_C(0x0002040810204081); /* a shift for each */
    uint64_t words[2];
    memcpy(words, &lanes, sizeof words);
    return (uint32_t)((words[0] & tops) * gather >> 56 | (words[1] & tops) * gather >> 56 << 8);
#endif
}

/* Whether a whole block may be loaded where only one byte is known to exist. */
static ALWAYS_INLINE bool byte_block_fits_page(const char *at) {
#if defined(__SSE2__) && !BYTE_BLOCK_SANITIZED
    return (uintptr_t)at % SMALLEST_PAGE <= SMALLEST_PAGE - BYTE_BLOCK;
#else
    (void)at;
    return false;
#endif
}

/* The block that starts at text.ptr[at], which must exist. */
static ALWAYS_INLINE ByteBlock byte_block_at(Str text, size_t at) {
    size_t count = MIN_OF(text.len - at, (size_t)BYTE_BLOCK);
    const char *from = text.ptr + at;
    __asm__("" : "+r"(from)); /* so that the compiler concludes nothing from the size of the string */

    char copy[BYTE_BLOCK];
    if (UNLIKELY(!byte_block_fits_page(from) && count < BYTE_BLOCK))
        from = memcpy(memset(copy, 0, sizeof copy), from, count);
    ByteLanes front, back;
    memcpy(&front, from, BYTE_LANES);
    memcpy(&back, from + BYTE_LANES, BYTE_LANES);
    return (ByteBlock){front, back, (uint32_t)((UINT64_C(1) << count) - 1)};
}

/* The bits of a test that was made on both halves of the block. */
static ALWAYS_INLINE uint32_t byte_block_bits(ByteBlock block, ByteLanes front, ByteLanes back) {
    return (byte_lanes_bits(front) | byte_lanes_bits(back) << BYTE_LANES) & block.present;
}

static ALWAYS_INLINE uint32_t byte_block_equal(ByteBlock block, char byte) {
    return byte_block_bits(block, block.front == (int8_t)byte, block.back == (int8_t)byte);
}

static ALWAYS_INLINE uint32_t byte_block_not_ascii(ByteBlock block) {
    return byte_block_bits(block, block.front, block.back);
}

/* Among the bytes that are present in `a`. */
static ALWAYS_INLINE uint32_t byte_block_differences(ByteBlock a, ByteBlock b) {
    return byte_block_bits(a, a.front == b.front, a.back == b.back) ^ a.present;
}

/* Writes all BYTE_BLOCK bytes, present or not. */
static ALWAYS_INLINE void byte_block_store(char *to, ByteBlock block) {
    memcpy(to, &block.front, BYTE_LANES);
    memcpy(to + BYTE_LANES, &block.back, BYTE_LANES);
}

/* Copies the text and returns its end. There must be room for BYTE_BLOCK bytes more, which may be overwritten. */
static ALWAYS_INLINE char *byte_block_copy(char *to, Str text) {
    if (text.len > BYTE_BLOCK) return mempcpy(to, text.ptr, text.len);
    if (text.len) byte_block_store(to, byte_block_at(text, 0));
    return to + text.len;
}
