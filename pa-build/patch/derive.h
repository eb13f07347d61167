/* Drops the trip probe of an outer loop whose trips lead straight to an inner loop. The entries of that loop
 * count them, and only the ways that go round it need a probe. */
#ifndef PA_PATCH_DERIVE_H
#define PA_PATCH_DERIVE_H

#include "patch/scheme.h"

/* Tries each loop that is left to count in memory. Sets `plus` of its part. */
void derive_choose(Scheme *scheme);

/* Whether a trip that takes this edge is not counted by the entries of an inner loop. */
gboolean derive_goes_round(const Scheme *scheme, const CodeEdge *edge);

#endif
