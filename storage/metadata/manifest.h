/* manifest.h: data files, and what the metastore knows about them.
 *
 * Anyone may add, change or remove a partition's files, so the folder alone says which files there are. The partition's
 * manifest adds what hivelet learned when it wrote or verified one. An entry is compared with the file each time that
 * it is used, so nothing has to tell the manifest when a file or a table changes. */
#pragma once

#include "base/os/fs.h"

enum { BUCKET_UNKNOWN = -1 };

/* What the writer of a file learned. Zeroed, it says nothing. */
typedef struct {
    bool has_row_count;
    uint64_t row_count;
    /* The lines of a text file that are not rows. They count in place of skip.header.line.count and
     * skip.footer.line.count, so that altering those never hides or adds a row. */
    bool has_skipped_lines;
    uint64_t header_lines, footer_lines;
} FileFacts;

typedef struct {
    Str path; /* in the real file system, NUL-terminated */
    uint64_t size;
    int64_t modified; /* nanoseconds since 1970 */
    /* The bucket of the partition's Bucketing that holds all of the file's rows, in sorted_by order, if the manifest
     * says so. Otherwise BUCKET_UNKNOWN, whatever the file is called. */
    int bucket;
    /* These need only the file's name, size and checksum to be as recorded, so they survive `cp -r`. */
    FileFacts facts;
    bool verified; /* unchanged, and read as when it was recorded: without this, the row count is only an estimate */
    bool ours;     /* put there by hivelet and unchanged, so it may be replaced even outside the root */
} DataFile;

typedef LIST(DataFile) DataFileList;

typedef struct {
    Str name; /* the path below the partition's folder */
    uint64_t size;
    /* Two files must not pass for each other if they are swapped. Those that hivelet writes get modification times that
     * differ. Others may share one, so their inode number and time of last status change are kept too; 0 if not. */
    int64_t modified, inode, changed;
    int bucket;
    int64_t fingerprint; /* a hash of the columns, format, properties and bucketing under which the file was read */
    bool ours;
    int64_t checksum; /* of the two ends of a text file that is ours (see data_file_checksum); else 0 */
    FileFacts facts;
} ManifestEntry;

/* In name order. */
typedef LIST(ManifestEntry) Manifest;

/* A file that is `name` below its partition's folder, with all that the manifest can still say of it. */
DataFile manifest_describe(Manifest manifest, int64_t fingerprint, Str name, const FsEntry *file);
/* The entry of this name, or NULL. */
const ManifestEntry *manifest_find(Manifest manifest, Str name);
