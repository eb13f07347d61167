/* Chains: copies of a loop's body that follow one another in straight-line code, and make one part of kind
 * block. */
#ifndef PA_ORIGIN_CHAINS_H
#define PA_ORIGIN_CHAINS_H

#include "origin/survey.h"

/* Joins the blocks of a group that follow one another with the same role and factor. */
void chains_join(Survey *survey, Group *group);

/* Makes the parts of a group with no object loop: a source loop that was unrolled away. Groups in inner loops
 * must come first, or code hoisted from them passes for a part. */
void chains_find_unrolled(Survey *survey, Group *group);

#endif
