/* The loop nesting forest of a graph, irreducible loops included. */
#ifndef PA_FLOW_LOOPS_H
#define PA_FLOW_LOOPS_H

#include "flow/graph.h"

typedef struct {
    guint header; /* every cycle of the loop that lies in no inner loop passes it; it is in no inner loop */
    gint parent;
    guint depth;          /* 1 for an outermost loop */
    guint end;            /* the loops inside it are those after it and before this index */
    gboolean irreducible; /* it is also entered elsewhere than at the header */
    FlowList nodes;       /* the header first; those of inner loops too */
} FlowLoop;

typedef struct {
    guint count;
    FlowLoop *loops; /* in preorder, siblings by the rank of their headers */
    gint *innermost; /* by node: the innermost loop that holds it, or -1 */
    guint *storage;
} FlowLoops;

FlowLoops *loops_new(const FlowGraph *graph);
void loops_free(FlowLoops *loops);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlowLoops, loops_free)

/* Whether `node` lies in `loop` or a loop inside it. Takes constant time. */
gboolean loops_contain(const FlowLoops *loops, guint loop, guint node);

#endif
