#include "storage/formats/container/line_reader.h"

#include "base/interrupt.h"
#include "base/limits.h"
#include "base/os/fs.h"
#include "base/text/charset.h"
#include "base/types/number.h"

/* Small enough to stay in the second-level cache between the kernel's copy and the parsing. */
enum { READ_BYTES = 128 << 10 };

/* The state of one split. */
typedef struct {
    File *file;
    uint64_t offset, end; /* what is left to read */
    bool ended;           /* all of it has reached `text` */
    Decompressor *decompressor;
    Buffer compressed;
    size_t decompressed;   /* bytes of `compressed` that are used up */
    bool skips_first_line; /* these two bound a split of an lzop file */
    uint64_t plain_left;
    Charset *decoder;
    Buffer encoded;
    bool at_file_start, after_carriage_return;
    size_t header_left, footer_lines;
    size_t given; /* bytes at the front of `text` that were handed out */
    LineFindings findings;
} SplitState;

struct LineReader {
    const TextOptions *options;
    Arena *split_arena;
    Buffer text;
    SplitState state;
    const char *lzop_path; /* the last lzop file, and where its last split began, to go on from there */
    LzopPosition lzop_position;
};

static uint64_t skipped_lines(PropertyList properties, const char *key) {
    int64_t count;
    return integer_parse(str_trim(property_get(properties, key)), &count) ? (uint64_t)count : 0;
}

bool line_reader_can_split(PropertyList properties, const DataFile *file) {
    const FileFacts *facts = &file->facts;
    uint64_t header_lines =
        facts->has_skipped_lines ? facts->header_lines : skipped_lines(properties, "skip.header.line.count");
    uint64_t footer_lines =
        facts->has_skipped_lines ? facts->footer_lines : skipped_lines(properties, "skip.footer.line.count");
    Str encoding = property_get(properties, "serialization.encoding");
    Codec codec = codec_of_path(file->path);

    /* Of a header, only the first line is sure to be in the first split. */
    return (codec == CODEC_NONE || codec == CODEC_LZOP) && (!encoding.ptr || charset_is_utf8(encoding)) &&
           header_lines <= 1 && footer_lines == 0;
}

LineReader *line_reader_create(Arena *arena, const TextOptions *options) {
    LineReader *reader = ARENA_NEW(arena, LineReader);
    *reader = (LineReader){.options = options, .split_arena = arena_create_child(arena), .text = {.arena = arena}};
    return reader;
}

LineFindings line_reader_findings(const LineReader *reader) {
    return reader->state.findings;
}

static void drop_front(Buffer *buffer, size_t count) {
    if (count == 0) return;
    buffer->len -= count;
    memmove(buffer->ptr, buffer->ptr + count, buffer->len);
}

/* Moves *offset forward to where a line starts, but not past the limit. Both ends of a split are moved so, which gives
 * each line to the split that holds its first byte. */
static Error *align_to_line(const File *file, uint64_t limit, uint64_t *offset) {
    char bytes[1024];
    while (*offset > 0 && *offset < limit) {
        size_t size = MIN_OF(sizeof bytes, limit - *offset + 1);
        TRY(fs_read_exactly(file, *offset - 1, bytes, size));
        for (size_t i = 1; i < size; i++, ++*offset)
            if (bytes[i - 1] == '\n' || (bytes[i - 1] == '\r' && bytes[i] != '\n')) return NULL;
    }
    return NULL;
}

/* Moves to the first frame at or after an offset. */
static Error *pass_lzop_frames(const File *file, const Split *split, uint64_t offset, LzopPosition *position,
                               uint64_t *plain_bytes) {
    char bytes[LZOP_LONGEST_HEADER];
    while (position->offset < offset) {
        size_t size = MIN_OF(sizeof bytes, split->file->size - position->offset);
        TRY(fs_read_exactly(file, position->offset, bytes, size));
        TRY(error_prefix(lzop_skip(position, (Str){bytes, size}, plain_bytes), "cannot read %s", file->path));
    }
    return NULL;
}

/* A split of an lzop file has the frames that start in it. As in Hadoop, it leaves its first line to the split before,
 * and reads on to the first line end after its last frame. */
