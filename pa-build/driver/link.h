/* What a link gets: the runtime, and a unit of its own with the data folder and the inputs that have no
 * probes. */
#ifndef PA_DRIVER_LINK_H
#define PA_DRIVER_LINK_H

#include "driver/inputs.h"
#include "driver/job.h"

/* Whether the result is an object for another link, which will add the rest. */
gboolean link_is_partial(const Words *link);

/* Fills in the job's map. Returns whether it holds anything that needs a unit. */
gboolean link_describe(Job *job, const Words *link, const Inputs *inputs);

/* Assembles the job's map, and adds the object. */
gboolean link_add_unit(Job *job, Words *link, GError **error);

gboolean link_add_runtime(Words *link, const Inputs *inputs, GError **error);

#endif
