/* Where the source fixes the iterations of a loop, the entries of its body tell them, whatever became of the
 * remainder. */
#ifndef PA_ORIGIN_FIXED_H
#define PA_ORIGIN_FIXED_H

#include "origin/reach.h"

/* Sets `fixed` in the members of a group whose factors are settled. */
void fixed_find(Group *group, const Reach *reach);

#endif