static Error *align_to_lzop_frames(LineReader *reader, const Split *split) {
    SplitState *state = &reader->state;
    LzopPosition *position = &reader->lzop_position;
    if (reader->lzop_path != split->file->path.ptr || position->offset > split->start) *position = (LzopPosition){0};
    reader->lzop_path = split->file->path.ptr;
    TRY(pass_lzop_frames(state->file, split, split->start, position, &(uint64_t){0}));
    decompressor_start_at(state->decompressor, *position);
    state->offset = position->offset;

    LzopPosition end = *position;
    state->plain_left = 0;
    TRY(pass_lzop_frames(state->file, split, state->end, &end, &state->plain_left));
    state->end = split->file->size;
    state->skips_first_line = split->start > 0;
    state->ended = split->start > 0 && state->plain_left == 0;
    return end.offset > state->end ? error_prefix(codec_damaged(CODEC_LZOP), "cannot read %s", state->file->path)
                                   : NULL;
}

Error *line_reader_start(LineReader *reader, const Split *split) {
    Arena *arena = reader->split_arena;
    SplitState *state = &reader->state;
    const FileFacts *facts = &split->file->facts;
    arena_reset(arena);
    reader->text.len = 0;
    *state =
        (SplitState){.offset = split->start,
                     .end = MIN_OF(split->end, split->file->size),
                     .plain_left = UINT64_MAX,
                     .compressed = {.arena = arena},
                     .encoded = {.arena = arena},
                     .at_file_start = split->start == 0,
                     .header_left = facts->has_skipped_lines ? facts->header_lines : reader->options->header_lines,
                     .footer_lines = facts->has_skipped_lines ? facts->footer_lines : reader->options->footer_lines};
    if (split->start > 0) state->header_left = 0;

    /* Hadoop keeps an index of an lzop file's blocks beside it. */
    state->ended = state->offset >= state->end || str_ends_with(split->file->path, STR(".lzo.index"));
    if (state->ended) return NULL;

    TRY(fs_open(arena, split->file->path.ptr, FS_READ, &state->file));
    Codec codec = codec_of_path(split->file->path);
    if (codec != CODEC_NONE) state->decompressor = decompressor_create(arena, codec);
    if (reader->options->encoding.len)
        TRY(charset_open(arena, reader->options->encoding, CHARSET_DECODE, &state->decoder));

    if (codec == CODEC_LZOP && state->end - state->offset < split->file->size)
        return align_to_lzop_frames(reader, split);
    TRY(align_to_line(state->file, state->end, &state->offset));
    return state->offset < state->end ? align_to_line(state->file, split->file->size, &state->end) : NULL;
}

Error *line_reader_open_whole(Arena *arena, const TextOptions *options, const DataFile *file, LineReader **out) {
    DataFile whole = *file;
    whole.facts = (FileFacts){.has_skipped_lines = true};
    *out = line_reader_create(arena, options);
    return line_reader_start(*out, &(Split){&whole, 0, whole.size});
}

/* The stages. Each adds some bytes to `out`, taking them from the stage before. */

static Error *read_file(SplitState *state, Buffer *out) {
    size_t size = MIN_OF(READ_BYTES, state->end - state->offset);
    TRY(fs_read_exactly(state->file, state->offset, buffer_reserve(out, size + 2 * FIELD_PADDING), size));
    out->len += size;
    state->offset += size;
    return NULL;
}

/* Cuts the `size` bytes that were just decompressed to those of the split's lines, and returns how many remain. */
static size_t keep_own_lines(SplitState *state, char *bytes, size_t size) {
    const char *last =
        state->plain_left < size ? memchr(bytes + state->plain_left, '\n', size - state->plain_left) : NULL;
    state->plain_left -= MIN_OF(state->plain_left, size);
    if (last) size = (size_t)(last - bytes) + 1;
    state->ended |= last != NULL;
    if (!state->skips_first_line) return size;

    const char *first = memchr(bytes, '\n', size);
    size_t skipped = first ? (size_t)(first - bytes) + 1 : size;
    state->skips_first_line = !first;
    memmove(bytes, bytes + skipped, size - skipped);
    return size - skipped;
}

