/* Checks that each trip of a group's object loops begins an iteration, and that no other pass does. */
#ifndef PA_ORIGIN_PASSES_H
#define PA_ORIGIN_PASSES_H

#include "origin/survey.h"

/* Whether the code leaves that in doubt. Needs the roles and the heads. */
gboolean passes_miscount(const Survey *survey, const Group *group);

#endif
