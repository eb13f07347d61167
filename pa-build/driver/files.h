/* Writing and removing files as a compiler does, and the errors of doing so. */
#ifndef PA_DRIVER_FILES_H
#define PA_DRIVER_FILES_H

#include <glib.h>

/* The code is the exit status that the fault calls for. */
#define DRIVER_ERROR g_quark_from_static_string("pa-build")

/* Removes an output, unless it is a device or the like. */
void files_remove_output(const char *path);

/* Writes a file in place, as a compiler would; "-" is stdout. */
gboolean files_write(const char *path, const char *data, gsize size, gboolean append, GError **error);
gboolean files_copy(const char *source, const char *path, GError **error);

/* Sets `error` from errno, and returns FALSE. */
gboolean files_fail(GError **error, const char *action, const char *subject);

#endif
