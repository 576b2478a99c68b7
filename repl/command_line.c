#include "repl/command_line.h"

#include "base/os/path.h"
#include "base/text/scan.h"
#include "repl/script/beeline.h"

#include <getopt.h>
#include <stdlib.h>
#include <unistd.h>

/* clang-format off */
const char COMMAND_LINE_USAGE[] =
    "usage: hivelet [OPTION]...                  the hive> shell, or a pipe's script\n"
    "       hivelet [OPTION]... -e STATEMENTS\n"
    "       hivelet [OPTION]... -f FILE\n"
    "       hivelet [OPTION]... --test PATH...   run scripts beside their answers\n"
    "       hivelet [OPTION]... --check PATH...  find errors without running anything\n"
    "       hivelet [OPTION]... --serve          be a HiveServer2 for JDBC and Python\n"
    "       hivelet [OPTION]... --grade SHEET SUBMISSION...  mark students' answers\n"
    "       hivelet --learn [LESSON]             lessons on partitions and buckets\n"
    "\n"
    "  --root DIR             the warehouse (default: $HIVELET_ROOT, else\n"
    "                         ~/.local/share/hivelet)\n"
    "  --temp                 use a throwaway warehouse\n"
    "  --sample               start in a generated database, shop\n"
    "  --database NAME        start in this database\n"
    "  --hivevar NAME=VALUE   set ${NAME}; also -d and --define\n"
    "  --hiveconf NAME=VALUE  set a setting\n"
    "  --hive VERSION         follow the rules of Hive 2, 3 or 4\n"
    "  --strict               refuse what that Hive would refuse or answer otherwise\n"
    "  --restricted           allow no programs, and no files outside the warehouse\n"
    "  -i FILE                run FILE first, instead of ~/.hiverc\n"
    "  -S, --silent           leave out OK and timings\n"
    "  -v, --verbose          echo each statement\n"
    "  --force                go on after a statement fails\n"
    "  --outputformat FORMAT  plain, aligned, table, vertical, csv2, tsv2 or json\n"
    "  --showHeader[=false]   print the names of the columns, or do not\n"
    "  -u URL -n USER -p WORD Beeline's, for a URL of this machine only\n"
    "\n"
    "  --update               with --test: rewrite the answers that differ\n"
    "  --junit FILE           with --test or --check: also write a JUnit report\n"
    "  --host ADDRESS         with --serve: where to listen (default: 127.0.0.1)\n"
    "  --port N               with --serve: the port (default: 10000; 0 for any)\n"
    "  --password-file FILE   with --serve: the password for other users\n"
    "  --export-catalog       print DDL that registers the warehouse in Hive or Spark\n"
    "  --location-prefix URI  with --export-catalog: where dfs/ was copied to\n"
    "  --on-spark MASTER      run the queries and INSERTs of -e or -f on Spark\n"
    "  --function-reference   print the reference of the built-in functions\n"
    "  -H, --help, --version\n";
/* clang-format on */

typedef enum {
    FLAG_MODE,
    FLAG_SWITCH,   /* a bool field; like FLAG_ENABLES, it may be given as --flag=false */
    FLAG_TEXT,     /* a text field */
    FLAG_LIST,     /* a list field, for a flag that may be repeated */
    FLAG_ENABLES,  /* a setting that is true or false */
    FLAG_SETS,     /* any other setting */
    FLAG_ASSIGNS,  /* NAME=VALUE, where `setting` is put before the name */
    FLAG_ACCEPTED, /* one of Beeline's that has no meaning here */
} FlagKind;

typedef struct {
    const char *name;
    FlagKind kind;
    unsigned modes; /* a bit for each mode that it goes with; 0 for all */
    size_t target;  /* the mode, or the field's offset in CommandLine */
    const char *setting;
} FlagRow;

#define FIELD(name) .target = offsetof(CommandLine, name)
#define WITH(mode) (1U << (mode))

