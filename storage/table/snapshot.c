#include "storage/table/snapshot.h"

Error *table_layout(const TableAccess *access, Arena *arena, const Table *table, const StorageDescriptor *storage,
                    FileLayout *out) {
    /* Files that name their own columns are matched to the table's, however old their partition is. In the table's own
     * format they take its properties too, since those may hold the schema. */
    bool follows_table = table && storage->format->container->resolves_schema;
    if (follows_table && storage->format == table->storage.format) storage = &table->storage;
    *out =
        (FileLayout){.format = storage->format,
                     .columns = follows_table ? table->storage.columns : storage->columns,
                     .properties = table ? table_format_properties(arena, table, storage) : storage->serde_properties,
                     .settings = access->settings};
    return catalog_read_schema_file(access->warehouse, arena, out);
}

bool storage_has_key_of_kind(const StorageDescriptor *storage, TypeKind kind) {
    const Bucketing *bucketing = &storage->bucketing;
    for (size_t i = 0; i < bucketing->columns.count + bucketing->sorted_by.count; i++) {
        size_t column = i < bucketing->columns.count ? bucketing->columns.at[i]
                                                     : bucketing->sorted_by.at[i - bucketing->columns.count].column;
        if (storage->columns.at[column].type->kind == kind) return true;
    }
    return false;
}

bool table_file_depends_on_settings(const TableFile *file) {
    const FormatSettings *settings = &file->layout->settings;
    if (file->layout->format->container->resolves_schema) return settings->orc_by_name || settings->parquet_by_position;
    return settings->record_delimiter.len ||
           (settings->extended_booleans && storage_has_key_of_kind(file->partition->storage, TYPE_BOOLEAN));
}

Error *table_snapshot(const TableAccess *access, Arena *arena, const Table *table, PartitionList partitions,
                      TableFileList *out) {
    *out = (TableFileList){0};
    FileLayout *layout = NULL;
    for (const Partition *partition = partitions.at; partition < LIST_END(partitions); partition++) {
        if (!layout || partition->storage != partition[-1].storage) {
            layout = ARENA_NEW(arena, FileLayout);
            TRY(table_layout(access, arena, table, partition->storage, layout));
        }

        DataFileList files;
        TRY(catalog_files(access->warehouse, arena, table, partition, &files));
        for (size_t i = 0; i < files.count; i++) {
            TableFile file = {files.at[i], partition, layout};
            if (table_file_depends_on_settings(&file)) file.file.bucket = BUCKET_UNKNOWN;
            LIST_PUSH(arena, out, file);
        }
    }
    return NULL;
}
