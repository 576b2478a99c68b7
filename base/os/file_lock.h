/* file_lock.h: locks on bytes of a file, which need not hold those bytes. They are Linux's open-file-description locks:
 * they belong to the LockFile, not to a thread, and go when it is closed or its process dies. */
#pragma once

#include "base/error.h"

typedef struct {
    int descriptor; /* -1 if it is not open; then every lock is granted, and none is seen */
    int refusal;    /* the errno that says why it could not be opened for writing, or 0 */
    const char *path;
} LockFile;

/* Creates the file if need be. Where it may not be written, it is opened for shared locks only, if it is there. */
MUST_USE Error *lock_file_open(LockFile *file, const char *path);
void lock_file_close(LockFile *file);
/* Does not wait: *taken is false if another holder is in the way. */
MUST_USE Error *lock_file_try(const LockFile *file, int64_t offset, int64_t length, bool exclusive, bool *taken);
void lock_file_release(const LockFile *file, int64_t offset, int64_t length);
/* Whether another LockFile holds the byte. */
MUST_USE Error *lock_file_test(const LockFile *file, int64_t offset, bool *held);
