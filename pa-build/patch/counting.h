/* Chooses the cheapest exact way to count each loop's trips. */
#ifndef PA_PATCH_COUNTING_H
#define PA_PATCH_COUNTING_H

#include "patch/scheme.h"

/* Fills in the scheme's loops and their parts, with `step` and `bias`. */
void counting_choose(Scheme *scheme);

/* What to add when a probed loop is left from one of its blocks. */
X86Exit counting_exit(const Scheme *scheme, guint loop, guint block);

#endif
