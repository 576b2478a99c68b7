#include "storage/table/statistics.h"

#include "base/hash_index.h"

#include <math.h>

enum {
    /* This many footers, or pieces of text of this size, are read, evenly spaced from the first byte to the last. */
    PROBES = 8,
    PROBE_BYTES = 16 << 10,
    /* Where nothing better is known, a field is taken to need this many bytes of a compressed file. */
    BYTES_PER_FIELD = 3,
};

bool statistics_number(const Vector *values, size_t row, double *out) {
    if (!values || cell_is_null(values, row)) return false;
    Phys phys = values->type->phys;
    if (phys != PHYS_INT && phys != PHYS_INT128 && phys != PHYS_DOUBLE) return false;
    *out = phys == PHYS_DOUBLE ? cell_double(values, row) : (double)cell_decimal(values, row);
    return isfinite(*out);
}

/* What has been seen of one column. */
typedef struct {
    ColumnStatistics statistics;
    double nulls;

    /* Of sampled rows. A run of equal values counts once, since files tend to keep equal values together. */
    uint64_t last_hash;
    double runs, singletons;
    HashIndex index;
    LIST(size_t) counts; /* of each distinct hash */
} ColumnSample;

typedef struct {
    Arena *arena;
    const TableRead *read;
    TableReader *reader;
    ColumnSample *columns;
    double rows, bytes; /* that were seen, and that held them */
    double footers;
} Sampler;

static void widen_range(ColumnStatistics *column, const Vector *values, size_t row) {
    double value;
    if (!statistics_number(values, row, &value)) return;
    column->low = column->has_range ? fmin(column->low, value) : value;
    column->high = column->has_range ? fmax(column->high, value) : value;
    column->has_range = true;
}

static void add_value(Arena *arena, ColumnSample *column, const Vector *values, size_t row) {
    if (cell_is_null(values, row)) {
        column->nulls++;
        return;
    }
    uint64_t hash = cell_hash(values, row);
    if (column->runs > 0 && hash == column->last_hash) return;
    column->last_hash = hash;
    column->runs++;
    widen_range(&column->statistics, values, row);

    size_t known;
    HashProbe probe = hash_index_probe(&column->index, hash);
    if (hash_index_next(&probe, &known)) {
        column->singletons -= column->counts.at[known]++ == 1;
        return;
    }
    hash_index_add(arena, &column->index, hash, column->counts.count);
    LIST_PUSH(arena, &column->counts, 1);
    column->singletons++;
}

static bool is_stored(const TableRead *read, size_t column, const TableFile *file) {
    ScanColumn source = read->columns.at[column];
    return read->wanted[column] && source.kind == SCAN_DATA && source.index < file->layout->columns.count &&
           !type_is_nested(file->layout->columns.at[source.index].type);
}

static Error *add_footer(Sampler *sampler, const TableFile *file) {
    FileSummary summary;
    TRY(table_reader_summarize(sampler->reader, file, sampler->arena, &summary));
    sampler->footers++;
    sampler->rows += (double)summary.row_count;
    sampler->bytes += (double)file->file.size;
    for (size_t i = 0; i < sampler->read->columns.count; i++) {
        if (!is_stored(sampler->read, i, file)) continue;
        const ColumnSummary *stored = &summary.columns[sampler->read->columns.at[i].index];
        ColumnSample *column = &sampler->columns[i];
        widen_range(&column->statistics, stored->min, 0);
        widen_range(&column->statistics, stored->max, 0);
        column->nulls += (double)stored->null_count;
        column->statistics.distinct = fmax(column->statistics.distinct, (double)stored->distinct_count);
    }
    return NULL;
}

/* Adds the rows of a split. With `one_batch` it only counts the first few: files are often sorted, so their values
 * would say little of the others'. */
static Error *add_rows(Sampler *sampler, TableSplit split, bool one_batch) {
    Arena *scratch = arena_create_child(sampler->arena);
    TRY(table_reader_start(sampler->reader, &split));
    size_t count;
    do {
        arena_reset(scratch);
        TRY(table_reader_next(sampler->reader, scratch, &count));
        sampler->rows += (double)count;
        for (size_t i = 0; i < sampler->read->columns.count && count && !one_batch; i++) {
            if (!is_stored(sampler->read, i, split.file)) continue;
            Vector *values;
            TRY(table_reader_column(sampler->reader, scratch, i, selection_all(scratch, count), &values));
            for (size_t row = 0; row < count; row++) add_value(sampler->arena, &sampler->columns[i], values, row);
        }
    } while (count && !one_batch);

    double guessed = (double)(count * split.file->layout->columns.count * BYTES_PER_FIELD);
    sampler->bytes += fmin((double)(split.end - split.start), one_batch ? guessed : INFINITY);
    return NULL;
}

