#include "origin/doubts.h"

#include <string.h>

enum { WIDEST_ELEMENT = 128 }; /* bits: a complex double */

static gboolean uses_masks(const Survey *survey, const Part *part)
{
    for (guint i = 0; i < part->insns->len; i++) {
        const X86Insn *is = &CODE_INSN(survey->function, SURVEY_INDEX(part->insns, i))->is;
        if (is->masked || strstr(is->mnemonic, "maskmov"))
            return TRUE;
    }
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

/* Whole-number arithmetic folds across copies, so only stores, calls and floating point show them all. */
static gboolean may_have_folded(const Survey *survey, const Part *part)
{
    const CodeInsn *mark =
        part->region.marks ? CODE_INSN(survey->function, SURVEY_INDEX(part->region.marks, 0)) : NULL;
    for (guint i = 0; i < part->insns->len; i++)
        if (CODE_INSN(survey->function, SURVEY_INDEX(part->insns, i))->is.computes)
            return FALSE;
    return part->work.anchor < ANCHOR_CALL &&
           !(mark && (mark->callee || mark->is.flags & (PA_INSN_CALL | PA_INSN_STORE)));
}

void doubts_apply(const Survey *survey, const Group *group)
{
    gboolean scalar_remainder = FALSE, several_at_once = FALSE, loops = FALSE;
    for (guint i = 0; i < group->members->len; i++) {
        const PaPart *part = &((Part *)group->members->pdata[i])->region.part;
        scalar_remainder |= part->role == PA_ROLE_REMAINDER && !part->vector_bits;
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
        /* A loop of single iterations leaves none over, so this one was unrolled unseen. */
        gboolean unrolled = scalar_remainder && !several_at_once && part->kind == PA_PART_LOOP;
        gboolean scattered = !loops && part->kind == PA_PART_BLOCK && is_scattered(survey, group);
        gboolean folded = !loops && part->kind == PA_PART_BLOCK && may_have_folded(survey, member);
        if (folded || partial || too_wide || unrolled || scattered)
            part->factor = 0;
    }
}
