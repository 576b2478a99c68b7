#include "repl/output/terminal.h"

#include "base/text/scan.h"
#include "base/text/utf8.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <utf8proc.h>

enum { TAB_COLUMNS = 8, DELETE = 0x7f, LAST_C1_CONTROL = 0x9f, CARET_BIT = 0x40, REPLACEMENT = 0xfffd };

TerminalSize terminal_size(FILE *stream) {
    struct winsize size;
    if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0 || !size.ws_row || !size.ws_col) return (TerminalSize){24, 80};
    return (TerminalSize){size.ws_row, size.ws_col};
}

bool terminal_is_capable(FILE *stream) {
    const char *term = getenv("TERM");
    return term && strcmp(term, "dumb") != 0 && isatty(fileno(stream));
}

bool terminal_is_control(int32_t code_point) {
    return code_point < ' ' || (code_point >= DELETE && code_point <= LAST_C1_CONTROL);
}

/* Returns how many bytes it skipped. */
static size_t skip_plain(Str *text) {
    size_t count = 0;
    while (count < text->len && terminal_is_plain(text->ptr[count])) count++;
    text_skip(text, count);
    return count;
}

size_t terminal_width(Str text) {
    size_t width = skip_plain(&text);
    while (text.len) {
        int32_t c = utf8_take(&text);
        width += c == '\t' ? TAB_COLUMNS - width % TAB_COLUMNS : (size_t)utf8proc_charwidth(c);
        width += skip_plain(&text);
    }
    return width;
}

Str terminal_prefix(Str text, size_t width) {
    Str rest = text;
    for (Str next = rest; next.len; rest = next) {
        size_t more = (size_t)utf8proc_charwidth(utf8_take(&next));
        if (more > width) break;
        width -= more;
    }
    return str_slice(text, 0, text.len - rest.len);
}

size_t terminal_safe_bytes(Str text, bool keep_layout) {
    Str rest = text;
    for (skip_plain(&rest); rest.len; skip_plain(&rest)) {
        Str next = rest;
        int32_t c = utf8_take(&next);
        if (c == '\t' || c == '\n' ? !keep_layout : terminal_is_control(c) || c == REPLACEMENT) break;
        rest = next;
    }
    return text.len - rest.len;
}

void terminal_escape(Buffer *out, Str text, bool keep_layout) {
    for (;;) {
        size_t safe = terminal_safe_bytes(text, keep_layout);
        buffer_add(out, str_slice(text, 0, safe));
        text_skip(&text, safe);
        if (text.len == 0) return;

        int32_t c = utf8_take(&text);
        if (c == '\t' || c == '\n')
            buffer_add(out, c == '\t' ? STR("\\t") : STR("\\n"));
        else if (c == REPLACEMENT)
            utf8_add(out, c);
        else
            buffer_format(out, c <= DELETE ? "^%c" : "\\u%04x", c <= DELETE ? c ^ CARET_BIT : c);
    }
}

void terminal_write(FILE *stream, Str text) {
    if (text.len == 0) return;
    if (!isatty(fileno(stream))) {
        fwrite(text.ptr, 1, text.len, stream);
        return;
    }
    Buffer safe = {.arena = arena_create()};
    terminal_escape(&safe, text, true);
    fwrite(safe.ptr, 1, safe.len, stream);
    arena_destroy(safe.arena);
}

void terminal_write_styled(FILE *stream, const char *style, Str text) {
    const char *no_color = getenv("NO_COLOR");
    bool styled = style && (!no_color || !no_color[0]) && terminal_is_capable(stream);
    if (styled) fputs(style, stream);
    terminal_write(stream, text);
    if (styled) fputs("\033[0m", stream);
}

bool terminal_has_input(void) {
    return poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 0) > 0;
}
