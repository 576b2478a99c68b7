/* column_parser.h: parses a whole column of dates, of timestamps, or of numbers of up to eight characters, which most
 * numbers are.
 *
 * Parsing one field is a long chain of steps, each of which waits for the one before, and a NULL among the fields is a
 * branch that the processor guesses wrong. So the work is cut into two loops with no branches. The caller's loads the
 * first few words of each field. The second does the arithmetic of parse_swar.h on several fields at once. */
#pragma once

#include "storage/formats/serde/parse_swar.h"
#include "storage/formats/serde/text_serde.h"

/* The words that are loaded of each field. */
enum { NUMBER_WORDS = 1, DATE_WORDS = 2, TIMESTAMP_WORDS = 4 };

/* One of those, or 0 if the type's columns are not parsed in this way. */
size_t column_parser_words(const Type *type);

/* Fills the cells whose fields are empty, are the marker or have the usual shape. Returns the rows of the rest, in
 * place of the lengths. */
Selection column_parser_run(Vector *vector, const uint64_t *words, uint32_t *lengths, NullMarker null);
