/* Chooses the cheapest exact way to count each loop's trips, and where its probes keep their values. */
#ifndef PA_PATCH_COUNTING_H
#define PA_PATCH_COUNTING_H

#include "patch/plan.h"

/* Fills in the plan's loops and their parts, with `step` and `bias`. */
void counting_choose(Plan *plan);

/* What to add when a probed loop is left from one of its blocks. */
X86Exit counting_exit(const Plan *plan, guint loop, guint block);

#endif
