/* Most patterns give every part a fixed place. Their text is then copied or compared whole, and the numbers are written
 * or read as pairs of digits at known offsets, with no look at the parts:
 *
 *     dd/MM/yyyy HH:mm     has the layout     00/00/0000 00:00     with the day at 0, the month at 3, the century at 6
 *
 * Any value or text that is at all unusual is left to the general code. */
#include "base/text/find.h"
#include "base/time/pattern_parts.h"

enum { PAIR_CENTURY, PAIR_YEAR, PAIR_MONTH, PAIR_DAY, PAIR_HOUR, PAIR_MINUTE, PAIR_SECOND, PAIR_COUNT };
enum { NOWHERE = BYTE_BLOCK, LAST_YEAR = 9999 };

struct TimeLayout {
    char text[BYTE_BLOCK];
    size_t length;
    uint8_t offsets[PAIR_COUNT]; /* NOWHERE for one that the pattern lacks */
    uint32_t digits;             /* a bit for each byte that is a digit */
    bool has_time, can_be_read;
};

static bool has(const TimeLayout *layout, size_t pair) {
    return layout->offsets[pair] != NOWHERE;
}

static bool add_pair(TimeLayout *layout, size_t pair) {
    if (has(layout, pair) || layout->length + 2 > BYTE_BLOCK) return false;
    layout->offsets[pair] = (uint8_t)layout->length;
    layout->digits |= 3U << layout->length;
    layout->length += 2;
    layout->has_time |= pair >= PAIR_HOUR;
    return true;
}

/* Fixed text may not hold a digit, which a number before it could take for its own. */
static bool add_part(TimeLayout *layout, const PatternPart *part) {
    static const char LETTERS[] = "MdHms"; /* from PAIR_MONTH on */
    if (part->letter == PART_TEXT) {
        for (size_t i = 0; i < part->text.len; i++) {
            if (char_is_digit(part->text.ptr[i]) || layout->length == BYTE_BLOCK) return false;
            layout->text[layout->length++] = part->text.ptr[i];
        }
        return true;
    }

    if (part->letter == 'y' || part->letter == 'u')
        return part->count == 4 && add_pair(layout, PAIR_CENTURY) && add_pair(layout, PAIR_YEAR);
    const char *letter = strchr(LETTERS, part->letter);
    return letter && part->count == 2 && add_pair(layout, PAIR_MONTH + (size_t)(letter - LETTERS));
}

const TimeLayout *time_layout_of(Arena *arena, const TimePattern *pattern) {
    TimeLayout *layout = ARENA_NEW(arena, TimeLayout);
    memset(layout->offsets, NOWHERE, sizeof layout->offsets);
    for (size_t i = 0; i < pattern->parts.count; i++)
        if (!add_part(layout, &pattern->parts.at[i])) return NULL;

    layout->can_be_read = has(layout, PAIR_YEAR) && has(layout, PAIR_MONTH) && has(layout, PAIR_DAY) &&
                          has(layout, PAIR_HOUR) == layout->has_time;
    return layout;
}

bool time_pattern_has_layout(const TimePattern *pattern) {
    return pattern->layout;
}

/* The two characters of a number below 100. */
static ALWAYS_INLINE uint16_t pair_of(uint32_t value) {
    uint16_t tens = (uint16_t)value / 10;
    return (uint16_t)(('0' + tens) | ('0' + value - 10 * tens) << 8);
}

/* The digits of one time are a long chain of divisions, each waiting for the one before. In loops of their own, the
 * compiler makes them for several times at once. */
static VECTORIZED void find_date_pairs(const uint32_t *restrict days, size_t count, uint16_t *restrict pairs) {
    for (size_t k = 0; k < count; k++) {
        CivilDate civil = date_civil_since_march(days[k]);
        pairs[PAIR_CENTURY * count + k] = pair_of((uint32_t)civil.year / 100);
        pairs[PAIR_YEAR * count + k] = pair_of((uint32_t)civil.year % 100);
        pairs[PAIR_MONTH * count + k] = pair_of((uint32_t)civil.month);
        pairs[PAIR_DAY * count + k] = pair_of((uint32_t)civil.day);
    }
}

