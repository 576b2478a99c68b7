/* load.h: LOAD DATA, which brings users' files into a table.
 *
 *     csv_conversion.h    a spreadsheet's export is rewritten in the table's layout, going by its header
 *     load_check.h        the files are read as a scan would (text_profile.h), and refused if they do not fit
 *     text_clean.h        what is harmless but untidy is left out
 *
 * The files are then copied, unless their rows must go to buckets, partitions or another format, which takes an INSERT.
 * Either way it is one commit. */
#pragma once

#include "engine/context/context.h"
#include "parser/ast/statement.h"

MUST_USE Error *load_statement(Context *context, const Statement *statement);
