/* Tells the parts of one compiled copy of a source loop apart, by the work that they hold and by which can
 * run after which: pieces of a distributed loop, versions, and the body, peel, remainder and fallback of
 * each. */
#ifndef PA_ORIGIN_ROLES_H
#define PA_ORIGIN_ROLES_H

#include "origin/reach.h"

/* Puts the members that hold the same work and run in turn into one family, numbered by its first member. */
void roles_find_families(Group *group, const Reach *reach);

/* Sets the role, piece and copy of each member, once their factors are known. `reach` may be NULL. */
void roles_assign(Survey *survey, Group *group, const Reach *reach);

/* Where a nest was distributed, an inner loop can run all its iterations in several pieces of the outer one.
 */
void roles_inherit_pieces(Survey *survey);

#endif
