/* dfs.c: Hadoop's file shell, over dfs/. It works on files alone: the metastore is not told. */
#include "engine/commands/commands_internal.h"

#include "base/interrupt.h"
#include "base/os/system.h"
#include "storage/formats/codec.h"

#include <inttypes.h>
#include <time.h>

enum { CHUNK_BYTES = 128 << 10, PREVIEW_BYTES = 1024, KIBI = 1024, PERMISSION_BITS = 9 };

typedef struct {
    Context *context;
    Arena *arena;
    Buffer flags; /* the letters that were given */
    Str target;   /* the path of the last argument, for a command that takes one */
    size_t source_count;
    Buffer output;
    Transaction *transaction; /* of a command that moves or removes files */
} DfsRun;

static bool has_flag(const DfsRun *dfs, char letter) {
    return dfs->flags.len > 0 && memchr(dfs->flags.ptr, letter, dfs->flags.len);
}

static const char *shown(const DfsRun *dfs, Str path) {
    return warehouse_location(dfs->context->warehouse, dfs->arena, path).ptr;
}

static Error *print(const DfsRun *dfs, Str text) {
    return text.len > 0 ? dfs->context->client->print(dfs->context->client, text) : NULL;
}

/* Leaves out the folders that are hivelet's own. */
static Error *list_folder(const DfsRun *dfs, const FsEntry *folder, FsEntryList *out) {
    FsEntryList all;
    TRY(interrupt_check());
    TRY(fs_list(dfs->arena, folder->path.ptr, &all));
    *out = (FsEntryList){0};
    for (size_t i = 0; i < all.count; i++)
        if (!str_starts_with(all.at[i].name, STR(HIDDEN_FOLDER_PREFIX))) LIST_PUSH(dfs->arena, out, all.at[i]);
    return NULL;
}

/* Looking. */

static const char *size_text(const DfsRun *dfs, uint64_t size) {
    if (!has_flag(dfs, 'h') || size < KIBI) return str_format(dfs->arena, "%" PRIu64, size).ptr;
    double scaled = (double)size / KIBI;
    const char *unit = "KMGTPE";
    for (; scaled >= KIBI; unit++) scaled /= KIBI;
    return str_format(dfs->arena, "%.1f %c", scaled, *unit).ptr;
}

static void add_entry(DfsRun *dfs, const FsEntry *entry) {
    char mode[] = "-rwxrwxrwx", time[32] = "";
    struct tm parts;
    for (int bit = 0; bit < PERMISSION_BITS; bit++)
        if (!(entry->permissions >> bit & 1)) mode[PERMISSION_BITS - bit] = '-';
    if (entry->kind == FS_FOLDER) mode[0] = 'd';
    if (localtime_r(&(time_t){entry->modified / CLOCK_SECOND}, &parts))
        strftime(time, sizeof time, "%Y-%m-%d %H:%M", &parts);
    if (!has_flag(dfs, 'C'))
        buffer_format(&dfs->output, "%s   %c %s supergroup %10s %s ", mode, entry->kind == FS_FOLDER ? '-' : '1',
                      dfs->context->session->user.ptr, size_text(dfs, entry->size), time);
    buffer_format(&dfs->output, "%s\n", shown(dfs, entry->path));
}

static Error *dfs_ls(DfsRun *dfs, const FsEntry *entry) {
    if (entry->kind != FS_FOLDER || has_flag(dfs, 'd')) {
        add_entry(dfs, entry);
        return NULL;
    }
    FsEntryList entries;
    TRY(list_folder(dfs, entry, &entries));
    if (entries.count > 0 && !has_flag(dfs, 'R') && !has_flag(dfs, 'C'))
        buffer_format(&dfs->output, "Found %zu items\n", entries.count);
    for (size_t i = 0; i < entries.count; i++) {
        add_entry(dfs, &entries.at[i]);
        if (entries.at[i].kind == FS_FOLDER && has_flag(dfs, 'R')) TRY(dfs_ls(dfs, &entries.at[i]));
    }
    return NULL;
}

typedef struct {
    uint64_t folders, files, bytes;
} DiskUsage;

static Error *measure(const DfsRun *dfs, const FsEntry *entry, DiskUsage *usage) {
    FsEntryList entries = {0};
    *(entry->kind == FS_FOLDER ? &usage->folders : &usage->files) += 1;
    usage->bytes += entry->size;
    if (entry->kind == FS_FOLDER) TRY(list_folder(dfs, entry, &entries));
    for (size_t i = 0; i < entries.count; i++) TRY(measure(dfs, &entries.at[i], usage));
    return NULL;
}

