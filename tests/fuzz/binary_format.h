/* What the fuzzers of ORC, Parquet, Avro, SequenceFile and RCFile share. The input is read as a file of each table that
 * the seeds were written for, and every value is printed, so that a vector which points outside its memory is noticed.
 * It is read twice: whole, and then half of it with bounds on the columns, which takes a reader through its
 * statistics, its indexes and its search for a sync marker. */
#pragma once

#include "base/types/convert.h"
#include "tests/fuzz/input_file.h"

enum { FUZZ_BATCH_ROWS = 70, MOST_BATCHES = 30, READ_BATCHES = 3, MOST_PRINTED_ITEMS = 10000 };

static const struct {
    const char *columns, *properties;
} TABLES[] = {
    {"id:int,big:bigint,falling:int,word:string,flag:boolean,ratio:double,price:decimal(9,2),moment:timestamp", ""},
    {"id:string,points:array<struct<x:int,tags:array<string>,added:date>>,scores:map<string,array<bigint>>", ""},
    {"a:tinyint,b:float,c:decimal(30,4),d:char(4),e:binary,f:date,g:timestamp,h:struct<s:smallint,t:string>", ""},
    {"u32:int,u64:string,millis:timestamp,nanos:timestamp,fixed:binary", ""},
    {"half:float,uuid:string,millis:string,nanos:string,nothing:array<date>,pairs:map<string,int>", ""},
    /* The first table after some ALTERs. */
    {"id:tinyint,big:decimal(5,1),falling:string,word:varchar(2),flag:string,ratio:bigint,price:int,moment:string,"
     "added:array<int>",
     "orc.force.positional.evolution=false parquet.column.index.access=true avro.schema.literal="
     "{\"type\":\"record\",\"fields\":[{\"name\":\"added\",\"type\":{\"type\":\"array\",\"items\":\"int\"},"
     "\"default\":[1],\"aliases\":[\"points\"]}]}"},
};

static inline size_t count_items(const Vector *vector) {
    size_t count = vector->item_count;
    for (size_t i = 0; i < vector->type->child_count; i++) count += count_items(vector->children[i]);
    return count;
}

/* Every row, every third, or only the last. */
static inline Selection some_rows(Arena *scratch, size_t count, size_t pattern) {
    uint32_t *rows = arena_alloc(scratch, count * sizeof *rows);
    size_t chosen = 0;
    for (uint32_t row = 0; row < count; row++)
        if (pattern == 0 || (pattern == 1 && row % 3 == 1) || row == count - 1) rows[chosen++] = row;
    return (Selection){rows, chosen};
}

/* As a scan does for the column of a condition, it asks for dictionary indexes first. */
static inline Error *read_column(const Container *container, Reader *reader, Arena *scratch, size_t column,
                                 Selection rows) {
    DictionaryColumn dictionary = {0};
    if (container->reader_indexes) TRY(container->reader_indexes(reader, scratch, column, rows, &dictionary));
    for (size_t k = 0; k < rows.count && dictionary.indexes; k++)
        require(dictionary.indexes[k] < dictionary.entry_count);

    Vector *vector;
    TRY(container->reader_column(reader, scratch, column, rows, &vector));
    for (size_t row = 0; row < rows.count && count_items(vector) < MOST_PRINTED_ITEMS; row++)
        cell_text(scratch, vector, row);
    return NULL;
}

static inline Error *read_split(const ReadSpec *spec, Split split, Arena *arena) {
    const Container *container = spec->layout.format->container;
    Reader *reader;
    TRY(container->reader_create(arena, spec, &reader));
    if (container->reader_summarize && spec->bounds.count)
        error_free(container->reader_summarize(reader, split.file, arena, &(FileSummary){0}));
    TRY(container->reader_start(reader, &split));

    Arena *scratch = arena_create_child(arena);
    for (size_t batch = 0, count = 1; batch < MOST_BATCHES && count > 0; batch++, arena_reset(scratch)) {
        TRY(container->reader_next(reader, scratch, &count));
        if (container->reader_position) container->reader_position(reader);
        /* In the middle no column is read, so that all have to skip or seek. */
        bool is_read = batch < READ_BATCHES || batch >= MOST_BATCHES - READ_BATCHES;
        for (size_t column = 0; column < spec->layout.columns.count && count > 0 && is_read; column++)
            TRY(read_column(container, reader, scratch, column, some_rows(scratch, count, (batch + column) % 3)));
    }
    return NULL;
}

/* NULL if the text is no value of the type. */
static inline const Vector *bound_of(Arena *arena, const Type *type, const char *text) {
    Vector *bound = vector_create_constant(arena, type);
    return !type_is_nested(type) && cell_parse(bound, 0, str_from(text)) ? bound : NULL;
}

/* The first column's bound cuts through the seeds' values, and the others' are wide of them. */
static inline void add_bounds(Arena *arena, ReadSpec *spec) {
    for (size_t i = 0; i < spec->layout.columns.count; i++) {
        const Type *type = spec->layout.columns.at[i].type;
        const char *low = i == 0 ? "99" : type_is_time(type) ? "0001-01-01" : type_is_text(type) ? "" : "-9999";
        LIST_PUSH(arena, &spec->bounds,
                  (ColumnBound){i, bound_of(arena, type, low), type_is_text(type) ? bound_of(arena, type, "~") : NULL});
    }
}

/* The SerDe may be empty, for the container's usual one. */
static inline void fuzz_format(const char *container, const char *serde, const uint8_t *data, size_t size) {
    Arena *arena = arena_create(), *table_arena = arena_create_child(arena);
    DataFile file = input_file(arena, (Str){(const char *)data, size});
    for (size_t i = 0; i < COUNT_OF(TABLES); i++, arena_reset(table_arena)) {
        ReadSpec spec = input_spec(table_arena, TABLES[i].columns, TABLES[i].properties, FUZZ_BATCH_ROWS);
        require(!format_choose(str_from(container), str_from(serde), &spec.layout.format));
        error_free(read_split(&spec, (Split){&file, 0, size}, table_arena));

        /* The first half of a small file has the start of its only block, and the second a sync marker. */
        add_bounds(table_arena, &spec);
        spec.has_few_rows = true;
        bool has_index = spec.layout.format->container->skips_rows;
        error_free(
            read_split(&spec, (Split){&file, has_index ? 0 : size / 2, has_index ? size / 2 : size}, table_arena));
    }
    arena_destroy(arena);
}
