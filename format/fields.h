/* Small text files that people type or save from a spreadsheet, such as ranges and waivers: rows of fields.
 */
#ifndef PA_FORMAT_FIELDS_H
#define PA_FORMAT_FIELDS_H

#include <glib.h>

#define FIELDS_ERROR (g_quark_from_static_string("pa-fields-error"))

enum { FIELDS_MOST_BYTES = 1 << 20 };

/* The lines of a file, whichever way they end. Refuses a file that is too large or is no text. */
GStrv fields_read_lines(const char *path, GError **error);

/* The fields of a line, without their quotes and the blanks around them, up to a `#` that begins a field.
 * Empty fields at the end are left out. Commas and semicolons part fields, and so does each tab; or, with
 * `at_blanks`, each run of spaces and tabs. */
GStrv fields_split(const char *line, gboolean at_blanks, GError **error);

#endif
