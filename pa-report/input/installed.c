#include "input/installed.h"

#include <glib.h>

char *installed_path(const char *name)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *path = g_build_filename(program ? program : "/", "../../share/pa-profiling", name, NULL);
    return g_canonicalize_filename(path, NULL);
}
