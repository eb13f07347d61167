/* A vector part is measured against a scalar one of its family: by the bytes that they store, their
 * strides, or what they load and multiply. With a constant trip count there may be no scalar part; then the
 * size of an element tells, if the loop is plain enough. */
#include "origin/factors.h"

#include "origin/elements.h"
#include "origin/family.h"
#include "origin/work.h"

/* Whether a pass can end after some copies of the body and before others. */
static gboolean can_end_midway(const Survey *survey, const Part *part)
{
    const FlowList *blocks = &survey->function->loops->loops[part->region.loop].nodes;
    for (guint i = 0; i < blocks->count && !part->work.doubtful; i++) {
        guint block = blocks->nodes[i];
        if (!survey_leaves(survey, part->region.loop, block))
            continue;
        for (guint k = 0; k < part->insns->len; k++) {
            guint insn = SURVEY_INDEX(part->insns, k);
            if (part->work.anchor && work_loop_anchor(survey, insn, part) == part->work.anchor &&
                !dominators_cover(survey->function->dominators, CODE_INSN(survey->function, insn)->block,
                                  block))
                return TRUE;
        }
    }
    return part->work.doubtful;
}

/* The statements of one iteration can share vectors, as those on complex numbers do. Then the last part is
 * still one iteration, unless the count is known to be even and it is a vector remainder. */
static gboolean is_one_iteration(const Family *family, const Part *last)
{
    const Said *said = family->said;
    const Part *first = family->parts->pdata[0],
               *before = family->parts->pdata[MAX(family->parts->len, 2) - 2];
    guint stored = last->work.stored, vector = last->region.part.vector_bits / 8;
    if (family->survey->llvm)
        return survey_is_loop(last) && said->step > 1 && !said->unrolled &&
               work_ratio(first->work.stride, last->work.stride) == said->step;
    gboolean repeated =
        before != last && before->optional && before->work.stored == stored && !said->unrolled;
    gboolean ragged = vector && stored > vector && stored % vector;
    return last->optional &&
           (elements_fill_one_iteration(last) || (survey_is_loop(first) && stored && (repeated || ragged)));
}

/* The smallest scalar part: a loop, or else a block that runs or not by the trip count. */
static const Part *find_unit(const Family *family)
{
    const Part *unit = NULL;
    for (guint i = 0; i < family->parts->len; i++) {
        const Part *part = family->parts->pdata[i];
        if (family_is_vector(family, part) ||
            (survey_is_loop(part) ? !part->region.part.factor : !part->optional))
            continue;
        if (!unit || survey_is_loop(part) > survey_is_loop(unit) ||
            (survey_is_loop(part) == survey_is_loop(unit) &&
             (survey_is_loop(part) ? part->region.part.factor < unit->region.part.factor
                                   : family_size_of(part) < family_size_of(unit))))
            unit = part;
    }
    const Part *last = family->parts->pdata[family->parts->len - 1];
    return !unit && is_one_iteration(family, last) ? last : unit;
}

static guint unit_factor(const Part *unit)
{
    return survey_is_loop(unit) ? MAX(unit->region.part.factor, 1) : 1;
}

/* GCC unrolls a scalar remainder for the most iterations that can be left over. */
static guint factor_by_copies(const Family *family, const Part *part)
{
    guint narrowest = G_MAXUINT, factor = 2;
    for (guint i = 0; i < family->parts->len; i++)
        if (family_is_vector(family, family->parts->pdata[i]))
            narrowest = MIN(narrowest, ((Part *)family->parts->pdata[i])->work.loaded);
    while (factor < family->last_copies)
        factor *= 2;
    return family->last_copies ? factor * work_ratio(part->work.loaded, narrowest) : 0;
}

static guint factor_by_unit(const Family *family, const Part *part)
{
    const Part *unit = family->unit;
    const Work *own = &part->work, *one = &unit->work;
    guint64 times = unit_factor(unit);
    if (own->stored && one->stored)
        return work_ratio(own->stored * times, one->stored);
    if (own->stride && one->stride)
        return work_ratio(own->stride * times, one->stride);
    guint loads = work_ratio(own->loaded * times, one->loaded),
          products = work_ratio(own->products * times, one->products);
    guint copies = survey_is_loop(unit) ? 0 : factor_by_copies(family, part);
    if (loads && (loads == products || loads == copies || (survey_is_loop(unit) && !one->products)))
        return loads;
    return products && (products == copies || !one->loaded) ? products : 0;
}

/* Clang says the width, but not which of its loops it unrolled afterwards. */
static guint factor_by_remark(const Family *family, const Part *part)
{
    const Said *said = family->said;
    guint times = said->unrolled ? (guint)g_bit_nth_lsf(said->unrolled, -1) : 1;
    for (guint i = 0; i < family->parts->len; i++)
        if (family->parts->pdata[i] != part && survey_is_loop(family->parts->pdata[i]))
            return 0;
    if (said->step == G_MAXUINT || said->unrolled & (said->unrolled - 1) || !times ||
        part->work.repeats % times ||
        (said->unrolled && part->instance->scope && part->instance->scope->call.scope))
        return 0;
    /* Where the vector loop was unrolled away, this may be the fallback, with vectors within an iteration. */
    gboolean narrow =
        part->work.stored && part->work.stored * 8 < said->step * times * part->work.element_bits;
    return said->complete && narrow ? 0 : said->step * times;
}

