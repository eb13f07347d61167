/* Names an object loop that the outline does not know from the optimized code alone: there is no outline, or
 * the optimizer made the loop of a recursion. */
#ifndef PA_ORIGIN_GUESS_H
#define PA_ORIGIN_GUESS_H

#include "origin/survey.h"

/* The loops around it and before it must be named. Its instructions that have no instance get the result. */
Instance *guess_name(Survey *survey, guint loop);

#endif
