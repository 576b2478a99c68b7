/* metastore_objects.h: the values of storage/metadata to and from the metastore's rows. There are no locks, checks or
 * file calls here. The read functions give NULL for what is not there, and the write functions insert or replace. */
#pragma once

#include "storage/catalog/metastore.h"
#include "storage/metadata/partition.h"

/* Databases, tables and functions (metastore_tables.c). */

MUST_USE Error *metastore_read_database(Metastore *store, Arena *arena, Str name, Database **out);
MUST_USE Error *metastore_write_database(Metastore *store, Arena *arena, const Database *database);
/* Its functions go with it. */
MUST_USE Error *metastore_delete_database(Metastore *store, Str name);

MUST_USE Error *metastore_read_table(Metastore *store, Arena *arena, Str database, Str name, Table **out);
/* The table gets a new version, and an id if it has none. */
MUST_USE Error *metastore_write_table(Metastore *store, Arena *arena, Table *table);
/* Its partitions go with it. */
MUST_USE Error *metastore_delete_table(Metastore *store, Arena *arena, const Table *table);
/* Sets view->view_sources to the tables that its text names, as they are now. */
MUST_USE Error *metastore_find_view_sources(Metastore *store, Arena *arena, Table *view);

MUST_USE Error *metastore_read_function(Metastore *store, Arena *arena, Str database, Str name,
                                        PermanentFunction **out);
MUST_USE Error *metastore_write_function(Metastore *store, Arena *arena, const PermanentFunction *function);
MUST_USE Error *metastore_delete_function(Metastore *store, Arena *arena, const PermanentFunction *function);

/* A table and its partitions share one row of `storages` for each distinct StorageDescriptor. */
MUST_USE Error *metastore_read_storage(Metastore *store, Arena *arena, Str id, StorageDescriptor *out);
MUST_USE Error *metastore_write_storage(Metastore *store, Arena *arena, Str table_id, const StorageDescriptor *storage,
                                        Str *id);
MUST_USE Error *metastore_delete_unused_storages(Metastore *store, Arena *arena, int64_t table_id);

/* Partitions, manifests and statistics (metastore_partitions.c). */

/* Remembers the storage written last, so that a run of partitions looks theirs up once. It starts zeroed. */
typedef struct {
    const Table *table;
    const StorageDescriptor *storage;
    Str id;
} StorageRow;

/* The partitions that may lie in the ranges (see catalog_partitions_within), without their manifests. */
MUST_USE Error *metastore_read_partitions(Metastore *store, Arena *arena, const Table *table,
                                          const PartitionRange *ranges, PartitionList *out);
/* The partition with these values, likewise. */
MUST_USE Error *metastore_read_partition(Metastore *store, Arena *arena, const Table *table, StrList values,
                                         PartitionList *out);
/* The partition gets an id if it has none. It keeps its manifest and its statistics, even under another name. */
MUST_USE Error *metastore_write_partition(Metastore *store, Arena *arena, const Table *table, Partition *partition,
                                          StorageRow *last);
/* Writes only which storage the partition has. */
MUST_USE Error *metastore_set_storage(Metastore *store, Arena *arena, const Table *table, const Partition *partition,
                                      StorageRow *last);
MUST_USE Error *metastore_delete_partition(Metastore *store, Arena *arena, const Partition *partition);

MUST_USE Error *metastore_read_manifest(Metastore *store, Arena *arena, Partition *partition);
MUST_USE Error *metastore_write_file(Metastore *store, Arena *arena, const Partition *partition,
                                     const ManifestEntry *entry);
/* Deletes one entry of the manifest, or all if the name's ptr is NULL. */
MUST_USE Error *metastore_delete_files(Metastore *store, Arena *arena, const Partition *partition, Str name);

/* `values` name a partition, or are empty for the table as a whole. */
MUST_USE Error *metastore_read_statistics(Metastore *store, Arena *arena, const Table *table, StrList values,
                                          AnalyzedColumnList *out);
MUST_USE Error *metastore_write_statistics(Metastore *store, Arena *arena, const Table *table, StrList values,
                                           const AnalyzedColumn *statistics);
/* Marks those of the partition, and of the whole table that it is in, as no longer accurate. */
MUST_USE Error *metastore_outdate_statistics(Metastore *store, Arena *arena, const Partition *partition);
