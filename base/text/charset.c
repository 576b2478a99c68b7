#include "base/text/charset.h"

#include "base/text/find.h"
#include "base/text/scan.h"

#include <errno.h>
#include <iconv.h>

/* An encoding that iconv names or maps otherwise than Java does. */
typedef struct {
    const char *names; /* as text_loose_name gives them, separated by spaces */
    const char *iconv_name;
    const char *iconv_characters, *java_characters; /* what the same bytes mean to each */
    const char *reversed_name;                      /* the other byte order, which a mark can ask for */
    size_t unit_bytes;
    Str mark;
    bool writes_mark;
} Encoding;

static const Encoding ENCODINGS[] = {
    {"utf16 unicode unicodebig", "UTF-16BE", .reversed_name = "UTF-16LE", .unit_bytes = 2, .mark = {"\xfe\xff", 2},
     .writes_mark = true},
    {"xutf16lebom unicodelittle", "UTF-16LE", .reversed_name = "UTF-16BE", .unit_bytes = 2, .mark = {"\xff\xfe", 2},
     .writes_mark = true},
    {"utf16be xutf16be unicodebigunmarked iso10646ucs2", "UTF-16BE", .unit_bytes = 2},
    {"utf16le xutf16le unicodelittleunmarked", "UTF-16LE", .unit_bytes = 2},
    {"utf32", "UTF-32BE", .reversed_name = "UTF-32LE", .unit_bytes = 4, .mark = {"\0\0\xfe\xff", 4}},
    {"utf32be xutf32be", "UTF-32BE", .unit_bytes = 4},
    {"utf32le xutf32le", "UTF-32LE", .unit_bytes = 4},
    {"shiftjis sjis xsjis mskanji csshiftjis", "SHIFT_JIS", .iconv_characters = "¥‾―", .java_characters = "\\~—"},
    {"eucjp xeucjp eucjis", "EUC-JP", .iconv_characters = "―", .java_characters = "—"},
    {"iso2022jp jis jisencoding", "ISO-2022-JP", .iconv_characters = "―", .java_characters = "—"},
    {"big5 csbig5", "BIG5", .iconv_characters = "‧﹑╴¯～⊕⊙∕﹨￥￠￡", .java_characters = "•､＿‾∼♁☉／＼¥¢£"},
    {"euckr ksc5601 ksc56011987 5601", .iconv_name = "EUC-KR"},
    {"gb2312 gb231280 gb23121980 xeuccn", .iconv_name = "GB2312"},
    {"xjohab ms1361 ksc56011992", .iconv_name = "JOHAB"},
    {"usascii ascii7 646", .iconv_name = "US-ASCII"},
    {"latin0 l9 iso885915fdis", .iconv_name = "ISO-8859-15"},
};

struct Charset {
    Encoding encoding;
    CharsetDirection direction;
    iconv_t encoder, decoders[2]; /* the second for the reversed byte order */
    bool has_started, is_reversed;
    Buffer mapped, decoded;
};

bool charset_is_utf8(Str name) {
    return str_is_nocase(name, "UTF-8") || str_is_nocase(name, "UTF8");
}

static Encoding encoding_named(Arena *arena, Str name) {
    Str loose = text_loose_name(arena, name);
    for (size_t i = 0; i < COUNT_OF(ENCODINGS); i++)
        if (text_is_one_of(loose, ENCODINGS[i].names)) return ENCODINGS[i];

    /* Code pages have many names: MS949, x-windows-949, ibm-850. */
    static const char *const VENDORS[] = {"xwindows", "windows", "xmswin", "ms", "xibm", "ibm"};
    for (size_t i = 0; i < COUNT_OF(VENDORS); i++) {
        Str number = loose;
        if (text_take_word(&number, str_from(VENDORS[i])) && integer_parse(number, &(int64_t){0}))
            return (Encoding){.iconv_name = str_format(arena, "CP%.*s", STR_ARG(number)).ptr};
    }

    if (str_starts_with(name, STR("8859"))) name = str_format(arena, "ISO-%.*s", STR_ARG(name));
    text_take_word(&name, STR("x-"));
    char *spelled = (char *)str_terminated(arena, name);
    for (char *at = spelled; (at = strchr(at, '_'));) *at = '-'; /* ISO8859_1 */
    /* To iconv, an empty name means the locale's encoding, and a slash starts options. */
    return (Encoding){.iconv_name = loose.len && !strchr(spelled, '/') ? spelled : "unknown"};
}

static void close_converter(void *converter) {
    iconv_close(converter);
}

static iconv_t open_converter(Arena *arena, const char *from, const char *to) {
    iconv_t converter = iconv_open(to, from);
    if ((intptr_t)converter == -1) return NULL;
    arena_defer(arena, close_converter, converter);
    return converter;
}

