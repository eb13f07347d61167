/* The dominator tree of a graph. */
#ifndef PA_FLOW_DOMINATORS_H
#define PA_FLOW_DOMINATORS_H

#include "flow/graph.h"

typedef struct {
    gint *parent;         /* by node: its immediate dominator; -1 for the entry and for unreachable nodes */
    guint *enter, *leave; /* by node: its interval in a walk of the tree */
} FlowDominators;

FlowDominators *dominators_new(const FlowGraph *graph);
void dominators_free(FlowDominators *dominators);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlowDominators, dominators_free)

/* Whether every path to `node` passes `above`, which may be `node` itself. Takes constant time.
 * An unreachable node covers, and is covered by, itself alone. */
gboolean dominators_cover(const FlowDominators *dominators, guint above, guint node);

#endif
