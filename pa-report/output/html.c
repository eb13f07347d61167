#include "output/html.h"

#include "model/progress.h"
#include "output/html_loop.h"
#include "output/html_overview.h"
#include "output/html_source.h"
#include "output/loop_tables.h"
#include "output/run_facts.h"
#include "output/run_tables.h"

enum { LOOP_PAGES = 100, LEAST_LOOP_PAGES = 20 };

/* The hottest loops, and those that the first findings name. With no run, the first loops. */
static gboolean *choose_loops(const View *view)
{
    const Model *model = view->model;
    gboolean *chosen = g_new0(gboolean, model->loops->len + 1);
    const GPtrArray *loops = model->ran ? model->hottest : model->loops;
    guint room = model->ran ? MAX(run_tables_hot_count(model, LOOP_PAGES), LEAST_LOOP_PAGES) : LOOP_PAGES;
    for (guint i = 0; i < loops->len && room > 0; i++) {
        const ModelLoop *loop = loops->pdata[i];
        chosen[loop->id] = loop_tables_has_details(view, loop);
        room -= (guint)chosen[loop->id];
    }
    for (guint i = 0; i < MIN(view->findings->len, LEAST_LOOP_PAGES); i++)
        chosen[PA_AT(view->findings, Finding, i)->loop->id] = TRUE;
    return chosen;
}

static gboolean write_details(const View *view, const Site *site, const SourcePlan *plan, GError **error)
{
    const Model *model = view->model;
    for (guint i = 0; i < model->loops->len; i++) {
        const ModelLoop *loop = model->loops->pdata[i];
        progress_show("writing the pages of loops", i, model->loops->len);
        if (view->loop_pages[loop->id] && !html_loop_write(view, site, plan, loop, error))
            return FALSE;
    }
    for (guint i = 0; i < model->files->len; i++) {
        progress_show("writing the pages of files", i, model->files->len);
        if (view->file_pages[i] && !html_source_write(view, site, plan, model->files->pdata[i], error))
            return FALSE;
    }
    return TRUE;
}

gboolean html_write(const View *view, const char *directory, const char *templates, GError **error)
{
    g_autofree char *title = run_facts_title(view->model);
    g_autoptr(Site) site = site_open(directory, title, templates, error);
    if (!site)
        return FALSE;
    View linked = *view;
    g_autofree gboolean *loop_pages = choose_loops(view);
    linked.loop_pages = loop_pages;
    g_autoptr(SourcePlan) plan = html_source_plan(&linked);
    linked.file_pages = plan->has_page;
    return html_overview_write(&linked, site, error) && write_details(&linked, site, plan, error);
}
