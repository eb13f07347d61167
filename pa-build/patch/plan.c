#include "patch/plan.h"

gboolean plan_can_split(const Plan *plan, const CodeEdge *edge)
{
    if (edge->kind != CODE_EDGE_FIXED && edge->kind != CODE_EDGE_THROWS)
        return TRUE;
    return plan->arrivals[edge->to] == 1 && CODE_BLOCK(plan->function, edge->to)->count;
}

static gboolean is_plain(const Region *region)
{
    return region->part.kind == PA_PART_BLOCK && !region->marks && region->part.probed;
}

gint plan_border_above(const Plan *plan, gint region)
{
    do
        region = PLAN_REGION(plan, region)->part.parent;
    while (region >= 0 && !is_plain(PLAN_REGION(plan, region)));
    return region;
}

gint plan_common_loop(const Plan *plan, guint one, guint other)
{
    const FlowLoops *loops = plan->function->loops;
    gint loop = loops->innermost[one];
    while (loop >= 0 && !loops_contain(loops, (guint)loop, other))
        loop = loops->loops[loop].parent;
    return loop;
}

/* A label whose address is taken may be reached in ways that the graph lacks, unless the hub stands for them.
 */
static void count_arrivals(Plan *plan)
{
    const CodeFunction *function = plan->function;
    const CodeLayout *layout = function->layout;
    g_autofree gboolean *explained = g_new0(gboolean, function->blocks->len);
    for (guint i = 0; i < layout->edges->len; i++) {
        const CodeEdge *edge = CODE_EDGE(function, i);
        plan->arrivals[edge->to]++;
        explained[edge->to] |=
            edge->kind == CODE_EDGE_FIXED && (!edge->from || (gint)edge->from == layout->hub);
    }
    for (guint line = layout->body->first; line < layout->body->last; line++) {
        gint block = layout->labels->uses[line] & LABEL_TAKEN ? layout_block_at(function, line) : -1;
        if (block >= 0 && !explained[block])
            plan->arrivals[block]++;
    }
}

static void describe_region(Plan *plan, guint index)
{
    Region *region = PLAN_REGION(plan, index);
    PaPart *part = &region->part;
    gboolean first = part->twin < 0 || (guint)part->twin > index;
    guint depth = part->kind == PA_PART_FUNCTION ? 0
                  : part->parent < 0             ? 1
                                                 : plan->parts[part->parent].depth + 1;
    plan->parts[index] =
        (X86Part){.record = index,
                  .depth = depth,
                  .twin = part->twin >= 0,
                  .exit = part->kind == PA_PART_BLOCK && region->marks ? PA_EXIT_NONE : PA_EXIT_MARK,
                  .outer = X86_NOWHERE,
                  .base = X86_NOWHERE,
                  .start = X86_NOWHERE,
                  .counting = X86_BY_MEMORY,
                  .reg = X86_NONE,
                  .cfa = G_MAXINT};
    part->step = 1;
    part->bias = part->kind != PA_PART_LOOP;
    if (first && part->twin >= 0)
        part->probed = PLAN_REGION(plan, part->twin)->part.probed |= part->probed;
    if (part->kind != PA_PART_LOOP || !first || !part->probed)
        return;
    plan->loops[region->loop].region = (gint)index;
    for (guint i = 0; region->marks && i < region->marks->len; i++)
        plan->tests[g_array_index(region->marks, guint, i)] = (guint)region->loop + 1;
}

static void find_borders(Plan *plan)
{
    guint count = plan->regions->regions->len;
    g_autofree gint *nearest = g_new(gint, count + 1);
    for (guint r = 0; r < count; r++) {
        const Region *region = PLAN_REGION(plan, r);
        nearest[r] = is_plain(region) ? (gint)r : region->part.parent < 0 ? -1 : nearest[region->part.parent];
    }
    for (guint i = 0; i < plan->function->insns->len; i++)
        plan->borders[i] = plan->regions->insns[i].region < 0 ? -1 : nearest[plan->regions->insns[i].region];
    for (guint r = 0; r < count; r++) {
        const Region *region = PLAN_REGION(plan, r);
        if (region->part.kind == PA_PART_CALL && region->part.probed &&
            (region->part.twin < 0 || (guint)region->part.twin > r))
            plan->borders[g_array_index(region->marks, guint, 0)] = (gint)r;
    }
}

static void give_up(Plan *plan, gint region)
{
    PaPart *part = &PLAN_REGION(plan, region)->part;
    part->probed = FALSE;
    if (part->twin >= 0)
        PLAN_REGION(plan, part->twin)->part.probed = FALSE;
}

/* Exits need no edge of their own, but an entry does. */
static gboolean drop_unseen_entries(Plan *plan)
{
    const CodeFunction *function = plan->function;
    gboolean any = FALSE;
    for (guint i = 0; i < function->layout->edges->len; i++) {
        const CodeEdge *edge = CODE_EDGE(function, i);
        if (plan_can_split(plan, edge) || function->graph->rank[edge->from] < 0)
            continue;
        gint common = plan_common_loop(plan, edge->to, edge->from);
        for (gint loop = function->loops->innermost[edge->to]; loop != common;
             loop = function->loops->loops[loop].parent) {
            if (plan->loops[loop].region >= 0)
                give_up(plan, plan->loops[loop].region);
            any = any || plan->loops[loop].region >= 0;
            plan->loops[loop].region = -1;
        }
        const CodeBlock *to = CODE_BLOCK(function, edge->to), *from = CODE_BLOCK(function, edge->from);
        gint border = to->count && edge->kind != CODE_EDGE_THROWS ? plan->borders[to->first] : -1;
        if (border >= 0 && (!from->count || border != plan->borders[from->first + from->count - 1])) {
            give_up(plan, border);
            any = TRUE;
        }
    }
    return any;
}

Plan *plan_new(const CodeFunction *function, Regions *regions, LivenessConvention convention,
               gboolean *unprobed)
{
    Plan *plan = g_new(Plan, 1);
    *plan = (Plan){.function = function,
                   .regions = regions,
                   .liveness = liveness_new(function, convention),
                   .zone = redzone_find(function),
                   .arrivals = g_new0(guint, function->blocks->len),
                   .tests = g_new0(guint, function->blocks->len),
                   .borders = g_new(gint, function->insns->len + 1),
                   .parts = g_new0(X86Part, regions->regions->len + 1),
                   .loops = g_new0(PlanLoop, function->loops->count + 1),
                   .points = g_array_new(FALSE, FALSE, sizeof(Point))};
    for (guint loop = 0; loop < function->loops->count; loop++)
        plan->loops[loop].region = -1;
    count_arrivals(plan);
    for (guint i = 0; i < regions->regions->len; i++)
        describe_region(plan, i);
    find_borders(plan);
    *unprobed = drop_unseen_entries(plan);
    if (*unprobed)
        find_borders(plan);
    return plan;
}

void plan_free(Plan *plan)
{
    for (guint loop = 0; loop < plan->function->loops->count; loop++)
        g_clear_pointer(&plan->loops[loop].induction, induction_free);
    for (guint i = 0; i < plan->points->len; i++)
        g_array_unref(g_array_index(plan->points, Point, i).steps);
    g_array_unref(plan->points);
    liveness_free(plan->liveness);
    g_free(plan->arrivals);
    g_free(plan->tests);
    g_free(plan->borders);
    g_free(plan->parts);
    g_free(plan->loops);
    g_free(plan);
}
