#include "origin/tangles.h"

#include "origin/witness.h"
#include "origin/work.h"

enum { MOST_TRIES = 8, MOST_TICKS = 16 };

typedef struct {
    guint block, next;
} Visit;

/* Appends to `finished`, in postorder, the blocks of the part that `start` leads to without passing a tick.
 */
static void walk(const Survey *survey, const Part *part, const GArray *ticks, guint start, GHashTable *seen,
                 GArray *finished)
{
    const CodeFunction *function = survey->function;
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(Visit));
    Visit first = {start, 0};
    if (g_hash_table_add(seen, GUINT_TO_POINTER(start)))
        g_array_append_val(stack, first);
    while (stack->len) {
        Visit *top = PA_AT(stack, Visit, stack->len - 1);
        const FlowList *after = &function->graph->successors[top->block];
        if (top->next == after->count) {
            g_array_append_val(finished, top->block);
            g_array_set_size(stack, stack->len - 1);
            continue;
        }
        Visit next = {after->nodes[top->next++], 0};
        if (loops_contain(function->loops, part->region.loop, next.block) &&
            !survey_lists(ticks, next.block) && g_hash_table_add(seen, GUINT_TO_POINTER(next.block)))
            g_array_append_val(stack, next);
    }
}

static GArray *order_from(const Survey *survey, const Part *part, const GArray *ticks, gint *ranks)
{
    const FlowList *nodes = &survey->function->loops->loops[part->region.loop].nodes;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) finished = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < ticks->len; i++)
        walk(survey, part, ticks, SURVEY_INDEX(ticks, i), seen, finished);
    GArray *order = g_array_sized_new(FALSE, FALSE, sizeof(guint), nodes->count);
    for (guint i = finished->len; i-- > 0;) {
        ranks[SURVEY_INDEX(finished, i)] = (gint)order->len;
        g_array_append_val(order, SURVEY_INDEX(finished, i));
    }
    return order;
}

GArray *tangles_order(const Survey *survey, const Part *part, gint *ranks)
{
    return order_from(survey, part, part->region.ticks, ranks);
}

/* Whether each cycle that is no inner loop's passes a tick. */
static gboolean cuts_all_cycles(Survey *survey, const Part *part, const GArray *ticks)
{
    const FlowGraph *graph = survey->function->graph;
    g_autoptr(GArray) order = order_from(survey, part, ticks, survey->ranks);
    for (guint i = 0; i < order->len; i++) {
        const FlowList *after = &graph->successors[SURVEY_INDEX(order, i)];
        for (guint s = 0; s < after->count; s++)
            if (survey_frame(survey, after->nodes[s]) == part->region.loop &&
                !survey_lists(ticks, after->nodes[s]) && survey->ranks[after->nodes[s]] <= (gint)i)
                return FALSE;
    }
    return TRUE;
}

/* Whether two blocks may belong to one iteration. One in a cycle of its own begins another. */
static gboolean run_together(const Survey *survey, guint a, guint b)
{
    const CodeFunction *function = survey->function;
    return function->loops->innermost[a] == function->loops->innermost[b] &&
           (dominators_cover(function->dominators, a, b) || dominators_cover(function->dominators, b, a));
}

/* The blocks that hold an instruction like `model`; NULL if two may run in one iteration. */
static GArray *blocks_with(const Survey *survey, const Part *part, guint model)
{
    const GArray *own = survey->own[part->region.loop];
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < own->len; i++) {
        guint insn = SURVEY_INDEX(own, i), block = CODE_INSN(survey->function, insn)->block;
        if (work_signature(survey, insn) != work_signature(survey, model))
            continue;
        for (guint k = 0; k < blocks->len; k++)
            if (k == MOST_TICKS || run_together(survey, SURVEY_INDEX(blocks, k), block))
                return NULL;
        g_array_append_val(blocks, block);
    }
    return g_steal_pointer(&blocks);
}

