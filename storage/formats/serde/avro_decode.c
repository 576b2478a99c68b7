#include "storage/formats/serde/avro_decode.h"

#include "base/limits.h"
#include "base/text/utf8.h"
#include "base/types/convert.h"
#include "base/types/datetime.h"
#include "base/types/decimal.h"
#include "storage/formats/columnar/schema_evolution.h"
#include "storage/formats/serde/avro_encode.h"
#include "storage/formats/wire/big_integer.h"

/* Resolving. */

/* A table may read a number as a time, and bytes as a decimal, with no logical type; or ignore one that is there. */
static const Type *scalar_type(const AvroType *stored, const Type *declared) {
    bool is_number = stored->kind == AVRO_INT || stored->kind == AVRO_LONG, is_plain = type_is_integer(stored->scalar);
    if (is_number && type_is_integer(declared)) return type_of(stored->kind == AVRO_INT ? TYPE_INT : TYPE_BIGINT);
    if (is_plain && declared->kind == (stored->kind == AVRO_INT ? TYPE_DATE : TYPE_TIMESTAMP)) return declared;
    if (stored->kind == AVRO_NULL || (stored->scalar->kind == TYPE_BINARY && declared->kind == TYPE_DECIMAL))
        return declared;
    return evolution_allows(stored->scalar, declared) ? stored->scalar : NULL;
}

static Error *resolve(Arena *arena, const AvroType *stored, const AvroType *stated, const Type *declared,
                      AvroResolution *out);

static Error *resolve_record(Arena *arena, const AvroType *stated, const Type *declared, AvroResolution *out) {
    size_t stored_count = out->bare->members.count;
    const Type **types = ARENA_ARRAY(arena, const Type *, declared->child_count);
    out->children = ARENA_ARRAY(arena, AvroResolution, declared->child_count);
    out->targets = ARENA_ARRAY(arena, size_t, stored_count);
    for (size_t i = 0; i < stored_count; i++) out->targets[i] = STR_NOT_FOUND;

    for (size_t i = 0; i < declared->child_count; i++) {
        AvroResolution *child = &out->children[i];
        TRY(avro_resolve_field(arena, out->bare, stated,
                               (Column){.name = declared->names[i], .type = declared->children[i]}, i, child));
        types[i] = child->type;
        if (child->field == STR_NOT_FOUND) continue;
        if (out->targets[child->field] != STR_NOT_FOUND)
            return error_new(ERROR_DATA, "two of its fields name the same one of the file's");
        out->targets[child->field] = i;
    }
    out->type = type_struct(arena, declared->child_count, declared->names, types);
    return NULL;
}

static Error *resolve(Arena *arena, const AvroType *stored, const AvroType *stated, const Type *declared,
                      AvroResolution *out) {
    const AvroType *bare = avro_without_null(stored);
    out->stored = stored;
    out->bare = bare;
    stated = stated && avro_without_null(stated)->kind == bare->kind ? avro_without_null(stated) : NULL;
    if (bare->kind == AVRO_UNION)
        return error_new(ERROR_UNSUPPORTED, "it is a union of several types, and UNIONTYPE is not supported");
    out->branch = stored->kind == AVRO_UNION && stored->members.at[0].type->kind != bare->kind;
    if (bare->kind == AVRO_RECORD && declared->kind == TYPE_STRUCT) return resolve_record(arena, stated, declared, out);

    bool is_list = bare->kind == AVRO_ARRAY || bare->kind == AVRO_MAP;
    if (is_list && declared->kind == (bare->kind == AVRO_MAP ? TYPE_MAP : TYPE_ARRAY)) {
        AvroResolution *item = out->children = ARENA_NEW(arena, AvroResolution);
        TRY(resolve(arena, bare->members.at[0].type, stated ? stated->members.at[0].type : NULL,
                    declared->children[declared->child_count - 1], item));
        out->type =
            bare->kind == AVRO_MAP ? type_map(arena, type_of(TYPE_STRING), item->type) : type_array(arena, item->type);
        return NULL;
    }

    bool is_scalar = !is_list && bare->kind != AVRO_RECORD && !type_is_nested(declared);
    out->type = is_scalar || bare->kind == AVRO_NULL ? scalar_type(bare, declared) : NULL;
    if (out->type) return NULL;
    return error_hint(error_new(ERROR_DATA, "what the file holds cannot be read as %s", type_name(arena, declared).ptr),
                      "declare the column with the type that the file was written with");
}

