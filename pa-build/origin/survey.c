#include "origin/survey.h"

static guint hash_instance(gconstpointer key)
{
    const Instance *instance = key;
    return g_direct_hash(instance->source) * 31 + g_direct_hash(instance->scope);
}

static gboolean equal_instances(gconstpointer left, gconstpointer right)
{
    const Instance *a = left, *b = right;
    return a->source == b->source && a->scope == b->scope;
}

static guint hash_group(gconstpointer key)
{
    const Group *group = key;
    return g_direct_hash(group->instance) * 31 + (guint)group->frame;
}

static gboolean equal_groups(gconstpointer left, gconstpointer right)
{
    const Group *a = left, *b = right;
    return a->instance == b->instance && a->frame == b->frame;
}

static void free_group(gpointer data)
{
    Group *group = data;
    g_ptr_array_unref(group->members);
    g_array_unref(group->loose);
    g_free(group);
}

static void free_part(gpointer data)
{
    Part *part = data;
    g_clear_pointer(&part->region.marks, g_array_unref);
    g_clear_pointer(&part->region.ticks, g_array_unref);
    g_clear_pointer(&part->region.part.shares, g_array_unref);
    g_clear_pointer(&part->work.places, g_array_unref);
    g_clear_pointer(&part->work.anchors, g_array_unref);
    g_array_unref(part->insns);
    g_ptr_array_unref(part->unrolled);
    g_free(part);
}

static void mark_always(Survey *survey, guint loop)
{
    const CodeFunction *function = survey->function;
    guint header = function->loops->loops[loop].header;
    const FlowList *before = &function->graph->predecessors[header];
    gint block = -1;
    for (guint i = 0; i < before->count; i++)
        if (loops_contain(function->loops, loop, before->nodes[i]))
            block = (gint)survey_common_dominator(survey, block < 0 ? before->nodes[i] : (guint)block,
                                                  before->nodes[i]);
    for (; block >= 0 && loops_contain(function->loops, loop, block);
         block = function->dominators->parent[block])
        survey->always[block] |= function->loops->innermost[block] == (gint)loop;
    survey->always[header] = TRUE;
}

/* A frame pointer is set from %rsp before any other register is saved. */
static gboolean keeps_frame(const CodeFunction *function)
{
    guint pushes = 0;
    for (guint i = 0; i < function->insns->len && pushes <= 2; i++) {
        const X86Insn *is = &CODE_INSN(function, i)->is;
        if (is->sum.target == X86_RBP && is->sum.source == X86_RSP)
            return !is->sum.constant;
        if (is->sum.target == X86_RSP)
            break;
        pushes += g_str_has_prefix(is->mnemonic, "push");
    }
    return FALSE;
}

Survey *survey_new(const CodeFunction *function, PaMap *map, Sources *sources)
{
    guint loops = function->loops->count;
    Survey *survey = g_new(Survey, 1);
    *survey = (Survey){
        .function = function,
        .map = map,
        .sources = sources,
        .sites = g_new0(Site, function->insns->len),
        .always = g_new0(gboolean, function->blocks->len),
        .own = g_new0(GArray *, loops),
        .names = g_new0(Instance *, loops),
        .fused = g_new0(GPtrArray *, loops),
        .hosts = g_new0(Part *, loops),
        .frames = g_new(gint, loops),
        .ranks = g_new0(gint, function->blocks->len),
        .instances = g_hash_table_new_full(hash_instance, equal_instances, g_free, NULL),
        .group_index = g_hash_table_new(hash_group, equal_groups),
        .groups = g_ptr_array_new_with_free_func(free_group),
        .parts = g_ptr_array_new_with_free_func(free_part),
        .ways = g_array_new(FALSE, FALSE, sizeof(RegionWay)),
    };
    survey->framed = keeps_frame(function);
    for (guint loop = 0; loop < loops; loop++) {
        survey->own[loop] = g_array_new(FALSE, FALSE, sizeof(guint));
        survey->frames[loop] = (gint)loop;
        mark_always(survey, loop);
    }
    for (guint i = 0; i < function->insns->len; i++) {
        gint loop = function->loops->innermost[CODE_INSN(function, i)->block];
        if (loop >= 0)
            g_array_append_val(survey->own[loop], i);
    }
    return survey;
}

