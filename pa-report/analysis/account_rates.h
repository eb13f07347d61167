/* What one untimed trip of each part takes, from the best evidence that all threads together give. */
#ifndef PA_ANALYSIS_ACCOUNT_RATES_H
#define PA_ANALYSIS_ACCOUNT_RATES_H

#include "analysis/account_thread.h"

enum {
    ACCOUNT_ENOUGH_SAMPLES = 5, /* fewer say less than a model does */
    ACCOUNT_RICH = 8,           /* a holder with this many samples is split by them */
};

typedef struct {
    double samples, ns;
} AccountWeight;

typedef struct {
    PaCost cost;
    double untimed_work, untimed_entries, timed_work, timed_entries, timed_ns;
    double room_ns;        /* the lives of the threads in which it has untimed work */
    gboolean holds_others; /* its timed entries have untimed parts inside */
    /* The rest covers only the threads that had a sampling clock. */
    AccountWeight drawn; /* by its untimed entries, and by the set-up of all */
    double setup_ns;     /* what of `drawn` was set-up */
    AccountWeight held;  /* while it was the holder */
    double own_ns;       /* what of `held` was its own code */
    double sampled_work, sampled_timed_work, sampled_timed_ns;
    double sample_ns; /* the most that a sample weighed in any of its threads, on average */
} AccountRate;

/* Adds a thread to `rates`, which has an element for each part. */
void account_rates_add(AccountRate *rates, const AccountThread *view, gboolean has_clock);

/* Whether samples explain a time, within their error. If not, the thread slept. */
gboolean account_rates_explain(AccountWeight weight, double ns);

/* Whether the samples of all threads show that a holder does not sleep. */
gboolean account_rates_stays_awake(const AccountRate *rate);

/* The nanoseconds that a holder's own code takes for a unit of timed work. */
double account_rates_own_ns(const AccountRate *rate, double cycle_ns);

/* PA_METHOD_SAMPLED or PA_METHOD_MODELLED. */
PaMethod account_rates_method(const AccountRate *rate);

/* The nanoseconds for a unit of untimed work, with its set-up; and the share of them that is set-up. */
double account_rates_ns(const AccountRate *rate, double cycle_ns);
double account_rates_setup(const AccountRate *rate, double cycle_ns);

#endif
