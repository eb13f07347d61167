/* Names the time outside all loops. */
#ifndef PA_ANALYSIS_ACCOUNT_OUTSIDE_H
#define PA_ANALYSIS_ACCOUNT_OUTSIDE_H

#include "analysis/account_thread.h"

/* Appends PaOutsides for the `ns` that a thread spent in no part at all, and for its time in the runtime. */
void account_outside_add_thread(GArray *outside, const AccountThread *view, guint64 ns);

/* Adds the probed functions that ran in no loop, and leaves one element for each name, the longest first. */
void account_outside_finish(GArray *outside, const AccountTree *tree);

#endif
