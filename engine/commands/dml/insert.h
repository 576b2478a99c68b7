/* insert.h: INSERT. Rows go to new files in a transaction's staging folders, under the names that Hive would give them,
 * and become visible when the transaction commits. */
#pragma once

#include "engine/context/context.h"
#include "engine/plan/query.h"

typedef struct Statement Statement;
typedef struct Transaction Transaction;

/* Runs an INSERT statement, with all the targets of a multi-insert in one commit. */
MUST_USE Error *insert_statement(Context *context, const Statement *statement);

/* Optimises and runs one bound insert, and adds its files and partitions to a transaction, which already holds the
 * target's writer lock. The table may be one that the same transaction creates. */
MUST_USE Error *write_rows(Context *context, Transaction *transaction, const Insert *insert);
/* The same, unless IF NOT EXISTS or the table's property 'immutable' forbids it. */
MUST_USE Error *write_insert(Context *context, Transaction *transaction, const Insert *insert);
