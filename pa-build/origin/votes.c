/* The branches that close and leave an object loop vote for its name. Clang always gives them the position of
 * the source loop's test. GCC gives the test of a loop that it made anew no position, so that the line table
 * shows that of the statement before; such a name is weak, and must fit the loops around and inside. */
#include "origin/votes.h"

#include "origin/work.h"

/* Whether an instruction stands in the head of its loop: the test, or the line of the step. */
static gboolean controls(const Survey *survey, guint insn)
{
    const Site *site = &survey->sites[insn];
    if (!site->instance)
        return FALSE;
    const ObjectPlace *at = survey_place_in(survey, insn, site->instance->scope);
    const OutlineLoop *written = &site->instance->source->written;
    return (site->place && site->place->condition) ||
           (at && at->line == written->line && at->file == written->file);
}

gboolean votes_claim_inside(const Survey *survey, guint loop, const Instance *instance)
{
    for (; instance; instance = instance->parent)
        if (survey_find_group(survey, (Instance *)instance, (gint)loop))
            return TRUE;
    return FALSE;
}

static void cast(GArray *votes, Instance *instance, guint weight, gboolean strong)
{
    enum { MOST_CANDIDATES = 64 };
    for (guint i = 0; i < votes->len; i++) {
        Vote *vote = PA_AT(votes, Vote, i);
        if (vote->instance == instance) {
            vote->weight += weight;
            vote->strong |= strong;
            return;
        }
    }
    Vote vote = {instance, weight, strong};
    if (votes->len < MOST_CANDIDATES || strong)
        g_array_append_val(votes, vote);
}

static guint weight_of(const Survey *survey, guint loop, guint insn)
{
    const CodeInsn *code = CODE_INSN(survey->function, insn);
    if ((gint)insn != survey_last(survey, code->block) || code->is.flow == X86_GOES_ON ||
        code->is.flow == X86_CALLS)
        return survey->sites[insn].steers && !survey->llvm ? 2 : 0;
    guint leaves = survey_leaves(survey, loop, code->block) ? (survey->always[code->block] ? 8 : 2) : 0;
    return leaves + (survey_closes(survey, loop, code->block) ? 4 : 0);
}

/* Where the branches have no origin, as after Polly, the body votes. */
static void cast_for_body(const Survey *survey, guint loop, GArray *votes)
{
    for (guint i = 0; i < survey->own[loop]->len; i++) {
        guint insn = SURVEY_INDEX(survey->own[loop], i);
        if (survey->sites[insn].instance)
            cast(votes, survey->sites[insn].instance, 1 + work_is_real(survey, insn), FALSE);
    }
}

static Instance *common_ancestor(Instance *a, const Instance *b)
{
    while (a && !survey_within(b, a))
        a = a->parent;
    return a;
}

/* A name must hold the loops inside that are surely named, unless the nest was interchanged. */
static Vote fit_around(const Survey *survey, guint loop, Vote vote, const Vote *votes)
{
    const FlowLoop *loops = survey->function->loops->loops;
    for (guint inner = loop + 1; vote.instance && inner < loops[loop].end; inner = loops[inner].end) {
        Instance *name = votes[inner].instance, *common = name ? common_ancestor(vote.instance, name) : NULL;
        if (common && common != vote.instance && (votes[inner].strong || name->source->said.vectorized) &&
            !name->source->said.interchanged && !vote.instance->source->said.interchanged)
            vote = (Vote){common, vote.weight, FALSE};
    }
    return vote;
}

static Vote elect(const Survey *survey, guint loop)
{
    g_autoptr(GArray) votes = g_array_new(FALSE, FALSE, sizeof(Vote));
    for (guint i = 0; i < survey->own[loop]->len; i++) {
        guint insn = SURVEY_INDEX(survey->own[loop], i), weight = weight_of(survey, loop, insn);
        Instance *instance = survey->sites[insn].instance;
        gboolean strong = survey->llvm || controls(survey, insn);
        if (weight && instance)
            cast(votes, instance, strong ? weight * 4 : weight, strong);
    }
    if (!votes->len)
        cast_for_body(survey, loop, votes);
    Vote best = {0};
    for (guint i = 0; i < votes->len; i++) {
        Vote vote = *PA_AT(votes, Vote, i);
        /* The guard of an inner loop can leave or close the outer one. */
        vote.weight *= votes_claim_inside(survey, loop, vote.instance) ? 1 : 16;
        if (vote.weight > best.weight)
            best = vote;
    }
    return best;
}

gboolean votes_find_code(const Survey *survey, guint loop, const Instance *instance)
{
    for (guint i = 0; i < survey->own[loop]->len; i++)
        if (survey->sites[SURVEY_INDEX(survey->own[loop], i)].instance == instance)
            return TRUE;
    return FALSE;
}

/* An object loop around one of the same name is more likely the source loop around that. */
static Vote lift(const Survey *survey, guint loop, Vote vote)
{
    if (!vote.instance || !votes_claim_inside(survey, loop, vote.instance))
        return vote;
    Instance *outer = vote.instance;
    while (votes_claim_inside(survey, loop, outer->parent))
        outer = outer->parent;
    if (outer != vote.instance && vote.strong && vote.instance->source->said.interchanged)
        return vote;
    if (outer->parent &&
        (outer->parent->source->directed || (!vote.strong && votes_find_code(survey, loop, outer->parent))))
        return (Vote){outer->parent, vote.weight, FALSE};
    return (Vote){outer, vote.weight, vote.strong};
}

Vote votes_count(const Survey *survey, guint loop, const Vote *votes)
{
    return lift(survey, loop, fit_around(survey, loop, elect(survey, loop), votes));
}
