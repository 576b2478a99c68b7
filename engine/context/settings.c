#include "engine/context/settings.h"

#include "base/hash_index.h"
#include "base/limits.h"
#include "base/os/system.h"
#include "base/types/datetime.h"

#include <assert.h>

typedef enum { SETTING_TEXT, SETTING_BOOL, SETTING_INT, SETTING_SIZE, SETTING_DURATION, SETTING_TIMESTAMP } SettingKind;

typedef struct {
    const char *name;
    SettingKind kind;
    const char *fallback, *help;
    int64_t least, most; /* of an int or a size */
    const char *choices; /* of text, separated by |; NULL for any */
} SettingRow;

#define AS_TEXT(number) #number
#define NUMBER_TEXT(macro) AS_TEXT(macro)
#define BOOL(name, fallback, help)                                                                                     \
    { name, SETTING_BOOL, fallback, help, 0, 0, NULL }
#define INT(name, fallback, least, most, help)                                                                         \
    { name, SETTING_INT, fallback, help, least, most, NULL }
#define SIZE(name, fallback, least, help)                                                                              \
    { name, SETTING_SIZE, fallback, help, least, INT64_MAX, NULL }
#define TEXT(name, fallback, choices, help)                                                                            \
    { name, SETTING_TEXT, fallback, help, 0, 0, choices }

