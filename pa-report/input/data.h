/* Reads a data folder, as the runtime leaves it (format/data.h), into maps and runs. */
#ifndef PA_INPUT_DATA_H
#define PA_INPUT_DATA_H

#include "format/run.h"

/* Appends the folder's processes and builds to `runs`, and to `maps` each PaMap whose id is not there yet.
 * A torn or foreign file is skipped, and a message that names it (g_free) is appended to `skipped`. Fails
 * only if the folder cannot be listed. */
gboolean data_read_folder(const char *folder, GPtrArray *maps, PaRuns *runs, GPtrArray *skipped,
                          GError **error);

#endif
