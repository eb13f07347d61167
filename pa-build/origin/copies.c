#include "origin/copies.h"

#include "origin/patterns.h"
#include "origin/reach.h"
#include "origin/witness.h"
#include "origin/work.h"

enum { MOST_PATTERNS = 64, NEAR_BLOCKS = 32 };

typedef struct {
    Survey *survey;
    Group *group;
    GArray *patterns;   /* Pattern */
    GHashTable *blocks; /* block + 1 -> Part */
    GHashTable *whole;  /* a set of Part: those that hold each operation of a scalar loop */
} Finder;

static gboolean is_outdone(const Group *group, const Part *loop)
{
    for (guint i = 0; i < group->members->len; i++) {
        const Part *other = group->members->pdata[i];
        if (other->work.anchor > loop->work.anchor && keys_meet(other->work.places, loop->work.places))
            return TRUE;
    }
    return FALSE;
}

static Part *copy_before(const Finder *finder, guint block)
{
    const gint *parent = finder->survey->function->dominators->parent;
    gint above = parent[block];
    for (guint step = 0; above >= 0 && step < NEAR_BLOCKS; step++, above = parent[above]) {
        Part *part = g_hash_table_lookup(finder->blocks, GINT_TO_POINTER(above + 1));
        if (part || survey_host(finder->survey, above) != survey_host(finder->survey, block))
            return part;
    }
    return NULL;
}

/* Whether each path to an object loop of the group passes a block. */
static gboolean is_on_the_way(const Finder *finder, guint block)
{
    for (guint i = 0; i < finder->patterns->len; i++)
        if (dominators_cover(finder->survey->function->dominators, block,
                             PA_AT(finder->patterns, Pattern, i)->loop->block))
            return TRUE;
    return FALSE;
}

static Run next_run(const Survey *survey, const Group *group, guint start)
{
    Run run = {group->instance, &SURVEY_INDEX(group->loose, start), 1};
    while (start + run.count < group->loose->len &&
           CODE_INSN(survey->function, run.insns[run.count])->block ==
               CODE_INSN(survey->function, run.insns[0])->block)
        run.count++;
    return run;
}

static Part *new_copy(Survey *survey, Group *group, Run run, const Part *loop, guint mark)
{
    Part *part = survey_add_part(survey, PA_PART_BLOCK, group->instance,
                                 CODE_INSN(survey->function, mark)->block, mark);
    survey_add_mark(part, mark);
    g_array_append_vals(part->insns, run.insns, run.count);
    part->work.anchor = loop->work.anchor;
    part->work.places = g_array_ref(loop->work.places);
    part->work.anchors = keys_new();
    part->fused = loop->fused;
    work_measure_block(survey, part);
    g_ptr_array_add(group->members, part);
    return part;
}

static void add_copy(Finder *finder, Run run, const Pattern *pattern, const GArray *anchors, gboolean fixed)
{
    Survey *survey = finder->survey;
    Part *part = new_copy(survey, finder->group, run, pattern->loop, SURVEY_INDEX(anchors, 0));
    Work *work = &part->work;
    guint block = part->block;
    gboolean masked = FALSE;
    for (guint i = 0; i < anchors->len; i++) {
        guint insn = SURVEY_INDEX(anchors, i);
        keys_add(work->anchors,
                 work->anchor == ANCHOR_OPERATION ? work_signature(survey, insn) : work_key(survey, insn));
        if (work->anchor == ANCHOR_STORE)
            work->stored += CODE_INSN(survey->function, insn)->is.address.size;
        masked |= work_is_masked(&CODE_INSN(survey->function, insn)->is);
    }
    work->stored = masked ? 0 : work->stored;
    keys_sort(work->anchors);
    work->repeats = keys_repeats(work->anchors);
    work->doubtful = fixed && work->anchor == ANCHOR_LOAD;
    part->optional = !survey_follows_loop(survey, block) && !is_on_the_way(finder, block);

    g_hash_table_insert(finder->blocks, GUINT_TO_POINTER(block + 1), part);
}

