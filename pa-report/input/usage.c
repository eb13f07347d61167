#include "input/usage.h"

#include <stdlib.h>

gint usage_find(const Usage *usage, guint64 id)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(usage->by_id, &id)) - 1;
}

static int compare_with_build(const void *key, const void *build)
{
    guint64 a = *(const guint64 *)key, b = ((const PaBuild *)build)->id;
    return (a > b) - (a < b);
}

static const PaBuild *find_build(const Profile *profile, const PaProcess *process, guint use)
{
    if (profile->builds->len == 0)
        return NULL;
    return bsearch(&PA_AT(process->uses, PaUse, use)->build, profile->builds->data, profile->builds->len,
                   sizeof(PaBuild), compare_with_build);
}

/* From the last process back, so that each build is walked once. */
static void find_loads(Usage *usage, const Profile *profile)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (gint p = (gint)profile->processes->len - 1; p >= 0; p--) {
        const PaProcess *process = PA_AT(profile->processes, PaProcess, p);
        for (guint u = 0; u < process->uses->len; u++) {
            const PaBuild *build = find_build(profile, process, u);
            if (!build || !g_hash_table_add(seen, (gpointer)build))
                continue;
            for (guint m = 0; m < build->maps->len; m++) {
                gint map = usage_find(usage, PA_AT(build->maps, PaLoaded, m)->map);
                if (map >= 0)
                    usage->maps[map].last = MAX(usage->maps[map].last, p);
            }
        }
    }
}

static void find_runs(Usage *usage, const Profile *profile, gint process, const PaThread *thread)
{
    for (guint c = 0; c < thread->counts->len; c++) {
        const PaCount *count = PA_AT(thread->counts, PaCount, c);
        gint index = usage_find(usage, count->map);
        const PaMap *map = index < 0 ? NULL : PA_AT(profile->maps, PaMap, index);
        if (!map || count->part >= map->parts->len)
            continue;
        usage->maps[index].ran[PA_AT(map->parts, PaPart, count->part)->function] = TRUE;
        usage->maps[index].last = MAX(usage->maps[index].last, process);
    }
}

static gboolean process_loads(const Profile *profile, const PaProcess *process, guint64 id)
{
    for (guint u = 0; u < process->uses->len; u++) {
        const PaBuild *build = find_build(profile, process, u);
        for (guint m = 0; build && m < build->maps->len; m++)
            if (PA_AT(build->maps, PaLoaded, m)->map == id)
                return TRUE;
    }
    return FALSE;
}

/* Two maps that one process loaded are both current, whatever they share. */
static gboolean replaces(const Usage *usage, const Profile *profile, guint newer, guint older)
{
    gint last = usage->maps[older].last;
    return usage->maps[newer].last > last &&
           !process_loads(profile, PA_AT(profile->processes, PaProcess, last),
                          PA_AT(profile->maps, PaMap, newer)->id);
}

/* Maps of one source and output are neighbours. */
static void find_rebuilds(Usage *usage, const Profile *profile)
{
    for (guint first = 0, end = 0; first < usage->count; first = end) {
        const PaMap *map = PA_AT(profile->maps, PaMap, first);
        guint newest = first;
        for (; end < usage->count && PA_AT(profile->maps, PaMap, end)->source == map->source &&
               PA_AT(profile->maps, PaMap, end)->output == map->output;
             end++)
            newest = usage->maps[end].last > usage->maps[newest].last ? end : newest;
        for (guint i = first; *map->source && i < end; i++)
            if (usage->maps[i].last >= 0 && replaces(usage, profile, newest, i))
                usage->maps[i].stale = map->source;
    }
}

typedef struct {
    guint map;
    const char *hash;
} Version;

static void find_edits(Usage *usage, const Profile *profile)
{
    g_autoptr(GHashTable) newest = g_hash_table_new_full(NULL, NULL, NULL, g_free); /* path -> Version */
    for (guint m = 0; m < usage->count; m++) {
        const GArray *files = PA_AT(profile->maps, PaMap, m)->files;
        for (guint f = 0; f < files->len; f++) {
            const PaFile *file = PA_AT(files, PaFile, f);
            const Version *known = g_hash_table_lookup(newest, file->path);
            if (*file->hash && (!known || usage->maps[m].last > usage->maps[known->map].last))
                g_hash_table_insert(newest, (gpointer)file->path,
                                    g_memdup2(&(Version){m, file->hash}, sizeof(Version)));
        }
    }
    for (guint m = 0; m < usage->count; m++) {
        const GArray *files = PA_AT(profile->maps, PaMap, m)->files;
        for (guint f = 0; f < files->len && usage->maps[m].last >= 0 && !usage->maps[m].stale; f++) {
            const PaFile *file = PA_AT(files, PaFile, f);
            const Version *known = g_hash_table_lookup(newest, file->path);
            if (*file->hash && known->hash != file->hash && replaces(usage, profile, known->map, m))
                usage->maps[m].stale = file->path;
        }
    }
}

Usage *usage_new(const Profile *profile)
{
    Usage *usage = g_new(Usage, 1);
    usage->count = profile->maps->len;
    usage->maps = g_new(MapUsage, usage->count);
    usage->by_id = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint m = 0; m < usage->count; m++) {
        PaMap *map = PA_AT(profile->maps, PaMap, m);
        usage->maps[m] = (MapUsage){.last = -1, .ran = g_new0(gboolean, map->functions->len)};
        g_hash_table_insert(usage->by_id, &map->id, GUINT_TO_POINTER(m + 1));
    }
    find_loads(usage, profile);
    for (gint p = 0; p < (gint)profile->processes->len; p++) {
        const GArray *threads = PA_AT(profile->processes, PaProcess, p)->threads;
        for (guint t = 0; t < threads->len; t++)
            find_runs(usage, profile, p, PA_AT(threads, PaThread, t));
    }
    find_rebuilds(usage, profile);
    find_edits(usage, profile);
    return usage;
}

void usage_free(Usage *usage)
{
    if (!usage)
        return;
    for (guint m = 0; m < usage->count; m++)
        g_free(usage->maps[m].ran);
    g_free(usage->maps);
    g_hash_table_unref(usage->by_id);
    g_free(usage);
}

void usage_prune(Profile *profile)
{
    g_autoptr(Usage) usage = usage_new(profile);
    guint kept = 0;
    for (guint m = 0; m < usage->count; m++) {
        PaMap *map = PA_AT(profile->maps, PaMap, m);
        if (usage->maps[m].last < 0) {
            record_clear(&map_type, map);
            continue;
        }
        for (guint f = 0; f < map->functions->len; f++) {
            PaFunction *function = PA_AT(map->functions, PaFunction, f);
            if (!usage->maps[m].ran[f] && function->instructions->len) {
                g_array_unref(function->instructions);
                function->instructions = g_array_new(FALSE, TRUE, sizeof(PaInstruction));
            }
        }
        *PA_AT(profile->maps, PaMap, kept++) = *map;
    }
    g_array_set_size(profile->maps, kept);
}