static const SettingRow ROWS[] = {
    INT("hivelet.threads", "0", 0, LIMIT_THREADS, "Worker threads; 0 for one on each core"),
    SIZE("hivelet.memory.limit", "0", 0, "Memory used before spilling to disk; 0 for half of what is available"),
    INT("hivelet.batch.rows", "1024", 1, 65536, "Rows that a scan puts in one batch"),
    SIZE("hivelet.split.size", "4m", 1, "The piece of a file that one worker reads"),
    BOOL("hivelet.optimize", "true", "Optimise plans; answers are the same either way"),
    BOOL("hivelet.optimize.bucketwise", "true", "Run GROUP BY, DISTINCT and windows bucket by bucket"),
    INT("hivelet.bucketing.version", "1", 1, 2, "The bucket hash of new tables: 1 as in Hive 2, 2 as in Hive 3 and 4"),
    TEXT("hivelet.hive.version", NULL, "2|3|4", "Take that version of Hive's rules and defaults"),
    BOOL("hivelet.strict", "false", "Fail wherever Hive would refuse a statement or answer otherwise"),
    BOOL("hivelet.load.check", "true", "Check and tidy text files in LOAD DATA"),
    BOOL("hivelet.insert.check", "true", "Refuse to write a value that the table would read back as another"),
    INT("hivelet.lock.timeout", "60", 0, INT32_MAX, "Seconds to wait for another session's lock"),
    TEXT("hivelet.output.format", "plain", "plain|aligned|table|vertical|csv2|tsv2|json", "How rows are printed"),
    SIZE("hivelet.server.spool.limit", "1g", 1, "Disk that a server's results may take before statements wait"),

    BOOL("hive.cli.print.header", "false", "Print the names of the columns before the rows"),
    BOOL("hive.cli.print.current.db", "false", "Show the current database in the prompt"),
    BOOL("hive.cli.errors.ignore", "false", "Go on with a script after a statement fails"),
    BOOL("hive.resultset.use.unique.column.names", "true", "Name the columns of * as table.column"),
    BOOL("hive.variable.substitute", "true", "Replace ${name} in statements"),
    {"hive.test.currenttimestamp", SETTING_TIMESTAMP, NULL, "A fixed current_timestamp and current_date", 0, 0, NULL},
    TEXT("hive.local.time.zone", "LOCAL", NULL, "The session's time zone; LOCAL for that of TZ"),
    TEXT("hive.datetime.formatter", "DATETIME", "DATETIME|SIMPLE", "Which of Java's kinds of date pattern is meant"),
    TEXT("hive.datetime.formatter.resolver.style", "SMART", "SMART|STRICT|LENIENT",
         "How out-of-range date fields parse"),
    INT("mapreduce.task.timeout", "600000", 0, INT32_MAX,
        "Milliseconds that a Java function may take over one batch; 0 for no limit"),
    BOOL("hive.int.timestamp.conversion.in.seconds", "false",
         "Cast integers to timestamps as seconds, not milliseconds"),
    BOOL("hive.strict.timestamp.conversion", "true", "Refuse casts between numbers and dates or timestamps"),
    BOOL("hive.strict.checks.type.safety", "false",
         "Refuse to compare a bigint or decimal with text, or a bigint with a double"),

    TEXT("hive.mapred.mode", NULL, NULL, "strict turns every hive.strict.checks.* on, and any other word off"),
    {"hive.query.timeout.seconds", SETTING_DURATION, "0", "Cancel a statement that runs for longer; 0 for no limit", 0,
     INT64_MAX, NULL},
    BOOL("hive.strict.checks.orderby.no.limit", "false", "Refuse ORDER BY without LIMIT"),
    BOOL("hive.strict.checks.cartesian.product", "false", "Refuse a join without a key"),
    BOOL("hive.strict.checks.no.partition.filter", "false", "Refuse to read all the partitions of a table"),
    BOOL("hive.default.nulls.last", "true", "ORDER BY treats NULL as the largest value"),
    BOOL("hive.groupby.position.alias", "false", "GROUP BY 1 means the first column"),
    BOOL("hive.orderby.position.alias", "true", "ORDER BY 1 means the first column"),
    BOOL("hive.groupby.orderby.position.alias", "false", "GROUP BY 1 and ORDER BY 1 both mean the first column"),
    TEXT("hive.support.quoted.identifiers", "column", "column|none", "With none, a name in backquotes is a pattern"),
    INT("mapred.reduce.tasks", "-1", -1, LIMIT_BUCKETS, "Reducers, and so files, of DISTRIBUTE BY and SORT BY"),

    TEXT("hive.metastore.warehouse.dir", "/user/hive/warehouse", NULL, "Where new tables and databases go"),
    TEXT("hive.default.fileformat", "TextFile", NULL, "The format of a table without STORED AS"),
    BOOL("hive.create.as.acid", "false", "New managed ORC tables are transactional"),
    BOOL("hive.merge.cardinality.check", "true", "MERGE fails if a row matches several rows of its source"),
    BOOL("hive.exec.drop.ignorenonexistent", "true", "DROP of something that is missing succeeds"),
    BOOL("hive.display.partition.cols.separately", "true", "DESCRIBE lists partition columns again on their own"),
    TEXT("hive.msck.path.validation", "throw", "throw|skip|ignore",
         "What MSCK does with a folder that is no partition"),
    BOOL("hive.exec.schema.evolution", "true", "ALTER TABLE may not move the columns of an ORC table"),
    BOOL("hive.metastore.disallow.incompatible.col.type.changes", "true",
         "ALTER TABLE may only widen the type of a column"),
    TEXT("hive.exec.default.partition.name", "__HIVE_DEFAULT_PARTITION__", NULL,
         "The partition that NULL and empty values are written to"),

    BOOL("hive.exec.dynamic.partition", "true", "Allow dynamic partitions"),
    TEXT("hive.exec.dynamic.partition.mode", "nonstrict", NULL, "With strict, one partition column must be static"),
    INT("hive.exec.max.dynamic.partitions", NUMBER_TEXT(LIMIT_DYNAMIC_PARTITIONS), 0, INT64_MAX,
        "Most partitions that one statement writes"),
    INT("hive.exec.max.created.files", NUMBER_TEXT(LIMIT_CREATED_FILES), 0, INT64_MAX,
        "Most files that one statement writes"),
    BOOL("hive.enforce.bucketing", "true", "Accepted; rows always go to their buckets"),
    BOOL("hive.exec.compress.output", "false", "Compress the text files that are written"),
    TEXT("mapreduce.output.fileoutputformat.compress.codec", NULL, NULL,
         "The codec of compressed text files, by its class name"),
    TEXT("orc.compress", NULL, NULL, "The codec of ORC files, unless the table names one"),
    TEXT("parquet.compression", NULL, NULL, "The codec of Parquet files, unless the table names one"),
    TEXT("hive.exec.orc.default.compress", NULL, NULL, "The older name of orc.compress, which wins"),
    TEXT("avro.output.codec", NULL, NULL, "The codec of Avro files, when hive.exec.compress.output is on"),
    TEXT("hive.default.rcfile.serde", NULL, NULL, "The SerDe of STORED AS RCFILE, by its class name"),
    BOOL("orc.force.positional.evolution", "true", "Match the columns of ORC files by position, not by name"),
    BOOL("parquet.column.index.access", "false", "Match the columns of Parquet files by position, not by name"),
    TEXT("textinputformat.record.delimiter", NULL, NULL, "Text is not read if this is anything but a line break"),
    BOOL("hive.lazysimple.extended_boolean_literal", "false", "Text files may hold booleans as t, f, 1 and 0"),

    BOOL("hive.tez.bucket.pruning", "true", "Read only the buckets that can match key = value"),
    BOOL("hive.optimize.bucketmapjoin", "true", "Join bucket against bucket"),
    BOOL("hive.auto.convert.sortmerge.join", "true", "Merge buckets that are sorted on the join key"),
    BOOL("hive.auto.convert.join", "true", "Hold a small table in memory to join it (a map join)"),
    SIZE("hive.mapjoin.smalltable.filesize", "25000000", -1, "The largest table that counts as small"),
};

