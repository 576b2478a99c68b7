/* partition_write.c: brings staged files into partitions and plain folders. Adding files to a partition neither lists
 * its folder nor reads its manifest, so it takes no longer for the files that are already there. */
#include "storage/transaction/transaction_internal.h"

#include "base/hash_index.h"
#include "base/limits.h"
#include "base/os/system.h"
#include "storage/catalog/data_files.h"
#include "storage/catalog/fingerprint.h"
#include "storage/formats/format.h"

#include <stdlib.h>

typedef struct {
    DataFile staged;
    Str name;
} NewFile;

struct PartitionWrite {
    Transaction *transaction;
    size_t number;
    const Table *table;  /* NULL for a plain folder */
    Partition partition; /* as it is before the write, or as it will start if its id is 0 */
    bool overwrite;
    bool only_removes;   /* so the partition keeps its storage */
    int64_t fingerprint; /* of the table's storage, in which the files are written */
    FileFacts facts;     /* likewise */
    Str staging_folder;
    LIST(NewFile *) files;
    StrList removed; /* paths */
};

/* Starting. */

static PartitionWrite *last_write_to(const Transaction *transaction, const Table *table) {
    PartitionWrite *last = transaction->writes.count ? transaction->writes.at[transaction->writes.count - 1] : NULL;
    return last && last->table == table ? last : NULL;
}

static Error *start(Transaction *transaction, PartitionWrite draft, PartitionWrite **out) {
    Arena *arena = transaction->arena;
    draft.transaction = transaction;
    draft.number = transaction->writes.count;
    const PartitionWrite *last = last_write_to(transaction, draft.table);
    if (draft.table) {
        draft.fingerprint = last ? last->fingerprint : storage_fingerprint(arena, draft.table, &draft.table->storage);
        draft.facts = last ? last->facts : table_written_facts(arena, draft.table, &draft.table->storage);
    }
    bool in_table = draft.table && path_within(draft.partition.location, draft.table->location);
    if (!in_table) locks_cover(arena, &transaction->other_folders, draft.partition.location);

    /* If the table needs a remote staging folder, one in its own folder serves all the partitions below. */
    if (in_table && draft.partition.values.count > 0 &&
        !(last && path_within(last->partition.location, draft.table->location)))
        TRY(staging_folder_for(transaction->staging,
                               warehouse_path(transaction->warehouse, arena, draft.table->location),
                               &draft.staging_folder));
    TRY(staging_folder_for(transaction->staging,
                           warehouse_path(transaction->warehouse, arena, draft.partition.location),
                           &draft.staging_folder));
    *out = arena_copy(arena, &draft, sizeof draft);
    LIST_PUSH(arena, &transaction->writes, *out);
    return NULL;
}

/* Replaces the draft of a partition with the one that has its values, if there is one. The writer's lock keeps the
 * partitions as they are, so this needs no reader's. */
static Error *find_partition(Transaction *transaction, const Table *table, Partition *partition) {
    PartitionList found = {0};
    if (table->id != 0)
        TRY(metastore_read_partition(warehouse_store_of(transaction->warehouse, table), transaction->arena, table,
                                     partition->values, &found));
    if (found.count > 0) *partition = found.at[0];
    return NULL;
}

static Error *place_new_partition(Transaction *transaction, const Table *table, Partition *partition) {
    Str name = partition_name(transaction->arena, table->partition_columns, partition->values);
    for (Str rest = name, part; str_split(&rest, '/', &part);)
        if (part.len > LIMIT_NAME_BYTES)
            return error_new(ERROR_LIMIT, "the folder name %.60s... is longer than %d bytes", part.ptr,
                             LIMIT_NAME_BYTES);
    partition->location = table_partition_location(transaction->arena, table, partition->values);
    return catalog_check_unclaimed(transaction, table, partition->location, false);
}

