/* Havlak, "Nesting of Reducible and Irreducible Loops" (1997): the loop of a header is the nodes below it in
 * the depth-first tree that reach it from there. Ramalingam, "Identifying Loops in Almost Linear Time"
 * (1999), gives the bound: an edge is held back until the common ancestor of its ends is reached, and then
 * followed once. */
#include "flow/loops.h"

#define NONE G_MAXUINT

typedef struct {
    guint from, to, next;
} Link;

typedef struct {
    guint set;           /* union-find: leads to the outermost header around it so far */
    guint held, entries; /* lists of links: those that wait for this node; those known to enter its set */
    guint header;        /* of the innermost loop around it, not counting one that it heads */
    guint earliest;      /* the least of the common ancestors of the edges into its set, by preorder */
    gboolean heads, irreducible;
    guint loops, nodes;          /* how many its loop holds, itself included */
    guint next_loop, next_inner; /* free places for the loops inside and for their nodes */
} Node;

typedef struct {
    const FlowGraph *graph;
    Node *nodes;
    GArray *links; /* Link */
    GArray *work;  /* guint */
} Search;

static guint find_set(Node *nodes, guint node)
{
    while (nodes[node].set != node)
        node = nodes[node].set = nodes[nodes[node].set].set;
    return node;
}

static gboolean is_ancestor(const FlowGraph *graph, guint above, guint node)
{
    return graph->number[above] <= graph->number[node] && graph->rank[above] <= graph->rank[node];
}

/* The last of the `length` nodes on a path from the entry that is an ancestor of `node`. */
static guint common_ancestor(const FlowGraph *graph, const guint *path, guint length, guint node)
{
    guint low = 0;
    while (length - low > 1) {
        guint middle = low + (length - low) / 2;
        if (is_ancestor(graph, path[middle], node))
            low = middle;
        else
            length = middle;
    }
    return path[low];
}

/* Lists each edge but the back edges at the common ancestor of its ends. */
static void hold_edges(Search *search)
{
    const FlowGraph *graph = search->graph;
    g_autofree guint *path = g_new0(guint, graph->count);
    guint length = 0;

    for (guint i = 0; i < graph->preorder.count; i++) {
        guint from = graph->preorder.nodes[i];
        while (length > 0 && (gint)path[length - 1] != graph->parent[from])
            length--;
        path[length++] = from;
        for (guint j = 0; j < graph->successors[from].count; j++) {
            guint to = graph->successors[from].nodes[j];
            guint ancestor = common_ancestor(graph, path, length, to);
            if (ancestor == to)
                continue;
            Link link = {from, to, search->nodes[ancestor].held};
            search->nodes[ancestor].held = search->links->len;
            g_array_append_val(search->links, link);
            search->nodes[to].earliest = MIN(search->nodes[to].earliest, (guint)graph->number[ancestor]);
        }
    }
}

static void release_edges(Search *search, guint ancestor)
{
    for (guint i = search->nodes[ancestor].held; i != NONE;) {
        Link *link = &g_array_index(search->links, Link, i);
        Node *target = &search->nodes[find_set(search->nodes, link->to)];
        guint next = link->next;
        link->next = target->entries;
        target->entries = i;
        i = next;
    }
}

static void absorb(Search *search, guint header, guint node)
{
    guint set = find_set(search->nodes, node);
    if (set == header)
        return;

    Node *loop = &search->nodes[header];
    Node *member = &search->nodes[set];
    member->set = member->header = header;
    loop->irreducible |= member->earliest < (guint)search->graph->number[header];
    loop->earliest = MIN(loop->earliest, member->earliest);
    loop->loops += member->loops;
    loop->nodes += member->nodes;
    g_array_append_val(search->work, set);
}

static void collapse_loop(Search *search, guint header)
{
    const FlowList *predecessors = &search->graph->predecessors[header];

    g_array_set_size(search->work, 0);
    for (guint i = 0; i < predecessors->count; i++) {
        if (!is_ancestor(search->graph, header, predecessors->nodes[i]))
            continue;
        search->nodes[header].heads = TRUE;
        absorb(search, header, predecessors->nodes[i]);
    }
    for (guint i = 0; i < search->work->len; i++) {
        guint link = search->nodes[g_array_index(search->work, guint, i)].entries;
        for (; link != NONE; link = g_array_index(search->links, Link, link).next)
            absorb(search, header, g_array_index(search->links, Link, link).from);
    }
    search->nodes[header].loops += search->nodes[header].heads;
}

/* Gives a header's loop its place in the list, and its nodes a run inside that of the loop around it. */
static void place_loop(FlowLoops *loops, Node *nodes, guint header, Node *top)
{
    Node *node = &nodes[header];
    Node *outer = node->header == NONE ? top : &nodes[node->header];
    gint parent = node->header == NONE ? -1 : loops->innermost[node->header];
    guint index = outer->next_loop;

    loops->innermost[header] = (gint)index;
    loops->loops[index] = (FlowLoop){
        .header = header,
        .parent = parent,
        .depth = parent < 0 ? 1 : loops->loops[parent].depth + 1,
        .end = index + node->loops,
        .irreducible = node->irreducible,
        .nodes = {node->nodes, loops->storage + outer->next_inner},
    };
    loops->storage[outer->next_inner] = header;
    node->next_loop = index + 1;
    node->next_inner = outer->next_inner + 1;
    outer->next_loop += node->loops;
    outer->next_inner += node->nodes;
}

/* A header is an ancestor of its nodes, so reverse postorder meets it first. */
static void list_loops(FlowLoops *loops, const FlowGraph *graph, Node *nodes)
{
    Node top = {0};

    for (guint i = 0; i < graph->count; i++) {
        loops->innermost[i] = -1;
        loops->count += nodes[i].heads;
    }
    loops->loops = g_new0(FlowLoop, loops->count + 1);
    for (guint i = 0; i < graph->order.count; i++) {
        guint node = graph->order.nodes[i];
        if (nodes[node].heads) {
            place_loop(loops, nodes, node, &top);
        } else if (nodes[node].header != NONE) {
            loops->innermost[node] = loops->innermost[nodes[node].header];
            loops->storage[nodes[nodes[node].header].next_inner++] = node;
        }
    }
}

FlowLoops *loops_new(const FlowGraph *graph)
{
    FlowLoops *loops = g_new0(FlowLoops, 1);
    if (graph->count == 0)
        return loops;

    g_autofree Node *nodes = g_new0(Node, graph->count);
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(Link));
    g_autoptr(GArray) work = g_array_new(FALSE, FALSE, sizeof(guint));
    Search search = {graph, nodes, links, work};

    for (guint i = 0; i < graph->count; i++)
        nodes[i] =
            (Node){.set = i, .held = NONE, .entries = NONE, .header = NONE, .earliest = NONE, .nodes = 1};
    hold_edges(&search);
    for (guint i = graph->preorder.count; i-- > 0;) {
        release_edges(&search, graph->preorder.nodes[i]);
        collapse_loop(&search, graph->preorder.nodes[i]);
    }
    loops->innermost = g_new0(gint, graph->count);
    loops->storage = g_new0(guint, graph->count);
    list_loops(loops, graph, nodes);
    return loops;
}

void loops_free(FlowLoops *loops)
{
    if (!loops)
        return;
    g_free(loops->loops);
    g_free(loops->innermost);
    g_free(loops->storage);
    g_free(loops);
}

gboolean loops_contain(const FlowLoops *loops, guint loop, guint node)
{
    gint innermost = loops->innermost[node];
    return innermost >= (gint)loop && innermost < (gint)loops->loops[loop].end;
}
