/* The source lines of probes. A tool that goes by lines, as perf does, should count a probe's time for the
 * loop that it measures, and not for whatever code it was put beside. */
#ifndef PA_PATCH_LINES_H
#define PA_PATCH_LINES_H

#include "assembly/locs.h"
#include "patch/scheme.h"

/* By region: the directive of its last instruction that stands in its loop's own text, or NULL. The caller
 * frees the array. */
const Loc **lines_find(const Scheme *scheme);

#endif
