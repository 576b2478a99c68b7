/* A recursive-descent parser: alternatives are sequences of atoms, each perhaps repeated. It writes as it reads. */
#include "base/text/regex/regex.h"
#include "base/text/regex/translate_internal.h"
#include "base/text/scan.h"
#include "base/text/utf8.h"

enum { MOST_REPEATS = 65535, UNBOUNDED = MOST_REPEATS + 1, MOST_SOURCE_BYTES = 1 << 20 }; /* PCRE2 takes no more */

/* The fewest and the most characters that a piece can match. */
typedef struct {
    int64_t least, most;
} MatchLength;

#define OTHER_LINE_ENDS "\\r\\x{85}\\x{2028}\\x{2029}"
#define BASE_LETTER "[\\p{L}\\p{Nd}]"

void translator_fail(Translator *translator, ErrorCode code, const char *reason) {
    if (!translator->error) translator->error = error_new(code, "%s", reason);
    translator->rest = STR("");
}

int32_t translator_peek(Translator *translator) {
    Str *rest = &translator->rest;
    for (bool in_comment = false; (translator->flags & JAVA_COMMENTS) && rest->len; text_skip(rest, 1)) {
        in_comment = rest->ptr[0] == '#' || (in_comment && !text_starts_with_any(*rest, "\r\n"));
        if (!in_comment && !text_starts_with_any(*rest, " \t\n\v\f\r")) break;
    }
    return rest->len ? utf8_take(&(Str){rest->ptr, rest->len}) : PATTERN_END;
}

int32_t translator_next(Translator *translator) {
    return translator_peek(translator) == PATTERN_END ? PATTERN_END : utf8_take(&translator->rest);
}

bool translator_take(Translator *translator, char c) {
    return translator_peek(translator) == c && text_take_char(&translator->rest, c);
}

/* Anchors. To Java, "\r\n" is one line end. */

static const char *line_start(unsigned flags) {
    if (!(flags & JAVA_MULTILINE)) return "\\A";
    return flags & JAVA_UNIX_LINES ? "(?<![^\\n])(?!\\z)" : "(?<![^\\n" OTHER_LINE_ENDS "])(?!\\z|(?<=\\r)\\n)";
}

static const char *line_end(unsigned flags) {
    if (flags & JAVA_UNIX_LINES) return flags & JAVA_MULTILINE ? "(?![^\\n])" : "(?=\\n?\\z)";
    if (flags & JAVA_MULTILINE) return "(?![^\\n" OTHER_LINE_ENDS "]|(?<=\\r)\\n)";
    return "(?=\\z|(?:\\r\\n|(?<!\\r)\\n|[" OTHER_LINE_ENDS "])\\z)";
}

/* Unlike its \w, Java's \b knows the letters of all scripts, and counts an accent as part of the letter before it. */
static void add_word_boundary(const Translator *translator, bool negated, Buffer *out) {
    const char *word = translator->flags & JAVA_UNICODE_CLASSES ? translator_word_items(translator) : "\\p{L}\\p{Nd}_";
    Str before = str_format(translator->arena,
                            "[%s]|" BASE_LETTER "\\p{Mn}|" BASE_LETTER "\\p{Mn}{2}|" BASE_LETTER "\\p{Mn}{3}", word);
    buffer_format(out, "(?:(?<=%s)(?%c[%s]|(?<!_)\\p{Mn})|(?<!%s)(?%c[%s]))", before.ptr, negated ? '=' : '!', word,
                  before.ptr, negated ? '!' : '=', word);
}

/* Groups. */

static MatchLength add_alternatives(Translator *translator, Buffer *out);

/* After the "<". */
static Str take_group_name(Translator *translator) {
    Str name = {translator->rest.ptr, 0}, *rest = &translator->rest;
    while (name.len < rest->len &&
           (char_is_letter(name.ptr[name.len]) || (name.len && char_is_digit(name.ptr[name.len]))))
        name.len++;
    text_skip(rest, name.len);
    if (name.len == 0 || !translator_take(translator, '>'))
        translator_fail(translator, ERROR_DATA, "a group's name must be a letter, then letters and digits, in < and >");
    return name;
}

static size_t group_named(const Translator *translator, Str name) {
    for (size_t i = 0; name.len && i < translator->result.group_names.count; i++)
        if (str_equal(translator->result.group_names.at[i], name)) return i + 1;
    return 0;
}

