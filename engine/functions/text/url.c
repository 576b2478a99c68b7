#include "engine/functions/text/url.h"

#include "base/text/find.h"
#include "base/types/number.h"
#include "engine/functions/builtins.h"

/* Cuts the text at a mark, if it has one, and returns what follows that. */
static Str cut_after(Str *text, char mark) {
    Str rest = *text;
    str_split(&rest, mark, text);
    return rest;
}

/* False if the port is not a number. */
static bool parse_authority(Str authority, Url *url) {
    Str before = authority, host = cut_after(&before, '@');
    url->parts[URL_AUTHORITY] = authority;
    if (host.ptr)
        url->parts[URL_USERINFO] = before;
    else
        host = authority;

    /* An IPv6 address is in brackets, and has colons of its own. */
    size_t bracket = str_starts_with(host, STR("[")) ? text_find(host, 0, STR("]")) : 0;
    if (bracket == STR_NOT_FOUND) return false;
    size_t colon = MIN_OF(text_find(host, bracket, STR(":")), host.len);
    Str port = str_slice(host, MIN_OF(colon + 1, host.len), host.len);
    url->parts[URL_HOST] = str_slice(host, 0, colon);
    text_take_digits(&port);
    return port.len == 0;
}

Url url_parse(Str text) {
    static const char *const PROTOCOLS[] = {"http", "https", "ftp", "file", "mailto", "jar"};
    Url url = {.parts[URL_HOST] = STR("")};
    Str protocol = str_trim(text), rest = cut_after(&protocol, ':');
    for (size_t i = 0; i < COUNT_OF(PROTOCOLS); i++)
        if (str_is_nocase(protocol, PROTOCOLS[i])) url.parts[URL_PROTOCOL] = str_from(PROTOCOLS[i]);
    if (!rest.ptr || !url.parts[URL_PROTOCOL].ptr) return (Url){0};

    url.parts[URL_REF] = cut_after(&rest, '#');
    if (str_starts_with(rest, STR("//"))) {
        size_t end = 2;
        while (end < rest.len && rest.ptr[end] != '/' && rest.ptr[end] != '?') end++;
        if (!parse_authority(str_slice(rest, 2, end), &url)) return (Url){0};
        rest = str_slice(rest, end, rest.len);
    }

    url.parts[URL_FILE] = rest;
    url.parts[URL_QUERY] = cut_after(&rest, '?');
    url.parts[URL_PATH] = rest;
    return url;
}

Str url_part(const Url *url, Str name) {
    static const char *const NAMES[URL_PARTS] = {"PROTOCOL", "AUTHORITY", "USERINFO", "HOST",
                                                 "FILE",     "PATH",      "QUERY",    "REF"};
    for (size_t i = 0; i < URL_PARTS; i++)
        if (str_is(name, NAMES[i])) return url->parts[i];
    return (Str){0};
}

Str url_parameter(const Url *url, Str name) {
    for (Str rest = url->parts[URL_QUERY], key; str_split(&rest, '&', &key);) {
        Str value = cut_after(&key, '=');
        if (value.ptr && str_equal(key, name)) return value;
    }
    return (Str){0};
}

static Error *parse_url(Call *call) {
    FOR_EACH_ROW (row, call->rows) {
        Url url = url_parse(cell_str(call->args[0], row));
        Str name = cell_str(call->args[1], row), *found = &call->out->strs[row];
        if (call->arg_count == 2)
            *found = url_part(&url, name);
        else
            *found = str_is(name, "QUERY") ? url_parameter(&url, cell_str(call->args[2], row)) : (Str){0};
        if (!found->ptr) cell_set_null(call->out, row);
    }
    return NULL;
}

static const Function ROWS[] = {
    {"parse_url", "(string url, string part, [string key]) -> string", .kernel = parse_url,
     .help = "A part of a URL: PROTOCOL, AUTHORITY, USERINFO, HOST, FILE, PATH, QUERY or REF. With QUERY and a key, "
             "that parameter.",
     .example = {"parse_url('https://example.org/a?k=v#top', 'QUERY', 'k')", "v"}},
};

const FunctionGroup url_functions = FUNCTION_GROUP("JSON and URLs", ROWS);
