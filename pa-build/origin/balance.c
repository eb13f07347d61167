#include "origin/balance.h"

#include "origin/work.h"

#define MEMBER(group, i) ((Part *)(group)->members->pdata[i])

/* Each iteration stores as much as any other. */
static gboolean stores_agree(const Part *loop, const Part *other)
{
    guint64 own = loop->work.stored, others = other->work.stored;
    return !own || !others || !other->region.part.factor || other->work.anchor != ANCHOR_STORE ||
           own * other->region.part.factor == others * loop->region.part.factor;
}

/* Clang says how many iterations its vector loop does, before any unrolling. */
static gboolean step_agrees(const Part *loop)
{
    const Said *said = &loop->instance->source->said;
    guint times = work_ratio(loop->region.part.factor, said->step);
    return !said->step || said->step == G_MAXUINT || !loop->region.part.vector_bits ||
           loop->region.part.role != PA_ROLE_BODY || times == 1 ||
           (times && times < 64 && said->unrolled >> times & 1);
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
            if (site->instance == loop->instance &&
                (CODE_INSN(function, insn)->is.flow == X86_BRANCHES
                     ? !site->steers
                     : work_vector_bits(survey, insn) &&
                           work_anchor(survey, insn, loop->instance) == ANCHOR_LOAD))
                return TRUE;
        }
    }
    return FALSE;
}

/* A loop that does n iterations at once leaves up to n - 1 over, unless its count is a constant. The parts
 * before and after it must be able to do that many, or some copy was not found. */
static gboolean leftovers_fit(const Survey *survey, const Group *group, const Reach *reach, guint position)
{
    const Part *loop = MEMBER(group, position);
    g_autofree guint *most = g_new0(guint, group->members->len); /* on a path up to each member */
    guint best = 0;
    gboolean varies = FALSE;
    for (guint i = 0; i < group->members->len; i++) {
        const Part *part = MEMBER(group, i);
        if (i != position && (part->family != loop->family || !reach_either_way(reach, i, position)))
            continue;
        if (i != position && (survey_is_loop(part) ? part->region.part.factor < loop->region.part.factor
                                                   : !part->region.part.factor))
            return TRUE;
        for (guint k = 0; k < i; k++)
            most[i] = reach_leads(reach, k, i) ? MAX(most[i], most[k]) : most[i];
        most[i] += survey_is_loop(part) ? 0 : part->region.part.factor;
        best = MAX(best, most[i]);
        varies |= part->optional;
    }
    varies |= !survey->llvm && !best && (survey_is_guarded(survey, loop) || goes_on(survey, loop));
    return !varies || best + 1 >= loop->region.part.factor;
}

static gboolean family_balances(const Survey *survey, const Group *group, const Reach *reach, guint position)
{
    const Part *loop = MEMBER(group, position);
    for (guint i = 0; i < group->members->len; i++)
        if (MEMBER(group, i)->family == loop->family && !MEMBER(group, i)->jammed &&
            !stores_agree(loop, MEMBER(group, i)))
            return FALSE;
    return step_agrees(loop) &&
           (loop->region.part.factor == 1 || leftovers_fit(survey, group, reach, position));
}

void balance_check(const Survey *survey, const Group *group, const Reach *reach)
{
    for (guint position = 0; position < group->members->len; position++) {
        const Part *loop = MEMBER(group, position);
        if (!survey_is_loop(loop) || !loop->region.part.factor || loop->jammed ||
            family_balances(survey, group, reach, position))
            continue;
        for (guint i = 0; i < group->members->len; i++)
            if (MEMBER(group, i)->family == loop->family)
                MEMBER(group, i)->region.part.factor = 0;
    }
}