static guint factor_alone(const Family *family, const Part *part)
{
    guint factor = factor_by_remark(family, part);
    if (factor)
        return factor;
    /* With no remainder for a count that is not constant, a trip can only be one iteration. But where the
     * loop around was split, a count can be constant in one half and still have its guard. */
    if (family->parts->len == 1 && elements_fill_one_iteration(part) &&
        (survey_is_guarded(family->survey, part) || elements_are_complex(family->survey, part)))
        return !(part->instance->parent && part->instance->parent->source->said.split);
    const Part *last = family->parts->pdata[family->parts->len - 1];
    return elements_factor(family->survey, part, last->work.stored * 8 == part->work.element_bits);
}

/* Vectorizers do a power of two of iterations at once. */
static guint plausible(const Family *family, guint factor)
{
    for (guint times = 1; times < 64; times++)
        if ((times == 1 || family->said->unrolled >> times & 1) && factor % times == 0 &&
            !(factor / times & (factor / times - 1)))
            return factor;
    return 0;
}

static guint scalar_block_factor(const Family *family, const Part *part)
{
    const Part *unit = family->unit;
    if (part->witnessed && family->said->vectorized && part->region.part.vector_bits)
        return 0;
    if (part->witnessed)
        return unit->work.first_repeats % unit_factor(unit)
                   ? factor_by_unit(family, part)
                   : work_ratio((guint64)part->work.repeats * unit_factor(unit), unit->work.first_repeats);
    if (family->said->vectorized && unit_factor(unit) > 1 && unit->work.sums && !family->survey->llvm)
        return work_ratio((guint64)part->work.sums * unit_factor(unit), unit->work.sums);
    /* A short vector can be moved in a general register, and one at a fixed address shows no access. */
    guint wider = family->said->vectorized ? work_ratio(part->work.access, unit->work.access) : 0;
    if (!wider && family->said->vectorized && part->work.stored > 4 * unit->work.stored && part->optional)
        wider = 2;
    if (wider > 1 && unit->work.stored && part->work.stored > unit->work.stored)
        return plausible(family, work_ratio(part->work.stored, unit->work.stored) * unit_factor(unit));
    if (part->optional && !survey_is_loop(unit) && part->work.stored && unit->work.stored)
        return work_ratio(part->work.stored, unit->work.stored);
    if (part->work.anchor == ANCHOR_TEST || (part->optional && !survey_is_loop(unit)))
        return 1;
    if (unit->work.anchor != part->work.anchor)
        return part->work.repeats == 1;
    guint copies =
        unit->anchor < 0 ? 0 : keys_count(part->work.anchors, work_key(family->survey, unit->anchor));
    guint factor = copies && part->work.anchor >= ANCHOR_CALL
                       ? work_ratio((guint64)copies * unit_factor(unit), unit->work.first_repeats)
                       : work_ratio((guint64)part->work.repeats * unit_factor(unit), unit->work.repeats);
    return factor || !part->optional ? factor : 1;
}

static void find_factors(Family *family)
{
    const Part *sized = NULL;
    for (guint i = 0; i < family->parts->len; i++) {
        Part *part = family->parts->pdata[i];
        if (survey_is_loop(part) && !family_is_vector(family, part))
            part->region.part.factor = family_scalar_factor(family, part);
        family->last_copies =
            family_is_vector(family, part) ? 0 : family->last_copies + !survey_is_loop(part);
    }
    family->unit = family->unit ? family->unit : find_unit(family);
    for (guint i = 0; i < family->parts->len; i++) {
        Part *part = family->parts->pdata[i];
        guint *factor = &part->region.part.factor;

        if (part->work.doubtful && (!survey_is_loop(part) || family_is_vector(family, part)))
            continue;
        if (family->unit && family_is_vector(family, part) && !part->witnessed)
            *factor = plausible(family, factor_by_unit(family, part));
        else if (family->unit && !survey_is_loop(part))
            *factor = scalar_block_factor(family, part);
        else if (family_is_vector(family, part) && survey_is_loop(part))
            *factor = factor_alone(family, part);
        else if (sized && !survey_is_loop(part))
            *factor = work_ratio((guint64)part->work.stored * sized->region.part.factor, sized->work.stored);
        sized = !sized && survey_is_loop(part) && *factor ? part : sized;
    }
}

/* A vector loop with no remainder can be measured against its fallback. */
static const Part *scalar_version(const Group *group, const Part *part)
{
    for (guint i = 0; i < group->members->len; i++) {
        const Part *other = group->members->pdata[i];
        if (survey_is_loop(other) && !other->region.part.vector_bits && other->region.part.factor &&
            other->work.places->len && keys_meet(other->work.places, part->work.places) &&
            !part->instance->source->said.distributed && !part->instance->source->said.unswitched)
            return other;
    }
    return NULL;
}

