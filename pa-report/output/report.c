#include "output/report.h"

#include "output/callgrind.h"
#include "output/html.h"
#include "output/listing.h"
#include "output/stacks.h"
#include "output/trace.h"

typedef struct {
    const View *view;
    const char *directory, *templates;
} Job;

/* Returns a GError, or NULL. */
static gpointer write_pages(gpointer data)
{
    const Job *job = data;
    GError *error = NULL;
    html_write(job->view, job->directory, job->templates, &error);
    return error;
}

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
    View view = {.model = model, .findings = findings, .first_finding = first, .next_finding = next};
    View steady = view;
    steady.steady = TRUE;

    /* The pages take about as long as all the rest, and both only read the model. */
    Job job = {&view, directory, templates};
    GThread *thread = g_thread_try_new("pages", write_pages, &job, NULL);
    gboolean written = listing_write(&view, directory, error) && listing_write(&steady, directory, error) &&
                       write_exports(model, directory, error);
    g_autoptr(GError) failure = thread ? g_thread_join(thread) : write_pages(&job);
    if (written && failure) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return FALSE;
    }
    return written;
}

char *report_summary(const Model *model, const char *shown_directory)
{
    g_autoptr(GArray) findings = findings_collect(model);
    return listing_summary(&(View){.model = model, .findings = findings}, shown_directory);
}