/* The defaults under hivelet.hive.version, which are those of Hive 2.3, 3.1 and 4.0. */
enum { OLDEST_HIVE = 2, NEWEST_HIVE = 4 };
static const struct {
    const char *name, *by_version[NEWEST_HIVE - OLDEST_HIVE + 1];
} PRESETS[] = {
    {"hivelet.bucketing.version", {"1", "2", "2"}},
    {"hive.default.nulls.last", {"false", "false", "true"}},
    {"hive.datetime.formatter", {"SIMPLE", "SIMPLE", "DATETIME"}},
    {"hive.strict.timestamp.conversion", {"false", "false", "true"}},
    {"hive.strict.checks.type.safety", {"true", "true", "true"}},
    {"hive.strict.checks.cartesian.product", {"true", "false", "false"}},
    {"hive.exec.dynamic.partition.mode", {"strict", "strict", "nonstrict"}},
    {"hive.exec.max.dynamic.partitions", {"1000", "1000", "1000"}},
    {"hive.exec.max.created.files", {"100000", "100000", "100000"}},
};

/* Settings of Hive's that scripts often have, and that have no effect here. They are listed for settings_misspelt. */
static const char WELL_KNOWN[] =
    "hive.exec.max.dynamic.partitions.pernode hive.exec.parallel hive.exec.parallel.thread.number "
    "hive.exec.reducers.max hive.exec.reducers.bytes.per.reducer hive.exec.compress.intermediate "
    "hive.exec.mode.local.auto hive.execution.engine hive.enforce.sorting hive.map.aggr hive.groupby.skewindata "
    "hive.optimize.skewjoin hive.optimize.bucketmapjoin.sortedmerge hive.merge.mapfiles hive.merge.mapredfiles "
    "hive.merge.tezfiles hive.support.concurrency hive.txn.manager hive.vectorized.execution.enabled "
    "hive.cbo.enable hive.stats.autogather hive.fetch.task.conversion";

/* Hadoop renamed its settings, and scripts use both names. */
static const struct {
    const char *other, *name;
} SYNONYMS[] = {
    {"mapreduce.job.reduces", "mapred.reduce.tasks"},
    {"mapred.output.compression.codec", "mapreduce.output.fileoutputformat.compress.codec"},
};

typedef struct {
    Str value, kept; /* as set, and what RESET returns to; ptr is NULL for the default */
} SettingValue;

struct Settings {
    Arena *arena;
    StrSet names; /* those of ROWS, in order, and then the rest */
    LIST(SettingValue) values;
    bool capped;
};

static Str plain_name(Str name) {
    if (str_starts_with(name, STR("hiveconf:"))) name = str_slice(name, strlen("hiveconf:"), name.len);
    for (size_t i = 0; i < COUNT_OF(SYNONYMS); i++)
        if (str_is(name, SYNONYMS[i].other)) return str_from(SYNONYMS[i].name);
    return name;
}

static size_t find(const Settings *settings, Str name) {
    return str_set_find(&settings->names, plain_name(name));
}

static size_t add(Settings *settings, Str name) {
    LIST_PUSH(settings->arena, &settings->values, (SettingValue){0});
    return str_set_add(settings->arena, &settings->names, name);
}

Settings *settings_create(Arena *arena) {
    Settings *settings = ARENA_NEW(arena, Settings);
    settings->arena = arena;
    for (size_t i = 0; i < COUNT_OF(ROWS); i++) add(settings, str_from(ROWS[i].name));
    return settings;
}

static Str default_of(const Settings *settings, const SettingRow *row) {
    Str version = settings->values.at[find(settings, STR("hivelet.hive.version"))].value;
    for (size_t i = 0; version.len && i < COUNT_OF(PRESETS); i++)
        if (strcmp(PRESETS[i].name, row->name) == 0)
            return str_from(PRESETS[i].by_version[settings_hive_version(settings) - OLDEST_HIVE]);
    return row->fallback ? str_from(row->fallback) : (Str){0};
}

Str settings_get(const Settings *settings, const char *name) {
    size_t at = find(settings, str_from(name));
    if (at == STR_NOT_FOUND) return (Str){0};
    Str value = settings->values.at[at].value;
    return value.ptr || at >= COUNT_OF(ROWS) ? value : default_of(settings, &ROWS[at]);
}

