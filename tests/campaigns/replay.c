/* replay LISTING STEPS DATA: checks the counts in a data folder against a run of the plain build, and prints
 * the number of parts that ran and were checked.
 *
 * LISTING has "ADDRESS FUNCTION TEXT" for each instruction of the plain build, and STEPS is what steps.c
 * wrote. The map tells only which instructions make up a part; entries and passes are counted from the steps.
 * The program has one unit and no recursion. */
#include "format/map.h"
#include "input/data.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* An instruction of the plain build. */
typedef struct {
    const char *function, *text;
    gint part; /* the innermost; or -1 */
    guint64 runs;
} Place;

typedef struct {
    guint64 count, shortest; /* the passes that left by one instruction, and the steps of the shortest */
} Exit;

typedef struct {
    guint64 entries, passes, pass_began;
    const Place *header; /* where it is entered */
    gboolean irregular;  /* it has several */
    GHashTable *exits;   /* Place -> Exit */
} Tally;

typedef struct {
    const PaMap *map;
    GArray *places;        /* Place, in order of the text */
    GHashTable *addresses; /* distance from main -> index in `places`, plus 1 */
    Tally *tallies;        /* by part */
    guint64 now;
} Replay;

static GBytes *read_file(const char *path)
{
    GBytes *bytes = map_read_source(path);
    if (!bytes)
        g_error("cannot read %s", path);
    return bytes;
}

/* Assemblers and compilers space their operands in their own ways. */
static const char *squeeze(const char *text)
{
    g_autoptr(GString) squeezed = g_string_new(NULL);
    for (; *text && *text != '#'; text++)
        if (!g_ascii_isspace(*text))
            g_string_append_c(squeezed, *text);
    return g_intern_string(squeezed->str);
}

static void read_listing(Replay *replay, const char *path)
{
    g_autoptr(GBytes) bytes = read_file(path);
    g_autofree char *text = g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    for (char *cursor = text, *line; (line = strsep(&cursor, "\n")) && *line;) {
        gint address = (gint)strtol(strsep(&line, " "), NULL, 10);
        Place place = {.function = g_intern_string(strsep(&line, " ")), .part = -1};
        place.text = squeeze(line);
        g_array_append_val(replay->places, place);
        g_hash_table_insert(replay->addresses, GINT_TO_POINTER(address),
                            GUINT_TO_POINTER(replay->places->len));
    }
}

/* The places of a function, as the first and their number. */
static Place *places_of(const Replay *replay, const char *symbol, guint *count)
{
    guint first = 0;
    while (first < replay->places->len && PA_AT(replay->places, Place, first)->function != symbol)
        first++;
    *count = 0;
    while (first + *count < replay->places->len &&
           PA_AT(replay->places, Place, first + *count)->function == symbol)
        ++*count;
    return PA_AT(replay->places, Place, first);
}

/* A part's code is more likely to break off at a jump. */
static guint gap_after(const Place *place)
{
    return place->text[0] == 'j' ? 2 : 3;
}

static gint parent_of(const Replay *replay, gint part)
{
    return PA_AT(replay->map->parts, PaPart, part)->parent;
}

/* The map lists only the instructions of parts. Of the ways to find them in order, takes that with the
 * fewest gaps: gaps[i * width + p] is their cost for the instructions from i on, if i stands at place p. */
static void align(const Replay *replay, const PaFunction *function)
{
    enum { NONE = 1 << 30 };
    guint count, listed = function->instructions->len;
    Place *places = places_of(replay, function->symbol, &count);
    gsize width = count + 1;
    g_autofree guint *gaps = g_new0(guint, (listed + 1) * width);
    for (guint i = listed; i-- > 0;) {
        const char *text = squeeze(PA_AT(function->instructions, PaInstruction, i)->text);
        guint *row = gaps + i * width, later = row[count] = NONE;
        for (guint p = count; p-- > 0;) {
            row[p] = places[p].text == text ? MIN(row[width + p + 1], later + gap_after(&places[p])) : NONE;
            later = MIN(later, row[width + p + 1]);
        }
    }
    for (guint i = 0, next = 0; i < listed; i++) {
        const guint *row = gaps + i * width;
        guint best = next, gap = i ? gap_after(&places[next - 1]) : 0;
        for (guint p = next; p < count; p++)
            if (row[p] + (p > next ? gap : 0) < row[best] + (best > next ? gap : 0))
                best = p;
        if (row[best] >= NONE)
            g_error("the map of %s has other instructions than the plain build", function->symbol);
        const PaInstruction *listing = PA_AT(function->instructions, PaInstruction, i);
        places[best].part = listing->flags & PA_INSN_SETUP ? parent_of(replay, listing->part) : listing->part;
        next = best + 1;
    }
}

