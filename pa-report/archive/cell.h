/* The text of one field of a record, in an attribute or in a row. */
#ifndef PA_ARCHIVE_CELL_H
#define PA_ARCHIVE_CELL_H

#include "format/record.h"

/* Whether a list of this type is written as rows of text, which holds if it has no lists of its own. */
gboolean cell_makes_rows(const RecordType *type);

gboolean cell_is_default(const RecordField *field, const void *record);
gboolean cell_same_number(const RecordField *field, const void *record, const void *other);

/* Sets the field of `to` as it is in `from`. */
void cell_copy(const RecordField *field, void *to, const void *from);

/* Appends the text, escaped for XML. */
void cell_write(GString *out, const RecordField *field, const void *record);

/* Sets the field from text that XML's escapes are gone from, and may overwrite that text. FALSE if it is no
 * value of the field. */
gboolean cell_read(const RecordField *field, void *record, char *text);

#endif
