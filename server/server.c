/* The listener. It forks a process for each connection, so a crash takes only that one, the kernel frees its locks, and
 * a restriction (which holds for a whole process) touches no other client. The listener itself reads nothing from any
 * client, and never opens the metastore, which SQLite could not share across a fork. */
#include "server/connection.h"

#include "base/limits.h"
#include "base/os/fs.h"
#include "base/os/process.h"
#include "base/os/socket.h"
#include "base/os/system.h"

#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A few processes more than the limit, whose job is to tell their clients so. Others wait in the kernel's queue. */
enum { SLOT_COUNT = LIMIT_CONNECTIONS + 16 };
/* A connection that is told to end and cannot, being stuck in a system call, is killed after this long. */
enum { GRACE_SECONDS = 3 };

/* In memory that all the processes share. The listener takes what a dead connection used out of the total. */
typedef struct {
    Usage all, by_slot[SLOT_COUNT];
} SharedUsage;

typedef struct {
    ServerOptions options;
    Arena *arena;
    int listener;
    Str password;
    SharedUsage *usage;
    pid_t slots[SLOT_COUNT]; /* 0 if free */
    size_t connections;
    sigset_t usual_signals;
} Server;

static const int ENDING_SIGNALS[] = {SIGTERM, SIGINT, SIGHUP};
static volatile sig_atomic_t told_to_end, client_socket = -1;

/* A connection ends as it does when its client hangs up, so that there is one way to clean up. */
static void on_signal(int number) {
    if (number == SIGCHLD) return;
    told_to_end = true;
    if (client_socket < 0) return;
    shutdown(client_socket, SHUT_RDWR);
    alarm(GRACE_SECONDS);
}

/* The listener takes signals only while it waits, so none slips in between its look at the flag and the wait. */
static void catch_signals(Server *server) {
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART}, inherited;
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGCHLD);
    sigaction(SIGCHLD, &action, NULL);
    for (size_t i = 0; i < COUNT_OF(ENDING_SIGNALS); i++) {
        sigaddset(&blocked, ENDING_SIGNALS[i]);
        sigaction(ENDING_SIGNALS[i], NULL, &inherited);
        bool under_nohup = ENDING_SIGNALS[i] == SIGHUP && inherited.sa_handler == SIG_IGN;
        if (!under_nohup) sigaction(ENDING_SIGNALS[i], &action, NULL);
    }
    signal(SIGPIPE, SIG_IGN);
    sigprocmask(SIG_BLOCK, &blocked, &server->usual_signals);
}

static void announce(const Server *server, Str text) {
    server->options.announce(server->options.context, text);
}

/* Takes the error. */
static void report(const Server *server, Error *error) {
    ArenaMark mark = arena_mark(server->arena);
    if (error && error->code != ERROR_INTERRUPTED)
        announce(server, str_format(server->arena, "A connection failed: %s\n", error->message));
    arena_rewind(server->arena, mark);
    error_free(error);
}

static _Noreturn void serve_connection(const Server *server, int socket, size_t slot) {
    close(server->listener);
    client_socket = socket;
    process_end_with_parent();
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_SETMASK, &server->usual_signals, NULL);

    Connection connection = {.options = &server->options,
                             .arena = server->arena,
                             .transport = {.input = socket, .output = socket},
                             .password = server->password,
                             .is_own_user = socket_peer_is_own_user(socket),
                             .is_surplus = server->connections >= LIMIT_CONNECTIONS,
                             .nonce = (uint64_t)clock_wall(),
                             .own_usage = &server->usage->by_slot[slot],
                             .all_usage = &server->usage->all};
    report(server, service_run(&connection));
    exit(EXIT_SUCCESS);
}

static Error *accept_connection(Server *server) {
    int socket;
    TRY(socket_accept(server->listener, &socket));
    if (socket < 0) return NULL;
    size_t slot = 0;
    while (server->slots[slot]) slot++;

    pid_t child = fork();
    if (child == 0) serve_connection(server, socket, slot);
    Error *error = child < 0 ? error_system("cannot start its process") : NULL;
    close(socket);
    if (child > 0) {
        server->slots[slot] = child;
        server->connections++;
    }
    return error;
}

