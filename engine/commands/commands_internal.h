/* commands_internal.h: the commands, one function for each kind of statement, and what they share. */
#pragma once

#include "engine/binder/bind.h"
#include "storage/metadata/partition.h"
#include "storage/transaction/catalog_update.h"

typedef Error *Command(Context *context, const Statement *statement);

/* ddl/ */
Command command_use, command_create_database, command_drop_database, command_alter_database; /* databases.c */
Command command_create_table, command_drop_table, command_truncate;                          /* tables.c */
Command command_create_view, command_create_materialized_view;                               /* views.c */
Command command_create_function, command_drop_function, command_reload;                      /* functions.c */
Command command_alter;                                                                       /* alter.c */
Command command_repair;                                                                      /* repair.c */
Command command_analyze;                                                                     /* analyze.c */
Command command_export, command_import;                                                      /* transfer.c */
/* show/ */
Command command_describe, command_describe_database, command_describe_function; /* describe.c */
Command command_show_partitions;                                                /* show_partitions.c */
Command command_show_databases, command_show_tables, command_show_table_extended, command_show_columns; /* show.c */
Command command_show_properties, command_show_functions, command_show_create_table, command_show_create_database;
Command command_show_files, command_show_transactions;

Command command_dfs;

/* Whether it is no error that what a DROP names is not there. */
bool command_ignores_missing(const Context *context, const Statement *statement);
/* Fails unless the table is what the statement calls it: a table, a view or a materialized view. */
MUST_USE Error *command_check_object(const Statement *statement, const Table *table, const char *verb);
MUST_USE Error *command_database(Context *context, AstName name, Database **out);
/* A table, not a view, that must exist; `verb` is for the message. */
MUST_USE Error *command_table(Context *context, AstTableName name, const char *verb, const Table **out);
/* Begins a transaction on two tables, on one if `other` is NULL, or on none if both are. */
MUST_USE Error *command_begin(Context *context, const Table *table, const Table *other, Transaction **out);
/* The location of a LOCATION clause or an EXPORT's path. */
MUST_USE Error *command_locate(Context *context, Str typed, Str *location);

/* Partitions (partitions.c). */

/* Those that have the values in a PARTITION clause; all, if there is none. A clause that gives every column a value
 * must name a partition that exists. */
MUST_USE Error *partitions_matching(Context *context, const Table *table, const AstPartition *clause,
                                    PartitionList *out);
/* The same for a statement that reads no file (see catalog_partition_definitions), and accepts that there is none. */
MUST_USE Error *partitions_list(Context *context, const Table *table, const AstPartition *clause, PartitionList *out);
/* The values of a clause that must name every partition column. */
MUST_USE Error *partitions_full_values(Context *context, const Table *table, const AstPartition *clause, StrList *out);
/* The partition that such a clause names, which must exist. */
MUST_USE Error *partitions_get(Context *context, const Table *table, const AstPartition *clause, Partition **out);
/* The column and the normalised value of one key, for a statement that deletes. A value that would have to be rounded
 * or cut is refused, since it would name other partitions. */
MUST_USE Error *partitions_key_value(Context *context, const Table *table, const AstPartitionKey *key, size_t *column,
                                     Str *out);
RETURNS_ERROR Error *partitions_not_found(const Context *context, const Table *table, const AstPartition *clause);
bool partition_matches(const PartitionSpec *spec, StrList values);
/* The LOCATION of a partition of this table. */
MUST_USE Error *partitions_locate(Context *context, const Table *table, Str typed, Str *location);
/* The partitions whose folders are laid out below a location, in name order, with the table's storage (repair.c). */
MUST_USE Error *partitions_discover(Context *context, const Table *table, Str location, PartitionList *out);

typedef struct {
    size_t files;
    uint64_t bytes;
    uint64_t rows;
    bool rows_known; /* every file is unchanged since its rows were counted */
} FileTotals;

/* Adds up the files of a partition, or of the whole table if that is NULL. */
MUST_USE Error *partitions_measure(Context *context, const Table *table, const Partition *partition, FileTotals *out);

/* One ALTER statement under way. */
typedef struct {
    Context *context;
    Arena *arena;
    const Statement *statement;
    const Table *original;
    Table *table; /* a copy, to change and put */
    Transaction *transaction;
} Alteration;

typedef Error *Alter(Alteration *alteration);

Alter alter_storage;                                                                       /* alter_storage.c */
Alter alter_add_partitions, alter_drop_partitions, alter_rename_partition, alter_exchange; /* alter_partitions.c */
Alter alter_partition_column;
Alter alter_compact;                   /* rewrite.c */
Alter alter_view_query, alter_rebuild; /* views.c */
