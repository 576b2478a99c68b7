/* Values to and from text. Expected texts are Java's and Hive's; the random checks compare with the C library. */
#include "base/text/charset.h"
#include "base/text/utf8.h"
#include "base/types/convert.h"
#include "base/types/datetime.h"
#include "base/types/decimal.h"

#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <cmocka.h>

static uint64_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state ^ *state >> 32;
}

static void parsed_cells_print_as_hive_does(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"int", "+007", "7"},
        {"int", "-1.9", "-1"},
        {"int", ".5", "0"},
        {"int", " 1", "NULL"},
        {"int", "1e2", "NULL"},
        {"int", "-", "NULL"},
        {"int", "1.5x", "NULL"},
        {"int", "2147483648", "NULL"},
        {"tinyint", "-128", "-128"},
        {"tinyint", "128", "NULL"},
        {"smallint", "32768", "NULL"},
        {"bigint", "-9223372036854775808", "-9223372036854775808"},
        {"bigint", "9223372036854775808", "NULL"},
        {"bigint", "18446744073709551617", "NULL"},
        {"boolean", "TRUE", "true"},
        {"boolean", "1", "NULL"},
        {"double", " 1e2 ", "100.0"},
        {"double", "1d", "1.0"},
        {"double", "0x1p3", "8.0"},
        {"double", "0x10", "NULL"},
        {"double", "-Infinity", "-Infinity"},
        {"double", "NaN", "NaN"},
        {"double", "nan", "NULL"},
        {"double", "inf", "NULL"},
        {"double", "1e400", "Infinity"},
        {"double", "1e", "NULL"},
        {"double", ".", "NULL"},
        {"double", "", "NULL"},
        {"double", "-0", "-0.0"},
        {"double", "9999999", "9999999.0"},
        {"double", "1e7", "1.0E7"},
        {"double", "0.001", "0.001"},
        {"double", "0.0001", "1.0E-4"},
        {"double", "5e-324", "4.9E-324"},
        {"double", "1.7976931348623157e308", "1.7976931348623157E308"},
        {"double", "1e23", "1.0E23"},
        {"double", "9223372036854775807", "9.223372036854776E18"},
        {"double", "0.1000000000000000055511151231257827", "0.1"},
        {"float", "0.1", "0.1"},
        {"float", "2147483648", "2.14748365E9"},
        {"float", "1e10", "1.0E10"},
        {"float", "3.4028235e38", "3.4028235E38"},
        {"float", "1e-45", "1.4E-45"},
        {"float", "1e39", "Infinity"},
        {"float", "1.00000005960464478", "1.0000001"},
        {"decimal(5,2)", " 1.5 ", "1.50"},
        {"decimal(5,2)", "-.005", "-0.01"},
        {"decimal(5,2)", "999.995", "NULL"},
        {"decimal(5,2)", "1e2", "100.00"},
        {"decimal(5,2)", "1e-99999999999", "0.00"},
        {"decimal(5,2)", "0e99", "0.00"},
        {"decimal(5,2)", "1e99999999999", "NULL"},
        {"decimal(5,2)", "1,5", "NULL"},
        {"decimal(38,0)", "-99999999999999999999999999999999999999", "-99999999999999999999999999999999999999"},
        {"decimal(38,0)", "999999999999999999999999999999999999999", "NULL"},
        {"decimal(38,38)", "1e-38", "0.00000000000000000000000000000000000001"},
        {"date", " 2020-1-2 03:04", "2020-01-02"},
        {"date", "2020-02-30", "NULL"},
        {"date", "1900-02-29", "NULL"},
        {"date", "0001-01-01", "0001-01-01"},
        {"date", "-0001-12-31", "-0001-12-31"},
        {"date", "2020-00-01", "NULL"},
        {"timestamp", "2020-1-2 3:4:5.120", "2020-01-02 03:04:05.12"},
        {"timestamp", "1969-12-31", "1969-12-31 00:00:00"},
        {"timestamp", "2020-01-02T03:04", "2020-01-02 03:04:00"},
        {"timestamp", "2020-01-02 03:04", "NULL"},
        {"timestamp", "2020-01-02 24:00:00", "NULL"},
        {"timestamp", "2020-01-02 03:04:05.1234567891", "NULL"},
        {"interval_year_month", "-1-2", "-1-2"},
        {"interval_year_month", "1-12", "NULL"},
        {"interval_day_time", "-1 2:3:4.5", "-1 02:03:04.500000000"},
        {"interval_day_time", "1", "NULL"},
        {"varchar(2)", "héllo", "hé"},
        {"char(3)", "é", "é  "},
        {"char(3)", "a   b", "a  "},
    };
    Arena *arena = arena_create();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Type *type;
        assert_null(type_parse(arena, str_from(cases[i][0]), &type));
        Vector *vector = vector_create(arena, type, 1);
        assert_int_equal(cell_parse(vector, 0, str_from(cases[i][1])), strcmp(cases[i][2], "NULL") != 0);
        assert_string_equal(cell_text(arena, vector, 0).ptr, cases[i][2]);
    }
    arena_destroy(arena);
}

