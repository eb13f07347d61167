#include "code/blocks.h"

#include "code/indirect.h"

static gboolean is_target(const CodeFunction *function, guint insn)
{
    for (guint line = CODE_INSN(function, insn - 1)->last_line + 1; line < CODE_INSN(function, insn)->line;
         line++)
        if (function->layout->labels->uses[line] & LABEL_TARGET)
            return TRUE;
    return FALSE;
}

static gboolean ends_block(const CodeFunction *function, const CodeInsn *insn)
{
    if (insn->opaque && text_has(CODE_LINE(function, insn)->arguments, ".L"))
        return TRUE;
    if (insn->is.flow == X86_CALLS)
        return labels_pad(function->layout->labels, insn->line) >= 0;
    return insn->is.flow != X86_GOES_ON;
}

static gint add_block(CodeFunction *function, guint first)
{
    CodeBlock block = {first, 0, FALSE};
    g_array_append_val(function->blocks, block);
    return (gint)function->blocks->len - 1;
}

static void split(CodeFunction *function)
{
    add_block(function, 0);
    for (guint i = 0; i < function->insns->len; i++) {
        CodeInsn *insn = CODE_INSN(function, i);
        if (!i || insn[-1].fragment != insn->fragment || ends_block(function, insn - 1) ||
            is_target(function, i))
            add_block(function, i);
        insn->block = function->blocks->len - 1;
        CODE_BLOCK(function, insn->block)->count++;
    }
    function->layout->hub = add_block(function, function->insns->len);
    function->layout->sink = add_block(function, function->insns->len);
}

static void add_edge(CodeFunction *function, guint from, gint to, CodeEdgeKind kind)
{
    CodeEdge edge = {from, (guint)to, kind, 0};
    if (to >= 0)
        g_array_append_val(function->layout->edges, edge);
}

static void add_direct_edges(CodeFunction *function, guint block, const DeadEnds *ends)
{
    const CodeLayout *layout = function->layout;
    const CodeInsn *insn = layout_last_insn(function, block);
    guint index = (guint)(insn - CODE_INSN(function, 0));
    X86Flow flow = insn->is.flow;
    gboolean has_next = index + 1 < function->insns->len && insn[1].fragment == insn->fragment;
    if (flow == X86_CALLS ? !callees_is_dead_end(function, index, ends)
                          : has_next && (flow == X86_GOES_ON || flow == X86_BRANCHES))
        add_edge(function, block, (gint)block + 1, CODE_EDGE_FALLS);
    if (flow == X86_BRANCHES && insn->tail_call) {
        add_edge(function, block, layout->sink, CODE_EDGE_JUMPS);
    } else if ((flow == X86_JUMPS || flow == X86_BRANCHES) && !insn->tail_call) {
        gint label = layout_target(function, insn);
        gint target = label < 0 ? -1 : layout_block_at(function, (guint)label);
        if (target < 0 && !function->refusal)
            function->refusal = "the target of one of its jumps is not known";
        add_edge(function, block, target, CODE_EDGE_JUMPS);
    }
    gint pad = flow == X86_CALLS ? labels_pad(layout->labels, insn->line) : -1;
    if (pad >= 0)
        add_edge(function, block, layout_block_at(function, (guint)pad), CODE_EDGE_THROWS);
    TextSlice rest = CODE_LINE(function, insn)->arguments;
    for (gint label; insn->opaque && (label = labels_next(layout->labels, &rest)) >= 0;)
        if (layout->labels->uses[label] & LABEL_JUMPED)
            add_edge(function, block, layout_block_at(function, (guint)label), CODE_EDGE_FIXED);
}

static void build_graph(CodeFunction *function)
{
    const GArray *edges = function->layout->edges;
    g_autoptr(GArray) pairs = g_array_sized_new(FALSE, FALSE, sizeof(FlowEdge), edges->len);
    for (guint i = 0; i < edges->len; i++) {
        FlowEdge pair = {CODE_EDGE(function, i)->from, CODE_EDGE(function, i)->to};
        g_array_append_val(pairs, pair);
    }
    g_clear_pointer(&function->graph, graph_free);
    function->graph = graph_new(function->blocks->len, pairs);
}

/* A label that no edge reaches can still be reached: by __builtin_longjmp, by a goto out of a nested
 * function, or by an exception from a fault. Such a jump comes from outside every loop. */
static void add_outside_edges(CodeFunction *function)
{
    const CodeLayout *layout = function->layout;
    guint known = layout->edges->len;
    for (guint line = layout->body->first; line < layout->body->last; line++) {
        guint uses = layout->labels->uses[line];
        gint block = uses & (LABEL_TAKEN | LABEL_PAD) ? layout_block_at(function, line) : -1;
        if (block < 0 || block == layout->sink)
            continue;
        CODE_BLOCK(function, block)->landing_pad |= (uses & LABEL_PAD) != 0;
        if (function->graph->rank[block] < 0)
            add_edge(function, 0, block, CODE_EDGE_FIXED);
    }
    if (layout->edges->len > known)
        build_graph(function);
}

static gint compare_edges(gconstpointer one, gconstpointer other)
{
    const CodeEdge *a = one, *b = other;
    return (a->from > b->from) - (a->from < b->from);
}

static void index_edges(CodeFunction *function)
{
    CodeLayout *layout = function->layout;
    g_array_sort(layout->edges, compare_edges);
    layout->first_edge = g_new(guint, function->blocks->len + 1);
    for (guint block = 0, edge = 0; block <= function->blocks->len; block++) {
        while (edge < layout->edges->len && CODE_EDGE(function, edge)->from < block)
            edge++;
        layout->first_edge[block] = edge;
    }
}

static void sum_up_loops(CodeFunction *function)
{
    CodeLayout *layout = function->layout;
    const FlowLoops *loops = function->loops;
    layout->written = g_new0(X86Set, loops->count + 1);
    layout->named = g_new0(X86Set, loops->count + 1);
    layout->calls = g_new0(gboolean, loops->count + 1);
    for (guint i = 0; i < function->insns->len; i++) {
        const CodeInsn *insn = CODE_INSN(function, i);
        gint loop = loops->innermost[insn->block];
        if (loop < 0)
            continue;
        /* A call puts the stack pointer back. */
        layout->written[loop] |= insn->is.flow != X86_CALLS
                                     ? insn->is.writes
                                     : (insn->is.writes & ~X86_BIT(X86_RSP)) | X86_CALLER_SAVED;
        layout->named[loop] |= insn->is.reads | insn->is.writes;
        layout->calls[loop] |= insn->is.flow == X86_CALLS;
    }
    for (guint loop = loops->count; loop-- > 0;) {
        gint parent = loops->loops[loop].parent;
        if (parent >= 0) {
            layout->written[parent] |= layout->written[loop];
            layout->named[parent] |= layout->named[loop];
            layout->calls[parent] |= layout->calls[loop];
        }
    }
}

void blocks_build(CodeFunction *function, const DeadEnds *ends)
{
    split(function);
    if (function->insns->len)
        add_edge(function, 0, 1, CODE_EDGE_FALLS);
    for (guint block = 1; block < (guint)function->layout->hub; block++)
        add_direct_edges(function, block, ends);
    build_graph(function);
    if (indirect_add_edges(function))
        build_graph(function);
    add_outside_edges(function);
    index_edges(function);
    function->dominators = dominators_new(function->graph);
    function->loops = loops_new(function->graph);
    sum_up_loops(function);
}
