/* The ranges file: reading it, and matching its fields. */
#ifndef PA_RANGES_RANGES_H
#define PA_RANGES_RANGES_H

#include "format/map.h"

/* Each unit carries them all. */
enum { RANGES_MOST = 10000 };

/* Appends to `ranges`, a GArray of PaRange. An error's message starts with "PATH:LINE: ". */
gboolean ranges_read(GArray *ranges, const char *path, GError **error);

/* Whether a range names this file, given by its absolute path. */
gboolean ranges_match_file(const PaRange *range, const char *path);

/* Whether a range names a routine of the outline, or its Fortran module, its class or a function around it.
 */
gboolean ranges_match_module(const PaRange *range, const char *name, const char *module, gboolean any_case);

#endif
