/* LLVM's link-time optimizer runs inside the linker. A first link stops at its assembly, which gets the
 * probes; the objects made of that take the place of the bitcode in the real link. */
#ifndef PA_DRIVER_LTO_H
#define PA_DRIVER_LTO_H

#include "driver/inputs.h"
#include "driver/job.h"

gboolean lto_is_needed(const Inputs *inputs);

/* Changes `link`. `model` lends its session, options, compiler and assembler to the optimizer's units. */
gboolean lto_replace_bitcode(const Job *model, const Words *command, Words *link, GError **error);

#endif
