/* Checks that each iteration begins in some part. Work of a loop's body that can run where no part was passed
 * belongs to an iteration that nothing counts. */
#ifndef PA_ORIGIN_STRAYS_H
#define PA_ORIGIN_STRAYS_H

#include "origin/survey.h"

/* Sets `uncounted` in the source loops that have such work. Needs all the parts of the function. With
 * `ranged`, only the instances that a range takes are looked at. */
void strays_find(const Survey *survey, gboolean ranged);

/* Takes back the factors of those loops, once all functions are in the map. */
void strays_withdraw(PaMap *map, const Sources *sources);

#endif
