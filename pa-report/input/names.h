/* The names in a folder, in an order that does not depend on the file system or the locale. */
#ifndef PA_INPUT_NAMES_H
#define PA_INPUT_NAMES_H

#include <glib.h>

/* Empty if the folder cannot be read. The list owns its strings. */
GPtrArray *names_in_folder(const char *path);

/* Whether such a list holds `name`. */
gboolean names_contain(const GPtrArray *names, const char *name);

#endif
