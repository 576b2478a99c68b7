/* join_table.h: the build side of a join: its rows, as one long vector for each slot of the payload, and an index that
 * finds them by key. A match is just a row number, so a column is touched only when it is output.
 *
 * The index takes a key to its *first row*, through an array if the keys are dense integers and else through a hash
 * table. If no key repeats, as in a join to a primary key, that is all. Otherwise a counting sort lists the rows key by
 * key, and the first row says where in that list its key starts:
 *
 *     row      0  1  2  3  4  5
 *     key      b  a  b  c  a            b's first row is 0, a's is 1 and c's is 3
 *     starts   0  2  4  4  5  5         a's rows are at positions starts[1] up to starts[2]
 *     rows     0  2  1  4  3
 *
 * Once it is built, all workers share a table. */
#pragma once

#include "engine/executor/hash/dense_keys.h"
#include "engine/executor/hash/key_table.h"
#include "engine/executor/join/join_spec.h"
#include "engine/executor/join/range_index.h"

typedef struct {
    size_t first_key, key_count; /* which of the join's keys it is on */
    Batch keys;
    DenseKeys dense;
    uint32_t *by_code; /* one more than the first row of each code, or 0; NULL if `hashed` is used instead */
    KeyTable hashed;
    uint32_t *starts, *rows; /* NULL if one row of each key is all that is needed */
    RangeIndex *range;       /* searches among the rows of a key; may be NULL */
    /* If one match is enough for a build row: for each position, a later one before which all rows have one; or 0. */
    _Atomic uint32_t *skips;
} JoinIndex;

typedef struct {
    Batch rows;         /* if unmatched probe rows are padded with NULLs, a row of those lies past the last */
    JoinIndex *indexes; /* one, or for JOIN_BY_ANY_KEY one for each set of keys */
    size_t index_count;
    atomic_bool *matched; /* by row; NULL unless build rows are output on their own */
} JoinTable;

/* The memory that a table's index takes for each row, roughly. */
enum { JOIN_INDEX_ROW_BYTES = 32 };

/* Builds a table from batches of the build side's payload, whose strings it shares. A task passes its worker, which
 * does all the work. Between tasks, pass NULL, and all workers do. */
MUST_USE Error *join_table_build(const JoinSpec *spec, Worker *worker, Arena *arena, BatchList batches, JoinTable *out);
/* The first row of each of the keys, or NO_ROW, in scratch. */
uint32_t *join_index_find(const JoinIndex *index, Arena *scratch, const Batch *keys);
