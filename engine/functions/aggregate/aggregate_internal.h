/* aggregate_internal.h: what the files of this folder share. */
#pragma once

#include "engine/functions/builtins.h"

/* Inside an Aggregate's `update`: the state that a row belongs to. */
#define STATE_OF(T, row) ((T *)(groups[row] + offset))

/* Casts an argument that Hive can average (a number, text or a timestamp) to double, and refuses any other. */
MUST_USE Error *binding_as_double(Binding *binding, size_t arg);
/* A `bind` that does so for every argument. */
MUST_USE Error *bind_as_doubles(Binding *binding);
/* Refuses an argument that has no order, which is one with a map in it. */
MUST_USE Error *binding_ordered(const Binding *binding, size_t arg);
