/* string_kernel.h: the loop of a kernel that builds strings. A writer adds one row's result to a buffer, or sets the
 * row NULL. The whole batch shares the buffer, so that no row allocates. */
#pragma once

#include "base/limits.h"
#include "base/text/find.h"
#include "base/types/number.h"
#include "engine/functions/kernel.h"

/* Refuses a result past LIMIT_VALUE_BYTES. A writer whose result can be many times its input asks before it writes. */
static inline Error *string_check_size(const Call *call, size_t bytes) {
    if (LIKELY(bytes <= LIMIT_VALUE_BYTES)) return NULL;
    return error_at(ERROR_LIMIT, call->expr->span, "%s would make a string of more than %zu MiB",
                    call->expr->function->name, LIMIT_VALUE_BYTES >> 20);
}

/* For each step of a writer that goes a character or a piece at a time. Its result began at `start`. */
static ALWAYS_INLINE Error *string_check_step(Call *call, const Buffer *out, size_t start, size_t work) {
    TRY(string_check_size(call, out->len - start));
    return call_check_interrupt(call, work);
}

/* As buffer_add, and quicker for a short text. */
static ALWAYS_INLINE void string_add(Buffer *out, Str text) {
    char *end = buffer_reserve(out, text.len + BYTE_BLOCK);
    out->len += text.len;
    byte_block_copy(end, text);
}

/* For a writer to return when its row is NULL. */
static inline Error *string_set_null(Call *call, size_t row) {
    cell_set_null(call->out, row);
    return NULL;
}

static ALWAYS_INLINE Error *string_kernel_run(Call *call, Error *(*write)(Call *call, size_t row, Buffer *out)) {
    enum { LONG_RESULT = 64 << 10 };
    Buffer out = {.arena = call->scratch};
    Str *results = call->out->strs;
    buffer_reserve(&out, call->rows.count * sizeof(Str));
    FOR_EACH_ROW (row, call->rows) {
        size_t start = out.len;
        TRY(write(call, row, &out));
        results[row].len = out.len - start;
        if (LIKELY(results[row].len < LONG_RESULT)) continue;
        TRY(string_check_size(call, results[row].len));
        TRY(interrupt_check());
    }

    const char *next = out.ptr; /* only now, since the buffer moves as it grows */
    FOR_EACH_ROW (row, call->rows) {
        results[row].ptr = next;
        next += results[row].len;
    }
    return NULL;
}

/* Defines NAME_kernel from the writer NAME. */
#define STRING_KERNEL(name)                                                                                            \
    static Error *name##_kernel(Call *call) {                                                                          \
        return string_kernel_run(call, name);                                                                          \
    }

/* The kernel of a function that changes each byte of its first argument alone. `with` is passed on to `change`. */
static ALWAYS_INLINE void string_kernel_map(Call *call, ByteLanes (*change)(ByteLanes bytes, const char with[2]),
                                            const char with[2]) {
    const Vector in = *call->args[0];
    size_t total = 0;
    FOR_EACH_ROW (row, call->rows) total += cell_str(&in, row).len;

    Str *results = call->out->strs;
    char *next = arena_alloc(call->scratch, total + BYTE_BLOCK);
    FOR_EACH_ROW (row, call->rows) {
        Str text = cell_str(&in, row);
        for (size_t at = 0; at < text.len; at += BYTE_BLOCK) {
            ByteBlock block = byte_block_at(text, at);
            byte_block_store(next + at, (ByteBlock){change(block.front, with), change(block.back, with), 0});
        }
        results[row] = (Str){next, text.len};
        next += text.len;
    }
}

/* Sets *at to the offset of the nth occurrence that starts at or after `from`; or, for a negative n, of the nth that
 * starts at or before it. STR_NOT_FOUND if there are fewer. Occurrences may overlap. */
static inline Error *string_find_nth(Call *call, Str text, size_t from, Str needle, int64_t n, size_t *at) {
    for (; n > 1 && from < text.len && (from = text_find(text, from, needle)) != STR_NOT_FOUND; n--, from++)
        TRY(call_check_interrupt(call, 1 + needle.len));
    *at = n == 1 && from <= text.len ? text_find(text, from, needle) : STR_NOT_FOUND;

    for (; n < 0 && from <= text.len; from--) { /* ends when `from` wraps around */
        if (text_has_at(text, from, needle) && ++n == 0) *at = from;
        TRY(call_check_interrupt(call, 1 + needle.len));
    }
    return NULL;
}

/* A row's arguments, and those that may be left out. */

static inline Str arg_str(const Call *call, size_t arg, size_t row) {
    return cell_str(call->args[arg], row);
}

static inline Str arg_str_or(const Call *call, size_t arg, size_t row, Str otherwise) {
    return arg < call->arg_count ? cell_str(call->args[arg], row) : otherwise;
}

static inline int64_t arg_int_or(const Call *call, size_t arg, size_t row, int64_t otherwise) {
    return arg < call->arg_count ? cell_int(call->args[arg], row) : otherwise;
}