void survey_free(Survey *survey)
{
    for (guint loop = 0; loop < survey->function->loops->count; loop++) {
        g_array_unref(survey->own[loop]);
        g_clear_pointer(&survey->fused[loop], g_ptr_array_unref);
    }
    g_free(survey->sites);
    g_free(survey->always);
    g_free(survey->own);
    g_free(survey->names);
    g_free(survey->fused);
    g_free(survey->hosts);
    g_free(survey->frames);
    g_free(survey->ranks);
    g_hash_table_unref(survey->instances);
    g_hash_table_unref(survey->group_index);
    g_ptr_array_unref(survey->groups);
    g_ptr_array_unref(survey->parts);
    g_array_unref(survey->ways);
    g_free(survey);
}

Instance *survey_find_instance(const Survey *survey, Source *source, const ObjectScope *scope)
{
    return g_hash_table_lookup(survey->instances, &(Instance){.source = source, .scope = scope});
}

/* The leaps have the lengths of skew-binary digits, so any depth is reached in a logarithmic number of steps
 * (Myers, "An applicative random-access stack", 1983). */
static const Instance *choose_leap(const Instance *parent)
{
    const Instance *near = parent->leap, *far = near->leap;
    return parent->depth - near->depth == near->depth - far->depth ? far : parent;
}

/* The instance around `inner` at a depth of 1 or more; `inner` if that is no deeper. */
static const Instance *find_around(const Instance *inner, guint depth)
{
    while (inner->depth > depth)
        inner = inner->leap->depth >= depth ? inner->leap : inner->parent;
    return inner;
}

Instance *survey_instance(Survey *survey, Source *source, const ObjectScope *scope, Instance *parent)
{
    Instance *instance = survey_find_instance(survey, source, scope);
    if (instance)
        return instance;
    instance = g_new(Instance, 1);
    *instance = (Instance){source, scope, parent, .depth = parent ? parent->depth + 1 : 1};
    instance->leap = parent ? choose_leap(parent) : instance;
    g_hash_table_add(survey->instances, instance);
    return instance;
}

Group *survey_find_group(const Survey *survey, Instance *instance, gint frame)
{
    return g_hash_table_lookup(survey->group_index, &(Group){.instance = instance, .frame = frame});
}

Group *survey_group(Survey *survey, Instance *instance, gint frame)
{
    Group *group = survey_find_group(survey, instance, frame);
    if (group)
        return group;
    group = g_new(Group, 1);
    *group = (Group){instance, frame, g_ptr_array_new(), .loose = g_array_new(FALSE, FALSE, sizeof(guint))};
    g_hash_table_add(survey->group_index, group);
    g_ptr_array_add(survey->groups, group);
    return group;
}

Part *survey_add_part(Survey *survey, PaPartKind kind, Instance *instance, guint block, guint insn)
{
    Part *part = g_new(Part, 1);
    *part = (Part){
        .region = {.part = {.parent = -1, .loop = -1, .twin = -1, .file = -1}, .loop = -1},
        .instance = instance,
        .parent = survey_host(survey, block),
        .block = block,
        .insn = insn,
        .anchor = -1,
        .rank = survey->function->graph->rank[block],
        .multiple = 1,
        .insns = g_array_new(FALSE, FALSE, sizeof(guint)),
        .unrolled = g_ptr_array_new(),
    };
    part->region.part.kind = kind;
    part->region.part.probed = TRUE;
    part->region.part.range = instance ? instance->range : 0;
    g_ptr_array_add(survey->parts, part);
    return part;
}

gboolean survey_is_loop(const Part *part)
{
    return part->region.loop >= 0;
}

gboolean survey_has_inner_loop(const Survey *survey, const Part *part)
{
    return survey_is_loop(part) &&
           survey->function->loops->loops[part->region.loop].end > (guint)part->region.loop + 1;
}

void survey_add_mark(Part *part, guint mark)
{
    if (!part->region.marks)
        part->region.marks = g_array_new(FALSE, FALSE, sizeof(guint));
    g_array_append_val(part->region.marks, mark);
}

gboolean survey_lists(const GArray *indices, guint index)
{
    for (guint i = 0; indices && i < indices->len; i++)
        if (SURVEY_INDEX(indices, i) == index)
            return TRUE;
    return FALSE;
}

