/* digests.c: checksums, digests and AES. Each takes a string or a binary. */
#include "engine/functions/builtins.h"
#include "engine/functions/text/string_kernel.h"

#include <nettle/aes.h>
#include <nettle/base16.h>
#include <nettle/nettle-meta.h>
#include <nettle/sha2.h>
#include <zlib.h>

static int64_t checksum(Str bytes) {
    return (int64_t)crc32_z(0, (const Bytef *)bytes.ptr, bytes.len);
}

static Error *crc(Call *call) {
    return map_str_to_int(call, checksum);
}

static Error *digest(Call *call, size_t row, Buffer *out) {
    const struct nettle_hash *hash = call->expr->prepared ? call->expr->prepared : call->expr->function->variant;
    struct sha512_ctx state; /* the largest of them */
    uint8_t sum[SHA512_DIGEST_SIZE];
    Str bytes = arg_str(call, 0, row);
    hash->init(&state);
    if (bytes.len) hash->update(&state, bytes.len, (const uint8_t *)bytes.ptr);
    hash->digest(&state, hash->digest_size, sum);
    base16_encode_update(buffer_reserve(out, 2 * sizeof sum), hash->digest_size, sum);
    out->len += BASE16_ENCODE_LENGTH(hash->digest_size);
    return call_check_interrupt(call, bytes.len);
}
STRING_KERNEL(digest)

static Error *bind_sha2(Binding *binding) {
    const struct nettle_hash *const hashes[] = {&nettle_sha224, &nettle_sha256, &nettle_sha384, &nettle_sha512};
    const Vector *given = binding_constant(binding, 1);
    if (binding_type(binding, 0)->phys != PHYS_STR && binding_type(binding, 0)->kind != TYPE_VOID)
        return binding_mismatch(binding, 0, "a string or a binary");
    int64_t bits = !given ? -1 : cell_int(given, 0) == 0 ? 256 : cell_int(given, 0);
    for (size_t i = 0; i < COUNT_OF(hashes); i++)
        if (bits == 8 * hashes[i]->digest_size) binding->call->prepared = hashes[i];
    if (!binding->call->prepared) binding->replacement = expr_null(binding->arena, binding->call->type);
    return NULL;
}

/* Hive's AES is Java's default: each block on its own (ECB), padded with bytes that count the padding (PKCS #5). */

typedef struct aes256_ctx KeySchedule; /* the largest of them */

static const struct nettle_cipher *cipher_for(Str key) {
    return key.len == AES128_KEY_SIZE   ? &nettle_aes128
           : key.len == AES192_KEY_SIZE ? &nettle_aes192
           : key.len == AES256_KEY_SIZE ? &nettle_aes256
                                        : NULL;
}

static Error *encipher(Call *call, size_t row, Buffer *out) {
    Str plain = arg_str(call, 0, row), key = arg_str(call, 1, row);
    const struct nettle_cipher *cipher = cipher_for(key);
    if (!cipher) return string_set_null(call, row);
    size_t start = out->len, padding = AES_BLOCK_SIZE - plain.len % AES_BLOCK_SIZE;
    buffer_add(out, plain);
    buffer_repeat(out, (char)padding, padding);

    KeySchedule schedule;
    cipher->set_encrypt_key(&schedule, (const uint8_t *)key.ptr);
    cipher->encrypt(&schedule, out->len - start, (uint8_t *)out->ptr + start, (uint8_t *)out->ptr + start);
    return NULL;
}
STRING_KERNEL(encipher)

static Error *decipher(Call *call, size_t row, Buffer *out) {
    Str secret = arg_str(call, 0, row), key = arg_str(call, 1, row);
    const struct nettle_cipher *cipher = cipher_for(key);
    if (!cipher || secret.len == 0 || secret.len % AES_BLOCK_SIZE) return string_set_null(call, row);

    uint8_t *plain = (uint8_t *)buffer_reserve(out, secret.len);
    KeySchedule schedule;
    cipher->set_decrypt_key(&schedule, (const uint8_t *)key.ptr);
    cipher->decrypt(&schedule, secret.len, plain, (const uint8_t *)secret.ptr);

    size_t padding = plain[secret.len - 1];
    bool is_padded = padding >= 1 && padding <= AES_BLOCK_SIZE;
    for (size_t i = 1; is_padded && i <= padding; i++) is_padded = plain[secret.len - i] == padding;
    if (!is_padded) return string_set_null(call, row);
    out->len += secret.len - padding;
    return NULL;
}
STRING_KERNEL(decipher)

static const Function ROWS[] = {
    {"crc32", "(string bytes) -> bigint", .kernel = crc, .help = "The CRC-32 checksum.",
     .example = {"crc32('123456789')", "3421780262"}},
    {"md5", "(string bytes) -> string", .variant = &nettle_md5, .kernel = digest_kernel,
     .help = "The MD5 digest, in hexadecimal.", .example = {"md5('abc')", "900150983cd24fb0d6963f7d28e17f72"}},
    {"sha1", "(string bytes) -> string", .aliases = "sha", .variant = &nettle_sha1, .kernel = digest_kernel,
     .help = "The SHA-1 digest, in hexadecimal.",
     .example = {"sha1('abc')", "a9993e364706816aba3e25717850c26c9cd0d89d"}},
    {"sha2", "(primitive bytes, const int bits) -> string", .bind = bind_sha2, .kernel = digest_kernel,
     .help = "The SHA-2 digest of 224, 256 (or 0), 384 or 512 bits, in hexadecimal. NULL for another size.",
     .example = {"sha2('abc', 224)", "23097d223405d8228642a477bda255b32aadbce4bda0b3f7e36c9da7"}},
    {"aes_encrypt", "(string bytes, string key) -> binary", .kernel = encipher_kernel,
     .help = "Encrypts by AES in ECB mode, as Hive does, which shows where blocks repeat. NULL unless the key has 16, "
             "24 or 32 bytes.",
     .example = {"base64(aes_encrypt('ABC', '1234567890123456'))", "y6Ss+zCYObpCbgfWfyNWTw=="}},
    {"aes_decrypt", "(binary bytes, string key) -> binary", .kernel = decipher_kernel,
     .help = "Undoes aes_encrypt. NULL if the bytes do not decrypt with the key.",
     .example = {"aes_decrypt(unbase64('y6Ss+zCYObpCbgfWfyNWTw=='), '1234567890123456')", "ABC"}},
};

const FunctionGroup digest_functions = FUNCTION_GROUP("Encodings and digests", ROWS);
