/* Shares out the time of one thread. The clock says how long each node was the innermost timed entry: the
 * holder. The untimed parts that ran meanwhile draw their time from it, and it keeps the rest. */
#ifndef PA_ANALYSIS_ACCOUNT_SPLIT_H
#define PA_ANALYSIS_ACCOUNT_SPLIT_H

#include "analysis/account_rates.h"

typedef struct {
    gint holder; /* a node */
    gint context;
    PaMethod method; /* PA_METHOD_TIMED for what the holder keeps */
    guint64 ns;
} AccountPortion;

/* Appends AccountPortions that add up to the time of the thread's nodes. */
void account_split(const AccountThread *view, const AccountTree *tree, const AccountRate *rates,
                   double cycle_ns, GArray *portions);

#endif
