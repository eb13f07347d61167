/* A directed graph whose nodes are numbered from 0, the entry. Knows no instruction set. */
#ifndef PA_FLOW_GRAPH_H
#define PA_FLOW_GRAPH_H

#include <glib.h>

typedef struct {
    guint from, to;
} FlowEdge;

typedef struct {
    guint count;
    const guint *nodes;
} FlowList;

typedef struct {
    guint count;
    FlowList *successors, *predecessors; /* by node, each neighbour once */
    FlowList order;                      /* the reachable nodes in reverse postorder */
    gint *rank;                          /* by node: its position in `order`; -1 if unreachable */
    /* The depth-first search behind `order`. It leaves a node's first successor earliest in `order`. */
    FlowList preorder; /* the reachable nodes as it met them */
    gint *number;      /* by node: its position in `preorder`; -1 if unreachable */
    gint *parent;      /* by node: where it was met from; -1 for the entry and if unreachable */
    guint *storage;
} FlowGraph;

/* `edges` holds FlowEdge. Successors keep the order of their edges. */
FlowGraph *graph_new(guint count, const GArray *edges);
void graph_free(FlowGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlowGraph, graph_free)

#endif
