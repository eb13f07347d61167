/* Writes the PaCode of a function, by which the runtime finds its records and places a sample. */
#ifndef PA_PATCH_TABLES_H
#define PA_PATCH_TABLES_H

#include <glib.h>

/* The label of the unit's PaMapHeader. */
#define TABLES_MAP_LABEL ".Lpa_map"

typedef struct Tables Tables;

Tables *tables_new(guint function, guint fragments);
void tables_free(Tables *tables);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tables, tables_free)

/* Appends to `code` a label at which the open span of a fragment ends and, unless `record` is -1, one starts.
 * The cuts of a fragment are made in the order of its text: the first at its start, and the last at its end.
 */
void tables_cut(Tables *tables, GString *code, guint fragment, gint record, gint instruction);

/* Appends the tables and `sites`. They must stand in the function's own section, whose group they join. */
void tables_write(const Tables *tables, GString *code, guint records, const char *sites);

#endif
