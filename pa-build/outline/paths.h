/* One spelling for each source file, whichever of the compiler's outputs names it. */
#ifndef PA_OUTLINE_PATHS_H
#define PA_OUTLINE_PATHS_H

#include <glib.h>

typedef struct Paths Paths;

/* `directory` is where the compiler runs. */
Paths *paths_new(const char *directory);
void paths_free(Paths *paths);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Paths, paths_free)

/* Tells of a -fdebug-prefix-map or -ffile-prefix-map, whose argument is OLD=NEW. */
void paths_add_prefix_map(Paths *paths, const char *argument);

/* Tells of a folder that Fortran's `include` searches. */
void paths_add_include(Paths *paths, const char *folder);

/* The interned, absolute, canonical path of the file that the compiler calls `name`. */
const char *paths_resolve(Paths *paths, const char *name);

/* The same for a name in GCC's dumps and remarks, which prefix maps touch only at link time. */
const char *paths_resolve_unmapped(Paths *paths, const char *name);

/* The same for a name in LLVM's remarks, which leave out the folders that a path shares with the compile
 * folder. */
const char *paths_resolve_partial(Paths *paths, const char *name);

#endif
