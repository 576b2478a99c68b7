/* tokens.h: turns lexemes into the grammar's tokens. Keywords are found among the names of those tokens, so grammar.y
 * is the only list of them. The few choices that need more than one token of look-ahead are made here, which keeps the
 * grammar free of conflicts. */
#pragma once

#include "parser/parser_internal.h"

/* The most words in one token, such as STORED AS DIRECTORIES. */
enum { PHRASE_WORDS = 3 };

/* From grammar.y: a token's spelling, or NULL past the last token. */
const char *grammar_token_name(int token);

/* Whether a token stands for its own spelling (a keyword, phrase or symbol), not for a class such as NUMBER. */
bool token_is_spelled(int token);
bool token_is_reserved(int token);
bool token_is_among(int token, IndexList tokens);

void tokens_start(Parser *p);
/* The token with this spelling in any case, or 0. */
int token_find(const Parser *p, Str spelling);

/* The grammar's yylex. */
int tokens_next(Parser *p, Span *span);
