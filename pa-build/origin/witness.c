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
    g_autoptr(GArray) signatures = keys_new();
    for (guint i = 0; i < group->loose->len; i++)
        if (witness_qualifies(survey, SURVEY_INDEX(group->loose, i), group->instance))
            keys_add(signatures, work_signature(survey, SURVEY_INDEX(group->loose, i)));
    keys_sort(signatures);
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
        guint copies =
            keys_count(signatures, work_signature(survey, insn)) / (said->unrolled || !repeats ? 1 : repeats);
        guint score = copies * (ANCHOR_TEST + 1) + work_anchor(survey, insn, loop->instance);
        tries += score > best_score;
        if (score > best_score && is_in_all_loops(survey, group, insn)) {
            best = (gint)insn;
            best_score = score;
        }
    }
    return best;
}
