/* limits.h: every limit on input, with its reason. docs/limits.md lists them for users. */
#pragma once

#include <stddef.h>

/* One statement, after variables are replaced. Room for 100,000 wide VALUES rows; spans stay within 32 bits. */
#define LIMIT_STATEMENT_BYTES ((size_t)64 << 20)
/* Words, numbers and symbols of one statement: 100,000 VALUES rows of 50 columns. Each costs a few hundred bytes. */
#define LIMIT_STATEMENT_LEXEMES 10500000
/* A script file, which is held whole; a pipe has no such limit. */
#define LIMIT_SCRIPT_BYTES ((size_t)1 << 30)
/* Depth of the syntax tree, views included. Passes over it recurse, and must fit a thread's stack.
 * Also the window functions, and the subqueries in expressions, of one SELECT: each can add a level to the plan. */
#define LIMIT_NESTING 1000
/* Depth of a type, and of a JSON document. Readers and printers recurse over both. */
#define LIMIT_TYPE_DEPTH 100
/* Columns of a table or a result, and fields of a struct. A batch holds a vector for each.
 * Also the GROUP BY keys, and the aggregates, of one SELECT. */
#define LIMIT_COLUMNS 10000
/* A database, table, column or constraint name, or one folder of a partition's path: what file systems allow. */
#define LIMIT_NAME_BYTES 255
/* A typed path: Linux's PATH_MAX, less the NUL. */
#define LIMIT_PATH_BYTES 4095
/* Constraints of a table: a NOT NULL and a DEFAULT for every column. Each new one is compared with the others. */
#define LIMIT_CONSTRAINTS (2 * LIMIT_COLUMNS)
/* Tables, subqueries and view or WITH references in one statement, which views can multiply. */
#define LIMIT_RELATIONS 5000
/* Terms that macros expand to, plan nodes that subqueries copy, and references that variables make to other variables,
 * in one statement. Nesting multiplies each. */
#define LIMIT_EXPANDED_NODES 1000000
/* Grouping sets in one GROUP BY, a CUBE of 12 keys. Each input row is copied once for each.
 * With grouping sets there are at most 64 keys, as in Hive: GROUPING__ID has a bit for each. */
#define LIMIT_GROUPING_SETS 4096
/* Buckets of a table, and reducers of a query. Every one is a file, even if empty. */
#define LIMIT_BUCKETS 100000
/* Partitions and files that one statement writes: the defaults of hive.exec.max.dynamic.partitions and
 * hive.exec.max.created.files. They catch partitioning by a column of unique values. */
#define LIMIT_DYNAMIC_PARTITIONS 100000
#define LIMIT_CREATED_FILES 1000000
/* One line of a text file, which a reader holds whole. */
#define LIMIT_LINE_BYTES ((size_t)256 << 20)
/* skip.header.line.count and skip.footer.line.count. INSERT writes that many lines to each file. */
#define LIMIT_SKIPPED_LINES 1000000
/* One computed string, and the items of one computed array: repeat, space and their like can ask for any size. */
#define LIMIT_VALUE_BYTES ((size_t)256 << 20)
#define LIMIT_ARRAY_ITEMS ((size_t)32 << 20)
/* One row that is sorted, grouped or joined: a packed row's sizes have 32 bits. */
#define LIMIT_ROW_BYTES ((size_t)2 << 30)
/* One page, stream or footer of an ORC or Parquet file once decompressed. Lengths in a file are not trusted. */
#define LIMIT_BLOCK_BYTES ((size_t)1 << 30)
/* Rounds of ${...} replacement, as in Hive, and scripts that source one another. Both can be circular. */
#define LIMIT_VARIABLE_DEPTH 40
#define LIMIT_SOURCE_DEPTH 40
/* A regular expression, a date or number pattern, or a JSON path. Compiled, each is tens of times as large. */
#define LIMIT_PATTERN_BYTES ((size_t)1 << 20)
/* Backtracking steps of one regular-expression match, which can otherwise take exponential time. */
#define LIMIT_REGEX_STEPS 50000000
/* Worker threads of one statement. */
#define LIMIT_THREADS 256
/* Connections to the server. Each is a process. */
#define LIMIT_CONNECTIONS 256
/* What one connection can leave open. Each session holds the metastore open, and each result up to a megabyte. */
#define LIMIT_CONNECTION_SESSIONS 16
#define LIMIT_OPEN_RESULTS 256
/* One call to the server, once decoded: a statement, and room for what comes with it. */
#define LIMIT_REQUEST_BYTES (LIMIT_STATEMENT_BYTES + (1 << 20))
/* What a client may take before it has logged in. */
#define LIMIT_LOGIN_BYTES (256 << 10)
#define LIMIT_LOGIN_SECONDS 10
