#include "outline/outline.h"

#include "format/record.h"

#include <string.h>

static const RecordField place_fields[] = {
    RECORD_FIELD(OutlinePlace, file, RECORD_STRING),  RECORD_FIELD(OutlinePlace, line, RECORD_UINT),
    RECORD_FIELD(OutlinePlace, column, RECORD_UINT),  RECORD_FIELD(OutlinePlace, condition, RECORD_BOOL),
    RECORD_FIELD(OutlinePlace, in_body, RECORD_BOOL), RECORD_FIELD(OutlinePlace, leading, RECORD_BOOL),
    RECORD_FIELD(OutlinePlace, loads, RECORD_UINT),   RECORD_FIELD(OutlinePlace, stores, RECORD_UINT),
};
static const RecordType place_type = RECORD_TYPE("place", OutlinePlace, place_fields);

static const RecordField loop_fields[] = {
    RECORD_FIELD(OutlineLoop, file, RECORD_STRING),
    RECORD_FIELD(OutlineLoop, line, RECORD_UINT),
    RECORD_FIELD(OutlineLoop, column, RECORD_UINT),
    RECORD_FIELD(OutlineLoop, first_line, RECORD_UINT),
    RECORD_FIELD(OutlineLoop, last_line, RECORD_UINT),
    RECORD_INDEX_OF(OutlineLoop, routine, Outline, routines),
    RECORD_INDEX_OF(OutlineLoop, parent, Outline, loops),
    RECORD_FIELD(OutlineLoop, tests_first, RECORD_BOOL),
    RECORD_FIELD(OutlineLoop, count, RECORD_UINT),
    RECORD_FIELD(OutlineLoop, always, RECORD_BOOL),
    RECORD_LIST_OF(OutlineLoop, places, place_type),
};
static const RecordType loop_type = RECORD_TYPE("loop", OutlineLoop, loop_fields);

static const RecordField symbol_fields[] = {{.name = "name", .kind = RECORD_STRING}};
static const RecordType symbol_type = RECORD_TYPE("symbol", const char *, symbol_fields);

static const RecordField routine_fields[] = {
    RECORD_FIELD(OutlineRoutine, name, RECORD_STRING),
    RECORD_FIELD(OutlineRoutine, module, RECORD_STRING),
    RECORD_FIELD(OutlineRoutine, file, RECORD_STRING),
    RECORD_FIELD(OutlineRoutine, first_line, RECORD_UINT),
    RECORD_FIELD(OutlineRoutine, last_line, RECORD_UINT),
    RECORD_FIELD(OutlineRoutine, fortran, RECORD_BOOL),
    RECORD_FIELD(OutlineRoutine, has_complex, RECORD_BOOL),
    RECORD_LIST_OF(OutlineRoutine, symbols, symbol_type),
};
static const RecordType routine_type = RECORD_TYPE("routine", OutlineRoutine, routine_fields);

static const RecordField outline_fields[] = {
    RECORD_LIST_OF(Outline, routines, routine_type),
    RECORD_LIST_OF(Outline, loops, loop_type),
    RECORD_LIST_OF(Outline, noreturn, symbol_type),
};
static const RecordType outline_type = RECORD_TYPE("outline", Outline, outline_fields);

Outline *outline_new(void)
{
    Outline *outline = g_new0(Outline, 1);
    record_init(&outline_type, outline);
    outline->routine_index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    outline->loop_index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return outline;
}

void outline_free(Outline *outline)
{
    if (!outline)
        return;
    record_clear(&outline_type, outline);
    g_hash_table_unref(outline->routine_index);
    g_hash_table_unref(outline->loop_index);
    g_free(outline);
}

/* The index under `key`, which this takes. A key that is new gets `fresh`. */
static guint claim(GHashTable *index, char *key, guint fresh)
{
    gpointer value = NULL;

    if (g_hash_table_lookup_extended(index, key, NULL, &value)) {
        g_free(key);
        return GPOINTER_TO_UINT(value);
    }
    g_hash_table_insert(index, key, GUINT_TO_POINTER(fresh));
    return fresh;
}

/* Instances may differ in their first statement, but all end at one brace, or else share the first. */
static guint find_routine(Outline *outline, const OutlineRoutine *routine)
{
    const char *name = routine->name;
    g_autofree char *by_first =
        g_strdup_printf("%p %p %u-", (void *)name, (void *)routine->file, routine->first_line);
    char *by_last = g_strdup_printf("%p %p -%u", (void *)name, (void *)routine->file, routine->last_line);
    gpointer value = GUINT_TO_POINTER(outline->routines->len);

    if (g_hash_table_contains(outline->routine_index, by_first))
        value = g_hash_table_lookup(outline->routine_index, by_first);
    guint index = claim(outline->routine_index, by_last, GPOINTER_TO_UINT(value));
    claim(outline->routine_index, g_steal_pointer(&by_first), index);
    return index;
}

