#include "origin/passes.h"

#include "origin/work.h"

enum { FEW_INSTRUCTIONS = 16 };

/* Whether a pass goes through the loop's test, and then can leave by a `break` of the next iteration. */
static gboolean is_rotated(const Survey *survey, G_GNUC_UNUSED const Group *group, const Part *loop)
{
    const CodeFunction *function = survey->function;
    const FlowList *blocks = &function->loops->loops[loop->region.loop].nodes;
    gint test = -1;
    for (guint i = 0; i < blocks->count; i++) {
        guint block = blocks->nodes[i];
        gint last = survey_last(survey, block);
        if (last >= 0 && survey->always[block] && !survey_is_marked(loop, block) &&
            survey_frame(survey, block) == loop->region.loop &&
            survey_leaves(survey, loop->region.loop, block) &&
            survey_in_condition(survey, last, loop->instance) &&
            (test < 0 || dominators_cover(function->dominators, block, test)))
            test = (gint)block;
    }
    for (guint i = 0; test >= 0 && i < blocks->count; i++) {
        guint block = blocks->nodes[i];
        gint last = survey_last(survey, block);
        if (last >= 0 && (gint)block != test && dominators_cover(function->dominators, test, block) &&
            survey_leaves(survey, loop->region.loop, block) &&
            work_anchor(survey, last, loop->instance) == ANCHOR_TEST)
            return TRUE;
    }
    return FALSE;
}

/* Jump threading can leave one object loop in the middle of an iteration, and go on in another. */
static gboolean hands_over(const Survey *survey, const Group *group, const Part *loop)
{
    const Said *said = &group->instance->source->said,
               *around = group->instance->parent ? &group->instance->parent->source->said : NULL;
    if (said->split || said->distributed || said->vectorized || said->unrolled ||
        (around && (around->complete || around->unrolled || around->peeled)))
        return FALSE;
    const FlowList *blocks = &survey->function->loops->loops[loop->region.loop].nodes;
    gboolean breaks = FALSE, followed = FALSE;
    for (guint i = 0; i < blocks->count; i++)
        breaks |= survey_leaves(survey, loop->region.loop, blocks->nodes[i]) &&
                  survey_last(survey, blocks->nodes[i]) >= 0 &&
                  !survey_in_condition(survey, survey_last(survey, blocks->nodes[i]), loop->instance);
    for (guint i = 0; i < group->members->len; i++) {
        const Part *other = group->members->pdata[i];
        followed |= other->region.loop >= 0 && other->region.part.copy > loop->region.part.copy;
    }
    return breaks && followed;
}

/* A body of mere arithmetic can be done ahead of its test, and then the last pass is no iteration. */
static gboolean may_run_ahead(const Survey *survey, G_GNUC_UNUSED const Group *group, const Part *loop)
{
    const Source *source = loop->instance->source;
    return source->written.tests_first && !source->blind && !loop->region.marks &&
           loop->work.anchor <= ANCHOR_OPERATION &&
           (!loop->work.step || (!loop->work.anchor && survey->llvm)) &&
           loop->insns->len < FEW_INSTRUCTIONS && !survey_has_inner_loop(survey, loop) &&
           !survey_is_guarded(survey, loop);
}

/* Whether a pass can leave by the loop's test before it has reached `block`. */
static gboolean tests_before(const Survey *survey, const Part *loop, guint block)
{
    const FlowList *blocks = &survey->function->loops->loops[loop->region.loop].nodes;
    for (guint i = 0; i < blocks->count; i++)
        if (survey_leaves(survey, loop->region.loop, blocks->nodes[i]) &&
            survey_last(survey, blocks->nodes[i]) >= 0 &&
            survey_in_condition(survey, survey_last(survey, blocks->nodes[i]), loop->instance) &&
            !dominators_cover(survey->function->dominators, block, blocks->nodes[i]))
            return TRUE;
    return FALSE;
}