/* The modes' own rows come first, in order. */
static const FlagRow FLAGS[] = {
    {"test", FLAG_MODE, .target = MODE_TEST},
    {"check", FLAG_MODE, .target = MODE_CHECK},
    {"grade", FLAG_MODE, .target = MODE_GRADE},
    {"learn", FLAG_MODE, .target = MODE_LEARN},
    {"serve", FLAG_MODE, .target = MODE_SERVE},
    {"export-catalog", FLAG_MODE, .target = MODE_EXPORT_CATALOG},
    {"function-reference", FLAG_MODE, .target = MODE_FUNCTION_REFERENCE},
    {"help", FLAG_MODE, .target = MODE_HELP},
    {"version", FLAG_MODE, .target = MODE_VERSION},
    {"h", FLAG_MODE, .target = MODE_HELP},
    {"H", FLAG_MODE, .target = MODE_HELP},

    {"e", FLAG_LIST, FIELD(statements), .modes = WITH(MODE_STATEMENTS)},
    {"f", FLAG_TEXT, FIELD(file), .modes = WITH(MODE_STATEMENTS)},
    {"i", FLAG_LIST, FIELD(init_files), .modes = ~(WITH(MODE_LEARN) | WITH(MODE_SERVE))},
    {"root", FLAG_TEXT, FIELD(root)},
    {"temp", FLAG_SWITCH, FIELD(temp)},
    {"sample", FLAG_SWITCH, FIELD(sample), .modes = ~(WITH(MODE_LEARN) | WITH(MODE_CHECK) | WITH(MODE_SERVE))},
    {"restricted", FLAG_SWITCH, FIELD(restricted),
     .modes = ~(WITH(MODE_LEARN) | WITH(MODE_CHECK) | WITH(MODE_EXPORT_CATALOG))},
    {"database", FLAG_TEXT, FIELD(database)},
    {"S", FLAG_SWITCH, FIELD(silent)},
    {"silent", FLAG_SWITCH, FIELD(silent)},
    {"v", FLAG_SWITCH, FIELD(verbose)},
    {"verbose", FLAG_SWITCH, FIELD(verbose)},
    {"update", FLAG_SWITCH, FIELD(update), .modes = WITH(MODE_TEST)},
    {"junit", FLAG_TEXT, FIELD(junit), .modes = WITH(MODE_TEST) | WITH(MODE_CHECK)},
    {"host", FLAG_TEXT, FIELD(host), .modes = WITH(MODE_SERVE)},
    {"port", FLAG_TEXT, FIELD(port), .modes = WITH(MODE_SERVE)},
    {"password-file", FLAG_TEXT, FIELD(password_file), .modes = WITH(MODE_SERVE)},
    {"location-prefix", FLAG_TEXT, FIELD(location_prefix), .modes = WITH(MODE_EXPORT_CATALOG)},
    {"on-spark", FLAG_TEXT, FIELD(spark_master), .modes = WITH(MODE_STATEMENTS)},

    {"d", FLAG_ASSIGNS, .setting = "hivevar:"},
    {"define", FLAG_ASSIGNS, .setting = "hivevar:"},
    {"hivevar", FLAG_ASSIGNS, .setting = "hivevar:"},
    {"hiveconf", FLAG_ASSIGNS, .setting = ""},
    {"hive", FLAG_SETS, .setting = "hivelet.hive.version"},
    {"strict", FLAG_ENABLES, .setting = "hivelet.strict"},
    {"force", FLAG_ENABLES, .setting = "hive.cli.errors.ignore"},
    {"outputformat", FLAG_SETS, .setting = "hivelet.output.format"},
    {"showHeader", FLAG_ENABLES, .setting = "hive.cli.print.header"},

    {"u", FLAG_TEXT, FIELD(url), .modes = WITH(MODE_STATEMENTS)},
    {"n", FLAG_TEXT, FIELD(user)},
    {"p", FLAG_ACCEPTED, .modes = WITH(MODE_STATEMENTS)},
    {"w", FLAG_ACCEPTED, .modes = WITH(MODE_STATEMENTS)},
    {"color", FLAG_ACCEPTED, .modes = WITH(MODE_STATEMENTS)},
    {"fastConnect", FLAG_ACCEPTED, .modes = WITH(MODE_STATEMENTS)},
    {"incremental", FLAG_ACCEPTED, .modes = WITH(MODE_STATEMENTS)},
    {"maxWidth", FLAG_ACCEPTED, .modes = WITH(MODE_STATEMENTS)},
    {"showWarnings", FLAG_ACCEPTED, .modes = WITH(MODE_STATEMENTS)},
};

/* The flags of one letter again, for getopt, so that -Sv and -dname=value work. */
static const char LETTERS[] = ":e:f:i:d:u:n:p:w:SvhH";
enum { FIRST_LONG_FLAG = 256, DEFAULT_PORT = 10000 };

static const char *dashes(const FlagRow *flag) {
    return flag->name[1] ? "--" : "-";
}

