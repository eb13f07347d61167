/* Puts the probes of one function into the assembly text. */
#ifndef PA_PATCH_PATCH_H
#define PA_PATCH_PATCH_H

#include "assembly/edits.h"
#include "code/liveness.h"
#include "origin/origin.h"

/* `index` is the function's in the map, whose instructions are those with a region. Sets `step` and `bias` of
 * each part. Returns FALSE if some part had to stay without probes; it is then no longer `probed`. */
gboolean patch_function(Edits *edits, const CodeFunction *function, Regions *regions, guint index,
                        LivenessConvention convention);

#endif
