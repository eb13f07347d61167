#include "input/data.h"

#include "format/data.h"
#include "format/map.h"
#include "format/record.h"
#include "input/data_run.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#define MAX_FILE_SIZE (G_GINT64_CONSTANT(4) << 30)

typedef struct {
    GPtrArray *maps;
    PaRuns *runs;
    GHashTable *builds; /* the ids in `runs` */
    DataContext context;
} Reader;

static GBytes *read_file(const char *path, GError **error)
{
    GStatBuf status;
    const char *cause = g_stat(path, &status) != 0       ? g_strerror(errno)
                        : !S_ISREG(status.st_mode)       ? "it is not a plain file"
                        : status.st_size > MAX_FILE_SIZE ? "it is larger than 4 GiB"
                                                         : NULL;
    if (cause) {
        g_set_error_literal(error, RECORD_ERROR, RECORD_ERROR_DAMAGED, cause);
        return NULL;
    }
    char *bytes = NULL;
    gsize size = 0;
    return g_file_get_contents(path, &bytes, &size, error) ? g_bytes_new_take(bytes, size) : NULL;
}

static gboolean read_maps(Reader *reader, const char *name, GBytes *bytes, GError **error)
{
    G_STATIC_ASSERT(sizeof(PaLoaded) == sizeof(guint64));
    g_autoptr(GPtrArray) maps = g_ptr_array_new_with_free_func((GDestroyNotify)map_free);
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(PaLoaded));
    if (!map_decode_new(bytes, reader->context.maps, ids, maps, error))
        return FALSE;
    if (!ids->len) {
        g_set_error_literal(error, RECORD_ERROR, RECORD_ERROR_DAMAGED, "it holds no map");
        return FALSE;
    }
    for (guint i = 0; i < maps->len; i++) {
        PaMap *map = maps->pdata[i];
        if (g_hash_table_contains(reader->context.maps, &map->id)) {
            map_free(map);
        } else {
            g_hash_table_insert(reader->context.maps, &map->id, map);
            g_ptr_array_add(reader->maps, map);
        }
    }
    g_ptr_array_set_free_func(maps, NULL);
    PaBuild build = {g_ascii_strtoull(name, NULL, 16), g_steal_pointer(&ids)};
    if (g_hash_table_add(reader->builds, g_memdup2(&build.id, sizeof build.id)))
        g_array_append_val(reader->runs->builds, build);
    else
        g_array_unref(build.maps);
    return TRUE;
}

static gboolean read_entry(Reader *reader, const char *path, const char *name, GError **error)
{
    gboolean is_map = g_str_has_suffix(name, PA_MAP_SUFFIX);
    if (!is_map && !g_str_has_suffix(name, PA_RUN_SUFFIX)) {
        g_set_error_literal(error, RECORD_ERROR, RECORD_ERROR_DAMAGED, "it is not a data file");
        return FALSE;
    }
    g_autoptr(GBytes) bytes = read_file(path, error);
    if (!bytes)
        return FALSE;
    if (is_map)
        return read_maps(reader, name, bytes, error);
    PaProcess process;
    if (!data_run_decode(bytes, &reader->context, &process, error))
        return FALSE;
    g_array_append_val(reader->runs->processes, process);
    return TRUE;
}

/* The maps come first, since the runs refer to them. */
static gint compare_names(gconstpointer a, gconstpointer b)
{
    const char *left = *(const char *const *)a, *right = *(const char *const *)b;
    gint order = g_str_has_suffix(right, PA_MAP_SUFFIX) - g_str_has_suffix(left, PA_MAP_SUFFIX);
    return order ? order : strcmp(left, right);
}

static gint compare_starts(gconstpointer a, gconstpointer b)
{
    const PaProcess *left = a, *right = b;
    return (left->start > right->start) - (left->start < right->start);
}

static GPtrArray *list_names(const char *folder, GError **error)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, error);
    if (!listing)
        return NULL;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    /* A hidden file is a map that is still being written, or the file system's own. */
    for (const char *name; (name = g_dir_read_name(listing));)
        if (*name != '.')
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, compare_names);
    return names;
}

gboolean data_read_folder(const char *folder, GPtrArray *maps, PaRuns *runs, GPtrArray *skipped,
                          GError **error)
{
    g_autoptr(GPtrArray) names = list_names(folder, error);
    if (!names)
        return FALSE;
    g_autoptr(GHashTable) known = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) builds = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(DataSymbols) symbols = data_symbols_new();
    for (guint i = 0; i < maps->len; i++)
        g_hash_table_insert(known, &((PaMap *)maps->pdata[i])->id, maps->pdata[i]);
    for (guint i = 0; i < runs->builds->len; i++)
        g_hash_table_add(builds, g_memdup2(&PA_AT(runs->builds, PaBuild, i)->id, sizeof(guint64)));

    Reader reader = {maps, runs, builds, {known, maps, symbols}};
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        g_autoptr(GError) cause = NULL;
        if (!read_entry(&reader, path, names->pdata[i], &cause))
            g_ptr_array_add(skipped, g_strdup_printf("%s is skipped: %s", path, cause->message));
    }
    g_array_sort(runs->processes, compare_starts);
    return TRUE;
}
