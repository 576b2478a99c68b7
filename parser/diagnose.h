/* diagnose.h: explains why a parse stopped at the parser's latest token. */
#pragma once

#include "parser/parser_internal.h"

/* For a token that the grammar does not allow here, given those that it does. */
RETURNS_ERROR Error *diagnose(Parser *p, IndexList expected_tokens);
/* For a lexeme that is no token at all. */
RETURNS_ERROR Error *diagnose_lexeme(const Parser *p);