Error *transaction_write_partition(Transaction *transaction, const Table *table, StrList values, bool overwrite,
                                   PartitionWrite **out) {
    Arena *arena = transaction->arena;
    if (table->kind == TABLE_MATERIALIZED_VIEW && !transaction->allow_materialized_views)
        return error_hint(
            error_new(ERROR_SEMANTIC, "cannot write to %.*s, which is a materialized view", STR_ARG(table->name)),
            "change the tables that it reads, and then ALTER MATERIALIZED VIEW ... REBUILD");

    Partition partition = {.storage = &table->storage};
    for (size_t i = 0; i < values.count; i++)
        LIST_PUSH(arena, &partition.values, values.at[i].ptr ? str_copy(arena, values.at[i]) : (Str){0});

    /* Rows that are rewritten stay in their NULL partition, whatever name the session gives to a new one. */
    Str null_name = warehouse_null_partition(transaction->warehouse);
    if (transaction->rewrites_rows && null_name.ptr) TRY(find_partition(transaction, table, &partition));
    for (size_t i = 0; i < values.count && partition.id == 0; i++)
        if (!values.at[i].ptr) partition.values.at[i] = null_name;

    if (partition.id == 0) TRY(find_partition(transaction, table, &partition));
    if (partition.id == 0) TRY(place_new_partition(transaction, table, &partition));
    return start(transaction, (PartitionWrite){.table = table, .partition = partition, .overwrite = overwrite}, out);
}

Error *transaction_truncate(Transaction *transaction, const Table *table, const Partition *partition) {
    Warehouse *warehouse = transaction->warehouse;
    bool inside;
    TRY(warehouse_holds(warehouse, transaction->arena,
                        warehouse_path(warehouse, transaction->arena, partition->location), &inside));
    if (!inside)
        return error_new(ERROR_SEMANTIC, "refusing to delete the files in %s, which is outside the root",
                         partition->location.ptr);

    warehouse_free_reserve(warehouse);
    PartitionWrite draft = {.table = table, .partition = *partition, .overwrite = true, .only_removes = true}, *write;
    return start(transaction, draft, &write);
}

void transaction_allow_materialized_views(Transaction *transaction) {
    transaction->allow_materialized_views = true;
}

Error *transaction_write_folder(Transaction *transaction, Str location, PartitionWrite **out) {
    FsEntryList replaced; /* a folder is better refused now than after the query */
    TRY(folder_list_replaced(transaction, location, false, (Manifest){0}, &replaced));
    Partition place = {.location = str_copy(transaction->arena, location)};
    return start(transaction, (PartitionWrite){.partition = place, .overwrite = true}, out);
}

DataFile *partition_write_new_file(PartitionWrite *write, Str name, int bucket) {
    Transaction *transaction = write->transaction;
    NewFile *file = ARENA_NEW(transaction->arena, NewFile);
    file->name = str_copy(transaction->arena, name);
    file->staged = (DataFile){
        .path = staging_new_path(transaction->staging, write->staging_folder), .bucket = bucket, .facts = write->facts};
    LIST_PUSH(transaction->arena, &write->files, file);
    LIST_PUSH(transaction->arena, &transaction->staged, file->staged.path);
    return &file->staged;
}

Error *transaction_replace_file(Transaction *transaction, const Table *table, const Partition *partition,
                                const DataFile *file) {
    Arena *arena = transaction->arena;
    bool replaceable = file->ours || file_name_is_output(path_name(file->path));
    if (!replaceable) TRY(warehouse_holds(transaction->warehouse, arena, file->path, &replaceable));
    if (!replaceable)
        return error_new(ERROR_SEMANTIC, "refusing to replace %s, which is outside the root and not hivelet's own",
                         file->path.ptr);

    PartitionWrite *write = last_write_to(transaction, table);
    if (!write || write->partition.id != partition->id)
        TRY(start(transaction, (PartitionWrite){.table = table, .partition = *partition, .only_removes = true},
                  &write));
    LIST_PUSH(arena, &write->removed, transaction_require_unchanged(transaction, file));
    return NULL;
}

void transaction_start_rewrite(Transaction *transaction) {
    transaction->rewrites_rows = true;
}

