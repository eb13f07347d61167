#include "format/files.h"

#include <glib/gstdio.h>
#include <string.h>

enum { LARGEST_TABLE_MB = 4 };

GMappedFile *files_map(const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    if (file && g_mapped_file_get_length(file) > G_MAXINT) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "%s: is larger than the limit of 2 GiB", path);
        return NULL;
    }
    return g_steal_pointer(&file);
}

char *files_read_table(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    gsize size = 0;
    GStatBuf status;
    if (g_stat(path, &status) == 0 && (status.st_size > LARGEST_TABLE_MB << 20 || S_ISCHR(status.st_mode))) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "%s: a table is a file of at most %d MB", path,
                    LARGEST_TABLE_MB);
        return NULL;
    }
    if (!g_file_get_contents(path, &text, &size, error))
        return NULL;
    if (strlen(text) != size) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
                    "%s:1: this is not UTF-8 text: save it as \"CSV UTF-8\"", path);
        return NULL;
    }
    return g_steal_pointer(&text);
}
