#include "base/limits.h"
#include "base/text/scan.h"
#include "base/text/utf8.h"
#include "base/time/pattern_parts.h"

#include <time.h>

const char *const MONTH_NAMES[12] = {"January", "February", "March",     "April",   "May",      "June",
                                     "July",    "August",   "September", "October", "November", "December"};
const char *const WEEKDAY_NAMES[7] = {"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};

enum { MOST_REPEATS = 18, SHOWN_CHARACTERS = 200 };
enum { CENTURY_START_MONTHS = 80 * 12 }; /* before today, as in SimpleDateFormat */

static bool is_number(const PatternPart *part) {
    if (strchr("MLQqec", part->letter)) return part->count <= 2;
    return strchr("uyYDdwWFhKkHmsSAnN357", part->letter);
}

/* How often a letter may be repeated; 0 if it has no meaning. */
static size_t most_repeats(char letter, TimeStyle style) {
    if (style == TIME_SIMPLE) return strchr("GyYMLwWDdFEuaHkKhmsSzZX", letter) ? MOST_REPEATS : 0;
    if (strchr("WFa", letter)) return 1;
    if (strchr("dwhKkHmsV", letter)) return 2;
    if (strchr("GMLQqEecXxZ", letter)) return 5;
    if (strchr("uyYAnN", letter)) return MOST_REPEATS;
    return letter == 'D' ? 3 : letter == 'S' ? 9 : letter == 'z' || letter == 'O' ? 4 : 0;
}

static Error *take_letters(Str *rest, TimeStyle style, PatternPart *part) {
    for (part->letter = rest->ptr[0]; text_take_char(rest, part->letter);) part->count++;
    size_t most = most_repeats(part->letter, style);
    if (most == 0)
        return error_hint(error_new(ERROR_DATA, "the letter %c has no meaning", part->letter),
                          "put fixed text in single quotes, as in \"yyyy-MM-dd'T'HH:mm\"");
    if (part->count > most) return error_new(ERROR_DATA, "the letter %c is repeated too often", part->letter);
    if (style != TIME_SIMPLE) return NULL;

    if (part->letter == 'S') part->letter = PART_MILLISECONDS;
    if (part->letter == 'F') part->letter = PART_NTH_WEEKDAY;
    if (part->letter == 'u') part->letter = PART_ISO_WEEKDAY;
    if (strchr("GMLEz", part->letter)) part->count = MIN_OF(part->count, 4);
    if (part->letter == 'Z') part->count = 1;
    return NULL;
}

/* After the opening quote. Two quotes stand for one, inside quotes or not. */
static Error *take_quoted(Arena *arena, Str *rest, Str *out) {
    Buffer text = {.arena = arena};
    for (; rest->len; text_skip(rest, 1)) {
        if (text_take_char(rest, '\'') && !str_starts_with(*rest, STR("'"))) {
            *out = text.len ? buffer_str(&text) : STR("'");
            return NULL;
        }
        buffer_add_char(&text, rest->ptr[0]);
    }
    return error_new(ERROR_DATA, "a quote is not closed");
}

static Error *add_parts(Arena *arena, Str rest, TimePattern *pattern) {
    for (int depth = 0; rest.len;) {
        PatternPart part = {.letter = PART_TEXT, .text = {rest.ptr, 1}};
        char next = rest.ptr[0];
        if (char_is_letter(next)) {
            TRY(take_letters(&rest, pattern->style, &part));
        } else if (text_take_char(&rest, '\'')) {
            TRY(take_quoted(arena, &rest, &part.text));
        } else {
            text_skip(&rest, 1);
            if (pattern->style != TIME_SIMPLE && (next == '[' || next == ']')) part.letter = next;
            depth += (part.letter == PART_OPTIONAL) - (part.letter == PART_OPTIONAL_END);
            if (depth < 0 || depth > LIMIT_TYPE_DEPTH) return error_new(ERROR_DATA, "its brackets do not pair up");
        }
        part.is_number = is_number(&part);
        LIST_PUSH(arena, &pattern->parts, part);
    }
    return NULL;
}

Error *time_pattern_compile(Arena *arena, Str text, TimeStyle style, const TimePattern **out) {
    TimePattern *pattern = ARENA_NEW(arena, TimePattern);
    pattern->style = style;
    pattern->century_start = date_add_months(time(NULL) / SECONDS_PER_DAY, -CENTURY_START_MONTHS);
    Error *error = add_parts(arena, str_copy(arena, text), pattern);
    if (error)
        return error_prefix(error, "the date pattern '%.*s' is not valid",
                            STR_ARG(utf8_prefix(text, SHOWN_CHARACTERS)));
    for (size_t i = pattern->parts.count; i > 1; i--) {
        PatternPart *next = &pattern->parts.at[i - 1];
        if (next->is_number && next[-1].is_number) next[-1].reserved = next->count + next->reserved;
    }
    pattern->layout = time_layout_of(arena, pattern);
    *out = pattern;
    return NULL;
}

bool time_pattern_has_lone_u(const TimePattern *pattern) {
    for (size_t i = 0; i < pattern->parts.count; i++)
        if (pattern->parts.at[i].letter == 'u' && pattern->parts.at[i].count == 1) return true;
    return false;
}
