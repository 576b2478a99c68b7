#include "storage/catalog/locks.h"

#include "base/interrupt.h"
#include "base/os/system.h"
#include "storage/catalog/netstring.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

enum { NAME_BITS = 56 /* of a lock's offset; the kind is above them */, NOTICE_BYTES = 512, MOST_SINGLE_LOCKS = 1000 };

#define KIND_BYTES (INT64_C(1) << NAME_BITS)
#define FIRST_PAUSE (100 * CLOCK_MICROSECOND)
#define LONGEST_PAUSE (5 * CLOCK_MILLISECOND)
#define SILENT_WAIT (500 * CLOCK_MILLISECOND) /* a shorter one is not worth announcing */

static int64_t offset_of(LockKind kind, Str name) {
    return kind * KIND_BYTES + (int64_t)(stable_hash(name) >> (64 - NAME_BITS));
}

void locks_release(Locks *locks, LockKind kind, Str name) {
    lock_file_release(&locks->file, offset_of(kind, name), 1);
}

void locks_release_all(Locks *locks, LockKind kind) {
    lock_file_release(&locks->file, kind * KIND_BYTES, KIND_BYTES);
}

Error *locks_test(const Locks *locks, LockKind kind, Str name, bool *held) {
    return lock_file_test(&locks->file, offset_of(kind, name), held);
}

/* Takes all the locks, or none and names one that is busy. The kernel searches all of a file's locks for each new one,
 * so in place of very many it takes every lock of the kind, as one range of bytes. This is lock escalation. */
static Error *try_all(Locks *locks, LockKind kind, StrList names, bool exclusive, const Str **busy) {
    static const Str any_table = {"a table", sizeof "a table" - 1};
    bool taken;
    *busy = NULL;
    if (names.count > MOST_SINGLE_LOCKS) {
        TRY(lock_file_try(&locks->file, kind * KIND_BYTES, KIND_BYTES, exclusive, &taken));
        if (!taken) *busy = &any_table;
        return NULL;
    }

    for (size_t i = 0; i < names.count; i++) {
        Error *error = lock_file_try(&locks->file, offset_of(kind, names.at[i]), 1, exclusive, &taken);
        if (!error && taken) continue;
        if (i > 0) locks_release_all(locks, kind);
        *busy = &names.at[i];
        return error;
    }
    return NULL;
}

static void announce(const StatementOptions *options, Str name) {
    char text[NOTICE_BYTES];
    snprintf(text, sizeof text, "waiting for another session that is using %.*s", STR_ARG(name));
    if (options->notice) options->notice(options->context, false, str_from(text));
}

Error *locks_take(Locks *locks, LockKind kind, StrList names, bool exclusive) {
    if (exclusive && locks->file.refusal) {
        errno = locks->file.refusal;
        return error_system("the root is read-only: cannot write %s", locks->file.path);
    }

    int64_t start = clock_monotonic(), pause = FIRST_PAUSE;
    for (bool announced = false;; pause = MIN_OF(pause * 2, LONGEST_PAUSE)) {
        const Str *busy;
        TRY(try_all(locks, kind, names, exclusive, &busy));
        if (!busy) return NULL;
        TRY(interrupt_check());
        int64_t waited = clock_monotonic() - start;
        if (waited / CLOCK_SECOND >= locks->options->lock_seconds)
            return error_hint(error_new(ERROR_SYSTEM, "another session is still using %.*s after %" PRId64 " s",
                                        STR_ARG(*busy), locks->options->lock_seconds),
                              "SET hivelet.lock.timeout=SECONDS to wait longer");
        if (waited >= SILENT_WAIT && !announced) {
            announce(locks->options, *busy);
            announced = true;
        }
        clock_sleep(pause);
    }
}

Error *locks_take_one(Locks *locks, LockKind kind, Str name, bool exclusive) {
    return locks_take(locks, kind, (StrList){&name, 1, 1}, exclusive);
}

/* Folders. */

static bool is_top(Str location) {
    return location.len == 0 || str_ends_with(location, STR("/"));
}

/* These are intention locks (Gray and others, 1976). The lock named after a folder stands for the whole of it, and the
 * one that ends in a star for some part of it. So a reader of /a/b locks that, its star, /a and /; and a commit there
 * locks /a/b and the stars of /a and /. */
void locks_add_folder(Arena *arena, StrList *names, Str location, bool changing) {
    LIST_PUSH(arena, names, location);
    if (!changing) LIST_PUSH(arena, names, path_join(arena, location, STR("*")));
    while (!is_top(location)) {
        location = path_parent(arena, location);
        LIST_PUSH(arena, names, changing ? path_join(arena, location, STR("*")) : location);
    }
}

void locks_cover(Arena *arena, StrList *folders, Str location) {
    for (size_t i = 0; i < folders->count; i++) {
        Str common = folders->at[i];
        if (path_within(location, common)) return;
        while (!is_top(common) && !path_within(location, common)) common.len -= path_name(common).len + 1;
        if (is_top(common)) continue; /* which would lock every table */
        folders->at[i] = str_copy(arena, common);
        return;
    }
    LIST_PUSH(arena, folders, str_copy(arena, location));
}
