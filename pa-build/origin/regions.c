#include "origin/regions.h"

#include "origin/setup.h"
#include "origin/shares.h"

#include <string.h>

static guint depth_of(const Survey *survey, const Part *part)
{
    return part->parent ? survey->function->loops->loops[part->parent->region.loop].depth : 0;
}

static gint compare_in_tree(gconstpointer left, gconstpointer right, gpointer survey)
{
    const Part *a = *(Part *const *)left, *b = *(Part *const *)right;
    while (a->parent != b->parent) {
        const Part **deeper = depth_of(survey, a) >= depth_of(survey, b) ? &a : &b;
        *deeper = (*deeper)->parent;
        if (a == b)
            return deeper == &a ? 1 : -1;
    }
    return survey_compare_parts(&a, &b);
}

GPtrArray *regions_order(Survey *survey)
{
    GPtrArray *order = g_ptr_array_new();
    for (guint i = 0; i < survey->parts->len; i++)
        if (!((Part *)survey->parts->pdata[i])->dropped)
            g_ptr_array_add(order, survey->parts->pdata[i]);
    g_ptr_array_sort_with_data(order, compare_in_tree, survey);
    return order;
}

static void note_survival(const Survey *survey, const Instance *instance)
{
    const char *symbol = survey->function->symbol;
    if (instance->scope && instance->scope->call.scope && !strstr(instance->scope->name, "omp_outlined") &&
        instance->scope->name != instance->scope->call.scope->name)
        instance->source->flags |= PA_LOOP_INLINED;
    else if (strstr(symbol, "._omp_fn.") || strstr(symbol, "omp_outlined"))
        instance->source->flags |= PA_LOOP_OUTLINED;
    for (; instance; instance = instance->parent)
        instance->source->survives = TRUE;
}

static void describe(Survey *survey, Part *part)
{
    Source *source = part->instance->source;
    part->region.part.loop = sources_enter(survey->sources, source);
    source->repeats |= part->region.loop >= 0;
    source->vector_bits = MAX(source->vector_bits, part->region.part.vector_bits);
    shares_write(survey, part);
    note_survival(survey, part->instance);
    for (guint i = 0; i < part->unrolled->len; i++)
        note_survival(survey, part->unrolled->pdata[i]);
    for (guint i = 0; part->fused && i < part->fused->len; i++)
        note_survival(survey, part->fused->pdata[i]);
}

static void add_region(GArray *regions, Part *part)
{
    Region region = part->region;
    part->region.marks = part->region.ticks = part->region.part.shares = NULL;
    part->index = (gint)regions->len;
    region.part.parent = part->parent ? part->parent->index : -1;
    region.part.twin = part->twinned ? part->index + 1 : -1;
    g_array_append_val(regions, region);
    if (!part->twinned)
        return;
    region.part.role = PA_ROLE_FALLBACK;
    region.part.twin = part->index;
    region.marks = region.marks ? g_array_copy(region.marks) : NULL;
    region.ticks = region.ticks ? g_array_copy(region.ticks) : NULL;
    region.part.shares = region.part.shares ? g_array_copy(region.part.shares) : NULL;
    g_array_append_val(regions, region);
}

typedef struct {
    const char *path;
    gint index;
} LastFile;

/* The code of a part that is not measured is code of the nearest part around it that is. */
static Site measured_site(const Survey *survey, guint insn)
{
    Site site = survey->sites[insn];
    Part *host = site.part;
    while (host && !host->region.part.probed)
        host = host->parent;
    return host && host != site.part ? (Site){.part = host} : site;
}

static RegionInsn describe_instruction(Survey *survey, guint insn, const Setup *setup, LastFile *last)
{
    const Site measured = measured_site(survey, insn), *site = &measured;
    if (!site->part && !setup->instance)
        return (RegionInsn){.region = -1, .loop = -1, .file = -1};
    const Instance *owner = setup->instance ? setup->instance
                            : site->owner   ? site->owner
                                            : site->part->instance;
    const ObjectScope *scope =
        owner ? owner->scope : CODE_INSN(survey->function, site->part->insn)->place.scope;
    const ObjectPlace *place = survey_place_in(survey, insn, scope);
    while (
        !owner && place && place->scope && place->scope->call.scope &&
        (place->line < site->part->region.part.first_line || place->line > site->part->region.part.last_line))
        place = &place->scope->call;
    if (place && place->file && place->file != last->path)
        *last = (LastFile){place->file, map_add_file(survey->map, place->file)};
    return (RegionInsn){
        .region = site->part ? site->part->index : -1,
        .loop = owner ? sources_enter(survey->sources, owner->source) : -1,
        .file = place && place->file ? last->index : -1,
        .line = place ? place->line : 0,
        .shared = site->shared && !setup->instance,
        .serves = setup->regions,
    };
}

static void describe_function(Survey *survey, Regions *regions)
{
    const CodeFunction *function = survey->function;
    const OutlineRoutine *routine = sources_routine_named(survey->sources, function->symbol);
    const ObjectPlace *start = NULL;
    for (guint insn = 0; !start && insn < function->insns->len; insn++)
        start = survey_place_in(survey, insn, function->scope);
    if (!routine && start)
        routine = sources_routine_at(survey->sources, start->file, start->line);
    regions->name = routine                                     ? routine->name
                    : function->scope && *function->scope->name ? function->scope->name
                                                                : function->symbol;
    const char *file = routine && routine->file && *routine->file ? routine->file
                       : start                                    ? start->file
                                                                  : NULL;
    gboolean needed = regions->regions->len || survey->map->with_functions;
    regions->file = file && needed ? map_add_file(survey->map, file) : -1;
    regions->line = routine ? routine->first_line : start ? start->line : 0;
}

Regions *regions_write(Survey *survey, const GPtrArray *order)
{
    Regions *regions = g_new0(Regions, 1);
    regions->regions = g_array_new(FALSE, FALSE, sizeof(Region));
    regions->ways = g_array_ref(survey->ways);
    for (guint i = 0; i < order->len; i++) {
        Part *part = order->pdata[i];
        if (part->instance)
            describe(survey, part);
        add_region(regions->regions, part);
    }
    regions->insns = g_new(RegionInsn, survey->function->insns->len);
    g_autofree Setup *setups = setup_find(survey, order);
    LastFile last = {0};
    for (guint insn = 0; insn < survey->function->insns->len; insn++)
        regions->insns[insn] = describe_instruction(survey, insn, &setups[insn], &last);
    describe_function(survey, regions);
    return regions;
}

void origin_free_regions(Regions *regions)
{
    for (guint i = 0; i < regions->regions->len; i++) {
        Region *region = PA_AT(regions->regions, Region, i);
        g_clear_pointer(&region->marks, g_array_unref);
        g_clear_pointer(&region->ticks, g_array_unref);
        g_clear_pointer(&region->part.shares, g_array_unref);
    }
    g_array_unref(regions->regions);
    g_array_unref(regions->ways);
    g_free(regions->insns);
    g_free(regions);
}
