#include "origin/patterns.h"

#include "origin/work.h"

#include <string.h>

void patterns_clear(gpointer data)
{
    Pattern *pattern = data;
    g_array_unref(pattern->anchors);
    g_array_unref(pattern->loads);
    g_array_unref(pattern->lines);
    g_array_unref(pattern->store_lines);
    g_array_unref(pattern->operations);
}

static gboolean stands_before(const Survey *survey, const Instance *instance, guint a, guint b)
{
    const ObjectPlace *left = survey_place_in(survey, a, instance->scope);
    const ObjectPlace *right = survey_place_in(survey, b, instance->scope);
    return left && right &&
           (left->line != right->line ? left->line < right->line : left->column < right->column);
}

/* Of the anchors that a branch can part, only the first is sure to run in each iteration. */
Pattern patterns_describe(const Survey *survey, Part *loop)
{
    Pattern pattern = {loop, keys_new(), keys_new(), keys_new(), keys_new(), keys_new()};
    gboolean only_first = loop->work.anchor >= ANCHOR_CALL && !loop->region.part.vector_bits;
    gboolean only_products =
        loop->work.anchor == ANCHOR_OPERATION && loop->region.part.vector_bits && loop->work.products;
    gint first = -1;
    for (guint i = 0; i < loop->insns->len; i++) {
        guint insn = SURVEY_INDEX(loop->insns, i);
        Anchor anchor = work_loop_anchor(survey, insn, loop);
        if (anchor)
            keys_add(pattern.lines, work_line_key(survey, insn));
        if (anchor == ANCHOR_STORE)
            keys_add(pattern.store_lines, work_line_key(survey, insn));
        if (anchor == ANCHOR_LOAD)
            keys_add(pattern.loads, work_key(survey, insn));
        /* Of the operations of a vector loop, only products keep their signature in scalar code. */
        const X86Insn *is = &CODE_INSN(survey->function, insn)->is;
        if (only_products ? anchor && work_multiplies(is)
                          : anchor == ANCHOR_OPERATION || (anchor == ANCHOR_LOAD && is->computes))
            keys_add(pattern.operations, work_signature(survey, insn));
        if (anchor != loop->work.anchor)
            continue;
        if (first < 0 || stands_before(survey, loop->instance, insn, first))
            first = (gint)insn;
        keys_add(pattern.anchors, work_key(survey, insn));
    }
    loop->anchor = first;
    keys_sort(pattern.anchors);
    loop->work.first_repeats = loop->tangled ? 1 : keys_count(pattern.anchors, work_key(survey, first));
    if (only_first)
        keys_add(g_array_set_size(pattern.anchors, 0), work_key(survey, first));
    keys_sort(pattern.lines);
    keys_sort(pattern.store_lines);
    keys_sort(pattern.loads);
    keys_sort(pattern.operations);
    return pattern;
}

static gboolean holds_key(const Survey *survey, Run run, Anchor anchor, const GArray *keys)
{
    for (guint i = 0; i < run.count; i++)
        if (work_anchor(survey, run.insns[i], run.instance) == anchor &&
            keys_count(keys, work_key(survey, run.insns[i])))
            return TRUE;
    return FALSE;
}

gboolean patterns_find_line(const Survey *survey, Run run, Anchor anchor, const GArray *lines)
{
    for (guint i = 0; i < run.count; i++)
        if (work_anchor(survey, run.insns[i], run.instance) == anchor &&
            keys_count(lines, work_line_key(survey, run.insns[i])))
            return TRUE;
    return FALSE;
}

gboolean patterns_find_operations(const Survey *survey, Run run, const Pattern *pattern)
{
    g_autoptr(GArray) found = keys_new();
    for (guint i = 0; i < run.count; i++)
        keys_add(found, work_signature(survey, run.insns[i]));
    keys_sort(found);
    for (guint i = 0; i < pattern->operations->len; i++)
        if (!keys_count(found, g_array_index(pattern->operations, guint64, i)))
            return FALSE;
    return pattern->operations->len > 0;
}

/* With a constant trip count, a remainder reaches a local array by a fixed slot of the frame, and a static
 * one by a fixed address. A spill can show the same position, but hardly a spill of one floating-point
 * element. */
static gboolean is_fixed_access(const Survey *survey, guint insn, Run run, const Pattern *pattern)
{
    const X86Insn *is = &CODE_INSN(survey->function, insn)->is;
    if (!is->address.size ||
        !(pattern->loop->work.anchor == ANCHOR_LOAD ? keys_count(pattern->lines, work_line_key(survey, insn))
                                                    : keys_count(pattern->anchors, work_key(survey, insn))))
        return FALSE;
    if (pattern->loop->work.anchor == ANCHOR_LOAD)
        return is->flags & PA_INSN_LOAD && is->address.base == X86_RIP &&
               (pattern->loop->region.part.vector_bits
                    ? survey_follows_loop(survey, CODE_INSN(survey->function, insn)->block)
                    : run.instance->source->said.unrolled && !survey->llvm && !strstr(is->operands, "mm"));
    return pattern->loop->work.anchor == ANCHOR_STORE && is->flags & PA_INSN_STORE &&
           survey_follows_loop(survey, CODE_INSN(survey->function, insn)->block) &&
           (strstr(is->operands, "xmm") || strstr(is->operands, "ymm") || strstr(is->operands, "imm") ||
            holds_key(survey, run, ANCHOR_LOAD, pattern->loads));
}

/* Interleaved stores all take the position of one of them, and a load that of the operation that it is folded
 * into. Which that is differs from copy to copy. */
GArray *patterns_find_anchors(const Survey *survey, Run run, const Pattern *pattern, gboolean *fixed)
{
    Anchor wanted = pattern->loop->work.anchor;
    const Said *said = &run.instance->source->said;
    gboolean remade = pattern->loop->region.part.vector_bits || said->peeled || said->vectorized;
    gboolean any_place = remade && (wanted == ANCHOR_STORE || wanted == ANCHOR_LOAD) &&
                         (holds_key(survey, run, wanted, pattern->anchors) ||
                          patterns_find_line(survey, run, ANCHOR_LOAD, pattern->lines));
    GArray *found = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < run.count; i++) {
        guint insn = run.insns[i];
        if (work_anchor(survey, insn, run.instance) == wanted &&
            (any_place || keys_count(pattern->anchors, work_key(survey, insn))))
            g_array_append_val(found, insn);
    }
    *fixed = !found->len;
    for (guint i = 0; *fixed && i < run.count; i++)
        if (is_fixed_access(survey, run.insns[i], run, pattern))
            g_array_append_val(found, run.insns[i]);
    return found;
}