static void doubles_parse_as_the_c_library_does(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 100000; i++) {
        char text[PRINT_BYTES];
        uint64_t digits = next_random(&seed);
        digits >>= next_random(&seed) % 64;
        snprintf(text, sizeof text, "%llue%d", (unsigned long long)digits, (int)(next_random(&seed) % 70) - 40);
        double value;
        assert_true(double_parse(str_from(text), &value) && value == strtod(text, NULL));
        assert_true(float_parse(str_from(text), &value) && value == strtof(text, NULL));
    }
}

static bool reads_back(const char *text, double value, bool single) {
    return (single ? strtof(text, NULL) : strtod(text, NULL)) == value;
}

static void check_printing(double value, bool single) {
    char text[PRINT_BYTES + 1];
    if (!isfinite(value)) return;
    *(single ? float_print(text, (float)value) : double_print(text, value)) = '\0';
    assert_true(reads_back(text, value, single));

    /* Java 8 spends more digits on whole numbers, powers of two and the very smallest values. */
    int exponent, digits = digits_count((single ? float_shortest((float)value) : double_shortest(value)).digits);
    if ((value == trunc(value) && fabs(value) < 0x1p63) || fabs(frexp(value, &exponent)) == 0.5 || digits <= 2) return;
    char other[PRINT_BYTES];
    snprintf(other, sizeof other, "%.*e", digits - 2, value);
    assert_false(reads_back(other, value, single));
    snprintf(other, sizeof other, "%.*e", digits - 1, value);
    assert_true(strtold(other, NULL) == strtold(text, NULL));
}

static void doubles_print_the_nearest_of_the_fewest_digits(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int exponent = DBL_MIN_EXP - DBL_MANT_DIG; exponent < DBL_MAX_EXP; exponent++) {
        check_printing(ldexp(1, exponent), false);
        check_printing((float)ldexp(1, exponent), true);
    }
    for (int i = 0; i < 50000; i++) {
        double fraction = (double)(int64_t)next_random(&seed);
        int range = i % 10 ? 340 : 2200, exponent = (int)(next_random(&seed) % (uint64_t)range) - range / 2 - 63;
        check_printing(ldexp(fraction, exponent), false);
        check_printing((float)ldexp(fraction, exponent), true);
        check_printing((double)i / 100, false);
    }
}

static void dates_agree_with_the_c_library(void **state) {
    (void)state;
    for (int64_t date = -800000; date < 3000000; date += 13) {
        struct tm parts;
        gmtime_r(&(time_t){date * SECONDS_PER_DAY}, &parts);
        CivilDate civil = date_to_civil(date);
        assert_true(civil.year == parts.tm_year + 1900 && civil.month == parts.tm_mon + 1 &&
                    civil.day == parts.tm_mday);
        assert_true(date_from_civil(civil) == date && civil.day <= days_in_month(civil.year, civil.month));
    }
}

static void decimals_round_half_away_from_zero(void **state) {
    (void)state;
    Int128 value;
    assert_true(decimal_rescale(-125, 2, 5, 1, &value) && value == -13);
    assert_true(decimal_rescale(124, 2, 5, 1, &value) && value == 12);
    assert_true(decimal_rescale(5, 60, 5, 1, &value) && value == 0);
    assert_false(decimal_rescale(995, 2, 2, 1, &value));
    assert_true(decimal_from_double(1.005, 5, 2, &value) && value == 101);
    assert_false(decimal_from_double(NAN, 5, 2, &value));
    assert_true(decimal_to_double(-DECIMAL_POWERS[30] - 1, 31) == -0.1);
    for (int digits = 1; digits <= 38; digits++) {
        assert_true(DECIMAL_POWERS[digits] == DECIMAL_POWERS[digits - 1] * 10);
        assert_int_equal(decimal_digit_count(1 - DECIMAL_POWERS[digits]), digits);
    }
}

