#include "origin/groups.h"

#include "origin/tangles.h"
#include "origin/work.h"

#include <string.h>

static void join(Survey *survey, Part *part, gint frame)
{
    g_ptr_array_add(survey_group(survey, part->instance, frame)->members, part);
}

static gint frame_around(const Survey *survey, guint loop)
{
    gint outer = survey->function->loops->loops[loop].parent;
    return outer < 0 ? outer : survey->frames[outer];
}

static void claim(Survey *survey, Instance *instance, gint frame)
{
    for (Group *group; !(group = survey_group(survey, instance, frame))->loops;) {
        group->loops = TRUE;
        frame = frame < 0 ? frame : frame_around(survey, frame);
    }
}

static guint range_of_loop(const Survey *survey, guint loop)
{
    guint range = survey->names[loop]->range;
    for (guint i = 0; !range && survey->fused[loop] && i < survey->fused[loop]->len; i++)
        range = ((Instance *)survey->fused[loop]->pdata[i])->range;
    return range;
}

static void add_loop(Survey *survey, guint loop, gboolean ranged)
{
    const FlowLoop *flow = &survey->function->loops->loops[loop];
    Instance *name = survey->names[loop];
    survey->hosts[loop] = flow->parent < 0 ? NULL : survey->hosts[flow->parent];
    if (survey->hosts[loop] && survey->frames[loop] == survey->hosts[loop]->region.loop)
        survey->hosts[loop]->tangled = TRUE;
    if (!name || (ranged && !range_of_loop(survey, loop) && !survey->hosts[loop]))
        return;
    Part *part = survey_add_part(survey, PA_PART_LOOP, name, flow->header, 0);
    part->region.loop = (gint)loop;
    name->loops++;
    part->region.part.range = range_of_loop(survey, loop);
    if (!part->region.part.range && part->parent)
        part->region.part.range = part->parent->region.part.range;
    part->fused = survey->fused[loop];
    part->tangled = flow->irreducible;
    survey->hosts[loop] = part;
    for (Part *around = part->parent; around; around = around->parent)
        around->wraps |= around->instance == name;
    join(survey, part, frame_around(survey, loop));
    claim(survey, name, frame_around(survey, loop));
    for (guint i = 0; part->fused && i < part->fused->len; i++)
        claim(survey, part->fused->pdata[i], frame_around(survey, loop));
}

static gboolean replaces_loops(const CodeInsn *code)
{
    static const char *const names[] = {"memset", "memcpy", "memmove", "strlen", "wcslen", "rawmemchr"};
    for (guint i = 0; code->callee && i < G_N_ELEMENTS(names); i++)
        if (strcmp(code->callee, names[i]) == 0)
            return TRUE;
    return FALSE;
}

static gboolean is_string_instruction(const CodeInsn *code)
{
    const char *name = code->is.mnemonic;
    return !code->opaque && (g_str_has_prefix(name, "stos") || g_str_has_prefix(name, "movs")) &&
           code->is.writes & X86_BIT(X86_RCX) && code->is.writes & X86_BIT(X86_RDI);
}

static gboolean is_stand_in(const Survey *survey, guint insn)
{
    const CodeInsn *code = CODE_INSN(survey->function, insn);
    if (!survey->sites[insn].place || !(replaces_loops(code) || is_string_instruction(code)))
        return FALSE;
    /* The remark can stand at a loop around, when a whole nest was replaced. */
    const Instance *instance = survey->sites[insn].instance;
    while (instance && !instance->source->said.replaced)
        instance = instance->parent;
    return instance || !survey->told;
}

/* Whether an instruction lies in an object loop of its own source loop, or of one inside that. */
static gboolean is_repeated(const Survey *survey, guint insn)
{
    const Part *host = survey_host(survey, CODE_INSN(survey->function, insn)->block);
    Instance *instance = survey->sites[insn].instance;
    return host && (survey_within(host->instance, instance) ||
                    (host->fused && g_ptr_array_find(host->fused, instance, NULL)));
}

/* A call that the user wrote in the body also stands in the object loop. */
static void add_calls(Survey *survey, gboolean ranged)
{
    const CodeFunction *function = survey->function;
    g_autoptr(GArray) written = keys_new();
    for (guint insn = 0; insn < function->insns->len; insn++)
        if (is_stand_in(survey, insn) && is_repeated(survey, insn))
            keys_add(written, work_key(survey, insn));
    keys_sort(written);
    for (guint insn = 0; insn < function->insns->len; insn++) {
        const CodeInsn *code = CODE_INSN(function, insn);
        Instance *instance = survey->sites[insn].instance;
        if (!is_stand_in(survey, insn) || keys_count(written, work_key(survey, insn)) ||
            (ranged && !instance->range) || function->graph->rank[code->block] < 0)
            continue;
        Part *part =
            survey_add_part(survey, code->callee ? PA_PART_CALL : PA_PART_BLOCK, instance, code->block, insn);
        part->region.part.callee = code->callee;
        part->work.places = keys_new();
        part->work.doubtful = TRUE;
        survey_add_mark(part, insn);
        g_array_append_val(part->insns, insn);
        survey->sites[insn].part = part;
        join(survey, part, survey_frame(survey, code->block));
        claim(survey, instance, survey_frame(survey, code->block));
    }
}

