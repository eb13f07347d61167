/* Chooses the instruction time table of a profile. */
#ifndef PA_INPUT_TABLES_H
#define PA_INPUT_TABLES_H

#include "input/profile.h"

/* Leaves one table in the profile: `option` (a name, a file or NULL), else one that an archive was told to
 * use, else that of the build, else that of the processor. With `keep`, the only table of the archives stays,
 * so an old report does not change when the installed tables do. */
gboolean tables_choose(Profile *profile, const char *option, gboolean keep, GError **error);

/* The name of the installed table for a processor, by the numbers of /proc/cpuinfo. */
const char *tables_for_processor(const char *vendor, guint family, guint model);

/* A process of the processor that ran the longest, or NULL. */
const PaProcess *tables_main_process(const GArray *processes);

#endif
