/* Measures vector code that has no scalar code beside it: by the size of its elements, against the accesses
 * that the source has. The loop must be in the outline. */
#ifndef PA_ORIGIN_ELEMENTS_H
#define PA_ORIGIN_ELEMENTS_H

#include "origin/survey.h"

/* Whether a part accesses just the elements of one iteration. */
gboolean elements_fill_one_iteration(const Part *part);

/* Whether a part multiplies complex numbers. */
gboolean elements_are_complex(const Survey *survey, const Part *part);

/* The iterations in a trip of an object loop; 0 unless it is plain enough to tell. `real` says that its
 * elements are known not to be complex. */
guint elements_factor(const Survey *survey, const Part *part, gboolean real);

#endif
