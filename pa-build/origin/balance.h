/* Checks the factors of a group against what no optimizer changes. Each factor was found by one measure; the
 * others must agree with it. */
#ifndef PA_ORIGIN_BALANCE_H
#define PA_ORIGIN_BALANCE_H

#include "origin/reach.h"

/* Takes back the factors of each family that does not add up, and finds a group uncertain whose parts
 * run out of turn. Needs the roles, and the factors before those
 * of a jammed loop around are counted in. */
void balance_check(const Survey *survey, Group *group, const Reach *reach);

#endif