static void add_lookbehind(Translator *translator, char sign, Buffer *out) {
    Buffer body = {.arena = translator->arena};
    int callout = 2 * translator->lookbehind_depth++;
    MatchLength length = add_alternatives(translator, &body);
    translator->lookbehind_depth--;
    if (length.most >= UNBOUNDED)
        translator_fail(translator, ERROR_UNSUPPORTED, "a lookbehind has no greatest length; write {0,100} for *");
    if (length.least == length.most) {
        buffer_format(out, "(?<%c%.*s", sign, STR_ARG(buffer_str(&body)));
        return;
    }

    translator->result.has_callouts = true;
    buffer_format(out, "(?:(?C%d)(?%c(?|", callout, sign);
    for (int64_t n = length.least; n <= length.most && out->len < MOST_SOURCE_BYTES; n++)
        buffer_format(out, "%s(?<=(?=(?:%.*s)(?C%d))(?s:.{%d}))", n > length.least ? "|" : "",
                      STR_ARG(buffer_str(&body)), callout + 1, (int)n);
    buffer_add(out, STR("))"));
}

/* The letters of (?i-s) or (?i-s:...). */
static void take_flags(Translator *translator) {
    static const char LETTERS[] = "idmsuxU";
    for (bool on = true; translator_peek(translator) != PATTERN_END; text_skip(&translator->rest, 1)) {
        const char *letter = memchr(LETTERS, translator->rest.ptr[0], sizeof LETTERS - 1);
        unsigned flag = letter ? 1U << (letter - LETTERS) : 0;
        if (flag == JAVA_UNICODE_CLASSES) flag |= JAVA_UNICODE_CASE;
        translator->flags = on ? translator->flags | flag : translator->flags & ~flag;
        if (!letter && !(on && translator->rest.ptr[0] == '-')) return;
        on = on && letter;
    }
}

/* After the "(". Adds nothing for a group that only sets flags, which then last to the end of the group around it. */
static MatchLength add_group(Translator *translator, Buffer *out) {
    unsigned outer_flags = translator->flags;
    MatchLength length = {0, 0};
    bool is_special = translator_take(translator, '?'), has_angle = is_special && translator_take(translator, '<');
    int32_t kind = is_special ? translator_peek(translator) : 0;
    if (kind == '=' || kind == '!' || (kind == '>' && !has_angle)) {
        translator_next(translator);
        if (has_angle) {
            add_lookbehind(translator, (char)kind, out);
        } else {
            buffer_format(out, "(?%c", kind);
            MatchLength inner = add_alternatives(translator, out);
            if (kind == '>') length = inner;
        }
    } else if (is_special && !has_angle) {
        take_flags(translator);
        if (translator_take(translator, ')')) return length;
        if (!translator_take(translator, ':'))
            translator_fail(translator, ERROR_DATA, "Java has no such group or flag after (?");
        buffer_add(out, STR("(?:"));
        length = add_alternatives(translator, out);
    } else {
        Str name = has_angle ? take_group_name(translator) : STR("");
        if (group_named(translator, name)) translator_fail(translator, ERROR_DATA, "two groups have the same name");
        LIST_PUSH(translator->arena, &translator->result.group_names, name);
        buffer_format(out, "(?<g%zu>", translator->result.group_names.count);
        length = add_alternatives(translator, out);
    }

    if (!translator_take(translator, ')')) translator_fail(translator, ERROR_DATA, "a ( is not closed");
    buffer_add_char(out, ')');
    translator->flags = outer_flags;
    return length;
}

/* After "\1" or "\k". A number takes further digits only while they name a group that has begun. */
static void add_back_reference(Translator *translator, char first, Buffer *out) {
    size_t group = first == 'k' ? 0 : (size_t)(first - '0');
    if (first == 'k' && translator_take(translator, '<')) group = group_named(translator, take_group_name(translator));
    if (group == 0) translator_fail(translator, ERROR_DATA, "\\k names no earlier group");
    for (int32_t c; first != 'k' && (c = translator_peek(translator)) >= '0' && c <= '9' &&
                    group * 10 + (size_t)(c - '0') <= translator->result.group_names.count;)
        group = group * 10 + (size_t)(translator_next(translator) - '0');
    translator->highest_reference = MAX_OF(translator->highest_reference, group);
    buffer_format(out, translator->flags & JAVA_IGNORE_CASE ? "(?i:\\k<g%zu>)" : "\\k<g%zu>", group);
}

