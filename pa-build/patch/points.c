#include "patch/points.h"

#include "code/callees.h"
#include "patch/counting.h"
#include "patch/derive.h"
#include "patch/spots.h"

static GArray *new_steps(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Step));
}

static void add_step(GArray *steps, StepKind kind, gint region, guint amount)
{
    Step step = {kind, region, amount, {X86_NONE, 0, 0}};
    g_array_append_val(steps, step);
}

static gboolean is_function(const Scheme *scheme)
{
    return SCHEME_REGION(scheme, 0)->part.kind == PA_PART_FUNCTION;
}

/* Parts are left from the inside out, and entered from the outside in. */
static gint compare_steps(gconstpointer one, gconstpointer other, gpointer data)
{
    const Scheme *scheme = data;
    const Step *a = one, *b = other;
    if (a->kind != b->kind || (a->kind != STEP_LEAVE && a->kind != STEP_ENTER))
        return (gint)a->kind - (gint)b->kind;
    gint deeper = (gint)scheme->parts[a->region].depth - (gint)scheme->parts[b->region].depth;
    return a->kind == STEP_ENTER ? deeper : -deeper;
}

/* Takes `point.steps`. */
static void add_point(Scheme *scheme, Point point)
{
    if (!point.steps->len) {
        g_array_unref(point.steps);
        return;
    }
    g_array_sort_with_data(point.steps, compare_steps, scheme);
    g_array_append_val(scheme->points, point);
}

/* Leaves the plain blocks and call parts of one side, and enters those of the other. */
static void cross_borders(const Scheme *scheme, GArray *steps, gint from, gint to)
{
    while (from != to) {
        if (to < 0 || (from >= 0 && scheme->parts[from].depth >= scheme->parts[to].depth)) {
            if (scheme->parts[from].exit != PA_EXIT_NONE)
                add_step(steps, STEP_LEAVE, from, 0);
            from = scheme_border_above(scheme, from);
        } else {
            add_step(steps, STEP_ENTER, to, 0);
            to = scheme_border_above(scheme, to);
        }
    }
}

/* How many parts are running at an instruction that control has jumped to from a callee. */
static guint depth_at(const Scheme *scheme, guint index)
{
    const FlowLoops *loops = scheme->function->loops;
    gint loop = loops->innermost[CODE_INSN(scheme->function, index)->block], border = scheme->borders[index];
    while (loop >= 0 && scheme->loops[loop].region < 0)
        loop = loops->loops[loop].parent;
    return MAX(loop < 0 ? 0 : scheme->parts[scheme->loops[loop].region].depth,
               border < 0 ? 0 : scheme->parts[border].depth);
}

/* The register in which the loops around a block keep R; or X86_NONE. */
static gint base_in(const Scheme *scheme, guint block)
{
    gint loop = scheme->function->loops->innermost[block];
    return loop < 0 ? X86_NONE : scheme->loops[loop].base.reg;
}

/* Whether an instruction is a call after which a probe may look for R in its register. */
static gboolean needs_reload(const Scheme *scheme, guint index)
{
    const CodeInsn *call = CODE_INSN(scheme->function, index);
    if (call->is.flow != X86_CALLS || base_in(scheme, call->block) == X86_NONE)
        return FALSE;
    for (const CodeInsn *next = call + 1; next <= layout_last_insn(scheme->function, call->block); next++) {
        gint region = scheme->regions->insns[index + (next - call)].region;
        if (region >= 0 && SCHEME_REGION(scheme, region)->part.kind == PA_PART_BLOCK)
            return TRUE;
        if (next->is.flow == X86_CALLS)
            return FALSE;
    }
    return TRUE;
}

static void cross_after(const Scheme *scheme, GArray *steps, guint index, gint to)
{
    if (callees_returns_twice(CODE_INSN(scheme->function, index)))
        add_step(steps, STEP_UNWOUND, -1, depth_at(scheme, index));
    if (needs_reload(scheme, index))
        add_step(steps, STEP_RELOAD, -1, (guint)base_in(scheme, CODE_INSN(scheme->function, index)->block));
    cross_borders(scheme, steps, scheme->borders[index], to);
}

static gboolean counts_each_trip(const Scheme *scheme, gint loop)
{
    return loop >= 0 && scheme->loops[loop].region >= 0 &&
           scheme->parts[scheme->loops[loop].region].counting != X86_BY_INDUCTION;
}

