/* assignment.h: the NAME=VALUE of a flag or of a JDBC URL, which gives a setting or a variable its value. */
#pragma once

#include "engine/context/settings.h"

typedef struct {
    Str name, value;
} Assignment;

typedef LIST(Assignment) AssignmentList;

/* Adds the NAME=VALUE in the text, with the prefix before its name. */
MUST_USE Error *assignment_add(Arena *arena, const char *prefix, Str text, AssignmentList *list);
MUST_USE Error *assignments_apply(AssignmentList list, Settings *settings);
