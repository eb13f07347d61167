#include "origin/heads.h"

#include "origin/work.h"

enum { MOST_BLOCKS = 64 };

static gboolean only_tests(const Survey *survey, const Part *part, guint block)
{
    const CodeBlock *code = CODE_BLOCK(survey->function, block);
    for (guint insn = code->first; insn < code->first + code->count; insn++) {
        const Site *site = &survey->sites[insn];
        Anchor anchor = work_anchor(survey, insn, part->instance);
        gboolean branches = CODE_INSN(survey->function, insn)->is.flow == X86_BRANCHES;
        /* An operation can be moved up from the body, or be left with the position of another. */
        if (anchor > ANCHOR_OPERATION ||
            (branches && site->place && !survey_in_condition(survey, insn, part->instance)))
            return FALSE;
    }
    gint last = survey_last(survey, block);
    return !survey_leaves(survey, part->region.loop, block) ||
           (last >= 0 && survey_in_condition(survey, last, part->instance));
}

/* A loop with nothing left but a test of data, such as `while (*s++);`. Were it a count, the compiler could
 * have settled the first test and dropped the guard. */
static gboolean is_all_test(const Survey *survey, const Part *part)
{
    gboolean reads = FALSE;
    for (guint i = 0; i < part->insns->len; i++) {
        guint insn = SURVEY_INDEX(part->insns, i);
        const X86Insn *is = &CODE_INSN(survey->function, insn)->is;
        if (work_anchor(survey, insn, part->instance) > ANCHOR_OPERATION)
            return FALSE;
        reads |= survey_in_condition(survey, insn, part->instance) &&
                 (is->flow == X86_CALLS || (is->flags & PA_INSN_LOAD && work_is_real(survey, insn)));
    }
    return reads && !part->region.part.vector_bits && !survey_is_guarded(survey, part);
}

typedef gboolean InHead(const Survey *survey, const Part *part, guint block);

static gboolean before_body(const Survey *survey, const Part *part, guint block)
{
    return only_tests(survey, part, block) &&
           (!survey_closes(survey, part->region.loop, block) || is_all_test(survey, part));
}

static gboolean before_anchor(const Survey *survey, const Part *part, guint block)
{
    guint anchor = CODE_INSN(survey->function, part->anchor)->block;
    return !dominators_cover(survey->function->dominators, anchor, block);
}

static gboolean follows_head(const Survey *survey, const Part *part, guint block)
{
    const FlowList *before = &survey->function->graph->predecessors[block];
    for (guint i = 0; i < before->count; i++)
        if (!survey_is_marked(part, before->nodes[i]))
            return FALSE;
    return TRUE;
}

/* Grows the head from the header. It is of no use unless it holds an exit. */
static void grow(const Survey *survey, Part *part, InHead *in_head)
{
    const CodeFunction *function = survey->function;
    gboolean leaves = FALSE;
    if (in_head(survey, part, part->block))
        survey_add_mark(part, part->block);
    for (guint i = 0; part->region.marks && i < part->region.marks->len && i < MOST_BLOCKS; i++) {
        guint block = SURVEY_INDEX(part->region.marks, i);
        const FlowList *after = &function->graph->successors[block];
        leaves |= survey_leaves(survey, part->region.loop, block);
        for (guint s = 0; s < after->count; s++) {
            guint next = after->nodes[s];
            if (function->loops->innermost[next] == part->region.loop && !survey_is_marked(part, next) &&
                follows_head(survey, part, next) && in_head(survey, part, next))
                survey_add_mark(part, next);
        }
    }
    if (!leaves)
        g_clear_pointer(&part->region.marks, g_array_unref);
}

static gboolean has_copy(const Group *group, const Part *loop)
{
    for (guint i = 0; i < group->members->len; i++) {
        const Part *part = group->members->pdata[i];
        if (part->family == loop->family && part->work.anchors)
            return TRUE;
    }
    return FALSE;
}

/* Where the front of the body was copied before the loop, the loop begins in the middle of an iteration. The
 * next one begins at the anchor, which the peel counts for the first. */
void heads_find(Survey *survey, Group *group)
{
    for (guint i = 0; i < group->members->len; i++) {
        Part *part = group->members->pdata[i];
        if (part->region.loop < 0 || part->tangled)
            continue;
        if (part->anchor < 0 || part->region.part.factor != 1 || !has_copy(group, part)) {
            grow(survey, part, before_body);
            continue;
        }
        part->witnessed = TRUE;
        if (survey->function->loops->loops[part->region.loop].end == (guint)part->region.loop + 1) {
            grow(survey, part, before_anchor);
        } else if (CODE_INSN(survey->function, part->anchor)->block != part->block) {
            part->region.ticks = g_array_new(FALSE, FALSE, sizeof(guint));
            g_array_append_val(part->region.ticks, CODE_INSN(survey->function, part->anchor)->block);
        }
    }
}
