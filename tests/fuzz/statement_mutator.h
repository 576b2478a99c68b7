/* statement_mutator.h: how the fuzzer of statements changes an input. A change of bytes nearly always ends in a syntax
 * error, so most changes put one word or value for another of its kind, which is called structure-aware fuzzing. The
 * keywords come from the grammar and the functions from their table, so there is no dictionary to keep up to date. */
#pragma once

#include "base/buffer.h"
#include "parser/lexer.h"
#include "parser/parser.h"

#include <stdlib.h>

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
/* libFuzzer's change of bytes. It is missing, and never called, where the seeds are only replayed. */
__attribute__((weak)) size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

/* Each list has a ; between its choices. A choice may have blanks: @ for the word that it replaces, # for a value,
 * $ for a table and ? for a function. */
static const char TABLES[] = "t;partitioned;bucketed;orcs;parquets;nothing;v;(SELECT * FROM $ WHERE # = #);"
                             "(SELECT * FROM @ LIMIT 3);(SELECT * FROM @ UNION SELECT * FROM $);"
                             "@ TABLESAMPLE (BUCKET 1 OUT OF 2 ON #)";
static const char VALUES[] =
    "i;b;s;f;n;d;ts;ok;a;m;r;k;i;s;k;r.x;r.y;a[0];m['a'];NULL;true;0;1;-1;2;127Y;2147483647;-9223372036854775808L;"
    "1.5;1e308;99999999999999999999999999999999999999;0.00000000000000000000000000000000000001;'';'a';'%';'\\u00e9';"
    "'(.)';'$.a[0]';'yyyy-MM-dd';'UTC';date '9999-12-31';timestamp '0001-01-01 00:00:00';interval 1 month;"
    "interval 1 day;array();map();cast(s AS binary);cast(s AS char(3));cast('NaN' AS float)";
static const char EXPRESSIONS[] =
    "?(@);?(@, #);?(#, @, #);?(#);(@ + #);(@ * #);(@ / #);(@ % #);(@ = #);(@ <=> #);(@ < #);(@ AND #);(@ OR #);"
    "(NOT @);(@ IS NULL);(@ IN (#, #));(@ BETWEEN # AND #);if(ok, @, #);coalesce(@, #);array(@, #);map(@, #);"
    "struct(@, #);cast(@ AS string);cast(@ AS tinyint);cast(@ AS decimal(38,20));cast(@ AS timestamp);max(@);"
    "count(DISTINCT @);?(@) OVER (PARTITION BY # ORDER BY #);?(@) OVER (ORDER BY # RANGE 1 PRECEDING);"
    "?(@, #) OVER (ORDER BY # ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING);(SELECT max(@) FROM $);"
    "(SELECT count(*) FROM $ z WHERE z.i = t.i AND # = @);(@ NOT IN (SELECT # FROM $));(@ > ALL (SELECT @ FROM $));"
    "EXISTS (SELECT 1 FROM $ z WHERE z.k < t.k OR # = @);@, #";
static const char CLAUSES[] =
    "@ WHERE # = #;@ GROUP BY #;@ GROUP BY #, # WITH CUBE;@ HAVING # > #;@ ORDER BY # DESC;@ LIMIT 2;@ LIMIT 0;"
    "@ CLUSTER BY #;@ UNION ALL SELECT # FROM $;@ EXCEPT SELECT # FROM $;@ LATERAL VIEW ?(#) l AS c;@ DISTINCT;"
    "@ JOIN $ j USING (i);@ FULL JOIN (SELECT # AS c FROM $) j ON c = #;@ LEFT SEMI JOIN $ j ON j.i = t.k;"
    "EXPLAIN @;EXPLAIN ANALYZE @;CREATE TABLE c STORED AS AVRO AS @;INSERT OVERWRITE TABLE $ @";

typedef struct {
    unsigned seed;
    StrList functions;
    Str word; /* the one that is replaced */
    Buffer out;
} Mutator;

static inline size_t random_below(Mutator *mutator, size_t bound) {
    return (size_t)rand_r(&mutator->seed) % MAX_OF(bound, 1);
}

static inline Str any_of(Mutator *mutator, StrList words) {
    return words.count ? words.at[random_below(mutator, words.count)] : STR("");
}

static inline void add_any(Mutator *mutator, StrList words) {
    buffer_add(&mutator->out, any_of(mutator, words));
}

static inline void add_choice(Mutator *mutator, const char *list) {
    StrList choices = {0};
    for (Str rest = str_from(list), choice; str_split(&rest, ';', &choice);)
        LIST_PUSH(mutator->out.arena, &choices, choice);
    Str choice = any_of(mutator, choices);

    for (size_t i = 0; i < choice.len; i++) {
        switch (list == VALUES ? 0 : choice.ptr[i]) {
        case '@': buffer_add(&mutator->out, mutator->word); break;
        case '#': add_choice(mutator, VALUES); break;
        case '$': add_choice(mutator, TABLES); break;
        case '?': add_any(mutator, mutator->functions); break;
        default: buffer_add_char(&mutator->out, choice.ptr[i]);
        }
    }
}

/* Adds what takes the place of the word, judging by what the grammar expects there and by the text around it. */
static inline void add_replacement(Mutator *mutator, Str before, Str after) {
    const char *semicolon = memrchr(before.ptr, ';', before.len);
    Str statement = semicolon ? str_slice(before, (size_t)(semicolon + 1 - before.ptr), before.len) : before;
    ParserExpected expected = parser_expected(mutator->out.arena, statement);
    bool is_value = expected.expression && !parser_is_reserved(mutator->word) && mutator->word.ptr[0] != '(';

    if (is_value && str_starts_with(after, STR("(")))
        add_any(mutator, mutator->functions);
    else if (is_value)
        add_choice(mutator, random_below(mutator, 2) ? VALUES : EXPRESSIONS);
    else if (expected.name && !expected.expression && random_below(mutator, 2))
        add_choice(mutator, TABLES);
    else if (random_below(mutator, 2))
        add_any(mutator, expected.keywords);
    else
        add_choice(mutator, CLAUSES);
}

static inline size_t mutate_script(uint8_t *data, size_t size, size_t most, unsigned seed, StrList functions) {
    enum { BYTES_ONE_TIME_IN = 6 };
    Mutator mutator = {.seed = seed, .functions = functions};
    if (random_below(&mutator, BYTES_ONE_TIME_IN) == 0) return LLVMFuzzerMutate(data, size, most);

    Arena *arena = mutator.out.arena = arena_create();
    Str text = {(const char *)data, size};
    LexemeList lexemes = lexer_scan(arena, text);
    Span span = lexemes.at[random_below(&mutator, lexemes.count)].span;
    mutator.word = span.start < span.end ? str_slice(text, span.start, span.end) : STR(" ");
    Str before = str_slice(text, 0, span.start), after = str_slice(text, span.end, size);

    buffer_add(&mutator.out, before);
    add_replacement(&mutator, before, after);
    buffer_add(&mutator.out, after);
    size = MIN_OF(mutator.out.len, most);
    memcpy(data, buffer_str(&mutator.out).ptr, size);
    arena_destroy(arena);
    return size;
}
