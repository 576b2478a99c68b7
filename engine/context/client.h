/* client.h: how a statement's results reach whoever ran it. The engine never prints. */
#pragma once

#include "base/buffer.h"
#include "base/types/vector.h"

typedef struct {
    ColumnList columns; /* named for a header */
    bool ordered;       /* the rows' order means something: ORDER BY, or a listing */
    bool padded;        /* DESCRIBE and its like: the cells are laid out for Hive's plain output */
} ResultShape;

typedef enum {
    NOTICE_WARNING, /* always shown */
    NOTICE_INFO,    /* always shown: something harmless was done or left out */
    NOTICE_LESSON,  /* for a student at the interactive shell only */
} NoticeLevel;

typedef struct Client Client;
struct Client {
    /* A result is one `begin`, then batches. Workers call `format` at once, each with its own buffer; `write` then gets
     * what was formatted, in row order and never from two threads at a time. */
    Error *(*begin)(Client *client, const ResultShape *shape);
    void (*format)(const Client *client, Arena *scratch, const Batch *batch, Buffer *out);
    Error *(*write)(Client *client, Str formatted, size_t row_count);
    /* Output that is not rows (SET, dfs, EXPLAIN, drawings), line ends included. */
    Error *(*print)(Client *client, Str text);
    void (*notice)(Client *client, NoticeLevel level, Str text);
    /* Bytes of input read and to read. Called often, from the statement's own thread. May be NULL. */
    void (*progress)(Client *client, uint64_t done, uint64_t total);
};

/* A client that drops everything. */
Client client_silent(void);
