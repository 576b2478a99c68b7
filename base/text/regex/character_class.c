/* character_class.c: translates whatever matches one character: a literal, an escape, or a class in brackets.
 * PCRE2 cannot nest or intersect classes, so those become alternatives and lookaheads: [a-z&&[^q]] is (?=[a-z])[^q]. */
#include "base/text/regex/translate_internal.h"
#include "base/text/scan.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"

typedef enum { CLASS_ABSENT, CLASS_ITEMS, CLASS_NEGATED_ITEMS, CLASS_PATTERN } ClassForm;

typedef struct {
    ClassForm form;
    Buffer text; /* the items between brackets, or a whole pattern */
    int depth;   /* of a pattern's parentheses */
} CharacterClass;

enum { NOT_A_CHARACTER = -1 };

static CharacterClass class_of(Translator *translator, ClassForm form, Str text) {
    CharacterClass class = {form, {.arena = translator->arena}, 0};
    buffer_add(&class.text, text);
    return class;
}

static const char *class_pattern(Translator *translator, CharacterClass class) {
    bool negated = class.form == CLASS_NEGATED_ITEMS;
    if (class.text.len == 0) return negated ? "(?s:.)" : "\\P{Any}";
    return str_format(translator->arena,
                      class.form == CLASS_PATTERN ? "%.*s"
                      : negated                   ? "[^%.*s]"
                                                  : "[%.*s]",
                      STR_ARG(buffer_str(&class.text)))
        .ptr;
}

/* `before` and `between` are the parts of a group around the patterns of the two classes. */
static CharacterClass class_join(Translator *translator, const char *before, CharacterClass a, const char *between,
                                 CharacterClass b) {
    Str text = str_format(translator->arena, "%s%s%s%s)", before, class_pattern(translator, a), between,
                          class_pattern(translator, b));
    CharacterClass class = class_of(translator, CLASS_PATTERN, text);
    class.depth = MAX_OF(a.depth, b.depth) + 1;
    if (class.depth > REGEX_MOST_DEPTH) translator_fail(translator, ERROR_LIMIT, "a class is nested too deeply");
    return class;
}

static CharacterClass class_complement(Translator *translator, CharacterClass class) {
    if (class.form == CLASS_PATTERN)
        return class_join(translator, "(?:(?!", class, ")", class_of(translator, CLASS_NEGATED_ITEMS, STR("")));
    class.form = class.form == CLASS_ITEMS ? CLASS_NEGATED_ITEMS : CLASS_ITEMS;
    return class;
}

static CharacterClass class_union(Translator *translator, CharacterClass a, CharacterClass b) {
    if (a.form == CLASS_ABSENT) return b;
    if (a.form != CLASS_ITEMS || b.form != CLASS_ITEMS) return class_join(translator, "(?>", a, "|", b);
    buffer_add(&a.text, buffer_str(&b.text));
    return a;
}

static CharacterClass class_intersection(Translator *translator, CharacterClass a, CharacterClass b) {
    if (a.form == CLASS_ABSENT) return b;
    if (a.form != CLASS_NEGATED_ITEMS || b.form != CLASS_NEGATED_ITEMS)
        return class_join(translator, "(?:(?=", a, ")", b);
    buffer_add(&a.text, buffer_str(&b.text));
    return a;
}

static void add_range(Buffer *items, int32_t first, int32_t last) {
    if (first <= last) buffer_format(items, first == last ? "\\x{%x}" : "\\x{%x}-\\x{%x}", first, last);
}

static void list_cased_letters(Translator *translator) {
    for (int32_t letter = 'A'; letter <= UNICODE_LAST_CASED; letter++) {
        int32_t upper = unicode_upper(letter), lower = unicode_lower(upper);
        if (upper != letter || lower != letter)
            LIST_PUSH(translator->arena, &translator->cased_letters, (CasedLetter){letter, upper, lower});
    }
}

