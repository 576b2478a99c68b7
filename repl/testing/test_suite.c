#include "repl/testing/test_suite.h"

#include "repl/output/terminal.h"
#include "repl/script/script_file.h"
#include "repl/testing/junit.h"
#include "repl/testing/process_pool.h"
#include "repl/testing/test_file.h"

#include <stdlib.h>
#include <time.h>

typedef struct {
    Arena *arena;
    const CommandLine *options;
    TestCaseList cases;
    size_t failed, updated;
} TestSuite;

static void print_log(Str log) {
    for (Str line; str_split(&log, '\n', &line) && log.ptr;) {
        const char *style = str_starts_with(line, STR("- "))   ? STYLE_ERROR
                            : str_starts_with(line, STR("+ ")) ? STYLE_GOOD
                                                               : NULL;
        terminal_write_styled(stdout, style, line);
        putchar('\n');
    }
}

static bool run_test(void *context, size_t job, int log) {
    const TestSuite *suite = context;
    return test_file_run(suite->options, suite->cases.at[job].path, log);
}

static bool note_result(void *context, size_t job, const JobResult *result) {
    TestSuite *suite = context;
    TestCase *test = &suite->cases.at[job];
    *test = (TestCase){test->path, result->duration, .failed = !result->succeeded, .log = result->log};
    if (test->failed && (result->signal || test->log.len == 0))
        test->log = str_format(suite->arena, "%.*s%s: ended abnormally: %s\n\n", STR_ARG(test->log), test->path.ptr,
                               result->signal ? result->signal : "see its messages above");
    suite->failed += test->failed;
    suite->updated += !test->failed && test->log.len;
    print_log(test->log);
    return false;
}

Error *test_suite_run(Arena *arena, const CommandLine *options, bool *failed) {
    TestSuite suite = {.arena = arena, .options = options};
    StrList tests = {0}, skipped = {0}; /* a script with no answers in it is a job, which tests source */
    TRY(script_find_tests(arena, options->operands, true, &tests, &skipped));
    for (size_t i = 0; i < tests.count; i++) LIST_PUSH(arena, &suite.cases, (TestCase){.path = tests.at[i]});
    if (suite.cases.count == 0)
        return error_hint(error_new(ERROR_SEMANTIC, "found no tests (%zu skipped)", skipped.count),
                          "in a folder, a test is a script with a --> line; name any other file itself");

    /* A test gives the same answers on every machine. One that is about a zone sets hive.local.time.zone. */
    setenv("TZ", "UTC", 1);
    tzset();
    TRY(process_pool_run(arena, &(ProcessJobs){suite.cases.count, &suite, run_test, note_result}));

    for (size_t i = 0; options->verbose && i < skipped.count; i++)
        print_log(str_format(arena, "skipped %s\n", skipped.at[i].ptr));
    printf("%zu passed, %zu failed", suite.cases.count - suite.failed - suite.updated, suite.failed);
    if (options->update) printf(", %zu updated", suite.updated);
    if (skipped.count) printf(", %zu skipped (no --> line)", skipped.count);
    putchar('\n');
    *failed = suite.failed > 0;

    for (size_t i = 0; i < skipped.count; i++)
        LIST_PUSH(arena, &suite.cases, (TestCase){.path = skipped.at[i], .skipped = true});
    return options->junit ? junit_write(arena, options->junit, suite.cases) : NULL;
}
