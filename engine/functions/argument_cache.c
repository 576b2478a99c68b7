#include "engine/functions/argument_cache.h"

#include "base/hash.h"
#include "base/limits.h"

enum { LEAST_SLOTS = 3, BUCKETS = 64, MOST_ENTRIES = 1024, MOST_BYTES = 32 << 20 };

typedef struct CacheEntry {
    struct CacheEntry *next;
    Str text;
    void *value;
} CacheEntry;

/* When it is full it is emptied. */
struct CompiledValues {
    Arena *arena;
    size_t count;
    CacheEntry *buckets[BUCKETS];
};

static CompiledValues *cache_of(Call *call, size_t slot) {
    if (!*call->state)
        *call->state = ARENA_ARRAY(call->worker_arena, ArgumentCache, MAX_OF(call->arg_count, LEAST_SLOTS));
    ArgumentCache *argument = (ArgumentCache *)*call->state + slot;
    if (!argument->cache) {
        argument->cache = ARENA_NEW(call->worker_arena, CompiledValues);
        argument->cache->arena = arena_create_child(call->worker_arena);
    }
    return argument->cache;
}

Error *argument_cache_lookup(Call *call, size_t slot, Str text, ArgumentCompiler compile, void **out) {
    CompiledValues *cache = cache_of(call, slot);
    CacheEntry **bucket = &cache->buckets[hash_bytes(text) % BUCKETS], *entry = *bucket;
    while (entry && !str_equal(entry->text, text)) entry = entry->next;

    if (!entry) {
        if (cache->count == MOST_ENTRIES || arena_size(cache->arena) > MOST_BYTES) {
            arena_reset(cache->arena);
            *cache = (CompiledValues){.arena = cache->arena};
        }
        entry = ARENA_NEW(cache->arena, CacheEntry);
        *entry = (CacheEntry){*bucket, str_copy(cache->arena, text), NULL};
        TRY(error_place(compile(call, cache->arena, entry->text, &entry->value), call->expr->span));
        *bucket = entry;
        cache->count++;
    }
    *out = entry->value;
    return NULL;
}

Error *argument_check_pattern(const Call *call, Str text) {
    if (text.len <= LIMIT_PATTERN_BYTES) return NULL;
    return error_new(ERROR_LIMIT, "the pattern of %s is longer than %zu MiB", call->expr->function->name,
                     LIMIT_PATTERN_BYTES >> 20);
}
