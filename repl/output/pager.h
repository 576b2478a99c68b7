/* pager.h: shows output that is longer than the screen in $PAGER. The output is held in memory until its statement has
 * ended, so that the statement, and its locks, need not wait for the reader. Output that is too long to hold flows
 * through a pipe instead, at the reader's pace. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <stdio.h>

/* Start with (Pager){.held.arena = arena}. */
typedef struct {
    Buffer held;
    FILE *stream;  /* NULL while the output is held; then the pipe to the pager, or stdout if none can be used */
    bool was_left; /* before the end of the output */
} Pager;

/* Whether the output is no longer held, or would not be after this text. Nothing else may then use the screen. */
bool pager_takes_screen(const Pager *pager, Str text);
/* Fails if the reader has left the pager before the end. */
MUST_USE Error *pager_write(Pager *pager, Str text);
/* Shows what is held, if it is wanted, and waits until the reader has left the pager. */
void pager_close(Pager *pager, bool wanted);
