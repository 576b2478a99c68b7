#include "engine/context/client.h"

static Error *drop_shape(Client *client, const ResultShape *shape) {
    (void)client, (void)shape;
    return NULL;
}

static void drop_batch(const Client *client, Arena *scratch, const Batch *batch, Buffer *out) {
    (void)client, (void)scratch, (void)batch, (void)out;
}

static Error *drop_rows(Client *client, Str formatted, size_t row_count) {
    (void)client, (void)formatted, (void)row_count;
    return NULL;
}

static Error *drop_text(Client *client, Str text) {
    (void)client, (void)text;
    return NULL;
}

static void drop_notice(Client *client, NoticeLevel level, Str text) {
    (void)client, (void)level, (void)text;
}

Client client_silent(void) {
    return (Client){
        .begin = drop_shape, .format = drop_batch, .write = drop_rows, .print = drop_text, .notice = drop_notice};
}