int settings_hive_version(const Settings *settings) {
    Str version = settings->values.at[find(settings, STR("hivelet.hive.version"))].value;
    return version.len ? version.ptr[0] - '0' : NEWEST_HIVE;
}

bool settings_bool(const Settings *settings, const char *name) {
    assert(find(settings, str_from(name)) < COUNT_OF(ROWS));
    return str_is_nocase(settings_get(settings, name), "true");
}

/* The units that may follow a number. */
static const struct {
    SettingKind kind;
    const char *spellings;
    int64_t factor;
} UNITS[] = {
    {SETTING_INT, "", 1},
    {SETTING_SIZE, "|b", 1},
    {SETTING_SIZE, "k|kb", INT64_C(1) << 10},
    {SETTING_SIZE, "m|mb", INT64_C(1) << 20},
    {SETTING_SIZE, "g|gb", INT64_C(1) << 30},
    {SETTING_SIZE, "t|tb", INT64_C(1) << 40},
    {SETTING_DURATION, "ms|msec|msecs", CLOCK_MILLISECOND},
    {SETTING_DURATION, "|s|sec|secs|second|seconds", CLOCK_SECOND},
    {SETTING_DURATION, "m|min|mins|minute|minutes", 60 * CLOCK_SECOND},
    {SETTING_DURATION, "h|hour|hours", 3600 * CLOCK_SECOND},
    {SETTING_DURATION, "d|day|days", 86400 * CLOCK_SECOND},
};

static bool is_one_of(const char *choices, Str value) {
    for (Str rest = str_from(choices), choice; str_split(&rest, '|', &choice);)
        if (str_equal_nocase(choice, value)) return true;
    return false;
}

/* Digits with a sign and a unit, within the row's range. */
static bool parse_number(const SettingRow *row, Str text, int64_t *out) {
    Str unit = text;
    text_take_sign(&unit);
    text_take_digits(&unit);
    if (!integer_parse(str_slice(text, 0, text.len - unit.len), out)) return false;

    for (size_t i = 0; i < COUNT_OF(UNITS); i++)
        if (UNITS[i].kind == row->kind && is_one_of(UNITS[i].spellings, unit))
            return !__builtin_mul_overflow(*out, UNITS[i].factor, out) && *out >= row->least && *out <= row->most;
    return false;
}

int64_t settings_int(const Settings *settings, const char *name) {
    size_t at = find(settings, str_from(name));
    assert(at < COUNT_OF(ROWS));
    int64_t value = 0;
    parse_number(&ROWS[at], settings_get(settings, name), &value);
    return value;
}

static Error *check_choice(const SettingRow *row, const char *choices, Str value) {
    if (is_one_of(choices, value)) return NULL;
    return error_new(ERROR_SEMANTIC, "%s must be one of %s, not '%.*s'", row->name, choices, STR_ARG(value));
}

static Error *check_value(const SettingRow *row, Str value) {
    int64_t number;
    Int128 timestamp;
    switch (row->kind) {
    case SETTING_TEXT: return row->choices ? check_choice(row, row->choices, value) : NULL;
    case SETTING_BOOL: return check_choice(row, "true|false", value);
    case SETTING_INT:
        if (parse_number(row, value, &number)) return NULL;
        return error_new(ERROR_SEMANTIC, "%s must be a whole number from %lld to %lld, not '%.*s'", row->name,
                         (long long)row->least, (long long)row->most, STR_ARG(value));
    case SETTING_SIZE:
        if (parse_number(row, value, &number)) return NULL;
        return error_new(ERROR_SEMANTIC, "%s must be a size such as 4096, 512k or 2g, not '%.*s'", row->name,
                         STR_ARG(value));
    case SETTING_DURATION:
        if (parse_number(row, value, &number)) return NULL;
        return error_new(ERROR_SEMANTIC, "%s must be a time such as 30, 30s or 5min, not '%.*s'", row->name,
                         STR_ARG(value));
    case SETTING_TIMESTAMP:
        if (value.len == 0 || timestamp_parse(value, &timestamp)) return NULL;
        return error_new(ERROR_SEMANTIC, "%s must be like 2024-01-31 12:00:00, not '%.*s'", row->name, STR_ARG(value));
    }
    return NULL;
}

