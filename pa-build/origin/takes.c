#include "origin/takes.h"

#include "ranges/ranges.h"

#include <string.h>

struct Takes {
    PaMap *map;
    Sources *sources;
    GHashTable *by_file;  /* path -> GArray of guint: the numbers of the ranges that name it */
    gboolean *with_loops; /* by the number of a range */
    GHashTable *noted;    /* a set of the pairs of ranges that a note tells of */
};

static PaRange *range_numbered(const Takes *takes, guint number)
{
    return PA_AT(takes->map->ranges, PaRange, number - 1);
}

static const GArray *ranges_of_file(Takes *takes, const char *file)
{
    GArray *numbers = g_hash_table_lookup(takes->by_file, file);
    if (numbers)
        return numbers;
    numbers = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint number = 1; number <= takes->map->ranges->len; number++)
        if (ranges_match_file(range_numbered(takes, number), file))
            g_array_append_val(numbers, number);
    g_hash_table_insert(takes->by_file, (gpointer)file, numbers);
    return numbers;
}

/* A lambda or an internal procedure also goes by the routine whose text holds it. */
static gboolean names_routine(const Takes *takes, const PaRange *range, const OutlineRoutine *routine,
                              const char *name)
{
    if (!routine)
        return ranges_match_module(range, name, "", TRUE);
    while (!ranges_match_module(range, routine->name, routine->module, routine->fortran)) {
        const OutlineRoutine *around =
            sources_routine_at(takes->sources, routine->file, routine->first_line - 1);
        if (!routine->first_line || !around || around->last_line < routine->last_line)
            return FALSE;
        routine = around;
    }
    return TRUE;
}

static guint last_line_of(const PaRange *range)
{
    return range->last_line ? range->last_line : G_MAXUINT;
}

static gboolean holds_line(const PaRange *range, guint line)
{
    return line >= range->first_line && line <= last_line_of(range);
}

static guint64 width_of(const PaRange *range)
{
    return (guint64)(last_line_of(range) - range->first_line) * 2 + (strcmp(range->module, "*") == 0);
}

static guint narrower(const Takes *takes, guint a, guint b)
{
    if (!a || !b)
        return a + b;
    guint64 left = width_of(range_numbered(takes, a)), right = width_of(range_numbered(takes, b));
    return left != right ? (left < right ? a : b) : MIN(a, b);
}

static gboolean holds_start(const Takes *takes, guint number, const Source *source)
{
    const PaRange *range = range_numbered(takes, number);
    return holds_line(range, source->written.first_line) &&
           names_routine(takes, range, source->routine, source->function);
}

static void note_overlap(Takes *takes, guint loser, const Source *source)
{
    if (!g_hash_table_add(takes->noted, GSIZE_TO_POINTER((gsize)loser << 32 | source->range)))
        return;
    g_autofree char *name = g_path_get_basename(source->written.file);
    g_autofree char *reason = g_strdup_printf(
        "ranges %u and %u overlap: the loop at %s:%u counts for range %u only", MIN(loser, source->range),
        MAX(loser, source->range), name, source->written.first_line, source->range);
    map_add_note(takes->map, "", reason);
}

/* A range loses nothing to another that lies inside one of its loops. */
static void take_source(Takes *takes, Source *source)
{
    const GArray *numbers = ranges_of_file(takes, source->written.file);
    source->range = source->parent ? source->parent->range : 0;
    for (guint i = 0; i < numbers->len; i++)
        if (holds_start(takes, SURVEY_INDEX(numbers, i), source))
            source->range = narrower(takes, source->range, SURVEY_INDEX(numbers, i));
    for (guint i = 0; i < numbers->len; i++) {
        guint number = SURVEY_INDEX(numbers, i);
        if (!holds_start(takes, number, source))
            continue;
        takes->with_loops[number] = TRUE;
        if (number != source->range && !(source->parent && holds_start(takes, number, source->parent)))
            note_overlap(takes, number, source);
    }
}

Takes *takes_new(PaMap *map, Sources *sources)
{
    Takes *takes = g_new(Takes, 1);
    *takes = (Takes){map, sources, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
                     g_new0(gboolean, map->ranges->len + 1), g_hash_table_new(NULL, NULL)};
    const GPtrArray *all = sources_all(sources);
    for (guint i = 0; i < all->len; i++)
        take_source(takes, all->pdata[i]);
    return takes;
}