static void cross_loops(const Scheme *scheme, GArray *steps, const CodeEdge *edge)
{
    const FlowLoops *loops = scheme->function->loops;
    gint common = scheme_common_loop(scheme, edge->from, edge->to);
    for (gint loop = loops->innermost[edge->from]; loop != common; loop = loops->loops[loop].parent) {
        if (scheme->loops[loop].region < 0)
            continue;
        Step step = {STEP_LEAVE, scheme->loops[loop].region, 0,
                     counting_exit(scheme, (guint)loop, edge->from)};
        g_array_append_val(steps, step);
    }
    for (gint loop = loops->innermost[edge->to]; loop != common; loop = loops->loops[loop].parent)
        if (scheme->loops[loop].region >= 0)
            add_step(steps, STEP_ENTER, scheme->loops[loop].region, 0);
    guint tested = scheme->tests[edge->from];
    if (tested && counts_each_trip(scheme, (gint)tested - 1) && !scheme->loops[tested - 1].ticked &&
        loops_contain(loops, tested - 1, edge->to) &&
        (scheme->tests[edge->to] != tested || loops->loops[tested - 1].header == edge->to) &&
        edge->kind != CODE_EDGE_THROWS)
        add_step(steps, STEP_TRIP, scheme->loops[tested - 1].region, 1);
    if (derive_goes_round(scheme, edge))
        add_step(steps, STEP_TRIP, scheme->loops[loops->innermost[edge->from]].region, 1);
    /* The hub has no code of its own to count in. */
    guint ticked = scheme->ticks[edge->to];
    if (edge->kind == CODE_EDGE_INDIRECT && ticked && scheme->loops[ticked - 1].region >= 0)
        add_step(steps, STEP_FIRST_TRIP, scheme->loops[ticked - 1].region, 1);
}

static GArray *steps_on(const Scheme *scheme, const CodeEdge *edge, GHashTable *ways)
{
    const CodeFunction *function = scheme->function;
    const CodeBlock *from = CODE_BLOCK(function, edge->from), *to = CODE_BLOCK(function, edge->to);
    GArray *steps = new_steps();
    gint border = to->count ? scheme->borders[to->first] : -1;
    if (from->count)
        cross_after(scheme, steps, from->first + from->count - 1, border);
    else
        cross_borders(scheme, steps, -1, border);
    cross_loops(scheme, steps, edge);
    const RegionWay *way = g_hash_table_lookup(ways, &(RegionWay){edge->from, edge->to, 0});
    if (way)
        add_step(steps, STEP_WAY, -1, way->role == PA_ROLE_FALLBACK);
    if (is_function(scheme) && !edge->from && edge->kind == CODE_EDGE_FALLS)
        add_step(steps, STEP_CALL, 0, 0);
    if (scheme->lent && !edge->from)
        add_step(steps, STEP_LEND, -1, 0);
    if (is_function(scheme) && (gint)edge->to == function->layout->sink && edge->kind == CODE_EDGE_JUMPS &&
        layout_last_insn(function, edge->from)->tail_call)
        add_step(steps, STEP_TAIL, 0, from->first + from->count - 1);
    return steps;
}

static gboolean only_leaves(const GArray *steps)
{
    for (guint i = 0; i < steps->len; i++)
        if (PA_AT(steps, Step, i)->kind != STEP_LEAVE)
            return FALSE;
    return TRUE;
}

static void keep_only(GArray *steps, StepKind kind)
{
    for (guint i = steps->len; i-- > 0;)
        if (g_array_index(steps, Step, i).kind != kind)
            g_array_remove_index(steps, i);
}

static gint common_region(const Scheme *scheme, const CodeEdge *edge)
{
    gint loop = scheme_common_loop(scheme, edge->from, edge->to);
    return loop < 0 ? -1 : scheme->loops[loop].region;
}