static Error *dfs_du(DfsRun *dfs, const FsEntry *entry) {
    FsEntryList entries = {(FsEntry *)entry, 1, 1};
    if (entry->kind == FS_FOLDER && !has_flag(dfs, 's')) TRY(list_folder(dfs, entry, &entries));
    for (size_t i = 0; i < entries.count; i++) {
        DiskUsage usage = {0};
        TRY(measure(dfs, &entries.at[i], &usage));
        const char *size = size_text(dfs, usage.bytes); /* and again for all replicas, of which there is one */
        buffer_format(&dfs->output, "%s  %s  %s\n", size, size, shown(dfs, entries.at[i].path));
    }
    return NULL;
}

static Error *dfs_count(DfsRun *dfs, const FsEntry *entry) {
    DiskUsage usage = {0};
    TRY(measure(dfs, entry, &usage));
    buffer_format(&dfs->output, "%12" PRIu64 " %12" PRIu64 " %18s %s\n", usage.folders, usage.files,
                  size_text(dfs, usage.bytes), shown(dfs, entry->path));
    return NULL;
}

/* Reading. */

static Error *print_range(const DfsRun *dfs, const FsEntry *entry, uint64_t start, uint64_t end, Codec codec) {
    if (entry->kind != FS_FILE) return error_new(ERROR_SEMANTIC, "%s is not a file", shown(dfs, entry->path));
    ArenaMark mark = arena_mark(dfs->arena);
    File *file;
    TRY(fs_open(dfs->arena, entry->path.ptr, FS_READ, &file));
    char *chunk = arena_alloc(dfs->arena, 2 * CHUNK_BYTES);
    Decompressor *stream = codec == CODEC_NONE || end == 0 ? NULL : decompressor_create(dfs->arena, codec);

    for (bool more = true; more;) {
        size_t size = MIN_OF(end - start, (uint64_t)CHUNK_BYTES);
        Str unused = {chunk, stream ? size : 0};
        TRY(interrupt_check());
        TRY(fs_read_exactly(file, start, chunk, size));
        Str output = {stream ? chunk + CHUNK_BYTES : chunk, size};
        if (stream)
            TRY(error_prefix(decompressor_run(stream, &unused, chunk + CHUNK_BYTES, CHUNK_BYTES, &output.len), "%s",
                             shown(dfs, entry->path)));
        TRY(print(dfs, output));
        start += size - unused.len;
        more = size > 0 || output.len > 0;
    }
    arena_rewind(dfs->arena, mark);
    return NULL;
}

static Error *dfs_cat(DfsRun *dfs, const FsEntry *entry) {
    return print_range(dfs, entry, 0, entry->size, CODEC_NONE);
}

static Error *dfs_text(DfsRun *dfs, const FsEntry *entry) {
    return print_range(dfs, entry, 0, entry->size, codec_of_path(entry->path));
}

static Error *dfs_head(DfsRun *dfs, const FsEntry *entry) {
    return print_range(dfs, entry, 0, MIN_OF(entry->size, (uint64_t)PREVIEW_BYTES), CODEC_NONE);
}

static Error *dfs_tail(DfsRun *dfs, const FsEntry *entry) {
    return print_range(dfs, entry, entry->size - MIN_OF(entry->size, (uint64_t)PREVIEW_BYTES), entry->size, CODEC_NONE);
}

/* Changing. */

static Error *check_deletable(const DfsRun *dfs, Str path) {
    bool inside;
    TRY(warehouse_holds(dfs->context->warehouse, dfs->arena, path, &inside));
    return inside ? NULL
                  : error_new(ERROR_SEMANTIC, "refusing to remove or replace %s: dfs does that only below its own /",
                              shown(dfs, path));
}

static Error *already_exists(const DfsRun *dfs, Str path) {
    return error_new(ERROR_SEMANTIC, "%s already exists", shown(dfs, path));
}

static Error *dfs_mkdir(DfsRun *dfs, const FsEntry *entry) {
    if (entry->kind != FS_MISSING && !has_flag(dfs, 'p')) return already_exists(dfs, entry->path);
    return fs_make_folders(entry->path.ptr);
}

static Error *dfs_touchz(DfsRun *dfs, const FsEntry *entry) {
    if (entry->size > 0 || entry->kind > FS_FILE) return already_exists(dfs, entry->path);
    TRY(fs_make_folders(path_parent(dfs->arena, entry->path).ptr));
    return fs_append_file(entry->path.ptr, STR(""));
}

