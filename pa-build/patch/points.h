/* Finds where control crosses the border of a part or begins a trip, and a place for probes at each. */
#ifndef PA_PATCH_POINTS_H
#define PA_PATCH_POINTS_H

#include "patch/scheme.h"

/* Fills in the scheme's points, in the order of the text; detours come last. */
void points_find(Scheme *scheme);

/* Whether an instruction is a tail call that is a timed part, and so has to become a call and a return. */
gboolean points_needs_return(const Scheme *scheme, guint insn);

#endif
