#include "analysis/account_method.h"

#include "analysis/account_rates.h"

#define NEARLY_ALL 0.98

/* A figure is modelled unless samples stand behind most of it. */
static PaMethod weaker_method(const guint64 *estimated_ns, guint64 ns, guint64 samples)
{
    gboolean sampled = estimated_ns[PA_METHOD_SAMPLED] > estimated_ns[PA_METHOD_MODELLED] ||
                       (samples >= ACCOUNT_ENOUGH_SAMPLES && estimated_ns[PA_METHOD_MODELLED] < ns / 2);
    return sampled ? PA_METHOD_SAMPLED : PA_METHOD_MODELLED;
}

static gboolean is_slight(const guint64 *estimated_ns, guint64 ns)
{
    return estimated_ns[PA_METHOD_SAMPLED] + estimated_ns[PA_METHOD_MODELLED] <= ns / 20;
}

void account_method_choose(PaPartAccount *part, const AccountEvidence *evidence)
{
    if (!part->entries && !part->trips && !part->total_ns && !part->setup_ns)
        return;
    gboolean covered = part->trips ? (double)evidence->measured_trips >= NEARLY_ALL * (double)part->trips
                                   : (double)part->measured_entries >= NEARLY_ALL * (double)part->entries;
    part->total_method = covered && is_slight(evidence->drawn_ns, part->total_ns)
                             ? PA_METHOD_TIMED
                             : weaker_method(evidence->drawn_ns, part->total_ns, part->samples);
    part->self_method = covered && is_slight(evidence->moved_ns, part->self_ns)
                            ? PA_METHOD_TIMED
                            : weaker_method(evidence->moved_ns, part->self_ns, part->samples);
    /* A holder that no sample hit keeps a sliver by the table, unless it slept. */
    if (!part->samples && part->self_ns < evidence->moved_ns[PA_METHOD_SAMPLED] / 20)
        part->self_method = PA_METHOD_MODELLED;
}