gint outline_add_routine(Outline *outline, const OutlineRoutine *routine)
{
    guint index = find_routine(outline, routine);

    if (index == outline->routines->len) {
        OutlineRoutine added = *routine;
        added.symbols = g_array_new(FALSE, FALSE, sizeof(const char *));
        g_array_append_val(outline->routines, added);
    }
    OutlineRoutine *known = &g_array_index(outline->routines, OutlineRoutine, index);
    known->first_line = MIN(known->first_line, routine->first_line);
    known->last_line = MAX(known->last_line, routine->last_line);
    known->has_complex |= routine->has_complex;
    for (guint i = 0; i < routine->symbols->len; i++) {
        const char *symbol = g_array_index(routine->symbols, const char *, i);
        if (g_hash_table_add(outline->routine_index, g_strdup_printf("%p of %u", (void *)symbol, index)))
            g_array_append_val(known->symbols, symbol);
    }
    return (gint)index;
}

gint outline_compare_places(gconstpointer a, gconstpointer b)
{
    const OutlinePlace *left = a;
    const OutlinePlace *right = b;

    if (left->file != right->file)
        return strcmp(left->file, right->file);
    if (left->line != right->line)
        return left->line < right->line ? -1 : 1;
    return (left->column > right->column) - (left->column < right->column);
}

static void merge_places(GArray *places, const GArray *more)
{
    guint kept = 0;

    g_array_append_vals(places, more->data, more->len);
    g_array_sort(places, outline_compare_places);
    for (guint i = 0; i < places->len; i++) {
        const OutlinePlace *place = &g_array_index(places, OutlinePlace, i);
        OutlinePlace *last = kept ? &g_array_index(places, OutlinePlace, kept - 1) : NULL;
        if (!last || outline_compare_places(last, place) != 0) {
            g_array_index(places, OutlinePlace, kept++) = *place;
            continue;
        }
        last->condition |= place->condition;
        last->in_body |= place->in_body;
        last->leading &= place->leading;
        last->loads = MAX(last->loads, place->loads);
        last->stores = MAX(last->stores, place->stores);
    }
    g_array_set_size(places, kept);
}

gint outline_add_loop(Outline *outline, const OutlineLoop *loop)
{
    char *key = g_strdup_printf("%p %u:%u", (void *)loop->file, loop->line, loop->column);
    guint index = claim(outline->loop_index, key, outline->loops->len);

    if (index == outline->loops->len) {
        OutlineLoop added = *loop;
        added.places = g_array_new(FALSE, FALSE, sizeof(OutlinePlace));
        g_array_append_val(outline->loops, added);
    }
    OutlineLoop *known = &g_array_index(outline->loops, OutlineLoop, index);
    known->first_line = MIN(known->first_line, loop->first_line);
    known->last_line = MAX(known->last_line, loop->last_line);
    known->tests_first |= loop->tests_first;
    known->count = known->count == loop->count ? loop->count : 0;
    known->always &= loop->always;
    merge_places(known->places, loop->places);
    return (gint)index;
}

GBytes *outline_encode(const Outline *outline)
{
    GByteArray *bytes = g_byte_array_new();
    record_encode(&outline_type, outline, bytes);
    return g_byte_array_free_to_bytes(bytes);
}

static void merge_outline(Outline *outline, const Outline *other)
{
    g_autofree gint *routines = g_new0(gint, other->routines->len + 1);
    g_autofree gint *loops = g_new0(gint, other->loops->len + 1);

    g_array_append_vals(outline->noreturn, other->noreturn->data, other->noreturn->len);
    for (guint i = 0; i < other->routines->len; i++)
        routines[i] = outline_add_routine(outline, &g_array_index(other->routines, OutlineRoutine, i));
    for (guint i = 0; i < other->loops->len; i++) {
        OutlineLoop loop = g_array_index(other->loops, OutlineLoop, i);
        loop.routine = loop.routine < 0 ? -1 : routines[loop.routine];
        loop.parent = loop.parent < 0 || loop.parent >= (gint)i ? -1 : loops[loop.parent];
        loops[i] = outline_add_loop(outline, &loop);
    }
}

gboolean outline_decode(Outline *outline, GBytes *bytes, GError **error)
{
    Outline other = {0};
    gsize size = 0;
    const guint8 *data = g_bytes_get_data(bytes, &size);
    gboolean decoded = record_decode(&outline_type, &other, data, size, error);

    if (decoded)
        merge_outline(outline, &other);
    record_clear(&outline_type, &other);
    return decoded;
}
