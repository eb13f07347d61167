#include "origin/witness.h"

#include "origin/work.h"

enum { MOST_TRIES = 16 };

/* The position of an `if` is also that of the jump that it guards, so it does not count as leading. */
static gboolean leads(const Source *source, const OutlinePlace *place, const X86Insn *is)
{
    if (!source->led)
        return !source->written.tests_first;
    return place->leading || (is->compares && place->line == source->led);
}

/* Loads are copied to carry a value into the first iteration, and sums to set up addresses. Where a position
 * is that of a whole statement, as in Fortran, so is any other operation. */
gboolean witness_qualifies(const Survey *survey, guint insn, const Instance *instance)
{
    const Site *site = &survey->sites[insn];
    const X86Insn *is = &CODE_INSN(survey->function, insn)->is;
    Anchor anchor = site->instance == instance && site->place && leads(instance->source, site->place, is)
                        ? work_anchor(survey, insn, instance)
                        : ANCHOR_NONE;
    if (anchor >= ANCHOR_CALL)
        return TRUE;
    return anchor && !instance->source->routine->fortran && is->sum.target == X86_NONE && !work_is_copy(is);
}

guint witness_count(const Survey *survey, const Part *loop, guint model, gint *first)
{
    guint64 signature = work_signature(survey, model);
    guint count = 0;
    for (guint i = loop->insns->len; i-- > 0;) {
        guint insn = SURVEY_INDEX(loop->insns, i);
        if (work_signature(survey, insn) != signature || !work_anchor(survey, insn, loop->instance))
            continue;
        /* Of branches only a `break` will do: others can show the position of a neighbour. */
        if (!work_loop_anchor(survey, insn, loop))
            return 0;
        *first = (gint)insn;
        count++;
    }
    return count;
}

static gboolean is_in_all_loops(const Survey *survey, const Group *group, guint model)
{
    gint first = -1;
    for (guint i = 0; i < group->members->len; i++) {
        const Part *loop = group->members->pdata[i];
        if (loop->region.loop < 0 || loop->wraps || !witness_count(survey, loop, model, &first))
            return FALSE;
    }
    return TRUE;
}

gint witness_choose(const Survey *survey, const Group *group)
{
    const Said *said = &group->instance->source->said;
    const Part *only = group->members->pdata[0];
    if (group->members->len == 1 && only->tangled && only->anchor >= 0)
        return only->anchor;
    for (guint i = 0; i < group->members->len; i++)
        if (said->distributed || said->jammed || (said->unrolled && !survey->llvm) ||
            (said->vectorized && !survey->llvm) ||
            (((Part *)group->members->pdata[i])->region.part.vector_bits &&
             (said->vectorized || !survey->told)))
            return -1;
    g_autoptr(GArray) signatures = work_new_keys();
    for (guint i = 0; i < group->loose->len; i++)
        if (witness_qualifies(survey, SURVEY_INDEX(group->loose, i), group->instance))
            work_add_key(signatures, work_signature(survey, SURVEY_INDEX(group->loose, i)));
    work_sort_keys(signatures);
    gint best = -1;
    guint best_score = 0;
    for (guint i = 0, tries = 0; i < group->loose->len && tries < MOST_TRIES; i++) {
        guint insn = SURVEY_INDEX(group->loose, i);
        if (!witness_qualifies(survey, insn, group->instance))
            continue;
        gint first = -1;
        guint repeats = witness_count(survey, group->members->pdata[0], insn, &first);
        const Part *loop = group->members->pdata[0];
        /* An operation that stands twice in one iteration is worth half. */
        guint copies = work_count_key(signatures, work_signature(survey, insn)) /
                       (said->unrolled || !repeats ? 1 : repeats);
        guint score = copies * (ANCHOR_TEST + 1) + work_anchor(survey, insn, loop->instance);
        tries += score > best_score;
        if (score > best_score && is_in_all_loops(survey, group, insn)) {
            best = (gint)insn;
            best_score = score;
        }
    }
    return best;
}

static gboolean is_after_a_part(const Survey *survey, const Group *group, guint block)
{
    for (guint i = 0; i < group->members->len; i++)
        if (dominators_cover(survey->function->dominators, ((Part *)group->members->pdata[i])->block, block))
            return TRUE;
    return FALSE;
}

/* Stores and calls of the body are never hoisted, so before the parts they belong to a peeled iteration. */
static gboolean has_stray_work(const Survey *survey, const Group *group)
{
    for (guint i = 0; i < group->loose->len; i++) {
        guint insn = SURVEY_INDEX(group->loose, i), block = CODE_INSN(survey->function, insn)->block;
        Anchor anchor = work_anchor(survey, insn, group->instance);
        if (anchor != ANCHOR_CALL && (anchor != ANCHOR_STORE || !work_moves_data(survey, insn)))
            continue;
        for (guint k = 0; k < group->members->len; k++) {
            const Part *loop = group->members->pdata[k];
            if (loop->region.loop >= 0 &&
                dominators_cover(survey->function->dominators, block, loop->block) &&
                !is_after_a_part(survey, group, block) &&
                (anchor == ANCHOR_STORE || work_count_key(loop->work.places, work_key(survey, insn))))
                return TRUE;
        }
    }
    return FALSE;
}

/* Whether a pass goes through the loop's test, and then can leave by a `break` of the next iteration. */
static gboolean is_rotated(const Survey *survey, const Part *loop)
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
static gboolean may_run_ahead(const Survey *survey, const Part *loop)
{
    const Source *source = loop->instance->source;
    return source->written.tests_first && !source->blind && !loop->region.marks &&
           loop->work.anchor <= ANCHOR_OPERATION && !loop->work.step && loop->insns->len < MOST_TRIES &&
           !survey_is_guarded(survey, loop);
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

gboolean witness_is_missing(const Survey *survey, const Group *group)
{
    for (guint i = 0; i < group->members->len; i++) {
        const Part *loop = group->members->pdata[i];
        /* In a macro, the loop's test cannot be told from a `break`. */
        if (loop->region.loop >= 0 && !loop->wraps && group->instance->source->blind && loop->work.doubtful)
            return TRUE;
        if (loop->region.loop >= 0 && !loop->region.ticks && !loop->witnessed &&
            (is_rotated(survey, loop) || may_run_ahead(survey, loop) || hands_over(survey, group, loop)))
            return TRUE;
    }
    return has_stray_work(survey, group) || lacks_peel(survey, group);
}
