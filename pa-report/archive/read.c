/* Reads an archive as a stream of SAX events, straight into the records. Elements, attributes and columns
 * that this release does not know are skipped, and those that are missing keep their defaults. */
#include "archive/archive.h"

#include "archive/cell.h"
#include "model/progress.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <string.h>

enum {
    MEGABYTE = 1 << 20,
    LARGEST_ARCHIVE_MB = 4096,
    LONGEST_ROW_MB = 8,
    /* No real archive comes near this many bytes of records for each byte of text. */
    MOST_GROWTH = 32,
    DEEPEST = 8,
    CHUNK = 1 << 16,
};

/* libxml2 gives each attribute as five pointers. */
enum { ATTRIBUTE_NAME = 0, ATTRIBUTE_VALUE = 3, ATTRIBUTE_END = 4, ATTRIBUTE_SIZE = 5 };

typedef struct {
    const RecordType *type;
    void *record;
} Level;

typedef struct {
    const char *path;
    xmlParserCtxt *parser;
    GError *error;
    Profile *profile;
    Level levels[DEEPEST];
    guint depth;
    guint skipping; /* the depth inside an element that is not known */
    gint64 budget;  /* bytes of records that may still be made */
    /* Inside a list of rows: */
    const RecordType *row_type;
    GArray *rows;
    GPtrArray *columns; /* RecordField, or NULL for one that is not known */
    gboolean first_line;
    GString *text; /* the row so far, or an attribute's value */
} Reader;

static void refuse(Reader *reader, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void refuse(Reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!reader->error)
        g_set_error(&reader->error, INPUT_ERROR, 0, "%s:%d: %s", reader->path,
                    xmlSAX2GetLineNumber(reader->parser), g_strchomp(cause));
}

static const RecordField *find_field(const RecordType *type, const char *name)
{
    for (guint i = 0; i < type->field_count; i++)
        if (type->fields[i].kind != RECORD_LIST && g_str_equal(type->fields[i].name, name))
            return &type->fields[i];
    return NULL;
}

static const RecordField *find_list(const RecordType *type, const char *name)
{
    for (const RecordField *field = type->fields; field < type->fields + type->field_count; field++)
        if (field->kind == RECORD_LIST &&
            g_str_equal(cell_makes_rows(field->element) ? field->name : field->element->name, name))
            return field;
    return NULL;
}

static void *append_record(Reader *reader, const RecordType *type, GArray *list)
{
    reader->budget -= (gint64)type->size;
    if (reader->budget < 0)
        refuse(reader, "it holds far more records than an archive of its size can");
    g_array_set_size(list, list->len + 1);
    void *record = list->data + (list->len - 1) * type->size;
    record_init(type, record);
    return record;
}

static void read_cell(Reader *reader, const RecordField *field, void *record, char *text)
{
    if (!cell_read(field, record, text))
        refuse(reader, "'%.40s' is no value for '%s'", text, field->name);
}

static void read_row(Reader *reader, char *text)
{
    char *record = append_record(reader, reader->row_type, reader->rows);
    for (guint c = 0; c < reader->columns->len; c++) {
        const RecordField *field = reader->columns->pdata[c];
        char *cell = strsep(&text, "\t");
        if (!cell) {
            refuse(reader, "a row of %ss has too few cells", reader->row_type->name);
            return;
        }
        if (field && (*cell || (field->kind != RECORD_STRING && reader->rows->len == 1)))
            read_cell(reader, field, record, cell);
        else if (field && field->kind != RECORD_STRING)
            cell_copy(field, record, record - reader->row_type->size);
    }
    if (text)
        refuse(reader, "a row of %ss has too many cells", reader->row_type->name);
}

