#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

void buffer_grow(Buffer *buffer, size_t extra) {
    /* A large buffer grows by a quarter and not twofold, so that one near a limit does not take double that. */
    enum { LEAST_SPARE = 32, LARGE_BYTES = 32 << 20 };
    size_t growth = buffer->capacity < LARGE_BYTES ? buffer->capacity : buffer->capacity / 4;
    size_t capacity = MAX_OF(buffer->capacity + growth, buffer->len + extra + LEAST_SPARE);
    buffer->ptr = arena_grow(buffer->arena, buffer->ptr, buffer->capacity, capacity);
    buffer->capacity = capacity;
}

void buffer_repeat(Buffer *buffer, char c, size_t count) {
    memset(buffer_reserve(buffer, count), c, count);
    buffer->len += count;
}

void buffer_format(Buffer *buffer, const char *format, ...) {
    va_list args;
    va_start(args, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, args);
    va_end(args);
    va_start(args, format);
    vsnprintf(buffer_reserve(buffer, length + 1), length + 1, format, args);
    va_end(args);
    buffer->len += length;
}
