/* catalog.h: reads the metastore; transaction.h changes it. Names may be given in any case, and results live in the
 * caller's arena. The session's temporary tables hide permanent ones of the same name.
 *
 * Finding a table takes no lock. Asking for its partitions takes a shared lock that lasts until the statement ends or
 * commits, so from then on its partitions and files stay as they are, and no commit is seen in part. */
#pragma once

#include "storage/catalog/warehouse.h"
#include "storage/formats/format.h"

/* The find functions give NULL for what is not there. The get functions fail instead, with "did you mean". */
MUST_USE Error *catalog_find_database(Warehouse *warehouse, Arena *arena, Str name, Database **out);
MUST_USE Error *catalog_get_database(Warehouse *warehouse, Arena *arena, Str name, Database **out);
MUST_USE Error *catalog_find_table(Warehouse *warehouse, Arena *arena, Str database, Str name, Table **out);
MUST_USE Error *catalog_get_table(Warehouse *warehouse, Arena *arena, Str database, Str name, Table **out);
/* Looks only among the temporary tables, or only among the permanent ones. */
MUST_USE Error *catalog_find_table_among(Warehouse *warehouse, Arena *arena, bool temporary, Str database, Str name,
                                         Table **out);

/* Sets layout->schema_file, if its properties name such a file. */
MUST_USE Error *catalog_read_schema_file(Warehouse *warehouse, Arena *arena, FileLayout *layout);
/* The columns of the schema that a storage's properties hold or name, as Avro's can; none if there is no schema. */
MUST_USE Error *catalog_schema_columns(Warehouse *warehouse, Arena *arena, const Table *table,
                                       const StorageDescriptor *storage, ColumnList *out);
/* Gives the storage those columns, if there are any, whatever was declared. */
MUST_USE Error *catalog_follow_schema(Warehouse *warehouse, Arena *arena, const Table *table,
                                      StorageDescriptor *storage);

/* In name order. Tables include views and temporary tables. */
MUST_USE Error *catalog_database_names(Warehouse *warehouse, Arena *arena, StrList *out);
MUST_USE Error *catalog_table_names(Warehouse *warehouse, Arena *arena, Str database, StrList *out);
/* The same as whole tables, with those that temporary ones hide. */
MUST_USE Error *catalog_tables(Warehouse *warehouse, Arena *arena, Str database, TableList *out);

/* All of a table's partitions, in the order of their names. */
MUST_USE Error *catalog_partitions(Warehouse *warehouse, Arena *arena, const Table *table, PartitionList *out);
/* The same, without many of those that lie outside the ranges, of which there is one for each partition column. It uses
 * an index, so it takes no longer for partitions that it leaves out; the caller must still test those that it gets. */
MUST_USE Error *catalog_partitions_within(Warehouse *warehouse, Arena *arena, const Table *table,
                                          const PartitionRange *ranges, PartitionList *out);
/* The same without their manifests, which is quicker. It is for statements that read no file: do not pass these
 * partitions to catalog_files. `ranges` may be NULL. */
MUST_USE Error *catalog_partition_definitions(Warehouse *warehouse, Arena *arena, const Table *table,
                                              const PartitionRange *ranges, PartitionList *out);
/* The partition with these normalised values, or NULL. */
MUST_USE Error *catalog_find_partition(Warehouse *warehouse, Arena *arena, const Table *table, StrList values,
                                       Partition **out);
/* The files that a scan of the partition reads (see data_files_list). It costs a listing of the folder and no query,
 * and any thread may call it. */
MUST_USE Error *catalog_files(Warehouse *warehouse, Arena *arena, const Table *table, const Partition *partition,
                              DataFileList *out);

/* What ANALYZE ... FOR COLUMNS found in the partition with these values, or with none in the whole table. */
MUST_USE Error *catalog_column_statistics(Warehouse *warehouse, Arena *arena, const Table *table, StrList values,
                                          AnalyzedColumnList *out);

/* Sets view->view_sources to the permanent tables and views that its text names, as they are now. */
MUST_USE Error *catalog_find_view_sources(Warehouse *warehouse, Arena *arena, Table *view);

MUST_USE Error *catalog_find_function(Warehouse *warehouse, Arena *arena, Str database, Str name,
                                      PermanentFunction **out);
/* Those of all databases, as "database.name", in order. */
MUST_USE Error *catalog_function_names(Warehouse *warehouse, Arena *arena, StrList *out);
