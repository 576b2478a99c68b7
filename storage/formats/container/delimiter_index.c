/* Each block of 64 bytes is compared with each special character, which gives masks of one bit a byte. Quotes and
 * escapes are then arithmetic on masks, with no branch on the text:
 *
 *     text          1,"a,b",c
 *     delimiters    010010010
 *     quotes        001000100
 *     quoted        001111000      each bit is the XOR of the quote bits up to it (a prefix XOR)
 *     field ends    010000010      delimiters & ~quoted
 *
 * Last, the mask is flattened into offsets: 1, 7. Only matching and flattening differ by instruction set; the loop
 * around them is compiled once for each. */
#include "storage/formats/container/delimiter_index.h"

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

enum { BLOCK = 64, CHUNK = 1024 * BLOCK }; /* the arrays are grown once for each chunk */

typedef struct {
    DelimiterIndex *index;
    const DelimiterRules *rules;
    const char *text;
    /* Carried from one block to the next. */
    uint64_t first_is_escaped; /* 0 or 1 */
    uint64_t in_quotes;        /* 0 or all ones */
} Search;

/* Adds the field ends among bytes [start, end) to the index, and counts the lines. */
typedef void Kernel(Search *search, size_t start, size_t end);

/* Which bytes of a block equal c. */
typedef uint64_t Match(const char *block, char c);
/* Writes base + the position of each bit. May write up to BLOCK entries whatever the number of bits. */
typedef void Flatten(uint32_t *out, uint32_t base, uint64_t bits);

static ALWAYS_INLINE uint64_t lowest_bit(uint64_t bits) {
    return bits & (0 - bits);
}

/* The bytes that follow an escape which is not itself escaped. */
static ALWAYS_INLINE uint64_t find_escaped(Search *search, uint64_t escapes) {
    uint64_t escaped = search->first_is_escaped, bit = 0;
    for (escapes &= ~escaped; escapes; escapes &= ~(bit | bit << 1)) {
        bit = lowest_bit(escapes);
        escaped |= bit << 1;
    }
    search->first_is_escaped = bit >> (BLOCK - 1);
    return escaped;
}

/* The bytes with an odd number of quotes before them in their line. */
static ALWAYS_INLINE uint64_t find_quoted(Search *search, uint64_t quotes, uint64_t line_ends) {
    uint64_t inside = quotes;
#pragma GCC unroll 6
    for (int shift = 1; shift < BLOCK; shift *= 2) inside ^= inside << shift;
    inside ^= search->in_quotes;
    while (UNLIKELY(inside & line_ends)) inside ^= 0 - lowest_bit(inside & line_ends); /* a quote was left open */
    search->in_quotes = 0 - (inside >> (BLOCK - 1));
    return inside;
}

static ALWAYS_INLINE void search_blocks_by(DelimiterRules rules, Search *search, size_t start, size_t end, Match *match,
                                           Flatten *flatten) {
    DelimiterIndex *index = search->index;
    const char *text = search->text, delimiter = rules.delimiter.ptr[0];
    uint32_t *out = index->ends + 1 + index->count;
    size_t line_count = index->line_count;

    for (size_t base = start; base < end; base += BLOCK) {
        const char *block = text + base;
        uint64_t line_ends = match(block, '\n'), ends = match(block, delimiter), escaped = 0;
        if (rules.escape != NO_BYTE) escaped = find_escaped(search, match(block, (char)rules.escape));
        if (rules.quote != NO_BYTE)
            ends &= ~find_quoted(search, match(block, (char)rules.quote) & ~escaped, line_ends);
        else
            ends &= ~escaped;

        if (UNLIKELY(end - base < BLOCK)) { /* the rest of the block is not text */
            line_ends &= (UINT64_C(1) << (end - base)) - 1;
            ends &= (UINT64_C(1) << (end - base)) - 1;
        }
        ends |= line_ends;
        flatten(out, (uint32_t)base, ends);
        out += __builtin_popcountll(ends);
        line_count += (size_t)__builtin_popcountll(line_ends);
    }

    index->count = (size_t)(out - index->ends - 1);
    index->line_count = line_count;
}

/* Text with no quotes or escapes gets a loop of its own, without the tests for them. */
static ALWAYS_INLINE void search_blocks(Search *search, size_t start, size_t end, Match *match, Flatten *flatten) {
    DelimiterRules rules = *search->rules;
    if (rules.quote == NO_BYTE && rules.escape == NO_BYTE)
        search_blocks_by((DelimiterRules){rules.delimiter, NO_BYTE, NO_BYTE}, search, start, end, match, flatten);
    else
        search_blocks_by(rules, search, start, end, match, flatten);
}

static ALWAYS_INLINE void flatten_some(uint32_t *out, uint32_t base, uint64_t *bits, int count) {
#pragma GCC unroll 8
    for (int i = 0; i < count; i++, *bits &= *bits - 1)
        out[i] = base + (uint32_t)__builtin_ctzll(*bits | UINT64_C(1) << (BLOCK - 1));
}

/* Writing a few entries too many is cheaper than a branch for each bit. */
static inline void flatten_baseline(uint32_t *out, uint32_t base, uint64_t bits) {
    flatten_some(out, base, &bits, 8);
    for (out += 8; bits; out += 4) flatten_some(out, base, &bits, 4);
}

#if defined(__x86_64__)

#define AVX2 __attribute__((target("avx2,bmi,popcnt")))
#define AVX512 __attribute__((target("avx512bw,avx512vbmi2,bmi,popcnt")))

