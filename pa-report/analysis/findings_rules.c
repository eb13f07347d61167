#include "analysis/findings_rules.h"

static const double LEAST_STAKE = 0.01; /* of the run */

Finding *rules_add(Case *c, double stake, const char *title, char *evidence, char *remedy)
{
    Finding finding = {c->loop, stake, title, NULL, NULL, c->loop->file, c->loop->first_line};
    gboolean with_others = stake > 1.001 * c->loop->time.self && stake <= 1.001 * c->all_seconds;
    finding.evidence = g_strconcat(
        evidence, with_others ? " The stake includes the loops unrolled or fused into it." : "", NULL);
    g_free(evidence);
    finding.remedy = remedy;
    g_array_append_val(c->findings, finding);
    return PA_AT(c->findings, Finding, c->findings->len - 1);
}

void rules_blame(Finding *finding, const ModelFile *file, guint line)
{
    if (file && line) {
        finding->file = file;
        finding->line = line;
    }
}

gboolean rules_matter(const Case *c, double stake)
{
    return stake > 0 && stake >= LEAST_STAKE * c->model->seconds;
}
