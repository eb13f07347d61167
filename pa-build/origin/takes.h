/* What the ranges take: which source loops, instances and lines, and which parts their modes measure. */
#ifndef PA_ORIGIN_TAKES_H
#define PA_ORIGIN_TAKES_H

#include "origin/survey.h"

typedef struct Takes Takes;

/* Sets the range of each source loop. Where ranges overlap, the narrowest takes the code, and of equal ones
 * the first; a note in the map tells of a range that loses time by that. */
Takes *takes_new(PaMap *map, Sources *sources);
void takes_free(Takes *takes);

/* The range that holds a position or a call in its inline chain, or 0. Sets `found` to that position. */
guint takes_range_at(Takes *takes, const ObjectPlace *place, const ObjectPlace **found);

/* Whether a range holds the start of a source loop. */
gboolean takes_loops(const Takes *takes, guint range);

/* Sets the range of each instance of a function. */
void takes_mark_instances(Takes *takes, Survey *survey);

/* Settles which parts are probed. `parts` holds Part, each after its parent, and siblings in order. */
void takes_apply_modes(const Takes *takes, const GPtrArray *parts);

/* Sets `cuts` in the ranges. `compiled` is a set of the OutlineRoutine that have code. */
void takes_find_cuts(Takes *takes, GHashTable *compiled);

#endif
