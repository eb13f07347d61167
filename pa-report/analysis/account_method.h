/* Names the method of a part's times, by where most of them came from. */
#ifndef PA_ANALYSIS_ACCOUNT_METHOD_H
#define PA_ANALYSIS_ACCOUNT_METHOD_H

#include "analysis/account.h"

/* The arrays go by PaMethod. */
typedef struct {
    guint64 measured_trips;
    guint64 drawn_ns[PA_METHOD_MODELLED + 1]; /* by its untimed entries */
    guint64 moved_ns[PA_METHOD_MODELLED + 1]; /* into and out of its self time */
} AccountEvidence;

/* Sets `self_method` and `total_method` of a part whose counts, times and samples are summed. */
void account_method_choose(PaPartAccount *part, const AccountEvidence *evidence);

#endif
