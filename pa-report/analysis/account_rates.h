/* What one untimed trip of each part takes, from the best evidence that all threads together give. */
#ifndef PA_ANALYSIS_ACCOUNT_RATES_H
#define PA_ANALYSIS_ACCOUNT_RATES_H

#include "analysis/account_thread.h"

/* Fewer samples than this say less than a model does. */
enum { ACCOUNT_ENOUGH_SAMPLES = 5 };

typedef struct {
    PaCost cost;
    double samples, sampled_ns, sampled_work; /* of untimed entries, and of the set-up of all */
    double setup_ns;                          /* what of `sampled_ns` was set-up */
    double untimed_work, untimed_entries;
    double timed_ns, timed_work, timed_entries;
    gboolean holds_others; /* its timed entries have untimed parts inside */
} AccountRate;

/* Adds a thread to `rates`, which has an element for each part. */
void account_rates_add(AccountRate *rates, const AccountThread *view);

/* PA_METHOD_SAMPLED or PA_METHOD_MODELLED. */
PaMethod account_rates_method(const AccountRate *rate);

/* The nanoseconds for a unit of untimed work, with its set-up; and the share of them that is set-up. */
double account_rates_ns(const AccountRate *rate, double cycle_ns);
double account_rates_setup(const AccountRate *rate, double cycle_ns);

#endif
