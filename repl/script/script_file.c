#include "repl/script/script_file.h"

#include "base/limits.h"
#include "base/os/fs.h"
#include "base/text/charset.h"
#include "base/text/scan.h"
#include "parser/script.h"

#include <sys/stat.h>
#include <unistd.h>

/* Folders can be linked in a circle. */
enum { MOST_FOLDER_DEPTH = 32 };

Error *script_read(Arena *arena, const char *path, Script *out) {
    Str text;
    TRY(fs_read_file(arena, path, LIMIT_SCRIPT_BYTES, &text));

    bool little_endian = str_starts_with(text, STR("\xff\xfe"));
    if (little_endian || str_starts_with(text, STR("\xfe\xff"))) {
        Charset *charset;
        Buffer decoded = {.arena = arena};
        TRY(charset_open(arena, little_endian ? STR("UTF-16LE") : STR("UTF-16BE"), CHARSET_DECODE, &charset));
        charset_convert(charset, &text, true, &decoded);
        text = buffer_str(&decoded);
    }
    *out = (Script){.name = path, .text = script_normalise(arena, text)};
    return NULL;
}

Error *script_enter_folder(Arena *arena, const Script *script) {
    Str path;
    TRY(fs_canonical(arena, str_from(script->name), &path));
    if (chdir(path_parent(arena, path).ptr) == 0) return NULL;
    return error_system("cannot enter the folder of %s", script->name);
}

size_t script_line(const Script *script, const char *at) {
    size_t line = script->lines_before + 1;
    for (const char *c = script->text.ptr; c < at && (c = memchr(c, '\n', (size_t)(at - c))); c++) line++;
    return line;
}

Str script_line_before(const Script *script, const char *at) {
    const char *feed = memrchr(script->text.ptr, '\n', (size_t)(at - script->text.ptr));
    const char *start = feed ? feed + 1 : script->text.ptr;
    return (Str){start, (size_t)(at - start)};
}

void script_advance(Script *script, Str passed) {
    const char *feed = passed.len ? memrchr(passed.ptr, '\n', passed.len) : NULL;
    if (!feed) return;
    script->lines_before = script_line(script, feed);
    script->text = str_slice(script->text, (size_t)(feed + 1 - script->text.ptr), script->text.len);
}

static bool is_script_name(Str name) {
    const char *dot = memrchr(name.ptr, '.', name.len);
    return dot &&
           text_is_one_of(str_slice(name, (size_t)(dot - name.ptr), name.len), ".hql .sql .q .hive .hiveql .ddl");
}

static Error *has_answers(Arena *arena, const char *path, bool *out) {
    ArenaMark mark = arena_mark(arena);
    Script script;
    TRY(script_read(arena, path, &script));
    *out = str_find(script.text, STR("-->")) != STR_NOT_FOUND;
    arena_rewind(arena, mark);
    return NULL;
}

static Error *find_below(Arena *arena, const char *folder, bool follows_links, int depth, ScriptPathList *out) {
    if (depth == MOST_FOLDER_DEPTH)
        return error_new(ERROR_LIMIT, "%s is more than %d folders deep", folder, MOST_FOLDER_DEPTH);
    FsEntryList entries = {0};
    TRY(fs_list(arena, folder, &entries));
    for (const FsEntry *entry = entries.at; entry < entries.at + entries.count; entry++) {
        if (entry->name.ptr[0] == '.') continue;
        struct stat own;
        bool is_script = entry->kind == FS_FILE && is_script_name(entry->name);
        if (entry->kind == FS_FOLDER && (follows_links || (lstat(entry->path.ptr, &own) == 0 && S_ISDIR(own.st_mode))))
            TRY(find_below(arena, entry->path.ptr, follows_links, depth + 1, out));
        else
            LIST_PUSH(arena, out, (ScriptPath){entry->path, is_script ? PATH_SCRIPT : PATH_OTHER});
    }
    return NULL;
}

Error *script_find(Arena *arena, StrList paths, bool follows_links, ScriptPathList *out) {
    for (size_t i = 0; i < paths.count; i++) {
        FsEntry entry;
        TRY(fs_stat(paths.at[i].ptr, &entry));
        if (entry.kind == FS_MISSING) return error_new(ERROR_SEMANTIC, "%s does not exist", paths.at[i].ptr);
        if (entry.kind == FS_FOLDER)
            TRY(find_below(arena, paths.at[i].ptr, follows_links, 0, out));
        else
            LIST_PUSH(arena, out, (ScriptPath){paths.at[i], PATH_NAMED});
    }
    return NULL;
}

Error *script_find_tests(Arena *arena, StrList paths, bool named_are_tests, StrList *tests, StrList *jobs) {
    ScriptPathList found = {0};
    TRY(script_find(arena, paths, true, &found));
    for (const ScriptPath *each = found.at; each < found.at + found.count; each++) {
        bool is_test = named_are_tests;
        if (each->kind == PATH_SCRIPT) TRY(has_answers(arena, each->path.ptr, &is_test));
        if (each->kind != PATH_OTHER) LIST_PUSH(arena, is_test ? tests : jobs, each->path);
    }
    return NULL;
}
