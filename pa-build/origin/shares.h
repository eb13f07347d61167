/* Finds the other source loops whose work a part does: those fused with its own, and those unrolled in it. */
#ifndef PA_ORIGIN_SHARES_H
#define PA_ORIGIN_SHARES_H

#include "origin/survey.h"

/* Lists the loops that were unrolled in a part, and gives each of its instructions an owner. */
void shares_find(Survey *survey, Part *part);

/* A loop that was unrolled in a part can leave no position there, if it was hoisted or vectorized. Gives each
 * member of a group those that the others show. */
void shares_spread(const Group *group);

/* Whether `count` copies of a loop's body are what the compiler said that unrolling it, and perhaps the loops
 * around it, made. With `top`, exactly the loops inside that must have been unrolled. */
gboolean shares_match_unrolling(const Instance *instance, const Instance *top, guint count);

/* Sets the shares of a part whose factor is settled, and enters their loops into the map. */
void shares_write(Survey *survey, Part *part);

#endif
