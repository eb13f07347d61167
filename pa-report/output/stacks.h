/* stacks.folded, for flame graphs: a line for each context, with its self time in nanoseconds. */
#ifndef PA_OUTPUT_STACKS_H
#define PA_OUTPUT_STACKS_H

#include "model/model.h"

gboolean stacks_write(const Model *model, const char *directory, GError **error);

#endif