/* Looks at the part of a file that starts at `offset`, and sets *end to the first byte that it has not dealt with. */
static Error *probe(Sampler *sampler, const TableFile *file, uint64_t offset, uint64_t *end) {
    const Container *container = file->layout->format->container;
    *end = file->file.size;
    if (container->reader_summarize) return add_footer(sampler, file);
    if (!container->holds_lines || !table_file_can_split(file))
        return add_rows(sampler, (TableSplit){file, 0, *end, 0}, *end > PROBES * PROBE_BYTES);
    *end = MIN_OF(*end, offset + PROBE_BYTES);
    return add_rows(sampler, (TableSplit){file, offset, *end, 0}, false);
}

/* The estimator Duj1 of Haas and Stokes (1998), which PostgreSQL uses too: the more values the sample has only once,
 * the more it has missed. */
static double distinct_from_sample(const ColumnSample *column, double sampled_share) {
    return column->runs * (double)column->counts.count / (column->runs - column->singletons * (1 - sampled_share));
}

static void take_sample(Sampler *sampler, TableFileList files, uint64_t total_bytes) {
    /* Offsets count through all the files, as if they were one. */
    uint64_t stride = total_bytes > PROBE_BYTES ? (total_bytes - PROBE_BYTES) / (PROBES - 1) : 0, file_start = 0,
             done = 0;
    const TableFile *file = files.at;
    for (uint64_t i = 0; i < PROBES && done < total_bytes; i++) {
        uint64_t offset = MAX_OF(i * stride, done), end;
        if (i * stride + PROBE_BYTES <= done && stride > PROBE_BYTES) continue;
        for (; offset >= file_start + file->file.size; file++) file_start += file->file.size;
        error_free(probe(sampler, file, offset - file_start, &end));
        done = file_start + end;
    }
}

static ColumnStatistics scale_up(const Sampler *sampler, const ColumnSample *seen, double rows) {
    ColumnStatistics column = seen->statistics;
    column.null_fraction = fmin(seen->nulls / sampler->rows, 1);
    if (seen->runs > 0) column.distinct = distinct_from_sample(seen, fmin(sampler->rows / rows, 1));

    /* A column that is nearly unique in one file is taken to be so in all, and any other to repeat its values. */
    double unique_share = sampler->footers ? column.distinct * sampler->footers / sampler->rows : 0;
    if (unique_share > 0.5) column.distinct = rows * fmin(unique_share, 1);
    return column;
}

/* Distinct values are counted better by ANALYZE than by any sample. */
static void add_analyzed(Arena *arena, const TableRead *read, TableStatistics *statistics) {
    AnalyzedColumnList analyzed = {0};
    error_free(catalog_column_statistics(read->warehouse, arena, read->table, (StrList){0}, &analyzed));
    for (size_t i = 0; i < read->columns.count; i++)
        for (size_t k = 0; k < analyzed.count && read->wanted[i] && read->columns.at[i].kind == SCAN_DATA; k++) {
            const AnalyzedColumn *known = &analyzed.at[k];
            if (!str_equal(known->column, read->table->storage.columns.at[read->columns.at[i].index].name)) continue;
            double *distinct = &statistics->columns[i].distinct;
            *distinct = fmax((double)known->distinct_count, known->accurate ? 0 : *distinct);
        }
}

TableStatistics table_statistics(Arena *arena, const TableRead *read, TableFileList files) {
    TableStatistics statistics = {.columns = ARENA_ARRAY(arena, ColumnStatistics, read->columns.count)};
    uint64_t total_bytes = 0, uncounted_bytes = 0;
    for (const TableFile *file = files.at; file < LIST_END(files); file++) {
        total_bytes += file->file.size;
        uncounted_bytes += file->file.facts.has_row_count ? 0 : file->file.size;
        statistics.rows += file->file.facts.has_row_count ? (double)file->file.facts.row_count : 0;
    }

    ArenaMark mark = arena_mark(arena);
    Sampler sampler = {arena, read, table_reader_create(arena, read),
                       .columns = ARENA_ARRAY(arena, ColumnSample, read->columns.count)};
    take_sample(&sampler, files, total_bytes);
    if (sampler.rows > 0)
        statistics.rows += (double)uncounted_bytes * sampler.rows / sampler.bytes;
    else if (sampler.bytes < (double)total_bytes) /* the rows are longer than the pieces that were read */
        statistics.rows += (double)uncounted_bytes / PROBE_BYTES;

    for (size_t i = 0; i < read->columns.count && sampler.rows > 0; i++)
        statistics.columns[i] = scale_up(&sampler, &sampler.columns[i], statistics.rows);
    if (sampler.bytes < (double)total_bytes || sampler.footers) add_analyzed(arena, read, &statistics);
    arena_rewind(arena, mark);
    return statistics;
}
