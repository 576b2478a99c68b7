/* partitions.c: from a PARTITION clause to the partitions that it names. */
#include "engine/commands/ddl/definition.h"

#include "base/text/utf8.h"
#include "base/types/datetime.h"
#include "base/types/number.h"

static Str clause_text(const Context *context, const AstPartition *clause) {
    StrList keys = {0};
    for (size_t i = 0; i < clause->keys.count; i++) {
        const AstPartitionKey *key = &clause->keys.at[i];
        if (key->value)
            LIST_PUSH(context->arena, &keys,
                      str_format(context->arena, "%.*s%.*s%.*s", STR_ARG(key->column.text), STR_ARG(key->comparison),
                                 STR_ARG(key->value->text)));
    }
    return str_join(context->arena, keys, ", ");
}

Error *partitions_not_found(const Context *context, const Table *table, const AstPartition *clause) {
    return error_at(ERROR_SEMANTIC, clause->span, "partition (%s) not found in %s", clause_text(context, clause).ptr,
                    table->name.ptr);
}

bool partition_matches(const PartitionSpec *spec, StrList values) {
    for (size_t i = 0; spec->given_count > 0 && i < values.count; i++)
        if (spec->given[i] && !str_equal(spec->values.at[i], values.at[i])) return false;
    return true;
}

static Error *find_matching(Context *context, const Table *table, const AstPartition *clause, bool for_files,
                            PartitionList *out) {
    PartitionSpec spec = {0};
    *out = (PartitionList){0};
    if (clause->keys.count > 0) TRY(bind_partition(context, table, clause, &spec));
    if (spec.given_count > 0 && spec.given_count == table->partition_columns.count) {
        Partition *only;
        TRY(catalog_find_partition(context->warehouse, context->arena, table, spec.values, &only));
        if (only) LIST_PUSH(context->arena, out, *only);
        return for_files && !only ? partitions_not_found(context, table, clause) : NULL;
    }

    PartitionRange *ranges = ARENA_ARRAY(context->arena, PartitionRange, table->partition_columns.count);
    for (size_t i = 0; i < spec.values.count; i++)
        if (spec.given[i]) ranges[i] = (PartitionRange){spec.values.at[i], spec.values.at[i]};
    TRY(for_files ? catalog_partitions_within(context->warehouse, context->arena, table, ranges, out)
                  : catalog_partition_definitions(context->warehouse, context->arena, table, ranges, out));

    size_t count = 0;
    for (size_t i = 0; i < out->count; i++)
        if (partition_matches(&spec, out->at[i].values)) out->at[count++] = out->at[i];
    out->count = count;
    return NULL;
}

Error *partitions_matching(Context *context, const Table *table, const AstPartition *clause, PartitionList *out) {
    return find_matching(context, table, clause, true, out);
}

Error *partitions_list(Context *context, const Table *table, const AstPartition *clause, PartitionList *out) {
    return find_matching(context, table, clause, false, out);
}

Error *partitions_full_values(Context *context, const Table *table, const AstPartition *clause, StrList *out) {
    PartitionSpec spec;
    TRY(bind_partition(context, table, clause, &spec));
    for (size_t i = 0; i < spec.values.count; i++)
        if (!spec.given[i])
            return error_at(ERROR_SEMANTIC, clause->span, "a value is needed for partition column %s",
                            table->partition_columns.at[i].name.ptr);
    *out = spec.values;
    return NULL;
}

Error *partitions_get(Context *context, const Table *table, const AstPartition *clause, Partition **out) {
    StrList values = {0};
    TRY(partitions_full_values(context, table, clause, &values));
    TRY(catalog_find_partition(context->warehouse, context->arena, table, values, out));
    return *out ? NULL : partitions_not_found(context, table, clause);
}

Error *partitions_locate(Context *context, const Table *table, Str typed, Str *location) {
    if (table->kind == TABLE_VIEW) return error_new(ERROR_SEMANTIC, "a view's partition has no LOCATION");
    TRY(command_locate(context, typed, location));
    if (table->kind == TABLE_EXTERNAL || !location_is_local(*location)) return NULL;
    return error_hint(
        error_new(ERROR_SEMANTIC, "a managed table's partition must be under the root, and %s is not", location->ptr),
        "use an EXTERNAL table for files that hivelet does not own");
}

static bool has_more_decimals(Str number, int scale) {
    const char *point = memchr(number.ptr, '.', number.len);
    if (!point) return false;
    for (const char *at = point + 1; at < number.ptr + number.len && *at >= '0' && *at <= '9'; at++)
        if (*at != '0' && at - point > scale) return true;
    return false;
}

/* Whether normalising the text that was typed rounded it or cut it. */
static bool loses_part(const Type *type, Str typed, Str normalised) {
    if (type_is_integer(type) || type->kind == TYPE_DECIMAL) {
        double before, after; /* these also see an exponent, but only the first 15 digits */
        return has_more_decimals(typed, type->kind == TYPE_DECIMAL ? type->scale : 0) ||
               (double_parse(typed, &before) && double_parse(normalised, &after) && before != after);
    }
    if (type->kind == TYPE_DATE) {
        Int128 before, after;
        return timestamp_parse(typed, &before) && timestamp_parse(normalised, &after) && before != after;
    }
    return type_is_text(type) && type->kind != TYPE_STRING && utf8_length(str_trim(typed)) > (size_t)type->length;
}

Error *partitions_key_value(Context *context, const Table *table, const AstPartitionKey *key, size_t *column,
                            Str *out) {
    AstPartitionKey plain = {key->column, STR("="), key->value};
    PartitionSpec spec;
    TRY(bind_partition(context, table, &(AstPartition){.keys = {&plain, 1, 1}}, &spec));
    *column = column_index(table->partition_columns, key->column.text);
    *out = spec.values.at[*column];

    const Type *type = table->partition_columns.at[*column].type;
    Str typed = key->value->text;
    if (!out->ptr || !loses_part(type, typed, *out)) return NULL;
    return error_at(ERROR_SEMANTIC, key->value->span,
                    "partition column %.*s is of type %s, which cannot hold %.*s exactly", STR_ARG(key->column.text),
                    type_name(context->arena, type).ptr, STR_ARG(typed));
}

Error *partitions_measure(Context *context, const Table *table, const Partition *partition, FileTotals *out) {
    PartitionList partitions = {(Partition *)partition, 1, 1};
    if (!partition) TRY(catalog_partitions(context->warehouse, context->arena, table, &partitions));
    *out = (FileTotals){.rows_known = true};
    for (size_t i = 0; i < partitions.count; i++) {
        DataFileList files;
        TRY(catalog_files(context->warehouse, context->arena, table, &partitions.at[i], &files));
        out->files += files.count;
        for (const DataFile *file = files.at; file < LIST_END(files); file++) {
            out->bytes += file->size;
            out->rows += file->facts.row_count;
            out->rows_known &= file->verified && file->facts.has_row_count;
        }
    }
    return NULL;
}
