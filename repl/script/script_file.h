/* script_file.h: scripts as text with a name and line numbers: reading one, and finding those below a folder. */
#pragma once

#include "base/error.h"

/* Text that statements are read from: a file, or a piece of one. */
typedef struct {
    const char *name; /* NULL for what was typed or piped */
    Str text;
    size_t lines_before; /* in the file, before this piece */
} Script;

/* The text comes back as UTF-8 with line feeds, whichever of Windows Notepad's Unicode encodings the file has. */
MUST_USE Error *script_read(Arena *arena, const char *path, Script *out);
/* Makes a script's folder the current one, so that a test or a lesson finds the files that lie beside it. */
MUST_USE Error *script_enter_folder(Arena *arena, const Script *script);

/* The line, from 1, of a byte of the script's text. */
size_t script_line(const Script *script, const char *at);
/* Drops the whole lines that end in `passed`, which follows on from what was passed before. A caller that does so as it
 * goes has each line counted once, however many errors it reports. */
void script_advance(Script *script, Str passed);
/* What comes before a byte of the script's text on its line. */
Str script_line_before(const Script *script, const char *at);

typedef enum {
    PATH_NAMED,  /* given by name, whatever it is called */
    PATH_SCRIPT, /* found in a folder */
    PATH_OTHER,  /* found in a folder, and no script by its name; or a link to a folder that was not followed */
} ScriptPathKind;

typedef struct {
    Str path; /* NUL-terminated */
    ScriptPathKind kind;
} ScriptPath;

typedef LIST(ScriptPath) ScriptPathList;

/* The files among `paths`, and those at any depth below the folders among them. Hidden names are passed over. */
MUST_USE Error *script_find(Arena *arena, StrList paths, bool follows_links, ScriptPathList *out);
/* The scripts below the folders: those with a --> line are tests, and the others jobs. A file that is given by name is
 * taken for what the caller says. */
MUST_USE Error *script_find_tests(Arena *arena, StrList paths, bool named_are_tests, StrList *tests, StrList *jobs);
