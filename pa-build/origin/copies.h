/* Finds the copies of a loop's body that stand beside its object loops: peeled iterations and straight-line
 * remainders. An anchor tells them from guards and hoisted code: an instruction that runs once in each
 * iteration, and so recurs at its position in each copy. */
#ifndef PA_ORIGIN_COPIES_H
#define PA_ORIGIN_COPIES_H

#include "origin/survey.h"

/* Adds a measured member to the group for each basic block that holds a copy. */
void copies_find(Survey *survey, Group *group);

#endif
