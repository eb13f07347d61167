/* Withdraws the factors that the rest of the code speaks against. An empty figure is better than a wrong one.
 */
#ifndef PA_ORIGIN_DOUBTS_H
#define PA_ORIGIN_DOUBTS_H

#include "origin/survey.h"

/* Needs the roles and factors of the group's parts. */
void doubts_apply(const Survey *survey, const Group *group);

#endif
