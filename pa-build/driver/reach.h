/* Whether the ranges reach a unit, told cheaply: a unit that they do not reach is not analysed. Without a
 * ranges file they reach everything. */
#ifndef PA_DRIVER_REACH_H
#define PA_DRIVER_REACH_H

#include "driver/job.h"

/* `path` is absolute. */
gboolean reach_has_file(const Job *job, const char *path);

/* Before the compile. FALSE is a guess that one of the two tests below must confirm. */
gboolean reach_is_likely(const Job *job);

/* By the line table of an assembly file; by a file that lists a header on each line. */
gboolean reach_has_assembly(const Job *job, const char *path);
gboolean reach_has_headers(const Job *job, const char *path);

#endif
