#include "engine/session/session_internal.h"

#include "engine/session/variables.h"
#include "storage/catalog/warehouse.h"

static Error *print_setting(Context *context, Str name) {
    Str value;
    TRY(variable_get(context->settings, name.ptr, &value));
    if (!value.ptr && !strchr(name.ptr, ':'))
        value = settings_get(context->settings, str_format(context->arena, "hivevar:%s", name.ptr).ptr);
    Str line = value.ptr ? str_format(context->arena, "%s=%.*s\n", name.ptr, STR_ARG(value))
                         : str_format(context->arena, "%s is undefined\n", name.ptr);
    return context->client->print(context->client, line);
}

Error *set_statement(Context *context, const Statement *statement) {
    AstProperty setting = statement->setting;
    if (setting.value.ptr) {
        Str meant = settings_misspelt(context->settings, context->arena, setting.key);
        if (meant.len)
            context_notice(context, NOTICE_WARNING,
                           str_format(context->arena,
                                      "%s is no setting of Hive's, so it has no effect; did you mean %.*s?",
                                      setting.key.ptr, STR_ARG(meant)));
        return error_place(settings_set(context->settings, setting.key, setting.value), setting.span);
    }

    if (setting.key.ptr && !str_is(setting.key, "-v")) return print_setting(context, setting.key);
    StrList names = settings_names(context->settings, context->arena);
    for (size_t i = 0; i < names.count; i++)
        if (settings_get(context->settings, names.at[i].ptr).ptr) TRY(print_setting(context, names.at[i]));
    return NULL;
}

void reset_statement(Context *context, const Statement *statement) {
    if (statement->words.count == 0) settings_reset(context->settings, NULL);
    for (size_t i = 0; i < statement->words.count; i++) settings_reset(context->settings, statement->words.at[i].ptr);
}

/* Forgets the file with this path or name; with an empty one, all of them. */
static void forget_file(StrList *files, Str path) {
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++)
        if (path.len && !str_equal(path_name(files->at[i]), path_name(path))) files->at[kept++] = files->at[i];
    files->count = kept;
}

static Error *add_file(Context *context, Str typed, AstResourceKind kind, StrList *files) {
    Str location;
    bool local = str_find(typed, STR(":/")) == STR_NOT_FOUND || str_starts_with(typed, STR("file:"));
    if (kind == RESOURCE_JAR && str_starts_with(typed, STR("ivy:"))) {
        context_notice(context, NOTICE_INFO, STR("hivelet downloads no jars, so this one is not added"));
        return NULL;
    }
    TRY(warehouse_locate(context->warehouse, context->arena, typed, local, &location));
    Str path = str_copy(context->session->arena, warehouse_path(context->warehouse, context->arena, location));

    /* A job's jar is often missing on a laptop, and not needed: a macro stands in for its function. */
    FsEntry entry;
    TRY(fs_stat(path.ptr, &entry));
    if (entry.kind == FS_MISSING && kind != RESOURCE_JAR)
        return error_new(ERROR_SEMANTIC, "%.*s does not exist", STR_ARG(typed));
    if (entry.kind == FS_MISSING)
        context_notice(context, NOTICE_INFO,
                       str_format(context->arena, "%.*s does not exist, which matters only if a function needs it",
                                  STR_ARG(typed)));

    forget_file(files, path);
    LIST_PUSH(context->session->arena, files, path);
    return NULL;
}

Error *resource_statement(Context *context, const Statement *statement) {
    AstResourceCommand command = statement->resource;
    StrList no_archives = {0}, paths = command.paths;
    StrList *files = command.kind == RESOURCE_FILE  ? &context->session->added_files
                     : command.kind == RESOURCE_JAR ? &context->session->added_jars
                                                    : &no_archives;
    switch (command.action) {
    case RESOURCE_ADD:
        if (paths.count == 0) return error_new(ERROR_SYNTAX, "expected the path of what to add");
        if (command.kind == RESOURCE_ARCHIVE)
            return error_hint(error_new(ERROR_UNSUPPORTED, "ADD ARCHIVE is not supported"),
                              "unpack it, and use ADD FILE");
        for (size_t i = 0; i < paths.count; i++) TRY(add_file(context, paths.at[i], command.kind, files));
        break;
    case RESOURCE_LIST:
        for (size_t i = 0; i < files->count; i++)
            TRY(context->client->print(context->client, str_format(context->arena, "%s\n", files->at[i].ptr)));
        break;
    case RESOURCE_DELETE:
        if (paths.count == 0) forget_file(files, STR(""));
        for (size_t i = 0; i < paths.count; i++) forget_file(files, paths.at[i]);
        break;
    }
    return NULL;
}
