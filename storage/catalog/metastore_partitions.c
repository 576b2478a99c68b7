/* metastore_partitions.c: the rows of partitions, their manifests and their statistics. */
#include "base/hash_index.h"
#include "base/types/number.h"
#include "storage/catalog/metastore_objects.h"

/* Partitions. */

#define SELECT_PARTITIONS                                                                                              \
    "SELECT id, name, location, storage_id, (SELECT storage_id FROM tables WHERE id = ?1) FROM partitions"

/* Partitions that are alike share one StorageDescriptor, which is the table's own if they are like the table. */
static Error *decode_partitions(Metastore *store, Arena *arena, const Table *table, Rows rows, PartitionList *out) {
    enum { ID, NAME, LOCATION, STORAGE, TABLE_STORAGE };
    *out = (PartitionList){ARENA_ARRAY(arena, Partition, rows.count), rows.count, rows.count};
    if (rows.count == 0) return NULL;
    StrSet ids = {0};
    LIST(const StorageDescriptor *) storages = {0};
    str_set_add(arena, &ids, rows.at[0][TABLE_STORAGE]);
    LIST_PUSH(arena, &storages, &table->storage);

    for (size_t i = 0; i < rows.count; i++) {
        const Str *row = rows.at[i];
        size_t position = str_set_add(arena, &ids, row[STORAGE]);
        if (position == storages.count) {
            StorageDescriptor *storage = ARENA_NEW(arena, StorageDescriptor);
            TRY(metastore_read_storage(store, arena, row[STORAGE], storage));
            LIST_PUSH(arena, &storages, storage);
        }
        Partition *partition = &out->at[i];
        *partition = (Partition){.id = metastore_integer(row[ID]),
                                 .values = partition_name_values(arena, row[NAME]),
                                 .location = row[LOCATION],
                                 .storage = storages.at[position]};
        if (partition->values.count != table->partition_columns.count ||
            (table->kind != TABLE_VIEW && !(partition->location.len && partition->storage->format)))
            return metastore_damaged("a partition");
    }
    return NULL;
}

Error *metastore_read_partition(Metastore *store, Arena *arena, const Table *table, StrList values,
                                PartitionList *out) {
    Rows rows;
    TRY(metastore_select(store, arena, &rows, SELECT_PARTITIONS " WHERE table_id = ?1 AND name = ?2",
                         metastore_number(arena, table->id), partition_name(arena, table->partition_columns, values)));
    return decode_partitions(store, arena, table, rows, out);
}

/* Whether SQLite puts the values of this type in the order that queries do: integers as numbers, the others as text. */
static bool is_indexed(const Type *type) {
    return type_is_integer(type) || type->kind == TYPE_STRING || type->kind == TYPE_VARCHAR || type_is_time(type);
}

/* A value as partition_values has it. It is NULL there if no range can be trusted to find it. */
static Str indexed_value(Arena *arena, const Type *type, Str value) {
    if (!value.ptr || !is_indexed(type)) return (Str){0};
    Str normal = partition_value_of(arena, partition_value_vector(arena, type, value), 0);
    bool odd_year = type_is_time(type) && str_find(value, STR("-")) != strlen("YYYY");
    return normal.ptr && str_equal(normal, value) && !odd_year ? value : (Str){0};
}

/* The parameters are the table, the column's position, whether it is of integers, and the two ends. Any number sorts
 * above -1e999, and any text below a blob. */
#define TYPED(value) "iif(0 + ?3, 0 + " value ", " value ")"
#define LOW_END "coalesce(" TYPED("?4") ", -1e999)"
#define HIGH_END "coalesce(" TYPED("?5") ", x'')"
#define IDS_WHERE "SELECT partition_id FROM partition_values WHERE table_id = ?1 AND position = ?2 AND "
#define IDS_IN_RANGE IDS_WHERE "value BETWEEN " LOW_END " AND " HIGH_END " UNION ALL " IDS_WHERE "value IS NULL"

