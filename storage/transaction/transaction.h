/* transaction.h: a statement's changes to the catalog and the files, made wholly or not at all.
 *
 *     1. Find the tables.
 *     2. transaction_begin waits for other writers of the targets. It comes before any partitions are read.
 *     3. transaction_write_partition and partition_write_new_file name the new files, which the caller writes.
 *     4. transaction_commit moves them into place: storage/catalog/staging.h shows how.
 *
 * A transaction that is not committed is rolled back with its arena. A warehouse has one at a time. It allocates in an
 * arena of its own, so workers may call it, one at a time. */
#pragma once

#include "storage/catalog/catalog.h"

typedef struct Transaction Transaction;
/* The files that one partition or folder gains and loses. */
typedef struct PartitionWrite PartitionWrite;

/* Takes the writer's lock of every table that will be changed (repeats are fine; there may be none). A target whose id
 * is 0 is a new table, which the commit creates. */
MUST_USE Error *transaction_begin(Warehouse *warehouse, Arena *arena, TableList targets, Transaction **out);
MUST_USE Error *transaction_commit(Transaction *transaction);

/* Starts a write to the partition of a target that has these normalised values (none if the table has no partition
 * columns); they are copied. The commit creates the partition if need be, even if it gets no files, and with
 * `overwrite` removes its old files. Files are to be written as table->storage says, which the partition then takes.
 * A partition may have several writes in one transaction. */
MUST_USE Error *transaction_write_partition(Transaction *transaction, const Table *table, StrList values,
                                            bool overwrite, PartitionWrite **out);
/* A materialized view may be written to only after this, by CREATE and REBUILD. */
void transaction_allow_materialized_views(Transaction *transaction);
/* Starts a write that replaces the query output in a plain folder. A folder that holds anything else is refused. */
MUST_USE Error *transaction_write_folder(Transaction *transaction, Str location, PartitionWrite **out);

/* A file that the caller must create at ->path, in a staging folder. The commit gives it the name, with _copy_N if that
 * is taken. A bucket other than BUCKET_UNKNOWN promises that the file holds only that bucket's rows, in order.
 * Until the commit, the caller may change ->bucket and ->facts, which go into the manifest. The facts start with the
 * header and footer counts that the table has now: clear has_skipped_lines for a file that is copied as it came. */
DataFile *partition_write_new_file(PartitionWrite *write, Str name, int bucket);

/* Has the commit remove all the files of a target's partition. */
MUST_USE Error *transaction_truncate(Transaction *transaction, const Table *table, const Partition *partition);

/* For the statements that write some of a table's own rows again: UPDATE, DELETE, MERGE, COMPACT and DROP COLUMN. */

/* Call it before the first write. The commit then leaves out each new file that has no rows and whose name is taken. */
void transaction_start_rewrite(Transaction *transaction);
/* Has the commit remove a file (from catalog_files) of a target's partition, or fail if the file has changed since. It
 * removes before it adds, so a new file may take the name. Naming a file twice is harmless. */
MUST_USE Error *transaction_replace_file(Transaction *transaction, const Table *table, const Partition *partition,
                                         const DataFile *file);

/* For dfs, and the files that LOAD DATA moves. Each takes a file or a whole folder. The commit removes first, and then
 * needs every `to` to be free. What lies outside the root is not removed. If the statement has read the file,
 * `as_read` describes it as it was then, and the commit fails if it has changed since. */
MUST_USE Error *transaction_remove_file(Transaction *transaction, Str path, const DataFile *as_read);
void transaction_move_file(Transaction *transaction, Str from, Str to);
MUST_USE Error *transaction_copy_file(Transaction *transaction, const FsEntry *source, Str to);
/* A path in the staging folder for a working file, which goes with that folder. */
MUST_USE Error *transaction_scratch_path(Transaction *transaction, Str *out);

/* After ANALYZE: records the buckets and facts that it found for all the files of a target's partition. */
MUST_USE Error *transaction_set_verified(Transaction *transaction, const Table *table, const Partition *partition,
                                         DataFileList files);