Error *avro_resolve_field(Arena *arena, const AvroType *stored, const AvroType *stated, Column declared,
                          size_t position, AvroResolution *out) {
    size_t at = stated ? avro_find_field(stated, declared.name, position) : STR_NOT_FOUND;
    AvroMember own = at == STR_NOT_FOUND ? (AvroMember){0} : stated->members.at[at];
    *out = (AvroResolution){.type = declared.type, .field = avro_find_field(stored, declared.name, position)};
    for (size_t i = 0; i < own.aliases.count && out->field == STR_NOT_FOUND; i++)
        out->field = avro_find_field(stored, own.aliases.at[i], position);

    Error *failure = NULL;
    if (out->field != STR_NOT_FOUND) {
        failure = resolve(arena, stored->members.at[out->field].type, own.type, declared.type, out);
    } else if (own.type && own.default_json.ptr && !str_is(own.default_json, "null")) {
        Buffer bytes = {.arena = arena};
        failure = avro_encode_default(&bytes, own.type, own.default_json);
        buffer_reserve(&bytes, BYTES_SLACK);
        out->default_bytes = buffer_str(&bytes);
        if (!failure) failure = resolve(arena, own.type, own.type, declared.type, out);
    } else if (own.type && !own.default_json.ptr && own.type->kind != AVRO_UNION) {
        failure = error_hint(error_new(ERROR_DATA, "the file lacks it"), "give it a default in the table's schema");
    }
    return error_prefix(failure, "field %.*s", STR_ARG(declared.name));
}

/* Passing over values. */

/* The member that a union's or an enum's number chooses; NULL after an error. */
static ALWAYS_INLINE const AvroMember *take_choice(ByteReader *input, const AvroType *type) {
    enum { ONE_BYTE_CHOICES = 64 };
    uint64_t choice =
        type->members.count < ONE_BYTE_CHOICES ? (uint64_t)unzigzag(bytes_byte(input)) : (uint64_t)avro_long(input);
    if (LIKELY(choice < type->members.count)) return &type->members.at[choice];
    sticky_damaged(input->sticky, "a union or an enum has no such member");
    return NULL;
}

/* The count of the next run of an array or a map. If it is negative, the run's size in bytes follows. */
static uint64_t take_run(ByteReader *input) {
    int64_t count = avro_long(input);
    if (count < 0) avro_long(input);
    return input->sticky->error ? 0 : count < 0 ? 0 - (uint64_t)count : (uint64_t)count;
}

static void skip_other(ByteReader *input, const AvroType *type, int depth);

static ALWAYS_INLINE void skip(ByteReader *input, const AvroType *type, int depth) {
    if (type->kind == AVRO_UNION) {
        const AvroMember *branch = take_choice(input, type);
        if (!branch) return;
        type = branch->type;
    }
    if (type->kind == AVRO_INT || type->kind == AVRO_LONG) {
        avro_long(input);
    } else if (type->kind == AVRO_BYTES || type->kind == AVRO_STRING) {
        avro_bytes(input);
    } else if (type->size || type->is_empty) {
        bytes_take(input, type->size);
    } else { /* a copy, so that the caller's reader can stay in registers */
        ByteReader rest = *input;
        skip_other(&rest, type, depth + 1);
        input->at = rest.at;
    }
}

/* Every loop here takes bytes or ends, since empty values are not visited. */
static void skip_other(ByteReader *input, const AvroType *type, int depth) {
    if (depth > LIMIT_NESTING || type->kind == AVRO_UNION)
        sticky_damaged(input->sticky, "values are nested too deeply");
    if (input->sticky->error) return;
    if (type->kind == AVRO_ENUM) {
        avro_long(input);
        return;
    }
    if (type->kind == AVRO_RECORD) {
        for (size_t i = 0; i < type->members.count; i++) skip(input, type->members.at[i].type, depth);
        return;
    }

    const AvroType *item = type->members.at[0].type;
    for (uint64_t count; (count = take_run(input));) {
        for (; count && !input->sticky->error && (type->kind == AVRO_MAP || !item->is_empty); count--) {
            if (type->kind == AVRO_MAP) avro_bytes(input);
            skip(input, item, depth);
        }
    }
}

void avro_find_fields(ByteReader *input, const AvroType *record, size_t count, const uint8_t **const *starts) {
    ByteReader rest = *input;
    const AvroMember *fields = record->members.at;
    size_t width = record->members.count;
    for (size_t row = 0; row < count; row++) {
        for (size_t i = 0; i < width; i++) {
            if (starts[i]) starts[i][row] = rest.at;
            skip(&rest, fields[i].type, 0);
        }
    }
    input->at = rest.at;
}

