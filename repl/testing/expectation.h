/* expectation.h: the `--> ` lines that follow a statement in a test, and whether its outcome agrees with them. */
#pragma once

#include "repl/testing/recorder.h"

typedef struct {
    StrList lines; /* without their arrows */
    Str place;     /* the text that they take up; if there are none, an empty view of where they would go */
} Expectation;

/* Reads the lines among the comments that start `after`, the text that follows a statement's semicolon. */
Expectation expectation_read(Arena *arena, Str after);
/* Whether one of them says FAILED. */
bool expectation_is_failure(const Expectation *expectation);
/* Whether they agree. If not, adds the difference to `diff`: lines that start with - are missing, and + unexpected. */
bool expectation_check(Arena *arena, const Expectation *expectation, const Outcome *outcome, Buffer *diff);
/* False if one of its rows would be read back as something else, such as a message or "...". */
bool expectation_can_state(const Outcome *outcome);
/* Adds the lines that would agree with the outcome. */
void expectation_write(Arena *arena, const Outcome *outcome, Buffer *out);
