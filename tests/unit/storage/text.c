/* The text reader's fast paths against plain versions of the same rules, on random input; and the codecs. */
#include "base/types/convert.h"
#include "storage/formats/codec.h"
#include "storage/formats/serde/fields.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static size_t below(uint64_t *state, size_t limit) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (*state >> 33) % limit;
}

static void check_index(const DelimiterIndex *index, const DelimiterRules *rules, Str text) {
    size_t count = 0, lines = 0;
    bool in_quotes = false, escaped = false;
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (c == rules->quote && !escaped) in_quotes = !in_quotes;
        bool hidden = rules->quote == NO_BYTE ? escaped : in_quotes;
        if (c == '\n' || (c == ',' && !hidden)) assert_int_equal(index->ends[++count], i);
        if (c == '\n') assert_int_equal(index->lines[++lines], count);
        in_quotes &= c != '\n';
        escaped = c == rules->escape && !escaped;
    }
    assert_int_equal(index->count, count);
    assert_int_equal(index->line_count, lines);
    for (size_t line = 0; index->width && line <= lines; line++)
        assert_int_equal(index->lines[line], line * index->width);
}

static void every_kernel_finds_the_same_delimiters(void **state) {
    (void)state;
    static const char *const alphabets[] = {"abcdefghijklmnop,,\n\"\\", ",\n\"\\", ",,,,,,,,,,,,,,,,,\n", "\n"};
    Arena *arena = arena_create();
    DelimiterIndex index = {.arena = arena};
    uint64_t seed = 1;
    for (size_t round = 0; round < 400; round++) {
        DelimiterRules rules = {STR(","), round & 4 ? '"' : NO_BYTE, round & 8 ? '\\' : NO_BYTE};
        const char *alphabet = alphabets[round % COUNT_OF(alphabets)];
        size_t len = 1 + below(&seed, round < 16 ? 200000 : 500);
        char *text = field_allocate(arena, len);
        for (size_t i = 0; i < len + FIELD_PADDING; i++) text[i] = alphabet[below(&seed, strlen(alphabet))];
        text[len - 1] = '\n';
        for (size_t rank = 0; delimiter_index_build_with(rank, &index, &rules, (Str){text, len}); rank++)
            check_index(&index, &rules, (Str){text, len});
    }
    arena_destroy(arena);
}

/* A field of one of the usual shapes, perhaps with a wrong character, followed by more digits. */
static Str random_field(Arena *arena, uint64_t *seed) {
    static const char *const shapes[] = {"########################",
                                         "-###################",
                                         "#.#####################",
                                         "-###.########",
                                         ".###",
                                         "-#.##",
                                         "###.##",
                                         "-.",
                                         "-0.0",
                                         "#########.###########",
                                         "################.###",
                                         "2###-0#-1# 1#:3#:##.##########",
                                         "####-##-##",
                                         "####-02-2#T##:##:##",
                                         "000#-1#-3# 2#:5#:6#.#########",
                                         "19##-12-2# 1#:5#:5#.#########",
                                         "true",
                                         "false"};
    const char *shape = shapes[below(seed, COUNT_OF(shapes))];
    size_t len = below(seed, 3) ? 1 + below(seed, strlen(shape)) : strlen(shape);
    char *text = field_allocate(arena, len);
    for (size_t i = 0; i < len + FIELD_PADDING; i++)
        text[i] = (char)(i < len && shape[i] != '#' ? shape[i] : '0' + (int)below(seed, 10));
    if (below(seed, 4) == 0) text[below(seed, len)] = "-+./:, e0\xb0\xff"[below(seed, 11)];
    return (Str){text, len};
}

