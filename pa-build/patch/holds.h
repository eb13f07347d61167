/* Finds registers and red-zone words for what the probes of a loop keep while it runs. */
#ifndef PA_PATCH_HOLDS_H
#define PA_PATCH_HOLDS_H

#include "patch/scheme.h"

/* Needs each loop's exit and induction register. A loop without one gets a counter in a register if it can.
 */
void holds_choose(Scheme *scheme);

#endif