/* UTF-8 has no surrogates, so they are left out. Without (?u), Java ignores the case of ASCII letters only. */
static CharacterClass class_of_range(Translator *translator, int32_t first, int32_t last, bool may_fold) {
    enum { CASE_BIT = 'a' - 'A' };
    translator->has_low_surrogate |= first >= UTF16_HIGH_FIRST && last >= UTF16_LOW_FIRST && last <= UTF16_LOW_LAST;
    translator->has_supplementary |= last > UINT16_MAX || (first >= UTF16_HIGH_FIRST && last < UTF16_LOW_FIRST);
    CharacterClass class = class_of(translator, CLASS_ITEMS, STR(""));
    add_range(&class.text, first, MIN_OF(last, UTF16_HIGH_FIRST - 1));
    add_range(&class.text, MAX_OF(first, UTF16_LOW_LAST + 1), last);
    if (!may_fold || !(translator->flags & JAVA_IGNORE_CASE)) return class;

    if (!(translator->flags & JAVA_UNICODE_CASE)) {
        add_range(&class.text, MAX_OF(first, 'a') - CASE_BIT, MIN_OF(last, 'z') - CASE_BIT);
        add_range(&class.text, MAX_OF(first, 'A') + CASE_BIT, MIN_OF(last, 'Z') + CASE_BIT);
        return class;
    }

    if (translator->cased_letters.count == 0) list_cased_letters(translator);
    for (size_t i = 0; i < translator->cased_letters.count; i++) {
        CasedLetter c = translator->cased_letters.at[i];
        if (((c.upper >= first && c.upper <= last) || (c.lower >= first && c.lower <= last)) &&
            (c.letter < first || c.letter > last))
            add_range(&class.text, c.letter, c.letter);
    }
    return class;
}

/* Escapes. */

/* The character that an escape stands for, after the backslash and any letter but u. */
static bool take_escaped_character(Str *rest, int32_t letter, int32_t *out) {
    static const char LETTERS[] = "aefnrt", MEANINGS[] = "\a\033\f\n\r\t";
    switch (letter) {
    case '0': return text_take_in_base(rest, 8, 1, text_starts_with_any(*rest, "0123") ? 3 : 2, out);
    case 'x':
        if (!text_take_char(rest, '{')) return text_take_in_base(rest, 16, 2, 2, out);
        return text_take_in_base(rest, 16, 1, SIZE_MAX, out) && *out <= UNICODE_LAST && text_take_char(rest, '}');
    case 'c': *out = rest->len ? utf8_take(rest) ^ '@' : NOT_A_CHARACTER; return *out != NOT_A_CHARACTER;
    default: *out = letter;
    }

    if (letter > 'z' || !(char_is_letter((char)letter) || char_is_digit((char)letter))) return letter != PATTERN_END;
    const char *known = strchr(LETTERS, letter);
    if (known) *out = (unsigned char)MEANINGS[known - LETTERS];
    return known;
}

/* After "\p". */
static CharacterClass take_property(Translator *translator) {
    Str *rest = &translator->rest, name = {rest->ptr, MIN_OF(rest->len, 1)};
    if (!text_take_char(rest, '{'))
        text_skip(rest, name.len);
    else if (!str_split(rest, '}', &name) || !rest->ptr)
        translator_fail(translator, ERROR_DATA, "a \\p{ is not closed");

    RegexProperty property = {0};
    if (!regex_property_named(translator->arena, name, translator->flags & JAVA_UNICODE_CLASSES, &property))
        translator_fail(translator, ERROR_DATA,
                        str_format(translator->arena, "\\p{%.*s} is not a known property",
                                   STR_ARG(utf8_prefix(name, REGEX_MOST_DEPTH)))
                            .ptr);
    if (property.items.len == 0) return class_of_range(translator, property.first, property.last, false);
    bool negated = text_take_char(&property.items, '^');
    return class_of(translator, negated ? CLASS_NEGATED_ITEMS : CLASS_ITEMS, property.items);
}

const char *translator_word_items(const Translator *translator) {
    return translator->flags & JAVA_UNICODE_CLASSES ? "\\p{Alphabetic}\\p{M}\\p{Nd}\\p{Pc}\\p{Join_Control}" : "\\w";
}

/* Takes a character or an escape. If that is a class, such as \d, it is set and the result is NOT_A_CHARACTER. */
static int32_t take_character(Translator *translator, CharacterClass *class) {
    int32_t c = translator_next(translator);
    if (c != '\\' || unicode_take_escape(&translator->rest, &c)) return c;

    int32_t letter = translator->rest.len ? utf8_take(&translator->rest) : PATTERN_END;
    bool is_unicode = translator->flags & JAVA_UNICODE_CLASSES;
    switch (letter | ('a' - 'A')) {
    case 'd': *class = class_of(translator, CLASS_ITEMS, is_unicode ? STR("\\p{Nd}") : STR("\\d")); break;
    case 's': *class = class_of(translator, CLASS_ITEMS, is_unicode ? STR("\\p{White_Space}") : STR("\\s")); break;
    case 'w': *class = class_of(translator, CLASS_ITEMS, str_from(translator_word_items(translator))); break;
    case 'h': *class = class_of(translator, CLASS_ITEMS, STR("\\h")); break;
    case 'v': *class = class_of(translator, CLASS_ITEMS, STR("\\v")); break;
    case 'p': *class = take_property(translator); break;
    default:
        if (take_escaped_character(&translator->rest, letter, &c)) return c;
        translator_fail(translator, ERROR_DATA, "a backslash starts none of Java's escapes");
        return 0;
    }
    if (letter < 'a') *class = class_complement(translator, *class);
    return NOT_A_CHARACTER;
}

