#include "flow/graph.h"

/* Fills the successor lists, or with `backward` the predecessor lists. `room` has a slot for each edge. */
static FlowList *list_neighbours(guint count, const GArray *edges, gboolean backward, guint *room)
{
    FlowList *lists = g_new0(FlowList, count);
    g_autofree guint *end = g_new0(guint, count + 1);
    g_autofree guint *last_listed_by = g_new0(guint, count);
    const FlowEdge *all = (const FlowEdge *)(void *)edges->data;

    for (guint i = 0; i < edges->len; i++) {
        g_assert(all[i].from < count && all[i].to < count);
        end[(backward ? all[i].to : all[i].from) + 1]++;
    }
    for (guint node = 0; node < count; node++)
        end[node + 1] += end[node];
    for (guint i = 0; i < edges->len; i++)
        room[end[backward ? all[i].to : all[i].from]++] = backward ? all[i].from : all[i].to;

    for (guint node = 0, start = 0; node < count; start = end[node++]) {
        lists[node].nodes = room + start;
        for (guint i = start; i < end[node]; i++) {
            if (last_listed_by[room[i]] == node + 1)
                continue;
            last_listed_by[room[i]] = node + 1;
            room[start + lists[node].count++] = room[i];
        }
    }
    return lists;
}

/* `order` and `preorder` have a slot for each node. The parents serve as the stack. */
static void search(FlowGraph *graph, guint *order, guint *preorder)
{
    g_autofree guint *tried = g_new0(guint, graph->count);
    guint met = 0;
    guint first = graph->count;

    graph->number[0] = 0;
    preorder[met++] = 0;
    for (gint node = 0; node >= 0;) {
        const FlowList *successors = &graph->successors[node];
        if (tried[node] == successors->count) {
            order[--first] = node;
            node = graph->parent[node];
            continue;
        }
        guint next = successors->nodes[successors->count - ++tried[node]];
        if (graph->number[next] < 0) {
            graph->number[next] = (gint)met;
            graph->parent[next] = node;
            preorder[met++] = next;
            node = (gint)next;
        }
    }
    graph->preorder = (FlowList){met, preorder};
    graph->order = (FlowList){met, order + first};
    for (guint i = 0; i < met; i++)
        graph->rank[graph->order.nodes[i]] = (gint)i;
}

FlowGraph *graph_new(guint count, const GArray *edges)
{
    FlowGraph *graph = g_new0(FlowGraph, 1);
    if (count == 0)
        return graph;

    gsize links = edges->len;
    graph->count = count;
    graph->storage = g_new0(guint, 2 * (links + count));
    graph->successors = list_neighbours(count, edges, FALSE, graph->storage);
    graph->predecessors = list_neighbours(count, edges, TRUE, graph->storage + links);
    graph->rank = g_new(gint, count);
    graph->number = g_new(gint, count);
    graph->parent = g_new(gint, count);
    for (guint node = 0; node < count; node++)
        graph->rank[node] = graph->number[node] = graph->parent[node] = -1;
    search(graph, graph->storage + 2 * links, graph->storage + 2 * links + count);
    return graph;
}

void graph_free(FlowGraph *graph)
{
    if (!graph)
        return;
    g_free(graph->successors);
    g_free(graph->predecessors);
    g_free(graph->rank);
    g_free(graph->number);
    g_free(graph->parent);
    g_free(graph->storage);
    g_free(graph);
}
