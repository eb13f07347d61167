#include "output/callgrind.h"

#include "output/run_facts.h"
#include "output/sink.h"
#include "output/view.h"

/* The format has no contexts, so the tree is folded into nodes and the edges between them. Node 0 is the
 * root; the loops follow by id, then the functions. */
typedef struct {
    const ModelContext *context; /* one of those that were folded into it; NULL if there is none */
    double self;
    gboolean named;
} Node;

typedef struct {
    guint from, to;
    const ModelContext *target;
    const ModelFunction *within; /* the innermost function at `from`, or NULL */
    double total;
    gint64 calls;
} Edge;

typedef struct {
    const Model *model;
    Node *nodes;
    GArray *edges;
    gboolean *named_files;
    GString *out;
} Graph;

static guint node_of(const Model *model, const ModelContext *context)
{
    return context->loop       ? context->loop->id
           : context->function ? model->loops->len + context->function->id
                               : 0;
}

static void fold(Graph *graph, const ModelContext *context, const ModelFunction *within)
{
    guint from = node_of(graph->model, context);
    graph->nodes[from].context = context;
    graph->nodes[from].self += context->self;
    within = context->function ? context->function : within;
    for (guint i = 0; i < context->children->len; i++) {
        const ModelContext *child = context->children->pdata[i];
        Edge edge = {from, node_of(graph->model, child), child, within, child->total, 1};
        g_array_append_val(graph->edges, edge);
        fold(graph, child, within);
    }
}

static gint by_ends(gconstpointer left, gconstpointer right)
{
    const Edge *a = left, *b = right;
    return a->from != b->from ? (a->from > b->from) - (a->from < b->from) : (a->to > b->to) - (a->to < b->to);
}

static void merge_edges(Graph *graph)
{
    g_array_sort(graph->edges, by_ends);
    Edge *edges = (Edge *)graph->edges->data;
    guint kept = 0;
    for (guint i = 0; i < graph->edges->len; i++) {
        if (kept > 0 && by_ends(&edges[kept - 1], &edges[i]) == 0)
            edges[kept - 1].total += edges[i].total;
        else
            edges[kept++] = edges[i];
    }
    g_array_set_size(graph->edges, kept);
}

static const ModelArc *arc_of(const Edge *edge)
{
    const ModelFunction *callee = edge->target->function;
    for (guint i = 0; callee && i < callee->callers->len; i++)
        if (((const ModelArc *)callee->callers->pdata[i])->caller == edge->within)
            return callee->callers->pdata[i];
    return NULL;
}

/* The format needs a count above 0 on each edge. It is known where one edge stands for all entries of a loop,
 * or for all calls from one function to another. */
static void count_calls(Graph *graph)
{
    g_autoptr(GHashTable) first_edge = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < graph->edges->len; i++) {
        Edge *edge = PA_AT(graph->edges, Edge, i);
        const ModelLoop *loop = edge->target->loop;
        const ModelArc *arc = arc_of(edge);
        gconstpointer counted = loop ? (gconstpointer)loop : arc;
        Edge *first = g_hash_table_lookup(first_edge, counted);
        if (first || !counted) {
            (first ? first : edge)->calls = 1;
        } else {
            edge->calls = MAX(loop ? loop->entries : arc->calls, 1);
            g_hash_table_insert(first_edge, (gpointer)counted, edge);
        }
    }
}

static guint line_of(const Node *node)
{
    return node->context->loop       ? node->context->loop->first_line
           : node->context->function ? node->context->function->line
                                     : 0;
}

/* A name is written once, with a number that stands for it afterwards. */
static void print_names(Graph *graph, const char *file_key, const char *name_key, guint index)
{
    Node *node = &graph->nodes[index];
    const ModelContext *context = node->context;
    const ModelFile *file = context->loop       ? context->loop->file
                            : context->function ? context->function->file
                                                : NULL;
    guint number = file ? file->index + 1 : 0;
    g_string_append_printf(graph->out, "%s=(%u)", file_key, number + 1);
    if (!graph->named_files[number])
        g_string_append_printf(graph->out, " %s", file ? file->path : "???");
    g_string_append_printf(graph->out, "\n%s=(%u)", name_key, index + 1);
    if (!node->named)
        g_string_append_printf(graph->out, " %s",
                               context->function ? context->function->name : view_context_name(context).text);
    g_string_append_c(graph->out, '\n');
    graph->named_files[number] = node->named = TRUE;
}

static gint64 nanoseconds(double seconds)
{
    return llround(fmax(seconds, 0) * 1e9);
}

static void print_call(Graph *graph, const Edge *edge)
{
    const Node *from = &graph->nodes[edge->from], *to = &graph->nodes[edge->to];
    print_names(graph, "cfi", "cfn", edge->to);
    g_string_append_printf(graph->out, "calls=%" G_GINT64_FORMAT " %u\n%u %" G_GINT64_FORMAT "\n",
                           edge->calls, line_of(to), line_of(from), nanoseconds(edge->total));
}

gboolean callgrind_write(const Model *model, const char *directory, GError **error)
{
    guint count = 1 + model->loops->len + model->functions->len;
    g_autofree Node *nodes = g_new0(Node, count);
    g_autofree gboolean *named_files = g_new0(gboolean, model->files->len + 1);
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(Edge));
    g_autofree char *title = run_facts_title(model);
    Sink sink = sink_open(directory, "callgrind.out");
    Graph graph = {model, nodes, edges, named_files, sink.text};
    fold(&graph, model->context, NULL);
    merge_edges(&graph);
    count_calls(&graph);

    g_string_append_printf(
        sink.text,
        "# callgrind format\nversion: 1\ncreator: PA Profiling\ncmd: %s\n"
        "desc: Calls: 1 also stands for a count that is not known by caller\n"
        "positions: line\nevent: ns : wall-clock nanoseconds\nevents: ns\nsummary: %" G_GINT64_FORMAT "\n",
        title, nanoseconds(model->context->total));
    for (guint index = 0, next = 0; index < count; index++) {
        if (!nodes[index].context)
            continue;
        g_string_append_c(sink.text, '\n');
        print_names(&graph, "fl", "fn", index);
        g_string_append_printf(sink.text, "%u %" G_GINT64_FORMAT "\n", line_of(&nodes[index]),
                               nanoseconds(nodes[index].self));
        for (; next < edges->len && PA_AT(edges, Edge, next)->from == index; next++)
            print_call(&graph, PA_AT(edges, Edge, next));
        sink_drain(&sink);
    }
    return sink_close(&sink, error);
}
