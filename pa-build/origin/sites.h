/* Finds the source loop of each instruction: the one that holds its position, or else the position of a call
 * in its inline chain. */
#ifndef PA_ORIGIN_SITES_H
#define PA_ORIGIN_SITES_H

#include "origin/survey.h"

/* Sets the instance and place of each site. Adds to the set `compiled` each OutlineRoutine that has code in
 * the function. */
void sites_place(Survey *survey, GHashTable *compiled);

#endif
