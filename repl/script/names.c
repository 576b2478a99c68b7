#include "repl/script/names.h"

#include "base/hash_index.h"
#include "base/text/scan.h"

ScannedText scanned_text(Arena *arena, Str text) {
    return (ScannedText){arena, text, lexer_scan(arena, text)};
}

Str scanned_word(const ScannedText *scanned, size_t position) {
    if (position >= scanned->lexemes.count) return STR("");
    Span span = scanned->lexemes.at[position].span;
    return str_slice(scanned->text, span.start, span.end);
}

bool scanned_is(const ScannedText *scanned, size_t position, const char *words) {
    return text_is_one_of(scanned_word(scanned, position), words);
}

static Str unquoted(const ScannedText *scanned, size_t position) {
    Str word = scanned_word(scanned, position);
    return str_lower(scanned->arena, word.len > 2 && word.ptr[0] == '`' ? str_slice(word, 1, word.len - 1) : word);
}

NameUse scanned_name(const ScannedText *scanned, size_t position) {
    size_t end = scanned->lexemes.count - 1, last = scanned_is(scanned, position + 1, ".") ? position + 2 : position;
    NameUse use = {last > position ? unquoted(scanned, position) : STR(""), unquoted(scanned, last), .next = last + 1,
                   .span = {scanned->lexemes.at[MIN_OF(position, end)].span.start,
                            scanned->lexemes.at[MIN_OF(last, end)].span.end}};
    if (str_find(use.name, STR(".")) != STR_NOT_FOUND) str_split(&use.name, '.', &use.database); /* `db.table` */
    return use;
}

bool scanned_expects_table(const ScannedText *scanned, size_t position) {
    if (scanned_is(scanned, position - 1, "desc in")) return position == 1 || scanned_is(scanned, 0, "show");
    return !scanned_is(scanned, position - 2, "lateral") &&
           scanned_is(scanned, position - 1,
                      "from join table into overwrite view like using update references exists describe formatted "
                      "extended partitions buckets layout tblproperties truncate");
}

NameUseList scanned_names(const ScannedText *scanned) {
    NameUseList uses = {0};
    StrSet with_names = {0};
    /* A bit for each open parenthesis, the innermost lowest: a comma there is followed by a table. */
    uint64_t in_from = 0;
    for (size_t at = 0; at < scanned->lexemes.count; at++) {
        if (scanned_is(scanned, at, "(")) in_from <<= 1;
        if (scanned_is(scanned, at, ")")) in_from >>= 1;
        LexemeKind kind = scanned->lexemes.at[at].kind;
        if ((kind != LEXEME_WORD && kind != LEXEME_QUOTED) || scanned_is(scanned, at - 1, ".")) continue;
        if (scanned_is(scanned, at, "from")) in_from |= 1;
        if (scanned_is(scanned, at, "select where by lateral insert window having")) in_from &= ~UINT64_C(1);

        NameUse use = scanned_name(scanned, at);
        bool after_comma = scanned_is(scanned, at - 1, ",");
        if ((after_comma || scanned_is(scanned, at - 1, "with")) && scanned_is(scanned, use.next, "as") &&
            scanned_is(scanned, use.next + 1, "("))
            str_set_add(scanned->arena, &with_names, use.name);
        bool is_table = scanned_expects_table(scanned, at) || (after_comma && in_from & 1);
        use.is_function = !is_table && scanned_is(scanned, use.next, "(");
        if (use.is_function || (is_table && (use.database.len || str_set_find(&with_names, use.name) == STR_NOT_FOUND)))
            LIST_PUSH(scanned->arena, &uses, use);
    }
    return uses;
}
