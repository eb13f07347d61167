#include "origin/chains.h"

#include "origin/doubts.h"
#include "origin/shares.h"
#include "origin/work.h"

enum { NEAR_BLOCKS = 64 };

static guint block_of(const Survey *survey, guint insn)
{
    return CODE_INSN(survey->function, insn)->block;
}

static gboolean has_call(const Survey *survey, guint first, guint end)
{
    for (guint insn = first; insn < end; insn++)
        if (CODE_INSN(survey->function, insn)->is.flow == X86_CALLS)
            return TRUE;
    return FALSE;
}

static gboolean comes_after(const Survey *survey, guint earlier, guint later)
{
    guint from = block_of(survey, earlier), to = block_of(survey, later);
    return from == to ? earlier < later : dominators_cover(survey->function->dominators, from, to);
}

static void add_block(guint *blocks, guint *count, guint block)
{
    for (guint i = 0; i < *count; i++)
        if (blocks[i] == block)
            return;
    blocks[(*count)++] = block;
}

/* Whether `later` runs only after `earlier`, with no call and no object loop between them. */
static gboolean can_follow(const Survey *survey, guint earlier, guint later)
{
    const CodeFunction *function = survey->function;
    guint from = block_of(survey, earlier), to = block_of(survey, later);
    if (!comes_after(survey, earlier, later))
        return FALSE;
    if (from == to)
        return !has_call(survey, earlier, later);
    if (has_call(survey, earlier, survey_last(survey, from) + 1))
        return FALSE;
    guint blocks[NEAR_BLOCKS] = {from, to}, count = 2;
    for (guint i = 1; i < count; i++) {
        const CodeBlock *block = CODE_BLOCK(function, blocks[i]);
        const FlowList *before = &function->graph->predecessors[blocks[i]];
        if (function->loops->innermost[blocks[i]] != function->loops->innermost[from] ||
            has_call(survey, block->first, i == 1 ? later : block->first + block->count) ||
            count + before->count > NEAR_BLOCKS)
            return FALSE;
        for (guint p = 0; p < before->count; p++)
            add_block(blocks, &count, before->nodes[p]);
    }
    return TRUE;
}

static guint last_mark(const Part *part)
{
    return SURVEY_INDEX(part->region.marks, part->region.marks->len - 1);
}

static gboolean are_alike(const Part *a, const Part *b)
{
    const PaPart *left = &a->region.part, *right = &b->region.part;
    return a->work.anchors && !a->dropped && a->family == b->family && a->twinned == b->twinned &&
           left->role == right->role && left->copy == right->copy && left->factor == right->factor &&
           left->vector_bits == right->vector_bits;
}

void chains_join(Survey *survey, Group *group)
{
    GPtrArray *members = group->members;
    for (guint i = 0; i < members->len; i++) {
        Part *part = members->pdata[i];
        for (guint back = i; part->work.anchors && !part->dropped && back-- > 0;) {
            Part *head = members->pdata[back];
            if (!are_alike(head, part) || !can_follow(survey, last_mark(head), part->insn))
                continue;
            survey_add_mark(head, part->insn);
            g_array_append_vals(head->insns, part->insns->data, part->insns->len);
            part->dropped = TRUE;
        }
    }
    for (guint i = 0; i < members->len; i++) {
        Part *part = members->pdata[i];
        if (part->work.anchors && !part->dropped) {
            part->region.part.copies = part->region.marks->len;
            shares_find(survey, part);
        }
    }
}

/* An instruction that could be an anchor. */
typedef struct {
    guint64 signature;
    gint rank;
    guint insn;
} Candidate;

/* The candidates with one signature, and how well they would do. */
typedef struct {
    const Candidate *first;
    guint count, lanes;
    Anchor anchor;
    gboolean ordered; /* each runs only after the one before */
    gboolean whole;   /* they are as many as the compiler said */
} Choice;

static gint compare_candidates(gconstpointer left, gconstpointer right)
{
    const Candidate *a = left, *b = right;
    if (a->signature != b->signature)
        return a->signature < b->signature ? -1 : 1;
    return a->rank != b->rank ? a->rank - b->rank : (gint)a->insn - (gint)b->insn;
}

static Choice judge(const Survey *survey, const Instance *instance, const Candidate *first, guint count,
                    gboolean branches)
{
    Choice choice = {first, count, work_lanes(survey, first->insn),
                     work_anchor(survey, first->insn, instance), .ordered = TRUE};
    for (guint i = 1; i < count; i++) {
        choice.ordered &= comes_after(survey, first[i - 1].insn, first[i].insn);
        choice.lanes = work_lanes(survey, first[i].insn) == choice.lanes ? choice.lanes : 0;
    }
    /* GCC's count may be one short, and so may that of an operation whose first copy was folded. */
    const X86Insn *is = &CODE_INSN(survey->function, first->insn)->is;
    guint64 said = instance->source->said.complete;
    gboolean exact = survey->llvm ||
                     (choice.lanes == 1 && (choice.anchor >= ANCHOR_CALL || work_multiplies(is))) ||
                     (count * choice.lanes < 63 && said >> count * choice.lanes == 1);
    choice.whole = said && exact && choice.anchor != ANCHOR_TEST && choice.ordered &&
                   (!branches || survey->sites[first->insn].place->leading) && choice.lanes &&
                   !instance->source->said.vectorized &&
                   shares_match_unrolling(instance, NULL, count * choice.lanes);
    return choice;
}

