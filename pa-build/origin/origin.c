#include "origin/origin.h"

#include "origin/balance.h"
#include "origin/chains.h"
#include "origin/copies.h"
#include "origin/doubts.h"
#include "origin/factors.h"
#include "origin/fixed.h"
#include "origin/groups.h"
#include "origin/heads.h"
#include "origin/naming.h"
#include "origin/passes.h"
#include "origin/regions.h"
#include "origin/roles.h"
#include "origin/shares.h"
#include "origin/sites.h"
#include "origin/statements.h"
#include "origin/strays.h"
#include "origin/verdicts.h"
#include "origin/ways.h"

struct Origin {
    PaMap *map;
    const GArray *remarks;
    Sources *sources;
    Takes *takes;         /* NULL without ranges */
    GHashTable *compiled; /* a set of the OutlineRoutine that have code */
    gboolean llvm;
};

Origin *origin_new(PaMap *map, const Outline *outline, const GArray *remarks)
{
    Origin *origin = g_new(Origin, 1);
    *origin = (Origin){map, remarks, sources_new(map, outline), .compiled = g_hash_table_new(NULL, NULL)};
    origin->llvm = map_is_from_llvm(map);
    origin->takes = map->ranges->len ? takes_new(map, origin->sources) : NULL;
    verdicts_read(origin->sources, remarks, origin->llvm);
    return origin;
}

void origin_free(Origin *origin)
{
    g_clear_pointer(&origin->takes, takes_free);
    sources_free(origin->sources);
    g_hash_table_unref(origin->compiled);
    g_free(origin);
}

static void settle_group(Survey *survey, Group *group)
{
    copies_find(survey, group);
    g_autoptr(Reach) reach = reach_new(survey, group);
    if (reach) {
        roles_find_families(group, reach);
        factors_find(survey, group, reach);
    }
    roles_assign(survey, group, reach);
    if (reach)
        ways_find(survey, group, reach);
    heads_find(survey, group);
    group->uncertain |= reach && passes_miscount(survey, group);
    if (reach)
        balance_check(survey, group, reach);
    factors_settle(survey, group);
    doubts_apply(survey, group);
    if (reach)
        fixed_find(group, reach);
    chains_join(survey, group);
    shares_spread(group);
}

Regions *origin_find_regions(Origin *origin, const CodeFunction *function)
{
    g_autoptr(Survey) survey = survey_new(function, origin->map, origin->sources);
    survey->llvm = origin->llvm;
    survey->told = origin->remarks && origin->remarks->len;
    sites_place(survey, origin->compiled);
    naming_name_loops(survey);
    if (origin->takes)
        takes_mark_instances(origin->takes, survey);
    groups_form(survey, origin->takes != NULL);
    for (guint i = 0; i < survey->parts->len; i++)
        shares_find(survey, survey->parts->pdata[i]);
    for (guint i = 0; i < survey->groups->len; i++)
        if (((Group *)survey->groups->pdata[i])->members->len)
            settle_group(survey, survey->groups->pdata[i]);
    for (guint i = survey->groups->len; i-- > 0;)
        if (!((Group *)survey->groups->pdata[i])->members->len)
            chains_find_unrolled(survey, survey->groups->pdata[i]);
    roles_inherit_pieces(survey);
    strays_find(survey, origin->takes != NULL);
    if (origin->takes)
        statements_find(survey, origin->takes);
    g_autoptr(GPtrArray) order = regions_order(survey);
    if (origin->takes)
        takes_apply_modes(origin->takes, order);
    return regions_write(survey, order);
}

/* A loop that left nothing is deleted only if its routine was compiled, which an unused template is not. */
static void add_deleted_loops(Origin *origin)
{
    const GPtrArray *all = sources_all(origin->sources);
    for (guint i = 0; i < all->len; i++) {
        Source *source = all->pdata[i];
        if (source->survives || !g_hash_table_contains(origin->compiled, source->routine) ||
            (origin->takes && !source->range))
            continue;
        source->flags |= PA_LOOP_DELETED;
        sources_enter(origin->sources, source);
        if (source->range)
            PA_AT(origin->map->ranges, PaRange, source->range - 1)->matched = TRUE;
    }
}

/* A loop can be left as no more than the frame of the loops inside it, with no cycle and no work of its own.
 */
static void note_loops_without_parts(const Origin *origin)
{
    PaMap *map = origin->map;
    g_autofree gboolean *measured = g_new0(gboolean, map->loops->len + 1);
    for (guint i = 0; i < map->parts->len; i++) {
        const PaPart *part = PA_AT(map->parts, PaPart, i);
        measured[part->loop + 1] = TRUE;
        for (guint s = 0; s < part->shares->len; s++)
            measured[PA_AT(part->shares, PaShare, s)->loop + 1] = TRUE;
    }
    const GPtrArray *all = sources_all(origin->sources);
    for (guint i = 0; i < all->len; i++) {
        const Source *source = all->pdata[i];
        if (!source->survives || source->index < 0 || measured[source->index + 1] ||
            (origin->takes && !source->range))
            continue;
        g_autofree char *reason = g_strdup_printf(
            "the loop at line %u has no part of its own, so its time stays with the code around it",
            source->written.first_line);
        map_add_note(map, source->function, reason);
    }
}

void origin_finish(Origin *origin)
{
    strays_withdraw(origin->map, origin->sources);
    add_deleted_loops(origin);
    note_loops_without_parts(origin);
    if (origin->takes)
        takes_find_cuts(origin->takes, origin->compiled);
    verdicts_write(origin->map, origin->sources, origin->remarks);
}
