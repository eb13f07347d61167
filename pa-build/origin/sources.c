#include "origin/sources.h"

#include <string.h>

enum { WHOLE_LINE = G_MAXINT };

typedef struct {
    const char *file;
    guint line, column;
    Source *source;
    const OutlinePlace *place;
} Position;

struct Sources {
    PaMap *map;
    GPtrArray *all;        /* Source */
    GHashTable *positions; /* a set of Position; the column WHOLE_LINE stands for a line */
    GHashTable *guesses;   /* a set of Position */
    GHashTable *symbols;   /* symbol -> OutlineRoutine */
    GPtrArray *routines;   /* OutlineRoutine, by file and first line */
};

static guint hash_position(gconstpointer key)
{
    const Position *position = key;
    return g_direct_hash(position->file) + position->line * 8191 + position->column;
}

static gboolean equal_positions(gconstpointer left, gconstpointer right)
{
    const Position *a = left, *b = right;
    return a->file == b->file && a->line == b->line && a->column == b->column;
}

static gboolean is_inside(const Source *inner, const Source *outer)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

/* Of two loops with code at one position, as where an inner loop is set up, the inner one has it. */
static void add_position(GHashTable *set, Position position)
{
    Position *known = g_hash_table_lookup(set, &position);
    if (!known)
        g_hash_table_add(set, g_memdup2(&position, sizeof position));
    else if (is_inside(position.source, known->source) && (position.place || !known->place))
        *known = position;
}

static Source *add_source(Sources *sources, const OutlineLoop *written, const char *function, Source *parent)
{
    Source *source = g_new(Source, 1);
    *source = (Source){.written = *written, .function = function, .parent = parent, .index = -1};
    g_ptr_array_add(sources->all, source);
    return source;
}

gboolean sources_is_directive(const Source *source, const OutlinePlace *place)
{
    return place->file == source->written.file && place->line < source->written.first_line;
}

static void add_written_loop(Sources *sources, const Outline *outline, const OutlineLoop *loop)
{
    const OutlineRoutine *routine = PA_AT(outline->routines, OutlineRoutine, loop->routine);
    Source *source =
        add_source(sources, loop, routine->name, loop->parent < 0 ? NULL : sources->all->pdata[loop->parent]);
    source->routine = routine;
    if (source->parent)
        source->parent->nests = TRUE;
    source->blind = loop->tests_first;
    add_position(sources->positions, (Position){loop->file, loop->line, loop->column, source, NULL});
    add_position(sources->positions, (Position){loop->file, loop->line, WHOLE_LINE, source, NULL});
    for (guint i = 0; i < loop->places->len; i++) {
        const OutlinePlace *place = PA_AT(loop->places, OutlinePlace, i);
        source->directed |= sources_is_directive(source, place);
        source->led = MAX(source->led, place->leading ? place->line : 0);
        source->blind &= !place->condition;
        add_position(sources->positions, (Position){place->file, place->line, place->column, source, place});
        add_position(sources->positions, (Position){place->file, place->line, WHOLE_LINE, source, NULL});
    }
}

static gint compare_with_line(const OutlineRoutine *routine, const char *file, guint line)
{
    if (routine->file != file)
        return g_strcmp0(routine->file, file);
    return (routine->first_line > line) - (routine->first_line < line);
}

static gint compare_routines(gconstpointer left, gconstpointer right)
{
    const OutlineRoutine *other = *(const OutlineRoutine *const *)right;
    return compare_with_line(*(const OutlineRoutine *const *)left, other->file, other->first_line);
}

