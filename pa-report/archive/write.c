#include "archive/archive.h"

#include "archive/cell.h"
#include "output/sink.h"

/* In a row, a number that is left out is that of the row above. */
static void write_rows(Sink *sink, const RecordField *field, const GArray *list)
{
    const RecordType *type = field->element;
    g_string_append_printf(sink->text, "<%s columns=\"", field->name);
    for (guint f = 0; f < type->field_count; f++)
        g_string_append(f ? g_string_append_c(sink->text, ' ') : sink->text, type->fields[f].name);
    g_string_append(sink->text, "\">\n");
    for (guint i = 0; i < list->len; i++) {
        const char *row = list->data + i * type->size;
        for (guint f = 0; f < type->field_count; f++) {
            if (i == 0 || !cell_same_number(&type->fields[f], row, row - type->size))
                cell_write(sink->text, &type->fields[f], row);
            g_string_append_c(sink->text, f + 1 < type->field_count ? '\t' : '\n');
        }
        sink_drain(sink);
    }
    g_string_append_printf(sink->text, "</%s>\n", field->name);
}

static guint list_length(const RecordField *field, const void *record)
{
    const GArray *list = field->kind == RECORD_LIST ? RECORD_VALUE(GArray *, record, field) : NULL;
    return list ? list->len : 0;
}

/* The start tag is open, up to its name. */
static void write_record(Sink *sink, const RecordType *type, const void *record)
{
    const RecordField *end = type->fields + type->field_count;
    gboolean empty = TRUE;
    for (const RecordField *field = type->fields; field < end; field++) {
        empty = empty && list_length(field, record) == 0;
        if (field->kind == RECORD_LIST || cell_is_default(field, record))
            continue;
        g_string_append(g_string_append(g_string_append_c(sink->text, ' '), field->name), "=\"");
        cell_write(sink->text, field, record);
        g_string_append_c(sink->text, '"');
    }
    g_string_append(sink->text, empty ? "/>\n" : ">\n");
    for (const RecordField *field = type->fields; field < end; field++) {
        if (list_length(field, record) == 0)
            continue;
        const GArray *list = RECORD_VALUE(GArray *, record, field);
        if (cell_makes_rows(field->element)) {
            write_rows(sink, field, list);
            continue;
        }
        for (guint i = 0; i < list->len; i++) {
            g_string_append(g_string_append_c(sink->text, '<'), field->element->name);
            write_record(sink, field->element, list->data + i * field->element->size);
        }
    }
    if (!empty)
        g_string_append_printf(sink->text, "</%s>\n", type->name);
    sink_drain(sink);
}

gboolean archive_write(const Profile *profile, const char *directory, GError **error)
{
    Sink sink = sink_open(directory, ARCHIVE_NAME);
    g_string_append_printf(sink.text, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<%s version=\"%d\"",
                           profile_type.name, ARCHIVE_VERSION);
    write_record(&sink, &profile_type, profile);
    return sink_close(&sink, error);
}
