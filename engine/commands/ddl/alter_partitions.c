/* alter_partitions.c: adding, dropping, renaming and exchanging partitions. */
#include "engine/commands/ddl/definition.h"

/* Adding. */

static Error *already_exists(const Context *context, const Table *table, StrList values) {
    return error_new(ERROR_SEMANTIC, "partition %s already exists in %s",
                     partition_name(context->arena, table->partition_columns, values).ptr, table->name.ptr);
}

static Error *check_absent(Context *context, const Table *table, StrList values, bool lenient, bool *absent) {
    Partition *old;
    TRY(catalog_find_partition(context->warehouse, context->arena, table, values, &old));
    *absent = !old;
    return !old || lenient ? NULL : already_exists(context, table, values);
}

/* Hive keeps these for the NULL partition, and for the folders that it makes while archiving. */
static Error *check_not_reserved(const Context *context, const AstPartition *clause) {
    Str null_name = warehouse_null_partition(context->warehouse);
    const Str reserved[] = {null_name.ptr ? null_name : STR(DEFAULT_PARTITION_NAME), STR("_INTERMEDIATE_ORIGINAL"),
                            STR("_INTERMEDIATE_ARCHIVED"), STR("_INTERMEDIATE_EXTRACTED")};
    for (size_t i = 0; i < clause->keys.count; i++) {
        const AstExpr *value = clause->keys.at[i].value;
        for (size_t k = 0; value && k < COUNT_OF(reserved); k++)
            if (str_find(value->text, reserved[k]) != STR_NOT_FOUND)
                return error_at(ERROR_SEMANTIC, value->span, "%.*s is reserved, and may not be in a partition's value",
                                STR_ARG(reserved[k]));
    }
    return NULL;
}

Error *alter_add_partitions(Alteration *alteration) {
    Context *context = alteration->context;
    const Table *table = alteration->table;
    TRY(transaction_prepare(alteration->transaction));
    for (size_t i = 0; i < alteration->statement->alter.partitions.count; i++) {
        const AstPartition *clause = &alteration->statement->alter.partitions.at[i];
        Partition partition = {.storage = &table->storage};
        bool absent = false;
        TRY(check_not_reserved(context, clause));
        TRY(partitions_full_values(context, table, clause, &partition.values));
        if (clause->location.ptr) TRY(partitions_locate(context, table, clause->location, &partition.location));
        TRY(error_place(check_absent(context, table, partition.values, alteration->statement->if_not_exists, &absent),
                        clause->span));
        if (absent) TRY(catalog_put_partition(alteration->transaction, table, &partition));
    }
    return NULL;
}

/* Dropping. */

/* column <= value and the like: which of the three outcomes of comparing the two satisfy it. */
typedef struct {
    size_t column;
    const Vector *value; /* NULL for the NULL partition */
    bool less, equal, greater;
} Comparison;

static Error *read_comparison(Context *context, const Table *table, const AstPartitionKey *key, PartitionRange *ranges,
                              Comparison *out) {
    Str text, sign = key->comparison;
    *out = (Comparison){.less = memchr(sign.ptr, '<', sign.len),
                        .equal = memchr(sign.ptr, '=', sign.len),
                        .greater = memchr(sign.ptr, '>', sign.len)};
    TRY(partitions_key_value(context, table, key, &out->column, &text));
    const Vector *value = partition_value_vector(context->arena, table->partition_columns.at[out->column].type, text);
    if (text.ptr && !cell_is_null(value, 0)) out->value = value;
    if (!out->value && out->less != out->greater)
        return error_at(ERROR_SEMANTIC, key->value->span, "the NULL partition is compared only with = and !=");
    if (key->value->kind == AST_NULL && !out->equal)
        return error_hint(error_at(ERROR_SEMANTIC, key->value->span, "!= NULL is never true"),
                          "to drop all but the NULL partition, write != '" DEFAULT_PARTITION_NAME "'");

    if (!out->less) ranges[out->column].low = text;
    if (!out->greater) ranges[out->column].high = text;
    return NULL;
}

