/* rewrite.h: for the commands that read a partition's rows: ANALYZE, COMPACT, CONCATENATE and DROP COLUMN. */
#pragma once

#include "engine/commands/commands_internal.h"
#include "engine/context/table_access.h"

/* The partition's files, with their layouts. */
MUST_USE Error *partition_files(Context *context, const Table *table, const Partition *partition, TableFileList *out);
/* A scan of some of the table's files. It has those of the table's columns, partition columns included, that are named
 * in `columns`, in that order. */
Plan *partition_scan(Context *context, const Table *table, TableFileList files, ColumnList columns);
/* Reads all the files of a partition as `from` defines them, and replaces them with their rows as `to` defines them.
 * Columns are matched by name. Call it before the transaction is prepared, since it may take long. */
MUST_USE Error *partition_rewrite(Context *context, Transaction *transaction, const Table *from, TableFileList files,
                                  const Table *to);
