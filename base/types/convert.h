/* convert.h: cells of any type to and from text. Files, casts, literals, partition values and the shell share these. */
#pragma once

#include "base/buffer.h"
#include "base/types/number.h"
#include "base/types/vector.h"

/* Sets a cell of a scalar vector from text as Hive reads it in a file. Text that is not of the type, or out of its
 * range, makes the cell NULL and returns false. Integers allow no spaces; booleans are "true" and "false" in any case;
 * strings and binaries borrow the text, cut to their length. */
bool cell_parse(Vector *vector, size_t row, Str text);

/* What a string, varchar or char keeps of the text: its first `length` characters, less a char's trailing spaces. */
Str text_fit(const Type *type, Str text);
/* The spaces that follow a char when it is printed; 0 for other types. */
size_t text_padding(const Type *type, Str text);

/* Adds a cell as Hive's shell prints it: "NULL", chars padded, binaries raw, nested values as cell_print_json. */
void cell_print(Buffer *out, const Vector *vector, size_t row);
/* As Hive prints a value inside a nested one: null, [1,"a"], {1:true}, {"d":"2020-01-02"}, decimals unpadded. Not quite
 * JSON, since binaries, intervals and numeric map keys are not quoted. */
void cell_print_json(Buffer *out, const Vector *vector, size_t row);
/* The same walk, with the caller's way to print scalars. A map's keys go to it even if they are NULL. */
typedef void JsonScalarPrinter(const void *context, Buffer *out, const Vector *vector, size_t row, bool is_key);
void cell_print_json_with(Buffer *out, const Vector *vector, size_t row, JsonScalarPrinter *print_scalar,
                          const void *context);
/* As cell_print, in at most PRINT_BYTES, for a cell that is not NULL, nested or held as a Str. Returns the end. */
char *cell_print_short(char *out, const Vector *vector, size_t row);
/* What cell_print adds, in the arena. */
Str cell_text(Arena *arena, const Vector *vector, size_t row);

/* Adds a line for each row: the cells as cell_print gives them but with `null` for NULL, and the delimiter between
 * them. Much faster than cell by cell. If `ends` is not NULL, it gets the length of `out` after each row. */
void batch_print(Arena *scratch, const Batch *batch, char delimiter, Str null, Buffer *out, size_t *ends);

/* A number of any type as the nearest double; a date as its days. */
double cell_to_double(const Vector *vector, size_t row);
