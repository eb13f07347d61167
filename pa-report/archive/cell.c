#include "archive/cell.h"

#include "model/clean.h"

#include <string.h>

enum { DECIMAL = 10, HEXADECIMAL = 16, MOST_DIGITS = 20 };

gboolean cell_makes_rows(const RecordType *type)
{
    for (guint i = 0; i < type->field_count; i++)
        if (type->fields[i].kind == RECORD_LIST)
            return FALSE;
    return TRUE;
}

static gboolean is_signed(const RecordField *field)
{
    return field->kind == RECORD_INT || field->kind == RECORD_INDEX;
}

static guint64 number_of(const RecordField *field, const void *record)
{
    if (field->kind == RECORD_BOOL)
        return RECORD_VALUE(gboolean, record, field) != FALSE;
    return field->kind == RECORD_U64 ? RECORD_VALUE(guint64, record, field)
                                     : RECORD_VALUE(guint, record, field);
}

gboolean cell_is_default(const RecordField *field, const void *record)
{
    if (field->kind == RECORD_STRING)
        return !RECORD_VALUE(const char *, record, field) || !*RECORD_VALUE(const char *, record, field);
    return is_signed(field) ? RECORD_VALUE(gint, record, field) < 0 : number_of(field, record) == 0;
}

gboolean cell_same_number(const RecordField *field, const void *record, const void *other)
{
    return field->kind != RECORD_STRING && number_of(field, record) == number_of(field, other);
}

void cell_copy(const RecordField *field, void *to, const void *from)
{
    gsize size = field->kind == RECORD_U64 ? sizeof(guint64) : sizeof(guint);
    memcpy((char *)to + field->offset, (const char *)from + field->offset, size);
}

/* printf would take most of the time that a large archive needs. */
static void write_number(GString *out, guint64 number)
{
    char digits[MOST_DIGITS];
    char *first = digits + sizeof digits;
    do
        *--first = (char)('0' + number % DECIMAL);
    while (number /= DECIMAL);
    g_string_append_len(out, first, digits + sizeof digits - first);
}

/* Any bytes come back as they were, though XML holds only some, and tabs and line ends part cells and rows.
 */
static void write_string(GString *out, const char *text)
{
    static const char special[] = "&<>\"\\\t";
    static const char *const escapes[] = {"&amp;", "&lt;", "&gt;", "&quot;", "\\\\", "\\t"};
    gboolean clean = clean_already(text, strlen(text));
    while (*text) {
        gsize plain = clean ? strcspn(text, special) : !strchr(special, *text) && g_ascii_isprint(*text);
        if (plain)
            g_string_append_len(out, text, (gssize)plain);
        else if (strchr(special, *text))
            g_string_append(out, escapes[strchr(special, *text) - special]);
        else
            g_string_append_printf(out, "\\x%02x", (guchar)*text);
        text += MAX(plain, 1);
    }
}

void cell_write(GString *out, const RecordField *field, const void *record)
{
    if (field->kind == RECORD_STRING)
        write_string(out, cell_is_default(field, record) ? "" : RECORD_VALUE(const char *, record, field));
    else if (field->kind == RECORD_ENUM)
        g_string_append(out, field->words[RECORD_VALUE(guint, record, field)]);
    else if (is_signed(field) && cell_is_default(field, record))
        g_string_append(out, "-1");
    else
        write_number(out, number_of(field, record));
}

static gboolean unescape(char *text)
{
    char *to = strchr(text, '\\');
    for (const char *from = to; to && (*to = *from++); to++) {
        if (*to != '\\')
            continue;
        if (from[0] == 'x' && g_ascii_isxdigit(from[1]) && g_ascii_isxdigit(from[2])) {
            *to = (char)(g_ascii_xdigit_value(from[1]) * HEXADECIMAL + g_ascii_xdigit_value(from[2]));
            from += strlen("xff");
        } else if (*from == 't' || *from == '\\') {
            *to = *from++ == 't' ? '\t' : '\\';
        } else {
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean read_number(const char *text, guint64 limit, guint64 *number)
{
    const char *next = text;
    for (*number = 0; g_ascii_isdigit(*next); next++)
        if (!g_uint64_checked_mul(number, *number, DECIMAL) ||
            !g_uint64_checked_add(number, *number, *next - '0'))
            return FALSE;
    return next > text && !*next && *number <= limit;
}

static gboolean read_word(const RecordField *field, void *record, const char *text)
{
    for (guint i = 0; field->words[i]; i++) {
        if (g_str_equal(field->words[i], text)) {
            RECORD_VALUE(guint, record, field) = i;
            return TRUE;
        }
    }
    return FALSE;
}

gboolean cell_read(const RecordField *field, void *record, char *text)
{
    guint64 number = G_MAXUINT;
    switch (field->kind) {
    case RECORD_STRING:
        if (!unescape(text))
            return FALSE;
        RECORD_VALUE(const char *, record, field) = field->bulk ? record_keep(text) : g_intern_string(text);
        return TRUE;
    case RECORD_ENUM:
        return read_word(field, record, text);
    case RECORD_U64:
        return read_number(text, G_MAXUINT64, &RECORD_VALUE(guint64, record, field));
    case RECORD_LIST:
        return FALSE;
    default:
        if (!(is_signed(field) && g_str_equal(text, "-1")) && !read_number(text,
                                                                           field->kind == RECORD_BOOL ? 1
                                                                           : is_signed(field) ? G_MAXINT
                                                                                              : G_MAXUINT,
                                                                           &number))
            return FALSE;
        RECORD_VALUE(guint, record, field) = number;
        return TRUE;
    }
}
