#include "output/site.h"

#include "input/installed.h"
#include "output/sink.h"

static gboolean is_asset(const char *name)
{
    return g_regex_match_simple("\\.(css|js|svg|png|jpe?g|woff2)$", name, G_REGEX_CASELESS, 0);
}

static gboolean copy_assets(const char *from, const char *to, GError **error)
{
    g_autoptr(GDir) folder = g_dir_open(from, 0, error);
    if (!folder)
        return FALSE;
    for (const char *name = g_dir_read_name(folder); name; name = g_dir_read_name(folder)) {
        g_autofree char *path = g_build_filename(from, name, NULL);
        g_autofree char *bytes = NULL;
        gsize length = 0;
        if (is_asset(name) &&
            !(g_file_get_contents(path, &bytes, &length, error) && sink_save(to, name, bytes, length, error)))
            return FALSE;
    }
    return TRUE;
}

Site *site_open(const char *directory, const char *title, const char *overrides, GError **error)
{
    g_autofree char *installed = installed_path("templates");
    if (!copy_assets(installed, directory, error) ||
        (overrides && !copy_assets(overrides, directory, error))) {
        g_prefix_error(error, "templates: ");
        return NULL;
    }
    g_autofree char *standard = g_build_filename(installed, "page.xsl", NULL);
    g_autofree char *own = overrides ? g_build_filename(overrides, "page.xsl", NULL) : NULL;
    const char *paths[] = {standard, own && g_file_test(own, G_FILE_TEST_EXISTS) ? own : NULL, NULL};
    Stylesheet *stylesheet = stylesheet_load(paths, error);
    if (!stylesheet)
        return NULL;
    Site *site = g_new(Site, 1);
    *site = (Site){g_strdup(directory), g_strdup(title), stylesheet, g_ptr_array_new_with_free_func(g_free)};
    return site;
}

void site_free(Site *site)
{
    stylesheet_free(site->stylesheet);
    g_ptr_array_unref(site->menu);
    g_free(site->directory);
    g_free(site->title);
    g_free(site);
}

void site_add_menu(Site *site, const char *label, const char *link)
{
    g_ptr_array_add(site->menu, g_strdup(label));
    g_ptr_array_add(site->menu, g_strdup(link));
}
