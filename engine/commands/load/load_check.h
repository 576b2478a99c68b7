/* load_check.h: reads files as a table's scan would, to find what does not belong before it is loaded. A text file is
 * harmlessly untidy, or has some bad lines, or does not fit the table at all; only the last is an error. */
#pragma once

#include "engine/commands/load/load_source.h"

/* Fails for a file that plainly is of another format, and warns of columns that a file with a schema lacks. It reads
 * only a little of each. If RCFiles turn out to be of the other SerDe, it changes the layout to match. */
MUST_USE Error *load_check_formats(Context *context, LoadSource *source);
/* Reads text files in full and in parallel, notes what to leave out of each, and tells the user what it found. A file
 * whose `copy` is set is also copied there, for as long as it seems to need no tidying. */
MUST_USE Error *load_check_text(Context *context, LoadSource *source);
