/* data_files.h: which files of a folder hold rows, and what their names say. */
#pragma once

#include "storage/metadata/table.h"

/* The files that a scan of the folder reads, in name order: all that are not hidden, empty ones and those in subfolders
 * too. If the folder is a partition's, they come with what its manifest says; otherwise `partition` is NULL. The base
 * and delta folders of Hive's ACID tables are refused, since they also hold rows that were replaced or deleted. */
MUST_USE Error *data_files_list(Arena *arena, Str folder, const Partition *partition, DataFileList *out);
/* A hash, above 1, of the two ends of a file, where its header and footer lines are. It tells a copy of the file, which
 * has another modification time, from a different file of the same name and size. */
MUST_USE Error *data_file_checksum(Arena *arena, const FsEntry *file, int64_t *out);

/* Hive names a file after the task that wrote it: its bucket or reducer, then the attempt. So bucket 2 is 000002_0. */
Str bucket_file_name(Arena *arena, size_t bucket, const char *extension);
/* The bucket that Hive would take a file to be: 000002_0_copy_1 is bucket 2. Otherwise BUCKET_UNKNOWN. */
int file_name_bucket(Str name);
/* Whether a query's output is named so: 000002_0, perhaps with _copy_N and a codec's extension. */
bool file_name_is_output(Str name);