static Error *take_flag(Arena *arena, CommandLine *options, const FlagRow *flag, const char *value) {
    void *field = (char *)options + flag->target;
    switch (flag->kind) {
    case FLAG_MODE:
        if (options->mode && options->mode != flag->target && MAX_OF(options->mode, flag->target) < MODE_HELP)
            return error_new(ERROR_SYNTAX, "--%s does not go with --%s", flag->name, FLAGS[options->mode - 1].name);
        options->mode = MAX_OF(options->mode, (RunMode)flag->target);
        break;
    case FLAG_SWITCH:
        if (!text_is_one_of(str_from(value), "true false"))
            return error_new(ERROR_SYNTAX, "--%s can be true or false, not '%s'", flag->name, value);
        *(bool *)field = str_is_nocase(str_from(value), "true");
        break;
    case FLAG_TEXT:
        if (*(const char **)field)
            return error_new(ERROR_SYNTAX, "%s%s can be given only once", dashes(flag), flag->name);
        *(const char **)field = value;
        break;
    case FLAG_LIST: LIST_PUSH(arena, (StrList *)field, str_from(value)); break;
    case FLAG_ENABLES:
    case FLAG_SETS: LIST_PUSH(arena, &options->settings, (Assignment){str_from(flag->setting), str_from(value)}); break;
    case FLAG_ASSIGNS: return assignment_add(arena, flag->setting, str_from(value), &options->settings);
    case FLAG_ACCEPTED: break;
    }
    return NULL;
}

static int argument_of(FlagKind kind) {
    if (kind == FLAG_MODE) return no_argument;
    return kind == FLAG_SWITCH || kind == FLAG_ENABLES || kind == FLAG_ACCEPTED ? optional_argument : required_argument;
}

static Error *read_flags(Arena *arena, int argc, char **argv, CommandLine *options) {
    struct option long_flags[COUNT_OF(FLAGS) + 1] = {0};
    for (size_t i = 0, count = 0; i < COUNT_OF(FLAGS); i++)
        if (FLAGS[i].name[1])
            long_flags[count++] =
                (struct option){FLAGS[i].name, argument_of(FLAGS[i].kind), NULL, FIRST_LONG_FLAG + (int)i};

    /* Hive takes its long flags with one dash too: -hiveconf. */
    bool given[COUNT_OF(FLAGS)] = {0};
    for (int code; (code = getopt_long_only(argc, argv, LETTERS, long_flags, NULL)) != -1;) {
        if (code == ':') return error_new(ERROR_SYNTAX, "%s needs a value", argv[optind - 1]);
        if (code == '?') return error_new(ERROR_SYNTAX, "unknown option %s", argv[optind - 1]);
        size_t row = code >= FIRST_LONG_FLAG ? (size_t)(code - FIRST_LONG_FLAG) : 0;
        while (code < FIRST_LONG_FLAG && (FLAGS[row].name[0] != code || FLAGS[row].name[1])) row++;
        given[row] = true;
        TRY(take_flag(arena, options, &FLAGS[row], optarg ? optarg : "true"));
    }
    for (int i = optind; i < argc; i++) LIST_PUSH(arena, &options->operands, str_from(argv[i]));

    for (const FlagRow *flag = FLAGS; flag < FLAGS + COUNT_OF(FLAGS) && options->mode < MODE_FUNCTION_REFERENCE;
         flag++) {
        if (!given[flag - FLAGS] || !flag->modes || flag->modes & WITH(options->mode)) continue;
        RunMode named = options->mode ? options->mode : (RunMode)__builtin_ctz(flag->modes);
        return error_new(ERROR_SYNTAX, "%s%s %s with --%s", dashes(flag), flag->name,
                         options->mode ? "does not go" : "goes", FLAGS[named - 1].name);
    }
    return NULL;
}

static Error *check_combination(CommandLine *options, bool as_beeline) {
    if (options->statements.count && options->file)
        return error_new(ERROR_SYNTAX, "-e and -f cannot be given together");
    if (options->statements.count > 1 && !as_beeline && !options->url)
        return error_new(ERROR_SYNTAX, "-e can be given only once");
    if (options->spark_master && !options->statements.count && !options->file)
        return error_new(ERROR_SYNTAX, "--on-spark needs -e or -f");

    bool takes_paths = options->mode == MODE_TEST || options->mode == MODE_CHECK || options->mode == MODE_GRADE;
    size_t most_operands = takes_paths ? SIZE_MAX : options->mode == MODE_LEARN;
    if (options->operands.count > most_operands)
        return error_hint(error_new(ERROR_SYNTAX, "unexpected argument '%s'", options->operands.at[most_operands].ptr),
                          "-f runs a file, and -e runs statements");
    if (options->mode == MODE_GRADE && options->operands.count < 2)
        return error_new(ERROR_SYNTAX, "--grade needs the sheet and at least one submission");
    if (takes_paths && options->operands.count == 0)
        return error_new(ERROR_SYNTAX, "--%s needs the path of a script, or of a folder of them",
                         FLAGS[options->mode - 1].name);

    int64_t port = DEFAULT_PORT;
    if (options->port && (!integer_parse(str_from(options->port), &port) || port < 0 || port > UINT16_MAX))
        return error_new(ERROR_SYNTAX, "--port needs a number from 0 to %d", UINT16_MAX);
    options->port_number = (int)port;
    return NULL;
}

