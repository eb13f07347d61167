#include "origin/statements.h"

#include "origin/work.h"

enum { NEUTRAL = -1 };

typedef struct {
    Survey *survey;
    gint *ranges;              /* by instruction: the range whose statement it is; 0 if none; or NEUTRAL */
    const ObjectPlace **found; /* by instruction: its position in that range */
    Part **open;               /* by block: the part that reaches its end, or NULL */
} Finder;

static gint range_of(Finder *finder, Takes *takes, guint insn)
{
    const CodeInsn *code = CODE_INSN(finder->survey->function, insn);
    const Site *site = &finder->survey->sites[insn];
    if (site->part && site->part->region.loop < 0)
        return 0;
    if (!code->place.line)
        return NEUTRAL;
    guint range = takes_range_at(takes, &code->place, &finder->found[insn]);
    if (!range || (site->instance && site->instance->range == range))
        return 0;
    /* Probes go into the body of a measured loop only where a range names the very lines. */
    if (site->part && (site->part->region.part.range == range ||
                       !PA_AT(finder->survey->map->ranges, PaRange, range - 1)->first_line))
        return 0;
    return (gint)range;
}

/* The part that every path into a block comes from, in the same trip of the same object loop. */
static Part *part_before(const Finder *finder, guint block)
{
    const CodeFunction *function = finder->survey->function;
    const FlowList *before = &function->graph->predecessors[block];
    Part *part = before->count ? finder->open[before->nodes[0]] : NULL;
    for (guint i = 0; i < before->count; i++)
        if (finder->open[before->nodes[i]] != part ||
            function->loops->innermost[before->nodes[i]] != function->loops->innermost[block])
            return NULL;
    return CODE_BLOCK(function, block)->landing_pad ? NULL : part;
}

static void take(Finder *finder, Part *part, guint first, guint last)
{
    for (guint insn = first; insn <= last; insn++)
        g_array_append_val(part->insns, insn);
    const ObjectPlace *place = finder->ranges[last] > 0 ? finder->found[last] : NULL;
    PaPart *out = &part->region.part;
    if (place && place->file == finder->found[part->insn]->file) {
        out->first_line = out->first_line ? MIN(out->first_line, place->line) : place->line;
        out->last_line = MAX(out->last_line, place->line);
    }
}

static gboolean goes_back(const Survey *survey, guint block)
{
    const FlowGraph *graph = survey->function->graph;
    for (guint i = 0; i < graph->successors[block].count; i++)
        if (graph->rank[graph->successors[block].nodes[i]] <= graph->rank[block])
            return TRUE;
    return FALSE;
}

/* The scheduler mixes other statements in; a part takes them along, but not a call or another part. */
static gboolean parts_them(const Finder *finder, guint insn)
{
    const Part *part = finder->survey->sites[insn].part;
    return (part && part->region.loop < 0) || CODE_INSN(finder->survey->function, insn)->is.flow == X86_CALLS;
}

static void scan_block(Finder *finder, guint block)
{
    Survey *survey = finder->survey;
    const CodeBlock *code = CODE_BLOCK(survey->function, block);
    Part *part = part_before(finder, block);
    guint next = code->first, end = code->first + code->count - (code->count && goes_back(survey, block));
    gboolean foreign = FALSE;
    for (guint insn = code->first; insn < end; insn++) {
        gint range = finder->ranges[insn];
        if (range <= 0) {
            foreign |= range != NEUTRAL;
            part = parts_them(finder, insn) && range != NEUTRAL ? NULL : part;
            continue;
        }
        if (!part || (gint)part->region.part.range != range) {
            part = survey_add_part(survey, PA_PART_BLOCK, NULL, block, insn);
            part->region.part.range = range;
            next = insn;
        }
        take(finder, part, next, insn);
        next = insn + 1;
        foreign = FALSE;
    }
    if (!part || foreign || goes_back(survey, block))
        return;
    if (next < end)
        take(finder, part, next, end - 1);
    finder->open[block] = part;
}

/* A stretch with nothing but moves, pushes and jumps is the frame's or a loop's set-up. */
static void settle(Finder *finder, Part *part)
{
    Survey *survey = finder->survey;
    part->dropped = TRUE;
    for (guint i = 0; i < part->insns->len; i++) {
        guint insn = SURVEY_INDEX(part->insns, i);
        const CodeInsn *code = CODE_INSN(survey->function, insn);
        gboolean frame = code->is.writes & X86_BIT(X86_RSP) && code->is.flow != X86_CALLS;
        gboolean accesses = code->is.address.size && (code->is.flags & PA_INSN_STORE || code->is.compares) &&
                            !(code->is.flags & PA_INSN_SPILL);
        if (finder->ranges[insn] > 0 && !frame && (code->tail_call || accesses || work_is_real(survey, insn)))
            part->dropped = FALSE;
    }
    if (part->dropped)
        return;
    part->region.part.file = map_add_file(survey->map, finder->found[part->insn]->file);
    part->region.part.copy = survey->copies++;
    for (guint i = 0; i < part->insns->len; i++) {
        Site *site = &survey->sites[SURVEY_INDEX(part->insns, i)];
        site->part = part;
        site->owner = NULL;
        site->shared = FALSE;
    }
}

void statements_find(Survey *survey, Takes *takes)
{
    const CodeFunction *function = survey->function;
    g_autofree gint *ranges = g_new(gint, function->insns->len);
    g_autofree const ObjectPlace **found = g_new0(const ObjectPlace *, function->insns->len);
    g_autofree Part **open = g_new0(Part *, function->blocks->len);
    Finder finder = {survey, ranges, found, open};
    guint first = survey->parts->len;
    for (guint insn = 0; insn < function->insns->len; insn++)
        ranges[insn] = range_of(&finder, takes, insn);
    for (guint i = 0; i < function->graph->order.count; i++)
        scan_block(&finder, function->graph->order.nodes[i]);
    for (guint i = first; i < survey->parts->len; i++)
        settle(&finder, survey->parts->pdata[i]);
}
