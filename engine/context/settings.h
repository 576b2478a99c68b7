/* settings.h: the session's settings and variables. Those that have an effect are rows of one table, with a kind, a
 * default and help; SET checks their values, so reading one cannot fail. Any other name outside hivelet.* is stored and
 * has no effect. Workers may read settings while a statement runs. */
#pragma once

#include "base/error.h"

typedef struct Settings Settings;

/* The value that was set, else the table's default; ptr is NULL if there is neither. */
Str settings_get(const Settings *settings, const char *name);
/* For names in the table only. Sizes such as 128m are read as bytes, and times such as 30s as nanoseconds. */
bool settings_bool(const Settings *settings, const char *name);
int64_t settings_int(const Settings *settings, const char *name);
/* 2, 3 or 4: the Hive whose rules apply. It is 4 unless hivelet.hive.version names another. */
int settings_hive_version(const Settings *settings);

/* For the session. A variable is a setting whose name starts with hivevar: or system:. */

Settings *settings_create(Arena *arena);
/* Copies the name and the value. */
MUST_USE Error *settings_set(Settings *settings, Str name, Str value);
/* Makes the present values the ones that settings_reset returns to. */
void settings_keep(Settings *settings);
/* As settings_keep; and from now on the limits on time, memory, threads and spools cannot be raised. */
void settings_cap(Settings *settings);
/* With a NULL name, every setting but no variable. */
void settings_reset(Settings *settings, const char *name);
/* What SET has changed, variables aside. It can be restored for as long as the arena and the settings last. */
typedef struct SavedSettings SavedSettings;
const SavedSettings *settings_save(const Settings *settings, Arena *arena);
void settings_restore(Settings *settings, const SavedSettings *saved);
/* The names of all that have a value, and of all rows of the table, sorted. */
StrList settings_names(const Settings *settings, Arena *arena);
/* NULL for a name that has no effect. */
const char *settings_help(Str name);
/* The well-known setting of Hive's that an unknown name is a slip of the keyboard from; empty if there is none. */
Str settings_misspelt(const Settings *settings, Arena *arena, Str name);