Error *catalog_drop_unwritten_partitions(Transaction *transaction, const Table *table, PartitionList partitions) {
    StrSet written = {0};
    for (size_t i = 0; i < transaction->writes.count; i++)
        str_set_add(transaction->arena, &written, transaction->writes.at[i]->partition.location);
    for (size_t i = 0; i < partitions.count; i++)
        if (str_set_find(&written, partitions.at[i].location) == STR_NOT_FOUND)
            TRY(catalog_drop_partition(transaction, table, &partitions.at[i]));
    return NULL;
}

/* The kernel takes a file's time from a clock that ticks only every few milliseconds. */
void partition_writes_stamp(Transaction *transaction) {
    int64_t time = 0;
    for (size_t i = 0; i < transaction->writes.count; i++) {
        const PartitionWrite *write = transaction->writes.at[i];
        for (size_t k = 0; k < write->files.count; k++) {
            DataFile *file = &write->files.at[k]->staged;
            if (file->bucket == BUCKET_UNKNOWN) continue;
            int64_t now = clock_wall();
            file->modified = time = MAX_OF(now, time + 1);
            fs_set_modified(file->path.ptr, time);
        }
    }
}

/* Planning. */

/* One folder, and how the writes so far change it. Several go to one folder when a multi-insert names a partition
 * twice, or tables share a location. */
typedef struct {
    Transaction *transaction;
    Str path;
    bool emptied;
    StrSet removed, added; /* paths */
} Folder;

static Error *remove_path(Folder *folder, Str path) {
    if (str_set_find(&folder->removed, path) != STR_NOT_FOUND) return NULL;
    str_set_add(folder->transaction->arena, &folder->removed, path);
    return staging_plan_removal(folder->transaction->staging, path);
}

static Error *empty_folder(Folder *folder, PartitionWrite *first, bool any_file) {
    Transaction *transaction = folder->transaction;
    Arena *arena = transaction->arena;
    if (any_file) TRY(warehouse_holds(transaction->warehouse, arena, folder->path, &any_file));
    if (!any_file && first->table && first->partition.id)
        TRY(metastore_read_manifest(warehouse_store_of(transaction->warehouse, first->table), arena,
                                    &first->partition));
    FsEntryList replaced;
    TRY(folder_list_replaced(transaction, first->partition.location, any_file, first->partition.manifest, &replaced));
    for (size_t i = 0; i < replaced.count; i++) TRY(remove_path(folder, replaced.at[i].path));
    return NULL;
}

static Error *remove_files(Folder *folder, const PartitionWrite *write) {
    Arena *arena = folder->transaction->arena;
    for (size_t i = 0; i < write->removed.count; i++) {
        Str path = write->removed.at[i];
        TRY(remove_path(folder, path));
        /* Hadoop fails on a file that does not match the checksums beside it. */
        TRY(remove_path(folder, str_format(arena, "%s/.%s.crc", path_parent(arena, path).ptr, path_name(path).ptr)));
    }
    return NULL;
}

/* As in Hive, copy 1 of a.txt is a_copy_1.txt. Copy 0 is the name itself. */
static Error *try_copy(const Folder *folder, Str name, size_t copy, Str *path, bool *taken) {
    Arena *arena = folder->transaction->arena;
    const char *dot = strrchr(name.ptr, '.');
    int stem = (int)(dot ? (size_t)(dot - name.ptr) : name.len);
    if (copy > 0) name = str_format(arena, "%.*s_copy_%zu%s", stem, name.ptr, copy, name.ptr + stem);
    *path = path_join(arena, folder->path, name);
    *taken = str_set_find(&folder->added, *path) != STR_NOT_FOUND;
    if (*taken || folder->emptied || str_set_find(&folder->removed, *path) != STR_NOT_FOUND) return NULL;
    FsEntry entry;
    TRY(fs_stat(path->ptr, &entry));
    *taken = entry.kind != FS_MISSING;
    return NULL;
}

