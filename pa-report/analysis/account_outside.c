#include "analysis/account_outside.h"

#include "analysis/account_rates.h"

#include <string.h>

static void add(GArray *outside, const char *library, const char *function, guint64 ns, guint64 samples)
{
    PaOutside item = {g_intern_string(library ? library : ""), g_intern_string(function ? function : ""), ns,
                      samples};
    if (!*item.library && !*item.function)
        item.function = g_intern_static_string("(unknown code)");
    if (ns)
        g_array_append_val(outside, item);
}

void account_outside_add_thread(GArray *outside, const AccountThread *view, guint64 ns)
{
    double samples = 0, sampled_ns = 0;
    for (guint i = 0; i < view->hits->len; i++) {
        const AccountHit *hit = PA_AT(view->hits, AccountHit, i);
        samples += hit->part < 0 ? (double)hit->sample->samples : 0;
        sampled_ns += hit->part < 0 ? (double)hit->sample->ns : 0;
    }
    double scale = sampled_ns > 0 && account_rates_explain((AccountWeight){samples, sampled_ns}, (double)ns)
                       ? (double)ns / sampled_ns
                       : 1;
    guint64 left = ns;
    for (guint i = 0; i < view->hits->len; i++) {
        const AccountHit *hit = PA_AT(view->hits, AccountHit, i);
        if (hit->part >= 0)
            continue;
        /* Rounded up, so that rounding leaves nothing unnamed. */
        double wanted = (double)hit->sample->ns * scale + 1;
        guint64 taken = wanted < (double)left ? (guint64)wanted : left;
        add(outside, hit->sample->library, hit->sample->function, taken, hit->sample->samples);
        left -= taken;
    }
    add(outside, "", "(asleep, or not sampled)", left, 0);
    add(outside, "", "(the profiler)", view->thread->probe_ns, 0);
}

static gint compare_names(gconstpointer a, gconstpointer b)
{
    const PaOutside *left = a, *right = b;
    gint order = strcmp(left->library, right->library);
    return order ? order : strcmp(left->function, right->function);
}

static gint compare_times(gconstpointer a, gconstpointer b)
{
    const PaOutside *left = a, *right = b;
    return (left->ns < right->ns) - (left->ns > right->ns);
}

void account_outside_finish(GArray *outside, const AccountTree *tree)
{
    const GArray *contexts = tree->account->contexts;
    for (guint i = 1; i < contexts->len; i++) {
        const PaContext *context = PA_AT(contexts, PaContext, i);
        const PaFunction *function = tree->parts[context->part].function;
        if (PA_AT(tree->owners, AccountOwners, i)->loop < 0)
            add(outside, "", function ? function->name : "", context->self_ns, 0);
    }
    g_array_sort(outside, compare_names);
    guint length = 0;
    for (guint i = 0; i < outside->len; i++) {
        const PaOutside *item = PA_AT(outside, PaOutside, i);
        PaOutside *last = length ? PA_AT(outside, PaOutside, length - 1) : NULL;
        if (last && compare_names(last, item) == 0) {
            last->ns += item->ns;
            last->samples += item->samples;
        } else {
            *PA_AT(outside, PaOutside, length++) = *item;
        }
    }
    g_array_set_size(outside, length);
    g_array_sort(outside, compare_times);
}