static void reap_connections(Server *server, int wait_flags) {
    int status;
    for (pid_t child; server->connections && (child = waitpid(-1, &status, wait_flags)) > 0;)
        for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
            if (server->slots[slot] != child) continue;
            server->slots[slot] = 0;
            server->connections--;
            server->usage->all.statements -= atomic_exchange(&server->usage->by_slot[slot].statements, 0);
            server->usage->all.spooled_bytes -= atomic_exchange(&server->usage->by_slot[slot].spooled_bytes, 0);
            if (WIFSIGNALED(status))
                report(server, error_new(ERROR_SYSTEM, "its process ended: %s", strsignal(WTERMSIG(status))));
        }
}

static void serve(Server *server) {
    while (!told_to_end) {
        struct pollfd listener = {.fd = server->connections < SLOT_COUNT ? server->listener : -1, .events = POLLIN};
        bool is_waiting = ppoll(&listener, 1, NULL, &server->usual_signals) > 0;
        reap_connections(server, WNOHANG);
        Error *error = is_waiting ? accept_connection(server) : NULL;
        if (error) clock_sleep(CLOCK_SECOND); /* the system is short of something */
        report(server, error);
    }

    for (size_t slot = 0; slot < SLOT_COUNT; slot++)
        if (server->slots[slot]) kill(server->slots[slot], SIGTERM);
    reap_connections(server, 0);
}

/* *note tells a reader of the announcement which password it is. */
static Error *choose_password(Server *server, Str *note) {
    const char *file = server->options.password_file, *variable = getenv("HIVELET_PASSWORD");
    if (file) {
        Str text;
        TRY(fs_read_file(server->arena, file, LIMIT_LOGIN_BYTES, &text));
        str_split(&text, '\n', &server->password);
        if (str_ends_with(server->password, STR("\r"))) server->password.len--;
        *note = str_format(server->arena, "in %s", file);
    } else if (variable) {
        server->password = str_from(variable);
        *note = STR("in $HIVELET_PASSWORD");
    } else {
        uint64_t words[2];
        if (getentropy(words, sizeof words) != 0) return error_system("cannot make up a password");
        *note = server->password = str_format(server->arena, "%016" PRIx64 "%016" PRIx64, words[0], words[1]);
    }
    return server->password.len ? NULL : error_new(ERROR_SEMANTIC, "the password %s is empty", note->ptr);
}

static Error *listen_and_serve(Server *server, Session *holder) {
    const ServerOptions *options = &server->options;
    Arena *arena = server->arena;
    Str password_note = {0};
    TRY(options->prepare(options->context, holder));
    TRY(choose_password(server, &password_note));
    server->options.root = str_terminated(arena, session_root(holder));
    server->usage = mmap(NULL, sizeof(SharedUsage), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (server->usage == MAP_FAILED) return error_system("cannot share memory between connections");

    const char *host = options->host ? options->host : "127.0.0.1";
    int port = options->port;
    TRY(error_hint(socket_listen(arena, host, &port, &server->listener), "--port 0 picks a port that is free"));
    bool is_ipv6 = strchr(host, ':');
    Str url = str_format(arena, "jdbc:hive2://%s%s%s:%d/%s", is_ipv6 ? "[" : "", host, is_ipv6 ? "]" : "", port,
                         options->database ? options->database : "default");
    catch_signals(server);
    announce(server, str_format(arena,
                                "%s\n"
                                "Connect with: beeline -u '%s'\n"
                                "Serving %s. On this machine you need no password.\n"
                                "Anyone else gets a restricted session, with the password %s\n",
                                url.ptr, url.ptr, options->root, password_note.ptr));
    serve(server);
    return NULL;
}

Error *server_run(const ServerOptions *options) {
    /* This session runs nothing. It checks the settings, and keeps a throwaway root alive. */
    Session *holder;
    TRY(session_open(options->root, &holder));
    Server server = {.options = *options, .arena = arena_create()};
    Error *error = listen_and_serve(&server, holder);
    arena_destroy(server.arena);
    session_close(holder);
    return error;
}
