/* The checks before the vector loop come in a fixed order: first whether there are enough trips, which leads
 * to the remainder, then those on strides and overlap, which lead to the fallback. */
#include "origin/ways.h"

#include <string.h>

enum { MOST_BLOCKS = 4096 };

typedef enum { TO_BODY = 1, TO_VECTOR = 2, TO_SCALAR = 4, AFTER_BODY = 8 } Leads;

/* The blocks from the first check to the last scalar part, by rank. */
typedef struct {
    const Survey *survey;
    gint first, last;
    guint8 *leads; /* Leads */
} Window;

static guint8 *leads_of(const Window *window, guint block)
{
    gint rank = window->survey->function->graph->rank[block];
    return rank >= window->first && rank <= window->last ? &window->leads[rank - window->first] : NULL;
}

static void spread(const Window *window)
{
    const FlowGraph *graph = window->survey->function->graph;
    for (gint rank = window->last; rank >= window->first; rank--) {
        const FlowList *after = &graph->successors[graph->order.nodes[rank]];
        for (guint i = 0; i < after->count; i++)
            if (graph->rank[after->nodes[i]] > rank && leads_of(window, after->nodes[i]))
                window->leads[rank - window->first] |= *leads_of(window, after->nodes[i]);
    }
}

/* Whether a block ends with a comparison of a count against a constant. */
static gboolean counts_trips(const Survey *survey, guint block)
{
    const CodeBlock *code = CODE_BLOCK(survey->function, block);
    for (guint insn = code->first + code->count; insn-- > code->first;) {
        const X86Insn *is = &CODE_INSN(survey->function, insn)->is;
        if (is->writes & X86_FLAGS)
            return strcmp(is->mnemonic, "cmp") == 0 && g_str_has_suffix(is->operands, "imm") &&
                   !g_str_has_prefix(is->operands, "m8");
    }
    return FALSE;
}

/* Lists the edges on which the vector code is left or passed by. Returns whether one leads to the fallback.
 */
static gboolean list_ways(const Window *window, GArray *ways)
{
    const FlowGraph *graph = window->survey->function->graph;
    gboolean first = TRUE, fallback = FALSE;
    for (gint rank = window->first; rank <= window->last; rank++) {
        guint block = graph->order.nodes[rank], leads = window->leads[rank - window->first];
        for (guint i = 0; leads & TO_VECTOR && i < graph->successors[block].count; i++) {
            RegionWay way = {block, graph->successors[block].nodes[i], PA_ROLE_REMAINDER};
            const guint8 *next = graph->rank[way.to] > rank ? leads_of(window, way.to) : NULL;
            if (!next || *next & TO_VECTOR || !(*next & TO_SCALAR))
                continue;
            if (leads & TO_BODY && !(leads & AFTER_BODY) && !(first && counts_trips(window->survey, block)))
                way.role = PA_ROLE_FALLBACK;
            fallback |= way.role == PA_ROLE_FALLBACK;
            first = FALSE;
            g_array_append_val(ways, way);
        }
    }
    return fallback;
}

static gboolean is_scalar_remainder(const Group *group, const Reach *reach, guint body, guint position)
{
    const Part *part = group->members->pdata[position], *vector = group->members->pdata[body];
    return part->region.part.role == PA_ROLE_REMAINDER && part->family == vector->family &&
           part->region.part.copy == vector->region.part.copy && reach_leads(reach, body, position) &&
           !part->region.part.vector_bits;
}

static void mark_vector(const Window *window, const Part *part, guint leads)
{
    const FlowLoops *loops = window->survey->function->loops;
    FlowList blocks =
        part->region.loop < 0 ? (FlowList){1, &part->block} : loops->loops[part->region.loop].nodes;
    for (guint i = 0; i < blocks.count; i++)
        if (leads_of(window, blocks.nodes[i]))
            *leads_of(window, blocks.nodes[i]) |= leads;
}

static void find_twins(Survey *survey, Group *group, const Reach *reach, guint body)
{
    const FlowGraph *graph = survey->function->graph;
    const Part *vector = group->members->pdata[body];
    g_autoptr(GPtrArray) scalars = g_ptr_array_new();
    guint top = vector->block;
    for (guint i = body + 1; i < group->members->len; i++) {
        Part *part = group->members->pdata[i];
        if (is_scalar_remainder(group, reach, body, i) &&
            !dominators_cover(survey->function->dominators, vector->block, part->block)) {
            g_ptr_array_add(scalars, part);
            top = survey_common_dominator(survey, top, part->block);
        }
    }
    if (!scalars->len)
        return;
    Window window = {survey, graph->rank[top], graph->rank[((Part *)scalars->pdata[scalars->len - 1])->block],
                     NULL};
    if (window.last - window.first > MOST_BLOCKS)
        return;
    g_autofree guint8 *leads = g_new0(guint8, window.last - window.first + 1);
    window.leads = leads;
    for (guint i = body; i < group->members->len; i++) {
        const Part *part = group->members->pdata[i];
        if (part->family == vector->family && part->region.part.vector_bits)
            mark_vector(&window, part, i == body ? TO_BODY | TO_VECTOR : TO_VECTOR);
    }
    for (guint i = 0; i < scalars->len; i++)
        *leads_of(&window, ((Part *)scalars->pdata[i])->block) |= TO_SCALAR;
    spread(&window);
    mark_vector(&window, vector, AFTER_BODY);
    g_autoptr(GArray) ways = g_array_new(FALSE, FALSE, sizeof(RegionWay));
    if (!list_ways(&window, ways))
        return;
    g_array_append_vals(survey->ways, ways->data, ways->len);
    group->instance->source->flags |= PA_LOOP_VERSIONED;
    for (guint i = 0; i < scalars->len; i++)
        ((Part *)scalars->pdata[i])->twinned = TRUE;
}

void ways_find(Survey *survey, Group *group, const Reach *reach)
{
    for (guint i = 0; survey->llvm && i < group->members->len; i++) {
        const Part *part = group->members->pdata[i];
        if (part->region.part.role == PA_ROLE_BODY && part->region.part.vector_bits && part->region.loop >= 0)
            find_twins(survey, group, reach, i);
    }
}