/* A test with several outcomes can be finished after the loop is left. */
static gboolean only_finishes_test(const Survey *survey, const Group *group, Run run)
{
    gboolean after = FALSE;
    for (guint i = 0; i < group->members->len; i++) {
        const Part *loop = group->members->pdata[i];
        after |= loop->region.loop >= 0 && dominators_cover(survey->function->dominators, loop->block,
                                                            CODE_INSN(survey->function, run.insns[0])->block);
    }
    for (guint i = 0; after && i < run.count; i++) {
        const CodeInsn *code = CODE_INSN(survey->function, run.insns[i]);
        after = code->is.flow == X86_BRANCHES ||
                (!work_anchor(survey, run.insns[i], group->instance) && !code->is.address.size);
    }
    return after;
}

/* Arithmetic whose result is used after a loop can be done once more on the way out, and an array statement
 * goes on after its loop at the same position. */
static gboolean only_follows(const Survey *survey, const Group *group, Anchor anchor, Run run)
{
    guint block = CODE_INSN(survey->function, run.insns[0])->block;
    for (guint i = 0; i < group->members->len; i++) {
        const Part *loop = group->members->pdata[i];
        if (survey_is_loop(loop) && dominators_cover(survey->function->dominators, block, loop->block))
            return FALSE;
    }
    return anchor < ANCHOR_CALL && survey_follows_loop(survey, block);
}

static void try_block(Finder *finder, Run run)
{
    const Pattern *best = NULL;
    g_autoptr(GArray) anchors = NULL;
    gboolean fixed = FALSE, whole = FALSE, stores = FALSE;
    for (guint i = 0; i < finder->patterns->len; i++) {
        const Pattern *pattern = PA_AT(finder->patterns, Pattern, i);
        gboolean only_fixed = FALSE;
        g_autoptr(GArray) found = patterns_find_anchors(finder->survey, run, pattern, &only_fixed);
        stores = stores || patterns_find_line(finder->survey, run, ANCHOR_STORE, pattern->store_lines);
        whole = whole || (found->len && patterns_find_operations(finder->survey, run, pattern));
        if (found->len && (!best || found->len > anchors->len)) {
            g_clear_pointer(&anchors, g_array_unref);
            anchors = g_steal_pointer(&found);
            best = pattern;
            fixed = only_fixed;
        }
    }
    /* The front of the first iteration, whose anchor was folded or took another position. */
    if (!best && stores && is_on_the_way(finder, CODE_INSN(finder->survey->function, run.insns[0])->block))
        finder->group->uncertain = TRUE;
    if (!best || (best->loop->work.anchor == ANCHOR_OPERATION && !whole &&
                  !finder->group->instance->source->said.peeled))
        return;
    const Source *source = finder->group->instance->source;
    if (source->blind && !source->said.vectorized && !source->said.unrolled &&
        !best->loop->region.part.vector_bits &&
        only_follows(finder->survey, finder->group, best->loop->work.anchor, run))
        return;
    add_copy(finder, run, best, anchors, fixed);
    if (whole)
        g_hash_table_add(finder->whole, finder->group->members->pdata[finder->group->members->len - 1]);
}

/* An OpenMP reduction ends by loading the shared sum, and then exchanges it. */
static gboolean ends_reduction(const Finder *finder, const Part *part)
{
    const FlowList *after = &finder->survey->function->graph->successors[part->block];
    return part->work.anchor == ANCHOR_LOAD && finder->group->instance->source->directed &&
           after->count == 1 && work_exchanges(finder->survey, after->nodes[0]);
}

/* A load before the loop may only be hoisted, or carried from one iteration to the next. */
static gboolean is_set_up(const Finder *finder, const Reach *reach, guint position)
{
    const GPtrArray *members = finder->group->members;
    Part *part = members->pdata[position];
    const Said *said = &finder->group->instance->source->said;
    if (part->work.anchor != ANCHOR_LOAD || g_hash_table_contains(finder->whole, part) || said->peeled ||
        part->work.doubtful || (finder->survey->llvm && part->region.part.vector_bits))
        return FALSE;
    for (guint i = 0; i < position; i++)
        if (((Part *)members->pdata[i])->region.loop >= 0 && reach_leads(reach, i, position))
            return FALSE;
    return !said->unrolled || is_on_the_way(finder, part->block);
}

