/* warehouse.h: one session's connection to a root: the folder with metastore.db, and dfs/, which stands in for HDFS.
 *
 * A *location* is a place as users and the metastore know it: "/user/hive/warehouse/t" lies under dfs/, and
 * "file:///data/t" in the real file system; location.c shows the other kinds. A *path* is always real. Both are
 * normalised and NUL-terminated.
 *
 * One thread uses a Warehouse at a time. Any number of them, in any processes, may share a root. */
#pragma once

#include "base/os/fs.h"

typedef struct Warehouse Warehouse;

/* Starts the name of a hidden folder of hivelet's own, which `dfs` neither lists nor copies. */
#define HIDDEN_FOLDER_PREFIX ".hivelet-"

/* Opening costs next to nothing: the root is made, and its metastore read, when first needed. A NULL root is a
 * throwaway one, which is never synced and is removed on closing. */
MUST_USE Error *warehouse_open(const char *root, Warehouse **out);
/* Removes the folder of the session's temporary tables. Accepts NULL. */
void warehouse_close(Warehouse *warehouse);
Str warehouse_root(const Warehouse *warehouse);
/* Confines the whole process to the root for good (see sandbox.h), and the paths that users type to dfs/. */
MUST_USE Error *warehouse_restrict(Warehouse *warehouse, uint64_t disk_limit);

typedef struct {
    Str default_folder;   /* hive.metastore.warehouse.dir, as typed; the usual one if empty */
    Str null_partition;   /* hive.exec.default.partition.name; the usual one if empty */
    int64_t lock_seconds; /* how long to wait for another session */
    /* Told of each wait for a lock, and (as a warning) of files that were kept rather than deleted. May be NULL. */
    void (*notice)(void *context, bool warning, Str text);
    /* Told where Hive would give other rows, and may make an error of that. May be NULL. */
    Error *(*unlike_hive)(void *context, Str text);
    void *context;
} StatementOptions;

/* The options must stay valid until warehouse_end_statement. */
void warehouse_begin_statement(Warehouse *warehouse, const StatementOptions *options);
/* Unlocks the tables that the statement has read so far (see catalog_partitions). The kernel takes longer over a lock
 * the more there are, so a statement that visits many tables in turn calls this after each. */
void warehouse_stop_reading(Warehouse *warehouse);
/* Also unlocks the tables, so call it as soon as the scans are done. */
void warehouse_end_statement(Warehouse *warehouse);
/* Whether the statement just ended failed only because someone else changed a table or a file after it had looked. It
 * changed nothing and printed no rows, so it can be run again from its text. */
bool warehouse_should_retry(const Warehouse *warehouse);

/* For a statement that finds, once it has its locks, that another session got there first. */
void warehouse_ask_retry(Warehouse *warehouse);
/* The value of the partition that NULLs are written to. Its ptr is NULL, as that of the usual NULL partition is, unless
 * the session has named another; that name is then a valid value in a column of any type. */
Str warehouse_null_partition(const Warehouse *warehouse);

/* The location that a user means by a path with no scheme (relative ones start at /user/hive), hdfs://...,
 * s3://... or file://...; with `local`, a path with no scheme is in the real file system, from the current folder. */
MUST_USE Error *warehouse_locate(Warehouse *warehouse, Arena *arena, Str typed, bool local, Str *location);
/* Whether it is a file:// location. All others lie under dfs/. */
bool location_is_local(Str location);
Str warehouse_path(const Warehouse *warehouse, Arena *arena, Str location);
/* The location of an absolute, normalised path. */
Str warehouse_location(const Warehouse *warehouse, Arena *arena, Str path);
/* The same place with its links resolved: one spelling, however it is reached. */
MUST_USE Error *warehouse_canonical(const Warehouse *warehouse, Arena *arena, Str location, Str *out);
/* Whether a path lies below dfs/ once its links are resolved. Only there is anything deleted outright. */
MUST_USE Error *warehouse_holds(const Warehouse *warehouse, Arena *arena, Str path, bool *out);
/* The location of the default database, which is also where other databases go. */
MUST_USE Error *warehouse_default_folder(Warehouse *warehouse, Arena *arena, Str *location);
/* The folder for the session's temporary tables, which is removed when the session ends or is found to have died. */
MUST_USE Error *warehouse_temporary_folder(Warehouse *warehouse, Arena *arena, Str *location);
/* The files and folders that a typed path or glob names, in name order; none is not an error. */
MUST_USE Error *warehouse_glob(Warehouse *warehouse, Arena *arena, Str typed, bool local, FsEntryList *out);

/* A file with no name for rows that do not fit in memory. It is in the root, or in $TMPDIR if the root cannot take it.
 * Any thread may call this. */
MUST_USE Error *warehouse_open_spill(const Warehouse *warehouse, Arena *arena, File **out);
