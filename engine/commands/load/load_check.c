#include "engine/commands/load/load_check.h"

#include "base/interrupt.h"
#include "engine/commands/load/load_diagnostics.h"
#include "engine/commands/load/text_clean.h"
#include "engine/executor/operator.h"
#include "storage/formats/serde/lazy_binary.h"
#include "storage/table/splits.h"

enum { SPLIT_BYTES = 4 << 20, COPY_BYTES = 1 << 20, MAX_NOTICES = 3 };

static ReadSpec read_everything(Arena *arena, const LoadSource *source) {
    bool *wanted = memset(arena_alloc(arena, source->layout.columns.count), true, source->layout.columns.count);
    return (ReadSpec){.layout = source->layout, .wanted = wanted, .batch_rows = BATCH_ROWS};
}

/* Formats. */

#define BYTES(literal)                                                                                                 \
    { literal, sizeof(literal) - 1 }

static const struct {
    Str start, end;
    const char *name, *hint;
} SIGNATURES[] = {
    {BYTES("ORC"), BYTES("ORC"), "an ORC file", "load it into a table that is STORED AS ORC"},
    {BYTES("PAR1"), BYTES("PAR"), "a Parquet file", "load it into a table that is STORED AS PARQUET"},
    {BYTES("SEQ\6"), BYTES(""), "a SequenceFile", "load it into a table that is STORED AS SEQUENCEFILE"},
    {BYTES("RCF\1"), BYTES(""), "an RCFile", "load it into a table that is STORED AS RCFILE"},
    {BYTES("Obj\1"), BYTES(""), "an Avro file", "load it into a table that is STORED AS AVRO"},
    {BYTES("\211LZO"), BYTES(""), "compressed with lzop", "give it a name that ends in .lzo"},
    {BYTES("PK\3\4"), BYTES(""), "a zip archive or a spreadsheet", "unpack it, or save it as CSV"},
    {BYTES("\320\317\21\340"), BYTES(""), "an Excel workbook or another Office file", "save it as CSV"},
    {BYTES("\37\213\10"), BYTES(""), "compressed with gzip", "give it a name that ends in .gz"},
    {BYTES("BZh91AY&SY"), BYTES(""), "compressed with bzip2", "give it a name that ends in .bz2"},
    {BYTES("\50\265\57\375"), BYTES(""), "compressed with zstd", "give it a name that ends in .zst"},
    {BYTES("\3757zXZ"), BYTES(""), "compressed with xz", "unpack it"},
};

static Error *check_is_text(Arena *arena, const DataFile *data) {
    char start[16], end[4]; /* a signature at the end is followed by one byte */
    File *file;
    if (data->size < sizeof start || codec_of_path(data->path) != CODEC_NONE) return NULL;
    TRY(fs_open(arena, data->path.ptr, FS_READ, &file));
    TRY(fs_read_exactly(file, 0, start, sizeof start));

    for (size_t i = 0; i < COUNT_OF(SIGNATURES); i++) {
        if (!str_starts_with((Str){start, sizeof start}, SIGNATURES[i].start)) continue;
        TRY(fs_read_exactly(file, data->size - sizeof end, end, sizeof end));
        if (!str_starts_with((Str){end, sizeof end}, SIGNATURES[i].end)) continue;
        return error_hint(
            error_new(ERROR_DATA, "%s is %s, but the table holds text", data->path.ptr, SIGNATURES[i].name), "%s",
            SIGNATURES[i].hint);
    }
    return NULL;
}

/* Opens a file that is not text. With `decodes`, it also reads the first batch, and finds the columns that it lacks. */
static Error *try_reading(Arena *arena, const ReadSpec *spec, const DataFile *file, bool decodes, StrList *missing) {
    const Container *container = spec->layout.format->container;
    Split whole = {file, 0, file->size};
    Reader *reader;
    size_t count = 0;
    TRY(container->reader_create(arena, spec, &reader));
    TRY(container->reader_start(reader, &whole));
    if (decodes) TRY(container->reader_next(reader, arena, &count));

    for (size_t i = 0; count && i < spec->layout.columns.count; i++) {
        Vector *values;
        TRY(container->reader_column(reader, arena, i, selection_all(arena, count), &values));
        if (vector_is_constant(values)) LIST_PUSH(arena, missing, spec->layout.columns.at[i].name);
    }
    return NULL;
}

