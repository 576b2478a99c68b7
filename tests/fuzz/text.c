/* Fuzzes the text formats. The first byte chooses a format and its properties, and the rest is a file. Reading it in
 * two splits must give the same rows as in one, and rows that are written must read back. */
#include "storage/formats/container/text.h"
#include "base/types/convert.h"
#include "engine/commands/load/csv_conversion.h"
#include "engine/commands/load/text_profile.h"
#include "tests/fuzz/input_file.h"

#define SCALARS "s:string,i:int,m:decimal(20,3),d:double,f:float,t:timestamp,c:char(3),o:boolean,y:date,b:binary"
#define NESTED "a:array<string>,p:map<int,struct<x:bigint,y:array<double>>>"
#define DELIMITERS "field.delim=, collection.delim=; mapkey.delim=: "

static const struct {
    const SerDe *serde;
    const char *columns, *properties;
    bool round_trips;
} CASES[] = {
    {&SERDE_LAZY_SIMPLE, SCALARS, DELIMITERS, true},
    {&SERDE_LAZY_SIMPLE, SCALARS, DELIMITERS "escape.delim=\\ serialization.null.format=-1", true},
    {&SERDE_LAZY_SIMPLE, NESTED, DELIMITERS "escape.delim=\\ skip.header.line.count=1", false},
    {&SERDE_LAZY_SIMPLE, SCALARS,
     "serialization.encoding=UTF-16 skip.footer.line.count=2 timestamp.formats=millis,d/M/y", false},
    {&SERDE_MULTI_DELIMIT, SCALARS, "field.delim=,;, serialization.last.column.takes.rest=true", false},
    {&SERDE_OPEN_CSV, "a:string", "", false},
    {&SERDE_OPEN_CSV, "a:string,b:string,c:string", "quoteChar=' escapeChar=;", false},
    {&SERDE_JSON, SCALARS "," NESTED, "ignore.malformed.json=true", true},
    {&SERDE_REGEX, "s:string,i:int", "input.regex=(.*),(\\d+)?", false},
    {&SERDE_OPENX_JSON, SCALARS "," NESTED, "ignore.malformed.json=true mapping.s=S dots.in.keys=true", false},
};

typedef struct {
    Buffer printed, written;
    bool refused; /* a batch could not be written */
} Rows;

static void add_batch(Arena *arena, const Container *container, const WriteSpec *spec, const Batch *batch, Rows *rows) {
    Str *lines = ARENA_ARRAY(arena, Str, batch->count);
    Error *refusal = container->encode_rows && spec->options ? container->encode_rows(spec, arena, batch, lines) : NULL;
    rows->refused |= refusal != NULL;
    for (size_t row = 0; row < batch->count; row++) {
        for (size_t i = 0; i < batch->column_count; i++) cell_print_json(&rows->printed, batch->columns[i], row);
        if (!refusal) buffer_add(&rows->written, lines[row]);
    }
    error_free(refusal);
}

static Rows read_rows(Arena *arena, const Container *container, const ReadSpec *spec, DataFile file, uint64_t cut) {
    Rows rows = {.printed = {.arena = arena}, .written = {.arena = arena}};
    WriteSpec writing = {.layout = spec->layout};
    Error *unwritable = container->prepare_write(arena, &writing);
    if (unwritable) writing.options = NULL;
    error_free(unwritable);
    Reader *reader;
    require(!container->reader_create(arena, spec, &reader));
    Split splits[] = {{&file, 0, cut}, {&file, cut, file.size}};
    for (size_t k = 0; k < COUNT_OF(splits); k++) {
        require(!container->reader_start(reader, &splits[k]));
        for (size_t count; require(!container->reader_next(reader, arena, &count)), count;) {
            Batch batch = batch_create(arena, spec->layout.columns.count, count);
            for (size_t i = 0; i < batch.column_count; i++)
                require(!container->reader_column(reader, arena, i, selection_all(arena, count), &batch.columns[i]));
            add_batch(arena, container, &writing, &batch, &rows);
        }
    }
    return rows;
}

/* What LOAD DATA does before it copies. */
static void check_as_load(Arena *arena, const ReadSpec *spec, const DataFile *file) {
    TextDecoder decoder;
    LineReader *lines;
    TextProfile profile = profile_create(arena, spec->layout.columns.count);
    require(!text_decoder_init(&decoder, arena, spec));
    require(!line_reader_open_whole(arena, &decoder.options, file, &lines));
    for (Str text; require(!line_reader_next(lines, &text)), text.len;) {
        text_decoder_start(&decoder, file, text, text);
        for (size_t count; !text_decoder_is_done(&decoder);) {
            require(!text_decoder_next(&decoder, arena, &count));
            profile_batch(&profile, &decoder, arena, line_reader_findings(lines), true);
        }
    }

    const CsvHeader *header;
    require(!csv_find_header(arena, &decoder.options, file, &header));
    if (header) require(!csv_plan_conversion(arena, &decoder.options, header, &(LoadFile){.data = *file}));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2) return 0;
    Arena *arena = arena_create();
    size_t chosen = data[0] % COUNT_OF(CASES);
    const Container *container = &CONTAINER_TEXT;
    ReadSpec spec = input_spec(arena, CASES[chosen].columns, CASES[chosen].properties, 5);
    spec.layout.format = format_find(str_from(CASES[chosen].serde->class_name));
    DataFile file = input_file(arena, (Str){(const char *)data + 1, size - 1});

    check_as_load(arena, &spec, &file);
    Rows whole = read_rows(arena, container, &spec, file, 0);
    if (container->can_split(&spec, &file)) {
        Rows halves = read_rows(arena, container, &spec, file, data[size / 2] % file.size);
        require(str_equal(buffer_str(&whole.printed), buffer_str(&halves.printed)));
    }
    Str written = buffer_str(&whole.written);
    if (CASES[chosen].round_trips && !whole.refused) {
        Rows again = read_rows(arena, container, &spec, input_file(arena, written), 0);
        require(str_equal(buffer_str(&whole.printed), buffer_str(&again.printed)));
    }
    arena_destroy(arena);
    return 0;
}
