/* terminal.h: what differs when a person is watching: size, colour, and text that is safe to show. */
#pragma once

#include "base/buffer.h"

#include <stdio.h>

#define STYLE_ERROR "\033[1;31m"
#define STYLE_WARNING "\033[1;33m"
#define STYLE_GOOD "\033[32m"
#define STYLE_BOLD "\033[1m"

typedef struct {
    size_t rows, columns;
} TerminalSize;

/* 24 by 80 if the stream is no terminal, or does not say. */
TerminalSize terminal_size(FILE *stream);
/* Whether the stream is a terminal that can move its cursor. */
bool terminal_is_capable(FILE *stream);

/* Whether the byte is printable ASCII, as most are. It then needs no decoding, and takes up one column. */
static inline bool terminal_is_plain(char byte) {
    return byte >= ' ' && byte <= '~';
}

/* Whether a terminal would obey the character rather than show it. */
bool terminal_is_control(int32_t code_point);
/* The columns that text takes up. It must have been through terminal_escape. */
size_t terminal_width(Str text);
/* The longest start of such text that takes up no more than `width` columns. */
Str terminal_prefix(Str text, size_t width);
/* Adds text with its control characters spelt out, as ^A. Tabs and line feeds are kept if `keep_layout`, and else
 * become \t and \n. Bytes that are not UTF-8 become U+FFFD. */
void terminal_escape(Buffer *out, Str text, bool keep_layout);
/* How much of the start of the text terminal_escape would leave as it is. */
size_t terminal_safe_bytes(Str text, bool keep_layout);
/* Writes text, escaped if the stream is a terminal. */
void terminal_write(FILE *stream, Str text);
/* The same in one of the styles, or none if NULL, where the stream shows colour. */
void terminal_write_styled(FILE *stream, const char *style, Str text);

/* Whether keys are waiting to be read, as they are in the middle of a paste. */
bool terminal_has_input(void);
