/* callgrind.out, for KCachegrind and callgrind_annotate. A loop stands as a function of its own, called by
 * the function or loop that runs it. */
#ifndef PA_OUTPUT_CALLGRIND_H
#define PA_OUTPUT_CALLGRIND_H

#include "model/model.h"

gboolean callgrind_write(const Model *model, const char *directory, GError **error);

#endif
