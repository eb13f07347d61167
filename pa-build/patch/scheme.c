#include "patch/scheme.h"

#include <string.h>

gboolean scheme_can_split(const Scheme *scheme, const CodeEdge *edge)
{
    if (edge->kind != CODE_EDGE_FIXED && edge->kind != CODE_EDGE_SHARED && edge->kind != CODE_EDGE_THROWS)
        return TRUE;
    return scheme->arrivals[edge->to] == 1 && CODE_BLOCK(scheme->function, edge->to)->count;
}

gboolean scheme_can_pick(const Scheme *scheme, const CodeEdge *edge)
{
    const CodeInsn *jump = layout_last_insn(scheme->function, edge->from);
    return edge->kind == CODE_EDGE_SHARED && strcmp(jump->is.operands, "rel") != 0 &&
           !(jump->is.reads & X86_BIT(X86_RSP)) &&
           !(scheme->liveness->before[jump - CODE_INSN(scheme->function, 0)] & X86_FLAGS);
}

gboolean scheme_is_second_twin(const Scheme *scheme, guint region)
{
    gint twin = SCHEME_REGION(scheme, region)->part.twin;
    return twin >= 0 && (guint)twin < region;
}

X86Part *scheme_closed_part(const Scheme *scheme, guint loop)
{
    gint region = scheme->loops[loop].region;
    return region >= 0 && scheme->parts[region].exit == PA_EXIT_SUM ? &scheme->parts[region] : NULL;
}

static gboolean is_plain(const Region *region)
{
    return region->part.kind == PA_PART_BLOCK && !region->marks && region->part.probed;
}

gint scheme_border_above(const Scheme *scheme, gint region)
{
    do
        region = SCHEME_REGION(scheme, region)->part.parent;
    while (region >= 0 && !is_plain(SCHEME_REGION(scheme, region)));
    return region;
}

gint scheme_common_loop(const Scheme *scheme, guint one, guint other)
{
    const FlowLoops *loops = scheme->function->loops;
    gint loop = loops->innermost[one];
    while (loop >= 0 && !loops_contain(loops, (guint)loop, other))
        loop = loops->loops[loop].parent;
    return loop;
}

/* A label whose address is taken may be reached in ways that the graph lacks, unless the hub stands for them.
 */
static void count_arrivals(Scheme *scheme)
{
    const CodeFunction *function = scheme->function;
    const CodeLayout *layout = function->layout;
    g_autofree gboolean *explained = g_new0(gboolean, function->blocks->len);
    for (guint i = 0; i < layout->edges->len; i++) {
        const CodeEdge *edge = CODE_EDGE(function, i);
        scheme->arrivals[edge->to]++;
        explained[edge->to] |=
            edge->kind == CODE_EDGE_FIXED && (!edge->from || (gint)edge->from == layout->hub);
    }
    for (guint line = layout->body->first; line < layout->body->last; line++) {
        gint block = layout->labels->uses[line] & LABEL_TAKEN ? layout_block_at(function, line) : -1;
        if (block < 0 || explained[block])
            continue;
        scheme->arrivals[block]++;
        for (gint loop = function->loops->innermost[block]; loop >= 0;
             loop = function->loops->loops[loop].parent)
            scheme->loops[loop].blurred = TRUE;
    }
}

static void describe_region(Scheme *scheme, guint index)
{
    Region *region = SCHEME_REGION(scheme, index);
    PaPart *part = &region->part;
    gboolean first = !scheme_is_second_twin(scheme, index);
    guint depth = part->kind == PA_PART_FUNCTION ? 0
                  : part->parent < 0             ? 1
                                                 : scheme->parts[part->parent].depth + 1;
    scheme->parts[index] =
        (X86Part){.record = index,
                  .depth = depth,
                  .twin = part->twin >= 0,
                  .exit = part->kind == PA_PART_BLOCK && region->marks ? PA_EXIT_NONE : PA_EXIT_MARK,
                  .outer = X86_NOWHERE,
                  .base = X86_NOWHERE,
                  .start = X86_NOWHERE,
                  .counting = X86_BY_MEMORY,
                  .reg = X86_NONE,
                  .batch = {X86_NONE, X86_NONE},
                  .cfa = G_MAXINT};
    part->step = 1;
    part->bias = part->kind != PA_PART_LOOP;
    if (first && part->twin >= 0)
        part->probed = SCHEME_REGION(scheme, part->twin)->part.probed |= part->probed;
    if (part->kind != PA_PART_LOOP || !first || !part->probed)
        return;
    scheme->loops[region->loop].region = (gint)index;
    scheme->loops[region->loop].ticked = region->ticks != NULL;
    for (guint i = 0; region->marks && i < region->marks->len; i++)
        scheme->tests[g_array_index(region->marks, guint, i)] = (guint)region->loop + 1;
    for (guint i = 0; region->ticks && i < region->ticks->len; i++)
        scheme->ticks[g_array_index(region->ticks, guint, i)] = (guint)region->loop + 1;
}

