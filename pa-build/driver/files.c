#include "driver/files.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

gboolean files_fail(GError **error, const char *action, const char *subject)
{
    g_set_error(error, DRIVER_ERROR, 1, "cannot %s %s: %s", action, subject, g_strerror(errno));
    return FALSE;
}

void files_remove_output(const char *path)
{
    struct stat status;
    if (path && !g_str_equal(path, "-") && lstat(path, &status) == 0 && S_ISREG(status.st_mode))
        unlink(path);
}

gboolean files_write(const char *path, const char *data, gsize size, gboolean append, GError **error)
{
    FILE *file = g_str_equal(path, "-") ? stdout : fopen(path, append ? "ae" : "we");
    if (!file)
        return files_fail(error, "write", path);
    gboolean written = !size || fwrite(data, 1, size, file) == size; /* an empty mapping is NULL */
    written &= (file == stdout ? fflush(file) : fclose(file)) == 0;
    return written || files_fail(error, "write", path);
}

gboolean files_copy(const char *source, const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(source, FALSE, error);
    return file &&
           files_write(path, g_mapped_file_get_contents(file), g_mapped_file_get_length(file), FALSE, error);
}
