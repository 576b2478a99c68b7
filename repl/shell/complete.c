/* The parser says what kinds of word may come next. Where that is a name, the words before it say of what. */
#include "repl/shell/complete.h"

#include "base/os/fs.h"
#include "base/os/sandbox.h"
#include "base/text/scan.h"
#include "parser/parser.h"
#include "repl/script/help.h"
#include "repl/script/names.h"

#include <ctype.h>

/* Words that are typed like keywords, but are not the grammar's. */
static const char TYPE_WORDS[] = "BIGINT BINARY BOOLEAN CHAR DATE DECIMAL DOUBLE FLOAT INT SMALLINT STRING TIMESTAMP "
                                 "TINYINT VARCHAR ARRAY MAP STRUCT";
static const char FORMAT_WORDS[] = "TEXTFILE JSONFILE ORC PARQUET AVRO SEQUENCEFILE RCFILE";
static const char COMMAND_WORDS[] = "ADD DFS HELP QUIT RESET SET SOURCE";
static const char BEELINE_WORDS[] = "tables describe columns run set help quit";

/* Before any table is named, the columns of this many are offered. */
enum { MOST_TABLES = 50 };

typedef struct {
    Session *session;
    Arena *arena;
    Str statement, word;
    ScannedText before; /* the statement up to the word */
    size_t position;    /* that the word has among the lexemes */
    Completions result;
} CompletionState;

static void offer(CompletionState *state, Str prefix, Str name, const char *suffix) {
    Str whole = str_format(state->arena, "%.*s%.*s%s", STR_ARG(prefix), STR_ARG(name), suffix), rest = whole;
    if (text_take_word(&rest, state->word)) LIST_PUSH(state->arena, &state->result.words, whole);
}

static void offer_all(CompletionState *state, Str prefix, StrList names, const char *suffix) {
    for (size_t i = 0; i < names.count; i++) offer(state, prefix, names.at[i], suffix);
}

/* In what follows, a name that cannot be read from the catalog is left out. */

static void offer_databases(CompletionState *state, Str prefix, const char *suffix) {
    StrList names = {0};
    error_free(session_databases(state->session, state->arena, &names));
    offer_all(state, prefix, names, suffix);
}

static StrList tables_of(const CompletionState *state, Str database) {
    StrList names = {0};
    error_free(session_tables(state->session, state->arena, database, &names));
    return names;
}

static StrList columns_of(const CompletionState *state, const NameUse *use) {
    Table *table = NULL;
    error_free(session_find_table(state->session, state->arena, use->database, use->name, &table));
    return table ? columns_names(state->arena, table_all_columns(state->arena, table)) : (StrList){0};
}

/* In the case that is being typed. */
static void offer_keyword(CompletionState *state, Str keyword) {
    Str model = state->word.len ? state->word : scanned_word(&state->before, 0);
    bool lower = model.len && islower((unsigned char)model.ptr[0]);
    offer(state, STR(""), lower ? str_lower(state->arena, keyword) : keyword, "");
}

static void offer_keywords(CompletionState *state, const char *words) {
    for (Str rest = str_from(words), word; str_split(&rest, ' ', &word);) offer_keyword(state, word);
}

/* Whether the lexeme that many places before the word is one of the words. */
static bool follows(const CompletionState *state, size_t distance, const char *words) {
    return scanned_is(&state->before, state->position - distance, words);
}

static void offer_dfs_paths(CompletionState *state) {
    Str word = state->word;
    if (!str_starts_with(word, STR("/"))) return;
    Str folder = str_slice(word, 0, (size_t)((const char *)memrchr(word.ptr, '/', word.len) + 1 - word.ptr));
    Str path = str_format(state->arena, "%.*s/dfs%.*s", STR_ARG(session_root(state->session)), STR_ARG(folder));
    FsEntryList entries = {0};
    error_free(fs_list(state->arena, path.ptr, &entries));
    for (size_t i = 0; i < entries.count; i++)
        if (!path_is_hidden(entries.at[i].name))
            offer(state, folder, entries.at[i].name, entries.at[i].kind == FS_FOLDER ? "/" : "");
}

/* Those that exist among the tables that the statement names, on either side of the cursor, or only the one whose
 * alias starts the word. If there are none, the database's. */
static NameUseList tables_in_reach(const CompletionState *state) {
    ScannedText text = scanned_text(state->arena, state->statement);
    NameUseList named = scanned_names(&text), tables = {0};
    size_t dot = str_find(state->word, STR("."));
    Str current = session_database(state->session);
    for (NameUse *use = named.at; use < LIST_END(named) && tables.count < MOST_TABLES; use++) {
        if (use->database.len == 0) use->database = current;
        if (use->is_function || !columns_of(state, use).count) continue;
        Str alias = scanned_word(&text, use->next + scanned_is(&text, use->next, "as"));
        if (dot == alias.len && str_equal_nocase(alias, str_slice(state->word, 0, dot))) {
            tables.count = 0;
            LIST_PUSH(state->arena, &tables, *use);
            break;
        }
        LIST_PUSH(state->arena, &tables, *use);
    }
    StrList all = tables.count ? (StrList){0} : tables_of(state, current);
    for (size_t i = 0; i < all.count && i < MOST_TABLES; i++)
        LIST_PUSH(state->arena, &tables, (NameUse){.database = current, .name = all.at[i]});
    return tables;
}

