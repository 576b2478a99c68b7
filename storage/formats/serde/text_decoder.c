#include "storage/formats/serde/text_decoder.h"

#include "storage/formats/serde/fields.h"

Error *text_decoder_init(TextDecoder *decoder, Arena *arena, const ReadSpec *spec) {
    *decoder = (TextDecoder){.spec = spec, .rules = DELIMIT_LINES, .index = {.arena = arena}};
    TRY(text_options_for_reading(arena, &spec->layout, &decoder->options));
    for (size_t column = 0; column < spec->layout.columns.count; column++)
        if (spec->wanted[column]) decoder->rules = decoder->options.rules;
    return NULL;
}

void text_decoder_start(TextDecoder *decoder, const DataFile *file, Str text, Str masked) {
    decoder->file = file;
    decoder->text = text;
    decoder->first = decoder->count = 0;
    delimiter_index_build(&decoder->index, &decoder->rules, masked);
}

bool text_decoder_is_done(const TextDecoder *decoder) {
    return decoder->first + decoder->count == decoder->index.line_count;
}

Str text_decoder_lines(const TextDecoder *decoder, size_t start, size_t end) {
    const uint32_t *ends = decoder->index.ends, *lines = decoder->index.lines + decoder->first;
    return str_slice(decoder->text, ends[lines[start]] + 1, ends[lines[end]] + 1);
}

Str text_decoder_record(const TextDecoder *decoder, size_t row) {
    Str line = text_decoder_lines(decoder, row, row + 1);
    return (Str){line.ptr, line.len - 1};
}

size_t text_decoder_field_count(const TextDecoder *decoder, size_t row) {
    const uint32_t *lines = decoder->index.lines + decoder->first;
    return lines[row + 1] - lines[row];
}

static Error *split_records(TextDecoder *decoder, Arena *scratch) {
    const TextOptions *options = &decoder->options;
    size_t width = options->columns.count;
    decoder->fields = ARENA_ARRAY(scratch, Str, decoder->count * width);
    for (size_t row = 0; row < decoder->count; row++) {
        Error *failure = options->serde->split_record(options, scratch, text_decoder_record(decoder, row),
                                                      decoder->fields + row * width);
        if (failure) return error_prefix(failure, "cannot read %s", decoder->file->path.ptr);
    }
    return NULL;
}

Error *text_decoder_next(TextDecoder *decoder, Arena *scratch, size_t *count) {
    /* Batches of even size, rather than full ones and a few rows over. */
    decoder->first += decoder->count;
    size_t left = decoder->index.line_count - decoder->first, batches = (left - 1) / decoder->spec->batch_rows + 1;
    *count = decoder->count = left ? (left - 1) / batches + 1 : 0;
    return decoder->options.serde->split_record ? split_records(decoder, scratch) : NULL;
}

static IndexedColumn indexed_column(const TextDecoder *decoder, size_t column) {
    return (IndexedColumn){decoder->text.ptr, decoder->index.ends, decoder->index.lines + decoder->first,
                           (uint32_t)column, decoder->index.width};
}

Str text_decoder_field(const TextDecoder *decoder, size_t row, size_t column) {
    if (decoder->options.serde->split_record) return decoder->fields[row * decoder->options.columns.count + column];
    IndexedColumn indexed = indexed_column(decoder, column);
    return field_in_index(&decoder->options, &indexed, row);
}

Vector *text_decoder_column(const TextDecoder *decoder, Arena *scratch, size_t column, Selection rows) {
    const Type *type = decoder->options.columns.at[column].type;
    FieldConverter converter = {.options = &decoder->options, .arena = scratch};
    Vector *vector;
    if (decoder->options.serde->split_record) {
        Str *fields = arena_alloc(scratch, rows.count * sizeof *fields);
        for (size_t k = 0; k < rows.count; k++) fields[k] = text_decoder_field(decoder, rows.rows[k], column);
        vector = fields_convert(&converter, type, fields, rows.count);
    } else {
        IndexedColumn indexed = indexed_column(decoder, column);
        vector = fields_convert_indexed(&converter, type, &indexed, rows);
    }

    fields_report(&converter, decoder->spec, column, decoder->file);
    return vector;
}
