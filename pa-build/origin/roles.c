#include "origin/roles.h"

#include "origin/work.h"

#define MEMBER(group, i) ((Part *)(group)->members->pdata[i])

/* A library call, or a string instruction. */
static gboolean is_stand_in(const Part *part)
{
    return part->region.loop < 0 && !part->work.anchors;
}

static gboolean share_work(const Part *a, const Part *b)
{
    if (is_stand_in(a) || is_stand_in(b))
        return FALSE;
    return !a->work.places->len || !b->work.places->len || keys_meet(a->work.places, b->work.places);
}

static void merge_families(Group *group, guint a, guint b)
{
    for (guint i = 0; a != b && i < group->members->len; i++)
        if (MEMBER(group, i)->family == MAX(a, b))
            MEMBER(group, i)->family = MIN(a, b);
}

void roles_find_families(Group *group, const Reach *reach)
{
    const Said *said = &group->instance->source->said;
    for (guint i = 0; i < group->members->len; i++)
        MEMBER(group, i)->family = i;
    for (guint later = 0; later < group->members->len; later++) {
        for (guint earlier = 0; earlier < later; earlier++) {
            const Part *a = MEMBER(group, earlier), *b = MEMBER(group, later);
            /* A vector loop can lose the positions of its statements. */
            gboolean narrows = (a->region.part.vector_bits || said->step) && !is_stand_in(b) &&
                               said->vectorized && !said->distributed && !said->split;
            if (reach_leads(reach, earlier, later) && (narrows || share_work(a, b)))
                merge_families(group, a->family, b->family);
        }
    }
}

static gboolean is_wider(const Part *a, const Part *b)
{
    const PaPart *left = &a->region.part, *right = &b->region.part;
    gboolean vectorized = a->instance->source->said.vectorized || !a->instance->source->routine;
    gboolean both_loops = a->region.loop >= 0 && b->region.loop >= 0;
    if (both_loops && left->factor && right->factor)
        return left->factor > right->factor;
    if (a->jammed != b->jammed)
        return a->jammed;
    if (left->vector_bits != right->vector_bits && (vectorized || both_loops))
        return left->vector_bits > right->vector_bits;
    if ((a->region.loop >= 0) != (b->region.loop >= 0))
        return a->region.loop >= 0;
    return a->work.anchor == b->work.anchor && a->work.repeats > b->work.repeats && b->work.repeats &&
           (left->vector_bits || a->instance->source->said.unrolled);
}

static PaRole role_in_family(const Group *group, const Reach *reach, guint position)
{
    const Part *part = MEMBER(group, position);
    PaRole role = PA_ROLE_BODY;
    /* What is wider than a remainder before it begins the next copy of the loop. */
    for (guint i = 0; i < position && part->region.loop >= 0 && !part->instance->source->said.vectorized; i++)
        if (MEMBER(group, i)->family == part->family &&
            MEMBER(group, i)->region.part.role == PA_ROLE_REMAINDER && MEMBER(group, i)->region.loop >= 0 &&
            reach_leads(reach, i, position) && is_wider(part, MEMBER(group, i)))
            return role;
    for (guint i = 0; i < group->members->len; i++) {
        const Part *other = MEMBER(group, i);
        gboolean narrower = is_wider(other, part) ||
                            (other->region.loop >= 0 && part->region.loop < 0 && !is_wider(part, other));
        if (other->family != part->family || !narrower)
            continue;
        if (reach_leads(reach, i, position) && other->region.part.role != PA_ROLE_PEEL)
            return PA_ROLE_REMAINDER;
        if (reach_leads(reach, position, i))
            role = PA_ROLE_PEEL;
    }
    return role;
}

/* Clang unrolls the scalar loop after the vector body, so whatever follows a remainder is one too. */
static gboolean follows_remainder(const Group *group, const Reach *reach, guint position)
{
    const Part *part = MEMBER(group, position);
    gboolean follows = FALSE;
    for (guint i = 0; i < position; i++) {
        const Part *other = MEMBER(group, i);
        if (other->family == part->family && reach_leads(reach, i, position) &&
            other->region.part.vector_bits > part->region.part.vector_bits &&
            other->region.part.role != PA_ROLE_PEEL)
            follows |= part->instance->source->said.vectorized;
    }
    return follows;
}

typedef struct {
    gboolean vector, loop;
    gboolean related; /* to the family that it is compared with */
} Summary;

static Summary summarize(const Group *group, const Reach *reach, guint family, guint other)
{
    Summary summary = {0};
    for (guint i = family; i < group->members->len; i++) {
        if (MEMBER(group, i)->family != family)
            continue;
        summary.vector |= MEMBER(group, i)->deep_bits != 0;
        summary.loop |= MEMBER(group, i)->region.loop >= 0;
        for (guint k = other; k < group->members->len; k++)
            summary.related |= MEMBER(group, k)->family == other && reach_either_way(reach, i, k);
    }
    return summary;
}

static gboolean has_same_places(const Part *a, const Part *b)
{
    for (guint i = 0; i < a->work.places->len; i++)
        if (!keys_count(b->work.places, g_array_index(a->work.places, guint64, i)))
            return FALSE;
    return TRUE;
}

/* Whether a family is the plain version of another that was vectorized or distributed under a run-time check.
 */
