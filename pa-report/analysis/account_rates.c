#include "analysis/account_rates.h"

#include <math.h>

enum {
    TIMING_NS = 20,     /* what the probes add to a timed entry */
    MIN_TIMED_NS = 300, /* entries that are shorter on average are distorted by being timed */
    MOST_MISSED = 3,    /* samples' worth of time that code may take beyond those that hit it */
};

static void add_counts(AccountRate *rates, const AccountThread *view, gboolean has_clock)
{
    double life_ns = 0, sampled_ns = 0;
    for (guint i = 0; i < view->node_count; i++)
        life_ns += (double)view->nodes[i].ns;
    for (guint i = 0; i < view->thread->samples->len; i++)
        sampled_ns += (double)PA_AT(view->thread->samples, PaSample, i)->ns;
    for (guint i = 0; i < view->thread->counts->len; i++) {
        const PaCount *count = PA_AT(view->thread->counts, PaCount, i);
        if (view->parts[i] < 0)
            continue;
        AccountRate *rate = &rates[view->parts[i]];
        double untimed = (double)account_thread_untimed_work(count);
        double timed = (double)account_thread_timed_work(count);
        rate->untimed_work += untimed;
        rate->untimed_entries += (double)(count->entries - MIN(count->entries, count->measured_entries));
        rate->timed_work += timed;
        rate->timed_entries += (double)count->measured_entries;
        rate->room_ns += untimed > 0 ? life_ns : 0;
        rate->sampled_work += has_clock ? untimed : 0;
        rate->sampled_timed_work += has_clock ? timed : 0;
        rate->sample_ns = MAX(rate->sample_ns, view->samples ? sampled_ns / (double)view->samples : 0);
    }
}

static void add_weight(AccountWeight *weight, const AccountHit *hit)
{
    weight->samples += hit->share * (double)hit->sample->samples;
    weight->ns += hit->share * (double)hit->sample->ns;
}

static void add_hit(AccountRate *rates, const AccountThread *view, const AccountHit *hit)
{
    double ns = hit->share * (double)hit->sample->ns;
    if (hit->holder > 0) {
        AccountRate *holder = &rates[view->nodes[hit->holder].part];
        add_weight(&holder->held, hit);
        holder->own_ns += hit->own ? ns : 0;
    }
    if (!hit->own) {
        add_weight(&rates[hit->part].drawn, hit);
        rates[hit->part].setup_ns += hit->setup ? ns : 0;
    }
}

/* A thread that no sample hit counts too. Its clock gave each moment the same chance. */
void account_rates_add(AccountRate *rates, const AccountThread *view, gboolean has_clock)
{
    has_clock |= view->samples > 0;
    add_counts(rates, view, has_clock);
    for (guint i = 1; i < view->node_count; i++) {
        const AccountNode *node = &view->nodes[i];
        if (node->part >= 0) {
            rates[node->part].timed_ns += (double)node->ns;
            rates[node->part].sampled_timed_ns += has_clock ? (double)node->ns : 0;
        }
    }
    for (guint i = 0; i < view->thread->sightings->len; i++) {
        gint holder = account_thread_node(view, PA_AT(view->thread->sightings, PaSighting, i)->holder);
        if (holder > 0)
            rates[view->nodes[holder].part].holds_others = TRUE;
    }
    for (guint i = 0; i < view->hits->len; i++)
        add_hit(rates, view, PA_AT(view->hits, AccountHit, i));
}

gboolean account_rates_explain(AccountWeight weight, double ns)
{
    return weight.samples > 0 && ns <= weight.ns * (1.02 + 1 / sqrt(weight.samples));
}

gboolean account_rates_stays_awake(const AccountRate *rate)
{
    return rate->held.samples >= ACCOUNT_RICH && account_rates_explain(rate->held, rate->sampled_timed_ns);
}

/* The table counts code that branches skip. Samples that did not come set a limit to that. */
static double limit_table(const AccountRate *rate, double ns, double seen_ns, double work)
{
    return rate->sample_ns > 0 && work > 0 ? MIN(ns, (seen_ns + MOST_MISSED * rate->sample_ns) / work) : ns;
}

double account_rates_own_ns(const AccountRate *rate, double cycle_ns)
{
    double work = MAX(rate->sampled_timed_work, 1), ns = rate->cost.trip * cycle_ns;
    if (rate->held.samples >= ACCOUNT_RICH && rate->own_ns > 0)
        return rate->own_ns / work;
    return limit_table(rate, ns, rate->own_ns, rate->sampled_timed_work);
}

PaMethod account_rates_method(const AccountRate *rate)
{
    return rate->drawn.samples >= ACCOUNT_ENOUGH_SAMPLES ? PA_METHOD_SAMPLED : PA_METHOD_MODELLED;
}

/* The part's own timed entries know of cache misses and library calls, which a table does not. But one wait
 * for a core among them makes a rate for which the thread had no time. Returns 0 if they do not serve. */
static double timed_trip_ns(const AccountRate *rate)
{
    if (rate->holds_others || rate->timed_entries == 0 || rate->timed_ns < MIN_TIMED_NS * rate->timed_entries)
        return 0;
    double ns = (rate->timed_ns - TIMING_NS * rate->timed_entries) / rate->timed_work;
    return ns * rate->untimed_work <= 2 * rate->room_ns ? ns : 0;
}

static double modelled_setup_ns(const AccountRate *rate, double cycle_ns)
{
    double ns = rate->cost.setup * cycle_ns * rate->untimed_entries / MAX(rate->untimed_work, 1);
    return limit_table(rate, ns, rate->setup_ns, rate->sampled_work);
}

double account_rates_ns(const AccountRate *rate, double cycle_ns)
{
    if (account_rates_method(rate) == PA_METHOD_SAMPLED)
        return rate->drawn.ns / MAX(rate->sampled_work, 1);
    double ns = timed_trip_ns(rate);
    if (ns == 0)
        ns = limit_table(rate, rate->cost.trip * cycle_ns, rate->drawn.ns - rate->setup_ns,
                         rate->sampled_work);
    return ns + modelled_setup_ns(rate, cycle_ns);
}

double account_rates_setup(const AccountRate *rate, double cycle_ns)
{
    if (rate->untimed_work == 0)
        return 1;
    if (account_rates_method(rate) == PA_METHOD_SAMPLED)
        return rate->setup_ns / MAX(rate->drawn.ns, 1);
    return modelled_setup_ns(rate, cycle_ns) / account_rates_ns(rate, cycle_ns);
}
