/* Text is read a block at a time, but never outside its own pages, and what lies beside it never counts. */
#include "base/text/find.h"
#include "tests/unit/unit.h"

#include <sys/mman.h>
#include <unistd.h>

static int sign_of(int order) {
    return (order > 0) - (order < 0);
}

static void check_text(Str text, Str other) {
    for (size_t length = 0; length <= MIN_OF(other.len, (size_t)BYTE_BLOCK + 2); length++) {
        Str needle = str_slice(other, other.len - length, other.len);
        assert_int_equal(text_find(text, 0, needle), str_find(text, needle));
        assert_int_equal(text_equal(text, needle), str_equal(text, needle));
        assert_int_equal(sign_of(text_compare(text, needle)), sign_of(str_compare(text, needle)));
    }
    assert_int_equal(utf8_is_ascii(text), !memchr(text.ptr, '\xc3', text.len));

    char copy[4 * BYTE_BLOCK];
    assert_true(str_equal((Str){copy, (size_t)(byte_block_copy(copy, text) - copy)}, text));
}

static void texts_near_the_end_of_memory(void **state) {
    (void)state;
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *bytes = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(bytes != MAP_FAILED);
    assert_int_equal(mprotect(bytes + page, page, PROT_NONE), 0);
    for (size_t i = 0; i < page; i++) bytes[i] = (char)(i % 53 == 0 ? '\xc3' : i % 7 == 0 ? 'b' : 'a');

    for (size_t end = page - 2 * BYTE_BLOCK; end <= page; end++)
        for (size_t length = 0; length < 3 * BYTE_BLOCK; length++)
            check_text((Str){bytes + end - length, length}, (Str){bytes, page - length % 8});
    munmap(bytes, 2 * page);
}

int main(void) {
    const struct CMUnitTest tests[] = {UNIT_TEST(texts_near_the_end_of_memory)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
