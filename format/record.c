#include "format/record.h"

#include <string.h>

enum { DIGIT_BITS = 7, DIGIT_MASK = 0x7f, MORE_DIGITS = 0x80, MAX_DIGITS = 10 };

enum { KEPT_BLOCK = 1 << 16 };

const char *record_keep(const char *text)
{
    static GMutex lock;
    static GStringChunk *kept;
    g_mutex_lock(&lock);
    kept = kept ? kept : g_string_chunk_new(KEPT_BLOCK);
    const char *copy = g_string_chunk_insert_const(kept, text);
    g_mutex_unlock(&lock);
    return copy;
}

static guint length_of(const GArray *list)
{
    return list ? list->len : 0;
}

static void *element_at(const RecordField *field, const GArray *list, guint index)
{
    return list->data + (gsize)index * field->element->size;
}

static GArray *new_list(const RecordField *field, guint length)
{
    return g_array_set_size(g_array_sized_new(FALSE, TRUE, field->element->size, length), length);
}

void record_init(const RecordType *type, void *record)
{
    memset(record, 0, type->size);
    for (const RecordField *field = type->fields; field < type->fields + type->field_count; field++) {
        if (field->kind == RECORD_INT || field->kind == RECORD_INDEX)
            RECORD_VALUE(gint, record, field) = -1;
        else if (field->kind == RECORD_STRING)
            RECORD_VALUE(const char *, record, field) = g_intern_static_string("");
        else if (field->kind == RECORD_LIST)
            RECORD_VALUE(GArray *, record, field) = new_list(field, 0);
    }
}

void record_clear(const RecordType *type, void *record)
{
    for (const RecordField *field = type->fields; field < type->fields + type->field_count; field++) {
        if (field->kind != RECORD_LIST)
            continue;
        GArray **list = &RECORD_VALUE(GArray *, record, field);
        for (guint i = 0; *list && i < (*list)->len; i++)
            record_clear(field->element, element_at(field, *list, i));
        g_clear_pointer(list, g_array_unref);
    }
}

void record_copy(const RecordType *type, void *to, const void *from)
{
    memcpy(to, from, type->size);
    for (const RecordField *field = type->fields; field < type->fields + type->field_count; field++) {
        if (field->kind != RECORD_LIST)
            continue;
        GArray *old = RECORD_VALUE(GArray *, from, field);
        GArray *copy = old ? g_array_copy(old) : new_list(field, 0);
        for (guint i = 0; old && i < old->len; i++)
            record_copy(field->element, element_at(field, copy, i), element_at(field, old, i));
        RECORD_VALUE(GArray *, to, field) = copy;
    }
}

static gboolean in_range(const RecordField *field, const void *record, const void *root)
{
    if (field->kind == RECORD_ENUM)
        return RECORD_VALUE(guint, record, field) < g_strv_length((char **)field->words);
    if (field->kind != RECORD_INDEX)
        return TRUE;
    gint index = RECORD_VALUE(gint, record, field);
    return index == -1 || (guint)index < length_of(G_STRUCT_MEMBER(GArray *, root, field->target));
}

static gboolean check_within(const RecordType *type, const void *record, const void *root, GError **error)
{
    for (const RecordField *field = type->fields; field < type->fields + type->field_count; field++) {
        if (!in_range(field, record, root)) {
            g_set_error(error, RECORD_ERROR, RECORD_ERROR_DAMAGED, "the field '%s' of a %s is out of range",
                        field->name, type->name);
            return FALSE;
        }
        const GArray *list = field->kind == RECORD_LIST ? RECORD_VALUE(GArray *, record, field) : NULL;
        for (guint i = 0; list && i < list->len; i++)
            if (!check_within(field->element, element_at(field, list, i), root, error))
                return FALSE;
    }
    return TRUE;
}

gboolean record_check(const RecordType *type, const void *record, GError **error)
{
    return check_within(type, record, record, error);
}

typedef struct {
    GHashTable *numbers; /* string -> its place in the table, from 1; "" is 0 */
    GByteArray *strings, *fields;
} Encoder;

static void put_number(GByteArray *out, guint64 value)
{
    guint8 digits[MAX_DIGITS];
    guint count = 0;
    for (; value > DIGIT_MASK; value >>= DIGIT_BITS)
        digits[count++] = (value & DIGIT_MASK) | MORE_DIGITS;
    digits[count++] = value;
    g_byte_array_append(out, digits, count);
}

static guint number_string(Encoder *encoder, const char *text)
{
    if (!text || !*text)
        return 0;
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(encoder->numbers, text));
    if (!number) {
        number = g_hash_table_size(encoder->numbers) + 1;
        g_hash_table_insert(encoder->numbers, (gpointer)text, GUINT_TO_POINTER(number));
        g_byte_array_append(encoder->strings, (const guint8 *)text, strlen(text) + 1);
    }
    return number;
}

/* Each field is one number. That of a list is its length, and its elements follow. */
static guint64 number_of(Encoder *encoder, const RecordField *field, const void *record)
{
    switch (field->kind) {
    case RECORD_INT:
    case RECORD_INDEX:
        return RECORD_VALUE(guint, record, field) + 1U;
    case RECORD_BOOL:
        return RECORD_VALUE(gboolean, record, field) != FALSE;
    case RECORD_U64:
        return RECORD_VALUE(guint64, record, field);
    case RECORD_STRING:
        return number_string(encoder, RECORD_VALUE(const char *, record, field));
    case RECORD_LIST:
        return length_of(RECORD_VALUE(GArray *, record, field));
    default:
        return RECORD_VALUE(guint, record, field);
    }
}

