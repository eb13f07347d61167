#include "analysis/account_rates.h"

enum {
    /* Much of a shorter thread's life lies after its last sample, so its samples understate. */
    MIN_THREAD_SAMPLES = 4,
    TIMING_NS = 20,     /* what the probes add to a timed entry */
    MIN_TIMED_NS = 300, /* entries that are shorter on average are distorted by being timed */
};

static void note_holder(AccountRate *rates, const AccountThread *view, gint holder)
{
    if (holder > 0)
        rates[view->nodes[holder].part].holds_others = TRUE;
}

void account_rates_add(AccountRate *rates, const AccountThread *view)
{
    const PaThread *thread = view->thread;
    gboolean sampled = view->samples >= MIN_THREAD_SAMPLES;
    for (guint i = 0; i < thread->counts->len; i++) {
        const PaCount *count = PA_AT(thread->counts, PaCount, i);
        if (view->parts[i] < 0)
            continue;
        AccountRate *rate = &rates[view->parts[i]];
        rate->sampled_work += sampled ? (double)account_thread_untimed_work(count) : 0;
        rate->untimed_work += (double)account_thread_untimed_work(count);
        rate->untimed_entries += (double)(count->entries - MIN(count->entries, count->measured_entries));
        rate->timed_work += (double)account_thread_timed_work(count);
        rate->timed_entries += (double)count->measured_entries;
    }
    for (guint i = 1; i < view->node_count; i++)
        if (view->nodes[i].part >= 0)
            rates[view->nodes[i].part].timed_ns += (double)view->nodes[i].ns;
    for (guint i = 0; i < thread->sightings->len; i++)
        note_holder(rates, view, account_thread_node(view, PA_AT(thread->sightings, PaSighting, i)->holder));
    for (guint i = 0; i < view->hits->len; i++) {
        const AccountHit *hit = PA_AT(view->hits, AccountHit, i);
        if (hit->own || !sampled)
            continue;
        rates[hit->part].samples += hit->share * (double)hit->sample->samples;
        rates[hit->part].sampled_ns += hit->share * (double)hit->sample->ns;
        rates[hit->part].setup_ns += hit->setup ? hit->share * (double)hit->sample->ns : 0;
    }
}

PaMethod account_rates_method(const AccountRate *rate)
{
    return rate->samples >= ACCOUNT_ENOUGH_SAMPLES ? PA_METHOD_SAMPLED : PA_METHOD_MODELLED;
}

static double modelled_setup_ns(const AccountRate *rate, double cycle_ns)
{
    return rate->cost.setup * cycle_ns * rate->untimed_entries / MAX(rate->untimed_work, 1);
}

double account_rates_ns(const AccountRate *rate, double cycle_ns)
{
    if (account_rates_method(rate) == PA_METHOD_SAMPLED)
        return rate->sampled_ns / MAX(rate->sampled_work, 1);
    double ns = rate->cost.trip * cycle_ns;
    /* The part's own timed entries know of cache misses and library calls, which a table does not. */
    if (!rate->holds_others && rate->timed_entries > 0 &&
        rate->timed_ns >= MIN_TIMED_NS * rate->timed_entries)
        ns = (rate->timed_ns - TIMING_NS * rate->timed_entries) / rate->timed_work;
    return ns + modelled_setup_ns(rate, cycle_ns);
}

double account_rates_setup(const AccountRate *rate, double cycle_ns)
{
    if (rate->untimed_work == 0)
        return 1;
    if (account_rates_method(rate) == PA_METHOD_SAMPLED)
        return rate->setup_ns / MAX(rate->sampled_ns, 1);
    return modelled_setup_ns(rate, cycle_ns) / account_rates_ns(rate, cycle_ns);
}
