/* The source root, to which the paths in a report are relative. */
#ifndef PA_INPUT_ROOT_H
#define PA_INPUT_ROOT_H

#include "input/profile.h"

/* The root when none is named: the deepest folder that holds the program's own sources. The caller frees it.
 */
char *root_guess(const Profile *profile);

/* The part of `path` below the folder `root`, or NULL if it is not below it. */
const char *root_strip(const char *root, const char *path);

#endif
