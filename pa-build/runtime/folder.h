/* The data folder: the maps, and this process's file. No descriptor stays open, so a program may close them
 * all. Signals must be blocked in each call. */
#ifndef PA_RUNTIME_FOLDER_H
#define PA_RUNTIME_FOLDER_H

#include "format/data.h"
#include "runtime/sys.h"

/* Fixes the folder's absolute path. `linked` is the --data-dir of the first module that was seen, or NULL. */
void pa_folder_choose(const char *linked);

/* Appends `path`, which if relative is taken from where the process started. */
void pa_folder_append_absolute(char *buffer, size_t size, const char *path);

void pa_folder_store_maps(uint64_t build, const void *section, size_t size);

/* Starts a new file, whose first page is `header`. */
void pa_folder_create_run(PaRunHeader *header);

/* In the child of a fork, while `header` is still the parent's. The oldest ancestor's file then tells of
 * descendants that cannot write theirs, and only the first of them warns. */
void pa_folder_keep_ancestor(PaRunHeader *header);

/* Moves whole pages of private memory into the file, with their contents, and returns the first one's number
 * there. Returns 0 and leaves the memory as it is if the file cannot take them. */
uint32_t pa_folder_back(void *memory, size_t size);

/* One line on stderr. `detail` may be NULL. */
void pa_folder_warn(const char *message, const char *detail);

#endif
