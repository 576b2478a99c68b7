#include "parser/diagnose.h"

#include "base/text/scan.h"
#include "base/text/utf8.h"
#include "parser/grammar.h"
#include "parser/tokens.h"

#include <ctype.h>

/* Longer lists of what was expected help nobody, nor do longer quotations. */
enum { MOST_EXPECTED = 6, MOST_QUOTED = 40 };

/* Characters. */

/* What a word processor or a Chinese keyboard puts in place of ASCII. */
static const struct {
    int32_t code_point;
    const char *name, *ascii;
} LOOKALIKES[] = {
    {0xff0c, "a full-width comma", ","},
    {0x3001, "an ideographic comma", ","},
    {0xff1b, "a full-width semicolon", ";"},
    {0xff08, "a full-width parenthesis", "("},
    {0xff09, "a full-width parenthesis", ")"},
    {0x3002, "an ideographic full stop", "."},
    {0x2018, "a curly quote", "'"},
    {0x2019, "a curly quote", "'"},
    {0x201c, "a curly quote", "\""},
    {0x201d, "a curly quote", "\""},
    {0x2013, "an en dash", "-"},
    {0x2014, "an em dash", "--"},
    {0x2212, "a typographic minus", "-"},
    {0x00a0, "a no-break space", "a space"},
    {0x3000, "a full-width space", "a space"},
    {0x200b, "a zero-width space", "nothing"},
    {0xfeff, "a byte order mark", "nothing"},
};

static Error *stray_character(const Parser *p, Span span) {
    Str text = parser_text(p, span), rest = text;
    int32_t c = utf8_take(&rest);
    for (size_t i = 0; i < COUNT_OF(LOOKALIKES); i++)
        if (LOOKALIKES[i].code_point == c)
            return error_hint(error_at(ERROR_SYNTAX, span, "%.*s is %s (U+%04X)", STR_ARG(text), LOOKALIKES[i].name, c),
                              "type %s in its place", LOOKALIKES[i].ascii);
    if (c >= 0xff01 && c <= 0xff5e)
        return error_hint(error_at(ERROR_SYNTAX, span, "%.*s is a full-width character (U+%04X)", STR_ARG(text), c),
                          "type %c in its place", c - 0xff01 + '!');
    if (c < ' ' || c == 0x7f || c == 0xfffd)
        return error_hint(error_at(ERROR_SYNTAX, span, "unexpected byte 0x%02X", (unsigned char)text.ptr[0]),
                          "statements are text in UTF-8");

    Str after = str_slice(p->text, span.start, p->text.len);
    const char *close =
        str_starts_with(after, STR("${")) ? memchr(after.ptr, '}', MIN_OF(after.len, MOST_QUOTED)) : NULL;
    if (close) {
        span.end = (uint32_t)(close + 1 - p->text.ptr);
        return error_hint(error_at(ERROR_SYNTAX, span, "the variable %.*s is not set", STR_ARG(parser_text(p, span))),
                          "give it with --hivevar name=value, or SET hivevar:name=value");
    }

    Error *error = error_at(ERROR_SYNTAX, span, "unexpected character %.*s", STR_ARG(text));
    if (c == '#') return error_hint(error, "a comment starts with --");
    return c < 0x80 ? error
                    : error_hint(error, "put text in 'quotes', and a name with such characters in `backquotes`");
}

Error *diagnose_lexeme(const Parser *p) {
    Lexeme lexeme = p->lexemes.at[p->current];
    if (lexeme.kind == LEXEME_STRAY) return stray_character(p, lexeme.span);
    char opening = p->text.ptr[lexeme.span.start];
    return error_at(ERROR_SYNTAX, lexeme.span, "this %s is never closed",
                    opening == '/'   ? "comment"
                    : opening == '`' ? "name"
                                     : "string");
}

/* Features that are left out. */

/* A phrase names its feature if the parse stopped in it or just after it. One that starts with ^ must instead open the
 * statement. */