static void put_record(Encoder *encoder, const RecordType *type, const void *record)
{
    for (const RecordField *field = type->fields; field < type->fields + type->field_count; field++) {
        put_number(encoder->fields, number_of(encoder, field, record));
        const GArray *list = field->kind == RECORD_LIST ? RECORD_VALUE(GArray *, record, field) : NULL;
        for (guint i = 0; list && i < list->len; i++)
            put_record(encoder, field->element, element_at(field, list, i));
    }
}

void record_encode(const RecordType *type, const void *record, GByteArray *out)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GByteArray) strings = g_byte_array_new();
    g_autoptr(GByteArray) fields = g_byte_array_new();
    put_record(&(Encoder){numbers, strings, fields}, type, record);
    put_number(out, g_hash_table_size(numbers));
    g_byte_array_append(out, strings->data, strings->len);
    g_byte_array_append(out, fields->data, fields->len);
}

/* A string of the table. Each copy is made when a field first asks for it. */
typedef struct {
    const char *bytes, *interned, *kept;
} Text;

/* After a failure every number reads as 0, so the rest of the record comes out empty and can be cleared. */
typedef struct {
    const guint8 *next, *end;
    GArray *strings; /* Text */
    gboolean failed;
} Decoder;

static guint64 take_number(Decoder *decoder, guint64 limit)
{
    guint64 value = 0;
    for (guint i = 0; i < MAX_DIGITS && !decoder->failed && decoder->next < decoder->end; i++) {
        guint8 digit = *decoder->next++;
        value |= (guint64)(digit & DIGIT_MASK) << (i * DIGIT_BITS);
        if (value > limit)
            break;
        if (!(digit & MORE_DIGITS))
            return value;
    }
    decoder->failed = TRUE;
    return 0;
}

/* Each element takes some bytes, so a length that passes cannot ask for much more memory than the input has.
 */
static guint take_length(Decoder *decoder, guint element_bytes)
{
    return take_number(decoder, MIN((gsize)(decoder->end - decoder->next) / element_bytes, G_MAXINT));
}

static void take_strings(Decoder *decoder)
{
    g_array_append_vals(decoder->strings, &(Text){.bytes = ""}, 1);
    for (guint left = take_length(decoder, 1); left > 0; left--) {
        const guint8 *end = memchr(decoder->next, '\0', decoder->end - decoder->next);
        if (!end) {
            decoder->failed = TRUE;
            return;
        }
        g_array_append_vals(decoder->strings, &(Text){.bytes = (const char *)decoder->next}, 1);
        decoder->next = end + 1;
    }
}

static const char *take_string(Decoder *decoder, gboolean bulk)
{
    Text *text = &g_array_index(decoder->strings, Text, take_number(decoder, decoder->strings->len - 1));
    const char **copy = bulk ? &text->kept : &text->interned;
    if (!*copy)
        *copy = bulk ? record_keep(text->bytes) : g_intern_string(text->bytes);
    return *copy;
}

static void take_record(Decoder *decoder, const RecordType *type, void *record);

static GArray *take_list(Decoder *decoder, const RecordField *field)
{
    GArray *list = new_list(field, take_length(decoder, field->element->field_count));
    for (guint i = 0; i < list->len && !decoder->failed; i++)
        take_record(decoder, field->element, element_at(field, list, i));
    return list;
}

static void take_record(Decoder *decoder, const RecordType *type, void *record)
{
    for (const RecordField *field = type->fields; field < type->fields + type->field_count; field++) {
        switch (field->kind) {
        case RECORD_INT:
        case RECORD_INDEX:
            RECORD_VALUE(gint, record, field) = (gint)take_number(decoder, G_MAXINT) - 1;
            break;
        case RECORD_BOOL:
            RECORD_VALUE(gboolean, record, field) = take_number(decoder, 1) != 0;
            break;
        case RECORD_U64:
            RECORD_VALUE(guint64, record, field) = take_number(decoder, G_MAXUINT64);
            break;
        case RECORD_STRING:
            RECORD_VALUE(const char *, record, field) = take_string(decoder, field->bulk);
            break;
        case RECORD_LIST:
            RECORD_VALUE(GArray *, record, field) = take_list(decoder, field);
            break;
        default:
            RECORD_VALUE(guint, record, field) = take_number(decoder, G_MAXUINT);
        }
    }
}

gboolean record_decode(const RecordType *type, void *record, const guint8 *bytes, gsize size, GError **error)
{
    g_autoptr(GArray) strings = g_array_new(FALSE, FALSE, sizeof(Text));
    Decoder decoder = {bytes, size ? bytes + size : bytes, strings, FALSE};
    memset(record, 0, type->size);
    take_strings(&decoder);
    take_record(&decoder, type, record);
    if (decoder.failed) {
        g_set_error(error, RECORD_ERROR, RECORD_ERROR_DAMAGED, "the %s is cut short or damaged", type->name);
        return FALSE;
    }
    return record_check(type, record, error);
}