/* The word is in a string, whose quote is the last lexeme before it. */
static void offer_in_string(CompletionState *state) {
    if (follows(state, 2, "inpath directory location")) {
        state->result.local_files = follows(state, 3, "local");
        offer_dfs_paths(state);
        return;
    }
    /* column = ', or column IN ('a', ' */
    size_t column = state->position - 2;
    while (scanned_is(&state->before, column, "= < > <= >= <> != ( , in not like between") ||
           (column < state->position && state->before.lexemes.at[column].kind == LEXEME_STRING))
        column--;
    Str name = str_lower(state->arena, scanned_word(&state->before, column));
    NameUseList tables = tables_in_reach(state);
    for (const NameUse *table = tables.at; table < LIST_END(tables); table++)
        offer_all(state, STR(""),
                  session_partition_values(state->session, state->arena, table->database, table->name, name), "");
}

static void offer_names(CompletionState *state, bool is_expression) {
    size_t dot = str_find(state->word, STR("."));
    Str prefix = dot == STR_NOT_FOUND ? STR("") : str_slice(state->word, 0, dot + 1);
    if (follows(state, 1, "use database schema")) {
        offer_databases(state, prefix, "");
    } else if (!is_expression && (scanned_expects_table(&state->before, state->position) ||
                                  (follows(state, 1, ",") && scanned_is(&state->before, 0, "select with")))) {
        Str database = prefix.len ? str_slice(prefix, 0, dot) : session_database(state->session);
        offer_all(state, prefix, tables_of(state, database), "");
        if (state->result.words.count == 0) offer_databases(state, STR(""), ".");
    } else if (is_expression ||
               (follows(state, 1, "( , column change set") && !scanned_is(&state->before, 0, "create"))) {
        NameUseList tables = tables_in_reach(state);
        for (const NameUse *table = tables.at; table < LIST_END(tables); table++)
            offer_all(state, prefix, columns_of(state, table), "");
    }
}

static void offer_by_grammar(CompletionState *state) {
    ParserExpected expected = parser_expected(state->arena, state->before.text);
    if (follows(state, 2, "stored") && follows(state, 1, "as")) offer_keywords(state, FORMAT_WORDS);
    if (expected.name || expected.expression) offer_names(state, expected.expression);
    if (expected.type) offer_keywords(state, TYPE_WORDS);
    if (state->position == 0) offer_keywords(state, COMMAND_WORDS);

    /* Hundreds of functions would bury the user's own names. */
    if (expected.expression && state->result.words.count && state->word.len < 2) return;
    for (size_t i = 0; i < expected.keywords.count; i++) offer_keyword(state, expected.keywords.at[i]);
    if (expected.expression) offer_all(state, STR(""), session_function_names(state->session, state->arena), "(");
}

Completions complete(Session *session, Arena *arena, Str statement, Str word) {
    CompletionState state = {.session = session,
                             .arena = arena,
                             .statement = statement,
                             .word = word,
                             .before = scanned_text(arena, (Str){statement.ptr, (size_t)(word.ptr - statement.ptr)})};
    const ScannedText *before = &state.before;
    while (before->lexemes.at[state.position].kind != LEXEME_END &&
           before->lexemes.at[state.position].kind != LEXEME_UNCLOSED)
        state.position++;
    bool in_string = before->lexemes.at[state.position].kind == LEXEME_UNCLOSED;
    state.position += in_string;

    if (scanned_is(before, 0, "set reset")) {
        offer_all(&state, STR(""), settings_names(session_settings(session), arena), "");
    } else if (scanned_is(before, 0, "help")) {
        StrList topics = help_topics(arena);
        for (size_t i = 0; i < topics.count && state.position == 1; i++) offer_keyword(&state, topics.at[i]);
        if (word.len > 1) offer_all(&state, STR(""), session_function_names(session, arena), "");
    } else if (scanned_is(before, 0, "!") && follows(&state, 1, "! describe columns")) {
        if (state.position == 1) offer_keywords(&state, BEELINE_WORDS);
        if (state.position == 2) offer_all(&state, STR(""), tables_of(&state, session_database(session)), "");
    } else if (scanned_is(before, 0, "source add dfs hdfs hadoop !")) {
        if (scanned_is(before, 0, "dfs hdfs hadoop")) offer_dfs_paths(&state);
        state.result.local_files = state.result.words.count == 0;
    } else if (in_string) {
        offer_in_string(&state);
    } else {
        offer_by_grammar(&state);
    }
    state.result.local_files &= !sandbox_active();
    return state.result;
}
