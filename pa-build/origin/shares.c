#include "origin/shares.h"

#include "origin/work.h"

static gboolean is_fused(const Part *part, const Instance *instance)
{
    return part->fused && g_ptr_array_find(part->fused, instance, NULL);
}

static gboolean is_inner(const Part *part, const Instance *instance)
{
    for (instance = instance ? instance->parent : NULL; instance; instance = instance->parent)
        if (instance == part->instance || is_fused(part, instance))
            return TRUE;
    return FALSE;
}

void shares_find(Survey *survey, Part *part)
{
    for (guint i = 0; i < part->insns->len; i++) {
        guint insn = SURVEY_INDEX(part->insns, i);
        Instance *instance = survey->sites[insn].instance;
        if (is_inner(part, instance) &&
            work_anchor(survey, insn, instance) >=
                (instance->source->said.complete || survey->llvm ? ANCHOR_OPERATION : ANCHOR_LOAD) &&
            !g_ptr_array_find(part->unrolled, instance, NULL)) {
            g_ptr_array_add(part->unrolled, instance);
            for (Instance *at = instance; is_inner(part, at); at = at->parent)
                at->unrolled = TRUE;
        }
    }
    for (guint i = 0; i < part->insns->len; i++) {
        guint insn = SURVEY_INDEX(part->insns, i);
        Site *site = &survey->sites[insn];
        Instance *owner = site->instance;
        while (owner && owner != part->instance && !is_fused(part, owner) &&
               !g_ptr_array_find(part->unrolled, owner, NULL))
            owner = owner->parent;
        site->part = part;
        site->shared = part->fused && (site->steers || !owner);
        /* The step and test of an object loop show the position of whatever stands before them. */
        site->owner = owner && !site->steers ? owner : part->instance;
    }
}

/* Whether a member must do the work of a loop that is unrolled in another. */
static gboolean does_as_well(const Part *member, const Part *other, const Instance *inner)
{
    if (inner->loops || g_ptr_array_find(member->unrolled, inner, NULL))
        return FALSE;
    if (inner->parent == member->instance && inner->source->written.always && inner->source->written.count)
        return member->region.part.piece == other->region.part.piece;
    return member->family == other->family && member->instance->source->said.vectorized;
}

void shares_spread(const Group *group)
{
    Part **members = (Part **)group->members->pdata;
    for (guint i = 0; i < group->members->len; i++)
        for (guint s = 0; s < members[i]->unrolled->len; s++)
            for (guint k = 0; k < group->members->len; k++)
                if (does_as_well(members[k], members[i], members[i]->unrolled->pdata[s]))
                    g_ptr_array_add(members[k]->unrolled, members[i]->unrolled->pdata[s]);
}

gboolean shares_match_unrolling(const Instance *instance, const Instance *top, guint count)
{
    if (instance == top || !instance || (!top && !instance->source->said.complete))
        return count == 1;
    for (guint times = 1; times < 64; times++) {
        if (!(instance->source->said.complete >> times & 1) || count % times)
            continue;
        if (shares_match_unrolling(instance->parent, top, count / times))
            return TRUE;
    }
    return FALSE;
}

typedef enum { TELLS_BY_STORES, TELLS_BY_PRODUCTS, TELLS_BY_OTHERS, TELLS_NOTHING } Tell;

static Tell tell_of(const Survey *survey, const Part *part, guint insn, const Instance *instance)
{
    const CodeInsn *code = CODE_INSN(survey->function, insn);
    Anchor anchor = survey->sites[insn].owner == instance ? work_anchor(survey, insn, instance) : ANCHOR_NONE;
    if (!anchor || (part->region.loop >= 0 && !survey->always[code->block]))
        return TELLS_NOTHING;
    if (anchor == ANCHOR_CALL || (anchor == ANCHOR_STORE && !(code->is.flags & PA_INSN_VECTOR)))
        return TELLS_BY_STORES;
    if (work_multiplies(&code->is))
        return TELLS_BY_PRODUCTS;
    return code->is.computes || !(code->is.flags & PA_INSN_VECTOR) ? TELLS_BY_OTHERS : TELLS_NOTHING;
}

/* The elements that like instructions work on in one iteration of the part, if that fits what the compiler
 * said. */