/* As in a WHERE clause, the NULL partition satisfies no comparison with a value, not even !=. */
static bool satisfies(Arena *arena, const Table *table, const Partition *partition, const Comparison *comparison) {
    Str text = partition->values.at[comparison->column];
    const Vector *value = partition_value_vector(arena, table->partition_columns.at[comparison->column].type, text);
    bool is_null = !text.ptr || cell_is_null(value, 0);
    if (!comparison->value) return is_null == comparison->equal;
    if (is_null) return false;
    int order = cell_compare(value, 0, comparison->value, 0);
    return order < 0 ? comparison->less : order > 0 ? comparison->greater : comparison->equal;
}

static Error *find_dropped(Context *context, const Table *table, const AstPartition *clause, PartitionList *out) {
    Arena *arena = context->arena;
    Comparison *comparisons = ARENA_ARRAY(arena, Comparison, clause->keys.count);
    PartitionRange *ranges = ARENA_ARRAY(arena, PartitionRange, table->partition_columns.count);
    for (size_t i = 0; i < clause->keys.count; i++)
        TRY(read_comparison(context, table, &clause->keys.at[i], ranges, &comparisons[i]));

    PartitionList candidates;
    TRY(catalog_partition_definitions(context->warehouse, arena, table, ranges, &candidates));
    for (size_t i = 0; i < candidates.count; i++) {
        ArenaMark mark = arena_mark(arena);
        bool chosen = true;
        for (size_t k = 0; k < clause->keys.count; k++)
            chosen &= satisfies(arena, table, &candidates.at[i], &comparisons[k]);
        arena_rewind(arena, mark);
        if (chosen) LIST_PUSH(arena, out, candidates.at[i]);
    }
    return NULL;
}

Error *alter_drop_partitions(Alteration *alteration) {
    Context *context = alteration->context;
    const Table *table = alteration->table;
    AstPartitionList clauses = alteration->statement->alter.partitions;
    PartitionList dropped = {0};
    for (size_t i = 0; i < clauses.count; i++) {
        size_t before = dropped.count;
        TRY(find_dropped(context, table, &clauses.at[i], &dropped));
        if (dropped.count == before && !command_ignores_missing(context, alteration->statement))
            return partitions_not_found(context, table, &clauses.at[i]);
    }

    StrSet done = {0}; /* several clauses may name one partition */
    for (size_t i = 0; i < dropped.count; i++) {
        Str name = partition_name(context->arena, table->partition_columns, dropped.at[i].values);
        size_t count = done.items.count;
        if (str_set_add(context->arena, &done, name) == count)
            TRY(catalog_drop_partition(alteration->transaction, table, &dropped.at[i]));
    }
    return NULL;
}

/* Moving. */

/* Makes a partition one of `to` with these values. Its folder comes along if `from` keeps it below its own. */
static Error *move_partition(Alteration *alteration, const Table *from, Partition partition, const Table *to,
                             StrList values, bool with_folder) {
    bool absent, moved = false;
    TRY(transaction_prepare(alteration->transaction));
    TRY(check_absent(alteration->context, to, values, false, &absent));
    Str usual = table_partition_location(alteration->arena, to, values);
    if (with_folder && !path_within(from->location, partition.location) &&
        path_within(partition.location, from->location))
        TRY(catalog_move_folder(alteration->transaction, from, partition.location, usual, &moved));
    if (moved) partition.location = usual;
    partition.values = values;
    return catalog_put_partition(alteration->transaction, to, &partition);
}

