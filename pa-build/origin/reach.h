/* Which members of a group can run after which, within one trip of the object loop around them. */
#ifndef PA_ORIGIN_REACH_H
#define PA_ORIGIN_REACH_H

#include "origin/survey.h"

typedef struct Reach Reach;

/* Sorts the members by rank. Returns NULL if they are too many or too far apart. */
Reach *reach_new(Survey *survey, Group *group);
void reach_free(Reach *reach);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reach, reach_free)

/* Whether a path leads from one member to another, given by their positions. */
gboolean reach_leads(const Reach *reach, guint from, guint to);
gboolean reach_either_way(const Reach *reach, guint a, guint b);

#endif