static const char *environment(const char *name) {
    const char *value = getenv(name);
    return value && value[0] ? value : NULL;
}

static Error *choose_root(Arena *arena, CommandLine *options) {
    if (options->root && options->temp) return error_new(ERROR_SYNTAX, "--root and --temp cannot be given together");
    if (options->root && !options->root[0]) return error_new(ERROR_SYNTAX, "--root needs a folder");
    bool keeps_tables = options->mode == MODE_STATEMENTS || options->mode >= MODE_SERVE;
    if (!keeps_tables) options->root = NULL;
    if (!keeps_tables || options->root || options->temp || options->sample) return NULL;

    if (environment("HIVELET_ROOT"))
        options->root = environment("HIVELET_ROOT");
    else if (environment("XDG_DATA_HOME"))
        options->root = str_format(arena, "%s/hivelet", environment("XDG_DATA_HOME")).ptr;
    else if (environment("HOME"))
        options->root = str_format(arena, "%s/.local/share/hivelet", environment("HOME")).ptr;
    else
        return error_new(ERROR_SYNTAX, "HOME is not set, so give --root or --temp");
    return NULL;
}

/* Puts the settings that depend on the mode and the terminal before the flags' own settings, which thus win. */
static void add_default_settings(Arena *arena, CommandLine *options, bool as_beeline) {
    Str format = as_beeline                                      ? STR("table")
                 : options->interactive && isatty(STDOUT_FILENO) ? STR("aligned")
                                                                 : STR("plain");
    AssignmentList given = options->settings;
    for (size_t i = 0; i < given.count; i++)
        if (str_is(given.at[i].name, "hivelet.output.format")) format = given.at[i].value;
    bool header = options->interactive || options->mode == MODE_LEARN || !str_is_nocase(format, "plain");

    options->settings = (AssignmentList){0};
    LIST_PUSH(arena, &options->settings, (Assignment){STR("hivelet.output.format"), format});
    if (options->mode == MODE_CHECK)
        LIST_PUSH(arena, &options->settings, (Assignment){STR("hivelet.strict"), STR("true")});
    if (header) LIST_PUSH(arena, &options->settings, (Assignment){STR("hive.cli.print.header"), STR("true")});
    for (size_t i = 0; i < given.count; i++) LIST_PUSH(arena, &options->settings, given.at[i]);
}

static Error *follow_url(Arena *arena, CommandLine *options) {
    JdbcUrl url;
    TRY(beeline_parse_url(arena, str_from(options->url), &url));
    if (url.database.len && !options->database) options->database = url.database.ptr;
    for (size_t i = 0; i < url.assignments.count; i++) LIST_PUSH(arena, &options->settings, url.assignments.at[i]);
    return NULL;
}

Error *command_line_parse(Arena *arena, int argc, char **argv, CommandLine *out) {
    *out = (CommandLine){0};
    TRY(read_flags(arena, argc, argv, out));
    if (out->mode >= MODE_FUNCTION_REFERENCE) return NULL;

    bool as_beeline = out->mode == MODE_STATEMENTS && argc && str_is(path_name(str_from(argv[0])), "beeline");
    bool has_prompt = out->mode == MODE_LEARN || (out->mode == MODE_STATEMENTS && !out->statements.count && !out->file);
    out->interactive = has_prompt && isatty(STDIN_FILENO);
    TRY(check_combination(out, as_beeline));
    if (out->url) TRY(follow_url(arena, out));
    add_default_settings(arena, out, as_beeline);
    TRY(command_line_apply(out, settings_create(arena))); /* a bad setting is bad usage, in any mode */
    return choose_root(arena, out);
}

Error *command_line_apply(const CommandLine *options, Settings *settings) {
    TRY(assignments_apply(options->settings, settings));
    settings_keep(settings);
    return NULL;
}
