/* Jump threading can turn one source loop into a nest of object loops, or give it several entries. Such a
 * tangle is one part, but the passes of its header are not its iterations. */
#ifndef PA_ORIGIN_TANGLES_H
#define PA_ORIGIN_TANGLES_H

#include "origin/survey.h"

/* Sets the ticks of a part that is a tangle, if some instruction is sure to run once in each iteration. */
void tangles_find_ticks(Survey *survey, Part *part);

/* Numbers the blocks of a tangle with ticks in the order of one iteration, from the ticks on. Returns the
 * blocks in that order, as guint; `ranks` is indexed by block. */
GArray *tangles_order(const Survey *survey, const Part *part, gint *ranks);

#endif
