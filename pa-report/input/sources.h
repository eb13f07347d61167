/* Puts source text into a profile. Only a file with the hash that the build recorded is taken, so figures
 * never stand beside the wrong lines. */
#ifndef PA_INPUT_SOURCES_H
#define PA_INPUT_SOURCES_H

#include "input/profile.h"

/* Names the source root. If the program was not built under `root`, that is a moved copy of the tree, and the
 * folder that it stood for is recorded. */
gboolean sources_set_root(Profile *profile, const char *root, GError **error);

/* Reads the files of the functions that have their instructions. A file is looked for where the compiler read
 * it, then under `root`, or the current folder if that is NULL. One that an archive already speaks of is
 * looked for only with a `root`. */
void sources_read(Profile *profile, const char *root);

/* Appends the lines of a text to a list of ProfileLine. */
void sources_split_lines(GArray *lines, const char *text, gsize size);

/* Takes all text out. */
void sources_withhold(Profile *profile);

#endif