static gboolean is_fallback(const Survey *survey, const Group *group, const Reach *reach, guint family)
{
    const Part *part = MEMBER(group, family);
    const Said *said = &group->instance->source->said;
    guint pieces = 0;
    for (guint other = 0; other < group->members->len && !is_stand_in(part); other++) {
        const Part *better = MEMBER(group, other);
        if (better->family != other || other == family || (!is_stand_in(better) && !share_work(part, better)))
            continue;
        Summary own = summarize(group, reach, family, other), theirs = summarize(group, reach, other, family);
        if (own.related)
            continue;
        gboolean checked = part->deep_versioned || better->deep_versioned || survey->llvm || !survey->told;
        gboolean same = !said->unswitched || has_same_places(better, part);
        if (!own.vector && theirs.vector && checked && same && (theirs.loop || said->vectorized))
            return TRUE;
        pieces += said->distributed && (is_stand_in(better) || !has_same_places(part, better));
    }
    return pieces > 1 && !said->unswitched;
}

/* Loops come before calls, so that piece 0 can tell the iterations. */
static guint piece_of(const Group *group, const Reach *reach, guint family)
{
    const Part *part = MEMBER(group, family);
    guint piece = 0;
    for (guint other = 0; other < group->members->len; other++) {
        const Part *sibling = MEMBER(group, other);
        if (sibling->family != other || other == family || !summarize(group, reach, family, other).related)
            continue;
        if (is_stand_in(sibling)
                ? is_stand_in(part) && other < family
                : is_stand_in(part) || (other < family && group->instance->source->said.distributed))
            piece = MAX(piece, other < family ? sibling->region.part.piece + 1 : 1);
    }
    return piece;
}

/* Where the loop around was unrolled, whole copies follow one another. */
static guint generation_of(const Group *group, const Reach *reach, guint position, guint first_copy)
{
    const Part *part = MEMBER(group, position);
    guint copy = first_copy;
    for (guint i = 0; i < position; i++) {
        const PaPart *earlier = &MEMBER(group, i)->region.part;
        gboolean anew = MEMBER(group, i)->family == part->family && part->region.loop >= 0 &&
                        part->region.part.role == PA_ROLE_BODY && earlier->role == PA_ROLE_BODY;
        if (reach_leads(reach, i, position))
            copy = MAX(copy, earlier->copy + anew);
    }
    return copy;
}

static void note_versions(const Group *group, const Reach *reach, guint position)
{
    const Part *part = MEMBER(group, position);
    Source *source = group->instance->source;
    if (part->region.part.role == PA_ROLE_FALLBACK)
        source->flags |= PA_LOOP_VERSIONED;
    source->pieces = MAX(source->pieces, part->region.part.piece + 1);
    for (guint i = 0; i < position && part->region.part.role == PA_ROLE_BODY && part->region.loop >= 0; i++) {
        const Part *other = MEMBER(group, i);
        if (other->region.part.role == PA_ROLE_BODY && other->region.loop >= 0 &&
            !reach_leads(reach, i, position) &&
            !(has_same_places(part, other) && has_same_places(other, part)))
            source->flags |= PA_LOOP_UNSWITCHED;
    }
}

static void assign_family(const Survey *survey, Group *group, const Reach *reach, guint family)
{
    const Part *head = MEMBER(group, family);
    gboolean inherits =
        head->parent && head->parent->region.part.role == PA_ROLE_FALLBACK &&
        (head->deep_versioned || (group->instance->source->said.vectorized && !head->deep_bits));
    gboolean fallback = inherits || is_fallback(survey, group, reach, family);
    guint piece = piece_of(group, reach, family);
    for (guint i = family; i < group->members->len; i++) {
        PaPart *part = &MEMBER(group, i)->region.part;
        if (MEMBER(group, i)->family != family)
            continue;
        part->piece = piece;
        part->role = fallback                             ? PA_ROLE_FALLBACK
                     : follows_remainder(group, reach, i) ? PA_ROLE_REMAINDER
                                                          : role_in_family(group, reach, i);
    }
}

void roles_assign(Survey *survey, Group *group, const Reach *reach)
{
    const Part *wrapper = MEMBER(group, 0)->parent;
    while (wrapper && wrapper->instance != group->instance)
        wrapper = wrapper->parent;
    guint first_copy = survey->copies;
    for (guint i = 0; reach && i < group->members->len; i++)
        if (MEMBER(group, i)->family == i)
            assign_family(survey, group, reach, i);
    for (guint i = 0; i < group->members->len; i++) {
        PaPart *part = &MEMBER(group, i)->region.part;
        part->copy = wrapper ? wrapper->region.part.copy
                     : reach ? generation_of(group, reach, i, first_copy)
                             : survey->copies;
        part->piece += wrapper ? wrapper->region.part.piece : 0;
        survey->copies = MAX(survey->copies, part->copy + 1);
        if (reach)
            note_versions(group, reach, i);
    }
}

/* Whether two parts lie in different pieces of one copy of a loop, `part` in the later. */
static gboolean is_in_later_piece(const Part *part, const Part *other)
{
    for (const Part *own = part->parent; own; own = own->parent)
        for (const Part *theirs = other->parent; own->region.part.piece && theirs; theirs = theirs->parent)
            if (theirs->instance == own->instance && theirs->region.part.copy == own->region.part.copy &&
                theirs->region.part.piece < own->region.part.piece &&
                theirs->region.part.role != PA_ROLE_FALLBACK)
                return TRUE;
    return FALSE;
}

void roles_inherit_pieces(Survey *survey)
{
    for (guint i = 0; i < survey->parts->len; i++) {
        Part *part = survey->parts->pdata[i];
        const Part *piece = part->parent;
        while (piece && !piece->region.part.piece)
            piece = piece->parent;
        for (guint k = 0; piece && !part->region.part.piece && k < survey->parts->len; k++) {
            const Part *other = survey->parts->pdata[k];
            if (other->instance == part->instance && !other->dropped && is_in_later_piece(part, other))
                part->region.part.piece = piece->region.part.piece;
        }
    }
}