static gboolean is_better(const Choice *a, const Choice *b)
{
    if (a->whole != b->whole)
        return a->whole;
    if (a->whole && a->count * a->lanes != b->count * b->lanes)
        return a->count * a->lanes > b->count * b->lanes;
    if (a->ordered != b->ordered)
        return a->ordered;
    if (a->anchor != b->anchor)
        return a->anchor > b->anchor;
    return a->count != b->count ? a->count > b->count : a->first->insn < b->first->insn;
}

static Choice choose(const Survey *survey, const Group *group, GArray *candidates)
{
    gboolean branches = FALSE;
    for (guint i = 0; i < group->loose->len; i++) {
        guint insn = SURVEY_INDEX(group->loose, i);
        Candidate candidate = {work_signature(survey, insn),
                               survey->function->graph->rank[block_of(survey, insn)], insn};
        branches |= work_anchor(survey, insn, group->instance) == ANCHOR_TEST;
        if (work_anchor(survey, insn, group->instance))
            g_array_append_val(candidates, candidate);
    }
    g_array_sort(candidates, compare_candidates);
    Choice best = {0};
    guint most = 0;
    for (guint start = 0, end = 0; start < candidates->len; start = end) {
        const Candidate *first = PA_AT(candidates, Candidate, start);
        while (end < candidates->len && PA_AT(candidates, Candidate, end)->signature == first->signature)
            end++;
        Choice choice = judge(survey, group->instance, first, end - start, branches);
        most = MAX(most, choice.count);
        /* A lone operation is more likely the closed form of a loop that was deleted. */
        gboolean telling = choice.anchor > ANCHOR_OPERATION || choice.whole ||
                           (choice.count > 1 && group->instance->source->said.complete);
        if (telling && (!best.count || is_better(&choice, &best)))
            best = choice;
    }
    /* Where the loop around was unrolled too, the copies can share all but some of their work. */
    const Instance *parent = group->instance->parent;
    guint64 said = group->instance->source->said.complete;
    best.whole &= !parent || !parent->source->said.complete || (survey->llvm && !(said & (said - 1))) ||
                  group->instance->source->written.count;
    best.whole &= group->instance->source->routine &&
                  (group->instance->source->routine->fortran || most < 2 * best.count * best.lanes);
    return best;
}

/* Gives each instruction to the chain of the next mark in its block, else of the last mark before it. */
static void hand_out(Survey *survey, Group *group, const Choice *choice)
{
    g_autoptr(GHashTable) last = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < choice->count; i++)
        g_hash_table_insert(last, GUINT_TO_POINTER(block_of(survey, choice->first[i].insn)),
                            survey->sites[choice->first[i].insn].part);
    Part *next = NULL;
    for (guint i = group->loose->len; i-- > 0;) {
        guint insn = SURVEY_INDEX(group->loose, i);
        Part *part = survey->sites[insn].part;
        if (i + 1 == group->loose->len ||
            block_of(survey, SURVEY_INDEX(group->loose, i + 1)) != block_of(survey, insn))
            next = NULL;
        next = part ? part : next;
        gint block = (gint)block_of(survey, insn);
        for (guint step = 0; !next && block >= 0 && step < NEAR_BLOCKS; step++) {
            next = g_hash_table_lookup(last, GINT_TO_POINTER(block));
            block = survey->function->dominators->parent[block];
        }
        if (next)
            g_array_append_val(next->insns, insn);
    }
}

void chains_find_unrolled(Survey *survey, Group *group)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    guint depth = group->frame < 0 ? 0 : survey->function->loops->loops[group->frame].depth;
    gboolean hoisted = group->instance->unrolled || depth < group->instance->chain_depth;
    Choice choice = hoisted ? (Choice){0} : choose(survey, group, candidates);
    if (!choice.count)
        return;
    Part *part = NULL;
    for (guint i = 0; i < choice.count; i++) {
        guint insn = choice.first[i].insn;
        if (!part || !can_follow(survey, last_mark(part), insn)) {
            part = survey_add_part(survey, PA_PART_BLOCK, group->instance, block_of(survey, insn), insn);
            part->region.part.copy = survey->copies;
            part->region.part.factor = choice.whole ? choice.lanes : 0;
            g_ptr_array_add(group->members, part);
        }
        survey_add_mark(part, insn);
        part->region.part.copies++;
        survey->sites[insn].part = part;
    }
    survey->copies++;
    group->instance->chain_depth = depth;
    group->instance->source->flags |= PA_LOOP_UNROLLED_AWAY;
    hand_out(survey, group, &choice);
    for (guint i = 0; i < group->members->len; i++) {
        work_measure_block(survey, group->members->pdata[i]);
        shares_find(survey, group->members->pdata[i]);
    }
    doubts_apply(survey, group);
}