/* An exponential search finds a free copy that follows a taken one: with 5 taken, it tries 0, 1, 3, 7, 5 and 4. */
static Error *choose_path(Folder *folder, Str name, Str *out) {
    size_t low = 0, high = 0; /* low - 1 is taken, and once the first loop ends, high is free */
    bool taken;
    for (;; low = high + 1, high = 2 * high + 1) {
        TRY(try_copy(folder, name, high, out, &taken));
        if (!taken) break;
    }

    while (low < high) {
        size_t middle = (low + high) / 2;
        Str path;
        TRY(try_copy(folder, name, middle, &path, &taken));
        if (taken) {
            low = middle + 1;
        } else {
            high = middle;
            *out = path;
        }
    }
    str_set_add(folder->transaction->arena, &folder->added, *out);
    return NULL;
}

static Error *check_no_old_rows(const Folder *folder, Str partition) {
    DataFileList files;
    TRY(data_files_list(folder->transaction->arena, folder->path, NULL, &files));
    for (size_t i = 0; i < files.count; i++)
        if (files.at[i].size > 0 && str_set_find(&folder->removed, files.at[i].path) == STR_NOT_FOUND)
            return error_hint(
                error_new(ERROR_SEMANTIC,
                          "cannot add to partition %s, whose files have another format than the table now has",
                          partition.ptr),
                "rewrite the partition with INSERT OVERWRITE first");
    return NULL;
}

/* A partition that is written to takes the table's format, buckets and columns, so that its new rows read back. */
static Error *take_table_storage(const Folder *folder, const Table *table, Partition *partition) {
    Arena *arena = folder->transaction->arena;
    const StorageDescriptor *old = partition->storage, *new = &table->storage;
    partition->storage = new;
    if (old == new) return NULL;

    Str name = partition_name(arena, table->partition_columns, partition->values);
    StorageDescriptor was = {.format = old->format, .serde_properties = table_format_properties(arena, table, old)};
    StorageDescriptor is = {.format = new->format, .serde_properties = table_format_properties(arena, table, new)};
    if (!folder->emptied && !storages_alike(arena, &was, &is)) TRY(check_no_old_rows(folder, name));
    if (new->format->container->resolves_schema || column_types_equal(old->columns, new->columns)) return NULL;
    return warehouse_unlike_hive(
        folder->transaction->warehouse,
        STR("Hive would go on reading this partition with the columns that it had before ALTER "
            "TABLE, unless that is given CASCADE"));
}

/* Brings the metastore up to date with all of a write but its new files. */
static Error *record_partition(const Folder *folder, PartitionWrite *write) {
    Transaction *transaction = folder->transaction;
    Arena *arena = transaction->arena;
    Metastore *store = warehouse_store_of(transaction->warehouse, write->table);
    Partition *partition = &write->partition;
    bool existed = partition->id != 0, unchanged = existed && partition->storage == &write->table->storage;
    if (!unchanged && !write->only_removes) {
        TRY(take_table_storage(folder, write->table, partition));
        TRY(metastore_write_partition(store, arena, write->table, partition, &transaction->last_storage));
    }

    if (folder->emptied && existed) TRY(metastore_delete_files(store, arena, partition, (Str){0}));
    for (size_t i = 0; i < write->removed.count; i++) {
        Str path = write->removed.at[i];
        TRY(metastore_delete_files(store, arena, partition, str_slice(path, folder->path.len + 1, path.len)));
    }
    return metastore_outdate_statistics(store, arena, partition);
}

static Error *add_files(Folder *folder, const PartitionWrite *write) {
    Transaction *transaction = folder->transaction;
    for (size_t i = 0; i < write->files.count; i++) {
        const DataFile *staged = &write->files.at[i]->staged;
        Str name = write->files.at[i]->name, path;
        FsEntry file;
        bool omitted = false;
        TRY(fs_stat(staged->path.ptr, &file));
        if (transaction->rewrites_rows && (staged->facts.has_row_count ? staged->facts.row_count : file.size) == 0)
            TRY(try_copy(folder, name, 0, &path, &omitted));
        if (omitted) continue;
        TRY(choose_path(folder, name, &path));
        staging_plan_move(transaction->staging, staged->path, path);
        if (!write->table) continue;

        bool time_lost = staged->bucket != BUCKET_UNKNOWN && file.modified != staged->modified;
        ManifestEntry entry = {.name = path_name(path),
                               .size = file.size,
                               .modified = file.modified,
                               .inode = time_lost ? file.inode : 0,
                               .bucket = staged->bucket,
                               .fingerprint = write->fingerprint,
                               .ours = true,
                               .facts = staged->facts};
        if (write->table->storage.format->container->holds_lines && entry.facts.has_skipped_lines)
            TRY(data_file_checksum(transaction->arena, &file, &entry.checksum));
        TRY(metastore_write_file(warehouse_store_of(transaction->warehouse, write->table), transaction->arena,
                                 &write->partition, &entry));
    }
    return NULL;
}

