/* The folder that a command writes. Files are made in a staging folder and moved into place only when all are
 * whole, so a failure leaves the previous report as it was. A list of the files is kept in the folder; only
 * files on that list are ever deleted. */
#ifndef PA_OUTPUT_FOLDER_H
#define PA_OUTPUT_FOLDER_H

#include <glib.h>

typedef struct Folder Folder;

/* Makes `path` if need be. */
Folder *folder_begin(const char *path, GError **error);

/* The empty folder to write into: plain files only, no subfolders. */
const char *folder_staging(const Folder *folder);

/* Moves the files into place, and drops those of the previous report that were not written again. */
gboolean folder_commit(Folder *folder, GError **error);

/* Discards what was not committed. */
void folder_free(Folder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Folder, folder_free)

#endif