Error *alter_rename_partition(Alteration *alteration) {
    Context *context = alteration->context;
    const Table *table = alteration->table;
    const AstPartition *new_name = &alteration->statement->alter.partitions.at[0];
    Partition *partition;
    StrList values;
    if (alteration->statement->partition.keys.count == 0)
        return error_new(ERROR_SEMANTIC, "name the PARTITION to rename before RENAME");
    TRY(partitions_get(context, table, &alteration->statement->partition, &partition));
    TRY(check_not_reserved(context, new_name));
    TRY(partitions_full_values(context, table, new_name, &values));
    return move_partition(alteration, table, *partition, table, values, table->kind == TABLE_MANAGED);
}

Error *alter_exchange(Alteration *alteration) {
    Context *context = alteration->context;
    const AstPartition *clause = &alteration->statement->partition;
    const Table *to = alteration->table, *from;
    TRY(command_table(context, alteration->statement->alter.other, "exchange partitions with", &from));
    if (!columns_equal(from->storage.columns, to->storage.columns) ||
        !columns_equal(from->partition_columns, to->partition_columns))
        return error_new(ERROR_SEMANTIC, "the two tables must have the same columns and partition columns");
    if (from->kind == TABLE_MATERIALIZED_VIEW)
        return error_new(ERROR_SEMANTIC, "cannot take partitions from %s, which is a materialized view",
                         from->name.ptr);
    if (from->temporary != to->temporary)
        return error_new(ERROR_SEMANTIC, "a temporary table exchanges partitions only with another");
    PartitionSpec spec;
    TRY(bind_partition(context, to, clause, &spec));
    for (size_t i = 0; i < spec.given_count; i++)
        if (!spec.given[i])
            return error_at(ERROR_SEMANTIC, clause->span, "PARTITION must give the leading partition columns");

    PartitionList partitions;
    TRY(command_begin(context, to, from, &alteration->transaction));
    TRY(partitions_list(context, to, clause, &partitions));
    if (partitions.count > 0) return already_exists(context, to, partitions.at[0].values);
    TRY(partitions_list(context, from, clause, &partitions));
    if (partitions.count == 0) return partitions_not_found(context, from, clause);
    for (size_t i = 0; i < partitions.count; i++) {
        if (!tables_read_alike(context->arena, from, to, partitions.at[i].storage))
            return error_new(ERROR_SEMANTIC, "the two tables must have the same properties for reading their files");
        TRY(move_partition(alteration, from, partitions.at[i], to, partitions.at[i].values, true));
    }
    return NULL;
}

/* Values are normalised again for the new type, so that 02 cannot sit beside 2. Their folders keep their names. */
Error *alter_partition_column(Alteration *alteration) {
    Context *context = alteration->context;
    Arena *arena = alteration->arena;
    Table *table = alteration->table;
    const AstColumn *ast = &alteration->statement->alter.to.columns.at[0];
    PartitionList partitions;
    size_t position;
    TRY(error_prefix(definition_find_column(arena, table->partition_columns, ast->name, &position),
                     "in the partition columns"));
    TRY(catalog_partition_definitions(context->warehouse, arena, alteration->original, NULL, &partitions));

    table->partition_columns.at =
        arena_copy(arena, table->partition_columns.at, table->partition_columns.count * sizeof(Column));
    Column *column = &table->partition_columns.at[position];
    *column = (Column){column->name, ast->type, ast->comment};
    TRY(definition_check(context, table, &table->storage));
    TRY(catalog_put_table(alteration->transaction, table));

    for (size_t i = 0; i < partitions.count; i++) {
        StrList values = partitions.at[i].values;
        Str old = values.at[position];
        Vector *typed = partition_value_vector(arena, column->type, old);
        /* What no longer fits reads as NULL, as in Hive. */
        if (old.ptr && !cell_is_null(typed, 0)) values.at[position] = partition_value_of(arena, typed, 0);
        if (!old.ptr || str_equal(old, values.at[position])) /* it is still indexed by its old type */
            TRY(catalog_put_partition(alteration->transaction, table, &partitions.at[i]));
        else
            TRY(move_partition(alteration, table, partitions.at[i], table, values, false));
    }
    return NULL;
}