void takes_free(Takes *takes)
{
    g_hash_table_unref(takes->by_file);
    g_hash_table_unref(takes->noted);
    g_free(takes->with_loops);
    g_free(takes);
}

static guint range_of_line(Takes *takes, const ObjectPlace *place)
{
    const GArray *numbers = ranges_of_file(takes, place->file);
    const OutlineRoutine *routine =
        numbers->len ? sources_routine_at(takes->sources, place->file, place->line) : NULL;
    guint best = 0;
    for (guint i = 0; i < numbers->len; i++) {
        const PaRange *range = range_numbered(takes, SURVEY_INDEX(numbers, i));
        if (holds_line(range, place->line) &&
            names_routine(takes, range, routine, place->scope ? place->scope->name : ""))
            best = narrower(takes, best, SURVEY_INDEX(numbers, i));
    }
    return best;
}

guint takes_range_at(Takes *takes, const ObjectPlace *place, const ObjectPlace **found)
{
    for (; place; place = place->scope ? &place->scope->call : NULL) {
        guint range = place->file && place->line ? range_of_line(takes, place) : 0;
        *found = place;
        if (range)
            return range;
    }
    return 0;
}

gboolean takes_loops(const Takes *takes, guint range)
{
    return takes->with_loops[range];
}

static guint range_of_instance(Takes *takes, Instance *instance)
{
    const ObjectPlace *call = NULL;
    if (instance->range)
        return instance->range;
    if (!instance->source->routine)
        take_source(takes, instance->source);
    guint range = instance->source->range;
    if (!range && instance->scope)
        range = takes_range_at(takes, &instance->scope->call, &call);
    guint around = instance->parent ? range_of_instance(takes, instance->parent) : 0;
    return instance->range = !range || call ? narrower(takes, range, around) : range;
}

void takes_mark_instances(Takes *takes, Survey *survey)
{
    const CodeFunction *function = survey->function;
    for (guint loop = 0; loop < function->loops->count; loop++)
        if (survey->names[loop])
            range_of_instance(takes, survey->names[loop]);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, survey->instances);
    for (gpointer instance; g_hash_table_iter_next(&iterator, &instance, NULL);)
        range_of_instance(takes, instance);
}

void takes_apply_modes(const Takes *takes, const GPtrArray *parts)
{
    g_autoptr(GHashTable) begun = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < parts->len; i++) {
        Part *part = parts->pdata[i];
        PaPart *out = &part->region.part;
        PaRange *range = range_numbered(takes, out->range);
        range->matched = TRUE;
        if (part->parent && part->parent->region.part.range == out->range) {
            out->probed = part->parent->region.part.probed && range->mode != PA_MODE_ENTIRE;
            continue;
        }
        gboolean first =
            part->instance ? out->role == PA_ROLE_BODY && g_hash_table_add(begun, GUINT_TO_POINTER(out->copy))
                           : !takes_loops(takes, out->range);
        if (range->mode == PA_MODE_MAIN)
            out->probed = first;
        else if (range->mode == PA_MODE_MOD)
            out->probed = !first && part->instance;
    }
}

void takes_find_cuts(Takes *takes, GHashTable *compiled)
{
    const GPtrArray *all = sources_all(takes->sources);
    for (guint i = 0; i < all->len; i++) {
        Source *source = all->pdata[i];
        const OutlineLoop *loop = &source->written;
        const GArray *numbers = ranges_of_file(takes, loop->file);
        for (guint n = 0; g_hash_table_contains(compiled, source->routine) && n < numbers->len; n++) {
            PaRange *range = range_numbered(takes, SURVEY_INDEX(numbers, n));
            gboolean starts = holds_line(range, loop->first_line), ends = holds_line(range, loop->last_line);
            if (range->cuts < 0 && starts != ends && (starts || loop->last_line < last_line_of(range)) &&
                names_routine(takes, range, source->routine, source->function))
                range->cuts = sources_enter(takes->sources, source);
        }
    }
}
