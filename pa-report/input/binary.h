/* Reads the maps out of an executable, a shared library, an object file or a static library. */
#ifndef PA_INPUT_BINARY_H
#define PA_INPUT_BINARY_H

#include <glib.h>

/* Appends each PaMap to `maps`. Fails if there is none. */
gboolean binary_read_maps(const char *path, GPtrArray *maps, GError **error);

#endif