static guint count_by(const Survey *survey, const Part *part, const Instance *instance, Tell tell)
{
    g_autoptr(GArray) keys = keys_new();
    for (guint i = 0; i < part->insns->len; i++) {
        guint insn = SURVEY_INDEX(part->insns, i);
        guint lanes = tell_of(survey, part, insn, instance) == tell ? work_lanes(survey, insn) : 0;
        for (; lanes; lanes--)
            keys_add(keys,
                     tell == TELLS_BY_PRODUCTS ? work_line_key(survey, insn) : work_signature(survey, insn));
    }
    keys_sort(keys);
    guint iterations = MAX(part->region.part.copies, 1) * part->region.part.factor, best = 0;
    for (guint i = 0, count = 0; i < keys->len; i += count) {
        count = keys_count(keys, g_array_index(keys, guint64, i));
        guint times = work_ratio(count, iterations);
        /* GCC mostly unrolls an inner loop early, and then says the true count; only stores may show one
         * more. */
        gboolean more = !survey->llvm && !instance->source->written.count && times < 64 &&
                        instance->source->said.complete >> times == 1;
        /* gfortran tests a loop with a step at its end, so the count that is said can be one short. */
        more |= !survey->llvm && instance->source->routine && instance->source->routine->fortran &&
                !instance->source->written.count && !instance->source->blind;
        if (times && (!more || tell == TELLS_BY_STORES) &&
            shares_match_unrolling(instance, part->instance, times))
            best = MAX(best, times);
    }
    return best;
}

static gboolean is_tested(const Survey *survey, const Part *part, const Instance *instance)
{
    for (guint i = 0; i < part->insns->len; i++) {
        guint insn = SURVEY_INDEX(part->insns, i);
        if (CODE_INSN(survey->function, insn)->is.flow == X86_BRANCHES &&
            survey_within(survey->sites[insn].instance, instance) &&
            (!survey->sites[insn].steers || part->work.doubtful) &&
            (survey_in_condition(survey, insn, instance) || survey->sites[insn].instance == instance))
            return TRUE;
    }
    return FALSE;
}

/* The iterations in one of the part's loop, if the source fixes them; else 0. */
static guint fixed_times(const Part *part, const Instance *instance)
{
    guint64 times = 1;
    for (; instance != part->instance && !is_fused(part, instance); instance = instance->parent) {
        const Source *source = instance->source;
        times *= source->written.count;
        if (!source->written.always || !source->said.complete || times > G_MAXUINT16)
            return 0;
    }
    return (guint)times;
}

/* The first part that tells speaks for the remainders after it, whose vectors may be half empty. */
static guint count_iterations(const Survey *survey, const Part *part, Instance *instance)
{
    if (fixed_times(part, instance))
        return fixed_times(part, instance) * part->region.part.factor;
    if (is_tested(survey, part, instance) || (part->work.doubtful && part->region.loop >= 0) ||
        instance->source->said.vectorized)
        return 0;
    guint times = part->region.part.role == PA_ROLE_BODY ? 0 : instance->times;
    for (Tell tell = TELLS_BY_STORES; !times && tell < TELLS_NOTHING; tell++)
        times = count_by(survey, part, instance, tell);
    if (times && !instance->times &&
        work_can_fold(survey, part, instance, count_by(survey, part, instance, TELLS_BY_STORES) != 0))
        return 0;
    instance->times = times ? times : instance->times;
    return times * part->region.part.factor;
}

static void add_share(Survey *survey, Part *part, Source *source, PaShareKind kind, guint factor)
{
    GArray **shares = &part->region.part.shares;
    PaShare share = {sources_enter(survey->sources, source), kind, factor};
    if (share.loop == part->region.part.loop)
        return;
    if (!*shares)
        *shares = g_array_new(FALSE, FALSE, sizeof(PaShare));
    for (guint i = 0; i < (*shares)->len; i++) {
        PaShare *known = PA_AT(*shares, PaShare, i);
        if (known->loop == share.loop) { /* inlined more than once */
            known->factor = known->factor && factor ? known->factor + factor : 0;
            return;
        }
    }
    g_array_append_val(*shares, share);
}

void shares_write(Survey *survey, Part *part)
{
    enum { MOST_COUNTED = 64 };
    for (guint i = 0; part->fused && i < part->fused->len; i++) {
        Source *own = part->instance->source, *other = ((Instance *)part->fused->pdata[i])->source;
        add_share(survey, part, other, PA_SHARE_FUSED, part->region.part.factor);
        own->flags |= PA_LOOP_FUSED;
        other->flags |= PA_LOOP_FUSED;
        own->fused = own->fused ? own->fused : other;
        other->fused = own;
    }
    for (guint i = 0; i < part->unrolled->len; i++) {
        Instance *instance = part->unrolled->pdata[i];
        guint factor = i < MOST_COUNTED ? count_iterations(survey, part, instance) : 0;
        add_share(survey, part, instance->source, PA_SHARE_UNROLLED, factor);
        instance->source->flags |= PA_LOOP_UNROLLED_AWAY;
    }
}
