/* Runs a compiler's command so that the code it makes has probes and all else is as without pa-build. */
#ifndef PA_DRIVER_DRIVER_H
#define PA_DRIVER_DRIVER_H

#include "driver/options.h"

/* Does not return if it can hand the process over to the compiler. */
gboolean driver_run(const Options *options, GError **error);

#endif