/* Decoding. */

static void decode_cell(const AvroDecoder *decoder, const AvroResolution *resolution, ByteReader *input, Vector *vector,
                        size_t row);

static void decode_record(const AvroDecoder *decoder, const AvroResolution *record, ByteReader *input, Vector *vector,
                          size_t row) {
    for (size_t i = 0; i < record->bare->members.count; i++) {
        size_t target = record->targets[i];
        if (target == STR_NOT_FOUND)
            skip(input, record->bare->members.at[i].type, 0);
        else
            decode_cell(decoder, &record->children[target], input, vector->children[target], row);
    }

    for (size_t i = 0; i < vector->type->child_count; i++) {
        const AvroResolution *child = &record->children[i];
        ByteReader fallback = byte_reader(child->default_bytes, input->sticky);
        if (child->field == STR_NOT_FOUND) decode_cell(decoder, child, &fallback, vector->children[i], row);
    }
}

static void decode_items(const AvroDecoder *decoder, const AvroResolution *list, ByteReader *input, Vector *vector,
                         size_t row) {
    bool is_map = list->bare->kind == AVRO_MAP;
    for (uint64_t count; (count = take_run(input));) {
        /* Only items that take no bytes can outnumber the bytes. */
        if (count > bytes_left(input) + BATCH_ROWS || vector->item_count + count > LIMIT_ARRAY_ITEMS) {
            sticky_damaged(input->sticky, "an array or a map has too many items");
            return;
        }
        size_t first = vector_add_items(decoder->arena, vector, row, count);
        for (size_t item = first; item < first + count; item++) {
            if (is_map) vector->children[0]->strs[item] = avro_bytes(input);
            decode_cell(decoder, list->children, input, vector->children[is_map], item);
        }
    }
}

static ALWAYS_INLINE void set_number(const AvroDecoder *decoder, const AvroType *stored, int64_t number, Vector *vector,
                                     size_t row) {
    enum { HIVE_TICKS_PER_SECOND = 1000 };
    TypeKind kind = vector->type->kind;
    if (kind == TYPE_TIMESTAMP)
        vector->int128s[row] =
            timestamp_of_ticks(number, stored->ticks_per_second ? stored->ticks_per_second : HIVE_TICKS_PER_SECOND);
    else
        vector->ints[row] = stored->kind == AVRO_INT ? (int32_t)number : number;
    if ((decoder->rebase.hybrid || decoder->rebase.zone) && type_is_time(vector->type) && !stored->is_local)
        rebase_from_file(vector, row, 1, decoder->rebase);
}

static ALWAYS_INLINE void set_bytes(Str bytes, Vector *vector, size_t row) {
    const Type *type = vector->type;
    Int128 unscaled;
    if (type->kind != TYPE_DECIMAL)
        vector->strs[row] = type->kind == TYPE_STRING ? bytes : text_fit(type, bytes);
    else if (big_integer_parse(bytes, &unscaled) && decimal_fits(unscaled, type->precision))
        cell_set_decimal(vector, row, unscaled);
    else
        cell_set_null(vector, row);
}

/* `kind` is that of resolution->bare. */
static ALWAYS_INLINE void decode_value(AvroKind kind, const AvroDecoder *decoder, const AvroResolution *resolution,
                                       ByteReader *input, Vector *vector, size_t row) {
    const AvroType *type = resolution->bare;
    if (resolution->stored != type && unzigzag(bytes_byte(input)) != resolution->branch) kind = AVRO_NULL;

    const AvroMember *chosen;
    uint64_t bits;
    switch (kind) {
    case AVRO_BOOLEAN: vector->ints[row] = bytes_byte(input) != 0; break;
    case AVRO_INT:
    case AVRO_LONG: set_number(decoder, type, avro_long(input), vector, row); break;
    case AVRO_FLOAT:
        bits = bytes_little(input, sizeof(float));
        vector->doubles[row] = load_float((const char *)&bits);
        break;
    case AVRO_DOUBLE:
        bits = bytes_little(input, sizeof(double));
        memcpy(&vector->doubles[row], &bits, sizeof bits);
        break;
    case AVRO_BYTES:
    case AVRO_STRING: set_bytes(avro_bytes(input), vector, row); break;
    case AVRO_FIXED: set_bytes(bytes_take(input, type->size), vector, row); break;
    case AVRO_ENUM: vector->strs[row] = (chosen = take_choice(input, type)) ? chosen->name : STR(""); break;
    case AVRO_RECORD:
    case AVRO_ARRAY:
    case AVRO_MAP: { /* a copy, as in `skip` */
        ByteReader rest = *input;
        (kind == AVRO_RECORD ? decode_record : decode_items)(decoder, resolution, &rest, vector, row);
        input->at = rest.at;
        break;
    }
    case AVRO_NULL:
    case AVRO_UNION: cell_set_null(vector, row); break;
    }
}

