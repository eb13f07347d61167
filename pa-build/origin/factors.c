/* A scalar loop does one iteration unless the compiler said that it unrolled it, and the anchor recurs that
 * often. A vector part is measured against a scalar one of its family: by the bytes that they store, their
 * strides, or what they load and multiply. With a constant trip count there may be no scalar part; then the
 * size of an element tells, if the loop is plain enough. */
#include "origin/factors.h"

#include "origin/elements.h"
#include "origin/work.h"

typedef struct {
    const Survey *survey;
    const Said *said;
    GPtrArray *parts;  /* Part: one family */
    const Part *unit;  /* its smallest scalar part, or NULL */
    guint last_copies; /* the scalar copies that follow its last vector loop */
} Family;

static gboolean is_loop(const Part *part)
{
    return part->region.loop >= 0;
}

/* Vector instructions in a loop that was not vectorized do several statements of one iteration. */
static gboolean is_vector(const Family *family, const Part *part)
{
    const Said *said = family->said;
    if (!part->region.part.vector_bits || said->vectorized || !family->survey->told)
        return part->region.part.vector_bits != 0;
    /* After Polly, the remarks have no position. */
    return !said->refused && is_loop(part) && !part->work.doubtful && part->work.element_bits &&
           part->work.stride >= 16 && part->work.access >= 16 && !elements_fill_one_iteration(part);
}

static guint64 size_of(const Part *part)
{
    if (is_loop(part) && part->work.anchor <= ANCHOR_OPERATION)
        return (guint64)part->work.repeats * G_MAXUINT16 + part->work.step;
    return part->work.anchor == ANCHOR_STORE && part->work.stored ? part->work.stored : part->work.repeats;
}

/* Whether a later or earlier scalar loop of the family holds more copies of the body, or fewer. */
static gboolean has_scalar_loop(const Family *family, const Part *part, gboolean larger)
{
    for (guint i = 0; i < family->parts->len; i++) {
        const Part *other = family->parts->pdata[i];
        guint64 own = size_of(part), others = size_of(other);
        if (is_loop(other) && !is_vector(family, other) && other->work.anchor == part->work.anchor &&
            (larger ? others > own : others < own))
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
        if (part->work.anchor == ANCHOR_STORE && !is_vector(family, part) &&
            (is_loop(part) ? part->work.first_repeats
                           : work_count_key(part->work.anchors, work_key(survey, loop->anchor))) == 1)
            return !loop->region.part.vector_bits || !family->said->unrolled;
    }
    return FALSE;
}

/* GCC vectorizes a sum that may not be reordered into scalar instructions. */
static guint factor_in_order(const Family *family, const Part *loop, guint written)
{
    guint least = G_MAXUINT;
    for (guint i = 0; i < family->parts->len; i++) {
        const Part *part = family->parts->pdata[i];
        if (part->optional && part->work.anchor == loop->work.anchor)
            least = MIN(least, part->work.repeats);
    }
    if (least != G_MAXUINT)
        return work_ratio(loop->work.repeats, least);
    return loop->work.repeats <= written || family->said->versioned;
}

