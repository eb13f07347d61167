/* Working with ccache. It always stands in front of pa-build, so what it stores has probes. */
#ifndef PA_DRIVER_CACHE_H
#define PA_DRIVER_CACHE_H

#include "driver/options.h"

/* Turns `pa-build ccache COMPILER` into `ccache pa-build COMPILER`. Returns only on failure. */
gboolean cache_hand_over(const Options *options, GError **error);

gboolean cache_is_calling(void);

/* Runs the preprocessor for ccache, which finds its entries by the output. Adds to that all else that an
 * object with probes depends on. */
gboolean cache_preprocess(const Options *options, GError **error);

#endif
