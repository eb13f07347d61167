/* A witness is an instruction at the very beginning of a loop's body. However the optimizer peeled, rotated
 * or threaded a scalar loop, each iteration runs exactly one of its copies. */
#ifndef PA_ORIGIN_WITNESS_H
#define PA_ORIGIN_WITNESS_H

#include "origin/survey.h"

/* Whether an instruction could be a witness for `instance`. */
gboolean witness_qualifies(const Survey *survey, guint insn, const Instance *instance);

/* The witness that all object loops of a group run in each trip, and that has the most copies outside them:
 * one of those copies. Returns -1 if none has any. */
gint witness_choose(const Survey *survey, const Group *group);

/* How often a loop runs instructions like `model` in each trip. Sets `first` to one, if there is any. */
guint witness_count(const Survey *survey, const Part *loop, guint model, gint *first);

#endif