/* The loop's test counts its iterations if it follows the body, and is the only way out. */
static gboolean ends_each_iteration(const Survey *survey, const Part *part, const GArray *ticks)
{
    const FlowList *nodes = &survey->function->loops->loops[part->region.loop].nodes;
    for (guint i = 0; i < nodes->count; i++)
        if (survey_leaves(survey, part->region.loop, nodes->nodes[i]) != survey_lists(ticks, nodes->nodes[i]))
            return FALSE;
    /* Two tests in a row are the halves of one condition. */
    for (guint i = 0; i < ticks->len; i++) {
        const FlowList *after = &survey->function->graph->successors[SURVEY_INDEX(ticks, i)];
        for (guint s = 0; s < after->count; s++)
            if (survey_lists(ticks, after->nodes[s]))
                return FALSE;
    }
    return !survey_lists(ticks, part->block) && (ticks->len == 1 || !part->instance->source->said.jammed);
}

static gboolean begins_body(const Survey *survey, const Part *part, guint insn, Anchor least)
{
    const Site *site = &survey->sites[insn];
    Anchor anchor = work_anchor(survey, insn, part->instance);
    /* The tests that GCC makes for an OpenMP loop show the position of the statement before them. */
    return anchor >= least && witness_qualifies(survey, insn, part->instance) && site->place->leading &&
           (anchor != ANCHOR_TEST || !part->instance->source->directed);
}

/* `witness` is -1 for the loop's test. */
static gboolean take_ticks(Survey *survey, Part *part, GArray *ticks, gint witness)
{
    if (!ticks || (witness < 0 && !ends_each_iteration(survey, part, ticks)) ||
        !cuts_all_cycles(survey, part, ticks))
        return FALSE;
    for (guint i = 0; i < ticks->len; i++)
        survey->always[SURVEY_INDEX(ticks, i)] = TRUE;
    part->region.ticks = g_array_ref(ticks);
    part->anchor = witness;
    return TRUE;
}

static gboolean try_ticks(Survey *survey, Part *part, guint insn, gboolean test)
{
    g_autoptr(GArray) ticks = blocks_with(survey, part, insn);
    return take_ticks(survey, part, ticks, test ? -1 : (gint)insn);
}

/* A loop that GCC made anew, as by jamming, tests at its end, with the position of any statement. */
static gboolean try_exit(Survey *survey, Part *part)
{
    const FlowList *nodes = &survey->function->loops->loops[part->region.loop].nodes;
    g_autoptr(GArray) exits = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < nodes->count; i++)
        if (survey_leaves(survey, part->region.loop, nodes->nodes[i]))
            g_array_append_val(exits, nodes->nodes[i]);
    return exits->len == 1 && take_ticks(survey, part, exits, -1);
}

/* Branches, stores and calls stay where the source has them; other instructions can be moved. */
void tangles_find_ticks(Survey *survey, Part *part)
{
    enum { FIXED, TEST, MOVABLE, KINDS };
    const GArray *own = survey->own[part->region.loop];
    for (guint i = 0; i < own->len; i++)
        survey->always[CODE_INSN(survey->function, SURVEY_INDEX(own, i))->block] = FALSE;
    if ((part->instance->source->said.jammed || part->wraps) && try_exit(survey, part))
        return;
    for (guint kind = FIXED; kind < KINDS; kind++) {
        for (guint i = 0, tries = 0; i < own->len && tries < MOST_TRIES; i++) {
            guint insn = SURVEY_INDEX(own, i);
            gboolean fits = kind == TEST ? CODE_INSN(survey->function, insn)->is.flow == X86_BRANCHES &&
                                               survey_in_condition(survey, insn, part->instance)
                                         : begins_body(survey, part, insn,
                                                       kind == FIXED ? ANCHOR_CALL : ANCHOR_OPERATION);
            tries += fits;
            if (fits && try_ticks(survey, part, insn, kind == TEST))
                return;
        }
    }
}
