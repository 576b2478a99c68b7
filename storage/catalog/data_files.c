#include "storage/catalog/data_files.h"

#include "base/types/number.h"
#include "storage/catalog/netstring.h"
#include "storage/formats/codec.h"

enum { OUTPUT_DIGITS = 6, WRITE_ID_DIGITS = 7, END_BYTES = 1024 };

/* Takes the leading digits off the text. */
static Str take_digits(Str *text) {
    size_t count = 0;
    while (count < text->len && text->ptr[count] >= '0' && text->ptr[count] <= '9') count++;
    Str digits = str_slice(*text, 0, count);
    *text = str_slice(*text, count, text->len);
    return digits;
}

static bool take_prefix(Str *text, Str prefix) {
    if (!str_starts_with(*text, prefix)) return false;
    *text = str_slice(*text, prefix.len, text->len);
    return true;
}

Str bucket_file_name(Arena *arena, size_t bucket, const char *extension) {
    return str_format(arena, "%06zu_0%s", bucket, extension);
}

int file_name_bucket(Str name) {
    int64_t bucket;
    bool fits = integer_parse(take_digits(&name), &bucket) && take_prefix(&name, STR("_")) && bucket <= INT32_MAX;
    return fits ? (int)bucket : BUCKET_UNKNOWN;
}

/* This is strict, since what passes may be replaced unasked. */
bool file_name_is_output(Str name) {
    name.len -= strlen(codec_extension(codec_of_path(name)));
    Str digits = take_digits(&name);
    if (digits.len != OUTPUT_DIGITS || digits.ptr[0] != '0' || !take_prefix(&name, STR("_0"))) return false;
    if (take_prefix(&name, STR("_copy_"))) take_digits(&name);
    return name.len == 0;
}

/* base_0000005, delta_0000006_0000006_0000 and the like. */
static bool is_acid_folder(Str name) {
    bool prefixed = take_prefix(&name, STR("base_")) || take_prefix(&name, STR("delta_")) ||
                    take_prefix(&name, STR("delete_delta_"));
    Str digits = take_digits(&name);
    return prefixed && digits.len == WRITE_ID_DIGITS && (name.len == 0 || name.ptr[0] == '_');
}

Error *data_file_checksum(Arena *arena, const FsEntry *file, int64_t *out) {
    char ends[2 * END_BYTES];
    size_t size = MIN_OF(file->size, sizeof ends);
    ArenaMark mark = arena_mark(arena);
    File *opened;
    TRY(fs_open(arena, file->path.ptr, FS_READ, &opened));
    TRY(fs_read_exactly(opened, 0, ends, size));
    if (size < file->size) TRY(fs_read_exactly(opened, file->size - END_BYTES, ends + END_BYTES, END_BYTES));
    arena_rewind(arena, mark);
    *out = (int64_t)(stable_hash((Str){ends, size}) >> 1 | 2);
    return NULL;
}

static Error *add_file(Arena *arena, const Partition *partition, Str name, const FsEntry *file, DataFileList *out) {
    DataFile described = manifest_describe(partition->manifest, partition->fingerprint, name, file);
    if (described.facts.has_skipped_lines && !described.ours) {
        int64_t recorded = manifest_find(partition->manifest, name)->checksum, found = 0;
        if (recorded) TRY(data_file_checksum(arena, file, &found));
        if (found != recorded) described.facts = (FileFacts){0};
    }
    LIST_PUSH(arena, out, described);
    return NULL;
}

/* A cycle of links ends in an error once the kernel finds too many in one path. */
static Error *list_below(Arena *arena, Str top, Str folder, const Partition *partition, DataFileList *out) {
    FsEntryList entries;
    TRY(fs_list(arena, folder.ptr, &entries));
    for (size_t i = 0; i < entries.count; i++) {
        const FsEntry *entry = &entries.at[i];
        if (path_is_hidden(entry->name)) continue;
        if (entry->kind == FS_OTHER) return error_new(ERROR_DATA, "%s is neither a file nor a folder", entry->path.ptr);
        if (entry->kind == FS_FOLDER && is_acid_folder(entry->name))
            return error_hint(error_new(ERROR_UNSUPPORTED,
                                        "%s is a base or delta folder of a Hive ACID table, which is not supported",
                                        entry->path.ptr),
                              "in Hive, copy the rows to an external table, and use that table's files");
        if (entry->kind == FS_FOLDER) {
            TRY(list_below(arena, top, entry->path, partition, out));
        } else {
            Str name = str_slice(entry->path, top.len + !str_ends_with(top, STR("/")), entry->path.len);
            TRY(add_file(arena, partition, name, entry, out));
        }
    }
    return NULL;
}

Error *data_files_list(Arena *arena, Str folder, const Partition *partition, DataFileList *out) {
    *out = (DataFileList){0};
    return list_below(arena, folder, folder, partition ? partition : &(Partition){0}, out);
}
