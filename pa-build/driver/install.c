#include "driver/install.h"

#include <libiberty/libiberty.h>
#include <string.h>

const char *install_program(void)
{
    g_autofree char *path = g_file_read_link("/proc/self/exe", NULL);
    return g_intern_string(path ? path : PA_BINDIR "/pa-build");
}

/* Where a folder that was configured as `configured` lies now. */
static const char *relocate(const char *configured)
{
    g_autofree char *moved = make_relative_prefix(install_program(), PA_BINDIR, configured);
    g_autofree char *folder = g_canonicalize_filename(moved ? moved : configured, NULL);
    return g_intern_string(folder);
}

const char *install_library_folder(void)
{
    return relocate(PA_PKGLIBDIR);
}

static gint compare_words(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

Words *install_list_tables(void)
{
    Words *names = words_new(NULL);
    g_autoptr(GDir) folder = g_dir_open(relocate(PA_PKGDATADIR "/tables"), 0, NULL);
    for (const char *file; folder && (file = g_dir_read_name(folder));) {
        if (!g_str_has_suffix(file, ".csv"))
            continue;
        g_autofree char *name = g_strndup(file, strlen(file) - strlen(".csv"));
        words_add(names, LIST(name));
    }
    g_array_sort(names, compare_words);
    return names;
}
