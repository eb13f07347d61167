/* Lengauer and Tarjan, "A Fast Algorithm for Finding Dominators in a Flowgraph" (1979), in its simple form.
 * Vertices are positions in the graph's preorder. */
#include "flow/dominators.h"

#define NONE G_MAXUINT

typedef struct {
    guint semi, dominator;
    guint ancestor, best; /* its link in the forest, and the vertex of least `semi` on that link */
    guint bucket, next;   /* the list of the vertices whose semidominator it is */
    guint below;          /* the way back down while a path is compressed */
    guint size, used;     /* of its interval in the dominator tree */
} Vertex;

/* The vertex of least semidominator on the forest's path above `start`, the root left out. */
static guint evaluate(Vertex *all, guint start)
{
    if (all[start].ancestor == NONE)
        return start;

    guint v = start;
    for (; all[all[v].ancestor].ancestor != NONE; v = all[v].ancestor)
        all[all[v].ancestor].below = v;
    while (v != start) {
        const Vertex *above = &all[v];
        v = above->below;
        if (all[above->best].semi < all[all[v].best].semi)
            all[v].best = above->best;
        all[v].ancestor = above->ancestor;
    }
    return all[start].best;
}

static void find_dominators(const FlowGraph *graph, Vertex *all)
{
    for (guint w = graph->preorder.count - 1; w > 0; w--) {
        guint node = graph->preorder.nodes[w];
        guint parent = graph->number[graph->parent[node]];
        for (guint i = 0; i < graph->predecessors[node].count; i++) {
            gint v = graph->number[graph->predecessors[node].nodes[i]];
            guint semi = v < 0 ? NONE : all[evaluate(all, v)].semi;
            all[w].semi = MIN(all[w].semi, semi);
        }
        all[w].next = all[all[w].semi].bucket;
        all[all[w].semi].bucket = w;
        all[w].ancestor = parent;
        for (guint v = all[parent].bucket; v != NONE; v = all[v].next) {
            guint u = evaluate(all, v);
            all[v].dominator = all[u].semi < all[v].semi ? u : parent;
        }
        all[parent].bucket = NONE;
    }
    for (guint w = 1; w < graph->preorder.count; w++)
        if (all[w].dominator != all[w].semi)
            all[w].dominator = all[all[w].dominator].dominator;
}

/* A dominator comes before its vertices in preorder, so two sweeps do for a walk of the tree. */
static void number_tree(FlowDominators *dominators, const FlowList *preorder, Vertex *all)
{
    for (guint w = preorder->count - 1; w > 0; w--)
        all[all[w].dominator].size += all[w].size;
    dominators->enter[0] = 0;
    dominators->leave[0] = all[0].size;
    for (guint w = 1; w < preorder->count; w++) {
        guint node = preorder->nodes[w];
        guint above = preorder->nodes[all[w].dominator];
        dominators->parent[node] = (gint)above;
        dominators->enter[node] = dominators->enter[above] + all[all[w].dominator].used;
        dominators->leave[node] = dominators->enter[node] + all[w].size;
        all[all[w].dominator].used += all[w].size;
    }
}

FlowDominators *dominators_new(const FlowGraph *graph)
{
    FlowDominators *dominators = g_new0(FlowDominators, 1);
    if (graph->count == 0)
        return dominators;

    g_autofree Vertex *all = g_new0(Vertex, graph->count);
    dominators->parent = g_new(gint, graph->count);
    dominators->enter = g_new(guint, graph->count);
    dominators->leave = g_new(guint, graph->count);
    for (guint i = 0; i < graph->count; i++) {
        all[i] = (Vertex){.semi = i, .ancestor = NONE, .best = i, .bucket = NONE, .size = 1, .used = 1};
        /* An unreachable node keeps an interval of its own, past the tree's. */
        dominators->parent[i] = -1;
        dominators->enter[i] = graph->count + i;
        dominators->leave[i] = graph->count + i + 1;
    }
    find_dominators(graph, all);
    number_tree(dominators, &graph->preorder, all);
    return dominators;
}

void dominators_free(FlowDominators *dominators)
{
    if (!dominators)
        return;
    g_free(dominators->parent);
    g_free(dominators->enter);
    g_free(dominators->leave);
    g_free(dominators);
}

gboolean dominators_cover(const FlowDominators *dominators, guint above, guint node)
{
    return dominators->enter[above] <= dominators->enter[node] &&
           dominators->enter[node] < dominators->leave[above];
}
