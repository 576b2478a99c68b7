#include "storage/formats/serde/text_serde.h"

#include "base/limits.h"
#include "base/text/charset.h"
#include "base/types/number.h"

NullMarker null_marker_make(Str text) {
    NullMarker marker = {.text = text};
    memcpy(&marker.word, text.ptr, MIN_OF(text.len, sizeof marker.word));
    memset(&marker.mask, 0xff, MIN_OF(text.len, sizeof marker.mask));
    return marker;
}

static Error *parse_line_count(PropertyList properties, const char *key, size_t *out) {
    Str value = property_get(properties, key);
    int64_t count = 0;
    if (value.ptr && (!integer_parse(str_trim(value), &count) || count < 0 || count > LIMIT_SKIPPED_LINES))
        return error_new(ERROR_SEMANTIC, "%s must be a number from 0 to %d, not '%.*s'", key, LIMIT_SKIPPED_LINES,
                         STR_ARG(value));
    *out = (size_t)count;
    return NULL;
}

static Error *parse_line_options(const FileLayout *layout, TextOptions *out) {
    TRY(parse_line_count(layout->properties, "skip.header.line.count", &out->header_lines));
    TRY(parse_line_count(layout->properties, "skip.footer.line.count", &out->footer_lines));

    Str line_end = property_get(layout->properties, "textinputformat.record.delimiter");
    if (!line_end.ptr) line_end = layout->settings.record_delimiter;
    if (line_end.len == 0 || str_is(line_end, "\n") || str_is(line_end, "\r\n")) return NULL;
    return error_new(ERROR_UNSUPPORTED, "textinputformat.record.delimiter is not supported: a row is always a line");
}

static Error *parse_options(Arena *arena, const FileLayout *layout, const WriteSpec *writing, TextOptions *out) {
    PropertyList properties = layout->properties;
    *out = (TextOptions){.layout = layout,
                         .serde = layout->format->serde->text,
                         .writing = writing,
                         .columns = layout->columns,
                         .in_lines = layout->format->container->holds_lines,
                         .rules = DELIMIT_LINES,
                         .null = NO_NULL_MARKER};
    if (out->in_lines) TRY(parse_line_options(layout, out));

    Str encoding = property_get(properties, "serialization.encoding");
    if (encoding.ptr && !charset_is_utf8(encoding)) {
        Charset *known;
        TRY(charset_open(arena, encoding, CHARSET_DECODE, &known));
        out->encoding = encoding;
    }

    TRY(timestamp_formats_compile(arena, property_get(properties, "timestamp.formats"), &out->timestamp_formats));
    return out->serde->configure(arena, properties, out);
}

Error *text_options_for_reading(Arena *arena, const FileLayout *layout, TextOptions *out) {
    return parse_options(arena, layout, NULL, out);
}

Error *text_options_for_writing(Arena *arena, const WriteSpec *spec, TextOptions *out) {
    if (spec->layout.format->serde->text->encode_row) return parse_options(arena, &spec->layout, spec, out);
    return error_hint(error_new(ERROR_UNSUPPORTED, "%s can only read, so rows cannot be written to this table",
                                strrchr(spec->layout.format->serde->class_name, '.') + 1),
                      "use LOAD DATA, or a table of another format");
}

Error *text_options_check(Arena *arena, const FileLayout *layout) {
    return text_options_for_reading(arena, layout, ARENA_NEW(arena, TextOptions));
}