static Error *read_decompressed(SplitState *state, Buffer *out) {
    if (!state->decompressor) {
        TRY(read_file(state, out));
        state->ended = state->offset == state->end;
        return NULL;
    }
    if (state->compressed.len - state->decompressed < DECOMPRESSOR_LOOKAHEAD && state->offset < state->end) {
        drop_front(&state->compressed, state->decompressed);
        state->decompressed = 0;
        TRY(read_file(state, &state->compressed));
    }

    Str input = str_slice(buffer_str(&state->compressed), state->decompressed, state->compressed.len);
    bool exhausted = input.len == 0;
    size_t size;
    Error *failure = decompressor_run(state->decompressor, &input, buffer_reserve(out, READ_BYTES), READ_BYTES, &size);
    TRY(error_prefix(failure, "cannot read %s", state->file->path));
    state->decompressed = state->compressed.len - input.len;
    state->ended = exhausted && size == 0;
    out->len += keep_own_lines(state, out->ptr + out->len, size);
    return NULL;
}

static Error *read_decoded(SplitState *state, Buffer *out) {
    if (!state->decoder) return read_decompressed(state, out);
    TRY(read_decompressed(state, &state->encoded));
    Str input = buffer_str(&state->encoded);
    state->findings.undecodable += charset_convert(state->decoder, &input, state->ended, out);
    drop_front(&state->encoded, state->encoded.len - input.len);
    return NULL;
}

/* Turns CR and CRLF into LF in the text from `start` on. */
static void unify_line_ends(SplitState *state, Buffer *text, size_t start) {
    char *to = text->ptr + start, *from = to, *end = text->ptr + text->len;
    while (from < end) {
        if (state->after_carriage_return) from += *from == '\n';
        char *found = memchr(from, '\r', (size_t)(end - from));
        size_t plain = (size_t)((found ? found : end) - from);
        if (to != from) memmove(to, from, plain);
        to += plain;
        from += plain;
        state->after_carriage_return = found;
        if (!found) break;
        state->findings.carriage_returns = true;
        *to++ = '\n';
        from++;
    }
    text->len = (size_t)(to - text->ptr);
}

static Error *read_more(LineReader *reader) {
    SplitState *state = &reader->state;
    Buffer *text = &reader->text;
    size_t start = text->len;
    TRY(interrupt_check());
    TRY(read_decoded(state, text));
    buffer_reserve(text, FIELD_PADDING + 1);
    unify_line_ends(state, text, start);

    Str mark = STR("\ufeff");
    if (state->at_file_start && text->len >= mark.len) {
        state->at_file_start = false;
        state->findings.byte_order_mark = str_starts_with(buffer_str(text), mark);
        if (state->findings.byte_order_mark) drop_front(text, mark.len);
    }

    if (state->ended && text->len && text->ptr[text->len - 1] != '\n') buffer_add_char(text, '\n');
    memset(text->ptr + text->len, 0, FIELD_PADDING);
    return NULL;
}

/* The whole lines in the text, without those that are the header's or may yet be the footer's. */
static Str take_lines(LineReader *reader) {
    SplitState *state = &reader->state;
    Str text = buffer_str(&reader->text);
    size_t start = 0, end = text.len;
    for (const char *found; state->header_left && (found = memchr(text.ptr + start, '\n', end - start));
         state->header_left--)
        start = (size_t)(found - text.ptr) + 1;

    for (size_t held = 0; held <= state->footer_lines && end > start; held++) {
        const char *found = memrchr(text.ptr + start, '\n', end - start - (held > 0));
        end = found ? (size_t)(found - text.ptr) + 1 : start;
    }

    state->given = end;
    state->at_file_start &= end == 0;
    return str_slice(text, start, end);
}

Error *line_reader_next(LineReader *reader, Str *lines) {
    SplitState *state = &reader->state;
    for (*lines = STR(""); lines->len == 0 && !state->ended; *lines = take_lines(reader)) {
        drop_front(&reader->text, state->given);
        size_t kept = reader->text.len;
        /* Doubling what is held keeps the search through a very long line linear. */
        do {
            TRY(read_more(reader));
        } while (!state->ended && reader->text.len < MIN_OF(2 * kept, LIMIT_LINE_BYTES + 1));

        const Buffer *text = &reader->text;
        if (kept > LIMIT_LINE_BYTES || (text->len > LIMIT_LINE_BYTES && !memchr(text->ptr, '\n', LIMIT_LINE_BYTES + 1)))
            return error_hint(
                error_new(ERROR_LIMIT, "%s has a line of more than %zu MiB", state->file->path, LIMIT_LINE_BYTES >> 20),
                "is it a text file?");
    }
    return lines->len == 0 && state->file && state->file->descriptor >= 0 ? fs_close(state->file) : NULL;
}
