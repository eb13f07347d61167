/* How users name files and functions, in ranges and in waivers. */
#ifndef PA_FORMAT_PATTERNS_H
#define PA_FORMAT_PATTERNS_H

#include <glib.h>

/* Whether `file`, a suffix or a glob, names `path`, which starts with a slash. */
gboolean patterns_match_file(const char *file, const char *path);

/* Whether `pattern` is "*", or one or more neighbouring components of a name such as "space::Grid::fold". */
gboolean patterns_match_name(const char *pattern, const char *qualified, gboolean any_case);

#endif