static VECTORIZED void find_time_pairs(const uint32_t *restrict seconds, size_t count, uint16_t *restrict pairs) {
    for (size_t k = 0; k < count; k++) {
        pairs[PAIR_HOUR * count + k] = pair_of(seconds[k] / SECONDS_PER_HOUR);
        pairs[PAIR_MINUTE * count + k] = pair_of(seconds[k] / 60 % 60);
        pairs[PAIR_SECOND * count + k] = pair_of(seconds[k] % 60);
    }
}

/* Pair p of time k is at p * count + k. NULL if a year does not have four digits. */
static const uint16_t *find_pairs(const TimeLayout *layout, Arena *arena, const int64_t *times, size_t count) {
    const int64_t origin = (int64_t)-DAYS_FROM_MARCH_0000_TO_1970 * SECONDS_PER_DAY;
    uint32_t *days = arena_alloc(arena, 2 * count * sizeof *days), *seconds = days + count;
    for (size_t k = 0; k < count; k++) {
        if (times[k] < year_start(1) * SECONDS_PER_DAY || times[k] >= year_start(LAST_YEAR + 1) * SECONDS_PER_DAY)
            return NULL;
        uint64_t since_march = (uint64_t)(times[k] - origin);
        days[k] = (uint32_t)(since_march / SECONDS_PER_DAY);
        seconds[k] = (uint32_t)(since_march % SECONDS_PER_DAY);
    }

    uint16_t *pairs = arena_alloc(arena, PAIR_COUNT * count * sizeof *pairs);
    find_date_pairs(days, count, pairs);
    if (layout->has_time) find_time_pairs(seconds, count, pairs);
    return pairs;
}

Str time_pattern_format_all(const TimePattern *pattern, Arena *arena, const int64_t *times, size_t count) {
    const uint16_t *pairs = find_pairs(pattern->layout, arena, times, count);
    if (!pairs) return (Str){0};

    const TimeLayout layout = *pattern->layout;
    char *texts = arena_alloc(arena, count * layout.length + BYTE_BLOCK);
    for (size_t k = 0; k < count; k++) memcpy(texts + k * layout.length, layout.text, BYTE_BLOCK);
    for (size_t pair = 0; pair < PAIR_COUNT; pair++)
        for (size_t k = 0; has(&layout, pair) && k < count; k++)
            memcpy(texts + k * layout.length + layout.offsets[pair], &pairs[pair * count + k], sizeof *pairs);
    return (Str){texts, layout.length};
}

static ALWAYS_INLINE int pair_in(const TimeLayout *layout, Str text, size_t pair) {
    size_t at = layout->offsets[pair];
    return has(layout, pair) ? (text.ptr[at] - '0') * 10 + (text.ptr[at + 1] - '0') : 0;
}

bool time_layout_parse(const TimeLayout *layout, Str text, int64_t *seconds) {
    if (!layout || !layout->can_be_read || text.len != layout->length) return false;
    ByteBlock block = byte_block_at(text, 0);
    uint32_t digits =
        byte_block_bits(block, (block.front >= '0') & (block.front <= '9'), (block.back >= '0') & (block.back <= '9'));
    uint32_t differences = byte_block_differences(block, byte_block_at((Str){layout->text, BYTE_BLOCK}, 0));
    if (digits != layout->digits || differences != layout->digits) return false;

    CivilDate civil = {pair_in(layout, text, PAIR_CENTURY) * 100 + pair_in(layout, text, PAIR_YEAR),
                       pair_in(layout, text, PAIR_MONTH), pair_in(layout, text, PAIR_DAY)};
    if (civil.year < 1 || civil.month < 1 || civil.month > 12) return false;
    if (civil.day < 1 || civil.day > days_in_month(civil.year, civil.month)) return false;

    int64_t hour = pair_in(layout, text, PAIR_HOUR), minute = pair_in(layout, text, PAIR_MINUTE),
            second = pair_in(layout, text, PAIR_SECOND);
    *seconds = date_from_civil(civil) * SECONDS_PER_DAY + hour * SECONDS_PER_HOUR + minute * 60 + second;
    return hour < 24 && minute < 60 && second < 60;
}
