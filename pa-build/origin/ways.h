/* LLVM's scalar loop is both the remainder of its vector loop and the fallback for a failed run-time check.
 * Finds such loops, and the edges that settle in which role they are entered. */
#ifndef PA_ORIGIN_WAYS_H
#define PA_ORIGIN_WAYS_H

#include "origin/reach.h"

/* Sets `twinned` in the members of a group whose roles are known, and adds to the survey's ways. */
void ways_find(Survey *survey, Group *group, const Reach *reach);

#endif