static const struct {
    const char *phrases, *feature, *hint;
} REFUSALS[] = {
    {"^START|^BEGIN|^COMMIT|^ROLLBACK|^ABORT", "a transaction", "each statement is atomic on its own"},
    {"^COMPILE", "COMPILE (a Groovy function)", "use CREATE FUNCTION or CREATE TEMPORARY MACRO"},
    {"^GRANT|^REVOKE|CREATE ROLE|DROP ROLE|SHOW ROLE|SHOW ROLES|SHOW GRANT|SHOW PRINCIPALS|SHOW CURRENT",
     "authorization", NULL},
    {"^REPL|FOR REPLICATION|FOR METADATA", "replication", "use EXPORT and IMPORT"},
    {"^LOCK|^UNLOCK|SHOW LOCKS", "explicit locking", "each statement takes the locks that it needs"},
    {"CREATE INDEX|DROP INDEX|ALTER INDEX|SHOW INDEX|SHOW INDEXES", "an index (removed in Hive 3)",
     "partition or bucket the table"},
    {"CONNECTOR|CONNECTORS|CREATE REMOTE", "a data connector", NULL},
    {"RESOURCE PLAN|RESOURCE PLANS|^KILL|CREATE TRIGGER|CREATE POOL", "workload management", NULL},
    {"SCHEDULED QUERY", "a scheduled query", NULL},
    {"^PREPARE|^EXECUTE", "a prepared statement", "use ${variables}"},
    {"SHOW CONF", "SHOW CONF", "SET name shows a setting"},
    {"STORED BY|BY SPEC|SYSTEM_TIME|SYSTEM_VERSION", "a storage handler (Iceberg, HBase and others)", NULL},
    {"^OPTIMIZE|CREATE BRANCH|DROP BRANCH|CREATE TAG|DROP TAG|EXECUTE|CONVERT TO|PARTITION SPEC",
     "an Iceberg table's maintenance", NULL},
    {"CACHE METADATA", "caching metadata", NULL},
    {"ENABLE NO_DROP|DISABLE NO_DROP|ENABLE OFFLINE|DISABLE OFFLINE", "protecting a table (removed in Hive 2)", NULL},
    {"LIKE FILE", "CREATE TABLE LIKE FILE", "list the columns"},
    {"ARCHIVE PARTITION|UNARCHIVE PARTITION", "archiving a partition", NULL},
    {"SKEWED LOCATION", "list bucketing", NULL},
    {"RECORDREADER|RECORDWRITER|INPUTDRIVER", "a Java record reader or writer", NULL},
    {"UNIQUEJOIN", "UNIQUEJOIN", "use FULL OUTER JOIN"},
    {"WITH RECURSIVE", "WITH RECURSIVE", NULL},
    {"( ON", "a partitioned table function", "use window functions"},
    {"WITH LOCAL TIME|WITH TIME ZONE", "a timestamp with a time zone",
     "use TIMESTAMP, with from_utc_timestamp and to_utc_timestamp"},
};

/* How many lexemes from a position spell the phrase; 0 if they do not. */
static size_t phrase_length(const Parser *p, size_t position, Str phrase) {
    size_t length = 0;
    for (Str word; str_split(&phrase, ' ', &word); length++)
        if (!str_equal_nocase(parser_lexeme_text(p, position + length), word)) return 0;
    return length;
}

static bool find_phrase(const Parser *p, Str phrase, Span *span) {
    bool opening = phrase.ptr[0] == '^';
    size_t first = opening ? 0 : p->current - MIN_OF(p->current, 3), last = opening ? 0 : p->current;
    for (size_t at = first; at <= last; at++) {
        size_t length = phrase_length(p, at, str_slice(phrase, opening, phrase.len));
        if (length == 0 || (!opening && at + length < p->current)) continue;
        *span = (Span){p->lexemes.at[at].span.start, p->lexemes.at[at + length - 1].span.end};
        return true;
    }
    return false;
}

static Error *refusal(const Parser *p) {
    for (size_t i = 0; i < COUNT_OF(REFUSALS); i++) {
        for (Str rest = str_from(REFUSALS[i].phrases), phrase; str_split(&rest, '|', &phrase);) {
            Span span;
            if (!find_phrase(p, phrase, &span)) continue;
            Error *error = error_at(ERROR_UNSUPPORTED, span, "%s is not supported", REFUSALS[i].feature);
            return REFUSALS[i].hint ? error_hint(error, "%s", REFUSALS[i].hint) : error;
        }
    }
    return NULL;
}

/* Syntax errors. */

typedef struct {
    bool name, expression;
    StrList keywords; /* those that would not be read as a name */
    StrList all;      /* for the message */
} Expected;