/* An iteration with a branch inside has anchors in several blocks. */
static gboolean continues(const Finder *finder, const Part *part)
{
    Part *before = copy_before(finder, part->block);
    if (!before || part->work.anchor < ANCHOR_LOAD || before->work.anchor != part->work.anchor ||
        !before->region.part.vector_bits != !part->region.part.vector_bits ||
        keys_meet(before->work.anchors, part->work.anchors) || before->work.places != part->work.places ||
        (part->region.part.vector_bits && part->work.stored < before->work.stored))
        return FALSE;
    before->work.stored += part->work.stored;
    before->work.loaded += part->work.loaded;
    before->work.sums += part->work.sums;
    before->work.products += part->work.products;
    return TRUE;
}

static void weed(Finder *finder)
{
    GPtrArray *members = finder->group->members;
    g_autoptr(Reach) reach = reach_new(finder->survey, finder->group);
    for (guint i = 0; i < members->len; i++) {
        Part *part = members->pdata[i];
        if (!part->work.anchors)
            continue;
        part->dropped =
            !reach || ends_reduction(finder, part) || is_set_up(finder, reach, i) || continues(finder, part);
        if (part->dropped)
            g_hash_table_remove(finder->blocks, GUINT_TO_POINTER(part->block + 1));
    }
    finder->group->uncertain |= !reach;
    for (guint i = members->len; i-- > 0;)
        if (((Part *)members->pdata[i])->dropped)
            g_ptr_array_remove_index(members, i);
}

static void find_by_patterns(Survey *survey, Group *group)
{
    g_autoptr(GArray) patterns = g_array_new(FALSE, FALSE, sizeof(Pattern));
    g_autoptr(GHashTable) blocks = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) whole = g_hash_table_new(NULL, NULL);
    Finder finder = {survey, group, patterns, blocks, whole};
    g_array_set_clear_func(patterns, patterns_clear);
    group->uncertain |= group->members->len > MOST_PATTERNS;
    for (guint i = 0; group->members->len <= MOST_PATTERNS && i < group->members->len; i++) {
        Part *loop = group->members->pdata[i];
        if (loop->region.loop < 0 || !loop->work.anchor || is_outdone(group, loop))
            continue;
        Pattern pattern = patterns_describe(survey, loop);
        g_array_append_val(patterns, pattern);
    }
    for (guint start = 0; patterns->len && start < group->loose->len;) {
        Run run = next_run(survey, group, start);
        if (!only_finishes_test(survey, group, run))
            try_block(&finder, run);
        start += run.count;
    }
    if (g_hash_table_size(blocks))
        weed(&finder);
}

/* Each basic block with copies of the witness is a member. Its loops are then counted at the witness too. */
static void add_witnesses(Survey *survey, Group *group, guint model)
{
    guint loops = group->members->len;
    Part *part = NULL, *first = group->members->pdata[0];
    for (guint i = 0; i < loops; i++) {
        Part *loop = group->members->pdata[i];
        loop->work.first_repeats = witness_count(survey, loop, model, &loop->anchor);
        loop->work.first_repeats = loop->tangled ? 1 : loop->work.first_repeats;
        loop->witnessed = TRUE;
    }
    for (guint start = 0, end = 0; start < group->loose->len; start = end, part = NULL) {
        Run run = next_run(survey, group, start);
        end = start + run.count;
        if (only_finishes_test(survey, group, run) ||
            only_follows(survey, group, work_anchor(survey, model, group->instance), run))
            continue;
        for (guint i = 0; i < run.count; i++) {
            guint insn = run.insns[i];
            if (work_signature(survey, insn) != work_signature(survey, model) ||
                !work_anchor(survey, insn, group->instance))
                continue;
            part = part ? part : new_copy(survey, group, run, first, insn);
            part->witnessed = TRUE;
            part->work.repeats++;
        }
    }
}

void copies_find(Survey *survey, Group *group)
{
    gint witness = group->members->len <= MOST_PATTERNS ? witness_choose(survey, group) : -1;
    guint loops = group->members->len;
    if (witness < 0)
        find_by_patterns(survey, group);
    else
        add_witnesses(survey, group, witness);
    /* A peeled iteration can fold away to nothing. */
    group->uncertain |= group->members->len - loops < group->instance->source->said.peeled;
}
