/* catalog_update.h: what catalog statements do inside a transaction. The tables must be among its targets. Each call
 * prepares the transaction, and its effect on the catalog shows at once to this session; files move at the commit.
 *
 * Whatever the statement, files are deleted only inside the root, and never with a folder that another table, partition
 * or database still uses. DROP then keeps them, with a warning. */
#pragma once

#include "storage/transaction/transaction.h"

/* Waits for the targets' readers and for the commit lock. From here on no other session changes anything, so what is
 * checked stays true; and they all wait, so be quick. */
MUST_USE Error *transaction_prepare(Transaction *transaction);

/* Creates or replaces. */
MUST_USE Error *catalog_put_database(Transaction *transaction, const Database *database);
/* Its tables must have been dropped. */
MUST_USE Error *catalog_drop_database(Transaction *transaction, const Database *database);

/* Fails if the table's database is missing, or its name is another's. */
MUST_USE Error *catalog_check_name(Transaction *transaction, const Table *table);
/* Creates a table whose id is 0, or else replaces its definition, name included. No files move. */
MUST_USE Error *catalog_put_table(Transaction *transaction, Table *table);
MUST_USE Error *catalog_drop_table(Transaction *transaction, const Table *table);
/* As a session ends: drops, each in a transaction of its own, the temporary tables that were given a LOCATION. */
MUST_USE Error *catalog_drop_temporary_tables(Warehouse *warehouse, Arena *arena);

/* Creates a partition whose id is 0, or else replaces it, perhaps in another table. Without a location, it gets the
 * usual one. No files move. */
MUST_USE Error *catalog_put_partition(Transaction *transaction, const Table *table, Partition *partition);
/* The same for a partition of which only the storage has changed. */
MUST_USE Error *catalog_set_storage(Transaction *transaction, const Table *table, const Partition *partition);
MUST_USE Error *catalog_drop_partition(Transaction *transaction, const Table *table, const Partition *partition);
/* Drops those of the partitions to which the transaction has started no write. */
MUST_USE Error *catalog_drop_unwritten_partitions(Transaction *transaction, const Table *table,
                                                  PartitionList partitions);
/* Takes the partition out of the catalog, and leaves its files. */
MUST_USE Error *catalog_forget_partition(Transaction *transaction, const Table *table, const Partition *partition);

/* Records statistics, for the partition with these values or with none for the whole table. */
MUST_USE Error *catalog_put_statistics(Transaction *transaction, const Table *table, StrList values,
                                       AnalyzedColumnList columns);

/* The function's database must exist. Putting creates or replaces. */
MUST_USE Error *catalog_put_function(Transaction *transaction, const PermanentFunction *function);
MUST_USE Error *catalog_drop_function(Transaction *transaction, const PermanentFunction *function);

/* Moves a folder of this table, with the locations of its partitions in it. Call it before putting what will be at
 * `to`. A folder that is outside the root or shared with another table stays, and *moved is false. */
MUST_USE Error *catalog_move_folder(Transaction *transaction, const Table *table, Str from, Str to, bool *moved);

/* Whether another table, or one of its partitions, is at or below the location. */
MUST_USE Error *catalog_is_shared(Transaction *transaction, const Table *table, Str location, bool *out);

/* RENAME leaves some folders where they are, under a name that is then free. This fails if the usual folder of a new
 * table or partition holds the files of one that has such a claim to it: any table's, or with `own_only` its own
 * table's. */
MUST_USE Error *catalog_check_unclaimed(Transaction *transaction, const Table *table, Str location, bool own_only);

/* Whether files written for one storage suit the other, column names and types aside. */
bool storages_alike(Arena *arena, const StorageDescriptor *a, const StorageDescriptor *b);
/* Whether files of this storage are read in the same way under the properties of either table. */
bool tables_read_alike(Arena *arena, const Table *a, const Table *b, const StorageDescriptor *storage);
/* Whether a property says how values are spelled in files, rather than something about the table. */
bool property_affects_values(Str key);