static void decode_cell(const AvroDecoder *decoder, const AvroResolution *resolution, ByteReader *input, Vector *vector,
                        size_t row) {
    decode_value(resolution->bare ? resolution->bare->kind : AVRO_NULL, decoder, resolution, input, vector, row);
}

static ALWAYS_INLINE Vector *decode_cells(AvroKind kind, AvroDecoder decoder, AvroResolution resolution,
                                          ByteReader input, const uint8_t *const *starts, Selection rows) {
    Vector *vector = vector_create(decoder.arena, resolution.type, rows.count);
    for (size_t k = 0; k < rows.count; k++) {
        input.at = starts[rows.rows[k]];
        decode_value(kind, &decoder, &resolution, &input, vector, k);
    }
    return vector;
}

/* The commonest kinds get loops of their own, in which the kind is a constant. */
Vector *avro_decode_column(const AvroDecoder *decoder, const AvroResolution *resolution, ByteReader input,
                           const uint8_t *const *starts, Selection rows) {
    switch (resolution->bare->kind) {
    case AVRO_INT:
    case AVRO_LONG: return decode_cells(AVRO_LONG, *decoder, *resolution, input, starts, rows);
    case AVRO_BYTES:
    case AVRO_STRING: return decode_cells(AVRO_BYTES, *decoder, *resolution, input, starts, rows);
    default: return decode_cells(resolution->bare->kind, *decoder, *resolution, input, starts, rows);
    }
}

/* The order of a map's entries. Hive reads them into a Java HashMap, which gives them back bucket by bucket, and within
 * a bucket as they came. Of 16 buckets, "foo" is in number 7 and "bar" in number 2, so "bar" is first. */

/* String.hashCode, over UTF-16, with its high half folded in as HashMap does. */
static uint32_t java_hash(Str key) {
    enum { FIRST_PAIR = 0x10000, HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATE_BITS = 10 };
    uint32_t hash = 0;
    while (key.len) {
        uint32_t unit = (uint32_t)utf8_take(&key);
        if (unit >= FIRST_PAIR) {
            hash = 31 * hash + HIGH_SURROGATE + ((unit - FIRST_PAIR) >> SURROGATE_BITS);
            unit = LOW_SURROGATE + unit % (1 << SURROGATE_BITS);
        }
        hash = 31 * hash + unit;
    }
    return hash ^ hash >> 16;
}

/* A counting sort by bucket. The table starts with 16 buckets, and doubles when it is over three quarters full. */
static void order_entries(Arena *arena, const Str *keys, Range entries, uint32_t *order) {
    size_t size = 16;
    while (entries.count > size / 4 * 3) size *= 2;
    ArenaMark mark = arena_mark(arena);
    uint32_t *buckets = ARENA_ARRAY(arena, uint32_t, entries.count), *starts = ARENA_ARRAY(arena, uint32_t, size + 1);
    for (uint32_t i = 0; i < entries.count; i++) {
        buckets[i] = java_hash(keys[entries.start + i]) & (size - 1);
        starts[buckets[i] + 1]++;
    }
    for (size_t bucket = 1; bucket < size; bucket++) starts[bucket] += starts[bucket - 1];
    for (uint32_t i = 0; i < entries.count; i++) order[entries.start + starts[buckets[i]]++] = entries.start + i;
    arena_rewind(arena, mark);
}

void avro_order_maps(Arena *arena, Vector *vector, size_t count) {
    const Type *type = vector->type;
    for (size_t i = 0; i < type->child_count; i++)
        avro_order_maps(arena, vector->children[i], type->phys == PHYS_LIST ? vector->item_count : count);
    if (type->kind != TYPE_MAP) return;

    uint32_t *order = (uint32_t *)selection_all(arena, vector->item_count).rows;
    for (size_t row = 0; row < count; row++)
        if (!vector->nulls[row] && vector->ranges[row].count > 1)
            order_entries(arena, vector->children[0]->strs, vector->ranges[row], order);
    for (size_t i = 0; i < type->child_count; i++)
        vector->children[i] = vector_gather(arena, vector->children[i], order, vector->item_count);
}