static void characters_are_counted_and_checked(void **state) {
    (void)state;
    Str text = STR("sixteen ASCII bytes, then é中\U0001f600\xff!");
    assert_false(utf8_is_ascii(text));
    assert_int_equal(utf8_length(text), 31);
    assert_int_equal(utf8_prefix(text, 28).len, 31);
    assert_int_equal(utf8_valid_bytes(text), 35);
    Str rest = str_slice(text, 31, text.len);
    assert_int_equal(utf8_take(&rest), 0x1f600);
    assert_int_equal(utf8_take(&rest), 0xfffd);
    assert_true(str_is(rest, "!"));
}

static void a_character_may_span_two_pieces(void **state) {
    (void)state;
    Arena *arena = arena_create();
    Charset *charset;
    Buffer out = {.arena = arena};
    assert_null(charset_open(arena, STR("GBK"), CHARSET_DECODE, &charset));
    Str piece = STR("a\xd6");
    assert_int_equal(charset_convert(charset, &piece, false, &out), 0);
    assert_true(str_is(piece, "\xd6"));
    piece = STR("\xd6\xd0\xd6");
    assert_int_equal(charset_convert(charset, &piece, true, &out), 1);
    assert_true(str_is(buffer_str(&out), "a中\ufffd"));
    arena_destroy(arena);
}

/* Values of every size and sign, of which an eighth are NULL. */
static Vector *random_column(Arena *arena, const char *type_name, size_t count, uint64_t *seed) {
    const Type *type;
    assert_null(type_parse(arena, str_from(type_name), &type));
    Vector *column = vector_create(arena, type, count);
    for (size_t row = 0; row < count; row++) {
        int bits = type->kind == TYPE_DATE ? 24 : type->kind == TYPE_TIMESTAMP ? 41 : 56;
        int64_t value = (int64_t)next_random(seed) >> (63 - (int)(next_random(seed) % (uint64_t)bits));
        int64_t nanos = (int64_t)(next_random(seed) % 1000 * POWERS_OF_TEN[next_random(seed) % 7] * (row % 2));
        if (type->kind == TYPE_TIMESTAMP)
            column->int128s[row] = timestamp_make(value, nanos);
        else
            cell_set_decimal(column, row, value);
        if (next_random(seed) % 8 == 0) cell_set_null(column, row);
    }
    return column;
}

static void batches_print_as_their_cells_do(void **state) {
    (void)state;
    enum { COUNT = 5001 };
    static const char *const types[] = {"bigint",        "decimal(18,0)", "decimal(18,2)", "decimal(18,7)",
                                        "decimal(18,8)", "decimal(38,3)", "date",          "timestamp"};
    Arena *arena = arena_create();
    uint64_t seed = 5;
    Batch batch = batch_create(arena, COUNT_OF(types), COUNT);
    for (size_t i = 0; i < COUNT_OF(types); i++) batch.columns[i] = random_column(arena, types[i], COUNT, &seed);

    Buffer together = {.arena = arena}, apart = {.arena = arena};
    batch_print(arena, &batch, '\t', STR("NULL"), &together, NULL);
    for (size_t row = 0; row < COUNT; row++)
        for (size_t i = 0; i < COUNT_OF(types); i++) {
            cell_print(&apart, batch.columns[i], row);
            buffer_add_char(&apart, i + 1 < COUNT_OF(types) ? '\t' : '\n');
        }
    assert_true(str_equal(buffer_str(&together), buffer_str(&apart)));
    arena_destroy(arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parsed_cells_print_as_hive_does),
        cmocka_unit_test(doubles_parse_as_the_c_library_does),
        cmocka_unit_test(doubles_print_the_nearest_of_the_fewest_digits),
        cmocka_unit_test(dates_agree_with_the_c_library),
        cmocka_unit_test(batches_print_as_their_cells_do),
        cmocka_unit_test(decimals_round_half_away_from_zero),
        cmocka_unit_test(characters_are_counted_and_checked),
        cmocka_unit_test(a_character_may_span_two_pieces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