/* The instance, of those that `host` is made of, that holds `instance`; else its own. */
static Instance *base_in(const Part *host, const Instance *instance)
{
    for (guint i = 0; host->fused && i < host->fused->len; i++)
        if (survey_within(instance, host->fused->pdata[i]))
            return host->fused->pdata[i];
    return host->instance;
}

/* An instruction of a loop that has parts nearby is a guard, set-up, hoisted, or a copy of the body. */
static void sort_instruction(Survey *survey, guint insn, gboolean ranged)
{
    guint block = CODE_INSN(survey->function, insn)->block;
    gint frame = survey_frame(survey, block);
    Site *site = &survey->sites[insn];
    Part *host = site->part = survey_host(survey, block);
    Instance *base = host ? base_in(host, site->instance) : NULL;
    Group *nearest = NULL;
    gboolean claimed = FALSE;
    for (Instance *at = site->instance; at && survey_within(at, base); at = at->parent) {
        Group *group = survey_find_group(survey, at, host ? host->region.loop : -1);
        claimed |= group && group->loops;
        group = survey_find_group(survey, at, frame);
        nearest = !nearest && group && group->members->len ? group : nearest;
    }
    if (!host && !claimed && site->instance && !site->instance->source->directed &&
        (!ranged || site->instance->range))
        nearest = survey_group(survey, site->instance, frame);
    if (nearest && survey->function->graph->rank[block] >= 0)
        g_array_append_val(nearest->loose, insn);
    if (claimed && !nearest && frame >= 0 && !survey->names[frame] &&
        work_anchor(survey, insn, site->instance) == ANCHOR_STORE)
        site->instance->stray = TRUE;
    site->owner = base;
    site->strided &= !claimed; /* it stands still or moves with another loop */
    if (host && !claimed)
        g_array_append_val(host->insns, insn);
}

static gint compare_groups(gconstpointer left, gconstpointer right)
{
    return (*(Group *const *)left)->frame - (*(Group *const *)right)->frame;
}

static gboolean has_loop(const Group *group)
{
    for (guint i = 0; group && i < group->members->len; i++)
        if (((Part *)group->members->pdata[i])->region.loop >= 0)
            return TRUE;
    return FALSE;
}

/* The innermost dimension of an array statement can become a library call, and then a trip is a whole row. */
static gboolean has_hidden_dimension(const Survey *survey, const Group *group)
{
    for (guint i = 0; group->instance->source->blind && i < group->members->len; i++) {
        const Part *part = group->members->pdata[i];
        for (guint k = 0; part->region.loop >= 0 && k < survey->own[part->region.loop]->len; k++)
            if (is_stand_in(survey, SURVEY_INDEX(survey->own[part->region.loop], k)))
                return TRUE;
    }
    return FALSE;
}

/* Finds the groups whose trips cannot tell the iterations. */
static void find_uncounted(Survey *survey, Group *group)
{
    if (!has_loop(group))
        return;
    group->uncertain |= has_hidden_dimension(survey, group);
    group->uncertain |= group->instance->stray;
    /* With no work to go by, the pieces of a distributed loop cannot be told from its versions. */
    for (guint i = 0; i < group->members->len; i++) {
        const Part *part = group->members->pdata[i];
        group->uncertain |= group->instance->source->said.distributed && part->region.loop >= 0 &&
                            !part->work.places->len && !part->wraps;
    }
    /* A loop around one that it does not hold in the source has a wrong name. */
    const Part *host = ((Part *)group->members->pdata[0])->parent;
    if (host && !survey_within(group->instance, base_in(host, group->instance)) &&
        group->instance->scope == host->instance->scope && !group->instance->source->said.interchanged)
        host->instance->source->uncounted = TRUE;
    /* Beside a jammed loop, each trip may do the work of several of its iterations. */
    Instance *around = group->instance->parent;
    group->uncertain |=
        around && around->source->said.jammed && (!host || !survey_within(host->instance, around));
    /* An inner loop beside the outer one belongs to a peeled iteration of that. */
    for (Instance *outer = group->instance->parent; outer; outer = outer->parent) {
        Group *beside = survey_find_group(survey, outer, group->frame);
        if (beside)
            beside->uncertain = TRUE;
    }
}

void groups_form(Survey *survey, gboolean ranged)
{
    const CodeFunction *function = survey->function;
    for (guint loop = 0; loop < function->loops->count; loop++)
        add_loop(survey, loop, ranged);
    guint loop_parts = survey->parts->len;
    add_calls(survey, ranged);
    for (guint insn = 0; insn < function->insns->len; insn++)
        if (!survey->sites[insn].part)
            sort_instruction(survey, insn, ranged);
    for (guint i = loop_parts; i-- > 0;) {
        Part *part = survey->parts->pdata[i];
        if (part->tangled)
            tangles_find_ticks(survey, part);
        work_measure_loop(survey, part);
        part->deep_versioned |= part->instance->source->said.versioned;
        if (part->parent) {
            part->parent->deep_bits = MAX(part->parent->deep_bits, part->deep_bits);
            part->parent->deep_versioned |= part->deep_versioned;
        }
    }
    g_ptr_array_sort(survey->groups, compare_groups);
    for (guint i = 0; i < survey->groups->len; i++)
        find_uncounted(survey, survey->groups->pdata[i]);
}
