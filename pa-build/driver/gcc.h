/* GCC's driver runs its own steps, and calls pa-build for each (-wrapper). So its files, messages and exit
 * status are its own, and the steps of link-time optimization come by too. */
#ifndef PA_DRIVER_GCC_H
#define PA_DRIVER_GCC_H

#include "driver/options.h"
#include "driver/plan.h"

/* Whether a plan makes code, links it, or precompiles a header for it. */
gboolean gcc_has_work(const Plan *plan);

/* Changes the command so that the driver calls pa-build --step. */
void gcc_hook(Words *command, const Plan *plan);

/* Runs a hooked command that has -v, and takes pa-build out of the steps that it shows: CMake learns of the
 * compiler's libraries from the line that starts with the linker. */
gboolean gcc_run_verbose(Session *session, const Words *command, GError **error);

/* Runs the step in options->command. */
gboolean gcc_run_step(const Options *options, GError **error);

#endif