static void on_text(void *data, const xmlChar *characters, int length)
{
    Reader *reader = data;
    const char *next = (const char *)characters, *end = next + length;
    while (reader->rows && !reader->skipping && !reader->error && next < end) {
        const char *stop = memchr(next, '\n', end - next);
        g_string_append_len(reader->text, next, (stop ? stop : end) - next);
        if (reader->text->len > LONGEST_ROW_MB * MEGABYTE)
            refuse(reader, "a row is longer than the limit of %d MB", LONGEST_ROW_MB);
        if (!stop)
            return;
        if (!reader->first_line || reader->text->len)
            read_row(reader, reader->text->str);
        reader->first_line = FALSE;
        g_string_truncate(reader->text, 0);
        next = stop + 1;
    }
}

static char *value_of(Reader *reader, const xmlChar **attribute)
{
    g_string_truncate(reader->text, 0);
    return g_string_append_len(reader->text, (const char *)attribute[ATTRIBUTE_VALUE],
                               attribute[ATTRIBUTE_END] - attribute[ATTRIBUTE_VALUE])
        ->str;
}

static const char *find_value(Reader *reader, const char *name, const xmlChar **attributes, int count)
{
    for (int i = 0; i < count; i++, attributes += ATTRIBUTE_SIZE)
        if (g_str_equal(attributes[ATTRIBUTE_NAME], name))
            return value_of(reader, attributes);
    return "";
}

static void begin_record(Reader *reader, Level level, const xmlChar **attributes, int count)
{
    reader->levels[reader->depth++] = level;
    for (int i = 0; i < count; i++, attributes += ATTRIBUTE_SIZE) {
        const RecordField *field = find_field(level.type, (const char *)attributes[ATTRIBUTE_NAME]);
        if (field)
            read_cell(reader, field, level.record, value_of(reader, attributes));
    }
}

static void begin_rows(Reader *reader, const RecordType *type, GArray *list, const char *columns)
{
    g_auto(GStrv) names = g_strsplit(columns, " ", -1);
    g_ptr_array_set_size(reader->columns, 0);
    for (char **name = names; *name; name++)
        g_ptr_array_add(reader->columns, (gpointer)find_field(type, *name));
    reader->row_type = type;
    reader->rows = list;
    reader->first_line = TRUE;
    g_string_truncate(reader->text, 0);
}

static void check_version(Reader *reader, const char *name, const char *text)
{
    guint64 version = 0;
    if (!g_str_equal(name, profile_type.name) ||
        !g_ascii_string_to_unsigned(text, 10, 1, G_MAXUINT64, &version, NULL))
        refuse(reader, "this is not an archive of PA Profiling");
    else if (version > ARCHIVE_VERSION)
        refuse(reader,
               "the archive has version %s, and this release reads up to version %d: use a newer pa-report",
               text, ARCHIVE_VERSION);
}

static void on_start(void *data, const xmlChar *tag, const xmlChar *prefix G_GNUC_UNUSED,
                     const xmlChar *uri G_GNUC_UNUSED, int spaces G_GNUC_UNUSED,
                     const xmlChar **namespaces G_GNUC_UNUSED, int count, int defaulted G_GNUC_UNUSED,
                     const xmlChar **attributes)
{
    Reader *reader = data;
    const char *name = (const char *)tag;
    if (reader->error)
        return;
    if (reader->depth == 0) {
        check_version(reader, name, find_value(reader, "version", attributes, count));
        begin_record(reader, (Level){&profile_type, reader->profile}, attributes, count);
        return;
    }
    const Level *level = &reader->levels[reader->depth - 1];
    const RecordField *field = reader->skipping || reader->rows ? NULL : find_list(level->type, name);
    GArray *list = field ? RECORD_VALUE(GArray *, level->record, field) : NULL;
    if (!field)
        reader->skipping++;
    else if (cell_makes_rows(field->element))
        begin_rows(reader, field->element, list, find_value(reader, "columns", attributes, count));
    else
        begin_record(reader, (Level){field->element, append_record(reader, field->element, list)}, attributes,
                     count);
}

