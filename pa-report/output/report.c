#include "output/report.h"

#include "output/callgrind.h"
#include "output/html.h"
#include "output/listing.h"
#include "output/stacks.h"
#include "output/trace.h"

static gboolean write_exports(const Model *model, const char *directory, GError **error)
{
    return !model->ran ||
           (callgrind_write(model, directory, error) && stacks_write(model, directory, error) &&
            (model->trace->len == 0 || trace_write(model, directory, error)));
}

gboolean report_write(const Model *model, const char *directory, const char *templates, GError **error)
{
    g_autoptr(GArray) findings = findings_collect(model);
    g_autofree guint *first = g_new0(guint, model->loops->len + 1), *next = g_new0(guint, findings->len + 1);
    for (guint number = findings->len; number > 0; number--) {
        guint id = PA_AT(findings, Finding, number - 1)->loop->id;
        next[number] = first[id];
        first[id] = number;
    }
    View view = {.model = model, .findings = findings, .first_finding = first, .next_finding = next},
         steady = view;
    steady.steady = TRUE;
    return html_write(&view, directory, templates, error) && listing_write(&view, directory, error) &&
           listing_write(&steady, directory, error) && write_exports(model, directory, error);
}

char *report_summary(const Model *model, const char *shown_directory)
{
    g_autoptr(GArray) findings = findings_collect(model);
    return listing_summary(&(View){.model = model, .findings = findings}, shown_directory);
}
