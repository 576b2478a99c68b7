#include "base/text/unicode.h"

#include "base/interrupt.h"
#include "base/text/scan.h"
#include "base/text/utf8.h"

#include <utf8proc.h>

enum { DOTTED_CAPITAL_I = 0x130, SHARP_S = 0xdf, CAPITAL_SHARP_S = 0x1e9e, CAPITAL_SIGMA = 0x3a3, FINAL_SIGMA = 0x3c2 };

static bool take_utf16_unit(Str *rest, int32_t *out) {
    Str after = *rest;
    if (!text_take_char(&after, 'u') || !text_take_in_base(&after, 16, 4, 4, out)) return false;
    *rest = after;
    return true;
}

bool unicode_take_escape(Str *rest, int32_t *out) {
    if (!take_utf16_unit(rest, out)) return false;

    Str after = *rest;
    int32_t low = 0;
    if (*out >= UTF16_HIGH_FIRST && *out < UTF16_LOW_FIRST && text_take_char(&after, '\\') &&
        take_utf16_unit(&after, &low) && low >= UTF16_LOW_FIRST && low <= UTF16_LOW_LAST) {
        *out = 0x10000 + ((*out - UTF16_HIGH_FIRST) << 10) + (low - UTF16_LOW_FIRST);
        *rest = after;
    }
    return true;
}

void unicode_add_escaped(Buffer *out, int32_t character) {
    utf8_add(out, character >= UTF16_HIGH_FIRST && character <= UTF16_LOW_LAST ? '?' : character);
}

/* Georgian and Cherokee were given a second case after the Unicode 6.2 of Java 8, as were the scripts at the end. */
static bool has_one_case(int32_t letter) {
    return (letter >= 0x10d0 && letter <= 0x10ff) || (letter >= 0x13a0 && letter <= 0x13ff) ||
           letter > UNICODE_LAST_CASED;
}

int32_t unicode_upper(int32_t letter) {
    return letter == SHARP_S || has_one_case(letter) ? letter : utf8proc_toupper(letter);
}

int32_t unicode_lower(int32_t letter) {
    return has_one_case(letter) ? letter : utf8proc_tolower(letter);
}

int32_t unicode_title(int32_t letter) {
    return letter == SHARP_S || has_one_case(letter) ? letter : utf8proc_totitle(letter);
}

static Error *check_sometimes(size_t count) {
    enum { LETTERS_BETWEEN_CHECKS = 1 << 20 };
    return count % LETTERS_BETWEEN_CHECKS ? NULL : interrupt_check();
}

/* A letter whose capital is several letters folds to the same letters, in their small forms. */
Error *unicode_add_upper(Buffer *out, Str text) {
    for (size_t done = 1; text.len; done++) {
        TRY(check_sometimes(done));
        int32_t letter = utf8_take(&text), folded[4];
        ptrdiff_t count = letter < ASCII_CHARACTERS
                              ? 1
                              : utf8proc_decompose_char(letter, folded, COUNT_OF(folded), UTF8PROC_CASEFOLD, NULL);
        if (count < 2 || letter == DOTTED_CAPITAL_I || letter == CAPITAL_SHARP_S) {
            folded[0] = letter;
            count = 1;
        }
        for (ptrdiff_t i = 0; i < count; i++) utf8_add(out, unicode_upper(folded[i]));
    }
    return NULL;
}

static bool is_cased(int32_t letter) {
    return utf8proc_category(letter) >= UTF8PROC_CATEGORY_LU && utf8proc_category(letter) <= UTF8PROC_CATEGORY_LT;
}

static bool is_accent(int32_t letter) {
    return utf8proc_category(letter) == UTF8PROC_CATEGORY_MN;
}

static bool starts_with_cased(Str text) {
    int32_t letter = 0;
    while (text.len && is_accent(letter = utf8_take(&text))) continue;
    return is_cased(letter);
}

Error *unicode_add_lower(Buffer *out, Str text) {
    bool follows_cased = false;
    for (size_t done = 1; text.len; done++) {
        TRY(check_sometimes(done));
        int32_t letter = utf8_take(&text);
        bool is_final_sigma = letter == CAPITAL_SIGMA && follows_cased && !starts_with_cased(text);
        utf8_add(out, is_final_sigma ? FINAL_SIGMA : unicode_lower(letter));
        if (letter == DOTTED_CAPITAL_I) buffer_add(out, STR("\u0307")); /* the dot stays, as an accent */
        if (!is_accent(letter)) follows_cased = is_cased(letter);
    }
    return NULL;
}
