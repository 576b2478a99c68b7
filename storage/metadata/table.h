/* table.h: databases, tables, partitions and functions, as the metastore describes them. These are plain values in the
 * arena of whoever asked for them. Names are in lower case. */
#pragma once

#include "base/types/type.h"
#include "storage/metadata/manifest.h"
#include "storage/metadata/property.h"

typedef struct Format Format;

typedef struct {
    size_t column; /* a position in StorageDescriptor.columns */
    bool descending;
} SortColumn;

typedef LIST(SortColumn) SortColumnList;

typedef struct {
    size_t count;      /* 0 when not bucketed */
    int version;       /* of the hash, 1 or 2; set even when not bucketed */
    IndexList columns; /* CLUSTERED BY, as positions in StorageDescriptor.columns */
    SortColumnList sorted_by;
} Bucketing;

/* SKEWED BY is a hint to Hive's optimiser, which ours does without. It is kept only to be shown again. */
typedef struct {
    StrList columns;
    StrList values; /* one for each column, tuple after tuple */
} Skew;

/* What the files of a table or a partition look like. Partitions that are alike share one. */
typedef struct {
    const Format *format;
    PropertyList serde_properties; /* field.delim and the like */
    ColumnList columns;            /* without the partition columns */
    Bucketing bucketing;
    Skew skew;
} StorageDescriptor;

/* Gives a storage new columns, and finds its bucket columns among them by name; one that was `old_name` is now
 * `new_name`. If one is gone, the storage has no buckets any more, and that column's name is returned. */
Str storage_set_columns(Arena *arena, StorageDescriptor *storage, ColumnList columns, Str old_name, Str new_name);

typedef enum {
    CONSTRAINT_PRIMARY_KEY,
    CONSTRAINT_FOREIGN_KEY,
    CONSTRAINT_UNIQUE,
    CONSTRAINT_NOT_NULL,
    CONSTRAINT_DEFAULT,
    CONSTRAINT_CHECK,
} ConstraintKind;

/* As in Hive, keys are only declared; INSERT obeys the other three kinds where they are enabled. */
typedef struct {
    ConstraintKind kind;
    Str name;
    StrList columns; /* one for NOT NULL and DEFAULT */
    Str text;        /* DEFAULT's and CHECK's expression as typed; a foreign key's "table(columns)" */
    bool enabled, rely;
} Constraint;

typedef LIST(Constraint) ConstraintList;

/* A materialized view is a managed table that remembers its query. */
typedef enum { TABLE_MANAGED, TABLE_EXTERNAL, TABLE_VIEW, TABLE_MATERIALIZED_VIEW } TableKind;

/* A table or view that a view's query names, with the columns that it had when the view was made. A star in the query
 * goes on standing for those. */
typedef struct {
    Str database, name;
    StrList columns; /* the data columns, then the partition columns */
} ViewSource;

typedef LIST(ViewSource) ViewSourceList;

typedef struct {
    Str name, location;
    Str comment, owner, owner_type;
    PropertyList properties;
} Database;

typedef struct {
    int64_t id;      /* 0 until it is in the metastore */
    int64_t version; /* changes whenever the definition does */
    int64_t created; /* seconds since 1970 */
    Str owner;
    Str database, name;
    TableKind kind;
    bool temporary;
    Str location; /* as the user sees it: a path under dfs/, or file://... */
    StorageDescriptor storage;
    ColumnList partition_columns;
    PropertyList properties;
    bool skips_as_told; /* one query has set skip.*.line.count, which then holds for every file: see FileFacts */
    ConstraintList constraints;

    /* Of a view, materialized or not. Its columns are storage.columns. */
    Str view_text;              /* its query */
    Str view_database;          /* the current database when it was made, in which the query is read */
    StrList view_query_columns; /* for each column, its name in the query */
    ViewSourceList view_sources;
} Table;

typedef LIST(const Table *) TableList;

/* As Hive spells it: "MANAGED_TABLE". */
const char *table_kind_name(TableKind kind);
bool table_kind_parse(Str name, TableKind *out);
/* "database.name" */
Str table_full_name(Arena *arena, const Table *table);
/* The data columns and then the partition columns. */
ColumnList table_all_columns(Arena *arena, const Table *table);
/* The same with the data columns of another storage, such as a partition's. */
ColumnList table_columns_with(Arena *arena, const Table *table, const StorageDescriptor *storage);
/* Where a partition goes unless it is given a location. */
Str table_partition_location(Arena *arena, const Table *table, StrList values);
/* Whether DROP and TRUNCATE delete the table's files: it is managed, or has external.table.purge. */
bool table_owns_files(const Table *table);
/* Whether UPDATE, DELETE and MERGE may change it. */
bool table_is_transactional(const Table *table);
/* What a view remembers of a table that its query names, or NULL. */
const ViewSource *view_source_find(const Table *view, Str database, Str name);

/* The properties that files of this storage are read and written with. As in Hive, a partition inherits the table's
 * SERDEPROPERTIES where it has none of its own, and TBLPROPERTIES win over both. A key of its own that has no
 * value, which only the upgrade from format 1 makes, is not inherited. */
PropertyList table_format_properties(Arena *arena, const Table *table, const StorageDescriptor *storage);
/* The header and footer lines of a file that is written with those properties. */
FileFacts table_written_facts(Arena *arena, const Table *table, const StorageDescriptor *storage);

StrList columns_names(Arena *arena, ColumnList columns);
bool column_types_equal(ColumnList a, ColumnList b);

/* One folder of data. A table without partition columns has exactly one partition, with no values. */
typedef struct {
    int64_t id;
    StrList values; /* normalised text, one for each partition column; ptr is NULL for the NULL partition */
    Str location;
    const StorageDescriptor *storage;
    Manifest manifest;
    int64_t fingerprint; /* of how its files are read now: see ManifestEntry */
} Partition;

typedef LIST(Partition) PartitionList;

/* The values of a partition column from `low` to `high`, both included and normalised. An end whose ptr is NULL is
 * open. */
typedef struct {
    Str low, high;
} PartitionRange;

/* What ANALYZE ... FOR COLUMNS found in one column of a table or a partition. */
typedef struct {
    Str column;
    bool accurate; /* false once rows were written or removed, after which the figures are only a guide */
    uint64_t row_count, null_count, distinct_count;
    Str min, max;          /* as text, of numbers, dates and timestamps; else ptr is NULL */
    double average_length; /* of text and binary values */
    uint64_t max_length;
    uint64_t true_count; /* of booleans */
} AnalyzedColumn;

typedef LIST(AnalyzedColumn) AnalyzedColumnList;

/* What CREATE FUNCTION records. */
typedef struct {
    Str database, name;
    Str class_name;
    PropertyList resources; /* of USING, in order: the key is JAR, FILE or ARCHIVE, and the value a URI */
    Str owner;
} PermanentFunction;