/* Classes in brackets. */

/* Java keeps a class's single characters of Latin-1 in a bit set, except some whose other case lies outside it. */
static bool is_in_bit_set(const Translator *translator, int32_t c) {
    static const char FOLD_OUTSIDE[] = "IiKkSs\xb5\xc5\xe5\xff";
    bool folds_unicode = (translator->flags & JAVA_IGNORE_CASE) && (translator->flags & JAVA_UNICODE_CASE);
    return c <= UINT8_MAX && !(folds_unicode && memchr(FOLD_OUTSIDE, c, sizeof FOLD_OUTSIDE - 1));
}

/* A character, a range or an escape. A "-" before a bracket is itself. */
static CharacterClass take_item(Translator *translator, bool *in_bit_set) {
    CharacterClass class = {0};
    bool is_vertical_tab = str_starts_with(translator->rest, STR("\\v-")); /* as before \v became a class */
    if (is_vertical_tab) text_skip(&translator->rest, 2);
    int32_t first = is_vertical_tab ? '\v' : take_character(translator, &class), last = first;
    if (class.form != CLASS_ABSENT) return class;
    if (translator_peek(translator) == '-' &&
        !text_starts_with_any(str_slice(translator->rest, 1, translator->rest.len), "[]")) {
        translator_next(translator);
        last = take_character(translator, &class);
        if (last < first) translator_fail(translator, ERROR_DATA, "a range runs backwards");
    } else {
        *in_bit_set = is_in_bit_set(translator, first);
    }
    return class_of_range(translator, first, last, true);
}

static bool take_ampersands(Translator *translator) {
    return translator_peek(translator) == '&' && text_take_word(&translator->rest, STR("&&"));
}

static CharacterClass take_bracketed(Translator *translator);
static CharacterClass take_members(Translator *translator, bool negated);

/* After "&&": classes in brackets. If other members follow those, Java 8 keeps only the others. */
static CharacterClass take_right_side(Translator *translator) {
    CharacterClass class = {0};
    while (translator_peek(translator) == '[') class = class_union(translator, class, take_bracketed(translator));
    return class.form != CLASS_ABSENT && text_starts_with_any(translator->rest, "]&") ? class
                                                                                      : take_members(translator, false);
}

/* The members of a class, up to its "]". In Java 8 a "^" negates only the class's own items, not those of a class
 * within it, and a "]" that comes first is itself. A character of the bit set takes away that whole set once more, so
 * [^a[a]] has an "a" and [^a[a]b] has none. */
static CharacterClass take_members(Translator *translator, bool negated) {
    CharacterClass class = {0}, bit_set = class_of(translator, CLASS_ITEMS, STR(""));
    bool may_hold_bit_set = false;
    if (++translator->depth > REGEX_MOST_DEPTH) translator_fail(translator, ERROR_LIMIT, "it is nested too deeply");
    for (int32_t next;
         (next = translator_peek(translator)) != PATTERN_END && (next != ']' || class.form == CLASS_ABSENT);) {
        bool in_bit_set = false;
        if (next == '[') {
            class = class_union(translator, class, take_bracketed(translator));
            may_hold_bit_set = true;
        } else if (take_ampersands(translator)) {
            if (translator_peek(translator) != ']')
                class = class_intersection(translator, class, take_right_side(translator));
        } else if (!negated) {
            class = class_union(translator, class, take_item(translator, &in_bit_set));
        } else {
            CharacterClass item = take_item(translator, &in_bit_set);
            if (in_bit_set) buffer_add(&bit_set.text, buffer_str(&item.text));
            if (in_bit_set && may_hold_bit_set) {
                item = class_of(translator, CLASS_ITEMS, buffer_str(&bit_set.text));
                may_hold_bit_set = false;
            }
            class = class_intersection(translator, class, class_complement(translator, item));
        }
    }
    translator->depth--;
    return class;
}

static CharacterClass take_bracketed(Translator *translator) {
    translator_next(translator);
    CharacterClass class = take_members(translator, text_take_char(&translator->rest, '^'));
    if (!translator_take(translator, ']')) translator_fail(translator, ERROR_DATA, "a [ is not closed");
    return class;
}

void translate_character(Translator *translator, Buffer *out) {
    CharacterClass class = {0};
    if (translator_peek(translator) == '[') {
        class = take_bracketed(translator);
    } else {
        int32_t c = take_character(translator, &class);
        if (class.form == CLASS_ABSENT) class = class_of_range(translator, c, c, true);
    }
    buffer_add(out, str_from(class_pattern(translator, class)));
}
