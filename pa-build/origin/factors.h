/* Works out how many iterations of its source loop one trip of each part does, where that is certain. */
#ifndef PA_ORIGIN_FACTORS_H
#define PA_ORIGIN_FACTORS_H

#include "origin/reach.h"

/* For the members of one group, whose families are set. The groups of the loops around must be done. */
void factors_find(Survey *survey, Group *group, const Reach *reach);

/* After the roles: counts in the iterations of a jammed or vectorized loop around the group, and takes back
 * the factors that the group's uncounted iterations make useless. */
void factors_settle(Survey *survey, Group *group);

#endif