/* Two partitions of a table may have been given one folder. Its files may then go only if both are overwritten. */
static Error *check_unshared(const Folder *folder, const PartitionWrite *write, PartitionWrite *const *writes,
                             size_t count) {
    enum { ID, NAME };
    Transaction *transaction = folder->transaction;
    Rows sharers;
    TRY(metastore_select(warehouse_store_of(transaction->warehouse, write->table), transaction->arena, &sharers,
                         "SELECT id, name FROM partitions WHERE location = ?1 AND +table_id = 0 + ?2 AND id != ?3",
                         write->partition.location, metastore_number(transaction->arena, write->table->id),
                         metastore_number(transaction->arena, write->partition.id)));

    StrSet overwritten = {0};
    for (size_t i = 0; i < count && sharers.count > 0; i++)
        if (writes[i]->overwrite)
            str_set_add(transaction->arena, &overwritten,
                        metastore_number(transaction->arena, writes[i]->partition.id));
    for (size_t i = 0; i < sharers.count; i++)
        if (str_set_find(&overwritten, sharers.at[i][ID]) == STR_NOT_FOUND)
            return error_hint(
                error_new(ERROR_SEMANTIC, "cannot remove the files in %s, a folder that two partitions share",
                          write->partition.location.ptr),
                "drop partition %s, which keeps the files, or give it a LOCATION of its own", sharers.at[i][NAME].ptr);
    return NULL;
}

static Error *plan_folder(Folder *folder, PartitionWrite *const *writes, size_t count) {
    bool all_tables = true;
    for (size_t i = 0; i < count; i++) {
        folder->emptied |= writes[i]->overwrite;
        all_tables &= writes[i]->table != NULL;
    }
    TRY(staging_plan_folder(folder->transaction->staging, folder->path));
    if (folder->emptied) TRY(empty_folder(folder, writes[0], all_tables));
    for (size_t i = 0; i < count; i++) TRY(remove_files(folder, writes[i]));
    for (size_t i = 0; i < count && folder->removed.items.count > 0; i++)
        if (writes[i]->table && (i == 0 || writes[i]->table != writes[i - 1]->table))
            TRY(check_unshared(folder, writes[i], writes, count));

    for (size_t i = 0; i < count; i++)
        if (writes[i]->table) TRY(record_partition(folder, writes[i]));
    for (size_t i = 0; i < count; i++) TRY(add_files(folder, writes[i]));
    return NULL;
}

static int compare_writes(const void *a, const void *b) {
    const PartitionWrite *left = *(PartitionWrite *const *)a, *right = *(PartitionWrite *const *)b;
    int order = str_compare(left->partition.location, right->partition.location);
    return order ? order : left->number < right->number ? -1 : 1;
}

Error *partition_writes_plan(Transaction *transaction) {
    PartitionWrite **all = transaction->writes.at;
    size_t count = transaction->writes.count;
    if (count > 1) qsort(all, count, sizeof *all, compare_writes);
    for (size_t first = 0, last = 0; first < count; first = last) {
        Str location = all[first]->partition.location;
        while (last < count && str_equal(all[last]->partition.location, location)) last++;
        Folder folder = {transaction, .path = warehouse_path(transaction->warehouse, transaction->arena, location)};
        TRY(plan_folder(&folder, all + first, last - first));
    }
    return NULL;
}