/* The escapes that are not one character, after the backslash. */
static MatchLength add_special_escape(Translator *translator, Buffer *out) {
    char letter = (char)translator_next(translator);
    translator->result.has_search_anchor |= letter == 'G';
    switch (letter) {
    case 'b':
    case 'B': add_word_boundary(translator, letter == 'B', out); break;
    case 'A':
    case 'G':
    case 'z': buffer_format(out, "(?:\\%c)", letter); break;
    case 'Z': buffer_add(out, str_from(line_end(translator->flags & JAVA_UNIX_LINES))); break;
    case 'R': buffer_add(out, STR("(?>\\r\\n|\\v)")); return (MatchLength){1, 2};
    default: add_back_reference(translator, letter, out); return (MatchLength){0, UNBOUNDED};
    }
    return (MatchLength){0, 0};
}

static MatchLength add_atom(Translator *translator, Buffer *out) {
    unsigned flags = translator->flags;
    int32_t next = translator_peek(translator);
    if (translator_take(translator, '(')) return add_group(translator, out);
    if (next == '\\' &&
        text_starts_with_any(str_slice(translator->rest, 1, translator->rest.len), "bBAGzZRk123456789")) {
        translator_next(translator);
        return add_special_escape(translator, out);
    }
    if (next == '^' || next == '$' || next == '{') { /* to Java, a count with nothing before it repeats nothing */
        buffer_format(out, "(?:%s)",
                      next == '{'                          ? ""
                      : translator_next(translator) == '^' ? line_start(flags)
                                                           : line_end(flags));
        return (MatchLength){0, 0};
    }

    if (next == '*' || next == '+' || next == '?')
        translator_fail(
            translator, ERROR_DATA,
            str_format(translator->arena, "a %c has nothing to repeat; '\\\\%c' is the character itself", next, next)
                .ptr);
    else if (translator_take(translator, '.'))
        buffer_add(out, flags & JAVA_DOT_ALL      ? STR("(?s:.)")
                        : flags & JAVA_UNIX_LINES ? STR("[^\\n]")
                                                  : STR("[^\\n" OTHER_LINE_ENDS "]"));
    else
        translate_character(translator, out);
    return (MatchLength){1, 1};
}

/* After the "{". */
static MatchLength take_counts(Translator *translator) {
    enum { MOST_DIGITS = 10 };
    MatchLength counts = {0, UNBOUNDED};
    bool has_least = text_take_number(&translator->rest, 1, MOST_DIGITS, &counts.least), is_bounded = true;
    if (!translator_take(translator, ','))
        counts.most = counts.least;
    else
        is_bounded =
            translator_peek(translator) != '}' && text_take_number(&translator->rest, 1, MOST_DIGITS, &counts.most);

    if (!has_least || !translator_take(translator, '}') || (is_bounded && counts.most < counts.least))
        translator_fail(translator, ERROR_DATA,
                        "a { must start a count such as {2,5}; '\\\\{' is the character itself");
    if (counts.least > MOST_REPEATS || (is_bounded && counts.most > MOST_REPEATS))
        translator_fail(translator, ERROR_UNSUPPORTED, "a count is greater than 65535");
    return counts;
}

/* Puts text around what has been written from `start` on. */
static void enclose(Buffer *out, size_t start, Str before, Str after) {
    Str inner = str_copy(out->arena, str_slice(buffer_str(out), start, out->len));
    out->len = start;
    buffer_add(out, before);
    buffer_add(out, inner);
    buffer_add(out, after);
}

/* The atom has been written from `start` on. */
static MatchLength add_quantifier(Translator *translator, MatchLength atom, size_t start, Buffer *out) {
    int32_t next = translator_peek(translator);
    if (next != '{' && next != '?' && next != '*' && next != '+') return atom;
    translator_next(translator);
    MatchLength counts =
        next == '{' ? take_counts(translator) : (MatchLength){next == '+', next == '?' ? 1 : UNBOUNDED};
    next = translator_peek(translator);

    bool is_counted = counts.least > 1 || (counts.most > 1 && counts.most < UNBOUNDED);
    if (next == '+' && atom.least != atom.most) {
        enclose(out, start, STR("(?>"), STR(")")); /* Java does not backtrack even between possessive iterations */
    } else if (is_counted && atom.least == 0 && atom.most > 0) {
        size_t n = ++translator->iteration_groups;
        enclose(out, start, str_format(translator->arena, "()(?:(?(?=(?C\"i%zu\"))(?<i%zu>", n, n), STR(")))"));
        translator->result.has_callouts = true;
    }

    buffer_format(out, counts.most == UNBOUNDED ? "{%d,}" : "{%d,%d}", (int)counts.least, (int)counts.most);
    if (next == '?' || next == '+') buffer_add_char(out, (char)translator_next(translator));
    /* To PCRE2, even an optional part of no length makes a length vary. */
    return (MatchLength){atom.least * counts.least, MAX_OF(atom.most * counts.most, counts.least != counts.most)};
}

