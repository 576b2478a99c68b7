/* bucket_hashes.c: the bucket hashes as functions. */
#include "engine/functions/builtins.h"
#include "storage/metadata/bucket_hash.h"

/* Of the arguments from `first` on. */
static int32_t *hashes_of(const Call *call, int version, size_t first) {
    int32_t *hashes = arena_alloc(call->scratch, call->out->capacity * sizeof *hashes);
    bucket_hash(version, call->args + first, call->arg_count - first, call->rows, hashes);
    return hashes;
}

static Error *hash(Call *call) {
    const int32_t *hashes = hashes_of(call, call_mode(call), 0);
    FOR_EACH_ROW (row, call->rows) call->out->ints[row] = hashes[row];
    return NULL;
}

static Error *bucket_of(Call *call) {
    const int32_t *hashes = hashes_of(call, (int)cell_int(call->args[0], 0), 2);
    uint32_t count = (uint32_t)cell_int(call->args[1], 0);
    FOR_EACH_ROW (row, call->rows) call->out->ints[row] = bucket_of_hash(hashes[row], count);
    return NULL;
}

static const Function ROWS[] = {
    {"hash", "([any key...]) -> int", .flags = FUNCTION_TAKES_NULLS, .kernel = hash, .mode = 1,
     .help = "The hash of bucketing version 1. Of n buckets, a row goes to (hash & 2147483647) % n.",
     .example = {"hash(77)", "77"}},
    {"murmur_hash", "([any key...]) -> int", .flags = FUNCTION_TAKES_NULLS, .kernel = hash, .mode = 2,
     .help = "The hash of bucketing version 2.", .example = {"murmur_hash('é')", "-527561221"}},
    {"bucket_of", "(const int version, const int n, [any key...]) -> int", .id = FN_BUCKET_OF,
     .flags = FUNCTION_TAKES_NULLS | FUNCTION_HIDDEN, .kernel = bucket_of},
};

const FunctionGroup hash_functions = FUNCTION_GROUP("Bucket hashes", ROWS);