static void swar_conversions_agree_with_cell_parse(void **state) {
    (void)state;
    enum { COUNT = 30000 };
    static const char *const types[] = {"boolean",       "tinyint",        "smallint",       "int",
                                        "bigint",        "float",          "double",         "decimal(5,2)",
                                        "decimal(18,9)", "decimal(38,18)", "decimal(38,30)", "decimal(3,0)",
                                        "decimal(7,7)",  "date",           "timestamp"};
    Arena *arena = arena_create();
    uint64_t seed = 2;
    Str *fields = ARENA_ARRAY(arena, Str, COUNT);
    for (size_t row = 0; row < COUNT; row++) fields[row] = random_field(arena, &seed);
    fields[0] = fields[COUNT - 1] = field_copy(arena, STR("1")); /* which makes it a column of short numbers */
    TextOptions options;
    assert_null(text_options_for_reading(arena, &(FileLayout){.format = format_find(STR("textfile"))}, &options));
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        const Type *type;
        assert_null(type_parse(arena, str_from(types[i]), &type));
        Vector *plain = vector_create(arena, type, COUNT);
        Vector *quick = fields_convert(&(FieldConverter){.options = &options, .arena = arena}, type,
                                       arena_copy(arena, fields, COUNT * sizeof(Str)), COUNT);
        for (size_t row = 0; row < COUNT; row++) {
            cell_parse(plain, row, fields[row]);
            if (cell_compare(plain, row, quick, row) != 0) fail_msg("'%.*s' as %s", STR_ARG(fields[row]), types[i]);
        }
    }
    arena_destroy(arena);
}

static Str sample_text(Arena *arena) {
    Buffer text = {.arena = arena};
    for (int i = 0; i < 20000; i++) buffer_format(&text, "%d,row\n", i * i);
    return buffer_str(&text);
}

static void expect_failure(Error *error) {
    assert_non_null(error);
    error_free(error);
}

static void blocks_round_trip_and_notice_damage(void **state) {
    (void)state;
    Arena *arena = arena_create();
    Str text = sample_text(arena);
    char *out = arena_alloc(arena, text.len);
    for (Codec codec = CODEC_NONE; codec <= CODEC_BROTLI; codec++) {
        if (codec == CODEC_BZIP2 || codec == CODEC_LZOP) continue;
        Buffer packed = {.arena = arena};
        size_t size;
        codec_compress(codec, text, &packed);
        assert_null(codec_decompress(codec, buffer_str(&packed), out, text.len, &size));
        assert_true(str_equal((Str){out, size}, text));
        expect_failure(codec_decompress(codec, buffer_str(&packed), out, text.len - 1, &size));
        if (codec != CODEC_NONE)
            expect_failure(codec_decompress(codec, (Str){packed.ptr, packed.len - 1}, out, text.len, &size));
    }
    arena_destroy(arena);
}

static Error *read_stream(Codec codec, Str input, Buffer *out) {
    enum { STEP = 1000 };
    Decompressor *stream = decompressor_create(out->arena, codec);
    for (size_t size = 1, left = input.len; size || left; out->len += size) {
        left = input.len;
        TRY(decompressor_run(stream, &input, buffer_reserve(out, STEP), STEP, &size));
    }
    return NULL;
}

static void streams_join_members_and_notice_every_cut(void **state) {
    (void)state;
    Arena *arena = arena_create();
    Str text = sample_text(arena);
    for (Codec codec = CODEC_ZLIB; codec <= CODEC_HADOOP_LZO; codec++) {
        Buffer packed = {.arena = arena}, out = {.arena = arena};
        buffer_add(&packed, codec_file_header(codec));
        codec_compress(codec, str_slice(text, 0, 100), &packed);
        size_t first_member = packed.len;
        codec_compress(codec, STR(""), &packed);
        codec_compress(codec, str_slice(text, 100, text.len), &packed);
        buffer_add(&packed, codec_file_trailer(codec));
        Buffer whole = {.arena = arena};
        assert_null(codec_decompress_all(codec, arena_create_child(arena), buffer_str(&packed), &whole));
        assert_true(str_equal(buffer_str(&whole), text));
        assert_null(read_stream(codec, buffer_str(&packed), &out));
        assert_true(str_equal(buffer_str(&out), text));
        for (size_t cut = 1; cut < first_member + 4; cut++)
            if (cut != first_member || codec == CODEC_LZOP)
                expect_failure(read_stream(codec, (Str){packed.ptr, cut}, &out));
    }
    arena_destroy(arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_finds_the_same_delimiters),
        cmocka_unit_test(swar_conversions_agree_with_cell_parse),
        cmocka_unit_test(blocks_round_trip_and_notice_damage),
        cmocka_unit_test(streams_join_members_and_notice_every_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