static guint scalar_loop_factor(const Family *family, const Part *part)
{
    const Work *work = &part->work;
    guint64 said = family->said->unrolled;
    guint written = written_accesses(family->survey, part);
    if (part->tangled)
        return part->region.ticks && !said;
    if (said && !(said & (said - 1)) && family->survey->llvm && has_scalar_loop(family, part, TRUE))
        return 1;
    if (part->witnessed && said && work->first_repeats < 64 && said >> work->first_repeats & 1)
        return work->first_repeats;
    if (!part->witnessed && work->anchor == ANCHOR_STORE && written == 1 && has_single_store(family, part))
        return work->first_repeats;
    for (guint times = 63; times > 1; times--) {
        gboolean fits = work->repeats && work->repeats % times == 0 &&
                        (work->anchor != ANCHOR_LOAD || !work->stride ||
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
    if (work->repeats <= 1)
        return 1;
    /* A short dimension of an array statement was unrolled. */
    if (part->instance->source->blind && family->said->complete && !family->said->vectorized)
        return 0;
    if (family->said->vectorized && !family->survey->llvm && work->anchor >= ANCHOR_LOAD)
        return factor_in_order(family, part, written);
    return family->survey->told || !family->survey->llvm || work->repeats <= written;
}

/* The smallest scalar part: a loop, or else a block that runs or not by the trip count. */
static const Part *find_unit(const Family *family)
{
    const Part *unit = NULL;
    for (guint i = 0; i < family->parts->len; i++) {
        const Part *part = family->parts->pdata[i];
        if (is_vector(family, part) || (is_loop(part) ? !part->region.part.factor : !part->optional))
            continue;
        if (!unit || is_loop(part) > is_loop(unit) ||
            (is_loop(part) == is_loop(unit) &&
             (is_loop(part) ? part->region.part.factor < unit->region.part.factor
                            : size_of(part) < size_of(unit))))
            unit = part;
    }
    const Part *last = family->parts->pdata[family->parts->len - 1];
    return !unit && last->optional && !family->survey->llvm && elements_fill_one_iteration(last) ? last
                                                                                                 : unit;
}

static guint unit_factor(const Part *unit)
{
    return is_loop(unit) ? unit->region.part.factor : 1;
}

/* GCC unrolls a scalar remainder for the most iterations that can be left over. */
static guint factor_by_copies(const Family *family, const Part *part)
{
    guint narrowest = G_MAXUINT, factor = 2;
    for (guint i = 0; i < family->parts->len; i++)
        if (is_vector(family, family->parts->pdata[i]))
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
    guint copies = is_loop(unit) ? 0 : factor_by_copies(family, part);
    if (loads && (loads == products || loads == copies || (is_loop(unit) && !one->products)))
        return loads;
    return products && (products == copies || !one->loaded) ? products : 0;
}

/* Clang says the width, but not which of its loops it unrolled afterwards. */
static guint factor_by_remark(const Family *family, const Part *part)
{
    const Said *said = family->said;
    guint times = said->unrolled ? (guint)g_bit_nth_lsf(said->unrolled, -1) : 1;
    for (guint i = 0; i < family->parts->len; i++)
        if (family->parts->pdata[i] != part && is_loop(family->parts->pdata[i]))
            return 0;
    if (said->step == G_MAXUINT || said->unrolled & (said->unrolled - 1) || !times ||
        part->work.repeats % times ||
        (said->unrolled && part->instance->scope && part->instance->scope->call.scope))
        return 0;
    return said->step * times;
}

static guint factor_alone(const Family *family, const Part *part)
{
    guint factor = factor_by_remark(family, part);
    if (factor)
        return factor;
    /* With no remainder for a count that is not constant, a trip can only be one iteration. */
    if (family->parts->len == 1 && elements_fill_one_iteration(part) &&
        survey_is_guarded(family->survey, part))
        return 1;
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
    if (part->witnessed)
        return work_ratio((guint64)part->work.repeats * unit_factor(unit), unit->work.first_repeats);
    /* A short vector can be moved in a general register. */
    guint wider = family->said->vectorized ? work_ratio(part->work.access, unit->work.access) : 0;
    if (wider > 1 && wider * unit->work.stored == part->work.stored && unit->work.stored)
        return wider * unit_factor(unit);
    if (part->work.anchor == ANCHOR_TEST || (part->optional && !is_loop(unit)))
        return 1;
    if (unit->work.anchor != part->work.anchor)
        return part->work.repeats == 1;
    guint copies =
        unit->anchor < 0 ? 0 : work_count_key(part->work.anchors, work_key(family->survey, unit->anchor));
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
        if (is_loop(part) && !is_vector(family, part))
            part->region.part.factor = scalar_loop_factor(family, part);
        family->last_copies = is_vector(family, part) ? 0 : family->last_copies + !is_loop(part);
    }
    family->unit = family->unit ? family->unit : find_unit(family);
    for (guint i = 0; i < family->parts->len; i++) {
        Part *part = family->parts->pdata[i];
        guint *factor = &part->region.part.factor;

        if (part->work.doubtful && (!is_loop(part) || is_vector(family, part)))
            continue;
        if (family->unit && is_vector(family, part) && !part->witnessed)
            *factor = plausible(family, factor_by_unit(family, part));
        else if (family->unit && !is_loop(part))
            *factor = scalar_block_factor(family, part);
        else if (is_vector(family, part) && is_loop(part))
            *factor = factor_alone(family, part);
        else if (sized && !is_loop(part))
            *factor = work_ratio((guint64)part->work.stored * sized->region.part.factor, sized->work.stored);
        sized = !sized && is_loop(part) && *factor ? part : sized;
    }
}

/* A vector loop with no remainder can be measured against its fallback. */
static const Part *scalar_version(const Group *group, const Part *part)
{
    for (guint i = 0; i < group->members->len; i++) {
        const Part *other = group->members->pdata[i];
        if (is_loop(other) && !other->region.part.vector_bits && other->region.part.factor &&
            other->work.places->len && work_keys_meet(other->work.places, part->work.places) &&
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
            leads |= is_loop(members->pdata[other]) && reach_leads(reach, i, other);
            follows |= is_loop(members->pdata[other]) && reach_leads(reach, other, i);
        }
        if (!is_loop(part) || follows)
            continue;
        part->jammed = TRUE;
        part->multiple =
            (leads || (only_copy && group->instance->loops == 1)) && !said->vectorized ? said->jammed : 0;
        part->region.part.factor = part->tangled ? 0 : part->multiple;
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
            if (part->family == turn % members->len && (is_loop(part) || part->work.anchors)) {
                g_ptr_array_add(parts, part);
                vector |= is_vector(&family, part);
                loops |= is_loop(part);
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

static gboolean has_inner_loop(const Survey *survey, const Part *part)
{
    return is_loop(part) &&
           survey->function->loops->loops[part->region.loop].end > (guint)part->region.loop + 1;
}

void factors_settle(Survey *survey, Group *group)
{
    const Source *source = group->instance->source;
    for (guint i = 0; i < group->members->len; i++) {
        Part *part = group->members->pdata[i];
        PaPart *out = &part->region.part;
        const Part *parent = part->parent;
        gboolean outer = has_inner_loop(survey, part) && !part->tangled;
        gboolean midway = is_loop(part) && out->factor > 1 && !part->jammed && can_end_midway(survey, part);
        if (out->vector_bits && part->work.element_bits && out->factor > 1 && source->said.vectorized)
            out->vector_bits =
                MIN(out->vector_bits, MAX(out->factor * part->work.element_bits, part->work.access * 8));
        out->lanes = out->vector_bits ? work_ratio(out->vector_bits, part->work.element_bits) : 0;
        if (outer && !part->wraps && part->deep_bits && source->said.vectorized) {
            part->jammed = TRUE;
            part->multiple = out->factor = out->vector_bits ? out->factor : 0;
        }

        if (parent && parent->multiple != 1) {
            out->factor *= parent->multiple;
            part->multiple *= parent->multiple;
        }
        if (group->uncertain || part->wraps || midway || (outer && source->said.interchanged))
            out->factor = 0;
    }
}