static Error *check_files(Context *context, const LoadSource *source, bool decodes, BadValues *bad_values) {
    Arena *arena = arena_create_child(context->arena);
    ReadSpec spec = read_everything(context->arena, source);
    spec.bad_values = bad_values;
    bool warned = false;
    for (size_t i = 0; i < source->files.count; i++, arena_reset(arena)) {
        const DataFile *file = &source->files.at[i].data;
        StrList missing = {0};
        TRY(source->layout.format->container->holds_lines ? check_is_text(arena, file)
                                                          : try_reading(arena, &spec, file, decodes, &missing));
        if (missing.count && !warned)
            context_notice(context, NOTICE_WARNING,
                           str_format(arena, "%s lacks %zu of the table's columns, which will be read as NULL: %s",
                                      file->path.ptr, missing.count, str_join(arena, missing, ", ").ptr));
        warned |= missing.count > 0;
    }
    return NULL;
}

Error *load_check_formats(Context *context, LoadSource *source) {
    /* An RCFile does not say which of its two SerDes wrote it, and STORED AS RCFILE has meant both. */
    const Format *declared = source->layout.format;
    bool is_binary_rcfile = declared->serde == &SERDE_LAZY_BINARY_COLUMNAR;
    Error *failure =
        check_files(context, source, is_binary_rcfile || settings_bool(context->settings, "hivelet.load.check"), NULL);
    if (!failure || !is_binary_rcfile) return failure;

    BadValues bad_values = {0};
    source->layout.format = format_find(str_from(SERDE_COLUMNAR.class_name));
    Error *as_text = check_files(context, source, true, &bad_values);
    if (as_text || bad_values.count) {
        source->layout.format = declared;
        error_free(as_text);
        return failure;
    }
    error_free(failure);
    return context_unlike_hive(context, HIVE_DIFFERS, (Span){0},
                               "converted the files from ColumnarSerDe's text to the table's LazyBinaryColumnarSerDe; "
                               "Hive would misread them");
}

/* Text. */

/* One for each worker. */
typedef struct {
    LineReader *lines;
    TextDecoder decoder;
    TextProfile profile;
} Checker;

typedef struct {
    LoadSource *source;
    ReadSpec spec;
    TableFileList files;
    TableSplitList splits;
    Checker *checkers;
    /* Changed by one task at a time, in order. */
    Arena *arena;
    TextProfile file_profile;
    size_t bad_lines;
    Str first_bad_line;
    StrList surprises;
} TextCheck;

static Error *profile_split(Checker *checker, Worker *worker, const Split *split) {
    TextDecoder *decoder = &checker->decoder;
    profile_clear(&checker->profile);
    TRY(line_reader_start(checker->lines, split));
    for (Str text = STR("\n"); text.len && !task_abandoned(worker->task);) {
        TRY(line_reader_next(checker->lines, &text));
        text_decoder_start(decoder, split->file, text, text);
        for (size_t count; !text_decoder_is_done(decoder);) {
            ArenaMark mark = arena_mark(worker->scratch);
            TRY(text_decoder_next(decoder, worker->scratch, &count));
            profile_batch(&checker->profile, decoder, worker->scratch, line_reader_findings(checker->lines),
                          split->start == 0);
            arena_rewind(worker->scratch, mark);
        }
    }
    return NULL;
}

/* A first row is known not to be a header only if it fits a column of some type other than text. */
static bool may_have_header(const TextOptions *options, const TextProfile *profile) {
    const Finding *found = profile->found;
    bool is_typed = false;
    for (size_t i = 0; i < options->columns.count; i++) is_typed |= !type_is_text(options->columns.at[i].type);
    return !is_typed || found[FOUND_SOME_NAMES].count ||
           (found[FOUND_BAD].count && found[FOUND_BAD].line == found[FOUND_ROW].line);
}

static Error *judge_file(TextCheck *check, LoadFile *file) {
    const TextOptions *options = &check->source->options;
    TextProfile *profile = &check->file_profile;
    Diagnosis diagnosis = {check->arena, check->source->table, options, file->original.path, profile};
    TRY(diagnosis_refusal(&diagnosis));
    if (profile->found[FOUND_BAD].count && check->bad_lines == 0)
        check->first_bad_line = diagnosis_first_bad_line(&diagnosis);
    if (check->surprises.count < MAX_NOTICES) diagnosis_add_surprises(&diagnosis, &check->surprises);
    check->bad_lines += profile->found[FOUND_BAD].count;

    CleanOptions *clean = &file->clean;
    clean->has_names = profile->found[FOUND_NAMES].count;
    clean->blank_count = profile->blank_count;
    clean->trailing_count = profile->trailing_count;
    clean->row_count = profile->line_count - clean->has_names - clean->blank_count - clean->trailing_count;
    file->may_have_header = !file->conversion.len && !clean->has_names && may_have_header(options, profile);
    profile_clear(profile);
    return NULL;
}

/* Most files turn out to need no tidying. So for as long as one looks like that, each split is added to its copy at
 * once, while the other workers check the splits that follow. */