static gboolean holds(const Replay *replay, gint part, gint inner)
{
    while (inner > part)
        inner = parent_of(replay, inner);
    return inner == part;
}

static void leave(const Replay *replay, Tally *tally, const Place *from)
{
    Exit *exit = g_hash_table_lookup(tally->exits, from);
    if (!exit) {
        exit = g_memdup2(&(Exit){0, G_MAXUINT64}, sizeof *exit);
        g_hash_table_insert(tally->exits, (gpointer)from, exit);
    }
    exit->count++;
    exit->shortest = MIN(exit->shortest, replay->now - tally->pass_began);
}

/* `last` ran before `place` in the same function. */
static void take_step(Replay *replay, const Place *last, Place *place)
{
    gint from = last ? last->part : -1;
    replay->now++;
    place->runs++;
    for (gint part = from; part >= 0 && !holds(replay, part, place->part); part = parent_of(replay, part))
        leave(replay, &replay->tallies[part], last);
    for (gint part = place->part; part >= 0; part = parent_of(replay, part)) {
        Tally *tally = &replay->tallies[part];
        if (!holds(replay, part, from)) {
            tally->irregular |= tally->entries++ && tally->header != place;
            tally->header = place;
        }
        if (tally->header == place) {
            tally->passes++;
            tally->pass_began = replay->now;
        }
    }
}

static void take_steps(Replay *replay, const char *path)
{
    g_autoptr(GBytes) bytes = read_file(path);
    g_autoptr(GHashTable) last = g_hash_table_new(NULL, NULL);
    const gint32 *steps = g_bytes_get_data(bytes, NULL);
    for (gsize i = 0; i < g_bytes_get_size(bytes) / sizeof *steps; i++) {
        guint found = GPOINTER_TO_UINT(g_hash_table_lookup(replay->addresses, GINT_TO_POINTER(steps[i])));
        if (!found)
            continue;
        Place *place = PA_AT(replay->places, Place, found - 1);
        take_step(replay, g_hash_table_lookup(last, place->function), place);
        g_hash_table_insert(last, (gpointer)place->function, place);
    }
}

static gint compare_exits(gconstpointer one, gconstpointer other)
{
    const Exit *a = one, *b = other;
    return (a->shortest > b->shortest) - (a->shortest < b->shortest);
}

/* A pass that only tests and leaves is no trip. The steps do not say where the test ends, but its exits are
 * the first ones. */
static gboolean trips_fit(const Tally *tally, guint64 trips)
{
    g_autoptr(GList) exits = g_list_sort(g_hash_table_get_values(tally->exits), compare_exits);
    guint64 passes = tally->passes;
    for (const GList *exit = exits; exit && passes > trips; exit = exit->next)
        passes -= ((const Exit *)exit->data)->count;
    return passes == trips;
}

static PaCount count_of(const PaRuns *runs, const PaMap *map, guint part)
{
    const GArray *counts = PA_AT(PA_AT(runs->processes, PaProcess, 0)->threads, PaThread, 0)->counts;
    PaCount sum = {0};
    for (guint i = 0; i < counts->len; i++) {
        const PaCount *count = PA_AT(counts, PaCount, i);
        if (count->part == part || (gint)count->part == PA_AT(map->parts, PaPart, part)->twin) {
            sum.entries += count->entries;
            sum.trips += count->trips;
        }
    }
    return sum;
}

