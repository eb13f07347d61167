#include "output/sheet.h"

#include <csv.h>
#include <math.h>
#include <string.h>

enum { DECIMAL = 10, MOST_PLACES = 9, MOST_DIGITS = 24 };

Sheet sheet_open(const char *directory, const char *name, const char *header)
{
    Sheet sheet = {sink_open(directory, name), TRUE};
    g_string_append(sheet.sink.text, header);
    return sheet;
}

gboolean sheet_close(Sheet *sheet, GError **error)
{
    return sink_close(&sheet->sink, error);
}

static GString *next_cell(Sheet *sheet)
{
    if (sheet->in_row)
        g_string_append_c(sheet->sink.text, ',');
    sheet->in_row = TRUE;
    return sheet->sink.text;
}

void sheet_text(Sheet *sheet, const char *text)
{
    GString *out = next_cell(sheet);
    char first = text[strspn(text, " \t")];
    g_autofree char *guarded = first && strchr("=+-@", first) ? g_strconcat("'", text, NULL) : NULL;
    const char *cell = guarded ? guarded : text;
    gsize length = strlen(cell), start = out->len;
    /* Some locales part cells at a semicolon, and some importers at a tab. */
    if (strcspn(cell, ",;\t\"\r\n") == length) {
        g_string_append_len(out, cell, (gssize)length);
        return;
    }
    gsize size = csv_write(NULL, 0, cell, length);
    csv_write(g_string_set_size(out, start + size)->str + start, size, cell, length);
}

/* Millions of cells pass here, and printf would take most of their time. */
static void write_scaled(GString *out, guint64 units, guint places)
{
    char digits[MOST_DIGITS];
    char *first = digits + sizeof digits;
    for (guint count = 0; units || count <= places; count++, units /= DECIMAL) {
        if (count == places && places)
            *--first = '.';
        *--first = (char)('0' + units % DECIMAL);
    }
    g_string_append_len(out, first, digits + sizeof digits - first);
}

void sheet_count(Sheet *sheet, gint64 count)
{
    GString *out = next_cell(sheet);
    if (count >= 0)
        write_scaled(out, count, 0);
}

void sheet_number(Sheet *sheet, double number, guint places)
{
    static const double scales[MOST_PLACES + 1] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    GString *out = next_cell(sheet);
    double units = number * scales[places];
    if (units >= 0 && units < (double)G_MAXINT64)
        write_scaled(out, llround(units), places);
    else if (isfinite(number))
        g_string_append_printf(out, "%.0f", number);
}

void sheet_seconds(Sheet *sheet, double seconds)
{
    sheet_number(sheet, seconds, MOST_PLACES);
}

void sheet_end_row(Sheet *sheet)
{
    g_string_append(sheet->sink.text, "\r\n");
    sheet->in_row = FALSE;
    sink_drain(&sheet->sink);
}