static MatchLength add_sequence(Translator *translator, Buffer *out) {
    MatchLength total = {0, 0};
    for (int32_t next; (next = translator_peek(translator)) != PATTERN_END && next != '|' && next != ')';) {
        size_t start = out->len;
        translator->atoms++;
        MatchLength length = add_atom(translator, out);
        if (out->len > start) length = add_quantifier(translator, length, start, out);
        total =
            (MatchLength){MIN_OF(total.least + length.least, UNBOUNDED), MIN_OF(total.most + length.most, UNBOUNDED)};
        if (out->len >= MOST_SOURCE_BYTES) translator_fail(translator, ERROR_LIMIT, "it is too large");
    }
    return total;
}

static MatchLength add_alternatives(Translator *translator, Buffer *out) {
    if (++translator->depth > REGEX_MOST_DEPTH) translator_fail(translator, ERROR_LIMIT, "it is nested too deeply");
    MatchLength length = add_sequence(translator, out);
    while (translator_take(translator, '|')) {
        buffer_add_char(out, '|');
        MatchLength other = add_sequence(translator, out);
        length = (MatchLength){MIN_OF(length.least, other.least), MAX_OF(length.most, other.most)};
    }
    translator->depth--;
    return length;
}

/* Replaces each \Q...\E by its characters, escaped. */
static Str expand_quotations(Arena *arena, Str pattern) {
    Buffer out = {.arena = arena};
    for (bool is_quoted = false; pattern.len;) {
        if (str_starts_with(pattern, is_quoted ? STR("\\E") : STR("\\Q"))) {
            is_quoted = !is_quoted;
            text_skip(&pattern, 2);
        } else if (is_quoted) {
            buffer_format(&out, "\\x{%x}", utf8_take(&pattern));
        } else {
            size_t size = pattern.ptr[0] == '\\' ? MIN_OF(pattern.len, 2) : 1;
            buffer_add_bytes(&out, pattern.ptr, size);
            text_skip(&pattern, size);
        }
    }
    return buffer_str(&out);
}

Error *regex_translate(Arena *arena, Str pattern, unsigned flags, RegexTranslation *out) {
    if (pattern.len >= MOST_SOURCE_BYTES) return error_new(ERROR_LIMIT, "it is too large");
    Translator translator = {.arena = arena,
                             .rest = expand_quotations(arena, pattern),
                             .flags = (flags & REGEX_DOT_ALL ? JAVA_DOT_ALL : 0) |
                                      (flags & REGEX_IGNORE_CASE ? JAVA_IGNORE_CASE : 0)};
    Buffer source = {.arena = arena};
    buffer_add(&source, flags & REGEX_WHOLE ? STR("\\A(?:") : STR("(?:"));
    MatchLength length = add_alternatives(&translator, &source);
    translator.result.is_one_class = !flags && translator.atoms == 1 &&
                                     str_find(pattern, STR("\\R")) == STR_NOT_FOUND && length.least == 1 &&
                                     (length.most == 1 || length.most == UNBOUNDED);
    buffer_add(&source, flags & REGEX_WHOLE ? STR(")\\z") : STR(")"));
    if (translator.rest.len) translator_fail(&translator, ERROR_DATA, "a ) closes nothing");
    if (translator.has_low_surrogate && !translator.has_supplementary)
        translator_fail(&translator, ERROR_UNSUPPORTED,
                        "a lone surrogate would match half a character; [\\x{10000}-\\x{10FFFF}] matches whole ones");

    /* Java lets a reference name a group that does not exist, and never matches it. These groups never match either. */
    for (size_t i = translator.result.group_names.count; i < translator.highest_reference; i++)
        buffer_format(&source, "(?:(?<g%zu>)){0}", i + 1);
    *out = translator.result;
    out->source = buffer_str(&source);
    return translator.error;
}
