#include "patch/derive.h"

/* Each trip leaves the blocks that lead to the inner loop once, since they have no cycle. */
gboolean derive_goes_round(const Scheme *scheme, const CodeEdge *edge)
{
    const FlowLoops *loops = scheme->function->loops;
    guint inner = scheme->leads[edge->from];
    if (!inner || loops_contain(loops, inner - 1, edge->to))
        return FALSE;
    return scheme->leads[edge->to] != inner || loops->loops[loops->innermost[edge->from]].header == edge->to;
}

static void add_predecessors(const Scheme *scheme, guint inner, guint block, GArray *lead)
{
    const FlowLoops *loops = scheme->function->loops;
    FlowList earlier = scheme->function->graph->predecessors[block];
    for (guint i = 0; i < earlier.count; i++) {
        gboolean again = loops->loops[inner].header == block && loops_contain(loops, inner, earlier.nodes[i]);
        if (again || scheme->leads[earlier.nodes[i]])
            continue;
        g_array_append_val(lead, earlier.nodes[i]);
        scheme->leads[earlier.nodes[i]] = inner + 1;
    }
}

/* Marks the blocks from the outer loop's header to the inner loop. False if one lies in another loop. */
static gboolean mark_lead(const Scheme *scheme, guint outer, guint inner, GArray *lead)
{
    const FlowLoops *loops = scheme->function->loops;
    add_predecessors(scheme, inner, loops->loops[inner].header, lead);
    for (guint i = 0; i < lead->len; i++) {
        guint block = g_array_index(lead, guint, i);
        if (loops->innermost[block] != (gint)outer)
            return FALSE;
        if (block != loops->loops[outer].header)
            add_predecessors(scheme, inner, block, lead);
    }
    return TRUE;
}

/* A detour would cost more than the probe that is saved. */
static gboolean probes_stay_in_line(const Scheme *scheme, guint outer, const GArray *lead)
{
    const CodeFunction *function = scheme->function;
    for (guint i = 0; i < lead->len; i++) {
        const guint *edges = &function->layout->first_edge[g_array_index(lead, guint, i)];
        for (guint e = edges[0]; e < edges[1]; e++) {
            const CodeEdge *edge = CODE_EDGE(function, e);
            gboolean in_line = edge->kind == CODE_EDGE_FALLS ||
                               (edge->kind == CODE_EDGE_JUMPS && scheme->arrivals[edge->to] == 1);
            if (derive_goes_round(scheme, edge) &&
                !(in_line && loops_contain(function->loops, outer, edge->to)))
                return FALSE;
        }
    }
    return TRUE;
}

/* The region of a loop that has one entry, no call and no twin; or NULL. */
static Region *plain_region(const Scheme *scheme, guint loop)
{
    const X86Part *part = scheme_closed_part(scheme, loop);
    if (!part || part->twin || scheme->function->loops->loops[loop].irreducible)
        return NULL;
    return SCHEME_REGION(scheme, part->record);
}

static gboolean try_inner(Scheme *scheme, guint outer, guint inner)
{
    const Region *region = plain_region(scheme, inner);
    if (!region || region->part.role != PA_ROLE_BODY ||
        scheme->loops[inner].region < scheme->loops[outer].region)
        return FALSE;
    g_autoptr(GArray) lead = g_array_new(FALSE, FALSE, sizeof(guint));
    gboolean fits = mark_lead(scheme, outer, inner, lead) && probes_stay_in_line(scheme, outer, lead);
    for (guint i = 0; !fits && i < lead->len; i++)
        scheme->leads[g_array_index(lead, guint, i)] = 0;
    return fits;
}

/* From the outside in, so that a search meets no marks but its own. */
void derive_choose(Scheme *scheme)
{
    const FlowLoops *loops = scheme->function->loops;
    for (guint outer = 0; outer < loops->count; outer++) {
        Region *region = plain_region(scheme, outer);
        const SchemeLoop *own = &scheme->loops[outer];
        if (!region || region->marks || own->ticked || scheme->parts[own->region].counting != X86_BY_MEMORY)
            continue;
        for (guint inner = outer + 1; inner < loops->loops[outer].end && !region->part.plus;
             inner = loops->loops[inner].end)
            if (try_inner(scheme, outer, inner))
                region->part.plus = (guint)(scheme->loops[inner].region - own->region);
    }
}
