#include "engine/session/spool.h"

#include "storage/catalog/warehouse.h"

static void release(void *resource) {
    Spool *spool = resource;
    spool->session->all_usage->spooled_bytes -= spool->file_bytes;
    spool->session->own_usage->spooled_bytes -= spool->file_bytes;
}

Spool *spool_create(Arena *arena, Session *session) {
    Spool *spool = ARENA_NEW(arena, Spool);
    *spool = (Spool){.session = session, .memory.arena = arena};
    arena_defer(arena, release, spool);
    return spool;
}

/* By how much the file would grow if it took `bytes` more. */
static uint64_t file_growth(const Spool *spool, size_t bytes) {
    uint64_t end = spool->size - spool->memory.len + bytes;
    return end - MIN_OF(end, spool->file_bytes);
}

bool spool_has_room(const Spool *spool, size_t bytes, uint64_t limit) {
    uint64_t growth = file_growth(spool, bytes);
    return spool->size < QUERY_READY_BYTES || growth == 0 || spool->session->all_usage->spooled_bytes + growth <= limit;
}

static Error *append_to_file(Spool *spool, Str bytes) {
    Session *session = spool->session;
    if (!spool->file) TRY(warehouse_open_spill(session->warehouse, spool->memory.arena, &spool->file));

    uint64_t growth = file_growth(spool, bytes.len);
    spool->file_bytes += growth;
    session->own_usage->spooled_bytes += growth;
    session->all_usage->spooled_bytes += growth;
    return fs_write_at(spool->file, spool->size - spool->memory.len, bytes);
}

Error *spool_append(Spool *spool, Str bytes) {
    if (spool->size + bytes.len <= QUERY_READY_BYTES)
        buffer_add(&spool->memory, bytes);
    else
        TRY(append_to_file(spool, bytes));
    spool->size += bytes.len;
    return NULL;
}

Error *spool_read(const Spool *spool, uint64_t position, void *bytes, size_t size) {
    if (position >= spool->memory.len) return fs_read_exactly(spool->file, position - spool->memory.len, bytes, size);
    memcpy(bytes, spool->memory.ptr + position, size);
    return NULL;
}

void spool_clear(Spool *spool) {
    spool->size = spool->memory.len = 0;
}