static void place_on_edge(Scheme *scheme, const CodeEdge *edge, GArray *steps)
{
    const CodeFunction *function = scheme->function;
    const CodeInsn *last = layout_last_insn(function, edge->from);
    const CodeBlock *to = CODE_BLOCK(function, edge->to);
    gboolean alone = scheme->arrivals[edge->to] == 1 && to->count;
    Point point = {POINT_DETOUR, last ? last->line : 0, last ? last->fragment : 0, edge, 0, -1, steps};
    if (!alone && scheme_can_pick(scheme, edge) && !only_leaves(steps)) {
        GArray *pick = new_steps();
        add_step(pick, STEP_PICK, -1, (guint)(edge - CODE_EDGE(function, 0)));
        add_point(scheme,
                  spots_before(scheme, (guint)(last - CODE_INSN(function, 0)), POINT_ON_DEPARTURE, pick));
    } else if (!scheme_can_split(scheme, edge)) {
        /* An exit that tests the mark does no harm on the other ways in. A landing pad has a probe of its
         * own. */
        keep_only(steps, STEP_LEAVE);
        if (edge->kind == CODE_EDGE_THROWS || !to->count)
            g_array_set_size(steps, 0);
        else
            point = spots_on_arrival(scheme, to->first, POINT_ON_ARRIVAL, steps);
    } else if (alone && (edge->kind != CODE_EDGE_FALLS || spots_is_endbr(CODE_INSN(function, to->first)))) {
        point = spots_on_arrival(scheme, to->first, POINT_ON_ARRIVAL, steps);
    } else if (edge->kind == CODE_EDGE_FALLS) {
        point.kind = POINT_AFTER;
        point.line = layout_line_after(function, last);
    } else if (last && (edge->kind == CODE_EDGE_INDIRECT || last->is.flow == X86_JUMPS)) {
        point.kind = POINT_ON_DEPARTURE;
        point.live = scheme->liveness->before[last - CODE_INSN(function, 0)];
    }
    point.live |= scheme->liveness->at_block[edge->to] | spots_held_in(scheme, edge->from) |
                  spots_held_in(scheme, edge->to);
    point.region = common_region(scheme, edge);
    if (point.kind == POINT_AFTER)
        spots_move_up(scheme, edge, &point);
    add_point(scheme, point);
}

static guint hash_way(gconstpointer way)
{
    return ((const RegionWay *)way)->from * 31 + ((const RegionWay *)way)->to;
}

static gboolean same_way(gconstpointer one, gconstpointer other)
{
    const RegionWay *a = one, *b = other;
    return a->from == b->from && a->to == b->to;
}

static void find_on_edges(Scheme *scheme)
{
    const CodeFunction *function = scheme->function;
    g_autoptr(GHashTable) ways = g_hash_table_new(hash_way, same_way);
    for (guint i = 0; scheme->regions->ways && i < scheme->regions->ways->len; i++)
        g_hash_table_add(ways, PA_AT(scheme->regions->ways, RegionWay, i));
    for (guint i = 0; i < function->layout->edges->len; i++)
        if (function->graph->rank[CODE_EDGE(function, i)->from] >= 0)
            place_on_edge(scheme, CODE_EDGE(function, i), steps_on(scheme, CODE_EDGE(function, i), ways));
}

gboolean points_needs_return(const Scheme *scheme, guint insn)
{
    gint border = scheme->borders[insn];
    return CODE_INSN(scheme->function, insn)->tail_call && border >= 0 &&
           SCHEME_REGION(scheme, border)->part.kind == PA_PART_CALL &&
           scheme->parts[border].exit == PA_EXIT_MARK;
}

/* The probes before a return or a tail call. */
static void find_at_end(Scheme *scheme, guint index)
{
    const CodeInsn *insn = CODE_INSN(scheme->function, index);
    gboolean returns = insn->is.flow == X86_RETURNS || points_needs_return(scheme, index);
    Point point = spots_before(scheme, index, POINT_ON_DEPARTURE, new_steps());
    cross_borders(scheme, point.steps, scheme->borders[index], -1);
    /* A call would overwrite a target that is kept in the red zone. */
    gboolean below = insn->is.address.base == X86_RSP && insn->is.address.displacement < 0;
    if (is_function(scheme) && layout_is_frameless(scheme->function, insn->line) && !below)
        add_step(point.steps, returns ? STEP_RETURN : STEP_TAIL, 0, index);
    if (points_needs_return(scheme, index)) {
        point.kind = POINT_RETURN;
        point.line = insn->last_line + 1;
    }
    add_point(scheme, point);
}

static void find_in_block(Scheme *scheme, guint block)
{
    const CodeFunction *function = scheme->function;
    const CodeBlock *found = CODE_BLOCK(function, block);
    gint loop = function->loops->innermost[block];
    GArray *steps = new_steps();
    if (found->landing_pad)
        add_step(steps, STEP_UNWOUND, -1, depth_at(scheme, found->first));
    if (found->landing_pad && base_in(scheme, block) != X86_NONE)
        add_step(steps, STEP_RELOAD, -1, (guint)base_in(scheme, block));
    if (counts_each_trip(scheme, loop) && function->loops->loops[loop].header == block &&
        !scheme->leads[block] && scheme->tests[block] != (guint)loop + 1 && !scheme->loops[loop].ticked)
        add_step(steps, STEP_TRIP, scheme->loops[loop].region, 1);
    if (counts_each_trip(scheme, (gint)scheme->ticks[block] - 1))
        add_step(steps, STEP_TRIP, scheme->loops[scheme->ticks[block] - 1].region, 1);
    add_point(scheme, spots_on_arrival(scheme, found->first, POINT_BEFORE, steps));
    guint last = found->first + found->count - 1;
    for (guint i = found->first; i < last; i++) {
        if (scheme->borders[i] == scheme->borders[i + 1] && !callees_returns_twice(CODE_INSN(function, i)) &&
            !needs_reload(scheme, i))
            continue;
        steps = new_steps();
        cross_after(scheme, steps, i, scheme->borders[i + 1]);
        add_point(scheme, spots_on_arrival(scheme, i + 1, POINT_ON_ARRIVAL, steps));
    }
    const CodeInsn *end = CODE_INSN(function, last);
    if (end->is.flow == X86_RETURNS || (end->tail_call && end->is.flow != X86_BRANCHES))
        find_at_end(scheme, last);
}