static Error *copy_split(Arena *scratch, const TextProfile *so_far, const TableSplit *split, LoadFile *file) {
    bool is_untidy = file->conversion.len || clean_is_needed(&file->clean) || so_far->found[FOUND_NAMES].count ||
                     so_far->blank_count;
    if (!file->copy || is_untidy) return NULL;

    ArenaMark mark = arena_mark(scratch);
    File *source;
    TRY(fs_open(scratch, file->data.path.ptr, FS_READ, &source));
    size_t room = MIN_OF(split->end - split->start, (uint64_t)COPY_BYTES);
    char *bytes = arena_alloc(scratch, room);
    for (size_t size; (size = MIN_OF(split->end - file->copied, room)) > 0; file->copied += size) {
        TRY(interrupt_check());
        TRY(fs_read_exactly(source, file->copied, bytes, size));
        TRY(fs_append_file(file->copy->path.ptr, (Str){bytes, size}));
    }
    arena_rewind(scratch, mark);
    return NULL;
}

static Error *check_split(void *state, Worker *worker, size_t index) {
    TextCheck *check = state;
    const TableSplit *split = &check->splits.at[index];
    LoadFile *file = &check->source->files.at[split->file - check->files.at];
    Checker *checker = &check->checkers[worker->index];
    if (!checker->lines) {
        TRY(text_decoder_init(&checker->decoder, worker->arena, &check->spec));
        checker->lines = line_reader_create(worker->arena, &checker->decoder.options);
        checker->profile = profile_create(worker->arena, check->spec.layout.columns.count);
    }
    TRY(profile_split(checker, worker, &(Split){&split->file->file, split->start, split->end}));

    task_wait_turn(worker->task);
    if (task_abandoned(worker->task)) return NULL;
    LineFindings found = line_reader_findings(checker->lines);
    file->clean.found.byte_order_mark |= found.byte_order_mark;
    file->clean.found.carriage_returns |= found.carriage_returns;
    profile_add(&check->file_profile, &checker->profile);
    TRY(copy_split(worker->scratch, &check->file_profile, split, file));
    return split->end < split->file->file.size ? NULL : judge_file(check, file);
}

/* Says how a file was changed on its way in. Where that gives other rows than Hive's, hivelet.strict makes it an error.
 */
static Error *report_change(Context *context, const LoadFile *file) {
    const char *path = file->original.path.ptr;
    if (file->conversion.len)
        return context_unlike_hive(
            context, HIVE_DIFFERS, (Span){0},
            "converted %s to the table's format, going by its header, which Hive would not do; it has %s", path,
            file->conversion.ptr);
    Str text =
        str_format(context->arena, "left out of %s: %s", path, diagnosis_left_out(context->arena, &file->clean).ptr);
    if (clean_drops_lines(&file->clean))
        return context_unlike_hive(context, HIVE_DIFFERS, (Span){0}, "%s; Hive would load such lines as rows",
                                   text.ptr);
    context_notice(context, NOTICE_INFO, text);
    return NULL;
}

static Error *report(Context *context, const TextCheck *check) {
    Arena *arena = context->arena;
    bool is_strict = settings_bool(context->settings, "hivelet.strict");
    size_t changed = 0;
    for (size_t i = 0; i < check->source->files.count; i++) {
        const LoadFile *file = &check->source->files.at[i];
        if ((file->conversion.len || clean_is_needed(&file->clean)) && (is_strict || ++changed <= MAX_NOTICES))
            TRY(report_change(context, file));
    }
    if (changed > MAX_NOTICES)
        context_notice(context, NOTICE_INFO, str_format(arena, "%zu more file(s) were tidied", changed - MAX_NOTICES));

    for (size_t i = 0; i < MIN_OF(check->surprises.count, MAX_NOTICES); i++)
        context_notice(context, NOTICE_WARNING, check->surprises.at[i]);
    if (check->bad_lines)
        context_notice(context, NOTICE_WARNING,
                       str_format(arena,
                                  "%zu line(s) do not fit the table, and will be read with NULLs or without their "
                                  "extra fields. The first %s",
                                  check->bad_lines, check->first_bad_line.ptr));
    return NULL;
}

Error *load_check_text(Context *context, LoadSource *source) {
    Arena *arena = context->arena;
    ExecContext *exec = exec_context_create(context);
    TextCheck check = {.source = source,
                       .spec = read_everything(arena, source),
                       .checkers = ARENA_ARRAY(arena, Checker, exec->worker_count),
                       .arena = arena_create_child(arena),
                       .file_profile = profile_create(arena, source->layout.columns.count)};
    for (size_t i = 0; i < source->files.count; i++)
        LIST_PUSH(arena, &check.files, (TableFile){.file = source->files.at[i].data, .layout = &source->layout});
    check.splits = table_splits(arena, check.files, SPLIT_BYTES, (SizeSample){0});

    TRY(exec_run_tasks(exec, check.splits.count, NULL, check_split, &check));
    return report(context, &check);
}