static Error *select_range(Metastore *store, Arena *arena, Rows *out, const char *sql, const Table *table,
                           size_t column, PartitionRange range, Str limit) {
    const Type *type = table->partition_columns.at[column].type;
    return metastore_select(store, arena, out, sql, metastore_number(arena, table->id),
                            metastore_number(arena, (int64_t)column + 1),
                            metastore_number(arena, type_is_integer(type)), indexed_value(arena, type, range.low),
                            indexed_value(arena, type, range.high), limit);
}

/* The column whose range holds the fewest partitions, or STR_NOT_FOUND if none has a range. */
static Error *choose_column(Metastore *store, Arena *arena, const Table *table, const PartitionRange *ranges,
                            size_t *out) {
    Str fewest = metastore_number(arena, INT64_MAX);
    *out = STR_NOT_FOUND;
    for (size_t i = table->partition_columns.count; ranges && i-- > 0;) {
        if ((!ranges[i].low.ptr && !ranges[i].high.ptr) || !is_indexed(table->partition_columns.at[i].type)) continue;
        Rows count;
        TRY(select_range(store, arena, &count, "SELECT count(*) FROM (" IDS_IN_RANGE " LIMIT ?6)", table, i, ranges[i],
                         fewest));
        if (metastore_integer(count.at[0][0]) < metastore_integer(fewest)) *out = i;
        fewest = count.at[0][0];
    }
    return NULL;
}

Error *metastore_read_partitions(Metastore *store, Arena *arena, const Table *table, const PartitionRange *ranges,
                                 PartitionList *out) {
    Rows rows;
    size_t column;
    TRY(choose_column(store, arena, table, ranges, &column));
    if (column == STR_NOT_FOUND)
        TRY(metastore_select(store, arena, &rows, SELECT_PARTITIONS " WHERE table_id = ?1 ORDER BY name",
                             metastore_number(arena, table->id)));
    else
        TRY(select_range(store, arena, &rows, SELECT_PARTITIONS " WHERE id IN (" IDS_IN_RANGE ") ORDER BY name", table,
                         column, ranges[column], (Str){0}));
    return decode_partitions(store, arena, table, rows, out);
}

static Error *find_storage_row(Metastore *store, Arena *arena, const Table *table, const StorageDescriptor *storage,
                               StorageRow *last) {
    if (last->table == table && last->storage == storage) return NULL;
    Str id;
    TRY(metastore_write_storage(store, arena, metastore_number(arena, table->id), storage, &id));
    *last = (StorageRow){table, storage, id};
    return NULL;
}

Error *metastore_set_storage(Metastore *store, Arena *arena, const Table *table, const Partition *partition,
                             StorageRow *last) {
    TRY(find_storage_row(store, arena, table, partition->storage, last));
    return metastore_run(store, "UPDATE partitions SET storage_id = ? WHERE id = ?", last->id,
                         metastore_number(arena, partition->id));
}

/* Chooses the statistics of the partition whose id is the first parameter. */
#define OF_PARTITION "(table_id, partition_name) = (SELECT table_id, name FROM partitions WHERE id = ?1)"

Error *metastore_write_partition(Metastore *store, Arena *arena, const Table *table, Partition *partition,
                                 StorageRow *last) {
    TRY(find_storage_row(store, arena, table, partition->storage, last));
    Str id = partition->id ? metastore_number(arena, partition->id) : (Str){0};
    Str table_id = metastore_number(arena, table->id);
    Str name = partition_name(arena, table->partition_columns, partition->values);
    if (id.ptr)
        TRY(metastore_run(
            store, "UPDATE OR REPLACE column_statistics SET table_id = ?2, partition_name = ?3 WHERE " OF_PARTITION, id,
            table_id, name));
    TRY(metastore_run(store,
                      "REPLACE INTO partitions VALUES(coalesce(?1, (SELECT id FROM partitions WHERE table_id = ?2 AND"
                      " name = ?3)), ?2, ?3, ?4, ?5)",
                      id, table_id, name, partition->location, last->id));
    partition->id = metastore_last_id(store);

    for (size_t i = 0; i < partition->values.count; i++) {
        const Type *type = table->partition_columns.at[i].type;
        TRY(metastore_run(store, "REPLACE INTO partition_values VALUES(?5, ?2, ?1, " TYPED("?4") ")", table_id,
                          metastore_number(arena, (int64_t)i + 1), metastore_number(arena, type_is_integer(type)),
                          indexed_value(arena, type, partition->values.at[i]), metastore_number(arena, partition->id)));
    }
    return NULL;
}

