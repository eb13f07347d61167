/* Reads whole files, each kind up to its limit. */
#ifndef PA_FORMAT_FILES_H
#define PA_FORMAT_FILES_H

#include <glib.h>

/* For what a compiler wrote. Refuses over 2 GiB, so that lines and offsets fit in a gint. */
GMappedFile *files_map(const char *path, GError **error);

/* The text of an instruction time table. */
char *files_read_table(const char *path, GError **error);

#endif
