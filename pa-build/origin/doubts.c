#include "origin/doubts.h"

#include "origin/work.h"

enum { WIDEST_ELEMENT = 128 }; /* bits: a complex double */

static gboolean uses_masks(const Survey *survey, const Part *part)
{
    for (guint i = 0; i < part->insns->len; i++)
        if (work_is_masked(&CODE_INSN(survey->function, SURVEY_INDEX(part->insns, i))->is))
            return TRUE;
    return FALSE;
}

/* Marks that lie apart were found among branches, where copies can be merged, split or skipped. */
static gboolean is_scattered(const Survey *survey, const Group *group)
{
    const GArray *first = ((Part *)group->members->pdata[0])->region.marks,
                 *last = ((Part *)group->members->pdata[group->members->len - 1])->region.marks;
    return first && last &&
           CODE_INSN(survey->function, SURVEY_INDEX(first, 0))->block !=
               CODE_INSN(survey->function, SURVEY_INDEX(last, last->len - 1))->block;
}

static gboolean may_have_folded(const Survey *survey, const Part *part)
{
    const CodeInsn *mark =
        part->region.marks ? CODE_INSN(survey->function, SURVEY_INDEX(part->region.marks, 0)) : NULL;
    Anchor anchor = part->witnessed ? work_anchor(survey, part->insn, part->instance) : part->work.anchor;
    gboolean effects =
        anchor >= ANCHOR_CALL || (mark && (mark->callee || mark->is.flags & (PA_INSN_CALL | PA_INSN_STORE)));
    /* Beside a loop, a block with one copy is one iteration. */
    gboolean several = part->region.part.role == PA_ROLE_BODY || (part->witnessed && part->work.repeats > 1);
    return part->region.part.kind == PA_PART_BLOCK && several &&
           work_can_fold(survey, part, part->instance, effects);
}

/* Whether a loop holds one store that the source has once, so that it cannot have been unrolled. */
static gboolean stores_once(const Part *loop)
{
    return loop->witnessed && loop->work.anchor == ANCHOR_STORE && loop->work.repeats == 1;
}

/* A witness beside a loop stands for an iteration only if it does so inside. */
static void doubt_witnesses(const Group *group)
{
    Part **members = (Part **)group->members->pdata;
    gboolean counted = TRUE;
    for (guint i = 0; i < group->members->len; i++)
        counted &= !members[i]->witnessed || !survey_is_loop(members[i]) || members[i]->region.part.factor;
    for (guint i = 0; !counted && i < group->members->len; i++)
        if (members[i]->witnessed && !survey_is_loop(members[i]))
            members[i]->region.part.factor = 0;
}

void doubts_apply(const Survey *survey, const Group *group)
{
    gboolean scalar_remainder = FALSE, unrolled_peel = FALSE, several_at_once = FALSE, loops = FALSE;
    gboolean leftovers = FALSE;
    for (guint i = 0; i < group->members->len; i++) {
        const PaPart *part = &((Part *)group->members->pdata[i])->region.part;
        scalar_remainder |= part->role == PA_ROLE_REMAINDER && !part->vector_bits;
        unrolled_peel |= part->role == PA_ROLE_PEEL && survey->llvm && group->instance->source->said.unrolled;
        leftovers |= part->role == PA_ROLE_PEEL || part->role == PA_ROLE_REMAINDER;
        several_at_once |= part->factor != 1;
        loops |= part->kind == PA_PART_LOOP;
    }
    for (guint i = 0; i < group->members->len; i++) {
        Part *member = group->members->pdata[i];
        PaPart *part = &member->region.part;
        /* With no scalar code for the last iterations, a mask may leave out lanes of the last trip. */
        gboolean partial =
            part->vector_bits && part->factor > 1 && !scalar_remainder && uses_masks(survey, member);
        gboolean too_wide = part->kind == PA_PART_BLOCK && part->role == PA_ROLE_REMAINDER &&
                            part->factor * WIDEST_ELEMENT < part->vector_bits;
        /* A loop of single iterations leaves none over, so this one was unrolled unseen. Vector code for one
         * iteration is an inner loop's, and hides what the leftovers are. */
        gboolean unrolled = !several_at_once && part->kind == PA_PART_LOOP &&
                            (unrolled_peel || (scalar_remainder && !stores_once(member)) ||
                             (survey->llvm && leftovers && part->vector_bits));
        gboolean scattered = !loops && part->kind == PA_PART_BLOCK && is_scattered(survey, group);
        if (may_have_folded(survey, member) || partial || too_wide || unrolled || scattered)
            part->factor = 0;
    }
    doubt_witnesses(group);
}
