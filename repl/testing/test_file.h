/* test_file.h: runs one test: a script, or the ```sql blocks of a Markdown page, with the answer after each statement.
 */
#pragma once

#include "repl/command_line.h"

/* Writes what differs to the descriptor `log`, and returns whether the test passed (with --update, whether it could be
 * rewritten). It changes the current folder to the test's, so it needs a process of its own. */
bool test_file_run(const CommandLine *options, Str path, int log);