Error *charset_open(Arena *arena, Str name, CharsetDirection direction, Charset **out) {
    Charset *charset = *out = ARENA_NEW(arena, Charset);
    *charset = (Charset){encoding_named(arena, name), direction, .mapped.arena = arena, .decoded.arena = arena};
    const Encoding *encoding = &charset->encoding;
    charset->decoders[0] = open_converter(arena, encoding->iconv_name, "UTF-8");
    if (encoding->reversed_name) charset->decoders[1] = open_converter(arena, encoding->reversed_name, "UTF-8");
    if (direction == CHARSET_ENCODE) charset->encoder = open_converter(arena, "UTF-8", encoding->iconv_name);
    if (charset->decoders[0] && (charset->encoder || direction == CHARSET_DECODE)) return NULL;
    return error_hint(error_new(ERROR_SEMANTIC, "unknown encoding '%.*s'", STR_ARG(name)),
                      "common ones are UTF-8, ISO-8859-1, windows-1252, GBK, Shift_JIS and UTF-16");
}

Str charset_mark(const Charset *charset) {
    return charset->encoding.writes_mark ? charset->encoding.mark : STR("");
}

/* `bad_bytes` are skipped, and `replacement` added, wherever the input cannot be converted. */
static size_t run_iconv(iconv_t converter, Str *input, bool last, size_t bad_bytes, Str replacement, Buffer *out) {
    size_t faults = 0;
    for (bool done = false; !done;) {
        size_t room = input->len * 2 + 16;
        char *from = (char *)input->ptr, *to = buffer_reserve(out, room);
        done = input->len == 0; /* then the call ends the stream, which for some encodings takes bytes */
        if (done && !last) break;
        int problem = iconv(converter, done ? NULL : &from, &input->len, &to, &room) == SIZE_MAX ? errno : 0;
        input->ptr = from;
        out->len = (size_t)(to - out->ptr);
        if (problem == 0 || problem == E2BIG) continue;
        if (problem == EINVAL && !last) break;

        buffer_add(out, replacement);
        text_skip(input, MIN_OF(input->len, bad_bytes));
        faults++;
    }
    return faults;
}

/* Adds the text with each character of `from` replaced by the one at its place in `to`. */
static void add_mapped(Buffer *out, Str text, const char *from, const char *to) {
    const Str olds = str_from(from), news = str_from(to);
    while (text.len) buffer_add(out, text_translate(text_take_character(&text), olds, news));
}

/* Takes a byte order mark off the start of a stream. */
static void take_mark(Charset *charset, Str *input) {
    Str mark = charset->encoding.mark;
    charset->is_reversed = mark.len && input->len >= mark.len;
    for (size_t i = 0; i < mark.len && charset->is_reversed; i++)
        charset->is_reversed = input->ptr[i] == mark.ptr[mark.len - 1 - i];
    if (charset->is_reversed || str_starts_with(*input, mark)) text_skip(input, mark.len);
}

static size_t decode(Charset *charset, Str *input, bool last, Buffer *out) {
    const Encoding *encoding = &charset->encoding;
    if (!charset->has_started && input->len < encoding->mark.len && !last) return 0;
    if (!charset->has_started) take_mark(charset, input);
    charset->has_started = !last;

    charset->mapped.len = 0;
    size_t faults = run_iconv(charset->decoders[charset->is_reversed], input, last, MAX_OF(encoding->unit_bytes, 1),
                              STR("\ufffd"), encoding->java_characters ? &charset->mapped : out);
    if (encoding->java_characters)
        add_mapped(out, buffer_str(&charset->mapped), encoding->iconv_characters, encoding->java_characters);
    return faults;
}

static size_t encode(Charset *charset, Str text, Buffer *out) {
    const Encoding *encoding = &charset->encoding;
    Str input = text;
    if (encoding->java_characters) {
        charset->mapped.len = 0;
        add_mapped(&charset->mapped, text, encoding->java_characters, encoding->iconv_characters);
        input = buffer_str(&charset->mapped);
    }
    size_t start = out->len, faults = run_iconv(charset->encoder, &input, true, SIZE_MAX, STR(""), out);
    if (faults || encoding->unit_bytes) return faults;

    /* Many encodings give two characters the same bytes. */
    Str written = str_slice(buffer_str(out), start, out->len);
    charset->decoded.len = 0;
    decode(charset, &written, true, &charset->decoded);
    return !str_equal(buffer_str(&charset->decoded), text);
}

size_t charset_convert(Charset *charset, Str *input, bool last, Buffer *out) {
    if (charset->direction == CHARSET_DECODE) return decode(charset, input, last, out);
    Str text = *input;
    text_skip(input, input->len);
    return encode(charset, text, out);
}