static inline uint64_t match_baseline(const char *block, char c) {
    uint64_t bits = 0;
#pragma GCC unroll 4
    for (int i = 0; i < BLOCK; i += 16) {
        __m128i equal = _mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)(block + i)), _mm_set1_epi8(c));
        bits |= (uint64_t)_mm_movemask_epi8(equal) << i;
    }
    return bits;
}

AVX2 static inline uint64_t match_avx2(const char *block, char c) {
    __m256i low = _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)block), _mm256_set1_epi8(c));
    __m256i high = _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)block + 1), _mm256_set1_epi8(c));
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)_mm256_movemask_epi8(high) << 32;
}

AVX512 static inline uint64_t match_avx512(const char *block, char c) {
    return _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(block), _mm512_set1_epi8(c));
}

/* One instruction packs the numbers of the set bits into bytes, which are then widened 16 at a time. Its form
 * that zeroes the other bytes is avoided, since on AMD processors that waits for the block before. */
AVX512 static inline void flatten_avx512(uint32_t *out, uint32_t base, uint64_t bits) {
    const __m512i zero_to_63 =
        _mm512_set_epi64(0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928, 0x2726252423222120,
                         0x1f1e1d1c1b1a1918, 0x1716151413121110, 0x0f0e0d0c0b0a0908, 0x0706050403020100);
    __m512i positions = _mm512_mask_compress_epi8(zero_to_63, bits, zero_to_63);
    int done = 0;
    do {
        __m512i sixteen = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(positions));
        _mm512_storeu_si512(out + done, _mm512_add_epi32(sixteen, _mm512_set1_epi32((int)base)));
        positions = _mm512_alignr_epi32(positions, positions, 4);
        done += 16;
    } while (done < __builtin_popcountll(bits));
}

AVX2 static void search_avx2(Search *search, size_t start, size_t end) {
    search_blocks(search, start, end, match_avx2, flatten_baseline);
}

AVX512 static void search_avx512(Search *search, size_t start, size_t end) {
    search_blocks(search, start, end, match_avx512, flatten_avx512);
}

#elif defined(__aarch64__)

/* NEON has no instruction that makes a mask, so each byte keeps one bit and neighbours are added. */
static inline uint64_t match_baseline(const char *block, char c) {
    const uint8x16_t weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t parts[4];
    for (int i = 0; i < 4; i++)
        parts[i] = vandq_u8(vceqq_u8(vld1q_u8((const uint8_t *)block + 16 * i), vdupq_n_u8((uint8_t)c)), weights);
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(parts[0], parts[1]), vpaddq_u8(parts[2], parts[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}

#else

static inline uint64_t match_baseline(const char *block, char c) {
    uint64_t bits = 0;
    for (int i = 0; i < BLOCK; i++) bits |= (uint64_t)(block[i] == c) << i;
    return bits;
}

#endif

static void search_baseline(Search *search, size_t start, size_t end) {
    search_blocks(search, start, end, match_baseline, flatten_baseline);
}

static Kernel *find_kernel(size_t rank) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512bw") && rank-- == 0)
        return search_avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && rank-- == 0) return search_avx2;
#endif
    return rank == 0 ? search_baseline : NULL;
}

static void reserve(DelimiterIndex *index, size_t extra) {
    if (index->count + extra <= index->capacity) return;
    size_t old_size = index->capacity * sizeof(uint32_t);
    index->capacity = 2 * index->count + extra;
    index->ends = arena_grow(index->arena, index->ends, old_size, index->capacity * sizeof(uint32_t));
    index->lines = arena_grow(index->arena, index->lines, old_size, index->capacity * sizeof(uint32_t));
}

/* The search goes by a delimiter's first byte. This drops the ends at which the rest of it does not follow. */
static void keep_whole_delimiters(DelimiterIndex *index, Str delimiter, Str text) {
    size_t kept = 0, free_from = 0;
    for (size_t i = 1; i <= index->count; i++) {
        size_t at = index->ends[i];
        if (text.ptr[at] != '\n') {
            if (at < free_from || !str_starts_with(str_slice(text, at, text.len), delimiter)) continue;
            free_from = at + delimiter.len;
        }
        index->ends[++kept] = (uint32_t)at;
    }
    index->count = kept;
}

/* Usually all lines have as many fields, which takes one look for each line to confirm. */
static void find_lines(DelimiterIndex *index, const char *text) {
    const uint32_t *ends = index->ends;
    uint32_t *lines = index->lines, count = (uint32_t)index->count, line_count = (uint32_t)index->line_count;
    uint32_t width = line_count ? count / line_count : 0, line = 1;
    lines[0] = 0;
    for (; line <= line_count && text[ends[line * width]] == '\n'; line++) lines[line] = line * width;
    index->width = line > line_count ? width : 0;
    if (line > line_count) return;

    line = 1;
    for (uint32_t i = 1; i <= count; i++) {
        lines[line] = i;
        line += text[ends[i]] == '\n';
    }
}

bool delimiter_index_build_with(size_t instruction_set, DelimiterIndex *index, const DelimiterRules *rules, Str text) {
    Kernel *kernel = find_kernel(instruction_set);
    if (!kernel) return false;

    Search search = {.index = index, .rules = rules, .text = text.ptr};
    index->count = index->line_count = 0;
    size_t start = 0;
    do {
        size_t size = MIN_OF(text.len - start, CHUNK);
        reserve(index, size + 2 * BLOCK);
        kernel(&search, start, start + size);
        start += size;
    } while (start < text.len);

    index->ends[0] = UINT32_MAX;
    if (rules->delimiter.len > 1) keep_whole_delimiters(index, rules->delimiter, text);
    find_lines(index, text.ptr);
    return true;
}

void delimiter_index_build(DelimiterIndex *index, const DelimiterRules *rules, Str text) {
    delimiter_index_build_with(0, index, rules, text);
}
