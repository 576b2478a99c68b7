/* warehouse_internal.h: the inside of a Warehouse, for storage/ alone. */
#pragma once

#include "base/hash_index.h"
#include "storage/catalog/locks.h"
#include "storage/catalog/metastore.h"
#include "storage/metadata/table.h"

typedef struct Staging Staging;

struct Warehouse {
    Arena *arena;
    Str root, dfs, metastore_path, reserve_path;
    bool throwaway;
    Locks locks;
    StrSet noted_stand_ins;     /* the buckets that have had their notice */
    bool reserve_freed;         /* see warehouse_free_reserve */
    Metastore *store;           /* NULL until warehouse_prepare */
    Metastore *temporary_store; /* in memory; NULL until the first temporary table */
    Staging *session_staging;   /* owns the temporary tables' folders; likewise */
    Staging *staging;           /* the open transaction's, if it has one */

    /* Of the current statement. */
    StatementOptions options;
    bool reading;    /* holds a shared lock */
    bool committing; /* holds LOCK_COMMIT, so nothing else changes */
    bool should_retry;
};

/* Makes the root if it is new, and opens its metastore and locks. */
MUST_USE Error *warehouse_prepare(Warehouse *warehouse);
/* Fails, and asks for a retry, if the table is no longer as it was found. */
MUST_USE Error *warehouse_check_version(Warehouse *warehouse, Arena *arena, const Table *table);
void warehouse_notice(const Warehouse *warehouse, bool warning, Str text);
MUST_USE Error *warehouse_unlike_hive(const Warehouse *warehouse, Str text);
/* Even a commit that only deletes must first write its journal and the metastore's. So that it can on a full disk, the
 * file ROOT/reserve holds some space, which such a statement frees as it starts, and any commit fills up as it ends. */
void warehouse_free_reserve(Warehouse *warehouse);
void warehouse_fill_reserve(Warehouse *warehouse);
/* fs_sync, unless the root is a throwaway one. */
MUST_USE Error *warehouse_sync(const Warehouse *warehouse, StrList paths);

static inline Metastore *warehouse_store_of(const Warehouse *warehouse, const Table *table) {
    return table->temporary ? warehouse->temporary_store : warehouse->store;
}
