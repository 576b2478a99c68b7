/* The input is all that a client sends on one connection, its login included. Sessions are restricted, on a throwaway
 * root, and their statements are given little time. */
#include "server/connection.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A restriction holds for the whole process, so all inputs share one root, which this session keeps. */
static Session *holder;

static void remove_root(void) {
    session_close(holder);
}

static Error *prepare(void *context, Session *session) {
    (void)context;
    return settings_set(session_settings(session), STR("hive.query.timeout.seconds"), STR("1"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!holder && (session_open(NULL, &holder) || atexit(remove_root))) abort();

    int input = memfd_create("input", 0), output = open("/dev/null", O_WRONLY);
    if (output < 0 || pwrite(input, data, size, 0) != (ssize_t)size) abort();
    Usage own = {0}, all = {0};
    ServerOptions options = {.root = session_root(holder).ptr, .restricted = true, .prepare = prepare};
    Connection connection = {.options = &options,
                             .arena = arena_create(),
                             .transport = {.input = input, .output = output},
                             .is_own_user = true,
                             .own_usage = &own,
                             .all_usage = &all};
    error_free(service_run(&connection));
    if (connection.handles || all.statements || all.spooled_bytes) abort();

    arena_destroy(connection.arena);
    close(input);
    close(output);
    return 0;
}