static Error *dfs_rm(DfsRun *dfs, const FsEntry *entry) {
    if (entry->kind == FS_FOLDER && !has_flag(dfs, 'r') && !has_flag(dfs, 'R'))
        return error_hint(error_new(ERROR_SEMANTIC, "%s is a folder", shown(dfs, entry->path)), "use -rm -r");
    TRY(check_deletable(dfs, entry->path));
    TRY(transaction_remove_file(dfs->transaction, entry->path, NULL));
    buffer_format(&dfs->output, "Deleted %s\n", shown(dfs, entry->path));
    return NULL;
}

static Error *dfs_rmdir(DfsRun *dfs, const FsEntry *entry) {
    TRY(check_deletable(dfs, entry->path));
    return fs_prune(entry->path.ptr) ? NULL : error_system("cannot remove the folder %s", shown(dfs, entry->path));
}

/* Where a source goes: into the target if that is a folder, and else to the target's own name. */
static Error *find_destination(const DfsRun *dfs, const FsEntry *source, FsEntry *out) {
    TRY(fs_stat(dfs->target.ptr, out));
    if (out->kind == FS_FOLDER)
        TRY(fs_stat(path_join(dfs->arena, dfs->target, source->name).ptr, out));
    else if (dfs->source_count > 1)
        return error_new(ERROR_SEMANTIC, "%s is not a folder", shown(dfs, dfs->target));
    Str from, to;
    TRY(fs_canonical(dfs->arena, source->path, &from));
    TRY(fs_canonical(dfs->arena, out->path, &to));
    if (path_within(to, from))
        return error_new(ERROR_SEMANTIC, "cannot put %s inside itself", shown(dfs, source->path));
    if (out->kind == FS_MISSING) return NULL;
    bool replace = has_flag(dfs, 'f') && out->kind == FS_FILE && source->kind == FS_FILE;
    return replace ? check_deletable(dfs, out->path) : already_exists(dfs, out->path);
}

static Error *dfs_cp(DfsRun *dfs, const FsEntry *source) {
    FsEntry destination;
    TRY(find_destination(dfs, source, &destination));
    if (destination.kind != FS_MISSING) TRY(transaction_remove_file(dfs->transaction, destination.path, NULL));
    return transaction_copy_file(dfs->transaction, source, destination.path);
}

static Error *dfs_mv(DfsRun *dfs, const FsEntry *source) {
    FsEntry destination;
    TRY(check_deletable(dfs, source->path));
    TRY(find_destination(dfs, source, &destination));
    transaction_move_file(dfs->transaction, source->path, destination.path);
    return NULL;
}

static Error *dfs_ignore(DfsRun *dfs, const FsEntry *entry) {
    context_notice(
        dfs->context, NOTICE_INFO,
        str_format(dfs->arena, "%s is unchanged: dfs has no owners, permissions or replicas", shown(dfs, entry->path)));
    return NULL;
}

/* The commands. */

enum {
    TAKES_TARGET = 1, /* the last argument is where the others go */
    LOCAL_SOURCES = 2,
    LOCAL_TARGET = 4,
    MAKES_PATHS = 8,  /* its arguments are not globs, and need not exist */
    TAKES_VALUE = 16, /* the first argument is not a path */
    COMMITS = 32,     /* it happens wholly or not at all, between queries */
};

typedef struct {
    const char *name;
    Error *(*run)(DfsRun *dfs, const FsEntry *entry); /* for each path that the arguments match */
    const char *flags, *implied_flags;
    unsigned shape;
} FileCommand;

static const FileCommand file_commands[] = {
    {"-ls", dfs_ls, "RdhC", "", 0},
    {"-lsr", dfs_ls, "", "R", 0},
    {"-du", dfs_du, "sh", "", 0},
    {"-dus", dfs_du, "", "s", 0},
    {"-count", dfs_count, "h", "", 0},
    {"-cat", dfs_cat, "", "", 0},
    {"-text", dfs_text, "", "", 0},
    {"-head", dfs_head, "", "", 0},
    {"-tail", dfs_tail, "", "", 0},
    {"-mkdir", dfs_mkdir, "p", "", MAKES_PATHS},
    {"-touchz", dfs_touchz, "", "", MAKES_PATHS},
    {"-rm", dfs_rm, "rRf", "", COMMITS},
    {"-rmr", dfs_rm, "f", "r", COMMITS},
    {"-rmdir", dfs_rmdir, "", "", 0},
    {"-cp", dfs_cp, "f", "", COMMITS | TAKES_TARGET},
    {"-put", dfs_cp, "f", "", COMMITS | TAKES_TARGET | LOCAL_SOURCES},
    {"-copyFromLocal", dfs_cp, "f", "", COMMITS | TAKES_TARGET | LOCAL_SOURCES},
    {"-get", dfs_cp, "", "", COMMITS | TAKES_TARGET | LOCAL_TARGET},
    {"-copyToLocal", dfs_cp, "", "", COMMITS | TAKES_TARGET | LOCAL_TARGET},
    {"-mv", dfs_mv, "", "", COMMITS | TAKES_TARGET},
    {"-chmod", dfs_ignore, "R", "", TAKES_VALUE},
    {"-chown", dfs_ignore, "R", "", TAKES_VALUE},
    {"-chgrp", dfs_ignore, "R", "", TAKES_VALUE},
    {"-setrep", dfs_ignore, "Rw", "", TAKES_VALUE},
};

