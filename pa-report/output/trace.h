/* trace.json, the timeline for Perfetto, in the Trace Event Format. */
#ifndef PA_OUTPUT_TRACE_H
#define PA_OUTPUT_TRACE_H

#include "model/model.h"

gboolean trace_write(const Model *model, const char *directory, GError **error);

#endif
