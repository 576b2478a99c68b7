/* spool.h: bytes that are written at the end and read from a position: the first megabyte in memory, the rest in a file
 * with no name. The files of all a server's spools count against one limit. One thread uses a spool at a time. */
#pragma once

#include "engine/session/session_internal.h"

#include "base/os/fs.h"

typedef struct {
    Session *session;
    Buffer memory;
    File *file;
    uint64_t size;       /* of what it holds, in both */
    uint64_t file_bytes; /* the most that the file has held, which is what it takes of the disk */
} Spool;

/* It goes with the arena. */
Spool *spool_create(Arena *arena, Session *session);
/* Whether `bytes` more would keep the server within the limit. A spool that holds less than QUERY_READY_BYTES always
 * has room, so that every result can move on, whatever the others hold. */
bool spool_has_room(const Spool *spool, size_t bytes, uint64_t limit);
MUST_USE Error *spool_append(Spool *spool, Str bytes);
/* The range lies within what one call appended. */
MUST_USE Error *spool_read(const Spool *spool, uint64_t position, void *bytes, size_t size);
/* Forgets what it holds. The file stays, to be written over. */
void spool_clear(Spool *spool);