static Error *find_command(Arena *arena, StrList words, const FileCommand **out) {
    StrList names = {0};
    for (*out = file_commands; *out < file_commands + COUNT_OF(file_commands); ++*out) {
        if (words.count > 0 && str_is(words.at[0], (*out)->name)) return NULL;
        LIST_PUSH(arena, &names, str_from((*out)->name));
    }
    Error *error = words.count ? error_new(ERROR_UNSUPPORTED, "dfs %.*s is not supported", STR_ARG(words.at[0]))
                               : error_new(ERROR_SYNTAX, "dfs needs a command");
    return error_hint(error, "the commands are %s", str_join(arena, names, " ").ptr);
}

/* Takes the command's name and flags off the front of the words. */
static Error *take_flags(DfsRun *dfs, const FileCommand *command, StrList *words) {
    buffer_add(&dfs->flags, str_from(command->implied_flags));
    for (words->at++, words->count--; words->count > 0 && str_starts_with(words->at[0], STR("-"));
         words->at++, words->count--) {
        Str word = words->at[0];
        if (str_is(word, "-skipTrash")) continue;
        for (size_t i = 1; i < word.len; i++)
            if (!strchr(command->flags, word.ptr[i]))
                return error_new(ERROR_SYNTAX, "dfs %s has no option %.*s", command->name, STR_ARG(word));
        buffer_add(&dfs->flags, word);
    }
    return NULL;
}

static Error *path_of(const DfsRun *dfs, Str typed, bool local, Str *out) {
    TRY(warehouse_locate(dfs->context->warehouse, dfs->arena, typed, local, out));
    *out = warehouse_path(dfs->context->warehouse, dfs->arena, *out);
    return NULL;
}

static Error *expand(const DfsRun *dfs, const FileCommand *command, Str word, FsEntryList *all) {
    FsEntry entry;
    FsEntryList matches = {&entry, 1, 1};
    if (command->shape & MAKES_PATHS) {
        TRY(path_of(dfs, word, false, &word));
        TRY(fs_stat(word.ptr, &entry));
    } else {
        TRY(warehouse_glob(dfs->context->warehouse, dfs->arena, word, command->shape & LOCAL_SOURCES, &matches));
    }
    if (matches.count == 0 && !(command->run == dfs_rm && has_flag(dfs, 'f')))
        return error_new(ERROR_SEMANTIC, "%.*s: no such file or folder", STR_ARG(word));
    for (size_t i = 0; i < matches.count; i++) LIST_PUSH(dfs->arena, all, matches.at[i]);
    return NULL;
}

Error *command_dfs(Context *context, const Statement *statement) {
    Arena *arena = context->arena;
    DfsRun dfs = {context, arena, .flags.arena = arena, .output.arena = arena};
    StrList words = statement->words;
    const FileCommand *command;
    TRY(find_command(arena, words, &command));
    TRY(take_flags(&dfs, command, &words));

    if (words.count == 0 && command->run == dfs_ls) words = (StrList){arena_copy(arena, &STR("."), sizeof(Str)), 1, 1};
    size_t first = command->shape & TAKES_VALUE ? 1 : 0;
    bool needs_target = command->shape == (COMMITS | TAKES_TARGET); /* -put and -get default to the current folder */
    if (words.count <= first + needs_target)
        return error_new(ERROR_SYNTAX, "dfs %s needs more arguments", command->name);
    if (command->shape & TAKES_TARGET)
        TRY(path_of(&dfs, words.count > 1 ? words.at[--words.count] : STR("."), command->shape & LOCAL_TARGET,
                    &dfs.target));

    FsEntryList entries = {0};
    if (command->shape & COMMITS) TRY(command_begin(context, NULL, NULL, &dfs.transaction));
    for (size_t i = first; i < words.count; i++) TRY(expand(&dfs, command, words.at[i], &entries));
    dfs.source_count = entries.count;
    for (size_t i = 0; i < entries.count; i++) TRY(command->run(&dfs, &entries.at[i]));
    if (dfs.transaction) TRY(transaction_commit(dfs.transaction));
    return print(&dfs, buffer_str(&dfs.output));
}