/* A block is never timed, so it needs the slow path only for set-up. The probes of a loop that holds R have
 * seen to that. */
static void hand_to_loop(Scheme *scheme, gint loop, X86Part *block)
{
    gint parent = SCHEME_REGION(scheme, block->record)->part.parent;
    while (loop >= 0 && scheme->loops[loop].region < 0)
        loop = scheme->function->loops->loops[loop].parent;
    if (loop < 0 || scheme->loops[loop].region != parent)
        return;
    X86Part *watcher = &scheme->parts[parent];
    guint bit = block->record - watcher->record - 1;
    block->watched = watcher->exit == PA_EXIT_SUM && !watcher->twin && !block->twin && bit < 32;
    watcher->quiet |= block->watched ? 1U << bit : 0;
}

/* Marks in one block run equally often, so one probe counts them all. */
static void find_at_marks(Scheme *scheme, guint index)
{
    Region *region = SCHEME_REGION(scheme, index);
    const guint *marks = &g_array_index(region->marks, guint, 0);
    gint loop = scheme->function->loops->innermost[CODE_INSN(scheme->function, marks[0])->block];
    X86Part *part = &scheme->parts[index];
    for (guint i = 0; i < region->marks->len; i++)
        while (loop >= 0 && !loops_contain(scheme->function->loops, (guint)loop,
                                           CODE_INSN(scheme->function, marks[i])->block))
            loop = scheme->function->loops->loops[loop].parent;
    part->outer = loop < 0 ? X86_NOWHERE : scheme->loops[loop].base;
    part->base = part->twin ? X86_NOWHERE : part->outer;
    hand_to_loop(scheme, loop, part);
    for (guint i = 0, end = 0; i < region->marks->len; i = end) {
        while (end < region->marks->len &&
               CODE_INSN(scheme->function, marks[end])->block == CODE_INSN(scheme->function, marks[i])->block)
            end++;
        GArray *steps = new_steps();
        add_step(steps, i ? STEP_TRIP : STEP_ENTER, (gint)index, end - i);
        add_point(scheme,
                  spots_on_arrival(scheme, spots_cheapest_near(scheme, marks[i], part), POINT_BEFORE, steps));
        if (!i)
            region->part.bias = end;
    }
}

/* Keeps probes out of a TLS access, and settles which call parts can be timed. */
static void adjust_borders(Scheme *scheme)
{
    const CodeFunction *function = scheme->function;
    for (guint i = 0; i < function->insns->len; i++) {
        const CodeInsn *insn = CODE_INSN(function, i);
        gint border = scheme->borders[i];
        if (i && spots_is_glued_to_next(function, insn - 1))
            scheme->borders[i] = scheme->borders[i - 1];
        else if (insn->tail_call && border >= 0 && SCHEME_REGION(scheme, border)->part.kind == PA_PART_CALL &&
                 (insn->is.flow == X86_BRANCHES || !layout_is_frameless(function, insn->line)))
            scheme->parts[border].exit = PA_EXIT_NONE;
    }
}

static gint compare_points(gconstpointer one, gconstpointer other)
{
    const Point *a = one, *b = other;
    if ((a->kind == POINT_DETOUR) != (b->kind == POINT_DETOUR) || a->line == b->line)
        return (gint)a->kind - (gint)b->kind;
    return a->line < b->line ? -1 : 1;
}

void points_find(Scheme *scheme)
{
    const CodeFunction *function = scheme->function;
    adjust_borders(scheme);
    find_on_edges(scheme);
    for (guint block = 0; block < function->blocks->len; block++)
        if (CODE_BLOCK(function, block)->count && function->graph->rank[block] >= 0)
            find_in_block(scheme, block);
    for (guint i = 0; i < scheme->regions->regions->len; i++) {
        const Region *region = SCHEME_REGION(scheme, i);
        if (region->part.kind == PA_PART_BLOCK && region->marks && region->marks->len &&
            region->part.probed && !scheme_is_second_twin(scheme, i))
            find_at_marks(scheme, i);
    }
    g_array_sort(scheme->points, compare_points);
}
