#include "repl/script/assignment.h"

Error *assignment_add(Arena *arena, const char *prefix, Str text, AssignmentList *list) {
    Str name = {0}, value = text;
    str_split(&value, '=', &name);
    if (name.len == 0 || !value.ptr) return error_new(ERROR_SYNTAX, "expected NAME=VALUE, not '%.*s'", STR_ARG(text));
    LIST_PUSH(arena, list, (Assignment){str_format(arena, "%s%.*s", prefix, STR_ARG(name)), value});
    return NULL;
}

Error *assignments_apply(AssignmentList list, Settings *settings) {
    for (size_t i = 0; i < list.count; i++) TRY(settings_set(settings, list.at[i].name, list.at[i].value));
    return NULL;
}
