/* Who calls whom: exact counts from the arcs, and times from the context tree. */
#ifndef PA_ANALYSIS_ACCOUNT_CALLS_H
#define PA_ANALYSIS_ACCOUNT_CALLS_H

#include "analysis/account_thread.h"

/* Appends a PaCall for each of the thread's arcs. */
void account_calls_add_thread(GArray *calls, const AccountThread *view);

/* Leaves one element for each caller and callee, and gives it its time. The contexts must have their totals.
 */
void account_calls_finish(GArray *calls, const AccountTree *tree);

#endif