static Expected summarise(Parser *p, IndexList tokens) {
    Expected expected = {.name = token_is_among(token_find(p, STR("ASC")), tokens) &&
                                 token_is_among(TOKEN_IDENTIFIER, tokens),
                         .expression = token_is_among(token_find(p, STR("CASE")), tokens)};
    bool type = token_is_among(token_find(p, STR("DOUBLE PRECISION")), tokens) && tokens.count == 2;
    if (expected.expression || type) {
        LIST_PUSH(p->arena, &expected.all, type ? STR("a type") : STR("an expression"));
        return expected;
    }

    for (size_t i = 0; i < tokens.count; i++) {
        int token = (int)tokens.at[i];
        Str spelling = str_from(grammar_token_name(token));
        if (token == TOKEN_YYEOF) {
            spelling = STR("the end of the statement");
        } else if (token == TOKEN_IDENTIFIER) {
            spelling = STR("a name");
        } else if (token == TOKEN_NUMBER || token == TOKEN_STRING) {
            spelling = token == TOKEN_NUMBER ? STR("a number") : STR("a quoted string");
        } else if (!token_is_spelled(token)) {
            continue;
        } else if (!isalpha((unsigned char)spelling.ptr[0])) {
            spelling = str_format(p->arena, "'%s'", spelling.ptr);
        } else {
            if (expected.name && !token_is_reserved(token) && !strchr(spelling.ptr, ' ')) continue;
            LIST_PUSH(p->arena, &expected.keywords, spelling);
        }
        LIST_PUSH(p->arena, &expected.all, spelling);
    }
    return expected;
}

static Error *unexpected(Parser *p, StrList expected) {
    Lexeme lexeme = p->lexemes.at[p->current];
    Span span = {lexeme.span.start, p->lexemes.at[p->next - 1].span.end};
    Buffer message = {.arena = p->arena};
    if (lexeme.kind == LEXEME_END)
        buffer_add(&message, STR("the statement ends too soon"));
    else
        buffer_format(&message, "syntax error at \"%.*s\"", STR_ARG(utf8_prefix(parser_text(p, span), MOST_QUOTED)));
    for (size_t i = 0; i < expected.count && expected.count <= MOST_EXPECTED; i++)
        buffer_format(&message, "%s%s",
                      i == 0                   ? ": expected "
                      : i + 1 < expected.count ? ", "
                                               : " or ",
                      expected.at[i].ptr);
    return error_at(ERROR_SYNTAX, span, "%.*s", STR_ARG(buffer_str(&message)));
}

/* The keyword or phrase that the words from a position were probably meant to be. */
static Str meant(Parser *p, size_t position, StrList keywords) {
    if (position >= p->lexemes.count || p->lexemes.at[position].kind != LEXEME_WORD) return (Str){0};
    Str word = parser_lexeme_text(p, position);
    Str pair = str_format(p->arena, "%.*s %.*s", STR_ARG(word), STR_ARG(parser_lexeme_text(p, position + 1)));
    Str closest = str_closest(word, keywords);
    Str phrase = str_closest(pair, keywords);
    if (!closest.len && phrase.len && strchr(phrase.ptr, ' ')) closest = phrase;
    for (size_t i = 0; !closest.len && i < keywords.count; i++)
        if (word.len > 1 && word.len < keywords.at[i].len &&
            str_equal_nocase(word, str_slice(keywords.at[i], 0, word.len)))
            closest = keywords.at[i];
    return str_equal_nocase(closest, word) ? (Str){0} : closest;
}

static bool is_any_of(const Parser *p, size_t position, const char *words) {
    return text_is_one_of(parser_lexeme_text(p, position), words);
}

/* Habits from other dialects, found like the phrases of REFUSALS. */
static const struct {
    const char *phrase, *hint;
} HABITS[] = {
    {"SHOW TABLE", "did you mean SHOW TABLES?"},
    {"ADD COLUMN", "write ADD COLUMNS (name type)"},
    {"FILTER (", "put the condition inside the aggregate, as in sum(if(condition, x, NULL))"},
    {"SELECT TOP", "write LIMIT count at the end"},
    {"FETCH FIRST", "write LIMIT count"},
    {"OFFSET", "write LIMIT count OFFSET skipped"},
    {"INTERVAL", "write INTERVAL '1' DAY, or with any other amount in parentheses, INTERVAL (n) DAY"},
    {": :", "write CAST(value AS type)"},
    {"/ /", "a comment starts with --"},
    {"& &", "write AND"},
    {"ESCAPE", "LIKE has no ESCAPE; a backslash makes % or _ literal"},
    {"* EXCEPT (", "list the columns, or after SET hive.support.quoted.identifiers=none write `(a|b)?+.+`"},
    {"MATCHED BY", "MERGE has no BY SOURCE; follow it with DELETE ... WHERE NOT EXISTS"},
    {"SET *", "list the columns, as in SET a = source.a"},
    {"JOIN (", "only a subquery can be in parentheses after JOIN"},
};