gboolean survey_is_marked(const Part *part, guint mark)
{
    return survey_lists(part->region.marks, mark);
}

gboolean survey_within(const Instance *inner, const Instance *outer)
{
    return !outer || (inner && find_around(inner, outer->depth) == outer);
}

gint survey_frame(const Survey *survey, guint block)
{
    gint loop = survey->function->loops->innermost[block];
    return loop < 0 ? loop : survey->frames[loop];
}

Part *survey_host(const Survey *survey, guint block)
{
    gint loop = survey->function->loops->innermost[block];
    return loop < 0 ? NULL : survey->hosts[loop];
}

gint survey_last(const Survey *survey, guint block)
{
    const CodeBlock *code = CODE_BLOCK(survey->function, block);
    return code->count ? (gint)(code->first + code->count - 1) : -1;
}

gboolean survey_leaves(const Survey *survey, guint loop, guint block)
{
    const CodeFunction *function = survey->function;
    const FlowList *after = &function->graph->successors[block];
    for (guint i = 0; i < after->count; i++)
        if (!loops_contain(function->loops, loop, after->nodes[i]) &&
            !CODE_BLOCK(function, after->nodes[i])->landing_pad)
            return TRUE;
    gint last = survey_last(survey, block);
    return last >= 0 && CODE_INSN(function, last)->tail_call;
}

gboolean survey_closes(const Survey *survey, guint loop, guint block)
{
    const FlowList *after = &survey->function->graph->successors[block];
    for (guint i = 0; i < after->count; i++)
        if (after->nodes[i] == survey->function->loops->loops[loop].header)
            return TRUE;
    return FALSE;
}

gboolean survey_follows_loop(const Survey *survey, guint block)
{
    enum { MOST_JUMPS = 4 };
    const FlowGraph *graph = survey->function->graph;
    const FlowLoops *loops = survey->function->loops;
    for (guint step = 0; step < MOST_JUMPS && graph->predecessors[block].count == 1; step++) {
        guint before = graph->predecessors[block].nodes[0];
        if (loops->innermost[before] >= 0 && !loops_contain(loops, loops->innermost[before], block))
            return TRUE;
        if (graph->successors[before].count != 1)
            break;
        block = before;
    }
    return FALSE;
}

gboolean survey_in_condition(const Survey *survey, guint insn, const Instance *instance)
{
    const Instance *holder = survey->sites[insn].instance;
    const OutlinePlace *place = survey->sites[insn].place;
    if (!instance || !survey_within(holder, instance))
        return FALSE;
    if (holder != instance)
        place = find_around(holder, instance->depth + 1)->call;
    if (!place)
        return holder == instance && instance->source->directed;
    return place->condition || sources_is_directive(instance->source, place);
}

gboolean survey_is_guarded(const Survey *survey, const Part *part)
{
    enum { GUARD_DISTANCE = 8 };
    const gint *parent = survey->function->dominators->parent;
    gint block = parent[part->block];
    for (guint step = 0; block >= 0 && step < GUARD_DISTANCE; step++, block = parent[block]) {
        gint last = survey_last(survey, block);
        if (last >= 0 && CODE_INSN(survey->function, last)->is.flow == X86_BRANCHES &&
            survey_in_condition(survey, last, part->instance))
            return TRUE;
    }
    return FALSE;
}

const ObjectPlace *survey_place_in(const Survey *survey, guint insn, const ObjectScope *scope)
{
    const ObjectPlace *place = &CODE_INSN(survey->function, insn)->place;
    while (place->scope && place->scope != scope)
        place = &place->scope->call;
    return place->scope == scope && place->file && place->line ? place : NULL;
}

guint survey_common_dominator(const Survey *survey, guint a, guint b)
{
    const FlowDominators *dominators = survey->function->dominators;
    while (!dominators_cover(dominators, a, b) && dominators->parent[a] >= 0)
        a = dominators->parent[a];
    return a;
}

gint survey_compare_parts(gconstpointer left, gconstpointer right)
{
    const Part *a = *(Part *const *)left, *b = *(Part *const *)right;
    if (a->rank != b->rank)
        return a->rank - b->rank;
    return (a->insn > b->insn) - (a->insn < b->insn);
}
