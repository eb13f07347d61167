#include "origin/elements.h"

#include "origin/work.h"

/* The stores that the source has in one iteration of a part's loop; for a part without any, the loads. */
static guint written_elements(const Part *part)
{
    const GArray *places = part->instance->source->written.places;
    guint count = 0;
    for (guint i = 0; i < places->len; i++) {
        const OutlinePlace *place = PA_AT(places, OutlinePlace, i);
        count += place->condition ? 0 : part->work.stored ? place->stores : place->loads;
    }
    return count;
}

static gboolean is_integral(const Survey *survey, const Part *part)
{
    for (guint i = 0; i < part->insns->len; i++) {
        const X86Insn *is = &CODE_INSN(survey->function, SURVEY_INDEX(part->insns, i))->is;
        if (is->computes && is->mnemonic[is->mnemonic[0] == 'v'] == 'p')
            return TRUE;
    }
    return FALSE;
}

gboolean elements_fill_one_iteration(const Part *part)
{
    const Work *work = &part->work;
    guint elements =
        work_ratio((guint64)(work->stored ? work->stored : work->loaded) * 8, work->element_bits);
    guint written = written_elements(part);
    return elements &&
           (elements == written || (elements == 2 * written && part->instance->source->routine->has_complex));
}

gboolean elements_are_complex(const Survey *survey, const Part *part)
{
    enum { PRODUCTS = 4 }; /* in one of complex numbers */
    gboolean swaps = FALSE;
    for (guint i = 0; i < part->insns->len; i++)
        swaps |= work_shuffles(&CODE_INSN(survey->function, SURVEY_INDEX(part->insns, i))->is);
    const Source *source = part->instance->source;
    return source->routine->has_complex && !source->written.count && swaps &&
           part->work.products >= PRODUCTS && part->work.sums >= part->work.products / 2;
}

/* Each stream of a plain loop moves by one element in an iteration. Statements on neighbouring elements look
 * the same once they are vectorized together, but then the source has more accesses than the code has
 * streams. */
guint elements_factor(const Survey *survey, const Part *part, gboolean real)
{
    const Source *source = part->instance->source;
    const Work *work = &part->work;
    guint written = written_elements(part);
    if (!work->stride || source->routine->has_complex || part->unrolled->len)
        return 0;
    /* A Fortran routine does not show the type of a module's array, but complex products need shuffles. */
    if (source->routine->fortran && !real && !work->products && !is_integral(survey, part))
        return 0;
    for (guint i = 0; i < part->insns->len; i++) {
        const CodeInsn *code = CODE_INSN(survey->function, SURVEY_INDEX(part->insns, i));
        const Site *site = &survey->sites[SURVEY_INDEX(part->insns, i)];
        if (work_shuffles(&code->is) ||
            (site->strided && site->stride && (guint64)ABS(site->stride) != work->stride) ||
            (code->is.flags & PA_INSN_STORE && code->place.scope != part->instance->scope))
            return 0;
    }
    guint streams = work_ratio(work->stored ? work->stored : work->loaded, work->stride);
    return written && written <= streams ? work_ratio(work->stride * 8, work->element_bits) : 0;
}
