/* transaction_internal.h: the inside of a Transaction, for storage/ alone. */
#pragma once

#include "storage/catalog/metastore_objects.h"
#include "storage/catalog/staging.h"
#include "storage/transaction/catalog_update.h"

/* A folder that goes after the commit if it is empty, as do those above it that lie below `limit`. */
typedef struct {
    Str location, limit;
} EmptiedFolder;

struct Transaction {
    Warehouse *warehouse;
    Arena *arena;
    Staging *staging;
    enum { TRANSACTION_OPEN, TRANSACTION_PREPARED, TRANSACTION_ENDED } state;

    TableList targets;
    StrList target_folders; /* canonical: the names of their locks */
    StrList other_folders;  /* these cover whatever else the commit changes */

    LIST(PartitionWrite *) writes;
    bool rewrites_rows, allow_materialized_views;
    StrList staged;        /* the new files and folders, which the commit syncs */
    StrList removed;       /* by transaction_remove_file */
    MoveList moved;        /* by transaction_move_file and transaction_copy_file */
    DataFileList consumed; /* see transaction_require_unchanged */
    LIST(EmptiedFolder) emptied;
    TableList altered; /* the tables that may be left with unused storages */
    StorageRow last_storage;
};

/* For a file whose rows the statement has read, and which the commit removes. If someone changes it in between, the
 * commit fails and asks for a retry, rather than remove rows that were never read. Gives a lasting copy of its path. */
Str transaction_require_unchanged(Transaction *transaction, const DataFile *file);

/* Partition writes (partition_write.c). */

/* Gives each new file of a bucket a modification time of its own: see ManifestEntry. */
void partition_writes_stamp(Transaction *transaction);
/* Turns the writes into moves, partitions and manifest entries. */
MUST_USE Error *partition_writes_plan(Transaction *transaction);

/* Whatever deletes or moves a folder, or empties one, first asks who else uses it (folders.c). */

/* The location of a database, table or partition that lies below this one (or at it, with `or_at`), as far as the
 * transaction has got; its ptr is NULL if there is none. Those of the table `except` are passed over. */
MUST_USE Error *folder_find_user(Transaction *transaction, Str location, bool or_at, const Table *except, Str *out);
/* Refuses a new location for a managed table, or if that is NULL a database, that DROP would not be allowed to clear.
 */
MUST_USE Error *folder_check_managed(Transaction *transaction, Str location, const Table *table);
/* Plans to remove a folder whose owner has left the catalog, or else warns that it is kept. */
MUST_USE Error *folder_remove(Transaction *transaction, Str location);
/* Lists what OVERWRITE removes from a folder. Unless `any_file`, the folder is refused if it holds something that is
 * neither named like query output nor ours by the manifest. */
MUST_USE Error *folder_list_replaced(Transaction *transaction, Str location, bool any_file, Manifest manifest,
                                     FsEntryList *out);