/* Unroll-and-jam leaves a loop with the jammed bodies, and after it one with the iterations left over. */
static void find_jammed(Group *group, const Reach *reach)
{
    GPtrArray *members = group->members;
    const Said *said = &group->instance->source->said;
    gboolean only_copy = !group->instance->scope || !group->instance->scope->call.scope;
    for (guint i = 0; i < members->len; i++) {
        Part *part = members->pdata[i];
        gboolean leads = FALSE, follows = FALSE;
        for (guint other = 0; other < members->len; other++) {
            leads |= survey_is_loop(members->pdata[other]) && reach_leads(reach, i, other);
            follows |= survey_is_loop(members->pdata[other]) && reach_leads(reach, other, i);
        }
        if (!survey_is_loop(part) || follows)
            continue;
        part->jammed = TRUE;
        part->multiple =
            (leads || (only_copy && group->instance->loops == 1)) && !said->vectorized ? said->jammed : 0;
        part->region.part.factor =
            part->tangled && (!part->region.ticks || part->anchor >= 0) ? 0 : part->multiple;
        group->instance->source->flags |= PA_LOOP_JAMMED;
    }
}

void factors_find(Survey *survey, Group *group, const Reach *reach)
{
    GPtrArray *members = group->members;
    const Source *source = group->instance->source;
    /* The families with a scalar loop go first. */
    for (guint turn = 0; source->routine && turn < 2 * members->len; turn++) {
        g_autoptr(GPtrArray) parts = g_ptr_array_new();
        Family family = {survey, &source->said, parts, NULL, 0};
        gboolean vector = FALSE, loops = FALSE;
        for (guint i = 0; i < members->len; i++) {
            Part *part = members->pdata[i];
            if (part->family == turn % members->len && (survey_is_loop(part) || part->work.anchors)) {
                g_ptr_array_add(parts, part);
                vector |= family_is_vector(&family, part);
                loops |= survey_is_loop(part);
            }
        }
        if (!parts->len || (vector || !loops) != (turn >= members->len))
            continue;
        find_factors(&family);
        if ((vector || ((Part *)parts->pdata[0])->witnessed) && !family.unit &&
            (family.unit = scalar_version(group, parts->pdata[0])))
            find_factors(&family);
    }
    if (source->said.jammed)
        find_jammed(group, reach);
}

/* An outer loop that was vectorized does that many iterations of each loop inside at once. The scalar code
 * for its remainder has the same inner loop to measure against. */
static guint factor_by_inner(const Survey *survey, const Part *outer)
{
    const Part *inner = NULL;
    for (guint i = 0; !inner && i < survey->parts->len; i++)
        inner = ((Part *)survey->parts->pdata[i])->parent == outer ? survey->parts->pdata[i] : NULL;
    if (!inner || !inner->region.part.vector_bits)
        return 0;
    const Said *said = &inner->instance->source->said;
    for (guint i = 0; !said->vectorized && !said->unrolled && i < survey->parts->len; i++) {
        const Part *plain = survey->parts->pdata[i];
        guint sums = work_ratio(inner->work.sums, plain->work.sums);
        if (plain->instance == inner->instance && survey_is_loop(plain) && !plain->region.part.vector_bits &&
            sums * plain->work.products == inner->work.products &&
            sums * inner->work.element_bits == inner->region.part.vector_bits)
            return sums;
    }
    return 0;
}

void factors_settle(Survey *survey, Group *group)
{
    const Source *source = group->instance->source;
    for (guint i = 0; i < group->members->len; i++) {
        Part *part = group->members->pdata[i];
        PaPart *out = &part->region.part;
        const Part *parent = part->parent;
        gboolean outer = survey_has_inner_loop(survey, part) && !part->tangled;
        gboolean miscounts =
            survey_is_loop(part) && out->factor > 1 && !part->jammed && can_end_midway(survey, part);
        if (out->vector_bits && part->work.element_bits && out->factor > 1 && source->said.vectorized)
            out->vector_bits =
                MIN(out->vector_bits, MAX(out->factor * part->work.element_bits, part->work.access * 8));
        out->lanes = out->vector_bits ? work_ratio(out->vector_bits, part->work.element_bits) : 0;
        if (outer && !part->wraps && part->deep_bits && source->said.vectorized) {
            part->jammed = TRUE;
            part->multiple = out->factor =
                out->vector_bits && out->factor ? out->factor : factor_by_inner(survey, part);
        } else if (part->jammed && group->uncertain) {
            part->multiple = 0;
        }
        if (parent && parent->multiple != 1) {
            out->factor *= parent->multiple;
            part->multiple *= parent->multiple;
        }
        if (group->uncertain || part->wraps || miscounts ||
            ((outer || source->nests) && source->said.interchanged))
            out->factor = 0;
    }
}
