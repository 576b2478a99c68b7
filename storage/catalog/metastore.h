/* metastore.h: the connection to the SQLite database behind the catalog. Values go in as text, and only
 * ever as bound parameters. For storage/ alone: the engine uses catalog.h and catalog_update.h. */
#pragma once

#include "base/error.h"

typedef struct Metastore Metastore;

/* Rows of fields; a NULL is a Str whose ptr is NULL, and the others are NUL-terminated. */
typedef LIST(const Str *) Rows;

/* Opens a database, which is in memory if the path is NULL, and brings it to the current format. It closes with the
 * arena. */
MUST_USE Error *metastore_open(Arena *arena, const char *path, bool read_only, Metastore **out);

/* `sql` is one statement in a literal, which is compiled once. A Str follows for each of its parameters. */
MUST_USE Error *metastore_select(Metastore *store, Arena *arena, Rows *out, const char *sql, ...);
MUST_USE Error *metastore_run(Metastore *store, const char *sql, ...);

/* For a large result, which metastore_select would hold twice: the visitor sees each row in turn, while it is still
 * SQLite's. A field that is NULL reads as 0, or as a Str whose ptr is NULL. */
typedef struct sqlite3_stmt CurrentRow;
typedef void (*RowVisitor)(void *context, CurrentRow *row);
MUST_USE Error *metastore_visit(Metastore *store, RowVisitor visit, void *context, const char *sql, ...);
Str current_row_text(Arena *arena, CurrentRow *row, int field);
int64_t current_row_integer(CurrentRow *row, int field);
bool current_row_has(CurrentRow *row, int field);

/* Any number of statements, without parameters. */
MUST_USE Error *metastore_run_script(Metastore *store, const char *sql);
/* The id of the row last inserted. */
int64_t metastore_last_id(const Metastore *store);
/* Rolls back the open transaction, if there is one. Accepts NULL. */
void metastore_rollback(Metastore *store);

/* Queries between these two see one state of the database, and lock its file only once. They may be called inside a
 * transaction. metastore_end_read passes on the queries' error. */
MUST_USE Error *metastore_begin_read(Metastore *store);
MUST_USE Error *metastore_end_read(Metastore *store, Error *error);

/* A number as a parameter, and a field as a number, which is 0 if the field is none. */
Str metastore_number(Arena *arena, int64_t number);
int64_t metastore_integer(Str field);
/* The error for a row that makes no sense. */
RETURNS_ERROR Error *metastore_damaged(const char *what);

/* The format of the database, which is kept in PRAGMA user_version. */
enum { METASTORE_FORMAT = 2 };

/* These run inside a transaction: the first in an empty database, and the second in one of format 1. */
MUST_USE Error *metastore_create_schema(Metastore *store);
MUST_USE Error *metastore_upgrade(Metastore *store, Arena *arena);