/* Whether the code beside a loop holds the rest of an iteration: a store or call, or else all its work. */
static gboolean has_whole_copy(const Survey *survey, const Group *group, const Part *loop)
{
    g_autoptr(GArray) beside = keys_new();
    gboolean effects = survey_has_inner_loop(survey, loop), all = TRUE;
    for (guint i = 0; i < group->loose->len; i++)
        keys_add(beside, work_signature(survey, SURVEY_INDEX(group->loose, i)));
    keys_sort(beside);
    g_autoptr(GArray) inside = keys_new();
    for (guint i = 0; i < loop->insns->len; i++)
        keys_add(inside, work_signature(survey, SURVEY_INDEX(loop->insns, i)));
    keys_sort(inside);
    for (guint i = 0; i < loop->insns->len; i++) {
        guint insn = SURVEY_INDEX(loop->insns, i);
        Anchor anchor = work_anchor(survey, insn, loop->instance);
        gboolean effect = work_is_effect(anchor);
        guint copied = keys_count(beside, work_signature(survey, insn));
        if (effect && copied)
            return TRUE;
        effects |= effect;
        all &= copied >= keys_count(inside, work_signature(survey, insn)) ||
               !work_loop_anchor(survey, insn, loop);
    }
    return all && !effects;
}

/* Whether a copy stands between the loop's guard and another of its tests. */
static gboolean is_between_tests(const Survey *survey, const Part *copy)
{
    gint last = survey_last(survey, copy->block);
    return CODE_INSN(survey->function, last)->is.flow == X86_BRANCHES &&
           survey_in_condition(survey, last, copy->instance) && survey_is_guarded(survey, copy);
}

/* A load, an operation or a test before a loop may only have been hoisted. It stands for an iteration if the
 * loop begins in the middle of one, or if the rest of that iteration is there too. */
static gboolean has_doubtful_peel(const Survey *survey, const Group *group, const Part *loop)
{
    const Said *said = &group->instance->source->said;
    if (said->peeled || said->unrolled || said->vectorized || loop->anchor < 0 || loop->tangled)
        return FALSE;
    Anchor anchor = work_anchor(survey, loop->anchor, loop->instance);
    guint peels = 0;
    for (guint i = 0; i < group->members->len; i++) {
        const Part *part = group->members->pdata[i];
        peels += part->work.anchors && part->family == loop->family &&
                 part->region.part.role == PA_ROLE_PEEL && !(survey->llvm && is_between_tests(survey, part));
    }
    if (!peels || work_is_effect(anchor))
        return FALSE;
    return (peels > 1 && anchor != ANCHOR_LOAD) ||
           (!tests_before(survey, loop, CODE_INSN(survey->function, loop->anchor)->block) &&
            !has_whole_copy(survey, group, loop));
}

static gboolean is_in_inner_loop(const Survey *survey, const Part *loop, guint insn)
{
    const Instance *instance = survey->sites[insn].instance;
    return instance != loop->instance && survey_within(instance, loop->instance) &&
           !survey_in_condition(survey, insn, loop->instance);
}

static gboolean has_body(const Survey *survey, const Part *loop, guint block)
{
    const CodeBlock *code = CODE_BLOCK(survey->function, block);
    for (guint insn = code->first; insn < code->first + code->count; insn++)
        if (work_anchor(survey, insn, loop->instance) || is_in_inner_loop(survey, loop, insn))
            return TRUE;
    return FALSE;
}

/* Whether work of the body lies on each way from a loop's header to the end of one of its blocks. */
static gboolean follows_body(const Survey *survey, const Part *loop, guint block)
{
    for (gint at = (gint)block; at >= 0 && loops_contain(survey->function->loops, loop->region.loop, at);
         at = survey->function->dominators->parent[at]) {
        if (has_body(survey, loop, at))
            return TRUE;
    }
    return FALSE;
}

/* Of several ways out, each must be known to lie in the head or after the body has begun. */
static gboolean has_unplaced_exit(const Survey *survey, G_GNUC_UNUSED const Group *group, const Part *loop)
{
    const FlowList *blocks = &survey->function->loops->loops[loop->region.loop].nodes;
    if (!loop->work.doubtful || loop->region.marks || !loop->instance->source->written.tests_first)
        return FALSE;
    for (guint i = 0; i < blocks->count; i++)
        if (survey_leaves(survey, loop->region.loop, blocks->nodes[i]) &&
            !follows_body(survey, loop, blocks->nodes[i]))
            return TRUE;
    return FALSE;
}

/* Whether each path to a block passes a copy that is counted, or with `any` passes some work of the body. */
static gboolean follows_copy(const Survey *survey, const Group *group, guint block, gboolean any)
{
    const FlowDominators *dominators = survey->function->dominators;
    for (guint i = 0; i < group->members->len; i++) {
        const Part *part = group->members->pdata[i];
        if (part->work.anchors && dominators_cover(dominators, part->block, block))
            return TRUE;
    }
    for (guint i = 0; any && i < group->loose->len; i++) {
        guint insn = SURVEY_INDEX(group->loose, i);
        if (survey->sites[insn].instance == group->instance && work_anchor(survey, insn, group->instance) &&
            dominators_cover(dominators, CODE_INSN(survey->function, insn)->block, block))
            return TRUE;
    }
    return FALSE;
}