/* What a value of one of the four limits comes to, since 0 stands for a default; 0 for any other setting. */
static int64_t limit_in_effect(const SettingRow *row, Str value) {
    int64_t number = 0, fallback = 0;
    if (strcmp(row->name, "hive.query.timeout.seconds") == 0) fallback = INT64_MAX;
    if (strcmp(row->name, "hivelet.memory.limit") == 0) fallback = (int64_t)(system_memory() / 2);
    if (strcmp(row->name, "hivelet.threads") == 0) fallback = (int64_t)system_cores();
    if (strcmp(row->name, "hivelet.server.spool.limit") == 0) parse_number(row, str_from(row->fallback), &fallback);
    return fallback && parse_number(row, value, &number) && number ? number : fallback;
}

Error *settings_set(Settings *settings, Str name, Str value) {
    size_t at = find(settings, name);
    name = plain_name(name);
    if (at < COUNT_OF(ROWS)) {
        const SettingRow *row = &ROWS[at];
        TRY(check_value(row, value));
        if (settings->capped && limit_in_effect(row, value) > limit_in_effect(row, settings->values.at[at].kept))
            return error_new(ERROR_SEMANTIC, "raising %s is not allowed in a restricted session", row->name);
    } else if (str_starts_with(name, STR("hivelet."))) {
        return error_suggest(error_new(ERROR_SEMANTIC, "there is no setting %.*s", STR_ARG(name)), name,
                             settings_names(settings, settings->arena));
    } else if (str_starts_with(name, STR("env:"))) {
        return error_new(ERROR_SEMANTIC, "env: variables cannot be set");
    } else if (at == STR_NOT_FOUND) {
        at = add(settings, str_copy(settings->arena, name));
    }
    settings->values.at[at].value = str_copy(settings->arena, value);
    return NULL;
}

void settings_keep(Settings *settings) {
    for (size_t i = 0; i < settings->values.count; i++) settings->values.at[i].kept = settings->values.at[i].value;
}

void settings_cap(Settings *settings) {
    settings_keep(settings);
    settings->capped = true;
}

/* Whether a RESET of all settings would change this one. It leaves variables alone. */
static bool is_changed(const Settings *settings, size_t at) {
    SettingValue each = settings->values.at[at];
    return each.value.ptr != each.kept.ptr && !strchr(settings->names.items.at[at].ptr, ':');
}

void settings_reset(Settings *settings, const char *name) {
    size_t only = name ? find(settings, str_from(name)) : 0;
    for (size_t i = 0; i < settings->values.count; i++)
        if (name ? i == only : is_changed(settings, i)) settings->values.at[i].value = settings->values.at[i].kept;
}

struct SavedSettings {
    IndexList positions;
    StrList values; /* which SET has copied into the settings' own arena */
};

const SavedSettings *settings_save(const Settings *settings, Arena *arena) {
    SavedSettings *saved = ARENA_NEW(arena, SavedSettings);
    for (size_t i = 0; i < settings->values.count; i++) {
        if (!is_changed(settings, i)) continue;
        LIST_PUSH(arena, &saved->positions, i);
        LIST_PUSH(arena, &saved->values, settings->values.at[i].value);
    }
    return saved;
}

void settings_restore(Settings *settings, const SavedSettings *saved) {
    settings_reset(settings, NULL);
    for (size_t i = 0; i < saved->positions.count; i++)
        settings->values.at[saved->positions.at[i]].value = saved->values.at[i];
}

StrList settings_names(const Settings *settings, Arena *arena) {
    StrList names = {0};
    for (size_t i = 0; i < settings->values.count; i++)
        if (i < COUNT_OF(ROWS) || settings->values.at[i].value.ptr)
            LIST_PUSH(arena, &names, settings->names.items.at[i]);
    str_sort(names);
    return names;
}

const char *settings_help(Str name) {
    for (size_t i = 0; i < COUNT_OF(ROWS); i++)
        if (str_is(plain_name(name), ROWS[i].name)) return ROWS[i].help;
    return NULL;
}

Str settings_misspelt(const Settings *settings, Arena *arena, Str name) {
    name = plain_name(name);
    if (find(settings, name) != STR_NOT_FOUND || str_find(name, STR(":")) != STR_NOT_FOUND ||
        str_starts_with(name, STR("hivelet.")))
        return (Str){0};

    StrList known = {0};
    for (size_t i = 0; i < COUNT_OF(ROWS); i++) LIST_PUSH(arena, &known, str_from(ROWS[i].name));
    for (Str rest = str_from(WELL_KNOWN), each; str_split(&rest, ' ', &each);) LIST_PUSH(arena, &known, each);
    Str closest = str_closest(name, known);
    return str_equal(closest, name) ? (Str){0} : closest;
}
