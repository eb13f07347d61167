#include "origin/balance.h"

#include "origin/work.h"

#define MEMBER(group, i) ((Part *)(group)->members->pdata[i])

/* Whether two parts have the same amount of something for each iteration, as far as both have any. */
static gboolean is_even(const Part *loop, guint64 own, const Part *other, guint64 others)
{
    return !own || !others || own * other->region.part.factor == others * loop->region.part.factor;
}

/* Each iteration stores as much as any other, and moves as far. A loop can hoist products, but not add any.
 * What is left over from it is less than one of its trips. */
static gboolean amounts_agree(const Part *loop, const Part *other)
{
    const PaPart *own = &loop->region.part, *others = &other->region.part;
    if (!others->factor || other->jammed)
        return TRUE;
    if (own->role == PA_ROLE_BODY && others->role == PA_ROLE_REMAINDER && own->copy == others->copy &&
        own->factor > 1 && others->factor >= own->factor)
        return FALSE;
    if (other->work.products && !own->vector_bits &&
        loop->work.products * others->factor >= 2 * other->work.products * own->factor)
        return FALSE;
    return is_even(loop, loop->work.stored, other,
                   other->work.anchor == ANCHOR_STORE ? other->work.stored : 0) &&
           (own->vector_bits || others->vector_bits ||
            is_even(loop, loop->work.stride, other, other->work.stride));
}

/* Clang says how many iterations its vector code does before any unrolling. Only a remainder can be narrower.
 */
static gboolean step_agrees(const Part *member)
{
    const Said *said = &member->instance->source->said;
    const PaPart *part = &member->region.part;
    guint times = work_ratio(part->factor, said->step);
    if (!said->step || said->step == G_MAXUINT || !part->vector_bits ||
        (part->role != PA_ROLE_BODY && part->factor < said->step))
        return TRUE;
    return times == 1 || (times && times < 64 && (said->unrolled | said->complete) >> times & 1);
}

/* A store that a vector loop does in each trip can stand under its `if` in scalar code, and miss iterations.
 */
static gboolean is_conditional(const Survey *survey, const Part *copy)
{
    const FlowList *before = &survey->function->graph->predecessors[copy->block];
    const OutlinePlace *place = copy->work.anchors ? survey->sites[copy->insn].place : NULL;
    gint test = place && !place->leading && before->count == 1 ? survey_last(survey, before->nodes[0]) : -1;
    return test >= 0 && copy->instance->source->said.vectorized && !copy->region.part.vector_bits &&
           survey->sites[test].place != place && work_anchor(survey, test, copy->instance) == ANCHOR_TEST;
}

/* Whether the way out of a loop leads to a test that is not that of the loop around, or to more of its work.
 */
static gboolean goes_on(const Survey *survey, const Part *loop)
{
    const CodeFunction *function = survey->function;
    const FlowList *after = &function->graph->successors[loop->block];
    for (guint i = 0; function->loops->loops[loop->region.loop].nodes.count == 1 && i < after->count; i++) {
        const CodeBlock *block = CODE_BLOCK(function, after->nodes[i]);
        if (after->nodes[i] == loop->block || function->graph->predecessors[after->nodes[i]].count != 1)
            continue;
        for (guint insn = block->first; insn < block->first + block->count; insn++) {
            const Site *site = &survey->sites[insn];
            gboolean tests = CODE_INSN(function, insn)->is.flow == X86_BRANCHES && !site->steers;
            gboolean loads =
                work_vector_bits(survey, insn) && work_anchor(survey, insn, loop->instance) == ANCHOR_LOAD;
            if (site->instance == loop->instance && (tests || loads))
                return TRUE;
        }
    }
    return FALSE;
}

/* A loop that does n iterations at once leaves up to n - 1 over, or n if its loads have gaps. Unless its
 * count is a constant, the blocks before and after it must be able to do just that many. */
