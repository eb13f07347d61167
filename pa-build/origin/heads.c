#include "origin/heads.h"

#include "origin/work.h"

enum { MOST_BLOCKS = 64, MOST_TESTS = 8 };

static gboolean only_tests(const Survey *survey, const Part *part, guint block)
{
    const CodeBlock *code = CODE_BLOCK(survey->function, block);
    for (guint insn = code->first; insn < code->first + code->count; insn++) {
        const Site *site = &survey->sites[insn];
        Anchor anchor = work_anchor(survey, insn, part->instance);
        gboolean branches = CODE_INSN(survey->function, insn)->is.flow == X86_BRANCHES;
        /* An operation can be moved up from the body, or be left with the position of another. */
        gboolean inner =
            anchor && site->instance != part->instance && CODE_INSN(survey->function, insn)->is.computes;
        if (anchor > ANCHOR_OPERATION || inner ||
            (branches && site->place && !survey_in_condition(survey, insn, part->instance)))
            return FALSE;
    }
    gint last = survey_last(survey, block);
    if (last < 0 || !survey_leaves(survey, part->region.loop, block) ||
        survey_in_condition(survey, last, part->instance))
        return TRUE;
    /* Where two tests were merged, the branch may stand anywhere. */
    return code->count == 1 && part->instance->source->written.tests_first &&
           !survey_within(survey->sites[last].instance, part->instance);
}

/* A loop with nothing left but a test of data, such as `while (*s++);`. Were it a count, the compiler could
 * have settled the first test and dropped the guard. */
static gboolean is_all_test(const Survey *survey, const Part *part, guint latch)
{
    gboolean reads = FALSE;
    for (guint i = 0; i < part->insns->len; i++) {
        guint insn = SURVEY_INDEX(part->insns, i);
        const X86Insn *is = &CODE_INSN(survey->function, insn)->is;
        if (work_anchor(survey, insn, part->instance) > ANCHOR_OPERATION)
            return FALSE;
        reads |= CODE_INSN(survey->function, insn)->block == latch &&
                 survey_in_condition(survey, insn, part->instance) &&
                 (is->flow == X86_CALLS || (is->flags & PA_INSN_LOAD && work_is_real(survey, insn)));
    }
    return reads && !part->region.part.vector_bits && !survey_is_guarded(survey, part);
}

typedef gboolean InHead(const Survey *survey, const Part *part, guint block);

/* Where test and body share a position, a header that leaves with nothing done is the test. */
static gboolean is_blind_test(const Survey *survey, const Part *part, guint block)
{
    const CodeBlock *code = CODE_BLOCK(survey->function, block);
    if (!(part->instance->source->blind || part->instance->source->directed) || block != part->block ||
        survey_closes(survey, part->region.loop, block))
        return FALSE;
    for (guint insn = code->first; insn < code->first + code->count; insn++) {
        Anchor anchor = work_anchor(survey, insn, part->instance);
        if (work_is_effect(anchor) || CODE_INSN(survey->function, insn)->is.computes)
            return FALSE;
    }
    return survey_leaves(survey, part->region.loop, block) && !part->work.doubtful;
}

static gboolean before_body(const Survey *survey, const Part *part, guint block)
{
    if (is_blind_test(survey, part, block))
        return TRUE;
    return only_tests(survey, part, block) &&
           (!survey_closes(survey, part->region.loop, block) || is_all_test(survey, part, block));
}

static gboolean before_anchor(const Survey *survey, const Part *part, guint block)
{
    guint anchor = CODE_INSN(survey->function, part->anchor)->block;
    return !dominators_cover(survey->function->dominators, anchor, block);
}

static gboolean follows_head(const Survey *survey, const Part *part, guint block)
{
    const FlowList *before = &survey->function->graph->predecessors[block];
    for (guint i = 0; i < before->count; i++)
        if (!survey_is_marked(part, before->nodes[i]))
            return FALSE;
    return TRUE;
}

/* Grows the head from the header. It is of no use unless it holds an exit. */
static void grow(const Survey *survey, Part *part, InHead *in_head)
{
    const CodeFunction *function = survey->function;
    gboolean leaves = FALSE;
    if (in_head(survey, part, part->block))
        survey_add_mark(part, part->block);
    for (guint i = 0; part->region.marks && i < part->region.marks->len && i < MOST_BLOCKS; i++) {
        guint block = SURVEY_INDEX(part->region.marks, i);
        const FlowList *after = &function->graph->successors[block];
        leaves |= survey_leaves(survey, part->region.loop, block);
        for (guint s = 0; s < after->count; s++) {
            guint next = after->nodes[s];
            if (function->loops->innermost[next] == part->region.loop && !survey_is_marked(part, next) &&
                follows_head(survey, part, next) && in_head(survey, part, next))
                survey_add_mark(part, next);
        }
    }
    if (!leaves)
        g_clear_pointer(&part->region.marks, g_array_unref);
}

