#include "origin/family.h"

#include "origin/elements.h"
#include "origin/work.h"

/* Vector instructions in a loop that was not vectorized do several statements of one iteration. */
gboolean family_is_vector(const Family *family, const Part *part)
{
    const Said *said = family->said;
    if (!part->region.part.vector_bits || said->vectorized || !family->survey->told)
        return part->region.part.vector_bits != 0;
    /* After Polly, the remarks have no position. */
    return !said->refused && survey_is_loop(part) && !part->work.doubtful && part->work.element_bits &&
           part->work.stride >= 16 && part->work.access >= 16 && !elements_fill_one_iteration(part);
}

guint64 family_size_of(const Part *part)
{
    if (survey_is_loop(part) && part->work.anchor <= ANCHOR_OPERATION)
        return (guint64)part->work.repeats * G_MAXUINT16 + part->work.step;
    return part->work.anchor == ANCHOR_STORE && part->work.stored ? part->work.stored : part->work.repeats;
}

/* Whether a later or earlier scalar loop of the family holds more copies of the body, or fewer. */
static gboolean has_scalar_loop(const Family *family, const Part *part, gboolean larger)
{
    for (guint i = 0; i < family->parts->len; i++) {
        const Part *other = family->parts->pdata[i];
        guint64 own = family_size_of(part), others = family_size_of(other);
        if (survey_is_loop(other) && !family_is_vector(family, other) &&
            other->work.anchor == part->work.anchor && (larger ? others > own : others < own))
            return TRUE;
    }
    return FALSE;
}

/* Whether another loop of the family does just that fraction of a loop's loads, and of its stride. */
static gboolean is_multiple(const Family *family, const Part *loop, guint times)
{
    for (guint i = 0; i < family->parts->len; i++) {
        const Work *other = &((Part *)family->parts->pdata[i])->work;
        if (other->stride * times == loop->work.stride && other->loaded * times == loop->work.loaded)
            return TRUE;
    }
    return FALSE;
}

/* The accesses that the source has at the position of a loop's anchor; 0 if it does not tell. */
static guint written_accesses(const Survey *survey, const Part *part)
{
    const Site *site = part->anchor < 0 ? NULL : &survey->sites[part->anchor];
    if (!site || !site->place)
        return 0;
    return part->work.anchor == ANCHOR_STORE  ? site->place->stores
           : part->work.anchor == ANCHOR_LOAD ? site->place->loads
                                              : 0;
}

/* Whether some part of the family has one instruction for the store that anchors a loop. Then the loop has as
 * many copies of the body as of that store, even where GCC's predictive commoning unrolled it without a word.
 */
static gboolean has_single_store(const Family *family, const Part *loop)
{
    const Survey *survey = family->survey;
    if (survey->sites[loop->anchor].instance != loop->instance ||
        CODE_INSN(survey->function, loop->anchor)->place.scope != loop->instance->scope)
        return FALSE;
    for (guint i = 0; i < family->parts->len; i++) {
        const Part *part = family->parts->pdata[i];
        if (part->work.anchor == ANCHOR_STORE && !family_is_vector(family, part) &&
            (survey_is_loop(part) ? part->work.first_repeats
                                  : keys_count(part->work.anchors, work_key(survey, loop->anchor))) == 1)
            return !loop->region.part.vector_bits || !family->said->unrolled;
    }
    return FALSE;
}

/* GCC vectorizes a sum that may not be reordered into scalar instructions, one for each iteration. */
static guint factor_in_order(const Family *family, const Part *loop)
{
    guint least = loop->work.sums;
    for (guint i = 0; i < family->parts->len; i++) {
        const Part *part = family->parts->pdata[i];
        if (part->work.sums && (part->optional || survey_is_loop(part)))
            least = MIN(least, part->work.sums);
    }
    if (least < loop->work.sums)
        return work_ratio(loop->work.sums, least);
    /* Else it is the remainder or the fallback, or it has a constant count and nothing to go by. */
    return loop != family->parts->pdata[0] || (family->said->versioned && family->parts->len == 1) ||
           loop->work.sums % 2;
}

guint family_scalar_factor(const Family *family, const Part *part)
{
    const Work *work = &part->work;
    guint64 said = family->said->unrolled;
    guint written = written_accesses(family->survey, part);
    if (part->tangled)
        return part->region.ticks && !said;
    /* The loops of one array statement may have been unrolled by different factors. */
    if (part->instance->source->blind && said & (said - 1))
        return 0;
    /* A short dimension of an array statement was unrolled. */
    if (part->instance->source->blind && family->said->complete && !family->said->vectorized &&
        (work->repeats > 1 || part->region.part.vector_bits))
        return 0;
    if (said && !(said & (said - 1)) && family->survey->llvm && has_scalar_loop(family, part, TRUE))
        return 1;
    if (part->witnessed && said && work->first_repeats < 64 && said >> work->first_repeats & 1)
        return work->first_repeats;
    if (!part->witnessed && work->anchor == ANCHOR_STORE && written == 1 && has_single_store(family, part))
        return work->first_repeats;
    /* Clang's vectorizer may leave each operation scalar. */
    if (family->said->step > 1 && work->anchor == ANCHOR_STORE &&
        work->first_repeats == family->said->step * MAX(written, 1))
        return family->said->step;
    for (guint times = 63; times > 1; times--) {
        gboolean fits = work->repeats && work->repeats % times == 0 &&
                        (work->anchor != ANCHOR_LOAD || !work->stride || is_multiple(family, part, times) ||
                         (work->stride % times == 0 && work->stride / times >= MIN(work->access, 8)));
        if (said >> times & 1 && fits && work->anchor == ANCHOR_STORE && written > 1)
            fits = work->repeats == times * written;
        if (said >> times & 1 && fits)
            return times;
    }
    /* Unrolled arithmetic can fold into what looks like one iteration. */
    if (said && work->anchor <= ANCHOR_OPERATION && !family->said->vectorized)
        return !(said & (said - 1)) && has_scalar_loop(family, part, FALSE) ? g_bit_nth_lsf(said, -1) : 0;
    if (said && work->most_repeats >= (guint)g_bit_nth_lsf(said, -1) && !family->said->vectorized &&
        !part->instance->source->routine->fortran && !has_scalar_loop(family, part, TRUE))
        return 0;
    if (family->said->vectorized && !family->survey->llvm && work->sums > 1)
        return factor_in_order(family, part);
    if (work->repeats <= 1)
        return 1;
    /* The remark on unrolling can be missing, but its remainder gives it away. */
    if (!said && !family->said->vectorized && has_scalar_loop(family, part, FALSE))
        return 0;
    if (family->said->vectorized && !family->survey->llvm && work->anchor >= ANCHOR_LOAD)
        return work->repeats <= written || family->said->versioned;
    /* An access that recurs more often than the source has it was unrolled. */
    if (said && written && work->first_repeats > written &&
        work->first_repeats + 1 >= (guint)g_bit_nth_lsf(said, -1))
        return 0;
    return family->survey->told || !family->survey->llvm || work->repeats <= written;
}