static gboolean leftovers_fit(const Survey *survey, const Group *group, const Reach *reach, guint position)
{
    const Part *loop = MEMBER(group, position);
    g_autofree guint *most = g_new0(guint, group->members->len); /* on a path up to each member */
    guint best = 0, factor = loop->region.part.factor, loops = 0, widths = 0;
    gboolean varies = FALSE;
    for (guint i = 0; i < group->members->len; i++) {
        const Part *part = MEMBER(group, i);
        if (i != position && (part->family != loop->family || !reach_either_way(reach, i, position)))
            continue;
        if (survey_is_loop(part) ? part->region.part.factor < factor : !part->region.part.factor)
            return TRUE;
        for (guint k = 0; k < i; k++)
            most[i] = reach_leads(reach, k, i) ? MAX(most[i], most[k]) : most[i];
        most[i] += survey_is_loop(part) ? 0 : part->region.part.factor;
        widths |= part->region.part.role == PA_ROLE_REMAINDER && part->region.part.vector_bits
                      ? part->region.part.factor
                      : 0;
        best = MAX(best, most[i]);
        loops += survey_is_loop(part);
        varies |= part->optional;
    }
    varies |= !survey->llvm && !best && (survey_is_guarded(survey, loop) || goes_on(survey, loop));
    /* After a second vector remainder, GCC leaves more copies than will ever run. */
    gboolean spare = widths & (widths - 1) || loop->region.part.role != PA_ROLE_BODY;
    return !varies ||
           (best + 1 >= factor && (spare || best <= loops * factor + loop->instance->source->said.peeled));
}

/* Whether one entry of the loop around can run a loop more than once in a row. */
static gboolean can_recur(const Instance *instance)
{
    const Said *around = instance->parent ? &instance->parent->source->said : NULL;
    return instance->source->said.split || instance->source->directed || instance->source->blind ||
           (around && (around->complete || around->unrolled || around->peeled || !instance->parent->loops));
}

/* An entry runs one body of each piece, and that is a loop if there is any. A jammed loop has only its
 * remainder after it, and GCC peels no vector loop. */
static gboolean is_out_of_turn(const Survey *survey, const Group *group, const Reach *reach, guint position)
{
    const PaPart *own = &MEMBER(group, position)->region.part;
    const Said *said = &group->instance->source->said;
    gboolean follows = FALSE, follows_body = FALSE, leads = FALSE, meets = FALSE;
    for (guint i = 0; i < group->members->len; i++) {
        const PaPart *other = &MEMBER(group, i)->region.part;
        gboolean loop = other->kind == PA_PART_LOOP, rival = loop && other->piece == own->piece;
        meets |= loop && reach_either_way(reach, position, i);
        leads |= rival && reach_leads(reach, position, i);
        follows |= rival && reach_leads(reach, i, position);
        follows_body |= rival && reach_leads(reach, i, position) && other->role == PA_ROLE_BODY;
    }
    if (own->kind != PA_PART_LOOP)
        return own->role == PA_ROLE_BODY && MEMBER(group, position)->work.anchors && meets &&
               (said->distributed || !can_recur(group->instance));
    if (said->jammed)
        return follows && leads;
    if (own->role == PA_ROLE_PEEL)
        return (own->vector_bits || own->factor > 1) && said->vectorized && !survey->llvm;
    return own->role == PA_ROLE_BODY && follows_body && (said->distributed || !can_recur(group->instance));
}

static gboolean balances(const Survey *survey, const Group *group, const Reach *reach, guint position)
{
    const Part *part = MEMBER(group, position);
    if (!part->region.part.factor || part->jammed)
        return TRUE;
    if (!step_agrees(part) || is_conditional(survey, part))
        return FALSE;
    if (!survey_is_loop(part))
        return TRUE;
    for (guint i = 0; i < group->members->len; i++)
        if (MEMBER(group, i)->family == part->family && !amounts_agree(part, MEMBER(group, i)))
            return FALSE;
    return part->region.part.factor == 1 || leftovers_fit(survey, group, reach, position);
}

void balance_check(const Survey *survey, Group *group, const Reach *reach)
{
    for (guint position = 0; position < group->members->len; position++) {
        group->uncertain |= is_out_of_turn(survey, group, reach, position);
        if (balances(survey, group, reach, position))
            continue;
        for (guint i = 0; i < group->members->len; i++)
            if (MEMBER(group, i)->family == MEMBER(group, position)->family)
                MEMBER(group, i)->region.part.factor = 0;
    }
}