/* Whether the head took in the body, and left only moves on the way back to the header. */
static gboolean holds_body(const Survey *survey, const Part *part)
{
    const GArray *own = survey->own[part->region.loop];
    gboolean computes = FALSE, closes = FALSE;
    for (guint i = 0; i < own->len; i++) {
        guint insn = SURVEY_INDEX(own, i);
        const CodeInsn *code = CODE_INSN(survey->function, insn);
        gboolean steps = survey->sites[insn].steers && code->is.flow == X86_GOES_ON && !code->is.compares;
        if (survey_is_marked(part, code->block)) {
            computes |= work_anchor(survey, insn, part->instance) != ANCHOR_NONE;
            closes |= survey_closes(survey, part->region.loop, code->block);
        } else if (code->is.flow == X86_BRANCHES || (steps && !work_is_copy(&code->is)) ||
                   work_is_real(survey, insn) || code->is.flags & PA_INSN_STORE) {
            return FALSE;
        }
    }
    return !closes && survey->function->loops->loops[part->region.loop].end == (guint)part->region.loop + 1 &&
           (computes || survey_is_guarded(survey, part));
}

static void tick_at(Part *part, guint block)
{
    g_clear_pointer(&part->region.marks, g_array_unref);
    part->region.ticks = g_array_new(FALSE, FALSE, sizeof(guint));
    g_array_append_val(part->region.ticks, block);
}

/* Whether all that a pass does before `block` is to test. */
static gboolean follows_only_tests(const Survey *survey, const Part *part, guint block)
{
    const FlowList *blocks = &survey->function->loops->loops[part->region.loop].nodes;
    for (guint i = 0; i < blocks->count; i++)
        if (!dominators_cover(survey->function->dominators, block, blocks->nodes[i]) &&
            !only_tests(survey, part, blocks->nodes[i]))
            return FALSE;
    return TRUE;
}

/* A test that calls an inlined function can hold a loop, where no head can grow through. */
static void tick_after_test(const Survey *survey, Part *part)
{
    const CodeFunction *function = survey->function;
    const FlowList *blocks = &function->loops->loops[part->region.loop].nodes;
    gint body = -1;
    for (guint i = 0, tries = 0; i < blocks->count && tries < MOST_TESTS; i++) {
        guint block = blocks->nodes[i];
        const FlowList *after = &function->graph->successors[block];
        if (!survey->always[block] || survey_frame(survey, block) != part->region.loop || after->count != 2 ||
            survey_is_marked(part, block) || !survey_leaves(survey, part->region.loop, block) ||
            survey_closes(survey, part->region.loop, block))
            continue;
        guint next = after->nodes[!loops_contain(function->loops, part->region.loop, after->nodes[0])];
        tries++;
        if (function->graph->predecessors[next].count == 1 &&
            (body < 0 || dominators_cover(function->dominators, body, next)) &&
            follows_only_tests(survey, part, next))
            body = (gint)next;
    }
    if (body >= 0)
        tick_at(part, body);
}

/* Whether an object loop inside a part stands in its test. */
static gboolean tests_with_loop(const Survey *survey, const Part *part)
{
    const FlowLoop *loops = survey->function->loops->loops;
    for (guint inner = part->region.loop + 1; inner < loops[part->region.loop].end;
         inner = loops[inner].end) {
        gint last = survey_last(survey, loops[inner].header);
        if (last >= 0 && survey->sites[last].instance != part->instance &&
            survey_in_condition(survey, last, part->instance))
            return TRUE;
    }
    return FALSE;
}

static gboolean has_copy(const Group *group, const Part *loop)
{
    for (guint i = 0; i < group->members->len; i++) {
        const Part *part = group->members->pdata[i];
        if (part->work.anchors && (part->family == loop->family || (part->witnessed && loop->witnessed)))
            return TRUE;
    }
    return FALSE;
}

/* Where the front of the body was copied before the loop, the loop begins in the middle of an iteration. The
 * next one begins at the anchor, which the peel counts for the first. */
void heads_find(Survey *survey, Group *group)
{
    for (guint i = 0; i < group->members->len; i++) {
        Part *part = group->members->pdata[i];
        if (part->region.loop < 0 || part->tangled)
            continue;
        if (part->anchor < 0 || part->region.part.factor != 1 || !has_copy(group, part)) {
            grow(survey, part, before_body);
            if (part->region.marks && holds_body(survey, part))
                g_clear_pointer(&part->region.marks, g_array_unref);
            if (tests_with_loop(survey, part))
                tick_after_test(survey, part);
            continue;
        }
        part->witnessed = TRUE;
        const FlowLoop *loop = &survey->function->loops->loops[part->region.loop];
        if (loop->end == (guint)part->region.loop + 1 && loop->nodes.count < MOST_BLOCKS) {
            grow(survey, part, before_anchor);
        } else if (CODE_INSN(survey->function, part->anchor)->block != part->block) {
            tick_at(part, CODE_INSN(survey->function, part->anchor)->block);
        }
    }
}
