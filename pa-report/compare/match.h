/* Finds each loop of one release in another, though lines moved, files or functions were renamed, or bodies
 * were edited. */
#ifndef PA_COMPARE_MATCH_H
#define PA_COMPARE_MATCH_H

#include "model/model.h"

/* Both are indexed by the id of a loop of the other release, and hold NULL where it has no partner. */
typedef struct {
    const ModelLoop **old_of, **new_of;
    gboolean *edited; /* by the id of a new loop: both texts are known, and they differ */
} Match;

Match *match_new(const Model *old, const Model *new);
void match_free(Match *match);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Match, match_free)

#endif