/* In a threaded interpreter a trip is a computed goto, whichever block happens to head the loop. */
static void tick_at_hub(Scheme *scheme)
{
    const FlowLoops *loops = scheme->function->loops;
    gint hub = scheme->function->layout->hub, loop = loops->innermost[hub];
    if (loop >= 0 && (gint)loops->loops[loop].header != hub && !loops->loops[loop].irreducible)
        return;
    while (loop >= 0 && scheme->loops[loop].region < 0)
        loop = loops->loops[loop].parent;
    if (loop >= 0 && !scheme->loops[loop].ticked) {
        scheme->loops[loop].ticked = TRUE;
        scheme->ticks[hub] = (guint)loop + 1;
    }
}

static void find_borders(Scheme *scheme)
{
    guint count = scheme->regions->regions->len;
    g_autofree gint *nearest = g_new(gint, count + 1);
    for (guint r = 0; r < count; r++) {
        const Region *region = SCHEME_REGION(scheme, r);
        nearest[r] = is_plain(region) ? (gint)r : region->part.parent < 0 ? -1 : nearest[region->part.parent];
    }
    for (guint i = 0; i < scheme->function->insns->len; i++)
        scheme->borders[i] =
            scheme->regions->insns[i].region < 0 ? -1 : nearest[scheme->regions->insns[i].region];
    for (guint r = 0; r < count; r++) {
        const Region *region = SCHEME_REGION(scheme, r);
        if (region->part.kind == PA_PART_CALL && region->part.probed && !scheme_is_second_twin(scheme, r))
            scheme->borders[g_array_index(region->marks, guint, 0)] = (gint)r;
    }
}

static void give_up(Scheme *scheme, gint region)
{
    PaPart *part = &SCHEME_REGION(scheme, region)->part;
    part->probed = FALSE;
    if (part->twin >= 0)
        SCHEME_REGION(scheme, part->twin)->part.probed = FALSE;
}

/* Exits need no edge of their own, but an entry does. */
static gboolean drop_unseen_entries(Scheme *scheme)
{
    const CodeFunction *function = scheme->function;
    gboolean any = FALSE;
    for (guint i = 0; i < function->layout->edges->len; i++) {
        const CodeEdge *edge = CODE_EDGE(function, i);
        if (scheme_can_split(scheme, edge) || scheme_can_pick(scheme, edge) ||
            function->graph->rank[edge->from] < 0)
            continue;
        gint common = scheme_common_loop(scheme, edge->to, edge->from);
        for (gint loop = function->loops->innermost[edge->to]; loop != common;
             loop = function->loops->loops[loop].parent) {
            if (scheme->loops[loop].region >= 0)
                give_up(scheme, scheme->loops[loop].region);
            any = any || scheme->loops[loop].region >= 0;
            scheme->loops[loop].region = -1;
        }
        const CodeBlock *to = CODE_BLOCK(function, edge->to), *from = CODE_BLOCK(function, edge->from);
        gint border = to->count && edge->kind != CODE_EDGE_THROWS ? scheme->borders[to->first] : -1;
        if (border >= 0 && (!from->count || border != scheme->borders[from->first + from->count - 1])) {
            give_up(scheme, border);
            any = TRUE;
        }
    }
    return any;
}

Scheme *scheme_new(const CodeFunction *function, Regions *regions, LivenessConvention convention,
                   gboolean *unprobed)
{
    Scheme *scheme = g_new(Scheme, 1);
    *scheme = (Scheme){.function = function,
                       .regions = regions,
                       .liveness = liveness_new(function, convention),
                       .zone = redzone_find(function),
                       .arrivals = g_new0(guint, function->blocks->len),
                       .tests = g_new0(guint, function->blocks->len),
                       .ticks = g_new0(guint, function->blocks->len),
                       .leads = g_new0(guint, function->blocks->len),
                       .borders = g_new(gint, function->insns->len + 1),
                       .parts = g_new0(X86Part, regions->regions->len + 1),
                       .loops = g_new0(SchemeLoop, function->loops->count + 1),
                       .points = g_array_new(FALSE, FALSE, sizeof(Point))};
    if (convention == LIVENESS_UNKNOWN)
        scheme->zone.lendable = 0;
    for (guint loop = 0; loop < function->loops->count; loop++)
        scheme->loops[loop].region = -1;
    count_arrivals(scheme);
    for (guint i = 0; i < regions->regions->len; i++)
        describe_region(scheme, i);
    tick_at_hub(scheme);
    find_borders(scheme);
    *unprobed = drop_unseen_entries(scheme);
    if (*unprobed)
        find_borders(scheme);
    return scheme;
}

void scheme_free(Scheme *scheme)
{
    for (guint loop = 0; loop < scheme->function->loops->count; loop++)
        g_clear_pointer(&scheme->loops[loop].induction, induction_free);
    for (guint i = 0; i < scheme->points->len; i++)
        g_array_unref(g_array_index(scheme->points, Point, i).steps);
    g_array_unref(scheme->points);
    liveness_free(scheme->liveness);
    g_free(scheme->arrivals);
    g_free(scheme->tests);
    g_free(scheme->ticks);
    g_free(scheme->leads);
    g_free(scheme->borders);
    g_free(scheme->parts);
    g_free(scheme->loops);
    g_free(scheme);
}