Error *metastore_delete_partition(Metastore *store, Arena *arena, const Partition *partition) {
    Str id = metastore_number(arena, partition->id);
    TRY(metastore_delete_files(store, arena, partition, (Str){0}));
    TRY(metastore_run(store, "DELETE FROM partition_values WHERE partition_id = ?", id));
    TRY(metastore_run(store, "DELETE FROM column_statistics WHERE " OF_PARTITION, id));
    return metastore_run(store, "DELETE FROM partitions WHERE id = ?", id);
}

/* Manifests. */

/* NULL unless it is known. */
static Str known_number(Arena *arena, bool known, int64_t number) {
    return known ? metastore_number(arena, number) : (Str){0};
}

typedef struct {
    Arena *arena;
    Partition *partition;
} ManifestReader;

static void add_entry(void *context, CurrentRow *row) {
    enum { NAME, SIZE, MODIFIED, INODE, CHANGED, BUCKET, FINGERPRINT, OURS, ROW_COUNT, HEADER_LINES, FOOTER_LINES };
    const ManifestReader *reader = context;
    uint64_t bucket = (uint64_t)current_row_integer(row, BUCKET);
    bool has_bucket = current_row_has(row, BUCKET) && bucket < reader->partition->storage->bucketing.count;
    int64_t ours = current_row_integer(row, OURS); /* 0, 1, or a checksum */

    ManifestEntry entry = {.name = current_row_text(reader->arena, row, NAME),
                           .size = (uint64_t)current_row_integer(row, SIZE),
                           .modified = current_row_integer(row, MODIFIED),
                           .inode = current_row_integer(row, INODE),
                           .changed = current_row_integer(row, CHANGED),
                           .bucket = has_bucket ? (int)bucket : BUCKET_UNKNOWN,
                           .fingerprint = current_row_integer(row, FINGERPRINT),
                           .ours = ours,
                           .checksum = ours > 1 ? ours : 0,
                           .facts = {.has_row_count = current_row_has(row, ROW_COUNT),
                                     .row_count = (uint64_t)current_row_integer(row, ROW_COUNT),
                                     .has_skipped_lines = current_row_has(row, HEADER_LINES),
                                     .header_lines = (uint64_t)current_row_integer(row, HEADER_LINES),
                                     .footer_lines = (uint64_t)current_row_integer(row, FOOTER_LINES)}};
    LIST_PUSH(reader->arena, &reader->partition->manifest, entry);
}

Error *metastore_read_manifest(Metastore *store, Arena *arena, Partition *partition) {
    partition->manifest = (Manifest){0};
    return metastore_visit(store, add_entry, &(ManifestReader){arena, partition},
                           "SELECT name, size, modified, inode, changed, bucket, fingerprint, ours, row_count,"
                           " header_lines, footer_lines FROM files WHERE partition_id = ? ORDER BY name",
                           metastore_number(arena, partition->id));
}

Error *metastore_write_file(Metastore *store, Arena *arena, const Partition *partition, const ManifestEntry *entry) {
    const FileFacts *facts = &entry->facts;
    ArenaMark mark = arena_mark(arena);
    TRY(metastore_run(
        store, "REPLACE INTO files VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", metastore_number(arena, partition->id),
        entry->name, metastore_number(arena, (int64_t)entry->size), metastore_number(arena, entry->modified),
        known_number(arena, entry->inode, entry->inode), known_number(arena, entry->changed, entry->changed),
        known_number(arena, entry->bucket != BUCKET_UNKNOWN, entry->bucket),
        metastore_number(arena, entry->fingerprint),
        metastore_number(arena, entry->checksum ? entry->checksum : entry->ours),
        known_number(arena, facts->has_row_count, (int64_t)facts->row_count),
        known_number(arena, facts->has_skipped_lines, (int64_t)facts->header_lines),
        known_number(arena, facts->has_skipped_lines, (int64_t)facts->footer_lines)));
    arena_rewind(arena, mark);
    return NULL;
}