/* How often a part was entered: a function by its first instruction, and a call part by its call. */
static guint64 true_entries(const Replay *replay, guint index)
{
    const PaPart *part = PA_AT(replay->map->parts, PaPart, index);
    guint count;
    const Place *places =
        places_of(replay, PA_AT(replay->map->functions, PaFunction, part->function)->symbol, &count);
    guint64 calls = 0;
    if (part->kind == PA_PART_FUNCTION)
        return places->runs;
    for (guint i = 0; part->kind == PA_PART_CALL && i < count; i++)
        calls += places[i].part == (gint)index && strstr(places[i].text, part->callee) ? places[i].runs : 0;
    return part->kind == PA_PART_CALL ? calls : replay->tallies[index].entries;
}

/* A loop that is entered in the middle of an iteration has its trips counted where the body begins. So has
 * one that jump threading made a nest, in which some of its own code runs more often than its header. */
static gboolean is_counted_inside(const Replay *replay, guint part, guint64 trips)
{
    const PaMap *map = replay->map;
    gboolean displaced = FALSE, found = FALSE;
    for (guint i = 0; i < map->parts->len; i++)
        displaced |= PA_AT(map->parts, PaPart, i)->role == PA_ROLE_PEEL &&
                     PA_AT(map->parts, PaPart, i)->loop == PA_AT(map->parts, PaPart, part)->loop;
    for (guint i = 0; i < replay->places->len; i++) {
        const Place *place = PA_AT(replay->places, Place, i);
        displaced |= place->part == (gint)part && place->runs > replay->tallies[part].passes;
        found |= place->part == (gint)part && place->runs == trips;
    }
    return displaced && found;
}

/* The copies in a straight-line block are left to the check of source iterations. */
static gboolean check(const Replay *replay, const PaRuns *runs)
{
    const PaMap *map = replay->map;
    gboolean right = TRUE;
    guint checked = 0;
    for (guint i = 0; i < map->parts->len; i++) {
        const PaPart *part = PA_AT(map->parts, PaPart, i);
        const Tally *tally = &replay->tallies[i];
        if (part->kind == PA_PART_BLOCK || (part->twin >= 0 && part->twin < (gint)i))
            continue;
        PaCount count = count_of(runs, map, i);
        guint64 entries = true_entries(replay, i);
        checked += entries > 0;
        if (count.entries == entries &&
            (part->kind != PA_PART_LOOP || tally->irregular || trips_fit(tally, count.trips) ||
             is_counted_inside(replay, i, count.trips)))
            continue;
        g_printerr("part %u of %s: %" G_GUINT64_FORMAT " entries and %" G_GUINT64_FORMAT
                   " trips, but the steps show %" G_GUINT64_FORMAT " entries and %" G_GUINT64_FORMAT
                   " passes\n",
                   i, PA_AT(map->functions, PaFunction, part->function)->symbol, count.entries, count.trips,
                   entries, tally->passes);
        right = FALSE;
    }
    printf("%u\n", checked);
    return right;
}

int main(int argc, char **argv)
{
    g_autoptr(PaRuns) runs = runs_new();
    g_autoptr(GPtrArray) maps = g_ptr_array_new_with_free_func((GDestroyNotify)map_free);
    g_autoptr(GPtrArray) skipped = g_ptr_array_new_with_free_func(g_free);
    if (argc != 4 || !data_read_folder(argv[3], maps, runs, skipped, NULL) || maps->len != 1 ||
        runs->processes->len != 1)
        return 2;
    const PaMap *map = maps->pdata[0];
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(Place));
    g_autoptr(GHashTable) addresses = g_hash_table_new(NULL, NULL);
    g_autofree Tally *tallies = g_new0(Tally, map->parts->len);
    Replay replay = {map, places, addresses, tallies, 0};
    read_listing(&replay, argv[1]);
    for (guint i = 0; i < map->functions->len; i++)
        align(&replay, PA_AT(map->functions, PaFunction, i));
    for (guint i = 0; i < map->parts->len; i++)
        tallies[i].exits = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    take_steps(&replay, argv[2]);
    gboolean right = check(&replay, runs);
    for (guint i = 0; i < map->parts->len; i++)
        g_hash_table_unref(tallies[i].exits);
    return !right;
}
