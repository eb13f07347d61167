#include "outline/paths.h"

#include <stdlib.h>
#include <string.h>

struct Paths {
    char *directory;
    GPtrArray *olds, *news; /* the two sides of each prefix map */
    GPtrArray *includes;
    GHashTable *resolved, *opened, *partial; /* name -> interned path */
};

Paths *paths_new(const char *directory)
{
    Paths *paths = g_new0(Paths, 1);
    paths->directory = g_canonicalize_filename(directory, NULL);
    paths->olds = g_ptr_array_new_with_free_func(g_free);
    paths->news = g_ptr_array_new_with_free_func(g_free);
    paths->includes = g_ptr_array_new_with_free_func(g_free);
    paths->resolved = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    paths->opened = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    paths->partial = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return paths;
}

void paths_free(Paths *paths)
{
    if (!paths)
        return;
    g_free(paths->directory);
    g_ptr_array_unref(paths->olds);
    g_ptr_array_unref(paths->news);
    g_ptr_array_unref(paths->includes);
    g_hash_table_unref(paths->resolved);
    g_hash_table_unref(paths->opened);
    g_hash_table_unref(paths->partial);
    g_free(paths);
}

void paths_add_prefix_map(Paths *paths, const char *argument)
{
    const char *equals = strrchr(argument, '=');
    if (!equals)
        return; /* the compiler refuses it */
    g_ptr_array_add(paths->olds, g_strndup(argument, equals - argument));
    g_ptr_array_add(paths->news, g_strdup(equals + 1));
    g_hash_table_remove_all(paths->resolved);
}

static char *make_absolute(const Paths *paths, const char *name)
{
    return g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(paths->directory, name, NULL);
}

void paths_add_include(Paths *paths, const char *folder)
{
    g_ptr_array_add(paths->includes, make_absolute(paths, folder));
    g_hash_table_remove_all(paths->resolved);
    g_hash_table_remove_all(paths->opened);
}

static const char *real_path(const char *path)
{
    char *real = realpath(path, NULL);
    const char *interned = g_intern_string(real);
    free(real);
    return interned;
}

/* The file that a name with no prefix map in it stands for, or NULL if there is none. */
static const char *find_file(const Paths *paths, const char *name)
{
    g_autofree char *absolute = make_absolute(paths, name);
    const char *found = real_path(absolute);

    /* gfortran names an included file as the source spells it, and DWARF puts the compile folder before that.
     */
    gsize length = strlen(paths->directory);
    if (g_str_has_prefix(name, paths->directory) && name[length] == '/')
        name += length + 1;
    for (guint i = 0; !found && !g_path_is_absolute(name) && i < paths->includes->len; i++) {
        g_autofree char *included = g_build_filename(paths->includes->pdata[i], name, NULL);
        found = real_path(included);
    }
    return found;
}

/* `name` before map `index` was applied, or NULL if that map cannot have made it. */
static char *undo_map(const Paths *paths, guint index, const char *name)
{
    const char *new = paths->news->pdata[index];
    if (!g_str_has_prefix(name, new))
        return NULL;

    const char *rest = name + strlen(new);
    if (*new &&*rest &&*rest != '/' && !g_str_has_suffix(new, "/"))
        return NULL;
    return g_build_filename(paths->olds->pdata[index], rest, NULL);
}

/* A file that exists wins. One that does not, as `#line` may name, still gets one spelling. */
static const char *resolve(const Paths *paths, const char *name, gboolean mapped)
{
    g_autofree char *guess = NULL;
    const char *plain = find_file(paths, name);

    if (plain && !mapped)
        return plain;
    for (guint maps = paths->olds->len; maps-- > 0;) {
        g_autofree char *before = undo_map(paths, maps, name);
        const char *found = before ? find_file(paths, before) : NULL;
        if (found)
            return found;
        if (!guess && *(const char *)paths->news->pdata[maps])
            guess = g_steal_pointer(&before);
    }
    if (plain)
        return plain;
    g_autofree char *canonical = g_canonicalize_filename(guess ? guess : name, paths->directory);
    return g_intern_string(canonical);
}

static const char *resolve_once(const Paths *paths, GHashTable *known, const char *name, gboolean mapped)
{
    const char *path = g_hash_table_lookup(known, name);
    if (!path) {
        path = resolve(paths, name, mapped);
        g_hash_table_insert(known, g_strdup(name), (gpointer)path);
    }
    return path;
}

const char *paths_resolve(Paths *paths, const char *name)
{
    return resolve_once(paths, paths->resolved, name, TRUE);
}

const char *paths_resolve_unmapped(Paths *paths, const char *name)
{
    return resolve_once(paths, paths->opened, name, FALSE);
}

const char *paths_resolve_partial(Paths *paths, const char *name)
{
    const char *path = g_hash_table_lookup(paths->partial, name);
    if (path)
        return path;

    g_autofree char *folder = g_strdup(paths->directory);
    path = paths_resolve(paths, name);
    for (char *slash; !g_file_test(path, G_FILE_TEST_EXISTS) && (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        g_autofree char *above = g_strconcat(folder, "/", name, NULL);
        const char *found = real_path(above);
        path = found ? found : path;
    }
    g_hash_table_insert(paths->partial, g_strdup(name), (gpointer)path);
    return path;
}
