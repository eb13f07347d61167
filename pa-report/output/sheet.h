/* One CSV file, written cell by cell: RFC 4180 in UTF-8. What was not measured gives an empty cell, and no
 * text can become a formula in a spreadsheet. */
#ifndef PA_OUTPUT_SHEET_H
#define PA_OUTPUT_SHEET_H

#include "output/sink.h"

typedef struct {
    Sink sink;
    gboolean in_row;
} Sheet;

/* `header` holds the first columns' names, parted by commas. More may be added before sheet_end_row. */
Sheet sheet_open(const char *directory, const char *name, const char *header);
gboolean sheet_close(Sheet *sheet, GError **error);

void sheet_text(Sheet *sheet, const char *text);
void sheet_count(Sheet *sheet, gint64 count);                 /* empty if negative */
void sheet_number(Sheet *sheet, double number, guint places); /* empty if NAN; up to 9 places */
void sheet_seconds(Sheet *sheet, double seconds);
void sheet_end_row(Sheet *sheet);

#endif