/* A tangle that is entered past its witness needs a peel that counts the first iteration, and one that is
 * entered at its witness must have none. */
static gboolean miscounts_entry(const Survey *survey, const Group *group, const Part *loop, guint from,
                                guint to)
{
    if (follows_copy(survey, group, from, FALSE))
        return survey_lists(loop->region.ticks, to);
    return !survey_lists(loop->region.ticks, to) &&
           (survey->function->loops->loops[loop->region.loop].irreducible ||
            (has_body(survey, loop, to) && follows_copy(survey, group, from, TRUE)));
}

static gboolean miscounts_first(const Survey *survey, const Group *group, const Part *loop)
{
    const CodeFunction *function = survey->function;
    const FlowList *blocks = &function->loops->loops[loop->region.loop].nodes;
    for (guint i = 0; loop->tangled && loop->region.ticks && loop->anchor >= 0 && i < blocks->count; i++) {
        const FlowList *before = &function->graph->predecessors[blocks->nodes[i]];
        for (guint k = 0; k < before->count; k++)
            if (!loops_contain(function->loops, loop->region.loop, before->nodes[k]) &&
                miscounts_entry(survey, group, loop, before->nodes[k], blocks->nodes[i]))
                return TRUE;
    }
    return FALSE;
}

/* A loop that tests data first and shows no first test may share its body with the code before it. */
static gboolean lacks_first_test(const Survey *survey, G_GNUC_UNUSED const Group *group, const Part *loop)
{
    const Source *source = loop->instance->source;
    return source->written.tests_first && !source->blind && !survey->llvm && !loop->work.step &&
           !loop->work.stride && loop->work.doubtful && !loop->region.marks &&
           !survey_has_inner_loop(survey, loop) && !survey_is_guarded(survey, loop);
}

/* A loop that was split at a test of its body can leave for its other half in the middle of a trip. */
static gboolean is_cut(G_GNUC_UNUSED const Survey *survey, const Group *group, const Part *loop)
{
    return group->instance->source->said.split && loop->work.doubtful && !group->instance->source->nests;
}

/* GCC puts one copy less before an unrolled loop than in it, and jumps into them. */
static gboolean lacks_peel(const Survey *survey, const Group *group)
{
    guint64 said = group->instance->source->said.unrolled;
    guint peels = 0;
    for (guint i = 0; i < group->members->len; i++) {
        const Part *part = group->members->pdata[i];
        peels += part->optional && part->region.part.role == PA_ROLE_PEEL;
    }
    gint wanted = g_bit_nth_lsf(said, -1) - 1;
    return !survey->llvm && wanted > 0 && !(said & (said - 1)) && peels % wanted != 0;
}

/* In a macro, the loop's test cannot be told from a `break`. */
static gboolean has_blind_exits(G_GNUC_UNUSED const Survey *survey, const Group *group, const Part *loop)
{
    return !loop->wraps && group->instance->source->blind && loop->work.doubtful;
}

gboolean passes_miscount(const Survey *survey, const Group *group)
{
    static const struct {
        gboolean (*holds)(const Survey *survey, const Group *group, const Part *loop);
        gboolean at_header; /* it concerns only a loop that is counted at its header, and has no witness */
    } doubts[] = {
        {has_blind_exits, FALSE}, {has_doubtful_peel, FALSE}, {miscounts_first, FALSE},
        {is_rotated, TRUE},       {has_unplaced_exit, TRUE},  {lacks_first_test, TRUE},
        {may_run_ahead, TRUE},    {hands_over, TRUE},         {is_cut, TRUE},
    };
    for (guint i = 0; i < group->members->len; i++) {
        const Part *loop = group->members->pdata[i];
        gboolean at_header = !loop->region.ticks && !loop->witnessed;
        for (guint k = 0; survey_is_loop(loop) && k < G_N_ELEMENTS(doubts); k++)
            if ((at_header || !doubts[k].at_header) && doubts[k].holds(survey, group, loop))
                return TRUE;
    }
    return lacks_peel(survey, group);
}