Error *metastore_delete_files(Metastore *store, Arena *arena, const Partition *partition, Str name) {
    return metastore_run(store,
                         name.ptr ? "DELETE FROM files WHERE partition_id = ? AND name = ?"
                                  : "DELETE FROM files WHERE partition_id = ?",
                         metastore_number(arena, partition->id), name);
}

/* Statistics. */

static uint64_t count_in(Str field) {
    return (uint64_t)metastore_integer(field);
}

Error *metastore_read_statistics(Metastore *store, Arena *arena, const Table *table, StrList values,
                                 AnalyzedColumnList *out) {
    enum { COLUMN, ACCURATE, ROWS, NULLS, DISTINCT, MIN, MAX, AVERAGE_LENGTH, MAX_LENGTH, TRUES };
    Rows rows;
    TRY(metastore_select(
        store, arena, &rows,
        "SELECT column_name, accurate, row_count, null_count, distinct_count, min, max, average_length,"
        " max_length, true_count FROM column_statistics WHERE table_id = ? AND partition_name = ?",
        metastore_number(arena, table->id), partition_name(arena, table->partition_columns, values)));

    *out = (AnalyzedColumnList){0};
    for (size_t i = 0; i < rows.count; i++) {
        const Str *row = rows.at[i];
        AnalyzedColumn statistics = {.column = row[COLUMN],
                                     .accurate = metastore_integer(row[ACCURATE]),
                                     .row_count = count_in(row[ROWS]),
                                     .null_count = count_in(row[NULLS]),
                                     .distinct_count = count_in(row[DISTINCT]),
                                     .min = row[MIN],
                                     .max = row[MAX],
                                     .max_length = count_in(row[MAX_LENGTH]),
                                     .true_count = count_in(row[TRUES])};
        if (!double_parse(row[AVERAGE_LENGTH], &statistics.average_length)) return metastore_damaged("a statistic");
        LIST_PUSH(arena, out, statistics);
    }
    return NULL;
}

Error *metastore_write_statistics(Metastore *store, Arena *arena, const Table *table, StrList values,
                                  const AnalyzedColumn *statistics) {
    return metastore_run(store, "REPLACE INTO column_statistics VALUES(?, ?, ?, 1, ?, ?, ?, ?, ?, ?, ?, ?)",
                         metastore_number(arena, table->id), partition_name(arena, table->partition_columns, values),
                         statistics->column, metastore_number(arena, (int64_t)statistics->row_count),
                         metastore_number(arena, (int64_t)statistics->null_count),
                         metastore_number(arena, (int64_t)statistics->distinct_count), statistics->min, statistics->max,
                         str_format(arena, "%.17g", statistics->average_length),
                         metastore_number(arena, (int64_t)statistics->max_length),
                         metastore_number(arena, (int64_t)statistics->true_count));
}

/* Most tables have no statistics, and are spared the UPDATE. */
Error *metastore_outdate_statistics(Metastore *store, Arena *arena, const Partition *partition) {
    Rows rows;
    TRY(metastore_select(store, arena, &rows,
                         "SELECT p.table_id, name FROM partitions p WHERE id = ? AND EXISTS"
                         " (SELECT 1 FROM column_statistics WHERE table_id = p.table_id)",
                         metastore_number(arena, partition->id)));
    if (rows.count == 0) return NULL;
    return metastore_run(
        store,
        "UPDATE column_statistics SET accurate = 0 WHERE table_id = ? AND partition_name IN ('', ?) AND accurate",
        rows.at[0][0], rows.at[0][1]);
}
