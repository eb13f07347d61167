#include "input/root.h"

#include <string.h>

const char *root_strip(const char *root, const char *path)
{
    gsize length = g_str_equal(root, "/") ? 0 : strlen(root);
    return *root && strncmp(root, path, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

static gboolean is_own(const char *path)
{
    return g_path_is_absolute(path) && !root_strip("/usr/include", path) && !root_strip("/usr/lib", path) &&
           !root_strip("/usr/local/include", path) && !root_strip("/opt", path);
}

/* The compiler may have read a preprocessed copy or LTO's byte code; then the files of its loops stand in. */
static void add_anchors(GPtrArray *anchors, const PaMap *map)
{
    for (guint f = 0; f < map->files->len; f++) {
        if (PA_AT(map->files, PaFile, f)->path == map->source && g_path_is_absolute(map->source)) {
            g_ptr_array_add(anchors, (gpointer)map->source);
            return;
        }
    }
    for (guint f = 0; f < map->files->len; f++)
        if (is_own(PA_AT(map->files, PaFile, f)->path))
            g_ptr_array_add(anchors, (gpointer)PA_AT(map->files, PaFile, f)->path);
}

/* Sources generated under /tmp must not make "/" the root of a project under /home. */
static const char *commonest_top(const GPtrArray *anchors)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    const char *best = "/";
    guint most = 0;
    for (guint i = 0; i < anchors->len; i++) {
        const char *path = anchors->pdata[i];
        const char *slash = strchr(path + 1, '/');
        g_autofree char *name = g_strndup(path, slash ? slash - path : 1);
        const char *top = g_intern_string(name);
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, top)) + 1;
        g_hash_table_insert(counts, (gpointer)top, GUINT_TO_POINTER(count));
        best = count > most ? top : best;
        most = MAX(most, count);
    }
    return best;
}

static char *widen(char *root, const char *path)
{
    char *wider = root ? root : g_path_get_dirname(path);
    while (!root_strip(wider, path)) {
        g_autofree char *narrow = wider;
        wider = g_path_get_dirname(narrow);
    }
    return wider;
}

/* With src/ beside include/, the root is the folder above both: that where the compiler ran, or one level up.
 */
static char *widen_to_project(char *root, const Profile *profile)
{
    g_autofree char *above = g_path_get_dirname(root);
    gboolean deep = strchr(above + 1, '/') != NULL;
    for (guint m = 0; m < profile->maps->len; m++) {
        const PaMap *map = PA_AT(profile->maps, PaMap, m);
        if (map->files->len && strlen(map->directory) > 1 && root_strip(map->directory, root)) {
            g_free(root);
            root = g_strdup(map->directory);
        }
        for (guint f = 0; deep && f < map->files->len; f++) {
            const char *path = PA_AT(map->files, PaFile, f)->path;
            if (is_own(path) && root_strip(above, path))
                root = widen(root, path);
        }
    }
    return root;
}

char *root_guess(const Profile *profile)
{
    g_autoptr(GPtrArray) anchors = g_ptr_array_new();
    for (guint m = 0; m < profile->maps->len; m++)
        add_anchors(anchors, PA_AT(profile->maps, PaMap, m));
    const char *top = commonest_top(anchors);
    char *root = NULL;
    for (guint i = 0; i < anchors->len; i++)
        if (root_strip(top, anchors->pdata[i]))
            root = widen(root, anchors->pdata[i]);
    return root ? widen_to_project(root, profile) : g_strdup("");
}
