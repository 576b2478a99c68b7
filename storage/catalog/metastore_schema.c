/* metastore_schema.c: the tables of the metastore, which docs/metastore.md explains. A change needs a new
 * METASTORE_FORMAT, and a way up from the old one.
 *
 *     databases --< tables --< partitions --< files
 *         |           |            +-------< partition_values
 *         |           +--< partition_keys, constraints, view_sources, column_statistics
 *         |           +--< storages --< columns, layout_keys      (a table and each partition name one storage)
 *         +--< functions
 *
 * `properties` holds the keys and values of databases, tables, storages and functions. Positions count from 1. */
#include "storage/catalog/metastore.h"

static const char SCHEMA[] =
    "CREATE TABLE databases(name TEXT PRIMARY KEY, location TEXT, comment TEXT, owner TEXT, owner_type TEXT)"
    " WITHOUT ROWID;"
    "CREATE TABLE tables(id INTEGER PRIMARY KEY, database TEXT, name TEXT, kind TEXT, location TEXT, storage_id INT,"
    " owner TEXT, created INT, version INT, view_text TEXT, view_database TEXT, UNIQUE(database, name));"
    "CREATE TABLE storages(id INTEGER PRIMARY KEY, table_id INT, container TEXT, serde TEXT, bucket_count INT,"
    " bucketing_version INT, digest INT, UNIQUE(table_id, digest));"
    "CREATE TABLE columns(storage_id INT, position INT, name TEXT, type TEXT, comment TEXT,"
    " PRIMARY KEY(storage_id, position)) WITHOUT ROWID;"
    "CREATE TABLE layout_keys(storage_id INT, position INT, clause TEXT, value TEXT,"
    " PRIMARY KEY(storage_id, position)) WITHOUT ROWID;"
    "CREATE TABLE partition_keys(table_id INT, position INT, name TEXT, type TEXT, comment TEXT,"
    " PRIMARY KEY(table_id, position)) WITHOUT ROWID;"
    "CREATE TABLE properties(owner_kind TEXT, owner TEXT, position INT, key TEXT, value TEXT,"
    " PRIMARY KEY(owner_kind, owner, position)) WITHOUT ROWID;"
    "CREATE TABLE constraints(table_id INT, position INT, name TEXT, kind TEXT, enabled INT, rely INT, text TEXT,"
    " column_name TEXT, PRIMARY KEY(table_id, position)) WITHOUT ROWID;"
    "CREATE TABLE view_sources(table_id INT, position INT, database TEXT, name TEXT, column_name TEXT,"
    " PRIMARY KEY(table_id, position)) WITHOUT ROWID;"
    "CREATE TABLE partitions(id INTEGER PRIMARY KEY, table_id INT, name TEXT, location TEXT, storage_id INT,"
    " UNIQUE(table_id, name));"
    /* `value` has no type, so that numbers sort as numbers and text as text. */
    "CREATE TABLE partition_values(partition_id INT, position INT, table_id INT, value,"
    " PRIMARY KEY(partition_id, position)) WITHOUT ROWID;"
    "CREATE TABLE files(partition_id INT, name TEXT, size INT, modified INT, inode INT, changed INT, bucket INT,"
    " fingerprint INT, ours INT, row_count INT, header_lines INT, footer_lines INT,"
    " PRIMARY KEY(partition_id, name)) WITHOUT ROWID;"
    "CREATE TABLE column_statistics(table_id INT, partition_name TEXT, column_name TEXT, accurate INT, row_count INT,"
    " null_count INT, distinct_count INT, min TEXT, max TEXT, average_length TEXT, max_length INT, true_count INT,"
    " PRIMARY KEY(table_id, partition_name, column_name)) WITHOUT ROWID;"
    "CREATE TABLE functions(database TEXT, name TEXT, class TEXT, owner TEXT, PRIMARY KEY(database, name))"
    " WITHOUT ROWID;"
    "CREATE TABLE IF NOT EXISTS commits(staging TEXT PRIMARY KEY) WITHOUT ROWID;" /* an upgrade keeps this one */
    "CREATE INDEX tables_by_location ON tables(location);"
    "CREATE INDEX partitions_by_location ON partitions(location);"
    "CREATE INDEX partitions_by_value ON partition_values(table_id, position, value);"
    "INSERT INTO databases VALUES('default', NULL, 'Default Hive database', 'public', 'ROLE');"
    "PRAGMA user_version = 2;";

Error *metastore_create_schema(Metastore *store) {
    return metastore_run_script(store, SCHEMA);
}
