/* startup.h: makes a session what the flags ask for, in the same way for every mode. */
#pragma once

#include "repl/command_line.h"
#include "repl/script/runner.h"

typedef LIST(Script) ScriptList;

/* Gives the runner a session on the root (NULL for a throwaway one), with the flags' settings and user. The caller
 * closes it, also after an error. */
MUST_USE Error *startup_open(const CommandLine *options, const char *root, Runner *runner);
/* Makes the tables of --sample, if it was given. */
MUST_USE Error *startup_make_sample(const CommandLine *options, Runner *runner);
/* Enters the database of --database, if it was given. */
MUST_USE Error *startup_use_database(const CommandLine *options, Runner *runner);
/* All three, with the scripts of -i run unseen before the database is entered. */
MUST_USE Error *startup_prepare(const CommandLine *options, const char *root, ScriptList init, Runner *runner);
/* Reads the files of -i. */
MUST_USE Error *startup_read_init(Arena *arena, const CommandLine *options, ScriptList *out);