Sources *sources_new(PaMap *map, const Outline *outline)
{
    Sources *sources = g_new(Sources, 1);
    *sources = (Sources){
        .map = map,
        .all = g_ptr_array_new_with_free_func(g_free),
        .positions = g_hash_table_new_full(hash_position, equal_positions, g_free, NULL),
        .guesses = g_hash_table_new_full(hash_position, equal_positions, g_free, NULL),
        .symbols = g_hash_table_new(g_str_hash, g_str_equal),
        .routines = g_ptr_array_new(),
    };
    for (guint i = 0; outline && i < outline->routines->len; i++) {
        OutlineRoutine *routine = PA_AT(outline->routines, OutlineRoutine, i);
        g_ptr_array_add(sources->routines, routine);
        for (guint s = 0; s < routine->symbols->len; s++)
            g_hash_table_insert(sources->symbols, g_array_index(routine->symbols, char *, s), routine);
    }
    g_ptr_array_sort(sources->routines, compare_routines);
    for (guint i = 0; outline && i < outline->loops->len; i++)
        add_written_loop(sources, outline, PA_AT(outline->loops, OutlineLoop, i));
    return sources;
}

void sources_free(Sources *sources)
{
    g_ptr_array_unref(sources->all);
    g_hash_table_unref(sources->positions);
    g_hash_table_unref(sources->guesses);
    g_hash_table_unref(sources->symbols);
    g_ptr_array_unref(sources->routines);
    g_free(sources);
}

const GPtrArray *sources_all(const Sources *sources)
{
    return sources->all;
}

Source *sources_find(const Sources *sources, const char *file, guint line, guint column,
                     const OutlinePlace **place)
{
    Position key = {.file = file, .line = line, .column = column};
    const Position *found = g_hash_table_lookup(sources->positions, &key);
    if (!found) {
        key.column = WHOLE_LINE;
        found = g_hash_table_lookup(sources->positions, &key);
    }
    *place = found ? found->place : NULL;
    return found ? found->source : NULL;
}

Source *sources_guess(Sources *sources, const ObjectPlace *place, const char *function, Source *parent)
{
    Position key = {.file = place->file, .line = place->line, .column = place->column};
    const Position *known = g_hash_table_lookup(sources->guesses, &key);
    if (known)
        return known->source;
    OutlineLoop written = {key.file, key.line, key.column, key.line, key.line, .routine = -1, .parent = -1};
    key.source = add_source(sources, &written, function, parent);
    key.source->flags = PA_LOOP_GUESSED;
    add_position(sources->guesses, key);
    key.column = WHOLE_LINE;
    add_position(sources->guesses, key);
    return key.source;
}

Source *sources_find_guess(const Sources *sources, const char *file, guint line)
{
    const Position *found =
        g_hash_table_lookup(sources->guesses, &(Position){.file = file, .line = line, .column = WHOLE_LINE});
    return found ? found->source : NULL;
}

const OutlineRoutine *sources_routine_named(const Sources *sources, const char *symbol)
{
    const OutlineRoutine *routine = g_hash_table_lookup(sources->symbols, symbol);
    const char *suffix = strchr(symbol, '.');
    if (routine || !suffix)
        return routine;
    g_autofree char *stem = g_strndup(symbol, suffix - symbol);
    return g_hash_table_lookup(sources->symbols, stem);
}

const OutlineRoutine *sources_routine_at(const Sources *sources, const char *file, guint line)
{
    enum { MOST_NESTED_ROUTINES = 256 };
    guint low = 0, high = sources->routines->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (compare_with_line(sources->routines->pdata[middle], file, line) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (guint back = 1; back <= low && back <= MOST_NESTED_ROUTINES; back++) {
        const OutlineRoutine *routine = sources->routines->pdata[low - back];
        if (routine->file != file)
            break;
        if (routine->last_line >= line)
            return routine;
    }
    return NULL;
}

gint sources_enter(Sources *sources, Source *source)
{
    if (source->index >= 0)
        return source->index;
    PaLoop loop = {
        .parent = source->parent ? sources_enter(sources, source->parent) : -1,
        .line = source->written.line,
        .column = source->written.column,
        .first_line = source->written.first_line,
        .last_line = source->written.last_line,
        .function = source->function,
        .flags = source->flags,
    };
    loop.file = map_add_file(sources->map, source->written.file);
    source->index = (gint)sources->map->loops->len;
    g_array_append_val(sources->map->loops, loop);
    return source->index;
}
