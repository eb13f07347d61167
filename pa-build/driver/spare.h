/* GCC's driver runs the assembler as a step of its own, after the step that added the probes has ended. So
 * the code without probes travels behind the probed text, where the assembler does not read, in case it
 * refuses that. */
#ifndef PA_DRIVER_SPARE_H
#define PA_DRIVER_SPARE_H

#include "driver/job.h"

/* Appends `assembly`, with a map that tells why it has no probes, to the file `probed`. */
gboolean spare_add(Job *job, const char *probed, const char *assembly, GError **error);

/* Runs the assembler, whose last word is its input, and again on the spare text if it fails. */
gboolean spare_assemble(const Words *command, gboolean verbose, GError **error);

#endif
