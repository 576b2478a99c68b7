/* variables.h: ${name} in statements. As in Hive, replacement is textual, inside quotes too, and a name that is not set
 * stays as it was typed. */
#pragma once

#include "engine/context/settings.h"

/* The value of hivevar:x, hiveconf:x, env:X or system:x; a name without a prefix is a setting. *out has a NULL ptr if
 * it is not set. */
MUST_USE Error *variable_get(const Settings *settings, const char *name, Str *out);
/* Here a name without a prefix is a hivevar. *out is the text itself if nothing was replaced. */
MUST_USE Error *variables_substitute(const Settings *settings, Arena *arena, Str text, Str *out);
/* Each ${name} that variables_substitute left in the text, outside comments, as a view of its first place there. */
StrList variables_unset(const Settings *settings, Arena *arena, Str text);