static void on_end(void *data, const xmlChar *tag G_GNUC_UNUSED, const xmlChar *prefix G_GNUC_UNUSED,
                   const xmlChar *uri G_GNUC_UNUSED)
{
    Reader *reader = data;
    if (reader->error)
        return;
    if (reader->skipping) {
        reader->skipping--;
    } else if (reader->rows) {
        if (reader->text->str[strspn(reader->text->str, " \t")])
            read_row(reader, reader->text->str);
        reader->rows = NULL;
    } else {
        reader->depth--;
    }
}

/* Without a document type there are no entities to expand, and nothing outside the file to fetch. */
static void on_document_type(void *data, const xmlChar *name G_GNUC_UNUSED,
                             const xmlChar *public G_GNUC_UNUSED, const xmlChar *system G_GNUC_UNUSED)
{
    Reader *reader = data;
    refuse(reader, "an archive has no DOCTYPE");
    xmlStopParser(reader->parser);
}

static void on_error(void *data, const xmlError *error)
{
    Reader *reader = data;
    if (error->level >= XML_ERR_ERROR && reader->depth == 0)
        refuse(reader, "this is not an archive of PA Profiling");
    else if (error->level >= XML_ERR_ERROR)
        refuse(reader, "the archive is damaged or cut short: %s", error->message);
}

static void feed(Reader *reader, FILE *file, guint megabytes)
{
    g_autofree char *chunk = g_malloc(CHUNK);
    gsize size = 0, done = 0;
    while (!reader->error && (size = fread(chunk, 1, CHUNK, file)) > 0) {
        if (done % MEGABYTE == 0)
            progress_show("reading the archive, MB", done / MEGABYTE, megabytes);
        done += size;
        reader->budget += (gint64)size * MOST_GROWTH;
        if (megabytes > LARGEST_ARCHIVE_MB || done / MEGABYTE > LARGEST_ARCHIVE_MB)
            refuse(reader, "the archive is larger than the limit of %d MB", LARGEST_ARCHIVE_MB);
        else
            xmlParseChunk(reader->parser, chunk, (int)size, FALSE);
    }
    if (ferror(file))
        refuse(reader, "%s", g_strerror(errno));
    if (!reader->error && (xmlParseChunk(reader->parser, NULL, 0, TRUE) != 0 || reader->depth || !done))
        refuse(reader, "the archive is cut short");
}

static void parse(Reader *reader, FILE *file)
{
    xmlSAXHandler events = {.initialized = XML_SAX2_MAGIC,
                            .startElementNs = on_start,
                            .endElementNs = on_end,
                            .characters = on_text,
                            .ignorableWhitespace = on_text,
                            .internalSubset = on_document_type,
                            .serror = (xmlStructuredErrorFunc)on_error};
    GStatBuf status;
    reader->parser = xmlCreatePushParserCtxt(&events, reader, NULL, 0, NULL);
    xmlCtxtUseOptions(reader->parser, XML_PARSE_NONET | XML_PARSE_NOENT); /* NOENT: "&amp;" in attributes */
    feed(reader, file, fstat(fileno(file), &status) == 0 ? status.st_size / MEGABYTE : 0);
    xmlFreeParserCtxt(reader->parser);
}

Profile *archive_read(const char *path, GError **error)
{
    FILE *file = fopen(path, "rbe");
    if (!file) {
        g_set_error(error, INPUT_ERROR, 0, "%s: %s", path, g_strerror(errno));
        return NULL;
    }
    g_autoptr(Profile) profile = profile_new();
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    g_autoptr(GString) text = g_string_new(NULL);
    Reader reader = {
        .path = path, .profile = profile, .budget = 64 * MEGABYTE, .columns = columns, .text = text};
    parse(&reader, file);
    fclose(file);
    for (guint m = 0; !reader.error && m < profile->maps->len; m++)
        if (!map_check(PA_AT(profile->maps, PaMap, m), &reader.error))
            g_prefix_error(&reader.error, "%s: ", path);
    if (reader.error) {
        g_propagate_error(error, reader.error);
        return NULL;
    }
    return g_steal_pointer(&profile);
}
