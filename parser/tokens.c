#include "parser/tokens.h"

#include "parser/diagnose.h"
#include "parser/grammar.h"

enum { PHRASE_BYTES = 32 };

bool token_is_spelled(int token) {
    return token > TOKEN_RESERVED_BEGIN && token != TOKEN_RESERVED_END && token != TOKEN_GREEDY;
}

bool token_is_reserved(int token) {
    return token > TOKEN_RESERVED_BEGIN && token < TOKEN_RESERVED_END;
}

bool token_is_among(int token, IndexList tokens) {
    for (size_t i = 0; i < tokens.count; i++)
        if (tokens.at[i] == (size_t)token) return true;
    return false;
}

static uint64_t hash_ignoring_case(Str spelling) {
    enum { LOWER_CASE_BIT = 0x20 };
    uint64_t hash = 0;
    for (size_t i = 0; i < spelling.len; i++) hash = hash_word(hash, (unsigned char)spelling.ptr[i] | LOWER_CASE_BIT);
    return hash;
}

void tokens_start(Parser *p) {
    for (int token = 0; grammar_token_name(token); token++)
        if (token_is_spelled(token))
            hash_index_add(p->arena, &p->vocabulary, hash_ignoring_case(str_from(grammar_token_name(token))),
                           (size_t)token);
}

int token_find(const Parser *p, Str spelling) {
    HashProbe probe = hash_index_probe(&p->vocabulary, hash_ignoring_case(spelling));
    for (size_t token; hash_index_next(&probe, &token);)
        if (str_is_nocase(spelling, grammar_token_name((int)token))) return (int)token;
    return 0;
}

static LexemeKind kind_at(const Parser *p, size_t position) {
    return position < p->lexemes.count ? p->lexemes.at[position].kind : LEXEME_END;
}

static bool is_literal(const Parser *p, size_t position) {
    return kind_at(p, position) == LEXEME_NUMBER || kind_at(p, position) == LEXEME_STRING;
}

static bool is_unit(const Parser *p, size_t position) {
    static const char *const UNITS[] = {"years", "months", "weeks", "days", "hours", "minutes", "seconds"};
    Str word = parser_lexeme_text(p, position);
    for (size_t i = 0; i < COUNT_OF(UNITS); i++)
        if (str_is_nocase(word, UNITS[i]) || str_equal_nocase(word, (Str){UNITS[i], strlen(UNITS[i]) - 1})) return true;
    return false;
}

/* DAY is a unit in `1 DAY`, `(1) DAY` and `INTERVAL (n) DAY`, but an alias in `f(1) day` and `(n) day`. */
static bool follows_amount(const Parser *p) {
    if (p->previous_token == TOKEN_NUMBER || p->previous_token == TOKEN_STRING) return true;
    if (!parser_lexeme_is(p, p->current - 1, ")")) return false;
    if (parser_lexeme_is(p, p->closed - 1, "interval")) return true;
    bool is_call = kind_at(p, p->closed - 1) == LEXEME_WORD &&
                   !token_is_reserved(token_find(p, parser_lexeme_text(p, p->closed - 1)));
    return p->closed + 3 == p->current && is_literal(p, p->closed + 1) && !is_call;
}

/* The longest run of words from here that spells a token. */
static int take_keyword(Parser *p) {
    char phrase[PHRASE_BYTES];
    size_t length = 0;
    int token = TOKEN_IDENTIFIER;
    for (size_t at = p->current; at < p->current + PHRASE_WORDS && kind_at(p, at) == LEXEME_WORD; at++) {
        Str word = parser_lexeme_text(p, at);
        if (length + word.len >= sizeof phrase) break;
        memcpy(phrase + length, word.ptr, word.len);
        length += word.len;
        int found = token_find(p, (Str){phrase, length});
        if (found) {
            token = found;
            p->next = at + 1;
        }
        phrase[length++] = ' ';
    }
    return token;
}

/* map(...) and map<...>, but not FROM t MAP (x) USING. */
static bool is_map_value(const Parser *p) {
    if (!parser_lexeme_is(p, p->current, "map")) return false;
    return parser_lexeme_is(p, p->next, "<") ||
           (parser_lexeme_is(p, p->next, "(") && p->previous_token != TOKEN_IDENTIFIER);
}

static int take_word(Parser *p) {
    /* Any word can name a field: t.order, struct<from:string>. */
    if (parser_lexeme_is(p, p->current - 1, ".") || parser_lexeme_is(p, p->next, ":")) return TOKEN_IDENTIFIER;
    if (is_map_value(p)) return TOKEN_IDENTIFIER;
    if (follows_amount(p) && is_unit(p, p->current)) {
        if (parser_lexeme_is(p, p->next, "to") && is_unit(p, p->next + 1)) p->next += 2;
        return TOKEN_INTERVAL_UNIT;
    }
    return take_keyword(p);
}

static int take_symbol(Parser *p) {
    Str symbol = parser_lexeme_text(p, p->current);
    if (str_is(symbol, "(")) LIST_PUSH(p->arena, &p->parentheses, p->current);
    if (str_is(symbol, ")") && p->parentheses.count) p->closed = p->parentheses.at[--p->parentheses.count];
    if (symbol.ptr[0] == '!') symbol = symbol.len == 1 ? STR("NOT") : STR("<>");
    return token_find(p, str_is(symbol, "==") ? STR("=") : symbol);
}

/* A comma before LATERAL is optional. */
static bool is_ignored(const Parser *p, size_t position) {
    return kind_at(p, position + 1) == LEXEME_WORD && parser_lexeme_is(p, position + 1, "lateral") &&
           parser_lexeme_is(p, position, ",");
}

static int take_token(Parser *p) {
    while (is_ignored(p, p->next)) p->next++;
    p->current = p->next++;
    switch (kind_at(p, p->current)) {
    case LEXEME_END: return p->next_tokens ? TOKEN_RESERVED_END : TOKEN_YYEOF; /* no rule takes the former */
    case LEXEME_WORD: return take_word(p);
    case LEXEME_QUOTED: return TOKEN_IDENTIFIER;
    case LEXEME_NUMBER: return TOKEN_NUMBER;
    case LEXEME_SYMBOL: return take_symbol(p);
    case LEXEME_STRING: /* neighbouring strings are one */
        while (kind_at(p, p->next) == LEXEME_STRING) p->next++;
        return TOKEN_STRING;
    case LEXEME_UNCLOSED:
    case LEXEME_STRAY: break;
    }
    parser_fail(p, diagnose_lexeme(p));
    return TOKEN_GRAMMAR_error;
}

int tokens_next(Parser *p, Span *span) {
    int token = p->start_token;
    p->start_token = 0;
    *span = (Span){0};
    if (token) return token;
    if (p->error) return TOKEN_GRAMMAR_error;
    p->previous_token = take_token(p);
    *span = (Span){p->lexemes.at[p->current].span.start, p->lexemes.at[p->next - 1].span.end};
    return p->previous_token;
}
