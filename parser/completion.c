/* What the grammar allows after some text. The parse is made to fail at the text's end, and Bison's list of the tokens
 * that it expected there is the answer. */
#include "parser/grammar.h"
#include "parser/parser.h"
#include "parser/tokens.h"

#include <ctype.h>

static bool has_all(IndexList tokens, IndexList wanted) {
    for (size_t i = 0; i < wanted.count; i++)
        if (token_is_spelled((int)wanted.at[i]) && !token_is_reserved((int)wanted.at[i]) &&
            !token_is_among((int)wanted.at[i], tokens))
            return false;
    return true;
}

/* After the first words of a phrase, such as the ROW of ROW FORMAT, comes the rest of it. */
static void add_phrase_ends(Arena *arena, Str text, StrList *keywords) {
    LexemeList lexemes = lexer_scan(arena, text);
    Str start = STR("");
    for (size_t taken = 1; taken < MIN_OF(PHRASE_WORDS, lexemes.count); taken++) {
        Span word = lexemes.at[lexemes.count - 1 - taken].span;
        start = str_format(arena, "%.*s %.*s", STR_ARG(str_slice(text, word.start, word.end)), STR_ARG(start));
        IndexList tokens = parser_next_tokens(arena, str_slice(text, 0, word.start));
        for (size_t i = 0; i < tokens.count; i++) {
            Str phrase = str_from(grammar_token_name((int)tokens.at[i]));
            if (token_is_spelled((int)tokens.at[i]) && phrase.len > start.len &&
                str_equal_nocase(str_slice(phrase, 0, start.len), start))
                LIST_PUSH(arena, keywords, str_slice(phrase, start.len, phrase.len));
        }
    }
}

ParserExpected parser_expected(Arena *arena, Str text) {
    IndexList tokens = parser_next_tokens(arena, text);
    ParserExpected expected = {0};

    /* Most keywords can be names. Two places that take nothing else tell which: any name, and an alias without AS. */
    IndexList names = parser_next_tokens(arena, STR("USE"));
    if (!has_all(tokens, names)) names = parser_next_tokens(arena, STR("FROM (SELECT 1)"));
    expected.name = has_all(tokens, names);

    for (size_t i = 0; i < tokens.count; i++) {
        int token = (int)tokens.at[i];
        Str spelling = str_from(grammar_token_name(token));
        bool is_name = expected.name && !token_is_reserved(token) && token_is_among(token, names);
        expected.expression |= str_is(spelling, "CASE");
        expected.type |= str_is(spelling, "DOUBLE PRECISION");
        if (token_is_spelled(token) && isalpha((unsigned char)spelling.ptr[0]) && !is_name)
            LIST_PUSH(arena, &expected.keywords, spelling);
    }
    add_phrase_ends(arena, text, &expected.keywords);
    return expected;
}
