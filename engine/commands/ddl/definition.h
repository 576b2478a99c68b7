/* definition.h: from the clauses of CREATE and ALTER to the parts of a Table, with Hive's checks. */
#pragma once

#include "engine/commands/commands_internal.h"

/* A table with only its names, owner and time set. Its database must exist. */
MUST_USE Error *definition_start(Context *context, AstTableName name, Table **out);
/* Fills in all that a CREATE TABLE says but its location. The columns may be there already. */
MUST_USE Error *definition_from_clauses(Context *context, const AstDefinition *ast, Table *table);
/* Where the table goes unless it is given a LOCATION. */
MUST_USE Error *definition_usual_location(Context *context, const Table *table, Str *out);
/* A name as one part of a path, below a location. */
MUST_USE Error *definition_folder(Arena *arena, Str parent, Str name, const char *suffix, Str *out);

/* Gives a new list: these columns after the old ones. */
MUST_USE Error *definition_add_columns(Arena *arena, AstColumnList added, ColumnList *columns);
/* Applies ROW FORMAT and STORED AS. */
MUST_USE Error *definition_storage(Context *context, const AstRowFormat *rows, const AstFileFormat *file,
                                   StorageDescriptor *storage);
/* Keeps the hash version. */
MUST_USE Error *definition_buckets(Context *context, const AstBuckets *buckets, StorageDescriptor *storage);
MUST_USE Error *definition_skew(Arena *arena, const AstSkew *ast, StorageDescriptor *storage);

/* Fails if a scan of the location would find something. */
MUST_USE Error *definition_check_vacant(Context *context, Str location);
/* Whether the names and types are the same. */
bool columns_equal(ColumnList a, ColumnList b);
/* Checks a table, or one of its partitions, as a whole: names, types, and what the format asks. */
MUST_USE Error *definition_check(Context *context, const Table *table, StorageDescriptor *storage);
/* The position of a column that must exist. */
MUST_USE Error *definition_find_column(Arena *arena, ColumnList columns, AstName name, size_t *out);

/* Properties (properties.c). */

void definition_merge_properties(Arena *arena, AstPropertyList added, PropertyList *properties);
/* As definition_merge_properties, except that EXTERNAL and bucketing_version set what they stand for. */
MUST_USE Error *definition_table_properties(Context *context, AstPropertyList added, Table *table);
/* The same for all that a CREATE says or implies. The table's format is already set. */
MUST_USE Error *definition_new_properties(Context *context, const AstDefinition *ast, Table *table);
/* The table's properties as Hive shows them: sorted, and with EXTERNAL and bucketing_version. */
PropertyList definition_shown_properties(Arena *arena, const Table *table);
/* For UNSET TBLPROPERTIES and UNSET SERDEPROPERTIES. */
MUST_USE Error *definition_unset_properties(Arena *arena, const Statement *statement, PropertyList *properties);

/* Creating (tables.c). */

/* The table that a CREATE would collide with, or NULL. That is an error without IF NOT EXISTS or OR REPLACE. */
MUST_USE Error *tables_find_existing(Context *context, const Statement *statement, const Table *table, Table **out);
/* Defines and creates a table that definition_start began. A query, if there is one, gives its columns and rows. */
MUST_USE Error *tables_create(Context *context, const Statement *statement, const BoundQuery *query, Table *table);
/* Overwrites a table with the rows of a query that has columns of the same names. */
MUST_USE Error *tables_fill(Context *context, Transaction *transaction, const Table *table, BoundQuery query,
                            Span span);

/* Constraints (constraints.c). */

MUST_USE Error *constraints_add(Context *context, AstConstraintList added, Table *table);
/* Others can write to an external table's folder, so it can promise nothing about its rows. */
MUST_USE Error *constraints_check_enforceable(const Table *table);
MUST_USE Error *constraints_drop(Context *context, AstName name, Table *table);
/* After the columns changed: follows a renamed one, and drops the constraints of those that are gone. */
MUST_USE Error *constraints_follow(Context *context, Str old_name, Str new_name, Table *table);
