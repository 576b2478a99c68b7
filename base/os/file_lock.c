#include "base/os/file_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

Error *lock_file_open(LockFile *file, const char *path) {
    *file = (LockFile){.descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666), .path = path};
    if (file->descriptor >= 0) return NULL;
    if (errno != EACCES && errno != EROFS && errno != EPERM) return error_system("cannot open %s", path);
    file->refusal = errno;
    file->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return NULL;
}

void lock_file_close(LockFile *file) {
    if (file->descriptor >= 0) close(file->descriptor);
    file->descriptor = -1;
}

Error *lock_file_try(const LockFile *file, int64_t offset, int64_t length, bool exclusive, bool *taken) {
    struct flock range = {.l_type = exclusive ? F_WRLCK : F_RDLCK, .l_start = offset, .l_len = length};
    *taken = file->descriptor < 0 || fcntl(file->descriptor, F_OFD_SETLK, &range) == 0;
    return *taken || errno == EAGAIN || errno == EACCES ? NULL : error_system("cannot lock %s", file->path);
}

void lock_file_release(const LockFile *file, int64_t offset, int64_t length) {
    struct flock range = {.l_type = F_UNLCK, .l_start = offset, .l_len = length};
    if (file->descriptor >= 0) fcntl(file->descriptor, F_OFD_SETLK, &range);
}

Error *lock_file_test(const LockFile *file, int64_t offset, bool *held) {
    struct flock range = {.l_type = F_WRLCK, .l_start = offset, .l_len = 1};
    *held = false;
    if (file->descriptor < 0) return NULL;
    if (fcntl(file->descriptor, F_OFD_GETLK, &range)) return error_system("cannot lock %s", file->path);
    *held = range.l_type != F_UNLCK;
    return NULL;
}
