/* schema_evolution.h: reading a file whose types are not the table's, as after ALTER TABLE ... CHANGE. */
#pragma once

#include "base/types/vector.h"

/* Whether Hive reads a stored scalar type as the declared one. Any other pair would give nothing but NULLs. */
bool evolution_allows(const Type *stored, const Type *declared);
/* Whether stored values keep their order when they are read. Those that are cut to a varchar may become equal. */
bool evolution_keeps_order(const Type *stored, const Type *declared);

/* Converts stored values, at any depth, where Hive's readers differ from CAST, and leaves the rest to the scan's cast.
 * A number that does not fit is NULL instead of wrapping around, and so is a decimal with a fraction that is read as an
 * integer. As text, a decimal has no trailing zeros and a boolean is in lower case. Of a map's entries with the same
 * key, the last one counts. The result may share data with `stored`, which does not change. */
Vector *evolve(Arena *arena, const Vector *stored, size_t count, const Type *declared);
/* ORC's reader has a few more rules of its own, for scalars, which come before those. A number that is read as a
 * timestamp counts seconds, one that is read as an integer or a boolean loses its fraction, a float prints as a
 * double, and a boolean in capitals. */
const Vector *evolve_as_orc(Arena *arena, const Vector *stored, size_t count, const Type *declared);
/* A copy of a constant in the declared type, which keeps its order. NULL if the value does not fit, or is NaN. */
Vector *evolve_bound(Arena *arena, const Vector *stored, const Type *declared);
