/* Which processes loaded which maps, and which functions ran. */
#ifndef PA_INPUT_USAGE_H
#define PA_INPUT_USAGE_H

#include "input/profile.h"

typedef struct {
    gint last;     /* the last process that loaded it, or -1 */
    gboolean *ran; /* for each of its functions */
    /* A later process loaded another build of the same source and output, or another text of one of its
     * files. That file's path; NULL if the map is current. */
    const char *stale;
} MapUsage;

typedef struct {
    MapUsage *maps; /* for each of Profile.maps */
    guint count;
    GHashTable *by_id;
} Usage;

/* The profile must be settled, and keep its maps while the usage lives. */
Usage *usage_new(const Profile *profile);
void usage_free(Usage *usage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Usage, usage_free)

/* The index of a map in the profile, or -1. */
gint usage_find(const Usage *usage, guint64 id);

/* Drops the maps that no process loaded, and the instructions of functions that never ran. */
void usage_prune(Profile *profile);

#endif
