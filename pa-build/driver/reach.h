/* Whether the ranges reach a unit, told cheaply: a unit that they do not reach is not analysed. Without a
 * ranges file they reach everything. */
#ifndef PA_DRIVER_REACH_H
#define PA_DRIVER_REACH_H

#include "driver/job.h"

/* `path` is absolute. */
gboolean reach_has_file(const Job *job, const char *path);

/* Whether the name ends as that of a C, C++ or Fortran source does. */
gboolean reach_is_main_source(const char *path);

/* Before the compile, by what the source includes. FALSE is a guess that the line table must confirm. */
gboolean reach_is_likely(const Job *job, const Words *command);

/* By the line table. TRUE for an object that has code and no table, or is for another machine. */
gboolean reach_has_assembly(const Job *job, const char *path);
gboolean reach_has_object(const Job *job, const char *path);

#endif
