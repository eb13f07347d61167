/* Writes the PaCode of a function, by which the runtime finds its records and places a sample. */
#ifndef PA_PATCH_TABLES_H
#define PA_PATCH_TABLES_H

#include "origin/origin.h"

/* The label of the unit's PaMapHeader. */
#define TABLES_MAP_LABEL ".Lpa_map"

typedef struct Tables Tables;

Tables *tables_new(guint function, guint fragments);
void tables_free(Tables *tables);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tables, tables_free)

/* The fields of a PaSpan. */
typedef struct {
    gint record, instruction; /* or -1 */
    gboolean twin, joins;
    RegionSet serves;
} TablesSpan;

/* Code of no part, such as a fragment begins with. */
#define TABLES_GAP ((TablesSpan){.record = -1, .instruction = -1, .joins = TRUE})

/* Appends to `code` the label at which a span starts. The cuts of a fragment are made in the order of its
 * text, and the first at its start. */
void tables_cut(Tables *tables, GString *code, guint fragment, TablesSpan span);

/* Appends the label at which a fragment ends. */
void tables_end(GString *code, const Tables *tables, guint fragment);

/* Appends the tables and `sites`. They must stand in the function's own section, whose group they join. */
void tables_write(const Tables *tables, GString *code, guint records, const char *sites);

#endif
