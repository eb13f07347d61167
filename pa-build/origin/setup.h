/* Finds the set-up code of each loop: its guards, its hoisted code, and whatever else of it lies in none of
 * its parts. No probe counts that code, but its time is the loop's. */
#ifndef PA_ORIGIN_SETUP_H
#define PA_ORIGIN_SETUP_H

#include "origin/survey.h"

/* Sets `serves` in `insns`. The parts of `order` must have their indexes. */
void setup_find(const Survey *survey, const GPtrArray *order, RegionInsn *insns);

#endif
