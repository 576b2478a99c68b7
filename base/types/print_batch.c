/* Printing a row from left to right makes each value wait for the length of the one before. So a few rows at a time are
 * printed column by column into slots of their own, which the processor can overlap, and then joined. The digits of the
 * usual numbers, dates and timestamps are found for all those rows at once, with vector instructions. */
#include "base/types/convert.h"
#include "base/types/datetime.h"

enum { GROUP_ROWS = 32, SHORT_BYTES = 32, EIGHT_DIGITS = 100000000, USUAL_ERAS = 24 /* up to the year 9600 */ };

typedef struct {
    size_t lengths[GROUP_ROWS];
    const char *long_texts[GROUP_ROWS]; /* where a text is, if it is longer than SHORT_BYTES */
    char slots[GROUP_ROWS][PRINT_BYTES];
} PrintedColumn;

/* Each of these prints every cell as if it were a usual one, and sets `unusual` for those that are not. */

static ALWAYS_INLINE void print_numbers(const int64_t *values, size_t count, int scale, PrintedColumn *out,
                                        uint32_t *restrict unusual) {
    uint64_t digits[GROUP_ROWS];
    for (size_t i = 0; i < count; i++) {
        uint64_t magnitude = values[i] < 0 ? 0 - (uint64_t)values[i] : (uint64_t)values[i];
        unusual[i] = magnitude >= EIGHT_DIGITS;
        digits[i] = digits_split((uint32_t)magnitude);
    }
    for (size_t i = 0; i < count; i++)
        out->lengths[i] = (size_t)(digits_print_split(out->slots[i], values[i] < 0, digits[i], scale) - out->slots[i]);
}

static ALWAYS_INLINE void print_dates(const int64_t *values, size_t count, PrintedColumn *out,
                                      uint32_t *restrict unusual) {
    uint64_t digits[GROUP_ROWS];
    for (size_t i = 0; i < count; i++) {
        uint64_t since_march = (uint64_t)values[i] + DAYS_FROM_MARCH_0000_TO_1970;
        unusual[i] = since_march >= (uint64_t)USUAL_ERAS * DAYS_PER_ERA;
        digits[i] = date_digits(date_civil_since_march((uint32_t)since_march));
    }
    for (size_t i = 0; i < count; i++)
        out->lengths[i] = (size_t)(date_print_split(out->slots[i], digits[i]) - out->slots[i]);
}

static ALWAYS_INLINE void print_timestamps(const Int128 *values, size_t count, PrintedColumn *out,
                                           uint32_t *restrict unusual) {
    int64_t dates[GROUP_ROWS];
    uint32_t seconds[GROUP_ROWS];
    uint64_t digits[GROUP_ROWS];
    for (size_t i = 0; i < count; i++) {
        /* One that is before the year 0 wraps around to a date that is far too late. */
        uint64_t since_march =
            (uint64_t)timestamp_seconds(values[i]) + (uint64_t)DAYS_FROM_MARCH_0000_TO_1970 * SECONDS_PER_DAY;
        dates[i] = (int64_t)(since_march / SECONDS_PER_DAY) - DAYS_FROM_MARCH_0000_TO_1970;
        seconds[i] = (uint32_t)(since_march % SECONDS_PER_DAY);
    }
    print_dates(dates, count, out, unusual);

    for (size_t i = 0; i < count; i++) digits[i] = time_digits(seconds[i]);
    for (size_t i = 0; i < count; i++) {
        char *end = time_print_split(out->slots[i] + out->lengths[i], digits[i]);
        uint64_t nanos = (uint64_t)timestamp_nanos(values[i]);
        if (nanos && nanos < NANOS_PER_SECOND) end = fraction_print(end, (int64_t)nanos); /* a NULL's may be anything */
        out->lengths[i] = (size_t)(end - out->slots[i]);
    }
}

/* A text of up to SHORT_BYTES is always in its slot, so that it can be read as that many. */
static ALWAYS_INLINE void set_text(PrintedColumn *out, size_t i, Str text) {
    if (text.len <= SHORT_BYTES) str_put(out->slots[i], text);
    out->long_texts[i] = text.ptr;
    out->lengths[i] = text.len;
}

static ALWAYS_INLINE void print_cell(Arena *scratch, const Vector *vector, size_t row, Str null, PrintedColumn *out,
                                     size_t i) {
    const Type *type = vector->type;
    if (cell_is_null(vector, row)) {
        set_text(out, i, null);
    } else if (type->phys == PHYS_STR || type_is_nested(type)) {
        bool is_bare = type->phys == PHYS_STR && type->kind != TYPE_CHAR;
        set_text(out, i, is_bare ? cell_str(vector, row) : cell_text(scratch, vector, row));
    } else {
        out->long_texts[i] = out->slots[i];
        out->lengths[i] = (size_t)(cell_print_short(out->slots[i], vector, row) - out->slots[i]);
    }
}

/* Returns the total length. */
static ALWAYS_INLINE size_t print_column(Arena *scratch, const Vector *column, size_t first, size_t count, Str null,
                                         PrintedColumn *out) {
    const Type type = *column->type;
    Vector vector = *column;
    uint32_t unusual[GROUP_ROWS];
    TypeKind kind = vector_is_constant(&vector) ? TYPE_VOID : type.kind;
    bool is_short_decimal = kind == TYPE_DECIMAL && type.phys == PHYS_INT && type.scale < 8;
    if (kind == TYPE_DATE)
        print_dates(vector.ints + first, count, out, unusual);
    else if (kind == TYPE_TIMESTAMP)
        print_timestamps(vector.int128s + first, count, out, unusual);
    else if (is_short_decimal)
        print_numbers(vector.ints + first, count, type.scale, out, unusual);
    else if (kind != TYPE_VOID && type_is_integer(&type))
        print_numbers(vector.ints + first, count, 0, out, unusual);
    else
        memset(unusual, true, sizeof unusual);

    uint32_t any = vector.has_nulls;
    for (size_t i = 0; i < count; i++) any |= unusual[i];
    for (size_t i = 0; any && i < count; i++)
        if (unusual[i] || cell_is_null(&vector, first + i)) print_cell(scratch, &vector, first + i, null, out, i);

    size_t total = 0;
    for (size_t i = 0; i < count; i++) total += out->lengths[i];
    return total;
}

VECTORIZED void batch_print(Arena *scratch, const Batch *batch, char delimiter, Str null, Buffer *out, size_t *ends) {
    size_t width = batch->column_count;
    PrintedColumn *columns = arena_alloc(scratch, width * sizeof *columns);
    for (size_t first = 0; first < batch->count; first += GROUP_ROWS) {
        size_t count = MIN_OF(GROUP_ROWS, batch->count - first), size = count * (width + 1) + SHORT_BYTES;
        for (size_t i = 0; i < width; i++)
            size += print_column(scratch, batch->columns[i], first, count, null, &columns[i]);
        char *to = buffer_reserve(out, size);
        for (size_t row = 0; row < count; row++) {
            for (size_t i = 0; i < width; i++) {
                size_t length = columns[i].lengths[row];
                if (LIKELY(length <= SHORT_BYTES))
                    memcpy(to, columns[i].slots[row], SHORT_BYTES);
                else
                    memcpy(to, columns[i].long_texts[row], length);
                to += length;
                *to++ = delimiter;
            }
            to += width == 0;
            to[-1] = '\n';
            out->len = (size_t)(to - out->ptr);
            if (ends) ends[first + row] = out->len;
        }
    }
}
