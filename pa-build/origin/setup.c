#include "origin/setup.h"

/* The probed parts of one instance that lie directly in one part, or in none. They are listed a second time
 * under the instance around them and the line of their `for`. */
typedef struct {
    const Instance *instance;
    guint line;
    const Part *host;
    Setup setup;
} Siblings;

static guint hash_siblings(gconstpointer key)
{
    const Siblings *siblings = key;
    return g_direct_hash(siblings->instance) * 31 + g_direct_hash(siblings->host) + siblings->line;
}

static gboolean same_siblings(gconstpointer left, gconstpointer right)
{
    const Siblings *a = left, *b = right;
    return a->instance == b->instance && a->line == b->line && a->host == b->host;
}

static void add_part(GHashTable *all, const Part *part, const Instance *instance, guint line)
{
    Siblings key = {instance, line, part->parent, {part->instance, {part->index, 0}}};
    Siblings *siblings = g_hash_table_lookup(all, &key);
    if (!siblings)
        g_hash_table_add(all, siblings = g_memdup2(&key, sizeof key));
    gint distance = part->index - siblings->setup.regions.first;
    if (distance < REGION_SET_BITS)
        siblings->setup.regions.members |= (part->twinned ? 3 : 1) << distance;
}

/* The first clause of a `for` runs once, so the outline gives it to the loop around. Only its line shows
 * whose it is. */
static gboolean has_own_line(const Instance *instance)
{
    const Source *around = instance->source->parent;
    return around && instance->source->written.first_line > around->written.first_line;
}

/* Code that was hoisted out of several loops serves the outermost of them, before whose entry it runs. */
static const Siblings *served_by(const Survey *survey, GHashTable *all, guint insn)
{
    const Site *site = &survey->sites[insn];
    const Instance *owner = !site->part ? NULL : site->owner ? site->owner : site->part->instance;
    if (!site->instance || (site->part && (!owner || site->steers || !survey_within(site->instance, owner))))
        return NULL;
    const Part *host = survey_host(survey, CODE_INSN(survey->function, insn)->block);
    const Siblings *siblings =
        site->place && site->place->line
            ? g_hash_table_lookup(all, &(Siblings){site->instance, site->place->line, host, {0}})
            : NULL;
    for (const Instance *at = site->instance; !siblings && at != owner; at = at->parent)
        siblings = g_hash_table_lookup(all, &(Siblings){at, 0, host, {0}});
    return siblings;
}

Setup *setup_find(const Survey *survey, const GPtrArray *order)
{
    g_autoptr(GHashTable) all = g_hash_table_new_full(hash_siblings, same_siblings, g_free, NULL);
    for (guint i = 0; i < order->len; i++) {
        const Part *part = order->pdata[i];
        if (!part->instance || !part->region.part.probed)
            continue;
        add_part(all, part, part->instance, 0);
        if (has_own_line(part->instance))
            add_part(all, part, part->instance->parent, part->instance->source->written.first_line);
    }
    Setup *setups = g_new0(Setup, survey->function->insns->len);
    for (guint insn = 0; insn < survey->function->insns->len; insn++) {
        const Siblings *siblings = served_by(survey, all, insn);
        if (siblings)
            setups[insn] = siblings->setup;
    }
    return setups;
}
