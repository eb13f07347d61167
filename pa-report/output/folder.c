#include "output/folder.h"

#include "input/names.h"
#include "output/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define LIST_NAME ".pa-files"
#define STAGING_NAME ".pa-staging"

enum { FOLDER_MODE = 0777 };

struct Folder {
    char *path, *staging, *list;
    int lock; /* held on the folder itself, so that two reports cannot mix their files */
    gboolean made;
};

static gboolean fail(GError **error, const char *action, const char *path)
{
    int code = errno;
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(code), "cannot %s %s: %s", action, path,
                g_strerror(code));
    return FALSE;
}

static void remove_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_unlink(path);
}

static void remove_staging(const Folder *folder)
{
    if (g_file_test(folder->staging, G_FILE_TEST_IS_SYMLINK)) /* then what it leads to is not ours */
        return;
    g_autoptr(GPtrArray) names = names_in_folder(folder->staging);
    for (guint i = 0; i < names->len; i++)
        remove_file(folder->staging, names->pdata[i]);
    g_rmdir(folder->staging);
}

/* Each command keeps a list of its own, or `pa-report diff -o pa-results` would delete the report there. */
static char *list_name(void)
{
    const char *command = g_get_prgname() ? strchr(g_get_prgname(), ' ') : NULL;
    return command ? g_strconcat(LIST_NAME "-", command + 1, NULL) : g_strdup(LIST_NAME);
}

Folder *folder_begin(const char *path, GError **error)
{
    gboolean made = !g_file_test(path, G_FILE_TEST_EXISTS);
    int lock =
        g_mkdir_with_parents(path, FOLDER_MODE) == 0 ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (lock < 0) {
        fail(error, "make the folder", path);
        return NULL;
    }
    g_autoptr(Folder) folder = g_new(Folder, 1);
    *folder = (Folder){g_strdup(path), g_build_filename(path, STAGING_NAME, NULL), list_name(), lock, made};
    flock(lock, LOCK_EX);   /* some network file systems have no locks, and a report must work there too */
    remove_staging(folder); /* that of a run which was killed */
    if (g_mkdir(folder->staging, FOLDER_MODE) != 0) {
        fail(error, "write in", path);
        return NULL;
    }
    return g_steal_pointer(&folder);
}

const char *folder_staging(const Folder *folder)
{
    return folder->staging;
}

/* A rename within one folder fails only on a folder that is in the way, so look for those before the first.
 */
static gboolean check_room(const Folder *folder, const GPtrArray *names, GError **error)
{
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder->path, names->pdata[i], NULL);
        GStatBuf status;
        if (g_lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
            errno = EISDIR;
            return fail(error, "write", path);
        }
    }
    return TRUE;
}

static gboolean move_in(const Folder *folder, const char *name, GError **error)
{
    g_autofree char *from = g_build_filename(folder->staging, name, NULL);
    g_autofree char *to = g_build_filename(folder->path, name, NULL);
    return g_rename(from, to) == 0 || fail(error, "write", to);
}

static void drop_stale(const Folder *folder, const GPtrArray *names)
{
    g_autofree char *path = g_build_filename(folder->path, folder->list, NULL);
    g_autofree char *list = NULL;
    if (!g_file_get_contents(path, &list, NULL, NULL))
        return;
    g_auto(GStrv) old = g_strsplit(list, "\n", -1);
    for (char **name = old; *name; name++)
        if (**name && !strchr(*name, '/') && !names_contain(names, *name))
            remove_file(folder->path, *name);
}

gboolean folder_commit(Folder *folder, GError **error)
{
    g_autoptr(GPtrArray) names = names_in_folder(folder->staging);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < names->len; i++)
        g_string_append_printf(list, "%s\n", (const char *)names->pdata[i]);
    if (!check_room(folder, names, error) ||
        !sink_save(folder->staging, folder->list, list->str, list->len, error))
        return FALSE;
    for (guint i = 0; i < names->len; i++)
        if (!move_in(folder, names->pdata[i], error))
            return FALSE;
    drop_stale(folder, names);
    folder->made = FALSE;
    return move_in(folder, folder->list, error);
}

void folder_free(Folder *folder)
{
    if (!folder)
        return;
    remove_staging(folder);
    if (folder->made)
        g_rmdir(folder->path);
    close(folder->lock);
    g_free(folder->path);
    g_free(folder->staging);
    g_free(folder->list);
    g_free(folder);
}