/* Advice for the mistakes that people often make, or NULL. */
static const char *advice(const Parser *p, const Expected *expected) {
    size_t at = p->current;
    bool wants_alias = expected->name && expected->all.count == 2 && parser_lexeme_is(p, at - 1, ")");
    if (wants_alias) return "a subquery in FROM needs an alias, as in (SELECT ...) t";
    if (p->lexemes.at[at].kind == LEXEME_END && p->parentheses.count) return "a parenthesis is still open";

    Span span;
    for (size_t i = 0; i < COUNT_OF(HABITS); i++)
        if (find_phrase(p, str_from(HABITS[i].phrase), &span)) return HABITS[i].hint;

    if (parser_lexeme_is(p, at - 1, "as") && p->lexemes.at[at].kind == LEXEME_STRING && expected->name)
        return "an alias goes in `backquotes`";
    if (parser_lexeme_is(p, at, "as") && parser_lexeme_is(p, at - 1, ")") && expected->name)
        return "LATERAL VIEW needs a name before AS, as in explode(items) t AS item";
    if (parser_lexeme_is(p, at, "outer") && parser_lexeme_is(p, at + 1, "join"))
        return "write LEFT, RIGHT or FULL OUTER JOIN";
    if (parser_lexeme_is(p, at, "with") && parser_lexeme_is(p, 0, "with") && parser_lexeme_is(p, at - 1, ")"))
        return "WITH is written once, with commas between its queries";
    if (is_any_of(p, at, "from as ) ,") && str_index_nocase(expected->keywords, STR("END")) != STR_NOT_FOUND)
        return "a CASE is still open; close it with END";
    if (is_any_of(p, at, "join where group having order") &&
        str_index_nocase(expected->all, STR("the end of the statement")) != STR_NOT_FOUND)
        return "the order is FROM, JOIN, WHERE, GROUP BY, HAVING, ORDER BY, LIMIT, each once";
    if (parser_lexeme_is(p, at, "tablesample")) return "TABLESAMPLE follows a table's name, and comes before its alias";
    if (is_any_of(p, at, "union intersect except minus") && !expected->expression)
        return "ORDER BY, SORT BY and LIMIT apply to the whole set operation; put this query in parentheses";
    if (parser_lexeme_is(p, 0, "create") && p->parentheses.count == 0 &&
        is_any_of(p, at, "comment partitioned clustered skewed row stored location tblproperties") &&
        (p->next > at + 1 || !is_any_of(p, at, "partitioned clustered skewed row")))
        return "the order is COMMENT, PARTITIONED BY, CLUSTERED BY, ROW FORMAT, STORED AS, LOCATION, TBLPROPERTIES";
    if (parser_lexeme_is(p, at - 1, ",") && is_any_of(p, at, "from )")) return "there is one comma too many";
    if (at > 0 && !parser_lexeme_is(p, at - 1, "(") && !parser_lexeme_is(p, 0, "explain") && !expected->expression &&
        is_any_of(p, at, "create drop alter load show describe use set"))
        return "is a semicolon missing before this?";
    return NULL;
}

Error *diagnose(Parser *p, IndexList expected_tokens) {
    Error *error = refusal(p);
    if (error) return error;
    Expected expected = summarise(p, expected_tokens);
    error = unexpected(p, expected.all);
    const char *hint = advice(p, &expected);
    if (hint) return error_hint(error, "%s", hint);

    Str word = parser_lexeme_text(p, p->current);
    bool reserved = token_is_reserved(token_find(p, word));
    if (reserved && expected.name && !expected.expression && expected.all.count <= MOST_EXPECTED)
        return error_hint(error, "%.*s is a reserved word; as a name it is written `%.*s`", STR_ARG(word),
                          STR_ARG(word));
    Str keyword = meant(p, p->current, expected.keywords);
    /* A mistyped keyword is often read as an alias, so that the parse stops one word later. */
    if (!keyword.len && !token_find(p, parser_lexeme_text(p, p->current - 1)) &&
        parser_lexeme_text(p, p->current - 1).len > 3)
        keyword = meant(p, p->current - 1, expected.keywords);
    if (keyword.len) return error_hint(error, "did you mean %.*s?", STR_ARG(keyword));
    bool starts_item = p->lexemes.at[p->current].kind != LEXEME_END && !reserved &&
                       (p->lexemes.at[p->current].kind != LEXEME_SYMBOL || str_is(word, "("));
    bool in_list = str_index_nocase(expected.all, STR("','")) != STR_NOT_FOUND;
    return starts_item && in_list ? error_hint(error, "is a comma missing?") : error;
}
