/* Makes a part of each named object loop and of each library call that replaced a loop, gathers the parts of
 * one instance into groups, and sorts the other instructions among them. */
#ifndef PA_ORIGIN_GROUPS_H
#define PA_ORIGIN_GROUPS_H

#include "origin/survey.h"

/* With `ranged`, only for the instances that a range takes. The object loops come out measured, and the
 * groups in an order in which each follows those of the loops around it. */
void groups_form(Survey *survey, gboolean ranged);

#endif
