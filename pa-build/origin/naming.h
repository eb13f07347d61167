/* Names each object loop: finds the source loop that it was made of, and those that were fused with it. */
#ifndef PA_ORIGIN_NAMING_H
#define PA_ORIGIN_NAMING_H

#include "origin/survey.h"

/* Sets `names` and `fused`, and what induction tells of each site. An object loop that stands for no loop of
 * its own, such as one that fetches OpenMP chunks or copies a struct, gets no name. */
void naming_name_loops(Survey *survey);

#endif
